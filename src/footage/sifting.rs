//! Decodes only the pictures that can matter.
//!
//! A picture that no other is decoded from is stored after both of its neighbours. So pictures are taken from the
//! decoder in the order that they are stored, looked at, and put in the order of showing here.

use super::container::Condition;
use super::converter::Converter;
use super::frames::{Arrival, Frames};
use super::h264;
use super::picture::Picture;
use crate::base::{Error, Millis, Result};
use ffmpeg_next::format::Pixel;
use ffmpeg_next::{Packet, codec, frame};
use std::collections::{BTreeMap, VecDeque};

/// A picture is stored at most this many places from where it is shown: 16 B-frames and their reference.
const REORDERING: usize = 17;
/// So many packets from the start show whether an encoder makes pictures that can be left out.
const TRIED: usize = 120;

/// Knows a loop of poses well enough to say where nothing can have happened.
pub trait Sieve: Sync {
    /// The pose that `picture` shows beyond doubt.
    fn pose(&self, picture: &Picture) -> Option<u16>;
    /// Whether `pose` must have stayed between two pictures that show it `apart`, the later at most `age` after it came.
    fn has_stayed(&self, pose: u16, apart: Millis, age: Millis) -> bool;
}

pub(super) fn is_possible(mut frames: Frames) -> bool {
    let is_plain = frames.decoder.id() == codec::Id::H264
        && frames.next(&mut frame::Video::empty()).is_some()
        && matches!(frames.decoder.format(), Pixel::YUV420P | Pixel::YUVJ420P);
    let mut latest = None;
    is_plain
        && std::iter::from_fn(|| frames.container.next_packet()).take(TRIED).any(|(packet, _)| {
            latest = latest.max(packet.pts());
            packet.pts() < latest && packet.data().is_some_and(h264::is_disposable)
        })
}

struct Decoded {
    frame: frame::Video,
    pose: Option<u16>,
    faulty: bool,
}

/// What the pictures up to `timestamp` say of the pose on screen.
#[derive(Clone, Copy, Default)]
struct OnScreen {
    timestamp: i64,
    pose: Option<u16>,
    /// The last picture before it came. A keyframe forgets this, so that it does not matter where a reading began.
    since: Option<i64>,
}

impl OnScreen {
    fn then(self, timestamp: i64, next: &Decoded) -> Self {
        let since = if next.pose == self.pose { self.since } else { Some(self.timestamp) };
        Self { timestamp, pose: next.pose, since: since.filter(|_| !next.frame.is_key()) }
    }
}

pub(super) struct Sifter<'a> {
    sieve: &'a dyn Sieve,
    converter: Converter,
    ahead: VecDeque<(Packet, Condition)>,
    /// Pictures that are not shown yet, by their timestamps. `None` is one that is left out.
    waiting: BTreeMap<i64, Option<Decoded>>,
    shown: OnScreen,
    /// The keyframe that the reading began on. What is shown before it may hang on pictures that were never read.
    first: Option<i64>,
}

impl<'a> Sifter<'a> {
    pub fn new(sieve: &'a dyn Sieve, size: [u32; 2]) -> Self {
        let (converter, ahead, waiting) = (Converter::new(size, false), VecDeque::new(), BTreeMap::new());
        Self { sieve, converter, ahead, waiting, shown: OnScreen::default(), first: None }
    }

    /// Fills `frame`, or leaves it as it is for a picture that is left out. A stream that does not behave is an error.
    pub fn next(&mut self, frames: &mut Frames, frame: &mut frame::Video) -> Result<Option<Arrival>> {
        loop {
            let wanted = REORDERING - self.ahead.len();
            self.ahead.extend(std::iter::from_fn(|| frames.container.next_packet()).take(wanted));
            let is_due = |due: i64| self.ahead.iter().all(|(packet, _)| packet.pts() > Some(due));
            if let Some(due) = self.waiting.first_entry().filter(|entry| is_due(*entry.key())) {
                let (timestamp, decoded) = due.remove_entry();
                let arrival = Arrival { timestamp: Some(timestamp), key: false, faulty: false, left_out: true };
                let Some(decoded) = decoded else { return Ok(Some(arrival)) };
                self.shown = self.shown.then(timestamp, &decoded);
                *frame = decoded.frame;
                return Ok(Some(Arrival { key: frame.is_key(), faulty: decoded.faulty, left_out: false, ..arrival }));
            }
            let Some((packet, condition)) = self.ahead.pop_front() else { return Ok(None) };
            self.take_in(frames, &packet, condition)
                .ok_or_else(|| Error::internal("a video's pictures did not come one to a packet, each in its turn"))?;
        }
    }

    fn take_in(&mut self, frames: &mut Frames, packet: &Packet, condition: Condition) -> Option<()> {
        let timestamp = packet.pts()?;
        let first = *self.first.get_or_insert(timestamp);
        if timestamp < first && self.shown.timestamp <= first {
            return Some(());
        }
        (timestamp == first || timestamp > self.shown.timestamp).then_some(())?;
        let is_sound = condition == Condition::Sound;
        let is_spare = is_sound && h264::is_disposable(packet.data()?) && self.is_mid_stay(timestamp, frames);
        let decoded = if is_spare { None } else { Some(self.decode(frames, packet, is_sound)?) };
        (self.waiting.insert(timestamp, decoded).is_none() && self.waiting.len() <= 2 * REORDERING).then_some(())
    }

    fn is_mid_stay(&self, timestamp: i64, frames: &Frames) -> bool {
        let mut decoded = self.waiting.iter().filter_map(|(&at, decoded)| Some((at, decoded.as_ref()?)));
        let before = decoded.clone().take_while(|&(at, _)| at < timestamp);
        let earlier = before.fold(self.shown, |stay, (at, decoded)| stay.then(at, decoded));
        let Some((later, next)) = decoded.find(|&(at, _)| at > timestamp) else { return false };
        let until_later = |from: i64| frames.container.unit() * later.saturating_sub(from) as f64;
        earlier.pose.zip(earlier.since).is_some_and(|(pose, since)| {
            next.pose == Some(pose) && self.sieve.has_stayed(pose, until_later(earlier.timestamp), until_later(since))
        })
    }

    fn decode(&mut self, frames: &mut Frames, packet: &Packet, is_sound: bool) -> Option<Decoded> {
        let (decoder, mut frame) = (&mut frames.decoder, frame::Video::empty());
        decoder.send_packet(packet).ok()?;
        if decoder.receive_frame(&mut frame).is_err() {
            decoder.send_packet(&Packet::copy(&h264::END_OF_SEQUENCE)).ok()?;
            decoder.receive_frame(&mut frame).ok()?;
        }
        (frame.pts() == packet.pts()).then_some(())?;
        let pose = self.sieve.pose(&self.converter.picture(&frame).ok()?);
        Some(Decoded { faulty: !is_sound || frame.is_corrupt() || frame.has_decode_errors(), frame, pose })
    }
}
