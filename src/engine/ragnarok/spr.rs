//! SPR files: the images that an ACT's layers name.

use super::act::version_name;
use crate::base::Result;
use crate::base::input::MEBIBYTE;
use crate::engine::bytes::{ByteReader, damage, over_limit, parse_file};
use image::Rgba;
use std::path::Path;

pub const LARGEST_FILE: u64 = 128 * MEBIBYTE;
/// In all. Coded images are padded to their stated size, so the file's size does not bound this.
const MOST_PIXELS: usize = 128 << 20;
/// The pixels by which one image's runs may fall short, even were they all as long as can be.
const MOST_PADDING: usize = 1 << 20;
const PALETTE_BYTES: usize = 1024;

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
        if !matches!(version, 0x100 | 0x101 | 0x200 | 0x201) {
            return Err(damage(2, format!("the version is {}, and only 1.0 to 2.1 are known", version_name(version))));
        }
        let indexed = reader.read::<u16>("the image count")?;
        let true_colour = if version >= 0x200 { reader.read::<u16>("the image count")? } else { 0 };

        let mut pixels_left = MOST_PIXELS;
        let mut bitmaps = |count: u16, coding: Coding| -> Result<Vec<Bitmap>> {
            (0..count).map(|_| bitmap(&mut reader, coding, &mut pixels_left)).collect()
        };
        let indexed = bitmaps(indexed, if version == 0x201 { Coding::Runs } else { Coding::Indices })?;
        let true_colour = bitmaps(true_colour, Coding::TrueColour)?;
        let has_palette = version >= 0x101 && !reader.rest().is_empty();
        let palette = has_palette.then(|| reader.take(PALETTE_BYTES, "the palette").map(<[u8]>::to_vec)).transpose()?;
        Ok(Self { version, indexed, true_colour, palette })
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
    Runs,
    TrueColour,
}

fn bitmap(reader: &mut ByteReader, coding: Coding, pixels_left: &mut usize) -> Result<Bitmap> {
    let at = reader.offset();
    let (width, height) = match reader.read::<(u16, u16)>("an image's size")? {
        (0xFFFF, 0xFFFF) => (0, 0),
        (width, height) => (usize::from(width), usize::from(height)),
    };
    let pixels = width * height;
    *pixels_left = pixels_left.checked_sub(pixels).ok_or_else(|| {
        over_limit(at, format!("an image of {width} × {height} takes the file past the limit of {MOST_PIXELS} pixels"))
    })?;
    let bytes = match coding {
        Coding::Indices => reader.take(pixels, "an image")?.to_vec(),
        Coding::TrueColour => reader.take(4 * pixels, "an image")?.to_vec(),
        Coding::Runs => {
            let length = usize::from(reader.read::<u16>("an image's length")?);
            // Two bytes code at most 255 pixels.
            if pixels > 128 * length + MOST_PADDING {
                return Err(damage(at, format!("an image of {width} × {height} has too few bytes ({length})")));
            }
            expand_runs(reader.take(length, "an image")?, pixels)
        }
    };
    Ok(Bitmap { width, height, bytes })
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
