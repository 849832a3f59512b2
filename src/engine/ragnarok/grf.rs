//! GRF archives. Only the table and the files wanted are read, since a client's has several gigabytes.

use super::act::version_name;
use crate::base::input::{self, MEBIBYTE};
use crate::base::{Error, Result};
use crate::engine::bytes::{ByteReader, damage, over_limit};
use flate2::read::ZlibDecoder;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

pub const SIGNATURES: [&[u8]; 2] = [b"Master of Magic", b"Event Horizon"];
const HEADER: u64 = 46;
/// Unpacked. That of a client with 200,000 files has about 15 MiB.
const LARGEST_TABLE: u64 = 128 * MEBIBYTE;
const MOST_FILES: usize = 1_000_000;
const IS_FILE: u8 = 1;

pub struct Grf<R = File> {
    source: R,
    pub version: u16,
    pub files: Vec<Packed>,
}

pub struct Packed {
    pub path: String,
    pub size: u64,
    pub scrambled: bool,
    packed_size: u64,
    offset: u64,
}

impl Grf {
    pub fn open(file: &Path) -> Result<Self> {
        Self::parse(input::open(file)?).map_err(|error| error.in_file(file))
    }
}

impl<R: Read + Seek> Grf<R> {
    pub fn parse(mut source: R) -> Result<Self> {
        let header: [u8; HEADER as usize] = read_at(&mut source, 0, "the header")?;
        if !SIGNATURES.iter().any(|signature| header.starts_with(signature)) {
            return Err(damage(0, "it does not start as a GRF archive does"));
        }
        let (table, version): (u64, u16) =
            (ByteReader::new(&header[30..]).read("")?, ByteReader::new(&header[42..]).read("")?);
        let table = match version {
            0x200 => HEADER + u64::from(table as u32),
            0x300 => table.saturating_add(HEADER + 4),
            _ => {
                let cause = format!("it is a GRF of version {}, and only 2.0 and 3.0 are read", version_name(version));
                return Err(Error::bad_input(cause, "save it as version 0x200 with a GRF editor"));
            }
        };
        let what = format!("the table of this GRF {}", version_name(version));
        let sizes: [u8; 8] = read_at(&mut source, table, &what)?;
        let [packed_size, size] = ByteReader::new(&sizes).read::<[u32; 2]>(&what)?.map(u64::from);
        let bytes = unpack(&mut source, table + 8, [packed_size, size], LARGEST_TABLE, &what)?;
        let files = files(&bytes, version)
            .map_err(|error| Error::new(error.kind(), format!("in {what}, once unpacked"), error))?;
        Ok(Self { source, version, files })
    }

    pub fn read(&mut self, index: usize, limit: u64) -> Result<Vec<u8>> {
        let Packed { ref path, size, scrambled, packed_size, offset } = self.files[index];
        if scrambled {
            return Err(Error::bad_input(
                format!("{path} is scrambled in it"),
                "extract it with a GRF editor, and name that file",
            ));
        }
        unpack(&mut self.source, offset.saturating_add(HEADER), [packed_size, size], limit, path)
    }
}

fn files(table: &[u8], version: u16) -> Result<Vec<Packed>> {
    const WHAT: &str = "an entry";
    let (mut reader, mut files) = (ByteReader::new(table), Vec::new());
    while !reader.rest().is_empty() {
        let length = reader.rest().iter().take_while(|&&byte| byte != 0).count();
        let path = encoding_rs::EUC_KR
            .decode_without_bom_handling(&reader.take(length + 1, "a path")?[..length])
            .0
            .into_owned();
        let [packed_size, _padded, size] = reader.read::<[u32; 3]>(WHAT)?.map(u64::from);
        let flags: u8 = reader.read(WHAT)?;
        let offset = if version == 0x200 { reader.read::<u32>(WHAT)?.into() } else { reader.read(WHAT)? };
        if files.len() == MOST_FILES {
            return Err(over_limit(reader.offset(), format!("it has more than the limit of {MOST_FILES} files")));
        }
        files.extend((flags & IS_FILE != 0).then_some(Packed {
            path,
            size,
            scrambled: flags != IS_FILE,
            packed_size,
            offset,
        }));
    }
    Ok(files)
}

fn read_at<const N: usize>(source: &mut (impl Read + Seek), offset: u64, what: &str) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    let read = source.seek(SeekFrom::Start(offset)).and_then(|_| source.read_exact(&mut bytes));
    read.map(|()| bytes).map_err(|_| damage(offset as usize, format!("{what} is cut short")))
}

fn unpack(
    source: &mut (impl Read + Seek),
    offset: u64,
    [packed_size, size]: [u64; 2],
    limit: u64,
    what: &str,
) -> Result<Vec<u8>> {
    if size > limit {
        return Err(over_limit(offset as usize, format!("{what} is over the limit of {} MiB", limit / MEBIBYTE)));
    }
    let mut bytes = Vec::new();
    let read = source
        .seek(SeekFrom::Start(offset))
        .and_then(|_| ZlibDecoder::new(source.take(packed_size)).take(size + 1).read_to_end(&mut bytes));
    match read {
        Ok(count) if count as u64 == size => Ok(bytes),
        _ => Err(damage(
            offset as usize,
            format!("{what} does not unpack to its {size} bytes, so it is damaged or encrypted"),
        )),
    }
}
