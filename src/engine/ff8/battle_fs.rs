//! The PC release's archives: battle.fl lists the paths, battle.fi says where each file is, and battle.fs holds them.

use super::dat::{self, Dat};
use super::lzss;
use crate::base::input::{self, MEBIBYTE};
use crate::base::{Error, Result, text};
use crate::engine::archive;
use crate::engine::bytes::{ByteReader, damage, over_limit};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 3] = ["fs", "fi", "fl"];
/// The game's battle archive has about a thousand.
const MOST_FILES: usize = 10_000;
const LARGEST_TABLE: u64 = 4 * MEBIBYTE;
const ENTRY: usize = 12;
const STORED: u32 = 0;
const LZSS: u32 = 1;

pub struct BattleFs<R = File> {
    /// Of the .fs file.
    pub path: PathBuf,
    source: R,
    pub files: Vec<Member>,
}

pub struct Member {
    pub path: String,
    pub size: u64,
    offset: u64,
    packing: u32,
}

/// None of the three files has a signature, so they go by their names.
pub fn is_named_so(file: &Path) -> bool {
    file.extension().is_some_and(|found| EXTENSIONS.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

impl BattleFs {
    /// `file` is any of the three.
    pub fn open(file: &Path) -> Result<Self> {
        input::file_size(file)?;
        let capitals = file.extension().is_some_and(|extension| extension.to_ascii_lowercase() != extension);
        let [path, index, list] =
            EXTENSIONS.map(|it| file.with_extension(if capitals { it.to_uppercase() } else { it.to_owned() }));
        if let Some(missing) = [&path, &index, &list].into_iter().find(|part| !part.exists()) {
            let cause = format!("there is no {} beside it", missing.file_name().unwrap_or_default().display());
            return Err(Error::bad_input(cause, "keep an archive's .fs, .fi and .fl together").in_file(file));
        }
        let files = members(&input::read(&index, LARGEST_TABLE)?, &input::read(&list, LARGEST_TABLE)?);
        Ok(Self::new(&path, input::open(&path)?, files.map_err(|error| error.in_file(&index))?))
    }
}

pub fn members(index: &[u8], list: &[u8]) -> Result<Vec<Member>> {
    let list = String::from_utf8_lossy(list);
    let paths = Vec::from_iter(list.trim_end_matches(['\r', '\n', '\0']).lines().take(MOST_FILES + 1));
    if paths.len() > MOST_FILES {
        return Err(over_limit(0, format!("the archive has more than the limit of {MOST_FILES} files")));
    }
    if index.len() != ENTRY * paths.len() {
        let cause = format!("its {} bytes are not {ENTRY} for each of the {} paths listed", index.len(), paths.len());
        return Err(damage(index.len().min(ENTRY * paths.len()), cause));
    }
    let mut reader = ByteReader::new(index);
    let member = |path: &str| {
        let [size, offset, packing] = reader.read::<[u32; 3]>("an entry")?;
        Ok(Member { path: path.to_owned(), size: size.into(), offset: offset.into(), packing })
    };
    paths.into_iter().map(member).collect()
}

impl Member {
    pub fn name(&self) -> &str {
        self.path.rsplit(['\\', '/']).next().unwrap_or_default()
    }
}

impl<R: Read + Seek> BattleFs<R> {
    pub fn new(path: &Path, source: R, files: Vec<Member>) -> Self {
        Self { path: path.to_owned(), source, files }
    }

    /// The model that has this path or stem, with a name for messages.
    pub fn model(&mut self, name: &str) -> Result<(PathBuf, Dat)> {
        let found = archive::find(self.files.iter().map(|file| file.path.as_str()), name, ".dat");
        let index = found.map_err(|error| error.in_file(&self.path))?;
        let index = index.ok_or_else(|| archive::not_inside(name, &self.path))?;
        let label = self.label(index);
        let dat = Dat::parse(&self.read(index)?).map_err(|error| error.in_file(&label))?;
        Ok((label, dat))
    }

    pub fn label(&self, index: usize) -> PathBuf {
        format!("{} in {}", text::plain(self.files[index].name()), self.path.display()).into()
    }

    pub fn read(&mut self, index: usize) -> Result<Vec<u8>> {
        self.unpack(index).map_err(|error| error.in_file(&self.path))
    }

    fn unpack(&mut self, index: usize) -> Result<Vec<u8>> {
        let Member { size, offset, packing, .. } = self.files[index];
        let name = text::quoted(self.files[index].name());
        if size > dat::LARGEST_FILE {
            let limit = dat::LARGEST_FILE / MEBIBYTE;
            return Err(over_limit(offset as usize, format!("{name} is over the limit of {limit} MiB")));
        }
        let bytes = match packing {
            _ if size == 0 => Some(Vec::new()),
            STORED => self.bytes_at(offset, size),
            LZSS => self.bytes_at(offset, 4).and_then(|length| {
                // No byte takes more than two to pack.
                let length = u64::from(ByteReader::new(&length).read::<u32>("").ok()?).min(2 * size + 1);
                lzss::unpack(&self.bytes_at(offset + 4, length)?, size as usize)
            }),
            other => {
                let cause = format!("{name} is packed by method {other}, and only 0 (stored) and 1 (LZSS) are read");
                return Err(Error::bad_input(cause, "extract it with another tool, and name that file"));
            }
        };
        bytes.ok_or_else(|| damage(offset as usize, format!("{name} does not unpack to its {size} bytes")))
    }

    fn bytes_at(&mut self, offset: u64, length: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.source.seek(SeekFrom::Start(offset)).ok()?;
        (self.source.by_ref().take(length).read_to_end(&mut bytes).ok()? as u64 == length).then_some(bytes)
    }
}
