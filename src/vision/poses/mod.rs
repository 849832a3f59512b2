//! Which pose each picture of a region shows, and so when the poses change.

mod clustering;
mod cycle;
pub mod known;
mod learn;
mod movement;
mod one_shot;
pub mod path;
mod places;
mod projections;
pub mod repertoire;
mod scope;
pub mod signature;
mod templates;
mod validate;
mod vector;
mod visits;

use super::patch_store::PatchStore;
use super::recogniser::{NoChanges, Reading, Recogniser, Subject};
use crate::base::{Millis, Result, median};
use crate::footage::timeline::Timeline;
use crate::timing::{Change, Observation};
use clustering::MAX_POSES;
use cycle::Cycle;
use learn::{Learned, SAMPLE};
use path::Passage;
use scope::Scope;
use signature::Signatures;
use templates::Look;

/// A long recording is sampled in this many places before it is taken to have no loop.
const SAMPLES: usize = 4;
/// The share of a loop by which noise can move the passing of its landmark.
const LANDMARK_DOUBT: f64 = 0.02;

/// Learns the poses from the recording itself, so it needs none of the game's art.
#[derive(Debug)]
pub struct Learner;

impl Recogniser for Learner {
    fn read(&self, &Subject { store, region, masks, timeline }: &Subject) -> Result<Reading> {
        let signatures = Signatures::new(store, region, masks);
        let mut reading = Reading::default();
        if let Some((learned, looks)) = learn_and_recognise(&signatures)? {
            let (cycle, entries) = (&learned.cycle, &signatures.store.entries);
            let passages = path::passages(cycle, &looks, entries, Scope::Whole);
            if learned.is_sound() {
                // One part of what plays once can flip back and forth. The plain rule then sees those changes and the rest.
                let whole = if learned.validated.partial { one_shot::passages(&signatures)?.ok() } else { None };
                return match whole.filter(|whole| (passages.len()..=passages.len() * 3 / 2).contains(&whole.len())) {
                    Some(whole) => read_once(&signatures, &whole, timeline),
                    None => read_loop(&signatures, cycle, &looks, &passages, timeline),
                };
            }
            reading.laps = laps(&passages, cycle.poses.len() as u64, signatures.store, timeline);
        }
        match one_shot::passages(&signatures)? {
            Ok(passages) => reading = Reading { laps: reading.laps, ..read_once(&signatures, &passages, timeline)? },
            Err(NoChanges::Restless | NoChanges::Travels) if timeline.one_pass => {
                reading = Reading { blank: Some(NoChanges::OnePass), ..Reading::default() }
            }
            Err(NoChanges::Restless) if reading.laps.changes.len() >= 2 => reading.blank = Some(NoChanges::TooAlike),
            Err(blank) => reading = Reading { blank: Some(blank), ..Reading::default() },
        }
        Ok(reading)
    }
}

fn learn_and_recognise(signatures: &Signatures) -> Result<Option<(Learned, Vec<Look>)>> {
    let count = signatures.store.entries.len();
    let samples = count.div_ceil(SAMPLE).min(SAMPLES);
    let mut coarse = None;
    let mut starts = (0..samples).map(|nth| count.saturating_sub(SAMPLE) * nth / (samples - 1).max(1));
    let learned = loop {
        let Some(start) = starts.next() else { break coarse };
        match learn::learn(&signatures.sample(start..count.min(start + SAMPLE))?, Scope::Whole) {
            Some(learned) if learned.is_sound() => break Some(learned),
            learned => coarse = coarse.or(learned),
        }
    };
    let Some(learned) = learned else { return Ok(None) };
    let mut looks: Vec<Look> = Vec::with_capacity(count);
    for entry in 0..count {
        looks.push(learned.poses.recognise(&signatures.of(entry)?, looks.last().map_or(0, |look| look.pose)));
    }
    Ok(Some((learned, looks)))
}

fn read_loop(
    signatures: &Signatures,
    cycle: &Cycle,
    looks: &[Look],
    passages: &[Passage],
    timeline: &Timeline,
) -> Result<Reading> {
    // Poses are numbered as they first appear, whichever proposal found them.
    let mut appearing: Vec<u16> = Vec::new();
    let first_step = passages.first().map_or(0, |passage| passage.step + cycle.poses.len() as u64 - 1);
    for pose in (first_step..).take(cycle.poses.len()).map(|step| cycle.pose(step)) {
        appearing.extend((!appearing.contains(&pose)).then_some(pose));
    }
    let number = |passage: &Passage| appearing.iter().position(|&pose| pose == cycle.pose(passage.step));
    let clearest = |pose: u16| {
        (0..looks.len()).filter(|&at| looks[at].pose == pose).min_by(|&a, &b| looks[a].cost.total_cmp(&looks[b].cost))
    };
    let thumbnails =
        appearing.iter().map(|&pose| signatures.viewed(clearest(pose).unwrap_or(0))).collect::<Result<_>>()?;
    Ok(Reading {
        observation: observed(passages, signatures.store, timeline, number),
        thumbnails,
        ..Reading::default()
    })
}

fn read_once(signatures: &Signatures, passages: &[Passage], timeline: &Timeline) -> Result<Reading> {
    let shown = passages.first().map(|first| first.from).into_iter().chain(passages.iter().map(|passage| passage.to));
    let thumbnails = shown.take(MAX_POSES).map(|entry| signatures.viewed(entry)).collect::<Result<_>>()?;
    let number = |passage: &Passage| {
        Some(passages.partition_point(|other| other.to <= passage.to)).filter(|&pose| pose < MAX_POSES)
    };
    Ok(Reading {
        observation: observed(passages, signatures.store, timeline, number),
        thumbnails,
        ..Reading::default()
    })
}

fn observed(
    passages: &[Passage],
    store: &PatchStore,
    timeline: &Timeline,
    pose: impl Fn(&Passage) -> Option<usize>,
) -> Observation {
    let change = |passage: &Passage| Change {
        after: (timeline.stamps[store.entries[passage.from].last()].time - timeline.rounding).tidied(),
        time: timeline.stamps[store.entries[passage.to].first].time.tidied(),
        step: passage.step - passages[0].step,
        run: passage.run - passages[0].run,
        frame: Some(store.entries[passage.turn].first as u64),
        pose: pose(passage).map(|pose| pose as u32),
    };
    Observation { changes: passages.iter().map(change).collect() }
}

/// The moments at which the picture passes one landmark of its loop.
fn laps(passages: &[Passage], length: u64, store: &PatchStore, timeline: &Timeline) -> Observation {
    let at_place = |place: u64| passages.iter().filter(move |passage| passage.step % length == place);
    let sharpest = (0..length)
        .min_by_key(|&place| at_place(place).map(|passage| passage.to - passage.from).max().unwrap_or(usize::MAX));
    let passing: Vec<Passage> =
        at_place(sharpest.unwrap_or(0)).map(|passage| Passage { step: passage.step / length, ..*passage }).collect();
    let mut laps = observed(&passing, store, timeline, |_| None);
    // The landmark lies between poses that are alike, so noise can move its passing by a pose either way.
    let lap = median(laps.pairs().map(|(start, end)| (end.time - start.time).0)).unwrap_or(0.0);
    let doubt = Millis((LANDMARK_DOUBT * lap).max(timeline.frame().0));
    laps.changes
        .iter_mut()
        .for_each(|change| (change.after, change.time) = (change.after - doubt, change.time + doubt));
    laps
}

#[cfg(test)]
mod tests;
