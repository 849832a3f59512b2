//! An animated WebP, which FFmpeg does not decode.

use super::cadence::{Cadence, GivenRate, Medium, NO_DELAY, OPENING};
use super::excerpt::{Excerpt, Visitor};
use super::limits::{check_count, check_size};
use super::picture::{Planar, over_grey};
use super::timeline::{Stamp, Timeline};
use crate::base::{Error, Millis, Rate, Result, input, median};
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder};
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

pub struct Webp<'a> {
    path: &'a Path,
    /// How long each picture stays, in ms.
    delays: Vec<i64>,
    pub size: [u32; 2],
}

/// Whether the file starts as a WebP does whose header has the flag for animation.
pub fn is_animated(path: &Path) -> bool {
    let mut start = [0; 21];
    input::open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok())
        && start.starts_with(b"RIFF")
        && start[8..].starts_with(b"WEBPVP8X")
        && start[20] & 2 != 0
}

impl<'a> Webp<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let mut file = BufReader::new(input::open(path)?);
        file.seek_relative(12).map_err(|error| Error::reading(path, &error))?;
        let delays = std::iter::from_fn(|| next_delay(&mut file).ok()).flatten().collect();
        let size = decoder(path)?.dimensions().into();
        check_size(size)?;
        Ok(Self { path, delays, size })
    }

    pub fn cadence(&self) -> Cadence {
        let mut gaps = Vec::from_iter(self.delays.iter().copied().take(OPENING));
        let last = gaps.pop().filter(|_| self.delays.len() <= OPENING);
        Cadence { medium: Medium::Animation, gaps, unit: Millis(1.0), last }
    }

    pub fn declared_frame(&self) -> Millis {
        median(self.delays.iter().map(|&delay| delay as f64)).map_or(Rate::SIXTY.frame(), Millis)
    }

    pub fn read(&self, excerpt: Excerpt, overrule: Option<GivenRate>, visit: &mut Visitor) -> Result<Timeline> {
        let (unit, mut reached) = (overrule.map_or(Millis(1.0), |overrule| overrule.rate.frame()), 0.0);
        let start_of = |&delay: &i64| {
            let next = reached + overrule.map_or(delay as f64, |overrule| overrule.frames_in(delay));
            unit * std::mem::replace(&mut reached, next)
        };
        let times: Vec<Millis> =
            self.delays.iter().map(start_of).take_while(|&time| excerpt.to.is_none_or(|to| time <= to)).collect();
        let first = times.partition_point(|&time| excerpt.from.is_some_and(|from| time < from));
        check_count((times.len() - first) as f64)?;

        let mut timeline = Timeline::default();
        // Each picture is painted over the one before, so none can be passed over, and none read after a fault.
        for (index, (&time, frame)) in times.iter().zip(decoder(self.path)?.into_frames()).enumerate() {
            match frame {
                Ok(_) if index < first => {}
                Ok(frame) => {
                    let stamp = Stamp { time, key: false, damaged: false, resized: false };
                    timeline.push(stamp)?;
                    let picture = Planar::from_rgb(&over_grey(frame.buffer()));
                    visit(&picture.picture(), stamp, (index + 1) as f64 / times.len() as f64)?;
                }
                Err(error) if timeline.stamps.is_empty() => return Err(unreadable(&error)),
                Err(_) => {
                    let at = time.seconds();
                    timeline.warnings.push(format!("The file cannot be read past {at:.1} s. What decodes was used."));
                    break;
                }
            }
        }
        Ok(timeline)
    }
}

/// Reads past one chunk, and gives its delay if it is a picture. The decoder tells a delay only by decoding.
fn next_delay(file: &mut BufReader<File>) -> io::Result<Option<i64>> {
    let (mut name, mut size, mut start) = ([0; 4], [0; 4], [0; 16]);
    file.read_exact(&mut name)?;
    file.read_exact(&mut size)?;
    let size = i64::from(u32::from_le_bytes(size));
    let is_picture = &name == b"ANMF" && size >= 16;
    let read = if is_picture { start.len() } else { 0 };
    file.read_exact(&mut start[..read])?;
    file.seek_relative(size + size % 2 - read as i64)?;
    let delay = i64::from_le_bytes([start[12], start[13], start[14], 0, 0, 0, 0, 0]);
    Ok(is_picture.then_some(if delay == 0 { NO_DELAY } else { delay }))
}

fn decoder(path: &Path) -> Result<WebPDecoder<BufReader<File>>> {
    WebPDecoder::new(BufReader::new(input::open(path)?)).map_err(|error| unreadable(&error))
}

fn unreadable(error: &image::ImageError) -> Error {
    Error::bad_input(format!("it is not a WebP that can be read ({error})"), "copy or export it again")
}
