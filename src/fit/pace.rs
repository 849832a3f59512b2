//! Reads the changes: the line through them, its jumps, and whether it wanders. `accounts` says which periods that allows.

use super::accounts::{Evidence, LongHolds, shortfall};
use super::assumptions::Assumptions;
use super::clock::Clock;
use super::constraints::Constraints;
use super::steps::{self, ROUNDING, Shift, Staircase};
use super::wander::{self, Wander};
use super::{in_step, lag_frames};
use crate::base::{Bounds, quantile, share};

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

#[derive(Clone, Debug)]
pub struct Pace {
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

impl Pace {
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

        let is_in_a_jump = |index: usize| {
            let next = jumps.get(jumps.partition_point(|jump| jump.at < index));
            stairs.strays[index] && next.is_some_and(|jump| jump.at <= index + 1)
        };
        let between_jumps = level.filtered(|index| !is_in_a_jump(index));
        let evidence =
            Evidence { unpaused, between_jumps, clock, jumps, wander, lag, long_holds, is_rough, frame, assumptions };
        let (seen, unpaid) = evidence.survivors();
        Some(Self { clock: evidence.clock, seen, jumps: evidence.jumps, long_holds, unpaid })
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
