//! Pictures go through three stages, each a little behind the one before: the camera is taken out, the ground is told
//! from what stands on it, and each subject is cut out. Only a few seconds are held at once.

use super::blobs::Extent;
use super::camera::{Anchor, Movement, Pyramid};
use super::clips::Clips;
use super::cutout::{Cutout, Separated};
use super::grid::Grid;
use super::ground::View;
use super::lanes::Lane;
use super::tracks::{Glance, Tracked, Tracks};
use super::{blobs, lanes, steady};
use crate::base::{Millis, Region};
use crate::footage::picture::Planar;
use crate::footage::timeline::Stamp;
use crate::vision::poses::repertoire;
use glam::Vec2;
use rayon::prelude::*;
use std::collections::{BTreeSet, VecDeque};

/// Larger pictures are scaled down to at most this many pixels.
const MOST_PIXELS: u32 = 640 * 480;
/// Pictures are taken in batches of this length. The first of each is the anchor for the others.
const BATCH: Millis = Millis(200.0);
const MOST_IN_A_BATCH: usize = 24;
/// The ground is what most batches show, of every other one within this many before and after.
const GROUND_BATCHES: usize = 14;
/// A track is read in parts of at most this many pictures.
const MOST_GLANCES: usize = 1500;
/// A camera that strays no further than this, in pixels, is still.
const STILL_CAMERA: f32 = 4.0;
/// A zoom beyond this, in or out, begins a new scene.
const MOST_ZOOM: f32 = 2.5;

struct Shot {
    luma: Grid,
    view: View,
    stamp: Stamp,
    frame: u64,
    /// Empty until the ground is known.
    foreground: Grid,
}

/// Where a subject was first seen, and when it was last.
#[derive(Clone, Copy, Debug)]
pub struct Trail {
    pub subject: u32,
    pub first: (Millis, Region),
    pub last: Millis,
}

#[derive(Default)]
pub struct Followed {
    pub lanes: Vec<Lane>,
    pub trails: Vec<Trail>,
    /// How far the camera took any corner of the picture from where it began, in pixels.
    camera_travel: f32,
}

impl Followed {
    pub fn camera_moves(&self) -> bool {
        self.camera_travel > STILL_CAMERA
    }
}

pub struct Follower {
    size: [u32; 2],
    pub scale: u32,
    ignore: Vec<Region>,
    frames: u64,
    scene: u32,
    /// The anchor of the latest batch, and the camera at the last two pictures.
    anchor: Option<(Anchor, [Movement; 2])>,
    /// Batches that are not cut out yet, or that the next to be still needs.
    batches: VecDeque<Vec<Shot>>,
    /// The first view of each batch, from well before `batches` to their end.
    views: VecDeque<View>,
    /// How many of `batches` have their foreground, and how many of those are cut out.
    separated: usize,
    cut: usize,
    tracks: Tracks,
    clips: Clips,
    found: Followed,
}

impl Follower {
    pub fn new(size: [u32; 2], ignore: &[Region]) -> Self {
        let scale = (1..).find(|scale| size[0].div_ceil(*scale) * size[1].div_ceil(*scale) <= MOST_PIXELS).unwrap_or(1);
        let (batches, views, tracks, clips, found) = Default::default();
        Self {
            size,
            scale,
            ignore: ignore.to_vec(),
            frames: 0,
            scene: 0,
            anchor: None,
            batches,
            views,
            separated: 0,
            cut: 0,
            tracks,
            clips,
            found,
        }
    }

