//! Draws lines, markers and text through plotters, in pixels of the figure whatever the scale of the output.

use super::canvas::{Colour, Marker, Point, Style};
use super::shape::{self, Rect};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::sync::Once;

/// A size in pixels, and whether it is bold.
#[derive(Clone, Copy)]
pub struct Font(pub f64, pub bool);

impl Font {
    /// plotters sizes a font by its line, which is this many times the size that CSS means.
    const LINE: f64 = 1.24;

    fn scaled(self, scale: f64) -> FontDesc<'static> {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| {
            let _ = plotters::style::register_font("sans-serif", FontStyle::Normal, dejavu::sans::regular());
            let _ = plotters::style::register_font("sans-serif", FontStyle::Bold, dejavu::sans::bold());
        });
        FontDesc::new(FontFamily::SansSerif, self.0 * scale, if self.1 { FontStyle::Bold } else { FontStyle::Normal })
    }

    /// With room to spare, since an SVG is shown in the viewer's own font.
    pub fn width(self, text: &str) -> f64 {
        let wide = text.chars().filter(|&c| c >= '\u{2e80}').count() as f64;
        self.scaled(4.0 * 1.17).box_size(text).map_or(0.0, |(width, _)| f64::from(width) / 4.0) + wide * self.0 * 0.4
    }

    pub fn line(self) -> f64 {
        self.0 * 1.45
    }
}

/// Drawing into memory cannot fail, so the results of plotters' calls are dropped.
pub struct Pen<B: DrawingBackend> {
    pub area: DrawingArea<B, Shift>,
    pub scale: f64,
    /// plotters leaves the edges of thick lines jagged in a bitmap, so there they are shaded pixel by pixel.
    pub is_bitmap: bool,
}

impl<B: DrawingBackend> Pen<B> {
    fn pixel(&self, (x, y): Point) -> (i32, i32) {
        ((x * self.scale).round() as i32, (y * self.scale).round() as i32)
    }

    /// Writes with the middle of the line at `at`.
    pub fn text(&self, text: &str, at: Point, anchor: HPos, font: Font, colour: Colour) {
        // plotters sets bitmap text larger and higher than the same text in an SVG.
        let (size, at) = if self.is_bitmap { (1.12, (at.0, at.1 + font.0 * 0.16)) } else { (Font::LINE, at) };
        let style = font.scaled(self.scale * size).color(&colour).pos(Pos::new(anchor, VPos::Center));
        let _ = self.area.draw_text(text, &style, self.pixel(at));
    }

    pub fn fill(&self, rect: Rect, colour: Colour, opacity: f64) {
        let ((left, top), (right, bottom)) = (self.pixel((rect.left, rect.top)), self.pixel((rect.right, rect.bottom)));
        let corners = [(left, top), (right.max(left + 1), bottom.max(top + 1))];
        let _ = self.area.draw(&Rectangle::new(corners, colour.mix(opacity).filled()));
    }

    pub fn line(&self, line: Vec<Point>, style: Style) {
        for piece in shape::dashed(line, style.dash) {
            if self.is_bitmap {
                piece.windows(2).for_each(|pair| self.shade_stroke(pair[0], pair[1], style));
            } else {
                let path: Vec<_> = piece.into_iter().map(|point| self.pixel(point)).collect();
                let width = (style.width * self.scale).round() as u32;
                let _ = self.area.draw(&PathElement::new(path, style.colour.stroke_width(width)));
            }
        }
    }

    pub fn marker(&self, (x, y): Point, radius: f64, style: Style) {
        let corners = shape::corners(style.marker, (x, y), radius);
        let stroke = Style { dash: &[], width: (radius / 2.5).clamp(1.5, 2.5), ..style };
        let bounds = Rect::sized((x - 2.0 * radius, y - 2.0 * radius), 4.0 * radius, 4.0 * radius);
        let from_centre = |point: Point| (point.0 - x).hypot(point.1 - y);
        let circle = |look: ShapeStyle| {
            drop(self.area.draw(&Circle::new(self.pixel((x, y)), (radius * self.scale) as i32, look)))
        };
        match (style.marker, self.is_bitmap) {
            (Marker::Cross, _) => {
                self.line(vec![(x - radius, y - radius), (x + radius, y + radius)], stroke);
                self.line(vec![(x - radius, y + radius), (x + radius, y - radius)], stroke);
            }
            (Marker::Circle, true) => self.shade(bounds, style.colour, |point| from_centre(point) - radius),
            (Marker::Ring, true) => {
                self.shade(bounds, style.colour, |point| (from_centre(point) - radius).abs() - stroke.width / 2.0)
            }
            (_, true) => self.shade(bounds, style.colour, |point| beyond_edges(point, &corners)),
            (Marker::Circle, false) => circle(style.colour.filled()),
            (Marker::Ring, false) => circle(style.colour.stroke_width((stroke.width * self.scale) as u32)),
            (_, false) => {
                let corners: Vec<_> = corners.into_iter().map(|corner| self.pixel(corner)).collect();
                let _ = self.area.draw(&Polygon::new(corners, style.colour.filled()));
            }
        }
    }

    fn shade_stroke(&self, from: Point, to: Point, style: Style) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let reach = style.width / 2.0 + 1.0;
        // A slanting stroke goes in short pieces, so that the boxes searched stay close to it.
        let pieces = (dx.abs().min(dy.abs()) / 12.0).ceil().max(1.0);
        let (dx, dy) = (dx / pieces, dy / pieces);
        for piece in 0..pieces as u32 {
            let (x, y) = (from.0 + dx * f64::from(piece), from.1 + dy * f64::from(piece));
            let corner = (x.min(x + dx) - reach, y.min(y + dy) - reach);
            self.shade(Rect::sized(corner, dx.abs() + 2.0 * reach, dy.abs() + 2.0 * reach), style.colour, |point| {
                let along = (((point.0 - x) * dx + (point.1 - y) * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
                ((point.0 - x - along * dx).powi(2) + (point.1 - y - along * dy).powi(2)).sqrt() - style.width / 2.0
            });
        }
    }

    /// Colours each pixel by how much of it a shape covers; `outside` is the distance beyond the shape's edge.
    fn shade(&self, bounds: Rect, colour: Colour, outside: impl Fn(Point) -> f64) {
        let ((left, top), (right, bottom)) =
            (self.pixel((bounds.left, bounds.top)), self.pixel((bounds.right, bounds.bottom)));
        for (x, y) in (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y))) {
            let cover = 0.5 - outside((f64::from(x) / self.scale, f64::from(y) / self.scale)) * self.scale;
            if cover > 0.0 {
                let _ = self.area.draw_pixel((x, y), &colour.mix(cover.min(1.0)));
            }
        }
    }
}

fn beyond_edges(point: Point, corners: &[Point]) -> f64 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let beyond = |(a, b): (&Point, &Point)| {
        ((b.1 - a.1) * (point.0 - a.0) - (b.0 - a.0) * (point.1 - a.1)) / (b.0 - a.0).hypot(b.1 - a.1)
    };
    edges.map(beyond).fold(f64::MIN, f64::max)
}
