//! An engine model against a recording: predicted and observed poses on one time axis, and the drift below.

use super::detector::{TIMELINE_CHANGES, pose_axis, pose_points};
use super::divergence::{self, Series};
use super::figure::{Axis, DASHED, Figure, INK, Key, MUTED, Mark, Panel, Point, SOLID, Side, Style};
use super::set_aside;
use crate::analysis::findings::{Findings, Judgement};
use crate::base::{text, values};

pub fn is_model(claim: &Judgement) -> bool {
    claim.drifts.iter().any(|drift| !drift.predicted.is_empty())
}

pub fn figure(findings: &Findings, index: usize) -> Option<Figure> {
    let claim = &findings.claims[index];
    let drift = claim
        .drifts
        .iter()
        .filter(|drift| !drift.predicted.is_empty())
        .min_by_key(|drift| drift.departure.is_none())?;
    let found = findings.recordings.get(drift.recording)?;
    let changes = &found.observation.changes;
    let predicted: Vec<Point> = drift.predicted.iter().map(|&(time, pose)| (time.seconds(), f64::from(pose))).collect();

    // Only a few loops can be told apart: those that lead up to the divergence, and some after it.
    let divergence = drift.departure.and_then(|at| Some(drift.points.get(at)?.0)).or(claim.first_divergence);
    let count = TIMELINE_CHANGES.max(2 * found.subject().pose_holds.len());
    let centre = divergence.map_or(0, |time| changes.partition_point(|change| change.time < time));
    let shown = &changes[centre.saturating_sub(count / 2).min(changes.len().saturating_sub(count))..];
    let shown = &shown[..shown.len().min(count)];
    let mut ends = vec![shown.first()?.time.seconds(), shown.last()?.time.seconds()];
    // A model that plays once may run on after the recording's last change, and that is the point.
    ends.extend(predicted.last().map(|point| point.0).filter(|_| shown.len() == changes.len()));
    let x = Axis::around("", ends);

    let (seen_style, style) =
        (Style { width: 1.5, ..Style::thin(INK, SOLID) }, Style { dash: DASHED, ..Style::nth(index) });
    let in_view = |points: Vec<Point>| -> Vec<Point> {
        points.into_iter().filter(|point| (x.low..=x.high).contains(&point.0)).collect()
    };
    let (seen, predicted) = (in_view(pose_points(changes)), in_view(predicted));
    let y = pose_axis(&[&seen[..], &predicted[..]].concat());
    let mut marks = vec![Mark::Steps(seen, seen_style), Mark::Steps(predicted, style)];
    if let Some(time) = divergence {
        marks.push(Mark::Rule(time.seconds(), Style::thin(MUTED, SOLID)));
        marks.push(Mark::Label(
            (time.seconds(), y.high),
            format!("first divergence, {}", text::seconds(time)),
            Side::Right,
            INK,
        ));
    }
    let poses = Panel { heading: found.recording.name.clone(), marks, ..Panel::new(190, x.clone(), y) };
    let x = Axis { title: "Time in the recording (s)".to_owned(), ..x };
    let drift_panel = divergence::panel(found, &[Series { name: "the model", drift, style }], x, 120);

    let mut figure = Figure::new(format!("{}: {}", claim.name, values::word(claim.verdict)), &claim.reason);
    figure.legend = vec![("observed".to_owned(), Key::Line(seen_style)), ("predicted".to_owned(), Key::Line(style))];
    figure.legend.extend(divergence::legend(drift.departure.is_some()).chain(set_aside::legend(&[found])));
    figure.panels = vec![poses, drift_panel];
    Some(figure)
}
