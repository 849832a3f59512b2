//! Ragnarok Online: ACT and SPR files, played from a millisecond clock.

mod act;
mod clip;
mod compose;
#[cfg(fuzzing)]
pub mod fuzz;
mod listing;
mod player;
pub mod probe;
#[cfg(test)]
mod real_files;
mod setup;
mod spr;

pub use clip::clip_timing;

use super::options::{self, Repeat};
use super::{Engine, Listing, Model, Run, bytes};
use crate::error::Result;
use crate::time::{Millis, Rate};
use clip::Chosen;
use player::{Player, Timer};
use setup::Setup;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Ragnarok Online: a clip of an ACT file, which loops unless --once is given
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  tickfit simulate ragnarok --frames 4 --delay 4
  tickfit simulate ragnarok --frames 4 --period 24,25 --timer free-running,reset --plot timers.png
  tickfit simulate ragnarok --file poring.act --action attack --once --trace attack.csv")]
pub struct Options {
    /// How many frames the clip has
    #[arg(long, value_name = "N", required_unless_present = "file", conflicts_with = "file")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=act::MOST_FRAMES as i64))]
    frames: Option<u32>,
    /// Intervals a frame; fractions allowed [default: the file's, or 4]
    #[arg(long, value_name = "D", value_parser = options::ticks)]
    delay: Option<f64>,
    /// Take the clip from an ACT file
    #[arg(long, value_name = "ACT")]
    file: Option<PathBuf>,
    /// The clip's number [default: 0]
    #[arg(long, value_name = "N", conflicts_with_all = ["frames", "action"])]
    clip: Option<usize>,
    /// The clip's action, such as idle, walk or attack
    #[arg(long, value_name = "NAME", conflicts_with = "frames")]
    action: Option<String>,
    #[command(flatten)]
    repeat: Repeat,
    /// The interval; several are shown side by side
    #[arg(long, value_name = "MS", value_delimiter = ',', default_value = "24", value_parser = options::period)]
    period: Vec<Millis>,
    /// The kind of timer; both can be shown side by side
    #[arg(long, value_delimiter = ',', default_value = "free-running")]
    timer: Vec<Timer>,
    /// The rate that the game draws at [default: that of --fps]
    #[arg(long, value_name = "RATE", value_parser = options::rate)]
    render_fps: Option<Rate>,
    /// The rate that the screen is sampled at
    #[arg(long, value_name = "RATE", default_value = "60", value_parser = options::rate)]
    fps: Rate,
    /// How long to play [default: two loops or one showing, and at least a second]
    #[arg(long, value_name = "S", value_parser = options::length)]
    seconds: Option<Millis>,
}

impl Options {
    fn setups(&self) -> Result<Vec<Setup>> {
        let clip = match &self.file {
            Some(file) => Chosen { drawings: Vec::new(), ..Chosen::open(file, self.action.as_deref(), self.clip)? },
            None => Chosen {
                name: String::new(),
                delay: act::DEFAULT_DELAY,
                pictures: (0..self.frames.unwrap_or(1)).collect(),
                drawings: Vec::new(),
                warnings: Vec::new(),
            },
        };
        let (delay, looping) = (self.delay.unwrap_or(clip.delay), self.repeat.loops_or(true));
        let render = self.render_fps.unwrap_or(self.fps);
        let setup = |(period, timer)| Setup {
            clip: clip.clone(),
            player: Player { period, delay, timer, render, looping },
            default_render_rate: self.render_fps.is_none(),
        };
        Ok(options::variants(&self.period, &self.timer)?.into_iter().map(setup).collect())
    }
}

impl Engine for Options {
    const NAME: &'static str = "ragnarok";
    const FILES: &'static str = "a Ragnarok Online ACT or SPR";
    const NOT_IN_CLAIMS: &'static [&'static str] = &["fps", "seconds"];

    fn recognises(head: &[u8]) -> bool {
        head.starts_with(b"AC") || head.starts_with(b"SP")
    }

    fn inspect(file: &Path) -> Result<Listing> {
        if bytes::head(file)?.starts_with(b"AC") {
            Ok(listing::of_act(&act::Act::open(file)?))
        } else {
            Ok(listing::of_spr(&spr::Spr::open(file)?))
        }
    }

    fn simulate(self) -> Result<Vec<Run>> {
        self.setups()?.iter().map(|setup| setup.run(self.fps, self.seconds)).collect()
    }

    fn model(self) -> Result<Arc<dyn Model>> {
        Ok(options::only_variant(self.setups()?)?.into_model())
    }
}
