//! Every plausible account of the changes. A period survives if any of them explains the recording with it.

use super::assumptions::Assumptions;
use super::clock::{CLOCK_TOLERANCE, Clock, LATE_SHARE};
use super::constraints::Constraints;
use super::hidden_jumps::{self, HIDDEN_FRAMES};
use super::steps::{self, ROUNDING, Shift, Staircase};
use super::wander::{self, Wander};
use super::{in_step, lag_frames};
use crate::base::{Bounds, mean, quantile, share};
use crate::timing::Timer;

/// A game that draws out of step with the recorder takes steps of one frame. One of this many frames is its clock's.
const CLEAR_STEP: f64 = 1.5;
/// A clock that wanders can take a step of this many frames by itself.
const SMALL_STEP: f64 = 3.5;
/// A stall can make this many changes in a row late.
const LONGEST_STALL: usize = 8;
// The log-odds on a wander at which it is allowed for: where every change is on time, and where some are not, since a
// game that stalls may as well be losing time. At the last it is a finding.
const PLAUSIBLE: f64 = -1.5;
const PLAUSIBLE_IF_ROUGH: f64 = -4.0;
const CERTAIN: f64 = 6.0;
/// Standard errors that the mean hold of a clock that wanders may be off by.
const ERRORS: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Accounts {
    /// What is drawn and explained: the line through the changes, cut at every jump.
    pub clock: Clock,
    /// The pace on screen, between jumps.
    pub seen: Bounds,
    /// The jumps that were seen, in order: lost time above zero.
    pub jumps: Vec<Shift>,
    pub long_holds: LongHolds,
    /// What survives if the holds are not paid back, where that is plausible.
    pub unpaid: Option<Bounds>,
}

/// Whether a long hold is followed by a short one, as under a free-running clock that loses no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongHolds {
    PaidBack,
    Doubtful,
    NotPaidBack,
}

impl Accounts {
    /// `frame` is the longer of a render frame and a capture gap. `None` if the holds follow no clock.
    pub fn new(whole: &Constraints, frame: f64, assumptions: Assumptions) -> Option<Self> {
        let mut unpaused = whole.clone();
        let pauses = steps::cut_at_pauses(&mut unpaused);
        let stairs = Staircase::new(&unpaused, frame)?;
        let mut jumps = clear_steps(&stairs, frame, assumptions.render.frame().0);
        let lag = lag_frames::find(&unpaused.cut_at(jumps.iter().map(|jump| jump.at)), frame);
        jumps.extend(lag.iter().flat_map(|lag| &lag.certain));
        jumps.sort_by_key(|jump| jump.at);
        let (level, holds) = (unpaused.cut_at(jumps.iter().map(|jump| jump.at)), unpaused.holds());
        let rough = level.filtered(|index| !stairs.strays[index]).slope().unwrap_or(stairs.period);
        // Jumps and misses draw on one budget, or random holds could be cut until they fit.
        let line = Clock::fit(&level, rough, frame)
            .filter(|clock| jumps.is_empty() || 2 * jumps.len() + clock.missed() <= holds / 3 + 1)
            .or_else(|| (jumps.len() * 30 <= holds).then(|| Clock::fit_loosely(&level, rough, frame))?);

        let wander = weigh_wander(&unpaused, &stairs, &jumps, line.as_ref(), frame, assumptions);
        let is_rough =
            line.as_ref().is_none_or(|line| line.missed() + jumps.len() > 0 || line.constraints.lag > whole.lag);
        let odds = wander.map_or(f64::NEG_INFINITY, |wander| wander.odds);
        let long_holds = match odds {
            _ if line.is_none() => LongHolds::NotPaidBack,
            _ if jumps.len() <= 1 && in_step::is_proven(&level, rough, frame) => LongHolds::PaidBack,
            _ if odds > CERTAIN && is_rough => LongHolds::NotPaidBack,
            _ if !assumptions.steady && odds > if is_rough { PLAUSIBLE_IF_ROUGH } else { PLAUSIBLE } => {
                LongHolds::Doubtful
            }
            _ => LongHolds::PaidBack,
        };
        let clock = match line {
            Some(line) => line,
            None => {
                let every_step = unpaused.cut_at(stairs.steps.iter().map(|step| step.at));
                Clock::along(every_step, by_single_holds(&unpaused, rough, frame)?)
            }
        };
        if long_holds == LongHolds::NotPaidBack && wander.is_some_and(|wander| wander.takes_in_steps) {
            jumps = own_steps(&stairs, frame);
        }
        jumps.extend(pauses.iter().map(|&at| Shift { at, size: whole.excess(at, clock.steady.estimate) }));
        jumps.sort_by_key(|jump| jump.at);

        let mut seen = clock.steady;
        if !assumptions.steady || !jumps.is_empty() {
            seen = seen.hull(with_hidden_jumps(&clock, &jumps, frame, assumptions.render.frame().0));
        }
        if let (LongHolds::NotPaidBack, Some(Wander { walk, .. })) = (long_holds, wander) {
            let doubt = ERRORS * walk.error;
            seen = seen.hull(Bounds::exactly(walk.period).reaching(doubt, doubt));
        }
        let mut accounts = Self { clock, seen, jumps, long_holds, unpaid: None };
        if long_holds != LongHolds::PaidBack {
            let is_in_a_jump = |index: usize| {
                let next = accounts.jumps.get(accounts.jumps.partition_point(|jump| jump.at < index));
                stairs.strays[index] && next.is_some_and(|jump| jump.at <= index + 1)
            };
            let between_jumps = level.filtered(|index| !is_in_a_jump(index));
            accounts.unpaid = Some(accounts.if_unpaid(&between_jumps, wander, is_rough, frame, assumptions));
        }
        if let Some(lag) = lag.filter(|_| !assumptions.steady) {
            let usual = Bounds::exactly(lag.period).widened(CLOCK_TOLERANCE);
            accounts.unpaid = Some(accounts.unpaid.unwrap_or(seen).hull(usual));
        }
        Some(accounts)
    }

