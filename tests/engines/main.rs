//! The three engines, `plan` and `probe`, through the binary and on game files that the tests build.

mod damage;
mod desk;
mod dothack;
mod ff8;
mod ff8_audit;
mod files;
mod outputs;
mod plan;
mod probe;
mod ragnarok;
#[path = "../support/mod.rs"]
mod support;
