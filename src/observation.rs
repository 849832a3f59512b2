//! What was seen: pose changes, each with the window of time that it happened in, or holds counted by eye.

use crate::time::{Millis, Rate};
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

/// Changes in order: `time` and `step` both rise strictly, `run` never falls, and `after` is before `time`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub changes: Vec<Change>,
}

/// One pose's stay on screen, in recorded frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub ticks: f64,
    pub frames: u32,
    pub rate: Rate,
}
