//! A part of a picture as a player shows it: reduced, smoothed and in RGB, to be read between its cells.

use crate::base::Region;
use crate::base::simd::{lesser, vectorised, whole};
use crate::footage::orientation::Orientation;
use crate::footage::picture::{Picture, Plane};
use glam::{IVec2, Vec2, Vec3A};
use std::ops::{Add, Mul};

/// What stands in for all that cannot be seen. It matches no drawing, like anything else that covers one.
const COVER: Vec3A = Vec3A::splat(100.0);
/// A large cell is the mean of no more than this many pixels each way.
const MOST_TAPS: u32 = 4;

/// One picture. Places in it are in pixels from the top left corner of what a player shows.
#[derive(Clone, Copy)]
pub struct ShownPicture<'a> {
    pub picture: &'a Picture<'a>,
    pub orientation: Orientation,
    /// As shown.
    pub ignore: &'a [Region],
}

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<Vec3A>,
    /// The middle of the first cell.
    pub first: Vec2,
    /// Pixels to a cell.
    pub scale: f32,
    /// The usual colour round the edge.
    pub ground: Vec3A,
}

impl ShownPicture<'_> {
    pub fn size(self) -> [u32; 2] {
        self.orientation.shown_size(self.picture.size)
    }

    /// The part of the picture that lies between two corners.
    pub fn within(self, [low, high]: [Vec2; 2]) -> Option<Region> {
        let (low, high) = (low.max(Vec2::ZERO).as_uvec2(), high.ceil().max(Vec2::ZERO).as_uvec2());
        Region::whole(self.size())
            .overlap([low.x, low.y, high.x.saturating_sub(low.x), high.y.saturating_sub(low.y)].into())
    }

    /// From `low` to `high`, which may lie outside the picture.
    pub fn canvas(self, [low, high]: [Vec2; 2], scale: u32) -> Canvas {
        // Cells lie on one lattice, so that what stands still is sampled alike in every picture.
        let start = (low / scale as f32).floor().as_ivec2() - 1;
        let count = ((high / scale as f32).ceil().as_ivec2() + 1 - start).max(IVec2::splat(3));
        let (width, height) = (count.x as usize, count.y as usize);
        let (mut cells, mut edge) = (vec![COVER; width * height], Vec::new());
        let within = (glam::UVec2::from(self.size()) / scale).as_ivec2() - start;
        let (from, to) = ((-start).max(IVec2::ZERO), within.min(count));
        for y in from.y..to.y {
            for x in from.x..to.x {
                let corner = (start + IVec2::new(x, y)).as_uvec2() * scale;
                let cell = Region::from([corner.x, corner.y, scale, scale]);
                if self.ignore.iter().all(|mask| mask.overlap(cell).is_none()) {
                    let Region { x: left, y: top, .. } = if self.orientation == Orientation::NONE {
                        cell
                    } else {
                        self.orientation.stored(cell, self.picture.size)
                    };
                    // The sizes that most cells have take no loop, once they are known.
                    let colour = match scale {
                        1 => self.colour([left, top], 1),
                        2 => self.colour([left, top], 2),
                        3 => self.colour([left, top], 3),
                        _ => self.colour([left, top], scale),
                    };
                    cells[y as usize * width + x as usize] = colour;
                    if x == 0 || y == 0 || x == count.x - 1 || y == count.y - 1 {
                        edge.push(colour);
                    }
                }
            }
        }
        smooth(&mut cells, width);
        let usual = |channel: usize| crate::base::median(edge.iter().map(|colour| f64::from(colour[channel])));
        let ground = Vec3A::from([0, 1, 2].map(|channel| usual(channel).map_or(COVER.x, |level| level as f32)));
        Canvas { width, height, cells, first: (start.as_vec2() + 0.5) * scale as f32, scale: scale as f32, ground }
    }

    /// Half-way between BT.601 and BT.709, since files are often tagged wrongly. The tint takes up the rest.
    #[inline(always)]
    fn colour(self, [x, y]: [u32; 2], side: u32) -> Vec3A {
        let [luma, blue, red] = self.picture.planes;
        Vec3A::splat(1.164 * (mean(luma, x, y, side) - 16.0))
            + Vec3A::new(0.0, -0.302, 2.065) * (mean(blue, x / 2, y / 2, side.div_ceil(2)) - 128.0)
            + Vec3A::new(1.694, -0.673, 0.0) * (mean(red, x / 2, y / 2, side.div_ceil(2)) - 128.0)
    }
}

