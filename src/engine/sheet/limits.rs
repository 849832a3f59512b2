//! The largest sheet that is read.

use crate::base::input::MEBIBYTE;
use crate::base::{Error, Result};

pub const LARGEST_FILE: u64 = 64 * MEBIBYTE;
/// Over all of its animations.
const MOST_FRAMES: usize = 4096;
const MOST_PIXELS: u64 = 8192 * 8192;
/// Of any one picture, such as a sheet that is a single row.
const LONGEST_SIDE: u32 = 32_768;

/// What the frames read so far come to.
#[derive(Default)]
pub struct Budget {
    frames: usize,
    pixels: u64,
}

impl Budget {
    pub fn spend(&mut self, (width, height): (u32, u32)) -> Result<()> {
        self.frames += 1;
        self.pixels = self.pixels.saturating_add(u64::from(width) * u64::from(height));
        if self.frames > MOST_FRAMES || self.pixels > MOST_PIXELS {
            let cause = format!("it is past the limit of {MOST_FRAMES} frames and {MOST_PIXELS} pixels");
            return Err(Error::over_limit(cause, "export only the animations that the recording shows"));
        }
        Ok(())
    }
}

pub fn for_decoder() -> image::Limits {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(4 * MOST_PIXELS);
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits
}

pub fn unreadable(error: image::ImageError) -> Error {
    Error::bad_input(format!("its picture cannot be read ({error})"), "export it again")
}
