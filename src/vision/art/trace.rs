//! One character, followed from picture to picture.

use super::canvas::ShownPicture;
use super::character::Character;
use super::identify::{self, Identified};
use super::stencil::{LUMA, OffColour, Transform};
use crate::base::{Millis, median};
use crate::footage::timeline::Stamp;
use crate::vision::track::Track;
use glam::{Vec2, Vec3A};
use std::collections::VecDeque;

/// A character that was being followed is still seen while its likeness is over this.
const STILL_SEEN: f32 = 0.4;
/// It is given up after so long unseen; or after the longer time, if it may be on a frame that draws nothing.
const PATIENCE: [Millis; 2] = [Millis(150.0), Millis(3000.0)];
/// The share of each picture's own speed, zoom and tint that is taken on.
const RATES: [f32; 3] = [0.5, 0.15, 0.2];
/// Whether it moves over the ground is judged over this long.
const STRIDE: Millis = Millis(200.0);
/// Ground that stays in place differs by less than this many levels; so do the parts of a ground that is flat.
const SAME_GROUND: f64 = 2.5;

/// What one picture shows of a character.
pub struct Sighting {
    /// Each look that was tried, with its gain, the best first. Empty where it is hidden.
    pub gains: Vec<(usize, f32)>,
    pub travels: bool,
    /// `None` where it is hidden.
    pub spot: Option<Spot>,
}

#[derive(Clone, Copy)]
pub struct Spot {
    /// Of its drawing, on screen.
    pub middle: Vec2,
    pub zoom: f32,
    pub off_colour: OffColour,
}

pub struct Trace {
    pub character: usize,
    pub track: Track,
    /// One for each picture of the track.
    pub sightings: Vec<Sighting>,
    pub drawing: usize,
    pub at: Transform,
    pub likeness: f32,
    /// In the last picture that showed it.
    pub off_colour: OffColour,
    velocity: Vec2,
    last_seen: Millis,
    recent: VecDeque<(Millis, Vec2, Vec<Vec3A>)>,
}

impl Trace {
    pub fn new(character: usize, found: &Identified, picture: usize, time: Millis) -> Self {
        let &Identified { drawing, at, likeness, off_colour, .. } = found;
        let (sightings, recent) = Default::default();
        Self {
            character,
            track: Track { first: picture, ..Track::default() },
            sightings,
            drawing,
            at,
            likeness,
            off_colour,
            velocity: Vec2::ZERO,
            last_seen: time,
            recent,
        }
    }

    pub fn is_lost(&self, character: &Character, now: Millis) -> bool {
        now - self.last_seen > PATIENCE[usize::from(character.may_vanish(self.drawing))]
    }

    pub fn look(&mut self, view: ShownPicture, character: &Character, stamp: Stamp) {
        let time = stamp.time;
        self.track.stamps.push(stamp);
        let expected = Transform { place: self.at.place + self.velocity, ..self.at };
        let found = identify::identify(view, character, self.drawing, expected);
        let region = view.within(character.reach([found.drawing], found.at, 0.0));
        self.likeness = found.likeness;
        let Some(region) = region.filter(|_| found.likeness > STILL_SEEN) else {
            self.at = expected;
            self.track.places.push(self.track.places.last().map_or([0, 0, 1, 1].into(), |&last| last));
            return self.sightings.push(Sighting { gains: Vec::new(), travels: false, spot: None });
        };
        self.velocity += (found.at.place - expected.place) * RATES[0];
        self.at = Transform {
            place: found.at.place.lerp(found.refitted.place, RATES[1]),
            zoom: found.at.zoom + (found.refitted.zoom - found.at.zoom) * RATES[1],
            tint: found.at.tint.lerp(found.refitted.tint, RATES[2]),
        };
        (self.drawing, self.last_seen, self.off_colour) = (found.drawing, time, found.off_colour);
        self.recent.push_back((time, found.at.place, found.surroundings));
        while self.recent.pop_front_if(|earlier| time - earlier.0 > STRIDE).is_some() {}
        let travels = self.travels(character.side(self.at.zoom));
        self.track.places.push(region);
        let middle = found.at.place + Vec2::from(character.art.drawings[found.drawing].middle()) * found.at.zoom;
        let spot = Some(Spot { middle, zoom: found.at.zoom, off_colour: found.off_colour });
        self.sightings.push(Sighting { gains: found.gains, travels, spot });
    }

    /// The ground round it has changed; or that is flat, and it has moved across the screen.
    fn travels(&self, side: f32) -> bool {
        let ((_, from, before), (_, to, now)) = (&self.recent[0], &self.recent[self.recent.len() - 1]);
        let differs = |others: &mut dyn Iterator<Item = &Vec3A>| {
            median(now.iter().zip(others).map(|(a, b)| f64::from((*a - *b).abs().dot(LUMA)))) > Some(SAME_GROUND)
        };
        let is_flat = !differs(&mut now.iter().skip(1));
        differs(&mut before.iter()) || is_flat && from.distance(*to) > side / 10.0
    }
}
