//! What each step of a loop is like, over the sights of it: what they have in common, and how much is noise.

use super::path::Passage;
use super::signature::Sample;
use super::templates::Templates;
use super::vector::{add_scaled, beyond, dot, is_nearly_there, peak};
use super::visits::MAX_SMEAR;
use crate::base::{mean, median, share};

/// A keyframe's pulse moves no value by this many levels, and nearly never by twice as many.
pub const PULSE_PEAK: f32 = 48.0;
/// Sights of each step that are compared.
const SIGHTS: usize = 16;
/// What is so in this share of the sights is the rule.
const MOSTLY: f64 = 0.65;
/// A hold's ends are left out of its drift: one part in so many.
const TRIMMED: usize = 8;

/// How far a picture moves, in levels.
#[derive(Clone, Copy, Debug, Default)]
pub struct Distance {
    /// That of its most changed value.
    pub peak: f32,
    pub size: f32,
}

impl Distance {
    pub fn of(step: &[f32]) -> Self {
        Self { peak: peak(step), size: dot(step, step).sqrt() }
    }
}

/// The step into one place of the cycle, and the hold after it.
pub struct Place {
    pub sights: usize,
    /// What the sights have in common.
    pub step: Distance,
    /// The share of a sight that is in common and so no noise, where the poses differ.
    pub signal: f32,
    /// The same share, over the whole region.
    pub explained: f64,
    pub on_keyframes: bool,
    /// Pictures that the hold usually lasts, and whether it nearly always does.
    pub hold: f64,
    pub steady: bool,
    /// Pictures that the change itself usually takes.
    pub window: f64,
    /// On average, the pictures that are between the two poses, and then those that show the new one unmixed.
    pub between: f64,
    pub settled: f64,
    /// What moves in every sight and is put down to no change: within the hold, or on the way to it.
    pub drift: Distance,
}

/// `None` for a place that is never entered.
pub fn of(sample: &Sample, poses: &Templates, passages: &[Passage], length: usize) -> Vec<Option<Place>> {
    let mut sights = vec![Vec::new(); length];
    passages.iter().enumerate().for_each(|(at, passage)| sights[(passage.step % length as u64) as usize].push(at));
    sights.iter().map(|sights| Place::of(sample, poses, passages, sights)).collect()
}

/// The size of the step that a keyframe makes within a hold.
pub fn usual_pulse(sample: &Sample, passages: &[Passage]) -> f32 {
    let held =
        passages.windows(2).filter(|pair| pair[0].run == pair[1].run).flat_map(|pair| pair[0].to + 1..=pair[1].from);
    let pulses = held.filter(|&at| sample.entries[at].key).take(SIGHTS);
    median(pulses.map(|at| Distance::of(&sample.step(at - 1, at)).size.into())).unwrap_or(0.0) as f32
}

