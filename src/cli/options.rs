//! The options that describe a recording, for every command that reads one.

use crate::job::{Settings, Timer};
use crate::region::Region;
use crate::time::{Millis, Rate};
use crate::values;
use std::path::PathBuf;

/// An alias, so that clap takes the list for one value.
type Ticks = Vec<f64>;

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Recording options")]
pub struct RecordingOptions {
    /// Where the animation is, in pixels [default: found by itself]
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region)]
    region: Option<Region>,
    /// Pick the animation under this point
    #[arg(long, value_name = "X,Y", value_parser = values::point)]
    at: Option<[u32; 2]>,
    /// Leave out a part of the picture; repeatable
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region)]
    ignore: Vec<Region>,
    /// Ticks per pose, cyclic, starting anywhere: 4, 2.5 or 6,7 [default: inferred]
    #[arg(long, value_name = "N[,N...]", value_parser = values::ticks)]
    ticks: Option<Ticks>,
    /// With inferred ticks: poses are known to last whole ticks
    #[arg(long)]
    whole_ticks: bool,
    /// Take the ticks and the pose count from a Ragnarok Online ACT file
    #[arg(long, value_name = "FILE")]
    act: Option<PathBuf>,
    /// The ACT's action [default: idle]
    #[arg(long, value_name = "NAME")]
    action: Option<String>,
    /// The ACT's clip, by number
    #[arg(long, value_name = "N")]
    clip: Option<usize>,
    /// The frame rate of an image folder, or to overrule a file's: 60, 59.94 or 60000/1001
    #[arg(long, value_name = "RATE", value_parser = values::rate)]
    fps: Option<Rate>,
    /// Start here: 12, 12.5s or 1:23.5
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    from: Option<Millis>,
    /// Stop here
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    to: Option<Millis>,
    /// Whether the game's timer restarts at each pose: auto, free-running or reset [default: auto]
    #[arg(long, value_name = "KIND", value_parser = values::timer)]
    timer: Option<Timer>,
    /// How often the game draws [default: 60]
    #[arg(long, value_name = "RATE", value_parser = values::rate)]
    render_fps: Option<Rate>,
}

impl RecordingOptions {
    pub fn settings(self) -> Settings {
        let Self { region, at, ignore, ticks, whole_ticks, act, action, clip, fps, from, to, timer, render_fps } = self;
        Settings { region, at, ignore, ticks, whole_ticks, act, action, clip, fps, from, to, timer, render_fps }
    }
}
