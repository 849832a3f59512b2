//! Which moment of a port is which of its original.
//!
//! Moments are compared by how the picture is changing, so a ground that rests counts for nothing. Where it rests or loops,
//! any pairing fits and none is evidence. So only a change that comes once is an anchor.

mod framing;

use super::overview::Overview;
use crate::base::simd::vectorised;
use crate::base::{Millis, mean};
pub use framing::Framing;
use framing::{COMPARED, Sampler};
use rayon::prelude::*;
use std::ops::Range;

/// A moment's change is that from this long before it to this long after.
pub const AROUND: Millis = Millis(100.0);
/// It counts if some cell changes by so many levels.
const LEAST_LEVELS: i16 = 3;
/// Two changes are the same if what parts them has under this share of their energy.
const SAME: f32 = 0.3;
/// Any moment within the first share of the best, and the second of its own misfit, may be the one.
const AS_GOOD: [f32; 2] = [0.015, 0.5];
/// It comes once if no moment further off than this is within so much of the best.
const SHARP: Millis = Millis(300.0);
const CLEAR_LEAD: f32 = 0.06;
/// So many moments are looked for in all of the port. Others, this far apart, only this far from where those would have them.
const PROBES: usize = 400;
const SPACING: Millis = Millis(100.0);
const BAND: Millis = Millis(1500.0);
/// A chain of anchors gains one for each, and pays this for each jump. It may pass over so many.
const JUMP: f64 = 4.0;
const LOOKED_BACK: usize = 200;
const VALUES: usize = COMPARED[0] * COMPARED[1];

/// One moment, as each side has it.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub original: Millis,
    pub port: Millis,
}

impl Anchor {
    pub fn behind(self) -> Millis {
        self.port - self.original
    }
}

pub struct Matching {
    pub framing: Framing,
    /// In the order of both sides.
    pub anchors: Vec<Anchor>,
    /// The share of the moments that seemed to come once which are among them.
    pub agreement: f64,
    /// For each side, the moments at which something changes.
    pub changing: [Vec<Millis>; 2],
}

struct Changes<'a> {
    overview: &'a Overview,
    values: Vec<[i16; VALUES]>,
    energies: Vec<f32>,
}

impl<'a> Changes<'a> {
    fn new(overview: &'a Overview, sampler: &Sampler, gain: f32) -> Self {
        let change = |&time: &Millis| {
            // A little more, so that times which were rounded fall on the same side.
            let [before, after] =
                [time - AROUND, time + AROUND].map(|time| overview.picture(overview.at(time + Millis(2.0))));
            let mut values = [0; VALUES];
            for (value, (before, after)) in values.iter_mut().zip(sampler.read(before).zip(sampler.read(after))) {
                *value = (2.0 * gain * (after - before)).round().clamp(-1000.0, 1000.0) as i16;
            }
            values
        };
        let values: Vec<_> = overview.times.par_iter().map(change).collect();
        Self { overview, energies: values.iter().map(|own| product(own, own)).collect(), values }
    }

    fn is_changing(&self, nth: usize) -> bool {
        self.values[nth].iter().any(|value| value.abs() >= 2 * LEAST_LEVELS)
    }

    /// The pictures whose change the recording has whole.
    fn inner(&self) -> Range<usize> {
        let times = &self.overview.times;
        self.overview.at(times[0] + AROUND) + 1..self.overview.at(times[times.len() - 1] - AROUND)
    }

    /// The middle of the moments `among` ours that change as `other`'s `nth` does, if they lie together.
    fn find(&self, other: &Self, nth: usize, among: Range<usize>) -> Option<Millis> {
        let misfit = |at: usize| {
            1.0 - 2.0 * product(&self.values[at], &other.values[nth]) / (self.energies[at] + other.energies[nth])
        };
        let each = Vec::from_iter(among.map(|at| (self.overview.times[at], misfit(at))));
        let &(best, least) = each.iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 < SAME)?;
        let within = |lead: f32| {
            each.iter().filter(move |each| each.1 <= least + lead + AS_GOOD[1] * least).map(|each| each.0.0)
        };
        within(CLEAR_LEAD).all(|time| (time - best.0).abs() <= SHARP.0).then_some(())?;
        mean(within(AS_GOOD[0])).map(Millis)
    }
}

fn product(a: &[i16; VALUES], b: &[i16; VALUES]) -> f32 {
    vectorised(
        #[inline(always)]
        || a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum::<i32>() as f32,
    )
}

