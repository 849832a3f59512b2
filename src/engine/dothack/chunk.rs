//! The header that chunks and their records share.

use crate::base::Result;
use crate::engine::bytes::ByteReader;

/// The kind and the stated size in bytes of a chunk or a record.
pub fn header(reader: &mut ByteReader, what: &str) -> Result<(u16, usize)> {
    let (kind, _tag, words): (u16, u16, u32) = reader.read(what)?;
    Ok((kind, (words as usize).saturating_mul(4)))
}
