//! The trail that a fit leaves: how its survivors narrowed, and where any other period parts from the changes.

use super::clock::{CLOCK_TOLERANCE, SLACK};
use super::constraints::Constraints;
use super::period::Fit;
use crate::base::{Bounds, Millis};
use crate::timing::Drift;

/// The change that rules a period out.
#[derive(Clone, Copy, Debug)]
pub struct Fall {
    pub change: usize,
    /// When the period would have had it seen.
    pub predicted: Millis,
}

impl Fit {
    /// The changes that the fit rests on, among the first `count`.
    fn first(&self, count: usize) -> (Constraints, usize) {
        let constraints =
            self.pace.clock.constraints.filtered(|index| index < count && self.pace.clock.misses[index] == 0.0);
        let tolerated = SLACK.min(constraints.holds().saturating_sub(1) / 2);
        (constraints, tolerated)
    }

    /// The survivors after each count of changes, ever more sparsely. They never widen, and end as `period`.
    pub fn narrowing(&self) -> Vec<(usize, Bounds)> {
        let total = self.pace.clock.misses.len();
        // Each count costs a fit of its own, and a plot's log axis shows only the early ones apart.
        let step = |count: usize| (count / if count < 500 { 24 } else { 4 }).max(1);
        let counts =
            std::iter::successors(Some(2), |count| Some(count + step(*count))).take_while(|&count| count < total);
        let mut range = 0.0..self.pace.clock.constraints.ceiling();
        let mut path = Vec::new();
        for count in counts {
            let (constraints, tolerated) = self.first(count);
            if let Some(found) =
                (constraints.holds() > 0).then(|| constraints.survivors(range.clone(), tolerated)).flatten()
            {
                path.push((count, self.period.hull(Bounds::new(found.start, found.end, 0.0).widened(CLOCK_TOLERANCE))));
                range = found;
            }
        }
        path.push((total, self.period));
        path
    }

    /// Observed minus predicted. Each phase is set so that the prediction holds for as long as it can.
    pub fn drift(&self, period: Millis) -> Drift {
        let constraints = &self.pace.clock.constraints;
        let mut drift = Drift { allowed: Millis(constraints.band() / 2.0), ..Drift::default() };
        for phase in &constraints.phases {
            let mut shared = (f64::NEG_INFINITY, f64::INFINITY);
            let trusted = phase.clone().filter(|&index| self.pace.clock.misses[index] == 0.0);
            for index in trusted.clone().chain(trusted.count().eq(&0).then_some(phase.start)) {
                let (earliest, latest) = constraints.allowed_phases(&constraints.all[index], period.0);
                if earliest > shared.1 || latest < shared.0 {
                    drift.departure.get_or_insert(index);
                    break;
                }
                shared = (shared.0.max(earliest), shared.1.min(latest));
            }
            drift.points.extend(constraints.all[phase.clone()].iter().map(|mark| {
                let (earliest, latest) = constraints.allowed_phases(mark, period.0);
                (Millis(mark.time), Millis((earliest + latest - shared.0 - shared.1) / 2.0))
            }));
        }
        drift
    }

    /// The first change by which `period` has missed more than late frames would explain.
    pub fn fall(&self, period: Millis, drift: &Drift) -> Option<Fall> {
        let fallen = |count: usize| {
            let (constraints, tolerated) = self.first(count);
            constraints.cost(period.0, period.0, tolerated) > tolerated
        };
        let counts: Vec<usize> = (1..=self.pace.clock.misses.len()).collect();
        let change = counts.partition_point(|&count| !fallen(count)).max(drift.departure?);
        // Name one that is plainly outside the band, as a reader will look for it on the plot.
        let outside =
            |&index: &usize| self.pace.clock.misses[index] == 0.0 && drift.points[index].1.0.abs() > drift.allowed.0;
        let change = (change..counts.len()).find(outside).or(drift.departure)?;
        Some(Fall { change, predicted: drift.points[change].0 - drift.points[change].1 })
    }
}
