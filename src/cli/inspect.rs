//! `tickfit inspect`.

use crate::engine;
use crate::error::Result;
use std::path::PathBuf;
use std::process::ExitCode;

/// List the animations in a game file, and how long each lasts
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  tickfit inspect poring.act
  tickfit inspect c0m091.dat
  tickfit inspect DATA.BIN --json")]
pub struct Args {
    /// A Ragnarok Online ACT or SPR, an FF8 battle .dat, or a .hack CCS or DATA.BIN
    file: PathBuf,
    /// Print one JSON document instead
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let listing = engine::inspect(&args.file)?;
    super::print(&if args.json { format!("{:#}\n", listing.json) } else { listing.text() })?;
    Ok(ExitCode::SUCCESS)
}
