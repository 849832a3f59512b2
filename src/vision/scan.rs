//! The one pass over a recording. It is told a time range and a place, and nothing of the question.

use super::activity::Activity;
use super::art::Recognition;
use super::clips::CastBuilder;
use super::follow::Follower;
use super::index::{Cast, Index};
use super::shot::{Shot, Shots};
use super::standing;
use super::steady::Trail;
use super::surroundings::Surroundings;
use super::tiles::Tiles;
use super::track::Track;
use super::updates::Differences;
use crate::base::{Error, Millis, Rate, Region, Result, share};
use crate::footage::Footage;
use crate::footage::excerpt::{Excerpt, Threads};
use crate::footage::picture::{Picture, Planar};
use crate::footage::timeline::{REORDER_DEPTH, Stamp, Timeline};
use crate::timing::art::Art;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;

/// Larger pictures are scaled down to at most this many pixels.
const MOST_PIXELS: u32 = 960 * 600;
/// Tracks are read, and begun afresh, after so many pictures or bytes, so that memory does not grow.
const LONGEST_TRACK: usize = 7200;
const MOST_BYTES: usize = 64 << 20;
/// A subject that is followed for fewer pictures than this cannot show a loop.
const SHORTEST_TRAIL: usize = 30;
const STILL_SIDE: u32 = 1280;
/// The later still is this picture.
const LATER_STILL: usize = 120;

/// Everything but the pixels that decides a scan's result. Regions are as a player shows them.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    pub fps: Option<Rate>,
    pub excerpt: Excerpt,
    /// All of it is taken for one subject that stands, and the rest of the picture is not looked at.
    pub region: Option<Region>,
    pub ignore: &'a [Region],
    /// If there is any, only these characters are looked for.
    pub art: &'a [Art],
}

/// Told the share of the recording that has been read.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

pub fn index(path: &Path, scope: Scope, progress: Progress) -> Result<Index> {
    let footage = &Footage::open(path, scope.fps)?;
    let size = footage.orientation.shown_size(footage.size);
    let stored = |region: Region, option: String| match region.area() > 0 && Region::whole(size).contains(region) {
        true => Ok(footage.orientation.stored(region, footage.size)),
        false => Err(Error::outside_the_picture(&option, size).in_file(path)),
    };
    let visible =
        |mask: &Region| stored(Region::whole(size).overlap(*mask).unwrap_or(*mask), format!("--ignore {mask}"));
    let ignore: Vec<Region> = scope.ignore.iter().map(visible).collect::<Result<_>>()?;
    let region = scope.region.map(|region| stored(region, format!("the region {region}"))).transpose()?;

    let read = |threads: Threads| {
        let (mut scanner, mut is_damaged) = (Scanner::new(footage, scope, region, &ignore), false);
        let timeline = footage.read(scope.excerpt, threads, &mut |picture, stamp, share| {
            // A decoder's threads race in concealing damage, so the result would vary from run to run.
            is_damaged = stamp.damaged && threads == Threads::Many;
            if is_damaged {
                return Err(Error::internal("a reading on many threads met damage"));
            }
            scanner.push(picture, stamp);
            progress(share.clamp(0.0, 1.0));
            Ok(())
        });
        (!is_damaged).then(|| Ok(scanner.finish(timeline?)))
    };
    read(Threads::Many)
        .or_else(|| read(Threads::One))
        .unwrap_or_else(|| Err(Error::internal("no reading came to an end")))
}

struct Scanner<'a> {
    footage: &'a Footage<'a>,
    /// The part of the stored picture that is looked at, how many of its pixels go to one each way, and what is masked then.
    area: Region,
    scale: u32,
    masks: Vec<Region>,
    /// The same masks, in the stored picture.
    ignore: Vec<Region>,
    stills: Vec<Planar>,
    shots: Shots,
    differences: Differences,
    recognition: Option<Recognition<'a>>,
    surroundings: Option<Surroundings>,
    tracker: Tracker,
}

