//! How the ground moves from one picture to the next: in layers, each with a shift of its own.
//!
//! Blocks that have changed are shared out among the few shifts that explain most of them. Whatever has not changed,
//! such as a panel, is a layer that stays.

use super::block::{AREA, BLOCK, Block, Patch};
use super::grid::{self, Grid, Sixteenths};
use crate::base::simd::vectorised;
use glam::{Mat3, Vec2, Vec3};
use std::collections::BTreeMap;

/// A block has changed if its pixels have by this many levels on average.
const CHANGED: f32 = 1.0;
/// A shift explains a block if it leaves under this share of the change.
const EXPLAINS: f32 = 0.6;
/// Where it is slight, it need only leave under this share in most blocks.
const IMPROVES: f32 = 0.9;
pub const MOST_LAYERS: usize = 5;
/// Shifts are looked for in so many blocks, up to so many pixels of a view, and put to the vote of so many.
const SEARCHED: usize = 10;
const REACH: usize = 14;
const VOTERS: usize = 96;
/// A layer reaches across this share of the picture, as a sprite does not.
const EXTENT: f32 = 0.55;
/// And it has at least so many blocks, or all that fit across a small picture.
const FEWEST_BLOCKS: usize = 8;
/// Where this share of the picture changes and no layer explains it, a new scene begins.
const CUT: f32 = 0.6;

/// A zoom that widens a view by less than this many pixels is lost in the rounding of shifts.
const LEAST_GROWTH: f32 = 2.0 / 16.0;

/// One layer's step from the picture before, in pixels of a view.
#[derive(Clone, Debug)]
pub struct Layer {
    pub shift: Vec2,
    /// The corners of the blocks that show it.
    pub blocks: Vec<[usize; 2]>,
}

#[derive(Clone, Default)]
pub struct Step {
    /// Those that moved, the largest first.
    pub layers: Vec<Layer>,
    pub is_cut: bool,
}

/// Two pictures' luma.
#[derive(Clone, Copy)]
struct Pair<'a> {
    before: &'a Grid,
    now: &'a Grid,
}

