//! Gathers every stretch of one action of one character into one clip, whichever way it faces.

use super::playing;
use super::trace::Trace;
use crate::footage::picture::Planar;
use crate::timing::art::{Art, ArtHold};
use crate::vision::clips::CastBuilder;
use crate::vision::index::{Cast, Clip, Motion, Role};
use std::collections::HashMap;

pub struct Pool<'a> {
    art: &'a [Art],
    /// By character and clip.
    holds: Vec<Vec<Vec<ArtHold>>>,
    gathering: CastBuilder,
    /// The role of each stretch.
    roles: Vec<Role>,
    /// By character and look: the clearest picture of it, and how like the art that is.
    portraits: HashMap<(usize, usize), (f32, Planar)>,
}

/// The looks of a loop's poses, in the order that they first appear; and the pose of each hold.
pub fn poses(holds: &[ArtHold]) -> (Vec<usize>, Vec<u32>) {
    let (mut looks, mut numbers) = (Vec::new(), Vec::new());
    for hold in holds {
        looks.extend((!looks.contains(&hold.look)).then_some(hold.look));
        numbers.push(looks.iter().position(|&look| look == hold.look).unwrap_or(0) as u32);
    }
    (looks, numbers)
}

impl<'a> Pool<'a> {
    pub fn new(art: &'a [Art]) -> Self {
        let holds = art.iter().map(|art| art.clips.iter().map(|clip| art.holds(clip)).collect()).collect();
        Self { art, holds, gathering: CastBuilder::default(), roles: Vec::new(), portraits: HashMap::new() }
    }

    /// `picture` is asked for only if the trace shows its look more clearly than any has.
    pub fn portray(&mut self, trace: &Trace, picture: impl FnOnce() -> Planar) {
        let key = (trace.character, self.art[trace.character].drawings[trace.drawing].look);
        if self.portraits.get(&key).is_none_or(|best| best.0 < trace.likeness) {
            self.portraits.insert(key, (trace.likeness, picture()));
        }
    }

    pub fn add(&mut self, &Trace { character, ref sightings, ref track, .. }: &Trace) {
        let played = playing::read(&self.art[character], &self.holds[character], sightings);
        if played.is_empty() {
            return;
        }
        let subject = self.gathering.add_subject(
            (track.stamps[0].time, track.places[0]),
            track.stamps[track.stamps.len() - 1].time,
            true,
        );
        for played in played {
            self.roles.push(Role { character, clip: played.clip });
            self.gathering.cast.stretches.push(track.stretch(subject, 0, &played.turns, None));
        }
    }

    pub fn finish(mut self) -> Cast {
        let kind = |Role { character, clip }: Role| {
            let (of_art, holds) = (&self.art[character].clips[clip], &self.holds[character][clip]);
            let timing = of_art.timed.then(|| (Vec::from_iter(holds.iter().map(|hold| hold.ticks)), poses(holds).1));
            (character, &of_art.action, timing)
        };
        // The longest stretch of each kind lends it its facing.
        let cast = &mut self.gathering.cast;
        let mut longest_first = Vec::from_iter(cast.stretches.iter_mut().zip(self.roles));
        longest_first.sort_by_key(|(stretch, _)| std::cmp::Reverse(stretch.changes.len()));
        for (stretch, role) in longest_first {
            stretch.clip =
                cast.clips.iter().position(|clip| clip.role.map(kind) == Some(kind(role))).unwrap_or(cast.clips.len());
            if stretch.clip == cast.clips.len() {
                let (looks, poses) = poses(&self.holds[role.character][role.clip]);
                let unseen = || Planar { size: [2, 2], bytes: vec![128; Planar::byte_count([2, 2])] };
                let portrait = |&look: &usize| {
                    self.portraits.get(&(role.character, look)).map_or_else(unseen, |best| best.1.clone())
                };
                let thumbnails = looks.iter().map(portrait).collect();
                cast.clips.push(Clip { motion: Motion::Loop, poses, thumbnails, contrast: 1.0, role: Some(role) });
            }
        }
        cast.stretches.sort_by(|a, b| a.start().0.total_cmp(&b.start().0));
        self.gathering.cast
    }
}
