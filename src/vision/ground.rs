//! How the ground moves from one picture to the next: in layers, each with a shift of its own.
//!
//! Blocks that have changed are shared out among the few shifts that explain most of them. Whatever has not changed,
//! such as a panel, is a layer that stays.

use super::grid::{self, Grid};
use glam::{Mat3, Vec2, Vec3};

/// The side of a block, in pixels of a view.
pub const BLOCK: usize = 8;
/// A block has changed if its pixels have by this many levels on average.
const CHANGED: f32 = 1.0;
/// A shift explains a block if it leaves under this share of the change.
const EXPLAINS: f32 = 0.6;
/// Where it is slight, it need only leave under this share in most blocks.
const IMPROVES: f32 = 0.9;
pub const MOST_LAYERS: usize = 5;
/// Shifts are looked for in so many blocks, up to so many pixels of a view, and put to the vote of so many.
const SEARCHED: usize = 10;
const REACH: i32 = 14;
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
    let all = (0..size[0] * size[1]).map(|nth| [nth % size[0] * BLOCK, nth / size[0] * BLOCK]);
    let changes = all.map(|block| (block, pair.whole_misfit(block, [0, 0]) as f32));
    let mut changed = Vec::from_iter(changes.filter(|each| each.1 > CHANGED * (BLOCK * BLOCK) as f32));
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
            let rough = shifts.map(|shift| (gain(shift), shift)).max_by(|a, b| a.0.total_cmp(&b.0))?.1;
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
    let plainly = changed.iter().filter(|each| each.1 > 4.0 * CHANGED * (BLOCK * BLOCK) as f32).count();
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

/// The block of `picture` at `corner`, and how well it can be found again: its slopes, the way in which they are least.
pub fn patch(picture: &Grid, [left, top]: [usize; 2]) -> (Grid, f32) {
    let values = Vec::from_iter((top..top + BLOCK).flat_map(|y| &picture.row(y)[left..left + BLOCK]).copied());
    let [mut xx, mut xy, mut yy] = [0.0f32; 3];
    for at in (1..BLOCK - 1).flat_map(|y| (1..BLOCK - 1).map(move |x| y * BLOCK + x)) {
        let [across, down] = [1, BLOCK].map(|step| (f32::from(values[at + step]) - f32::from(values[at - step])) / 2.0);
        (xx, xy, yy) = (xx + across * across, xy + across * down, yy + down * down);
    }
    let least = (xx + yy - (xx - yy).hypot(2.0 * xy)) / 2.0;
    (Grid { width: BLOCK, height: BLOCK, values }, (least.max(0.0) / ((BLOCK - 2) * (BLOCK - 2)) as f32).sqrt())
}

/// By how many levels a pixel the block at `corner` differs from what a `later` picture has, `shift` further on.
pub fn misfit_later(picture: &Grid, later: &Grid, corner: [usize; 2], shift: Vec2) -> f32 {
    Pair { before: later, now: picture }.misfit(corner, -shift) / (BLOCK * BLOCK) as f32
}

/// Where the corner of `patch` is in `picture`, near the best of `guesses`, and by how many levels a pixel it is off there.
pub fn find_patch(patch: &Grid, picture: &Grid, guesses: impl Iterator<Item = Vec2>) -> Option<(Vec2, f32)> {
    let pair = Pair { before: picture, now: patch };
    let best = guesses.map(|corner| (pair.misfit([0, 0], -corner), corner)).min_by(|a, b| a.0.total_cmp(&b.0))?.1;
    let shift = pair.refined(&[[0, 0]], (-best).extend(0.0), false).truncate();
    Some((-shift, pair.misfit([0, 0], shift) / (BLOCK * BLOCK) as f32))
}

/// An odd stride, so as not to fall in step with the rows.
fn spread_over<T: Copy>(all: &[T], count: usize) -> Vec<T> {
    let stride = all.len().div_ceil(count) | 1;
    all.iter().skip(stride / 2).step_by(stride).copied().collect()
}

