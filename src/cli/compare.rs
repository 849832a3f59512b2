//! `tickfit compare`.

use super::flags::Reporting;
use super::sides::{self, ROLES, SideSettings};
use super::terminal::{self, print};
use crate::analysis;
use crate::analysis::compare::Comparison;
use crate::analysis::run::RunOptions;
use crate::base::{Error, Result, output};
use crate::footage::Footage;
use crate::footage::encoder::Encoder;
use crate::job::recording::Recording;
use crate::job::settings::Settings;
use crate::job::{folder, inputs};
use crate::report::{comparison::Compared, posting, video};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Time a port against its original, with no model and no ticks
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  tickfit compare original.mp4 port.mp4
  tickfit compare original.mp4 port.mp4 --video both.mp4
  tickfit compare side-by-side.mp4
  tickfit compare original.mp4 frames/ --port-fps 59.94 --original-from 0:12
  tickfit compare a.mkv b.mp4 --original-region 121,269,36,32 --port-region 640,400,144,128

It compares the scene, and each loop, one-shot and speed. Every ratio is the port's time over the original's.")]
pub struct Args {
    /// A video, a folder of numbered images, an events CSV, or a capture folder of one recording
    original: PathBuf,
    /// The same in the port, which may be drawn differently [default: the other half of the original's picture]
    port: Option<PathBuf>,
    /// Also write both sides next to each other, with the drift on screen: .mp4, .webm or .gif
    #[arg(long, value_name = "FILE")]
    video: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    sides: SideSettings,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (paths, SideSettings(settings)) =
        ([args.original.as_path(), args.port.as_ref().unwrap_or(&args.original)], &args.sides);
    let recording = |side: usize| {
        let recording = inputs::recording(paths[side], &settings[side])
            .map_err(|error| sides::with_own_flag(error, ROLES[side]))?;
        // Ticks would only add ways to fail: a loop's time does not depend on them.
        let settings = Settings { ticks: None, act: Vec::new(), sheet: None, ..recording.settings };
        Result::Ok(Recording { settings, is_compared: true, ..recording })
    };
    // Everything is checked first, so that a slip does not wait on a recording being read.
    let mut recordings = [recording(0)?, recording(1)?];
    inputs::tell_apart(&mut recordings);
    args.video.iter().try_for_each(|path| Encoder::check(path).and(output::check_new(path)))?;
    let is_placed = settings.iter().all(|side| side.region.is_some() || side.at.is_some());
    let mut comparison = args.reporting.caching.with_progress(|run| {
        if args.port.is_none() && !is_placed { side_by_side(&recordings, run) } else { compared(&recordings, run) }
    })?;
    comparison.all.iter().for_each(|side| terminal::warn_about(&side[0]));
    let printed = Compared::new(&comparison);
    print(&if args.reporting.format.json { printed.json() } else { printed.summary(terminal::abilities()) })?;

    let flags = ROLES.iter().zip(settings).flat_map(|(role, settings)| settings.words(&format!("{role}-")));
    let given = paths.into_iter().take(1 + usize::from(args.port.is_some()));
    let command = crate::report::compare_command(given.map(posting::shell_name).chain(flags));
    posting::redact(&mut [], std::slice::from_mut(&mut comparison), args.reporting.whole_frames);
    args.reporting.write(report_name(paths), &paths, |folder| Compared::new(&comparison).write(folder, &command))?;
    args.video.iter().try_for_each(|path| video::write(path, &comparison))?;
    Ok(ExitCode::SUCCESS)
}

fn compared(recordings: &[Recording; 2], run: RunOptions) -> Result<Comparison> {
    let measure = |side: usize| {
        let found = run.in_part(side, 2, |run| analysis::measure(&recordings[side], run));
        found.map_err(|error| sides::with_own_flag(error, ROLES[side]))
    };
    Ok(Comparison::new([measure(0)?, measure(1)?]))
}

/// The original is taken to be the left half of the one recording, or else the upper.
fn side_by_side(recordings: &[Recording; 2], run: RunOptions) -> Result<Comparison> {
    let footage = Footage::open(&recordings[0].path, recordings[0].settings.fps)?;
    let [width, height] = footage.orientation.shown_size(footage.size);
    let beside = [0, width / 2].map(|left| [left, 0, width / 2, height]);
    let above = [0, height / 2].map(|top| [0, top, width, height / 2]);
    for halves in if width >= height { [beside, above] } else { [above, beside] } {
        let mut recordings = recordings.clone();
        recordings.iter_mut().zip(halves).for_each(|(recording, half)| recording.settings.region = Some(half.into()));
        let comparison = compared(&recordings, run)?;
        if comparison.scene.is_some() {
            return Ok(comparison);
        }
    }
    let remedy = "name the port too, or give --original-region and --port-region";
    Err(Error::bad_input("its two halves do not show one scene", remedy).in_file(&recordings[0].path))
}

fn report_name(paths: [&Path; 2]) -> std::ffi::OsString {
    let [mut name, port] = paths.map(|path| match path.file_stem() {
        Some(stem) if path.is_file() => stem.to_owned(),
        _ => folder::own_name(path),
    });
    name.extend(["-vs-".as_ref(), port.as_os_str()]);
    name
}
