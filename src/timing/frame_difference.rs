//! How far each picture of a recording differs from the one before, against how far its neighbours do.

use crate::base::Millis;
use serde::{Deserialize, Serialize};

/// Each score goes from 0 for a repeat to 1 for a new picture, and is `None` where the pictures round it are all alike in that.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FrameDifference {
    /// When the picture before was taken.
    pub after: Millis,
    pub time: Millis,
    /// The mean score of the parts that move in steps.
    pub overall: Option<f32>,
    /// The score of the one spot that changes most, however small it is.
    pub peak: Option<f32>,
    /// The share of the picture that moves in steps.
    pub stepping: f32,
    /// The share that moves on every picture.
    pub gliding: f32,
    /// How many pixels the fastest layer of ground moved.
    pub scrolled: f32,
}
