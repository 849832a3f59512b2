//! The JSON that Aseprite exports beside a sprite sheet, as a hash or as an array.

use super::limits::{self, Budget, unreadable};
use crate::base::{Error, Region, Result, text};
use crate::timing::art::DrawnClip;
use image::{ImageReader, imageops};
use serde::Deserialize;
use serde_json::Value;

const EXPORT_AGAIN: &str = "in Aseprite, choose File > Export Sprite Sheet, and tick JSON Data with its Tags";

#[derive(Deserialize)]
struct Export {
    frames: Value,
    #[serde(default)]
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: String,
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: Direction,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SheetFrame {
    frame: Rectangle,
    /// Where a trimmed frame lies in the whole one.
    #[serde(default)]
    sprite_source_size: Rectangle,
    /// Other packers turn a frame clockwise to save room.
    #[serde(default)]
    rotated: bool,
    duration: u32,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Rectangle {
    x: i32,
    y: i32,
    w: u32,
    h: u32,
}

/// `picture` reads the sheet of a given name.
pub fn clips(bytes: &[u8], picture: impl Fn(&str) -> Result<Vec<u8>>) -> Result<Vec<DrawnClip>> {
    let malformed =
        |error| Error::bad_input(format!("it is not Aseprite's JSON, a GIF or an APNG ({error})"), EXPORT_AGAIN);
    let Export { frames, meta } = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(malformed)?;
    // A hash keeps the order of the frames, whatever their names.
    let frames = if let Value::Object(named) = frames { named.into_values().collect() } else { frames };
    let frames: Vec<SheetFrame> = serde_json::from_value(frames).map_err(malformed)?;
    let mut reader =
        ImageReader::new(std::io::Cursor::new(picture(&meta.image)?)).with_guessed_format().map_err(Error::internal)?;
    reader.limits(limits::for_decoder());
    let sheet = reader.decode().map_err(unreadable)?.into_rgba8();

    let whole =
        Tag { name: "animation".into(), from: 0, to: frames.len().saturating_sub(1), direction: Direction::Forward };
    let mut budget = Budget::default();
    let mut cut = |index: usize| {
        let SheetFrame { frame: Rectangle { x, y, w, h }, sprite_source_size: within, rotated, duration } =
            frames[index];
        let region = Region::from(if rotated { [x as u32, y as u32, h, w] } else { [x as u32, y as u32, w, h] });
        if !Region::whole(sheet.dimensions().into()).contains(region) {
            return Err(Error::bad_input(format!("frame {} lies outside its picture", index + 1), EXPORT_AGAIN));
        }
        budget.spend((w, h))?;
        let image = imageops::crop_imm(&sheet, region.x, region.y, region.width, region.height).to_image();
        let corner = [within.x, within.y].map(|offset| offset.clamp(-(1 << 14), 1 << 14));
        Ok((if rotated { imageops::rotate270(&image) } else { image }, corner, f64::from(duration)))
    };
    let clip = |tag: Tag| {
        if tag.from > tag.to || tag.to >= frames.len() {
            let cause = format!("the tag {} names frames that it does not have", text::quoted(&tag.name));
            return Err(Error::bad_input(cause, "export it again, with every frame and without Ignore Empty"));
        }
        Ok(DrawnClip {
            frames: order(&tag).into_iter().map(&mut cut).collect::<Result<_>>()?,
            action: tag.name,
            timed: true,
        })
    };
    if meta.frame_tags.is_empty() { vec![whole] } else { meta.frame_tags }.into_iter().map(clip).collect()
}

/// A ping-pong plays its first and last frames once in each round.
fn order(tag: &Tag) -> Vec<usize> {
    let (all, inner) = (tag.from..=tag.to, tag.from + 1..tag.to);
    match tag.direction {
        Direction::Forward => all.collect(),
        Direction::Reverse => all.rev().collect(),
        Direction::Pingpong => all.chain(inner.rev()).collect(),
        Direction::PingpongReverse => all.rev().chain(inner).collect(),
    }
}
