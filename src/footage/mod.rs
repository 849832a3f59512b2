//! Timed pictures from a video or a folder of numbered images.

mod container;
mod images;
mod parts;
mod picture;
mod timeline;
mod turn;
mod video;

pub use picture::{Picture, Planar, Plane};
pub use timeline::{Stamp, Timeline};
pub use turn::Turn;

use crate::error::{Error, Result};
use crate::job::{Kind, Recording};
use crate::time::{Millis, Rate};
use std::path::Path;

/// Above 8K in either direction.
const MAX_SIDE: u32 = 10_240;
const MAX_PIXELS: u64 = 8192 * 5120;
/// Over nine hours at 60 FPS.
const MAX_PICTURES: usize = 2_000_000;

/// The part of a recording to read.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt {
    pub from: Option<Millis>,
    pub to: Option<Millis>,
}

/// How many threads a video's decoder has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    One,
    Many,
}

/// Takes each picture in turn, with its stamp and the share of the excerpt that is read.
pub type Visitor<'a> = dyn FnMut(&Picture, Stamp, f64) -> Result<()> + 'a;

/// A recording that has been opened and found to hold pictures. It can be read any number of times.
pub struct Footage<'a> {
    path: &'a Path,
    source: Source,
    fps: Option<Rate>,
    /// Width and height as stored. Every picture is delivered at this size.
    pub size: [u32; 2],
    pub turn: Turn,
    /// The time between two pictures, as far as it is known before they are read.
    pub declared_frame: Millis,
}

enum Source {
    /// `origin` is the first picture's timestamp. The length is given only where seeking is exact.
    Video {
        origin: i64,
        seekable_length: Option<Millis>,
    },
    Images(images::Folder),
}

impl<'a> Footage<'a> {
    pub fn open(recording: &'a Recording) -> Result<Self> {
        let (path, fps) = (recording.path.as_path(), recording.settings.fps);
        let opened = match recording.kind {
            Kind::Images => images::Folder::open(path, fps).map(|folder| {
                let (size, declared_frame) = (folder.size, folder.rate.frame());
                Self { path, fps, size, turn: Turn::NONE, declared_frame, source: Source::Images(folder) }
            }),
            _ => video::open(path, fps),
        };
        opened.map_err(|error| error.in_file(path))
    }

    pub fn read(&self, excerpt: Excerpt, threads: Threads, visit: &mut Visitor) -> Result<Timeline> {
        let timeline = match &self.source {
            Source::Video { origin, .. } => {
                video::read(self, *origin, excerpt, video::Start::of(self, excerpt, threads), visit)
            }
            Source::Images(folder) => folder.read(excerpt, visit),
        };
        let timeline = timeline.map_err(|error| error.in_file(self.path))?;
        if timeline.stamps.is_empty() {
            let remedy = "give a --from and --to that lie inside the recording";
            return Err(Error::new("no picture lies in the time asked for", remedy).in_file(self.path));
        }
        Ok(timeline)
    }
}

/// BLAKE3 of a file, or of a folder's numbered images and their numbers.
pub fn content_hash(recording: &Recording) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    let add = |hasher: &mut blake3::Hasher, path: &Path| -> Result<()> {
        hasher.update_reader(crate::input::open(path)?).map_err(|error| Error::reading(path, &error))?;
        Ok(())
    };
    if recording.kind == Kind::Images {
        for (number, path) in images::numbered(&recording.path)? {
            hasher.update(&number.to_le_bytes());
            add(&mut hasher, &path)?;
        }
    } else {
        if recording.kind == Kind::Video {
            // So that a huge file which is no video is refused before it is read through.
            container::Container::open(&recording.path).map_err(|error| error.in_file(&recording.path))?;
        }
        add(&mut hasher, &recording.path)?;
    }
    Ok(hasher.finalize().to_hex().to_string())
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn check_size([width, height]: [u32; 2]) -> Result<()> {
    if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        let cause = format!("its pictures are {width} x {height}, past the limit of 8192 x 5120 pixels");
        return Err(Error::new(cause, "crop it or scale it down"));
    }
    Ok(())
}
