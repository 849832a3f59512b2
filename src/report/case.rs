//! The whole case in a few lines: the answer, what it rests on, and the same as Markdown.

use super::names::VERSION;
use super::wording;
use crate::analysis::findings::{Findings, RecordingFindings};
use crate::base::{Bounds, shortest_repeat, text, values};
use crate::job::claim::Measure;
use crate::timing::Timer;

pub struct Answer {
    pub label: &'static str,
    /// That of what was asked, or else the period's, the updates' or the loop's, with its unit.
    pub interval: Option<String>,
    /// More about it, or why there is none.
    pub about: String,
}

/// The measure that the answer gives in place of a period: the one first claimed, or else the only kind that was seen.
pub fn asked(findings: &Findings) -> Option<Measure> {
    let [only] = &findings.recordings[..] else { return None };
    let is_seen = |of: &Measure| measured(only, *of).is_some();
    match findings.claims.first() {
        Some(claim) => claim.measure.map(|claimed| claimed.0).filter(is_seen),
        None => [Measure::Length, Measure::Speed]
            .into_iter()
            .find(is_seen)
            .filter(|_| only.subject().loop_time.is_none() && (only.subject().inferred || findings.period.is_err())),
    }
}

fn measured(found: &RecordingFindings, of: Measure) -> Option<(&'static str, Bounds)> {
    match of {
        Measure::Loop => Some(("Loop", found.subject().loop_time?)),
        Measure::Length => Some(("Plays once in", found.length()?)),
        Measure::Speed => found.speed().map(|speed| ("Speed", speed)).or(found.scroll().map(|speed| ("Scroll", speed))),
    }
}

pub fn answer(findings: &Findings) -> Answer {
    if let Some(of) = asked(findings)
        && let Some((label, bounds)) = measured(&findings.recordings[0], of)
    {
        let frame = findings.recordings[0].frame;
        let (unit, in_frames, words) = match of {
            Measure::Speed => ("px/s", bounds.scaled(frame.seconds()), "pixels a frame"),
            _ => ("ms", bounds.scaled(1.0 / frame.0), "frames"),
        };
        let about =
            format!("That is {} {words} at {} FPS.", text::bounds(in_frames), text::number(1000.0 / frame.0, 2));
        return Answer { label, interval: Some(format!("{} {unit}", text::bounds(bounds))), about };
    }
    let (label, interval, about) = match (&findings.period, &findings.recordings[..]) {
        (_, [only]) if let Some(updates) = only.updates().filter(|_| is_about_updates(findings)) => {
            ("Time between new pictures", Some(updates.period), wording::updates(updates))
        }
        (Ok(period), _) => (wording::period_label(findings), Some(*period), wording::about(*period)),
        (Err(why), [only]) if only.subject().loop_time.is_some() => {
            ("Loop; no single period", only.subject().loop_time, wording::sentence(&super::no_period::explained(why)))
        }
        (Err(why), _) => ("Period", None, wording::sentence(&super::no_period::explained(why))),
    };
    Answer { label, interval: interval.map(wording::interval), about }
}

/// Whether the answer is the update rate, which no one animation shows.
pub fn is_about_updates(findings: &Findings) -> bool {
    asked(findings).is_none()
        && (findings.period.is_err() || claims_only_updates(findings))
        && matches!(&findings.recordings[..], [only] if only.updates().is_some())
}

/// Then no sprite is evidence of anything claimed.
pub fn claims_only_updates(findings: &Findings) -> bool {
    !findings.claims.is_empty() && findings.claims.iter().all(|claim| claim.is_of_updates)
}

pub fn has_period(findings: &Findings) -> bool {
    findings.period.is_ok() && asked(findings).is_none() && !is_about_updates(findings)
}

/// What was seen in a recording, as far as it bears on the claims.
pub fn facts(findings: &Findings, found: &RecordingFindings) -> Vec<(&'static str, String)> {
    let why_not = found.subject().period.as_ref().err().map(|why| wording::sentence(&super::no_period::explained(why)));
    let all = wording::facts(found).into_iter().chain(why_not.map(|why| ("No period", why)));
    all.filter(|fact| fact.0 == "Updates" || !claims_only_updates(findings)).collect()
}

