//! What an observation says with no ticks given: the loop's length, each pose's hold, and the whole-number
//! patterns that could lie behind them.

use super::assumptions::Assumptions;
use super::holds::{holds_by_step, usual_holds};
use super::period::{Fit, NoFit, fit};
use crate::base::{Bounds, Millis, mean, share, shortest_repeat};
use crate::timing::{Observation, Timer};
use statrs::function::factorial::{ln_binomial, ln_factorial};
use std::f64::consts::{PI, TAU};

/// No game ticks faster than this, in ms, and anything would fit a tick that did.
pub const SHORTEST_TICK: f64 = 4.0;
/// However many loops are seen, a mean hold is not known better than this, in ms.
const LEAST_ERROR: f64 = 1.5;
/// The prior weight of "the holds are in no whole-number proportion".
const NO_PATTERN: f64 = 0.1;
const SURE: f64 = 0.95;
const MAX_TOTAL: usize = 2000;

/// A loop that keeps time.
#[derive(Clone, Debug)]
pub struct Loop {
    /// One cycle as seen, in ms.
    pub time: Bounds,
    pub holds: Vec<Millis>,
    /// The fit behind `time`: of even ticks where they do, otherwise of the holds themselves.
    pub fit: Fit,
    /// The standard error of each hold, in ms.
    error: f64,
    /// Each pose always lasts the same whole number of frames, as it would under a timer that resets.
    whole_frames: bool,
}

pub enum Ticks {
    Sure(Vec<u32>),
    /// Likeliest first.
    Guesses(Vec<Vec<u32>>),
}

impl Loop {
    pub fn measure(observation: &Observation, steps: usize, assumptions: Assumptions) -> Result<Self, NoFit> {
        let as_seen = Assumptions { timer: Timer::FreeRunning, ..assumptions };
        let frame = assumptions.frame(observation);
        let seen = usual_holds(observation, steps);
        // Where poses are skipped, the holds seen whole are no fair sample.
        let skipping = share(observation.pairs().map(|(start, end)| end.step > start.step + 1)) > Some(0.2);
        let own: Vec<f64> = seen.iter().map(|hold| hold.unwrap_or(frame / 2.0)).collect();
        let typical = mean(own.iter().copied()).unwrap_or(frame);
        let near_even = skipping || own.iter().all(|hold| (hold - typical).abs() < frame);
        let even = near_even.then(|| fit(observation, &[1.0], as_seen).ok()).flatten();
        let shares = if even.is_some() && skipping { vec![1.0; steps] } else { own };
        let fit = even.map_or_else(
            || fit(observation, &shares.iter().map(|hold| hold / typical).collect::<Vec<_>>(), as_seen),
            Ok,
        )?;

        let time = fit.seen().scaled(fit.pattern.before(steps as u64));
        let total: f64 = shares.iter().sum();
        let by_step = holds_by_step(observation, steps);
        let laps = by_step.iter().map(Vec::len).min().unwrap_or(0).max(1);
        let render = assumptions.render.frame().0;
        let whole = |hold: &f64| (hold / render - (hold / render).round()).abs() < 0.1;
        Ok(Self {
            holds: shares.iter().map(|hold| Millis(hold * time.estimate / total)).collect(),
            error: LEAST_ERROR.hypot(frame * rounding_left(time.estimate / frame, laps)),
            whole_frames: shares.iter().all(whole),
            time,
            fit,
        })
    }

    /// Weighs each pattern by how well it fits and by 1 / total², shared among the patterns of that total.
    pub fn ticks(&self) -> Ticks {
        let (steps, time) = (self.holds.len(), self.time.estimate);
        let freedom = (steps - 1) as f64;
        let ln_peak = 0.5 * (steps as f64).ln() - freedom * (self.error * TAU.sqrt()).ln();
        let mut weighed: Vec<(f64, Vec<u32>)> = Vec::new();
        for total in steps..=((time / SHORTEST_TICK) as usize).clamp(steps, MAX_TOTAL.max(steps)) {
            let tick = time / total as f64;
            let Some(pattern) =
                self.apportioned(total).filter(|pattern| pattern.iter().copied().reduce(gcd) == Some(1))
            else {
                continue;
            };
            let misfit: f64 = self
                .holds
                .iter()
                .zip(&pattern)
                .map(|(hold, &ticks)| ((hold.0 - tick * f64::from(ticks)) / self.error).powi(2))
                .sum();
            let ln_prior =
                (steps as f64 / (total * total) as f64).ln() - ln_binomial(total as u64 - 1, steps as u64 - 1);
            weighed.push((ln_prior + ln_peak - misfit / 2.0, shortest_repeat(&pattern).to_vec()));
        }
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let ln_none = NO_PATTERN.ln() + ln_factorial(steps as u64 - 1) - freedom * time.ln();
        let Some((best, likeliest)) = weighed.first().cloned() else { return Ticks::Guesses(Vec::new()) };
        let all: f64 =
            weighed.iter().map(|pattern| pattern.0).chain([ln_none]).map(|weight| (weight - best).exp()).sum();
        if 1.0 / all >= SURE && (likeliest == [1] || !self.whole_frames) {
            return Ticks::Sure(likeliest);
        }
        Ticks::Guesses(
            weighed
                .into_iter()
                .take_while(|pattern| pattern.0 > best - 12.0)
                .take(5)
                .map(|pattern| pattern.1)
                .collect(),
        )
    }