    /// `reduced` is the picture at one pixel for every `scale` each way.
    pub fn push(&mut self, reduced: &Planar, stamp: Stamp) {
        let frame = self.frames;
        self.frames += 1;
        if stamp.damaged {
            return self.end_scene();
        }

        let (size, planes) = (reduced.size.map(|side| side as usize), reduced.picture().planes);
        let luma = Grid::of(planes[0], size);
        let [u, v] = [planes[1], planes[2]].map(|plane| Grid::of(plane, size.map(|side| side.div_ceil(2))));
        let half = luma.halved();
        let pyramid = Pyramid::of(half.clone());
        let camera = self.camera(&pyramid).unwrap_or_else(|| {
            self.end_scene();
            Movement::NONE
        });
        let view = View { channels: [half, u, v], camera };
        let cameras = [self.anchor.as_ref().map_or(camera, |anchor| anchor.1[1]), camera];
        match (&mut self.anchor, self.batches.back()) {
            (Some(anchor), Some(batch))
                if stamp.time - batch[0].stamp.time < BATCH * 0.99 && batch.len() < MOST_IN_A_BATCH =>
            {
                anchor.1 = cameras
            }
            _ => {
                self.anchor = Some((Anchor::of(&pyramid), cameras));
                self.views.push_back(view.clone());
                self.batches.push_back(Vec::new());
            }
        }
        let shot = Shot { luma, view, stamp, frame, foreground: Grid::default() };
        self.batches.back_mut().into_iter().zip([shot]).for_each(|(batch, shot)| batch.push(shot));
        self.catch_up(GROUND_BATCHES, 1);
    }

    pub fn finish(mut self, frame: Millis, rounding: Millis) -> Followed {
        self.end_scene();
        let changes = self.clips.0.iter_mut().flat_map(|clip| &mut clip.runs).flat_map(|run| &mut run.changes);
        changes.for_each(|change| change.after = (change.after - rounding).tidied());
        Followed { lanes: lanes::of(self.clips.0, frame), ..self.found }
    }

    /// `None` where a new scene begins.
    fn camera(&mut self, pyramid: &Pyramid) -> Option<Movement> {
        let ((anchor, [earlier, latest]), base) = (self.anchor.as_ref()?, self.views.back()?.camera);
        let expected = Movement { gain: latest.gain, ..latest.then(earlier.undone().then(*latest)) };
        let camera = base.then(anchor.align(pyramid, base.undone().then(expected))?);
        let corner = Vec2::from(self.size.map(|side| (side / self.scale) as f32));
        let travel = [Vec2::ZERO, corner].map(|corner| camera.places.transform_point2(corner).distance(corner));
        self.found.camera_travel =
            travel.iter().fold(self.found.camera_travel, |most, travel| most.max(travel * self.scale as f32));
        [camera.zoom(), camera.gain]
            .iter()
            .all(|factor| (1.0 / MOST_ZOOM..MOST_ZOOM).contains(factor))
            .then_some(camera)
    }

    fn end_scene(&mut self) {
        self.catch_up(0, 0);
        std::mem::take(&mut self.tracks.open).into_iter().for_each(|mut track| self.read(&mut track));
        (self.batches, self.views, self.separated, self.cut, self.anchor) = Default::default();
        self.scene += 1;
    }

    /// Runs the later stages until they are only so many batches behind.
    fn catch_up(&mut self, ground_behind: usize, cutting_behind: usize) {
        while self.separated + ground_behind < self.batches.len() {
            self.separate();
        }
        while self.cut + cutting_behind < self.separated {
            self.cut_out();
        }
    }

    fn separate(&mut self) {
        let own = self.views.len() - (self.batches.len() - self.separated);
        let nearby =
            self.views.range(own.saturating_sub(GROUND_BATCHES)..(own + GROUND_BATCHES + 1).min(self.views.len()));
        let batch = &mut self.batches[self.separated];
        let ground = batch[batch.len() / 2].view.ground(&Vec::from_iter(nearby.step_by(2)));
        batch.par_iter_mut().for_each(|shot| {
            shot.foreground = shot.view.foreground(&ground);
            for mask in &self.ignore {
                let within = |from: u32, to: u32, most: usize| {
                    (from / self.scale / 2) as usize..(to.div_ceil(2 * self.scale) as usize).min(most)
                };
                let Grid { width, height, values } = &mut shot.foreground;
                within(mask.y, mask.bottom(), *height)
                    .for_each(|y| values[y * *width..][within(mask.x, mask.right(), *width)].fill(0));
            }
        });
        self.views.drain(..own.saturating_sub(GROUND_BATCHES));
        self.separated += 1;
    }

