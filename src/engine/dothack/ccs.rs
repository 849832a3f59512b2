//! The CCSF container: a walk over its chunks, in search of the Anime ones.

use super::anime::Anime;
use super::chunk::header;
use crate::base::Result;
use crate::engine::bytes::{ByteReader, damage, over_limit};
use std::collections::BTreeMap;

const HEADER: u16 = 0x0001;
const INDEX: u16 = 0x0002;
const END_OF_SETUP: u16 = 0x0005;
const MATERIAL: u16 = 0x0200;
const TEXTURE: u16 = 0x0300;
const ANIME: u16 = 0x0700;
const MESH: u16 = 0x0800;
const EXT_OBJ: u16 = 0x0A00;
const USUAL_TAG: [u8; 2] = [0xCC, 0xCC];
/// Later games lay their materials out differently.
const LAST_OF_FIRST_GENERATION: u16 = 0x110;
const MOST_OBJECTS: usize = 1 << 20;

#[derive(Debug)]
pub struct Ccs {
    pub name: String,
    pub version: u16,
    pub source_files: usize,
    /// Chunks name things by their place in this list.
    pub objects: Vec<String>,
    /// What each ExtObj is a copy of. Animations drive the copies.
    pub copies: BTreeMap<u32, u32>,
    pub animations: Vec<Anime>,
}

pub fn recognises(head: &[u8]) -> bool {
    head.get(8..12) == Some(b"CCSF")
}

impl Ccs {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = ByteReader::new(bytes);
        if !recognises(bytes) {
            return Err(damage(8, "it lacks the \"CCSF\" of a CCS file"));
        }
        let mut head = chunk_of_kind(&mut reader, HEADER, "the header")?;
        head.take(4, "the header")?;
        let (name, version) = (head.name(32, "the header")?, head.read::<u16>("the header")?);

        let mut index = chunk_of_kind(&mut reader, INDEX, "the index")?;
        let source_files = index.count(32, "the index's file count")?;
        let (at, count) = (index.offset(), index.count(32, "the index's object count")?);
        if count > MOST_OBJECTS {
            return Err(over_limit(at, format!("there are {count} objects, above the limit of {MOST_OBJECTS}")));
        }
        index.take(32 * source_files, "the index")?;
        let objects =
            (0..count).map(|_| index.part(32, "the index")?.name(30, "the index")).collect::<Result<Vec<_>>>()?;

        let (mut animations, mut crops, mut copies) = (Vec::<Anime>::new(), BTreeMap::new(), BTreeMap::new());
        loop {
            let at = reader.offset();
            let (kind, stated) = header(&mut reader, "the list of chunks")?;
            let mut payload = reader.part(true_size(kind, stated, reader.rest(), version), "a chunk")?;
            match kind {
                ANIME if animations.len() == objects.len() => {
                    return Err(damage(at, "there are more animations than names in the index"));
                }
                ANIME => animations.push(Anime::parse(payload, at, &objects)?),
                MATERIAL if version <= LAST_OF_FIRST_GENERATION && payload.rest().len() >= 16 => {
                    let material = payload.read::<u32>("a material")?;
                    payload.take(8, "a material")?;
                    crops.entry(material).or_insert(payload.read("a material")?);
                }
                EXT_OBJ if payload.rest().len() >= 12 => {
                    let [copy, _parent, target] = [(); 3].map(|()| payload.read::<u32>("an ExtObj"));
                    copies.insert(copy?, target?);
                }
                END_OF_SETUP => break,
                _ => {}
            }
        }
        // A material may come after the animations that scroll it.
        for (material, tracks) in animations.iter_mut().flat_map(|anime| &mut anime.textures) {
            tracks.crop = crops.get(material).copied().unwrap_or_default();
        }
        Ok(Self { name, version, source_files, objects, copies, animations })
    }
}

fn chunk_of_kind<'a>(reader: &mut ByteReader<'a>, wanted: u16, what: &str) -> Result<ByteReader<'a>> {
    let (at, (kind, size)) = (reader.offset(), header(reader, what)?);
    if kind != wanted {
        return Err(damage(at, format!("{what} should start here, but a chunk of kind {kind:#06x} does")));
    }
    reader.part(size, what)
}

/// The game never skips a chunk by its size, so nobody noticed that textures and some meshes overstate theirs.
/// Files rewritten by other tools may not, so the size taken is the first that ends where another chunk starts.
fn true_size(kind: u16, stated: usize, rest: &[u8], version: u16) -> usize {
    let field =
        |at: usize| rest.get(at..at + 2).map_or(0, |bytes| usize::from(u16::from_le_bytes([bytes[0], bytes[1]])));
    let excess_words = match kind {
        TEXTURE => 50,
        MESH if field(8) & 4 != 0 => 15 * field(10),
        _ => return stated,
    };
    let corrected = stated.saturating_sub(4 * excess_words);
    let by_fields = if kind == TEXTURE { texture_size(rest, version) } else { None };
    let ends_at_chunk = |&size: &usize| rest.get(size..).and_then(|next| next.get(2..4)) == Some(&USUAL_TAG);
    [Some(corrected), by_fields, Some(stated)].into_iter().flatten().find(ends_at_chunk).unwrap_or(corrected)
}

/// As the first games read a texture: a header, then each mip level with its own length.
fn texture_size(payload: &[u8], version: u16) -> Option<usize> {
    let mut reader = ByteReader::new(payload);
    reader.take(if version >= 0x92 { 12 } else { 8 }, "").ok()?;
    let [_, _, extra_levels, ..] = reader.read::<[u8; 8]>("").ok()?;
    for _ in 0..=extra_levels {
        reader.take(4, "").ok()?;
        let words = reader.count(4, "").ok()?;
        reader.take(4 * words, "").ok()?;
    }
    Some(reader.offset())
}
