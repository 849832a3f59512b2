//! Tells new pictures from repeated ones, though an encoder leaves no two equal.
//!
//! Each tile's step is held against that tile's own steps just before and after. So there is no threshold, and what
//! moves on every picture, such as a gauge, has no say.

use crate::base::simd::{prefetch, sum_of_eight, sum_of_two, vectorised};
use crate::base::{Millis, Region};
use crate::footage::picture::{Picture, Plane};
use crate::footage::timeline::Stamp;
use crate::timing::FrameDifference;
use std::collections::VecDeque;

/// Pictures are reduced to at most this many cells across, and a tile is this many cells a side.
const MOST_CELLS: u32 = 340;
const TILE: usize = 8;
/// A step is held against those within this time, which takes in two of a game that runs at 10 FPS.
const REACH: Millis = Millis(100.0);
/// Added to every step, in levels, so that the least of noise is not many times none.
const NOISE: f32 = 0.5;
/// A tile moves in steps if its high steps are this many times its low ones.
const STEPPING: f32 = 2.0;
/// An encoder's own steps are seldom this many levels, so fainter ones count for less.
const FIRM: f32 = 4.0;
/// A tile moves if its steps are over this many levels.
const MOVING: f32 = 2.0;
/// With less than this many tiles' worth of steps, a picture is not judged.
const LEAST_WEIGHT: f32 = 1.5;

/// A spot has plainly changed by this many levels.
const PLAIN_SPOT: f32 = 12.0;

/// One picture against the one before. Steps are the logs of levels.
struct Steps {
    after: Millis,
    stamp: Stamp,
    tiles: Vec<f32>,
    /// Of the cell that changed most.
    peak: f32,
}

pub struct Differences {
    region: Region,
    scale: u32,
    /// The tiles that no mask touches.
    is_open: Vec<bool>,
    reach: usize,
    cells: Vec<u16>,
    previous: Option<(Millis, Vec<u16>)>,
    recent: VecDeque<Steps>,
    differences: Vec<FrameDifference>,
}

impl Differences {
    /// All in the pixels as stored.
    pub fn new(region: Region, ignore: &[Region], frame: Millis) -> Self {
        let least = if region.width.min(region.height) < 96 { 1 } else { 2 };
        let scale = region.width.max(region.height).div_ceil(MOST_CELLS).next_power_of_two().clamp(least, 32);
        let side = scale * TILE as u32;
        let region = Region { width: region.width / side * side, height: region.height / side * side, ..region };
        let tile = |x, y| Region::from([region.x + x * side, region.y + y * side, side, side]);
        let tiles = (0..region.height / side).flat_map(|y| (0..region.width / side).map(move |x| tile(x, y)));
        let is_open = tiles.map(|tile| ignore.iter().all(|mask| mask.overlap(tile).is_none())).collect();
        let reach = ((REACH / frame).round() as usize).clamp(4, 30);
        Self {
            region,
            scale,
            is_open,
            reach,
            cells: Vec::new(),
            previous: None,
            recent: VecDeque::new(),
            differences: Vec::new(),
        }
    }

    pub fn push(&mut self, picture: &Picture, stamp: Stamp) {
        if self.is_open.is_empty() {
            return;
        }
        let reduce = match self.scale {
            1 => reduce::<1>,
            2 => reduce::<2>,
            4 => reduce::<4>,
            8 => reduce::<8>,
            16 => reduce::<16>,
            _ => reduce::<32>,
        };
        reduce(picture.planes[0], self.region, &mut self.cells);
        if let Some((after, before)) = &self.previous {
            self.recent.push_back(self.steps(before, *after, stamp));
        }
        let spare = self.previous.replace((stamp.time, std::mem::take(&mut self.cells)));
        self.cells = spare.unwrap_or_default().1;
        if self.recent.len() > 2 * self.reach {
            self.differences.push(self.judge_the_middle());
            self.recent.pop_front();
        }
    }

    fn steps(&self, before: &[u16], after: Millis, stamp: Stamp) -> Steps {
        let (across, mut totals) = ((self.region.width / self.scale) as usize / TILE, vec![(0, 0); self.is_open.len()]);
        let (mut sums, mut mosts) = (vec![0u32; across * TILE], vec![0u16; across * TILE]);
        let bands = self.cells.chunks(across * TILE * TILE).zip(before.chunks(across * TILE * TILE));
        vectorised(
            #[inline(always)]
            || {
                for (totals, (now, before)) in totals.chunks_mut(across).zip(bands) {
                    sums.fill(0);
                    mosts.fill(0);
                    for (now, before) in now.chunks(across * TILE).zip(before.chunks(across * TILE)) {
                        for ((sum, most), (now, before)) in sums.iter_mut().zip(&mut mosts).zip(now.iter().zip(before))
                        {
                            (*sum, *most) = (*sum + u32::from(now.abs_diff(*before)), now.abs_diff(*before).max(*most));
                        }
                    }
                    for (total, (sums, mosts)) in
                        totals.iter_mut().zip(sums.as_chunks::<TILE>().0.iter().zip(mosts.as_chunks::<TILE>().0))
                    {
                        *total = (sums.iter().sum::<u32>(), mosts.iter().copied().fold(0, u16::max));
                    }
                }
            },
        );
        let pixels = 2.0 * self.scale as f32;
        let peak = totals.iter().zip(&self.is_open).filter(|each| *each.1).map(|each| each.0.1).max().unwrap_or(0);
        let tiles =
            totals.into_iter().map(|(sum, _)| (sum as f32 / (pixels * (TILE * TILE) as f32) + NOISE).ln()).collect();
        Steps { after, stamp, tiles, peak: (f32::from(peak) / pixels + MOVING).ln() }
    }