#[inline(always)]
fn mean(plane: Plane, x: u32, y: u32, side: u32) -> f32 {
    let (corner, rows, mut sum) = (y as usize * plane.stride + x as usize, side.min(MOST_TAPS), 0);
    for nth in 0..rows {
        let row = if side <= MOST_TAPS { nth } else { (2 * nth + 1) * side / (2 * MOST_TAPS) };
        for &level in &plane.data[corner + row as usize * plane.stride..][..side as usize] {
            sum += u32::from(level);
        }
    }
    sum as f32 / (rows * side) as f32
}

impl Canvas {
    /// `cell` counts from the first. Past the edge, the edge goes on.
    #[inline(always)]
    pub fn between(&self, cell: Vec2) -> Vec3A {
        let cell = cell.max(Vec2::ZERO).min(self.last());
        let (x, y) = (cell.x as i32, cell.y as i32);
        self.mixed(y as usize * self.width + x as usize, cell.x - x as f32, cell.y - y as f32)
    }

    /// The furthest place that still has cells on all sides.
    #[inline(always)]
    fn last(&self) -> Vec2 {
        Vec2::new(self.width as f32 - 1.001, self.height as f32 - 1.001)
    }

    #[inline(always)]
    fn mixed(&self, corner: usize, across: f32, down: f32) -> Vec3A {
        let square = &self.cells[corner..][..self.width + 2];
        let row = |at: usize| square[at] + (square[at + 1] - square[at]) * across;
        row(0) + (row(self.width) - row(0)) * down
    }

    /// Each channel, at each of the places that lie `step` times so far `across` and `down` from the cell `origin`.
    pub fn between_each(&self, origin: Vec2, step: f32, [across, down]: [&[f32]; 2]) -> [Vec<f32>; 3] {
        let (mut channels, count) = ([(); 3].map(|()| vec![0.0; across.len()]), across.len());
        let (mut corners, last, width) = (vec![0; count], self.last(), self.width);
        let [red, green, blue] = channels.each_mut().map(|channel| &mut channel[..count]);
        vectorised(
            #[inline(always)]
            || {
                // First where each lies, for many at once: until its colour is known, a channel holds how far past its corner.
                for ((corner, (right, below)), (x, y)) in
                    corners.iter_mut().zip(red.iter_mut().zip(&mut *green)).zip(across.iter().zip(down))
                {
                    let (x, y) = (
                        lesser((origin.x + x * step).max(0.0), last.x),
                        lesser((origin.y + y * step).max(0.0), last.y),
                    );
                    (*corner, *right, *below) =
                        (whole(y.floor()) * width as u32 + whole(x.floor()), x - x.floor(), y - y.floor());
                }
                for (at, &corner) in corners[..count].iter().enumerate() {
                    (red[at], green[at], blue[at]) = self.mixed(corner as usize, red[at], green[at]).into();
                }
            },
        );
        channels
    }

    pub fn cell_at(&self, place: Vec2) -> Vec2 {
        (place - self.first) / self.scale
    }
}

/// Blurs by 1, 2, 1 each way, so that it matters little how the game scaled its art, or by what fraction it is shifted.
pub fn smooth<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(cells: &mut [T], width: usize) {
    let mix = |before: T, here: T, after: T| (before + after + here * 2.0) * 0.25;
    for row in cells.chunks_mut(width) {
        let mut before = row[0];
        for x in 0..width {
            let here = row[x];
            row[x] = mix(std::mem::replace(&mut before, here), here, row[(x + 1).min(width - 1)]);
        }
    }
    let mut above = cells[..width].to_vec();
    for start in (0..cells.len()).step_by(width) {
        let below = (start + width).min(cells.len() - width);
        for (x, above) in above.iter_mut().enumerate() {
            let here = cells[start + x];
            cells[start + x] = mix(std::mem::replace(above, here), here, cells[below + x]);
        }
    }
}