/// `expected` are shifts that were lately seen.
pub fn step(before: &Grid, now: &Grid, expected: &[Vec2]) -> Step {
    let (pair, size) = (Pair { before, now }, [now.width / BLOCK, now.height / BLOCK]);
    let mut changed = pair.changed();
    // What reaches far along its own way is a layer too, as a file of bullets is.
    let is_a_layer = |blocks: &[[usize; 2]], shift: Vec2| {
        let mut belongs = vec![false; size[0] * size[1]];
        blocks.iter().for_each(|block| belongs[block[1] / BLOCK * size[0] + block[0] / BLOCK] = true);
        let spans = |set: &Vec<usize>| {
            let extent =
                |of: &dyn Fn(usize) -> usize| crate::base::spread(set.iter().map(|&cell| of(cell) as f64)) as f32 + 1.0;
            let extent = Vec2::new(extent(&|cell| cell % size[0]), extent(&|cell| cell / size[0]));
            let [along, across] = [shift, shift.perp()].map(|way| way.normalize_or_zero().abs().dot(extent));
            let least = Vec2::from(
                [(size[0], EXTENT), (size[1], EXTENT.sqrt())]
                    .map(|(side, share)| (share * side as f32).max(FEWEST_BLOCKS as f32 - 1.0).min(side as f32)),
            );
            extent.cmpge(least).any() || along > (4.0 * across).max(FEWEST_BLOCKS as f32) && set.len() >= FEWEST_BLOCKS
        };
        !blocks.is_empty() && grid::connected(&belongs, size[0], 1 + size[0] / 16).iter().any(spans)
    };

    let mut layers = Vec::new();
    while layers.len() < MOST_LAYERS && changed.len() >= FEWEST_BLOCKS.min(size[0] / 2 + 1) {
        let explained = |among: &[([usize; 2], f32)], shift: Vec2| {
            Vec::from_iter(
                among
                    .iter()
                    .filter(|&&(block, change)| pair.misfit(block, shift) < EXPLAINS * change)
                    .map(|each| each.0),
            )
        };
        let voters = spread_over(&changed, VOTERS);
        let commonest = |shifts: &mut dyn Iterator<Item = Vec2>| {
            let gain = |shift: Vec2| {
                voters
                    .iter()
                    .map(|&(block, change)| (EXPLAINS - pair.misfit(block, shift) / change).max(0.0))
                    .sum::<f32>()
            };
            // Shifts that are the same to a sixteenth gain the same, and most of those that are found are.
            let mut gains = BTreeMap::new();
            let gain = |shift: Vec2| (*gains.entry(Sixteenths::new(-shift)).or_insert_with(|| gain(shift)), shift);
            let rough = shifts.map(gain).max_by(|a, b| a.0.total_cmp(&b.0))?.1;
            let shift = pair.refined(&explained(&voters, rough), rough.extend(0.0), false).truncate();
            Some(Layer { shift, blocks: explained(&changed, shift) })
                .filter(|layer| is_a_layer(&layer.blocks, layer.shift))
        };
        let searched = || {
            commonest(
                &mut spread_over(&changed, SEARCHED)
                    .into_iter()
                    .map(|each| pair.searched(each.0))
                    .chain(expected.iter().copied()),
            )
        };
        let as_before = commonest(&mut expected.iter().copied()).filter(|layer| 2 * layer.blocks.len() > changed.len());
        // A shift of a fraction of a pixel changes little more than noise does, and shows only over all blocks at once.
        let slight = || {
            let blocks = Vec::from_iter(changed.iter().map(|each| each.0));
            let shift = pair.refined(&spread_over(&blocks, VOTERS), Vec3::ZERO, false).truncate();
            let is_better =
                voters.iter().filter(|&&(block, change)| pair.misfit(block, shift) < IMPROVES * change).count();
            (layers.is_empty() && 2 * is_better > voters.len() && is_a_layer(&blocks, Vec2::ZERO))
                .then_some(Layer { shift, blocks })
        };
        let Some(layer) = as_before.or_else(searched).or_else(slight) else { break };
        let mut members = layer.blocks.iter().peekable();
        changed.retain(|each| members.next_if_eq(&&each.0).is_none());
        layers.push(layer);
    }
    let plainly = changed.iter().filter(|each| each.1 > 4.0 * CHANGED * AREA as f32).count();
    Step { layers, is_cut: plainly as f32 > CUT * (size[0] * size[1]) as f32 }
}

/// Whether the ground has gone anywhere between two pictures that are well apart, if by about `shift`, and how many times as
/// large it has grown. This shows a drift that is too slow for any one step.
pub fn drift(before: &Grid, now: &Grid, shift: Vec2) -> (bool, f32) {
    let (pair, columns) = (Pair { before, now }, now.width / BLOCK);
    let all =
        Vec::from_iter((0..columns * (now.height / BLOCK)).map(|nth| [nth % columns * BLOCK, nth / columns * BLOCK]));
    let blocks = spread_over(&all, VOTERS);
    let [shifted, zoomed] = [false, true].map(|zooms| pair.refined(&blocks, shift.extend(0.0), zooms));
    // A sprite on flat ground, or layers at two speeds, can pass for a drift or a zoom. But then few blocks fit better.
    let is_borne_out = |motion: Vec3, instead: Vec3| {
        let is_better = |&&block: &&[usize; 2]| {
            pair.misfit(block, pair.shift_at(block, motion))
                < IMPROVES * pair.misfit(block, pair.shift_at(block, instead))
        };
        2 * blocks.iter().filter(is_better).count() > blocks.len()
    };
    (
        is_borne_out(shifted, Vec3::ZERO),
        if zoomed.z.abs() * now.width as f32 > LEAST_GROWTH && is_borne_out(zoomed, shifted) {
            1.0 + zoomed.z
        } else {
            1.0
        },
    )
}

