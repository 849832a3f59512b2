//! Follows what moves, where the places that were read do not account for the recording, and merges the two.

use super::pass::{Pass, Scanner};
use super::sightings::Sighting;
use crate::base::{Millis, Region, Result, share};
use crate::footage::timeline::Timeline;
use crate::vision::follow::lanes::Lane;
use crate::vision::follow::{BackgroundFollower, Followed, Trail};
use crate::vision::recogniser::{NoChanges, Reading};

/// A loop that is seen in one place for this share of the recording stands still.
const STANDING: f64 = 0.7;
/// Beside such a loop, or along with the search for one, the whole recording is followed only if something else is found in this much of its start.
const TRIAL: Millis = Millis(4000.0);

/// `--at` picks a subject that is first seen this near, in pixels, and this soon.
const POINTING: (u32, Millis) = (12, Millis(1000.0));

/// What the reading of fixed places found. All is in the pixels as stored.
pub struct InPlace<'a> {
    pub sightings: Vec<Sighting>,
    pub motion: &'a [Region],
    pub early_motion: &'a [Region],
    pub timeline: &'a Timeline,
    pub ignore: &'a [Region],
    /// What the user pointed at or drew round.
    pub pointed: Option<Region>,
    pub trial: Option<Followed>,
    pub followed: Option<Followed>,
}

/// One reading, which also keeps `regions` and may search.
pub fn follow(scanner: &Scanner, ignore: &[Region], regions: &[Region], searching: bool) -> Result<(Pass, Followed)> {
    let (pass, follower) = scanner.watched(
        regions,
        searching,
        || BackgroundFollower::new(scanner.footage.size, ignore),
        BackgroundFollower::push,
    )?;
    let followed = follower.finish(pass.timeline.frame(), pass.timeline.rounding);
    Ok((pass, followed))
}

/// Follows the start, if there is `motion` away from the loops that are `standing`.
pub fn trial(scanner: &Scanner, ignore: &[Region], standing: &[Region], motion: &[Region]) -> Option<Followed> {
    let roams = |patch: &Region| standing.iter().all(|region| region.hull(*patch).area() > 2 * region.area());
    motion.iter().any(roams).then(|| Some(follow(&scanner.opening(TRIAL), ignore, &[], false).ok()?.1))?
}

pub fn has_subjects(followed: &Followed, standing: &[Region]) -> bool {
    followed.lanes.iter().any(|lane| is_new(lane, standing))
}

fn is_new(lane: &Lane, standing: &[Region]) -> bool {
    !standing.iter().any(|&region| lies_in(lane, region) > 0.5)
}

pub fn with_followed(scanner: &Scanner, found: InPlace) -> Result<Vec<Sighting>> {
    let InPlace { mut sightings, motion, early_motion, timeline, ignore, pointed, trial: tried, followed } = found;
    let (start, end) = (timeline.stamps[0].time, timeline.stamps[timeline.stamps.len() - 1].time);
    let stands = |sighting: &Sighting| looping_time(&sighting.reading) >= STANDING * (end - start).0;
    let standing = Vec::from_iter(sightings.iter().filter(|sighting| stands(sighting)).map(|sighting| sighting.region));
    let is_worth_it = match (pointed, sightings.first()) {
        (Some(_), Some(first)) => !stands(first) && first.reading.blank != Some(NoChanges::Still),
        _ if standing.is_empty() => !motion.is_empty(),
        _ => {
            followed.is_some()
                || tried
                    .or_else(|| trial(scanner, ignore, &standing, early_motion))
                    .is_some_and(|trial| has_subjects(&trial, &standing))
        }
    };
    if !is_worth_it {
        return Ok(sightings);
    }

    let again =
        || Ok(follow(&Scanner { progress: scanner.progress, ..scanner.aside(scanner.excerpt) }, ignore, &[], false)?.1);
    let followed = followed.map_or_else(again, Result::Ok)?;
    let camera_moves = followed.camera_moves();
    let subject = pointed.and_then(|pointed| pointed_at(&followed, pointed, start, scanner.footage.size));
    let last_seen = followed.trails.iter().rfind(|trail| Some(trail.subject) == subject).map(|trail| trail.last);
    let mut lanes = followed.lanes;
    lanes.retain(|lane| is_new(lane, &standing));
    let is_chosen = |lane: &Lane| subject.is_some_and(|subject| lane.subjects.contains(&subject));
    let is_followed = lanes.iter().any(is_chosen);
    // What a fixed place shows of something that passes through it is no animation.
    let is_passing = |sighting: &Sighting| {
        let is_brief = looping_time(&sighting.reading) < TRIAL.0;
        !stands(sighting) && (camera_moves && is_brief || lanes.iter().any(|lane| lies_in(lane, sighting.region) > 0.0))
    };
    let all_pass = sightings.iter().all(is_passing);
    if let Some(first) = sightings.first_mut().filter(|first| first.chosen && !is_followed) {
        if camera_moves || first.reading.blank == Some(NoChanges::Travels) {
            first.reading =
                Reading { blank: Some(last_seen.map_or(NoChanges::Travels, NoChanges::Lost)), ..Reading::default() };
        }
    } else if lanes.is_empty() && camera_moves && all_pass {
        let reading = Reading { blank: Some(NoChanges::Travels), ..Reading::default() };
        return Ok(vec![Sighting {
            region: Region::whole(scanner.footage.size),
            reading,
            places: Vec::new(),
            chosen: false,
            role: None,
        }]);
    }
    sightings.retain(|sighting| if sighting.chosen { !is_followed } else { !is_passing(sighting) });
    sightings.extend(lanes.into_iter().map(|lane| Sighting {
        chosen: is_chosen(&lane),
        region: lane.places[0],
        reading: Reading { observation: lane.observation, thumbnails: lane.thumbnails, ..Reading::default() },
        places: lane.places,
        role: None,
    }));
    sightings.sort_by_key(|sighting| !sighting.chosen);
    Ok(sightings)
}

/// For how long a reading's poses, or failing those its laps, come round, in ms.
fn looping_time(reading: &Reading) -> f64 {
    let looping = if reading.observation.cycle().is_some() { &reading.observation } else { &reading.laps };
    looping.changes.first().zip(looping.changes.last()).map_or(0.0, |(first, last)| (last.time - first.time).0)
}

/// The share of a lane's changes at which its subject touches `region`.
fn lies_in(lane: &Lane, region: Region) -> f64 {
    share(lane.places.iter().map(|place| place.overlap(region).is_some())).unwrap_or(0.0)
}

fn pointed_at(followed: &Followed, pointed: Region, start: Millis, size: [u32; 2]) -> Option<u32> {
    let (near, [x, y]) = (pointed.padded(POINTING.0, size), pointed.centre());
    let there = followed
        .trails
        .iter()
        .filter(|trail| trail.first.0 - start <= POINTING.1 && trail.first.1.overlap(near).is_some());
    // Of several parts of one subject, the track that lasts has taken in the others.
    let is_brief = |trail: &&Trail| trail.last - trail.first.0 < POINTING.1;
    let apart = |[to_x, to_y]: [u32; 2]| x.abs_diff(to_x) + y.abs_diff(to_y);
    there.min_by_key(|trail| (is_brief(trail), apart(trail.first.1.centre()))).map(|trail| trail.subject)
}
