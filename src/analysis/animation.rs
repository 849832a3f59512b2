//! Measures one animation from what was seen of it, with its ticks or without.

use super::findings::Animation;
use super::given::Given;
use super::no_period::NoPeriod;
use crate::base::{Millis, NTSC, median, shortest_repeat};
use crate::fit::assumptions::Assumptions;
use crate::fit::infer::{Loop, Ticks};
use crate::fit::period::{self, Allowance, Fit, NoFit};
use crate::timing::verdict::is_pinned;
use crate::timing::{Observation, Timer};
use crate::vision::animations;
use crate::vision::index::Motion;

#[derive(Clone, Debug)]
pub struct TimedAnimation {
    pub animation: Animation,
    /// Of the ticks in `animation`, where they give a period.
    pub fit: Option<Fit>,
    /// Where the poses were seen to come round, and in time.
    pub looped: Option<Loop>,
    /// What the fits are of. Where the poses were not counted and no ticks time the loop, it is empty.
    pub observation: Observation,
    /// The period is the loop's length over all its ticks, which were laid on no pose.
    pub is_by_length: bool,
}

impl TimedAnimation {
    pub fn untimed(why: NoPeriod) -> Self {
        Self {
            animation: Animation::untimed(why),
            fit: None,
            looped: None,
            observation: Observation::default(),
            is_by_length: false,
        }
    }

    /// Whether there is a clock to report. A handful of changes that never come round fit some period by chance.
    pub fn keeps_time(&self) -> bool {
        self.animation.loop_time.is_some() || self.fit.as_ref().is_some_and(|fit| fit.changes() >= 8)
    }

    /// It keeps one time, and then another. Whatever shakes can seem to, but not with either of them pinned.
    pub fn changes_speed(&self) -> bool {
        let Err(NoPeriod::NoFit(NoFit::SpeedChanges(speeds))) = &self.animation.period else { return false };
        is_pinned(speeds.before) || is_pinned(speeds.after)
    }
}

pub fn time_animation(seen: &animations::Animation, given: Option<&Given>, assumptions: Assumptions) -> TimedAnimation {
    let observation = &seen.observation;
    let steps = observation.cycle().map(|cycle| cycle.len());
    let looped = steps.map(|steps| Loop::measure(observation, steps, assumptions));
    // Ticks are never laid on fewer poses than they name.
    let is_short = |steps: &usize| {
        given.is_some_and(|given| given.steps.is_none() && *steps < shortest_repeat(&given.ticks).len())
    };
    match (seen.motion, steps.filter(is_short)) {
        (Motion::UncountedLoop(poses), _) | (_, Some(poses)) => by_length(seen, poses, looped, given, assumptions),
        _ => by_poses(seen, steps, looped, given, assumptions),
    }
}

/// The loop's length, and the period too if the ticks are those of the whole loop, of which about so many `poses` were seen.
fn by_length(
    seen: &animations::Animation,
    poses: usize,
    looped: Option<Result<Loop, NoFit>>,
    given: Option<&Given>,
    assumptions: Assumptions,
) -> TimedAnimation {
    let is_counted = seen.motion == Motion::Loop;
    let fit = match (&looped, given.map(|given| (shortest_repeat(&given.ticks).len(), &given.ticks))) {
        (Some(Err(why)), _) => Err(NoPeriod::NoFit(*why)),
        // Ticks are cyclic, so they may be those of a part of the loop; and a loop may look the same in both its halves.
        (Some(Ok(_)), Some((2.., ticks))) if 2 * poses <= ticks.len() => {
            Err(NoPeriod::FewerPoses { given: ticks.len(), seen: poses })
        }
        (Some(Ok(looped)), Some((named @ 2.., ticks))) if named == ticks.len() && 2 * poses < 3 * named => {
            whole_loop_fit(&seen.observation, looped, ticks, assumptions).map_err(NoPeriod::NoFit)
        }
        _ => Err(NoPeriod::PosesUncounted),
    };
    let looped = looped.and_then(Result::ok);
    let animation = Animation {
        region: seen.region,
        ticks: given.map(|given| given.ticks.clone()),
        inferred: given.is_none(),
        period: fit.as_ref().map(|fit| fit.period).map_err(NoPeriod::clone),
        loop_time: looped.as_ref().map(|looped| looped.time),
        pose_holds: looped.iter().filter(|_| is_counted).flat_map(|looped| looped.holds.clone()).collect(),
        ..Animation::untimed(NoPeriod::PosesUncounted)
    };
    let mut observation = if is_counted || fit.is_ok() { seen.observation.clone() } else { Observation::default() };
    observation.changes.iter_mut().filter(|_| !is_counted).for_each(|change| change.pose = None);
    TimedAnimation {
        animation,
        is_by_length: fit.is_ok(),
        fit: fit.ok(),
        looped: looped.filter(|_| is_counted),
        observation,
    }
}

