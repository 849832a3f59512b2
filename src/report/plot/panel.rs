//! Draws one panel: its grid, its axes and its marks.

use super::canvas::{Axis, GRID, MUTED, Mark, Panel, Point, Side, Style};
use super::pen::Pen;
use super::render::{PAPER, SMALL, fitted};
use super::shape::{self, Rect};
use crate::text;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

/// The values labelled along an axis with room for `most` round numbers.
fn labels(axis: &Axis, most: f64) -> Vec<(f64, String)> {
    axis.names.clone().unwrap_or_else(|| {
        let round = RangedCoordf64::from(axis.low..axis.high).key_points(most.max(5.0) as usize);
        round.into_iter().map(|value| (value, text::number(value, 6))).collect()
    })
}

fn y_labels(panel: &Panel) -> Vec<(f64, String)> {
    labels(&panel.y, f64::from(panel.height) / 30.0)
}

/// The room that the labels of the y axis need, in a figure `width` wide.
pub fn gutter(panel: &Panel, width: f64) -> f64 {
    y_labels(panel).iter().map(|(_, name)| SMALL.width(name)).fold(16.0, f64::max).min(width * 0.3) + 9.0
}

pub fn draw<B: DrawingBackend>(panel: &Panel, rect: Rect, pen: &Pen<B>) {
    let Panel { x, y, .. } = panel;
    let place = |point: Point| {
        let across = rect.left + (point.0 - x.low) / (x.high - x.low) * rect.width();
        (across, rect.bottom - (point.1 - y.low) / (y.high - y.low) * f64::from(panel.height))
    };
    draw_axes(panel, rect, pen, &place);

    let line = |points: Vec<Point>, style: Style| {
        shape::clipped(&shape::thinned(&points), rect).into_iter().for_each(|stretch| pen.line(stretch, style));
    };
    for mark in &panel.marks {
        match *mark {
            Mark::Line(ref points, style) => line(points.iter().copied().map(place).collect(), style),
            Mark::Steps(ref points, style) => {
                let corners = points.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1)]);
                line(corners.chain(points.last().copied()).map(place).collect(), style);
            }
            Mark::Points(ref points, style) => {
                let shown =
                    shape::scattered(points.iter().copied().map(place).filter(|&at| rect.contains(at)).collect());
                let radius = if shown.len() as f64 > rect.width() / 12.0 { 2.0 } else { 3.5 };
                shown.into_iter().for_each(|at| pen.marker(at, radius, style));
            }
            Mark::Flag(point, style) if rect.contains(place(point)) => pen.marker(place(point), 7.0, style),
            Mark::Area(a, b, colour, opacity) => {
                let (a, b) = (rect.clamp(place(a)), rect.clamp(place(b)));
                if (a.0 - b.0).abs() > 0.0 && (a.1 - b.1).abs() > 0.0 {
                    let corner = (a.0.min(b.0), a.1.min(b.1));
                    pen.fill(Rect::sized(corner, (a.0 - b.0).abs(), (a.1 - b.1).abs()), colour, opacity);
                }
            }
            Mark::Rule(at, style) => line(vec![place((at, y.low)), place((at, y.high))], style),
            Mark::Flag(..) | Mark::Label(..) => {}
        }
    }

    let mut taken = Vec::new();
    for mark in &panel.marks {
        let Mark::Label(point, ref words, side, colour) = *mark else { continue };
        let (at, words) = (place(point), fitted(words, SMALL, rect.width() - 8.0));
        if !rect.contains(at) {
            continue;
        } else if side == Side::Centre {
            pen.text(&words, at, HPos::Center, SMALL, colour);
        } else if let Some(spot) = free_spot(at, SMALL.width(&words) + 4.0, side, rect, &taken) {
            pen.fill(spot, PAPER, 0.8);
            pen.text(&words, (spot.left + spot.width() / 2.0, spot.top + 8.0), HPos::Center, SMALL, colour);
            taken.push(spot);
        }
    }
}

fn draw_axes<B: DrawingBackend>(panel: &Panel, rect: Rect, pen: &Pen<B>, place: &dyn Fn(Point) -> Point) {
    let mut last = f64::INFINITY;
    for (value, name) in y_labels(panel) {
        let at = place((panel.x.low, value));
        if rect.contains(at) && (last - at.1).abs() >= SMALL.0 {
            if panel.y.names.is_none() {
                pen.fill(Rect::sized(at, rect.width(), 0.7), GRID, 1.0);
            }
            pen.text(&fitted(&name, SMALL, rect.left - 24.0), (at.0 - 8.0, at.1), HPos::Right, SMALL, MUTED);
            last = at.1;
        }
    }
    let mut last = f64::NEG_INFINITY;
    for (value, name) in labels(&panel.x, rect.width() / 55.0) {
        let (at, name) = (place((value, panel.y.low)), text::shortened(&name, 24));
        let half = SMALL.width(&name) / 2.0;
        if rect.contains(at) && at.0 - half > last + 4.0 && at.0 + half < rect.right + 20.0 {
            if panel.x.names.is_none() {
                pen.fill(Rect::sized((at.0, rect.top), 0.7, panel.height.into()), GRID, 1.0);
            }
            pen.text(&name, (at.0, at.1 + 13.0), HPos::Center, SMALL, MUTED);
            last = at.0 + half;
        }
    }
    pen.fill(Rect::sized((rect.left, rect.bottom), rect.width(), 0.7), MUTED, 1.0);
    let middle = (rect.left + rect.width() / 2.0, rect.bottom + 32.0);
    pen.text(&fitted(&panel.x.title, SMALL, rect.width()), middle, HPos::Center, SMALL, MUTED);
}

/// A place for a label beside `at` that is inside the panel and clear of those `taken`.
fn free_spot(at: Point, width: f64, side: Side, rect: Rect, taken: &[Rect]) -> Option<Rect> {
    const HEIGHT: f64 = 16.0;
    const GAP: f64 = 11.0;
    let (left, right) = (at.0 - GAP - width, at.0 + GAP);
    let (x, y) = match side {
        Side::Left if left >= rect.left => (left, at.1 - HEIGHT / 2.0),
        Side::Left | Side::Right if right + width <= rect.right => (right, at.1 - HEIGHT / 2.0),
        Side::Right if left >= rect.left => (left, at.1 - HEIGHT / 2.0),
        Side::Below => (at.0 - width / 2.0, at.1 + GAP - 2.0),
        _ => (at.0 - width / 2.0, at.1 - GAP + 2.0 - HEIGHT),
    };
    let spots = [0.0, -1.0, 1.0, -2.0, 2.0].into_iter().map(|rows| {
        let corner =
            (x.min(rect.right - width).max(rect.left), (y + rows * HEIGHT).min(rect.bottom - HEIGHT).max(rect.top));
        Rect::sized(corner, width, HEIGHT)
    });
    spots.into_iter().find(|spot| !taken.iter().any(|other| other.overlaps(*spot)))
}
