//! A small square of a view's luma, which is what the ground is followed by.

use super::grid::{Grid, Sixteenths};
use crate::base::simd::vectorised;
use glam::Vec2;

/// The side of a block, in pixels of a view.
pub const BLOCK: usize = 8;
pub const AREA: usize = BLOCK * BLOCK;

/// Row after row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block([u8; AREA]);

/// A block that is to be found again.
pub struct Patch {
    pub block: Block,
    /// Twice the slopes at each pixel that has four neighbours in the block, and 0 at the others.
    across: [i16; AREA],
    down: [i16; AREA],
    /// The sums of their products: across with across, with down, and down with down.
    pub products: [f32; 3],
}

/// All ones where a pixel has four neighbours.
const INNER: [i16; AREA] = {
    let (mut inner, mut at) = ([0; AREA], BLOCK);
    while at < AREA - BLOCK {
        inner[at] = if (at + 1) % BLOCK > 1 { -1 } else { 0 };
        at += 1;
    }
    inner
};

impl Block {
    /// It must lie within `grid`.
    #[inline(always)]
    pub fn at(grid: &Grid, [left, top]: [usize; 2]) -> Self {
        let (mut levels, from) = ([0; AREA], &grid.values[top * grid.width + left..]);
        for (y, row) in levels.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            row.copy_from_slice(&from[y * grid.width..][..BLOCK]);
        }
        Self(levels)
    }

    /// The one whose corner lies between pixels, if all of it is in view.
    #[inline(always)]
    fn between(grid: &Grid, corner: Vec2) -> Option<Self> {
        let place = Sixteenths::new(corner);
        let (left, top) = (usize::try_from(place.left).ok()?, usize::try_from(place.top).ok()?);
        let (right, bottom) = (left + usize::from(place.across > 0), top + usize::from(place.down > 0));
        (right + BLOCK <= grid.width && bottom + BLOCK <= grid.height).then_some(())?;
        Some(Self(place.between(
            #[inline(always)]
            |[right, below]| Self::at(grid, [left + right, top + below]).0,
        )))
    }

    /// The sum of the differences.
    #[inline(always)]
    pub fn apart(&self, other: &Self) -> u32 {
        let mut sum = 0;
        for at in 0..AREA {
            sum += (i32::from(self.0[at]) - i32::from(other.0[at])).unsigned_abs();
        }
        sum
    }

    /// How far it is from what `grid` has at `corner`; infinitely, unless all of that is in view.
    pub fn misfit(&self, grid: &Grid, corner: Vec2) -> f32 {
        vectorised(
            #[inline(always)]
            || match Self::between(grid, corner) {
                Some(other) => self.apart(&other) as f32,
                None => f32::INFINITY,
            },
        )
    }
}

impl Patch {
    pub fn new(block: Block) -> Self {
        vectorised(
            #[inline(always)]
            || {
                let (mut across, mut down) = ([0; AREA], [0; AREA]);
                for at in BLOCK..AREA - BLOCK {
                    across[at] = (i16::from(block.0[at + 1]) - i16::from(block.0[at - 1])) & INNER[at];
                    down[at] = (i16::from(block.0[at + BLOCK]) - i16::from(block.0[at - BLOCK])) & INNER[at];
                }
                let products = [dot(&across, &across) / 4.0, dot(&across, &down) / 4.0, dot(&down, &down) / 4.0];
                Self { block, across, down, products }
            },
        )
    }

    /// The errors against what `grid` has at `corner`: summed along its own slopes, and the sum of their squares.
    pub fn pull(&self, grid: &Grid, corner: Vec2) -> Option<(Vec2, f32)> {
        vectorised(
            #[inline(always)]
            || {
                let (other, mut errors) = (Block::between(grid, corner)?, [0; AREA]);
                for at in 0..AREA {
                    errors[at] = (i16::from(other.0[at]) - i16::from(self.block.0[at])) & INNER[at];
                }
                Some((Vec2::new(dot(&self.across, &errors), dot(&self.down, &errors)) / 2.0, dot(&errors, &errors)))
            },
        )
    }

    /// How well it can be found again: its slope in levels a pixel, the way in which that is least.
    pub fn least_slope(&self) -> f32 {
        let [xx, xy, yy] = self.products;
        let least = (xx + yy - (xx - yy).hypot(2.0 * xy)) / 2.0;
        (least.max(0.0) / ((BLOCK - 2) * (BLOCK - 2)) as f32).sqrt()
    }
}

#[inline(always)]
fn dot(a: &[i16; AREA], b: &[i16; AREA]) -> f32 {
    let mut sum = 0;
    for at in 0..AREA {
        sum += i32::from(a[at]) * i32::from(b[at]);
    }
    sum as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::simd::same_as_its_plain_twin;

    #[test]
    fn a_block_on_a_ramp_is_off_by_the_ramp_s_slope_and_is_pulled_along_it() {
        let values = (0..12 * 12).map(|nth| (4 * (nth % 12) + 8 * (nth / 12)) as u8).collect();
        let ramp = Grid { width: 12, height: 12, values };
        let block = Block::at(&ramp, [2, 2]);
        assert_eq!(same_as_its_plain_twin(|| block.misfit(&ramp, Vec2::new(2.5, 2.25))), 4.0 * 64.0);
        assert_eq!(block.misfit(&ramp, Vec2::new(4.25, 2.0)), f32::INFINITY);
        assert_eq!(same_as_its_plain_twin(|| Patch::new(block).products), [16.0, 32.0, 64.0].map(|each| 36.0 * each));
        let pull = same_as_its_plain_twin(|| Patch::new(block).pull(&ramp, Vec2::new(2.5, 2.0)));
        assert_eq!(pull, Some((Vec2::new(8.0, 16.0) * 36.0, 4.0 * 36.0)));
    }
}
