//! What lies round a region that was given. A part of a sprite may rest while the rest changes, and so show too few poses.

use super::index::{Cast, Motion};
use super::loops;
use super::track::Track;
use crate::base::Region;
use crate::footage::picture::Picture;
use crate::footage::timeline::Stamp;
use crate::timing::Observation;

/// So many pictures are enough to tell.
const PICTURES: usize = 1800;
/// What changes within so many pixels of the region's edge may go on beyond it.
const EDGE: u32 = 3;
/// The whole has at least so many times the changes of a part that misleads.
const MORE_OFTEN: f64 = 1.1;

pub struct Surroundings {
    given: Region,
    area: Region,
    ignore: Vec<Region>,
    track: Track,
}

impl Surroundings {
    /// All in the picture as stored.
    pub fn new(given: Region, size: [u32; 2], ignore: &[Region]) -> Self {
        let area = Self::area(given, size);
        Self {
            given,
            area,
            ignore: ignore.iter().filter_map(|mask| mask.overlap(area)).collect(),
            track: Track::default(),
        }
    }

    pub fn area(given: Region, size: [u32; 2]) -> Region {
        given.padded(given.width.min(given.height) / 2, size)
    }

    pub fn push(&mut self, picture: &Picture, stamp: Stamp) {
        if self.track.stamps.len() < PICTURES {
            let scale = Track::scale_for(self.area);
            let mut cutout = picture.crop(self.area, scale);
            self.ignore.iter().for_each(|mask| cutout.blank_out(mask.within(self.area, scale)));
            self.track.push(stamp, self.area, cutout);
        }
    }

    /// Where what changes `within` the region reaches its edge, and goes on beyond it with more changes: all of that.
    pub fn whole_sprite(mut self, within: &Cast) -> Option<Region> {
        let counted = within.stretches.iter().filter(|stretch| within.clips[stretch.clip].motion == Motion::Loop);
        let own = counted.max_by_key(|stretch| stretch.changes.len())?;
        (!self.given.contains(own.places[0].padded(EDGE, [u32::MAX; 2]))).then_some(())?;
        let count = self.track.stamps.len();
        self.track.ground_moves = vec![false; count];
        self.track.mask = vec![1.0; Region::whole(self.track.cutouts.first()?.size).area() as usize];
        let found = loops::find(&self.track).into_iter().find(|found| found.motion == Motion::Loop)?;
        let whole = self.track.stretch(0, 0, found.runs.iter().max_by_key(|run| run.len())?, Some(found.part));
        let pace = |changes: &[crate::timing::Change]| {
            let (first, last) = (changes[0], changes[changes.len() - 1]);
            (last.step - first.step) as f64 / (last.time - first.time).0
        };
        let (is_faster, place) =
            (pace(&whole.changes) > MORE_OFTEN * pace(&own.changes), whole.places[0].hull(self.given));
        (is_faster && Observation { changes: own.changes.clone() }.falls_on(&Observation { changes: whole.changes }))
            .then_some(place)
    }
}
