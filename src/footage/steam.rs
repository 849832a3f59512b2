//! A recording of Steam's: a folder in which an opening file and then each chunk, in order, make a fragmented MP4.
//!
//! Its session.mpd is not read, since that may name chunks that were deleted, or only the first few.

use crate::base::{Error, Result, input};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// Stream 0 is the picture.
const OPENING: &str = "init-stream0.m4s";
/// A chunk has a handful. More than this many boxes are damage.
const MOST_BOXES: usize = 10_000;

/// The folders of chunks that `folder` is, or that it holds as a saved clip does.
pub fn sessions(folder: &Path) -> Vec<PathBuf> {
    let is_session = |folder: &PathBuf| folder.join(OPENING).is_file();
    let inside = folder.join("video").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found = Vec::from_iter([folder.to_owned()].into_iter().chain(inside).filter(is_session));
    found.sort();
    found
}

pub fn is_recording(path: &Path) -> bool {
    !sessions(path).is_empty()
}

/// The picture's files, read as one.
pub struct Joined {
    /// Each file, with where it ends in the whole.
    parts: Vec<(PathBuf, u64)>,
    position: u64,
    /// The part that was last read.
    open: Option<(usize, File)>,
}

impl Joined {
    pub fn open(folder: &Path) -> Result<Self> {
        let [session] = <[PathBuf; 1]>::try_from(sessions(folder))
            .map_err(|_| Error::bad_input("it holds several of Steam's recordings", "name one in its video folder"))?;
        let mut chunks = Vec::new();
        for entry in session.read_dir().map_err(|error| Error::reading(&session, &error))? {
            let path = entry.map_err(|error| Error::reading(&session, &error))?.path();
            chunks.extend(chunk_number(&path).map(|number| (number, path)));
        }
        chunks.sort();
        // One that is cut short would put all after it out of step. Left out, it is a gap in time.
        let last = chunks.pop().filter(|last| input::file_size(&last.1).is_ok());
        chunks.retain(|chunk| input::open(&chunk.1).is_ok_and(|mut file| is_whole(&mut file).unwrap_or(false)));
        chunks.extend(last);
        if chunks.is_empty() {
            let cause = "it is a recording of Steam's with no chunk of video left";
            return Err(Error::bad_input(cause, "save the clip in Steam, and copy its whole folder"));
        }
        let (mut parts, mut end) = (Vec::new(), 0);
        for path in [session.join(OPENING)].into_iter().chain(chunks.into_iter().map(|chunk| chunk.1)) {
            end += input::file_size(&path)?;
            parts.push((path, end));
        }
        Ok(Self { parts, position: 0, open: None })
    }

    /// BLAKE3, in hex.
    pub fn hash(&self) -> Result<String> {
        let mut hasher = blake3::Hasher::new();
        self.parts.iter().try_for_each(|part| input::hash_into(&mut hasher, &part.0))?;
        Ok(hasher.finalize().to_hex().to_string())
    }
}

fn chunk_number(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_prefix("chunk-stream0-")?.strip_suffix(".m4s")?.parse().ok()
}

/// Whether its last box ends just where it does.
fn is_whole(chunk: &mut (impl Read + Seek)) -> io::Result<bool> {
    let (length, mut end) = (chunk.seek(SeekFrom::End(0))?, 0);
    for _ in 0..MOST_BOXES {
        if end >= length {
            break;
        }
        let (mut size, mut long) = ([0; 4], [0; 12]);
        chunk.seek(SeekFrom::Start(end))?;
        chunk.read_exact(&mut size)?;
        end = end.saturating_add(match u32::from_be_bytes(size) {
            1 => chunk
                .read_exact(&mut long)
                .map(|()| long[4..].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))?,
            size => size.into(),
        });
    }
    Ok(end == length)
}

impl Read for Joined {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let index = self.parts.partition_point(|part| part.1 <= self.position);
        let Some((path, end)) = self.parts.get(index) else { return Ok(0) };
        let start = index.checked_sub(1).map_or(0, |before| self.parts[before].1);
        let file = match self.open.take().filter(|open| open.0 == index) {
            Some((_, file)) => file,
            None => File::open(path)?,
        };
        let file = &mut self.open.insert((index, file)).1;
        file.seek(SeekFrom::Start(self.position - start))?;
        let count = file.take(end - self.position).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Joined {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.parts.last().and_then(|last| last.1.checked_add_signed(offset)),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

#[cfg(fuzzing)]
pub fn fuzz(bytes: &[u8]) {
    let _ = is_whole(&mut io::Cursor::new(bytes));
}
