//! A rough look at a few hundred pictures: where they change, and when each change comes round again.

use super::excerpt::Visitor;
use super::picture::Planar;
use super::timeline::Timeline;
use crate::base::{Millis, Region, Result, quantile};

/// No more pictures than this are kept.
pub const SURVEYED: usize = 300;
/// Pictures are scaled down to at most this many pixels along their longer side.
const LONGER_SIDE: u32 = 256;
const TILE: u32 = 8;
/// A change moves some value by at least this many levels, and by this share of what large changes there do.
const LEAST_MOVE: (f64, f64) = (8.0, 0.25);
/// Two changes are the same if what parts them has less than this share of the energy of one.
const SAME_CHANGE: f64 = 0.2;

pub struct Survey {
    pub times: Vec<Millis>,
    pictures: Vec<Planar>,
}

/// A picture that differs from the one before, and the next that makes the same change.
#[derive(Clone, Copy)]
pub struct Return {
    pub picture: usize,
    pub again: Option<usize>,
}

impl Survey {
    pub fn new(read: impl FnOnce(&mut Visitor) -> Result<Timeline>) -> Self {
        let (mut times, mut pictures) = (Vec::new(), Vec::new());
        // What stops this reading will stop the real one too, and be reported there.
        let _ = read(&mut |picture, stamp, _| {
            if times.len() < SURVEYED {
                let scale = picture.size[0].max(picture.size[1]).div_ceil(LONGER_SIDE);
                times.push(stamp.time);
                pictures.push(picture.crop(Region::whole(picture.size), scale));
            }
            Ok(())
        });
        Self { times, pictures }
    }

    pub fn whole(&self) -> Region {
        Region::whole(self.pictures.first().map_or([0, 0], |first| first.size))
    }

    pub fn tiles(&self) -> Vec<Region> {
        let (whole, starts) = (self.whole(), |side: u32| (0..side).step_by(TILE as usize));
        let tiles = starts(whole.height).flat_map(|y| starts(whole.width).map(move |x| [x, y, TILE, TILE].into()));
        tiles.filter_map(|tile| whole.overlap(tile)).collect()
    }

    /// Every change within `region`.
    pub fn returns(&self, region: Region) -> Vec<Return> {
        let views = Vec::from_iter(self.pictures.iter().map(|picture| picture.picture().crop(region, 1).bytes));
        let moves = |a: usize, b: usize| views[a].iter().zip(&views[b]).map(|(a, b)| a.abs_diff(*b));
        let peaks = Vec::from_iter((1..views.len()).map(|at| f64::from(moves(at - 1, at).max().unwrap_or(0))));
        let large = quantile(peaks.iter().copied().filter(|&peak| peak >= LEAST_MOVE.0), 0.75).unwrap_or(0.0);
        let least = LEAST_MOVE.0.max(LEAST_MOVE.1 * large);
        let changes = Vec::from_iter((1..views.len()).filter(|at| peaks[at - 1] >= least));

        // Only the values that a change moves are compared: an encoder's noise elsewhere would drown a small sprite.
        let with_return = |(nth, &picture): (usize, &usize)| {
            let moved = moves(picture - 1, picture).enumerate().filter(|&(_, by)| f64::from(by) >= 0.5 * least);
            let moved = Vec::from_iter(moved.map(|(value, _)| value));
            let apart = |a: usize, b: usize| {
                moved.iter().map(|&value| u64::from(views[a][value].abs_diff(views[b][value])).pow(2)).sum::<u64>()
            };
            let near = (SAME_CHANGE * apart(picture - 1, picture) as f64) as u64;
            let is_same = |&later: &usize| apart(picture, later) <= near && apart(picture - 1, later - 1) <= near;
            Return { picture, again: changes[nth + 1..].iter().copied().find(is_same) }
        };
        changes.iter().enumerate().map(with_return).collect()
    }

    /// Whether most pictures are poses of their own, and few changes are ever made again.
    pub fn is_one_pass(&self) -> bool {
        let returns = self.returns(self.whole());
        let repeated = returns.iter().filter(|change| change.again.is_some()).count();
        2 * returns.len() >= self.times.len() && 4 * repeated < returns.len()
    }
}
