//! From pictures to pose changes: one scan that knows nothing of the question, and what is then picked from it.

mod activity;
mod align;
pub mod animations;
pub mod art;
mod block;
mod cache;
mod clips;
mod follow;
mod grid;
mod ground;
pub mod index;
mod layers;
mod loops;
mod markers;
mod once;
mod one_shots;
pub mod overview;
mod pick;
mod plays;
mod scan;
pub mod scene;
mod shot;
mod signatures;
mod sliding;
mod standing;
mod steady;
mod subjects;
mod surroundings;
mod tiles;
mod track;
mod tracker;
mod transitions;
mod updates;

pub use pick::{Absence, Seen, look};
pub use scan::Scope;
