//! Makes tracks of shots, and reads them as they end.

use super::activity::Activity;
use super::clips::CastBuilder;
use super::follow::Follower;
use super::index::GroundLeg;
use super::markers::Markers;
use super::shot::{Pair, Shot};
use super::standing;
use super::steady::Trail;
use super::tiles::Tiles;
use super::track::{Track, push_shared};
use crate::base::{Millis, Region};
use crate::footage::picture::Planar;
use crate::footage::timeline::{REORDER_DEPTH, Stamp};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Tracks are read, and begun afresh, after so many pictures, or bytes of what is followed, so that memory does not grow.
const LONGEST_TRACK: usize = 4096;
const MOST_BYTES: usize = 64 << 20;
/// The tracks that are made of tiles take far more memory than those, so only so many bytes of them are read at once.
const READ_AT_ONCE: usize = 16 << 20;
/// A subject that is followed for fewer pictures than this cannot show a loop.
const SHORTEST_TRAIL: usize = 30;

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
        self.read_trails(trails);
        self.read_standing();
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
                track.push(shot.stamp, whole, shot.picture.picture().crop(whole, Track::scale_for(whole)));
            }
            track.steps.resize(track.stamps.len(), activity.tiles.values.iter().copied().max().unwrap_or(0));
            if track.stamps.len() >= LONGEST_TRACK {
                self.read_standing();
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
        let mut ended = self.follower.push(before, shot, activity);
        if is_full || self.follower.bytes() > MOST_BYTES {
            ended.extend(self.follower.cut_all());
            self.builder.cast.seams.push(shot.stamp.time);
        }
        self.read_trails(ended);
        if is_full {
            self.read_standing();
        }
    }

    /// With the damage that was found after its pictures were.
    fn restamped(&self, mut track: Track) -> Track {
        let pictures = track.first..track.first + track.stamps.len();
        track.stamps.copy_from_slice(&self.stamps[pictures]);
        track
    }

    fn read_trails(&mut self, trails: Vec<Trail>) {
        for trail in trails {
            self.passing.extend(trail.passing());
            if trail.cutouts.len() >= SHORTEST_TRAIL && trail.has_moved() {
                let track = self.restamped(trail.held_still());
                let (first, last) =
                    ((track.stamps[0].time, track.places[0]), track.stamps[track.stamps.len() - 1].time);
                let subject =
                    *self.followed.entry(trail.subject).or_insert_with(|| self.builder.add_subject(first, last, true));
                let own = &mut self.builder.cast.subjects[subject];
                (own.last, own.has_left) =
                    (last, own.has_left || track.places.iter().any(|place| place.overlap(own.first.1).is_none()));
                self.add_way(subject, &track);
                self.builder.read(&[(subject, track)]);
            }
        }
    }

    fn add_way(&mut self, subject: usize, track: &Track) {
        let (way, own) = (self.markers.way_of(track, &self.ground_moves), &mut self.builder.cast.subjects[subject].way);
        own.legs.extend(way.legs);
        own.ground_legs.extend(way.ground_legs);
        own.turns.extend(way.turns);
    }

    fn read_standing(&mut self) {
        let (reduced, place) = (std::mem::take(&mut self.reduced), Region::whole(self.size));
        self.builder.plays.add_transitions(&reduced, &self.ground_moves, &self.stamps, place, self.is_whole);
        let read = |this: &mut Self, tracks: Vec<(Track, bool)>| {
            let numbered = tracks.into_iter().map(|(track, is_doubtful)| {
                let (first, last) =
                    ((track.stamps[0].time, track.places[0]), track.stamps[track.stamps.len() - 1].time);
                let subject = this.builder.add_subject(first, last, false);
                this.builder.cast.subjects[subject].is_doubtful = is_doubtful;
                (subject, this.restamped(track))
            });
            let numbered = Vec::from_iter(numbered);
            let known = this.builder.cast.stretches.len();
            this.builder.read(&numbered);
            // One that the camera follows keeps its place on screen, and travels all the same.
            for (subject, track) in
                numbered.iter().filter(|(_, track)| !track.is_given && track.ground_moves.contains(&true))
            {
                if this.builder.cast.stretches[known..].iter().any(|stretch| stretch.subject == *subject) {
                    this.add_way(*subject, track);
                }
            }
        };
        if let Some(mut track) = self.given.take().filter(|track| !track.stamps.is_empty()) {
            track.ground_moves = self.ground_moves[track.first..].to_vec();
            track.is_given = true;
            track.mask = vec![1.0; Region::whole(track.cutouts[0].size).area() as usize];
            read(self, vec![(track, false)]);
        }
        let Some(mut tiles) = self.tiles.take() else { return };
        tiles.forget(&std::mem::take(&mut self.passing));
        let mut bytes = 0;
        let fits_in = |last: &standing::Group, next: &standing::Group| {
            bytes += tiles.bytes_of_a_track(&last.tiles);
            let fits = bytes + tiles.bytes_of_a_track(&next.tiles) <= READ_AT_ONCE;
            bytes *= usize::from(fits);
            fits
        };
        for some in standing::subjects(&tiles).chunk_by(fits_in) {
            let track = |group: &standing::Group| {
                let track = tiles.track(&group.tiles);
                (if group.is_a_fringe { Track { steps: Vec::new(), ..track } } else { track }, group.is_doubtful)
            };
            read(self, some.par_iter().map(track).collect());
        }
        let frame = Track { stamps: tiles.stamps, ..Track::default() }.frame();
        self.ground.extend(self.markers.take_legs(&self.stamps, frame));
    }
}
