//! The library: what to analyse, what is claimed of it, and what was found.

mod builder;
mod change;
mod claim;
mod outcome;

pub use builder::Analysis;
pub use change::PoseChange;
pub use claim::TimingClaim;
pub use outcome::{AnimationOutcome, ClaimOutcome, OneShotOutcome, Outcome, RecordingOutcome};
