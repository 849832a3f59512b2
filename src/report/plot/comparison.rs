//! An original and a port on one time axis, and how far they drift apart.

use super::figure::{
    ALERT, Axis, BAND, DASHED, Figure, INK, Key, MUTED, Mark, Marker, Panel, Point, SOLID, Side, Style,
};
use crate::analysis::compare::align::Pair;
use crate::analysis::compare::cycle::LoopSeen;
use crate::analysis::compare::loops::Loops;
use crate::base::Bounds;

/// The timelines show about this many of the original's steps: enough to see a pattern, and few enough to label.
const STEPS_SHOWN: usize = 14;

/// A block narrower than this share of the axis has no room for its number.
const NARROWEST_LABELLED: f64 = 0.035;

const SHADES: [f64; 2] = [0.3, 0.65];
const DIFFERS: f64 = 0.35;

pub fn figure(headline: &str, [original, port]: [&str; 2], loops: &Loops, ratio: Bounds) -> Figure {
    let mut figure = Figure::new(headline, format!("Original: {original}. Port: {port}."));
    let seen = Style::nth(0);
    figure.legend.push(("A pose, with its number".into(), Key::Area(BAND, SHADES[1])));
    if loops.alignment.pairs.iter().any(|pair| pair.differs()) {
        figure.legend.push(("A pose that differs".into(), Key::Marker(flag())));
    }
    figure.legend.push(("The same change on both sides".into(), Key::Marker(seen)));
    figure.legend.push(("What the ratio's bounds predict".into(), Key::Line(Style::thin(INK, DASHED))));
    figure.panels = vec![timelines(loops), drift(loops, ratio, seen)];
    figure
}

fn flag() -> Style {
    Style::thin(ALERT, SOLID).with_marker(Marker::Diamond)
}

/// One pose's stay. Times are in seconds from the side's start.
struct Block {
    from: f64,
    to: f64,
    pose: Option<u32>,
    /// Its place in the alignment.
    pair: usize,
}

/// The stays from step `start` on. `step_of` picks this side out of a pair.
fn blocks(cycle: &LoopSeen, start: u64, pairs: &[Pair], step_of: fn(&Pair) -> Option<usize>) -> Vec<Block> {
    let changes = &cycle.changes[cycle.changes.partition_point(|change| change.step < start)..];
    let block = |ends: &[crate::timing::Change]| {
        let step = (ends[0].step % cycle.stays.len() as u64) as usize;
        let [from, to] = [ends[0], ends[1]].map(|change| (change.time - changes[0].time).seconds());
        Some(Block { from, to, pose: ends[0].pose, pair: pairs.iter().position(|pair| step_of(pair) == Some(step))? })
    };
    // A port with far shorter poses needs more of them to fill the same time.
    changes.windows(2).take(20 * STEPS_SHOWN).filter_map(block).collect()
}

fn timelines(loops: &Loops) -> Panel {
    let (pairs, [original_start, port_start]) = (&loops.alignment.pairs, loops.start().unwrap_or_default());
    let original = blocks(&loops.original, original_start, pairs, |pair| pair.original);
    let port = blocks(&loops.port, port_start, pairs, |pair| pair.port);
    let end = original.iter().take(STEPS_SHOWN).next_back().map_or(1.0, |block| block.to);

    let lanes = Axis::lanes("", ["Port", "Original"].map(String::from));
    let mut panel = Panel::new(150, Axis::spanning("Seconds from the first matching pose", [0.0, end]), lanes);
    panel.heading = "The two timelines".into();
    for (lane, blocks) in [(1.0, &original), (0.0, &port)] {
        for block in blocks.iter().take_while(|block| block.from < end) {
            let (to, differs) = (block.to.min(end), pairs[block.pair].differs());
            let middle = (block.from + to) / 2.0;
            let (colour, opacity) = if differs { (ALERT, DIFFERS) } else { (BAND, SHADES[block.pair % 2]) };
            panel.marks.push(Mark::Area((block.from, lane - 0.25), (to, lane + 0.25), colour, opacity));
            panel.marks.push(Mark::Line(
                vec![(block.from, lane - 0.25), (block.from, lane + 0.25)],
                Style::thin(MUTED, SOLID),
            ));
            if differs {
                panel.marks.push(Mark::Points(vec![(middle, lane + if lane > 0.0 { 0.36 } else { -0.36 })], flag()));
            }
            if let Some(pose) = block.pose.filter(|_| to - block.from > NARROWEST_LABELLED * end) {
                panel.marks.push(Mark::Label((middle, lane), pose.to_string(), Side::Centre, INK));
            }
        }
    }
    let links = loops.drift().into_iter().map(|(time, lag)| (time.seconds(), (time + lag).seconds()));
    for (original, port) in links.take_while(|&(original, _)| original <= end) {
        panel.marks.push(Mark::Line(vec![(original, 0.75), (port, 0.25)], Style::thin(MUTED, SOLID)));
    }
    panel
}

fn drift(loops: &Loops, ratio: Bounds, style: Style) -> Panel {
    let points: Vec<Point> = loops.drift().into_iter().map(|(time, lag)| (time.seconds(), lag.0)).collect();
    let end = points.last().map_or(1.0, |point| point.0);
    let reach = [ratio.low, ratio.high].map(|ratio| (ratio - 1.0) * end * 1000.0);
    let x = Axis::around("Seconds into the original", [0.0, end]);
    let y = Axis::around("Port later by (ms)", points.iter().map(|point| point.1).chain(reach).chain([0.0]));

    let mut panel = Panel::new(260, x, y);
    panel.heading = "Drift".into();
    panel.marks.push(Mark::Line(vec![(0.0, 0.0), (end, 0.0)], Style::thin(MUTED, SOLID)));
    panel.marks.extend(reach.map(|lag| Mark::Line(vec![(0.0, 0.0), (end, lag)], Style::thin(INK, DASHED))));
    panel.marks.push(Mark::Points(points, style));
    panel
}
