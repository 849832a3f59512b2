//! Cuts frames from their pictures, with one picture in memory at a time.

use super::animation::{Animation, Cell, Part};
use super::limits::{self, Budget, unreadable};
use crate::base::{Error, Result, text};
use crate::timing::art::ArtBuilder;
use image::{DynamicImage, GenericImageView, ImageFormat, ImageReader, Pixel, RgbaImage};
use std::collections::BTreeMap;
use std::io::{BufRead, Seek};
use std::path::Path;

pub fn open_picture(path: &Path) -> Result<DynamicImage> {
    decode(limits::open(path)?).map_err(|error| error.in_file(path))
}

pub fn decode(source: impl BufRead + Seek) -> Result<DynamicImage> {
    let mut reader = ImageReader::new(source).with_guessed_format().map_err(|error| unreadable(error.into()))?;
    // Only PNG is decoded with no second copy of the picture.
    reader.limits(limits::for_decoder(reader.format() == Some(ImageFormat::Png)));
    reader.decode().map_err(unreadable)
}

/// Adds every cell of `animations` to `art`, and gives the number of each one's drawing.
pub fn drawings<'a>(
    animations: &'a [Animation],
    art: &mut ArtBuilder,
    open: impl Fn(&Path) -> Result<DynamicImage>,
) -> Result<BTreeMap<&'a Cell, usize>> {
    // Cells sort by their picture first.
    let mut first_uses = BTreeMap::new();
    for animation in animations {
        for (index, frame) in animation.ways.iter().flat_map(|way| way.iter().enumerate()) {
            first_uses.entry(&*frame.cell).or_insert((&animation.name, index));
        }
    }
    let (mut numbers, mut budget, mut decoded) = (BTreeMap::new(), Budget::default(), 0);
    for cells in Vec::from_iter(first_uses).chunk_by(|a, b| a.0.picture == b.0.picture) {
        let picture = cells[0].0.picture.as_ref().map(|picture| open(&picture.path)).transpose()?.unwrap_or_default();
        decoded += u64::from(picture.width()) * u64::from(picture.height());
        if decoded > limits::MOST_DECODED_PIXELS {
            return Err(limits::past_the_limit(&format!("{} pixels in its pictures", limits::MOST_DECODED_PIXELS)));
        }
        for &(cell, (name, index)) in cells {
            let outside = || {
                let cause = format!("in {}, frame {} lies outside its picture", text::quoted(name), index + 1);
                Error::bad_input(cause, "export the sheet and its picture again, together")
            };
            let parts = Option::<Vec<_>>::from_iter(cell.parts.iter().map(|part| Placed::new(part, &picture)));
            let (image, corner) = draw(cell, &parts.ok_or_else(outside)?, &picture, &mut budget)?;
            numbers.insert(cell, art.drawing(image, corner));
        }
    }
    Ok(numbers)
}

/// A part that is known to lie within its picture.
struct Placed {
    from: [u32; 2],
    size: [u32; 2],
    is_turned: bool,
    offset: [i32; 2],
}

impl Placed {
    fn new(part: &Part, picture: &DynamicImage) -> Option<Self> {
        const FURTHEST: i32 = limits::LONGEST_SIDE as i32;
        let [x, y, width, height] = match part.area {
            Some(area) => area.iter().all(|&each| each >= 0).then_some(area.map(i32::unsigned_abs))?,
            None => [0, 0, picture.width(), picture.height()],
        };
        let [across, down] = if part.is_turned { [height, width] } else { [width, height] };
        let offset = part.offset.map(|offset| offset.clamp(-FURTHEST, FURTHEST));
        let placed = Self { from: [x, y], size: [width, height], is_turned: part.is_turned, offset };
        (x + across <= picture.width() && y + down <= picture.height()).then_some(placed)
    }
}

/// The image, and its top left from the middle of the whole frame, which is what a game mirrors it about.
fn draw(cell: &Cell, parts: &[Placed], picture: &DynamicImage, budget: &mut Budget) -> Result<(RgbaImage, [i32; 2])> {
    let low = [0, 1].map(|axis| parts.iter().map(|part| part.offset[axis]).min().unwrap_or(0));
    let high =
        [0, 1].map(|axis| parts.iter().map(|part| part.offset[axis] + part.size[axis] as i32).max().unwrap_or(0));
    let size = [0, 1].map(|axis| high[axis].abs_diff(low[axis]));
    let pixels = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
    budget.spend(0, pixels(size).max(parts.iter().map(|part| pixels(part.size)).sum()))?;

    let clear = cell.picture.as_ref().and_then(|picture| picture.clear);
    let mut image = RgbaImage::new(size[0], size[1]);
    for part in parts {
        let [left, top] = [0, 1].map(|axis| part.offset[axis].abs_diff(low[axis]));
        for (x, y) in (0..part.size[1]).flat_map(|y| (0..part.size[0]).map(move |x| (x, y))) {
            let [across, down] = if part.is_turned { [part.size[1] - 1 - y, x] } else { [x, y] };
            let colour = picture.get_pixel(part.from[0] + across, part.from[1] + down);
            match &mut image[(left + x, top + y)] {
                _ if clear == Some(colour.to_rgb().0) => {}
                under if under[3] == 0 => *under = colour,
                under => under.blend(&colour),
            }
        }
    }
    let whole = cell.size.unwrap_or(high).map(|side| side.clamp(0, limits::LONGEST_SIDE as i32));
    Ok((image, [0, 1].map(|axis| low[axis] - whole[axis] / 2)))
}
