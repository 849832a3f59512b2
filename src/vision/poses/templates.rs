//! What each pose looks like, and which of them a signature shows.

use super::scope::Scope;
use super::signature::Sample;
use super::vector::{peak, sum_over};
use crate::base::median;

/// A picture that favours its pose over the next best by less than this says nothing.
const LEAST_SURENESS: f32 = 0.2;
/// Once a picture is plainly near one pose, only this many of that pose's neighbours are tried.
const NEIGHBOURS: usize = 4;
/// A picture is near a pose within this share of the way to the next, in squares. Within a tenth of that, it is that pose.
const NEAR: f32 = 0.2;
/// A long pause counts for no more pictures than this, so as not to outweigh every other sight of its pose.
const LONGEST_COUNTED: usize = 8;
/// The variance that rounding to whole levels adds.
const ROUNDING: f32 = 0.1;
/// Values that tell poses apart by less than this share of the best are left out.
const TELLING: f32 = 0.06;
/// No one value costs more than being off by this share of the best, or by so many levels.
const CAP: (f32, f32) = (0.4, 6.0);
/// The noise is the usual cost of about so many pictures against their own poses.
const NOISE_FROM: usize = 200;
/// A picture shows something else past this many times the noise, or this share of the way to the furthest pose.
const FOREIGN: (f32, f32) = (8.0, 0.6);
/// Where other animations play too: past so many times the noise plus this share of the way to the nearest pose.
const FOREIGN_AMONG_OTHERS: (f32, f32) = (2.0, 0.4);

/// The pose of each entry, numbered in order of appearance. What does not recur has none.
pub type Split = Vec<Option<u16>>;

pub struct Templates {
    /// The mean signature of each.
    pub means: Vec<Vec<f32>>,
    /// The values that tell poses apart, each with a weight that falls as it also varies within a pose.
    pub telling: Vec<(usize, f32)>,
    /// `means`, reduced to `telling` and weighted.
    centres: Vec<Vec<f32>>,
    /// No one value costs more than this, so that whatever covers part of a pose counts against all poses alike.
    cap: f32,
    /// The cost of each pose against each other.
    apart: Vec<Vec<f32>>,
    /// For each pose, the others, nearest first.
    nearest: Vec<Vec<u16>>,
    /// A picture that costs more than this shows something else.
    foreign: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub pose: u16,
    /// 1 for the pose itself, 0 half-way to another or for something else altogether.
    pub sureness: f32,
    pub cost: f32,
}

impl Look {
    pub fn is_clear(self) -> bool {
        self.sureness >= LEAST_SURENESS
    }
}

/// Each pose's mean signature, and each value's variance about those means.
fn moments(sample: &Sample, split: &Split) -> Option<(Vec<Vec<f32>>, Vec<f32>)> {
    let count = usize::from(*split.iter().flatten().max()?) + 1;
    let (mut sums, mut pictures) = (vec![vec![0u32; sample.width]; count], vec![0u32; count]);
    let mut squares = vec![0u32; sample.width];
    for ((row, entry), pose) in sample.rows().zip(&sample.entries).zip(split) {
        let Some(pose) = pose.map(usize::from) else { continue };
        // The cap also keeps the squares within 32 bits.
        let weight = entry.length.min(LONGEST_COUNTED) as u16;
        pictures[pose] += u32::from(weight);
        for ((sum, square), &value) in sums[pose].iter_mut().zip(&mut squares).zip(row) {
            let weighted = u32::from(weight.wrapping_mul(value.into()));
            (*sum, *square) = (sum.wrapping_add(weighted), square.wrapping_add(weighted.wrapping_mul(value.into())));
        }
    }
    let mean = |(sums, &pictures): (&Vec<u32>, &u32)| sums.iter().map(|&sum| sum as f32 / pictures as f32).collect();
    let variance = |value: usize| {
        let explained: f64 =
            sums.iter().zip(&pictures).map(|(sums, &n)| f64::from(sums[value]).powi(2) / f64::from(n)).sum();
        ((f64::from(squares[value]) - explained) / f64::from(pictures.iter().sum::<u32>())).max(0.0) as f32
    };
    (count >= 2 && !pictures.contains(&0))
        .then(|| (sums.iter().zip(&pictures).map(mean).collect(), (0..sample.width).map(variance).collect()))
}

