//! Lays the laps of a loop on each other, and keeps the values that go with its phase.

use super::length::{self, Frames, Recurrence};
use super::poses::{self, Pose};
use crate::base::Millis;
use crate::vision::signatures::{RANGE, Signatures, Weighting, distance};
use crate::vision::track::Track;
use std::ops::Range;

/// A value is taken not to reach the levels that it has in only this share of the pictures, as under a cursor.
const STRAYS: f32 = 0.015;
/// Poses are first learnt from about so many frames, in at least three laps and at most so many.
pub const FOLDED: usize = 360;
const MOST_LAPS: usize = 24;
/// A loop moves some value by this many levels. Following a subject, or a keyframe, can do the second by itself.
const LEAST_LEVELS: f32 = 3.0;
const LEAST_LEVELS_IN_DOUBT: f32 = 24.0;

/// The pictures and pixels of a track in which a loop may still be found.
pub struct Material<'a> {
    pub track: &'a Track,
    /// The usual time between pictures.
    pub frame: Millis,
    pub is_free: Vec<bool>,
    pub frames: Vec<Option<usize>>,
    all: Signatures,
    /// How surely each value is the subject's.
    mask: Vec<f32>,
}

impl<'a> Material<'a> {
    pub fn new(track: &'a Track) -> Self {
        Self::at_rate(track, track.frame())
    }

    pub fn at_rate(track: &'a Track, frame: Millis) -> Self {
        let (all, mask) = Signatures::from_track(track);
        let is_free = Vec::from_iter(track.stamps.iter().map(|stamp| !stamp.damaged));
        // A picture stands for every frame until the next, so that missing pictures do not shorten a loop.
        let (mut frames, mut behind) = (Vec::new(), 0.0);
        for (picture, stamp) in track.stamps.iter().enumerate() {
            behind +=
                track.stamps.get(picture + 1).map_or(1.0, |next| ((next.time - stamp.time) / frame).min(FOLDED as f64));
            frames.extend(std::iter::repeat_n(is_free[picture].then_some(picture), behind.round() as usize));
            behind -= behind.round();
        }
        Self { track, frame, is_free, frames, all, mask }
    }

    pub fn take(&mut self, pictures: Range<usize>) {
        self.is_free[pictures.clone()].fill(false);
        self.frames.iter_mut().for_each(|frame| *frame = frame.filter(|picture| !pictures.contains(picture)));
    }

    /// Leaves out `pixels`, and those beside them that share their colour.
    pub fn mask_out(&mut self, pixels: &[[u32; 2]]) {
        for (weight, ([x, y], _)) in self.mask.iter_mut().zip(&self.all.sources) {
            if pixels.iter().any(|pixel| x.abs_diff(pixel[0]).max(y.abs_diff(pixel[1])) <= 2) {
                *weight = 0.0;
            }
        }
    }

    /// The values that vary most.
    pub fn varying(&self) -> Signatures {
        let free = Vec::from_iter((0..self.is_free.len()).filter(|&picture| self.is_free[picture]));
        let ranges = self.all.ranges(&free, STRAYS).into_iter().zip(&self.mask);
        self.all.weighted(&Vec::from_iter(ranges.map(|([low, high], &weight)| Weighting { weight, low, high })), 0.0)
    }

    pub fn recurrences(&self, varying: &Signatures) -> Vec<Recurrence> {
        if varying.level * RANGE < LEAST_LEVELS { Vec::new() } else { length::find(varying, &self.frames) }
    }
}

/// The number of a lap, and a picture of it.
type Member = (usize, usize);

pub struct Fold<'a> {
    pub material: &'a Material<'a>,
    /// In frames.
    pub length: f64,
    /// The values that go with the phase, each weighted by how nearly it does.
    pub signatures: Signatures,
    /// The frames that were folded, and their pictures in groups of about one phase.
    span: Range<usize>,
    groups: Vec<Vec<Member>>,
}