    /// The same ticks for each pose that was seen, where the picture changes within some of the `given` holds.
    pub fn ticks_within(&self, given: &[f64]) -> Option<Vec<f64>> {
        let (steps, total) = (self.holds.len(), given.iter().sum::<f64>());
        (steps > given.len() && !steps.is_multiple_of(shortest_repeat(given).len()) && total.fract() == 0.0)
            .then_some(())?;
        let own = Vec::from_iter(self.apportioned(total as usize)?.into_iter().map(f64::from));
        let adds_up_from = |turn: usize| {
            let mut ticks = own[turn..].iter().chain(&own[..turn]);
            given.iter().all(|&hold| {
                ticks
                    .by_ref()
                    .scan(0.0, |sum, ticks| {
                        *sum += ticks;
                        Some(*sum)
                    })
                    .find(|&sum| sum >= hold)
                    == Some(hold)
            })
        };
        (0..steps).any(adds_up_from).then_some(own)
    }

    /// `total` ticks shared out in proportion to the holds, by largest remainder, if every pose gets one.
    fn apportioned(&self, total: usize) -> Option<Vec<u32>> {
        let exact: Vec<f64> = self.holds.iter().map(|hold| hold.0 * total as f64 / self.time.estimate).collect();
        let mut ticks: Vec<u32> = exact.iter().map(|&share| share as u32).collect();
        let mut order: Vec<usize> = (0..exact.len()).collect();
        order.sort_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
        let left = total.saturating_sub(ticks.iter().sum::<u32>() as usize);
        order.iter().take(left).for_each(|&step| ticks[step] += 1);
        (!ticks.contains(&0)).then_some(ticks)
    }

    /// Whether some period from `low` to `high` gives every pose a whole number of ticks.
    pub fn allows_whole_ticks(&self, low: Millis, high: Millis, assumptions: Assumptions) -> bool {
        let may_reset = assumptions.timer == Timer::Reset || (assumptions.timer == Timer::Auto && self.whole_frames);
        let overrun = if may_reset { assumptions.render.frame().0 } else { 0.0 };
        // Ticks that each pose could have, and then the loop's own, much tighter, bounds on their sum.
        let whole = |shortest: f64, longest: f64| ((shortest / high.0).ceil().max(1.0), (longest / low.0).floor());
        let doubt = 4.0 * self.error;
        let each: Vec<(f64, f64)> =
            self.holds.iter().map(|hold| whole(hold.0 - doubt - overrun, hold.0 + doubt)).collect();
        let (fewest, most) = each.iter().fold((0.0, 0.0), |sum, range| (sum.0 + range.0, sum.1 + range.1));
        let total = whole(self.time.low - overrun * self.holds.len() as f64, self.time.high);
        each.iter().all(|range| range.0 <= range.1) && total.0.max(fewest) <= total.1.min(most)
    }
}

/// The error, in frames, that rounding to frames leaves in a hold's mean over `laps` loops of `frames` each.
/// It averages out only as fast as the loop drifts across the frames; for a whole number it never does.
fn rounding_left(frames: f64, laps: usize) -> f64 {
    let laps = laps as f64;
    let variance = |harmonic: f64| {
        let turn = PI * harmonic * frames;
        let left = if turn.sin().abs() < 1e-9 { 1.0 } else { (1.0 / (laps * turn.sin().abs())).min(1.0) };
        (left / (PI * harmonic)).powi(2)
    };
    (1..=12).map(f64::from).map(variance).sum::<f64>().sqrt()
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The longest tick of which each of `units` holds a whole multiple, and those multiples.
pub fn common_tick(units: &[Bounds]) -> Option<(Bounds, Vec<u32>)> {
    let finest = units.iter().min_by(|a, b| a.estimate.total_cmp(&b.estimate))?;
    let divided =
        (1..=64).map(|parts| finest.scaled(1.0 / f64::from(parts))).take_while(|tick| tick.high >= SHORTEST_TICK);
    divided.into_iter().find_map(|mut tick| {
        let mut multiples = Vec::new();
        for unit in units {
            // Where several multiples would do, the tick is only known to lie among them all.
            let (fewest, most) = ((unit.low / tick.high).ceil().max(1.0), (unit.high / tick.low).floor());
            let nearest = (unit.estimate / tick.estimate).round().max(fewest).min(most);
            let allowed = Bounds::new(unit.low / most, unit.high / fewest, unit.estimate / nearest);
            tick = (fewest <= most).then(|| tick.meet(allowed))??;
            multiples.push(nearest as u32);
        }
        Some((tick, multiples))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_of_five_and_of_128_ticks_share_only_the_tick_itself() {
        let units = [5.0, 128.0].map(|ticks| Bounds::new(23.98, 24.02, 24.0).scaled(ticks));
        let (tick, multiples) = common_tick(&units).unwrap();
        assert!(tick.contains(24.0));
        assert_eq!(multiples, [5, 128]);
    }
}
