//! What was seen: pose changes, each with the window of time that it happened in, or holds counted by eye.

use crate::base::{Millis, Rate, mean, median, share};
use serde::{Deserialize, Serialize};

/// One pose giving way to the next, somewhere after `after` and no later than `time`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// When the old pose was last seen.
    pub after: Millis,
    /// When the new pose was first seen.
    pub time: Millis,
    /// Poses since the first change, unseen ones included.
    pub step: u64,
    /// Goes up wherever the count of steps was lost, as across a damaged span.
    pub run: u32,
    /// The index of the first picture to show the new pose.
    pub frame: Option<u64>,
    /// Which picture the new pose is. A B C B has three.
    pub pose: Option<u32>,
}

impl Change {
    /// Of its window.
    pub fn middle(&self) -> Millis {
        (self.after + self.time) * 0.5
    }
}

/// Changes in order: `step` rises strictly, `run` never falls, and `after` is before `time`. `time` rises too, except that
/// runs overlap where several of one character are in view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub changes: Vec<Change>,
}

/// Four times the longest loop that any of the engines can play.
const MAX_LOOP_STEPS: usize = 1024;

impl Observation {
    /// The usual length of a change's window: the time between two pictures, where changes are clean.
    pub fn window(&self) -> Millis {
        median(self.changes.iter().map(|change| (change.time - change.after).0)).map_or(Rate::SIXTY.frame(), Millis)
    }

    /// The time between two pictures, as far as the changes alone tell.
    pub fn frame(&self) -> Millis {
        let usual = self.window().0;
        let windows = self.changes.iter().map(|change| (change.time - change.after).0);
        Millis(mean(windows.filter(|window| (window - usual).abs() <= 1.01)).unwrap_or(usual))
    }

    /// Neighbouring changes between which the count of steps was kept.
    pub fn pairs(&self) -> impl Iterator<Item = (&Change, &Change)> {
        self.changes.windows(2).map(|pair| (&pair[0], &pair[1])).filter(|(start, end)| start.run == end.run)
    }

    /// Whether nearly all of these changes that come while `other` lasts are among its own.
    pub fn falls_on(&self, other: &Self) -> bool {
        let mut windows = Vec::from_iter(other.changes.iter().map(|change| (change.after, change.time)));
        windows.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
        let Some((&(_, first), &(_, last))) = windows.first().zip(windows.last()) else { return false };
        let is_among = |change: &Change| {
            windows
                .get(windows.partition_point(|window| window.1 <= change.after))
                .is_some_and(|window| window.0 < change.time)
        };
        share(self.changes.iter().filter(|change| (first..=last).contains(&change.time)).map(is_among)) >= Some(0.85)
    }

    /// The pose at each step of the loop, if the poses were seen to go round twice. A step that was never seen
    /// has none.
    pub fn cycle(&self) -> Option<Vec<Option<u32>>> {
        let posed: Vec<(u64, u32)> =
            self.changes.iter().filter_map(|change| Some((change.step, change.pose?))).collect();
        let steps = posed.last()?.0 - posed[0].0 + 2;
        (2..=(steps / 2).min(MAX_LOOP_STEPS as u64)).find_map(|length| {
            let (mut cycle, mut repeats) = (vec![None; length as usize], 0);
            for &(step, pose) in &posed {
                match cycle[(step % length) as usize].replace(pose) {
                    Some(earlier) if earlier != pose => return None,
                    earlier => repeats += u64::from(earlier.is_some()),
                }
            }
            (repeats >= 2.max(length / 2)).then_some(cycle)
        })
    }
}

/// One pose's stay on screen, in recorded frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub ticks: f64,
    pub frames: u32,
    pub rate: Rate,
}
