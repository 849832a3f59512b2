//! The whole case in a few lines: the answer, what it rests on, and the same as Markdown.

use super::names::VERSION;
use super::wording;
use crate::analysis::findings::{Findings, RecordingFindings};
use crate::base::{Bounds, shortest_repeat, text, values};
use crate::timing::Timer;

pub struct Answer {
    pub label: &'static str,
    /// The period's interval, or failing that the loop's or the updates'.
    pub interval: Option<Bounds>,
    /// More about it, or why there is none.
    pub about: String,
}

pub fn answer(findings: &Findings) -> Answer {
    let (label, interval, about) = match (&findings.period, &findings.recordings[..]) {
        (Ok(period), _) => (wording::period_label(findings), Some(*period), wording::about(*period)),
        (Err(_), [only]) if let Some(updates) = only.updates() => {
            ("Time between new pictures", Some(updates.period), wording::updates(updates))
        }
        (Err(why), [only]) if only.subject().loop_time.is_some() => {
            ("Loop; no single period", only.subject().loop_time, wording::sentence(&super::no_period::explained(why)))
        }
        (Err(why), _) => ("Period", None, wording::sentence(&super::no_period::explained(why))),
    };
    Answer { label, interval, about }
}

/// Whether the answer is the update rate, which no one animation shows.
pub fn is_about_updates(findings: &Findings) -> bool {
    findings.period.is_err() && matches!(&findings.recordings[..], [only] if only.updates().is_some())
}

/// What must be true for the answer to be, as clauses.
pub fn assumptions(findings: &Findings) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    let is_timed = |found: &&RecordingFindings| findings.period.is_ok() && found.subject().period.is_ok();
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
            format!("the poses of the {name} last {} ticks, as its ACT says", text::commas(ticks))
        }
        (Some(ticks), None) => format!(
            "the poses last {ticks} ticks, as {}",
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
        format!("{} {}", label.to_lowercase(), wording::interval(interval))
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
