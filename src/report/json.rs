//! The result as scripts read it. Every key here is promised for good.

use super::names::VERSION;
use super::no_period;
use crate::analysis::findings::{AlsoFits, Animation, Findings, Judgement, RecordingFindings};
use crate::base::Millis;
use crate::base::{Bounds, Region};
use crate::timing::Trouble;
use crate::timing::Verdict;
use serde::Serialize;
use serde_json::{Value, json};

pub const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    version: &'a str,
    title: &'a str,
    period_ms: Option<Bounds>,
    also_fits: &'a [AlsoFits],
    no_period: Option<String>,
    remarks: Vec<String>,
    claims: Vec<Claim<'a>>,
    recordings: Vec<Recording<'a>>,
}

#[derive(Serialize)]
pub struct Claim<'a> {
    name: &'a str,
    verdict: Verdict,
    expect: Option<Verdict>,
    first_divergence_ms: Option<Millis>,
    reason: &'a str,
}

#[derive(Serialize)]
struct Recording<'a> {
    path: &'a str,
    blake3: &'a str,
    frames: Option<u64>,
    #[serde(flatten)]
    first: Subject<'a>,
    others: Vec<Subject<'a>>,
    length_ms: Option<Bounds>,
    one_shots: Vec<OneShot<'a>>,
    speed_px_s: Option<Bounds>,
    scroll_px_s: Option<Bounds>,
    layers_px_s: &'a [Bounds],
    set_aside: Vec<SetAside>,
    stretches: Vec<Stretch>,
    update_ms: Option<Bounds>,
    updates_undrawn: Option<u32>,
    uneven_updates: Option<f64>,
    no_update: Option<&'static str>,
    lost_ms: Option<Millis>,
    warnings: &'a [String],
    changes: Vec<Change>,
}

#[derive(Serialize)]
struct Subject<'a> {
    name: Option<&'a str>,
    region: Option<Region>,
    /// Whole numbers have no point.
    ticks: Option<Vec<Value>>,
    period_ms: Option<Bounds>,
    loop_ms: Option<Bounds>,
    pose_holds_ms: &'a [Millis],
    tick_guesses: &'a [Vec<u32>],
}

#[derive(Serialize)]
struct OneShot<'a> {
    from_ms: Millis,
    to_ms: Millis,
    region: Region,
    name: Option<&'a str>,
    length_ms: Bounds,
}

#[derive(Serialize)]
struct SetAside {
    reason: &'static str,
    from_ms: Millis,
    to_ms: Millis,
    lost_ms: Option<Millis>,
}

#[derive(Serialize)]
struct Stretch {
    from_ms: Millis,
    to_ms: Millis,
    region: Region,
    /// Its name, or else its number.
    clip: Value,
    used: bool,
}

#[derive(Serialize)]
struct Change {
    frame: Option<u64>,
    time_ms: Millis,
    pose: Option<u32>,
}

pub fn result(findings: &Findings) -> String {
    document(&value(findings))
}

pub fn value(findings: &Findings) -> Value {
    json!(Document {
        format: FORMAT,
        version: VERSION,
        title: &findings.title,
        period_ms: findings.period.as_ref().ok().copied(),
        also_fits: &findings.also_fits,
        no_period: findings.period.as_ref().err().map(no_period::explained),
        remarks: no_period::remarks(findings),
        claims: findings.claims.iter().map(claim).collect(),
        recordings: findings.recordings.iter().map(recording).collect(),
    })
}

pub fn claim(claim: &Judgement) -> Claim<'_> {
    let Judgement { name, verdict, expect, first_divergence, reason, .. } = claim;
    Claim { name, verdict: *verdict, expect: *expect, first_divergence_ms: *first_divergence, reason }
}

fn recording(found: &RecordingFindings) -> Recording<'_> {
    let set_aside = found.set_aside.iter().map(|span| SetAside {
        reason: trouble(span.reason),
        from_ms: span.from,
        to_ms: span.to,
        lost_ms: span.lost(),
    });
    let stretches = found.stretches.iter().map(|stretch| Stretch {
        from_ms: stretch.from,
        to_ms: stretch.to,
        region: stretch.region,
        clip: found.clip_name(stretch.clip).map_or(json!(stretch.clip), |name| json!(name)),
        used: stretch.used,
    });
    let changes = found.observation.changes.iter().map(|change| Change {
        frame: change.frame,
        time_ms: change.time,
        pose: change.pose,
    });
    let one_shots = found.once.all.iter().map(|play| OneShot {
        from_ms: play.span().0,
        to_ms: play.span().1,
        region: play.region,
        name: play.name.as_deref(),
        length_ms: play.length,
    });
    Recording {
        path: &found.recording.typed,
        blake3: &found.hash,
        frames: found.frames,
        first: subject(found.subject()),
        others: found.others().iter().map(subject).collect(),
        length_ms: found.length(),
        one_shots: one_shots.collect(),
        speed_px_s: found.speed(),
        scroll_px_s: found.scroll(),
        layers_px_s: &found.travel.layers,
        uneven_updates: found.updates().map(|updates| updates.uneven),
        set_aside: set_aside.collect(),
        stretches: stretches.collect(),
        update_ms: found.updates().map(|updates| updates.period),
        updates_undrawn: found.updates().map(|updates| updates.undrawn.iter().sum()),
        no_update: found.updates.as_ref().and_then(|updates| Some(updates.as_ref().err()?.explained())),
        lost_ms: found.lost(),
        warnings: &found.warnings,
        changes: changes.collect(),
    }
}

fn subject(animation: &Animation) -> Subject<'_> {
    let whole_if_so = |&count: &f64| if count.fract() == 0.0 { json!(count as u64) } else { json!(count) };
    Subject {
        name: animation.name.as_deref(),
        region: animation.region,
        ticks: animation.ticks.as_ref().map(|ticks| ticks.iter().map(whole_if_so).collect()),
        period_ms: animation.period.as_ref().ok().copied(),
        loop_ms: animation.loop_time,
        pose_holds_ms: &animation.pose_holds,
        tick_guesses: &animation.tick_guesses,
    }
}

fn trouble(trouble: Trouble) -> &'static str {
    match trouble {
        Trouble::LateChange => "late",
        Trouble::EarlyChange => "early",
        Trouble::Restart | Trouble::LostTime(_) => "restart",
        Trouble::Damage => "damage",
    }
}

/// Indented, but with each list or record of plain values on one line: a change a line is easy to read and to diff.
pub fn document(value: &Value) -> String {
    let mut text = String::new();
    write(value, 0, &mut text);
    text + "\n"
}

fn write(value: &Value, depth: usize, text: &mut String) {
    let (brackets, members): (_, Vec<(Option<&String>, &Value)>) = match value {
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(entries) => (['{', '}'], entries.iter().map(|(key, item)| (Some(key), item)).collect()),
        _ => return *text += &value.to_string(),
    };
    let is_short =
        |item: &Value| !item.is_array() && !item.is_object() && item.as_str().is_none_or(|text| text.len() < 24);
    if members.iter().all(|(_, item)| is_short(item)) {
        return *text += &value.to_string();
    }
    for (index, (key, item)) in members.into_iter().enumerate() {
        text.extend([if index == 0 { brackets[0] } else { ',' }, '\n']);
        *text += &" ".repeat(depth + 1);
        text.extend(key.map(|key| format!("{}: ", json!(key))));
        write(item, depth + 1, text);
    }
    *text += &format!("\n{}{}", " ".repeat(depth), brackets[1]);
}
