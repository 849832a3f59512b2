//! Final Fantasy VIII: battle models, whose animations are streams of deltas read once a tick.

mod audit;
mod convert;
mod dat;
#[cfg(fuzzing)]
pub mod fuzz;
mod host;
mod listing;
mod policy;
mod reader;
#[cfg(test)]
mod real_files;
mod sequence;
mod setup;
mod source;
mod stream;
mod summary;

use super::options::{self, Repeat};
use super::{Engine, Listing, Model, Run};
use crate::error::{Error, Result};
use crate::time::Rate;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use host::Host;
use policy::{Method, NATIVE_FPS, Policy, Role, Status};
use sequence::{Start, Step};
use setup::{Cast, Setup};
use source::Source;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_STEPS: usize = 64;

/// Final Fantasy VIII: a battle animation, played once unless --loop is given
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  tickfit simulate ff8 --frames 140 --status slow
  tickfit simulate ff8 --file c0m034.dat --animation 0 --loop --status normal,haste,slow --plot idle.png
  tickfit simulate ff8 --frames 4 --loop --host-fps 30 --sequence-every 2
  tickfit simulate ff8 --frames 12,30 --sequence idle:0,a0:1,b9:5,ba --trace calls.csv
  tickfit simulate ff8 --audit battle/ --host-fps 60 --data-fps 30")]
pub struct Options {
    /// The frame count before any conversion; a list gives animations 0, 1 and so on
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..))]
    #[arg(required_unless_present_any = ["file", "audit"], conflicts_with = "file")]
    frames: Vec<u8>,
    /// Take the animations from a battle model
    #[arg(long, value_name = "DAT")]
    file: Option<PathBuf>,
    /// The animation's number
    #[arg(long, value_name = "N", default_value_t = 0)]
    animation: u8,
    #[command(flatten)]
    repeat: Repeat,
    /// The entity's status; several are shown side by side
    #[arg(long, value_delimiter = ',', default_value = "normal")]
    status: Vec<Status>,
    /// What the animation is for
    #[arg(long, default_value = "idle")]
    role: Role,
    /// Battle ticks a second; sources give 15 and 15.5 [default: 15]
    #[arg(long, value_name = "HZ", value_parser = options::rate)]
    tick_hz: Option<Rate>,
    /// The rate of the battle loop
    #[arg(long, value_name = "FPS", default_value_t = NATIVE_FPS, value_parser = fps())]
    host_fps: u32,
    /// The rate that the data has been converted to
    #[arg(long, value_name = "FPS", default_value_t = NATIVE_FPS, value_parser = fps())]
    data_fps: u32,
    /// What a host that is faster than the data does; both can be shown side by side
    #[arg(long, value_delimiter = ',', default_value = "smooth")]
    policy: Vec<Method>,
    /// Play these steps: idle:N and play:N wait for animation N, a0:N does not, b9:TICKS delays, ba advances once,
    /// ab:N adds N's frames to a sum
    #[arg(long, value_name = "STEPS", value_delimiter = ',', value_parser = sequence::step)]
    #[arg(conflicts_with_all = ["animation", "role"])]
    sequence: Vec<Step>,
    /// Run the sequence on only one host frame in N
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=60))]
    sequence_every: u32,
    /// Rebuild the geometry of a finished animation, which cures the flicker
    #[arg(long)]
    rebuild: bool,
    /// A weapon's model, which advances with the entity
    #[arg(long, value_name = "DAT", conflicts_with = "weapon_frames")]
    weapon_file: Option<PathBuf>,
    /// A weapon's frame counts, as for --frames
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u8).range(1..))]
    weapon_frames: Vec<u8>,
    /// Instead of playing, list the animations in a file or a folder that overflow under the policy
    #[arg(long, value_name = "PATH", conflicts_with_all = [
        "frames", "file", "animation", "looping", "once", "status", "role", "tick_hz", "sequence", "sequence_every",
        "rebuild", "weapon_file", "weapon_frames",
    ])]
    audit: Option<PathBuf>,
}

fn fps() -> impl TypedValueParser<Value = u32> {
    PossibleValuesParser::new(["15", "30", "60"]).try_map(|text| text.parse::<u32>())
}

impl Options {
    fn steps(&self, looping: bool) -> Result<Vec<Step>> {
        if self.sequence.is_empty() {
            let start = Start { animation: self.animation, role: self.role, closed: looping, waits: true };
            return Ok(vec![Step::Start(start)]);
        }
        if self.sequence.len() > MOST_STEPS {
            return Err(Error::new("the sequence is too long", format!("give at most {MOST_STEPS} steps")));
        }
        if !self.sequence.iter().any(|step| matches!(step, Step::Start(_))) {
            return Err(Error::new("the sequence starts no animation", "add a step such as play:0"));
        }
        let waits = |step: &Step| matches!(step, Step::Start(Start { waits: true, .. }) | Step::Delay(1..));
        if looping && !self.sequence.iter().any(waits) {
            return Err(Error::new("the sequence loops without ever waiting", "add a step such as b9:10 or play:0"));
        }
        Ok(self.sequence.clone())
    }

    fn setups(&self) -> Result<Vec<Setup>> {
        let looping = self.repeat.loops_or(false);
        let cast = Arc::new(Cast {
            entity: Source::new(self.file.as_deref(), &self.frames)?.unwrap_or(Source::Counts(Vec::new())),
            weapon: Source::new(self.weapon_file.as_deref(), &self.weapon_frames)?,
            steps: self.steps(looping)?,
        });
        let setup = |(method, status)| {
            let policy = Policy::new(self.host_fps, self.data_fps, method)?;
            let host = Host { policy, status, sequence_every: self.sequence_every, rebuild: self.rebuild, looping };
            Ok(Setup { cast: cast.clone(), host, tick_hz: self.tick_hz.map(Rate::fps) })
        };
        options::variants(&self.policy, &self.status)?.into_iter().map(setup).collect()
    }
}

impl Engine for Options {
    const NAME: &'static str = "ff8";
    const FILES: &'static str = "an FF8 battle .dat";
    const NOT_IN_CLAIMS: &'static [&'static str] = &["audit"];

    fn recognises(head: &[u8]) -> bool {
        dat::recognises(head)
    }

    fn inspect(file: &Path) -> Result<Listing> {
        Ok(listing::of(&dat::Dat::open(file)?))
    }

    fn simulate(self) -> Result<Vec<Run>> {
        match &self.audit {
            Some(path) => options::variants(&self.policy, &[()])?
                .into_iter()
                .map(|(method, ())| audit::run(path, Policy::new(self.host_fps, self.data_fps, method)?))
                .collect(),
            None => self.setups()?.iter().map(summary::run).collect(),
        }
    }

    fn model(self) -> Result<Arc<dyn Model>> {
        options::only_variant(self.setups()?)?.into_model()
    }
}
