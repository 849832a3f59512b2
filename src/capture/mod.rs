//! From paths, options and capture.toml to a [`Job`].

mod fields;
mod file;
pub mod folder;
pub mod settings;

use crate::error::{Error, Result};
use crate::job::{Claim, Job, Kind, Recording, Settings, Subject};
use crate::time::Millis;
use crate::{input, text, values};
use folder::Contents;
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "capture.toml";
const MOST_RECORDINGS: usize = 1000;

/// Everything in `paths` as one job. `given` overrides what a capture.toml says, and `claims` follow its claims.
pub fn job(paths: &[PathBuf], given: &Settings, claims: Vec<Claim>) -> Result<Job> {
    let parts: Vec<Job> = paths.iter().map(|path| part(path)).collect::<Result<_>>()?;
    let titles: Vec<&str> = parts.iter().map(|part| part.title.as_str()).collect();
    let title = match titles[..] {
        [first, _, _, _, ..] => format!("{first} and {} more", titles.len() - 1),
        _ => text::list(&titles, "and"),
    };
    let notes: Vec<&str> = parts.iter().filter_map(|part| part.note.as_deref()).collect();
    let note = (!notes.is_empty()).then(|| notes.join("\n\n"));

    let mut whole = Job { title, note, recordings: Vec::new(), claims: Vec::new() };
    for part in parts {
        for mut claim in part.claims {
            if let Subject::Comparison { original, port, .. } = &mut claim.subject {
                *original += whole.recordings.len();
                *port += whole.recordings.len();
            }
            whole.claims.push(claim);
        }
        whole.recordings.extend(part.recordings);
    }
    whole.claims.extend(claims);
    if whole.recordings.len() > MOST_RECORDINGS {
        return Err(Error::new(format!("there are more than {MOST_RECORDINGS} recordings"), "analyse fewer at once"));
    }
    for recording in &mut whole.recordings {
        recording.settings = settings::overridden(&recording.settings, given);
        settings::check(&recording.settings)?;
    }
    Ok(whole)
}

/// The one recording that `path` is, or holds.
pub fn recording(path: &Path, given: &Settings) -> Result<Recording> {
    match <[Recording; 1]>::try_from(job(&[path.to_owned()], given, Vec::new())?.recordings) {
        Ok([only]) => Ok(only),
        Err(all) => Err(Error::new(format!("it holds {} recordings", all.len()), "name one of them").in_file(path)),
    }
}

/// A claim as `--claim` takes it.
pub fn period_claim(typed: &str) -> values::Parsed<Claim> {
    let subject = Subject::Period { period: values::period(typed)?, tolerance: Millis(0.0) };
    Ok(Claim { name: values::period_name(typed), subject, expect: None })
}

fn part(path: &Path) -> Result<Job> {
    let as_typed = |path: &Path| single(path.to_string_lossy().into_owned(), path.to_owned(), Settings::default());
    let recordings = if path.is_dir() {
        match folder::contents(path)? {
            Contents::Described => return file::read(&path.join(FILE_NAME)),
            Contents::Images => vec![as_typed(path)?],
            Contents::Recordings(paths) => paths.iter().map(|path| as_typed(path)).collect::<Result<_>>()?,
        }
    } else if folder::has_extension(path, &["toml"]) {
        return file::read(path);
    } else {
        vec![as_typed(path)?]
    };
    Ok(Job { title: folder::own_name(path).to_string_lossy().into_owned(), note: None, recordings, claims: Vec::new() })
}

fn single(name: String, path: PathBuf, settings: Settings) -> Result<Recording> {
    let kind = if path.is_dir() {
        Kind::Images
    } else if name.contains("://") && !path.exists() {
        return Err(Error::new("tickfit opens no URLs", "download the recording, and name the file").in_file(&path));
    } else {
        input::file_size(&path)?;
        if folder::has_extension(&path, folder::TABLES) { Kind::Table } else { Kind::Video }
    };
    Ok(Recording { name, path, kind, settings })
}
