//! The flags that several commands share.

use super::terminal::{self, print};
use crate::analysis::run::{Onward, RunOptions};
use crate::base::{Result, text};
use crate::report;
use indicatif::{ProgressBar, ProgressStyle};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

#[derive(clap::Args, Debug, Default)]
pub struct Format {
    /// Print one JSON document in place of the summary
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(clap::Args, Debug, Default)]
pub struct Caching {
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

/// For the commands that read recordings and write a report.
#[derive(clap::Args, Debug, Default)]
pub struct Reporting {
    /// Where the report goes [default: in ./reports]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pub format: Format,
    /// Write no report
    #[arg(long)]
    no_report: bool,
    /// Open the report in a browser
    #[arg(long, conflicts_with = "no_report")]
    open: bool,
    /// Show whole frames in the report, and not only what was measured
    #[arg(long, conflicts_with = "no_report")]
    pub whole_frames: bool,
    /// The folder that `reports` is in, if not the current one.
    #[arg(skip)]
    home: PathBuf,
    #[command(flatten)]
    pub caching: Caching,
}

impl Reporting {
    /// Opens the report, and keeps it beside `input`.
    pub fn beside(input: &Path) -> Self {
        Self { open: true, home: input.parent().unwrap_or(input).to_owned(), ..Self::default() }
    }

    /// The folder given, or else the one that all reports are in. `None` if no report is wanted.
    pub fn folder(&self) -> Option<PathBuf> {
        (!self.no_report).then(|| self.out.clone().unwrap_or_else(|| self.home.join("reports")))
    }

    /// Has `write` make the report, if one is wanted: in the folder given, or else in one called `name`.
    pub fn write(
        &self,
        name: OsString,
        inputs: &[impl AsRef<Path>],
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        let Some(folder) = self.folder() else { return Ok(()) };
        let folder = if self.out.is_some() { folder } else { report::subfolder(&folder, name, inputs)? };
        write(&folder)?;
        self.announce("\nReport", &folder)
    }

    /// Says where the page is, and opens it if that is wanted.
    pub fn announce(&self, label: &str, folder: &Path) -> Result<()> {
        let page = folder.join("index.html");
        let shown = text::plain(&page.to_string_lossy());
        // The whole path, because a browser that is running already has a current folder of its own.
        if self.open && std::path::absolute(&page).and_then(open::that_detached).is_err() {
            terminal::tell("warning", format_args!("{shown}: no browser could be started; open it yourself"));
        }
        if self.format.json { Ok(()) } else { print(&format!("{label}: {shown}\n")) }
    }
}

impl Caching {
    pub fn folder(&self) -> Option<PathBuf> {
        let chosen = std::env::var_os("TICKFIT_CACHE_DIR").filter(|folder| !folder.is_empty());
        chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("tickfit"))).filter(|_| !self.no_cache)
    }

    /// Does `work` under a progress bar, which shows only on a terminal and only once the work has proved long.
    pub fn with_progress<T>(&self, work: impl FnOnce(RunOptions) -> T) -> T {
        const STEPS: f64 = 1000.0;
        let style = ProgressStyle::with_template("{bar:24} {percent:>3}%  {wide_msg}");
        let bar = ProgressBar::new(STEPS as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let onward = Mutex::new(Onward::default());
        let progress = |name: &str, share: f64| {
            let share = onward.lock().map_or(share, |mut onward| onward.shown(share));
            if !bar.is_hidden() && bar.elapsed() > Duration::from_millis(300) {
                bar.set_message(text::plain(name));
                bar.set_position((share * STEPS) as u64);
            }
        };
        let cache = self.folder();
        let result = work(RunOptions { cache: cache.as_deref(), progress: &progress });
        bar.finish_and_clear();
        result
    }
}
