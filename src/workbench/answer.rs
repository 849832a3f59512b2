//! Findings as the page shows them: the result as scripts get it, with its words and what is needed to draw it.

use super::question::{self, Question};
use super::session::Session;
use crate::analysis::compare::Comparison;
use crate::analysis::findings::RecordingFindings;
use crate::analysis::{self, once};
use crate::base::{Millis, Rate, Result, text};
use crate::job::recording::Recording;
use crate::job::settings::Settings;
use crate::report::{case, json as result, motion, no_period, picture, wording};
use serde_json::{Value, json};

/// A loop with more poses is shown by its first.
const MOST_POSES: usize = 64;

pub fn to_question(session: &Session, question: &Question) -> Result<Value> {
    let job = question.job(session)?;
    let (findings, _) = session.analysing(question.clip, |run| analysis::analyze(&job, run))?;
    let (found, answer) = (&findings.recordings[0], case::answer(&findings));
    let drifts = findings.claims.iter().flat_map(|claim| {
        claim.drifts.iter().map(|drift| json!({"name": claim.name, "points": drift.points, "allowed": drift.allowed}))
    });
    let poses = found.pictures.iter().flat_map(|pictures| &pictures.poses).take(MOST_POSES);
    let remarks = [wording::warnings(&findings), no_period::remarks(&findings)].concat();
    let words = [vec![question::shell_path(session, question.clip)?], question.flags(&found.recording)].concat();
    Ok(json!({
        "result": result::value(&findings),
        "label": answer.label,
        "interval": answer.interval,
        "about": answer.about,
        "facts": case::facts(&findings, found),
        "remarks": remarks,
        "poses": Vec::from_iter(poses.map(picture::data_url)),
        "subjects": subjects(found),
        "drifts": Vec::from_iter(drifts),
        "times": (found.times.len() > question.known_times).then_some(&*found.times),
        "command": crate::report::command(&words),
    }))
}

/// Each with the options that pick it, and where it is when.
fn subjects(found: &RecordingFindings) -> Vec<Value> {
    let subject = |(clip, animation): (u32, &crate::analysis::findings::Animation)| {
        let (place, own) = (animation.whereabouts()?, found.stretches.iter().filter(|stretch| stretch.clip == clip));
        Some(json!({
            "timing": wording::timing(animation),
            "region": place.region,
            "at": text::commas(&place.region.centre()),
            "showing": place.showing,
            "stretches": Vec::from_iter(own.map(|stretch| json!({"from": stretch.from, "to": stretch.to, "path": stretch.path}))),
        }))
    };
    (1..).zip(&found.subjects).filter_map(subject).collect()
}

pub fn compared(session: &Session, sides: &[Question; 2]) -> Result<(Comparison, Vec<String>)> {
    let mut flags = Vec::new();
    let mut measure = |side: usize, role: &str| {
        let opened = sides[side].recording(session)?;
        let Settings { region, at, ignore, fps, from, to, .. } = opened.settings.clone();
        let recording = Recording {
            settings: Settings { region, at, ignore, fps, from, to, ..Settings::default() },
            is_compared: true,
            ..opened
        };
        flags.extend(recording.settings.words(role));
        session.analysing(sides[side].clip, |run| analysis::measure(&recording, run))
    };
    Ok((Comparison::new([measure(0, "original-")?, measure(1, "port-")?]), flags))
}

pub fn to_comparison(session: &Session, sides: &[Question; 2]) -> Result<Value> {
    let (comparison, flags) = compared(session, sides)?;
    let paths = [question::shell_path(session, sides[0].clip)?, question::shell_path(session, sides[1].clip)?];
    Ok(json!({
        "headline": comparison.headline(),
        "about": comparison.about(),
        "remarks": comparison.remarks(),
        "moments": comparison.moments(),
        "command": crate::report::compare_command(paths.into_iter().chain(flags)),
    }))
}

/// Each mark is the first picture to show a change, after the time of the picture before.
pub fn to_marks([start, end]: [(Millis, Millis); 2]) -> Value {
    let length = once::between(start, end, Rate::SIXTY);
    json!({"length_ms": length, "words": motion::length(length, Millis((end.1 - end.0).0.max(1.0)))})
}
