//! A recording's update rate, and what it says of the animations in it.

use super::findings::RecordingFindings;
use super::measurement::Measurement;
use crate::base::{MOST, Millis, NTSC, Region, median, quantile, text, values};
use crate::fit::assumptions::Assumptions;
use crate::fit::updates::{self, NoUpdates};
use crate::vision::Seen;
use crate::vision::animations::Animation;
use crate::vision::index::Motion;

/// A loop of more steps than this is no sprite's, but a figure that is posed on every tick.
const MOST_SPRITE_POSES: usize = 8;
/// What moves is measured in tiles, which may cover this many times a loop's own box with so many pixels round it.
const BEYOND_A_LOOP: f64 = 2.0;
const TILE_REACH: u32 = 8;
/// A time is a whole number of some unit if it is within this share of the unit.
const WHOLE: f64 = 0.06;

/// Measures the update rate, and where the whole scene keeps it, takes it for the rate that the game draws at.
pub fn with_updates(mut blank: Measurement, Seen { index, animations, .. }: &Seen) -> Measurement {
    let changes = animations.first().map(|first| &first.observation);
    let share_of = |region: Region| region.area() as f64 / Region::whole(index.size).area() as f64;
    let watched = blank.found.recording.settings.region.map_or(1.0, share_of);
    let found =
        updates::measure(&index.differences, watched, index.frame, blank.assumptions).and_then(|mut updates| {
            let in_step = animations.iter().filter(|animation| updates.observation.falls_on(&animation.observation));
            let (mut all, mut sprites) = (0.0, 0.0);
            for animation in in_step {
                let Some((region, cycle)) = animation.region.zip(animation.observation.cycle()) else { continue };
                let area = BEYOND_A_LOOP * share_of(region.padded(TILE_REACH, index.size));
                all = area.max(all);
                sprites += if animation.motion == Motion::Loop
                    && animation.places.is_empty()
                    && (cycle.len() <= MOST_SPRITE_POSES || updates.moving < updates::LEAST_MOVING)
                {
                    area
                } else {
                    0.0
                };
            }
            // A video that is cropped to one loop moves all over, and is still no scene.
            updates.is_whole_scene &= all < updates.moving;
            let keeps_another_time = |animation: &Animation| {
                let changes = &animation.observation.changes;
                let sharp = changes.iter().filter(|change| change.time - change.after < index.frame * 1.5);
                // What often changes in two pictures running, as the edge of a gauge does, has no say.
                let holds = changes.windows(2).map(|pair| (pair[1].time - pair[0].time) / index.frame);
                quantile(holds, 1.0 - MOST) > Some(1.5)
                    && updates.leaves_out(sharp.map(|change| change.time), index.frame)
            };
            if !updates.is_whole_scene && animations.iter().any(keeps_another_time) {
                return Err(NoUpdates::TwoClocks);
            }
            if sprites > updates.moving { Err(NoUpdates::OnlyASprite) } else { Ok(updates) }
        });
    if let (Ok(updates), Some(changes), None) = (&found, changes, blank.found.recording.settings.render_fps)
        && updates.is_whole_scene
        && changes.falls_on(&updates.observation)
        && let Some(rate) = values::rate_near((1e5 / updates.period.estimate).round() / 100.0)
        && rate.fps() < blank.assumptions.render.fps()
    {
        // A game that is not tied to the display and holds each pose for whole updates is counting them.
        let is_whole = |time: f64, unit: f64| (time / unit - (time / unit).round()).abs() < WHOLE;
        let tick = updates.period.estimate;
        let loops = changes.changes.windows(13).filter(|run| run[0].run == run[12].run);
        let hold = median(loops.map(|run| (run[12].time - run[0].time).0 / (run[12].step - run[0].step) as f64));
        if is_whole(tick, blank.assumptions.render.frame().0) || !hold.is_some_and(|hold| is_whole(hold, tick)) {
            (blank.assumptions.render, blank.found.render) = (rate, rate);
            let note = format!(
                "The game was taken to draw {} times a second, as its whole picture moves (--render-fps).",
                text::number(rate.fps(), 2)
            );
            blank.found.notes.push(note);
        }
    }
    let Assumptions { coarsest_step, slowest_display, stalled, .. } = &mut blank.assumptions;
    *stalled = updates::scrolling::stalled(&index.differences, index.frame);
    match &found {
        // No display shows new pictures faster than it runs.
        Err(NoUpdates::EveryPictureIsNew) => *slowest_display = slowest_display.map(|_| index.frame * NTSC),
        Ok(updates) => {
            let (step, governs) =
                (Millis(updates.period.high), changes.is_some_and(|changes| changes.falls_on(&updates.observation)));
            *slowest_display = slowest_display.map(|slowest| if step < slowest { step } else { slowest });
            *coarsest_step = coarsest_step.map(|coarsest| if governs && step > coarsest { step } else { coarsest });
        }
        Err(_) => {}
    }
    blank.found.updates = Some(found);
    blank
}

/// The update rate as a tick for sprites whose own is not known, if each pose lasts a whole number of updates.
pub fn suggestion(found: &RecordingFindings) -> Option<String> {
    let updates = found.updates().filter(|updates| updates.is_whole_scene && found.subject().inferred)?;
    let ticks = Vec::from_iter(found.subject().pose_holds.iter().map(|hold| hold.0 / updates.period.estimate));
    let is_whole = |ticks: &f64| (ticks - ticks.round()).abs() < 0.2 && ticks.round() >= 1.0;
    let whole = Vec::from_iter(ticks.iter().map(|ticks| ticks.round() as u32));
    (!ticks.is_empty() && ticks.iter().all(is_whole)).then(|| {
        let counts = text::commas(crate::base::shortest_repeat(&whole));
        format!(
            "The likeliest tick is the update, every {} ms: then the poses would last {}. That is a suggestion; --ticks {counts} would assume it.",
            text::bounds(updates.period),
            text::ticks(&counts)
        )
    })
}
