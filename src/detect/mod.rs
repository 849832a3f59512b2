//! Which pose each picture of a region shows, and so when the poses change.

mod cycle;
mod learn;
mod movement;
mod once;
mod order;
mod poses;
mod reel;
mod signature;
mod splits;
mod vector;
mod vet;
mod views;
mod visits;

pub use reel::Reel;

use crate::error::Result;
use crate::footage::{Planar, Timeline};
use crate::numbers::median;
use crate::observation::{Change, Observation};
use crate::region::Region;
use crate::time::Millis;
use learn::Learned;
use order::{Order, Passage};
use poses::Look;
use serde::{Deserialize, Serialize};
use signature::Signatures;
use splits::MAX_POSES;
use vet::Finding;

/// Poses are learnt from this many distinct pictures, and only recognised in the rest.
const SAMPLE: usize = 3600;
/// A long recording is sampled in this many places before it is taken to have no loop.
const SAMPLES: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub observation: Observation,
    /// One change a loop, where the poses are too alike to count but the picture still comes round.
    pub laps: Observation,
    /// Why there are no changes.
    pub blank: Option<Blank>,
    /// One for each `Change::pose`.
    pub thumbnails: Vec<Planar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blank {
    Still,
    Travels,
    Restless,
    TooAlike,
}

impl Blank {
    pub fn explained(self) -> &'static str {
        match self {
            Self::Still => "nothing moves in the region; check it against the picture in the report",
            Self::Travels => {
                "the camera or the subject moves, so no picture comes back; keep both still, or pick a still stretch \
                 with --from and --to"
            }
            Self::Restless => {
                "something moves in the region, but not from one held pose to the next; draw --region tighter round \
                 one animation, or mask the rest with --ignore"
            }
            Self::TooAlike => {
                "the poses are too alike to count, so only the loop's length is known; zoom in, or record at a higher \
                 quality"
            }
        }
    }
}

/// Reads the part of `reel` that lies in `region` and in none of `ignore`.
pub fn detect(reel: &Reel, region: Region, ignore: &[Region], timeline: &Timeline) -> Result<Reading> {
    let signatures = Signatures::new(reel, region, ignore);
    let mut reading = Reading::default();
    if let Some((learned, looks)) = learn_and_recognise(&signatures)? {
        let (order, entries) = (&learned.order, &signatures.reel.entries);
        let passages = order.passages(&visits::visits(&looks, entries), &looks, entries);
        if learned.finding == Finding::Sound {
            // One part of what plays once can flip back and forth. The plain rule then sees those changes and the rest.
            let whole = if learned.partial { once::passages(&signatures)?.ok() } else { None };
            return match whole.filter(|whole| (passages.len()..=passages.len() * 3 / 2).contains(&whole.len())) {
                Some(whole) => read_once(&signatures, &whole, timeline),
                None => read_loop(&signatures, order, &looks, &passages, timeline),
            };
        }
        reading.laps = laps(&passages, order.cycle.len() as u64, signatures.reel, timeline);
    }
    match once::passages(&signatures)? {
        Ok(passages) => reading = Reading { laps: reading.laps, ..read_once(&signatures, &passages, timeline)? },
        Err(Blank::Restless) if reading.laps.changes.len() >= 2 => reading.blank = Some(Blank::TooAlike),
        Err(blank) => reading = Reading { blank: Some(blank), ..Reading::default() },
    }
    Ok(reading)
}

fn learn_and_recognise(signatures: &Signatures) -> Result<Option<(Learned, Vec<Look>)>> {
    let count = signatures.reel.entries.len();
    let samples = count.div_ceil(SAMPLE).min(SAMPLES);
    let mut coarse = None;
    let mut starts = (0..samples).map(|nth| count.saturating_sub(SAMPLE) * nth / (samples - 1).max(1));
    let learned = loop {
        let Some(start) = starts.next() else { break coarse };
        match learn::learn(&signatures.sample(start..count.min(start + SAMPLE))?) {
            Some(learned) if learned.finding == Finding::Sound => break Some(learned),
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
    order: &Order,
    looks: &[Look],
    passages: &[Passage],
    timeline: &Timeline,
) -> Result<Reading> {
    // Poses are numbered as they first appear, whichever proposal found them.
    let mut appearing: Vec<u16> = Vec::new();
    let first_step = passages.first().map_or(0, |passage| passage.step + order.cycle.len() as u64 - 1);
    for pose in (first_step..).take(order.cycle.len()).map(|step| order.pose(step)) {
        appearing.extend((!appearing.contains(&pose)).then_some(pose));
    }
    let number = |passage: &Passage| appearing.iter().position(|&pose| pose == order.pose(passage.step));
    let clearest = |pose: u16| {
        (0..looks.len()).filter(|&at| looks[at].pose == pose).min_by(|&a, &b| looks[a].cost.total_cmp(&looks[b].cost))
    };
    let thumbnails =
        appearing.iter().map(|&pose| signatures.viewed(clearest(pose).unwrap_or(0))).collect::<Result<_>>()?;
    Ok(Reading { observation: observed(passages, signatures.reel, timeline, number), thumbnails, ..Reading::default() })
}

fn read_once(signatures: &Signatures, passages: &[Passage], timeline: &Timeline) -> Result<Reading> {
    let shown = passages.first().map(|first| first.from).into_iter().chain(passages.iter().map(|passage| passage.to));
    let thumbnails = shown.take(MAX_POSES).map(|entry| signatures.viewed(entry)).collect::<Result<_>>()?;
    let number = |passage: &Passage| {
        Some(passages.partition_point(|other| other.to <= passage.to)).filter(|&pose| pose < MAX_POSES)
    };
    Ok(Reading { observation: observed(passages, signatures.reel, timeline, number), thumbnails, ..Reading::default() })
}

fn observed(
    passages: &[Passage],
    reel: &Reel,
    timeline: &Timeline,
    pose: impl Fn(&Passage) -> Option<usize>,
) -> Observation {
    // To the microsecond, so that the CSV is readable and still gives back the same numbers.
    let tidy = |time: Millis| Millis((time.0 * 1000.0).round() / 1000.0);
    let change = |passage: &Passage| Change {
        after: tidy(timeline.stamps[reel.entries[passage.from].last()].time - timeline.rounding),
        time: tidy(timeline.stamps[reel.entries[passage.to].first].time),
        step: passage.step - passages[0].step,
        run: passage.run - passages[0].run,
        frame: Some(reel.entries[passage.turn].first as u64),
        pose: pose(passage).map(|pose| pose as u32),
    };
    Observation { changes: passages.iter().map(change).collect() }
}

/// The moments at which the picture passes one landmark of its loop.
fn laps(passages: &[Passage], length: u64, reel: &Reel, timeline: &Timeline) -> Observation {
    let at_place = |place: u64| passages.iter().filter(move |passage| passage.step % length == place);
    let sharpest = (0..length)
        .min_by_key(|&place| at_place(place).map(|passage| passage.to - passage.from).max().unwrap_or(usize::MAX));
    let passing: Vec<Passage> =
        at_place(sharpest.unwrap_or(0)).map(|passage| Passage { step: passage.step / length, ..*passage }).collect();
    let mut laps = observed(&passing, reel, timeline, |_| None);
    // The landmark lies between poses that are alike, so noise can move its passing by a pose either way.
    let lap = median(laps.pairs().map(|(start, end)| (end.time - start.time).0)).unwrap_or(0.0);
    let doubt = Millis((0.02 * lap).max(timeline.frame().0));
    laps.changes
        .iter_mut()
        .for_each(|change| (change.after, change.time) = (change.after - doubt, change.time + doubt));
    laps
}
