//! Decodes a video in order, stamping each picture with its own time and noting damage.

use super::cadence::{GivenRate, Medium};
use super::container::{Container, undecodable};
use super::converter::Converter;
use super::excerpt::{Excerpt, Threads, Visitor};
use super::frames::{Arrival, Frames};
use super::limits::{check_count, check_size};
use super::orientation::Orientation;
use super::timeline::{REORDER_DEPTH, Stamp, Timeline};
use crate::base::{Error, Millis, Rate, Result};
use ffmpeg_next::frame;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// Some containers seek to a packet rather than to a keyframe, so start this much early.
const SEEK_LEAD: Millis = Millis(10_000.0);
/// The others go by when a keyframe is decoded, which may be this long before it is shown.
const EXACT_SEEK_LEAD: Millis = Millis(500.0);
/// A file may declare this much more than it holds without being cut short.
const LENGTH_SLACK: Millis = Millis(500.0);
/// Each thread holds pictures of its own, and more than this buy little.
const MAX_THREADS: usize = 8;

/// Pixels that are said to be wider or taller than this many times square are a fault of the file's.
const MOST_STRETCH: f64 = 4.0;

pub struct Video<'a> {
    path: &'a Path,
    overrule: Option<GivenRate>,
    /// Once a reading has met joined segments, later ones use one thread, which takes them for no damage.
    has_joins: AtomicBool,
    /// The first picture's timestamp.
    origin: i64,
    /// The length of one unit of the timestamps.
    unit: Millis,
    /// The pictures that the header declares, and the time that they take.
    declared: (f64, Option<Millis>),
    /// Given only where seeking is exact.
    pub seekable_length: Option<Millis>,
    /// With its pixels made square.
    pub size: [u32; 2],
    stored_size: [u32; 2],
    pub orientation: Orientation,
    pub declared_frame: Millis,
}

/// Its time, and one to `seek` to that leads to it.
#[derive(Clone, Copy)]
pub struct Keyframe {
    pub time: Millis,
    pub seek: Millis,
}

impl<'a> Video<'a> {
    /// Decodes the first picture, whose size and timestamp all the others are held to.
    pub fn open(path: &'a Path, fps: Option<Rate>) -> Result<Self> {
        let (mut frames, mut frame) = (Frames::open(path, 1)?, frame::Video::empty());
        frames.next(&mut frame).ok_or_else(|| undecodable("no picture in it decodes"))?;
        let container = &frames.container;
        if container.is_bare() && fps.is_none() {
            let cause = "it is a bare stream, which carries no timestamps";
            return Err(Error::bad_option(cause, "give the capture rate, as in --fps 60"));
        }
        let stretch = container.pixel_shape().unwrap_or(frame.aspect_ratio().into());
        // Browsers show an animation file's pixels square, whatever it says.
        let stretch = Some(stretch).filter(|_| container.medium() == Medium::Film);
        let stretch = stretch.filter(|stretch| (1.0 / MOST_STRETCH..=MOST_STRETCH).contains(stretch)).unwrap_or(1.0);
        let size = [(f64::from(frame.width()) * stretch).round().max(1.0) as u32, frame.height()];
        check_size(size)?;
        Ok(Self {
            path,
            overrule: None,
            has_joins: AtomicBool::new(false),
            origin: frame.timestamp().unwrap_or(0),
            unit: container.unit(),
            declared: (container.declared_count(), container.declared_length()),
            seekable_length: container.declared_length().filter(|_| fps.is_none() && container.seeks_exactly()),
            size,
            stored_size: [frame.width(), frame.height()],
            orientation: container.orientation(),
            declared_frame: container.declared_frame(),
        })
    }

    pub fn overruled(self, overrule: Option<GivenRate>) -> Self {
        Self { overrule, ..self }
    }

