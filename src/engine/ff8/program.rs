//! A file's section of sequences, decoded.

use super::opcode::Opcode;
use crate::base::{Error, Result};
use crate::engine::bytes::{ByteReader, damage, over_limit};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The game names a sequence by one byte, counting from 1, and finds it by two.
const MOST_SEQUENCES: u16 = 255;
const LARGEST_SECTION: usize = 1 << 16;
/// The section is filled up to a whole word with zeros.
const PADDING: usize = 3;
/// The base sequence until another takes its place.
pub const FIRST_BASE: u8 = 1;

#[derive(Debug, Default)]
pub struct Program {
    /// The opcodes of all sequences with their offsets in the file, in order. One sequence can run on into the next.
    pub code: Vec<(usize, Opcode)>,
    /// Each sequence's part of `code`.
    pub sequences: BTreeMap<u8, Range<usize>>,
}

impl Program {
    pub fn parse(mut section: ByteReader) -> Result<Self> {
        const TABLE: &str = "the table of sequences";
        let (start, size) = (section.offset(), section.rest().len());
        let count = section.read::<u16>(TABLE)?;
        if count > MOST_SEQUENCES || size > LARGEST_SECTION {
            let limit = format!("{MOST_SEQUENCES} in {LARGEST_SECTION} bytes");
            return Err(over_limit(start, format!("{count} sequences in {size} bytes are past the limit of {limit}")));
        }
        let mut places = BTreeMap::new();
        for id in 1..=count as u8 {
            match (section.offset(), usize::from(section.read::<u16>(TABLE)?)) {
                (_, 0) => {}
                (_, place) if (2 + 2 * usize::from(count)..=size).contains(&place) => _ = places.insert(id, place),
                (at, _) => return Err(damage(at, format!("sequence {id} is placed outside its section"))),
            }
        }
        let bounds = Vec::from_iter(BTreeSet::from_iter(places.values().copied().chain([size])));
        section.take(start + bounds[0] - section.offset(), "the sequences")?;
        let mut code = Vec::new();
        for pair in bounds.windows(2) {
            let mut bytes = section.part(pair[1] - pair[0], "a sequence")?;
            let is_padding = |rest: &[u8]| pair[1] == size && rest.len() <= PADDING && rest.iter().all(|&it| it == 0);
            while !bytes.rest().is_empty() && !is_padding(bytes.rest()) {
                code.push((bytes.offset(), Opcode::read(&mut bytes)?));
            }
        }
        let index = |place: usize| code.partition_point(|&(at, _)| at < start + place);
        let end = |place: usize| bounds.iter().copied().find(|&bound| bound > place).unwrap_or(size);
        let sequences = places.into_iter().map(|(id, place)| (id, index(place)..index(end(place)))).collect();
        Ok(Self { code, sequences })
    }

    /// The place in `code` of a sequence's first opcode.
    pub fn entry(&self, id: u8) -> Result<usize> {
        self.sequences.get(&id).map(|part| part.start).ok_or_else(|| {
            Error::bad_option(format!("there is no sequence {id}"), "choose another; `tickfit inspect` lists them")
        })
    }

    /// The place in `code` that a jump at offset `from` leads to, if an opcode starts there.
    pub fn landing(&self, from: usize, by: i16) -> Option<usize> {
        self.code.binary_search_by_key(&from.checked_add_signed(by.into())?, |&(at, _)| at).ok()
    }
}
