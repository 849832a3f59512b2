//! What changes from one picture to the next and is not the ground moving.

use super::grid::{Grid, View};
use super::ground::Layer;
use crate::base::simd::vectorised;
use crate::base::{MOST, quantile};
use glam::Vec2;

/// The side of a tile, in pixels of a view.
pub const TILE: usize = 4;
/// A ground that moves is encoded afresh, so it may differ by this many levels and a share of its own slope.
const MOVING_NOISE: u8 = 4;
/// A change counts from this many levels above a few times the usual one. A keyframe makes up to the second by itself.
const LEAST_CHANGE: u8 = 3;
pub const KEYFRAME_PULSE: u8 = 30;
/// A change of this many levels more is plain to see.
pub const PLAIN: u8 = 10;

pub struct Activity {
    /// By how many levels each pixel of this picture is not to be found in the one before, and each of that not in this.
    pub come: Grid,
    pub gone: Grid,
    /// For each tile, the most that is both. Where one layer passes over another, a pixel only comes or only goes.
    pub tiles: Grid,
    /// The levels that were put down to noise.
    pub floor: u8,
}

impl Activity {
    pub fn between(before: &View, now: &View, layers: &[Layer], ground_moves: bool, is_key: bool) -> Self {
        let shifts = |sign: f32| Vec::from_iter(layers.iter().map(|layer| layer.shift * sign));
        let mut come = unexplained(now, before, &shifts(-1.0), ground_moves);
        let mut gone =
            if layers.is_empty() { come.clone() } else { unexplained(before, now, &shifts(1.0), ground_moves) };
        // Grain shows even in the quietest part of the picture. A prime stride keeps out of step with the rows.
        let usual =
            quantile(come.values.iter().step_by(211).map(|&level| level.into()), 1.0 - MOST).unwrap_or(0.0) as u8;
        let floor = if is_key { KEYFRAME_PULSE } else { LEAST_CHANGE - 1 + usual.min(MOVING_NOISE) * 3 };
        let (columns, rows) = (come.width.div_ceil(TILE), come.height.div_ceil(TILE));
        let (mut values, mut most) = (Vec::with_capacity(columns * rows), vec![0; columns * TILE]);
        let band = TILE * come.width;
        vectorised(
            #[inline(always)]
            || {
                for (come, gone) in come.values.chunks_mut(band).zip(gone.values.chunks_mut(band)) {
                    most.fill(0);
                    for (come, gone) in come.chunks_mut(band / TILE).zip(gone.chunks_mut(band / TILE)) {
                        for ((most, come), gone) in most.iter_mut().zip(come).zip(gone) {
                            (*come, *gone) = (come.saturating_sub(floor), gone.saturating_sub(floor));
                            *most = (*come).min(*gone).max(*most);
                        }
                    }
                    values.extend(most.as_chunks::<TILE>().0.iter().map(|&[a, b, c, d]| a.max(b).max(c).max(d)));
                }
            },
        );
        Self { come, gone, floor, tiles: Grid { width: columns, height: rows, values } }
    }
}

/// For each pixel of `own`, how far it is from the likest of what `other` has there and at each of `shifts` from there.
fn unexplained(own: &View, other: &View, shifts: &[Vec2], ground_moves: bool) -> Grid {
    let (mut least, width) = (own[0].blank_like(), own[0].width);
    let [mut seen, mut sums] = [(); 2].map(|()| vec![0u8; width]);
    vectorised(
        #[inline(always)]
        || {
            for (y, least) in least.values.chunks_mut(width).enumerate() {
                for (own, other) in own.iter().zip(other) {
                    for (least, (own, other)) in least.iter_mut().zip(own.row(y).iter().zip(other.row(y))) {
                        *least = own.abs_diff(*other).max(*least);
                    }
                }
                for shift in shifts {
                    // What comes in at the picture's edge is the ground's.
                    sums.fill(0);
                    for (own, other) in own.iter().zip(other) {
                        let within = other.read_row(Vec2::new(0.0, y as f32) + shift, &mut seen);
                        let pairs = own.row(y)[within.clone()].iter().zip(&seen[within.clone()]);
                        for (sum, (own, seen)) in sums[within].iter_mut().zip(pairs) {
                            *sum = own.abs_diff(*seen).max(*sum);
                        }
                    }
                    least.iter_mut().zip(&sums).for_each(|(least, &sum)| *least = sum.min(*least));
                }
                if ground_moves && width > 2 {
                    let [above, row, below] =
                        [y.saturating_sub(1), y, (y + 1).min(own[0].height - 1)].map(|y| own[0].row(y));
                    let slopes = row.iter().zip(&row[2..]).zip(above[1..].iter().zip(&below[1..]));
                    for (least, ((left, right), (above, below))) in least[1..].iter_mut().zip(slopes) {
                        *least = least
                            .saturating_sub(MOVING_NOISE + (left.abs_diff(*right).max(above.abs_diff(*below)) >> 2));
                    }
                    (least[0], least[width - 1]) = (0, 0);
                }
            }
        },
    );
    least
}
