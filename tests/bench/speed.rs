//! Times tickfit beside the decoder alone and beside other tools, and checks its answers. Prints Markdown tables.

mod contest;
mod footage;
#[path = "../support/mod.rs"]
mod support;
mod timed;

use clap::Parser;
use contest::{Contest, TICKFIT, Truth};
use footage::{SECONDS_STEP, TICKS};
use std::path::Path;
use std::process::ExitCode;
use timed::Task;

#[derive(Parser)]
#[command(after_help = "Examples:
  cargo bench --bench speed
  cargo bench --bench speed -- 8 --rounds 1 --only supertux")]
struct Options {
    /// The clips' length, rounded up to a multiple of 4. The targets are meant for 60
    #[arg(default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// How often each command is timed. The clips of ten times the length are timed once, in turns with the short
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Times only the clip of this name: Still, Monsters, SuperTux or "Blob Wars"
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
}

/// Prints a row, and returns whether the figure meets the target.
fn judge(name: &str, target: Target, figure: f64) -> bool {
    let (words, limit, meets): (_, _, fn(&f64, &f64) -> bool) = match target {
        Target::AtMost(limit) => ("at most", limit, f64::le),
        Target::Under(limit) => ("under", limit, f64::lt),
    };
    let met = meets(&figure, &limit);
    println!("| {name} | {words} {limit} | {figure:.2} | {} |", if met { "yes" } else { "**no**" });
    met
}

fn print_times(contests: &[Contest]) {
    println!(
        "| Clip | Work | Seconds | Over the floor | Processor time, over the floor's | MB |\n|---|---|--:|--:|--:|--:|"
    );
    for Contest { name, peers, works } in contests {
        let row = |task: &Task, floor: &Task| {
            let ([seconds, _], [clock, processor]) = (task.seconds(), task.over(floor));
            println!("| {name} | {} | {seconds:.2} | {clock:.2} | {processor:.2} | {:.0} |", task.name, task.peak_mb);
        };
        peers.iter().for_each(|peer| row(peer, &peers[0]));
        works.iter().for_each(|work| row(&work.task, work.floor.as_ref().unwrap_or(&peers[0])));
    }
}

/// Prints a row for each target, and returns whether all are met and every answer is right.
fn judge_contest(Contest { name, peers, works }: &Contest) -> bool {
    let mut passed = true;
    for work in works {
        let mut holds = |what: &str, target, figure| {
            passed &= judge(&format!("{name}: {}, {what}", work.task.name), target, figure);
        };
        holds(
            "over the floor",
            Target::AtMost(work.target),
            work.task.over(work.floor.as_ref().unwrap_or(&peers[0]))[0],
        );
        let mut peak_mb = work.task.peak_mb;
        if let Some([long, short]) = &work.tenfold {
            holds("ten times the length: time", Target::AtMost(11.0), long.over(short)[0]);
            holds("ten times the length: memory", Target::AtMost(1.25), long.peak_mb / peak_mb);
            peak_mb = peak_mb.max(long.peak_mb);
        }
        holds("MB", Target::Under(300.0), peak_mb);
        passed &= work.truth.is_given_by(&work.task);
        passed &= work.tenfold.as_ref().is_none_or(|[long, _]| work.truth.tenfold().is_given_by(long));
    }
    if let Some(rival) = peers.get(1) {
        let name = format!("{name}: {}, over {}", works[0].task.name, rival.name);
        passed &= judge(&name, Target::Under(1.0), works[0].task.over(rival)[0]);
    }
    passed
}

fn report_fits([few, many]: &[Task; 2], [few_unfit, many_unfit]: &[Task; 2], folder: &Path) -> bool {
    let files = std::fs::read_dir(folder.join("report-100000")).unwrap().map(Result::unwrap);
    let sizes: Vec<_> = files.map(|file| (file.file_name(), file.metadata().unwrap().len() as f64 / 1e6)).collect();
    let page = sizes.iter().find(|(name, _)| name == "index.html").expect("the report has no page").1;

    println!("\n| An events CSV | Target | Measured | Met |\n|---|---|--:|---|");
    let quick = judge("100,000 changes, over 10,000", Target::AtMost(15.0), many.over(few)[0])
        & judge("The same where nothing fits", Target::AtMost(15.0), many_unfit.over(few_unfit)[0]);
    let small = judge("The report's page for 100,000, MB", Target::Under(5.0), page);
    let all: f64 = sizes.iter().map(|(_, size)| size).sum();
    println!("\nWith its CSV, JSON and plots, that report's folder holds {all:.1} MB.");
    quick & small & Truth::EveryChange(1e4, 16.0).is_given_by(few) & Truth::EveryChange(1e5, 16.0).is_given_by(many)
}

fn main() -> ExitCode {
    let options = Options::parse();
    let seconds = options.seconds.next_multiple_of(SECONDS_STEP);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    std::fs::create_dir_all(&folder).unwrap();

    let is_wanted = |name: &&str| options.only.as_ref().is_none_or(|only| only.eq_ignore_ascii_case(name));
    let names = Contest::NAMES.into_iter().filter(is_wanted);
    let mut contests = Vec::from_iter(names.map(|name| Contest::new(name, &folder, seconds)));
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
    println!(
        "Medians of {} rounds on {seconds} s of 1080p60, on {cores} cores, with {profile} build.\n",
        options.rounds
    );
    print_times(&contests);
    println!("\n| Measure | Target | Measured | Met |\n|---|---|--:|---|");
    let missed = contests.iter().filter(|contest| !judge_contest(contest)).count();
    let passed = report_fits(&fits, &unfit, &folder) && missed == 0;
    ExitCode::from(u8::from(!passed))
}
