//! Finds the spans of a path over which its pace is steady, and bounds the speed in each.
//!
//! A path is a staircase: it is drawn at whole pixels, on whole frames. A line through it can tilt by a step over its
//! length without that showing, and by more if the path strays further from the line.

use crate::base::{Bounds, Millis, quantile};
use crate::timing::Leg;
use glam::{DVec2, Vec2};
use std::ops::Range;

/// Spans are tried between so many places, each by about so many of its points.
const PLACES: usize = 20;
const TRIED: usize = 48;
/// A leg takes at least this long and covers at least so many pixels, and its speed is known to this share.
const SHORTEST: Millis = Millis(250.0);
const LEAST_PIXELS: f64 = 10.0;
const LOOSEST: f64 = 0.2;
/// A steady path keeps within a band of so many pixels, and of what it covers in this time, for a game's slowest updates.
const WOBBLE: f64 = 3.0;
const SLOWEST_UPDATE: Millis = Millis(70.0);
/// A step in the middle tilts a line of least squares by this many times its height.
const TILT: f64 = 1.5;
/// A long leg is also judged by the means of so many parts.
const PARTS: usize = 8;
/// This share of the points at either side of the band may be faults of following.
const STRAYS: f64 = 0.02;

/// Each time, and the place then.
pub type Path = [(Millis, Vec2)];

/// In order, each with the points of `path` that it spans. About `kept` of those are listed in it.
/// Its places are known to so many `pixels`.
pub fn legs(path: &Path, frame: Millis, pixels: f64, kept: usize) -> Vec<(Range<usize>, Leg)> {
    let (mut found, mut waiting) = (Vec::new(), vec![(0, path.len())]);
    while let Some((first, end)) = waiting.pop() {
        if end < first + 2 || path[end - 1].0 - path[first].0 < SHORTEST {
            continue;
        }
        let place = |nth: usize| first + (end - first) * nth / PLACES;
        // The longest go first, so that few of the others need more than a glance.
        let spans =
            (1..=PLACES).rev().flat_map(|parts| (0..=PLACES - parts).map(move |from| place(from)..place(from + parts)));
        let (mut best, mut loosest) = (None, f64::INFINITY);
        for span in spans {
            let tried = speed(&path[span.clone()], span.len().div_ceil(TRIED) | 1, frame, pixels, loosest);
            if let Some(looseness) = tried.map(|speed| speed.width() / speed.estimate).filter(|&it| it < loosest) {
                (best, loosest) = (Some(span), looseness);
            }
        }
        match best.and_then(|span| Some((speed(&path[span.clone()], 1, frame, pixels, f64::INFINITY)?, span))) {
            Some((speed, span)) => {
                let own = &path[span.clone()];
                let listed = own[..own.len() - 1].iter().step_by(own.len().div_ceil(kept)).chain(own.last());
                let covered = listed.map(|&(time, place)| (time.tidied(), place.distance(own[0].1))).collect();
                waiting.extend([(first, span.start), (span.end, end)]);
                found.push((span, Leg { speed, covered }));
            }
            // A leg may be too short for the places tried to show it.
            None if path[end - 1].0 - path[first].0 > SHORTEST * PLACES as f64 => {
                waiting.extend([(first, place(PLACES / 2)), (place(PLACES / 2), end)])
            }
            None => {}
        }
    }
    found.sort_by_key(|each| each.0.start);
    found
}

/// When it turns from going left to going right, or back. Its poses alone can move its middle by half its `width`.
pub fn turns(path: &Path, width: u32) -> Vec<Millis> {
    let Some(&start) = path.first() else { return Vec::new() };
    let (mut turns, mut furthest, mut way) = (Vec::new(), start, 0.0);
    for &(time, place) in path {
        let gone = place.x - furthest.1.x;
        if gone * way > 0.0 {
            furthest = (time, place);
        } else if f64::from(gone.abs()) > LEAST_PIXELS.max(f64::from(width) / 2.0) {
            // There and back in a moment is a slip in following it.
            if turns.pop_if(|last| furthest.0 - *last < SHORTEST).is_none() && way != 0.0 {
                turns.push(furthest.0);
            }
            (furthest, way) = ((time, place), gone.signum());
        }
    }
    turns
}

/// `None` unless every `stride`th point of `path` keeps to one pace; or if that is plainly known only to a `loosest` share or worse.
fn speed(path: &Path, stride: usize, frame: Millis, pixels: f64, loosest: f64) -> Option<Bounds> {
    let (first, last) = (path.first()?, path.last()?);
    let seconds = (last.0 - first.0).seconds();
    (last.0 - first.0 >= SHORTEST && f64::from(last.1.distance(first.1)) >= LEAST_PIXELS).then_some(())?;
    (2.0 * frame.seconds() / seconds < loosest).then_some(())?;
    let points = || path.iter().step_by(stride).map(|point| ((point.0 - first.0).seconds(), point.1.as_dvec2()));
    let count = points().count() as f64;
    let middle = points().map(|point| point.0).sum::<f64>() / count;
    let spread: f64 = points().map(|point| (point.0 - middle).powi(2)).sum();
    let velocity = points().map(|point| point.1 * (point.0 - middle)).sum::<DVec2>() / spread;
    let (speed, way) = (velocity.length(), velocity.try_normalize()?);
    let least_reach = pixels + speed * frame.seconds();
    (2.0 * least_reach / seconds / speed < loosest).then_some(())?;
    let band = |way: DVec2| {
        let offs = || points().map(|point| (point.1 - velocity * point.0).dot(way));
        let end = |share: f64| quantile(offs(), share).unwrap_or(0.0);
        // Where the strays are less than one point, the ends are the least and the greatest, which are found far sooner.
        if count * STRAYS < 1.0 { crate::base::spread(offs()) } else { end(1.0 - STRAYS) - end(STRAYS) }
    };
    let along = Some(band(way)).filter(|&along| along <= WOBBLE + speed * SLOWEST_UPDATE.seconds())?;
    let across = band(way.perp());
    // Bobbing or jumping across the way tilts only its direction, which changes the speed very little.
    let swerve = (TILT * across / seconds).min(speed);
    // Its poses rock a sprite to and fro, which evens out within each part of a long leg and tilts nothing.
    let mut parts = [(0.0, 0.0); PARTS];
    for (time, place) in points() {
        let part = &mut parts[((time / seconds * PARTS as f64) as usize).min(PARTS - 1)];
        *part = (part.0 + (place - velocity * time).dot(way), part.1 + 1.0);
    }
    let is_long = seconds >= PARTS as f64 * SHORTEST.seconds();
    let lasting = if is_long {
        along.min(1.0 + crate::base::spread(parts.iter().filter(|part| part.1 > 0.0).map(|part| part.0 / part.1)))
    } else {
        along
    };
    let reach = (TILT * lasting).max(least_reach) / seconds;
    let is_steady = reach + swerve / 2.0 <= LOOSEST * speed;
    is_steady.then(|| Bounds::new((speed * speed - swerve * swerve).sqrt() - reach, speed + reach, speed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subject_that_only_sways_with_its_poses_never_turns_and_one_that_walks_back_does() {
        let path = |x: fn(f32) -> f32| {
            Vec::from_iter((0..200u8).map(|nth| (Millis(20.0 * f64::from(nth)), Vec2::new(x(nth.into()), 0.0))))
        };
        assert_eq!(turns(&path(|nth| 12.0 * ((nth / 20.0).floor() % 2.0)), 36), []);
        assert_eq!(turns(&path(|nth| (nth - 100.0).abs()), 36), [Millis(2000.0)]);
    }
}
