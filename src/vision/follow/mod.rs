//! Follows subjects that move, under a camera that moves, and finds the loops that they play.

mod background;
mod blobs;
mod camera;
mod clips;
mod cutout;
mod follower;
mod grid;
mod ground;
pub mod lanes;
mod steady;
mod tracks;

pub use background::BackgroundFollower;
pub use follower::{Followed, Trail};
