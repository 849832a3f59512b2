//! A follower on a thread of its own, so that the decoder need not wait while a batch is worked on.

use super::follower::{Followed, Follower};
use crate::base::{Millis, Region};
use crate::footage::picture::{Picture, Planar};
use crate::footage::timeline::Stamp;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

/// So many pictures may wait their turn.
const QUEUED: usize = 24;

pub struct BackgroundFollower {
    scale: u32,
    queue: SyncSender<(Planar, Stamp)>,
    thread: JoinHandle<Follower>,
}

impl BackgroundFollower {
    pub fn new(size: [u32; 2], ignore: &[Region]) -> Self {
        let (mut follower, (queue, pictures)) = (Follower::new(size, ignore), sync_channel(QUEUED));
        let scale = follower.scale;
        let thread = std::thread::spawn(move || {
            pictures.iter().for_each(|(reduced, stamp)| follower.push(&reduced, stamp));
            follower
        });
        Self { scale, queue, thread }
    }

    pub fn push(&mut self, picture: &Picture, stamp: Stamp) {
        // Only a panic closes the queue, and `finish` raises that again.
        let _ = self.queue.send((picture.crop(Region::whole(picture.size), self.scale), stamp));
    }

    /// `frame` is the time between two pictures, and `rounding` how far their timestamps may be off.
    pub fn finish(self, frame: Millis, rounding: Millis) -> Followed {
        drop(self.queue);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).finish(frame, rounding)
    }
}
