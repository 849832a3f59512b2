//! `tickfit detect`.

use super::flags::Caching;
use super::terminal::{self, print};
use crate::analysis;
use crate::base::{Error, Result};
use crate::job::inputs;
use crate::job::recording::InputKind;
use crate::job::settings::Settings;
use crate::timing::csv;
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
    #[command(flatten)]
    caching: Caching,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let recording = inputs::recording(&args.path, &args.settings)?;
    let found = args.caching.with_progress(|run| analysis::measure(&recording, run))?.swap_remove(0);
    if recording.kind == InputKind::Csv && !found.holds.is_empty() && found.observation.changes.is_empty() {
        return Err(
            Error::bad_input("counted holds have no times to list", "give it to tickfit analyze").in_file(&args.path)
        );
    }
    terminal::warn_about(&found);
    match (found.subject().region, &found.subject().period) {
        (_, Err(why)) if found.observation.changes.is_empty() => {
            terminal::tell("warning", crate::report::no_period::explained(why))
        }
        (Some(region), _) if recording.settings.region.is_none() => {
            terminal::tell("note", format_args!("these are the changes in --region {region}"));
        }
        _ => {}
    }
    print(&csv::events_csv(&found.observation))?;
    Ok(ExitCode::SUCCESS)
}
