//! Reading game files: within a size limit, and with the byte offset in every error.

use crate::base::{Error, ErrorKind, Result, input};
use binrw::BinRead;
use std::fmt::Display;
use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

/// Enough of the start of `file` to tell its kind.
pub fn head(file: &Path) -> Result<Vec<u8>> {
    input::file_size(file)?;
    let mut head = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(16).read_to_end(&mut head))
        .map_err(|error| Error::reading(file, &error))?;
    Ok(head)
}

/// Hands the whole of `file` to `parse`, unless it is larger than `limit` bytes.
pub fn parse_file<T>(file: &Path, limit: u64, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    parse(&input::read(file, limit)?).map_err(|error| error.in_file(file))
}

/// `None` if `source` ends too soon. A false `length` allocates no more than there is.
pub fn bytes_at(source: &mut (impl Read + Seek), offset: u64, length: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    source.seek(SeekFrom::Start(offset)).ok()?;
    (source.take(length).read_to_end(&mut bytes).ok()? as u64 == length).then_some(bytes)
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

pub fn damage(offset: usize, cause: impl Display) -> Error {
    fault_at(ErrorKind::BadInput, offset, cause)
}

pub fn over_limit(offset: usize, cause: impl Display) -> Error {
    fault_at(ErrorKind::OverLimit, offset, cause)
}

fn fault_at(kind: ErrorKind, offset: usize, cause: impl Display) -> Error {
    Error::new(kind, format!("at byte {offset}, {cause}"), "check that it is the right file, or extract it again")
}

/// A little-endian cursor. Each read names what it was after, for the error.
#[derive(Clone)]
pub struct ByteReader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> ByteReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    /// From the start of the file, in a `part` too.
    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    pub fn take(&mut self, length: usize, what: &str) -> Result<&'a [u8]> {
        let left = self.rest().len();
        let cut_short = || damage(self.offset, format!("{what} is cut short: {length} bytes wanted, {left} left"));
        let taken = self.rest().get(..length).ok_or_else(cut_short)?;
        self.offset += length;
        Ok(taken)
    }

    /// A reader that is confined to the next `length` bytes, which this one skips.
    pub fn part(&mut self, length: usize, what: &str) -> Result<Self> {
        let start = self.offset;
        self.take(length, what)?;
        Ok(Self { bytes: &self.bytes[..self.offset], offset: start })
    }

    pub fn read<T: for<'b> BinRead<Args<'b> = ()>>(&mut self, what: &str) -> Result<T> {
        self.read_with((), what)
    }

    /// A record whose layout depends on `arguments`.
    pub fn read_with<T: BinRead>(&mut self, arguments: T::Args<'_>, what: &str) -> Result<T> {
        let mut rest = Cursor::new(self.rest());
        let cut_short = |_| damage(self.offset, format!("{what} is cut short, with {} bytes left", self.rest().len()));
        let record = T::read_le_args(&mut rest, arguments).map_err(cut_short)?;
        self.take(rest.position() as usize, what).map(|_| record)
    }

    /// A u32 count of things of at least `each` bytes. One that the rest cannot hold is refused, so no count
    /// allocates more than the file's size warrants.
    pub fn count(&mut self, each: usize, what: &str) -> Result<usize> {
        let (at, count) = (self.offset, self.read::<u32>(what)? as usize);
        if count.saturating_mul(each) > self.rest().len() {
            return Err(damage(at, format!("{what} is {count}, too many for the {} bytes left", self.rest().len())));
        }
        Ok(count)
    }

    /// A name that is padded with NULs to `length` bytes.
    pub fn name(&mut self, length: usize, what: &str) -> Result<String> {
        let name = self.take(length, what)?.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(String::from_utf8_lossy(name).into_owned())
    }
}
