//! Everything that was seen, on one axis of time: loops, what plays once, and travel.

use super::figure::{Axis, Figure, INK, Mark, Panel, Side, Style, Thumbnail};
use crate::analysis::findings::RecordingFindings;
use crate::base::{Millis, text};
use crate::report::motion;

const MOST_LOOPS: u32 = 8;
const MOST_PICTURED: usize = 8;

/// Its start, its end and its label.
type Bar = (Millis, Millis, String);

/// `None` where only loops were seen, which the detector's plot shows.
pub fn figure(found: &RecordingFindings) -> Option<Figure> {
    let (once, travel) = (&found.once, &found.travel);
    (!once.all.is_empty() || !travel.meant().is_empty()).then_some(())?;
    let mut lanes: Vec<(String, Vec<Bar>)> = Vec::new();
    for (clip, subject) in (1..=MOST_LOOPS).zip(&found.subjects).filter(|each| each.1.loop_time.is_some()) {
        let bars = found
            .stretches
            .iter()
            .filter(|stretch| stretch.clip == clip)
            .map(|stretch| (stretch.from, stretch.to, String::new()));
        lanes.push((subject.name.clone().unwrap_or(format!("loop {clip}")), bars.collect()));
    }
    let picked = once.actions.first().map_or(&[][..], |action| &action.plays);
    for (name, is_picked) in [("plays once", true), ("also once", false)] {
        let plays = once.all.iter().enumerate().filter(|each| picked.contains(&each.0) == is_picked);
        let bars = plays.map(|(nth, play)| (play.span().0, play.span().1, (nth + 1).to_string()));
        lanes.push((name.into(), bars.collect()));
    }
    for (name, paces) in [("travels", &travel.speed), ("scrolls", &travel.scroll)] {
        let bars =
            paces.iter().map(|pace| (pace.leg.start(), pace.leg.end(), format!("{:.0} px/s", pace.leg.speed.estimate)));
        lanes.push((name.into(), bars.collect()));
    }
    lanes.retain(|lane| !lane.1.is_empty());
    lanes.reverse();

    let times = lanes.iter().flat_map(|lane| &lane.1).flat_map(|bar| [bar.0.seconds(), bar.1.seconds()]);
    let (x, y) =
        (Axis::around("Time in the recording (s)", times), Axis::lanes("", lanes.iter().map(|lane| lane.0.clone())));
    let mut panel = Panel::new(16 + 30 * lanes.len() as u32, x, y);
    for (nth, (_, bars)) in lanes.iter().enumerate() {
        let (lane, colour) = (nth as f64, Style::nth(lanes.len() - 1 - nth).colour);
        for (from, to, label) in bars {
            panel.marks.push(Mark::Area((from.seconds(), lane - 0.35), (to.seconds(), lane + 0.35), colour, 0.35));
            panel.marks.push(Mark::Label(
                (from.seconds().midpoint(to.seconds()), lane),
                label.clone(),
                Side::Centre,
                INK,
            ));
        }
    }
    let others = (0..once.all.len()).filter(|nth| !picked.contains(nth));
    let pictured = picked.iter().copied().chain(others).take(MOST_PICTURED).flat_map(|nth| {
        let play = &once.all[nth];
        let captions =
            [format!("{}. {}", nth + 1, motion::name(play)), format!("{:.0} ms later", play.length.estimate)];
        play.thumbnails.clone().into_iter().zip(captions).map(|(image, caption)| Thumbnail {
            image,
            caption,
            height: 72,
        })
    });
    let pictures =
        if once.all.is_empty() { "" } else { " The pictures are the first and the last of what plays once." };
    let subtitle = format!("{}: {}.{pictures}", found.recording.name, text::count(once.all.len(), "one-shot"));
    Some(Figure {
        pictures: vec![pictured.collect()],
        panels: vec![panel],
        ..Figure::new("Everything that was seen", subtitle)
    })
}
