//! The games: each one's files and its player.

pub mod archive;
mod bytes;
pub mod common;
mod dothack;
mod ff8;
mod interface;
pub mod model;
mod model_claim;
mod pictures;
pub mod ragnarok;
#[cfg(test)]
mod real_files;
pub mod registry;
pub mod sheet;
pub mod simulation;
mod steps;

/// What the fuzz targets call: each reader, and then whatever uses its result.
#[cfg(fuzzing)]
pub mod fuzzing {
    pub use super::dothack::fuzz::ccs;
    pub use super::ff8::fuzz::{battle_fs, dat, sequences, zzz};
    pub use super::ragnarok::fuzz::{act, data_ini, grf, spr};
    pub use super::sheet::fuzz::{atlas, godot, sheet, tiled};
}
