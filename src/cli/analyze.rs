//! `tickfit analyze`.

use super::options::RecordingOptions;
use super::{print, terminal};
use crate::error::Result;
use crate::job::Claim;
use crate::report::{self, json, summary};
use crate::{analysis, capture, text};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Fit the period, judge claims and write a report
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  tickfit analyze clip.mp4                                  find the animations and their ticks
  tickfit analyze idle.mp4 --ticks 4 --claim 24 --claim 25  which of two periods is it?
  tickfit analyze idle.mp4 --act poring.act --claim 24ms    take the ticks from the game's file
  tickfit analyze frames/ --fps 59.94 --ticks 6,7 --claim 35Hz
  tickfit analyze recordings/ragnarok-counts                a capture folder, with its own claims")]
pub struct Args {
    /// A video, a folder of numbered images, a counts or events CSV, or a capture folder; several are fitted jointly
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A period to judge, or a rate: 24, 24ms or 35Hz; repeatable
    #[arg(long = "claim", value_name = "MS", value_parser = typed_claim)]
    claims: Vec<(String, Claim)>,
    /// Where the report goes [default: a folder under ./reports, named after the input]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as JSON, in place of the summary
    #[arg(long)]
    json: bool,
    /// Write no report
    #[arg(long)]
    no_report: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    options: RecordingOptions,
}

/// Keeps the words too, for the command that reproduces a report.
fn typed_claim(typed: &str) -> std::result::Result<(String, Claim), String> {
    Ok((format!("--claim {}", text::shell_word(typed)), capture::period_claim(typed)?))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let settings = args.options.settings();
    let (claim_flags, claims): (Vec<_>, Vec<_>) = args.claims.into_iter().unzip();
    let job = capture::job(&args.paths, &settings, claims)?;
    let findings = terminal::with_progress(!args.no_cache, |run| analysis::analyze(&job, run))?;
    findings.recordings.iter().for_each(terminal::warn_about);
    print(&if args.json { json::result(&findings) } else { summary::of(&findings, terminal::look()) })?;

    if !args.no_report {
        let folder = args.out.map_or_else(|| report::subfolder(Path::new("reports"), report_name(&args.paths)), Ok)?;
        let command = report::command(&args.paths, [capture::settings::flags(&settings), claim_flags].concat());
        report::write(&folder, &findings, &command)?;
        if !args.json {
            print(&format!("\nReport: {}\n", text::plain(&folder.join("index.html").to_string_lossy())))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn report_name(paths: &[PathBuf]) -> std::ffi::OsString {
    let first = &paths[0];
    let mut name = match first.file_stem() {
        _ if first.ends_with(capture::FILE_NAME) => capture::folder::own_name(first.parent().unwrap_or(first)),
        Some(stem) if !first.is_dir() && !stem.as_encoded_bytes().starts_with(b".") => stem.to_owned(),
        _ => capture::folder::own_name(first),
    };
    if paths.len() > 1 {
        name.push(format!("-and-{}-more", paths.len() - 1));
    }
    name
}
