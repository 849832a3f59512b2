//! Measures a game's animation clock from screen recordings, and judges timing claims.

#![forbid(unsafe_code)]

mod analysis;
mod api;
mod base;
mod cli;
mod engine;
mod fit;
mod footage;
mod job;
mod report;
mod timing;
mod vision;
mod workbench;

pub use analysis::findings::AlsoFits;
pub use api::{
    Analysis, AnimationOutcome, ClaimOutcome, OneShotOutcome, Outcome, PoseChange, RecordingOutcome, TimingClaim,
};
pub use base::{Bounds, Error, ErrorKind};
pub use timing::{Timer, Verdict};

/// The `tickfit` binary's entry point; no part of the library's promise.
#[doc(hidden)]
pub use cli::main as command_line;

#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::engine::fuzzing::*;
    pub use crate::footage::steam::fuzz as steam;
}
