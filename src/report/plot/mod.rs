//! A file for each kind of plot. Each describes a [`canvas::Figure`], which `render` draws.

pub mod canvas;
mod panel;
mod pen;
mod render;
pub mod schedules;
mod shape;
