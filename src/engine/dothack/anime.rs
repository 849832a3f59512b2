//! An Anime chunk: tracks that cover the whole animation, then each frame's own records.

use super::chunk::header;
use super::light::{self, LightTracks};
use super::track::{Track, forms_are_known};
use crate::base::Result;
use crate::engine::bytes::{ByteReader, damage};
use std::collections::BTreeMap;

pub const MOST_FRAMES: u32 = 65_535;

const F_OBJ: u16 = 0x0101;
const OBJECT_TRACKS: u16 = 0x0102;
const F_NOTE: u16 = 0x0108;
const TEXTURE_TRACKS: u16 = 0x0202;
const F_CAMERA: u16 = 0x0502;
const F_AMBIENT: u16 = 0x0601;
const LIGHT_TRACKS: [u16; 4] = [light::DISTANT, 0x0605, 0x0607, light::OMNI];
const F_MORPHER: u16 = 0x1901;
const TOP: u16 = 0xFF01;

/// Values with the frame that each takes effect on, in order.
pub type Timed<T> = Vec<(u32, T)>;

/// Maps are keyed by the index of the object, material, morpher, camera or light.
#[derive(Clone, Debug, Default)]
pub struct Anime {
    pub name: String,
    /// Of the chunk, in its file.
    pub offset: usize,
    pub frames: u32,
    pub loops: bool,
    /// How many there are of each kind, Tops aside.
    pub records: BTreeMap<u16, usize>,
    /// Records of a kind or a form that is not decoded.
    pub unread: usize,
    pub objects: BTreeMap<u32, ObjectTracks>,
    pub textures: BTreeMap<u32, TextureTracks>,
    pub placements: BTreeMap<u32, Timed<Placement>>,
    /// Targets and the bits of their weights.
    pub morphs: BTreeMap<u32, Timed<Vec<[u32; 2]>>>,
    pub cameras: BTreeMap<u32, Timed<[Option<f32>; 8]>>,
    pub lights: BTreeMap<u32, LightTracks>,
    pub ambients: Timed<[u8; 4]>,
    /// Events and their parameters.
    pub notes: Timed<[u32; 2]>,
}

#[derive(Clone, Debug)]
pub struct ObjectTracks {
    pub position: Track<3>,
    pub degrees: Track<3>,
    pub scale: Track<3>,
    pub opacity: Track<1>,
}

/// For U and V.
#[derive(Clone, Debug)]
pub struct TextureTracks {
    pub offsets: [Track<1>; 2],
    /// The material's own offset at rest, in 4096ths.
    pub crop: [u16; 2],
}

/// An F_Obj record.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub position: [f32; 3],
    pub degrees: [f32; 3],
    pub scale: [f32; 3],
    pub opacity: f32,
}

pub fn kind_name(kind: u16) -> String {
    match kind {
        F_OBJ => "F_Obj".into(),
        OBJECT_TRACKS => "object_tracks".into(),
        F_NOTE => "F_Note".into(),
        TEXTURE_TRACKS => "texture_tracks".into(),
        F_CAMERA => "F_Camera".into(),
        F_AMBIENT => "F_Ambient".into(),
        F_MORPHER => "F_Morpher".into(),
        _ => match LIGHT_TRACKS.iter().position(|&light| light == kind) {
            Some(light) => format!("{}_light_tracks", ["distant", "direct", "spot", "omni"][light]),
            None => format!("{kind:#06x}"),
        },
    }
}

