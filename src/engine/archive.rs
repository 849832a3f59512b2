//! What the games' archives have in common: finding a file by a part of its path, and listing what is inside.

use super::simulation::{Listing, Table};
use crate::base::{Error, Result, text};
use serde_json::json;
use std::path::Path;

/// The terminal shows no more files than this; JSON has them all.
const MOST_LISTED: usize = 100;
/// Nor does it, or an error, show more of a path than this. It is the longest that Windows has.
pub const LONGEST_PATH: usize = 260;

/// What `inspect` is asked of an archive.
#[derive(clap::Args, Debug, Default)]
pub struct Query {
    /// In an archive: list only the paths that contain this
    #[arg(long, value_name = "TEXT")]
    pub find: Option<String>,
    /// In an archive: inspect this file, named by its path or by its stem
    #[arg(long, value_name = "NAME", conflicts_with = "find")]
    pub entry: Option<String>,
}

impl Query {
    pub fn refuse_outside_an_archive(&self, file: &Path) -> Result<()> {
        match self.find.as_ref().or(self.entry.as_ref()) {
            Some(_) => {
                Err(Error::bad_option("it is no archive of named files", "leave out --find and --entry").in_file(file))
            }
            None => Ok(()),
        }
    }
}

/// A file in an archive.
pub struct Listed<'a> {
    pub path: &'a str,
    pub size: u64,
    pub scrambled: bool,
    pub unreadable: bool,
}

impl<'a> Listed<'a> {
    pub fn plain(path: &'a str, size: u64) -> Self {
        Self { path, size, scrambled: false, unreadable: false }
    }
}

/// As paths are compared: the games are Windows programs.
pub fn folded(path: &str) -> String {
    path.to_lowercase().replace('\\', "/")
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['\\', '/']).next().unwrap_or_default()
}

/// `name` folded, and with `extension` if it lacks that.
pub fn with_extension(name: &str, extension: &str) -> String {
    let name = folded(name);
    if name.ends_with(extension) { name } else { name + extension }
}

/// The paths that are the folded `name` or end in it: each one's index, and itself folded.
pub fn ending_in<'a>(paths: impl Iterator<Item = &'a str>, name: &str) -> Vec<(usize, String)> {
    let ending = format!("/{name}");
    paths.map(folded).enumerate().filter(|(_, path)| path == name || path.ends_with(&ending)).collect()
}

/// The path that is `name`, or else the only one that ends in it. `extension` is added if `name` lacks it.
pub fn find<'a>(paths: impl Iterator<Item = &'a str>, name: &str, extension: &str) -> Result<Option<usize>> {
    let name = with_extension(name, extension);
    let found = ending_in(paths, &name);
    match found.iter().find(|each| each.1 == name) {
        None if found.len() > 1 => Err(several_called(&name, &Vec::from_iter(found.iter().map(|it| it.1.as_str())))),
        whole => Ok(whole.or(found.first()).map(|only| only.0)),
    }
}

pub fn several_called(name: &str, paths: &[&str]) -> Error {
    let some = Vec::from_iter(paths.iter().take(6).map(|path| text::shortened(path, LONGEST_PATH)));
    let cause = format!("{} files are called {name}, such as {}", paths.len(), text::list(&some, "and"));
    Error::bad_option(cause, "give the whole path of one")
}

/// A name in an archive as it was typed. In capture.toml it has been joined to that file's folder, as any path is.
pub fn typed_name(path: &Path) -> String {
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir());
    folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path).to_string_lossy().into_owned()
}

pub fn not_inside(name: &str, archive: &Path) -> Error {
    let remedy = format!("search it with: tickfit inspect {} --find TEXT", text::shell_path(archive));
    Error::new(crate::base::ErrorKind::NotFound, format!("it holds no {}", text::quoted(name)), remedy).in_file(archive)
}

pub fn listing<'a>(
    kind: &str,
    title: &str,
    files: impl ExactSizeIterator<Item = Listed<'a>>,
    query: &Query,
) -> Listing {
    let (count, wanted) = (files.len(), query.find.as_deref().map(folded));
    let found =
        Vec::from_iter(files.filter(|file| wanted.as_ref().is_none_or(|wanted| folded(file.path).contains(wanted))));
    let row = |file: &Listed| {
        let path = text::shortened(file.path, LONGEST_PATH);
        vec![file.size.to_string(), if file.unreadable { path + " (cannot be read)" } else { path }]
    };
    let sentence = match found.len() {
        0 if count > 0 => "No path contains that.".into(),
        shown if shown > MOST_LISTED => {
            format!("These are the first {MOST_LISTED} of {shown}; narrow them down with --find TEXT.")
        }
        _ => "Look into one with --entry NAME.".into(),
    };
    // Lists take a tenth of the memory of an object for each file.
    let (paths, sizes): (Vec<_>, Vec<_>) = found.iter().map(|file| (file.path, file.size)).unzip();
    let those = |are: fn(&Listed) -> bool| Vec::from_iter(found.iter().filter(|file| are(file)).map(|file| file.path));
    Listing {
        title: format!("{title}, {}", text::count(count, "file")),
        table: Table::new(&["bytes", "path"], found.iter().take(MOST_LISTED).map(row)),
        sentences: vec![sentence],
        json: json!({
            "kind": kind, "files": count, "paths": paths, "sizes": sizes,
            "scrambled": those(|file| file.scrambled), "unreadable": those(|file| file.unreadable),
        }),
    }
}
