//! Fits ticks to an observation: the periods that survive, or why none does.

use super::accounts::{self, LongHolds};
use super::assumptions::Assumptions;
use super::constraints::Constraints;
use super::pace::Pace;
use super::speed::{self, TwoSpeeds};
use super::timer::{self, OtherDisplay};
use super::{holds, turns};
use crate::base::{Bounds, Millis, Rate, median, share};
use crate::timing::{Change, Hold, Observation, Pattern, SetAside, Timer, Trouble};

/// With fewer showings of a pose, one that a pause or a restart fell into passes for its usual hold.
const HOLDS_TO_OUTVOTE_ONE: usize = 3;

#[derive(Clone, Debug)]
pub struct Fit {
    /// The survivors, in ms.
    pub period: Bounds,
    /// Why `period` reaches lower than the line through the changes.
    pub allowance: Option<Allowance>,
    /// Where a timer that resets would look the same on another display.
    pub other_displays: Vec<OtherDisplay>,
    /// The ticks, turned to start at the observation's step 0.
    pub pattern: Pattern,
    pub(super) pace: Pace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowance {
    /// A timer that resets would look the same.
    Reset,
    /// Long holds may not be paid back, as when the timer resets or the game loses a frame now and then.
    Unpaid,
    /// Every picture shows a new pose, so any number may have passed unseen.
    UnseenPoses,
}

#[derive(Clone, Copy, Debug)]
pub enum NoFit {
    TooFewChanges,
    Irregular,
    SpeedChanges(TwoSpeeds),
    /// The loop keeps time, but its poses do not share it as the ticks say.
    OtherTicks,
}

/// Fits `ticks`, which may start at any pose. Whatever any likely turn of them allows survives.
pub fn fit(observation: &Observation, ticks: &[f64], assumptions: Assumptions) -> Result<Fit, NoFit> {
    let turns = turns::likely_turns(&Pattern::new(ticks), observation);
    let fits = turns.into_iter().map(|pattern| fit_turn(observation, pattern, assumptions));
    let joined = fits.reduce(|best, other| match (best, other) {
        (Ok(best), Ok(other)) => Ok(Fit { period: best.period.hull(other.period), ..best }),
        (Err(_), Ok(other)) => Ok(other),
        (best, Err(_)) => best,
    });
    joined.unwrap_or(Err(NoFit::TooFewChanges))
}

fn fit_turn(observation: &Observation, pattern: Pattern, assumptions: Assumptions) -> Result<Fit, NoFit> {
    let free = free_running(observation, &pattern, assumptions);
    let reset = timer::reset_account(observation, &pattern, free.as_ref().ok(), assumptions);
    let mut allowance = reset.as_ref().map(|_| Allowance::Reset);
    let (pace, mut period) = match (free, reset) {
        (Ok(pace), reset) => {
            let period = reset.iter().fold(pace.seen, |seen, reset| seen.hull(reset.1));
            (pace, period)
        }
        (Err(_), Some(account)) => account,
        (Err(why), None) => return Err(why),
    };
    if let Some(unpaid) = pace.unpaid {
        (period, allowance) = (period.hull(unpaid), allowance.or(Some(Allowance::Unpaid)));
    }
    if assumptions.timer == Timer::Reset && (allowance.is_none() || pace.unpaid.is_some()) {
        // No hold is shorter than its due, and each ends within a frame of it.
        let (constraints, mean) = (&pace.clock.constraints, pace.seen.estimate);
        let overrun = accounts::shortfall(constraints, mean) + assumptions.render.frame().0;
        period = period.reaching(overrun / constraints.ticks_a_hold() + mean - pace.clock.steady.low, 0.0);
        allowance = Some(Allowance::Reset);
    }
    if every_picture_is_a_step(observation) {
        (period.low, allowance) = (0.0, Some(Allowance::UnseenPoses));
    }
    let holds = holds::usual_holds(observation, pattern.ticks().len());
    let other_displays = timer::other_displays(&pace, pattern.ticks(), &holds, observation.window().0, assumptions);
    Ok(Fit { period, allowance, other_displays, pattern, pace })
}

/// The accounts in which the holds are in the proportions of the ticks.
fn free_running(observation: &Observation, pattern: &Pattern, assumptions: Assumptions) -> Result<Pace, NoFit> {
    let constraints = Constraints::new(observation.segments(pattern), assumptions.lag());
    if constraints.holds() == 0 {
        return Err(NoFit::TooFewChanges);
    }
    let frame = assumptions.frame(observation);
    let pace = Pace::new(&constraints, frame, assumptions);
    if let Some(change) = speed::change(&constraints, pace.as_ref(), frame, assumptions) {
        return Err(NoFit::SpeedChanges(change));
    }
    let pace = pace.ok_or(NoFit::Irregular)?;
    match holds_depend_on_pose(observation, pattern, pace.seen.estimate, frame)
        || may_be_a_pose_out(observation, pattern, assumptions)
    {
        true => Err(NoFit::OtherTicks),
        false => Ok(pace),
    }
}

/// After so many steps, the poses and the ticks both come round.
fn steps_until_alike(observation: &Observation, pattern: &Pattern) -> usize {
    let poses = observation.cycle().map_or(1, |cycle| cycle.len());
    if poses.is_multiple_of(pattern.ticks().len()) { poses } else { poses * pattern.ticks().len() }
}

/// A pose that was missed, or made up, shifts the changes on either side of it apart by over a quarter of a hold. Where
/// holds are brief that is within the slack of each change, but a grid of frames shifts their means by less.
fn may_be_a_pose_out(observation: &Observation, pattern: &Pattern, assumptions: Assumptions) -> bool {
    let length = steps_until_alike(observation, pattern);
    if holds::holds_by_step(observation, length).iter().any(|holds| holds.len() < HOLDS_TO_OUTVOTE_ONE) {
        return false;
    }
    let Some(holds) = holds::usual_holds(observation, length).into_iter().collect::<Option<Vec<f64>>>() else {
        return false;
    };
    let (lap, ticks) = (holds.iter().sum::<f64>(), (0..length as u64).map(|step| pattern.of(step)).sum::<f64>());
    let (mut shift, mut earliest, mut latest) = (0.0, 0.0f64, 0.0f64);
    for (hold, step) in holds.iter().zip(0..) {
        shift += hold - lap * pattern.of(step) / ticks;
        (earliest, latest) = (earliest.min(shift), latest.max(shift));
    }
    let windows = observation.changes.iter().map(|change| (change.time - change.after).0);
    let grids = [windows.fold(f64::INFINITY, f64::min), assumptions.render.frame().0];
    // The means of few loops can stray so many frames by luck.
    let luck = 0.5 * length as f64 / (observation.changes.len() as f64).sqrt();
    let excused = grids.map(|frame| frame * (0.95 / phases_met(lap / frame) + luck));
    latest - earliest > excused.into_iter().fold(lap / length as f64 / 4.0, f64::max)
}

/// At how many moments within a frame a loop of so many `frames` starts. Rounding to frames evens out over those.
fn phases_met(frames: f64) -> f64 {
    /// A game may draw at a rate this share off the one that it is taken to have.
    const OUT_OF_STEP: f64 = 0.01;
    let is_whole = |frames: f64| (frames - frames.round()).abs() <= OUT_OF_STEP * frames;
    (1..=50).map(f64::from).find(|laps| is_whole(laps * frames)).unwrap_or(1.0)
}

/// A pose that is always a frame or more off its due was misread or has other ticks: jitter is blind to the pose.
fn holds_depend_on_pose(observation: &Observation, pattern: &Pattern, period: f64, frame: f64) -> bool {
    let length = steps_until_alike(observation, pattern);
    let by_step = holds::holds_by_step(observation, length);
    length > 1
        && by_step.iter().zip(0..).filter(|(holds, _)| holds.len() >= HOLDS_TO_OUTVOTE_ONE).any(|(holds, step)| {
            let errors = || holds.iter().map(|hold| (hold - period * pattern.of(step)) / frame);
            let error = median(errors()).unwrap_or(0.0);
            // A much longer hold is a pause between showings, which has been given a phase of its own.
            let paused = error * frame > 2.0 * period * pattern.of(step) + 250.0;
            // A few holds can all be off by luck, when the game draws out of step with the recorder.
            let luck = 12.0 / (holds.len() * holds.len()) as f64;
            !paused
                && error.abs() >= 0.95 + luck
                && share(errors().map(|each| each * error.signum() > 0.7)) >= Some(0.8)
        })
}

fn every_picture_is_a_step(observation: &Observation) -> bool {
    let window = observation.window();
    let single = |(start, end): (&Change, &Change)| end.step == start.step + 1 && end.after - start.time < window * 0.5;
    share(observation.pairs().map(single)) >= Some(0.98)
}

impl Fit {
    /// The survivors as seen, with no allowance.
    pub fn seen(&self) -> Bounds {
        self.pace.seen
    }

