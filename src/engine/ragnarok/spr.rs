//! SPR files: the images that an ACT's layers name.

use super::act::version_name;
use crate::base::Result;
use crate::base::input::MEBIBYTE;
use crate::engine::bytes::{ByteReader, damage, over_limit, parse_file};
use flate2::read::ZlibDecoder;
use image::Rgba;
use std::io::Read;
use std::path::Path;

pub const LARGEST_FILE: u64 = 128 * MEBIBYTE;
/// Of all its images, unpacked. Coded ones are padded to their stated size, so the file's size does not bound this.
const MOST_BYTES: usize = 128 << 20;
/// As many as the older versions can count.
const MOST_IMAGES: usize = u16::MAX as usize;
/// The pixels by which one image's runs may fall short, even were they all as long as can be.
const MOST_PADDING: usize = 1 << 20;
const PALETTE_BYTES: usize = 1024;
/// The version that has packed images in true colour, and no others.
const PACKED: u16 = 0x302;

#[derive(Debug)]
pub struct Spr {
    pub version: u16,
    /// A palette index a pixel, rows from the top.
    pub indexed: Vec<Bitmap>,
    /// Alpha, blue, green and red, rows from the bottom.
    pub true_colour: Vec<Bitmap>,
    pub palette: Option<Vec<u8>>,
}

#[derive(Debug)]
pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    pub bytes: Vec<u8>,
}

impl Spr {
    pub fn open(file: &Path) -> Result<Self> {
        parse_file(file, LARGEST_FILE, Self::parse)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut reader = ByteReader::new(bytes);
        if reader.take(2, "the header")? != b"SP" {
            return Err(damage(0, "it does not start with \"SP\", as an SPR file does"));
        }
        let version = reader.read::<u16>("the version")?;
        if !matches!(version, 0x100 | 0x101 | 0x200..=0x202 | PACKED) {
            let version = version_name(version);
            return Err(damage(2, format!("the version is {version}, and only 1.0 to 2.2 and 3.2 are known")));
        }
        const COUNT: &str = "the image count";
        let [indexed, true_colour] = match version {
            PACKED => [0, reader.count(8, COUNT)?],
            0x200.. => reader.read::<[u16; 2]>(COUNT)?.map(usize::from),
            _ => [reader.read::<u16>(COUNT)?.into(), 0],
        };
        if true_colour > MOST_IMAGES {
            return Err(over_limit(4, format!("it has more than the limit of {MOST_IMAGES} images")));
        }

        let mut bytes_left = MOST_BYTES;
        let mut bitmaps = |count: usize, coding: Coding| -> Result<Vec<Bitmap>> {
            (0..count).map(|_| bitmap(&mut reader, coding, &mut bytes_left)).collect()
        };
        let indexed = match version {
            0x201 => bitmaps(indexed, Coding::Runs { is_long: false })?,
            0x202 => bitmaps(indexed, Coding::Runs { is_long: true })?,
            _ => bitmaps(indexed, Coding::Indices)?,
        };
        let true_colour = bitmaps(true_colour, if version == PACKED { Coding::Packed } else { Coding::TrueColour })?;
        let has_palette = (0x101..PACKED).contains(&version) && !reader.rest().is_empty();
        let palette = has_palette.then(|| reader.take(PALETTE_BYTES, "the palette").map(<[u8]>::to_vec)).transpose()?;
        Ok(Self { version, indexed, true_colour, palette })
    }

    /// Whether a layer that says so, or does not, is drawn in true colour.
    pub fn is_true_colour(&self, layer_says: bool) -> bool {
        layer_says || self.version == PACKED
    }

    pub fn image(&self, index: i32, true_colour: bool) -> Option<&Bitmap> {
        (if true_colour { &self.true_colour } else { &self.indexed }).get(usize::try_from(index).ok()?)
    }

    /// With no palette, an index is drawn as that shade of grey.
    pub fn pixel(&self, bitmap: &Bitmap, true_colour: bool, x: usize, y: usize) -> Rgba<u8> {
        if true_colour {
            let stored = &bitmap.bytes[4 * ((bitmap.height - 1 - y) * bitmap.width + x)..];
            return Rgba([stored[3], stored[2], stored[1], stored[0]]);
        }
        let index = bitmap.bytes[y * bitmap.width + x];
        let channel = |channel| self.palette.as_ref().map_or(index, |all| all[4 * usize::from(index) + channel]);
        Rgba([channel(0), channel(1), channel(2), if index == 0 { 0 } else { 255 }])
    }
}

#[derive(Clone, Copy)]
enum Coding {
    Indices,
    /// Their length has four bytes if it is long, and otherwise two.
    Runs {
        is_long: bool,
    },
    TrueColour,
    Packed,
}

fn bitmap(reader: &mut ByteReader, coding: Coding, bytes_left: &mut usize) -> Result<Bitmap> {
    const LENGTH: &str = "an image's length";
    let at = reader.offset();
    let (width, height) = match reader.read::<(u16, u16)>("an image's size")? {
        (0xFFFF, 0xFFFF) => (0, 0),
        (width, height) => (usize::from(width), usize::from(height)),
    };
    let pixels = width * height;
    let cost = if matches!(coding, Coding::TrueColour | Coding::Packed) { 4 * pixels } else { pixels };
    *bytes_left = bytes_left.checked_sub(cost).ok_or_else(|| {
        over_limit(at, format!("an image of {width} × {height} takes the file past the limit of {MOST_BYTES} bytes"))
    })?;
    let bytes = match coding {
        Coding::Indices => reader.take(pixels, "an image")?.to_vec(),
        Coding::TrueColour => reader.take(4 * pixels, "an image")?.to_vec(),
        Coding::Packed => {
            let length = reader.count(1, LENGTH)?;
            unpack(reader.take(length, "an image")?, width, height)
                .ok_or_else(|| damage(at, format!("an image does not unpack to its {width} × {height} pixels")))?
        }
        Coding::Runs { is_long } => {
            let length = if is_long { reader.count(1, LENGTH)? } else { reader.read::<u16>(LENGTH)?.into() };
            // Two bytes code at most 255 pixels.
            if pixels > 128 * length + MOST_PADDING {
                return Err(damage(at, format!("an image of {width} × {height} has too few bytes ({length})")));
            }
            expand_runs(reader.take(length, "an image")?, pixels)
        }
    };
    Ok(Bitmap { width, height, bytes })
}

/// From blue, green, red and alpha with rows from the top, to the order of the older versions.
fn unpack(packed: &[u8], width: usize, height: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; 4 * width * height];
    let mut decoder = ZlibDecoder::new(packed);
    for row in bytes.rchunks_mut(4 * width.max(1)) {
        decoder.read_exact(row).ok()?;
        row.chunks_mut(4).for_each(|pixel| pixel.rotate_right(1));
    }
    (bytes.is_empty() || decoder.read(&mut [0]).ok()? == 0).then_some(bytes)
}

/// Real files have runs that give too many or too few pixels, which are cut or padded.
fn expand_runs(coded: &[u8], pixels: usize) -> Vec<u8> {
    let mut indices = vec![0; pixels];
    let (mut bytes, mut next) = (coded.iter(), 0);
    while let (Some(&byte), Some(index)) = (bytes.next(), indices.get_mut(next)) {
        *index = byte;
        next += if byte == 0 { bytes.next().map_or(1, |&run| usize::from(run).max(1)) } else { 1 };
    }
    indices
}
