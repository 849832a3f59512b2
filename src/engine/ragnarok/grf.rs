//! GRF archives. Only the table and the files wanted are read, since a client's has several gigabytes.

use super::act::version_name;
use super::scramble::{self, Extent};
use crate::base::input::{self, MEBIBYTE};
use crate::base::{Error, Result, text};
use crate::engine::archive::{self, Listed};
use crate::engine::bytes::{ByteReader, bytes_at, damage, over_limit};
use flate2::read::ZlibDecoder;
use lzma_rust2::LzmaReader;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

pub const SIGNATURES: [&[u8]; 2] = [b"Master of Magic", b"Event Horizon"];
const HEADER: u64 = 46;
/// Unpacked. That of a client with 200,000 files has about 15 MiB.
const LARGEST_TABLE: u64 = 128 * MEBIBYTE;
const MOST_FILES: usize = 1_000_000;
const EXTRACT_IT: &str = "extract it with a GRF editor, and name that file";

pub struct Grf<R = File> {
    source: R,
    pub version: u16,
    pub files: Vec<Entry>,
}

pub struct Entry {
    pub path: String,
    size: u64,
    packed_size: u64,
    offset: u64,
    storage: Storage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Plain,
    Scrambled(Extent),
    /// Its flags. Such an entry still hides any older copy in a later archive, as it does from the game.
    Unreadable(u8),
}

impl Entry {
    /// `None` for a folder.
    fn new(path: &[u8], [packed_size, size]: [u32; 2], flags: u8, offset: u64) -> Option<Self> {
        let path = encoding_rs::EUC_KR.decode_without_bom_handling(path).0.into_owned();
        let storage = match flags {
            0 | 2 if !archive::file_name(&path).contains('.') => return None,
            0 if packed_size == size => Storage::Plain,
            1 => Storage::Plain,
            3 => Storage::Scrambled(Extent::Throughout),
            5 => Storage::Scrambled(Extent::Start),
            _ => Storage::Unreadable(flags),
        };
        Some(Self { path, size: size.into(), packed_size: packed_size.into(), offset, storage })
    }

    pub fn listed(&self) -> Listed<'_> {
        let (scrambled, unreadable) = (self.storage != Storage::Plain, matches!(self.storage, Storage::Unreadable(_)));
        Listed { path: &self.path, size: self.size, scrambled, unreadable }
    }
}

impl Grf {
    pub fn open(file: &Path) -> Result<Self> {
        Self::parse(input::open(file)?).map_err(|error| error.in_file(file))
    }
}

impl<R: Read + Seek> Grf<R> {
    /// It goes by the version, since a server may change the signature.
    pub fn parse(mut source: R) -> Result<Self> {
        let header = bytes_at(&mut source, 0, HEADER).ok_or_else(|| damage(0, "the header is cut short"))?;
        let [low, high, count, version] = ByteReader::new(&header[30..]).read::<[u32; 4]>("the header")?;
        let (table, version) = (HEADER + u64::from(low), version as u16);
        let what = format!("the table of this GRF {}", version_name(version));
        let (bytes, old_count) = match version {
            // The word after the offset is a seed that was added to the count.
            0x102 | 0x103 => (old_table(&mut source, table, &what)?, Some(count.wrapping_sub(high).wrapping_sub(7))),
            0x200 => (packed_table(&mut source, table, &what)?, None),
            0x300 => {
                // No archive has a terabyte, so a large upper half is a seed, as in 2.0.
                let upper = if high > 0xFF { 0 } else { u64::from(high) << 32 };
                (packed_table(&mut source, table + upper + 4, &what)?, None)
            }
            _ if SIGNATURES.iter().any(|signature| header.starts_with(signature)) => {
                let version = version_name(version);
                let cause = format!("it is a GRF of version {version}, and only 1.2, 1.3, 2.0 and 3.0 are read");
                return Err(Error::bad_input(cause, "save it as version 0x200 with a GRF editor"));
            }
            _ => return Err(damage(0, "it does not start as a GRF archive does")),
        };
        let files = entries(&bytes, version, old_count)
            .map_err(|error| Error::new(error.kind(), format!("in {what}, once unpacked"), error))?;
        Ok(Self { source, version, files })
    }

    pub fn read(&mut self, index: usize, limit: u64) -> Result<Vec<u8>> {
        let Entry { ref path, size, packed_size, offset, storage } = self.files[index];
        let what = text::shortened(path, archive::LONGEST_PATH);
        let scrambled = match storage {
            Storage::Plain => None,
            Storage::Scrambled(extent) => Some(extent),
            Storage::Unreadable(flags) => {
                let why = match flags {
                    0x80.. => "is encrypted by its publisher".into(),
                    0x10 | 0x11 => "is marked as deleted".into(),
                    _ => format!("has the flags {flags:#04x}, which are not understood"),
                };
                return Err(Error::bad_input(format!("{what} {why}"), EXTRACT_IT));
            }
        };
        unpack(&mut self.source, offset.saturating_add(HEADER), [packed_size, size], scrambled, limit, &what)
    }
}

