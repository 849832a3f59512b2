//! `tickfit detect`.

use super::options::RecordingOptions;
use super::{print, terminal};
use crate::error::{Error, Result};
use crate::job::Kind;
use crate::{analysis, capture, table};
use std::path::PathBuf;
use std::process::ExitCode;

/// Print a recording's pose changes as CSV, to check, edit and feed back to analyze
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  tickfit detect idle.mp4 > events.csv
  tickfit detect idle.mp4 --region 302,186,36,39 --from 2s --to 1:30 > events.csv
  tickfit analyze events.csv --ticks 4 --claim 24")]
pub struct Args {
    /// A video, or a folder of numbered images
    path: PathBuf,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    options: RecordingOptions,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let recording = capture::recording(&args.path, &args.options.settings())?;
    let found = terminal::with_progress(!args.no_cache, |run| analysis::examine(&recording, run))?;
    if recording.kind == Kind::Table && !found.holds.is_empty() && found.observation.changes.is_empty() {
        return Err(Error::new("counted holds have no times to list", "give it to tickfit analyze").in_file(&args.path));
    }
    terminal::warn_about(&found);
    match (found.animation.region, &found.animation.period) {
        (_, Err(why)) if found.observation.changes.is_empty() => terminal::tell("warning", why),
        (Some(region), _) if recording.settings.region.is_none() => {
            terminal::tell("note", format_args!("these are the changes in --region {region}"));
        }
        _ => {}
    }
    print(&table::events_csv(&found.observation))?;
    Ok(ExitCode::SUCCESS)
}
