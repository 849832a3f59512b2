//! An animated GIF or APNG as one clip.

use super::limits::{self, Budget, unreadable};
use crate::base::{Error, Result};
use crate::timing::art::ArtBuilder;
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, ImageDecoder, ImageFormat, RgbaImage};
use std::io::{BufRead, Seek};

/// Adds its pictures to `art`, and gives each one's drawing and milliseconds.
pub fn frames(source: impl BufRead + Seek, format: ImageFormat, art: &mut ArtBuilder) -> Result<Vec<(usize, f64)>> {
    let still = || Error::bad_input("it is a picture with no timing", "give its JSON, or an animated GIF or APNG");
    let ((width, height), decoded) = match format {
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(source).map_err(unreadable)?;
            decoder.set_limits(limits::for_decoder(true)).map_err(unreadable)?;
            (decoder.dimensions(), decoder.into_frames())
        }
        ImageFormat::Png => {
            let decoder = PngDecoder::with_limits(source, limits::for_decoder(true)).map_err(unreadable)?;
            decoder.is_apng().map_err(unreadable)?.then_some(()).ok_or_else(still)?;
            (decoder.dimensions(), decoder.apng().map_err(unreadable)?.into_frames())
        }
        _ => return Err(still()),
    };
    // A decoder keeps several copies of the picture.
    let pixels = u64::from(width) * u64::from(height);
    if 4 * pixels > limits::MOST_PIXELS {
        return Err(limits::picture_too_large());
    }
    let (mut frames, mut budget) = (Vec::new(), Budget::default());
    for frame in decoded {
        let frame = frame.map_err(unreadable)?;
        budget.spend(1, pixels)?;
        let (over, under) = frame.delay().numer_denom_ms();
        let corner = [width, height].map(|side| -((side / 2) as i32));
        frames.push((art.drawing(without_backdrop(frame.into_buffer()), corner), f64::from(over) / f64::from(under)));
    }
    Ok(frames)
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
