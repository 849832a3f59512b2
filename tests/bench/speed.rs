//! Times tickfit beside the decoder alone and beside other tools, and checks its answers. Prints Markdown tables.

mod contest;
mod footage;
#[path = "../support/mod.rs"]
mod support;
mod timed;

use clap::Parser;
use contest::{Contest, Extras, TICKFIT};
use footage::{PERIOD_MS, SECONDS_STEP, TICKS};
use serde_json::Value;
use std::path::Path;
use std::process::ExitCode;
use support::chain::FRAME_MS;
use timed::Task;

#[derive(Parser)]
#[command(after_help = "Examples:
  cargo bench --bench speed
  cargo bench --bench speed -- 8 --rounds 1 --only walk")]
struct Options {
    /// The clips' length, rounded up to a multiple of 4. The targets are meant for 60
    #[arg(default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// How often each command is timed. The clips of ten times the length are timed once, in turns with the short
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Times only the clip of this name: Still, Sliding, "Late start", Walk or Monsters
    #[arg(long)]
    only: Option<String>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy)]
enum Target {
    AtMost(f64),
    Under(f64),
    AtLeast(f64),
}

/// Prints a row, and returns whether the figure meets the target.
fn judge(name: &str, target: Target, figure: f64) -> bool {
    let (words, limit, meets): (_, _, fn(&f64, &f64) -> bool) = match target {
        Target::AtMost(limit) => ("at most", limit, f64::le),
        Target::Under(limit) => ("under", limit, f64::lt),
        Target::AtLeast(limit) => ("at least", limit, f64::ge),
    };
    let met = meets(&figure, &limit);
    println!("| {name} | {words} {limit} | {figure:.2} | {} |", if met { "yes" } else { "**no**" });
    met
}

/// Whether a run saw all of about `changes` changes, and left the true period in at most `widest` frames.
fn is_right(task: &Task, changes: f64, widest: f64) -> bool {
    let result: Value = serde_json::from_str(&task.stdout).unwrap();
    let seen = result["recordings"][0]["changes"].as_array().map_or(0, Vec::len);
    let [low, high] = ["low", "high"].map(|end| result["period_ms"][end].as_f64().unwrap_or(f64::NAN));
    // Over a long recording, the allowance for the recorder's clock of 100 ppm each way is most of the width.
    let width = (high - low - 2e-4 * PERIOD_MS) * changes * TICKS / FRAME_MS;
    let right = (low..=high).contains(&PERIOD_MS) && width <= widest && (seen as f64 - changes).abs() <= 1.0;
    if !right {
        eprintln!("WRONG: {} saw {seen} of {changes} changes and gave {low} to {high}, for {PERIOD_MS}", task.name);
    }
    right
}

/// Whether a run on a clip of play pinned the true period to within 2%.
fn is_pinned(task: &Task) -> bool {
    let result: Value = serde_json::from_str(&task.stdout).unwrap();
    let [low, high] = ["low", "high"].map(|end| result["period_ms"][end].as_f64().unwrap_or(f64::NAN));
    let right = (low..=high).contains(&PERIOD_MS) && high - low <= 0.02 * PERIOD_MS;
    if !right {
        eprintln!("WRONG: {} gave {low} to {high}, for {PERIOD_MS}", task.name);
    }
    right
}

