//! What a reader should know about an answer: what it assumes, and what would make it tighter.

use super::findings::Animation;
use super::joint::Joint;
use super::measurement::Measurement;
use crate::base::{Bounds, Millis, text};
use crate::fit::accounts::LongHolds;
use crate::fit::infer::common_tick;
use crate::fit::period::Allowance;
use crate::timing::SetAside;

pub fn remarks(all: &[Measurement], joint: &Joint) -> Vec<String> {
    let mut remarks = Vec::from_iter(all.iter().filter_map(|each| super::pacing::suggestion(&each.found)));
    if let (true, Ok(period)) = (joint.inferred, &joint.period) {
        let tick = |parts: f64| text::number(period.estimate / parts, 2);
        remarks.push(format!(
            "No ticks were given, so this is the largest tick that fits. The true tick may divide it: {} ms, {} ms, {} ms and so on would look the same. Give --ticks or --act to settle it.",
            tick(2.0), tick(3.0), tick(4.0)
        ));
        if joint.multiples.len() > 1 {
            remarks.push(format!("The recordings' own largest ticks are {} times that.", numbers(&joint.multiples)));
        }
    }
    if let Some(lowest) = joint.also_fits.iter().min_by(|a, b| a.period_ms.low.total_cmp(&b.period_ms.low)) {
        let (low, fps) = (text::number((lowest.period_ms.low * 100.0).floor() / 100.0, 2), lowest.render_fps);
        remarks.push(format!("As little as {low} ms would look the same on a {fps} Hz display, if the timer resets."));
    }
    for each in all {
        let of_which = if all.len() == 1 { String::new() } else { format!("{}: ", each.found.recording.name) };
        remarks.extend(about_recording(each, joint).into_iter().map(|remark| format!("{of_which}{remark}")));
    }
    remarks
}

fn about_recording(each: &Measurement, joint: &Joint) -> Vec<String> {
    let (found, mut remarks) = (&each.found, each.found.notes.clone());
    if let Some((counted, hold)) = each.counted.as_ref().filter(|counted| !counted.out_of_step).zip(found.holds.first())
    {
        remarks.push(match counted.slack(hold) {
            1.0 => "Each count is allowed one frame either way, which assumes that the game drew in step with the recorder.".into(),
            slack => format!("Each count is allowed {} frames either way, for the rate that the game draws at.", text::number(slack, 2)),
        });
    }
    if each.assumptions.steady && found.band.is_some() {
        remarks.push("The game's clock was taken never to have stopped or jumped unseen (--steady).".into());
    }
    remarks.extend(lost_time(each));
    // Only where the allowance is what leaves the answer wide.
    let decisive = each
        .fit
        .as_ref()
        .filter(|fit| joint.period.as_ref().is_ok_and(|period| joint.inferred || period.low < fit.seen().low));
    match decisive.and_then(|fit| Some((fit.allowance?, fit.seen()))) {
        Some((Allowance::Reset, seen)) => remarks.push(format!(
            "The changes themselves show {} ms, but a timer that resets, rounding each hold up to whole frames at {} FPS, would look the same, so the lower bound allows for one. A longer hold, or --timer free-running, would settle it.",
            text::bounds(seen),
            text::number(each.assumptions.render.fps(), 2)
        )),
        Some((Allowance::Unpaid, seen)) => remarks.push(format!(
            "The changes themselves show {} ms, but they do not show that each long hold is paid back, so the bounds allow for a timer that resets and for frames lost unseen.{}",
            text::bounds(seen),
            if each.fit.as_ref().is_some_and(|fit| fit.long_holds() == LongHolds::Doubtful) { " More changes, or --steady, would settle it." } else { "" }
        )),
        Some((Allowance::UnseenPoses, _)) => remarks.push(
            "Every picture shows a new pose, so any number of poses may pass unseen and there is no lower bound. Record at a higher frame rate.".into(),
        ),
        None => {}
    }
    if found.others().iter().any(|other| other.name.is_none()) {
        let settings = &found.recording.settings;
        let count = text::count(found.subjects.len(), "animation");
        let owners = each.subjects().filter(|each| each.found.subject().period.is_ok()).count();
        remarks.push(if settings.at.is_some() && owners <= 1 {
            format!("{count} were found, and the one at the point given was analysed.")
        } else if !found.subject().inferred && owners > 1 {
            format!("{count} were found. The ticks could belong to {owners} of them, so the period covers all of those. Pick one with the options listed.")
        } else {
            format!("{count} were found, and the clearest was analysed. Pick another with --at or --region.")
        });
        remarks.extend(shared_ticks(&found.subjects));
    }
    remarks
}

