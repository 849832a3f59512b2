//! Holds a subject that was followed still, so that it can be read like one that stands.
//!
//! Each cutout is laid on the mean of them all. The ground has averaged out of that, so it cannot drag them along, and
//! a pose that comes round is laid in the same place each time.

use super::grid::{self, Grid, Levels, View, resampled};
use super::shot::Shot;
use super::signatures::distance_up_to;
use super::track::Track;
use crate::base::simd::{RUN, byte, bytes, lesser, mapped, summed, vectorised};
use crate::base::{Millis, Region};
use crate::footage::picture::Planar;
use crate::footage::timeline::Stamp;
use glam::{Mat2, Vec2};
use rayon::prelude::*;

/// The mean is of about so many cutouts, and is sharpened so many times by laying them on it.
const AVERAGED: usize = 120;
const ROUNDS: usize = 3;
/// Then each is laid on the mean of so many that are like it.
const LIKEST: usize = 6;
/// No cell costs more than this many levels, so that what covers a part has little say.
pub const CAP: u8 = 48;
/// No value is taken to vary by less than this many levels, or to be off by more than so many times what it does.
const LEAST_NOISE: f32 = 5.0;
const OUTLIER: f32 = 3.0;
/// A cell is the subject's for sure if it is active this share as often as the busiest, and not at all below the second.
pub const OWN: f32 = 0.35;
const FOREIGN: f32 = 0.2;
/// What the ground counts for beside that. It keeps a subject that stands from creeping.
const GROUND_WEIGHT: f32 = 0.15;
/// A subject travels if it gets this many pixels, between the means of so many pictures.
const TRAVEL: f32 = 4.0;
const STRIDE: usize = 90;

/// A subject's window in one picture. Places are in pixels of a view.
pub struct Cutout {
    stamp: Stamp,
    /// Where the follower had the subject, and a view's pixels to one of its cells.
    middle: Vec2,
    step: f32,
    /// How far the window had been moved over the subject by then.
    centred: Vec2,
    ground_moves: bool,
    /// The part of the picture that `pixels` show, at one for every `scale`.
    region: Region,
    scale: u32,
    pixels: Planar,
    /// Which cells were seen to be the subject's own, if it was active.
    own: Vec<bool>,
}

/// One subject's cutouts, as it was followed.
pub struct Trail {
    pub subject: u32,
    /// The number of its first picture.
    pub first: usize,
    pub born: Millis,
    pub cells: [usize; 2],
    /// The picture's.
    pub size: [u32; 2],
    pub cutouts: Vec<Cutout>,
}

impl Cutout {
    pub fn new(shot: &Shot, middle: Vec2, centred: Vec2, cells: [usize; 2], step: f32, own: Vec<bool>) -> Self {
        let (reach, scale) =
            ((Vec2::from(cells.map(|side| side as f32)) / 2.0 + 2.0) * step, (step + 0.25).max(1.0) as u32);
        // On the lattice of the colour planes, and at least a cell of the picture.
        let size = Vec2::from(shot.picture.size.map(|side| side as f32));
        let low = ((middle - reach).floor() * 2.0).clamp(Vec2::ZERO, ((size - 1.0) / 2.0).floor() * 2.0);
        let sides = (low + (reach * 2.0).ceil() * 2.0).min(size) - low;
        let region = Region::from([low.x, low.y, sides.x, sides.y].map(|at| at as u32));
        Self {
            stamp: shot.stamp,
            middle,
            step,
            centred,
            ground_moves: shot.ground_moves,
            region,
            scale,
            pixels: shot.picture.picture().crop(region, scale),
            own,
        }
    }

    /// Where a place in the view lies among the pixels of a plane with one for every `scale` of the picture's.
    fn within(&self, place: Vec2, scale: f32) -> Vec2 {
        (2.0 * place - Vec2::new(self.region.x as f32, self.region.y as f32)) / scale - 0.5
    }
}

impl Trail {
    pub fn last_middle(&self) -> Option<Vec2> {
        self.cutouts.last().map(|last| last.middle)
    }

    pub fn bytes(&self) -> usize {
        self.cutouts.len() * self.cutouts.first().map_or(0, |first| first.pixels.bytes.len() * 7 / 6)
    }