/// Shares all of `ticks` among the changes seen, in proportion to the times between them.
fn whole_loop_fit(
    observation: &Observation,
    looped: &Loop,
    ticks: &[f64],
    assumptions: Assumptions,
) -> Result<Fit, NoFit> {
    let total: f64 = ticks.iter().sum();
    let shares = Vec::from_iter(looped.holds.iter().map(|hold| total * hold.0 / looped.time.estimate));
    let mut fit = period::fit(observation, &shares, Assumptions { timer: Timer::FreeRunning, ..assumptions })?;
    fit.allow_for_displays(ticks, assumptions);
    // A timer that resets adds up to a frame to every pose, seen or not, and makes the loop whole frames.
    let (time, frame) = (looped.time, assumptions.render.frame().0);
    let may_be_whole = (time.high * NTSC / frame).floor() >= time.low / NTSC / frame;
    if assumptions.timer == Timer::Reset
        || assumptions.timer == Timer::Auto && (may_be_whole || fit.allowance.is_some())
    {
        fit.period.low = fit.period.low.min((time.low - frame * ticks.len() as f64) / total).max(0.0);
        fit.allowance = Some(Allowance::Reset);
    }
    Ok(fit)
}

fn by_poses(
    seen: &animations::Animation,
    steps: Option<usize>,
    looped: Option<Result<Loop, NoFit>>,
    given: Option<&Given>,
    assumptions: Assumptions,
) -> TimedAnimation {
    let observation = &seen.observation;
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
    let fit = match (miscounted, &ticks) {
        (Some((given, seen)), _) => Err(NoPeriod::OtherSteps { given, seen }),
        (_, None) => Err(NoPeriod::TicksUnsure),
        (_, Some(ticks)) => period::fit(observation, ticks, assumptions).map_err(|why| match (why, &looped) {
            (NoFit::Irregular | NoFit::OtherTicks, Some(Ok(looped))) => other_ticks(ticks, looped),
            (NoFit::Irregular | NoFit::OtherTicks, Some(Err(of_the_loop))) => NoPeriod::NoFit(*of_the_loop),
            _ => NoPeriod::NoFit(why),
        }),
    };
    let fit = fit.map(|mut fit| {
        // A timer that resets rounds up every frame, and a step may be several.
        if let Some(shortest) = given.and_then(|given| given.frame_ticks) {
            let lowest = fit.seen().low;
            for display in &mut fit.other_displays {
                let is_merged = fit.pattern.ticks().iter().any(|&ticks| ticks > shortest);
                let each_frame = (lowest - 1000.0 / f64::from(display.fps) / shortest).max(0.0);
                display.shortest = if is_merged { display.shortest.min(each_frame) } else { display.shortest };
            }
        }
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
        named_by: None,
        region: seen.region,
        showing: None,
        ticks: ticks.filter(|_| given.is_some() || fit.is_ok()),
        inferred: given.is_none(),
        tick_guesses,
        period: fit.as_ref().map(|fit| fit.period).map_err(NoPeriod::clone),
        loop_time: looped.as_ref().map(|looped| looped.time),
        pose_holds: looped.as_ref().map_or(Vec::new(), |looped| looped.holds.clone()),
    };
    TimedAnimation { animation, fit: fit.ok(), looped, observation: observation.clone(), is_by_length: false }
}

/// Why a loop that keeps time does not fit `ticks`: the likelier of the picture and the ticks.
fn other_ticks(ticks: &[f64], looped: &Loop) -> NoPeriod {
    let shortest = looped.holds.iter().map(|hold| hold.0).fold(f64::MAX, f64::min);
    let times = Vec::from_iter(looped.holds.iter().map(|hold| hold.0 / shortest));
    let are_multiples =
        times.iter().all(|times| (times - times.round()).abs() < 0.1) && times.iter().any(|&times| times > 1.5);
    match shortest_repeat(ticks) {
        [each] if are_multiples => NoPeriod::PosesRepeat(times.iter().map(|times| times.round() * each).collect()),
        _ => NoPeriod::NoFit(NoFit::OtherTicks),
    }
}

/// Whether too little of it is seen to take it for what the user means: no loop twice, or only a brief flicker.
pub fn is_glimpse(
    Observation { changes }: &Observation,
    timed: &TimedAnimation,
    (start, end): (Millis, Millis),
) -> bool {
    /// What lasts this long, in ms, or this share of the recording, is no flicker.
    const LASTING: (f64, f64) = (4000.0, 0.2);
    let runs = || changes.chunk_by(|a, b| a.run == b.run);
    let hold = median(runs().flat_map(|run| run.windows(2)).map(|pair| (pair[1].time - pair[0].time).0)).unwrap_or(0.0);
    let seen: f64 = runs().map(|run| (run[run.len() - 1].time - run[0].time).0 + hold).sum();
    let loops = timed.animation.loop_time.map_or(0.0, |time| seen / time.estimate);
    loops < 1.5 || seen < LASTING.0.min(LASTING.1 * (end - start).0)
}
