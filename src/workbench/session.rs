//! The files that were opened or chosen. A request names them by number, and so can reach no other.

use super::reel::Reel;
use crate::analysis::run::{Onward, RunOptions};
use crate::base::{Error, Result, text};
use crate::footage::Footage;
use crate::job::recording::{InputKind, Recording};
use crate::job::settings::Settings;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Clip {
    pub recording: Recording,
    pub reel: Reel,
    /// It came through the browser, which does not say from where.
    pub is_a_copy: bool,
    /// Held while it is analysed, so that a second question waits for the scan that the first has begun.
    pub turn: Mutex<()>,
}

pub struct Session {
    clips: Mutex<Vec<Arc<Clip>>>,
    /// Art, and whatever else was chosen with it.
    files: Mutex<Vec<PathBuf>>,
    /// For each clip that is being read, how far.
    progress: Mutex<BTreeMap<usize, f64>>,
    scratch: tempfile::TempDir,
    cache: PathBuf,
    pub reports: PathBuf,
}

/// A fault in one request must not end the others.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub fn new(clips: Vec<Recording>, cache: Option<PathBuf>, reports: PathBuf) -> Result<Self> {
        let scratch = tempfile::Builder::new()
            .prefix("tickfit-")
            .tempdir()
            .map_err(|error| Error::io(format!("no temporary folder can be made ({error})"), "check TMPDIR"))?;
        let cache = cache.unwrap_or_else(|| scratch.path().join("cache"));
        let session = Self {
            clips: Mutex::default(),
            files: Mutex::default(),
            progress: Mutex::default(),
            scratch,
            cache,
            reports,
        };
        clips.into_iter().try_for_each(|recording| session.add(recording, false).map(drop))?;
        Ok(session)
    }

    fn add(&self, recording: Recording, is_a_copy: bool) -> Result<usize> {
        if recording.kind == InputKind::Csv {
            return Err(
                Error::bad_input("it has no pictures to show", "give it to tickfit analyze").in_file(&recording.path)
            );
        }
        Footage::open(&recording.path, recording.settings.fps)?;
        let mut clips = locked(&self.clips);
        clips.push(Arc::new(Clip { reel: Reel::new(recording.clone()), recording, is_a_copy, turn: Mutex::default() }));
        Ok(clips.len() - 1)
    }

    pub fn clip(&self, number: usize) -> Result<Arc<Clip>> {
        locked(&self.clips)
            .get(number)
            .cloned()
            .ok_or_else(|| Error::bad_option("no such clip was opened", "load the page again"))
    }

    pub fn file(&self, number: usize) -> Result<PathBuf> {
        locked(&self.files)
            .get(number)
            .cloned()
            .ok_or_else(|| Error::bad_option("no such file was chosen", "choose it again"))
    }

    /// With the options that a capture.toml gave each, as they are typed.
    pub fn listed(&self) -> Value {
        let listed = |clip: &Arc<Clip>| {
            let Recording { name, path, settings: Settings { region, at, ignore, ticks, from, to, fps, .. }, .. } =
                &clip.recording;
            let seconds = |time: &Option<crate::base::Millis>| time.map(|time| text::number(time.seconds(), 6));
            json!({
                "name": text::plain(name),
                "length_ms": Footage::open(path, *fps).ok().and_then(|footage| footage.length()),
                "options": {
                    "region": region.map(|region| region.to_string()),
                    "at": at.map(|point| text::commas(&point)),
                    "ticks": ticks.as_deref().map(text::commas),
                    "from": seconds(from),
                    "to": seconds(to),
                },
                "ignore": Vec::from_iter(ignore.iter().map(ToString::to_string)),
            })
        };
        locked(&self.clips).iter().map(listed).collect()
    }

    pub fn progress(&self) -> Value {
        json!(*locked(&self.progress))
    }

    pub fn analysing<T>(&self, number: usize, work: impl FnOnce(RunOptions) -> Result<T>) -> Result<T> {
        let (clip, onward) = (self.clip(number)?, Mutex::new(Onward::default()));
        let _turn = locked(&clip.turn);
        let progress = |_: &str, share: f64| {
            locked(&self.progress).insert(number, locked(&onward).shown(share));
        };
        let outcome = work(RunOptions { cache: Some(&self.cache), progress: &progress });
        locked(&self.progress).remove(&number);
        outcome
    }

    /// Keeps a copy of a file that was chosen in the browser. `name` is `clip:` or `art:` and its own, percent-encoded.
    pub fn take_file(&self, name: &str, contents: &mut impl Read) -> Result<Value> {
        let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
        let is_bare =
            |name: &str| Path::new(name).file_name().is_some_and(|bare| bare == name) && !name.contains(['\\', ':']);
        let (kind, name) = name
            .split_once(':')
            .filter(|parts| is_bare(parts.1))
            .ok_or_else(|| Error::bad_option("that is no file's name", "choose it again"))?;
        // Art shares a folder, since one file of it names another.
        let folder =
            self.scratch.path().join(if kind == "clip" { locked(&self.clips).len().to_string() } else { "art".into() });
        let path = folder.join(name);
        let copied =
            std::fs::create_dir_all(&folder).and_then(|()| std::io::copy(contents, &mut std::fs::File::create(&path)?));
        copied.map_err(|error| {
            Error::io(format!("it cannot be copied ({error})"), "free some space in the temporary folder")
                .in_file(Path::new(name))
        })?;
        if kind == "clip" {
            let added = Recording::new(name.to_owned(), path, Settings::default())
                .and_then(|recording| self.add(recording, true));
            return added.map(Value::from).map_err(|error| error.without_folders());
        }
        let mut files = locked(&self.files);
        files.push(path);
        Ok((files.len() - 1).into())
    }

    /// Requests that are still running keep the session alive past the program's end.
    pub fn clear(&self) {
        let _ = std::fs::remove_dir_all(self.scratch.path());
    }
}
