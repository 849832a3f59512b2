//! A looping schedule fails by structure, when its loop has another length, or by timing, when it drifts.

use super::held::{Held, MAX_PREDICTED, missed, surviving};
use crate::analysis::measurement::Measurement;
use crate::base::{Millis, shortest_repeat, text};
use crate::fit::assumptions::Assumptions;
use crate::fit::period::{self, Fit};
use crate::timing::{Drift, Schedule, Step, Timer, Verdict};

pub fn hold(schedule: &Schedule, seen: &Measurement) -> Held {
    let (steps, found) = (shortest_repeat(&schedule.steps), &seen.found);
    let ticks: Vec<f64> = steps.iter().map(|step| step.ticks).collect();
    let total: f64 = ticks.iter().sum();
    // A model states its own timer, so none is allowed for.
    let fit =
        period::fit(&found.observation, &ticks, Assumptions { timer: Timer::FreeRunning, ..seen.assumptions }).ok();
    let tick = fit.as_ref().and_then(|fit| surviving(schedule, 1.0, fit.free_running()));
    let steps_seen = found.observation.cycle().map(|cycle| cycle.len());
    let mut drift = fit.as_ref().or(seen.looped.as_ref().map(|looped| &looped.fit)).map(|laid_on| match &fit {
        Some(fit) => laid_out(steps, tick.unwrap_or(schedule.tick), fit, seen),
        None => laid_on.drift(schedule.tick * (total / steps.len() as f64)),
    });
    let loop_time = found.subject().loop_time;
    let loop_agrees = loop_time.map(|time| surviving(schedule, total, time).is_some());
    let loops = loop_time.map_or(String::new(), |time| {
        format!(
            "the model's loop lasts {} and the one seen {} ms",
            text::millis(schedule.tick * total),
            text::bounds(time)
        )
    });
    // Poses too brief or too alike to be seen shorten the count, but not the time.
    let too_brief = ticks.iter().any(|&ticks| schedule.tick * ticks < found.frame * 0.99);
    let even = seen.looped.as_ref().is_some_and(|looped| looped.fit.pattern.ticks().len() == 1);
    let may_be_miscounted = |count: usize| count < steps.len() && loop_agrees == Some(true) && (too_brief || !even);

    let (verdict, reason) = match (steps_seen, tick, &fit) {
        (Some(count), ..) if count != steps.len() && may_be_miscounted(count) => (
            Verdict::Undecided,
            format!("The loop's time agrees, but only {count} of the model's {} steps can be told apart", steps.len()),
        ),
        (Some(count), ..) if count != steps.len() && (loop_time.is_some() || fit.is_some()) => {
            if let Some(drift) = &mut drift {
                // The two part no later than when the shorter loop comes round.
                let round =
                    found.observation.changes.iter().position(|change| change.step >= count.min(steps.len()) as u64);
                drift.departure = [drift.departure.filter(|_| tick.is_none()), round].into_iter().flatten().min();
            }
            let timing = if tick.is_some() { "the changes come on time, but " } else { "" };
            (
                Verdict::Refuted,
                format!(
                    "Structure fails: {timing}the model's loop has {} steps and the one seen has {count}",
                    steps.len()
                ),
            )
        }
        (Some(_), Some(_), _) => (
            Verdict::Confirmed,
            format!("Timing and structure agree: {} steps a loop, each on time; {loops}", steps.len()),
        ),
        (None, Some(_), _) => {
            (Verdict::Undecided, "The changes come on time, but the loop was not clearly seen twice".to_owned())
        }
        (_, None, Some(fit)) if steps_seen.is_some() || loop_agrees != Some(true) && !too_brief => {
            let fall = drift.as_ref().and_then(|drift| fit.fall(schedule.tick, drift));
            let how = fall.map_or(format!("only a tick of {} ms fits", text::bounds(fit.free_running())), |fall| {
                format!("the model predicts {}", missed(found, fall))
            });
            (Verdict::Refuted, format!("Timing fails: {how}"))
        }
        (Some(_), ..) if loop_time.is_some() => {
            (Verdict::Refuted, format!("Timing fails: the holds are in other proportions than the model's; {loops}"))
        }
        _ => by_loop_time_alone(schedule, total, seen, &loops),
    };
    if let (Some(drift), false) = (&mut drift, verdict == Verdict::Refuted) {
        drift.departure = None;
    }
    Held { verdict, reason, drift }
}

/// Where the poses cannot be counted, the picture may come round more than once in a loop, as it does in a sway.
fn by_loop_time_alone(schedule: &Schedule, total: f64, seen: &Measurement, loops: &str) -> (Verdict, String) {
    let Some(time) = seen.found.subject().loop_time else {
        return (Verdict::Undecided, "There is nothing to hold it against: no loop was seen".into());
    };
    let times_round = (schedule.tick.0 * total / time.estimate).round().max(1.0);
    let agrees = [times_round, 1.0 / (time.estimate / (schedule.tick.0 * total)).round().max(1.0)]
        .iter()
        .any(|&times| surviving(schedule, total, time.scaled(times)).is_some());
    if agrees {
        (Verdict::Undecided, format!("The poses are too alike to count; {loops}"))
    } else {
        (Verdict::Refuted, format!("Timing fails: {loops}"))
    }
}

/// The drift, with the model's poses laid along the recording from each phase's first change.
fn laid_out(steps: &[Step], tick: Millis, fit: &Fit, seen: &Measurement) -> Drift {
    let (observation, mut drift) = (&seen.found.observation, fit.drift(tick));
    let cycle = observation.cycle().filter(|cycle| cycle.len() == steps.len());
    let first_pose = observation.changes[0].pose.unwrap_or(0) as usize;
    let pose = |step: u64| {
        let place = (step % steps.len() as u64) as usize;
        cycle.as_ref().and_then(|cycle| cycle[place]).unwrap_or(((place + first_pose) % steps.len()) as u32)
    };
    for phase in fit.phases() {
        let (first, (time, error)) = (observation.changes[phase.start].step, drift.points[phase.start]);
        let at = |step: u64| time - error + tick * (fit.pattern.before(step) - fit.pattern.before(first));
        let (end, room) =
            (observation.changes[phase.end - 1].time + drift.allowed, MAX_PREDICTED - drift.predicted.len());
        drift
            .predicted
            .extend((first..).map(|step| (at(step), pose(step))).take_while(|&(time, _)| time <= end).take(room));
    }
    drift
}
