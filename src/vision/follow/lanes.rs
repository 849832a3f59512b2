//! Lays the stretches of one clip end to end, as one subject could have played them, and carries the count of poses
//! across a gap where the clock plainly ran on.

use super::clips::{FollowedClip, Run};
use crate::base::{Millis, Region, mean};
use crate::footage::picture::Planar;
use crate::timing::{Change, Observation};

/// No count is carried across a longer gap.
const LONGEST_GAP: Millis = Millis(4000.0);
/// A lane is left out unless it goes round this often, and has this many changes.
const FEWEST_LOOPS: usize = 3;
const FEWEST_CHANGES: usize = 10;

/// Stretches of one clip that do not overlap in time.
pub struct Lane {
    pub observation: Observation,
    /// Where the subject was at each change.
    pub places: Vec<Region>,
    pub subjects: Vec<u32>,
    pub thumbnails: Vec<Planar>,
}

/// The most changes first. `frame` is the time between two pictures.
pub fn of(mut clips: Vec<FollowedClip>, frame: Millis) -> Vec<Lane> {
    while join_a_turn(&mut clips, frame).is_some() {}
    let mut lanes: Vec<Lane> = Vec::new();
    for (number, clip) in clips.iter().enumerate() {
        let poses = clip.examples[0].len();
        let others = || clips.iter().enumerate().filter(|other| other.0 != number).flat_map(|other| &other.1.runs);
        for runs in in_lanes(&clip.runs) {
            let mut changes: Vec<Change> = Vec::new();
            for (before, run) in [None].into_iter().chain(runs.iter().map(Some)).zip(&runs) {
                let may_run_on = before.is_some_and(|before| {
                    let plays_between = |other: &Run| {
                        other.subject == run.subject && before.start() < other.start() && other.start() < run.start()
                    };
                    before.scene == run.scene && !others().any(plays_between)
                });
                append(&mut changes, &run.changes, poses as u64, may_run_on.then_some(frame));
            }
            if changes.len() >= (FEWEST_LOOPS * poses).max(FEWEST_CHANGES) {
                let first = changes[0].step;
                changes.iter_mut().for_each(|change| change.step -= first);
                lanes.push(Lane {
                    observation: Observation { changes },
                    places: runs.iter().flat_map(|run| &run.regions).copied().collect(),
                    subjects: runs.iter().map(|run| run.subject).collect(),
                    thumbnails: clip.examples[0].iter().map(|pose| pose.picture()).collect(),
                });
            }
        }
    }
    lanes.sort_by_key(|lane| std::cmp::Reverse(lane.observation.changes.len()));
    lanes
}

/// A subject that turns shows other pictures, but its loop may run on. Where one clip takes over from another on the
/// very beat, and keeps the same time, the two are one.
fn join_a_turn(clips: &mut Vec<FollowedClip>, frame: Millis) -> Option<()> {
    let poses_of = |clip: usize| clips[clip].examples[0].len() as u64;
    let mut runs = Vec::from_iter(
        clips.iter().enumerate().flat_map(|(number, clip)| clip.runs.iter().map(move |run| (number, run))),
    );
    runs.sort_by(|a, b| a.1.subject.cmp(&b.1.subject).then(a.1.start().0.total_cmp(&b.1.start().0)));
    let (kept, gone, by) = runs.windows(2).find_map(|pair| {
        let ((kept, before), (gone, after), poses) = (pair[0], pair[1], poses_of(pair[0].0));
        (kept != gone && before.subject == after.subject && poses == poses_of(gone)).then_some(())?;
        let ((loops, length), (more_loops, other_length)) =
            (timed(&before.changes, poses)?, timed(&after.changes, poses)?);
        let is_alike = (length - other_length).abs() <= frame.0 * (1.0 / loops + 1.0 / more_loops)
            && (after.start() - before.end()).0 <= length;
        let is_on_time =
            |&by: &u64| loops_between(&before.changes, &turned(&after.changes, by, poses), poses, frame).is_some();
        Some((kept, gone, (0..poses).find(is_on_time).filter(|_| is_alike)?))
    })?;
    let poses = poses_of(kept);
    let runs = std::mem::take(&mut clips[gone].runs);
    clips[kept].runs.extend(runs.into_iter().map(|run| Run { changes: turned(&run.changes, by, poses), ..run }));
    clips.remove(gone);
    Some(())
}

