//! Gathers every stretch of one action of one character into one clip, whichever way it faces.

use super::playing;
use super::stencil::OffColour;
use super::trace::Trace;
use crate::base::{Millis, Region, median};
use crate::footage::picture::Planar;
use crate::timing::art::{Art, ArtHold};
use crate::vision::clips::CastBuilder;
use crate::vision::index::{Cast, Clip, Kind, Motion, Play, Role, Stretch};
use std::collections::HashMap;

/// Edges alone do not tell a character from another in its drawings and a different palette, which keeps its own time.
/// It is that other if no tint brings its colours within so many levels of the art's. Its own come within about 7.
const OTHER_PALETTE: f32 = 25.0;
/// So it is if they are this much further off than those of the truest of its name, since all stand in one light.
const FURTHER_OFF: f32 = 9.0;

/// What one trace played.
struct Followed {
    first: (Millis, Region),
    last: Millis,
    character: usize,
    off_colour: OffColour,
    /// Each with its clip of the art.
    stretches: Vec<(usize, Stretch)>,
    once: Vec<(usize, Stretch)>,
}

pub struct Pool<'a> {
    art: &'a [Art],
    /// By character and clip.
    holds: Vec<Vec<Vec<ArtHold>>>,
    followed: Vec<Followed>,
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
        Self { art, holds, followed: Vec::new(), portraits: HashMap::new() }
    }

    /// `picture` is asked for only if the trace shows its look more clearly than any has.
    pub fn portray(&mut self, trace: &Trace, picture: impl FnOnce() -> Planar) {
        let key = (trace.character, self.art[trace.character].drawings[trace.drawing].look);
        if self.portraits.get(&key).is_none_or(|best| best.0 < trace.likeness) {
            self.portraits.insert(key, (trace.likeness, picture()));
        }
    }

    pub fn add(&mut self, &Trace { character, ref sightings, ref track, .. }: &Trace) {
        let [played, once] = playing::read(&self.art[character], &self.holds[character], sightings);
        if played.is_empty() {
            return;
        }
        let usual = |part: fn(OffColour) -> f32| {
            let each = sightings.iter().filter_map(|sighting| Some(part(sighting.spot?.off_colour).into()));
            median(each).unwrap_or(0.0) as f32
        };
        let stretch = |played: &playing::Played| (played.clip, track.stretch(0, 0, &played.turns, None));
        self.followed.push(Followed {
            first: (track.stamps[0].time, track.places[0]),
            last: track.stamps[track.stamps.len() - 1].time,
            character,
            off_colour: OffColour { plain: usual(|off| off.plain), tinted: usual(|off| off.tinted) },
            stretches: played.iter().map(stretch).collect(),
            once: once.iter().map(stretch).collect(),
        });
    }

    /// Those in the character's own colours.
    fn true_to_colour(&self) -> Vec<&Followed> {
        let mut kept = Vec::from_iter(self.followed.iter().filter(|each| each.off_colour.tinted <= OTHER_PALETTE));
        // With the tint allowed for first, since under a coloured light another palette may look the more like the art.
        for part in [|off: OffColour| off.tinted, |off: OffColour| off.plain] {
            let name = |each: &Followed| self.art[each.character].name.as_str();
            let mut truest = HashMap::new();
            for each in &kept {
                let least = truest.entry(name(each)).or_insert(f32::INFINITY);
                *least = part(each.off_colour).min(*least);
            }
            kept.retain(|each| part(each.off_colour) <= truest[name(each)] + FURTHER_OFF);
        }
        kept
    }

    /// Whether `character` was seen to play, but only in other colours than its own.
    pub fn is_only_recoloured(&self, character: usize) -> bool {
        let is_it = |each: &Followed| each.character == character;
        self.followed.iter().any(is_it) && !self.true_to_colour().into_iter().any(is_it)
    }

    fn portrait(&self, character: usize, drawing: usize) -> Planar {
        let unseen = || Planar { size: [2, 2], bytes: vec![128; Planar::byte_count([2, 2])] };
        let look = self.art[character].drawings[drawing].look;
        self.portraits.get(&(character, look)).map_or_else(unseen, |best| best.1.clone())
    }

    /// With the role of each stretch.
    fn cast(&self) -> (Cast, Vec<Role>) {
        let (mut gathering, mut roles, mut actions) = (CastBuilder::default(), Vec::new(), Vec::new());
        let action = |Role { character, clip }: Role| (character, &self.art[character].clips[clip].action);
        let mut looping = Vec::new();
        for &Followed { first, last, character, ref stretches, ref once, .. } in self.true_to_colour() {
            let subject = gathering.add_subject(first, last, true);
            for &(clip, ref stretch) in stretches {
                roles.push(Role { character, clip });
                looping.extend(
                    (stretch.changes.len() > self.holds[character][clip].len() + 1)
                        .then(|| action(Role { character, clip })),
                );
                gathering.cast.stretches.push(Stretch { subject, ..stretch.clone() });
            }
            for &(clip, ref stretch) in once {
                let (role, frames) = (Role { character, clip }, &self.art[character].clips[clip].frames);
                actions.extend((!actions.contains(&action(role))).then(|| action(role)));
                gathering.cast.plays.push(Play {
                    kind: Kind::Named(role),
                    subjects: vec![subject],
                    action: actions.iter().position(|known| *known == action(role)).unwrap_or(0),
                    place: stretch.places[0],
                    changes: stretch.changes.clone(),
                    thumbnails: [0, frames.len() - 1].map(|frame| self.portrait(character, frames[frame].0)),
                });
            }
        }
        // A loop may be left after one turn.
        gathering.cast.plays.retain(|play| !looping.contains(&actions[play.action]));
        gathering.cast.plays.sort_by(|a, b| a.start().time.0.total_cmp(&b.start().time.0));
        (gathering.cast, roles)
    }

    pub fn finish(self) -> Cast {
        let kind = |Role { character, clip }: Role| {
            let (of_art, holds) = (&self.art[character].clips[clip], &self.holds[character][clip]);
            let timing = of_art.timed.then(|| (Vec::from_iter(holds.iter().map(|hold| hold.ticks)), poses(holds).1));
            (character, &of_art.action, timing)
        };
        // The longest stretch of each kind lends it its facing.
        let (mut cast, roles) = self.cast();
        let mut longest_first = Vec::from_iter(cast.stretches.iter_mut().zip(roles));
        longest_first.sort_by_key(|(stretch, _)| std::cmp::Reverse(stretch.changes.len()));
        for (stretch, role) in longest_first {
            stretch.clip =
                cast.clips.iter().position(|clip| clip.role.map(kind) == Some(kind(role))).unwrap_or(cast.clips.len());
            if stretch.clip == cast.clips.len() {
                let (looks, poses) = poses(&self.holds[role.character][role.clip]);
                let thumbnails = looks.iter().map(|&look| self.portrait(role.character, look)).collect();
                cast.clips.push(Clip { motion: Motion::Loop, poses, thumbnails, contrast: 1.0, role: Some(role) });
            }
        }
        cast.stretches.sort_by(|a, b| a.start().0.total_cmp(&b.start().0));
        cast
    }
}
