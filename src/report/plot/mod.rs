//! A file for each kind of plot. Each describes a [`canvas::Figure`], which `render` draws.

pub mod canvas;
pub mod comparison;
pub mod detector;
pub mod divergence;
pub mod elimination;
pub mod holds;
pub mod model;
mod panel;
mod pen;
mod render;
pub mod schedules;
mod set_aside;
mod shape;
