//! Ragnarok Online: ACT and SPR files, played from a millisecond clock.

mod act;
pub mod art;
mod client;
pub mod clip;
mod compose;
#[cfg(fuzzing)]
pub mod fuzz;
mod grf;
mod listing;
mod player;
pub mod probe;
#[cfg(test)]
mod real_files;
mod scramble;
mod setup;
mod spr;
pub mod sprite;
#[cfg(test)]
mod tests;

use super::archive::{self, Query};
use super::bytes;
use super::common::{self, Repeat};
use super::interface::Engine;
use super::model::Model;
use super::simulation::{Listing, Simulation};
use crate::base::options::options;
use crate::base::{Millis, Parsed, Rate, Raw, Result, values};
use clip::ChosenClip;
use player::{ClientTimer, Player};
use setup::Setup;
use sprite::Archives;
use std::path::{Path, PathBuf};
use std::sync::Arc;

options! {
    /// Ragnarok Online: a clip of an ACT file, which loops unless --once is given
    #[command(after_help = "Examples:
  tickfit simulate ragnarok --frames 4 --delay 4
  tickfit simulate ragnarok --frames 4 --period 24,25 --timer free-running,reset --plot timers.png
  tickfit simulate ragnarok --file poring.act --action attack --once --trace attack.csv")]
    pub struct Options {
        /// How many frames the clip has
        #[arg(value_name = "N", conflicts_with = "file")]
        frames: Option<u32> = frame_count,
        /// Intervals a frame; fractions allowed [default: the file's, or 4]
        #[arg(value_name = "D")]
        delay: Option<f64> = common::ticks,
        /// Take the clip from an ACT file, or with --grf from the one of that name
        #[arg(value_name = "ACT", alias = "act")]
        file: Option<PathBuf> as values::path,
        /// Look --file up in this archive, or in those of a DATA.INI; repeatable, and the first wins
        #[arg(value_name = "FILE", conflicts_with = "frames")]
        grf: Vec<PathBuf> as values::path,
        /// The clip's number [default: 0]
        #[arg(value_name = "N", conflicts_with_all = ["frames", "action"])]
        clip: Option<usize> = values::index,
        /// The clip's action, such as idle, walk or attack
        #[arg(value_name = "NAME", conflicts_with = "frames")]
        action: Option<String> = values::name,
        /// The interval; several are shown side by side
        #[arg(value_name = "MS", value_delimiter = ',', default_value = "24")]
        period: Vec<Millis> = common::period,
        /// The kind of timer; both can be shown side by side
        #[arg(value_delimiter = ',', default_value = "free-running")]
        timer: Vec<ClientTimer> as values::choice::<ClientTimer>,
        /// The rate that the game draws at [default: that of --fps]
        #[arg(value_name = "RATE")]
        render_fps: Option<Rate> = common::rate,
        /// The rate that the screen is sampled at
        #[arg(value_name = "RATE", default_value = "60")]
        fps: Rate = common::rate,
        /// How long to play [default: two loops or one showing, and at least a second]
        #[arg(value_name = "S")]
        seconds: Option<Millis> = common::length,
    }
}

fn frame_count(raw: &Raw) -> Parsed<u32> {
    values::whole(raw, 1..=act::MOST_FRAMES as u32)
}

fn is_grf(head: &[u8]) -> bool {
    grf::SIGNATURES.iter().any(|signature| head.starts_with(signature))
}

fn inspect_archive(file: &Path, query: &Query) -> Result<Listing> {
    let archives = || Archives::open(&[file.to_owned()]);
    Ok(match &query.entry {
        Some(name) if name.to_lowercase().ends_with(".spr") => listing::list_spr(&archives()?.spr(name)?),
        Some(name) => listing::list_act(&archives()?.sprite(Path::new(name))?.act),
        None if client::is_ini(file) => {
            archive::listing("grf", "Ragnarok Online client", archives()?.files().into_iter(), query)
        }
        None => {
            let grf = grf::Grf::open(file)?;
            let title = format!("Ragnarok Online GRF {}", act::version_name(grf.version));
            archive::listing("grf", &title, grf.files.iter().map(grf::Entry::listed), query)
        }
    })
}

impl Options {
    fn setups(&self, repeat: Repeat) -> Result<Vec<Setup>> {
        let clip = match &self.file {
            Some(file) => {
                let sprite = Archives::open(&self.grf)?.sprite(file)?;
                ChosenClip { drawings: Vec::new(), ..ChosenClip::new(&sprite, self.action.as_deref(), self.clip)? }
            }
            None => ChosenClip {
                name: String::new(),
                delay: act::DEFAULT_DELAY,
                pictures: (0..self.frames.ok_or_else(common::nothing_to_play)?).collect(),
                drawings: Vec::new(),
                warnings: Vec::new(),
            },
        };
        let (delay, looping) = (self.delay.unwrap_or(clip.delay), repeat.loops_or(true));
        let render = self.render_fps.unwrap_or(self.fps);
        let setup = |(period, timer)| Setup {
            clip: clip.clone(),
            player: Player { period, delay, timer, render, looping },
            default_render_rate: self.render_fps.is_none(),
        };
        Ok(common::variants(&self.period, &self.timer)?.into_iter().map(setup).collect())
    }
}

impl Engine for Options {
    const NAME: &'static str = "ragnarok";
    const FILES: &'static str = "a Ragnarok Online ACT, SPR or GRF";
    const NOT_IN_CLAIMS: &'static [&'static str] = &["fps", "seconds"];

    fn recognises(head: &[u8]) -> bool {
        head.starts_with(b"AC") || head.starts_with(b"SP") || is_grf(head)
    }

    /// A server may give its archives a signature of its own.
    fn recognises_name(file: &Path) -> bool {
        client::is_ini(file) || bytes::has_extension(file, &["grf", "gpf"])
    }

    fn inspect(file: &Path, query: &Query) -> Result<Listing> {
        let head = bytes::head(file)?;
        if is_grf(&head) || Self::recognises_name(file) {
            return inspect_archive(file, query);
        }
        query.refuse_outside_an_archive(file)?;
        if head.starts_with(b"AC") {
            Ok(listing::list_act(&act::Act::open(file)?))
        } else {
            Ok(listing::list_spr(&spr::Spr::open(file)?))
        }
    }

    fn simulate(self, repeat: Repeat) -> Result<Vec<Simulation>> {
        self.setups(repeat)?.iter().map(|setup| setup.run(self.fps, self.seconds)).collect()
    }

    fn model(self, repeat: Repeat) -> Result<Arc<dyn Model>> {
        Ok(common::only_variant(self.setups(repeat)?)?.into_model())
    }
}
