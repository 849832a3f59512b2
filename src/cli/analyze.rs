//! `tickfit analyze`.

use super::flags::Reporting;
use super::terminal::{self, print};
use crate::analysis;
use crate::base::{Error, Parsed, Raw, Result, input, text};
use crate::job::claim::Claim;
use crate::job::folder;
use crate::job::inputs::{self, JobInput};
use crate::job::settings::Settings;
use crate::report::comparison::Compared;
use crate::report::{self, json, posting, summary};
use crate::timing::csv;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// What results, errors and the report's folder call the input `-`.
const STDIN: &str = "stdin";

/// Fit the period, judge claims and write a report
#[derive(clap::Args, Debug, Default)]
#[command(after_help = "\
Examples:
  tickfit analyze clip.mp4                                  find the animations and their ticks
  tickfit analyze idle.mp4 --ticks 4 --claim 24 --claim 25  which of two periods is it?
  tickfit analyze play.mp4 --grf data.grf --act poring      time a monster by the game's own art
  tickfit analyze battle.mp4 --claim-update 15Hz            how often is the picture new?
  tickfit analyze swing.mp4 --claim-length 36f@60           how long does it take, played once?
  tickfit analyze walk.mp4 --at 60,160 --claim-speed 90     how fast does it cover the ground?
  tickfit analyze frames/ --fps 59.94 --ticks 6,7 --claim 35Hz
  ./port --log-poses | tickfit analyze - --ticks 4          an engine's own log, as an events CSV
  tickfit analyze recordings/ragnarok-counts                a capture folder, with its own claims")]
pub struct Args {
    /// A video, a folder of numbered images, a counts or events CSV (- for stdin), or a capture folder; several are fitted jointly
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A period to judge, or a rate: 24, 24ms or 35Hz; repeatable
    #[arg(long = "claim", value_name = "MS", value_parser = typed("--claim", Claim::period))]
    claims: Vec<(String, Claim)>,
    /// How often the whole picture is claimed to update: 15Hz, 66.7ms or DOOM; repeatable
    #[arg(long = "claim-update", value_name = "MS", value_parser = typed("--claim-update", Claim::update))]
    updates: Vec<(String, Claim)>,
    /// How long one loop is claimed to last: 400, 0.4s or 24f@60; repeatable
    #[arg(long = "claim-loop", value_name = "MS", value_parser = typed("--claim-loop", Claim::loop_time))]
    loops: Vec<(String, Claim)>,
    /// How long what plays once is claimed to last: 600 or 36f@nes; repeatable
    #[arg(long = "claim-length", value_name = "MS", value_parser = typed("--claim-length", Claim::length))]
    lengths: Vec<(String, Claim)>,
    /// How fast the subject, or the ground, is claimed to travel: 90 or 1.5px@60; repeatable
    #[arg(long = "claim-speed", value_name = "PX_S", value_parser = typed("--claim-speed", Claim::speed))]
    speeds: Vec<(String, Claim)>,
    /// Read only as much of a long video as it takes to decide
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    /// A file manager's current folder may be any, so the report goes beside the first file.
    pub fn from_dropped(paths: Vec<PathBuf>) -> Self {
        Self { reporting: Reporting::beside(&paths[0]), paths, ..Self::default() }
    }
}

/// Keeps the words too, for the command that reproduces a report.
fn typed(flag: &'static str, read: fn(&Raw) -> Parsed<Claim>) -> impl Fn(&str) -> Parsed<(String, Claim)> + Clone {
    move |typed| Ok((format!("{flag} {}", text::shell_word(typed)), read(&typed.into())?))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (mut flags, claims): (Vec<_>, Vec<_>) =
        [args.claims, args.updates, args.loops, args.lengths, args.speeds].into_iter().flatten().unzip();
    flags.extend(args.quick.then(|| "--quick".to_owned()));
    if args.paths.iter().filter(|path| is_stdin(path)).count() > 1 {
        return Err(Error::bad_option("stdin can be read only once", "give - once, and name the other files"));
    }
    let given = args.paths.iter().map(|path| Ok((job_input(path)?, args.settings.clone())));
    let job = inputs::job_of(&given.collect::<Result<Vec<_>>>()?, claims)?;
    let analyze = if args.quick { analysis::analyze_quickly } else { analysis::analyze };
    let (mut findings, mut comparisons) = args.reporting.caching.with_progress(|run| analyze(&job, run))?;
    findings.recordings.iter().for_each(terminal::warn_about);
    print(&if args.reporting.format.json {
        json::result(&findings)
    } else if let Some(only) = report::only_comparison(&findings, &comparisons) {
        Compared::new(only).summary(terminal::abilities()) + &summary::claims(&findings, terminal::abilities())
    } else {
        summary::render(&findings, terminal::abilities())
    })?;

    let paths = args.paths.iter().map(|path| if is_stdin(path) { "-".to_owned() } else { posting::shell_name(path) });
    let command = report::command(&[paths.collect(), args.settings.words(""), flags].concat());
    posting::redact(&mut findings.recordings, &mut comparisons, args.reporting.whole_frames);
    args.reporting.write(report_name(&args.paths), &args.paths, |folder| {
        report::write(folder, &findings, &comparisons, &command, false)
    })?;
    Ok(ExitCode::SUCCESS)
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn job_input(path: &Path) -> Result<JobInput> {
    if !is_stdin(path) {
        return Ok(JobInput::Path(path.to_owned()));
    }
    let (stdin, name) = (std::io::stdin(), Path::new(STDIN));
    let bytes = if stdin.is_terminal() { Vec::new() } else { input::read_stream(stdin, name, csv::MOST_BYTES)? };
    if bytes.is_empty() {
        return Err(Error::bad_input("nothing came in", "pipe a counts or events CSV to tickfit").in_file(name));
    }
    Ok(JobInput::Table { name: STDIN.to_owned(), csv: bytes.into() })
}

fn report_name(paths: &[PathBuf]) -> std::ffi::OsString {
    let first = &paths[0];
    let mut name = match first.file_stem() {
        _ if is_stdin(first) => STDIN.into(),
        _ if first.ends_with(folder::FILE_NAME) => folder::own_name(first.parent().unwrap_or(first)),
        Some(stem) if !first.is_dir() && !stem.as_encoded_bytes().starts_with(b".") => stem.to_owned(),
        _ => folder::own_name(first),
    };
    if paths.len() > 1 {
        name.push(format!("-and-{}-more", paths.len() - 1));
    }
    name
}
