//! The library's one way in.

/// An analysis to run.
pub struct Analysis;

/// What an analysis found.
pub struct Outcome;
