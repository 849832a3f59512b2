//! The PC release's archives: battle.fl lists the paths, battle.fi says where each file is, and battle.fs holds them.
//! The Remastered version keeps all three inside main.zzz.

use super::dat::{self, Dat};
use super::{lzss, zzz};
use crate::base::input::{self, MEBIBYTE};
use crate::base::{Error, Result, text};
use crate::engine::archive::{self, Listed};
use crate::engine::bytes::{ByteReader, bytes_at, damage, has_extension, over_limit};
use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 3] = ["fs", "fi", "fl"];
/// The game's battle archive has about a thousand.
const MOST_FILES: usize = 10_000;
const LARGEST_TABLE: u64 = 4 * MEBIBYTE;
const ENTRY: usize = 12;
const STORED: u32 = 0;
const LZSS: u32 = 1;
const LZ4: u32 = 2;
/// A .zzz has one battle archive for each language, of which there are six.
const MOST_LANGUAGES: usize = 16;

pub struct BattleFs<R = File> {
    /// Of the .fs or .zzz file.
    pub path: PathBuf,
    source: R,
    pub files: Vec<Member>,
    /// The files of the .zzz that it is in, if it is in one.
    pub outer: Option<Vec<zzz::Entry>>,
}

pub struct Member {
    pub path: String,
    pub size: u64,
    offset: u64,
    packing: u32,
}

/// None of these files has a signature, so they go by their names.
pub fn is_named_so(file: &Path) -> bool {
    has_extension(file, &EXTENSIONS) || has_extension(file, &["zzz"])
}

impl BattleFs {
    /// `file` is any of the three, or a .zzz.
    pub fn open(file: &Path) -> Result<Self> {
        if has_extension(file, &["zzz"]) {
            return Self::in_zzz(file, input::open(file)?).map_err(|error| error.in_file(file));
        }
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
        archive::file_name(&self.path)
    }
}

impl<R: Read + Seek> BattleFs<R> {
    pub fn new(path: &Path, source: R, files: Vec<Member>) -> Self {
        Self { path: path.to_owned(), source, files, outer: None }
    }

    /// Every language's battle archive as one. Of files with one name, the English is taken.
    pub fn in_zzz(path: &Path, mut source: R) -> Result<Self> {
        let outer = zzz::entries(&mut source)?;
        let mut archives = archive::ending_in(outer.iter().map(|entry| entry.path.as_str()), "battle.fs");
        if archives.len() > MOST_LANGUAGES {
            return Err(over_limit(0, format!("it has more than the limit of {MOST_LANGUAGES} battle archives")));
        }
        archives.sort_by_key(|(_, path)| !path.contains("lang-en/"));
        let (mut files, mut names) = (Vec::new(), HashSet::new());
        for (data, path) in archives {
            let mut table = |extension: &str| {
                let wanted = format!("{}{extension}", path.trim_end_matches("fs"));
                let name = text::quoted(&wanted);
                let entry = outer.iter().find(|entry| archive::folded(&entry.path) == wanted);
                let entry = entry.ok_or_else(|| damage(0, format!("its table lacks {name}")))?;
                if entry.size > LARGEST_TABLE {
                    let cause = format!("{name} is over the limit of {} MiB", LARGEST_TABLE / MEBIBYTE);
                    return Err(over_limit(entry.offset as usize, cause));
                }
                bytes_at(&mut source, entry.offset, entry.size)
                    .ok_or_else(|| damage(entry.offset as usize, format!("{name} is cut short")))
            };
            for member in members(&table("fi")?, &table("fl")?)? {
                if member.size > 0 && member.offset >= outer[data].size {
                    let cause = format!("{} lies outside its archive", text::quoted(member.name()));
                    return Err(damage(outer[data].offset as usize, cause));
                }
                let is_new = names.insert(member.name().to_lowercase());
                files.extend(is_new.then(|| Member { offset: outer[data].offset + member.offset, ..member }));
            }
        }
        Ok(Self { outer: Some(outer), ..Self::new(path, source, files) })
    }

    /// The files of the .zzz, and then those of the battle archive.
    pub fn listed(&self) -> Vec<Listed<'_>> {
        let outer = self.outer.iter().flatten().map(|entry| Listed::plain(&entry.path, entry.size));
        outer.chain(self.files.iter().map(|member| Listed::plain(&member.path, member.size))).collect()
    }

    /// The model that has this path or stem, with a name for messages.
    pub fn model(&mut self, name: &str) -> Result<(PathBuf, Dat)> {
        if self.outer.is_some() && self.files.is_empty() {
            return Err(Error::bad_input("it holds no battle.fs", "give main.zzz").in_file(&self.path));
        }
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
            LZ4 => self.unpack_lz4(offset, size),
            other => {
                let cause = format!("{name} is packed by method {other}, and only 0, 1 (LZSS) and 2 (LZ4) are read");
                return Err(Error::bad_input(cause, "extract it with another tool, and name that file"));
            }
        };
        bytes.ok_or_else(|| damage(offset as usize, format!("{name} does not unpack to its {size} bytes")))
    }

    /// A length of all that follows, four letters that no reader checks, a size, and one raw block.
    fn unpack_lz4(&mut self, offset: u64, size: u64) -> Option<Vec<u8>> {
        let [length, _, whole] = ByteReader::new(&self.bytes_at(offset, 12)?).read::<[u32; 3]>("").ok()?.map(u64::from);
        (size <= whole && whole <= dat::LARGEST_FILE && length <= 2 * dat::LARGEST_FILE).then_some(())?;
        let block = self.bytes_at(offset + 12, length.checked_sub(8)?)?;
        let mut bytes = vec![0; whole as usize];
        let unpacked = lz4_flex::block::decompress_into(&block, &mut bytes).ok()?;
        bytes.truncate(size as usize);
        (unpacked as u64 >= size).then_some(bytes)
    }

    fn bytes_at(&mut self, offset: u64, length: u64) -> Option<Vec<u8>> {
        bytes_at(&mut self.source, offset, length)
    }
}
