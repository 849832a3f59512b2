//! Final Fantasy VIII: battle models, whose animations are streams of deltas read once a tick.

mod animation_reader;
mod audit;
mod battle_fs;
mod battle_model;
mod convert;
mod dat;
mod director;
#[cfg(fuzzing)]
pub mod fuzz;
mod host;
mod listing;
mod lzss;
mod machine;
mod opcode;
mod playthrough;
mod policy;
mod program;
#[cfg(test)]
mod real_files;
mod sequence;
mod sequenced;
mod setup;
mod stream;
mod summary;
mod usage;
mod variables;
mod zzz;

use super::archive::{self, Query};
use super::common::{self, Repeat};
use super::interface::Engine;
use super::model::Model;
use super::simulation::{Listing, Simulation};
use crate::base::options::options;
use crate::base::{Parsed, Rate, Raw, Result, values};
use battle_fs::BattleFs;
use battle_model::BattleModel;
use host::Host;
use policy::{Method, NATIVE_FPS, Policy, Role, Status};
use sequence::{Cue, Instruction, TypedStep};
use setup::{Cast, Score, Setup};
use std::path::{Path, PathBuf};
use std::sync::Arc;

options! {
    /// Final Fantasy VIII: a battle animation, played once unless --loop is given, or a whole sequence
    #[command(after_help = "Examples:
  tickfit simulate ff8 --frames 140 --status slow
  tickfit simulate ff8 --file c0m034.dat --animation 0 --loop --status normal,haste,slow --plot idle.png
  tickfit simulate ff8 --archive battle.fs --file c0m004 --sequence-id 12
  tickfit simulate ff8 --frames 4 --loop --host-fps 30 --sequence-every 2
  tickfit simulate ff8 --frames 12,30 --sequence idle:0,a0:1,b9:5,ba --trace calls.csv
  tickfit simulate ff8 --audit battle.fs --host-fps 60 --data-fps 30")]
    pub struct Options {
        /// The frame count before any conversion; a list gives animations 0, 1 and so on
        #[arg(value_name = "N", value_delimiter = ',')]
        #[arg(conflicts_with = "file")]
        frames: Vec<u8> = byte_from_1,
        /// Take the animations from a battle model
        #[arg(value_name = "DAT")]
        file: Option<PathBuf> as values::path,
        /// Look --file and --weapon-file up in battle.fs or main.zzz, by path or by stem
        #[arg(value_name = "FS")]
        archive: Option<PathBuf> as values::path,
        /// The animation's number
        #[arg(value_name = "N", default_value_t = 0)]
        animation: u8 = byte,
        /// The entity's status; several are shown side by side
        #[arg(value_delimiter = ',', default_value = "normal")]
        status: Vec<Status> as values::choice::<Status>,
        /// What the animation is for
        #[arg(default_value = "idle")]
        role: Role as values::choice::<Role>,
        /// Battle ticks a second; sources give 15 and 15.5 [default: 15]
        #[arg(value_name = "HZ")]
        tick_hz: Option<Rate> = common::rate,
        /// The rate of the battle loop: 15, 30 or 60
        #[arg(value_name = "FPS", default_value_t = NATIVE_FPS)]
        host_fps: u32 = fps,
        /// The rate that the data has been converted to: 15, 30 or 60
        #[arg(value_name = "FPS", default_value_t = NATIVE_FPS)]
        data_fps: u32 = fps,
        /// What a host that is faster than the data does; both can be shown side by side
        #[arg(value_delimiter = ',', default_value = "smooth")]
        policy: Vec<Method> as values::choice::<Method>,
        /// Run the file's own sequence N: 1 is the idle, and `tickfit inspect` lists the rest
        #[arg(value_name = "N", conflicts_with_all = ["animation", "role", "sequence"])]
        sequence_id: Option<u8> = byte_from_1,
        /// Play these steps: idle:N and play:N wait for animation N, and a0:N, a1, a3, a4, b9:TICKS, ba and ab do as
        /// those opcodes do
        #[arg(value_name = "STEPS", value_delimiter = ',')]
        #[arg(conflicts_with_all = ["animation", "role"])]
        sequence: Vec<TypedStep> = sequence::step,
        /// Run the sequence on only one host frame in N
        #[arg(value_name = "N", default_value_t = 1)]
        sequence_every: u32 = interval,
        /// Rebuild the geometry of a finished animation, which cures the flicker
        rebuild: bool as values::truth,
        /// A weapon's model, which advances with the entity
        #[arg(value_name = "DAT", conflicts_with = "weapon_frames")]
        weapon_file: Option<PathBuf> as values::path,
        /// A weapon's frame counts, as for --frames
        #[arg(value_name = "N", value_delimiter = ',')]
        weapon_frames: Vec<u8> = byte_from_1,
        /// Instead of playing, list the animations in a file, a folder or battle.fs that overflow under the policy
        #[arg(value_name = "PATH", conflicts_with_all = [
            "frames", "file", "animation", "looping", "once", "status", "role", "tick_hz", "sequence", "sequence_every",
            "rebuild", "weapon_file", "weapon_frames", "sequence_id", "archive",
        ])]
        audit: Option<PathBuf> as values::path,
    }
}

