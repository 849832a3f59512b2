//! The geometry of elimination. Each change confines (period, phase) to a strip; a period's cost counts the constraints
//! that its best phase still misses. Everything here is in plain milliseconds and ticks.

use crate::base::{mean, median, spread};
use crate::timing::Segment;
use std::ops::Range;

/// Recorders and games deliver changes late far more often than anything shows one early.
const EARLY_COST: usize = 2;
/// The search stops splitting periods that differ by less than this over the whole span, in ms.
const RESOLUTION: f64 = 0.05;

/// A change that was due `ticks` after the first, and happened after `after` and by `time`.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub ticks: f64,
    pub after: f64,
    pub time: f64,
}

impl Constraint {
    pub fn middle(&self) -> f64 {
        (self.after + self.time) / 2.0
    }
}

#[derive(Clone, Debug)]
pub struct Constraints {
    pub all: Vec<Constraint>,
    /// Stretches of marks that share a phase. None is empty.
    pub phases: Vec<Range<usize>>,
    /// How long before its window a change may have been due.
    pub lag: f64,
}

impl Constraints {
    /// One for each change, and a phase for each segment.
    pub fn new<'a>(segments: impl IntoIterator<Item = Segment<'a>>, lag: f64) -> Self {
        let (mut constraints, mut origin) = (Self { all: Vec::new(), phases: Vec::new(), lag }, None);
        for Segment { changes, ticks } in segments {
            let origin = *origin.get_or_insert(ticks.before(changes[0].step));
            constraints.phases.push(constraints.all.len()..constraints.all.len() + changes.len());
            constraints.all.extend(changes.iter().map(|change| Constraint {
                ticks: ticks.before(change.step) - origin,
                after: change.after.0,
                time: change.time.0,
            }));
        }
        constraints
    }

    /// The earliest and latest phase that `mark` allows at `period`.
    pub fn allowed_phases(&self, mark: &Constraint, period: f64) -> (f64, f64) {
        (mark.after - self.lag - period * mark.ticks, mark.time - period * mark.ticks)
    }

    pub fn stretches(&self) -> impl Iterator<Item = &[Constraint]> {
        self.phases.iter().map(|phase| &self.all[phase.clone()])
    }

    /// How many holds there are to measure with.
    pub fn holds(&self) -> usize {
        self.all.len() - self.phases.len()
    }

    /// The most ticks that any one phase spans.
    pub fn span(&self) -> f64 {
        self.stretches().map(|marks| marks[marks.len() - 1].ticks - marks[0].ticks).fold(0.0, f64::max)
    }

    /// The ticks and the time from each change to the one `apart` later in its phase.
    pub fn spans(&self, apart: usize) -> impl Iterator<Item = (f64, f64)> {
        let pairs = self.stretches().flat_map(move |marks| marks.iter().zip(marks.iter().skip(apart)));
        pairs.map(|(a, b)| (b.ticks - a.ticks, b.middle() - a.middle()))
    }

    pub fn ticks_a_hold(&self) -> f64 {
        mean(self.spans(1).map(|span| span.0)).unwrap_or(1.0)
    }

    /// How much longer than `period` would have it the hold that ends at `at` lasts.
    pub fn excess(&self, at: usize, period: f64) -> f64 {
        let (start, end) = (self.all[at - 1], self.all[at]);
        end.middle() - start.middle() - period * (end.ticks - start.ticks)
    }

    /// How wide a band round the line at `period` it takes to hold the changes of any one phase.
    pub fn stray(&self, period: f64) -> f64 {
        let of = |marks: &[Constraint]| spread(marks.iter().map(|mark| mark.middle() - period * mark.ticks));
        self.stretches().map(of).fold(0.0, f64::max)
    }

    /// With a new phase from each of `starts`.
    pub fn cut_at(&self, starts: impl IntoIterator<Item = usize>) -> Self {
        let mut edges =
            Vec::from_iter(self.phases.iter().map(|phase| phase.start).chain(starts).chain([self.all.len()]));
        edges.sort_unstable();
        edges.dedup();
        Self { all: self.all.clone(), phases: edges.windows(2).map(|pair| pair[0]..pair[1]).collect(), lag: self.lag }
    }

    /// Periods that differ by less than this are not told apart.
    pub fn finest(&self) -> f64 {
        RESOLUTION / self.span()
    }

    pub fn window(&self) -> f64 {
        median(self.all.iter().map(|mark| mark.time - mark.after)).unwrap_or(0.0)
    }

    /// The width of a usual strip.
    pub fn band(&self) -> f64 {
        self.window() + self.lag
    }

    /// Those marks for which `keep` holds, in their own phases.
    pub fn filtered(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut kept = Self { all: Vec::new(), phases: Vec::new(), lag: self.lag };
        for phase in &self.phases {
            let start = kept.all.len();
            kept.all.extend(phase.clone().filter(|&index| keep(index)).map(|index| self.all[index]));
            if kept.all.len() > start {
                kept.phases.push(start..kept.all.len());
            }
        }
        kept
    }

    /// No period above this fits any two marks of one phase.
    pub fn ceiling(&self) -> f64 {
        let pairs = self.stretches().flat_map(|marks| marks.windows(2));
        pairs
            .map(|pair| (pair[1].time - pair[0].after + self.lag) / (pair[1].ticks - pair[0].ticks))
            .fold(0.0, f64::max)
    }

    /// The least-squares period, each phase with an intercept of its own.
    pub fn slope(&self) -> Option<f64> {
        let (mut spread, mut covariance) = (0.0, 0.0);
        for marks in self.stretches() {
            let ticks = mean(marks.iter().map(|mark| mark.ticks))?;
            for mark in marks {
                spread += (mark.ticks - ticks).powi(2);
                covariance += (mark.ticks - ticks) * (mark.middle() - marks[0].middle());
            }
        }
        (spread > 0.0).then(|| covariance / spread)
    }

    /// No period from `low` to `high` costs less than this. It is exact for a single period, up to `limit`.
    pub fn cost(&self, low: f64, high: f64, limit: usize) -> usize {
        let mut total = 0;
        for marks in self.stretches() {
            total += self.best_phase(marks, low, high, limit - total).0;
            if total > limit {
                break;
            }
        }
        total
    }

    /// The least cost of one stretch, if that is within `limit`, and a phase that has it.
    pub fn best_phase(&self, marks: &[Constraint], low: f64, high: f64, limit: usize) -> (usize, f64) {
        let (period, doubt) = ((low + high) / 2.0, (high - low) / 2.0);
        let pivot = (marks[0].ticks + marks[marks.len() - 1].ticks) / 2.0;
        let (earliest, latest): (Vec<f64>, Vec<f64>) = marks
            .iter()
            .map(|mark| {
                let ((earliest, latest), play) =
                    (self.allowed_phases(mark, period), doubt * (mark.ticks - pivot).abs());
                (play - earliest, latest + play)
            })
            .unzip();
        // `earliest` is negated, so the smallest of each list are the marks that bind first.
        let (earliest, latest) = (smallest(earliest, limit + 1), smallest(latest, limit / EARLY_COST + 1));
        let choices = latest.iter().enumerate().map(|(early, &phase)| {
            let late = earliest.partition_point(|&negated| -negated > phase);
            let floor = earliest.get(late).map_or(phase, |negated| -negated);
            (early * EARLY_COST + late, (floor + phase) / 2.0)
        });
        choices.min_by_key(|choice| choice.0).unwrap_or((0, 0.0))
    }

    /// Bounds on every period in `range` that costs at most `limit`.
    pub fn survivors(&self, range: Range<f64>, limit: usize) -> Option<Range<f64>> {
        let edge =
            |range, highest| edge(range, self.finest(), highest, |low, high| self.cost(low, high, limit) <= limit);
        let low = edge(range.clone(), false)?;
        Some(low..edge(low..range.end, true).unwrap_or(low))
    }

    /// A period that costs within a twentieth of the least, with its cost, if any is within `limit`.
    pub fn cheapest(&self, guess: f64, limit: usize) -> Option<(f64, usize)> {
        let cost = self.cost(guess, guess, limit);
        let mut best = (cost <= limit).then_some((guess, cost));
        let mut range = 0.0..self.ceiling();
        while let Some(target) = best.map_or(Some(limit), |(_, cost)| cost.checked_sub(1 + cost / 20)) {
            let Some(cheaper) = self.survivors(range, target) else { break };
            // The middle is often cheaper still. Where it is not, the edge is known to do.
            let middle = (cheaper.start + cheaper.end) / 2.0;
            let cost = self.cost(middle, middle, target);
            best = Some(if cost <= target { (middle, cost) } else { (cheaper.start + self.finest(), target) });
            range = cheaper;
        }
        best
    }
}

