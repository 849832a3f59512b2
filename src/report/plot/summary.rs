//! The whole case as one picture to post.

use super::figure::{Figure, Key, MUTED, Marker, SOLID, Style};
use super::{detector, divergence, pacing, timeline, travel};
use crate::analysis::findings::{Findings, Judgement};
use crate::base::{text, values};
use crate::job::claim::Measure;
use crate::report::case;

const MOST_POSES: usize = 8;
const MOST_PANELS: usize = 3;

pub fn figure(findings: &Findings) -> Figure {
    let case::Answer { label, interval, about } = case::answer(findings);
    let answer =
        interval.as_ref().map_or("no single period".into(), |interval| format!("{} {interval}", label.to_lowercase()));
    let below = match interval {
        Some(_) => format!("This assumes that {}.", case::assumptions(findings).join("; ")),
        None => about,
    };
    let main =
        findings.recordings.iter().find(|found| found.subject().period.is_ok()).unwrap_or(&findings.recordings[0]);
    let plotted = divergence::figure(findings);
    let is_plotted = plotted.is_some();
    let of_measure = match case::asked(findings) {
        Some(Measure::Length) => timeline::figure(main),
        Some(Measure::Speed) => travel::figure(findings, 0),
        _ => None,
    };
    let mut figure = of_measure
        .or(plotted)
        .or_else(|| pacing::figure(main).filter(|_| !case::has_period(findings)))
        .unwrap_or_default();
    (figure.title, figure.subtitle) = (format!("{}: {answer}", text::shortened(&findings.title, 70)), below);
    figure.panels.truncate(MOST_PANELS);
    let is_of_speed = |claim: &Judgement| {
        case::asked(findings) == Some(Measure::Speed)
            && claim.measure.is_some_and(|claimed| claimed.0 == Measure::Speed)
    };
    let unplotted = findings
        .claims
        .iter()
        .filter(|claim| !is_plotted || claim.drifts.is_empty())
        .filter(|claim| !is_of_speed(claim))
        .take(MOST_POSES);
    let key = Key::Marker(Style::thin(MUTED, SOLID).with_marker(Marker::Diamond));
    figure.legend.extend(
        unplotted.map(|claim| (format!("{}: {}", text::shortened(&claim.name, 48), values::word(claim.verdict)), key)),
    );
    if let Some(pictures) = main
        .pictures
        .as_ref()
        .filter(|_| !case::is_about_updates(findings) && case::asked(findings) != Some(Measure::Length))
    {
        let mut row = vec![detector::frame_with_subject(pictures, main)];
        row.extend(detector::thumbnails("pose", pictures.poses.iter().take(MOST_POSES).cloned()));
        figure.pictures = vec![row];
    }
    figure
}