impl Pair<'_> {
    #[inline]
    fn whole_misfit(self, [x, y]: [usize; 2], [right, down]: [i32; 2]) -> u32 {
        let (left, top) = (x.wrapping_add_signed(-right as isize), y.wrapping_add_signed(-down as isize));
        if left > self.now.width - BLOCK || top > self.now.height - BLOCK {
            return u32::MAX;
        }
        let of_row = |row: usize| {
            let (now, before) = (&self.now.row(y + row)[x..x + BLOCK], &self.before.row(top + row)[left..left + BLOCK]);
            now.iter().zip(before).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
        };
        (0..BLOCK).map(of_row).sum()
    }

    /// What the picture before had where `shift` brings a block from, if all of that is in view.
    #[inline]
    fn source(self, [x, y]: [usize; 2], shift: Vec2) -> Option<[[u8; BLOCK]; BLOCK]> {
        let mut rows = [[0; BLOCK]; BLOCK];
        for (nth, row) in rows.iter_mut().enumerate() {
            (self.before.read_row(Vec2::new(x as f32, (y + nth) as f32) - shift, row).len() == BLOCK).then_some(())?;
        }
        Some(rows)
    }

    fn misfit(self, block: [usize; 2], shift: Vec2) -> f32 {
        let Some(rows) = self.source(block, shift) else { return f32::INFINITY };
        let of_row = |(nth, row): (usize, &[u8; BLOCK])| {
            row.iter()
                .zip(&self.now.row(block[1] + nth)[block[0]..])
                .map(|(a, b)| u32::from(a.abs_diff(*b)))
                .sum::<u32>()
        };
        rows.iter().enumerate().map(of_row).sum::<u32>() as f32
    }

    /// The shift that suits one block best. A ground that repeats fits further off too, so the nearest has a lead.
    fn searched(self, block: [usize; 2]) -> Vec2 {
        let shifts = (-REACH / 2..=REACH / 2).flat_map(|down| (-REACH..=REACH).map(move |right| [right, down]));
        let cost = |shift: &[i32; 2]| {
            self.whole_misfit(block, *shift).saturating_add(BLOCK as u32 * (shift[0].abs() + shift[1].abs()) as u32)
        };
        let [right, down] = shifts.min_by_key(cost).unwrap_or_default();
        self.refined(&[block], Vec3::new(right as f32, down as f32, 0.0), false).truncate()
    }

    /// `motion` is the shift in the middle of the picture, and then the growth.
    fn shift_at(self, block: [usize; 2], motion: Vec3) -> Vec2 {
        motion.truncate() + self.arm(block) * motion.z
    }

    fn arm(self, [x, y]: [usize; 2]) -> Vec2 {
        Vec2::new((2 * x + BLOCK) as f32 - self.now.width as f32, (2 * y + BLOCK) as f32 - self.now.height as f32) / 2.0
    }

    /// Lucas and Kanade's method. A block counts for less the worse it fits, and no bold edge outvotes the rest.
    fn refined(self, blocks: &[[usize; 2]], mut motion: Vec3, zooms: bool) -> Vec3 {
        for _ in 0..if zooms { 8 } else { 3 } {
            let (mut normal, mut pull) = (Mat3::from_diagonal(Vec3::splat(0.01)), Vec3::ZERO);
            for &block in blocks {
                let Some(old) = self.source(block, self.shift_at(block, motion)) else { continue };
                let new = |x: usize, y: usize| f32::from(self.now.row(block[1] + y)[block[0] + x]);
                let [mut xx, mut xy, mut yy, mut xt, mut yt, mut tt] = [0.0; 6];
                for (x, y) in (1..BLOCK - 1).flat_map(|y| (1..BLOCK - 1).map(move |x| (x, y))) {
                    let (across, down) = ((new(x + 1, y) - new(x - 1, y)) / 2.0, (new(x, y + 1) - new(x, y - 1)) / 2.0);
                    let error = f32::from(old[y][x]) - new(x, y);
                    (xx, xy, yy) = (xx + across * across, xy + across * down, yy + down * down);
                    (xt, yt, tt) = (xt + across * error, yt + down * error, tt + error * error);
                }
                let arm = if zooms { self.arm(block) } else { Vec2::ZERO };
                let weight = 1.0 / (tt + 0.05 * (xx + yy) + (BLOCK * BLOCK) as f32);
                let (by_x, by_y) = (Vec3::new(1.0, 0.0, arm.x), Vec3::new(0.0, 1.0, arm.y));
                let (along_x, along_y) = (by_x * xx + by_y * xy, by_x * xy + by_y * yy);
                normal += Mat3::from_cols(along_x, along_y, along_x * arm.x + along_y * arm.y) * weight;
                pull += (by_x * xt + by_y * yt) * weight;
            }
            motion += (normal.inverse() * pull).clamp_length_max(1.0);
        }
        motion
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
            blocks.iter().map(|&block| pair.misfit(block, *shift).min((16 * BLOCK * BLOCK) as f32)).sum::<f32>() as u32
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
