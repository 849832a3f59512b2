//! A client's folder: the archives that its DATA.INI names, and the loose files that go before them.

use crate::base::input::{self, MEBIBYTE};
use crate::base::{Error, Result, text};
use crate::engine::bytes::has_extension;
use encoding_rs::{EUC_KR, UTF_8, WINDOWS_1252};
use ini::Ini;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The game itself reads ten.
const MOST_ARCHIVES: usize = 32;
const MOST_LOOSE_FILES: usize = 1_000_000;
const LAYOUT: &str = "list the archives under [Data], as in 0=data.grf, or give each with --grf";

pub fn is_ini(file: &Path) -> bool {
    has_extension(file, &["ini"])
}

/// In the order that they are searched. One that is not there keeps the name that it was given.
pub fn archives(ini: &Path) -> Result<Vec<PathBuf>> {
    let names = archive_names(&input::read(ini, MEBIBYTE)?).map_err(|error| error.in_file(ini))?;
    Ok(names.iter().map(|name| beside(ini, name)).collect())
}

pub fn archive_names(bytes: &[u8]) -> Result<Vec<String>> {
    let ini = Ini::load_from_str_noescape(&UTF_8.decode(bytes).0)
        .map_err(|error| Error::bad_input(format!("it is not an INI file ({error})"), LAYOUT))?;
    let mut names = BTreeMap::new();
    for (key, name) in ini.section_all(Some("Data")).flat_map(|section| section.iter()) {
        let number: u32 =
            key.parse().map_err(|_| Error::bad_input(format!("{} is not a number", text::quoted(key)), LAYOUT))?;
        // The parser takes a comment for the value where there is no other.
        let is_blank = name.is_empty() || name.starts_with(';');
        if !is_blank && names.insert(number, name).is_some_and(|other| other != name) {
            return Err(Error::bad_input(format!("two archives have the number {number}"), "give each its own"));
        }
    }
    match names.len() {
        0 => Err(Error::bad_input("it names no archive", LAYOUT)),
        1..=MOST_ARCHIVES => Ok(names.into_values().map(str::to_owned).collect()),
        _ => Err(Error::over_limit(format!("it names more than {MOST_ARCHIVES} archives"), "give fewer with --grf")),
    }
}

/// In any letter case, as Windows finds it.
fn beside(file: &Path, name: &str) -> PathBuf {
    let mut path = file.parent().unwrap_or(file).to_owned();
    for part in name.split(['\\', '/']).filter(|part| !part.is_empty()) {
        let listed = Path::new(".").join(&path).read_dir().into_iter().flatten().flatten();
        let alike = listed.map(|entry| entry.file_name()).filter(|found| found.eq_ignore_ascii_case(part));
        path.push(alike.min_by_key(|found| (found != part, found.clone())).unwrap_or_else(|| part.into()));
    }
    path
}

/// Each ACT and SPR in the `data` folder beside `ini`: the path that it would have in an archive, and its own.
pub fn loose_sprites(ini: &Path) -> Result<Vec<(String, PathBuf)>> {
    let (mut found, mut seen) = (Vec::new(), 0);
    let mut waiting = Vec::from_iter(Some(("data".to_owned(), beside(ini, "data"))).filter(|data| data.1.is_dir()));
    while let Some((inside, folder)) = waiting.pop() {
        for entry in folder.read_dir().map_err(|error| Error::reading(&folder, &error))? {
            let entry = entry.map_err(|error| Error::reading(&folder, &error))?;
            let path = format!("{inside}\\{}", in_korean(entry.file_name().as_encoded_bytes()));
            seen += 1;
            if seen > MOST_LOOSE_FILES {
                let cause = format!("its data folder has more than the limit of {MOST_LOOSE_FILES} files");
                return Err(Error::over_limit(cause, "give the archives with --grf").in_file(ini));
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                waiting.push((path, entry.path()));
            } else if [".act", ".spr"].iter().any(|ending| path.to_lowercase().ends_with(ending)) {
                found.push((path, entry.path()));
            }
        }
    }
    found.sort();
    Ok(found)
}

/// Outside Korea, a name is extracted with its bytes taken for Western letters, or left as those bytes.
fn in_korean(name: &[u8]) -> String {
    let Ok(text) = str::from_utf8(name) else { return EUC_KR.decode_without_bom_handling(name).0.into_owned() };
    let (bytes, _, is_not_western) = WINDOWS_1252.encode(text);
    let korean = EUC_KR.decode_without_bom_handling_and_without_replacement(&bytes).filter(|_| !is_not_western);
    korean.as_deref().unwrap_or(text).to_owned()
}