    fn cut_out(&mut self) {
        let batch = &self.batches[self.cut];
        let middle = &batch[batch.len() / 2];
        // Over this batch and its neighbours, so that the box does not depend on the pose.
        let nearby = self.batches.range(self.cut.saturating_sub(1)..(self.cut + 2).min(self.separated)).flatten();
        let nearby = Vec::from_iter(
            nearby
                .step_by(batch.len().div_ceil(4))
                .map(|shot| (&shot.foreground, middle.view.places_in(shot.view.camera))),
        );
        let busy = Grid::mean_of(&nearby);
        let blobs = Vec::from_iter(blobs::find(&busy).into_iter().map(|blob| blob.moved(middle.view.camera.undone())));
        let mut ended = self.tracks.update(&blobs, middle.stamp.time);
        let (size, scale) = (self.size, self.scale as f32);
        self.tracks.open.par_iter_mut().for_each(|track| {
            for Shot { luma, view, stamp, frame, foreground } in batch {
                let source = Separated { luma, colours: &view.channels[1..], foreground, camera: view.camera };
                let region = in_pixels(track.extent.moved(view.camera), scale, size);
                track.glances.push(Glance {
                    cutout: Cutout::of(&source, track.extent),
                    stamp: *stamp,
                    frame: *frame,
                    region,
                    subject: track.subject,
                    is_crossing: track.is_crossing,
                });
            }
        });
        let mut open = std::mem::take(&mut self.tracks.open);
        ended
            .iter_mut()
            .chain(open.iter_mut().filter(|track| track.glances.len() >= MOST_GLANCES))
            .for_each(|track| self.read(track));
        self.tracks.open = open;
        if self.cut > 0 {
            self.batches.pop_front();
            self.separated -= 1;
        }
        self.cut = 1;
    }

    fn read(&mut self, track: &mut Tracked) {
        let mut glances = std::mem::take(&mut track.glances);
        for own in glances.chunk_by(|a, b| a.subject == b.subject) {
            let (first, last) = (&own[0], own[own.len() - 1].stamp.time);
            self.found.trails.push(Trail { subject: first.subject, first: (first.stamp.time, first.region), last });
        }
        let players = self.learn(&mut glances);
        // The track may have passed to another subject, whom the mean does not fit. So each that showed no loop is read alone.
        let whole = glances.len();
        for own in glances.chunk_by_mut(|a, b| a.subject == b.subject).filter(|own| own.len() < whole) {
            if !players.contains(&own[0].subject) {
                self.learn(own);
            }
        }
    }

    /// Adds every loop that `glances` show, and returns who was seen to play any.
    fn learn(&mut self, glances: &mut [Glance]) -> BTreeSet<u32> {
        let routines = repertoire::of(&steady::sample(glances));
        routines.iter().for_each(|routine| self.clips.add(routine, glances, self.scene));
        routines.iter().flat_map(|routine| &routine.passages).map(|passage| glances[passage.to].subject).collect()
    }
}

/// The part of a picture of `size` that `extent` covers, or the nearest pixel to it.
fn in_pixels(extent: Extent, scale: f32, size: [u32; 2]) -> Region {
    let size = Vec2::from(size.map(|side| side as f32));
    let low = ((extent.low + 0.5) * scale).round().clamp(Vec2::ZERO, size - 1.0);
    let sides = ((extent.high + 0.5) * scale).round().clamp(low + 1.0, size) - low;
    [low.x, low.y, sides.x, sides.y].map(|value| value as u32).into()
}
