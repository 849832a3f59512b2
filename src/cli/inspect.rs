//! `tickfit inspect`.

use super::flags::Format;
use super::terminal::print;
use crate::base::Result;
use crate::engine::archive::Query;
use crate::engine::registry;
use std::path::PathBuf;
use std::process::ExitCode;

/// List the animations in a game file, and how long each lasts
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  tickfit inspect poring.act
  tickfit inspect data.grf --find poring
  tickfit inspect data.grf --entry poring
  tickfit inspect c0m091.dat
  tickfit inspect battle.fs --entry c0m091
  tickfit inspect DATA.BIN --json")]
pub struct Args {
    /// A Ragnarok Online ACT, SPR, GRF or DATA.INI, an FF8 battle .dat, battle.fs or main.zzz, or a .hack CCS or DATA.BIN
    file: PathBuf,
    #[command(flatten)]
    query: Query,
    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let listing = registry::inspect(&args.file, &args.query)?;
    print(&if args.format.json { format!("{:#}\n", listing.json) } else { listing.text() })?;
    Ok(ExitCode::SUCCESS)
}
