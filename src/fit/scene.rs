//! From moments that two recordings share, to how far one falls behind the other and where it does so at once.

use crate::base::{Bounds, MOST, Millis, median, quantile};

/// Fewer shared moments than this, or over a shorter time, are no scene.
const FEWEST: usize = 12;
const SHORTEST: Millis = Millis(1500.0);
/// How far the port is behind at one place is taken from the moments within this time, and from at least so many.
const NEAR: Millis = Millis(600.0);
const LEAST_NEAR: usize = 5;
/// The usual pace is taken between moments this far apart, and where they are sparse with up to so many between.
const BASELINE: Millis = Millis(700.0);
const BASELINE_MOMENTS: usize = 20;
/// A picture is matched to the nearest of the other side, and a little more is allowed for matching itself.
const NEAREST: f64 = 0.75;
/// Where little moves, neighbours stray together, by this many times what usually parts them.
const STRAYS: f64 = 2.0;
/// A departure is at least so many frames.
const LEAST_FRAMES: f64 = 3.5;

/// A time in the original, and how much later it comes in the port.
pub type Moment = (Millis, Millis);

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The last moment before it, and the first after.
    pub between: [Moment; 2],
    /// In ms. Below zero, the port gains.
    pub behind: Bounds,
}

pub struct Course {
    /// From the first moment to the last, in ms.
    pub drift: Bounds,
    pub steps: Vec<Step>,
}

/// `frame` is the longer of the two recordings'.
pub fn course(moments: &[Moment], frame: Millis) -> Option<Course> {
    let (first, last) = (moments.first()?.0, moments.last()?.0);
    (moments.len() >= FEWEST && last - first >= SHORTEST).then_some(())?;
    let pairs = Vec::from_iter(moments.iter().enumerate().filter_map(|(nth, &from)| {
        let later = moments.partition_point(|later| later.0 < from.0 + BASELINE);
        Some((from, *moments.get(later.max(nth + BASELINE_MOMENTS.min(moments.len() / 4)))?))
    }));
    let slope = median(pairs.iter().map(|(from, to)| (to.1 - from.1) / (to.0 - from.0)))?;
    let baseline = median(pairs.iter().map(|(from, to)| (to.0 - from.0).0))?;
    let jump = |at: usize| (moments[at].1 - moments[at - 1].1 - (moments[at].0 - moments[at - 1].0) * slope).0;
    let matched_within = (NEAREST * frame.0).max(STRAYS * median((1..moments.len()).map(|at| jump(at).abs()))?);
    // Of the moments that `side` starts with, as it would be at `time`.
    let level = |side: &mut dyn Iterator<Item = &Moment>, time: Millis| {
        let mut start = None;
        let near = side.enumerate().take_while(|(nth, moment)| {
            *nth < LEAST_NEAR || (moment.0 - *start.get_or_insert(moment.0)).0.abs() <= NEAR.0
        });
        let (levels, distances): (Vec<f64>, Vec<f64>) =
            near.map(|(_, moment)| ((moment.1 - (moment.0 - time) * slope).0, (moment.0 - time).0.abs())).unzip();
        let [low, middle, high] =
            [1.0 - MOST, 0.5, MOST].map(|share| quantile(levels.iter().copied(), share).unwrap_or(0.0));
        // The usual pace is not exact, which tells where the moments are far off.
        let reach = matched_within * (1.0 + (median(distances).unwrap_or(0.0) - NEAR.0).max(0.0) / baseline);
        Bounds::new(low.midpoint(middle) - reach, high.midpoint(middle) + reach, middle)
    };
    let mut gaps = Vec::from_iter(
        (LEAST_NEAR.min(moments.len())..=moments.len() - LEAST_NEAR)
            .filter(|&at| jump(at).abs() >= LEAST_FRAMES * frame.0 / 2.0),
    );
    gaps.sort_by(|&a, &b| jump(b).abs().total_cmp(&jump(a).abs()));
    let mut steps: Vec<Step> = Vec::new();
    for at in gaps {
        let (time, between) = ((moments[at - 1].0 + moments[at].0) * 0.5, [moments[at - 1], moments[at]]);
        let behind = level(&mut moments[at..].iter(), time).less(level(&mut moments[..at].iter().rev(), time));
        // Where the port only runs at another pace for a while, the moments on either side are no level.
        let is_clear =
            behind.estimate.abs() >= (LEAST_FRAMES * frame.0).max(behind.width()) && jump(at) / behind.estimate > 0.5;
        let is_new = steps
            .iter()
            .all(|known| known.between[1].0 + NEAR < between[0].0 || between[1].0 + NEAR < known.between[0].0);
        steps.extend((is_clear && is_new).then_some(Step { between, behind }));
    }
    steps.sort_by(|a, b| a.between[0].0.0.total_cmp(&b.between[0].0.0));
    Some(Course { drift: level(&mut moments.iter().rev(), last).less(level(&mut moments.iter(), first)), steps })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn a_few_bursts_of_moments_that_are_each_matched_loosely_still_bound_the_drift() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(28);
        let misses = (0..200).filter(|_| {
            let (slope, mut time, mut moments) = (random.random_range(-0.15..0.2), 0.0, Vec::new());
            for _ in 0..14 {
                time += random.random_range(300.0..1400.0);
                let off = random.random_range(-40.0..40.0);
                for time in (0..random.random_range(1..6)).map(|nth| time + 33.0 * f64::from(nth)) {
                    moments.push((Millis(time), Millis(slope * time + off + random.random_range(-30.0..30.0))));
                }
            }
            let truth = slope * (moments[moments.len() - 1].0 - moments[0].0).0;
            !course(&moments, Millis(20.0)).unwrap().drift.contains(truth)
        });
        assert_eq!(misses.count(), 0);
    }
}
