//! The periods that would fit if the clock had jumped where nothing shows it. A tilted line absorbs a small jump, and
//! the tilt eliminates the true period.

use super::constraints::{self, Constraint, Constraints};
use std::ops::Range;

/// A jump of up to this many of the game's frames can pass unseen, as can one picture lost or added.
pub const HIDDEN_FRAMES: f64 = 2.0;

/// The lowest or highest period in `range` that meets every constraint, given `jumps` of up to `size` ms either way.
pub fn edge(constraints: &Constraints, range: Range<f64>, jumps: usize, size: f64, highest: bool) -> Option<f64> {
    // A band narrower than the usual window leaves a sharper change no phase at all, which no jump can mend.
    constraints.all.iter().all(|mark| mark.after - constraints.lag < mark.time).then_some(())?;
    let needed = |low, high| constraints.stretches().map(|marks| fewest(constraints, marks, low, high, size)).sum();
    constraints::edge(range, constraints.finest(), highest, |low, high| jumps >= needed(low, high))
}

/// No period from `low` to `high` explains `marks` with fewer jumps than this.
fn fewest(constraints: &Constraints, marks: &[Constraint], low: f64, high: f64, size: f64) -> usize {
    const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
    let (period, doubt) = ((low + high) / 2.0, (high - low) / 2.0);
    // The phases that can be reached with `jumps`, and with one more. With two more, any is taken to be.
    let (mut jumps, mut reached, mut ticks) = (0, [ANY; 2], marks[0].ticks);
    for mark in marks {
        let (earliest, latest) = constraints.allowed_phases(mark, period);
        let play = doubt * (mark.ticks - std::mem::replace(&mut ticks, mark.ticks));
        let [now, next] = reached;
        let next = [next[0].min(now[0] - size), next[1].max(now[1] + size)];
        let within = |[from, to]: [f64; 2]| [earliest.max(from - play), latest.min(to + play)];
        reached = [within(now), within(next)];
        for _ in 0..reached.len() {
            if reached[0][0] > reached[0][1] {
                (jumps, reached) = (jumps + 1, [reached[1], [earliest, latest]]);
            }
        }
    }
    jumps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_that_is_left_no_phase_fits_no_period() {
        let mark =
            |(ticks, window): (f64, f64)| Constraint { ticks, after: 100.0 * ticks - window, time: 100.0 * ticks };
        let all = [(0.0, 50.0), (1.0, 17.0), (2.0, 50.0)].map(mark).to_vec();
        let with_lag = |lag| Constraints { all: all.clone(), phases: std::iter::once(0..3).collect(), lag };
        assert!(edge(&with_lag(-10.0), 0.0..200.0, 9, 17.0, false).is_some());
        assert_eq!(edge(&with_lag(-30.0), 0.0..200.0, 9, 17.0, false), None);
    }
}
