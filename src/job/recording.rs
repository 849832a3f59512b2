//! One input, with its settings.

use super::folder;
use super::settings::Settings;
use crate::base::{Error, Result, input};
use crate::footage::steam;
use crate::timing::csv::{self, CsvRows};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Recording {
    /// As a report shows it, which is made to be posted: its file name, or its path within its capture folder.
    pub name: String,
    /// The path as typed, or as capture.toml gives it.
    pub typed: String,
    pub path: PathBuf,
    pub kind: InputKind,
    pub settings: Settings,
    /// It is one side of a comparison.
    pub is_compared: bool,
    /// A CSV that is in no file, in which case `path` only names it in errors.
    pub held: Option<Arc<[u8]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKind {
    Video,
    Images,
    /// A counts or an events CSV; its header tells which.
    Csv,
}

impl Recording {
    pub fn new(name: String, path: PathBuf, settings: Settings) -> Result<Self> {
        // Whoever looks for the video in a folder of Steam's picks its one list of chunks.
        let holder = Path::new(".").join(&path).with_file_name("");
        let is_steam_list = folder::has_extension(&path, &["mpd"]) && path.is_file() && steam::is_recording(&holder);
        let path = if is_steam_list { holder } else { path };
        let kind = if steam::is_recording(&path) {
            InputKind::Video
        } else if path.is_dir() {
            InputKind::Images
        } else if name.contains("://") && !path.exists() {
            return Err(
                Error::bad_input("tickfit opens no URLs", "download the recording, and name the file").in_file(&path)
            );
        } else {
            input::file_size(&path)?;
            if folder::has_extension(&path, folder::TABLES) { InputKind::Csv } else { InputKind::Video }
        };
        Ok(Self {
            name: folder::own_name(&path).to_string_lossy().into_owned(),
            typed: name,
            path,
            kind,
            settings,
            is_compared: false,
            held: None,
        })
    }

    pub fn in_memory(name: String, csv: Arc<[u8]>) -> Self {
        Self {
            path: PathBuf::from(&name),
            typed: name.clone(),
            name,
            kind: InputKind::Csv,
            settings: Settings::default(),
            is_compared: false,
            held: Some(csv),
        }
    }

    /// A CSV's rows, and its BLAKE3 in hex.
    pub fn table(&self) -> Result<(CsvRows, String)> {
        let bytes = self.held.clone().map_or_else(|| input::read(&self.path, csv::MOST_BYTES).map(Arc::from), Ok)?;
        let rows = csv::read(&bytes, self.settings.fps).map_err(|error| error.in_file(&self.path))?;
        Ok((rows, blake3::hash(&bytes).to_hex().to_string()))
    }
}