/// Makes tracks of shots, and reads them as they end.
#[derive(Default)]
struct Tracker {
    stamps: Vec<Stamp>,
    cuts: Vec<Millis>,
    /// For each picture.
    ground_moves: Vec<bool>,
    /// And the step of the fastest layer, in pixels of a view.
    scrolled: Vec<f32>,
    /// The one track of a region.
    given: Option<Track>,
    tiles: Option<Tiles>,
    follower: Follower,
    /// Where subjects that travel have passed, since `tiles` began.
    passing: Vec<(usize, Region)>,
    /// The subject that each of the follower's is.
    followed: BTreeMap<u32, usize>,
    builder: CastBuilder,
}

impl<'a> Scanner<'a> {
    fn new(footage: &'a Footage, scope: Scope<'a>, region: Option<Region>, ignore: &[Region]) -> Self {
        let area = region.unwrap_or(Region::whole(footage.size));
        let scale = area.scale_within(MOST_PIXELS);
        let masks = ignore.iter().filter_map(|mask| mask.overlap(area)).map(|mask| mask.within(area, scale)).collect();
        Self {
            footage,
            area,
            scale,
            masks,
            ignore: ignore.to_vec(),
            stills: Vec::new(),
            shots: Shots::default(),
            differences: Differences::new(area, ignore, footage.declared_frame),
            recognition: (!scope.art.is_empty())
                .then(|| Recognition::new(scope.art, footage.orientation, scope.ignore)),
            surroundings: region.map(|region| Surroundings::new(region, footage.size, ignore)),
            tracker: Tracker { given: region.map(|_| Track::default()), ..Tracker::default() },
        }
    }

    fn push(&mut self, picture: &Picture, stamp: Stamp) {
        let stamps = &mut self.tracker.stamps;
        // What is ignored must reach no picture that is kept.
        let is_kept = [0, LATER_STILL].contains(&stamps.len()) || self.recognition.is_some();
        let masked = (is_kept && !self.ignore.is_empty()).then(|| {
            let mut masked = picture.crop(Region::whole(picture.size), 1);
            self.ignore.iter().for_each(|&mask| masked.blank_out(mask));
            masked
        });
        let picture = &masked.as_ref().map_or(*picture, Planar::picture);
        if [0, LATER_STILL].contains(&stamps.len()) {
            self.stills.push(
                picture.crop(Region::whole(picture.size), picture.size[0].max(picture.size[1]).div_ceil(STILL_SIDE)),
            );
        }
        if stamp.damaged && stamps.last().is_some_and(|last| !last.damaged) {
            stamps.iter_mut().rev().take(REORDER_DEPTH).for_each(|earlier| earlier.damaged = true);
        }
        stamps.push(stamp);
        self.differences.push(picture, stamp);
        if let Some(recognition) = &mut self.recognition {
            return recognition.push(picture, stamp);
        }
        self.surroundings.iter_mut().for_each(|surroundings| surroundings.push(picture, stamp));
        let mut reduced = picture.crop(self.area, self.scale);
        self.masks.iter().for_each(|&mask| reduced.blank_out(mask));
        self.shots.push(reduced, stamp);
        self.shots.hand_on(false, |before, shot, activity| self.tracker.push(before, shot, activity));
    }

