//! Which layer of ground is where, when any is first seen to move. Markers alone cannot say: a plain layer has few.

use super::block::{AREA, BLOCK, Block};
use super::grid::Grid;
use super::ground::MOST_LAYERS;
use crate::base::{Millis, Region};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Markers that go within so many pixels of the same way are on one layer, which takes at least two.
const SAME_WAY: f32 = 2.0;
/// A layer explains a place if it leaves under this share of what any other does, and so many levels less.
const BETTER: f32 = 0.5;
const LEVELS: f32 = 0.5;
/// A place that shows nothing is widened, up to so many blocks each way.
const WIDEST: u32 = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LayerMap {
    pub time: Millis,
    /// In pixels a second. The first layer stands.
    pub speeds: Vec<f32>,
    /// Each block of the picture, and by how many levels a pixel it differs later if it has gone with each layer.
    pub blocks: Vec<(Region, Vec<u8>)>,
}

/// From two views, and the `ways` that markers went between them. `None` unless some layer moves.
pub fn map([before, after]: [&Grid; 2], [start, end]: [Millis; 2], ways: &[Vec2]) -> Option<LayerMap> {
    let mut shifts = vec![Vec2::ZERO];
    while shifts.len() <= MOST_LAYERS {
        let free =
            Vec::from_iter(ways.iter().filter(|way| shifts.iter().all(|shift| shift.distance(**way) > SAME_WAY)));
        let alike = |way: &Vec2| free.iter().filter(|other| other.distance(*way) <= SAME_WAY / 2.0).count();
        let Some(&&commonest) = free.iter().max_by_key(|way| alike(way)).filter(|way| alike(way) > 1) else { break };
        shifts.push(commonest);
    }
    (shifts.len() > 1).then_some(())?;
    let block = |nth: usize| {
        let corner = [nth % (before.width / BLOCK), nth / (before.width / BLOCK)].map(|at| at * BLOCK);
        let (own, place) = (Block::at(before, corner), Vec2::from(corner.map(|at| at as f32)));
        let misfits = shifts.iter().map(|shift| own.misfit(after, place + shift / 2.0) / AREA as f32);
        let misfits =
            misfits.map(|misfit| misfit.is_finite().then_some(misfit.round() as u8)).collect::<Option<_>>()?;
        Some((Region::from([corner[0], corner[1], BLOCK, BLOCK].map(|at| 2 * at as u32)), misfits))
    };
    Some(LayerMap {
        time: (start + end) * 0.5,
        speeds: shifts.iter().map(|shift| shift.length() / (end - start).seconds() as f32).collect(),
        blocks: (0..(before.width / BLOCK) * (before.height / BLOCK)).filter_map(block).collect(),
    })
}

impl LayerMap {
    /// The speed of the layer that explains the least surroundings of `place` that tell the layers apart.
    pub fn speed_at(&self, place: Region) -> Option<f32> {
        let side = self.blocks.first()?.0.width;
        (0..=WIDEST).find_map(|reach| {
            let area = place.padded(reach * side + side / 2, [u32::MAX; 2]);
            let near = Vec::from_iter(self.blocks.iter().filter(|block| block.0.overlap(area).is_some()));
            let misfit =
                |layer: usize| near.iter().map(|block| f32::from(block.1[layer])).sum::<f32>() / near.len() as f32;
            let mut layers = Vec::from_iter((0..self.speeds.len()).map(|layer| (misfit(layer), self.speeds[layer])));
            layers.sort_by(|a, b| a.0.total_cmp(&b.0));
            (layers[0].0 < BETTER * layers[1].0 && layers[0].0 + LEVELS < layers[1].0).then_some(layers[0].1)
        })
    }
}
