//! The table of a Remastered version's .zzz, which holds its other files end to end and unpacked.

use crate::base::Result;
use crate::base::input::MEBIBYTE;
use crate::engine::bytes::{ByteReader, bytes_at, damage};
use std::io::{Read, Seek, SeekFrom};

/// It does not say where it ends, so this much is read. That is room for over 100,000 files.
const LARGEST_TABLE: u64 = 16 * MEBIBYTE;

pub struct Entry {
    pub path: String,
    pub offset: u64,
    pub size: u64,
}

pub fn entries(source: &mut (impl Read + Seek)) -> Result<Vec<Entry>> {
    let end = source.seek(SeekFrom::End(0)).unwrap_or(0);
    let table = bytes_at(source, 0, end.min(LARGEST_TABLE)).ok_or_else(|| damage(0, "its table cannot be read"))?;
    let mut reader = ByteReader::new(&table);
    let mut entries = Vec::new();
    for _ in 0..reader.count(16, "the file count")? {
        let (at, length) = (reader.offset(), reader.count(1, "a path's length")?);
        let path = reader.name(length, "a path")?;
        let (offset, size) = reader.read::<(u64, u32)>("an entry")?;
        if offset.saturating_add(size.into()) > end {
            return Err(damage(at, "an entry lies past the end of the file"));
        }
        entries.push(Entry { path, offset, size: size.into() });
    }
    Ok(entries)
}
