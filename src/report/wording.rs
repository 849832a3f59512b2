//! The sentences that the summary and the page have in common.

use crate::analysis::findings::{Animation, Findings, Judgement, RecordingFindings};
use crate::base::named_rates::NAMED_RATES;
use crate::base::{Bounds, Millis, NTSC, text};
use crate::fit::updates::{NoUpdates, Updates};
use crate::timing::{Trouble, Verdict};

/// The most items of a list that are spelt out.
const MOST_LISTED: usize = 12;

/// An encoder alone can put fewer than this share of new pictures off the beat.
const STUTTERS: f64 = 0.03;

pub fn interval(bounds: Bounds) -> String {
    format!("{} ms", text::bounds(bounds))
}

/// The best estimate, and the round numbers that survive.
pub fn about(period: Bounds) -> String {
    // So short a tick is a sheet's millisecond, which is no rate.
    let hertz = if period.estimate < 2.0 {
        String::new()
    } else {
        format!(" ({} Hz)", text::number(1000.0 / period.estimate, 2))
    };
    let estimate = format!("Best estimate {}{hertz}.", text::millis(Millis(period.estimate)));
    let estimate =
        named_rates(period).map_or(estimate.clone(), |names| format!("{estimate} That is the rate of {names}."));
    match round_numbers(period) {
        round if round.is_empty() => estimate,
        round => format!(
            "{estimate} Round number{} inside: {}.",
            if round.len() == 1 { "" } else { "s" },
            text::list(&round, "and")
        ),
    }
}

/// The machines whose rate survives, unless so much does that it means nothing.
fn named_rates(period: Bounds) -> Option<String> {
    let inside = NAMED_RATES
        .iter()
        .filter(|named| period.contains(named.rate.frame().0) && period.width() < 0.03 * period.estimate);
    let names =
        Vec::from_iter(inside.map(|named| format!("{} ({} Hz)", named.title, text::number(named.rate.fps(), 3))));
    (!names.is_empty()).then(|| text::list(&names, "or"))
}

/// The round rate that survives, or else the best estimate.
pub fn update_rate(period: Bounds) -> String {
    let hertz = 1000.0 / period.estimate;
    match [1.0, 0.5].map(|step| (hertz / step).round() * step).into_iter().find(|round| period.contains(1000.0 / round))
    {
        Some(round) if period.width() < 0.03 * period.estimate => format!("{round} Hz"),
        _ => format!("about {} Hz", text::number(hertz, 1)),
    }
}

pub fn updates(updates: &Updates) -> String {
    let Updates { period, is_whole_scene, has_faster_part, .. } = *updates;
    let undrawn = updates.undrawn.iter().sum::<u32>() as usize;
    let sentences = [
        Some(format!("{}: a new picture every {}.", update_rate(period), interval(period))),
        named_rates(period).map(|names| format!("That is the rate of {names}.")),
        Some(match updates.uneven {
            uneven if uneven < STUTTERS => "The pacing is even.".into(),
            uneven => format!("It stutters: {:.0}% of them come off the beat.", 100.0 * uneven),
        }),
        (undrawn > 0).then(|| format!("{} drew nothing new.", text::count(undrawn, "update"))),
        has_faster_part.then(|| {
            "That is the world's rate; something else, such as an interface or the camera, moves on every picture."
                .into()
        }),
        Some(match is_whole_scene {
            true => "The game may tick two or more times for each.".into(),
            false => "Only a part of the picture moves so, and the game may be faster.".into(),
        }),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}

/// Whole milliseconds and hertz, or failing those halves and NTSC rates. None, if so many fit that it means nothing.
fn round_numbers(period: Bounds) -> Vec<String> {
    let multiples = |step: f64| {
        let within = |low: f64, high: f64, unit: &'static str| {
            let counts = (low / step).ceil().max(1.0) as u64..=(high / step).floor() as u64;
            counts.map(move |count| format!("{} {unit}", count as f64 * step))
        };
        within(period.low, period.high, "ms").chain(within(1000.0 / period.high, 1000.0 / period.low, "Hz")).take(5)
    };
    let mut round: Vec<String> = multiples(1.0).collect();
    if round.is_empty() {
        let ntsc = [15.0, 30.0, 60.0].into_iter().filter(|hz| period.contains(1000.0 * NTSC / hz));
        round = multiples(0.5).chain(ntsc.map(|hz| format!("{} Hz", text::number(hz / NTSC, 3)))).collect();
    }
    if round.len() < 5 { round } else { Vec::new() }
}

/// With inferred ticks, the true tick may be any whole fraction of the one found.
pub fn period_label(findings: &Findings) -> &'static str {
    let is_inferred = findings.recordings.iter().all(|found| found.subject().inferred);
    if is_inferred && findings.period.is_ok() { "Largest tick" } else { "Period" }
}

/// Starts with a capital and ends with a stop.
pub fn sentence(words: &str) -> String {
    let words = text::plain(words.trim());
    let first = words.split(' ').next().unwrap_or("");
    // A file's name keeps its case.
    let is_word = first.trim_end_matches([',', ':', ';']).chars().all(|c| c.is_ascii_lowercase()) && !first.is_empty();
    let stop = if words.ends_with(['.', '?']) { "" } else { "." };
    if is_word { format!("{}{}{stop}", words[..1].to_uppercase(), &words[1..]) } else { words + stop }
}

/// The verdict expected, if it is not the one given.
pub fn unmet(claim: &Judgement) -> Option<Verdict> {
    claim.expect.filter(|&expect| expect != claim.verdict)
}

