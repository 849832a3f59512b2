//! Reads a part of each recording, ever longer, until it decides.
//!
//! The answer rests on one part, exactly as if `--from` and `--to` had picked it. Samples from end to end must
//! agree with it.

use super::conclusion::{conclude, needs_updates};
use super::findings::{Findings, RecordingFindings};
use super::measure::{Prepared, measure};

use super::run::RunOptions;
use crate::base::{Bounds, Millis, Result, text};
use crate::footage::Footage;
use crate::job::Job;
use crate::job::claim::{Assertion, Measure};
use crate::job::recording::{InputKind, Recording};
use crate::timing::Verdict;
use crate::timing::verdict::is_pinned;

/// The first part is this long, which pins a steady clock to about 1%. Each round's is so many times the last.
const FIRST_PART: Millis = Millis(14_000.0);
const GROWTH: f64 = 3.0;
/// So many samples go from one end to the other. Each is so many loops long, and at least so long.
const SAMPLES: usize = 8;
const SAMPLED_LOOPS: f64 = 4.0;
const SHORTEST_SAMPLE: Millis = Millis(3000.0);

/// `None` where only reading it all will do.
pub fn decide(job: &Job, run: RunOptions) -> Result<Option<Findings>> {
    let extents: Vec<Option<[Millis; 2]>> = job.recordings.iter().map(extent).collect::<Result<_>>()?;
    // Something may play once, travel or drift anywhere.
    if job.claims.iter().any(|claim| {
        matches!(
            claim.assertion,
            Assertion::Measure { of: Measure::Length | Measure::Speed, .. } | Assertion::Comparison { .. }
        )
    }) {
        return Ok(None);
    }
    let mut prepared: Vec<Prepared> = Vec::new();
    for length in (0..).map(|round| FIRST_PART * GROWTH.powi(round)) {
        // Parts that come to more than half save too little.
        let is_worth_it =
            |sample: Millis, [from, to]: [Millis; 2]| to - from >= (length + sample * SAMPLES as f64) * 2.0;
        let extents =
            Vec::from_iter(extents.iter().map(|extent| extent.filter(|&extent| is_worth_it(SHORTEST_SAMPLE, extent))));
        if extents.iter().all(Option::is_none) {
            break;
        }
        if prepared.is_empty() {
            prepared = job.recordings.iter().map(Prepared::new).collect::<Result<_>>()?;
        }
        let each = job.recordings.iter().zip(&extents).zip(&prepared);
        let parts =
            each.map(|((recording, &extent), prepared)| measure(&part(recording, extent, 0.5, length)?, prepared, run));
        let mut answer = conclude(job, parts.collect::<Result<_>>()?).0;
        if !is_decided(&answer) {
            continue;
        }
        let (mut read, mut all) = (Millis(0.0), Millis(0.0));
        for (nth, found) in answer.recordings.iter_mut().enumerate() {
            let Some(extent @ [from, to]) = extents[nth] else { continue };
            let sample =
                Millis(found.subject().loop_time.map_or(0.0, |time| SAMPLED_LOOPS * time.high).max(SHORTEST_SAMPLE.0));
            if !is_worth_it(sample, extent) {
                return Ok(None);
            }
            let sampled = in_the_same_place(found, needs_updates(job));
            let check = |place: usize| {
                let part = part(&sampled, Some(extent), place as f64 / (SAMPLES - 1) as f64, sample)?;
                Ok(measure(&part, &prepared[nth], RunOptions { progress: &|_, _| (), ..run })?.found)
            };
            // Two at a time, since so short a reading spends much of its time on one core. More would take too much memory.
            for place in (0..SAMPLES).step_by(2) {
                for check in <[Result<RecordingFindings>; 2]>::from(rayon::join(|| check(place), || check(place + 1))) {
                    let check = check?;
                    if !agrees(found, &check, needs_updates(job)) {
                        return Ok(None);
                    }
                    found.frames = found.frames.zip(check.frames).map(|(own, more)| own + more);
                }
                (run.progress)(&found.recording.name, (place + 2) as f64 / SAMPLES as f64);
            }
            let own = length + sample * SAMPLES as f64;
            (read, all) = (read + own, all + to - from);
            answer.remarks.push(format!(
                "Of {}, {} of {} were read (--quick). The answer rests on the part from {}, and {SAMPLES} samples from end to end agree with it.",
                found.recording.name,
                text::seconds(own),
                text::seconds(to - from),
                text::seconds(found.recording.settings.from.unwrap_or_default()),
            ));
        }
        let share =
            format!(" That rests on {:.0}% of the footage (--quick); the rest may differ.", 100.0 * (read / all));
        answer.claims.iter_mut().for_each(|claim| claim.reason += &share);
        return Ok(Some(answer));
    }
    Ok(None)
}

/// `None` for what is always read whole. `--at` points into the first picture, and so into no later part.
fn extent(recording: &Recording) -> Result<Option<[Millis; 2]>> {
    let settings = &recording.settings;
    if recording.kind == InputKind::Csv || settings.at.is_some() {
        return Ok(None);
    }
    let length = Footage::open(&recording.path, settings.fps)?.length();
    Ok(length
        .map(|length| [settings.from.unwrap_or_default(), settings.to.filter(|&to| to < length).unwrap_or(length)]))
}

/// `place` goes from 0 at the start to 1 at the end.
fn part(recording: &Recording, extent: Option<[Millis; 2]>, place: f64, length: Millis) -> Result<Recording> {
    let mut part = recording.clone();
    if let Some([from, to]) = extent {
        let due = from + (to - from - length) * place;
        let cheap = Footage::open(&recording.path, recording.settings.fps)?.cheap_start(due);
        let start = cheap.filter(|&start| start >= from && due - start <= FIRST_PART * 0.5).unwrap_or(due);
        // In tenths of a second, so that the report can give it exactly.
        let start = Millis((start.0 / 100.0).ceil() * 100.0);
        (part.settings.from, part.settings.to) = (Some(start), Some(start + length));
    }
    Ok(part)
}

/// With the region that was `found`, which spares a search. Only where that found one animation, which stood still.
fn in_the_same_place(found: &RecordingFindings, needs_updates: bool) -> Recording {
    let stands = found.stretches.iter().all(|stretch| stretch.path.is_empty());
    let mut recording = found.recording.clone();
    let own = found
        .subject()
        .region
        .filter(|_| stands && !needs_updates && found.others().is_empty() && found.subject().name.is_none());
    recording.settings.region = recording.settings.region.or(own);
    recording
}

fn is_decided(findings: &Findings) -> bool {
    match &findings.claims[..] {
        [] => findings.period.as_ref().is_ok_and(|&period| is_pinned(period)),
        claims => claims.iter().all(|claim| claim.verdict != Verdict::Undecided),
    }
}

/// A sample must show the same pace. One that shows none may hide another.
fn agrees(answer: &RecordingFindings, sample: &RecordingFindings, needs_updates: bool) -> bool {
    let is_same = |of: fn(&RecordingFindings) -> Option<Bounds>| {
        of(answer).is_none_or(|ours| of(sample).and_then(|theirs| ours.meet(theirs)).is_some())
    };
    is_same(|found| found.subject().loop_time)
        && is_same(|found| found.subject().period.as_ref().ok().copied().filter(|_| !found.subject().inferred))
        && (!needs_updates || is_same(|found| Some(found.updates()?.period)))
}
