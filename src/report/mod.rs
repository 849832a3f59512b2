//! Findings as people and scripts read them.

pub mod case;
pub mod comparison;
mod figures;
pub mod json;
pub mod motion;
pub mod names;
pub mod no_period;
mod page;
pub mod picture;
mod player;
pub mod plot;
pub mod posting;
mod stills;
pub mod suite;
pub mod summary;
pub mod video;
pub mod wording;

pub use names::{command, compare_command};

use crate::analysis::compare::Comparison;
use crate::analysis::findings::Findings;
use crate::base::output::{self, NamedFile};
use crate::base::{Error, Result};
use crate::timing::csv;
use comparison::Compared;
use figures::Figures;
use names::numbered;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// Comparisons past this many get no page of their own.
const MOST_COMPARED: usize = 8;

/// Writes index.html, result.json, summary.md, the events and the plots. `command` is what reproduces them.
/// With `is_listed`, the page links to the index in the folder above.
pub fn write(
    folder: &Path,
    findings: &Findings,
    comparisons: &[Comparison],
    command: &str,
    is_listed: bool,
) -> Result<()> {
    refuse_to_replace_an_input(folder, findings)?;
    if let Some(only) = only_comparison(findings, comparisons) {
        let files =
            [data_files(findings), Compared::new(only).files("", &findings.claims, command, is_listed)?].concat();
        return output::write_folder(folder, "report", &files);
    }
    let pages = (1..)
        .zip(comparisons.iter().take(MOST_COMPARED))
        .map(|(nth, each)| Compared::new(each).files(&format!("-{nth}"), &[], command, is_listed));
    let pages = pages.collect::<Result<Vec<_>>>()?.concat();
    let (figures, data) = rayon::join(|| Figures::new(findings), || data_files(findings));
    let figures = figures?;
    let names: Vec<&str> = data
        .iter()
        .chain(pages.iter().filter(|file| file.0.ends_with(".html")))
        .map(|(name, _)| name.as_str())
        .collect();
    let markdown = case::markdown(findings, command);
    let page = page::render(findings, &figures, &names, command, &markdown, is_listed)?;
    let texts = [("summary.md", markdown), ("index.html", page)];
    // The page goes last, and stands alone, so that an interrupted run leaves the last one whole.
    let files = figures
        .into_files()
        .chain(data)
        .chain(pages)
        .chain(texts.map(|(name, text)| (name.to_owned(), text.into_bytes())));
    output::write_folder(folder, "report", &files.collect::<Vec<_>>())
}

/// The comparison that every claim is about, if there is one. A period of its two sides together means nothing.
pub fn only_comparison<'a>(findings: &Findings, comparisons: &'a [Comparison]) -> Option<&'a Comparison> {
    comparisons.first().filter(|_| comparisons.len() == findings.claims.len() && findings.recordings.len() == 2)
}

fn data_files(findings: &Findings) -> Vec<NamedFile> {
    let timed = findings.recordings.iter().enumerate().filter(|(_, found)| !found.observation.changes.is_empty());
    let events = timed.map(|(index, found)| {
        let name = numbered("events", index, findings.recordings.len()) + ".csv";
        (name, csv::events_csv(&found.observation).into_bytes())
    });
    std::iter::once(("result.json".to_owned(), json::result(findings).into_bytes())).chain(events).collect()
}

fn refuse_to_replace_an_input(folder: &Path, findings: &Findings) -> Result<()> {
    let mut inputs = findings.recordings.iter().map(|found| &found.recording.path);
    let is_replaced = |input: &&PathBuf| {
        let (Ok(input), Ok(folder)) = (input.canonicalize(), folder.canonicalize()) else { return false };
        input.parent() == Some(&folder) && output::written_in(&folder).contains(&input)
    };
    match inputs.find(is_replaced) {
        Some(input) => Err(Error::io("the new report would replace this input", "choose another --out").in_file(input)),
        None => Ok(()),
    }
}

/// A report's folder that tickfit named itself. If other `inputs` of that name have it, this one's name ends in a hash.
pub fn subfolder(parent: &Path, name: impl AsRef<Path>, inputs: &[impl AsRef<Path>]) -> Result<PathBuf> {
    // From beside the reports, so that a project can be moved with them.
    let home =
        std::path::absolute(parent).ok().and_then(|parent| parent.parent()?.canonicalize().ok()).unwrap_or_default();
    let mut hasher = blake3::Hasher::new();
    for input in inputs {
        let input = input.as_ref().canonicalize().unwrap_or_else(|_| input.as_ref().to_owned());
        let input = input.parent().filter(|_| input.ends_with(crate::job::folder::FILE_NAME)).unwrap_or(&input);
        hasher.update(input.strip_prefix(&home).unwrap_or(input).as_os_str().as_encoded_bytes()).update(b"\0");
    }
    let (owner, mut name) = (format!("{:.6}", hasher.finalize().to_hex()), name.as_ref().as_os_str().to_owned());
    loop {
        let folder = parent.join(folder_name(&name));
        // Nobody asked for output to go where a link leads.
        if folder.is_symlink() {
            return Err(
                Error::io("it is a link to somewhere else", "remove it, or choose another --out").in_file(&folder)
            );
        }
        if output::claim_folder(&folder, &owner)? {
            return Ok(folder);
        }
        name.push(format!("-{owner}"));
    }
}

/// `name`, or if no file system would take that, its start and a hash that keeps it apart from others.
fn folder_name(name: &OsStr) -> OsString {
    /// Most count bytes, of which a Korean letter takes three.
    const LONGEST_NAME: usize = 255;
    if name.len() <= LONGEST_NAME {
        return name.to_owned();
    }
    let (words, ending) = (name.to_string_lossy(), format!("-{:.8}", blake3::hash(name.as_encoded_bytes()).to_hex()));
    format!("{}{ending}", &words[..words.floor_char_boundary(LONGEST_NAME - ending.len())]).into()
}