    /// Holds that are not paid back may each be longer than their due, as when a timer resets or the game loses time,
    /// or shorter, as when the recorder loses pictures.
    fn if_unpaid(
        &self,
        holds: &Constraints,
        wander: Option<Wander>,
        is_rough: bool,
        frame: f64,
        assumptions: Assumptions,
    ) -> Bounds {
        let (period, ticks, is_certain) =
            (self.seen.estimate, holds.ticks_a_hold(), self.long_holds == LongHolds::NotPaidBack);
        // What comes in whole frames and at random adds as much variance as its mean, in frames. Twice that allows
        // for what comes more evenly.
        let in_lumps = |variance: f64| 2.0 * variance / frame;
        // Over two holds, what is paid back counts for half.
        let variance = mean(holds.spans(2).map(|(ticks, time)| (time - period * ticks).powi(2) / 2.0));
        let most_lost = frame + if is_rough || is_certain { shortfall(holds, period) } else { 0.0 };
        let lost = variance.map_or(most_lost, in_lumps).min(most_lost);
        let overrun = match assumptions.timer {
            Timer::FreeRunning => 0.0,
            _ => assumptions.render.frame().0 + self.clock.least_reach(frame) * ticks,
        };
        let gained = wander.filter(|_| is_certain).map_or(0.0, |wander| in_lumps(wander.walk.variance).min(frame));
        self.seen.reaching(lost.max(overrun) / ticks, gained / ticks)
    }
}

/// The steps that neither the display's beat nor a stall explains.
fn clear_steps(stairs: &Staircase, frame: f64, render: f64) -> Vec<Shift> {
    let least = (CLEAR_STEP * render.max(stairs.scatter / (ROUNDING * 2f64.sqrt()))).max(1.2 * frame);
    let mut clear: Vec<Shift> = Vec::new();
    for &step in &stairs.steps {
        let is_paid_back = |late: &mut Shift| {
            late.size > 0.0 && (late.size + step.size).abs() < least && step.at - late.at <= LONGEST_STALL
        };
        if clear.pop_if(is_paid_back).is_none() && step.size.abs() >= least {
            clear.push(step);
        }
    }
    clear
}

fn is_small(step: Shift, stairs: &Staircase, frame: f64) -> bool {
    step.size.abs() < SMALL_STEP * frame.max(stairs.scatter / ROUNDING)
}

