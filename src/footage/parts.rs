//! Cuts a video at keyframes, so that a decoder to each core can work without waiting on the others.

use super::excerpt::{Excerpt, Threads, Visitor};
use super::sifting::Sieve;
use super::timeline::Timeline;
use super::video::{self, Start, Video};
use crate::base::{Millis, Result};

/// A shorter part would spend more on opening and seeking than it saves.
const SHORTEST_PART: Millis = Millis(8000.0);
/// Seeking goes back to a keyframe, on average about this far.
const SEEK_BIAS: Millis = Millis(2000.0);
/// Each decoder holds pictures of its own.
const MAX_PARTS: usize = 4;
/// A keyframe after the opening is looked for at so many steps of this length. Encoders put one every 2 to 10 s.
const KEYFRAME_SEARCH: (u32, Millis) = (5, Millis(2000.0));

/// It ends with the picture that the next part starts with, so that the two decoders can be checked on it.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    video: &'a Video<'a>,
    excerpt: Excerpt,
    start: Start,
}

pub fn of<'a>(video: &'a Video, excerpt: Excerpt, wanted: Option<usize>) -> Vec<Part<'a>> {
    let Some((from, to)) = extent(video, excerpt) else { return Vec::new() };
    let count = (((to - from) / SHORTEST_PART) as usize).min(wanted.unwrap_or(video::cores().min(MAX_PARTS)));
    let parts = Part { video, excerpt, start: video.start(excerpt, Threads::One) }.cut(count);
    if parts.len() == count && count > 1 { parts } else { Vec::new() }
}

/// Whether there are such parts hangs on the video alone, and not on the machine.
pub fn opening_and_rest<'a>(video: &'a Video, excerpt: Excerpt, opening: Millis) -> Option<(Part<'a>, Part<'a>)> {
    let (from, to) = extent(video, excerpt)?;
    (to - from >= opening + SHORTEST_PART * 2.0 && video.can_be_sifted()).then_some(())?;
    let whole = Part { video, excerpt, start: video.start(excerpt, Threads::Many) };
    let mut seeks = (1..=KEYFRAME_SEARCH.0).map(|step| from + opening + KEYFRAME_SEARCH.1 * f64::from(step));
    seeks.find_map(|seek| whole.split(seek, opening))
}

fn extent(video: &Video, excerpt: Excerpt) -> Option<(Millis, Millis)> {
    let length = video.seekable_length?;
    Some((excerpt.from.unwrap_or_default(), excerpt.to.filter(|&to| to < length).unwrap_or(length)))
}

impl Part<'_> {
    pub fn read(self, sieve: Option<&dyn Sieve>, visit: &mut Visitor) -> Result<Timeline> {
        self.video.read(self.excerpt, self.start, sieve, visit)
    }

    /// A decoder that leaves pictures out has one thread, so it takes more parts to fill the cores.
    pub fn shared_out(self, is_sifted: bool) -> Vec<Self> {
        let longest = extent(self.video, self.excerpt).map_or(0, |(from, to)| ((to - from) / SHORTEST_PART) as usize);
        self.cut(longest.min(video::cores()).min(if is_sifted { video::MAX_THREADS } else { MAX_PARTS }))
    }

    /// Into `count` of about one length, or fewer where keyframes are too rare.
    fn cut(self, count: usize) -> Vec<Self> {
        let (mut parts, mut rest) = (Vec::new(), self);
        let (from, to) = extent(self.video, self.excerpt).unwrap_or_default();
        for nth in 1..count {
            let seek = from + (to - from) * (nth as f64 / count as f64) + SEEK_BIAS;
            if let Some((part, after)) = rest.split(seek, SHORTEST_PART * 0.5) {
                parts.push(part);
                rest = after;
            }
        }
        parts.push(rest);
        let threads = (video::cores() / parts.len()).clamp(1, video::MAX_THREADS);
        parts.into_iter().map(|part| Self { start: Start { threads, ..part.start }, ..part }).collect()
    }

    /// In two at the keyframe that `seek` lands on, if the first is then longer than `least`.
    fn split(self, seek: Millis, least: Millis) -> Option<(Self, Self)> {
        let (from, to) = extent(self.video, self.excerpt)?;
        let key = Some(self.video.keyframe_before(seek).filter(|&key| from + least < key && key < to)?);
        let start = Start { seek: Some(seek), ..self.start };
        Some((
            Self { excerpt: Excerpt { to: key, ..self.excerpt }, ..self },
            Self { excerpt: Excerpt { from: key, ..self.excerpt }, start, ..self },
        ))
    }
}

impl Timeline {
    /// Carries on with the next part. `None` unless both are flawless and meet on one picture.
    pub fn joined(mut self, next: Self) -> Option<Self> {
        let flawless = |part: &Self| part.warnings.is_empty() && part.stamps.iter().all(|stamp| !stamp.damaged);
        (flawless(&self) && flawless(&next) && self.stamps.last()?.time == next.stamps.first()?.time).then_some(())?;
        next.stamps[1..].iter().try_for_each(|&stamp| self.push(stamp)).ok()?;
        self.left_out.extend(next.left_out);
        Some(self)
    }
}