    /// All that it has so far. It keeps the last picture too, so that no change falls between the two.
    pub fn split_off(&mut self) -> Self {
        let last = self.cutouts.last().map(|last| Cutout { pixels: last.pixels.clone(), own: Vec::new(), ..*last });
        let earlier = Self { cutouts: std::mem::replace(&mut self.cutouts, Vec::from_iter(last)), ..*self };
        self.first += earlier.cutouts.len() - self.cutouts.len();
        earlier
    }

    /// With the damage that was found after its pictures were. `stamps` are the recording's.
    pub fn restamp(&mut self, stamps: &[Stamp]) {
        self.cutouts.iter_mut().zip(&stamps[self.first..]).for_each(|(cutout, &stamp)| cutout.stamp = stamp);
    }

    /// Its window in each picture in which it is on its way across the screen, by the picture's number.
    pub fn passing(&self) -> Vec<(usize, Region)> {
        let (cutouts, goes_far) =
            (&self.cutouts, self.travel() > self.cutouts[0].region.width.min(self.cutouts[0].region.height) as f32);
        let is_moving = |&at: &usize| {
            cutouts[at.saturating_sub(STRIDE / 2)]
                .middle
                .distance(cutouts[(at + STRIDE / 2).min(cutouts.len() - 1)].middle)
                > TRAVEL
        };
        (0..cutouts.len())
            .filter(|_| goes_far)
            .filter(is_moving)
            .map(|at| (self.first + at, cutouts[at].region))
            .collect()
    }

    /// Whether it goes anywhere on screen, or is shaken about with its ground.
    pub fn has_moved(&self) -> bool {
        let shaken = self
            .cutouts
            .iter()
            .filter(|cutout| cutout.ground_moves && cutout.middle.distance(self.cutouts[0].middle) > 0.5);
        self.travel() > TRAVEL || 4 * shaken.count() > self.cutouts.len()
    }

    /// How far it gets on screen, in the picture's pixels. Its poses can seem to move it to and fro, which averages out.
    fn travel(&self) -> f32 {
        let means = self
            .cutouts
            .chunks(self.cutouts.len().div_ceil(3).clamp(1, STRIDE))
            .map(|some| some.iter().map(|each| each.middle).sum::<Vec2>() / some.len() as f32);
        let (low, high) = means.fold((Vec2::MAX, Vec2::MIN), |(low, high), mean| (low.min(mean), high.max(mean)));
        2.0 * low.distance(high)
    }

    /// The same pictures, with the subject in the same place in each.
    pub fn held_still(&self) -> Track {
        let steadier =
            Steadier { trail: self, lumas: self.cutouts.par_iter().map(|cutout| grid::luma(&cutout.pixels)).collect() };
        let mut middles = Vec::from_iter(self.cutouts.iter().map(|cutout| cutout.middle));
        // An odd stride, so as not to fall in step with a loop of two poses.
        let some = Vec::from_iter((0..middles.len()).step_by(middles.len().div_ceil(AVERAGED) | 1));
        // The window may have been drawn off its subject by a neighbour, and then it is truer without that.
        let usual = self.cutouts[self.cutouts.len() / 2].centred;
        let uncentred = |at: usize| self.cutouts[at].middle - self.cutouts[at].centred + usual;
        let mut mean = steadier.mean(&some, &middles);
        for _ in 0..ROUNDS {
            let laid: Vec<Vec2> = some
                .par_iter()
                .map_init(Default::default, |room, &at| {
                    steadier.laid_on(&mean, at, &[middles[at], uncentred(at)], room)
                })
                .collect();
            // The mean stays where the follower had the subject, so that it cannot creep out of the window.
            let crept = some.iter().zip(&laid).map(|(&at, laid)| laid - self.cutouts[at].middle).sum::<Vec2>()
                / some.len() as f32;
            some.iter().zip(laid).for_each(|(&at, laid)| middles[at] = laid - crept);
            mean = steadier.mean(&some, &middles);
        }
        middles.par_chunks_mut(AVERAGED).enumerate().for_each(|(nth, middles)| {
            let (mut last, mut room) = (Vec2::ZERO, Default::default());
            for (at, middle) in (nth * AVERAGED..).zip(middles) {
                *middle = steadier.laid_on(
                    &mean,
                    at,
                    &[self.cutouts[at].middle + last, self.cutouts[at].middle, uncentred(at)],
                    &mut room,
                );
                last = *middle - self.cutouts[at].middle;
            }
        });
        let middles = steadier.laid_on_their_like(&mean, &some, &middles);
        steadier.track(&middles, self.size)
    }
}

