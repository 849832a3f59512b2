//! The JSON of Aseprite, of packers and of Phaser's animations. They share their keys, so one layout reads them all.

use super::animation::{self, Cell, Frame, Part, Picture};
use super::limits;
use crate::base::{Error, Result};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::path::Path;
use std::rc::Rc;

pub const EXPORT_AGAIN: &str = "in Aseprite, choose File > Export Sprite Sheet, and tick JSON Data with its Tags";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Export {
    frames: Entries,
    /// An atlas in Phaser's layout.
    textures: Vec<Page>,
    pub meta: Meta,
    pub anims: Vec<Anim>,
    pub global_time_scale: Option<f64>,
}

#[derive(Deserialize)]
struct Page {
    image: String,
    frames: Entries,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    pub app: String,
    pub version: Option<Word>,
    image: String,
    pub frame_tags: Vec<Tag>,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Tag {
    pub name: String,
    /// The document's frame numbers, whatever was exported.
    pub from: u32,
    pub to: u32,
    #[serde(default)]
    pub direction: Direction,
    pub repeat: Option<Word>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub name: String,
    pub blend_mode: Option<String>,
}

/// One of Phaser's animations.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Anim {
    pub key: String,
    pub frames: Vec<AnimFrame>,
    pub frame_rate: Option<f64>,
    /// Of the whole, which counts only with no rate.
    pub duration: Option<f64>,
    #[serde(default)]
    pub repeat_delay: f64,
    #[serde(default)]
    pub yoyo: bool,
}

#[derive(Deserialize)]
pub struct AnimFrame {
    /// The name that the game loaded the atlas under.
    #[serde(default)]
    pub key: String,
    pub frame: Option<Word>,
    pub duration: Option<f64>,
}

/// What one writer puts in quotes and another does not.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a string or a number")]
pub enum Word {
    Text(String),
    Number(f64),
}

impl Word {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default)]
    filename: String,
    frame: Rectangle,
    #[serde(default)]
    rotated: bool,
    /// Where a trimmed frame lies in the whole one.
    sprite_source_size: Option<Rectangle>,
    source_size: Option<Size>,
    duration: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Rectangle {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

#[derive(Clone, Copy, Deserialize)]
struct Size {
    w: f64,
    h: f64,
}

/// An array, or a hash by name. Either way they keep the order of the file.
#[derive(Default)]
struct Entries(Vec<Entry>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an array or a hash of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> std::result::Result<Self, A::Error> {
        while let Some(entry) = array.next_element()? {
            self.0.push(entry);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut hash: A) -> std::result::Result<Self, A::Error> {
        while let Some((filename, entry)) = hash.next_entry()? {
            self.0.push(Entry { filename, ..entry });
        }
        Ok(self)
    }
}

/// A frame, with the name that the file gives it.
pub type Named<'a> = (&'a str, Frame);

impl Export {
    pub fn parse(text: &str) -> Result<Self> {
        if text.bytes().filter(|byte| b",[{".contains(byte)).count() > limits::MOST_VALUES {
            return Err(limits::too_many_values());
        }
        serde_json::from_str(text).map_err(|error| not_a_sheet(&crate::base::text::shortened(&error.to_string(), 200)))
    }

    /// Those of every page. `file` is its own.
    pub fn frames(&self, file: &Path) -> Result<Vec<Named<'_>>> {
        let pages = self.textures.iter().map(|page| (&page.image, &page.frames));
        let mut frames = Vec::new();
        for (image, entries) in pages.chain([(&self.meta.image, &self.frames)]) {
            let path = if image.is_empty() { file.with_extension("png") } else { animation::locate(file, image)? };
            let picture = Picture::new(&path);
            frames.extend(entries.0.iter().map(|entry| (entry.filename.as_str(), entry.frame(&picture))));
        }
        Ok(frames)
    }
}

impl Entry {
    fn frame(&self, picture: &Picture) -> Frame {
        let whole = |value: f64| value.round() as i32;
        let Rectangle { x, y, w, h } = self.frame;
        let offset = self.sprite_source_size.map_or([0; 2], |within| [within.x, within.y].map(whole));
        let part = Part { area: Some([x, y, w, h].map(whole)), is_turned: self.rotated, offset };
        let size = self.source_size.map(|size| [size.w, size.h].map(whole));
        Frame { cell: Rc::new(Cell::new(picture, part, size)), ms: self.duration }
    }
}

pub fn not_a_sheet(detail: &str) -> Error {
    Error::bad_input(format!("it is not Aseprite's JSON, an atlas or Phaser's animations ({detail})"), EXPORT_AGAIN)
}
