//! Makes tracks of shots, and reads them as they end.

use super::activity::Activity;
use super::clips::CastBuilder;
use super::follow::Follower;
use super::index::{GroundLeg, Way};
use super::markers::Markers;
use super::readers::{self, Meanwhile};
use super::shot::{Pair, Shot};
use super::shown::Shown;
use super::standing::{self, Group};
use super::steady::Trail;
use super::tiles::Tiles;
use super::track::{Track, push_shared};
use crate::base::{Millis, Region};
use crate::footage::picture::Planar;
use crate::footage::timeline::{REORDER_DEPTH, Stamp};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Tracks are read, and begun afresh, after so many pictures, or bytes of what is followed, so that memory does not grow.
const LONGEST_TRACK: usize = 4096;
const MOST_BYTES: usize = 64 << 20;
/// The trails that end within so many pictures are read during the next so many.
const ROUND: usize = 120;
/// A subject that is followed for fewer pictures than this cannot show a loop.
const SHORTEST_TRAIL: usize = 30;

/// The follower's number for a subject, its track without the pictures, and what those showed.
type Followed = (u32, Track, Shown);

#[derive(Default)]
pub struct Tracker {
    stamps: Vec<Stamp>,
    pub cuts: Vec<Millis>,
    /// For each picture.
    pub ground_moves: Vec<bool>,
    /// And the step of the fastest layer, in pixels of a view.
    pub scrolled: Vec<f32>,
    /// The one track of a region.
    given: Option<Track>,
    tiles: Option<Tiles>,
    follower: Follower,
    /// The trails that have ended in this round, and those of the round before.
    ended: Vec<Trail>,
    being_read: Option<Meanwhile<Vec<Followed>>>,
    /// Where subjects that travel have passed, since `tiles` began.
    passing: Vec<(usize, Region)>,
    /// The subject that each of the follower's is.
    followed: BTreeMap<u32, usize>,
    pub markers: Markers,
    /// Each picture since the tracks began, much reduced. Neighbours that are equal are shared.
    reduced: Vec<Arc<Planar>>,
    /// The pictures are the recording's whole, or most of it.
    is_whole: bool,
    size: [u32; 2],
    pub ground: Vec<GroundLeg>,
    pub builder: CastBuilder,
}

impl Tracker {
    /// With `is_given`, each picture is taken for one subject that stands.
    pub fn new(is_given: bool, is_whole: bool) -> Self {
        Self { given: is_given.then(Track::default), is_whole, ..Self::default() }
    }

    /// `stamp` is that of the latest picture read, which is a few ahead of the `pairs`.
    pub fn push(&mut self, stamp: Stamp, pairs: Vec<Pair>) {
        if stamp.damaged && self.stamps.last().is_some_and(|last| !last.damaged) {
            self.stamps.iter_mut().rev().take(REORDER_DEPTH).for_each(|earlier| earlier.damaged = true);
        }
        self.stamps.push(stamp);
        pairs.iter().for_each(|(before, shot, activity)| self.track(before, shot, activity));
    }

    /// With every picture's stamp, and the last `pairs`.
    pub fn finish(&mut self, stamps: &[Stamp], pairs: impl Iterator<Item = Pair>) {
        self.stamps = stamps.to_vec();
        pairs.for_each(|(before, shot, activity)| self.track(&before, &shot, &activity));
        self.read_all();
    }

    fn read_all(&mut self) {
        let trails = self.follower.finish();
        self.end(trails);
        self.read_part();
    }

    fn track(&mut self, before: &Shot, shot: &Shot, activity: &Activity) {
        if shot.stamp.resized {
            let was_given = self.given.is_some();
            self.read_all();
            self.given = was_given.then(|| Track { first: shot.number, ..Track::default() });
            self.cuts.push(shot.stamp.time.tidied());
        }
        self.ground_moves.resize(shot.number + 1, shot.ground_moves);
        self.scrolled.resize(
            shot.number + 1, // In a small region, a sprite's own steps can pass for the ground's.
            shot.ground.layers.iter().filter(|_| self.is_whole).map(|layer| layer.shift.length()).fold(0.0, f32::max),
        );
        if shot.stamp.resized {
            return;
        }
        for Shot { outline, .. } in [before, shot].into_iter().skip(usize::from(!self.reduced.is_empty())) {
            push_shared(&mut self.reduced, outline.clone());
        }
        self.size = shot.picture.size;
        if let Some(track) = &mut self.given {
            let whole = Region::whole(shot.picture.size);
            for shot in [before, shot].into_iter().skip(usize::from(!track.stamps.is_empty())) {
                track.push(shot.stamp, whole, shot.picture.reduced(Track::scale_for(whole)).into_owned());
            }
            track.steps.resize(track.stamps.len(), activity.tiles.values.iter().copied().max().unwrap_or(0));
            if track.stamps.len() >= LONGEST_TRACK {
                self.read_part();
                self.given = Some(Track { first: shot.number, ..Track::default() });
                self.builder.cast.seams.push(shot.stamp.time);
            }
            return;
        }
        self.cuts.extend(shot.ground.is_cut.then_some(shot.stamp.time.tidied()));
        self.markers.push(before, shot);
        let tiles = self.tiles.get_or_insert_with(|| Tiles::new(before));
        tiles.push(before, shot, activity);
        let is_full = tiles.stamps.len() >= LONGEST_TRACK || tiles.is_full();
        let ended = self.follower.push(before, shot, activity);
        self.end(ended);
        if is_full || self.follower.bytes() > MOST_BYTES {
            let cut = self.follower.cut_all();
            self.end(cut);
            self.builder.cast.seams.push(shot.stamp.time);
            if is_full { self.read_part() } else { self.read_trails() }
        } else if shot.number.is_multiple_of(ROUND) {
            self.next_round();
        }
    }

