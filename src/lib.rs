//! Measures a game's animation clock from screen recordings, and judges timing claims.

mod analysis;
mod api;
mod capture;
mod cli;
mod compare;
mod detect;
mod divergence;
mod engine;
mod error;
mod findings;
mod fit;
mod footage;
mod fraction;
mod input;
mod job;
mod numbers;
mod observation;
mod output;
mod plan;
mod region;
mod report;
mod schedule;
mod search;
mod survey;
mod table;
mod text;
mod time;
mod values;
mod verdict;

pub use api::{Analysis, Outcome};
pub use error::Error;
pub use findings::Verdict;
pub use time::Bounds;

/// The `tickfit` binary's entry point; no part of the library's promise.
#[doc(hidden)]
pub use cli::main as command_line;

#[cfg(fuzzing)]
#[doc(hidden)]
pub use engine::fuzzing;
