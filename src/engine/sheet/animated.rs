//! An animated GIF or APNG as one clip.

use super::limits::{self, Budget, unreadable};
use crate::base::{Error, Result};
use crate::timing::art::DrawnClip;
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, ImageDecoder, ImageFormat, RgbaImage};
use std::io::Cursor;

pub fn clip(bytes: &[u8], format: ImageFormat) -> Result<DrawnClip> {
    let still =
        || Error::bad_input("it is a picture with no timing", "give Aseprite's JSON, or an animated GIF or APNG");
    let decoded = match format {
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(Cursor::new(bytes)).map_err(unreadable)?;
            decoder.set_limits(limits::for_decoder()).map_err(unreadable)?;
            decoder.into_frames()
        }
        ImageFormat::Png => {
            let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits::for_decoder()).map_err(unreadable)?;
            decoder.is_apng().map_err(unreadable)?.then_some(()).ok_or_else(still)?;
            decoder.apng().map_err(unreadable)?.into_frames()
        }
        _ => return Err(still()),
    };
    let (mut frames, mut budget) = (Vec::new(), Budget::default());
    for frame in decoded {
        let frame = frame.map_err(unreadable)?;
        budget.spend(frame.buffer().dimensions())?;
        let (over, under) = frame.delay().numer_denom_ms();
        frames.push((without_backdrop(frame.into_buffer()), [0, 0], f64::from(over) / f64::from(under)));
    }
    Ok(DrawnClip { action: "animation".into(), frames, timed: true })
}

/// A picture with nothing clear in it and one colour in all four corners was exported on that colour.
fn without_backdrop(mut image: RgbaImage) -> RgbaImage {
    let (Some(&backdrop), (width, height)) = (image.get_pixel_checked(0, 0), image.dimensions()) else { return image };
    let corners = [(width - 1, 0), (0, height - 1), (width - 1, height - 1)];
    if image.pixels().all(|pixel| pixel[3] == 255) && corners.iter().all(|&corner| image[corner] == backdrop) {
        image.pixels_mut().filter(|pixel| **pixel == backdrop).for_each(|pixel| pixel[3] = 0);
    }
    image
}
