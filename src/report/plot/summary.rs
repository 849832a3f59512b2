//! The whole case as one picture to post.

use super::figure::{Figure, Key, MUTED, Marker, SOLID, Style};
use super::{detector, divergence, pacing};
use crate::analysis::findings::Findings;
use crate::base::{text, values};
use crate::report::{case, wording};

const MOST_POSES: usize = 8;
const MOST_PANELS: usize = 3;

pub fn figure(findings: &Findings) -> Figure {
    let case::Answer { label, interval, about } = case::answer(findings);
    let answer = interval.map_or("no single period".into(), |interval| {
        format!("{} {}", label.to_lowercase(), wording::interval(interval))
    });
    let below = match interval {
        Some(_) => format!("This assumes that {}.", case::assumptions(findings).join("; ")),
        None => about,
    };
    let main =
        findings.recordings.iter().find(|found| found.subject().period.is_ok()).unwrap_or(&findings.recordings[0]);
    let plotted = divergence::figure(findings);
    let is_plotted = plotted.is_some();
    let mut figure = plotted.or_else(|| pacing::figure(main).filter(|_| findings.period.is_err())).unwrap_or_default();
    (figure.title, figure.subtitle) = (format!("{}: {answer}", text::shortened(&findings.title, 70)), below);
    figure.panels.truncate(MOST_PANELS);
    let unplotted = findings.claims.iter().filter(|claim| !is_plotted || claim.drifts.is_empty()).take(MOST_POSES);
    let key = Key::Marker(Style::thin(MUTED, SOLID).with_marker(Marker::Diamond));
    figure.legend.extend(
        unplotted.map(|claim| (format!("{}: {}", text::shortened(&claim.name, 48), values::word(claim.verdict)), key)),
    );
    if let Some(pictures) = main.pictures.as_ref().filter(|_| !case::is_about_updates(findings)) {
        let mut row = vec![detector::frame_with_subject(pictures, main)];
        row.extend(detector::thumbnails("pose", pictures.poses.iter().take(MOST_POSES).cloned()));
        figure.pictures = vec![row];
    }
    figure
}
