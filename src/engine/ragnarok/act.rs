//! ACT files: clips of frames, each a stack of layers that name images in an SPR.

use crate::base::Result;
use crate::base::input::MEBIBYTE;
use crate::engine::bytes::{ByteReader, damage, over_limit, parse_file};
use binrw::BinRead;
use std::path::Path;

pub const LARGEST_FILE: u64 = 64 * MEBIBYTE;
/// For versions that store no delays.
pub const DEFAULT_DELAY: f64 = 4.0;
pub const MOST_FRAMES: usize = 10_000;

#[derive(Debug)]
pub struct Act {
    pub version: u16,
    pub clips: Vec<Clip>,
    pub events: usize,
    pub delays_stored: bool,
    pub trailing_bytes: usize,
}

#[derive(Debug)]
pub struct Clip {
    pub frames: Vec<Frame>,
    /// In intervals.
    pub delay: f64,
}

#[derive(Debug)]
pub struct Frame {
    pub layers: Vec<Layer>,
    pub anchors: usize,
}

#[derive(Debug, BinRead)]
#[br(import(version: u16))]
pub struct Layer {
    /// From version 2.6 they are stored as floats.
    #[br(map = |words: [i32; 2]| words.map(|word| if version >= 0x206 { float_rounded_down(word) } else { word }))]
    pub centre: [i32; 2],
    /// Negative draws nothing.
    pub image: i32,
    #[br(map = |flag: u32| flag != 0)]
    pub mirrored: bool,
    pub tint: [u8; 4],
    #[br(args(version), map = |scale: Scale| [scale.across, scale.down])]
    pub scale: [f32; 2],
    pub degrees: i32,
    /// From version 2.5 the image's size follows, but the SPR's own is the one drawn.
    #[br(map = |kind: i32| kind == 1, pad_after = if version >= 0x205 { 8 } else { 0 })]
    pub true_colour: bool,
}

#[derive(BinRead)]
#[br(import(version: u16))]
struct Scale {
    across: f32,
    #[br(if(version >= 0x204, across))]
    down: f32,
}

fn float_rounded_down(bits: i32) -> i32 {
    f32::from_bits(bits.cast_unsigned()).floor() as i32
}

impl Frame {
    pub fn visible_layers(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.image >= 0 && layer.tint[3] > 0 && !layer.scale.contains(&0.0))
    }
}

/// 0x0205 as "2.5".
pub fn version_name(version: u16) -> String {
    format!("{}.{}", version >> 8, version & 0xFF)
}

impl Act {
    pub fn open(file: &Path) -> Result<Self> {
        parse_file(file, LARGEST_FILE, Self::parse)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = ByteReader::new(bytes);
        if reader.take(2, "the header")? != b"AC" {
            return Err(damage(0, "it does not start with \"AC\", as an ACT file does"));
        }
        let version = reader.read::<u16>("the version")?;
        if !(0x200..=0x206).contains(&version) {
            return Err(damage(2, format!("the version is {}, and only 2.0 to 2.6 are known", version_name(version))));
        }
        let count = reader.read::<u16>("the clip count")?;
        reader.take(10, "the header")?;
        let mut clips = (0..count).map(|_| clip(&mut reader, version)).collect::<Result<Vec<_>>>()?;

        let events = if version >= 0x201 { reader.count(40, "the event count")? } else { 0 };
        reader.take(40 * events, "the event table")?;
        let delays_stored = version >= 0x202;
        if delays_stored {
            for clip in &mut clips {
                clip.delay = delay(&mut reader)?;
            }
        }
        Ok(Self { version, clips, events, delays_stored, trailing_bytes: reader.rest().len() })
    }
}

fn delay(reader: &mut ByteReader) -> Result<f64> {
    let (at, stored) = (reader.offset(), reader.read::<f32>("the delay table")?);
    // By way of its shortest decimal, so that the 2.8 its author typed is not read as 2.79999995.
    let delay = stored.to_string().parse().ok().filter(|delay: &f64| delay.is_finite());
    delay.ok_or_else(|| damage(at, format!("a delay is {stored}")))
}

fn clip(reader: &mut ByteReader, version: u16) -> Result<Clip> {
    let (at, count) = (reader.offset(), reader.count(40, "a clip's frame count")?);
    if count > MOST_FRAMES {
        return Err(over_limit(at, format!("a clip has {count} frames, above the limit of {MOST_FRAMES}")));
    }
    Ok(Clip { frames: (0..count).map(|_| frame(reader, version)).collect::<Result<_>>()?, delay: DEFAULT_DELAY })
}

fn frame(reader: &mut ByteReader, version: u16) -> Result<Frame> {
    reader.take(32, "a frame")?;
    let count = reader.count(32, "a frame's layer count")?;
    let layers = (0..count).map(|_| reader.read_with((version,), "a layer")).collect::<Result<_>>()?;
    reader.take(4, "a frame's event number")?;
    let anchors = if version >= 0x203 { reader.count(16, "a frame's anchor count")? } else { 0 };
    reader.take(16 * anchors, "a frame's anchors")?;
    Ok(Frame { layers, anchors })
}
