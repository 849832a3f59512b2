//! A PNG from a plot's SVG, so that the two cannot differ.

use crate::base::{Error, Result};
use crate::report::picture;
use image::{DynamicImage, RgbImage, RgbaImage};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontData, FontKey, FontResolver, Resolvers, Tree};

const ZOOM: f32 = 1.5;

/// Sets all text in the typeface that is built in, so that a PNG is the same on every machine.
struct BuiltInFonts;

impl FontResolver for BuiltInFonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 400).into()))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, FontKey(bold): FontKey) -> Option<FontData> {
        Some(FontData::new(if bold == 1 { dejavu::sans::bold() } else { dejavu::sans::regular() }, 0))
    }
}

pub fn png(svg: &str) -> Result<Vec<u8>> {
    Ok(picture::signed_png(&drawn(svg, ZOOM)?))
}

pub fn drawn(svg: &str, zoom: f32) -> Result<RgbImage> {
    let resolvers = Resolvers { font: &BuiltInFonts, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(Error::internal)?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * zoom) as u32);
    let drawn = Pixmap::new(width, height).and_then(|mut pixmap| {
        resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut pixmap.as_mut());
        RgbaImage::from_raw(width, height, pixmap.take())
    });
    let drawn = drawn.ok_or_else(|| Error::internal("a plot has no size"))?;
    Ok(DynamicImage::from(drawn).into_rgb8())
}
