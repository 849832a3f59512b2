//! An original and its port next to each other, from a common start, with the drift on screen.

use super::plot::raster;
use super::stills;
use crate::analysis::compare::Comparison;
use crate::base::{Error, Millis, Result, median, output};
use crate::footage::encoder::Encoder;
use crate::footage::excerpt::Excerpt;
use image::RgbImage;
use image::imageops::{self, FilterType};
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};

/// Each side is at most so many pixels, and is enlarged by whole numbers to about this height. Under them is a caption.
const MOST_PIXELS: u32 = 960 * 720;
const HEIGHT: u32 = 480;
const CAPTION: u32 = 40;

pub fn write(path: &Path, comparison: &Comparison) -> Result<()> {
    let (sides, moments) = (comparison.sides(), comparison.moments());
    let starts = moments.first().map(|&(time, behind)| [time, time + behind]).ok_or_else(|| {
        let cause = "the two recordings share no moment to start the video from";
        Error::bad_option(
            cause,
            "leave --video out, or pick the same part of both with --original-from and --port-from",
        )
        .in_file(path)
    })?;
    // How far the port is behind, so long after the start.
    let behind = |time: Millis| {
        let near = &moments[moments.partition_point(|moment| moment.0 < starts[0] + time)..];
        Some(Millis(median(near.iter().take(3).map(|moment| moment.1.0))?) - moments[0].1)
    };
    output::write_by(path, |scratch| {
        std::thread::scope(|threads| {
            let mut reels = [0, 1].map(|side| {
                let (sender, receiver) = sync_channel(2);
                let (recording, from) = (&sides[side].recording, starts[side]);
                threads.spawn(move || {
                    let excerpt = Excerpt { from: Some(from), to: recording.settings.to };
                    let send = |time, picture| sender.send(Ok((time - from, picture))).map_err(Error::internal);
                    let _ =
                        stills::read(recording, excerpt, MOST_PIXELS, send).map_err(|error| sender.send(Err(error)));
                });
                Reel { receiver, shown: RgbImage::default(), next: None }
            });
            let (mut encoder, mut caption) = (None, (String::new(), RgbImage::default()));
            for time in (0..).map(|nth| Encoder::frame(path) * f64::from(nth)) {
                if !(reels[0].wind_to(time)? & reels[1].wind_to(time)?) && encoder.is_some() {
                    break;
                }
                let height =
                    (reels[0].shown.height() * (HEIGHT / reels[0].shown.height().max(1)).max(1)).next_multiple_of(2);
                let pictures = reels.each_ref().map(|reel| reel.resized(height));
                let mut whole = RgbImage::new(pictures[0].width() + pictures[1].width(), height + CAPTION);
                let words = behind(time).map_or(caption.0.clone(), |behind| match (behind.0 / 10.0).round() * 10.0 {
                    ms if ms.abs() <= sides[0].frame.0.max(sides[1].frame.0) => "in step".into(),
                    ms => format!("{} ms {}", ms.abs(), if ms > 0.0 { "behind" } else { "ahead" }),
                });
                if words != caption.0 || caption.1.is_empty() {
                    caption = (words.clone(), captioned(whole.width(), pictures[0].width(), &words)?);
                }
                for (picture, x, y) in
                    [(&pictures[0], 0, 0), (&pictures[1], pictures[0].width(), 0), (&caption.1, 0, height)]
                {
                    imageops::replace(&mut whole, picture, x.into(), y.into());
                }
                let mut open =
                    encoder.take().map_or_else(|| Encoder::new(path, scratch, whole.dimensions().into()), Ok)?;
                open.push(&whole)?;
                encoder = Some(open);
            }
            encoder.map_or(Ok(()), Encoder::finish)
        })
    })
}

struct Reel {
    receiver: Receiver<Result<(Millis, RgbImage)>>,
    shown: RgbImage,
    next: Option<(Millis, RgbImage)>,
}

impl Reel {
    /// `false` once it has ended.
    fn wind_to(&mut self, time: Millis) -> Result<bool> {
        loop {
            let Some(next) = self.next.take().map(Ok).or_else(|| self.receiver.recv().ok()).transpose()? else {
                return Ok(false);
            };
            // A millisecond more, for times that were rounded.
            if next.0 > time + Millis(1.0) && !self.shown.is_empty() {
                self.next = Some(next);
                return Ok(true);
            }
            self.shown = next.1;
        }
    }

    fn resized(&self, height: u32) -> RgbImage {
        let width = (self.shown.width() * height / self.shown.height().max(1)).next_multiple_of(2);
        let filter =
            if height.is_multiple_of(self.shown.height()) { FilterType::Nearest } else { FilterType::Triangle };
        imageops::resize(&self.shown, width, height, filter)
    }
}

/// `drift` is tickfit's own words, so it needs no escaping.
fn captioned(width: u32, middle: u32, drift: &str) -> Result<RgbImage> {
    let words =
        |x: u32, words: &str| format!(r##"<text x="{}" y="27" font-size="20" fill="#fff">{words}</text>"##, x + 12);
    let (left, right) = (words(0, "Original"), words(middle, &format!("Port: {drift}")));
    raster::drawn(
        &format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{CAPTION}"><rect width="100%" height="100%"/>{left}{right}</svg>"#
        ),
        1.0,
    )
}