/// Of a clock that wanders, the steps that are findings. Small ones are the wander itself, unless they all go one
/// way: then each is a frame that the game lagged, or a picture that the recorder lost.
fn own_steps(stairs: &Staircase, frame: f64) -> Vec<Shift> {
    let small = || stairs.steps.iter().filter(|&&step| is_small(step, stairs, frame));
    let one_way = share(small().map(|step| step.size > 0.0)).is_some_and(|late| !(0.1..=0.9).contains(&late));
    let are_findings = one_way && small().count() >= 4;
    let counts = |step: &Shift| !is_small(*step, stairs, frame) || are_findings && step.size.abs() > frame / 2.0;
    stairs.steps.iter().copied().filter(counts).collect()
}

fn weigh_wander(
    unpaused: &Constraints,
    stairs: &Staircase,
    jumps: &[Shift],
    line: Option<&Clock>,
    frame: f64,
    assumptions: Assumptions,
) -> Option<Wander> {
    let is_kept = |index: usize| !stairs.strays[index] || line.is_some_and(|line| line.misses[index] == 0.0);
    let kept: Vec<usize> = (0..unpaused.all.len()).filter(|&index| is_kept(index)).collect();
    let (small, large): (Vec<Shift>, Vec<Shift>) = jumps.iter().partition(|&&jump| is_small(jump, stairs, frame));
    let small = Vec::from_iter(small.iter().map(|jump| kept.partition_point(|&index| index < jump.at)));
    let between_large = unpaused.cut_at(large.iter().map(|jump| jump.at)).filtered(is_kept);
    wander::weigh(&between_large, &small, stairs.period, frame, assumptions.render.frame().0)
}

/// One jump can hide anywhere. Where time was seen to be lost, more was probably lost unseen.
fn with_hidden_jumps(clock: &Clock, seen: &[Shift], frame: f64, render: f64) -> Bounds {
    let (trusted, Bounds { low, high, estimate }) = (clock.trusted(), clock.steady);
    let losses = seen.iter().filter(|jump| jump.size > 0.0).count();
    // A larger jump can pass for late changes, but then there are more of those than is usual.
    let is_often_late = clock.missed() as f64 > LATE_SHARE * clock.misses.len() as f64;
    let size = (HIDDEN_FRAMES * render).max(frame) * if is_often_late { 2.0 } else { 1.0 };
    let lowest = hidden_jumps::edge(&trusted, 0.0..low, 1 + losses.div_ceil(3), size, false);
    let highest = hidden_jumps::edge(&trusted, high..2.0 * trusted.ceiling().max(high), 1, size, true);
    let widened = |edge: Option<f64>, share: f64| edge.map_or(estimate, |edge| edge * (1.0 + share));
    // Changes that fill the band leave the jump no room, by the same luck that leaves a sliver of survivors.
    let reach = clock.least_reach(frame) + size / (clock.constraints.ticks_a_hold() * clock.constraints.holds() as f64);
    Bounds::new(widened(lowest, -CLOCK_TOLERANCE), widened(highest, CLOCK_TOLERANCE), estimate).reaching(reach, reach)
}

/// How much shorter than `period` would have them the shortest holds are, in ms, leaving out the odd one.
pub fn shortfall(constraints: &Constraints, period: f64) -> f64 {
    quantile(constraints.spans(1).map(|(ticks, time)| period * ticks - time), 0.9).unwrap_or(0.0).max(0.0)
}

/// Where no line fits: the periods that the usual holds allow by themselves, if those agree.
fn by_single_holds(constraints: &Constraints, rough: f64, frame: f64) -> Option<Bounds> {
    /// With fewer, holds could agree by chance.
    const FEWEST_HOLDS: usize = 10;
    /// Long holds agree if they are within this share of each other. A change of speed is seldom so small.
    const AGREEMENT: f64 = 0.08;
    let (ticks, short) = (constraints.ticks_a_hold(), shortfall(constraints, rough));
    let long = quantile(constraints.spans(1).map(|(ticks, time)| time - rough * ticks), 0.75)?.max(0.0);
    let hold = rough * ticks;
    let agree = short + long <= (2.0 * frame + 1.0).min(hold / 3.0).max(AGREEMENT * hold);
    (agree && constraints.holds() >= FEWEST_HOLDS)
        .then(|| Bounds::exactly(rough).reaching((short + frame) / ticks, (long + frame) / ticks))
}
