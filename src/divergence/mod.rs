//! Holds a schedule against what was seen, and finds where the two part.

mod looping;
mod once;

use crate::analysis::Examined;
use crate::findings::{Drift, RecordingFindings, Verdict};
use crate::fit::Fall;
use crate::schedule::Schedule;
use crate::text;
use crate::time::{Bounds, Millis, NTSC};

/// The most predicted poses that are laid out for a plot.
const MAX_PREDICTED: usize = 200_000;

pub struct Held {
    pub verdict: Verdict,
    /// A sentence without its full stop.
    pub reason: String,
    pub drift: Option<Drift>,
}

impl Held {
    fn undecided(reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::Undecided, reason: reason.into(), drift: None }
    }
}

pub fn hold(schedule: &Schedule, seen: &Examined) -> Held {
    if seen.counted.is_some() {
        Held::undecided("Counted holds have no order of poses to hold a model against")
    } else if schedule.steps.len() < 2 {
        let moves = seen.found.animation.loop_time.is_some();
        let verdict = if moves { Verdict::Refuted } else { Verdict::Undecided };
        Held {
            verdict,
            reason: format!("The model never changes pose{}", if moves { ", but a loop was seen" } else { "" }),
            drift: None,
        }
    } else if schedule.looping {
        looping::hold(schedule, seen)
    } else {
        once::hold(schedule, seen)
    }
}

/// The lengths that `ticks` of the schedule may have: a default rate also stands for its NTSC twin.
fn lengths(schedule: &Schedule, ticks: f64) -> impl Iterator<Item = Millis> + Clone {
    let length = schedule.tick * ticks;
    [Some(length), schedule.covers_ntsc.then_some(length * NTSC)].into_iter().flatten()
}

fn surviving(schedule: &Schedule, ticks: f64, survivors: Bounds) -> Option<Millis> {
    lengths(schedule, ticks).find(|length| survivors.contains(length.0))
}

/// "a change on frame 120; it came on frame 116"
pub fn missed(found: &RecordingFindings, fall: Fall) -> String {
    let change = found.observation.changes[fall.change];
    match change.frame {
        Some(frame) => {
            let predicted = (frame as f64 + (fall.predicted - change.time) / found.frame).round();
            format!("a change on frame {predicted}; it came on frame {frame}")
        }
        None => format!(
            "a change at {} ms; it came at {} ms",
            text::number(fall.predicted.0, 0),
            text::number(change.time.0, 0)
        ),
    }
}
