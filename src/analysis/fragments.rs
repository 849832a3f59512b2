//! Tells a piece of a sprite, which the search took for an animation of its own, from a neighbour.

use super::animation::TimedAnimation;
use crate::vision::recogniser::NoChanges;
use crate::vision::scan::sightings::Sighting;

/// A much longer loop agrees with any short one by chance, as that of ground that slides by does.
const MOST_LAPS: f64 = 4.0;
/// Four tiles and their margin, in pixels. Few sprites are so small.
const SCRAP: u64 = 24 * 24;

pub type TimedSighting<'a> = (&'a Sighting, &'a TimedAnimation);

/// It changes only when the whole does, and so adds nothing.
pub fn is_part_of(part: TimedSighting, whole: TimedSighting) -> bool {
    let [ours, theirs] = [part, whole].map(|(sighting, _)| &sighting.reading.observation);
    laps_within(part, whole).is_some() && ours.changes.len() <= theirs.changes.len() && ours.falls_on(theirs)
}

/// A corner may rest while the rest changes, so it cannot speak for the whole. Any two signs mark one.
pub fn may_be_a_corner_of(part: TimedSighting, whole: TimedSighting) -> bool {
    let [ours, theirs] = [part, whole].map(|(sighting, _)| sighting.region);
    let signs = [
        ours.area() <= SCRAP,
        whole.0.reading.blank == Some(NoChanges::TooAlike),
        laps_within(part, whole).is_some_and(|laps| laps <= MOST_LAPS),
    ];
    theirs.overlap(ours).is_some()
        && theirs.area() >= 2 * ours.area()
        && signs.iter().filter(|&&sign| sign).count() >= 2
}

/// How often a place that stands still goes round while one that it touches does so once.
fn laps_within(part: TimedSighting, whole: TimedSighting) -> Option<f64> {
    part.0.region.overlap(whole.0.region).filter(|_| part.0.places.is_empty())?;
    let (part, whole) = part.1.animation.loop_time.zip(whole.1.animation.loop_time)?;
    let laps = (whole.estimate / part.estimate).round();
    part.scaled(laps).meet(whole).map(|_| laps)
}
