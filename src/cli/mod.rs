//! The command line: the only part that prints or picks an exit code.

mod analyze;
mod compare;
mod detect;
mod dropped;
mod flags;
mod init;
mod inspect;
mod manual;
mod open;
mod plan;
mod probe;
mod sides;
mod simulate;
mod terminal;
mod verify;
mod wildcards;

use crate::base::Result;
use clap::{CommandFactory, Parser};
use dropped::KeptOpen;
use std::io::IsTerminal;
use std::process::ExitCode;

/// Measures a game's animation clock from screen recordings, and judges timing claims.
#[derive(Debug, Parser)]
#[command(
    name = "tickfit",
    bin_name = "tickfit",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  tickfit open clip.mp4                                     scrub it, and click what to time
  tickfit analyze clip.mp4                                  find the animations and their ticks
  tickfit analyze idle.mp4 --ticks 4 --claim 24 --claim 25  which of two periods is it?
  tickfit compare original.mp4 port.mp4                     does the port keep time?
  tickfit verify recordings                                 rerun every saved claim

Exits with 0 if it ran, 1 if verify met a verdict that it did not expect, and 2 if it could not run."
)]
enum Command {
    Open(open::Args),
    Analyze(analyze::Args),
    Verify(verify::Args),
    Detect(detect::Args),
    Compare(Box<compare::Args>),
    Simulate(simulate::Args),
    Inspect(inspect::Args),
    Plan(plan::Args),
    Probe(probe::Args),
    Init(init::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

pub fn main() -> ExitCode {
    // FFmpeg's log belongs to the whole process, so only the binary may silence it. Our own warnings name any damage.
    ffmpeg_next::log::set_level(ffmpeg_next::log::Level::Quiet);
    let mut words = Vec::from_iter(std::env::args_os());
    if cfg!(windows) {
        words = words.into_iter().flat_map(wildcards::expanded).collect();
    }
    let arguments = words.get(1..).unwrap_or_default();
    if let Some(files) = dropped::files(arguments) {
        let _window = KeptOpen("Press Enter to close.");
        return exit_code(analyze::run(analyze::Args::from_dropped(files)));
    }
    // As on a double click.
    if cfg!(windows) && arguments.is_empty() && std::io::stdin().is_terminal() {
        return exit_code(open::run(open::Args::default()));
    }
    match Command::try_parse_from(words) {
        Ok(command) => exit_code(run(command)),
        Err(usage) => {
            let _ = usage.print();
            ExitCode::from(if usage.use_stderr() { 2 } else { 0 })
        }
    }
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Open(args) => open::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Detect(args) => detect::run(args),
        Command::Compare(args) => compare::run(*args),
        Command::Simulate(args) => simulate::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Plan(args) => plan::run(args),
        Command::Probe(args) => probe::run(args),
        Command::Init(args) => init::run(args),
        Command::Completions(args) => manual::completions(args, Command::command()),
        Command::Man(_) => manual::man(Command::command()),
    }
}

fn exit_code(outcome: Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        terminal::tell("error", error);
        ExitCode::from(2)
    })
}
