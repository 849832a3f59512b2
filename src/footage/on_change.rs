//! Recorders that store a picture only when the screen changes.
//!
//! There a long gap means that nothing happened; in a file that lost pictures it means that nobody looked. The
//! timestamps cannot tell the two apart, but a loop can: only if each change was stored as it happened does the change
//! that ends a long gap come round again on time, to the frame.

use super::cadence::Cadence;
use super::excerpt::{Excerpt, Visitor};
use super::picture::Planar;
use super::survey::{Return, SURVEYED, Survey};
use super::timeline::{Stamp, Timeline};
use crate::base::{Millis, NTSC, Region, Result, mean, median, share, spread};
use rayon::prelude::*;

/// A gap of more frames than this is long. A shorter one could hide only what a loop's own jitter does.
const LONG_GAP: f64 = 2.5;
/// A change is on time to within this many frames: one, and the rounding of two timestamps.
const ON_TIME: f64 = 1.15;
/// The share of changes that must be on time, and of long gaps that they must end. The rest is lag, pauses and cursors.
const NEARLY_ALL: f64 = 0.8;
/// The odds, as a natural logarithm, against a recorder that looked at random finding so many changes on time.
const LEAST_ODDS: f64 = 10.0;
/// No recorder is set to fewer pictures a second than this.
const SLOWEST_RATE: f64 = 3.0;
/// A picture is shown again at most this often, so that a gap of hours is not hours of work.
const MOST_REPEATS: usize = 600;

/// The stretch with the most long gaps, if they take up half of its time.
pub fn sparsest(cadence: &Cadence, frame: Millis) -> Option<Excerpt> {
    let gaps: Vec<Millis> = cadence.times().collect();
    let is_long = |gap: &&Millis| **gap / frame > LONG_GAP;
    let stretches = gaps.windows(gaps.len().clamp(1, SURVEYED - 1)).enumerate();
    let (start, stretch) = stretches.rev().max_by_key(|(_, stretch)| stretch.iter().filter(is_long).count())?;
    let [from, length] = [&gaps[..start], stretch].map(|gaps| Millis(gaps.iter().map(|gap| gap.0).sum()));
    let in_long: f64 = stretch.iter().filter(is_long).map(|gap| gap.0).sum();
    (2.0 * in_long > length.0)
        .then(|| Excerpt { from: Some(from - frame * 0.5), to: Some(from + length + frame * 0.5) })
}

/// Whether the surveyed pictures were stored on change, by a recorder that looked every `frame`.
pub fn is_shown(survey: &Survey, frame: Millis) -> bool {
    let times = PictureTimes(survey.times.iter().map(|&time| time / frame).collect());
    let Some(usual) = median(times.gaps().map(|(_, gap)| gap)) else { return false };
    let is_usual = |picture: usize| (times.gap(picture) - usual).abs() <= ON_TIME;
    let on_time: Vec<usize> = if share(times.gaps().map(|(picture, _)| is_usual(picture))) >= Some(NEARLY_ALL) {
        // A slow recorder has an even rhythm too, and one loop in view may happen to keep step with it. So the whole
        // picture must loop, and never slip by a picture while the rhythm goes on.
        if could_be_a_setting(&Vec::from_iter(times.gaps().map(|(_, gap)| gap)), usual, frame) {
            return false;
        }
        let returns = survey.returns(survey.whole());
        let Some(pictures) = median(returns.iter().filter_map(|it| Some((it.again? - it.picture) as f64))) else {
            return false;
        };
        let slips = |change: &Return| {
            let due = change.picture + pictures as usize;
            due + 1 < times.0.len() && change.again != Some(due) && (change.picture..=due + 1).all(is_usual)
        };
        if returns.iter().any(slips) { Vec::new() } else { times.on_time(&returns) }
    } else {
        survey.tiles().into_par_iter().flat_map_iter(|tile| times.on_time(&survey.returns(tile))).collect()
    };
    let long = times.gaps().filter(|&(_, gap)| gap > LONG_GAP);
    share(long.map(|(picture, _)| on_time.contains(&picture))) >= Some(NEARLY_ALL)
}

