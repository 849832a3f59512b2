//! Which periods survive the evidence, what eliminated the others, and what to record next.

pub mod accounts;
pub mod assumptions;
mod beat;
mod clock;
mod constraints;
pub mod counts;
pub mod explain;
mod hidden_jumps;
mod holds;
mod in_step;
pub mod infer;
mod lag_frames;
mod pace;
pub mod period;
pub mod plan;
pub mod scene;
pub mod speed;
mod steps;
pub mod timer;
pub mod travel;
mod turns;
pub mod updates;
mod wander;
