//! What the ground's own steps say of the new pictures. It moves by as much as the game's clock has.

use crate::base::{MOST, Millis, median, quantile};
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
fn steps(differences: &[FrameDifference], frame: Millis, least: f32) -> Vec<(f64, &FrameDifference)> {
    let moved = Vec::from_iter(differences.iter().filter(|picture| picture.scrolled >= least));
    let near = moved.windows(2).filter(|pair| pair[1].time - pair[0].time <= LONGEST_STALL);
    near.map(|pair| (((pair[1].time - pair[0].time) / frame).round(), pair[1])).collect()
}

/// Whether the ground makes up for each longer wait with a longer step, as it does when the recorder misses pictures.
pub fn makes_up_for_waits(differences: &[FrameDifference], frame: Millis) -> bool {
    let steps = steps(differences, frame, PLAIN_STEP);
    let shortest = quantile(steps.iter().map(|step| step.0), 1.0 - MOST).unwrap_or(0.0);
    let sizes = |is_late: bool| {
        Vec::from_iter(
            steps.iter().filter(|step| (step.0 > shortest) == is_late).map(|step| f64::from(step.1.scrolled)),
        )
    };
    let (late, usual) = (sizes(true), sizes(false));
    late.len() >= FEWEST_STEPS.max(steps.len() / 20) && median(late) > quantile(usual, MOST).map(|usual| DOUBLE * usual)
}

/// The times of the ground's steps.
pub fn times(differences: &[FrameDifference], frame: Millis) -> impl Iterator<Item = Millis> {
    steps(differences, frame, PLAIN_STEP).into_iter().map(|step| step.1.time)
}

/// The share of the time for which the ground stalls, by more than any steady rate of updates would have it.
pub fn stalled(differences: &[FrameDifference], frame: Millis) -> f64 {
    // Slower than two pixels a step, it may rest only because it is drawn at whole pixels.
    let size = median(steps(differences, frame, PLAIN_STEP).iter().map(|step| step.1.scrolled.into())).unwrap_or(0.0);
    if size < 2.0 * f64::from(PLAIN_STEP) {
        return 0.0;
    }
    // An encoder spills a part of a step into a stall.
    let steps = steps(differences, frame, (size / DOUBLE) as f32);
    let usual = median(steps.iter().map(|step| step.0)).unwrap_or(0.0);
    // Several short steps in a row are no stall.
    let has_stood = |&&(wait, picture): &&(f64, &FrameDifference)| {
        let end = differences.partition_point(|other| other.time < picture.time);
        let between = differences[..end].iter().rev().take((wait as usize).saturating_sub(1));
        between.map(|other| f64::from(other.scrolled)).sum::<f64>() < size
    };
    let lost = Vec::from_iter(steps.iter().filter(has_stood).map(|step| step.0 - usual).filter(|&lost| lost >= 2.0));
    if 2 * lost.len() < FEWEST_STEPS {
        0.0
    } else {
        lost.iter().sum::<f64>() / steps.iter().map(|step| step.0).sum::<f64>()
    }
}
