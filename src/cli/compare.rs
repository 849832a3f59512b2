//! `tickfit compare`.

use super::flags::Reporting;
use super::sides::{self, ROLES, SideSettings};
use super::terminal::{self, print};
use crate::analysis;
use crate::base::Result;
use crate::job::recording::Recording;
use crate::job::settings::Settings;
use crate::job::{folder, inputs};
use crate::report::{comparison::Compared, posting};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Time a port against its original, with no model and no ticks
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  tickfit compare original.mp4 port.mp4
  tickfit compare original.mp4 frames/ --port-fps 59.94 --original-from 0:12
  tickfit compare a.mkv b.mp4 --original-region 121,269,36,32 --port-region 640,400,144,128

Each side must show at least two whole loops. In the JSON, ratio is the port's loop time over the original's.")]
pub struct Args {
    /// A video, a folder of numbered images, an events CSV, or a capture folder of one recording
    original: PathBuf,
    /// The same animation in the port; it may be drawn differently
    port: PathBuf,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    sides: SideSettings,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (paths, SideSettings(settings)) = ([args.original.as_path(), &args.port], &args.sides);
    let recording = |side: usize| {
        let recording = inputs::recording(paths[side], &settings[side])
            .map_err(|error| sides::with_own_flag(error, ROLES[side]))?;
        // Ticks would only add ways to fail: a loop's time does not depend on them.
        let settings = Settings { ticks: None, act: Vec::new(), sheet: None, ..recording.settings };
        Result::Ok(Recording { settings, ..recording })
    };
    // Both are checked first, so that a slip in the second does not wait on the first being read.
    let mut recordings = [recording(0)?, recording(1)?];
    inputs::tell_apart(&mut recordings);
    let (mut original, mut port) = args.reporting.caching.with_progress(|run| {
        let measure = |side: usize| {
            let found = run.in_part(side, 2, |run| analysis::measure(&recordings[side], run));
            found.map_err(|error| sides::with_own_flag(error, ROLES[side]))
        };
        Result::Ok((measure(0)?, measure(1)?))
    })?;
    [&original[0], &port[0]].into_iter().for_each(terminal::warn_about);
    let compared = Compared::new(&original, &port);
    print(&if args.reporting.format.json { compared.json() } else { compared.summary(terminal::abilities()) })?;
    let flags = ROLES.iter().zip(settings).flat_map(|(role, settings)| settings.words(&format!("{role}-")));
    let words: Vec<String> = paths.into_iter().map(posting::shell_name).chain(flags).collect();
    let command = format!("tickfit compare {}", words.join(" "));
    original.iter_mut().chain(&mut port).for_each(|found| posting::redact(found, args.reporting.whole_frames));
    args.reporting
        .write(report_name(paths), &paths, |folder| Compared::new(&original, &port).write(folder, &command))?;
    Ok(ExitCode::SUCCESS)
}

fn report_name(paths: [&Path; 2]) -> std::ffi::OsString {
    let [mut name, port] = paths.map(|path| match path.file_stem() {
        Some(stem) if path.is_file() => stem.to_owned(),
        _ => folder::own_name(path),
    });
    name.extend(["-vs-".as_ref(), port.as_os_str()]);
    name
}
