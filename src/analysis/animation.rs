//! Measures one animation from what was seen of it, with its ticks or without.

use super::findings::Animation;
use super::given::Given;
use crate::base::{Millis, Region, median, shortest_repeat, text};
use crate::fit::assumptions::Assumptions;
use crate::fit::infer::{Loop, Ticks};
use crate::fit::period::Allowance;
use crate::fit::period::{self, Fit, NoFit};
use crate::timing::Timer;
use crate::vision::recogniser::Reading;

#[derive(Clone, Debug)]
pub struct TimedAnimation {
    pub animation: Animation,
    /// Of the ticks in `animation`, where they give a period.
    pub fit: Option<Fit>,
    /// Where the poses were seen to come round, and in time.
    pub looped: Option<Loop>,
}

impl TimedAnimation {
    /// Whether there is a clock to report. A handful of changes that never come round fit some period by chance.
    pub fn keeps_time(&self) -> bool {
        self.animation.loop_time.is_some() || self.fit.as_ref().is_some_and(|fit| fit.changes() >= 8)
    }
}

pub fn time_animation(
    reading: &Reading,
    region: Option<Region>,
    given: Option<&Given>,
    assumptions: Assumptions,
) -> TimedAnimation {
    let observation = &reading.observation;
    let steps = observation.cycle().map(|cycle| cycle.len());
    let looped = steps.map(|steps| Loop::measure(observation, steps, assumptions));
    let by_laps = || {
        period::fit(&reading.laps, &[1.0], Assumptions { timer: Timer::FreeRunning, ..assumptions })
            .ok()
            .map(|fit| fit.seen())
    };

    let (ticks, tick_guesses) = match (given, &looped) {
        (Some(given), Some(Ok(looped)))
            if given.steps.is_none()
                && let Some(ticks) = looped.ticks_within(&given.ticks) =>
        {
            (Some(ticks), Vec::new())
        }
        (Some(given), _) => (Some(given.ticks.clone()), Vec::new()),
        (None, Some(Ok(looped))) => match looped.ticks() {
            Ticks::Sure(ticks) => (Some(ticks.into_iter().map(f64::from).collect()), Vec::new()),
            Ticks::Guesses(guesses) => (None, guesses),
        },
        // What plays once has each hold once, so only even holds can be told from chance.
        (None, _) => (Some(vec![1.0]), Vec::new()),
    };
    let miscounted =
        given.and_then(|given| given.steps).zip(steps).filter(|&(given, seen)| !seen.is_multiple_of(given));
    let fit = match (reading.blank, miscounted, &ticks) {
        (Some(blank), ..) => Err(blank.explained()),
        (_, Some((given, steps)), _) => Err(format!(
            "the ACT's clip has {} but the recording's loop has {steps}; check the clip, and that the region takes in the whole sprite",
            text::count(given, "step")
        )),
        (.., None) => {
            Err("the holds are uneven, and no one pattern of whole ticks is sure; give --ticks or --act".to_owned())
        }
        (.., Some(ticks)) => period::fit(observation, ticks, assumptions).map_err(|why| match (why, &looped) {
            (NoFit::Irregular | NoFit::OtherTicks, Some(Ok(looped))) => other_ticks(ticks, looped),
            (NoFit::Irregular | NoFit::OtherTicks, Some(Err(of_the_loop))) => of_the_loop.explained(),
            _ => why.explained(),
        }),
    };
    let fit = fit.map(|mut fit| {
        // A timer that resets rounds up every frame, and a step may be several.
        if let (Some(Allowance::Reset | Allowance::Unpaid), Some(given)) = (fit.allowance, given)
            && let Some(shortest) =
                given.frame_ticks.filter(|&shortest| given.ticks.iter().any(|&ticks| ticks > shortest))
            && assumptions.timer != Timer::FreeRunning
        {
            fit.period.low = fit.period.low.min(fit.seen().low - assumptions.render.frame().0 / shortest).max(0.0);
        }
        fit
    });
    let looped = looped.and_then(Result::ok);
    let animation = Animation {
        name: None,
        region,
        showing: None,
        ticks: ticks.filter(|_| given.is_some() || fit.is_ok()),
        inferred: given.is_none(),
        tick_guesses,
        period: fit.as_ref().map(|fit| fit.period).map_err(String::clone),
        loop_time: looped.as_ref().map(|looped| looped.time).or_else(by_laps),
        pose_holds: looped.as_ref().map_or(Vec::new(), |looped| looped.holds.clone()),
    };
    TimedAnimation { animation, fit: fit.ok(), looped }
}

/// Why a loop that keeps time does not fit `ticks`: the likelier of the picture and the ticks.
fn other_ticks(ticks: &[f64], looped: &Loop) -> String {
    let (ticks, seen) = (shortest_repeat(ticks), looped.holds.len());
    let shortest = looped.holds.iter().map(|hold| hold.0).fold(f64::MAX, f64::min);
    let times = Vec::from_iter(looped.holds.iter().map(|hold| hold.0 / shortest));
    let are_multiples =
        times.iter().all(|times| (times - times.round()).abs() < 0.1) && times.iter().any(|&times| times > 1.5);
    match ticks {
        [each] if are_multiples => format!(
            "some holds last a whole number of times the others, so neighbouring poses probably look the same in the picture; if so, give --ticks {}",
            text::commas(&Vec::from_iter(times.iter().map(|times| times.round() * each)))
        ),
        _ if seen < ticks.len() => format!(
            "only {seen} of the {} poses can be told apart in the picture; draw --region round the whole sprite, or record it larger",
            ticks.len()
        ),
        _ => NoFit::OtherTicks.explained(),
    }
}

/// Whether too little of it is seen to take it for what the user means: no loop twice, or only a brief flicker.
pub fn is_glimpse(reading: &Reading, timed: &TimedAnimation, (start, end): (Millis, Millis)) -> bool {
    /// What lasts this long, in ms, or this share of the recording, is no flicker.
    const LASTING: (f64, f64) = (4000.0, 0.2);
    let (changes, laps) = (reading.observation.changes.len(), reading.laps.changes.len());
    let loops =
        reading.observation.cycle().map_or(laps.saturating_sub(1) as f64, |cycle| changes as f64 / cycle.len() as f64);
    let usual_hold =
        || median(reading.observation.pairs().map(|(start, end)| (end.time - start.time).0)).unwrap_or(0.0);
    let seen = timed.animation.loop_time.map_or_else(|| changes as f64 * usual_hold(), |time| loops * time.estimate);
    loops < 1.5 || seen < LASTING.0.min(LASTING.1 * (end - start).0)
}
