//! The one pass over a recording. It is told a time range and a place, and nothing of the question.

use super::art::Recognition;
use super::index::{Cast, Index};
use super::overview::Overview;
use super::shot::{Pair, Shots};
use super::surroundings::Surroundings;
use super::tracker::Tracker;
use super::updates::Differences;
use crate::base::{Error, Rate, Region, Result, share};
use crate::footage::Footage;
use crate::footage::excerpt::{Excerpt, Threads};
use crate::footage::picture::{Picture, Planar};
use crate::footage::timeline::{Stamp, Timeline};
use crate::timing::art::Art;
use std::path::Path;
use std::sync::mpsc;

/// Larger pictures are scaled down to at most this many pixels.
const MOST_PIXELS: u32 = 960 * 600;
/// The reading may get so many pictures ahead of the tracking, so that neither waits on the other's every slow picture.
const AHEAD: usize = 4;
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
    /// An overview is kept, which grows with the recording.
    pub keeps_overview: bool,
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
        let mut tracker = Tracker::new(region.is_some(), 2 * scanner.area.area() > Region::whole(footage.size).area());
        let timeline = std::thread::scope(|beside| {
            let (sender, receiver) = mpsc::sync_channel::<(Stamp, Vec<Pair>)>(AHEAD);
            beside.spawn(|| receiver.into_iter().for_each(|(stamp, pairs)| tracker.push(stamp, pairs)));
            footage.read(scope.excerpt, threads, &mut |picture, stamp, share| {
                // A decoder's threads race in concealing damage, so the result would vary from run to run.
                is_damaged = stamp.damaged && threads != Threads::One;
                if is_damaged {
                    return Err(Error::internal("a reading on many threads met damage"));
                }
                sender
                    .send((stamp, scanner.push(picture, stamp)))
                    .map_err(|_| Error::internal("the tracking stopped"))?;
                progress(share.clamp(0.0, 1.0));
                Ok(())
            })
        });
        (!is_damaged).then(|| Ok(scanner.finish(tracker, timeline?)))
    };
    let apart = region.map(|region| Threads::Apart(Surroundings::area(region, footage.size)));
    apart
        .and_then(read)
        .filter(Result::is_ok)
        .or_else(|| read(Threads::Many))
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
    overview: Option<Overview>,
    shots: Shots,
    pictures: usize,
    differences: Differences,
    recognition: Option<Recognition<'a>>,
    surroundings: Option<Surroundings>,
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
            overview: scope.keeps_overview.then(Overview::default),
            shots: Shots::default(),
            pictures: 0,
            differences: Differences::new(area, ignore, footage.declared_frame),
            recognition: (!scope.art.is_empty())
                .then(|| Recognition::new(scope.art, footage.orientation, scope.ignore)),
            surroundings: region.map(|region| Surroundings::new(region, footage.size, ignore)),
        }
    }

    /// Returns the shots that are ready to be tracked.
    fn push(&mut self, picture: &Picture, stamp: Stamp) -> Vec<Pair> {
        let is_a_still = [0, LATER_STILL].contains(&self.pictures);
        self.pictures += 1;
        // What is ignored must reach no picture that is kept.
        let is_kept = is_a_still || self.recognition.is_some();
        let masked = (is_kept && !self.ignore.is_empty()).then(|| {
            let mut masked = picture.crop(Region::whole(picture.size), 1);
            self.ignore.iter().for_each(|&mask| masked.blank_out(mask));
            masked
        });
        let picture = &masked.as_ref().map_or(*picture, Planar::picture);
        if is_a_still {
            self.stills.push(
                picture.crop(Region::whole(picture.size), picture.size[0].max(picture.size[1]).div_ceil(STILL_SIDE)),
            );
        }
        self.differences.push(picture, stamp);
        if let Some(recognition) = &mut self.recognition {
            recognition.push(picture, stamp);
            return Vec::new();
        }
        self.surroundings.iter_mut().for_each(|surroundings| surroundings.push(picture, stamp));
        let mut reduced = picture.crop(self.area, self.scale);
        self.masks.iter().for_each(|&mask| reduced.blank_out(mask));
        self.overview.iter_mut().for_each(|overview| overview.push(&reduced, stamp));
        self.shots.push(reduced, stamp);
        std::iter::from_fn(|| self.shots.hand_on(false)).collect()
    }

    fn finish(mut self, mut tracker: Tracker, timeline: Timeline) -> Index {
        tracker.finish(&timeline.stamps, std::iter::from_fn(|| self.shots.hand_on(true)));
        let Footage { orientation, size, .. } = *self.footage;
        let mut whole_sprite = None;
        let (mut cast, matches) = match self.recognition {
            Some(recognition) => recognition.finish(),
            None => {
                let mut cast: Cast = tracker.builder.cast;
                cast.settle(timeline.frame());
                cast.plays = tracker.builder.plays.finish(
                    &Vec::from_iter(cast.stretches.iter().filter(|stretch| cast.lap(stretch).is_some()).cloned()),
                    timeline.frame(),
                );
                let of_subjects = cast
                    .subjects
                    .iter_mut()
                    .flat_map(|subject| subject.way.legs.iter_mut().chain(&mut subject.way.ground_legs));
                of_subjects
                    .chain(tracker.ground.iter_mut().map(|ground| &mut ground.leg))
                    .for_each(|leg| leg.scale(self.scale as f32));
                let mut layers = tracker.markers.layers.as_mut();
                layers.iter_mut().flat_map(|layers| &mut layers.speeds).for_each(|speed| *speed *= self.scale as f32);
                let blocks = layers.into_iter().flat_map(|layers| &mut layers.blocks).map(|block| &mut block.0);
                for end in tracker.ground.iter_mut().flat_map(|ground| &mut ground.ends).chain(blocks) {
                    *end = orientation.shown(end.out_of(self.area, self.scale), size);
                }
                for place in cast.places() {
                    *place = place.out_of(self.area, self.scale);
                }
                whole_sprite = self.surroundings.and_then(|surroundings| surroundings.whole_sprite(&cast));
                cast.places().chain(&mut whole_sprite).for_each(|place| *place = orientation.shown(*place, size));
                (cast, Vec::new())
            }
        };
        let of_plays = cast.plays.iter_mut().flat_map(|play| &mut play.changes);
        for change in cast.stretches.iter_mut().flat_map(|stretch| &mut stretch.changes).chain(of_plays) {
            change.after = (change.after - timeline.rounding).tidied();
        }
        let (stamps, mut differences) = (&timeline.stamps, self.differences.finish());
        for difference in &mut differences {
            let picture = stamps.partition_point(|stamp| stamp.time < difference.time);
            difference.scrolled = tracker.scrolled.get(picture).map_or(0.0, |step| step * 2.0 * self.scale as f32);
        }
        Index {
            times: stamps.iter().map(|stamp| stamp.time.tidied()).collect(),
            frame: timeline.frame(),
            extent: (stamps[0].time, stamps[stamps.len() - 1].time),
            size: orientation.shown_size(size),
            orientation,
            stills: [self.stills.first(), self.stills.last()].map(|still| still.cloned().unwrap_or_default()),
            cast,
            whole_sprite,
            overview: self.overview,
            ground: tracker.ground,
            layers: tracker.markers.layers,
            cuts: tracker.cuts,
            damage: timeline.damaged_spans(),
            ground_starts: tracker.ground_moves.iter().position(|&moves| moves).map(|picture| stamps[picture].time),
            ground_moves: share(tracker.ground_moves) >= Some(0.5),
            differences,
            matches,
            one_pass: timeline.one_pass,
            warnings: timeline.warnings,
            doubt: timeline.doubt,
        }
    }
}
