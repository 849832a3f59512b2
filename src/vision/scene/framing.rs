//! How one recording's picture lies on another's, though it is cropped, stretched or zoomed.

use crate::base::simd::summed;
use crate::vision::overview::{CELLS, Overview};
use glam::Vec2;
use rayon::prelude::*;

/// What both show is compared in so many columns and rows.
pub const COMPARED: [usize; 2] = [24, 18];
/// The framing is found from so many pictures of the original, each held against about so many of the port.
const PROBES: usize = 12;
const SEARCHED: usize = 1200;
/// The most that one picture is taken to be zoomed against the other.
const MOST_ZOOM: f32 = 1.6;

/// Places are shares of a picture's width and height. The original's `place` is the port's `place * zoom + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    pub zoom: Vec2,
    offset: Vec2,
    /// The usual correlation between pictures that it pairs.
    pub likeness: f32,
}

/// For each cell compared: the first of the four cells of an overview that it lies among, and how far on it lies.
pub struct Sampler(Vec<(usize, Vec2)>);

impl Sampler {
    pub fn read(&self, picture: &[u8]) -> impl Iterator<Item = f32> {
        self.0.iter().map(|&(first, past)| {
            let mix = |at: usize| f32::from(picture[at]) * (1.0 - past.x) + f32::from(picture[at + 1]) * past.x;
            mix(first) * (1.0 - past.y) + mix(first + CELLS[0]) * past.y
        })
    }

    /// With a mean of 0 and a length of 1, so that brightness and contrast do not count.
    fn structure(&self, picture: &[u8]) -> Vec<f32> {
        let mut levels = Vec::from_iter(self.read(picture));
        let mean = levels.iter().sum::<f32>() / levels.len() as f32;
        let length = (levels.iter().map(|level| (level - mean).powi(2)).sum::<f32>() + levels.len() as f32).sqrt();
        levels.iter_mut().for_each(|level| *level = (*level - mean) / length);
        levels
    }
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    summed([a, b], |[a, b]| [a * b])[0]
}

impl Framing {
    pub fn find([original, port]: [&Overview; 2]) -> Self {
        let probes = Vec::from_iter(
            (0..PROBES).map(|nth| original.picture((2 * nth + 1) * original.times.len() / (2 * PROBES))),
        );
        let stride = port.times.len().div_ceil(SEARCHED);
        let searched = Vec::from_iter((0..port.times.len()).step_by(stride));
        let mut best = Self { zoom: Vec2::ONE, offset: Vec2::ZERO, likeness: 0.0 };
        // Which pictures are the same depends on the framing, and the framing on those.
        for round in 0..3 {
            let [ours, theirs] = best.samplers();
            let structures: Vec<_> = searched.par_iter().map(|&nth| theirs.structure(port.picture(nth))).collect();
            let likest = |probe: &&[u8]| {
                let own = ours.structure(probe);
                let best = |each: &mut dyn Iterator<Item = (f32, usize)>| {
                    each.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1)
                };
                let rough =
                    best(&mut structures.iter().zip(&searched).map(|(other, &nth)| (correlation(&own, other), nth)));
                // Under a pan, a twin that is a little late would pass for a picture that is shifted.
                let near = (rough + 1).saturating_sub(stride)..(rough + stride).min(port.times.len());
                port.picture(best(&mut near.map(|nth| (correlation(&own, &theirs.structure(port.picture(nth))), nth))))
            };
            let twins = Vec::from_iter(probes.iter().map(likest));
            let judged = |zoom: Vec2, offset: Vec2| {
                let [ours, theirs] = Self { zoom, offset, likeness: 0.0 }.samplers();
                let mut each = Vec::from_iter(
                    probes.iter().zip(&twins).map(|(a, b)| correlation(&ours.structure(a), &theirs.structure(b))),
                );
                // Some probes may show what the port does not.
                each.sort_by(f32::total_cmp);
                Self { zoom, offset, likeness: each[PROBES / 3..].iter().sum::<f32>() / (PROBES - PROBES / 3) as f32 }
            };
            let better = |a: Self, b: Self| if b.likeness > a.likeness { b } else { a };
            let rough = (0..if round < 2 { 13 * 49 } else { 0 }).into_par_iter().map(|nth: i32| {
                let zoom = Vec2::splat(MOST_ZOOM.powf((nth / 49 - 6) as f32 / 6.0));
                let way = Vec2::new((nth % 7 - 3) as f32, (nth / 7 % 7 - 3) as f32) / 3.0;
                judged(zoom, (1.0 - zoom + way * ((1.0 - zoom).abs() + 0.08)) / 2.0)
            });
            best = rough.collect::<Vec<_>>().into_iter().fold(judged(best.zoom, best.offset), better);
            for step in (0..6).flat_map(|halving| [0.04 / (1 << halving) as f32; 4]) {
                // Each of the four edges in turn, either way.
                let moves = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                    .map(|way| way * step)
                    .into_iter()
                    .flat_map(|by| [(by, Vec2::ZERO), (-by, by), (Vec2::ZERO, by)]);
                best = moves
                    .fold(best, |best, (zoom, offset)| better(best, judged(best.zoom + zoom, best.offset + offset)));
            }
        }
        best
    }

    /// Of the part that both show: in the original, and in the port.
    pub fn samplers(self) -> [Sampler; 2] {
        let (low, high) =
            ((-self.offset / self.zoom).max(Vec2::ZERO), ((1.0 - self.offset) / self.zoom).min(Vec2::ONE));
        let [cells, compared] = [CELLS, COMPARED].map(|size| Vec2::from(size.map(|side| side as f32)));
        [(Vec2::ONE, Vec2::ZERO), (self.zoom, self.offset)].map(|(zoom, offset)| {
            let tap = |nth: usize| {
                let place = low
                    + (high - low) * (Vec2::new((nth % COMPARED[0]) as f32, (nth / COMPARED[0]) as f32) + 0.5)
                        / compared;
                let at = ((place * zoom + offset) * cells - 0.5).clamp(Vec2::ZERO, cells - 1.001);
                (at.y as usize * CELLS[0] + at.x as usize, at.fract())
            };
            Sampler((0..COMPARED[0] * COMPARED[1]).map(tap).collect())
        })
    }
}
