//! `tickfit verify`.

use super::flags::Reporting;
use super::terminal::{self, print};
use crate::analysis::run::RunOptions;
use crate::base::{Error, Result, output};
use crate::job::settings::Settings;
use crate::job::{folder, inputs};
use crate::report::posting;
use crate::report::suite::{Checked, Suite, Verified};
use crate::{analysis, report};
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// Rerun every capture folder, and check that each claim gets the verdict expected
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Exits with 0 if every claim got the verdict expected, 1 if one did not, and 2 if a folder could not be run or
there is no claim.

Examples:
  tickfit verify recordings
  tickfit verify captures --junit timing.xml --no-report")]
pub struct Args {
    /// A capture folder, or a folder with capture folders somewhere under it
    #[arg(value_name = "FOLDER", required = true)]
    folders: Vec<PathBuf>,
    /// Also write the outcome as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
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
    let out = args.reporting.folder();
    let out = out.as_deref();
    let suite = Suite { entries: args.reporting.caching.with_progress(|run| check_all(&tasks, &args.reporting, run)) };
    for entry in &suite.entries {
        match &entry.outcome {
            Ok(checked) => checked
                .warnings
                .iter()
                .for_each(|warning| terminal::tell("warning", format_args!("{}: {warning}", entry.folder))),
            Err(error) => terminal::tell("error", error),
        }
    }
    if suite.has_no_claims() {
        let cause = "no claim was found, so nothing was checked";
        terminal::tell("error", Error::bad_input(cause, "add a [[claim]] to a capture.toml").in_file(&args.folders[0]));
    }
    print(&if args.reporting.format.json { suite.json() } else { suite.summary(terminal::abilities()) })?;
    if let Some(path) = &args.junit {
        output::write_file(path, suite.junit()?.as_bytes())?;
    }
    // A run that found nothing, as after a slip in the path, must not replace the last index.
    if let Some(out) = out.filter(|_| suite.unreadable() < suite.entries.len()) {
        output::write_folder(out, "index", &[("index.html".to_owned(), suite.page()?.into_bytes())])?;
        args.reporting.announce("Reports", out)?;
    }
    Ok(ExitCode::from(if suite.unreadable() > 0 || suite.has_no_claims() { 2 } else { u8::from(suite.failed() > 0) }))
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
fn check_all(tasks: &[Task], reporting: &Reporting, run: RunOptions) -> Vec<Verified> {
    let entries: Vec<OnceLock<Verified>> = tasks.iter().map(|_| OnceLock::new()).collect();
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let progress = |name: &str, share: f64| {
        let finished = if tasks.len() == 1 { share } else { done.load(Ordering::Relaxed) as f64 / tasks.len() as f64 };
        (run.progress)(name, finished);
    };
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(task) = tasks.get(index) else { break };
            let started = Instant::now();
            let outcome = check(task, reporting, RunOptions { progress: &progress, ..run });
            entries[index].get_or_init(|| Verified {
                folder: task.folder.to_string_lossy().into_owned(),
                name: task.name.clone(),
                outcome,
                took: started.elapsed(),
            });
            done.fetch_add(1, Ordering::Relaxed);
        }
    };
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_AT_ONCE).min(tasks.len());
    std::thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
    entries.into_iter().filter_map(OnceLock::into_inner).collect()
}

fn check(task: &Task, reporting: &Reporting, run: RunOptions) -> Result<Checked> {
    task.searched.clone()?;
    let paths = std::slice::from_ref(&task.folder);
    let (mut findings, mut comparisons) =
        analysis::analyze(&inputs::job(paths, &Settings::default(), Vec::new())?, run)?;
    let folder = reporting.folder().map(|out| report::subfolder(&out, &task.name, paths)).transpose()?;
    if let Some(folder) = &folder {
        posting::redact(&mut findings.recordings, &mut comparisons, reporting.whole_frames);
        report::write(folder, &findings, &comparisons, &report::command(&[posting::shell_name(&task.folder)]), true)?;
    }
    let headline = report::only_comparison(&findings, &comparisons).and_then(|only| only.headline());
    Ok(Checked::new(findings, headline, folder.map(|folder| folder::own_name(&folder).to_string_lossy().into_owned())))
}
