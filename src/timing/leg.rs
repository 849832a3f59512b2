//! A span over which something keeps a steady pace.

use crate::base::{Bounds, Millis};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Leg {
    /// In pixels a second. Exactly zero for what stands.
    pub speed: Bounds,
    /// Some of the times from its start to its end, each with the pixels covered so far. Never empty.
    pub covered: Vec<(Millis, f32)>,
}

impl Leg {
    pub fn start(&self) -> Millis {
        self.covered[0].0
    }

    pub fn end(&self) -> Millis {
        self.covered[self.covered.len() - 1].0
    }

    /// In pixels that are `factor` times as small.
    pub fn scale(&mut self, factor: f32) {
        self.speed = self.speed.scaled(factor.into());
        self.covered.iter_mut().for_each(|point| point.1 *= factor);
    }
}
