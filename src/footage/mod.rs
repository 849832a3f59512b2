//! Timed pictures from a video, an animation file or a folder of numbered images. The only code that decodes.

mod blanks;
mod cadence;
mod container;
mod converter;
pub mod encoder;
pub mod excerpt;
mod frames;
mod gif_delays;
mod images;
mod joins;
mod limits;
mod on_change;
pub mod orientation;
mod parts;
pub mod picture;
mod pixel_shape;
pub mod steam;
mod survey;
mod timekeeping;
pub mod timeline;
mod video;
mod webp;

use crate::base::{Error, Millis, Rate, Result, input, text};
use container::Container;
use excerpt::{Excerpt, Threads, Visitor};
use orientation::Orientation;
use std::path::Path;
use timekeeping::Timekeeping;
use timeline::Timeline;
use video::Video;
use webp::Webp;
pub use webp::is_animated as is_animated_webp;

/// A recording that has been opened and found to hold pictures. It can be read any number of times.
pub struct Footage<'a> {
    path: &'a Path,
    source: Source<'a>,
    timekeeping: Timekeeping,
    /// The rate that it was taken at, if it says that it plays at another.
    slowed: Option<Rate>,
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
    fn open(path: &'a Path, fps: Option<Rate>) -> Result<(Self, Timekeeping)> {
        if path.is_dir() && !steam::is_recording(path) {
            let folder = images::Folder::open(path, fps)?;
            let timekeeping = Timekeeping { doubt: folder.doubt(), ..Timekeeping::default() };
            Ok((Self::Images(folder), timekeeping))
        } else if webp::is_animated(path) {
            let webp = Webp::open(path)?;
            let timekeeping = Timekeeping::new(&webp.cadence(), fps, |excerpt, visit| webp.read(excerpt, None, visit))?;
            Ok((Self::Webp(webp), timekeeping))
        } else {
            let video = Video::open(path, fps)?;
            let read = |excerpt, visit: &mut Visitor| video.read(excerpt, Threads::One, visit);
            let timekeeping = Timekeeping::new(&Container::open(path)?.cadence(), fps, read)?;
            Ok((Self::Video(video.overruled(timekeeping.overrule)), timekeeping))
        }
    }
}

impl<'a> Footage<'a> {
    /// `fps` is an image folder's rate, or overrules a video's.
    pub fn open(path: &'a Path, fps: Option<Rate>) -> Result<Self> {
        let slowed = fps.is_none().then(|| Container::open(path).ok()?.slow_motion_rate()).flatten();
        let fps = fps.or(slowed);
        let (source, timekeeping) = Source::open(path, fps).map_err(|error| error.in_file(path))?;
        let (size, orientation, own_frame) = match &source {
            Source::Video(video) => (video.size, video.orientation, video.declared_frame),
            Source::Webp(webp) => (webp.size, Orientation::NONE, webp.declared_frame()),
            Source::Images(folder) => (folder.size, Orientation::NONE, folder.rate.frame()),
        };
        let declared_frame = fps.map(Rate::frame).or(timekeeping.on_change).unwrap_or(own_frame);
        Ok(Self { path, source, slowed, timekeeping, size, orientation, declared_frame })
    }

    /// Where a picture was stored only on change, it is handed on again for each frame that it stayed.
    pub fn read(&self, excerpt: Excerpt, threads: Threads, visit: &mut Visitor) -> Result<Timeline> {
        let in_one_piece = || Error::internal("the recording cannot be read in parts");
        let stored = |visit: &mut Visitor| match &self.source {
            Source::Video(video) => {
                video.check_declared(excerpt)?;
                let Threads::Apart(area) = threads else { return video.read(excerpt, threads, visit) };
                parts::read(video, excerpt, &parts::starts(video, excerpt, area).ok_or_else(in_one_piece)?, area, visit)
            }
            _ if matches!(threads, Threads::Apart(_)) => Err(in_one_piece()),
            Source::Webp(webp) => webp.read(excerpt, self.timekeeping.overrule, visit),
            Source::Images(folder) => folder.read(excerpt, visit),
        };
        let timeline = match self.timekeeping.on_change {
            Some(frame) => on_change::filled(frame, visit, stored),
            None => blanks::left_out(visit, stored),
        };
        let mut timeline = timeline.map_err(|error| error.in_file(self.path))?;
        (timeline.doubt, timeline.one_pass) = (self.timekeeping.doubt.clone(), self.timekeeping.one_pass.is_some());
        timeline.warnings.extend(self.timekeeping.one_pass.clone());
        timeline.warnings.extend(self.slowed.map(|rate| {
            format!(
                "The file says that it was taken at {} FPS and plays at another rate. Times are as it was taken.",
                text::rate(rate)
            )
        }));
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
}

/// BLAKE3 of a video, or of a folder's numbered images and their numbers.
pub fn content_hash(path: &Path) -> Result<String> {
    if steam::is_recording(path) {
        return steam::Joined::open(path).map_err(|error| error.in_file(path))?.hash();
    }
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
