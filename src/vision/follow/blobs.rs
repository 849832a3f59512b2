//! Finds what stands or moves on the ground, as boxes.

use super::grid::Grid;
use glam::Vec2;

/// The side of a cell, in pixels of a view.
const CELL: usize = 2;
/// A cell is busy if this share of it is foreground, over the time looked at. So is a box of this many cells, whole.
const BUSY: f32 = 0.07;
const LEAST_MASS: f32 = 2.0;
/// Cells this far apart are of one blob: a sprite's head and feet may animate while its body does not.
const GAP: usize = 2;

/// An upright rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub low: Vec2,
    pub high: Vec2,
}

impl Extent {
    pub fn around(middle: Vec2, size: Vec2) -> Self {
        Self { low: middle - size / 2.0, high: middle + size / 2.0 }
    }

    pub fn middle(self) -> Vec2 {
        (self.low + self.high) / 2.0
    }

    pub fn size(self) -> Vec2 {
        self.high - self.low
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The share of the smaller that lies in both.
    pub fn overlap(self, other: Self) -> f32 {
        let shared = (self.high.min(other.high) - self.low.max(other.low)).max(Vec2::ZERO);
        shared.element_product() / self.size().element_product().min(other.size().element_product())
    }

    pub fn moved(self, movement: super::camera::Movement) -> Self {
        Self::around(movement.places.transform_point2(self.middle()), self.size() * movement.zoom())
    }
}

/// In the whole picture's pixels, the heaviest first. `foreground` is at half size.
pub fn find(foreground: &Grid) -> Vec<Extent> {
    let (columns, rows) = (foreground.width / CELL, foreground.height / CELL);
    let share = |cell: usize| {
        let pixels = (0..CELL * CELL)
            .map(|nth| foreground.at(cell % columns * CELL + nth % CELL, cell / columns * CELL + nth / CELL));
        pixels.map(f32::from).sum::<f32>() / (255 * CELL * CELL) as f32
    };
    let mut cells: Vec<f32> = (0..columns * rows).map(share).collect();
    let mut blobs: Vec<(f32, Extent)> = Vec::new();
    for seed in 0..cells.len() {
        if cells[seed] < BUSY {
            continue;
        }
        let (mut waiting, mut mass, mut extent) = (vec![seed], 0.0, None::<Extent>);
        while let Some(cell) = waiting.pop() {
            if cells[cell] < BUSY {
                continue;
            }
            mass += std::mem::take(&mut cells[cell]);
            let (x, y, side) = (cell % columns, cell / columns, 2.0 * CELL as f32);
            let own = Extent::around((Vec2::new(x as f32, y as f32) + 0.5) * side - 0.5, Vec2::splat(side));
            extent = Some(extent.map_or(own, |extent| extent.hull(own)));
            let near = |at: usize, count: usize| at.saturating_sub(GAP)..(at + GAP + 1).min(count);
            waiting.extend(near(y, rows).flat_map(|y| near(x, columns).map(move |x| y * columns + x)));
        }
        blobs.extend(extent.filter(|_| mass >= LEAST_MASS).map(|extent| (mass, extent)));
    }
    blobs.sort_by(|a, b| b.0.total_cmp(&a.0));
    blobs.into_iter().map(|blob| blob.1).collect()
}