impl Templates {
    /// `None` if a pose has no picture, or two have the same.
    pub fn learn(sample: &Sample, split: &Split, scope: Scope) -> Option<Self> {
        let (means, within) = moments(sample, split)?;
        let weighed = |value: usize| {
            let (low, high) = means
                .iter()
                .fold((255.0f32, 0.0f32), |(low, high), mean| (low.min(mean[value]), high.max(mean[value])));
            let between = (high - low).powi(2) / 4.0;
            let weight = between / (between + within[value] + ROUNDING);
            (weight, weight * (high - low))
        };
        let (weights, strengths): (Vec<f32>, Vec<f32>) = (0..sample.width).map(weighed).unzip();
        let strongest = peak(&strengths);
        let telling: Vec<(usize, f32)> =
            weights.into_iter().enumerate().filter(|&(value, _)| strengths[value] > TELLING * strongest).collect();
        let centres: Vec<Vec<f32>> =
            means.iter().map(|mean| telling.iter().map(|&(value, weight)| weight * mean[value]).collect()).collect();

        let cap = (CAP.0 * strongest).max(CAP.1).powi(2);
        let apart: Vec<Vec<f32>> =
            centres.iter().map(|a| centres.iter().map(|b| capped_cost(a, b, cap)).collect()).collect();
        let by_nearness = |pose: usize| {
            let mut others: Vec<u16> = (0..means.len() as u16).filter(|&other| usize::from(other) != pose).collect();
            others.sort_by(|&a, &b| apart[pose][usize::from(a)].total_cmp(&apart[pose][usize::from(b)]));
            others
        };
        let nearest: Vec<Vec<u16>> = (0..means.len()).map(by_nearness).collect();
        let distinct = apart.iter().zip(&nearest).all(|(apart, nearest)| apart[usize::from(nearest[0])] > 0.0);
        let mut poses = Self { means, telling, centres, cap, apart, nearest, foreign: f32::INFINITY };

        let members = sample
            .rows()
            .zip(split)
            .filter_map(|(row, pose)| Some((row, (*pose)?)))
            .step_by(1 + split.len() / NOISE_FROM);
        let usual = median(members.map(|(row, pose)| poses.cost(&poses.reduced(row), pose).into()))? as f32;
        poses.foreign = match scope {
            Scope::Whole => (FOREIGN.1 * poses.apart.iter().map(|costs| peak(costs)).fold(f32::INFINITY, f32::min))
                .max(FOREIGN.0 * usual),
            Scope::Part => {
                let steps = poses
                    .apart
                    .iter()
                    .zip(&poses.nearest)
                    .map(|(apart, nearest)| apart[usize::from(nearest[0])].into());
                FOREIGN_AMONG_OTHERS.0 * usual + FOREIGN_AMONG_OTHERS.1 * median(steps)? as f32
            }
        };
        distinct.then_some(poses)
    }

    fn reduced(&self, signature: &[u8]) -> Vec<f32> {
        self.telling.iter().map(|&(value, weight)| weight * f32::from(signature[value])).collect()
    }

    fn cost(&self, reduced: &[f32], pose: u16) -> f32 {
        capped_cost(reduced, &self.centres[usize::from(pose)], self.cap)
    }

    /// `likely`, the pose of the picture before, only saves work.
    pub fn recognise(&self, signature: &[u8], likely: u16) -> Look {
        let reduced = self.reduced(signature);
        let others = &self.nearest[usize::from(likely)];
        let mut best = (self.cost(&reduced, likely), likely);
        let separation = self.apart[usize::from(likely)][usize::from(others[0])];
        if best.0 < NEAR / 10.0 * separation {
            return Look { pose: likely, sureness: 1.0, cost: best.0 };
        }
        let mut second = (f32::INFINITY, likely);
        for &pose in others.iter().take(if best.0 < NEAR * separation { NEIGHBOURS } else { usize::MAX }) {
            let tried = (self.cost(&reduced, pose), pose);
            if tried.0 < best.0 {
                (best, second) = (tried, best);
            } else if tried.0 < second.0 {
                second = tried;
            }
        }
        let lead = (second.0 - best.0) / self.apart[usize::from(best.1)][usize::from(second.1)];
        Look { pose: best.1, sureness: if best.0 > self.foreign { 0.0 } else { lead.min(1.0) }, cost: best.0 }
    }

    pub fn recognise_all(&self, sample: &Sample) -> Vec<Look> {
        let mut likely = 0;
        let look = |row| {
            let look = self.recognise(row, likely);
            likely = look.pose;
            look
        };
        sample.rows().map(look).collect()
    }
}

fn capped_cost(a: &[f32], b: &[f32], cap: f32) -> f32 {
    sum_over(a, b, |a, b| {
        let cost = (a - b) * (a - b);
        if cost < cap { cost } else { cap }
    })
}