fn turned(changes: &[Change], by: u64, poses: u64) -> Vec<Change> {
    let turned =
        |change: &Change| Change { step: change.step + by, pose: Some(((change.step + by) % poses) as u32), ..*change };
    changes.iter().map(turned).collect()
}

/// Each stretch follows its own subject's, or else the nearest that has ended.
fn in_lanes(runs: &[Run]) -> Vec<Vec<&Run>> {
    let mut in_order = Vec::from_iter(runs);
    in_order.sort_by(|a, b| a.start().0.total_cmp(&b.start().0));
    let mut lanes: Vec<Vec<&Run>> = Vec::new();
    for run in in_order {
        let apart = |last: &Run| {
            let ([x, y], [to_x, to_y]) = (last.regions[last.regions.len() - 1].centre(), run.regions[0].centre());
            (last.subject != run.subject, x.abs_diff(to_x) + y.abs_diff(to_y))
        };
        let ended = lanes.iter_mut().filter(|lane| lane[lane.len() - 1].end() <= run.changes[0].after);
        match ended.min_by_key(|lane| apart(lane[lane.len() - 1])) {
            Some(lane) => lane.push(run),
            None => lanes.push(vec![run]),
        }
    }
    lanes
}

/// With a `frame`, the count is carried on if it can be. Either way, each step's remainder stays its pose.
fn append(changes: &mut Vec<Change>, next: &[Change], poses: u64, frame: Option<Millis>) {
    let Some(&last) = changes.last() else { return changes.extend(next) };
    let so_far = &changes[changes.partition_point(|change| change.run < last.run)..];
    let carried = frame.and_then(|frame| loops_between(so_far, next, poses, frame));
    let (loops, run) = carried.map_or((last.step / poses + 1, last.run + 1), |loops| (loops, last.run));
    changes.extend(next.iter().map(|change| Change { step: change.step + loops * poses, run, ..*change }));
}

fn middle(change: &Change) -> f64 {
    (change.time + change.after).0 / 2.0
}

/// The number of whole loops, and the length of one in ms. Each pose is timed, so that one late change counts for little.
fn timed(changes: &[Change], poses: u64) -> Option<(f64, f64)> {
    let span = |start: &Change| {
        let end = changes.iter().rfind(|end| end.step > start.step && (end.step - start.step).is_multiple_of(poses))?;
        Some((((end.step - start.step) / poses) as f64, middle(end) - middle(start)))
    };
    let spans = Vec::from_iter(changes.iter().take(poses as usize).filter_map(span));
    let (loops, time) = spans.iter().fold((0.0, 0.0), |sum, span| (sum.0 + span.0, sum.1 + span.1));
    Some((spans.first()?.0, time / loops))
}

/// The loops to add to the steps of `after`, if each of its poses comes just when `before` would have it.
fn loops_between(before: &[Change], after: &[Change], poses: u64, frame: Millis) -> Option<u64> {
    let (seen, length) =
        [timed(before, poses), timed(after, poses)].into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let twin = |new: &Change| {
        let old = before.iter().rfind(|old| old.pose == new.pose)?;
        Some((middle(new) - middle(old)) / length + (old.step as f64 - new.step as f64) / poses as f64)
    };
    let loops = mean(after.iter().take(poses as usize).filter_map(twin))?;
    let (last, first) = (before.last()?, after.first()?);
    let gap = first.time - last.time;
    // A frame for rounding, and what the loop's own uncertain length adds up to across the gap.
    let doubt = frame.0 * (1.0 + (gap.0 / length + 1.0) / seen);
    let is_on_time = (loops - loops.round()).abs() * length <= doubt && doubt < length / 8.0;
    let loops = loops.round() as u64;
    (is_on_time && gap <= LONGEST_GAP && first.step + loops * poses > last.step).then_some(loops)
}
