//! .hack: animations in CCSF files, played in 256ths of a frame.

mod anime;
mod archive;
mod ccs;
#[cfg(fuzzing)]
pub mod fuzz;
mod listing;
mod player;
mod pose;
#[cfg(test)]
mod real_files;
mod rotation;
mod setup;
mod snapshot;
mod summary;
mod track;

use super::options::{self, Repeat};
use super::simulation::some_of;
use super::{Engine, Listing, Model, Run};
use crate::error::{Error, Result};
use crate::time::Rate;
use anime::Anime;
use setup::{Clip, Setup, SpeedChange};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// .hack: an Anime chunk, which loops if its file says so or --loop is given
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  tickfit simulate dothack --frames 31 --loop --frame-speed 256,384 --plot speeds.png
  tickfit simulate dothack --frames 31 --speed-change 10:384 --trace calls.csv
  tickfit simulate dothack --file DATA.BIN --animation ANM_eex1dmg0 --pose-at 0,3.5")]
pub struct Options {
    /// How many frames the animation has
    #[arg(long, value_name = "N", required_unless_present = "file", conflicts_with = "file")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(anime::MOST_FRAMES)))]
    frames: Option<u32>,
    /// Take the animation from a CCS file, plain or gzipped, or from a DATA.BIN
    #[arg(long, value_name = "CCS")]
    file: Option<PathBuf>,
    /// The animation's name; FILE/NAME if several files in a DATA.BIN have it
    #[arg(long, value_name = "NAME", conflicts_with = "frames")]
    animation: Option<String>,
    #[command(flatten)]
    repeat: Repeat,
    /// frameSpd, in 256ths of a frame a call; several are shown side by side
    #[arg(long, value_name = "S", value_delimiter = ',', default_value = "256")]
    frame_speed: Vec<u16>,
    /// Set frameSpd from a call on, counting calls from 1
    #[arg(long, value_name = "CALL:S", value_delimiter = ',', value_parser = setup::speed_change)]
    speed_change: Vec<SpeedChange>,
    /// Calls a second: 30 in the field, 60 on the desktop [default: 30]
    #[arg(long, value_name = "HZ", value_parser = options::rate)]
    calls_hz: Option<Rate>,
    /// Trace and plot this many calls [default: one pass]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=setup::MOST_CALLS as i64))]
    calls: Option<u32>,
    /// Show the objects, texture offsets, camera and ambient light at these frames; fractions allowed
    #[arg(long, value_name = "FRAME", value_delimiter = ',', value_parser = snapshot::time, conflicts_with = "frames")]
    pose_at: Vec<u32>,
}

impl Options {
    fn setups(&self) -> Result<Vec<Setup>> {
        let clip = Arc::new(match &self.file {
            Some(file) => find(file, self.animation.as_deref()).map_err(|error| error.in_file(file))?,
            None => Clip { anime: Anime { frames: self.frames.unwrap_or(1), ..Anime::default() }, names: Vec::new() },
        });
        let mut changes = self.speed_change.clone();
        changes.sort_by_key(|change| change.call);
        let (looping, calls_hz) = (self.repeat.loops_or(clip.anime.loops), self.calls_hz.map(Rate::fps));
        let setup = |(speed, ())| Setup { clip: clip.clone(), looping, speed, changes: changes.clone(), calls_hz };
        Ok(options::variants(&self.frame_speed, &[()])?.into_iter().map(setup).collect())
    }
}

/// The animation called `wanted`, or the only one there is.
fn find(file: &Path, wanted: Option<&str>) -> Result<Clip> {
    let (mut found, mut full_names) = (None, Vec::new());
    archive::open(file, |ccs| {
        for anime in ccs.animations {
            let full_name = format!("{}/{}", ccs.name, anime.name);
            if wanted.is_none_or(|wanted| wanted == anime.name || wanted == full_name) {
                full_names.push(full_name);
                found.get_or_insert_with(|| Clip { anime, names: ccs.objects.clone() });
            }
        }
    })?;
    // A DATA.BIN may hold one file twice.
    full_names.sort();
    full_names.dedup();
    let named = wanted.map(|name| format!(" named {name:?}")).unwrap_or_default();
    match found {
        None => Err(Error::new(format!("it has no animation{named}"), "see what `tickfit inspect` lists")),
        Some(_) if full_names.len() > 1 => Err(Error::new(
            format!("it has {} animations{named}", full_names.len()),
            format!("name one with --animation: {}", some_of(&full_names)),
        )),
        Some(clip) => Ok(clip),
    }
}

impl Engine for Options {
    const NAME: &'static str = "dothack";
    const FILES: &'static str = "a .hack CCS or DATA.BIN";
    const NOT_IN_CLAIMS: &'static [&'static str] = &["calls", "pose_at"];

    fn recognises(head: &[u8]) -> bool {
        head.starts_with(archive::GZIP) || ccs::recognises(head)
    }

    fn inspect(file: &Path) -> Result<Listing> {
        listing::of(file)
    }

    fn simulate(self) -> Result<Vec<Run>> {
        self.setups()?.iter().map(|setup| summary::run(setup, self.calls, &self.pose_at)).collect()
    }

    fn model(self) -> Result<Arc<dyn Model>> {
        options::only_variant(self.setups()?)?.into_model()
    }
}
