//! A video's pictures as its decoder hands them out, with what went wrong on the way.

use super::container::{Condition, Container};
use crate::base::{Millis, Result};
use ffmpeg_next::{self as ffmpeg, decoder, frame};
use std::path::Path;
use std::sync::mpsc;

/// Bounds the work spent on a stream in which nothing decodes.
const MAX_FAULTS_IN_A_ROW: u32 = 2000;
/// A decoder's threads work only on the packets that they have been given, so it is kept so many pictures ahead.
const AHEAD: usize = 3;

/// The next picture to be shown.
pub struct Arrival {
    pub timestamp: Option<i64>,
    pub key: bool,
    /// Something went wrong since the one before.
    pub faulty: bool,
}

pub struct Frames {
    pub container: Container,
    decoder: decoder::Video,
    threads: usize,
    drained: bool,
    pub met_a_join: bool,
    /// Timestamps of packets that the container marked as corrupt and that have not been shown yet.
    corrupt: Vec<i64>,
}

impl Frames {
    pub fn open(path: &Path, threads: usize) -> Result<Self> {
        let container = Container::open(path)?;
        Ok(Self {
            decoder: container.decoder(threads)?,
            container,
            threads,
            drained: false,
            met_a_join: false,
            corrupt: Vec::new(),
        })
    }

    /// To a keyframe at or before `time`, on the stream's own clock.
    pub fn seek(&mut self, time: Millis) {
        self.container.seek(time);
        self.decoder.flush();
        (self.drained, self.corrupt) = (false, Vec::new());
    }

    /// Hands each picture to `take`, for as long as that says to go on. Returns whether it took them all.
    pub fn each(&mut self, mut take: impl FnMut(&frame::Video, Arrival) -> Result<bool>) -> Result<bool> {
        let is_shared = self.threads > 1;
        let mut all = std::iter::from_fn(|| {
            let mut frame = frame::Video::empty();
            self.next(&mut frame).map(|arrival| (frame, arrival))
        });
        let mut hand_on = |all: &mut dyn Iterator<Item = (frame::Video, Arrival)>| {
            for (frame, arrival) in all {
                if !take(&frame, arrival)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        if !is_shared {
            return hand_on(&mut all);
        }
        std::thread::scope(|threads| {
            let (sender, receiver) = mpsc::sync_channel(AHEAD);
            threads.spawn(move || all.try_for_each(|each| sender.send(each).ok()));
            hand_on(&mut receiver.into_iter())
        })
    }

    /// Fills `frame`.
    pub fn next(&mut self, frame: &mut frame::Video) -> Option<Arrival> {
        let mut faults = 0;
        while faults < MAX_FAULTS_IN_A_ROW {
            match self.decoder.receive_frame(frame) {
                Ok(()) => {
                    let (marked, now) = (self.corrupt.len(), frame.timestamp().unwrap_or(i64::MAX));
                    self.corrupt.retain(|&time| time > now);
                    let faulty =
                        faults > 0 || self.corrupt.len() < marked || frame.is_corrupt() || frame.has_decode_errors();
                    return Some(Arrival { timestamp: frame.timestamp(), key: frame.is_key(), faulty });
                }
                Err(ffmpeg::Error::Eof) => return None,
                Err(ffmpeg::Error::Other { errno: ffmpeg::error::EAGAIN }) if self.drained => return None,
                Err(ffmpeg::Error::Other { errno: ffmpeg::error::EAGAIN }) => faults += self.feed(),
                Err(_) => faults += 1,
            }
        }
        None
    }

    fn feed(&mut self) -> u32 {
        let Some((packet, condition)) = self.container.next_packet() else {
            self.drained = true;
            return self.decoder.send_eof().is_err().into();
        };
        self.met_a_join |= condition == Condition::AtJoin;
        // Only the decoder can tell that a segment's last picture is cut short, and with threads it may not say.
        if condition == Condition::Faulty || condition == Condition::AtJoin && self.threads > 1 {
            self.corrupt.push(packet.pts().or(packet.dts()).unwrap_or(i64::MIN));
        }
        self.decoder.send_packet(&packet).is_err().into()
    }
}