/// What must be true for the answer to be, as clauses.
pub fn assumptions(findings: &Findings) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    let is_timed = |found: &&RecordingFindings| has_period(findings) && found.subject().period.is_ok();
    let timed = Vec::from_iter(findings.recordings.iter().filter(is_timed));
    let kinds: [fn(&RecordingFindings) -> Option<String>; 4] = [ticks, drawing, timer, jumps];
    let of_timing = kinds.iter().flat_map(|kind| timed.iter().filter_map(|found| kind(found)));
    for clause in of_timing.chain(findings.recordings.iter().map(clock)) {
        all.extend((!all.contains(&clause)).then_some(clause));
    }
    all
}

fn ticks(found: &RecordingFindings) -> Option<String> {
    let settings = &found.recording.settings;
    Some(match (wording::ticks(found.subject()), &found.subject().name) {
        (None, _) => "the ticks and frames were counted rightly".into(),
        _ if found.subject().inferred => "every pose lasts a whole number of ticks".into(),
        _ if settings.sheet.is_some() => "the game was built from this sheet".into(),
        (Some(_), Some(name)) => {
            let ticks = shortest_repeat(found.subject().ticks.as_deref()?);
            format!("the poses of the {name} last {}, as its ACT says", text::ticks(&text::commas(ticks)))
        }
        (Some(ticks), None) => format!(
            "the poses last {}, as {}",
            text::ticks(&ticks),
            if settings.act.is_empty() { "given" } else { "the ACT says" }
        ),
    })
}

fn drawing(found: &RecordingFindings) -> Option<String> {
    Some(match found.band {
        Some(_) => format!("the game draws {} times a second", text::number(found.render.fps(), 2)),
        None => "the game draws in step with the recorder".into(),
    })
}

fn timer(found: &RecordingFindings) -> Option<String> {
    let is_free = found.recording.settings.timer == Some(Timer::FreeRunning);
    found.band.filter(|_| is_free).map(|_| "its timer runs freely, and is not reset at each pose".into())
}

fn jumps(found: &RecordingFindings) -> Option<String> {
    let how =
        if found.recording.settings.steady { "never stopped or jumped unseen" } else { "slipped unseen at most once" };
    found.band.map(|_| format!("its clock {how}"))
}

fn clock(found: &RecordingFindings) -> String {
    match found.recording.settings.fps {
        Some(rate) => format!("the recording was made at {} FPS, as given", text::number(rate.fps(), 3)),
        None => "the recording was not sped up or slowed down".into(),
    }
}

/// To paste into an issue or a post.
pub fn markdown(findings: &Findings, command: &str) -> String {
    let Answer { label, interval, about } = answer(findings);
    let answer = interval.map_or(format!("no single period. {}", escaped(&about)), |interval| {
        format!("{} {}", label.to_lowercase(), interval)
    });
    let mut lines = vec![format!("**{}**: {answer}", escaped(&findings.title)), String::new()];
    lines.extend(findings.claims.iter().map(|claim| {
        format!("- {}: **{}**. {}", escaped(&claim.name), values::word(claim.verdict), escaped(&claim.reason))
    }));
    lines.extend(wording::warnings(findings).iter().map(|warning| format!("- Warning: {}", escaped(warning))));
    lines.extend((lines.len() > 2).then(String::new));
    lines.push(format!(
        "This assumes that {}. Measured with tickfit {VERSION}:",
        escaped(&assumptions(findings).join("; "))
    ));
    format!("{}\n\n    {command}\n", lines.join("\n"))
}

fn escaped(words: &str) -> String {
    let with_backslash = |c: char| "\\`*_[]<>&|~#@".contains(c).then_some('\\').into_iter().chain([c]);
    text::plain(words).chars().flat_map(with_backslash).collect()
}
