//! Every plausible account of the changes. A period survives if any of them explains the recording with it.
//!
//! Each is a function that gives the periods it allows, or nothing if it is implausible. Those of timers are in `timer`.

use super::assumptions::Assumptions;
use super::clock::{CLOCK_TOLERANCE, Clock, LATE_SHARE};
use super::constraints::Constraints;
use super::hidden_jumps::{self, HIDDEN_FRAMES};
use super::lag_frames::LagFrames;
use super::steps::Shift;
use super::wander::Wander;
use crate::base::{Bounds, mean, quantile};
use crate::timing::Timer;

/// An encoder smooths some stalls over.
const STALLS_TO_ONE_SEEN: f64 = 1.5;
/// So many jumps show whether they are a coarse update's. One of under so many ms, 35 Hz, is within what any change is allowed.
const TELLING_JUMPS: usize = 6;
const FINEST_STEP: f64 = 27.0;
/// Standard errors that the mean hold of a clock that wanders may be off by.
const ERRORS: f64 = 4.0;

/// Whether a long hold is followed by a short one, as under a free-running clock that loses no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongHolds {
    PaidBack,
    Doubtful,
    NotPaidBack,
}

/// What the changes were seen to do.
pub struct Evidence {
    /// Cut only at pauses, and also at every jump.
    pub unpaused: Constraints,
    pub between_jumps: Constraints,
    pub clock: Clock,
    pub jumps: Vec<Shift>,
    pub wander: Option<Wander>,
    pub lag: Option<LagFrames>,
    pub long_holds: LongHolds,
    /// Some change is off the line.
    pub is_rough: bool,
    /// The longer of a render frame and a capture gap.
    pub frame: f64,
    pub assumptions: Assumptions,
}

impl Evidence {
    /// The pace on screen; and, if that may not be the clock's own, the periods that could lie behind it.
    pub fn survivors(&self) -> (Bounds, Option<Bounds>) {
        let of_pace = [self.hidden_jump(), self.wandering(), self.coarse_update()];
        let seen = of_pace.into_iter().flatten().fold(self.clock.steady, Bounds::hull);
        let behind = [self.unpaid_holds(seen), self.lag_frames(seen), self.stalls(seen)];
        (seen, behind.into_iter().flatten().reduce(Bounds::hull))
    }

    /// One jump can hide anywhere. Where time was seen to be lost, more was probably lost unseen.
    fn hidden_jump(&self) -> Option<Bounds> {
        let &Self { ref clock, ref jumps, frame, assumptions, .. } = self;
        (!assumptions.steady || !jumps.is_empty()).then_some(())?;
        let (trusted, Bounds { low, high, estimate }) = (clock.trusted(), clock.steady);
        let losses = jumps.iter().filter(|jump| jump.size > 0.0).count();
        // A larger jump can pass for late changes, but then there are more of those than is usual.
        let is_often_late = clock.missed() as f64 > LATE_SHARE * clock.misses.len() as f64;
        let size = (HIDDEN_FRAMES * assumptions.render.frame().0).max(frame) * if is_often_late { 2.0 } else { 1.0 };
        let lowest = hidden_jumps::edge(&trusted, 0.0..low, 1 + losses.div_ceil(3), size, false);
        let highest = hidden_jumps::edge(&trusted, high..2.0 * trusted.ceiling().max(high), 1, size, true);
        let widened = |edge: Option<f64>, share: f64| edge.map_or(estimate, |edge| edge * (1.0 + share));
        // Changes that fill the band leave the jump no room, by the same luck that leaves a sliver of survivors.
        let reach =
            clock.least_reach(frame) + size / (clock.constraints.ticks_a_hold() * clock.constraints.holds() as f64);
        Some(
            Bounds::new(widened(lowest, -CLOCK_TOLERANCE), widened(highest, CLOCK_TOLERANCE), estimate)
                .reaching(reach, reach),
        )
    }

    /// The mean of holds that are independent is known far less well than a line's slope.
    fn wandering(&self) -> Option<Bounds> {
        let walk = self.wander.filter(|_| self.long_holds == LongHolds::NotPaidBack)?.walk;
        Some(Bounds::exactly(walk.period).reaching(ERRORS * walk.error, ERRORS * walk.error))
    }

