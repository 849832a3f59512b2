//! Measures a game's animation clock from screen recordings, and judges timing claims.

mod engine;
mod error;
mod findings;
mod job;
mod observation;
mod region;
mod schedule;
mod time;

pub use error::Error;
pub use findings::Verdict;
pub use time::Bounds;