impl Anime {
    pub fn parse(mut payload: ByteReader, offset: usize, names: &[String]) -> Result<Self> {
        let (at, object) = (payload.offset(), payload.read::<u32>("an Anime chunk")?);
        let name = names.get(object as usize).ok_or_else(|| damage(at, format!("the index has no name {object}")))?;
        let (at, frames) = (payload.offset(), payload.read::<u32>("an Anime chunk")?);
        if !(1..=MOST_FRAMES).contains(&frames) {
            return Err(damage(at, format!("an animation has {frames} frames, outside 1 to {MOST_FRAMES}")));
        }
        let words = payload.count(4, "an animation's length in words")?;
        let mut records = payload.part(4 * words, "an animation")?;

        let mut anime = Self { name: name.clone(), offset, frames, ..Self::default() };
        let mut frames_opened: u32 = 0;
        loop {
            let (at, (kind, size)) = (records.offset(), header(&mut records, "an animation's list of records")?);
            let mut record = records.part(size, "a record")?;
            if kind != TOP {
                *anime.records.entry(kind).or_default() += 1;
                anime.read_record(kind, frames_opened.saturating_sub(1), record)?;
                continue;
            }
            match record.read::<i32>("a Top record")? {
                end @ (-2 | -1) if frames_opened == frames => return Ok(Self { loops: end == -2, ..anime }),
                frame if frames_opened < frames && frame == frames_opened as i32 => frames_opened += 1,
                other => {
                    return Err(damage(at, format!("a Top of {other} comes after {frames_opened} of {frames} frames")));
                }
            }
        }
    }

    pub fn light_tracks(&self) -> usize {
        LIGHT_TRACKS.iter().filter_map(|kind| self.records.get(kind)).sum()
    }

    fn read_record(&mut self, kind: u16, frame: u32, mut record: ByteReader) -> Result<()> {
        const WHAT: &str = "a record";
        if kind == F_AMBIENT {
            self.ambients.push((frame, record.read(WHAT)?));
            return Ok(());
        }
        if [light::DISTANT, light::OMNI].contains(&kind) {
            self.lights.extend(LightTracks::parse(kind, &mut record));
            return Ok(());
        }
        if ![F_OBJ, OBJECT_TRACKS, F_NOTE, TEXTURE_TRACKS, F_CAMERA, F_MORPHER].contains(&kind) {
            self.unread += usize::from(!LIGHT_TRACKS.contains(&kind));
            return Ok(());
        }
        let (target, word, record) = (record.read::<u32>(WHAT)?, record.read::<u32>(WHAT)?, &mut record);
        match kind {
            OBJECT_TRACKS if forms_are_known(word, 4) => {
                let (position, degrees) = (Track::parse(record, word, 0)?, Track::parse(record, word, 1)?);
                let (scale, opacity) = (Track::parse(record, word, 2)?, Track::parse(record, word, 3)?);
                self.objects.insert(target, ObjectTracks { position, degrees, scale, opacity });
            }
            TEXTURE_TRACKS if forms_are_known(word, 2) => {
                let offsets = [Track::parse(record, word, 0)?, Track::parse(record, word, 1)?];
                self.textures.insert(target, TextureTracks { offsets, crop: [0; 2] });
            }
            F_OBJ => self.placements.entry(target).or_default().push((frame, placement(record, word)?)),
            F_NOTE => self.notes.push((frame, [word, record.read::<u32>(WHAT)?])),
            F_MORPHER => {
                let weights = (0..word & 0xFFFF).map(|_| record.read::<[u32; 2]>(WHAT));
                self.morphs.entry(target).or_default().push((frame, weights.collect::<Result<_>>()?));
            }
            F_CAMERA if word & 1 == 0 => self.cameras.entry(target).or_default().push((frame, masked(record, word)?)),
            F_CAMERA => {}
            _ => self.unread += 1,
        }
        Ok(())
    }
}

/// A value for each of bits 1 to N that is clear in `mask`.
fn masked<const N: usize>(record: &mut ByteReader, mask: u32) -> Result<[Option<f32>; N]> {
    let mut values = [None; N];
    for (bit, value) in (1..).zip(&mut values) {
        if (mask >> bit) & 1 == 0 {
            *value = Some(record.read::<f32>("a record")?);
        }
    }
    Ok(values)
}

/// The first games ignore the second word. A record too short for all its fields is a later one, where it is a mask.
fn placement(record: &mut ByteReader, second_word: u32) -> Result<Placement> {
    let fields: [_; 10] = masked(record, if record.rest().len() >= 44 { 0 } else { second_word })?;
    let three = |first: usize, absent: f32| [0, 1, 2].map(|axis| fields[first + axis].unwrap_or(absent));
    Ok(Placement {
        position: three(0, 0.0),
        degrees: three(3, 0.0),
        scale: three(6, 1.0),
        opacity: fields[9].unwrap_or(1.0),
    })
}