    fn finish(mut self, timeline: Timeline) -> Index {
        self.tracker.stamps.clone_from(&timeline.stamps);
        self.shots.hand_on(true, |before, shot, activity| self.tracker.push(before, shot, activity));
        let trails = self.tracker.follower.finish();
        self.tracker.read_trails(trails);
        self.tracker.read_standing();
        let Footage { orientation, size, .. } = *self.footage;
        let mut whole_sprite = None;
        let (mut cast, matches) = match self.recognition {
            Some(recognition) => recognition.finish(),
            None => {
                let mut cast: Cast = self.tracker.builder.cast;
                cast.settle(timeline.frame());
                for place in cast.places() {
                    *place = place.out_of(self.area, self.scale);
                }
                whole_sprite = self.surroundings.and_then(|surroundings| surroundings.whole_sprite(&cast));
                cast.places().chain(&mut whole_sprite).for_each(|place| *place = orientation.shown(*place, size));
                (cast, Vec::new())
            }
        };
        for change in cast.stretches.iter_mut().flat_map(|stretch| &mut stretch.changes) {
            change.after = (change.after - timeline.rounding).tidied();
        }
        let (stamps, mut differences) = (&timeline.stamps, self.differences.finish());
        for difference in &mut differences {
            let picture = stamps.partition_point(|stamp| stamp.time < difference.time);
            difference.scrolled = self.tracker.scrolled.get(picture).map_or(0.0, |step| step * 2.0 * self.scale as f32);
        }
        Index {
            frames: stamps.len() as u64,
            frame: timeline.frame(),
            extent: (stamps[0].time, stamps[stamps.len() - 1].time),
            size: orientation.shown_size(size),
            orientation,
            stills: [self.stills.first(), self.stills.last()].map(|still| still.cloned().unwrap_or_default()),
            cast,
            whole_sprite,
            cuts: self.tracker.cuts,
            damage: timeline.damaged_spans(),
            ground_moves: share(self.tracker.ground_moves) >= Some(0.5),
            differences,
            matches,
            one_pass: timeline.one_pass,
            warnings: timeline.warnings,
            doubt: timeline.doubt,
        }
    }
}

impl Tracker {
    fn push(&mut self, before: &Shot, shot: &Shot, activity: &Activity) {
        self.ground_moves.resize(shot.number + 1, shot.ground_moves);
        self.scrolled
            .resize(shot.number + 1, shot.ground.layers.iter().map(|layer| layer.shift.length()).fold(0.0, f32::max));
        if let Some(track) = &mut self.given {
            let whole = Region::whole(shot.picture.size);
            for shot in [before, shot].into_iter().skip(usize::from(!track.stamps.is_empty())) {
                track.push(shot.stamp, whole, shot.picture.picture().crop(whole, Track::scale_for(whole)));
            }
            if track.stamps.len() >= LONGEST_TRACK {
                self.read_standing();
                self.given = Some(Track { first: shot.number, ..Track::default() });
                self.builder.cast.seams.push(shot.stamp.time);
            }
            return;
        }
        self.cuts.extend(shot.ground.is_cut.then_some(shot.stamp.time.tidied()));
        let tiles = self.tiles.get_or_insert_with(|| Tiles::new(before));
        tiles.push(before, shot, activity);
        let is_full = tiles.stamps.len() >= LONGEST_TRACK || tiles.bytes > MOST_BYTES;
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
                self.builder.read(&[(subject, track)]);
            }
        }
    }

    fn read_standing(&mut self) {
        let read = |this: &mut Self, tracks: Vec<(Track, bool)>| {
            let numbered = tracks.into_iter().map(|(track, is_doubtful)| {
                let (first, last) =
                    ((track.stamps[0].time, track.places[0]), track.stamps[track.stamps.len() - 1].time);
                let subject = this.builder.add_subject(first, last, false);
                this.builder.cast.subjects[subject].is_doubtful = is_doubtful;
                (subject, this.restamped(track))
            });
            let numbered = Vec::from_iter(numbered);
            this.builder.read(&numbered);
        };
        if let Some(mut track) = self.given.take().filter(|track| !track.stamps.is_empty()) {
            track.ground_moves = self.ground_moves[track.first..].to_vec();
            track.is_given = true;
            track.mask = vec![1.0; Region::whole(track.cutouts[0].size).area() as usize];
            read(self, vec![(track, false)]);
        }
        let Some(mut tiles) = self.tiles.take() else { return };
        tiles.forget(&std::mem::take(&mut self.passing));
        // A few at a time, since a track takes far more memory than its tiles.
        for some in standing::subjects(&tiles).chunks(4) {
            read(self, some.par_iter().map(|group| (tiles.track(&group.tiles), group.is_doubtful)).collect());
        }
    }
}
