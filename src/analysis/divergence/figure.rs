//! A looping schedule against a figure whose poses cannot be counted, as in 3D. When its picture recurs gives the
//! loop's length, and the update rate turns that into calls.

use super::held::{Held, lengths, surviving};
use crate::analysis::measurement::Measurement;
use crate::base::{Bounds, Millis, text};
use crate::fit::updates::Updates;
use crate::timing::verdict::judge_bounds;
use crate::timing::{Drift, Schedule, Step, Verdict};

/// `steps` are one turn of the schedule's loop.
pub fn hold(schedule: &Schedule, steps: &[Step], updates: &Updates, loop_time: Bounds, seen: &Measurement) -> Held {
    let briefest = steps.iter().map(|step| step.ticks).fold(f64::MAX, f64::min);
    let (step, total) = (schedule.tick * briefest, steps.iter().map(|step| step.ticks).sum::<f64>());
    let (model_calls, update) = (total / briefest, updates.period);
    let calls = loop_time.over(update);
    let counted =
        format!("the figure comes round every {} updates of {} ms", text::bounds(calls), text::bounds(update));
    let modelled =
        format!("the model's loop is {} of {}", text::count(model_calls.round() as usize, "step"), text::millis(step));
    let keeps_pace = surviving(schedule, briefest, update);
    // With more than the figure in view, or the camera moving, the updates may be something else's, and more often.
    let is_the_figure_s = seen.found.recording.settings.region.is_some() && !updates.is_whole_scene;
    let may_be_slower = step.0 > 1.5 * update.high && !is_the_figure_s;
    let is_as_long =
        lengths(schedule, total).any(|length| loop_time.reaching(step.0 / 2.0, step.0 / 2.0).contains(length.0));
    let is_the_only_count = |calls: Bounds| calls.low > model_calls - 1.0 && calls.high < model_calls + 1.0;
    // The updates in a long loop cannot be counted to the last one, but their rate can be pinned as any period is.
    // A hidden stall holds up the loop and the updates alike, so the count needs no room for one.
    let is_pinned = |tick: Millis| {
        judge_bounds(updates.fit.steady().hull(Bounds::exactly(tick.0)), tick.0, 0.0) == Verdict::Confirmed
    };
    let (verdict, reason) = match (keeps_pace, is_as_long) {
        (None, true) if may_be_slower => (
            Verdict::Undecided,
            format!("The loop's time agrees, but {counted}, and {modelled}; draw --region round the figure"),
        ),
        (None, _) => (Verdict::Refuted, format!("Timing fails: {counted}, and {modelled}")),
        (Some(_), false) => {
            (Verdict::Refuted, format!("Structure fails: the updates come on time, but {counted}, and {modelled}"))
        }
        (Some(tick), true)
            if is_the_only_count(calls) || (is_the_only_count(loop_time.scaled(1.0 / tick.0)) && is_pinned(tick)) =>
        {
            (Verdict::Confirmed, format!("Timing and structure agree: {counted}, and {modelled}"))
        }
        (Some(_), true) => {
            (Verdict::Undecided, format!("The updates come on time, but {counted}, which leaves more than one count"))
        }
    };
    let drift = updates.fit.drift(keeps_pace.unwrap_or(step));
    let departure = drift.departure.filter(|_| keeps_pace.is_none() && verdict == Verdict::Refuted);
    Held { verdict, reason, drift: Some(Drift { departure, ..drift }) }
}
