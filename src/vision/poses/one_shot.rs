//! The plain rule, for what never comes round again: a change is a step that stands well above the noise, and stays.

use super::movement;
use super::path::Passage;
use super::places::PULSE_PEAK;
use super::signature::Signatures;
use super::visits::MAX_SMEAR;
use crate::base::{Result, median, share};
use crate::vision::patch_store::Entry;
use crate::vision::recogniser::NoChanges;

/// The least step of all must be this many times the greatest noise.
const CLEARANCE: f64 = 3.0;
/// With no recurrence to vouch for it, a step must move some value by this many levels.
const LEAST_PEAK: f32 = 12.0;
/// An encoder goes on repairing for this many pictures after a keyframe.
const REPAIR: usize = 8;
/// A step of this many levels shows which way the picture moved.
const VISIBLE_PEAK: f32 = 4.0;
/// A change reaches these shares of the peak and the size of a large one, the largest eighth being set aside.
const COMPARABLE: (f32, f64) = (0.2, 0.1);
/// A keyframe coarsens the picture, so a change on it may reach only this share of the least elsewhere.
const ON_A_KEYFRAME: f64 = 0.7;
/// Where more changes than this are smeared, something moves without holding.
const MOST_SMEARED: f64 = 0.1;

#[derive(Clone, Copy)]
struct Move {
    entry: usize,
    size: f64,
    peak: f32,
    /// It may be the encoder's doing.
    pulse: bool,
}

pub fn passages(signatures: &Signatures) -> Result<std::result::Result<Vec<Passage>, NoChanges>> {
    let steps = steps(signatures)?;
    let plain: Vec<Move> = steps.iter().copied().filter(|step| !step.pulse).collect();
    let visible: Vec<usize> = plain.iter().filter(|step| step.peak >= VISIBLE_PEAK).map(|step| step.entry).collect();
    if movement::travels(signatures, &visible)? {
        return Ok(Err(NoChanges::Travels));
    }
    if plain.iter().all(|step| step.peak < LEAST_PEAK) {
        return Ok(Err(NoChanges::Still));
    }
    let entries = &signatures.store.entries;
    Ok(least_change(plain)
        .and_then(|least| joined(&large_steps(&steps, least, entries), entries))
        .ok_or(NoChanges::Restless))
}

/// Every step between two sound entries.
fn steps(signatures: &Signatures) -> Result<Vec<Move>> {
    let (mut steps, mut before, mut key_at) = (Vec::new(), None::<Vec<u8>>, 0);
    for index in 0..signatures.store.entries.len() {
        let (entry, now) = (signatures.store.entries[index], signatures.of(index)?);
        key_at = if entry.key { entry.first } else { key_at };
        if let Some(before) = before.filter(|_| !entry.damaged) {
            let moves = now.iter().zip(&before).map(|(now, before)| u32::from(now.abs_diff(*before)));
            let (energy, peak) = moves.fold((0, 0), |(energy, peak), moved| (energy + moved * moved, moved.max(peak)));
            let pulse = entry.first <= key_at + REPAIR;
            steps.push(Move { entry: index, size: f64::from(energy).sqrt(), peak: peak as f32, pulse });
        }
        before = (!entry.damaged).then_some(now);
    }
    // Near a keyframe, only a step that is both sharp and as large as the sharp ones elsewhere is beyond suspicion.
    let sharp = median(steps.iter().filter(|step| !step.pulse && step.peak >= PULSE_PEAK).map(|step| step.size));
    steps
        .iter_mut()
        .for_each(|step| step.pulse &= step.peak < PULSE_PEAK || sharp.is_some_and(|sharp| step.size < 0.5 * sharp));
    Ok(steps)
}

/// The size just above the lowest wide gap among steps of comparable height.
fn least_change(mut steps: Vec<Move>) -> Option<f64> {
    steps.sort_by(|a, b| b.size.total_cmp(&a.size));
    let below = |at: usize| steps.get(at + 1).map_or(0.0, |step| step.size);
    let comparable = |at: usize| {
        steps[at].peak >= LEAST_PEAK.max(COMPARABLE.0 * steps[at / 8].peak)
            && steps[at].size >= COMPARABLE.1 * steps[at / 8].size
    };
    let gap = (0..steps.len()).rev().find(|&at| steps[at].size >= CLEARANCE * below(at) && comparable(at))?;
    // A step as high as these below the gap would be a change that is left out.
    steps[gap + 1..].iter().all(|step| step.peak < 0.5 * steps[gap / 2].peak).then_some(steps[gap].size)
}

fn large_steps(steps: &[Move], least: f64, entries: &[Entry]) -> Vec<Passage> {
    let pulses = steps.iter().filter(|step| step.pulse && entries[step.entry].key).map(|step| step.size);
    let pulses_are_small = median(pulses).is_none_or(|pulse| pulse < 0.5 * least);
    let (mut passages, mut run, mut next) = (Vec::new(), 0, 1);
    for step in steps {
        let large = step.size >= if step.pulse { ON_A_KEYFRAME * least } else { least };
        // A large pulse may hide a change or be none, so the count of steps ends there, as it does at damage.
        let doubtful = large && step.pulse && !pulses_are_small;
        run += u32::from(doubtful || step.entry != next);
        next = step.entry + 1;
        if large && !doubtful {
            passages.push(Passage { from: step.entry - 1, turn: step.entry, to: step.entry, step: 0, run });
        }
    }
    passages
}

/// Steps in neighbouring pictures are one blended change. `None` if they are something that moves without holding.
fn joined(passages: &[Passage], entries: &[Entry]) -> Option<Vec<Passage>> {
    let bursts: Vec<&[Passage]> = passages.chunk_by(|a, b| a.to == b.from && entries[a.to].length == 1).collect();
    let held =
        bursts.windows(2).map(|pair| entries[pair[1][0].to].first - entries[pair[0][pair[0].len() - 1].to].first);
    let longest_blend =
        if median(held.map(|pictures| pictures as f64)).is_none_or(|pictures| pictures > MAX_SMEAR as f64) {
            2
        } else {
            1
        };
    let mut breaks = 0;
    let joined = bursts.iter().zip(0..).filter_map(|(burst, step)| {
        breaks += u32::from(burst.len() > longest_blend);
        (burst.len() <= longest_blend).then(|| Passage {
            to: burst[burst.len() - 1].to,
            step,
            run: burst[0].run + breaks,
            ..burst[0]
        })
    });
    (share(bursts.iter().map(|burst| burst.len() <= longest_blend))? >= 1.0 - MOST_SMEARED).then(|| joined.collect())
}