impl Place {
    fn of(sample: &Sample, poses: &Templates, passages: &[Passage], sights: &[usize]) -> Option<Self> {
        let entries = &sample.entries;
        let beside = |at: usize, other: usize| passages.get(other).filter(|other| other.run == passages[at].run);
        // Where poses are skipped, a place is entered from more than one pose. Compare like with like.
        let advance = |at: usize| beside(at, at.wrapping_sub(1)).map_or(1, |before| passages[at].step - before.step);
        let usual = median(sights.iter().map(|&at| advance(at) as f64))? as u64;
        let alike: Vec<usize> = sights.iter().copied().filter(|&at| advance(at) == usual).collect();
        // In a row: every second sight, say, could fall in step with something else that moves.
        let chosen = || alike.iter().copied().skip(alike.len().saturating_sub(SIGHTS) / 2).take(SIGHTS);
        let changes = || chosen().map(|at| passages[at]);

        let steps: Vec<Vec<f32>> = changes().map(|change| sample.step(change.from, change.to)).collect();
        let step = agreed(&steps);
        let telling = |step: &Vec<f32>| {
            poses.telling.iter().map(|&(value, weight)| f64::from(weight * step[value]).powi(2)).sum::<f64>()
        };
        let has_key = |&at: &usize| entries[passages[at].from + 1..=passages[at].to].iter().any(|entry| entry.key);
        let pictures =
            |&at: &usize| Some((entries[beside(at, at + 1)?.turn].first - entries[passages[at].turn].first) as f64);
        let hold = median(sights.iter().filter_map(pictures)).unwrap_or(0.0);

        let holds = chosen().filter_map(|at| Some((passages[at].to, beside(at, at + 1)?.from)));
        let settled = mean(holds.clone().map(|(from, to)| (entries[to].last() + 1 - entries[from].first) as f64))
            .unwrap_or(f64::INFINITY);
        let within = match hold <= MAX_SMEAR as f64 {
            // Brief poses that are taken for one come in different pairs, so their drifts need not agree.
            true => {
                let mut drifts = Vec::from_iter(
                    holds.filter(|(from, to)| from < to).map(|(from, to)| Distance::of(&drift(sample, from, to))),
                );
                drifts.sort_by(|a, b| a.size.total_cmp(&b.size));
                drifts.get(drifts.len().saturating_sub(1) / 2).copied().unwrap_or_default()
            }
            false => Distance::of(&agreed(&Vec::from_iter(holds.map(|(from, to)| drift(sample, from, to))))),
        };
        // Between two poses there may be blends of them, or the new one unfinished, but not a third that comes every time.
        let third = |Passage { from, to, .. }| {
            let three = [from, (from + to) / 2, to].map(|at| sample.row(at));
            let is_brief = entries[to].first <= entries[from].last() + 2 && hold > MAX_SMEAR as f64;
            if is_brief && is_nearly_there(three) { vec![0.0; sample.width] } else { beyond(three).collect() }
        };
        let between = Distance::of(&agreed(&Vec::from_iter(changes().map(third))));

        Some(Self {
            sights: sights.len(),
            step: Distance::of(&step),
            signal: (telling(&step) / median(steps.iter().map(telling))?) as f32,
            explained: f64::from(dot(&step, &step)) / median(steps.iter().map(|step| dot(step, step).into()))?,
            on_keyframes: share(alike.iter().map(has_key))? > MOSTLY,
            hold,
            steady: share(sights.iter().filter_map(pictures).map(|each| (each - hold).abs() <= 1.0))
                .is_none_or(|steady| steady > MOSTLY),
            window: median(changes().map(|change| (entries[change.to].first - entries[change.from].last()) as f64))?,
            between: mean(changes().map(|change| (entries[change.to].first - entries[change.from].last() - 1) as f64))?,
            settled,
            drift: if between.size > within.size { between } else { within },
        })
    }
}

/// The movement within a hold. An encoder smears a change into its ends and repairs it at keyframes, and a game may
/// finish a change a picture late, so those are left out.
fn drift(sample: &Sample, from: usize, to: usize) -> Vec<f32> {
    let (start, end) = (sample.entries[from].first, sample.entries[to].last());
    let trim = ((end - start) / TRIMMED).min(MAX_SMEAR + 1);
    let unfinished = usize::from(end - start > MAX_SMEAR);
    let [from, to] = [start + trim.max(unfinished), end - trim]
        .map(|picture| sample.entries.partition_point(|entry| entry.last() < picture));
    let mut drift = sample.step(from, to);
    for key in (from + 1..=to).filter(|&index| sample.entries[index].key) {
        let pulse = sample.step(key - 1, key);
        if peak(&pulse) < 2.0 * PULSE_PEAK {
            add_scaled(&mut drift, &pulse, -1.0);
        }
    }
    drift
}

/// What three quarters of `vectors` reach at least, value by value and in one direction. Noise agrees on nothing.
fn agreed(vectors: &[Vec<f32>]) -> Vec<f32> {
    let (mut column, skipped) = (Vec::new(), vectors.len() / 4);
    let value = |value: usize| {
        column.clear();
        column.extend(vectors.iter().map(|vector| vector[value]));
        let (rising, falling) =
            (column.iter().filter(|&&each| each > 0.0).count(), column.iter().filter(|&&each| each < 0.0).count());
        if rising.max(falling) < vectors.len() - skipped {
            return 0.0;
        }
        column.sort_unstable_by(f32::total_cmp);
        column[if rising > falling { skipped } else { vectors.len() - 1 - skipped }]
    };
    (0..vectors.first().map_or(0, Vec::len)).map(value).collect()
}
