//! Lays a figure out at a given width, and draws it as SVG or PNG.

use super::canvas::{Colour, Figure, INK, Key, MUTED, Picture, Point};
use super::panel;
use super::pen::{Font, Pen};
use super::shape::Rect;
use crate::output::SIGNATURE;
use crate::report::picture;
use crate::text;
use image::RgbImage;
use image::imageops::{self, FilterType};
use plotters::prelude::{BitMapBackend, DrawingBackend, IntoDrawingArea, SVGBackend};
use plotters::style::text_anchor::HPos;

pub const MARGIN: f64 = 16.0;
pub const SMALL: Font = Font(12.0, false);
pub const PAPER: Colour = Colour(255, 255, 255);
const TITLE: Font = Font(17.0, true);
const BODY: Font = Font(13.0, false);
const KEY_WIDTH: f64 = 32.0;
/// plotters places things on whole units, so an SVG has several to the pixel.
const SVG_SCALE: f64 = 4.0;
const PNG_SCALE: f64 = 1.5;

struct Layout<'a> {
    /// Each with its left end.
    lines: Vec<(String, Point, Font, Colour)>,
    keys: Vec<(Key, Point)>,
    pictures: Vec<(&'a RgbImage, Rect)>,
    panels: Vec<Rect>,
    width: f64,
    height: f64,
}

/// `text` made safe, and cut to fit `room`.
pub fn fitted(text: &str, font: Font, room: f64) -> String {
    let mut cuts = (1..=text.chars().count().min(200)).rev().map(|most| text::shortened(text, most));
    cuts.find(|cut| font.width(cut) <= room).unwrap_or_default()
}

impl<'a> Layout<'a> {
    fn of(figure: &'a Figure, width: f64) -> Self {
        let mut layout = Self { lines: vec![], keys: vec![], pictures: vec![], panels: vec![], width, height: MARGIN };
        layout.paragraph(&figure.title, TITLE, INK);
        layout.paragraph(&figure.subtitle, BODY, MUTED);
        layout.legend(&figure.legend);
        figure.pictures.iter().for_each(|row| layout.picture_row(row));
        let gutter = figure.panels.iter().map(|panel| panel::gutter(panel, width)).fold(0.0, f64::max);
        for panel in &figure.panels {
            layout.height += 12.0;
            layout.paragraph(&panel.heading, Font(13.0, true), INK);
            layout.paragraph(&panel.y.title, SMALL, MUTED);
            let corner = (MARGIN + gutter, layout.height + 8.0);
            let rect = Rect::sized(corner, width - corner.0 - MARGIN - 4.0, panel.height.into());
            layout.panels.push(rect);
            layout.height = rect.bottom + if panel.x.title.is_empty() { 22.0 } else { 42.0 };
        }
        layout.height = (layout.height + MARGIN / 2.0).ceil();
        layout
    }