    fn peak_score(&self) -> Option<f32> {
        let mut peaks = Vec::from_iter(self.recent.iter().map(|steps| steps.peak));
        peaks.sort_by(f32::total_cmp);
        let (low, high) = (peaks[1], peaks[peaks.len() - 2]);
        let is_stepping = high - low > STEPPING.ln() && high > PLAIN_SPOT.ln();
        is_stepping.then(|| ((self.recent[self.reach].peak - low) / (high - low)).clamp(0.0, 1.0))
    }

    fn judge_the_middle(&self) -> FrameDifference {
        // The second lowest and the second highest, so that one keyframe or one flash sets no scale.
        let ends = |start: f32| [vec![start; self.is_open.len()], vec![start; self.is_open.len()]];
        let ([mut lowest, mut low], [mut highest, mut high]) = (ends(f32::MAX), ends(f32::MIN));
        for steps in &self.recent {
            for (tile, &step) in steps.tiles.iter().enumerate() {
                (low[tile], lowest[tile]) = (low[tile].min(lowest[tile].max(step)), lowest[tile].min(step));
                (high[tile], highest[tile]) = (high[tile].max(highest[tile].min(step)), highest[tile].max(step));
            }
        }
        let Steps { after, stamp, tiles: steps, .. } = &self.recent[self.reach];
        let (mut new, mut total, mut stepping, mut gliding, mut open) = (0.0, 0.0, 0.0, 0.0, f32::MIN_POSITIVE);
        for tile in (0..steps.len()).filter(|&tile| self.is_open[tile]) {
            let range = high[tile] - low[tile];
            if range > STEPPING.ln() {
                let weight = (range - STEPPING.ln()) * (high[tile].exp() / FIRM).min(1.0);
                (new, total) = (new + weight * ((steps[tile] - low[tile]) / range).clamp(0.0, 1.0), total + weight);
                stepping += f32::from(high[tile] > MOVING.ln());
            } else {
                gliding += f32::from(low[tile] > MOVING.ln());
            }
            open += 1.0;
        }
        let is_sound = !stamp.key && !stamp.damaged;
        FrameDifference {
            after: *after,
            time: stamp.time,
            overall: (total >= LEAST_WEIGHT && is_sound).then(|| new / total),
            peak: self.peak_score().filter(|_| is_sound),
            stepping: stepping / open,
            gliding: gliding / open,
            scrolled: 0.0,
        }
    }

    pub fn finish(self) -> Vec<FrameDifference> {
        self.differences
    }
}

/// The sum of two rows of each cell.
fn reduce<const SCALE: usize>(luma: Plane, region: Region, cells: &mut Vec<u16>) {
    let across = region.width as usize / SCALE;
    cells.resize(across * (region.height as usize / SCALE), 0);
    let sum = |pixels: &[u8; SCALE]| {
        let (eights, rest) = pixels.as_chunks::<8>();
        let (pairs, odd) = rest.as_chunks::<2>();
        let sum = eights.iter().fold(odd.first().map_or(0, |&level| level.into()), |sum, &all| sum + sum_of_eight(all));
        pairs.iter().fold(sum, |sum, &pair| sum + sum_of_two(pair))
    };
    vectorised(
        #[inline(always)]
        || {
            for (nth, cells) in cells.chunks_mut(across).enumerate() {
                let (top, columns) = (region.y as usize + nth * SCALE, region.x as usize..region.right() as usize);
                if top + SCALE < region.bottom() as usize {
                    prefetch(luma.row(top + SCALE + SCALE / 4, columns.clone()));
                    prefetch(luma.row(top + SCALE + SCALE * 3 / 4, columns.clone()));
                }
                let upper = luma.row(top + SCALE / 4, columns.clone()).as_chunks::<SCALE>().0;
                let lower = luma.row(top + SCALE * 3 / 4, columns).as_chunks::<SCALE>().0;
                for (cell, (upper, lower)) in cells.iter_mut().zip(upper.iter().zip(lower)) {
                    *cell = sum(upper) + sum(lower);
                }
            }
        },
    );
}
