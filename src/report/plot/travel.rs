//! Distance against time over the steadiest leg, with each claimed speed laid over it.

use super::divergence::MOST_CLAIMS;
use super::figure::{Axis, DASHED, Figure, INK, Key, Mark, Panel, Style};
use crate::analysis::findings::Findings;
use crate::base::{text, values};
use crate::job::claim::Measure;
use crate::report::motion;

pub fn figure(findings: &Findings, recording: usize) -> Option<Figure> {
    let found = &findings.recordings[recording];
    let leg = &found.travel.meant().first()?.leg;
    let points = Vec::from_iter(leg.covered.iter().map(|&(time, pixels)| (time.seconds(), f64::from(pixels))));
    let (start, end, seen) = (leg.start().seconds(), leg.end().seconds(), Style { colour: INK, ..Style::nth(0) });
    let title =
        if found.travel.speed.is_empty() { "How far the ground scrolls" } else { "How far it travels over the ground" };
    let mut figure = Figure::new(title, format!("{}: {}.", found.recording.name, motion::speed(leg.speed, found)));
    figure.legend.push(("seen".into(), Key::Marker(seen)));
    let claims =
        findings.claims.iter().enumerate().filter_map(|(nth, claim)| {
            Some((nth, claim, claim.measure.filter(|claimed| claimed.0 == Measure::Speed)?.1))
        });
    let (mut marks, mut furthest) = (Vec::new(), vec![0.0, points[points.len() - 1].1]);
    for (nth, claim, speed) in claims.take(MOST_CLAIMS) {
        let style = Style { dash: Style::nth(nth).dash.or(DASHED), ..Style::nth(nth) };
        figure
            .legend
            .push((format!("{}: {}", text::shortened(&claim.name, 48), values::word(claim.verdict)), Key::Line(style)));
        marks.push(Mark::Line(vec![(start, 0.0), (end, speed * (end - start))], style));
        furthest.push((speed * (end - start)).min(2.0 * furthest[1]));
    }
    marks.push(Mark::Points(points, seen));
    let (x, y) = (Axis::around("Time in the recording (s)", [start, end]), Axis::around("Pixels covered", furthest));
    figure.panels.push(Panel { marks, ..Panel::new(260, x, y) });
    Some(figure)
}
