//! .hack: animations in CCSF files, played in 256ths of a frame.

mod anime;
mod archive;
mod ccs;
mod chunk;
#[cfg(fuzzing)]
pub mod fuzz;
mod light;
mod listing;
mod player;
mod pose;
#[cfg(test)]
mod real_files;
mod setup;
mod snapshot;
mod summary;
mod track;

use super::archive::Query;
use super::common::{self, Repeat};
use super::interface::Engine;
use super::model::Model;
use super::simulation::{Listing, Simulation, some_of};
use crate::base::options::options;
use crate::base::{Error, Parsed, Rate, Raw, Result, values};
use anime::Anime;
use setup::{NamedAnime, Setup, SpeedChange};
use std::path::{Path, PathBuf};
use std::sync::Arc;

options! {
    /// .hack: an Anime chunk, which loops if its file says so or --loop is given
    #[command(after_help = "Examples:
  tickfit simulate dothack --frames 31 --loop --frame-speed 256,384 --plot speeds.png
  tickfit simulate dothack --frames 31 --speed-change 10:384 --trace calls.csv
  tickfit simulate dothack --file DATA.BIN --animation ANM_eex1dmg0 --pose-at 0,3.5")]
    pub struct Options {
        /// How many frames the animation has
        #[arg(value_name = "N", conflicts_with = "file")]
        frames: Option<u32> = frame_count,
        /// Take the animation from a CCS file, plain or gzipped, or from a DATA.BIN
        #[arg(value_name = "CCS")]
        file: Option<PathBuf> as values::path,
        /// The animation's name; FILE/NAME if several files in a DATA.BIN have it
        #[arg(value_name = "NAME", conflicts_with = "frames")]
        animation: Option<String> = values::name,
        /// frameSpd, in 256ths of a frame a call; several are shown side by side
        #[arg(value_name = "S", value_delimiter = ',', default_value = "256")]
        frame_speed: Vec<u16> = setup::speed,
        /// Set frameSpd from a call on, counting calls from 1
        #[arg(value_name = "CALL:S", value_delimiter = ',')]
        speed_change: Vec<SpeedChange> = setup::speed_change,
        /// Calls a second: 30 in the field (inferred, not known), 60 on the desktop [default: 30]
        #[arg(value_name = "HZ")]
        calls_hz: Option<Rate> = common::rate,
        /// Trace and plot this many calls [default: one pass]
        #[arg(value_name = "N")]
        calls: Option<u32> = call_count,
        /// Show the objects, texture offsets, cameras and lights at these frames; fractions allowed
        #[arg(value_name = "FRAME", value_delimiter = ',', conflicts_with = "frames")]
        pose_at: Vec<u32> = snapshot::time,
    }
}

fn frame_count(raw: &Raw) -> Parsed<u32> {
    values::whole(raw, 1..=anime::MOST_FRAMES)
}

fn call_count(raw: &Raw) -> Parsed<u32> {
    values::whole(raw, 1..=setup::MOST_CALLS as u32)
}

impl Options {
    fn setups(&self, repeat: Repeat) -> Result<Vec<Setup>> {
        let clip = Arc::new(match &self.file {
            Some(file) => find(file, self.animation.as_deref()).map_err(|error| error.in_file(file))?,
            None => NamedAnime {
                anime: Anime { frames: self.frames.ok_or_else(common::nothing_to_play)?, ..Anime::default() },
                names: Vec::new(),
                copies: Default::default(),
            },
        });
        let mut changes = self.speed_change.clone();
        changes.sort_by_key(|change| change.call);
        let (looping, calls_hz) = (repeat.loops_or(clip.anime.loops), self.calls_hz.map(Rate::fps));
        let setup = |(speed, ())| Setup { clip: clip.clone(), looping, speed, changes: changes.clone(), calls_hz };
        Ok(common::variants(&self.frame_speed, &[()])?.into_iter().map(setup).collect())
    }
}

/// The animation called `wanted`, or the only one there is.
fn find(file: &Path, wanted: Option<&str>) -> Result<NamedAnime> {
    let (mut found, mut full_names) = (None, Vec::new());
    archive::open(file, |ccs| {
        for anime in ccs.animations {
            let full_name = format!("{}/{}", ccs.name, anime.name);
            if wanted.is_none_or(|wanted| wanted == anime.name || wanted == full_name) {
                full_names.push(full_name);
                found.get_or_insert_with(|| NamedAnime {
                    anime,
                    names: ccs.objects.clone(),
                    copies: ccs.copies.clone(),
                });
            }
        }
    })?;
    // A DATA.BIN may hold one file twice.
    full_names.sort();
    full_names.dedup();
    let named = wanted.map(|name| format!(" named {name:?}")).unwrap_or_default();
    match found {
        None => Err(Error::bad_option(format!("it has no animation{named}"), "see what `tickfit inspect` lists")),
        Some(_) if full_names.len() > 1 => Err(Error::bad_option(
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

    fn inspect(file: &Path, query: &Query) -> Result<Listing> {
        query.refuse_outside_an_archive(file)?;
        listing::list(file)
    }

    fn simulate(self, repeat: Repeat) -> Result<Vec<Simulation>> {
        self.setups(repeat)?.iter().map(|setup| summary::run(setup, self.calls, &self.pose_at)).collect()
    }

    fn model(self, repeat: Repeat) -> Result<Arc<dyn Model>> {
        common::only_variant(self.setups(repeat)?)?.into_model()
    }
}