    fn room(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    fn paragraph(&mut self, words: &str, font: Font, colour: Colour) {
        for line in text::wrapped(&text::shortened(words, 400), |line| font.width(line) <= self.room()) {
            self.lines.push((
                fitted(&line, font, self.room()),
                (MARGIN, self.height + font.line() / 2.0),
                font,
                colour,
            ));
            self.height += font.line();
        }
    }

    fn legend(&mut self, entries: &[(String, Key)]) {
        let mut x = f64::INFINITY;
        for (name, key) in entries {
            let name = fitted(name, SMALL, self.room() - KEY_WIDTH);
            let width = KEY_WIDTH + SMALL.width(&name);
            if x + width > self.width - MARGIN {
                self.height += if x.is_finite() { 20.0 } else { 26.0 };
                x = MARGIN;
            }
            self.keys.push((*key, (x, self.height - 8.0)));
            self.lines.push((name, (x + KEY_WIDTH, self.height - 8.0), SMALL, INK));
            x += width + 16.0;
        }
    }

    fn picture_row(&mut self, row: &'a [Picture]) {
        let (mut x, mut top) = (f64::INFINITY, self.height);
        for Picture { image, caption, height } in row.iter().filter(|picture| !picture.image.is_empty()) {
            let (across, down) = (f64::from(image.width()), f64::from(image.height()));
            let zoom = (f64::from(*height) / down).min(self.room() / across).min(3.0 * f64::from(*height) / across);
            let caption = fitted(caption, SMALL, self.room());
            let width = (across * zoom).max(SMALL.width(&caption));
            if x + width > self.width - MARGIN + 0.5 {
                (x, top) = (MARGIN, self.height + 10.0);
            }
            let rect = Rect::sized((x, top), across * zoom, down * zoom);
            self.pictures.push((image, rect));
            self.lines.push((caption, (x, rect.bottom + 11.0), SMALL, MUTED));
            self.height = self.height.max(rect.bottom + 20.0);
            x += width + 10.0;
        }
    }

    fn size(&self, scale: f64) -> (u32, u32) {
        ((self.width * scale) as u32, (self.height * scale) as u32)
    }

    fn draw<B: DrawingBackend>(&self, figure: &Figure, pen: &Pen<B>) {
        let _ = pen.area.fill(&PAPER);
        for (line, at, font, colour) in &self.lines {
            pen.text(line, *at, HPos::Left, *font, *colour);
        }
        for &(key, (x, y)) in &self.keys {
            if let Key::Line(style) | Key::LineAndMarker(style) = key {
                pen.line(vec![(x, y), (x + 26.0, y)], style);
            }
            match key {
                Key::Marker(style) | Key::LineAndMarker(style) => pen.marker((x + 13.0, y), 4.5, style),
                Key::Area(colour, opacity) => pen.fill(Rect::sized((x, y - 7.0), 26.0, 14.0), colour, opacity),
                Key::Line(_) => {}
            }
        }
        for (panel, &rect) in figure.panels.iter().zip(&self.panels) {
            panel::draw(panel, rect, pen);
        }
        let _ = pen.area.present();
    }
}

pub fn svg(figure: &Figure, width: f64) -> String {
    let layout = Layout::of(figure, width);
    let (across, down) = layout.size(SVG_SCALE);
    let mut drawn = String::new();
    let area = SVGBackend::with_string(&mut drawn, (across, down)).into_drawing_area();
    layout.draw(figure, &Pen { area, scale: SVG_SCALE, is_bitmap: false });

    // plotters' own opening tag would show the picture at its scaled size.
    let body = drawn.split_once('>').map_or("", |(_, body)| body).trim_end().trim_end_matches("</svg>");
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{}\" viewBox=\"0 0 {across} {down}\" \
         stroke-linejoin=\"round\"><!-- {SIGNATURE} -->{body}",
        layout.height
    );
    for (image, rect) in &layout.pictures {
        let [x, y, w, h] = [rect.left, rect.top, rect.width(), rect.bottom - rect.top].map(|v| (v * SVG_SCALE).round());
        let look = if rect.width() > f64::from(image.width()) { "pixelated" } else { "auto" };
        svg += &format!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{w}\" height=\"{h}\" style=\"image-rendering:{look}\" href=\"{}\"/>\n",
            picture::data_url(image)
        );
    }
    svg + "</svg>\n"
}

pub fn png(figure: &Figure, width: f64) -> Vec<u8> {
    let layout = Layout::of(figure, width);
    let (across, down) = layout.size(PNG_SCALE);
    let mut canvas = RgbImage::new(across, down);
    let area = BitMapBackend::with_buffer(&mut canvas, (across, down)).into_drawing_area();
    layout.draw(figure, &Pen { area, scale: PNG_SCALE, is_bitmap: true });
    for &(image, rect) in &layout.pictures {
        let [x, y, w, h] = [rect.left, rect.top, rect.width(), rect.bottom - rect.top].map(|v| (v * PNG_SCALE) as u32);
        let shown = if w < image.width() {
            imageops::thumbnail(image, w.max(1), h.max(1))
        } else {
            imageops::resize(image, w.max(1), h.max(1), FilterType::Nearest)
        };
        imageops::replace(&mut canvas, &shown, x.into(), y.into());
    }
    picture::signed_png(&canvas)
}
