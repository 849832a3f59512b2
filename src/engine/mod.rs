//! The games: each one's files and its player.

mod bytes;
mod claim;
mod dothack;
mod ff8;
pub mod options;
mod pictures;
pub mod ragnarok;
#[cfg(test)]
mod real_files;
mod simulation;

pub use claim::model;
pub use simulation::{Listing, Run, Table, Timeline, aligned};

use crate::error::{Error, Result};
use crate::schedule::Schedule;
use clap::{ArgMatches, Command};
use std::path::Path;
use std::sync::Arc;

pub const ENGINES: &[Entry] =
    &[Entry::of::<ragnarok::Options>(), Entry::of::<ff8::Options>(), Entry::of::<dothack::Options>()];

/// What the fuzz targets call: each reader, and then whatever uses its result.
#[cfg(fuzzing)]
pub mod fuzzing {
    pub use super::dothack::fuzz::ccs;
    pub use super::ff8::fuzz::dat;
    pub use super::ragnarok::fuzz::{act, spr};
}

/// An engine set up to play one animation, as a claim describes it.
pub trait Model: std::fmt::Debug + Send + Sync {
    fn schedule(&self) -> &Schedule;

    /// Tries this model's near variants, and says in a sentence which of them pass `fits`, if any do.
    fn near_variants(&self, fits: &dyn Fn(&Schedule) -> bool) -> Option<String>;
}

/// An engine's own description of one variant, from which it can make those near it.
trait NearVariants: std::fmt::Debug + Send + Sync + 'static {
    fn that_fit(&self, claimed: &Schedule, fits: &dyn Fn(&Schedule) -> bool) -> Option<String>;
}

#[derive(Debug)]
struct Claimed<S> {
    schedule: Schedule,
    setup: S,
}

impl<S: NearVariants> Model for Claimed<S> {
    fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    fn near_variants(&self, fits: &dyn Fn(&Schedule) -> bool) -> Option<String> {
        self.setup.that_fit(&self.schedule, fits)
    }
}

/// What a game's folder provides, on the struct of its options. Those are the flags of `simulate` and the keys of
/// a model claim alike.
trait Engine: clap::Args {
    const NAME: &'static str;
    /// The files that it reads, as in "an ACT or SPR file".
    const FILES: &'static str;
    /// Flags that only shape the output of `simulate`, and so mean nothing in a claim.
    const NOT_IN_CLAIMS: &'static [&'static str];

    /// Whether a file that starts with `head` is one of this game's.
    fn recognises(head: &[u8]) -> bool;
    fn inspect(file: &Path) -> Result<Listing>;
    /// A run for each variant asked for.
    fn simulate(self) -> Result<Vec<Run>>;
    fn model(self) -> Result<Arc<dyn Model>>;
}

/// An `Engine` with its type erased.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub add_flags: fn(Command) -> Command,
    pub simulate: fn(&ArgMatches) -> Result<Vec<Run>>,
    files: &'static str,
    not_in_claims: &'static [&'static str],
    recognises: fn(&[u8]) -> bool,
    inspect: fn(&Path) -> Result<Listing>,
    model: fn(&ArgMatches) -> Result<Arc<dyn Model>>,
}

impl Entry {
    const fn of<E: Engine>() -> Self {
        Self {
            name: E::NAME,
            add_flags: E::augment_args,
            simulate: |flags| E::from_arg_matches(flags).map_err(claim::refused)?.simulate(),
            files: E::FILES,
            not_in_claims: E::NOT_IN_CLAIMS,
            recognises: E::recognises,
            inspect: E::inspect,
            model: |flags| E::from_arg_matches(flags).map_err(claim::refused)?.model(),
        }
    }
}

/// Lists what a game file holds. Its first bytes say which game it is from; its name plays no part.
pub fn inspect(file: &Path) -> Result<Listing> {
    let head = bytes::head(file)?;
    match ENGINES.iter().find(|engine| (engine.recognises)(&head)) {
        Some(engine) => (engine.inspect)(file),
        None => {
            let kinds: Vec<_> = ENGINES.iter().map(|engine| engine.files).collect();
            let remedy = format!("give {}, unpacked from the game's archives", kinds.join(", or "));
            Err(Error::new("at byte 0, it does not start like any game file that tickfit reads", remedy).in_file(file))
        }
    }
}
