//! How far a port is behind along its original's time, with both pictures at each departure.

use super::figure::{ALERT, Axis, BAND, DOTTED, Figure, Key, MUTED, Mark, Panel, SOLID, Side, Style, Thumbnail};
use crate::analysis::compare::Comparison;
use crate::base::{Millis, text};
use crate::report::stills;

const MOST_PICTURED: usize = 6;
/// Pictures are of this long before a departure, so that both sides still show the same.
const BEFORE: Millis = Millis(120.0);
const UNMATCHED: f64 = 0.25;

pub fn figure(comparison: &Comparison) -> Option<Figure> {
    let (scene, sides) = (comparison.scene.as_ref()?, comparison.sides());
    let [original, port] = sides.map(|found| &found.recording.name);
    let mut figure = Figure::new(comparison.headline()?, format!("Original: {original}. Port: {port}."));
    let start = crate::base::median(scene.moments.iter().take(5).map(|moment| moment.1.0))?;
    let points = Vec::from_iter(scene.moments.iter().map(|&(time, behind)| (time.seconds(), behind.0 - start)));
    let spans = scene.unmatched[0].iter().flat_map(|span| [span.0.seconds(), span.1.seconds()]);
    let x = Axis::around("Time in the original (s)", points.iter().map(|point| point.0).chain(spans));
    let y = Axis::around("The port is behind by (ms)", points.iter().map(|point| point.1).chain([-50.0, 50.0]));
    let mut marks = Vec::from_iter(
        scene.unmatched[0]
            .iter()
            .map(|span| Mark::Area((span.0.seconds(), y.low), (span.1.seconds(), y.high), BAND, UNMATCHED)),
    );
    marks.push(Mark::Line(vec![(x.low, 0.0), (x.high, 0.0)], Style::thin(MUTED, SOLID)));
    figure.legend.push(("the same moment on both sides".into(), Key::Marker(Style::nth(0))));
    figure
        .legend
        .extend((!scene.unmatched[0].is_empty()).then(|| ("matched nothing".into(), Key::Area(BAND, UNMATCHED))));
    for (all, colour, name) in
        [(&scene.departures, ALERT, "time gained or lost at once"), (&scene.waits, MUTED, "a player's wait, left out")]
    {
        figure.legend.extend((!all.is_empty()).then(|| (name.into(), Key::Line(Style::thin(colour, DOTTED)))));
        for each in all {
            let at = (each.original.seconds(), (each.port - each.original).0 - start + each.behind.estimate / 2.0);
            marks.push(Mark::Rule(at.0, Style { width: 1.5, ..Style::thin(colour, DOTTED) }));
            marks.push(Mark::Label(at, format!("{:+.0} ms", each.behind.estimate), Side::Right, colour));
        }
    }
    marks.push(Mark::Points(points, Style::nth(0)));
    let pictures = scene
        .departures
        .iter()
        .take(MOST_PICTURED)
        .flat_map(|each| [(0, "original", each.original), (1, "port", each.port)]);
    let pictures = pictures.filter_map(|(side, role, time)| {
        let image = stills::glimpse(&sides[side].recording, time - BEFORE)?;
        Some(Thumbnail { image, caption: format!("{role}, {}", text::seconds(time)), height: 100 })
    });
    figure.pictures.push(pictures.collect());
    figure.panels.push(Panel { marks, ..Panel::new(300, x, y) });
    Some(figure)
}