pub fn warnings(findings: &Findings) -> Vec<String> {
    let named = |found: &'_ RecordingFindings| {
        found
            .warnings
            .iter()
            .map(|warning| text::plain(&format!("{}: {warning}", found.recording.name)))
            .collect::<Vec<_>>()
    };
    findings.recordings.iter().flat_map(named).collect()
}

pub fn trouble(trouble: Trouble) -> &'static str {
    match trouble {
        Trouble::LateChange => "late change",
        Trouble::EarlyChange => "early change",
        Trouble::Restart => "fresh start",
        Trouble::LostTime(_) => "long hold",
        Trouble::Damage => "damaged span",
    }
}

const TROUBLES: [Trouble; 5] =
    [Trouble::LateChange, Trouble::EarlyChange, Trouble::Restart, Trouble::LostTime(Millis(0.0)), Trouble::Damage];

fn abridged(items: Vec<String>, joint: &str) -> String {
    let rest = items.len().saturating_sub(MOST_LISTED);
    let shown = items[..items.len() - rest].join(joint);
    if rest == 0 { shown } else { format!("{shown} and {rest} more") }
}

/// What is known of one recording, as labels and values.
pub fn facts(found: &RecordingFindings) -> Vec<(&'static str, String)> {
    let changes = text::count(found.observation.changes.len(), "change");
    let seen = match found.frames {
        Some(frames) => format!("{changes} in {frames} frames at {} FPS", text::number(1000.0 / found.frame.0, 2)),
        None if found.observation.changes.is_empty() => text::count(found.holds.len(), "counted hold"),
        None => changes,
    };
    let mut facts = vec![("Evidence", seen)];
    facts.extend(match &found.updates {
        Some(Ok(found)) => Some(("Updates", updates(found))),
        Some(Err(why @ NoUpdates::EveryPictureIsNew)) => Some(("Updates", sentence(why.explained()))),
        _ => None,
    });
    let has_rivals = found.subject().name.is_none() && !found.others().is_empty();
    facts.extend(
        found.subject().options("").filter(|_| has_rivals).map(|options| ("Analysed", format!("1. {options}"))),
    );
    facts.extend(animation_facts(found.subject()));
    facts.extend(super::motion::facts(found));
    facts.extend(
        found
            .band
            .map(|band| ("Allowed for", format!("a change may be shown up to {} ms late", text::number(band.0, 0)))),
    );
    let counted = TROUBLES.iter().filter_map(|&kind| {
        let times: Vec<String> = found
            .set_aside
            .iter()
            .filter(|span| trouble(span.reason) == trouble(kind))
            .map(|span| text::seconds(span.from))
            .collect();
        let when = if times.len() <= 3 { format!(" (at {})", text::list(&times, "and")) } else { String::new() };
        (!times.is_empty()).then(|| text::count(times.len(), trouble(kind)) + &when)
    });
    facts.extend(
        Some(counted.collect::<Vec<_>>().join(", ")).filter(|all| !all.is_empty()).map(|all| ("Set aside", all)),
    );
    facts
}

fn animation_facts(animation: &Animation) -> Vec<(&'static str, String)> {
    let facts = [
        ("Recognised", animation.name.clone()),
        ("Region", animation.region.map(|region| region.to_string())),
        ("Loop", animation.loop_time.map(interval)),
        ("Holds", holds(animation)),
        ("Ticks", ticks(animation)),
        ("Period", animation.period.as_ref().ok().map(|&period| interval(period))),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

fn holds(animation: &Animation) -> Option<String> {
    let holds: Vec<String> = animation.pose_holds.iter().map(|hold| text::number(hold.0, 1)).collect();
    let first = holds.first()?;
    Some(if holds.iter().all(|hold| hold == first) {
        format!("{} × {first} ms", holds.len())
    } else {
        format!("{} (ms)", abridged(holds, ", "))
    })
}

pub fn ticks(animation: &Animation) -> Option<String> {
    let guesses: Vec<String> =
        animation.tick_guesses.iter().take(4).map(|guess| text::shortened(&text::commas(guess), 40)).collect();
    match &animation.ticks {
        Some(ticks) => Some(
            abridged(ticks.iter().map(|&count| text::number(count, 4)).collect(), ",")
                + if animation.inferred { " (inferred)" } else { "" },
        ),
        None if guesses.is_empty() => None,
        None => Some(format!("not sure; perhaps {}", guesses.join(" or "))),
    }
}

/// An animation's timing in a few words, for a list of them.
pub fn timing(animation: &Animation) -> String {
    let parts = [
        animation.loop_time.map(|time| format!("loop {}", interval(time))),
        ticks(animation).map(|ticks| format!("ticks {ticks}")),
        animation.period.as_ref().ok().map(|&period| format!("tick {}", interval(period))),
    ];
    let known = parts.into_iter().flatten().collect::<Vec<_>>().join("; ");
    match (&animation.name, known.is_empty()) {
        (Some(name), true) => format!("{name}, not used"),
        (Some(name), false) => format!("{name}: {known}"),
        (None, true) => "no steady loop".to_owned(),
        (None, false) => known,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_numbers_are_named_only_while_they_are_few() {
        let inside = |low, high| round_numbers(Bounds::new(low, high, low));
        assert_eq!(inside(23.98, 24.02), ["24 ms"]);
        assert_eq!(inside(28.55, 28.59), ["35 Hz"]);
        assert_eq!(inside(33.36, 33.37), ["29.97 Hz"]);
        assert_eq!(inside(64.50001, 64.52), ["15.5 Hz"]);
        assert!(inside(0.0, 1e9).is_empty());
    }
}