/// Where the corner of `patch` is in `picture`, near the best of `guesses`, and by how many levels a pixel it is off there.
pub fn find_patch(patch: &Patch, picture: &Grid, guesses: impl Iterator<Item = Vec2>) -> Option<(Vec2, f32)> {
    let best =
        guesses.map(|corner| (patch.block.misfit(picture, corner), corner)).min_by(|a, b| a.0.total_cmp(&b.0))?.1;
    let corner = -refined(picture, &[(patch, Vec2::ZERO, Vec2::ZERO)], (-best).extend(0.0), 3).truncate();
    Some((corner, patch.block.misfit(picture, corner) / AREA as f32))
}

/// Lucas and Kanade's method. A block counts for less the worse it fits, and no bold edge outvotes the rest.
///
/// Each block comes with its corner, and how far it moves for a growth of 1. `motion` is the shift and then the growth.
fn refined(before: &Grid, blocks: &[(&Patch, Vec2, Vec2)], mut motion: Vec3, rounds: usize) -> Vec3 {
    for _ in 0..rounds {
        let (mut normal, mut pull) = (Mat3::from_diagonal(Vec3::splat(0.01)), Vec3::ZERO);
        for &(patch, corner, arm) in blocks {
            let source = corner - (motion.truncate() + arm * motion.z);
            let Some((own, squares)) = patch.pull(before, source) else { continue };
            let [xx, xy, yy] = patch.products;
            let weight = 1.0 / (squares + 0.05 * (xx + yy) + AREA as f32);
            let (by_x, by_y) = (Vec3::new(1.0, 0.0, arm.x), Vec3::new(0.0, 1.0, arm.y));
            let (along_x, along_y) = (by_x * xx + by_y * xy, by_x * xy + by_y * yy);
            normal += Mat3::from_cols(along_x, along_y, along_x * arm.x + along_y * arm.y) * weight;
            pull += (by_x * own.x + by_y * own.y) * weight;
        }
        if pull == Vec3::ZERO {
            break;
        }
        motion += (normal.inverse() * pull).clamp_length_max(1.0);
    }
    motion
}