struct Steadier<'a> {
    trail: &'a Trail,
    /// Of each cutout's view.
    lumas: Vec<Grid>,
}

/// What a subject usually shows, for each channel of each cell. A frame one cell wide lies round those, and has no weight.
struct Mean {
    levels: Vec<f32>,
    /// One over the variance, and less for a cell that is seldom the subject's.
    precision: Vec<f32>,
    weights: Vec<f32>,
    /// Both together, and nothing at the rim, where a value has no slope.
    trust: Vec<f32>,
}

fn mean_of(all: &[&Vec<f32>]) -> Vec<f32> {
    let (mut means, part) = (vec![0.0; all[0].len()], 1.0 / all.len() as f32);
    vectorised(
        #[inline(always)]
        || {
            for levels in all {
                for (mean, level) in means.iter_mut().zip(*levels) {
                    *mean += level * part;
                }
            }
        },
    );
    means
}

impl Steadier<'_> {
    fn view(&self, at: usize) -> View<'_> {
        grid::view(&self.lumas[at], &self.trail.cutouts[at].pixels)
    }

    fn first_cell(&self, at: usize, middle: Vec2) -> Vec2 {
        middle - (Vec2::from(self.trail.cells.map(|side| side as f32)) - 1.0) / 2.0 * self.trail.cutouts[at].step
    }

    /// The cells with their frame, in which is all that a window one cell to any side would add.
    fn framed(&self) -> [usize; 2] {
        self.trail.cells.map(|side| side + 2)
    }

    fn seen(&self, at: usize, middle: Vec2, levels: &mut Levels) {
        let (cutout, cells) = (&self.trail.cutouts[at], self.framed());
        levels.clear();
        let first = cutout.within(self.first_cell(at, middle) - cutout.step, 2.0 * cutout.scale as f32);
        for grid in self.view(at) {
            resampled(grid.plane(), [grid.width, grid.height], first, cutout.step / cutout.scale as f32, cells, levels);
        }
    }

    fn each_seen(&self, some: &[usize], middles: &[Vec2]) -> Vec<Vec<f32>> {
        let seen = |levels: &mut Levels, &at: &usize| {
            self.seen(at, middles[at], levels);
            levels.to_vec()
        };
        some.par_iter().map_init(Levels::default, seen).collect()
    }

    /// How surely each cell is the subject's. The ground before it only goes, and that behind it only comes.
    fn ownership(&self, middles: &[Vec2]) -> Vec<f32> {
        let [width, height] = self.trail.cells;
        let mut counts = vec![0.0f32; width * height];
        for (cutout, middle) in self.trail.cutouts.iter().zip(middles) {
            let off = ((cutout.middle - middle) / cutout.step).round().as_ivec2();
            let [from, to] = [-off.x, off.x].map(|x| (x.max(0) as usize).min(width));
            for (y, own) in cutout.own.chunks(width).enumerate() {
                let Some(row) = counts.chunks_mut(width).nth(y.wrapping_add_signed(off.y as isize)) else { continue };
                row[to..].iter_mut().zip(&own[from..]).for_each(|(count, &own)| *count += f32::from(own));
            }
        }
        let plenty = OWN * counts.iter().copied().fold(1.0, f32::max);
        counts.iter().map(|count| (count / plenty).min(1.0)).collect()
    }

    fn mean(&self, some: &[usize], middles: &[Vec2]) -> Mean {
        let seen = self.each_seen(some, middles);
        let (levels, mut variances) = (mean_of(&Vec::from_iter(&seen)), vec![0.0; seen[0].len()]);
        for seen in &seen {
            let offs = seen.iter().zip(&levels).map(|(seen, level)| seen - level);
            variances.iter_mut().zip(offs).for_each(|(variance, off): (&mut f32, f32)| *variance += off * off);
        }
        let precision = variances.iter().map(|sum| 1.0 / (sum / seen.len() as f32 + LEAST_NOISE * LEAST_NOISE));
        let (precision, owned) = (Vec::from_iter(precision), self.ownership(middles));
        let [width, height] = self.framed();
        let inside = |rim: usize| {
            let mut weights = vec![0.0; width * height];
            for (x, y) in (rim..height - rim).flat_map(|y| (rim..width - rim).map(move |x| (x, y))) {
                weights[y * width + x] = GROUND_WEIGHT + (1.0 - GROUND_WEIGHT) * owned[(y - 1) * (width - 2) + x - 1];
            }
            weights.repeat(3)
        };
        let trust = inside(2).iter().zip(&precision).map(|(weight, precision)| weight * precision).collect();
        Mean { levels, precision, weights: inside(1), trust }
    }

    /// Where the subject's middle is in one picture: downhill from the best of `guesses`, and then by Gauss and Newton.
    fn laid_on(&self, mean: &Mean, at: usize, guesses: &[Vec2], [seen, tried]: &mut [Levels; 2]) -> Vec2 {
        let (cutout, width) = (&self.trail.cutouts[at], self.framed()[0]);
        let [levels, precision, weights] =
            [&mean.levels, &mean.precision, &mean.weights].map(|all| &all[width..all.len() - width]);
        let cost = |seen: f32, [level, precision, weight]: [f32; 3]| {
            lesser((seen - level) * (seen - level) * precision, OUTLIER * OUTLIER) * weight
        };
        let rounded = |cost: f32| (16.0 * cost) as u32;
        let (mut least, mut middle) = (u32::MAX, guesses[0]);
        for (nth, &guess) in guesses.iter().enumerate().filter(|&(nth, guess)| !guesses[..nth].contains(guess)) {
            self.seen(at, guess, tried);
            let [cost] =
                summed([levels, precision, weights, &tried[width..]], |[a, b, c, seen]| [cost(seen, [a, b, c])]);
            if nth == 0 || rounded(cost) < least {
                (least, middle) = (rounded(cost), guess);
                std::mem::swap(seen, tried);
            }
        }
        for _ in 0..4 {
            let [right, left, below, above] = [width + 1, width - 1, 2 * width, 0].map(|ahead| &seen[ahead..]);
            let costs = summed([levels, precision, weights, right, left, below, above], |[a, b, c, d, e, f, g]| {
                [cost(d, [a, b, c]), cost(e, [a, b, c]), cost(f, [a, b, c]), cost(g, [a, b, c])]
            });
            let beside = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|way| middle + way * cutout.step);
            let next = costs.map(rounded).into_iter().zip(beside).min_by_key(|each| each.0).unwrap_or_default();
            if next.0 >= least || next.1.distance(cutout.middle) > 5.0 * cutout.step {
                break;
            }
            (least, middle) = next;
            self.seen(at, middle, seen);
        }
        self.refined(mean, &mean.levels, at, middle, seen)
    }

    /// From a `middle` at which it is `seen`.
    fn refined(&self, mean: &Mean, levels: &[f32], at: usize, mut middle: Vec2, seen: &mut Levels) -> Vec2 {
        let width = self.framed()[0];
        for round in 0..3 {
            if round > 0 {
                self.seen(at, middle, seen);
            }
            // Of what is seen and of what is expected: below, above, left and right of each value, and the value itself.
            let [[a, b, c, d, e], [f, g, h, i, j]] =
                [seen, levels].map(|all| [2 * width, 0, width - 1, width + 1, width].map(|ahead| &all[ahead..]));
            let columns = [a, b, c, d, e, f, g, h, i, j, &mean.precision[width..], &mean.trust[width..]];
            let [xx, xy, yy, x, y] = summed(
                columns,
                #[inline(always)]
                |[a, b, c, d, seen, f, g, h, i, level, precision, trust]| {
                    let [below, above, left, right] = [a + f, b + g, c + h, d + i];
                    let (across, down, error) = ((right - left) / 4.0, (below - above) / 4.0, level - seen);
                    let weight = trust / (1.0 + error * error * precision * (1.0 / OUTLIER));
                    let (x, y) = (weight * across, weight * down);
                    [x * across, x * down, y * down, x * error, y * error]
                },
            );
            let normal = Mat2::from_cols_array(&[xx + 1e-3, xy, xy, yy + 1e-3]);
            let step = (normal.inverse() * Vec2::new(x, y)).clamp_length_max(0.5);
            middle += step * self.trail.cutouts[at].step;
            if step.length() < 0.03 {
                break;
            }
        }
        middle
    }

    /// The mean of all is blurred by the poses, so each is then laid more exactly on the mean of the few that are likest.
    fn laid_on_their_like(&self, mean: &Mean, some: &[usize], middles: &[Vec2]) -> Vec<Vec2> {
        let own = |seen: &[f32]| {
            vectorised(
                #[inline(always)]
                || {
                    let mut own = vec![0; seen.len()];
                    mapped::<RUN, _, _, _>(&mut own, [seen, &mean.weights], |[level, weight]| byte(level * weight));
                    own
                },
            )
        };
        let examples = Vec::from_iter(self.each_seen(some, middles).into_iter().map(|seen| (own(&seen), seen)));
        let laid = |seen: &mut Levels, at: usize| {
            self.seen(at, middles[at], seen);
            let (row, mut likest) = (own(seen), Vec::<(f32, usize)>::with_capacity(LIKEST + 1));
            // Those from about the same time are often the likest, and then the others are soon seen not to be.
            let first = some.partition_point(|&other| other < at).saturating_sub(LIKEST / 2);
            for nth in (first..some.len()).chain(0..first) {
                let most = likest.get(LIKEST - 1).map_or(f32::MAX, |last| last.0);
                let found = (
                    vectorised(
                        #[inline(always)]
                        || distance_up_to(most, &row, &examples[nth].0, CAP),
                    ),
                    nth,
                );
                likest.insert(likest.partition_point(|&other| other < found), found);
                likest.truncate(LIKEST);
            }
            let levels = mean_of(&Vec::from_iter(likest.iter().map(|each| &examples[each.1].1)));
            self.refined(mean, &levels, at, middles[at], seen)
        };
        (0..middles.len()).into_par_iter().map_init(Levels::default, laid).collect()
    }

    fn track(&self, middles: &[Vec2], size: [u32; 2]) -> Track {
        let (Trail { cells, cutouts, .. }, own) = (self.trail, self.ownership(middles));
        let cell = |nth: usize| Vec2::new((nth % cells[0]) as f32, (nth / cells[0]) as f32);
        let owned = (0..own.len()).filter(|&nth| own[nth] > 0.5).map(cell);
        let (low, high) = owned.fold((cell(own.len() - 1) / 2.0, cell(own.len() - 1) / 2.0), |(low, high), cell| {
            (low.min(cell), high.max(cell))
        });
        let still = |levels: &mut Levels, at: usize| {
            let (cutout, first) = (&cutouts[at], self.first_cell(at, middles[at]));
            levels.clear();
            let (scale, step) = (cutout.scale as f32, cutout.step / cutout.scale as f32);
            let luma = cutout.pixels.picture().planes[0];
            resampled(
                luma,
                cutout.pixels.size.map(|side| side as usize),
                cutout.within(first - cutout.step / 4.0, scale),
                step,
                cells.map(|side| 2 * side),
                levels,
            );
            for grid @ Grid { width, height, .. } in &self.view(at)[1..] {
                resampled(grid.plane(), [*width, *height], cutout.within(first, 2.0 * scale), step, *cells, levels);
            }
            let [from, to] = [low - 0.5, high + 0.5].map(|corner| {
                (2.0 * (first + corner * cutout.step))
                    .round()
                    .clamp(Vec2::ZERO, Vec2::from(size.map(|side| side as f32 - 1.0)))
            });
            let place =
                Region::from([from.x, from.y, (to.x - from.x).max(1.0), (to.y - from.y).max(1.0)].map(|at| at as u32));
            (place, Planar { size: cells.map(|side| 2 * side as u32), bytes: bytes(levels) })
        };
        let mask = (0..4 * own.len()).map(|pixel| own[pixel / (4 * cells[0]) * cells[0] + pixel % (2 * cells[0]) / 2]);
        let body =
            Some([low.x, low.y, high.x - low.x + 1.0, high.y - low.y + 1.0].map(|cells| 2 * cells as u32).into());
        let mut track = Track {
            first: self.trail.first,
            body,
            mask: mask.map(|own| if own < FOREIGN { 0.0 } else { own }).collect(),
            ..Track::default()
        };
        let stills: Vec<(Region, Planar)> =
            (0..cutouts.len()).into_par_iter().map_init(Levels::default, still).collect();
        stills.into_iter().zip(cutouts).for_each(|((place, still), cutout)| track.push(cutout.stamp, place, still));
        track
    }
}
