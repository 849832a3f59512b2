//! Writes a video that a browser plays: H.264 in MP4, VP9 in WebM, or a GIF.

use super::picture::Planar;
use crate::base::{Error, Millis, Result};
use ffmpeg_next::format::{Pixel, context::Output};
use ffmpeg_next::{self as ffmpeg, Dictionary, Packet, codec, encoder, frame};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, RgbImage};
use std::fs::File;
use std::path::Path;

struct Format {
    extension: &'static str,
    fps: i32,
    /// FFmpeg's, if it takes one, and its options.
    encoder: &'static str,
    options: &'static [(&'static str, &'static str)],
}

/// A GIF's delays are hundredths of a second.
const GIF: Format = Format { extension: "gif", fps: 25, encoder: "", options: &[] };
const FORMATS: [Format; 3] = [
    Format { extension: "mp4", fps: 60, encoder: "libx264", options: &[("crf", "20"), ("preset", "veryfast")] },
    Format {
        extension: "webm",
        fps: 60,
        encoder: "libvpx-vp9",
        options: &[("crf", "30"), ("b", "0"), ("deadline", "realtime"), ("cpu-used", "8")],
    },
    GIF,
];

pub enum Encoder {
    Film { output: Output, encoder: encoder::Video, fps: i32, count: i64 },
    Gif(GifEncoder<File>),
}

fn format(path: &Path) -> Option<&'static Format> {
    FORMATS
        .iter()
        .find(|format| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format.extension)))
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::io(format!("the video cannot be written ({error})"), "check the free space, or choose another place for it")
}

impl Encoder {
    /// Whether a file of this name can be written, which is known before any work is done.
    pub fn check(path: &Path) -> Result<()> {
        let can_write = |encoder: &str| encoder.is_empty() || encoder::find_by_name(encoder).is_some();
        let names = Vec::from_iter(
            FORMATS.iter().filter(|format| can_write(format.encoder)).map(|format| format!(".{}", format.extension)),
        );
        let remedy = format!("end its name in {}", crate::base::text::list(&names, "or"));
        let known = format(path).filter(|format| can_write(format.encoder));
        known.map(drop).ok_or_else(|| Error::bad_option("this build writes no such video", remedy).in_file(path))
    }

    pub fn frame(path: &Path) -> Millis {
        Millis(1000.0 / f64::from(format(path).map_or(60, |format| format.fps)))
    }

    /// The format is that of `path`, and the file is `scratch`. The sides of `size` are even.
    pub fn new(path: &Path, scratch: &Path, [width, height]: [u32; 2]) -> Result<Self> {
        let &Format { extension: name, fps, encoder, options } =
            format(path).ok_or_else(|| Error::internal("a video has no format"))?;
        if encoder.is_empty() {
            let mut gif = GifEncoder::new_with_speed(File::create(scratch).map_err(failed)?, 30);
            return gif.set_repeat(Repeat::Infinite).map(|()| Self::Gif(gif)).map_err(failed);
        }
        let open = || {
            let codec = encoder::find_by_name(encoder).ok_or(ffmpeg::Error::EncoderNotFound)?;
            let mut output = ffmpeg::format::output_as(&std::path::absolute(scratch).unwrap_or_default(), name)?;
            let mut settings = codec::Context::new_with_codec(codec).encoder().video()?;
            settings.set_width(width);
            settings.set_height(height);
            settings.set_format(Pixel::YUV420P);
            settings.set_colorspace(ffmpeg::color::Space::SMPTE170M);
            settings.set_time_base((1, fps));
            settings.set_flags(codec::Flags::GLOBAL_HEADER);
            let encoder = settings
                .open_with(Dictionary::from_iter(options.iter().copied().chain([("log_level_offset", "64")])))?;
            output.add_stream(codec)?.set_parameters(&encoder);
            output.write_header().map(|_| Self::Film { output, encoder, fps, count: 0 })
        };
        open().map_err(failed)
    }

    pub fn push(&mut self, picture: &RgbImage) -> Result<()> {
        match self {
            Self::Gif(gif) => {
                let delay = Delay::from_numer_denom_ms(1000, GIF.fps as u32);
                gif.encode_frame(image::Frame::from_parts(
                    DynamicImage::from(picture.clone()).into_rgba8(),
                    0,
                    0,
                    delay,
                ))
                .map_err(failed)
            }
            Self::Film { encoder, count, .. } => {
                let (planar, mut frame) =
                    (Planar::from_rgb(picture), frame::Video::new(Pixel::YUV420P, picture.width(), picture.height()));
                for (nth, plane) in planar.picture().planes.into_iter().enumerate() {
                    let stride = frame.stride(nth);
                    frame
                        .data_mut(nth)
                        .chunks_mut(stride)
                        .zip(plane.data.chunks(plane.stride))
                        .for_each(|(to, from)| to[..from.len()].copy_from_slice(from));
                }
                frame.set_pts(Some(std::mem::replace(count, *count + 1)));
                encoder.send_frame(&frame).map_err(failed)?;
                self.drain()
            }
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if let Self::Film { encoder, .. } = &mut self {
            encoder.send_eof().map_err(failed)?;
        }
        self.drain()?;
        if let Self::Film { output, .. } = &mut self { output.write_trailer().map_err(failed) } else { Ok(()) }
    }

    fn drain(&mut self) -> Result<()> {
        let Self::Film { output, encoder, fps, .. } = self else { return Ok(()) };
        let (mut packet, unit) =
            (Packet::empty(), output.stream(0).map_or((1, *fps).into(), |stream| stream.time_base()));
        while encoder.receive_packet(&mut packet).is_ok() {
            packet.set_duration(1);
            packet.rescale_ts((1, *fps), unit);
            packet.write_interleaved(output).map_err(failed)?;
        }
        Ok(())
    }
}
