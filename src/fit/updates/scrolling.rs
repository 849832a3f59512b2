//! What the ground's own steps say of the new pictures. It moves by as much as the game's clock has.

use super::Updates;
use crate::base::{MOST, Millis, median, quantile, share};
use crate::timing::FrameDifference;

/// A step of so many pixels is plainly no encoder's.
const PLAIN_STEP: f32 = 0.75;
/// A step this many times the usual one is of more than one update.
const DOUBLE: f64 = 1.5;
/// So few steps can come about by chance.
const FEWEST_STEPS: usize = 12;
/// A ground that stands for longer than this has been stopped, and shows nothing of the clock.
const LONGEST_STALL: Millis = Millis(200.0);

/// Each step of the ground with the frames since the last, where it keeps moving.
fn steps(differences: &[FrameDifference], frame: Millis) -> Vec<(f64, &FrameDifference)> {
    let moved = Vec::from_iter(differences.iter().filter(|picture| picture.scrolled >= PLAIN_STEP));
    let near = moved.windows(2).filter(|pair| pair[1].time - pair[0].time <= LONGEST_STALL);
    near.map(|pair| (((pair[1].time - pair[0].time) / frame).round(), pair[1])).collect()
}

/// Whether the ground makes up for each longer wait with a longer step, as it does when the recorder misses pictures.
pub fn makes_up_for_waits(differences: &[FrameDifference], frame: Millis) -> bool {
    let steps = steps(differences, frame);
    let shortest = quantile(steps.iter().map(|step| step.0), 1.0 - MOST).unwrap_or(0.0);
    let sizes = |is_late: bool| {
        Vec::from_iter(
            steps.iter().filter(|step| (step.0 > shortest) == is_late).map(|step| f64::from(step.1.scrolled)),
        )
    };
    let (late, usual) = (sizes(true), sizes(false));
    late.len() >= FEWEST_STEPS.max(steps.len() / 20) && median(late) > median(usual).map(|usual| DOUBLE * usual)
}

/// Whether the ground keeps stepping in pictures that `updates` takes for repeats, so that those are of something else.
pub fn keeps_another_time(differences: &[FrameDifference], updates: &Updates, frame: Millis) -> bool {
    let (steps, new) = (steps(differences, frame), &updates.observation.changes);
    let is_a_repeat = |&(_, picture): &(f64, &FrameDifference)| {
        let next = new.partition_point(|change| change.time < picture.time - frame * 0.5);
        let (before, after) = (new.get(next.checked_sub(1)?)?, new.get(next)?);
        (after.step == before.step + 1 && after.run == before.run).then(|| after.time > picture.time + frame * 0.5)
    };
    let judged = Vec::from_iter(steps.iter().filter_map(is_a_repeat));
    !updates.has_faster_part && judged.len() >= FEWEST_STEPS && share(judged) > Some(1.0 - MOST)
}

/// The share of the time for which the ground stalls, by more than any steady rate of updates would have it.
pub fn stalled(differences: &[FrameDifference], frame: Millis) -> f64 {
    // Slower than two pixels a step, it may rest only because it is drawn at whole pixels.
    let steps =
        Vec::from_iter(steps(differences, frame).into_iter().filter(|step| step.1.scrolled >= 2.0 * PLAIN_STEP));
    let usual = median(steps.iter().map(|step| step.0)).unwrap_or(0.0);
    let lost = Vec::from_iter(steps.iter().map(|step| step.0 - usual).filter(|&lost| lost >= 2.0));
    if 2 * lost.len() < FEWEST_STEPS {
        0.0
    } else {
        lost.iter().sum::<f64>() / steps.iter().map(|step| step.0).sum::<f64>()
    }
}