fn as_vector([x, y]: [usize; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

/// An odd stride, so as not to fall in step with the rows.
fn spread_over<T: Copy>(all: &[T], count: usize) -> Vec<T> {
    let stride = all.len().div_ceil(count) | 1;
    all.iter().skip(stride / 2).step_by(stride).copied().collect()
}

impl Pair<'_> {
    /// The corner of each block that has changed, and the sum of its changes.
    fn changed(self) -> Vec<([usize; 2], f32)> {
        let mut changed = Vec::new();
        vectorised(
            #[inline(always)]
            || {
                for y in 0..self.now.height / BLOCK {
                    let band = y * BLOCK * self.now.width..(y + 1) * BLOCK * self.now.width;
                    // Most of a still scene is passed over a row of blocks at a time.
                    if self.now.values[band.clone()] == self.before.values[band] {
                        continue;
                    }
                    for x in 0..self.now.width / BLOCK {
                        let corner = [x * BLOCK, y * BLOCK];
                        let change = Block::at(self.now, corner).apart(&Block::at(self.before, corner)) as f32;
                        if change > CHANGED * AREA as f32 {
                            changed.push((corner, change));
                        }
                    }
                }
            },
        );
        changed
    }

    /// Against what the picture before had where `shift` brings a block from.
    fn misfit(self, block: [usize; 2], shift: Vec2) -> f32 {
        Block::at(self.now, block).misfit(self.before, as_vector(block) - shift)
    }

    /// The shift that suits one block best. A ground that repeats fits further off too, so the nearest has a lead.
    fn searched(self, block @ [x, y]: [usize; 2]) -> Vec2 {
        let (own, mut best) = (Block::at(self.now, block), (u32::MAX, [0; 2]));
        let near = |at: usize, reach: usize, side: usize| at.saturating_sub(reach)..(at + reach).min(side - BLOCK) + 1;
        vectorised(
            #[inline(always)]
            || {
                for top in near(y, REACH / 2, self.now.height).rev() {
                    for left in near(x, REACH, self.now.width).rev() {
                        let lead = BLOCK * (x.abs_diff(left) + y.abs_diff(top));
                        let cost = own.apart(&Block::at(self.before, [left, top])) + lead as u32;
                        best = if cost < best.0 { (cost, [left, top]) } else { best };
                    }
                }
            },
        );
        self.refined(&[block], (as_vector(block) - as_vector(best.1)).extend(0.0), false).truncate()
    }

    /// `motion` is the shift in the middle of the picture, and then the growth.
    fn shift_at(self, block: [usize; 2], motion: Vec3) -> Vec2 {
        motion.truncate() + self.arm(block) * motion.z
    }

    fn arm(self, [x, y]: [usize; 2]) -> Vec2 {
        Vec2::new((2 * x + BLOCK) as f32 - self.now.width as f32, (2 * y + BLOCK) as f32 - self.now.height as f32) / 2.0
    }

    fn refined(self, blocks: &[[usize; 2]], motion: Vec3, zooms: bool) -> Vec3 {
        let patches = Vec::from_iter(blocks.iter().map(|&block| Patch::new(Block::at(self.now, block))));
        let each = patches
            .iter()
            .zip(blocks)
            .map(|(patch, &block)| (patch, as_vector(block), if zooms { self.arm(block) } else { Vec2::ZERO }));
        refined(self.before, &Vec::from_iter(each), motion, if zooms { 8 } else { 3 })
    }
}

impl Step {
    /// The shift of the ground round a place, in pixels of a view: that of the layer which suits it best.
    pub fn shift_around(&self, before: &Grid, now: &Grid, middle: Vec2, size: Vec2) -> Vec2 {
        if self.layers.is_empty() || now.width < BLOCK || now.height < BLOCK {
            return Vec2::ZERO;
        }
        let (pair, most) = (Pair { before, now }, Vec2::new((now.width - BLOCK) as f32, (now.height - BLOCK) as f32));
        let corner = |nth: usize| {
            (middle + size * Vec2::new((nth % 3) as f32 - 1.0, (nth / 3) as f32 - 1.0) / 2.0 - BLOCK as f32 / 2.0)
                .clamp(Vec2::ZERO, most)
        };
        let blocks = [0, 1, 2, 3, 5, 6, 7, 8].map(|nth| corner(nth).to_array().map(|at| at as usize));
        let cost = |shift: &Vec2| {
            blocks.iter().map(|&block| pair.misfit(block, *shift).min((16 * AREA) as f32)).sum::<f32>() as u32
        };
        [Vec2::ZERO].into_iter().chain(self.layers.iter().map(|layer| layer.shift)).min_by_key(cost).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A texture that never repeats, with each row shifted by what `shift` gives for it.
    fn picture(shift: impl Fn(usize) -> f32) -> Grid {
        let level = |x: f32, y: f32| {
            128.0 + 50.0 * (0.31 * x + 2.0 * (0.23 * y).sin()).sin() + 40.0 * (0.127 * x - 0.41 * y).sin()
        };
        let values = (0..160 * 120).map(|nth| level((nth % 160) as f32 - shift(nth / 160), (nth / 160) as f32) as u8);
        Grid { width: 160, height: 120, values: values.collect() }
    }

    #[test]
    fn each_layer_has_its_own_shift_and_a_panel_has_none() {
        let shift = |row: usize| [0.0, -1.25, -1.25, -4.0, -4.0][row / 24];
        let (before, now) = (picture(|_| 0.0), picture(shift));
        let step = step(&before, &now, &[]);
        assert!(step.layers.len() == 2 && !step.is_cut);
        for row in [10, 48, 96] {
            let found = step.shift_around(&before, &now, Vec2::new(80.0, row as f32), Vec2::splat(10.0));
            assert!(found.distance(Vec2::X * shift(row)) < 0.1, "{found} in row {row}");
        }
    }

    #[test]
    fn another_picture_altogether_is_a_cut() {
        let scattered = (0..160 * 120u32).map(|nth| (nth.wrapping_mul(nth).wrapping_mul(2_654_435_761) >> 24) as u8);
        let before = picture(|_| 0.0);
        assert!(step(&before, &Grid { values: scattered.collect(), ..before }, &[]).is_cut);
    }
}
