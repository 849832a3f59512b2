//! Reads parts of each recording, ever longer, until they decide.
//!
//! The answer rests on one part, exactly as if `--from` and `--to` had picked it. Another, far from it, must agree.

use super::conclusion::{conclude, needs_updates};
use super::findings::{Findings, RecordingFindings};
use super::measure::{Prepared, measure};

use super::run::RunOptions;
use crate::base::{Millis, Result, text};
use crate::footage::Footage;
use crate::job::Job;
use crate::job::recording::{InputKind, Recording};
use crate::timing::Verdict;
use crate::timing::verdict::CLOSE_ENOUGH;

/// The first parts are this long, which pins a steady clock to about 1%. Each round's are so many times the last.
const FIRST_PART: Millis = Millis(14_000.0);
const GROWTH: f64 = 3.0;
/// Where the parts' middles lie, as shares of the recording.
const PLACES: [f64; 2] = [0.25, 0.75];

/// `None` where only reading it all will do.
pub fn decide(job: &Job, run: RunOptions) -> Result<Option<Findings>> {
    let extents: Vec<Option<[Millis; 2]>> = job.recordings.iter().map(extent).collect::<Result<_>>()?;
    let mut prepared: Vec<Prepared> = Vec::new();
    for length in (0..).map(|round| FIRST_PART * GROWTH.powi(round)) {
        // Parts that come to more than half save too little.
        let extents =
            Vec::from_iter(extents.iter().map(|extent| extent.filter(|[from, to]| *to - *from >= length * 4.0)));
        if extents.iter().all(Option::is_none) {
            break;
        }
        if prepared.is_empty() {
            prepared = job.recordings.iter().map(Prepared::new).collect::<Result<_>>()?;
        }
        let parts_at = |place: f64| -> Result<Vec<Recording>> {
            job.recordings
                .iter()
                .zip(&extents)
                .map(|(recording, &extent)| part(recording, extent, place, length))
                .collect()
        };
        let read = |parts: &[Recording]| -> Result<Findings> {
            let each = parts.iter().zip(&prepared).map(|(part, prepared)| measure(part, prepared, run));
            Ok(conclude(job, each.collect::<Result<_>>()?))
        };
        let (first, later) = (read(&parts_at(PLACES[0])?)?, parts_at(PLACES[1])?);
        let narrowed = (is_decided(&first) && !needs_updates(job)).then(|| in_the_same_places(&later, &first));
        let second = match narrowed.flatten().map(|parts| read(&parts)).transpose()? {
            Some(second) if second.recordings.iter().all(|found| found.subject().period.is_ok()) => second,
            _ => read(&later)?,
        };
        let (mut answer, check) = if is_decided(&first) { (first, second) } else { (second, first) };
        if contradict(&answer, &check) {
            break;
        }
        if is_decided(&answer) {
            let shortened = answer
                .recordings
                .iter_mut()
                .zip(&check.recordings)
                .zip(&extents)
                .filter_map(|(both, extent)| Some((both, (*extent)?)));
            for ((found, other), [from, to]) in shortened {
                found.frames = found.frames.zip(other.frames).map(|(own, other)| own + other);
                let start = |recording: &Recording| text::seconds(recording.settings.from.unwrap_or_default());
                answer.remarks.push(format!(
                    "Of {}, {} of {} were read (--quick). The answer rests on the part from {}, and that from {} does not contradict it.",
                    found.recording.name,
                    text::seconds(length * 2.0),
                    text::seconds(to - from),
                    start(&found.recording),
                    start(&other.recording)
                ));
            }
            return Ok(Some(answer));
        }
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

fn part(recording: &Recording, extent: Option<[Millis; 2]>, place: f64, length: Millis) -> Result<Recording> {
    let mut part = recording.clone();
    if let Some([from, to]) = extent {
        let due = from + (to - from) * place - length * 0.5;
        let cheap = Footage::open(&recording.path, recording.settings.fps)?.cheap_start(due);
        let start = cheap.filter(|&start| start >= from && due - start <= length * 0.5).unwrap_or(due);
        // In tenths of a second, so that the report can give it exactly.
        let start = Millis((start.0 / 100.0).ceil() * 100.0);
        (part.settings.from, part.settings.to) = (Some(start), Some(start + length));
    }
    Ok(part)
}

/// `parts` with the regions that were `found`, which spares a second search. Only where each search found one
/// animation, and that stood still.
fn in_the_same_places(parts: &[Recording], found: &Findings) -> Option<Vec<Recording>> {
    let narrowed = |(part, found): (&Recording, &RecordingFindings)| {
        let stands = found.stretches.iter().all(|stretch| stretch.path.is_empty());
        let was_searched = part.settings.region.is_none() && part.settings.at.is_none();
        let mut part = part.clone();
        part.settings.region =
            Some(found.subject().region.filter(|_| was_searched && stands && found.others().is_empty())?);
        Some(part)
    };
    parts.iter().zip(&found.recordings).map(narrowed).collect()
}

fn is_decided(findings: &Findings) -> bool {
    match &findings.claims[..] {
        [] => findings.period.as_ref().is_ok_and(|period| period.width() <= CLOSE_ENOUGH * period.estimate),
        claims => claims.iter().all(|claim| claim.verdict != Verdict::Undecided),
    }
}

fn contradict(one: &Findings, other: &Findings) -> bool {
    let differ = |[a, b]: [Verdict; 2]| a != b && a != Verdict::Undecided && b != Verdict::Undecided;
    matches!((&one.period, &other.period), (Ok(a), Ok(b)) if a.meet(*b).is_none())
        || one.claims.iter().zip(&other.claims).any(|(a, b)| differ([a.verdict, b.verdict]))
}
