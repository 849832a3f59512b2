//! Findings as people and scripts read them.

mod picture;
pub mod plot;
