//! A recording's own pictures, read again to be shown: only the region given, and with what is ignored blacked out.

use crate::base::{Millis, Region, Result};
use crate::footage::Footage;
use crate::footage::excerpt::{Excerpt, Threads};
use crate::job::recording::Recording;
use image::RgbImage;

/// A glimpse has at most so many pixels, in which a whole screen's text cannot be read.
const GLIMPSE_PIXELS: u32 = 160 * 120;

/// Hands `take` each picture of `excerpt` with its time, reduced to at most so many `pixels`.
pub fn read(
    recording: &Recording,
    excerpt: Excerpt,
    pixels: u32,
    mut take: impl FnMut(Millis, RgbImage) -> Result<()>,
) -> Result<()> {
    let (footage, settings) = (Footage::open(&recording.path, recording.settings.fps)?, &recording.settings);
    let whole = Region::whole(footage.orientation.shown_size(footage.size));
    let stored = |region: &Region| Some(footage.orientation.stored(whole.overlap(*region)?, footage.size));
    let area = settings.region.as_ref().and_then(stored).unwrap_or(Region::whole(footage.size));
    let scale = area.scale_within(pixels);
    let masks = Vec::from_iter(
        settings.ignore.iter().filter_map(|mask| Some(stored(mask)?.overlap(area)?.within(area, scale))),
    );
    footage
        .read(excerpt, Threads::One, &mut |picture, stamp, _| {
            let mut reduced = picture.crop(area, scale);
            masks.iter().for_each(|&mask| reduced.blank_out(mask));
            take(stamp.time, footage.orientation.show(reduced.to_rgb()))
        })
        .map(drop)
}

/// The first picture from `time` on.
pub fn glimpse(recording: &Recording, time: Millis) -> Option<RgbImage> {
    let (excerpt, mut first) = (Excerpt { from: Some(Millis(time.0.max(0.0))), to: Some(time + Millis(250.0)) }, None);
    let keep = |_, picture| {
        first.get_or_insert(picture);
        Ok(())
    };
    read(recording, excerpt, GLIMPSE_PIXELS, keep).ok().and(first)
}
