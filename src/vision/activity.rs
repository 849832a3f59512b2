//! What changes from one picture to the next and is not the ground moving.

use super::grid::{Grid, Sixteenths, View};
use super::ground::Layer;
use crate::base::simd::{RUN, mapped, run, vectorised};
use crate::base::{MOST, quantile};
use glam::Vec2;
use std::ops::Range;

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
    let Grid { width, height, .. } = own[0];
    let mut least = Grid { width, height, values: vec![0; width * height] };
    let (shifts, mut allowed) = (Vec::from_iter(shifts.iter().map(|&shift| Sixteenths::new(shift))), vec![0; width]);
    vectorised(
        #[inline(always)]
        || {
            for (y, least) in least.values.chunks_mut(width).enumerate() {
                let rows =
                    [own[0].row(y), other[0].row(y), own[1].row(y), other[1].row(y), own[2].row(y), other[2].row(y)];
                mapped::<RUN, _, _, _>(least, rows, |[a, b, c, d, e, f]| {
                    a.abs_diff(b).max(c.abs_diff(d)).max(e.abs_diff(f))
                });
                if ground_moves && width > 2 {
                    let [above, row, below] = [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| own[0].row(y));
                    let around = [row, &row[2..], &above[1..], &below[1..]];
                    mapped::<RUN, _, _, _>(&mut allowed[1..width - 1], around, |[left, right, above, below]| {
                        MOVING_NOISE + (left.abs_diff(right).max(above.abs_diff(below)) >> 2)
                    });
                    (allowed[0], allowed[width - 1]) = (u8::MAX, u8::MAX);
                    least.iter_mut().zip(&allowed).for_each(|(least, &allowed)| *least = least.saturating_sub(allowed));
                }
                for &shift in &shifts {
                    // What comes in at the picture's edge is the ground's.
                    let Range { start, end } = shift.within(own[0], y);
                    least[..start].fill(0);
                    least[end..].fill(0);
                    let row = Shifted { own, other, shift, y, allowed: &allowed };
                    match (end - start).checked_sub(RUN) {
                        // What `for_each` calls would be compiled without the vector instructions.
                        Some(last) => {
                            for nth in 0..=last.div_ceil(RUN) {
                                row.lessen::<RUN>(least, start + last.min(nth * RUN));
                            }
                        }
                        None => (start..end).for_each(|x| row.lessen::<1>(least, x)),
                    }
                }
            }
        },
    );
    least
}

/// One row of `own`, and what `other` has at a `shift` from it. Each of its pixels is `allowed` to be off by so much.
struct Shifted<'a> {
    own: &'a View<'a>,
    other: &'a View<'a>,
    shift: Sixteenths,
    y: usize,
    allowed: &'a [u8],
}

impl Shifted<'_> {
    /// Lowers so many of `least` from `x` on to what this shift leaves. Most runs are explained already, and cost nothing.
    #[inline(always)]
    fn lessen<const LENGTH: usize>(&self, least: &mut [u8], x: usize) {
        let mut left: [u8; LENGTH] = run(least, x);
        if left == [0; LENGTH] {
            return;
        }
        let (mut most, allowed) = ([0; LENGTH], run::<LENGTH, _>(self.allowed, x));
        for channel in 0..3 {
            let own: [u8; LENGTH] = run(self.own[channel].row(self.y), x);
            let seen: [u8; LENGTH] = self.shift.read(self.other[channel], [x, self.y]);
            for lane in 0..LENGTH {
                most[lane] = own[lane].abs_diff(seen[lane]).max(most[lane]);
            }
        }
        for lane in 0..LENGTH {
            left[lane] = most[lane].saturating_sub(allowed[lane]).min(left[lane]);
        }
        least[x..][..LENGTH].copy_from_slice(&left);
    }
}
