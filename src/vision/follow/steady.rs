//! Holds a subject still, so that its poses can be read like those of one that stands in one place.
//!
//! Each cutout is laid on the mean of them all. The ground has averaged out of that, so it cannot drag them along, and
//! a pose that comes round is laid in the same place each time.

use super::cutout::{self, Cutout, STRIDES};
use super::tracks::Glance;
use crate::base::{Millis, median};
use crate::vision::patch_store::Entry;
use crate::vision::poses::signature::Sample;
use glam::{Vec2, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// The mean is of about so many pictures, and is sharpened so many times by laying them on it.
const AVERAGED: usize = 200;
const ROUNDS: usize = 3;
/// Those in which it crosses another are left out of it, if that leaves enough for a loop or so.
const FEWEST_ALONE: usize = 40;
/// Then each is laid on the mean of so many that are like it.
const LIKEST: usize = 8;
/// A pose can be less like the mean than bare ground is, so there the foreground counts double.
const WITH_OUTLINE: Vec4 = Vec4::new(1.0, 1.0, 1.0, 2.0);
/// Pictures are laid on about so many of its cells.
const LANDMARKS: usize = 400;
/// A subject stands if its box keeps within so many cells for so long, before and after.
const STANDING: (f32, Millis) = (3.0, Millis(700.0));
/// A larger subject is read from every other cell.
const MOST_CELLS: f32 = 1600.0;
/// A cell counts in full if it is foreground this often, as a share of the cell that is so most often.
const OFTEN: f32 = 0.25;

/// In levels: of luma, of two colours, and of how surely it is foreground.
const LEAST_NOISE: Vec4 = Vec4::new(6.0, 6.0, 6.0, 60.0);
/// No cell costs more than being off by this many times its noise, so that what covers a part has little say.
const OUTLIER: f32 = 3.0;

/// One place on the subject.
#[derive(Clone, Copy)]
struct MeanCell {
    from_middle: Vec2,
    mean: Vec4,
    /// One over the variance.
    precision: Vec4,
    /// The ground round a subject changes as it goes, so a cell counts by how often the subject is there.
    weight: f32,
}

/// The subject's pictures, with its middle in the same place in each.
pub fn sample(glances: &mut [Glance]) -> Sample {
    let nearby = mark_standing(glances);
    let usual =
        |axis: usize| median(glances.iter().map(|glance| glance.cutout.size()[axis].into())).unwrap_or(0.0) as f32;
    let size = Vec2::new(usual(0), usual(1));
    let stride = if size.element_product() > MOST_CELLS { 2 } else { 1 };
    let along = |side: f32| (0..side as usize).step_by(stride).map(move |at| at as f32 - (side / 2.0).floor());
    let places = Vec::from_iter(along(size.y).flat_map(|y| along(size.x).map(move |x| Vec2::new(x, y))));

    let alone = Vec::from_iter(glances.iter().filter(|glance| !glance.is_crossing));
    let plain = if alone.len() >= FEWEST_ALONE { alone } else { glances.iter().collect() };
    // An odd stride, so as not to fall in step with a loop of two poses.
    let some = plain.iter().step_by(plain.len().div_ceil(AVERAGED) | 1);
    let mut some = Vec::from_iter(some.map(|glance| (&glance.cutout, glance.cutout.rough_middle())));
    let mut cells = averaged(&some, &places);
    for _ in 0..ROUNDS {
        let landmarks = landmarks(&cells);
        some.par_iter_mut().for_each(|(cutout, middle)| {
            *middle = laid_on(&landmarks, cutout, &[*middle], &STRIDES[..3], WITH_OUTLINE)
        });
        cells = averaged(&some, &places);
    }
    let landmarks = landmarks(&cells);
    let middles =
        standing_still(glances, &laid_on_their_like(glances, &middles(glances, &landmarks), &landmarks), &nearby);

    let row = |(at, (glance, &middle)): (usize, (&Glance, &Vec2))| {
        let values = |cell: &MeanCell| {
            let value =
                cell.mean.lerp(glance.cutout.between(middle + cell.from_middle).unwrap_or(cell.mean), cell.weight);
            [value.x, value.y, value.z].map(|level| (level + 0.5) as u8)
        };
        let entry = Entry { first: at, length: 1, key: glance.stamp.key, damaged: false };
        (entry, Vec::from_iter(cells.iter().map(values)).into_flattened())
    };
    Sample::new(glances.par_iter().zip(&middles).enumerate().map(row).collect::<Vec<_>>())
}

/// Returns the glances that each was judged by.
fn mark_standing(glances: &mut [Glance]) -> Vec<Range<usize>> {
    let middles = Vec::from_iter(glances.iter().map(|glance| (glance.stamp.time, glance.cutout.middle())));
    let mark = |(glance, &(now, middle)): (&mut Glance, &(Millis, Vec2))| {
        let [from, to] =
            [now - STANDING.1, now + STANDING.1].map(|time| middles.partition_point(|other| other.0 < time));
        glance.cutout.stands = middles[from..to].iter().all(|other| other.1.distance(middle) <= STANDING.0);
        from..to
    };
    let nearby = Vec::from_iter(glances.iter_mut().zip(&middles).map(mark));
    // A box that strays for a moment, and comes back, has not gone anywhere.
    let stands = Vec::from_iter(glances.iter().map(|glance| glance.cutout.stands));
    for (at, (glance, near)) in glances.iter_mut().zip(&nearby).enumerate() {
        glance.cutout.stands |= stands[near.start..at].contains(&true) && stands[at..near.end].contains(&true);
    }
    nearby
}

fn averaged(cutouts: &[(&Cutout, Vec2)], places: &[Vec2]) -> Vec<MeanCell> {
    let cell = |&from_middle: &Vec2| {
        let seen = cutouts.iter().filter_map(|(cutout, middle)| cutout.between(*middle + from_middle));
        let (sum, squares, count) = seen.fold((Vec4::ZERO, Vec4::ZERO, f32::MIN_POSITIVE), |sums, value| {
            (sums.0 + value, sums.1 + value * value, sums.2 + 1.0)
        });
        let mean = sum / count;
        MeanCell {
            from_middle,
            mean,
            precision: (squares / count - mean * mean + LEAST_NOISE * LEAST_NOISE).recip(),
            weight: sum.w,
        }
    };
    let mut cells: Vec<MeanCell> = places.par_iter().map(cell).collect();
    let plenty = OFTEN * cells.iter().map(|cell| cell.weight).fold(1.0, f32::max);
    cells.iter_mut().for_each(|cell| cell.weight = (cell.weight / plenty).min(1.0));

    cells.retain(|cell| cell.weight >= OFTEN);
    cells
}

fn landmarks(cells: &[MeanCell]) -> Vec<MeanCell> {
    cells.iter().step_by(cells.len().div_ceil(LANDMARKS).max(1)).copied().collect()
}

/// Where the subject's middle lies in `cutout`, near the best of `guesses`.
fn laid_on(landmarks: &[MeanCell], cutout: &Cutout, guesses: &[Vec2], strides: &[f32], trust: Vec4) -> Vec2 {
    let cost = |middle: Vec2| {
        let of_cell = |cell: &MeanCell| {
            let off = cutout.between(middle + cell.from_middle).map_or(Vec4::INFINITY, |seen| seen - cell.mean);
            (off * off * cell.precision).min(Vec4::splat(OUTLIER * OUTLIER)) * cell.weight
        };
        landmarks.iter().map(of_cell).sum::<Vec4>().dot(trust)
    };
    cutout::cheapest_shift(guesses, strides, cost).1
}

/// In cells from each cutout's corner.
fn middles(glances: &[Glance], landmarks: &[MeanCell]) -> Vec<Vec2> {
    let in_turn = |glances: &[Glance]| {
        let mut last = None;
        Vec::from_iter(glances.iter().map(|Glance { cutout, .. }| {
            let guesses = [last.map_or(cutout.size() / 2.0, |last| last - cutout.corner()), cutout.rough_middle()];
            *last.insert(laid_on(landmarks, cutout, &guesses, &STRIDES[..3], WITH_OUTLINE) + cutout.corner())
                - cutout.corner()
        }))
    };
    glances.par_chunks(AVERAGED).flat_map_iter(in_turn).collect()
}

/// One that stands is where it is on average: what its poses seem to move it by is a part of them.
fn standing_still(glances: &[Glance], middles: &[Vec2], nearby: &[Range<usize>]) -> Vec<Vec2> {
    let places = Vec::from_iter(glances.iter().zip(middles).map(|(glance, middle)| middle + glance.cutout.corner()));
    let middle = |(at, glance): (usize, &Glance)| {
        let places = if glance.cutout.stands { &places[nearby[at].clone()] } else { &places[at..=at] };
        places.iter().sum::<Vec2>() / places.len() as f32 - glance.cutout.corner()
    };
    glances.iter().enumerate().map(middle).collect()
}

/// The mean of all is blurred by the poses, so each is then laid more exactly on the mean of the few that are likest.
fn laid_on_their_like(glances: &[Glance], middles: &[Vec2], landmarks: &[MeanCell]) -> Vec<Vec2> {
    let seen =
        |at: usize| {
            Vec::from_iter(landmarks.iter().map(|cell| {
                glances[at].cutout.between(middles[at] + cell.from_middle).unwrap_or(cell.mean).with_w(0.0)
            }))
        };
    let some =
        Vec::from_iter((0..glances.len()).step_by(glances.len().div_ceil(AVERAGED) | 1).map(|at| (at, seen(at))));

    let laid = |at: usize| {
        let own = seen(at);
        let apart = |other: &[Vec4]| {
            own.iter()
                .zip(other)
                .zip(landmarks)
                .map(|((&a, &b), cell)| ((a - b) * (a - b) * cell.precision).min(Vec4::splat(OUTLIER * OUTLIER)))
                .sum::<Vec4>()
                .element_sum()
        };
        let mut others = Vec::from_iter(some.iter().map(|other| (apart(&other.1), &other.1)));
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        others.truncate(LIKEST);
        let like = |(nth, cell): (usize, &MeanCell)| MeanCell {
            mean: others.iter().map(|other| other.1[nth]).sum::<Vec4>() / others.len() as f32,
            ..*cell
        };
        laid_on(
            &Vec::from_iter(landmarks.iter().enumerate().map(like)),
            &glances[at].cutout,
            &[middles[at]],
            &STRIDES[1..],
            Vec4::ONE.with_w(0.0),
        )
    };
    (0..glances.len()).into_par_iter().map(laid).collect()
}
