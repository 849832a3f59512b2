//! One region of every picture, small and on disk, so that it can be gone over again without decoding or memory.

use crate::base::{Error, Region, Result};
use crate::footage::picture::{Picture, Planar};
use crate::footage::timeline::Stamp;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::SpooledTempFile;

/// Larger regions are scaled down to at most this many pixels.
const PATCH_PIXELS: u32 = 64 * 64;
const KEPT_IN_MEMORY: usize = 1 << 20;

/// A stretch of identical pictures.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub first: usize,
    pub length: usize,
    pub key: bool,
    pub damaged: bool,
}

impl Entry {
    pub fn last(self) -> usize {
        self.first + self.length - 1
    }
}

pub struct PatchStore {
    region: Region,
    scale: u32,
    pub entries: Vec<Entry>,
    latest: Planar,
    /// Locked, because the animations in one store are read at once.
    patches: Mutex<SpooledTempFile>,
}

impl PatchStore {
    pub fn scale_for(region: Region) -> u32 {
        (1..).find(|&scale| region.width.div_ceil(scale) * region.height.div_ceil(scale) <= PATCH_PIXELS).unwrap_or(1)
    }

    pub fn new(region: Region) -> Self {
        let scale = Self::scale_for(region);
        let latest = Planar { size: [region.width, region.height].map(|side| side.div_ceil(scale)), bytes: Vec::new() };
        let patches = Mutex::new(tempfile::spooled_tempfile(KEPT_IN_MEMORY));
        Self { region, scale, entries: Vec::new(), latest, patches }
    }

    pub fn region(&self) -> Region {
        self.region
    }

    pub fn pictures(&self) -> usize {
        self.entries.last().map_or(0, |last| last.last() + 1)
    }

    /// As if its first picture had been there for so many before.
    pub fn led_in(mut self, pictures: usize) -> Self {
        self.entries[0].length += pictures;
        self.entries[1..].iter_mut().for_each(|entry| entry.first += pictures);
        self
    }

    pub fn size(&self) -> [u32; 2] {
        self.latest.size
    }

    pub fn patch_of(&self, picture: &Picture) -> Planar {
        picture.crop(self.region, self.scale)
    }

    pub fn push(&mut self, picture: &Picture, stamp: Stamp) -> Result<()> {
        let patch = self.patch_of(picture);
        match self.entries.last_mut() {
            Some(entry) if entry.damaged == stamp.damaged && patch == self.latest => entry.length += 1,
            entry => {
                let first = entry.map_or(0, |entry| entry.last() + 1);
                self.entries.push(Entry { first, length: 1, key: stamp.key, damaged: stamp.damaged });
                self.file().write_all(&patch.bytes).map_err(scratch_error)?;
                self.latest = patch;
            }
        }
        Ok(())
    }

    /// Carries on with a store that starts on this one's last picture. `None` if they differ on that picture.
    pub fn joined(mut self, next: Self) -> Option<Self> {
        (next.patch(0).ok()? == self.latest).then_some(())?;
        let last = self.entries.last_mut()?;
        let shared = last.last();
        last.length += next.entries[0].length - 1;
        self.entries.extend(next.entries[1..].iter().map(|entry| Entry { first: entry.first + shared, ..*entry }));
        // Reading its first patch has left `next` at the second.
        std::io::copy(&mut *next.file(), &mut *self.file()).ok()?;
        Some(Self { latest: next.latest, ..self })
    }

    fn file(&self) -> MutexGuard<'_, SpooledTempFile> {
        self.patches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn patch(&self, entry: usize) -> Result<Planar> {
        let (mut file, mut bytes) = (self.file(), vec![0; Planar::byte_count(self.size())]);
        file.seek(SeekFrom::Start((entry * bytes.len()) as u64)).map_err(scratch_error)?;
        file.read_exact(&mut bytes).map_err(scratch_error)?;
        Ok(Planar { size: self.size(), bytes })
    }

    /// The part of a patch that `region` of the picture covers, if any.
    pub fn within_patch(&self, region: Region) -> Option<Region> {
        let shared = self.region.overlap(region)?;
        let (x, y) = ((shared.x - self.region.x) / self.scale, (shared.y - self.region.y) / self.scale);
        let (right, bottom) = (shared.right() - self.region.x, shared.bottom() - self.region.y);
        Some([x, y, right.div_ceil(self.scale) - x, bottom.div_ceil(self.scale) - y].into())
    }
}

fn scratch_error(error: std::io::Error) -> Error {
    let cause = format!("a scratch file cannot be kept ({error})");
    Error::io(cause, "free some space there, or point TMPDIR at another folder").in_file(&std::env::temp_dir())
}