/// It is not packed, and runs to the end of the file.
fn old_table(source: &mut (impl Read + Seek), offset: u64, what: &str) -> Result<Vec<u8>> {
    let length = source.seek(SeekFrom::End(0)).ok().and_then(|end| end.checked_sub(offset));
    if length > Some(LARGEST_TABLE) {
        return Err(too_large(offset, what, LARGEST_TABLE));
    }
    length.and_then(|length| bytes_at(source, offset, length)).ok_or_else(|| cut_short(offset, what))
}

fn packed_table(source: &mut (impl Read + Seek), offset: u64, what: &str) -> Result<Vec<u8>> {
    let sizes = bytes_at(source, offset, 8).ok_or_else(|| cut_short(offset, what))?;
    let sizes = ByteReader::new(&sizes).read::<[u32; 2]>(what)?.map(u64::from);
    unpack(source, offset + 8, sizes, None, LARGEST_TABLE, what)
}

/// `old_count` is how many a table of version 1.x has. A later one is read to its end.
fn entries(table: &[u8], version: u16, old_count: Option<u32>) -> Result<Vec<Entry>> {
    let (mut reader, mut files, mut read) = (ByteReader::new(table), Vec::new(), 0);
    while old_count.map_or(!reader.rest().is_empty(), |count| read < count) {
        if files.len() == MOST_FILES {
            return Err(over_limit(reader.offset(), format!("it has more than the limit of {MOST_FILES} files")));
        }
        files.extend(if old_count.is_some() { old_entry(&mut reader)? } else { entry(&mut reader, version)? });
        read += 1;
    }
    Ok(files)
}

fn entry(reader: &mut ByteReader, version: u16) -> Result<Option<Entry>> {
    const WHAT: &str = "an entry";
    let path = before_nul(reader.rest());
    reader.take(path.len() + 1, "a path")?;
    let ([packed_size, _padded, size], flags) = reader.read::<([u32; 3], u8)>(WHAT)?;
    let offset = if version == 0x200 { reader.read::<u32>(WHAT)?.into() } else { reader.read(WHAT)? };
    Ok(Entry::new(path, [packed_size, size], flags, offset))
}

fn old_entry(reader: &mut ByteReader) -> Result<Option<Entry>> {
    /// What the format adds to a packed size, besides the size itself.
    const DISGUISE: u32 = 715;
    let length = reader.count(1, "a path's length")?;
    let field = reader.take(length, "a path")?;
    let padded = scramble::name(field.get(2..length.saturating_sub(4)).unwrap_or_default());
    let ([sum, _padded, size], flags, offset) = reader.read::<([u32; 3], u8, u32)>("an entry")?;
    let path = before_nul(&padded);
    // Every file is scrambled, and its name says how far.
    let lower_case = path.to_ascii_lowercase();
    let only_start = [b".gnd", b".gat", b".act", b".str"].iter().any(|&ending| lower_case.ends_with(ending));
    let flags = match flags {
        1 if only_start => 5,
        1 => 3,
        other => other,
    };
    Ok(Entry::new(path, [sum.wrapping_sub(size).wrapping_sub(DISGUISE), size], flags, offset.into()))
}

fn before_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

fn cut_short(offset: u64, what: &str) -> Error {
    damage(offset as usize, format!("{what} is cut short"))
}

fn too_large(offset: u64, what: &str, limit: u64) -> Error {
    over_limit(offset as usize, format!("{what} is over the limit of {} MiB", limit / MEBIBYTE))
}

fn unpack(
    source: &mut (impl Read + Seek),
    offset: u64,
    [packed_size, size]: [u64; 2],
    scrambled: Option<Extent>,
    limit: u64,
    what: &str,
) -> Result<Vec<u8>> {
    if size.max(packed_size) > limit {
        return Err(too_large(offset, what, limit));
    }
    let length = if scrambled.is_some() { packed_size.next_multiple_of(8) } else { packed_size };
    let mut packed = bytes_at(source, offset, length).ok_or_else(|| cut_short(offset, what))?;
    if let Some(extent) = scrambled {
        scramble::undo(&mut packed, extent, packed_size);
    }
    packed.truncate(packed_size as usize);
    decompress(&packed, size).ok().filter(|bytes| bytes.len() as u64 == size).ok_or_else(|| {
        damage(offset as usize, format!("{what} does not unpack to its {size} bytes, so it is damaged or encrypted"))
    })
}

/// No flag says how a file is packed; its first byte does.
fn decompress(packed: &[u8], size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match *packed {
        [0, properties, a, b, c, d, ref stream @ ..] => {
            let dictionary = u32::from_le_bytes([a, b, c, d]);
            LzmaReader::new_with_props(stream, size, properties, dictionary, None)?.read_to_end(&mut bytes)?
        }
        // The low half names zlib's method, and the high half its window.
        [first @ ..0x80, ..] if first & 0xF == 8 => ZlibDecoder::new(packed).take(size + 1).read_to_end(&mut bytes)?,
        _ => return Ok(packed.to_vec()),
    };
    Ok(bytes)
}
