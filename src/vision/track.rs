//! One subject through a run of pictures: where it is in each, and a cutout of it held still.

use super::align::Turn;
use super::index::Stretch;
use crate::base::{Millis, Rate, Region, median};
use crate::footage::picture::Planar;
use crate::footage::timeline::Stamp;
use crate::timing::Change;
use std::sync::Arc;

/// A larger subject is scaled down to at most this many pixels.
const CUTOUT_PIXELS: u32 = 64 * 64;

/// One that stands is a track whose place never changes.
#[derive(Default)]
pub struct Track {
    /// The number of its first picture in the recording.
    pub first: usize,
    pub stamps: Vec<Stamp>,
    pub places: Vec<Region>,
    /// All of one size, and shared between neighbours that are equal. What is known by its art needs none.
    pub cutouts: Vec<Arc<Planar>>,
    /// For each pixel of a cutout, how surely it is the subject's own, from 0 to 1.
    pub mask: Vec<f32>,
    /// The part of a cutout that its place shows, if that is not all of it.
    pub body: Option<Region>,
    /// For each picture, whether some ground has lately moved. Only of use for what stands.
    pub ground_moves: Vec<bool>,
    /// For each picture, by how many levels any of its pixels changed beyond the noise. Only known of what stands.
    pub steps: Vec<u8>,
    /// It is a region that the user gave, in which a sprite's own steps can pass for the ground's.
    pub is_given: bool,
}

/// A picture that equals the last takes no memory of its own.
pub fn push_shared(pictures: &mut Vec<Arc<Planar>>, picture: Planar) {
    let shared = pictures.last().filter(|last| ***last == picture).cloned();
    pictures.push(shared.unwrap_or_else(|| Arc::new(picture)));
}

impl Track {
    /// How many of the picture's pixels go to one of a cutout's, each way.
    pub fn scale_for(region: Region) -> u32 {
        region.scale_within(CUTOUT_PIXELS)
    }

    pub fn push(&mut self, stamp: Stamp, place: Region, cutout: Planar) {
        push_shared(&mut self.cutouts, cutout);
        self.stamps.push(stamp);
        self.places.push(place);
    }

    /// Adds a picture in which nothing has changed.
    pub fn repeat(&mut self, stamp: Stamp) {
        self.cutouts.extend(self.cutouts.last().cloned());
        self.places.extend(self.places.last().copied());
        self.stamps.push(stamp);
    }

    /// With only some of its `pictures`, as if the others had not been recorded.
    pub fn only(&self, pictures: &[usize]) -> Self {
        Self {
            stamps: pictures.iter().map(|&at| self.stamps[at]).collect(),
            places: pictures.iter().map(|&at| self.places[at]).collect(),
            cutouts: pictures.iter().map(|&at| self.cutouts[at].clone()).collect(),
            ground_moves: pictures.iter().filter_map(|&at| self.ground_moves.get(at).copied()).collect(),
            mask: self.mask.clone(),
            steps: Vec::new(),
            ..*self
        }
    }

    pub fn stands(&self) -> bool {
        self.body.is_none()
    }

    /// The usual time between two of its pictures.
    pub fn frame(&self) -> Millis {
        let gaps = Vec::from_iter(self.stamps.windows(2).map(|pair| (pair[1].time - pair[0].time).0));
        let Some(middle) = median(gaps.iter().copied()) else { return Rate::SIXTY.frame() };
        // Containers round to a millisecond, and a GIF to ten.
        Millis(crate::base::mean(gaps.into_iter().filter(|gap| (gap / middle).round() == 1.0)).unwrap_or(middle))
    }

    /// The part of a cutout to show of what changes in `part` of it.
    pub fn thumbnail_of(&self, part: Region) -> Region {
        let size = self.cutouts[0].size;
        self.body.map_or(Region::whole(size), |body| body.hull(part).padded(2, size)).on_even_pixels()
    }

    /// The mean luma and colours of the subject in `part` of some `pictures`.
    pub fn colour(&self, part: Region, pictures: &[usize]) -> [f32; 3] {
        let (mut sums, mut total) = ([0.0; 3], f32::MIN_POSITIVE);
        for cutout in pictures.iter().map(|&at| self.cutouts[at].picture()) {
            for (x, y) in
                (part.y..part.bottom()).flat_map(|y| (part.x..part.right()).map(move |x| (x as usize, y as usize)))
            {
                let weight = self.mask[y * cutout.size[0] as usize + x].powi(4);
                for (channel, (sum, plane)) in sums.iter_mut().zip(cutout.planes).enumerate() {
                    *sum +=
                        weight * f32::from(plane.data[(y >> channel.min(1)) * plane.stride + (x >> channel.min(1))]);
                }
                total += weight;
            }
        }
        sums.map(|sum| sum / total)
    }

    /// `turns` with their times, and with the place of what changes: `part` of a cutout, or else the whole subject.
    pub fn stretch(&self, subject: usize, clip: usize, turns: &[Turn], part: Option<Region>) -> Stretch {
        let change = |turn: &Turn| Change {
            after: self.stamps[turn.after].time.tidied(),
            time: self.stamps[turn.by].time.tidied(),
            step: turn.step,
            run: 0,
            frame: Some((self.first + turn.at) as u64),
            pose: None,
        };
        let place = |turn: &Turn| {
            let whole = self.places[turn.by];
            part.filter(|_| self.stands()).map_or(whole, |part| part.out_of(whole, Self::scale_for(whole)))
        };
        Stretch {
            subject,
            clip,
            facing: [0; 2],
            changes: turns.iter().map(change).collect(),
            places: turns.iter().map(place).collect(),
        }
    }
}
