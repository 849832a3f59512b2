//! What a folder is: a capture folder, a run of numbered images, or a tree of capture folders.

use crate::base::{Error, Result, output};
use crate::footage::{self, steam};
use crate::timing::csv;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "capture.toml";

pub const TABLES: &[&str] = &["csv", "tsv", "txt"];
const VIDEOS: &[&str] = &["mp4", "m4v", "mov", "mkv", "webm", "avi", "flv", "ts", "m2ts", "mts", "gif", "apng"];
const IMAGES: &[&str] = &["png", "jpg", "jpeg", "bmp"];
/// Fewer numbered images than this, beside a video, are screenshots and not a recording.
const FEWEST_IMAGES_AMONG_OTHERS: usize = 20;

pub enum FolderContents {
    /// It has a capture.toml.
    Described,
    Images,
    /// Never empty.
    Recordings(Vec<PathBuf>),
}

pub fn contents(folder: &Path) -> Result<FolderContents> {
    if is_described(folder) { Ok(FolderContents::Described) } else { loose_contents(folder) }
}

/// What the folder would be without its capture.toml.
pub fn loose_contents(folder: &Path) -> Result<FolderContents> {
    let (entries, sessions) = (entries(folder)?, steam::sessions(folder));
    let is_recording = |path: &&PathBuf| match path.is_dir() {
        true => {
            !is_described(path)
                && (steam::sessions(path).len() == 1
                    || self::entries(path).is_ok_and(|inner| numbered_images(&inner) >= FEWEST_IMAGES_AMONG_OTHERS))
        }
        false if has_extension(path, &["webp"]) => footage::is_animated_webp(path),
        false => has_extension(path, VIDEOS) || has_extension(path, TABLES) && csv::has_header(path),
    };
    let ours = output::written_in(folder);
    let mut recordings: Vec<PathBuf> =
        entries.iter().filter(|path| !ours.contains(path)).filter(is_recording).cloned().collect();
    recordings.extend(if sessions.len() == 1 { vec![folder.to_owned()] } else { sessions });
    match numbered_images(&entries) {
        images if images >= FEWEST_IMAGES_AMONG_OTHERS || images >= 2 && recordings.is_empty() => {
            Ok(FolderContents::Images)
        }
        _ if !recordings.is_empty() => Ok(FolderContents::Recordings(recordings)),
        _ if entries.iter().any(|path| is_described(path)) => {
            let remedy = "name one of them, or run them all with tickfit verify";
            Err(Error::bad_input("it holds capture folders, and no recording of its own", remedy).in_file(folder))
        }
        _ => {
            let cause = "it holds no capture.toml, video, numbered images or CSV of counts or events";
            Err(Error::bad_input(cause, "put a recording in it, or name another folder").in_file(folder))
        }
    }
}

/// Every folder at or under `root` that has a capture.toml, and every one that could not be searched.
pub fn described_under(root: &Path) -> Vec<(PathBuf, Result<()>)> {
    let (mut found, mut seen, mut waiting) = (Vec::new(), HashSet::new(), vec![root.to_owned()]);
    while let Some(folder) = waiting.pop() {
        if !seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
            continue;
        }
        match entries(&folder) {
            Ok(entries) => {
                // A link is followed only to a capture folder, so that a search cannot wander over the whole disk.
                let is_searched = |path: &PathBuf| path.is_dir() && (!path.is_symlink() || is_described(path));
                waiting.extend(entries.into_iter().rev().filter(is_searched));
                found.extend(is_described(&folder).then_some((folder, Ok(()))));
            }
            Err(error) => found.push((folder, Err(error))),
        }
    }
    found
}

fn is_described(folder: &Path) -> bool {
    folder.join(FILE_NAME).symlink_metadata().is_ok()
}

/// In natural order, without hidden files.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = std::fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let listed = listed.map_err(|error| Error::reading(folder, &error))?;
    let visible = listed.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = visible.map(std::fs::DirEntry::path).collect();
    paths.sort_by(|a, b| alphanumeric_sort::compare_str(a.to_string_lossy(), b.to_string_lossy()).then(a.cmp(b)));
    Ok(paths)
}

fn numbered_images(entries: &[PathBuf]) -> usize {
    let is_numbered =
        |path: &Path| path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().iter().any(u8::is_ascii_digit));
    entries.iter().filter(|path| has_extension(path, IMAGES) && is_numbered(path)).count()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// The last part of a path, which for `.` or `..` is the name of the folder meant.
pub fn own_name(path: &Path) -> OsString {
    let resolved = || Path::new(".").join(path).canonicalize().ok()?.file_name().map(OsString::from);
    path.file_name().map(OsString::from).or_else(resolved).unwrap_or_else(|| "capture".into())
}