fn byte_from_1(raw: &Raw) -> Parsed<u8> {
    values::whole(raw, 1..=255)
}

fn byte(raw: &Raw) -> Parsed<u8> {
    values::whole(raw, 0..=255)
}

fn interval(raw: &Raw) -> Parsed<u32> {
    values::whole(raw, 1..=60)
}

fn fps(raw: &Raw) -> Parsed<u32> {
    values::whole(raw, 15..=60).ok().filter(|fps| [15, 30, 60].contains(fps)).ok_or_else(|| raw.is_not("15, 30 or 60"))
}

fn inspect_archive(mut opened: BattleFs, query: &Query) -> Result<Listing> {
    let Some(name) = &query.entry else {
        let kind = if opened.outer.is_some() { "zzz" } else { "fs" };
        return Ok(archive::listing(kind, "FF8 archive", opened.listed().into_iter(), query));
    };
    Ok(listing::list(&opened.model(name)?.1))
}

impl Options {
    fn score(&self, looping: bool) -> Result<Score> {
        let only = Cue { animation: self.animation, role: self.role, closed: looping, waits: true };
        Ok(match (self.sequence_id, &self.sequence[..]) {
            (Some(id), _) => Score::Own(id),
            (None, []) => Score::Typed(vec![Instruction::Start(only)]),
            (None, typed) => Score::Typed(sequence::resolve(typed, looping)?),
        })
    }

    fn setups(&self, repeat: Repeat) -> Result<Vec<Setup>> {
        let mut archive = self.archive.as_deref().map(BattleFs::open).transpose()?;
        let mut model = |file: &Option<PathBuf>, counts| BattleModel::new(file.as_deref(), archive.as_mut(), counts);
        let cast = Arc::new(Cast {
            entity: model(&self.file, &self.frames)?.ok_or_else(common::nothing_to_play)?,
            weapon: model(&self.weapon_file, &self.weapon_frames)?,
            score: self.score(repeat.looping)?,
        });
        let setup = |(method, status)| {
            let policy = Policy::new(self.host_fps, self.data_fps, method)?;
            let host = Host { policy, status, sequence_every: self.sequence_every, rebuild: self.rebuild, repeat };
            Ok(Setup { cast: cast.clone(), host, tick_hz: self.tick_hz.map(Rate::fps) })
        };
        common::variants(&self.policy, &self.status)?.into_iter().map(setup).collect()
    }
}

impl Engine for Options {
    const NAME: &'static str = "ff8";
    const FILES: &'static str = "an FF8 battle .dat, battle.fs or main.zzz";
    const NOT_IN_CLAIMS: &'static [&'static str] = &["audit"];

    fn recognises(head: &[u8]) -> bool {
        dat::recognises(head)
    }

    fn recognises_name(file: &Path) -> bool {
        battle_fs::is_named_so(file)
    }

    fn inspect(file: &Path, query: &Query) -> Result<Listing> {
        if battle_fs::is_named_so(file) {
            return inspect_archive(BattleFs::open(file)?, query);
        }
        query.refuse_outside_an_archive(file)?;
        Ok(listing::list(&dat::Dat::open(file)?))
    }

    fn simulate(self, repeat: Repeat) -> Result<Vec<Simulation>> {
        match &self.audit {
            Some(path) => common::variants(&self.policy, &[()])?
                .into_iter()
                .map(|(method, ())| audit::run(path, Policy::new(self.host_fps, self.data_fps, method)?))
                .collect(),
            None => self.setups(repeat)?.iter().map(summary::run).collect(),
        }
    }

    fn model(self, repeat: Repeat) -> Result<Arc<dyn Model>> {
        common::only_variant(self.setups(repeat)?)?.into_model()
    }
}
