//! Finds roughly which tick the new pictures fall on.
//!
//! A spectrum would not do: 35 a second and 25 a second have the same peak at 60 FPS. They differ in which pictures may
//! be new, so each period is scored by how much those pictures say of the ones that are.

use super::judging::Judged;
use crate::base::{Millis, share};
use rayon::prelude::*;

/// The periods tried: from this many frames, up to this many ms, each this many times the last.
const PERIODS: [f64; 3] = [1.08, 130.0, 1.002];
const PHASES: usize = 48;
/// More blocks than this, spread over the recording, tell no more.
const MOST_BLOCKS: usize = 30;
/// A tick must tell this share of all there is to know of which pictures are new. A true one tells over half, even
/// on a loaded machine; what an encoder makes of a slow pan tells up to a third.
const TELLING: f64 = 0.35;

/// Or this share, if there is one new picture to each tick, to within the second share. The game then only stutters.
const STUTTERING: f64 = 0.15;
const ONE_EACH: f64 = 0.02;
/// One that tells this much is followed closely. Whole frames with lag frames at random do not.
const EVEN: f64 = 0.5;

pub struct RoughTick {
    /// In ms.
    pub period: f64,
    /// Its long and short holds come in their turn.
    pub is_even: bool,
}

pub fn likeliest(blocks: &[Vec<Judged>], frame: Millis) -> Option<RoughTick> {
    let blocks = Vec::from_iter(blocks.iter().step_by(blocks.len().div_ceil(MOST_BLOCKS).max(1)));
    let periods = std::iter::successors(Some(PERIODS[0] * frame.0), |period| Some(period * PERIODS[2]));
    let score = |period: f64| (period, blocks.iter().map(|block| information(block, period, frame.0)).sum::<f64>());
    let scored: Vec<_> =
        Vec::from_iter(periods.take_while(|&period| period < PERIODS[1])).into_par_iter().map(score).collect();
    let (best, &(_, most)) = scored.iter().enumerate().max_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
    let all: f64 =
        blocks.iter().map(|block| surprise(block.iter().filter(|each| each.is_new).count(), block.len())).sum();
    // Near a whole number of frames the peak is flat, so take its middle.
    let as_good = |each: &&(f64, f64)| each.1 >= 0.97 * most;
    let (shortest, longest) =
        (scored[..=best].iter().rev().take_while(as_good).last()?, scored[best..].iter().take_while(as_good).last()?);
    let period = (shortest.0 + longest.0) / 2.0;
    let drawn = share(blocks.iter().flat_map(|block| block.iter().map(|picture| picture.is_new)))? * period / frame.0;
    let least = if (drawn - 1.0).abs() < ONE_EACH { STUTTERING } else { TELLING };
    (most >= least * all).then_some(RoughTick { period, is_even: most >= EVEN * all })
}

/// At the best phase, in nats.
fn information(block: &[Judged], period: f64, frame: f64) -> f64 {
    let mut counts = [[0; 2]; PHASES];
    for picture in block {
        let count = &mut counts[((picture.time / period).rem_euclid(1.0) * PHASES as f64) as usize % PHASES];
        *count = [count[0] + usize::from(picture.is_new), count[1] + 1];
    }
    let [new, all] = [0, 1].map(|kind| counts.iter().map(|count| count[kind]).sum::<usize>());
    let width = ((frame / period * PHASES as f64).round() as usize).min(PHASES);
    let mut due = [0, 1].map(|kind| counts[..width].iter().map(|count| count[kind]).sum::<usize>());
    let mut least = surprise(new, all);
    for first in 0..PHASES {
        if due[0] * all > new * due[1] {
            least = least.min(surprise(due[0], due[1]) + surprise(new - due[0], all - due[1]));
        }
        due = [0, 1].map(|kind| due[kind] + counts[(first + width) % PHASES][kind] - counts[first][kind]);
    }
    surprise(new, all) - least
}

/// What it takes to say which `some` of `all`, in nats.
fn surprise(some: usize, all: usize) -> f64 {
    let part = |count: usize| if count == 0 { 0.0 } else { count as f64 * (all as f64 / count as f64).ln() };
    part(some) + part(all - some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_true_tick_tells_all_of_which_pictures_are_new_and_another_next_to_nothing() {
        let picture = |nth: u32| {
            let time = 10.0 * f64::from(nth) + 0.1;
            Judged { time, after: time - 10.0, is_new: nth.is_multiple_of(2), stepping: 0.0 }
        };
        let block = Vec::from_iter((0..600).map(picture));
        // Every other picture is new, which is one bit a picture.
        assert!((information(&block, 20.0, 10.0) - 600.0 * 2f64.ln()).abs() < 1e-6);
        assert!(information(&block, 30.0, 10.0) < 1.0);
    }
}