/// Whether a recorder could be set to these gaps, in frames: to every so many frames, or to a whole rate. A loop that is
/// nearly in step with it would then leave the same file as one that was stored on change.
fn could_be_a_setting(gaps: &[f64], usual: f64, frame: Millis) -> bool {
    // The first may be only the end of a hold, and the longer ones may be pictures that it lost.
    let gaps = &gaps[1..];
    let kept = Vec::from_iter(gaps.iter().copied().filter(|&gap| gap <= usual + ON_TIME));
    let Some(gap) = mean(kept.iter().copied()) else { return false };
    let fps = (1.0 / (frame * gap).seconds()).round();
    let drift = (gap - Millis(1000.0 / fps) / frame).abs() * kept.len() as f64;
    let lost = (gaps.len() - kept.len()) as f64;
    let is_whole = drift <= ON_TIME * (1.0 + lost).sqrt() + (NTSC - 1.0) * gap * kept.len() as f64;
    fps >= SLOWEST_RATE && (spread(kept) < 0.5 || is_whole)
}

/// Each picture's time, in frames.
struct PictureTimes(Vec<f64>);

impl PictureTimes {
    /// Before `picture`, which is not the first.
    fn gap(&self, picture: usize) -> f64 {
        self.0[picture] - self.0[picture - 1]
    }

    fn gaps(&self) -> impl Iterator<Item = (usize, f64)> {
        (1..self.0.len()).map(|picture| (picture, self.gap(picture)))
    }

    /// The pictures whose changes are a loop apart, if the changes that end long gaps keep time beyond chance.
    fn on_time(&self, returns: &[Return]) -> Vec<usize> {
        let lap = |change: &Return| Some(self.0[change.again?] - self.0[change.picture]);
        let Some(usual) = median(returns.iter().filter_map(lap)) else { return Vec::new() };
        let is_on_time = |change: &&Return| lap(change).is_some_and(|lap| (lap - usual).abs() <= ON_TIME);
        let is_tested = |change: &&Return| {
            self.gap(change.picture) > LONG_GAP && self.0[change.picture] + usual + ON_TIME < self.0[self.0.len() - 1]
        };
        let tested = || returns.iter().filter(is_tested);
        // Seen at some moment of a gap, a change is on time by chance in about two of the gap's frames.
        let odds: f64 = tested().filter(is_on_time).map(|change| (self.gap(change.picture) / 2.0).ln()).sum();
        if odds < LEAST_ODDS || share(tested().map(|change| is_on_time(&change))) < Some(NEARLY_ALL) {
            return Vec::new();
        }
        returns.iter().filter(is_on_time).flat_map(|change| [Some(change.picture), change.again]).flatten().collect()
    }
}

/// Reads a recording that was stored on change as if every `frame` had been, by showing each picture until the next.
pub fn filled(
    frame: Millis,
    visit: &mut Visitor,
    read: impl FnOnce(&mut Visitor) -> Result<Timeline>,
) -> Result<Timeline> {
    let mut held: Option<(Planar, Stamp)> = None;
    let mut shown = Timeline::default();
    let stored = read(&mut |picture, stamp, share| {
        let copy = picture.crop(Region::whole(picture.size), 1);
        if let Some((before, since)) = held.replace((copy, stamp)) {
            for repeat in repeats(since, stamp, frame) {
                shown.push(repeat)?;
                visit(&before.picture(), repeat, share)?;
            }
        }
        shown.push(stamp)?;
        visit(picture, stamp, share)
    })?;
    // Made again, since damage can be found after a picture was handed on.
    let later = stored.stamps.windows(2).flat_map(|pair| repeats(pair[0], pair[1], frame).chain([pair[1]]));
    Ok(Timeline { stamps: stored.stamps.first().copied().into_iter().chain(later).collect(), ..stored })
}

/// Counted back from `next`, so that the last is exactly a frame before it.
fn repeats(since: Stamp, next: Stamp, frame: Millis) -> impl Iterator<Item = Stamp> {
    let frames = (((next.time - since.time) / frame).round() as usize).min(MOST_REPEATS);
    let damaged = since.damaged || next.damaged;
    (1..frames).rev().map(move |back| Stamp {
        time: next.time - frame * back as f64,
        key: false,
        damaged,
        resized: false,
    })
}
