//! From moments that two recordings share, to how far one falls behind the other and where it does so at once.

use crate::base::{Bounds, MOST, Millis, median, quantile};

/// Fewer shared moments than this, or over a shorter time, are no scene.
const FEWEST: usize = 12;
const SHORTEST: Millis = Millis(1500.0);
/// How far the port is behind at one place is taken from the moments within this time, and from at least so many.
const NEAR: Millis = Millis(600.0);
const LEAST_NEAR: usize = 5;
/// The usual pace is taken between moments about this far apart.
const BASELINE: Millis = Millis(700.0);
/// A picture is matched to the nearest of the other side, and a little more is allowed for matching itself.
const NEAREST: f64 = 0.75;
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
    let slope_from = |&(time, behind): &Moment| {
        let later = moments.get(moments.partition_point(|later| later.0 < time + BASELINE))?;
        Some((later.1 - behind) / (later.0 - time))
    };
    let slope = median(moments.iter().filter_map(slope_from))?;
    // Of the moments that `side` starts with, as it would be at `time`.
    let level = |side: &mut dyn Iterator<Item = &Moment>, time: Millis| {
        let mut start = None;
        let near = side.enumerate().take_while(|(nth, moment)| {
            *nth < LEAST_NEAR || (moment.0 - *start.get_or_insert(moment.0)).0.abs() <= NEAR.0
        });
        let levels = Vec::from_iter(near.map(|(_, moment)| (moment.1 - (moment.0 - time) * slope).0));
        let [low, middle, high] =
            [1.0 - MOST, 0.5, MOST].map(|share| quantile(levels.iter().copied(), share).unwrap_or(0.0));
        let reach = NEAREST * frame.0;
        Bounds::new(low.midpoint(middle) - reach, high.midpoint(middle) + reach, middle)
    };
    let less = |a: Bounds, b: Bounds| Bounds::new(a.low - b.high, a.high - b.low, a.estimate - b.estimate);
    let jump = |at: usize| (moments[at].1 - moments[at - 1].1 - (moments[at].0 - moments[at - 1].0) * slope).0;
    let mut gaps = Vec::from_iter(
        (LEAST_NEAR.min(moments.len())..=moments.len() - LEAST_NEAR)
            .filter(|&at| jump(at).abs() >= LEAST_FRAMES * frame.0 / 2.0),
    );
    gaps.sort_by(|&a, &b| jump(b).abs().total_cmp(&jump(a).abs()));
    let mut steps: Vec<Step> = Vec::new();
    for at in gaps {
        let (time, between) = ((moments[at - 1].0 + moments[at].0) * 0.5, [moments[at - 1], moments[at]]);
        let behind = less(level(&mut moments[at..].iter(), time), level(&mut moments[..at].iter().rev(), time));
        // Where the port only runs at another pace for a while, the moments on either side are no level.
        let is_clear =
            behind.estimate.abs() >= (LEAST_FRAMES * frame.0).max(behind.width()) && jump(at) / behind.estimate > 0.5;
        let is_new = steps
            .iter()
            .all(|known| known.between[1].0 + NEAR < between[0].0 || between[1].0 + NEAR < known.between[0].0);
        // The usual pace is not exact, which tells across a long gap.
        let doubt = NEAREST * frame.0 * ((between[1].0 - between[0].0) / (last - first));
        steps.extend(
            (is_clear && is_new).then(|| Step {
                between,
                behind: Bounds::new(behind.low - doubt, behind.high + doubt, behind.estimate),
            }),
        );
    }
    steps.sort_by(|a, b| a.between[0].0.0.total_cmp(&b.between[0].0.0));
    Some(Course { drift: less(level(&mut moments.iter().rev(), last), level(&mut moments.iter(), first)), steps })
}