    /// The same, with no room for a jump too small to see.
    pub fn steady(&self) -> Bounds {
        self.pace.clock.steady
    }

    /// For a fit of a loop's length, whose poses have these `ticks`.
    pub fn allow_for_displays(&mut self, ticks: &[f64], assumptions: Assumptions) {
        self.other_displays = timer::other_displays(&self.pace, ticks, &[], 0.0, assumptions);
    }

    /// The survivors if the timer runs free.
    pub fn free_running(&self) -> Bounds {
        self.pace.unpaid.map_or(self.seen(), |unpaid| unpaid.hull(self.seen()))
    }

    pub fn long_holds(&self) -> LongHolds {
        self.pace.long_holds
    }

    /// The stretches of changes that share a phase.
    pub fn phases(&self) -> &[std::ops::Range<usize>] {
        &self.pace.clock.constraints.phases
    }

    pub fn changes(&self) -> usize {
        self.pace.clock.misses.len()
    }

    /// Every hold that was seen from start to end within one phase.
    pub fn holds(&self, observation: &Observation, rate: Rate) -> Vec<Hold> {
        let pairs =
            self.pace.clock.constraints.phases.iter().flat_map(|phase| observation.changes[phase.clone()].windows(2));
        let hold = |pair: &[Change]| {
            let frames = ((pair[1].time - pair[0].time) / rate.frame()).round() as u32;
            (pair[1].step == pair[0].step + 1).then(|| Hold { ticks: self.pattern.of(pair[0].step), frames, rate })
        };
        pairs.filter_map(hold).collect()
    }