/// How often the game froze or lagged, where, and for how many of its frames.
fn lost_time(each: &Measurement) -> Option<String> {
    const NAMED: usize = 8;
    let frames = |lost: Millis| text::count((lost / each.assumptions.render.frame()).round() as usize, "frame");
    let named = |span: &SetAside| Some(format!("{} at {}", frames(span.lost()?), text::seconds(span.from)));
    let mut places: Vec<String> = each.found.set_aside.iter().filter_map(named).collect();
    let (count, lost) = (places.len(), each.found.lost().filter(|lost| lost.0 > 0.0)?);
    // Where the whole picture went on moving, it was not the game that stood still.
    let drawn =
        each.found.updates().filter(|updates| updates.is_whole_scene).map(|updates| &updates.observation.changes);
    let went_on = |span: &SetAside| {
        let (during, tick) =
            (drawn?.iter().filter(|new| (span.from..span.to).contains(&new.time)), each.found.updates()?.period.high);
        Some(during.count() as f64 * tick > (span.to - span.from - span.lost()? * 0.5).0)
    };
    let is_its_own = each.found.set_aside.iter().filter_map(went_on).any(|went_on| went_on);
    if count > NAMED {
        places.splice(NAMED.., [format!("{} more", count - NAMED)]);
    }
    Some(format!(
        "{} {}, and lost {:.0} ms in all: {}.{}",
        if is_its_own { "The animation paused" } else { "The game froze, lagged or paused" },
        if count == 1 { "once".into() } else { format!("{count} times") },
        lost.0,
        text::list(&places, "and"),
        if each.found.subject().period.is_ok() { " The period is that of the time between." } else { "" }
    ))
}

/// Names the sets of animations, numbered from 1, that could run on one clock.
fn shared_ticks(animations: &[Animation]) -> Vec<String> {
    // A tick this much shorter than the holds would fit any two animations.
    const MOST_TICKS: u32 = 16;
    let mut sets: Vec<(Vec<u32>, Vec<Bounds>)> = Vec::new();
    let telling = |units: &[Bounds]| {
        common_tick(units).filter(|(tick, multiples)| {
            multiples.iter().all(|&ticks| ticks <= MOST_TICKS) && tick.width() < 0.01 * tick.estimate
        })
    };
    for (number, animation) in (1..).zip(animations) {
        // As seen: an allowance for timers would make nearly anything fit.
        let loop_ticks = animation
            .ticks
            .as_ref()
            .map(|ticks| ticks.iter().sum::<f64>() * animation.pose_holds.len() as f64 / ticks.len() as f64);
        let Some(unit) = animation
            .loop_time
            .zip(loop_ticks.filter(|&ticks| ticks > 0.0))
            .map(|(time, ticks)| time.scaled(1.0 / ticks))
        else {
            continue;
        };
        let set = sets.iter().position(|set| telling(&[&set.1[..], &[unit]].concat()).is_some()).unwrap_or(sets.len());
        sets.resize(sets.len().max(set + 1), Default::default());
        sets[set].0.push(number);
        sets[set].1.push(unit);
    }
    let sentence = |(members, units): &(Vec<u32>, Vec<Bounds>)| {
        let (tick, _) = telling(units).filter(|_| members.len() > 1)?;
        Some(format!("Animations {} fit one common tick of {} ms.", numbers(members), text::bounds(tick)))
    };
    sets.iter().filter_map(sentence).collect()
}

fn numbers(numbers: &[u32]) -> String {
    text::list(&numbers.iter().map(u32::to_string).collect::<Vec<_>>(), "and")
}
