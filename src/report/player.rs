//! What the page's player shows: animations side by side on one clock, and how far each is from the first.

use super::picture;
use super::plot::figure::Style;
use crate::analysis::compare::loops::Loops;
use crate::analysis::findings::{Findings, Judgement, RecordingFindings};
use crate::base::{Millis, text, values};
use crate::timing::{Change, Drift, Verdict};
use serde::Serialize;
use std::ops::Range;

/// No more changes are played than this, nor claims beside them.
const MOST_CHANGES: usize = 600;
const MOST_CLAIMS: usize = 3;
/// A loop with more poses is shown by their numbers.
const MOST_PICTURES: usize = 64;

/// As player.js reads it.
#[derive(Serialize)]
pub struct Show {
    /// Sets of poses, as data URLs.
    pictures: Vec<Vec<String>>,
    reels: Vec<Strip>,
    /// A gap this small is only rounding to frames, in ms.
    allowed: f64,
    /// The time between two pictures.
    frame: f64,
}

#[derive(Serialize)]
struct Strip {
    name: String,
    colour: String,
    /// Which set of poses.
    pictures: usize,
    /// Each time, in ms, and the pose from then on.
    poses: Vec<(i64, u32)>,
    /// Each time, and how far this is behind the first reel then.
    behind: Vec<(i64, i64)>,
    /// It is a model that was refuted, so to be on time is not to be in step.
    has_other_poses: bool,
}

impl Show {
    /// The recording that has most to say of the claims, beside what each predicts.
    pub fn from_claims(findings: &Findings) -> Option<Self> {
        let claims = |recording: usize| {
            let count = findings.recordings[recording].observation.changes.len();
            let of_it = move |claim: &'_ Judgement| {
                claim.drifts.iter().position(|drift| drift.recording == recording && drift.points.len() == count)
            };
            Vec::from_iter(
                findings
                    .claims
                    .iter()
                    .enumerate()
                    .filter_map(|(nth, claim)| Some((nth, claim, &claim.drifts[of_it(claim)?]))),
            )
        };
        let telling = |&recording: &usize| {
            let found = &findings.recordings[recording];
            (
                claims(recording).iter().any(|claim| claim.2.departure.is_some()),
                found.pictures.is_some(),
                found.observation.changes.len(),
            )
        };
        let recording = (0..findings.recordings.len()).max_by_key(telling)?;
        let (found, claims) = (&findings.recordings[recording], claims(recording));
        let shown = stretch(&found.observation.changes, claims.iter().find_map(|claim| claim.2.departure))?;
        let changes = &found.observation.changes[shown.clone()];
        let recorded = Strip::new("Recorded", None, 0, changes.iter().map(|change| (change.time, pose(change))));
        let predicted = |&(nth, claim, drift): &(usize, &Judgement, &Drift)| {
            let points = &drift.points[shown.clone()];
            let name = format!("{}: {}", text::shortened(&claim.name, 40), values::word(claim.verdict));
            let during =
                |time: &&(Millis, u32)| (points[0].0 - drift.allowed..=points[points.len() - 1].0).contains(&time.0);
            let poses: Vec<(Millis, u32)> = match drift.predicted.is_empty() {
                true => {
                    points.iter().zip(changes).map(|(&(time, error), change)| (time - error, pose(change))).collect()
                }
                false => drift.predicted.iter().filter(during).take(2 * MOST_CHANGES).copied().collect(),
            };
            Strip {
                behind: points.iter().map(|&(time, error)| (whole(time), -whole(error))).collect(),
                has_other_poses: claim.verdict == Verdict::Refuted && !drift.predicted.is_empty(),
                ..Strip::new(&name, Some(nth), 0, poses)
            }
        };
        let reels = std::iter::once(recorded).chain(claims.iter().take(MOST_CLAIMS).map(predicted)).collect();
        let allowed = claims.iter().map(|claim| claim.2.allowed.0).fold(0.0, f64::max);
        Some(Self { pictures: vec![pictures(found)], reels, allowed, frame: found.frame.0 })
    }

    /// An original and its port, both started on a matching pose.
    pub fn from_twins(sides: [&RecordingFindings; 2], loops: &Loops) -> Option<Self> {
        let [original, port] = [&loops.original, &loops.port];
        let starts = loops.first_seen_by_both()?;
        let reel = |side: usize, name: &str, style| {
            let cycle = [original, port][side];
            let first = starts[side];
            let (start, changes) = (cycle.time_of(first)?, cycle.changes.iter().filter(|change| change.step >= first));
            Some(Strip::new(
                name,
                style,
                side,
                changes.take(MOST_CHANGES).map(|change| (change.time - start, pose(change))),
            ))
        };
        let behind = loops.drift().iter().take(MOST_CHANGES).map(|&(time, gap)| (whole(time), whole(gap))).collect();
        let reels = vec![reel(0, "Original", None)?, Strip { behind, ..reel(1, "Port", Some(1))? }];
        Some(Self {
            pictures: sides.map(pictures).to_vec(),
            reels,
            allowed: sides[0].frame.0 + sides[1].frame.0,
            frame: sides[0].frame.0,
        })
    }

    pub fn has_pictures(&self) -> bool {
        !self.pictures[0].is_empty()
    }

    pub fn has_rivals(&self) -> bool {
        self.reels.len() > 1
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl Strip {
    fn new(name: &str, style: Option<usize>, pictures: usize, poses: impl IntoIterator<Item = (Millis, u32)>) -> Self {
        let colour = style.map_or(super::plot::figure::INK, |nth| Style::nth(nth).colour);
        let colour = format!("#{:02x}{:02x}{:02x}", colour.0, colour.1, colour.2);
        let poses = poses.into_iter().map(|(time, pose)| (whole(time), pose)).collect();
        Self { name: text::plain(name), colour, pictures, poses, behind: Vec::new(), has_other_poses: false }
    }
}

/// The changes to play: of the run in which a claim first departs, or else of the longest.
fn stretch(changes: &[Change], departure: Option<usize>) -> Option<Range<usize>> {
    let runs = changes
        .chunk_by(|a, b| a.run == b.run)
        .scan(0, |start, run| Some(std::mem::replace(start, *start + run.len())..*start));
    let run = runs
        .filter(|run| run.len() > 1)
        .max_by_key(|run| (departure.is_some_and(|at| run.contains(&at)), run.len()))?;
    let start = departure
        .filter(|at| run.contains(at))
        .map_or(run.start, |at| at.saturating_sub(MOST_CHANGES / 2).max(run.start));
    Some(start..run.end.min(start + MOST_CHANGES))
}

fn pose(change: &Change) -> u32 {
    change.pose.unwrap_or(change.step as u32)
}

fn whole(time: Millis) -> i64 {
    time.0.round() as i64
}

fn pictures(found: &RecordingFindings) -> Vec<String> {
    let poses = found.pictures.iter().map(|pictures| &pictures.poses).filter(|poses| poses.len() <= MOST_PICTURES);
    poses.flatten().map(picture::data_url).collect()
}
