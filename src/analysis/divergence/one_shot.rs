//! A schedule that plays once is judged on the time from its first change to its last, over every showing.

use super::held::{Held, MAX_PREDICTED, lengths};
use crate::analysis::measurement::Measurement;
use crate::base::{Millis, median, text};
use crate::timing::{Change, Drift, Schedule, Trouble, Verdict};

/// Stillness for this long, and for three of the longest steps, ends a showing.
const REST: Millis = Millis(250.0);

pub fn hold(schedule: &Schedule, seen: &Measurement) -> Held {
    let (found, steps) = (&seen.found, &schedule.steps);
    let (first, inner, last) = (steps[0].ticks, &steps[1..steps.len() - 1], steps[steps.len() - 1].ticks);
    let inner_ticks: f64 = inner.iter().map(|step| step.ticks).sum();
    let usual_hold = median(found.observation.pairs().map(|(start, end)| (end.time - start.time).0)).unwrap_or(0.0);
    let longest_step = inner.iter().map(|step| schedule.tick.0 * step.ticks).fold(usual_hold, f64::max);
    let rest = Millis(REST.0.max(3.0 * longest_step));
    // A play that the recording cuts is no one-shot, but it can already be too long.
    let bursts =
        found.observation.changes.chunk_by(|a, b| b.after - a.time < rest).filter(|showing| showing.len() >= 2);
    let showings: Vec<&[Change]> = match found.once.actions.first() {
        Some(action) => action.plays.iter().map(|&nth| &found.once.all[nth].changes[..]).collect(),
        None => bursts.collect(),
    };

    // The first pose may or may not differ from what stood before it, and the last from what follows.
    let band = found.band.unwrap_or(found.frame + Millis(seen.assumptions.lag()));
    let shortest = schedule.tick * inner_ticks - band;
    let longest = lengths(schedule, first + inner_ticks + last).last().unwrap_or_default() + band;
    let lasts = |showing: &[Change]| showing[showing.len() - 1].time - showing[0].time;
    let fit = |showing: &[Change]| {
        let (start, end) = (showing[0], showing[showing.len() - 1]);
        let at_an_edge = seen.extent.is_some_and(|(from, to)| {
            start.after - from < Millis(longest_step) + band || to - end.time < Millis(longest_step) + band
        });
        let by_damage = found
            .set_aside
            .iter()
            .any(|span| span.reason == Trouble::Damage && span.from - rest < end.time && start.time < span.to + rest);
        if end.after - start.time > longest && !by_damage {
            Some(false)
        } else {
            (!at_an_edge && !by_damage).then(|| end.time - start.after >= shortest)
        }
    };
    let judged: Vec<(&[Change], bool)> =
        showings.iter().filter_map(|&showing| Some((showing, fit(showing)?))).collect();
    let Some(&(example, _)) = judged.iter().find(|(_, fits)| !fits).or(judged.first()) else {
        return Held::undecided(match (&found.subject().period, showings.is_empty()) {
            (Err(_), true) => "There is nothing to hold it against: no changes of pose were seen".to_owned(),
            _ => "No showing was seen from its start to its end".to_owned(),
        });
    };
    let failing = judged.iter().filter(|(_, fits)| !fits).count();
    let ms = |time: Millis| text::number(time.0, 0);
    let predicted = format!(
        "from first change to last the model takes {} ms, give or take a step",
        ms(schedule.tick * (inner_ticks + first))
    );
    let (all, observed) = (
        text::count(judged.len(), "showing"),
        format!("the showing at {} took {} ms", text::seconds(example[0].time), ms(lasts(example))),
    );
    // One showing may have been interrupted, so it takes most of them to refute.
    let (verdict, reason) = match failing {
        0 => (Verdict::Confirmed, format!("Timing agrees over {all}: {predicted}, and {observed}")),
        _ if 2 * failing > judged.len() => {
            (Verdict::Refuted, format!("Timing fails in {failing} of {all}: {predicted}, but {observed}"))
        }
        _ => (Verdict::Undecided, format!("Timing fails in only {failing} of {all}: {predicted}, but {observed}")),
    };
    let mut drift = laid_out(schedule, &showings, band);
    if verdict == Verdict::Refuted {
        let within = |&(time, _): &(Millis, Millis)| example[0].time <= time && time <= example[example.len() - 1].time;
        let outside = drift.points.iter().position(|point| within(point) && point.1.0.abs() > drift.allowed.0);
        drift.departure = outside.or(drift.points.iter().rposition(within));
    }
    Held { verdict, reason, drift: Some(drift) }
}

/// Starts the model at each showing's first change. Changes past its end are held against its last.
fn laid_out(schedule: &Schedule, showings: &[&[Change]], band: Millis) -> Drift {
    let mut drift = Drift { allowed: band, ..Drift::default() };
    for showing in showings {
        let enters_first_pose = showing.len() >= schedule.steps.len();
        let mut due = vec![showing[0].time];
        for step in &schedule.steps[usize::from(!enters_first_pose)..] {
            due.push(due[due.len() - 1] + schedule.tick * step.ticks);
        }
        let place = |change: &Change| ((change.step - showing[0].step) as usize).min(due.len() - 1);
        drift.points.extend(showing.iter().map(|change| (change.time, change.time - due[place(change)])));
        let pose = |place: usize| {
            showing.get(place).and_then(|change| change.pose).unwrap_or(showing[0].pose.unwrap_or(0) + place as u32)
        };
        let room = MAX_PREDICTED - drift.predicted.len();
        drift
            .predicted
            .extend(due[..due.len() - 1].iter().enumerate().map(|(place, &time)| (time, pose(place))).take(room));
    }
    drift
}
