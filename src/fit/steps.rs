//! Finds where the changes step to a new phase and stay there. Cutting a phase at a step only drops constraints, so it
//! can widen an answer but never eliminate the truth.

use super::constraints::{Constraint, Constraints};
use crate::base::{mean, median, quantile};
use std::ops::Range;

// Costs are log-likelihoods. A step is a better account than three late changes in a row, and worse than two.
const LATE_COST: f64 = 4.0;
const EARLY_COST: f64 = 6.0;
const STEP_COST: f64 = 10.0;
/// The scatter of a time that is rounded to a frame, in frames.
pub const ROUNDING: f64 = 0.29;
/// Phases are tried this many times to a unit of scatter, and this far from each change.
const GRID: f64 = 2.0;
const REACH: i64 = 4;
/// Where nothing fits, every path pays alike and none would ever be dropped.
const MOST_PATHS: usize = 32;
/// A hold this much longer than three times its due is a pause, in ms.
const PAUSE: f64 = 250.0;

/// The change at `at` and those after it come `size` ms later than those before would have it.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub at: usize,
    pub size: f64,
}

/// The likeliest way to draw the changes as level stretches with steps between.
#[derive(Clone, Debug)]
pub struct Staircase {
    pub period: f64,
    pub steps: Vec<Shift>,
    /// For each change, whether it lies off its stretch by itself.
    pub strays: Vec<bool>,
    /// Of a change about its stretch, in ms.
    pub scatter: f64,
    cost: f64,
}

/// Starts a phase after each hold that is far too long to be a late change, if those are few. Returns them.
pub fn cut_at_pauses(constraints: &mut Constraints) -> Vec<usize> {
    let period = median(constraints.spans(1).map(|(ticks, time)| time / ticks)).unwrap_or(0.0);
    let paused = |a: &Constraint, b: &Constraint| b.after - a.time > 3.0 * period * (b.ticks - a.ticks) + PAUSE;
    let inside = constraints.phases.iter().flat_map(|phase| phase.start + 1..phase.end);
    let mut pauses: Vec<usize> = inside.filter(|&at| paused(&constraints.all[at - 1], &constraints.all[at])).collect();
    pauses.truncate(if pauses.len() * 3 <= constraints.holds() { usize::MAX } else { 0 });
    *constraints = constraints.cut_at(pauses.iter().copied());
    pauses
}

