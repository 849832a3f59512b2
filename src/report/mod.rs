//! Findings as people and scripts read them.

pub mod comparison;
mod exhibit;
pub mod json;
mod page;
mod picture;
pub mod plot;
pub mod suite;
pub mod summary;
pub mod wording;

use crate::error::{Error, Result};
use crate::findings::Findings;
use crate::output::{self, NamedFile};
use crate::{table, text};
use exhibit::Exhibits;
use std::path::{Path, PathBuf};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Writes index.html, result.json, the events and the plots. `command` is what reproduces them.
pub fn write(folder: &Path, findings: &Findings, command: &str) -> Result<()> {
    refuse_to_replace_an_input(folder, findings)?;
    let (exhibits, data) = rayon::join(|| Exhibits::of(findings), || data_files(findings));
    let names: Vec<&str> = data.iter().map(|(name, _)| name.as_str()).collect();
    let page = page::of(findings, &exhibits, &names, command)?;
    // The page goes last, and stands alone, so that an interrupted run leaves the last one whole.
    let files = exhibits.into_files().chain(data).chain([("index.html".to_owned(), page.into_bytes())]);
    output::write_folder(folder, "report", &files.collect::<Vec<_>>())
}

fn data_files(findings: &Findings) -> Vec<NamedFile> {
    let timed = findings.recordings.iter().enumerate().filter(|(_, found)| !found.observation.changes.is_empty());
    let events = timed.map(|(index, found)| {
        let name = numbered("events", index, findings.recordings.len()) + ".csv";
        (name, table::events_csv(&found.observation).into_bytes())
    });
    std::iter::once(("result.json".to_owned(), json::result(findings).into_bytes())).chain(events).collect()
}

/// A file's stem: numbered from 1, unless it is the only one.
fn numbered(stem: &str, index: usize, count: usize) -> String {
    if count == 1 { stem.to_owned() } else { format!("{stem}-{}", index + 1) }
}

fn refuse_to_replace_an_input(folder: &Path, findings: &Findings) -> Result<()> {
    let mut inputs = findings.recordings.iter().map(|found| &found.recording.path);
    let is_replaced = |input: &&PathBuf| {
        let (Ok(input), Ok(folder)) = (input.canonicalize(), folder.canonicalize()) else { return false };
        input.parent() == Some(&folder) && output::written_in(&folder).contains(&input)
    };
    match inputs.find(is_replaced) {
        Some(input) => {
            Err(Error::new("the new report would replace this input", "choose another --out").in_file(input))
        }
        None => Ok(()),
    }
}

/// A report's folder that tickfit named itself. If it is a link, nobody asked for output to go where that leads.
pub fn subfolder(parent: &Path, name: impl AsRef<Path>) -> Result<PathBuf> {
    let folder = parent.join(name);
    if folder.is_symlink() {
        return Err(Error::new("it is a link to somewhere else", "remove it, or choose another --out").in_file(&folder));
    }
    Ok(folder)
}

pub fn command(paths: &[PathBuf], flags: Vec<String>) -> String {
    let words: Vec<String> = paths.iter().map(|path| text::shell_path(path)).chain(flags).collect();
    format!("tickfit analyze {}", words.join(" "))
}
