//! Keeps a box on each subject from one moment to the next. It need not be exact: cutouts are aligned when compared.

use super::blobs::Extent;
use super::cutout::Cutout;
use crate::base::{Millis, Region};
use crate::footage::timeline::Stamp;
use glam::Vec2;

/// The most subjects that are followed at once.
const MOST_TRACKS: usize = 12;
/// A subject that is hidden or still is waited for this long.
const PATIENCE: Millis = Millis(1500.0);
/// A blob belongs to a track if they share this much of the smaller.
const OVERLAP: f32 = 0.3;
/// How much of each new measurement of speed is believed.
const TRUST: f32 = 0.4;

/// A track that meets one of this share of its own area may leave with the other's subject.
const RIVAL: f32 = 0.3;
/// Speeds within this many pixels a second are one.
const SAME_PACE: f32 = 12.0;
/// Two that have had this share of their size between them are not parts of one subject, whatever their speeds.
const APART: f32 = 0.5;
/// How much of its own size a box gives up each time that less is seen. A subject that stands shows only what moves.
const SHRINKING: f32 = 0.15;

/// One picture of a subject.
pub struct Glance {
    pub cutout: Cutout,
    pub stamp: Stamp,
    pub frame: u64,
    /// Where it is in the picture.
    pub region: Region,
    pub subject: u32,
    /// Another subject may be in the cutout too.
    pub is_crossing: bool,
}

pub struct Tracked {
    /// Changes wherever the track may have passed to another subject.
    pub subject: u32,
    /// On the ground.
    pub extent: Extent,
    /// A second.
    velocity: Vec2,
    first_seen: Millis,
    last_seen: Millis,
    pub is_crossing: bool,
    /// The subject that it began with.
    number: u32,
    /// The numbers of the open tracks that it has been well away from, and that are therefore no part of its subject.
    strangers: Vec<u32>,
    pub glances: Vec<Glance>,
}

#[derive(Default)]
pub struct Tracks {
    pub open: Vec<Tracked>,
    subjects: u32,
    latest: Millis,
}

impl Tracks {
    /// Moves each track to its blobs, which are on the ground, and starts one on each blob left. Returns those ended.
    pub fn update(&mut self, blobs: &[Extent], now: Millis) -> Vec<Tracked> {
        let seconds = (now - std::mem::replace(&mut self.latest, now)).seconds() as f32;
        for track in &mut self.open {
            track.extent = Extent::around(track.extent.middle() + track.velocity * seconds, track.extent.size());
        }
        let owners = |blob: &Extent| {
            Vec::from_iter((0..self.open.len()).filter(|&at| self.open[at].extent.overlap(*blob) > OVERLAP))
        };
        let owners: Vec<Vec<usize>> = blobs.iter().map(owners).collect();
        // Tracks that meet and keep together are on parts of one subject, and the elder takes the other's part too.
        let mut kept: Vec<usize> = (0..self.open.len()).collect();
        for (elder, younger) in owners.iter().flat_map(|owners| owners.iter().skip(1).map(|&other| (owners[0], other)))
        {
            if self.open[elder].keeps_with(&self.open[younger], now) {
                kept[younger] = kept[elder];
            }
        }
        let areas = Vec::from_iter(self.open.iter().map(|track| track.extent.size().element_product()));
        for (at, track) in self.open.iter_mut().enumerate() {
            let own = || blobs.iter().zip(&owners).filter(|(_, owners)| owners.iter().any(|&owner| kept[owner] == at));
            let Some(seen) = own().map(|(blob, _)| *blob).reduce(Extent::hull) else {
                track.last_seen = if kept[at] == at { track.last_seen } else { now - PATIENCE * 2.0 };
                continue;
            };
            let mut others = own().flat_map(|(_, owners)| owners).filter(|&&other| kept[other] != at);
            let is_crossing = others.any(|&other| areas[other] > RIVAL * areas[at]);
            if is_crossing != track.is_crossing {
                self.subjects += 1;
                (track.subject, track.is_crossing) = (self.subjects, is_crossing);
            }
            track.last_seen = now;
            track.meet(seen, seconds);
        }
        let ended = self.open.extract_if(.., |track| now - track.last_seen >= PATIENCE).collect();
        self.note_strangers(now);
        for (&extent, _) in blobs
            .iter()
            .zip(&owners)
            .filter(|(_, owners)| owners.is_empty())
            .take(MOST_TRACKS.saturating_sub(self.open.len()))
        {
            self.subjects += 1;
            let subject = self.subjects;
            self.open.push(Tracked {
                subject,
                extent,
                velocity: Vec2::ZERO,
                first_seen: now,
                last_seen: now,
                is_crossing: false,
                number: subject,
                strangers: Vec::new(),
                glances: Vec::new(),
            });
        }
        ended
    }

    fn note_strangers(&mut self, now: Millis) {
        let all = Vec::from_iter(self.open.iter().map(|track| (track.number, track.extent, track.last_seen == now)));
        for track in self.open.iter_mut().filter(|track| track.last_seen == now) {
            let (middle, size) = (track.extent.middle(), track.extent.size());
            let is_stranger = |&&(number, other, is_seen): &&(u32, Extent, bool)| {
                track.strangers.contains(&number)
                    || is_seen
                        && (other.middle() - middle).abs().cmpgt((1.0 + APART) * (other.size() + size) / 2.0).any()
            };
            track.strangers = all.iter().filter(is_stranger).map(|other| other.0).collect();
        }
    }
}

impl Tracked {
    fn keeps_with(&self, younger: &Self, now: Millis) -> bool {
        let is_new = now - younger.first_seen < PATIENCE * 0.5;
        let may_be_a_part = !self.is_crossing && !self.strangers.contains(&younger.number);
        is_new || may_be_a_part && self.velocity.distance(younger.velocity) < SAME_PACE
    }

    fn meet(&mut self, seen: Extent, seconds: f32) {
        let (middle, size) = (self.extent.middle(), self.extent.size());
        if self.is_crossing {
            // It goes on as it was, but stays within what is seen.
            let room = ((seen.size() - size) / 2.0).max(Vec2::ZERO);
            self.extent = Extent::around(middle.clamp(seen.middle() - room, seen.middle() + room), size);
        } else {
            // What is seen need only lie within the box, so a part that stops moving does not drag it away.
            let size = size.lerp(seen.size(), SHRINKING).max(seen.size());
            let room = (size - seen.size()) / 2.0;
            self.extent = Extent::around(
                middle.lerp(seen.middle(), SHRINKING).clamp(seen.middle() - room, seen.middle() + room),
                size,
            );
            self.velocity += TRUST * (self.extent.middle() - middle) / seconds.max(0.01);
        }
    }
}
