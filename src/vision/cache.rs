//! Scans kept in a folder. It only ever saves time: whatever goes wrong here is a miss.

use super::index::Index;
use super::scan::{self, Progress, Scope};
use crate::base::Result;
use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MAX_BYTES: u64 = 256 << 20;
const EXTENSION: &str = "survey";

/// The index of a recording whose content has `hash`: from the cache in `folder`, or else from a scan that is kept there.
pub fn index(path: &Path, scope: Scope, hash: &str, folder: Option<&Path>, progress: Progress) -> Result<Index> {
    let slot = folder.map(|folder| Slot::new(folder, hash, scope));
    if let Some(index) = slot.as_ref().and_then(Slot::load) {
        return Ok(index);
    }
    let index = scan::index(path, scope, progress)?;
    if let Some(slot) = slot {
        slot.store(&index);
    }
    Ok(index)
}

struct Slot {
    key: blake3::Hash,
    path: PathBuf,
}

impl Slot {
    fn new(folder: &Path, content_hash: &str, scope: Scope) -> Self {
        // Two builds of one version share entries only if they read a recording by the same code.
        let detector = (env!("CARGO_PKG_VERSION"), env!("DETECTOR_HASH"), ffmpeg_next::codec::version());
        let key = blake3::hash(format!("{content_hash} {detector:?} {scope:?}").as_bytes());
        Self { key, path: folder.join(format!("{}.{EXTENSION}", key.to_hex())) }
    }

    /// Keyed, so that a sound entry under the wrong name fails too.
    fn seal(&self, body: impl Read) -> Option<blake3::Hash> {
        Some(blake3::Hasher::new_keyed(self.key.as_bytes()).update_reader(body).ok()?.finalize())
    }

    fn load(&self) -> Option<Index> {
        self.path.metadata().ok().filter(|entry| entry.is_file() && entry.len() <= MAX_BYTES)?;
        let bytes = fs::read(&self.path).ok()?;
        let (body, seal) = bytes.split_last_chunk::<32>()?;
        (self.seal(body)? == *seal).then_some(())?;
        // Eviction goes by when an entry was last used.
        let _ = File::options().write(true).open(&self.path).and_then(|file| file.set_modified(SystemTime::now()));
        serde_json::from_slice(body).ok()
    }

    fn store(&self, index: &Index) -> Option<()> {
        let folder = self.path.parent()?;
        fs::create_dir_all(folder).ok()?;
        // With the same extension, so that one left by a run that was killed is evicted in its turn.
        let mut file = tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(folder).ok()?;
        // Straight to the file, since a long recording's text takes more memory than its index.
        let mut body = BufWriter::new(&mut file);
        serde_json::to_writer(&mut body, index).ok()?;
        body.into_inner().ok()?.rewind().ok()?;
        let seal = self.seal(&mut file)?;
        file.write_all(seal.as_bytes()).ok()?;
        file.persist(&self.path).ok()?;
        evict(folder, MAX_BYTES)
    }
}

/// Removes the entries that were used longest ago, down to `most` bytes.
fn evict(folder: &Path, most: u64) -> Option<()> {
    let described = |path: PathBuf| {
        let metadata =
            path.metadata().ok().filter(|_| path.extension().is_some_and(|extension| extension == EXTENSION))?;
        Some((metadata.modified().ok()?, metadata.len(), path))
    };
    let mut entries: Vec<_> = folder.read_dir().ok()?.filter_map(|entry| described(entry.ok()?.path())).collect();
    entries.sort();
    let mut kept = 0;
    for (_, bytes, path) in entries.into_iter().rev() {
        kept += bytes;
        if kept > most {
            let _ = fs::remove_file(path);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn eviction_keeps_the_latest_entries_and_every_other_file() {
        let folder = tempfile::tempdir().unwrap();
        for (age, name) in [(40, "notes.txt"), (30, "old.survey"), (20, "recent.survey"), (10, "latest.survey")] {
            let mut file = File::create(folder.path().join(name)).unwrap();
            file.write_all(&[0; 100]).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        evict(folder.path(), 250);
        let left =
            ["notes.txt", "old.survey", "recent.survey", "latest.survey"].map(|name| folder.path().join(name).exists());
        assert_eq!(left, [true, false, true, true]);
    }
}