/// `None` if either side has too few pictures to show a change.
pub fn matching(sides: [&Overview; 2]) -> Option<Matching> {
    sides.iter().all(|side| side.times.len() > 2).then_some(())?;
    let framing = Framing::find(sides);
    let samplers = framing.samplers();
    let [ours, theirs] = [0, 1].map(|side| contrast(sides[side], &samplers[side]));
    let [original, port] =
        [(0, 1.0), (1, ours / theirs)].map(|(side, gain)| Changes::new(sides[side], &samplers[side], gain));
    let anchors = |step: usize, among: &(dyn Fn(Millis) -> Range<usize> + Sync)| {
        let anchor = |nth: usize| {
            let (time, inner) = (sides[0].times[nth], original.inner());
            let near = sides[0].at(time - BAND).max(inner.start)..sides[0].at(time + BAND).min(inner.end);
            // A game that draws slowly shows one moment in several pictures.
            Some(Anchor {
                original: original.find(&original, nth, near)?,
                port: port.find(&original, nth, among(time))?,
            })
        };
        let probes = Vec::from_iter(original.inner().step_by(step.max(1)).filter(|&nth| original.is_changing(nth)));
        let mut found: Vec<Anchor> = probes.into_par_iter().filter_map(anchor).collect();
        found.sort_by(|a, b| a.original.0.total_cmp(&b.original.0));
        found
    };
    let (sparse, dense) = (sides[0].times.len().div_ceil(PROBES), sides[0].at(sides[0].times[0] + SPACING));
    let found = anchors(sparse, &|_| port.inner());
    let mut chained = chain(&found);
    let agreement = chained.len() as f64 / found.len().max(1) as f64;
    if sparse > dense && !chained.is_empty() {
        let near = |time: Millis| {
            let next = chained.partition_point(|anchor| anchor.original < time);
            let [a, b] = [next.saturating_sub(1), next.min(chained.len() - 1)].map(|at| chained[at].behind().0);
            let [from, to] =
                [time + Millis(a.min(b)) - BAND, time + Millis(a.max(b)) + BAND].map(|time| sides[1].at(time));
            from.max(port.inner().start)..to.min(port.inner().end)
        };
        chained = chain(&anchors(dense, &near));
    }
    let changing = [&original, &port]
        .map(|side| side.inner().filter(|&nth| side.is_changing(nth)).map(|nth| side.overview.times[nth]).collect());
    Some(Matching { framing, anchors: chained, agreement, changing })
}

/// How far its cells usually lie from their mean, at its clearer moments.
fn contrast(overview: &Overview, sampler: &Sampler) -> f32 {
    let spread = |nth: usize| {
        let levels = Vec::from_iter(sampler.read(overview.picture(nth)).map(f64::from));
        let middle = mean(levels.iter().copied()).unwrap_or(0.0);
        mean(levels.iter().map(|level| (level - middle).abs())).unwrap_or(0.0)
    };
    let some = (0..overview.times.len()).step_by(overview.times.len().div_ceil(PROBES));
    crate::base::quantile(some.map(spread), crate::base::MOST).unwrap_or(0.0).max(1.0) as f32
}

/// The most anchors that go forwards on both sides, with the fewest jumps.
fn chain(anchors: &[Anchor]) -> Vec<Anchor> {
    let mut best: Vec<(f64, Option<usize>)> = Vec::new();
    for (nth, anchor) in anchors.iter().enumerate() {
        let from = |earlier: usize| {
            let (ours, theirs) =
                ((anchor.original - anchors[earlier].original).0, (anchor.port - anchors[earlier].port).0);
            // Either side may run at half the other's speed, and each anchor may be a little off.
            let is_smooth = ours.max(theirs) <= 2.0 * ours.min(theirs) + AROUND.0;
            (theirs > -AROUND.0 / 2.0)
                .then(|| (best[earlier].0 + 1.0 - if is_smooth { 0.0 } else { JUMP }, Some(earlier)))
        };
        let ways = (nth.saturating_sub(LOOKED_BACK)..nth).filter_map(from);
        best.push(ways.fold((1.0, None), |best, way| if way.0 >= best.0 { way } else { best }));
    }
    let last = (0..best.len()).max_by(|&a, &b| best[a].0.total_cmp(&best[b].0));
    let mut chain = Vec::from_iter(std::iter::successors(last, |&nth| best[nth].1).map(|nth| anchors[nth]));
    chain.reverse();
    chain
}