    pub fn band(&self) -> Millis {
        Millis(self.pace.clock.constraints.band())
    }

    pub fn band_was_widened(&self, assumptions: Assumptions) -> bool {
        self.pace.clock.constraints.lag > assumptions.lag()
    }

    /// Late and early changes, restarts and lost time, in order.
    pub fn set_aside(&self, observation: &Observation) -> Vec<SetAside> {
        let changes = &observation.changes;
        let missed =
            changes.iter().zip(&self.pace.clock.misses).filter(|(_, miss)| **miss != 0.0).map(|(change, &miss)| {
                let reason = if miss > 0.0 { Trouble::LateChange } else { Trouble::EarlyChange };
                SetAside { reason, from: change.time, to: change.time }
            });
        let jump = |at: usize, lost: f64| SetAside {
            reason: if lost > 0.0 { Trouble::LostTime(Millis(lost)) } else { Trouble::Restart },
            from: changes[at - 1].time,
            to: changes[at].time,
        };
        let recounts = (1..changes.len()).filter(|&at| changes[at].run != changes[at - 1].run).map(|at| jump(at, 0.0));
        let jumps = self.pace.jumps.iter().map(|shift| jump(shift.at, shift.size));
        let mut all: Vec<SetAside> = missed.chain(recounts).chain(jumps).collect();
        all.sort_by(|a, b| a.from.0.total_cmp(&b.from.0));
        all
    }
}
