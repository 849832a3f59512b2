//! How fast the subject travels, and how fast its ground and each other layer scroll.

use super::findings::{Pace, Travel};
use crate::base::{Bounds, Millis, Region};
use crate::timing::Leg;
use crate::vision::Seen;
use crate::vision::index::{GroundLeg, Subject, Way};

/// The layer under a point is looked up at so many times, and a marker that is this many pixels off counts a quarter.
const LOOKS: usize = 64;
const NEAR: f64 = 12.0;
/// A speed over a few pictures is off by less than this share.
const ROUGHLY: f64 = 0.12;
/// A layer has at least so many markers. One or two may be on a sprite.
const FEWEST_MARKERS: usize = 3;
/// A window that has strayed seldom keeps one pace for this long.
const LASTING: Millis = Millis(1500.0);
/// Another pace is a rival if it has this share of the weight of the main one.
const RIVAL: f64 = 0.25;

/// `subject` is the identity of the one whose loop was analysed.
pub fn measure(Seen { index, pointed, chosen, .. }: &Seen, subject: Option<usize>) -> Travel {
    let subjects = &index.cast.subjects;
    let furthest = || {
        subjects
            .iter()
            .filter(|each| each.has_left && !index.ground_moves)
            .max_by_key(|each| each.way.legs.iter().map(distance).sum::<f64>() as u64)
    };
    let meant =
        if pointed.is_some() { chosen.clone() } else { Vec::from_iter(subject.or_else(|| Some(furthest()?.identity))) };
    let own = || subjects.iter().filter(|each| meant.contains(&each.identity));
    // A window that has lost its subject goes on moving. Where that has a loop, the loop shows when it has not.
    let stretches = Vec::from_iter(
        index.cast.stretches.iter().filter(|stretch| meant.contains(&subjects[stretch.subject].identity)),
    );
    let is_seen = |leg: &&Leg| {
        stretches.is_empty()
            || stretches.iter().any(|stretch| stretch.start() < leg.end() && leg.start() < stretch.end())
    };
    // A window that stands does not show a subject creep by half its size, as one does that rests on slow ground.
    let stayed = stretches.iter().map(|stretch| (stretch.end() - stretch.start()).seconds()).reduce(f64::max);
    let creep = |window: Region, leg: &Leg| {
        f64::from(window.width.min(window.height)) / 2.0 / stayed.unwrap_or((leg.end() - leg.start()).seconds())
    };
    let seen = |of: fn(&Way) -> &[Leg]| {
        own().flat_map(move |each| of(&each.way).iter().map(move |leg| (each, leg))).filter(|each| is_seen(&each.1))
    };
    let with_creep = |window: Region, leg: &Leg| Leg {
        speed: leg.speed.reaching(creep(window, leg), creep(window, leg)),
        ..leg.clone()
    };
    // Beside a window that followed it, one that stood is the looser evidence.
    let keeps_its_place = own().all(|each| !each.travels);
    let sure = seen(|way| &way.legs)
        .filter(|(each, leg)| each.travels || creep(each.first.1, leg) < ROUGHLY * leg.speed.estimate)
        .map(|(each, leg)| if each.travels || keeps_its_place { leg.clone() } else { with_creep(each.first.1, leg) });
    let mut speed = paces(Vec::from_iter(sure).iter().map(|leg| (leg, distance(leg))));
    let moving = || index.ground.iter().map(|ground| &ground.leg).filter(|leg| leg.speed.low > 0.0);
    let is_a_layer = |pace: &Pace| moving().filter(|leg| is_with(leg, &pace.leg)).count() >= FEWEST_MARKERS;
    let mut layers = paces(moving().map(|leg| (leg, (leg.end() - leg.start()).0)));
    layers.retain(is_a_layer);
    let mut scroll = match pointed {
        _ if !speed.is_empty() => paces(seen(|way| &way.ground_legs).map(|(_, leg)| (leg, distance(leg)))),
        Some(place) => match index.layers.as_ref().and_then(|map| Some((map.time, f64::from(map.speed_at(*place)?)))) {
            Some((time, speed)) if speed > 0.0 && moving().any(|leg| is_about(leg, time, speed)) => {
                paces(moving().filter(|leg| is_about(leg, time, speed)).map(|leg| (leg, 1.0)))
            }
            // A layer that stands while others move is not any of those.
            Some((time, 0.0)) => {
                let is_another = |leg: &Leg| {
                    moving().any(|other| is_with(leg, other) && (other.start()..other.end()).contains(&time))
                };
                paces(under(&index.ground, *place, index.extent).into_iter().filter(|vote| !is_another(vote.0)))
            }
            _ => paces(under(&index.ground, *place, index.extent).into_iter()),
        },
        None => layers.clone(),
    };
    scroll.retain(|pace| pace.leg.speed.low > 0.0 && is_a_layer(pace));
    // Any marker on the same layer may have been followed for longer. What keeps its place on screen has that speed too.
    for pace in scroll.iter_mut().chain(speed.iter_mut().filter(|_| keeps_its_place)) {
        let own = &pace.leg;
        let longer = moving().filter(|leg| is_with(leg, own) && own.speed.contains(leg.speed.estimate));
        if let Some(best) = narrowest(longer).filter(|best| best.speed.width() < own.speed.width()) {
            pace.leg = best.clone();
        }
    }
    if let Some(window) = own().map(|each| each.first.1).next().filter(|_| keeps_its_place) {
        speed.iter_mut().for_each(|pace| pace.leg = with_creep(window, &pace.leg));
    }
    let traveller = |each: &Subject| {
        let leg = paces(each.way.legs.iter().map(|leg| (leg, distance(leg)))).into_iter().next()?.leg;
        (each.has_left && leg.end() - leg.start() >= LASTING).then_some((each.first.1, leg.speed))
    };
    Travel {
        travellers: subjects.iter().filter_map(traveller).collect(),
        speed: rivals(speed),
        scroll: rivals(scroll),
        layers: rivals(layers).iter().map(|pace| pace.leg.speed).collect(),
    }
}

