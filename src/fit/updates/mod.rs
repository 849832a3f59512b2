//! How often a game makes a new picture. Each new picture falls on a tick, with an unknown number of ticks between.

mod counting;
mod judging;
pub mod scrolling;
pub mod shorter;
mod tick;

use super::assumptions::Assumptions;
use super::clock::CLOCK_TOLERANCE;
use super::period::{self, Fit};
use crate::base::{Bounds, MOST, Millis, mean, share};
use crate::timing::{FrameDifference, Observation, Timer};
use judging::{Judged, Score};
use tick::RoughTick;

/// Fewer new pictures than this could keep time by chance.
const FEWEST_UPDATES: usize = 24;

/// A scene moves as a whole, and not as a sprite or two, if this share of it does.
const WHOLE_SCENE: f64 = 0.25;
/// Where less than this share plainly moves, an overall score is an encoder's.
pub const LEAST_MOVING: f64 = 0.01;
/// An encoder spills the steps of up to this share of what moves into the repeats, so that it seems to glide.
const SPILT: f32 = 0.02;
/// No game runs more slowly than this, in ms, though many a sprite does. A whole scene is believed at any pace.
const SLOWEST_GAME: f64 = 80.0;

#[derive(Clone, Debug)]
pub struct Updates {
    /// The longest tick that fits, in ms. Its fractions fit too.
    pub period: Bounds,
    pub fit: Fit,
    /// The new pictures. A step is a tick.
    pub observation: Observation,
    /// For each new picture: the ticks just before it that plainly drew nothing.
    pub undrawn: Vec<u32>,
    /// The share of new pictures that came a recorded frame or more off an even beat.
    pub uneven: f64,
    /// The share of the picture that moves at this rate.
    pub moving: f64,
    /// The whole scene does.
    pub is_whole_scene: bool,
    /// Something else moves on every picture, such as an interface or the camera.
    pub has_faster_part: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoUpdates {
    EveryPictureIsNew,
    TooLittleMoves,
    OnlyASprite,
    Unclear,
    Irregular,
    PicturesMissing,
    TwoClocks,
}

impl Updates {
    /// Whether something keeps changing, at these `times`, in pictures that are taken for repeats. The new pictures are
    /// then those of something else, such as a camera's beside a game.
    pub fn leaves_out(&self, times: impl Iterator<Item = Millis>, frame: Millis) -> bool {
        let new = &self.observation.changes;
        let is_a_repeat = |time: Millis| {
            let next = new.partition_point(|change| change.time < time - frame * 0.5);
            let (before, after) = (new.get(next.checked_sub(1)?)?, new.get(next)?);
            (after.step == before.step + 1 && after.run == before.run).then(|| after.time > time + frame * 0.5)
        };
        let judged = Vec::from_iter(times.filter_map(is_a_repeat));
        !self.has_faster_part && judged.len() >= FEWEST_UPDATES && share(judged) > Some(1.0 - MOST)
    }
}

impl NoUpdates {
    pub fn explained(self) -> &'static str {
        match self {
            Self::EveryPictureIsNew => "every picture is new, so the game is at least as fast as the recording",
            Self::TooLittleMoves => "too little moves; record a scene in which the camera turns or scrolls",
            Self::OnlyASprite => {
                "only a sprite's own changes are seen; record a scene in which the camera turns or scrolls"
            }
            Self::Unclear => {
                "new pictures cannot be told from repeated ones; record faster movement, or at a higher quality"
            }
            Self::PicturesMissing => {
                "the ground jumps after each repeated picture, so the recorder or the game missed some; record it again on a machine that is doing nothing else"
            }
            Self::TwoClocks => "parts of the picture update at different rates; draw --region round the game",
            Self::Irregular => "the new pictures keep no steady time",
        }
    }
}

/// `watched` is the share of the picture that was compared, and `frame` is the recording's.
pub fn measure(
    differences: &[FrameDifference],
    watched: f64,
    frame: Millis,
    assumptions: Assumptions,
) -> Result<Updates, NoUpdates> {
    let by = |score: Score, least_moving| measure_by(differences, score, least_moving, watched, frame, assumptions);
    let overall = by(|picture| picture.overall, LEAST_MOVING);
    if overall.as_ref().is_ok_and(|updates| updates.is_whole_scene) {
        return overall;
    }
    // Under a still camera the game's tick shows in whatever moves most often, which may be a small thing beside a large.
    match (by(|picture| picture.peak, 0.0), overall) {
        (Ok(peak), Ok(overall)) if !goes_into(peak.period, overall.period) => Ok(overall),
        (Ok(peak), _) => Ok(peak),
        (Err(_), overall) => overall,
    }
}

/// Whether `long` may be two or more of `short`. A gauge that crosses whole pixels keeps a time of its own.
fn goes_into(short: Bounds, long: Bounds) -> bool {
    let times = (long.estimate / short.estimate).round();
    times >= 2.0 && long.over(short).contains(times)
}