impl Staircase {
    /// `None` if there is no hold to measure.
    pub fn new(constraints: &Constraints, frame: f64) -> Option<Self> {
        let (usual, overall) = rough_periods(constraints, frame)?;
        // Three holds in four lie within 1.15 standard deviations, and a hold has the scatter of two changes.
        let errors = || constraints.spans(1).map(|(ticks, time)| (time - overall * ticks).abs());
        let far = 4.0 * median(errors())?.max(frame);
        let scatter =
            (quantile(errors().filter(|&error| error <= far), 0.75)? / (1.15 * 2f64.sqrt())).max(ROUNDING * frame);
        // Many steps one way pass for a slope, so a search that began from the overall period alone would miss them.
        let settled = |period: f64| {
            let mut best = Self::at(constraints, period, scatter);
            for _ in 0..6 {
                let level = constraints.cut_at(best.steps.iter().map(|step| step.at));
                let Some(period) = level.filtered(|index| !best.strays[index]).slope() else { break };
                let next = Self::at(constraints, period, scatter);
                let gain = best.cost - next.cost;
                best = next;
                if gain < 1.0 {
                    break;
                }
            }
            best
        };
        [overall, usual].map(settled).into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    fn at(constraints: &Constraints, period: f64, scatter: f64) -> Self {
        let mut found = Self { period, steps: Vec::new(), strays: Vec::new(), scatter, cost: 0.0 };
        let window = constraints.window();
        for phase in &constraints.phases {
            let first = constraints.all[phase.start];
            // In units of scatter: where each change lies, and how much wider its window is than the usual.
            let placed = |mark: &Constraint| {
                let play = (mark.time - mark.after - window).max(0.0) / 2.0;
                ((mark.middle() - first.middle() - period * (mark.ticks - first.ticks)) / scatter, play / scatter)
            };
            let marks: Vec<(f64, f64)> = constraints.all[phase.clone()].iter().map(placed).collect();
            let (stretches, cost) = cheapest_stretches(&marks);
            found.cost += cost;
            let mut before = None;
            for (stretch, phase_on_grid) in stretches {
                let marks = &marks[stretch.clone()];
                let is_stray = |&mark: &(f64, f64)| misfit(mark, phase_on_grid) >= LATE_COST;
                let level = mean(marks.iter().filter(|mark| !is_stray(mark)).map(|mark| mark.0));
                let level = level.unwrap_or(phase_on_grid) * scatter;
                found.strays.extend(marks.iter().map(is_stray));
                found
                    .steps
                    .extend(before.map(|before| Shift { at: phase.start + stretch.start, size: level - before }));
                before = Some(level);
            }
        }
        found
    }
}

/// The period of the usual hold, and that of the longest spans which agree with it.
fn rough_periods(constraints: &Constraints, frame: f64) -> Option<(f64, f64)> {
    let agreeing = |apart: usize, period: f64, within: f64| {
        let near = constraints.spans(apart).filter(|(ticks, time)| (time - period * ticks).abs() <= within);
        let (count, ticks, time) = near.fold((0, 0.0, 0.0), |sum, span| (sum.0 + 1, sum.1 + span.0, sum.2 + span.1));
        (count * 4 >= constraints.holds()).then_some(time / ticks)
    };
    let middle = median(constraints.spans(1).map(|(ticks, time)| time / ticks))?;
    // Rounding gives a hold one of two lengths a frame apart, and the median is one of them.
    let usual = (0..2).fold(middle, |period, _| agreeing(1, period, frame + 1.0).unwrap_or(period));
    let mut overall = middle;
    for doublings in 0.. {
        let Some(period) = agreeing(1 << doublings, overall, constraints.band()) else { break };
        overall = period;
    }
    Some((usual, overall))
}

fn misfit((place, play): (f64, f64), phase: f64) -> f64 {
    let off = ((place - phase).abs() - play).max(0.0);
    (off * off / 2.0).min(if place > phase { LATE_COST } else { EARLY_COST })
}

/// A shortest path over a grid of phases: each stretch with its phase, and the cost of them all.
fn cheapest_stretches(marks: &[(f64, f64)]) -> (Vec<(Range<usize>, f64)>, f64) {
    #[derive(Clone, Copy)]
    struct Path {
        phase: i64,
        cost: f64,
        since: usize,
    }
    let mut paths: Vec<Path> = Vec::new();
    // For each change, the cheapest path that ends on it.
    let mut cheapest: Vec<Path> = Vec::with_capacity(marks.len());
    for (index, &mark) in marks.iter().enumerate() {
        let fresh = cheapest.last().map_or(0.0, |best| best.cost + STEP_COST);
        paths.retain(|path| path.cost <= fresh);
        if paths.len() > 2 * MOST_PATHS {
            paths.sort_by(|a, b| a.cost.total_cmp(&b.cost).then(b.since.cmp(&a.since)));
            paths.truncate(MOST_PATHS);
        }
        let lowest = ((mark.0 * GRID).round() as i64).saturating_sub(REACH);
        let mut taken = [false; 2 * REACH as usize + 1];
        for path in &paths {
            taken.get_mut(path.phase.wrapping_sub(lowest) as usize).into_iter().for_each(|taken| *taken = true);
        }
        let free = (0..).zip(taken).filter(|(_, taken)| !taken);
        paths.extend(free.map(|(nth, _)| Path { phase: lowest.saturating_add(nth), cost: fresh, since: index }));
        paths.iter_mut().for_each(|path| path.cost += misfit(mark, path.phase as f64 / GRID));
        cheapest.extend(paths.iter().copied().min_by(|a, b| a.cost.total_cmp(&b.cost)));
    }
    let ends = std::iter::successors(Some(marks.len()), |&end| Some(cheapest[end - 1].since).filter(|&end| end > 0));
    let mut stretches: Vec<_> =
        ends.map(|end| (cheapest[end - 1].since..end, cheapest[end - 1].phase as f64 / GRID)).collect();
    stretches.reverse();
    (stretches, cheapest[marks.len() - 1].cost)
}
