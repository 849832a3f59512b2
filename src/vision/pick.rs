//! What the user means by a point or a region. If nothing is there, no neighbour takes its place.

use super::animations::{self, Animation};
use super::cache;
use super::index::{Index, Motion, Stretch, Subject};
use super::scan::{Progress, Scope};
use crate::base::{Error, MOST, Millis, Region, Result};
use std::path::Path;

/// A point may lie on a part of a sprite that does not move, up to this share of the picture's height from what does.
const POINTING: f64 = 0.035;
const LEAST_POINTING: u32 = 12;
/// What moves is pointed at in the first picture, so it must be seen this soon.
const SOON: Millis = Millis(1000.0);

/// A recording's animations, with those that were pointed at first.
pub struct Seen {
    pub index: Index,
    pub animations: Vec<Animation>,
    /// The point or the region given, and the identities of the subjects there.
    pub pointed: Option<Region>,
    pub chosen: Vec<usize>,
    /// Why none of them is the one meant, if none is.
    pub absence: Option<Absence>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Absence {
    /// Nothing changes there.
    Still,
    /// Only the ground moves there, or something that could not be followed.
    GroundMoves,
    /// It keeps changing, but not from one held pose to the next.
    Restless,
    /// The file is an animation, each picture a pose, that never comes round.
    OnePass,
    /// The region cuts through a sprite, which this one would hold.
    Cut(Region),
    /// It was followed until this time, and no loop came round.
    Lost(Millis),
}

/// `hash` is that of the recording's content, and `at` is as a player shows it.
pub fn look(
    path: &Path,
    scope: Scope,
    at: Option<[u32; 2]>,
    hash: &str,
    cache: Option<&Path>,
    progress: Progress,
) -> Result<Seen> {
    let scan = |scope: Scope| cache::index(path, scope, hash, cache, progress);
    let point = at.map(|[x, y]| Region::from([x, y, 1, 1]));
    let whole = |art| {
        let index =
            scan(Scope { region: None, art, keeps_overview: scope.keeps_overview && scope.region.is_none(), ..scope })?;
        match point.filter(|&point| !Region::whole(index.size).contains(point)) {
            Some(Region { x, y, .. }) => {
                Err(Error::outside_the_picture(&format!("--at {x},{y}"), index.size).in_file(path))
            }
            None => Ok(pick(index, scope.region.or(point))),
        }
    };
    if !scope.art.is_empty() {
        let recognised = whole(scope.art)?;
        if scope.region.or(point).is_none() || recognised.absence.is_none() {
            return Ok(recognised);
        }
    }
    let Some(region) = scope.region else { return whole(&[]) };

    // Most regions hold a subject that stands, and then the rest of the picture can be left alone.
    let within = pick(scan(Scope { art: &[], ..scope })?, Some(region));
    let ((start, end), is_steady) = (within.index.extent, !within.index.ground_moves);
    // What starts only once the camera has moved may have come there in place of what the region held.
    let has_come = |first: Millis| {
        is_steady && first - start > SOON && within.index.ground_starts.is_some_and(|moved| moved < first)
    };
    let stands = |animation: &Animation| match animation.motion {
        Motion::Once => is_steady,
        _ => playing_time(animation) >= (end - start) * MOST && !has_come(animation.observation.changes[0].time),
    };
    if is_steady && within.absence == Some(Absence::Still)
        || within.index.whole_sprite.is_some()
        || within.animations.iter().any(stands)
    {
        return Ok(within);
    }
    let mut all = whole(&[])?;
    let explains_more = match all.absence {
        None => all.animations.iter().any(|animation| animation.is_chosen && !animation.places.is_empty()),
        Some(why) => all.index.ground_moves || matches!(why, Absence::Lost(_)) && within.absence.is_some(),
    };
    if !explains_more {
        return Ok(within);
    }
    all.animations.retain(|animation| animation.is_chosen);
    (all.index.differences, all.index.overview) = (within.index.differences, within.index.overview);
    Ok(all)
}

fn playing_time(animation: &Animation) -> Millis {
    let runs = animation.observation.changes.chunk_by(|a, b| a.run == b.run);
    Millis(runs.map(|run| (run[run.len() - 1].time - run[0].time).0).sum())
}

fn pick(index: Index, pointed: Option<Region>) -> Seen {
    let subjects = &index.cast.subjects;
    let meant = pointed.map_or(Vec::from_iter(0..subjects.len()), |pointed| pointed_at(&index, pointed));
    let meant = Vec::from_iter(meant.into_iter().map(|subject| &subjects[subject]));
    let chosen = Vec::from_iter(meant.iter().filter(|_| pointed.is_some()).map(|subject| subject.identity));
    let animations = if index.whole_sprite.is_some() { Vec::new() } else { animations::gather(&index, &chosen) };
    let followed_until = meant.iter().filter(|subject| subject.travels).map(|subject| subject.last.0).reduce(f64::max);
    let absence = match followed_until {
        _ if animations.first().is_some_and(|first| first.is_chosen || pointed.is_none()) => None,
        _ if let Some(whole) = index.whole_sprite => Some(Absence::Cut(whole)),
        _ if index.one_pass => Some(Absence::OnePass),
        Some(last) if pointed.is_some() => Some(Absence::Lost(Millis(last))),
        _ if index.ground_moves => Some(Absence::GroundMoves),
        _ if meant.iter().any(|subject| subject.is_restless || subject.travels) => Some(Absence::Restless),
        _ => Some(Absence::Still),
    };
    Seen { index, animations, pointed, chosen, absence }
}

/// What a subject plays, under any of its numbers.
fn plays(index: &Index, subject: usize) -> impl Iterator<Item = &Stretch> {
    let subjects = &index.cast.subjects;
    index.cast.stretches.iter().filter(move |stretch| subjects[stretch.subject].identity == subjects[subject].identity)
}

/// Where a subject may be pointed at.
fn place(index: &Index, number: usize, pointed: Region) -> Option<Region> {
    let (first_seen, first_place) = index.cast.subjects[number].first;
    if !index.matches.is_empty() {
        // The art knows its characters wherever they go.
        let places = plays(index, number).flat_map(|stretch| stretch.places.iter().copied());
        places.chain([first_place]).find(|place| place.overlap(pointed).is_some())
    } else if index.cast.subjects[number].travels {
        // Under a still camera, one that sets off later is where it stood until then.
        let has_scrolled = index.differences.iter().any(|picture| picture.time < first_seen && picture.scrolled > 0.0);
        let stays = |other: &Stretch| {
            let own = &index.cast.subjects[other.subject];
            !own.travels
                && other.end() > first_seen + SOON
                && other.places[0].padded(LEAST_POINTING, index.size).overlap(pointed).is_some()
        };
        let has_stood =
            !has_scrolled && index.cast.subjects[number].has_left && !index.cast.stretches.iter().any(stays);
        let is_the_first = |other: &Subject| {
            !other.has_left || other.first.0 >= first_seen || other.first.1.overlap(pointed).is_none()
        };
        (first_seen - index.extent.0 <= SOON || has_stood && index.cast.subjects.iter().all(is_the_first))
            .then_some(first_place)
    } else {
        let own = index.cast.stretches.iter().filter(|stretch| stretch.subject == number);
        own.map(|stretch| stretch.places[0]).reduce(Region::hull).or(Some(first_place))
    }
}

/// The subjects under a point or in a region; or failing any, the nearest that animates just beside a point.
fn pointed_at(index: &Index, pointed: Region) -> Vec<usize> {
    let subjects = &index.cast.subjects;
    let reach = LEAST_POINTING.max((POINTING * f64::from(index.size[1])) as u32);
    let gap = |subject: usize| {
        let place = place(index, subject, pointed)?;
        (0..=if pointed.area() > 1 { 0 } else { reach })
            .find(|&margin| pointed.padded(margin, index.size).overlap(place).is_some())
    };
    let near = Vec::from_iter((0..subjects.len()).filter_map(|subject| Some((subject, gap(subject)?))));
    let under = Vec::from_iter(near.iter().filter(|each| each.1 == 0).map(|each| each.0));

    // What travels from under the point is meant, whatever stands beside it or comes to stand there later.
    let leaving = Vec::from_iter(under.iter().map(|&subject| &subjects[subject]).filter(|subject| subject.has_left));
    let loops =
        |subject: usize| plays(index, subject).any(|stretch| index.cast.clips[stretch.clip].motion != Motion::Once);
    let is_candidate = |&&(number, gap): &&(usize, u32)| {
        let (subject, Some(first)) = (&subjects[number], plays(index, number).next()) else { return false };
        let is_in_time =
            leaving.is_empty() || subject.travels || loops(number) && first.start() - index.extent.0 <= SOON;
        let is_a_part = leaving.is_empty() || leaving.iter().any(|whole| whole.first.1.contains(subject.first.1));
        is_in_time && (gap == 0 || is_a_part && !subject.is_doubtful)
    };
    let rank = |&(subject, gap): &(usize, u32)| gap + if loops(subject) { 0 } else { reach };
    let candidates = || near.iter().filter(is_candidate);
    candidates()
        .map(rank)
        .min()
        .map_or(under, |least| candidates().filter(|each| rank(each) == least).map(|each| each.0).collect())
}
