//! Decodes a video in order, stamping each picture with its own time and noting damage.

use super::cadence::{GivenRate, Medium};
use super::container::undecodable;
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

/// Where a decoder starts, and with how many threads.
#[derive(Clone, Copy)]
pub struct Start {
    pub seek: Option<Millis>,
    pub threads: usize,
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

    /// The time of the keyframe that a seek to `time` lands on, if it lands on one.
    pub fn keyframe_before(&self, time: Millis) -> Option<Millis> {
        let (mut frames, mut frame) = (Frames::open(self.path, 1).ok()?, frame::Video::empty());
        let unit = frames.container.unit();
        frames.container.seek(unit * self.origin as f64 + time);
        (!frames.next(&mut frame)?.faulty && frame.is_key())
            .then_some(unit * frame.timestamp()?.saturating_sub(self.origin) as f64)
    }

    /// The latest time up to `time` from which a reading decodes next to nothing in vain.
    pub fn cheap_start(&self, time: Millis) -> Option<Millis> {
        Some(self.keyframe_before(time - EXACT_SEEK_LEAD)? + EXACT_SEEK_LEAD)
    }

    pub fn start(&self, excerpt: Excerpt, threads: Threads) -> Start {
        // With --fps a picture's time is its index, which only reading from the start can tell.
        let lead = if self.seekable_length.is_some() { EXACT_SEEK_LEAD } else { SEEK_LEAD };
        let seek = excerpt.from.filter(|&from| from > lead && self.overrule.is_none()).map(|from| from - lead);
        // Without an index, a seek may land after the last keyframe there is, or on none.
        let lands = |&seek: &Millis| {
            self.seekable_length.is_some() || self.keyframe_before(seek).is_some_and(|key| key <= seek + SEEK_LEAD)
        };
        let seek = seek.filter(lands);
        let is_shared = threads == Threads::Many && cores() > 1 && !self.has_joins.load(Ordering::Relaxed);
        // A thread more than the cores keeps them busy while one waits for a reference picture.
        Start { seek, threads: if is_shared { (cores() + 1).min(MAX_THREADS) } else { 1 } }
    }

    pub fn read(&self, excerpt: Excerpt, start: Start, visit: &mut Visitor) -> Result<Timeline> {
        let mut frames = Frames::open(self.path, start.threads)?;
        let unit = frames.container.unit();
        let declared_frame = self.overrule.map_or(self.declared_frame, |overrule| overrule.rate.frame());
        let from = excerpt.from.unwrap_or_default();
        if let Some(seek) = start.seek {
            frames.container.seek(unit * self.origin as f64 + seek);
        }
        let length = excerpt.to.or(frames.container.declared_length()).map_or(f64::INFINITY, |end| (end - from).0);

        let (mut timeline, mut last_stamp) = (Timeline::default(), None::<i64>);
        let mut converter = Converter::new(self.size, frames.container.medium() != Medium::Film);
        let mut frame = frame::Video::empty();
        let (mut index, mut last, mut shift) = (0.0, None::<Millis>, Millis(0.0));
        let (mut damaged, mut was_key, mut size) = (false, true, self.stored_size);
        while let Some(Arrival { timestamp, key, faulty }) = frames.next(&mut frame) {
            self.has_joins.fetch_or(frames.met_a_join, Ordering::Relaxed);
            let expected = last.map_or(Millis(0.0), |last| last + declared_frame);
            let stamps = std::mem::replace(&mut last_stamp, timestamp).zip(timestamp);
            if let Some((overrule, (before, now))) = self.overrule.zip(stamps) {
                index += overrule.frames_in(now.saturating_sub(before)) - 1.0;
            }
            let mut time = match (self.overrule, timestamp) {
                (Some(_), _) => declared_frame * index,
                (None, Some(stamp)) => unit * stamp.saturating_sub(self.origin) as f64 + shift,
                (None, None) => expected,
            };
            index += 1.0;
            let joined = last.is_some_and(|last| time < last - LENGTH_SLACK);
            if joined {
                (shift, time) = (shift + expected - time, expected);
            } else if last.is_some_and(|last| time <= last) {
                continue; // It is never on screen.
            }
            last = Some(time);
            damaged = faulty || (damaged && !key);
            let key = !std::mem::replace(&mut was_key, key) && key;
            if time < from {
                continue;
            }
            if excerpt.to.is_some_and(|to| time > to) {
                return Ok(self.with_rounding(timeline, unit));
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
            let field = frame.is_interlaced().then(|| first_field(&frame));
            visit(&converter.picture(field.as_ref().unwrap_or(&frame))?, stamp, (time - from).0 / length)?;
        }
        if let (true, Some(last), Some(declared)) =
            (frames.container.unread() > LENGTH_SLACK, last, frames.container.declared_length())
            && declared - last > LENGTH_SLACK
        {
            let (end, declared) = (last.seconds(), declared.seconds());
            timeline.warnings.push(format!(
                "The file is cut short: it stops at {end:.1} s of {declared:.1} s. What decodes was used."
            ));
        }
        Ok(self.with_rounding(timeline, unit))
    }

    /// Coarse timestamps that still tick evenly (25 FPS in a GIF, any AVI) are exact. Uneven ones were rounded.
    fn with_rounding(&self, mut timeline: Timeline, unit: Millis) -> Timeline {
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

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
