//! Two recordings of one scene: how far the port drifts, and where it gains or loses time at once.

use crate::analysis::findings::RecordingFindings;
use crate::base::{Bounds, MOST, Millis};
use crate::fit::scene::{self, Moment, Step};
use crate::vision::scene::{AROUND, Matching};

/// Of the moments that seem to come once, this share must agree on one order. Fewer may do so by chance.
const AGREEING: f64 = 0.6;
/// A time this long in which something changes and nothing was matched is named.
const UNMATCHED: Millis = Millis(1000.0);

#[derive(Clone, Debug)]
pub struct Scene {
    /// The port's time over the original's, and in ms how far it has fallen behind. Both leave out the waits.
    pub ratio: Bounds,
    pub drift: Bounds,
    pub departures: Vec<Departure>,
    /// Where one side went on idling for longer, as when a person is slower to press a key.
    pub waits: Vec<Departure>,
    /// Never empty.
    pub moments: Vec<Moment>,
    /// For the original and for the port.
    pub unmatched: [Vec<(Millis, Millis)>; 2],
    /// Most of what changes, on the side that has less, lies between moments that were matched.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Departure {
    pub original: Millis,
    pub port: Millis,
    /// In ms. Below zero, the port gains.
    pub behind: Bounds,
}

impl Scene {
    pub fn new(matching: &Matching, sides: [&RecordingFindings; 2]) -> Option<Self> {
        (matching.agreement >= AGREEING).then_some(())?;
        let moments = Vec::from_iter(matching.anchors.iter().map(|anchor| (anchor.original, anchor.behind())));
        let course = scene::course(&moments, Millis(sides[0].frame.0.max(sides[1].frame.0)))?;
        let on = |side: usize, moment: Moment| moment.0 + moment.1 * side as f64;
        let changing = |side: usize, from: Millis, to: Millis| {
            let times = &matching.changing[side];
            sides[side].frame
                * times.partition_point(|&time| time <= to).saturating_sub(times.partition_point(|&time| time < from))
                    as f64
        };
        // A game that freezes or loads stands still. One that waits for its player goes on with a loop.
        let is_a_wait = |step: &Step| {
            let side = usize::from(step.behind.estimate > 0.0);
            let (found, [from, to]) = (sides[side], step.between.map(|moment| on(side, moment)));
            let idles = found.stretches.iter().any(|stretch| {
                found.subjects[stretch.clip as usize - 1].loop_time.is_some() && stretch.from < to && from < stretch.to
            });
            let times = Vec::from_iter(
                [from]
                    .into_iter()
                    .chain(matching.changing[side].iter().copied().filter(|time| (from..to).contains(time)))
                    .chain([to]),
            );
            let still = times.windows(2).map(|pair| (pair[1] - pair[0]).0).fold(0.0, f64::max) + 2.0 * AROUND.0;
            idles && still < MOST * step.behind.estimate.abs()
        };
        let departure = |step: &Step| {
            let [before, after] = step.between;
            let shared = (after.0 - before.0).0.min((on(1, after) - on(1, before)).0).max(0.0) / 2.0;
            Departure {
                original: (before.0 + Millis(shared)).tidied(),
                port: (on(1, before) + Millis(shared)).tidied(),
                behind: step.behind,
            }
        };
        let (waits, steps): (Vec<Step>, Vec<Step>) = course.steps.into_iter().partition(is_a_wait);
        let drift = waits.iter().fold(course.drift, |drift, wait| drift.less(wait.behind));
        let (first, last) = (moments[0], moments[moments.len() - 1]);
        let span = waits.iter().fold((last.0 - first.0).0, |span, wait| span + wait.behind.estimate.min(0.0));
        let unmatched = [0, 1].map(|side| {
            let ends = [matching.changing[side].first(), matching.changing[side].last()]
                .map(|end| end.copied().unwrap_or_default());
            let times = Vec::from_iter(
                [ends[0]].into_iter().chain(moments.iter().map(|&moment| on(side, moment))).chain([ends[1]]),
            );
            Vec::from_iter(
                times
                    .windows(2)
                    .map(|pair| (pair[0], pair[1]))
                    .filter(|&(from, to)| changing(side, from, to) >= UNMATCHED),
            )
        });
        let is_covered = |side: usize| {
            changing(side, on(side, first), on(side, last)) / sides[side].frame
                >= MOST * matching.changing[side].len() as f64
        };
        Some(Self {
            ratio: Bounds::new(1.0 + drift.low / span, 1.0 + drift.high / span, 1.0 + drift.estimate / span),
            drift,
            departures: steps.iter().map(departure).collect(),
            is_whole: waits.is_empty() && (is_covered(0) || is_covered(1)),
            waits: waits.iter().map(departure).collect(),
            moments,
            unmatched,
        })
    }

    /// When the port shows what the original does at `time`, if that lies within what was matched.
    pub fn in_the_port(&self, time: Millis) -> Option<Millis> {
        let next = self.moments.partition_point(|moment| moment.0 < time);
        let (before, after) = (self.moments.get(next.checked_sub(1)?)?, self.moments.get(next)?);
        Some(time + before.1 + (after.1 - before.1) * ((time - before.0) / (after.0 - before.0)))
    }
}
