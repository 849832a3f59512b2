//! The largest sheet that is read. One picture and all the frames are held at once, which is 512 MiB at most.

use crate::base::input::{self, MEBIBYTE};
use crate::base::{Error, Result};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

pub const LARGEST_FILE: u64 = 64 * MEBIBYTE;
/// Over all of its animations.
pub const MOST_FRAMES: usize = 4096;
pub const MOST_PIXELS: u64 = 8192 * 8192;
/// Of the pictures that frames are cut from, which are decoded one after another.
pub const MOST_DECODED_PIXELS: u64 = 8 * MOST_PIXELS;
/// Of any one picture, such as a sheet that is a single row.
pub const LONGEST_SIDE: u32 = 32_768;
/// In a text file. Each takes many times its own length in memory, so the file's size is no bound.
pub const MOST_VALUES: usize = 1_000_000;

/// What the frames read so far come to.
#[derive(Default)]
pub struct Budget {
    frames: usize,
    pixels: u64,
}

impl Budget {
    pub fn spend(&mut self, frames: usize, pixels: u64) -> Result<()> {
        (self.frames, self.pixels) = (self.frames.saturating_add(frames), self.pixels.saturating_add(pixels));
        if self.frames > MOST_FRAMES || self.pixels > MOST_PIXELS {
            return Err(past_the_limit(&format!("{MOST_FRAMES} frames and {MOST_PIXELS} pixels")));
        }
        Ok(())
    }
}

pub fn past_the_limit(limit: &str) -> Error {
    Error::over_limit(format!("it is past the limit of {limit}"), "export only the animations that the recording shows")
}

pub fn too_many_values() -> Error {
    past_the_limit(&format!("{MOST_VALUES} values"))
}

pub fn picture_too_large() -> Error {
    past_the_limit("8192 x 8192 pixels for a still PNG, or 4096 x 4096 for any other picture")
}

pub fn open(picture: &Path) -> Result<BufReader<File>> {
    if input::file_size(picture)? > LARGEST_FILE {
        return Err(past_the_limit(&format!("{} MiB", LARGEST_FILE / MEBIBYTE)).in_file(picture));
    }
    input::open(picture).map(BufReader::new)
}

pub fn read_text(file: &Path, most_bytes: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&input::read(file, most_bytes)?).0.into_owned())
}

/// A decoder may take room for all the pixels of a sheet if it `is_trusted`, and otherwise for a quarter of them.
pub fn for_decoder(is_trusted: bool) -> image::Limits {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(if is_trusted { 4 * MOST_PIXELS } else { MOST_PIXELS });
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits
}

pub fn unreadable(error: image::ImageError) -> Error {
    match error {
        image::ImageError::Limits(_) => picture_too_large(),
        _ => Error::bad_input(format!("its picture cannot be read ({error})"), "export it again as a PNG"),
    }
}
