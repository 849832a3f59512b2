//! A file for each kind of plot. Each describes a [`figure::Figure`], which `render` draws.

mod chart;
pub mod comparison;
pub mod detector;
pub mod divergence;
pub mod drift;
pub mod elimination;
pub mod figure;
mod font;
pub mod holds;
pub mod model;
pub mod pacing;
pub mod raster;
mod render;
pub mod schedules;
mod set_aside;
pub mod summary;
pub mod timeline;
mod tracks;
pub mod travel;
mod trim;