    /// Refuses an excerpt that by the file's own account has too many pictures.
    pub fn check_declared(&self, Excerpt { from, to }: Excerpt) -> Result<()> {
        let (count, length) = self.declared;
        let length = self.overrule.map(|overrule| overrule.rate.frame() * count).or(length);
        let length = length.unwrap_or(self.declared_frame * count);
        let wanted = to.filter(|&to| to < length).unwrap_or(length) - from.unwrap_or_default();
        check_count(count * (wanted / length))
    }

    fn time_of(&self, timestamp: i64) -> Millis {
        self.unit * timestamp.saturating_sub(self.origin) as f64
    }

    fn on_its_own_clock(&self, time: Millis) -> Millis {
        self.unit * self.origin as f64 + time
    }

    /// The time of the keyframe that a seek to `time` lands on, if it lands on one.
    pub fn keyframe_before(&self, time: Millis) -> Option<Millis> {
        let (mut frames, mut frame) = (Frames::open(self.path, 1).ok()?, frame::Video::empty());
        frames.seek(self.on_its_own_clock(time));
        (!frames.next(&mut frame)?.faulty && frame.is_key()).then_some(self.time_of(frame.timestamp()?))
    }

    /// The latest time up to `time` from which a reading decodes next to nothing in vain.
    pub fn cheap_start(&self, time: Millis) -> Option<Millis> {
        Some(self.keyframe_before(time - EXACT_SEEK_LEAD)? + EXACT_SEEK_LEAD)
    }

    /// The keyframe that a seek to each of `times` leads to, until one leads to none. Nothing is decoded.
    pub fn keyframes(&self, times: impl Iterator<Item = Millis>) -> Option<impl Iterator<Item = Keyframe>> {
        let mut container = Container::open(self.path).ok()?;
        Some(times.map_while(move |seek| {
            container.seek(self.on_its_own_clock(seek));
            let key = container.next_packet().filter(|each| each.0.is_key())?.0.pts()?;
            Some(Keyframe { time: self.time_of(key), seek })
        }))
    }

    pub fn seek_for(&self, excerpt: Excerpt) -> Option<Millis> {
        // With --fps a picture's time is its index, which only reading from the start can tell.
        let lead = if self.seekable_length.is_some() { EXACT_SEEK_LEAD } else { SEEK_LEAD };
        let seek = excerpt.from.filter(|&from| from > lead && self.overrule.is_none()).map(|from| from - lead);
        // Without an index, a seek may land after the last keyframe there is, or on none.
        let lands = |&seek: &Millis| {
            self.seekable_length.is_some() || self.keyframe_before(seek).is_some_and(|key| key <= seek + SEEK_LEAD)
        };
        seek.filter(lands)
    }

    pub fn frames(&self, threads: usize) -> Result<Frames> {
        Frames::open(self.path, threads)
    }

    pub fn read(&self, excerpt: Excerpt, threads: Threads, visit: &mut Visitor) -> Result<Timeline> {
        let is_shared = threads != Threads::One && !self.has_joins.load(Ordering::Relaxed);
        let mut frames = self.frames(if is_shared { decoders() } else { 1 })?;
        self.read_from(&mut frames, excerpt, self.seek_for(excerpt), visit).map(|timeline| self.with_rounding(timeline))
    }

