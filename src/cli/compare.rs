//! `tickfit compare`.

use super::{print, terminal};
use crate::error::{Error, Result};
use crate::job::{Recording, Settings};
use crate::region::Region;
use crate::report::comparison::Compared;
use crate::time::{Millis, Rate};
use crate::{analysis, capture, report, text, values};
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
    /// Where the report goes [default: a folder under ./reports, named after both]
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

    /// Where the animation is, in pixels [default: found by itself]
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region, help_heading = ORIGINAL)]
    original_region: Option<Region>,
    /// The frame rate of an image folder, or to overrule a file's
    #[arg(long, value_name = "RATE", value_parser = values::rate, help_heading = ORIGINAL)]
    original_fps: Option<Rate>,
    /// Start here: 12, 12.5s or 1:23.5
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = ORIGINAL)]
    original_from: Option<Millis>,
    /// Stop here
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = ORIGINAL)]
    original_to: Option<Millis>,

    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region, help_heading = PORT)]
    port_region: Option<Region>,
    #[arg(long, value_name = "RATE", value_parser = values::rate, help_heading = PORT)]
    port_fps: Option<Rate>,
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = PORT)]
    port_from: Option<Millis>,
    #[arg(long, value_name = "TIME", value_parser = values::time, help_heading = PORT)]
    port_to: Option<Millis>,
}

const ORIGINAL: &str = "For the original";
const PORT: &str = "Likewise for the port";

struct Side<'a> {
    /// What its flags start with.
    role: &'static str,
    path: &'a Path,
    settings: Settings,
}

impl Args {
    fn sides(&self) -> [Side<'_>; 2] {
        let settings = |region, fps, from, to| Settings { region, fps, from, to, ..Settings::default() };
        let original = settings(self.original_region, self.original_fps, self.original_from, self.original_to);
        let port = settings(self.port_region, self.port_fps, self.port_from, self.port_to);
        [
            Side { role: "original", path: &self.original, settings: original },
            Side { role: "port", path: &self.port, settings: port },
        ]
    }
}

impl Side<'_> {
    fn recording(&self) -> Result<Recording> {
        let recording = capture::recording(self.path, &self.settings).map_err(|error| self.own(error))?;
        // Ticks would only add ways to fail: a loop's time does not depend on them.
        let settings = Settings { ticks: None, act: None, action: None, clip: None, ..recording.settings };
        Ok(Recording { settings, ..recording })
    }

    /// A remedy names the flags of `analyze`, which here have a prefix.
    fn own(&self, error: Error) -> Error {
        let message = error.to_string();
        let named = ["region", "fps", "from", "to"].into_iter().find(|flag| message.contains(&format!(" --{flag}")));
        match named {
            Some(flag) => Error::new(message, format!("here that flag is --{}-{flag}", self.role)),
            None => error,
        }
    }

    fn flags(&self) -> Vec<String> {
        let flags = capture::settings::flags(&self.settings);
        flags.iter().map(|flag| flag.replacen("--", &format!("--{}-", self.role), 1)).collect()
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let sides = args.sides();
    // Both are checked first, so that a slip in the second does not wait on the first being read.
    let recordings = [sides[0].recording()?, sides[1].recording()?];
    let examine = |side: usize| {
        let found = terminal::with_progress(!args.no_cache, |run| analysis::examine(&recordings[side], run));
        found.inspect(terminal::warn_about).map_err(|error| sides[side].own(error))
    };
    let (original, port) = (examine(0)?, examine(1)?);
    let compared = Compared::new(&original, &port);
    print(&if args.json { compared.json() } else { compared.summary(terminal::look()) })?;

    if !args.no_report {
        let folder =
            args.out.clone().map_or_else(|| report::subfolder(Path::new("reports"), report_name(&sides)), Ok)?;
        let paths = sides.iter().map(|side| text::shell_path(side.path));
        let words: Vec<String> = paths.chain(sides.iter().flat_map(Side::flags)).collect();
        compared.write(&folder, &format!("tickfit compare {}", words.join(" ")))?;
        if !args.json {
            print(&format!("\nReport: {}\n", text::plain(&folder.join("index.html").to_string_lossy())))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn report_name(sides: &[Side; 2]) -> std::ffi::OsString {
    let [mut name, port] = sides.each_ref().map(|side| match side.path.file_stem() {
        Some(stem) if side.path.is_file() => stem.to_owned(),
        _ => capture::folder::own_name(side.path),
    });
    name.extend(["-vs-".as_ref(), port.as_os_str()]);
    name
}
