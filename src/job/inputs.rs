//! From paths, options and capture.toml to a [`Job`].

use super::claim::{Assertion, Claim};
use super::folder::{self, FILE_NAME, FolderContents};
use super::recording::Recording;
use super::settings::{self, Settings};
use super::{Job, capture_toml};
use crate::base::{Error, Result, text};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_RECORDINGS: usize = 1000;

#[derive(Clone, Debug)]
pub enum JobInput {
    Path(PathBuf),
    /// A counts or an events CSV that is in no file.
    Table {
        name: String,
        csv: Arc<[u8]>,
    },
}

/// Everything in `paths` as one job. `given` overrides what a capture.toml says, and `claims` follow its claims.
pub fn job(paths: &[PathBuf], given: &Settings, claims: Vec<Claim>) -> Result<Job> {
    job_of(&Vec::from_iter(paths.iter().map(|path| (JobInput::Path(path.clone()), given.clone()))), claims)
}

/// The same, where each input is given settings of its own.
pub fn job_of(inputs: &[(JobInput, Settings)], claims: Vec<Claim>) -> Result<Job> {
    let parts: Vec<Job> = inputs.iter().map(|(input, _)| part(input)).collect::<Result<_>>()?;
    let titles: Vec<&str> = parts.iter().map(|part| part.title.as_str()).collect();
    let title = match titles[..] {
        [first, _, _, _, ..] => format!("{first} and {} more", titles.len() - 1),
        _ => text::list(&titles, "and"),
    };
    let notes: Vec<&str> = parts.iter().filter_map(|part| part.note.as_deref()).collect();
    let note = (!notes.is_empty()).then(|| notes.join("\n\n"));

    let mut whole = Job { title, note, recordings: Vec::new(), claims: Vec::new() };
    for (part, (_, given)) in parts.into_iter().zip(inputs) {
        for mut claim in part.claims {
            if let Assertion::Comparison { original, port, .. } = &mut claim.assertion {
                *original += whole.recordings.len();
                *port += whole.recordings.len();
            }
            whole.claims.push(claim);
        }
        for recording in part.recordings {
            whole.recordings.push(Recording { settings: settings::overridden(recording.settings, given), ..recording });
        }
    }
    whole.claims.extend(claims);
    if whole.recordings.len() > MOST_RECORDINGS {
        return Err(Error::over_limit(
            format!("there are more than {MOST_RECORDINGS} recordings"),
            "analyse fewer at once",
        ));
    }
    whole.recordings.iter().try_for_each(|recording| settings::check(&recording.settings))?;
    tell_apart(&mut whole.recordings);
    whole.mark_compared();
    Ok(whole)
}

/// Numbers the files of one name that lie in different folders.
pub fn tell_apart(recordings: &mut [Recording]) {
    let mut namesakes: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for recording in recordings {
        let paths = namesakes.entry(recording.name.clone()).or_default();
        let nth = paths.iter().position(|path| *path == recording.path).unwrap_or(paths.len());
        paths.extend((nth == paths.len()).then(|| recording.path.clone()));
        recording.name.extend((nth > 0).then(|| format!(" ({})", nth + 1)));
    }
}

/// The one recording that `path` is, or holds.
pub fn recording(path: &Path, given: &Settings) -> Result<Recording> {
    match <[Recording; 1]>::try_from(job(&[path.to_owned()], given, Vec::new())?.recordings) {
        Ok([only]) => Ok(only),
        Err(all) => {
            Err(Error::bad_option(format!("it holds {} recordings", all.len()), "name one of them").in_file(path))
        }
    }
}

fn part(input: &JobInput) -> Result<Job> {
    let path = match input {
        JobInput::Path(path) => path,
        JobInput::Table { name, csv } => {
            let recordings = vec![Recording::in_memory(name.clone(), csv.clone())];
            return Ok(Job { title: name.clone(), note: None, recordings, claims: Vec::new() });
        }
    };
    let as_typed =
        |path: &Path| Recording::new(path.to_string_lossy().into_owned(), path.to_owned(), Settings::default());
    let recordings = if path.is_dir() {
        match folder::contents(path)? {
            FolderContents::Described => return capture_toml::read(&path.join(FILE_NAME)),
            FolderContents::Images => vec![as_typed(path)?],
            FolderContents::Recordings(paths) => paths.iter().map(|path| as_typed(path)).collect::<Result<_>>()?,
        }
    } else if folder::has_extension(path, &["toml"]) {
        return capture_toml::read(path);
    } else {
        vec![as_typed(path)?]
    };
    Ok(Job { title: folder::own_name(path).to_string_lossy().into_owned(), note: None, recordings, claims: Vec::new() })
}
