//! Timed pictures from a video, an animation file or a folder of numbered images. The only code that decodes.

mod cadence;
mod container;
mod converter;
pub mod excerpt;
mod frames;
mod h264;
mod habits;
mod images;
mod joins;
mod limits;
mod on_change;
pub mod orientation;
pub mod parts;
pub mod picture;
mod pixel_shape;
pub mod sifting;
mod survey;
pub mod timeline;
mod video;
mod webp;

use crate::base::{Error, Millis, Rate, Result, input};
use container::Container;
use excerpt::{Excerpt, Threads, Visitor};
use habits::Habits;
use orientation::Orientation;
use parts::Part;
use std::path::Path;
use timeline::Timeline;
use video::Video;
use webp::Webp;
pub use webp::is_animated as is_animated_webp;

/// A recording that has been opened and found to hold pictures. It can be read any number of times.
pub struct Footage<'a> {
    path: &'a Path,
    source: Source<'a>,
    habits: Habits,
    /// Width and height with square pixels, before any turn. Every picture is delivered at this size.
    pub size: [u32; 2],
    pub orientation: Orientation,
    /// The time between two pictures, as far as it is known before they are read.
    pub declared_frame: Millis,
}

enum Source<'a> {
    Video(Video<'a>),
    Webp(Webp<'a>),
    Images(images::Folder),
}

impl<'a> Source<'a> {
    fn open(path: &'a Path, fps: Option<Rate>) -> Result<(Self, Habits)> {
        if path.is_dir() {
            let folder = images::Folder::open(path, fps)?;
            let habits = Habits { doubt: folder.doubt(), ..Habits::default() };
            Ok((Self::Images(folder), habits))
        } else if webp::is_animated(path) {
            let webp = Webp::open(path)?;
            let habits = Habits::of(&webp.cadence(), fps, |excerpt, visit| webp.read(excerpt, None, visit))?;
            Ok((Self::Webp(webp), habits))
        } else {
            let video = Video::open(path, fps)?;
            let read =
                |excerpt, visit: &mut Visitor| video.read(excerpt, video.start(excerpt, Threads::One), None, visit);
            let habits = Habits::of(&Container::open(path)?.cadence(), fps, read)?;
            Ok((Self::Video(video.overruled(habits.overrule)), habits))
        }
    }
}

impl<'a> Footage<'a> {
    /// `fps` is an image folder's rate, or overrules a video's.
    pub fn open(path: &'a Path, fps: Option<Rate>) -> Result<Self> {
        let (source, habits) = Source::open(path, fps).map_err(|error| error.in_file(path))?;
        let (size, orientation, own_frame) = match &source {
            Source::Video(video) => (video.size, video.orientation, video.declared_frame),
            Source::Webp(webp) => (webp.size, Orientation::NONE, webp.declared_frame()),
            Source::Images(folder) => (folder.size, Orientation::NONE, folder.rate.frame()),
        };
        let declared_frame = fps.map(Rate::frame).or(habits.on_change).unwrap_or(own_frame);
        Ok(Self { path, source, habits, size, orientation, declared_frame })
    }

    /// Where a picture was stored only on change, it is handed on again for each frame that it stayed.
    pub fn read(&self, excerpt: Excerpt, threads: Threads, visit: &mut Visitor) -> Result<Timeline> {
        let stored = |visit: &mut Visitor| match &self.source {
            Source::Video(video) => {
                video.check_declared(excerpt)?;
                video.read(excerpt, video.start(excerpt, threads), None, visit)
            }
            Source::Webp(webp) => webp.read(excerpt, self.habits.overrule, visit),
            Source::Images(folder) => folder.read(excerpt, visit),
        };
        let timeline = match self.habits.on_change {
            Some(frame) => on_change::filled(frame, visit, stored),
            None => stored(visit),
        };
        let mut timeline = timeline.map_err(|error| error.in_file(self.path))?;
        (timeline.doubt, timeline.one_pass) = (self.habits.doubt.clone(), self.habits.one_pass.is_some());
        timeline.warnings.extend(self.habits.one_pass.clone());
        if timeline.stamps.is_empty() {
            let remedy = "give a --from and --to that lie inside the recording";
            return Err(Error::bad_option("no picture lies in the time asked for", remedy).in_file(self.path));
        }
        Ok(timeline)
    }

    /// How long it lasts, if any part of it can be reached without decoding what comes before.
    pub fn length(&self) -> Option<Millis> {
        match &self.source {
            Source::Video(video) => video.seekable_length,
            _ => None,
        }
    }

    /// A time up to `time` that costs little to seek to, where that differs from one time to another.
    pub fn cheap_start(&self, time: Millis) -> Option<Millis> {
        match &self.source {
            Source::Video(video) => video.cheap_start(time),
            _ => None,
        }
    }

    /// The parts of `excerpt`, or none if it is better read whole. By default there is one for each core.
    pub fn parts(&self, excerpt: Excerpt, wanted: Option<usize>) -> Vec<Part<'_>> {
        self.divisible(excerpt).map_or(Vec::new(), |video| parts::of(video, excerpt, wanted))
    }

    /// At least `opening` of `excerpt` and then the rest, if pictures can be left out of the rest.
    pub fn opening_and_rest(&self, excerpt: Excerpt, opening: Millis) -> Option<(Part<'_>, Part<'_>)> {
        parts::opening_and_rest(self.divisible(excerpt)?, excerpt, opening)
    }

    fn divisible(&self, excerpt: Excerpt) -> Option<&Video<'a>> {
        let Source::Video(video) = &self.source else { return None };
        (self.habits.on_change.is_none() && video.check_declared(excerpt).is_ok()).then_some(video)
    }
}

/// BLAKE3 of a video, or of a folder's numbered images and their numbers.
pub fn content_hash(path: &Path) -> Result<String> {
    if !path.is_dir() {
        // So that a huge file which is no video is refused before it is read through.
        if !webp::is_animated(path) {
            Container::open(path).map_err(|error| error.in_file(path))?;
        }
        return input::hash(path);
    }
    let mut hasher = blake3::Hasher::new();
    for (number, image) in images::numbered(path)? {
        input::hash_into(hasher.update(&number.to_le_bytes()), &image)?;
    }
    Ok(hasher.finalize().to_hex().to_string())
}