impl<'a> Fold<'a> {
    /// `None` if too little goes with the phase.
    pub fn new(material: &'a Material<'a>, varying: &Signatures, recurrence: &Recurrence) -> Option<Self> {
        let (frames, span) = (&material.frames, clearest_laps(varying, &material.frames, recurrence));
        let length = length::refined(varying, frames, span.clone(), recurrence.lag);
        let laps = |frame: usize| (frame - span.start) as f64 / length;
        let mut order = Vec::from_iter(span.clone().filter_map(|frame| Some((laps(frame), frames[frame]?))));
        order.sort_by(|a, b| a.0.fract().total_cmp(&b.0.fract()));
        // About three groups to a frame.
        let groups = order.chunks_exact((span.len() / recurrence.lag / 3).max(2));
        let groups = Vec::from_iter(
            groups.map(|group| Vec::from_iter(group.iter().map(|&(laps, picture)| (laps as usize, picture)))),
        );

        // Made twice over, since a long loop's would take more memory than its track.
        let halves = groups.iter().map(|group| pose_from(&material.all, group).halves());
        let signatures = material.all.weighted(&weightings(halves, &material.mask), 1.0);
        let least = if material.track.stands() { LEAST_LEVELS } else { LEAST_LEVELS_IN_DOUBT };
        (signatures.level * RANGE >= least).then_some(Self { material, length, signatures, span, groups })
    }

    pub fn pictures(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flatten().map(|member| member.1)
    }

    /// A pose for each group, which is far more than there are.
    pub fn finely(&self) -> Vec<Pose> {
        self.groups.iter().map(|group| pose_from(&self.signatures, group)).collect()
    }

    /// A pose for each of so many equal parts of the loop.
    pub fn evenly(&self, places: usize) -> Vec<Pose> {
        let step = |frame: usize| Some(((frame - self.span.start) as f64 / self.length * places as f64) as usize);
        poses::folded(&self.signatures, &self.material.frames, self.span.clone(), places, step)
    }

    pub fn is_faint(&self) -> bool {
        self.signatures.level * RANGE < LEAST_LEVELS_IN_DOUBT
    }

    /// The least step that counts, in the units of the signatures.
    pub fn least_step(&self) -> f32 {
        LEAST_LEVELS / self.signatures.level
    }
}

/// Each value counts by its `mask`, and by how far the two `halves` of each group agree on it.
fn weightings(halves: impl ExactSizeIterator<Item = [Vec<f32>; 2]> + Clone, mask: &[f32]) -> Vec<Weighting> {
    let mut middles = vec![0.0; mask.len()];
    for [one, other] in halves.clone() {
        middles.iter_mut().zip(one.iter().zip(&other)).for_each(|(sum, (a, b))| *sum += a + b);
    }
    middles.iter_mut().for_each(|sum| *sum /= (2 * halves.len()) as f32);
    let (mut shared, mut all) = (vec![0.0; mask.len()], vec![0.0; mask.len()]);
    let (mut lows, mut highs) = (middles.clone(), middles.clone());
    for [one, other] in halves {
        for (value, ((&a, &b), middle)) in one.iter().zip(&other).zip(&middles).enumerate() {
            shared[value] += (a - middle) * (b - middle);
            // Rounding to whole levels has a variance of a twelfth.
            all[value] += ((a - middle).powi(2) + (b - middle).powi(2)) / 2.0 + 1.0 / 12.0;
            (lows[value], highs[value]) = (lows[value].min(a.max(b)), highs[value].max(a.min(b)));
        }
    }
    let weighting = |value: usize| Weighting {
        weight: mask[value] * (shared[value] / all[value]).max(0.0),
        low: lows[value],
        high: highs[value],
    };
    (0..mask.len()).map(weighting).collect()
}

/// The frames, of enough laps to fold, that are likest those a loop later.
fn clearest_laps(
    varying: &Signatures,
    frames: &Frames,
    &Recurrence { lag, ref span, .. }: &Recurrence,
) -> Range<usize> {
    let wanted = ((FOLDED / lag).clamp(3, MOST_LAPS) * (lag + 1)).min(span.len());
    let misfit = |frame: usize| {
        let at = |lag: usize| {
            let (a, b) = frames[frame].zip(*frames.get(frame + lag)?)?;
            Some(distance(varying.row(a), varying.row(b), u8::MAX))
        };
        at(lag).zip(at(lag + 1)).map_or(0, |(a, b)| a.min(b) as u64)
    };
    let misfits = Vec::from_iter(span.clone().map(misfit));
    let total = |start: &usize| misfits[*start..*start + wanted - lag].iter().sum::<u64>();
    let start = span.start + (0..=span.len() - wanted).step_by(lag.div_ceil(2)).min_by_key(total).unwrap_or(0);
    start..start + wanted
}

fn pose_from(signatures: &Signatures, group: &[Member]) -> Pose {
    let mut pose = Pose::new(signatures.width);
    group.iter().for_each(|&(lap, picture)| pose.add(signatures, lap, &[picture]));
    pose
}