    fn end(&mut self, trails: Vec<Trail>) {
        for mut trail in trails {
            self.passing.extend(trail.passing());
            if trail.cutouts.len() >= SHORTEST_TRAIL && trail.has_moved() {
                trail.restamp(&self.stamps);
                self.ended.push(trail);
            }
        }
    }

    /// Takes in the trails that were being read, and begins on those that have ended since.
    fn next_round(&mut self) {
        let read = |trail: Trail| {
            let (subject, track) = (trail.subject, trail.held_still());
            drop(trail);
            let shown = Shown::by(&track);
            (subject, Track { cutouts: Vec::new(), ..track }, shown)
        };
        let (done, ended) = (self.being_read.take().map(Meanwhile::wait), std::mem::take(&mut self.ended));
        self.being_read =
            (!ended.is_empty()).then(|| Meanwhile::begin(move || readers::read_each(ended, Trail::bytes, read)));
        for (number, track, shown) in done.into_iter().flatten() {
            let subject =
                *self.followed.entry(number).or_insert_with(|| self.builder.add_subject(shown.first, shown.last, true));
            let own = &mut self.builder.cast.subjects[subject];
            own.last = shown.last;
            own.has_left |= track.places.iter().any(|place| place.overlap(own.first.1).is_none());
            let Way { legs, ground_legs, turns } = self.markers.way_of(&track, &self.ground_moves);
            own.way.legs.extend(legs);
            own.way.ground_legs.extend(ground_legs);
            own.way.turns.extend(turns);
            self.builder.add(subject, shown);
        }
    }

    /// All that have ended, to the last.
    fn read_trails(&mut self) {
        while self.being_read.is_some() || !self.ended.is_empty() {
            self.next_round();
        }
    }

    /// All but the trails that go on. The tracks of what stands are then begun afresh.
    fn read_part(&mut self) {
        // Tiles are grouped mostly on one thread, so the others read the last trails meanwhile.
        self.next_round();
        let grouped = self.tiles.take().map(|mut tiles| {
            tiles.forget(&std::mem::take(&mut self.passing));
            (readers::run(|| standing::subjects(&tiles)), tiles)
        });
        self.read_trails();
        let (reduced, place) = (std::mem::take(&mut self.reduced), Region::whole(self.size));
        self.builder.plays.add_transitions(&reduced, &self.ground_moves, &self.stamps, place, self.is_whole);
        if let Some(mut track) = self.given.take().filter(|track| !track.stamps.is_empty()) {
            track.ground_moves = self.ground_moves[track.first..].to_vec();
            track.is_given = true;
            track.mask = vec![1.0; Region::whole(track.cutouts[0].size).area() as usize];
            let read = readers::run(|| self.read_standing(track));
            self.add_standing(read, false);
        }
        let Some((groups, tiles)) = grouped else { return };
        let read = |group: Group| {
            let track = tiles.track(&group.tiles);
            let track = if group.is_a_fringe { Track { steps: Vec::new(), ..track } } else { track };
            (self.read_standing(track), group.is_doubtful)
        };
        for (read, is_doubtful) in readers::read_each(groups, |group| tiles.bytes_of_a_track(&group.tiles), read) {
            self.add_standing(read, is_doubtful);
        }
        let frame = Track { stamps: tiles.stamps, ..Track::default() }.frame();
        self.ground.extend(readers::run(|| self.markers.take_legs(&self.stamps, frame)));
    }

    fn read_standing(&self, mut track: Track) -> (Shown, Way) {
        // With the damage that was found after its pictures were.
        let pictures = track.first..track.first + track.stamps.len();
        track.stamps.copy_from_slice(&self.stamps[pictures]);
        let shown = Shown::by(&track);
        // One that the camera follows keeps its place on screen, and travels all the same.
        let may_travel = !track.is_given && track.ground_moves.contains(&true) && !shown.clips.is_empty();
        (shown, if may_travel { self.markers.way_of(&track, &self.ground_moves) } else { Way::default() })
    }

    fn add_standing(&mut self, (shown, way): (Shown, Way), is_doubtful: bool) {
        let subject = self.builder.add_subject(shown.first, shown.last, false);
        let own = &mut self.builder.cast.subjects[subject];
        (own.is_doubtful, own.way) = (is_doubtful, way);
        self.builder.add(subject, shown);
    }
}