fn report_clips(contests: &[Contest], seconds: u32) -> bool {
    println!("| {seconds} s of 1080p60 | Work | Seconds | Over the floor | MB |\n|---|---|--:|--:|--:|");
    for contest in contests {
        for task in contest.tasks() {
            let (seconds, over) = (task.seconds(), task.seconds() / contest.floor.seconds());
            println!("| {} | {} | {seconds:.2} | {over:.2} | {:.0} |", contest.name, task.name, task.peak_mb);
        }
    }

    println!("\n| Measure | Target | Measured | Met |\n|---|---|--:|---|");
    let (mut passed, changes) = (true, (f64::from(seconds) * 1000.0 / (TICKS * PERIOD_MS)).round());
    for contest in contests {
        for work in &contest.works {
            let named = |what: &str| format!("{}: {}, {what}", contest.name, work.short.name);
            let is_sound = |task, times: f64| {
                if contest.is_play { is_pinned(task) } else { is_right(task, changes * times, 8.0 / contest.seen_for) }
            };
            passed &= judge(
                &named("over the floor"),
                Target::AtMost(work.target),
                work.short.seconds() / contest.floor.seconds(),
            );
            passed &= is_sound(&work.short, 1.0);
            if let Some([long, between]) = &work.tenfold {
                passed &= judge(
                    &named("ten times the length: time"),
                    Target::AtMost(11.0),
                    long.seconds() / between.seconds(),
                );
                passed &= judge(
                    &named("ten times the length: memory"),
                    Target::AtMost(1.25),
                    long.peak_mb / work.short.peak_mb,
                );
                passed &= is_sound(long, 10.0);
            }
        }
        if let Some(Extras { scenedetect, first, rerun, rerun_with_report, long_floor, quick, .. }) = &contest.extras {
            let mut holds =
                |what: &str, target, figure| passed &= judge(&format!("{}: {what}", contest.name), target, figure);
            holds(
                "region given, over PySceneDetect",
                Target::Under(1.0),
                contest.works[0].short.seconds() / scenedetect.seconds(),
            );
            holds("first run over a rerun from the cache", Target::AtLeast(20.0), first.seconds() / rerun.seconds());
            holds("writing the report, seconds", Target::Under(0.3), rerun_with_report.seconds() - rerun.seconds());
            holds(
                "`--quick` over the floor, at ten times the length",
                Target::AtMost(0.1),
                quick.seconds() / long_floor.seconds(),
            );
            passed &= is_right(rerun, changes, 8.0) & is_pinned(quick);
        }
    }
    let own = contests.iter().flat_map(Contest::tasks).filter(|task| task.runs(TICKFIT));
    passed & judge("Peak memory, MB", Target::Under(300.0), own.map(|task| task.peak_mb).fold(0.0, f64::max))
}

fn report_fits([few, many]: &[Task; 2], [few_unfit, many_unfit]: &[Task; 2], folder: &Path) -> bool {
    let files = std::fs::read_dir(folder.join("report-100000")).unwrap().map(Result::unwrap);
    let sizes: Vec<_> = files.map(|file| (file.file_name(), file.metadata().unwrap().len() as f64 / 1e6)).collect();
    let page = sizes.iter().find(|(name, _)| name == "index.html").expect("the report has no page").1;

    println!("\n| An events CSV | Target | Measured | Met |\n|---|---|--:|---|");
    let name = format!("100,000 changes ({:.2} s) over 10,000 ({:.2} s)", many.seconds(), few.seconds());
    let quick = judge(&name, Target::AtMost(15.0), many.seconds() / few.seconds());
    let name = format!("The same where nothing fits ({:.2} s over {:.2} s)", many_unfit.seconds(), few_unfit.seconds());
    let quick = quick & judge(&name, Target::AtMost(15.0), many_unfit.seconds() / few_unfit.seconds());
    let small = judge("The report's page for 100,000, MB", Target::Under(5.0), page);
    let all: f64 = sizes.iter().map(|(_, size)| size).sum();
    println!("\nWith its CSV, JSON and plots, that report's folder holds {all:.1} MB.");
    quick & small & is_right(few, 10_000.0, 16.0) & is_right(many, 100_000.0, 16.0)
}

fn main() -> ExitCode {
    let options = Options::parse();
    let seconds = options.seconds.next_multiple_of(SECONDS_STEP);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    std::fs::create_dir_all(&folder).unwrap();

    let mut contests = Vec::from(Contest::all(&folder, seconds));
    contests.retain(|contest| options.only.as_ref().is_none_or(|only| only.eq_ignore_ascii_case(contest.name)));
    let mut fits = [10_000, 100_000].map(|changes| {
        let csv = footage::events(&folder, changes);
        let words = format!("analyze {csv} --ticks {TICKS} --claim 25 --claim 35hz --json --out report-{changes}");
        Task::new(csv, TICKFIT, &words)
    });

    let mut unfit = [10_000, 100_000].map(|changes| {
        let csv = footage::events_with_no_clock(&folder, changes);
        let words = format!("analyze {csv} --ticks {TICKS} --claim 25 --json --no-report");
        Task::new(csv, TICKFIT, &words)
    });

    // Taking turns spreads any other load on the machine over all of them alike.
    for round in 0..options.rounds {
        for task in contests.iter_mut().flat_map(Contest::short_tasks).chain(&mut fits).chain(&mut unfit) {
            eprintln!("round {} of {}: {}", round + 1, options.rounds, task.name);
            task.run(&folder);
        }
    }
    contests.iter_mut().for_each(|contest| contest.run_the_long_clip(&folder));

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let profile = if cfg!(debug_assertions) { "a development" } else { "an optimised" };
    println!("Wall-clock medians of {} rounds on {cores} cores, with {profile} build.\n", options.rounds);
    let passed = report_clips(&contests, seconds) & report_fits(&fits, &unfit, &folder);
    ExitCode::from(u8::from(!passed))
}