/// The lowest or highest period in `range` that fits, given a test that never fails a range with one in it. This is
/// branch and bound, and errs only outwards.
pub fn edge(range: Range<f64>, finest: f64, highest: bool, may_fit: impl Fn(f64, f64) -> bool) -> Option<f64> {
    let mut pending = vec![(range.start, range.end)];
    while let Some((low, high)) = pending.pop() {
        if !may_fit(low, high) {
            continue;
        }
        let middle = (low + high) / 2.0;
        if high - low <= finest || middle <= low || middle >= high {
            return Some(if highest { high } else { low });
        }
        pending.extend(if highest { [(low, middle), (middle, high)] } else { [(middle, high), (low, middle)] });
    }
    None
}

/// The `count` smallest, in order.
fn smallest(mut values: Vec<f64>, count: usize) -> Vec<f64> {
    if count < values.len() {
        values.select_nth_unstable_by(count, f64::total_cmp);
        values.truncate(count);
    }
    values.sort_unstable_by(f64::total_cmp);
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    fn constraints(times: &[f64]) -> Constraints {
        let marks = times
            .iter()
            .zip(0..)
            .map(|(&time, k)| Constraint { ticks: f64::from(k), after: time - 10.0, time })
            .collect();
        Constraints { all: marks, phases: std::iter::once(0..times.len()).collect(), lag: 10.0 }
    }

    #[test]
    fn the_survivors_of_exact_marks_are_the_band_over_the_span() {
        let found = constraints(&[0.0, 100.0, 200.0, 300.0, 400.0]).survivors(0.0..1000.0, 0).unwrap();
        assert!((94.97..=95.0).contains(&found.start) && (105.0..=105.03).contains(&found.end), "{found:?}");
    }

    #[test]
    fn an_early_change_costs_twice_a_late_one() {
        assert_eq!(constraints(&[0.0, 100.0, 240.0, 300.0, 400.0]).cost(100.0, 100.0, 9), 1);
        assert_eq!(constraints(&[0.0, 100.0, 160.0, 300.0, 400.0]).cost(100.0, 100.0, 9), 2);
    }
}
