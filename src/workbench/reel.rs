//! One clip's pictures by time, from tickfit's own decoder. It stays open, so that a step costs one picture.

use crate::base::{Error, Millis, Region, Result};
use crate::footage::Footage;
use crate::footage::excerpt::{Excerpt, Threads};
use crate::footage::orientation::Orientation;
use crate::footage::picture::Planar;
use crate::job::recording::Recording;
use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};

/// So many bytes of the latest pictures are kept, to step back through.
const KEPT_BYTES: usize = 128 << 20;
/// A reading starts this long before the time wanted, and goes on to a time up to the second ahead.
const LEAD: Millis = Millis(500.0);
const FURTHEST: Millis = Millis(2500.0);
/// Times are rounded to a microsecond on their way to the page and back.
const HAIR: Millis = Millis(0.01);

pub struct Reel {
    recording: Recording,
    reading: Mutex<Reading>,
}

#[derive(Default)]
struct Reading {
    from: Millis,
    /// `None` once it has ended.
    coming: Option<Receiver<Result<(Millis, Planar)>>>,
    kept: VecDeque<(Millis, Planar)>,
    /// Some have been dropped from the front.
    has_dropped: bool,
}

impl Reel {
    pub fn new(recording: Recording) -> Self {
        Self { recording, reading: Mutex::default() }
    }

    /// The picture on screen at `time`: the times of the one before, itself and the one after, then its width and height, all
    /// as little-endian doubles; and then its planes. At either end, the neighbour's time is its own.
    pub fn picture(&self, time: Millis) -> Result<Vec<u8>> {
        let (mut reading, time) = (self.reading.lock().map_err(Error::internal)?, Millis(time.0.max(0.0)) + HAIR);
        let mut lead = LEAD;
        loop {
            let is_ahead = reading.kept.back().is_none_or(|last| time - last.0 > FURTHEST && reading.coming.is_some());
            if is_ahead || !reading.has_one_before(time) {
                *reading = self.read_from(Millis((time - lead).0.max(0.0)));
                // A picture may stay for long, and the time may lie past the end.
                lead = lead * 4.0;
            }
            let outcome = reading.wind_past(time);
            if reading.from.0 == 0.0 && !reading.has_dropped || reading.has_one_before(time) {
                outcome?;
                break;
            }
        }
        let at = reading.kept.partition_point(|kept| kept.0 <= time).saturating_sub(1);
        let (own, picture) = reading.kept.get(at).ok_or_else(|| Error::internal("a recording has no picture"))?;
        let [before, after] = [at.saturating_sub(1), at + 1].map(|at| reading.kept.get(at).map_or(own, |kept| &kept.0));
        let head =
            [before.tidied().0, own.tidied().0, after.tidied().0, picture.size[0].into(), picture.size[1].into()];
        Ok([head.map(f64::to_le_bytes).as_flattened(), &picture.bytes].concat())
    }

    fn read_from(&self, from: Millis) -> Reading {
        let ((sender, coming), Recording { path, settings, .. }) = (sync_channel(1), self.recording.clone());
        std::thread::spawn(move || {
            let read = Footage::open(&path, settings.fps).and_then(|footage| {
                footage.read(Excerpt { from: Some(from), to: None }, Threads::Many, &mut |picture, stamp, _| {
                    let stored = picture.crop(Region::whole(picture.size), 1);
                    let shown = if footage.orientation == Orientation::NONE {
                        stored
                    } else {
                        Planar::from_rgb(&footage.orientation.show(stored.to_rgb()))
                    };
                    sender.send(Ok((stamp.time, shown))).map_err(Error::internal)
                })
            });
            let _ = read.map_err(|error| sender.send(Err(error)));
        });
        Reading { from, coming: Some(coming), ..Reading::default() }
    }
}

impl Reading {
    /// Whether the picture at `time` and the one before it are kept or to come, or it is the first of all.
    fn has_one_before(&self, time: Millis) -> bool {
        self.from.0 == 0.0 && !self.has_dropped || self.kept.get(1).is_some_and(|second| second.0 <= time)
    }

    fn wind_past(&mut self, time: Millis) -> Result<()> {
        while self.kept.back().is_none_or(|last| last.0 <= time) {
            let Some(next) = self.coming.as_ref().and_then(|coming| coming.recv().ok()) else {
                self.coming = None;
                break;
            };
            let next = next?;
            if self.kept.len() >= (KEPT_BYTES / next.1.bytes.len()).max(4) {
                self.kept.pop_front();
                self.has_dropped = true;
            }
            self.kept.push_back(next);
        }
        Ok(())
    }
}