fn distance(leg: &Leg) -> f64 {
    leg.speed.estimate * (leg.end() - leg.start()).seconds()
}

/// Whether it goes at roughly `speed` at `time`.
fn is_about(leg: &Leg, time: Millis, speed: f64) -> bool {
    (leg.start()..leg.end()).contains(&time) && (leg.speed.estimate / speed).ln().abs() < ROUGHLY
}

fn is_with(one: &Leg, other: &Leg) -> bool {
    one.speed.meet(other.speed).is_some() && one.start() < other.end() && other.start() < one.end()
}

fn narrowest<'a>(legs: impl Iterator<Item = &'a Leg>) -> Option<&'a Leg> {
    legs.min_by(|a, b| a.speed.width().total_cmp(&b.speed.width()))
}

/// The speeds that `legs` keep, each by its narrowest leg, the weightiest first.
fn paces<'a>(legs: impl Iterator<Item = (&'a Leg, f64)>) -> Vec<Pace> {
    let mut legs = Vec::from_iter(legs);
    let looseness = |speed: Bounds| speed.width() / speed.estimate.max(1.0);
    legs.sort_by(|a, b| looseness(a.0.speed).total_cmp(&looseness(b.0.speed)));
    let mut paces: Vec<Pace> = Vec::new();
    for (leg, weight) in legs {
        match paces.iter_mut().find(|pace| pace.leg.speed.meet(leg.speed).is_some()) {
            Some(pace) => pace.weight += weight,
            None => paces.push(Pace { leg: leg.clone(), weight }),
        }
    }
    paces.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    paces
}

fn rivals(mut paces: Vec<Pace>) -> Vec<Pace> {
    let most = paces.first().map_or(0.0, |main| main.weight);
    paces.retain(|pace| pace.weight >= RIVAL * most);
    paces
}

/// The markers that are nearest to `place` from time to time, each weighted by how near. None, if most of those stand.
fn under(ground: &[GroundLeg], place: Region, (start, end): (Millis, Millis)) -> Vec<(&Leg, f64)> {
    let nearest = |look: usize| {
        let time = start + (end - start) * ((look as f64 + 0.5) / LOOKS as f64);
        let held = ground.iter().filter(|each| (each.leg.start()..each.leg.end()).contains(&time)).map(
            |GroundLeg { leg, ends }| {
                let at = ends[0].middle().lerp(ends[1].middle(), (time - leg.start()) / (leg.end() - leg.start()));
                (leg, (1.0 + at.distance(place.middle()) / NEAR).powi(-2))
            },
        );
        held.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let votes = Vec::from_iter((0..LOOKS).filter_map(nearest));
    let weight =
        |moves: bool| votes.iter().filter(|vote| (vote.0.speed.low > 0.0) == moves).map(|vote| vote.1).sum::<f64>();
    if weight(true) > RIVAL * weight(false) { votes } else { Vec::new() }
}