    pub fn read_from(
        &self,
        frames: &mut Frames,
        excerpt: Excerpt,
        seek: Option<Millis>,
        visit: &mut Visitor,
    ) -> Result<Timeline> {
        let declared_frame = self.overrule.map_or(self.declared_frame, |overrule| overrule.rate.frame());
        let from = excerpt.from.unwrap_or_default();
        if let Some(seek) = seek {
            frames.seek(self.on_its_own_clock(seek));
        }
        let length = excerpt.to.or(frames.container.declared_length()).map_or(f64::INFINITY, |end| (end - from).0);

        let (mut timeline, mut last_stamp) = (Timeline::default(), None::<i64>);
        let mut converter = Converter::new(self.size, frames.container.medium() != Medium::Film);
        let (mut index, mut last, mut shift) = (0.0, None::<Millis>, Millis(0.0));
        let (mut damaged, mut was_key, mut size) = (false, true, self.stored_size);
        let came_to_the_end = frames.each(|frame, Arrival { timestamp, key, faulty }| {
            let expected = last.map_or(Millis(0.0), |last| last + declared_frame);
            let stamps = std::mem::replace(&mut last_stamp, timestamp).zip(timestamp);
            if let Some((overrule, (before, now))) = self.overrule.zip(stamps) {
                index += overrule.frames_in(now.saturating_sub(before)) - 1.0;
            }
            let mut time = match (self.overrule, timestamp) {
                (Some(_), _) => declared_frame * index,
                (None, Some(stamp)) => self.time_of(stamp) + shift,
                (None, None) => expected,
            };
            index += 1.0;
            let joined = last.is_some_and(|last| time < last - LENGTH_SLACK);
            if joined {
                (shift, time) = (shift + expected - time, expected);
            } else if last.is_some_and(|last| time <= last) {
                return Ok(true); // It is never on screen.
            }
            last = Some(time);
            damaged = faulty || (damaged && !key);
            let key = !std::mem::replace(&mut was_key, key) && key;
            if time < from {
                return Ok(true);
            }
            if excerpt.to.is_some_and(|to| time > to) {
                return Ok(false);
            }
            if faulty {
                let shown_earlier = timeline.stamps.iter_mut().rev().take(REORDER_DEPTH);
                shown_earlier.for_each(|stamp| stamp.damaged = true);
            }
            let resized = std::mem::replace(&mut size, [frame.width(), frame.height()]) != size;
            if resized && timeline.warnings.is_empty() {
                let ([width, height], at) = (size, time.seconds());
                timeline.warnings.push(format!(
                "The picture size changes to {width} x {height} at {at:.1} s; each part is measured by itself, scaled to the first size."
            ));
            }
            let stamp = Stamp { time, key, damaged: damaged || joined, resized };
            timeline.push(stamp)?;
            let field = frame.is_interlaced().then(|| first_field(frame));
            visit(&converter.picture(field.as_ref().unwrap_or(frame))?, stamp, (time - from).0 / length)?;
            Ok(excerpt.to != Some(time))
        });
        self.has_joins.fetch_or(frames.met_a_join, Ordering::Relaxed);
        if came_to_the_end?
            && frames.container.unread() > LENGTH_SLACK
            && let Some((last, declared)) = last.zip(frames.container.declared_length())
            && declared - last > LENGTH_SLACK
        {
            let (end, declared) = (last.seconds(), declared.seconds());
            timeline.warnings.push(format!(
                "The file is cut short: it stops at {end:.1} s of {declared:.1} s. What decodes was used."
            ));
        }
        Ok(timeline)
    }

    /// Coarse timestamps that still tick evenly (25 FPS in a GIF, any AVI) are exact. Uneven ones were rounded.
    pub fn with_rounding(&self, mut timeline: Timeline) -> Timeline {
        let unit = self.unit;
        let gaps: Vec<f64> =
            timeline.stamps.windows(2).map(|pair| ((pair[1].time - pair[0].time) / unit).round()).collect();
        let uneven = gaps.windows(2).filter(|pair| pair[0] != pair[1]).count() * 20 > gaps.len();
        if unit.0 > 1.01 && uneven && self.overrule.is_none() {
            timeline.rounding = unit;
        }
        timeline
    }
}

/// An interlaced picture weaves two moments together. The lines of the later one are drawn over with those of the earlier.
fn first_field(woven: &frame::Video) -> frame::Video {
    let mut field = woven.clone();
    for plane in 0..field.planes() {
        let stride = field.stride(plane);
        for (top, bottom) in field.data_mut(plane).chunks_exact_mut(2 * stride).map(|pair| pair.split_at_mut(stride)) {
            if woven.is_top_first() { bottom.copy_from_slice(top) } else { top.copy_from_slice(bottom) }
        }
    }
    field
}

/// How many threads decode at once.
pub fn decoders() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}
