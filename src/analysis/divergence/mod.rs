//! Holds a schedule against what was seen, and finds where the two part.

mod figure;
pub mod held;
mod looping;
mod one_shot;

use super::measurement::Measurement;
use crate::base::shortest_repeat;
use crate::timing::{Schedule, Verdict};
use held::Held;

pub fn hold(schedule: &Schedule, seen: &Measurement) -> Held {
    if seen.counted.is_some() {
        Held::undecided("Counted holds have no order of poses to hold a model against")
    } else if schedule.steps.len() < 2 {
        let moves = seen.found.subject().loop_time.is_some();
        let verdict = if moves { Verdict::Refuted } else { Verdict::Undecided };
        Held {
            verdict,
            reason: format!("The model never changes pose{}", if moves { ", but a loop was seen" } else { "" }),
            drift: None,
        }
    } else if let (true, None, Some(updates), Some(time)) =
        (schedule.looping, seen.found.observation.cycle(), seen.found.updates(), seen.found.subject().loop_time)
    {
        figure::hold(schedule, shortest_repeat(&schedule.steps), updates, time, seen)
    } else if schedule.looping {
        looping::hold(schedule, seen)
    } else {
        one_shot::hold(schedule, seen)
    }
}
