//! Who did what, when and where.

use super::findings::Stretch;
use crate::base::Millis;
use crate::vision::animations::Animation;

/// One for each run of an animation's changes.
pub fn by_run(animation: &Animation, clip: u32, used: bool) -> Vec<Stretch> {
    let mut first = 0;
    let runs = animation.observation.changes.chunk_by(|a, b| a.run == b.run);
    let stretches = runs.map(|run| {
        let places = animation.places.get(first..first + run.len()).unwrap_or_default();
        first += run.len();
        let path = run.iter().zip(places).map(|(change, place)| (change.time, place.centre())).collect();
        Stretch {
            from: run[0].time,
            to: run[run.len() - 1].time,
            region: places.first().copied().or(animation.region).unwrap_or([0; 4].into()),
            path,
            clip,
            used,
        }
    });
    stretches.collect()
}

/// The first stretch of a subject that was followed, unless a point in the first picture is enough to pick it.
pub fn showing(animation: &Animation, (start, end): (Millis, Millis)) -> Option<(Millis, Millis)> {
    /// A subject's first and last changes come within this of the recording's ends, if it is there throughout.
    const EDGE: Millis = Millis(1000.0);
    let first = by_run(animation, 0, false).into_iter().next().filter(|first| !first.path.is_empty())?;
    (first.from - start > EDGE || end - first.to > EDGE).then_some((first.from, first.to))
}
