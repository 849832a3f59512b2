//! Finds where the speed changes.

use super::accounts::LongHolds;
use super::assumptions::Assumptions;
use super::constraints::{Constraint, Constraints};
use super::pace::Pace;
use crate::base::{Bounds, Millis};

/// No wander changes the pace by this share.
const PLAIN_CHANGE: f64 = 0.07;

#[derive(Clone, Copy, Debug)]
pub struct TwoSpeeds {
    pub at: Millis,
    pub before: Bounds,
    pub after: Bounds,
}

/// Where the two sides share no period under any account. `whole` is the account of them together.
pub fn change(
    constraints: &Constraints,
    whole: Option<&Pace>,
    frame: f64,
    assumptions: Assumptions,
) -> Option<TwoSpeeds> {
    let on_time = |whole: &&Pace| {
        whole.clock.missed() == 0
            && whole.long_holds == LongHolds::PaidBack
            && whole.clock.constraints.lag <= constraints.lag
    };
    let at = match whole.filter(on_time).map(|whole| whole.jumps.len()) {
        Some(0) => None,
        // A handful of changes across one small jump can be tilted into a speed of their own.
        Some(1) => bend(constraints, 10),
        _ => bend(constraints, 4),
    }?;
    let side = |later: bool| {
        let side = constraints.filtered(|index| (index >= at) == later);
        Pace::new(&side, frame, assumptions)
    };
    let (before, after) = (side(false)?, side(true)?);
    // A clock that wanders can stray a little by itself.
    let reach = |side: &Pace| side.unpaid.unwrap_or(side.seen);
    let is_plain = (before.seen.estimate / after.seen.estimate).ln().abs() >= PLAIN_CHANGE;
    let changes = before.seen.meet(after.seen).is_none() && (is_plain || reach(&before).meet(reach(&after)).is_none());
    changes.then_some(TwoSpeeds { at: Millis(constraints.all[at - 1].time), before: before.seen, after: after.seen })
}

/// The change at which two slopes, each over at least `shortest` changes, fit best. No count is carried between phases.
fn bend(constraints: &Constraints, shortest: usize) -> Option<usize> {
    let period = constraints.slope()?;
    let errors = |marks: &mut dyn Iterator<Item = &(usize, &Constraint)>| -> Vec<f64> {
        let ([mut n, mut k_mean, mut r_mean, mut kk, mut kr, mut rr], mut last) = ([0.0; 6], usize::MAX);
        let running = marks.map(|&(phase, mark)| {
            if std::mem::replace(&mut last, phase) != phase {
                n = 0.0;
            }
            let (k, r) = (mark.ticks - k_mean, mark.middle() - period * mark.ticks - r_mean);
            n += 1.0;
            (k_mean, r_mean) = (k_mean + k / n, r_mean + r / n);
            let weight = (n - 1.0) / n;
            (kk, kr, rr) = (kk + weight * k * k, kr + weight * k * r, rr + weight * r * r);
            if kk > 0.0 { rr - kr * kr / kk } else { 0.0 }
        });
        running.collect()
    };
    let phases = constraints.stretches().enumerate();
    let marks = Vec::from_iter(phases.flat_map(|(phase, marks)| marks.iter().map(move |mark| (phase, mark))));
    let (before, after) = (errors(&mut marks.iter()), errors(&mut marks.iter().rev()));
    let count = constraints.all.len();
    let error = |at: &usize| before[at - 1] + after[count - at - 1];
    (shortest..=count.checked_sub(shortest)?).min_by(|a, b| error(a).total_cmp(&error(b)))
}