fn measure_by(
    differences: &[FrameDifference],
    score: Score,
    least_moving: f64,
    watched: f64,
    frame: Millis,
    assumptions: Assumptions,
) -> Result<Updates, NoUpdates> {
    let blocks = judging::clear_blocks(differences, score, frame);
    let judged = || blocks.iter().flatten();
    let new = judged().filter(|picture| picture.is_new).count();
    let usual =
        |of: fn(&FrameDifference) -> f32| mean(differences.iter().map(|picture| of(picture).into())).unwrap_or(0.0);
    let (stepping, gliding) = (usual(|picture| picture.stepping), usual(|picture| picture.gliding));
    let failure = |why| if gliding >= WHOLE_SCENE.max(2.0 * stepping) { NoUpdates::EveryPictureIsNew } else { why };
    // A few clear seconds among many that are not are more likely the encoder's doing than the game's.
    let scored = differences.iter().filter(|picture| score(picture).is_some()).count();
    if new < FEWEST_UPDATES || judged().count() * 2 < scored {
        return Err(failure(if scored < 2 * FEWEST_UPDATES { NoUpdates::TooLittleMoves } else { NoUpdates::Unclear }));
    }
    let moving = mean(judged().map(|picture| picture.stepping.into())).unwrap_or(0.0);
    if moving < least_moving {
        return Err(failure(NoUpdates::TooLittleMoves));
    }
    let RoughTick { period: rough, is_even } = tick::likeliest(&blocks, frame).ok_or(failure(NoUpdates::Irregular))?;
    let is_whole_scene = moving * watched >= WHOLE_SCENE;
    if rough > SLOWEST_GAME && !is_whole_scene {
        return Err(failure(NoUpdates::OnlyASprite));
    }
    let pictures: Vec<Judged> = judged().copied().collect();
    let (observation, undrawn, late) = counting::count_ticks(&pictures, rough, frame);
    // Where only a part moves, a tick may simply have had nothing to draw.
    let stalls = undrawn.iter().filter(|&&ticks| ticks > 0 && is_whole_scene).count();
    let uneven = (late + stalls as f64 / new as f64).min(1.0);
    // A game's loop has no timer of its own that could reset.
    let fit = period::fit(
        &observation,
        &[1.0],
        Assumptions { timer: Timer::FreeRunning, coarsest_step: None, ..assumptions },
    );
    let fit = fit.map_err(|_| failure(NoUpdates::Irregular))?;
    // Odd holds that are few or uneven may be frames that the game or the recorder lost, or steps that were misjudged.
    let (seen, frames) = (fit.seen(), fit.seen().estimate / frame.0);
    let period = match (counting::is_whole_frames(seen.estimate, frame), is_even) {
        (true, _) => seen.hull(Bounds::exactly(frame.0 * frames.round()).widened(CLOCK_TOLERANCE)),
        (false, true) => seen,
        // Two clocks that beat against each other can look like a third, loosely kept.
        (false, false) => return Err(failure(NoUpdates::Irregular)),
    };
    let has_faster_part =
        share(differences.iter().map(|picture| picture.gliding > SPILT * picture.stepping)) > Some(0.5);
    let updates = Updates {
        period,
        fit,
        observation,
        undrawn,
        uneven,
        moving: moving * watched,
        is_whole_scene,
        has_faster_part,
    };
    if scrolling::makes_up_for_waits(differences, frame) && !counting::is_whole_frames(seen.estimate, frame) {
        return Err(NoUpdates::PicturesMissing);
    }
    if updates.leaves_out(scrolling::times(differences, frame), frame) {
        Err(NoUpdates::TwoClocks)
    } else {
        Ok(updates)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rate;

    /// The period of a still scene in which something large is new every `large` ms, and something small every `small`.
    fn measured(large: f64, small: f64) -> Bounds {
        let frame = Rate::SIXTY.frame();
        let difference = |nth: u32| {
            let [after, time] = [nth, nth + 1].map(|nth| frame * f64::from(nth));
            let is_new = |period: f64| ((after.0 + 1.0) / period).floor() < ((time.0 + 1.0) / period).floor();
            let [overall, peak] = [is_new(large), is_new(small)].map(|is_new| Some(f32::from(is_new)));
            FrameDifference { after, time, overall, peak, stepping: 0.1, gliding: 0.0, scrolled: 0.0 }
        };
        let assumptions = Assumptions::new(None, Timer::Auto, false);
        measure(&Vec::from_iter((0..600).map(difference)), 1.0, frame, assumptions).unwrap().period
    }

    #[test]
    fn a_small_thing_gives_the_game_s_tick_only_if_the_large_one_keeps_to_it() {
        assert!(measured(60.0, 30.0).contains(30.0));
        assert!(measured(66.0, 21.0).contains(66.0));
    }
}
