//! `tickfit verify`.

use super::{print, terminal};
use crate::analysis::{self, Run};
use crate::capture::{self, folder};
use crate::error::Result;
use crate::job::Settings;
use crate::report::suite::{Checked, Entry, Suite};
use crate::{output, report, text};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Rerun every capture folder, and check that each claim gets the verdict expected
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Exits with 0 if every claim got the verdict expected, 1 if one did not, and 2 if a folder could not be run.

Examples:
  tickfit verify recordings
  tickfit verify captures --junit timing.xml --no-report")]
pub struct Args {
    /// A capture folder, or a folder with capture folders somewhere under it
    #[arg(value_name = "FOLDER", required = true)]
    folders: Vec<PathBuf>,
    /// Where the reports and their index go
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,
    /// Also write the outcome as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
    /// Write no reports
    #[arg(long)]
    no_report: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

/// Each decoder has threads and pictures of its own, so more at once would only cost memory.
const MOST_AT_ONCE: usize = 4;

struct Task {
    folder: PathBuf,
    /// Of its report's folder; no two are the same.
    name: String,
    searched: Result<()>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let tasks = tasks(&args.folders);
    let out = (!args.no_report).then_some(args.out.as_path());
    let suite = Suite { entries: terminal::with_progress(!args.no_cache, |run| check_all(&tasks, out, run)) };
    for entry in &suite.entries {
        match &entry.outcome {
            Ok(checked) => checked.warnings.iter().for_each(|warning| terminal::tell("warning", warning)),
            Err(error) => terminal::tell("error", error),
        }
    }
    print(&if args.json { suite.json() } else { suite.summary(terminal::look()) })?;
    if let Some(path) = &args.junit {
        output::write_file(path, suite.junit()?.as_bytes())?;
    }
    // A run that found nothing, as after a slip in the path, must not replace the last index.
    if let Some(out) = out.filter(|_| suite.unreadable() < suite.entries.len()) {
        output::write_folder(out, "index", &[("index.html".to_owned(), suite.page()?.into_bytes())])?;
        if !args.json {
            print(&format!("Reports: {}\n", text::plain(&out.join("index.html").to_string_lossy())))?;
        }
    }
    Ok(ExitCode::from(if suite.unreadable() > 0 { 2 } else { u8::from(suite.failed() > 0) }))
}

fn tasks(roots: &[PathBuf]) -> Vec<Task> {
    // Names are compared without case, as some file systems do.
    let mut names = HashSet::from(["index.html".to_owned()]);
    let (mut tasks, mut seen) = (Vec::new(), HashSet::new());
    for root in roots {
        let mut found = if root.is_dir() { folder::described_under(root) } else { Vec::new() };
        if found.is_empty() {
            found.push((root.clone(), Ok(())));
        }
        for (folder, searched) in found {
            let below: Vec<_> =
                folder.strip_prefix(root).unwrap_or(&folder).iter().map(|part| part.to_string_lossy()).collect();
            let stem =
                if below.is_empty() { folder::own_name(root).to_string_lossy().into_owned() } else { below.join("-") };
            if seen.insert(folder.canonicalize().unwrap_or_else(|_| folder.clone())) {
                let mut candidates =
                    std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
                let name = candidates.find(|name| names.insert(name.to_lowercase())).unwrap_or_default();
                tasks.push(Task { folder, name, searched });
            }
        }
    }
    tasks
}

/// On threads of its own, because an analysis blocks on its decoder and would starve rayon's pool.
fn check_all(tasks: &[Task], out: Option<&Path>, run: Run) -> Vec<Entry> {
    let entries: Vec<OnceLock<Entry>> = tasks.iter().map(|_| OnceLock::new()).collect();
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let progress = |name: &str, share: f64| {
        let finished = if tasks.len() == 1 { share } else { done.load(Ordering::Relaxed) as f64 / tasks.len() as f64 };
        (run.progress)(name, finished);
    };
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(task) = tasks.get(index) else { break };
            let outcome = check(task, out, Run { progress: &progress, ..run });
            entries[index].get_or_init(|| Entry { folder: task.folder.to_string_lossy().into_owned(), outcome });
            done.fetch_add(1, Ordering::Relaxed);
        }
    };
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_AT_ONCE).min(tasks.len());
    std::thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
    entries.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn check(task: &Task, out: Option<&Path>, run: Run) -> Result<Checked> {
    task.searched.clone()?;
    let paths = std::slice::from_ref(&task.folder);
    let findings = analysis::analyze(&capture::job(paths, &Settings::default(), Vec::new())?, run)?;
    if let Some(out) = out {
        report::write(&report::subfolder(out, &task.name)?, &findings, &report::command(paths, Vec::new()))?;
    }
    Ok(Checked::of(findings, out.map(|_| task.name.clone())))
}
