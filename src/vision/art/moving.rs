//! Reads a clip whose frames are one picture in different places, by where the character is seen.
//!
//! Where it stands is not known, but over a whole loop it covers the same span as the clip's frames do. So this needs a
//! character and a camera that are still, or that move steadily.

use super::trace::Sighting;
use crate::base::median;
use crate::timing::art::{Art, ArtHold};
use crate::vision::align::Turn;
use glam::Vec2;

/// The span that is covered may be off by this share of the clip's, or by this many of the art's pixels.
const TOLERANCE: (f32, f32) = (0.2, 0.45);
/// A whole loop is looked for within 2 to this power of pictures, each way.
const MOST_DOUBLINGS: u32 = 10;

pub struct Moves {
    /// The middle of each hold's drawing.
    middles: Vec<Vec2>,
    /// The shortest move from one hold to the next.
    least_move: f32,
    /// For each sighting, in the art's pixels and without any steady motion.
    seen: Vec<Option<Vec2>>,
    /// The same, as `middles` are measured.
    placed: Vec<Option<Vec2>>,
}

impl Moves {
    pub fn new(art: &Art, holds: &[ArtHold], sightings: &[Sighting]) -> Self {
        let middles = Vec::from_iter(holds.iter().map(|hold| Vec2::from(art.drawings[hold.look].middle())));
        let moves = middles.iter().zip(middles.iter().cycle().skip(1)).map(|(from, to)| from.distance(*to));
        let least_move = moves.fold(f32::INFINITY, f32::min);

        let spots = || sightings.iter().map(|sighting| sighting.spot);
        let zoom = median(spots().flatten().map(|spot| f64::from(spot.zoom))).unwrap_or(1.0) as f32;
        let steps = || spots().zip(spots().skip(1)).filter_map(|(from, to)| Some(to?.middle - from?.middle));
        let velocity =
            Vec2::from([0, 1].map(|axis| median(steps().map(|step| step[axis].into())).unwrap_or(0.0) as f32));
        let steadied = spots().enumerate().map(|(nth, spot)| Some((spot?.middle - velocity * nth as f32) / zoom));
        let seen = Vec::from_iter(steadied);

        let [low, high] = span(middles.iter().copied());
        let tolerance = (TOLERANCE.0 * low.distance(high)).max(TOLERANCE.1);
        let place = |nth: usize| {
            let spans = (1..=MOST_DOUBLINGS).map(|doublings| {
                let near = &seen[nth.saturating_sub(1 << doublings)..seen.len().min(nth + 1 + (1 << doublings))];
                span(near.iter().flatten().copied())
            });
            let excess = |[from, to]: [Vec2; 2]| (to - from) - (high - low);
            let (here, mut spans) = (seen[nth]?, spans);
            let [from, to] = spans.find(|&span| excess(span).min_element() >= -tolerance)?;
            (excess([from, to]).max_element() <= 2.0 * tolerance).then(|| here + (low + high - from - to) / 2.0)
        };
        let placed = (0..seen.len()).map(place).collect();
        Self { middles, least_move, seen, placed }
    }

    /// From 0 for the nearest hold, to 1 for one that it is plainly not at.
    pub fn cost(&self, sighting: usize, hold: usize) -> f32 {
        let Some(place) = self.placed[sighting] else { return 1.0 };
        let nearest = self.middles.iter().map(|middle| middle.distance(place)).fold(f32::INFINITY, f32::min);
        (2.0 * (self.middles[hold].distance(place) - nearest) / self.least_move).min(1.0)
    }

    /// How much nearer it is to the first of two holds.
    pub fn lead(&self, sighting: usize, holds: [usize; 2]) -> Option<f32> {
        let place = self.placed[sighting]?;
        Some(self.middles[holds[1]].distance(place) - self.middles[holds[0]].distance(place))
    }

    /// Whether it was seen to make the very move that `turn` is. One that only creeps along makes some by chance.
    pub fn is_made(&self, turn: &Turn) -> bool {
        let [to, count] = [turn.step as usize, self.middles.len()];
        let due = self.middles[to % count] - self.middles[(to + count - 1) % count];
        let made = self.seen[turn.by].zip(self.seen[turn.after]).map(|(new, old)| new - old);
        made.is_some_and(|made| made.distance(due) <= due.length() / 2.0)
    }
}

fn span(places: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    places.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], place| [low.min(place), high.max(place)])
}