    /// The game's logic, its drawing or a video editor works in coarse steps, so a change may be one of those late. A
    /// steady clock then seems to run a little off its pace, and to jump back now and then.
    fn coarse_update(&self) -> Option<Bounds> {
        let step = self.assumptions.coarsest_step.filter(|_| self.is_rough)?;
        // Each jump is then one step, and each hold between them is whole steps.
        let least = self.jumps.iter().map(|jump| jump.size.abs()).reduce(f64::min);
        least.is_none_or(|least| least <= step.0 + self.frame / 2.0).then_some(())?;
        if let Some(jump) =
            mean(self.jumps.iter().map(|jump| jump.size.abs())).filter(|_| self.jumps.len() >= TELLING_JUMPS)
        {
            let hold = self.clock.steady.estimate * self.unpaused.ticks_a_hold();
            let doubt = self.frame / (self.jumps.len() as f64).sqrt();
            let is_a_step = |&count: &f64| {
                (hold / count - jump).abs() <= doubt && (FINEST_STEP..=step.0 + doubt).contains(&(hold / count))
            };
            [(hold / jump).floor(), (hold / jump).ceil()].iter().any(is_a_step).then_some(())?;
        }
        let coarse = Constraints { lag: self.unpaused.lag + step.0, ..self.unpaused.clone() };
        let range = coarse.survivors(0.0..coarse.ceiling(), 0)?;
        Some(Bounds::new(range.start, range.end, self.clock.steady.estimate).widened(CLOCK_TOLERANCE))
    }

    /// Holds that are not paid back may each be longer than their due, as when a timer resets or the game loses time,
    /// or shorter, as when the recorder loses pictures.
    fn unpaid_holds(&self, seen: Bounds) -> Option<Bounds> {
        let &Self { between_jumps: ref holds, frame, assumptions, .. } = self;
        (self.long_holds != LongHolds::PaidBack).then_some(())?;
        let (period, ticks, is_certain) =
            (seen.estimate, holds.ticks_a_hold(), self.long_holds == LongHolds::NotPaidBack);
        // What comes in whole frames and at random adds as much variance as its mean, in frames. Twice that allows
        // for what comes more evenly.
        let in_lumps = |variance: f64| 2.0 * variance / frame;
        // Over two holds, what is paid back counts for half.
        let variance = mean(holds.spans(2).map(|(ticks, time)| (time - period * ticks).powi(2) / 2.0));
        let most_lost = frame + if self.is_rough || is_certain { shortfall(holds, period) } else { 0.0 };
        let lost = variance.map_or(most_lost, in_lumps).min(most_lost);
        let overrun = match assumptions.timer {
            Timer::FreeRunning => 0.0,
            _ => assumptions.render.frame().0 + self.clock.least_reach(frame) * ticks,
        };
        let gained = self.wander.filter(|_| is_certain).map_or(0.0, |wander| in_lumps(wander.walk.variance).min(frame));
        Some(seen.reaching(lost.max(overrun) / ticks, gained / ticks))
    }

    /// The clock stood still whenever the picture did, however evenly that came.
    fn stalls(&self, seen: Bounds) -> Option<Bounds> {
        let pace = self.unpaused.slope().filter(|_| self.assumptions.stalled > 0.0)?;
        let running = Bounds::exactly(pace * (1.0 - STALLS_TO_ONE_SEEN * self.assumptions.stalled).max(0.0));
        Some(seen.hull(running.reaching(seen.width(), 0.0)))
    }

    /// The usual hold is the game's own, and each longer one has a lag frame in it.
    fn lag_frames(&self, seen: Bounds) -> Option<Bounds> {
        let lag = self.lag.as_ref().filter(|_| !self.assumptions.steady)?;
        Some(seen.hull(Bounds::exactly(lag.period).widened(CLOCK_TOLERANCE)))
    }
}

/// How much shorter than `period` would have them the shortest holds are, in ms, leaving out the odd one.
pub fn shortfall(constraints: &Constraints, period: f64) -> f64 {
    quantile(constraints.spans(1).map(|(ticks, time)| period * ticks - time), 0.9).unwrap_or(0.0).max(0.0)
}
