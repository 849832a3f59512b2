//! The command line: the only part that prints or picks an exit code.

mod analyze;
mod compare;
mod detect;
mod init;
mod inspect;
mod plan;
mod probe;
mod simulate;
mod verify;

use crate::error::{Error, Result};
use clap::Parser;
use std::io::Write;
use std::process::ExitCode;

/// Measures a game's animation clock from screen recordings, and judges timing claims.
#[derive(Debug, Parser)]
#[command(name = "tickfit", version)]
enum Command {
    Analyze(analyze::Args),
    Verify(verify::Args),
    Detect(detect::Args),
    Compare(compare::Args),
    Simulate(simulate::Args),
    Inspect(inspect::Args),
    Plan(plan::Args),
    Probe(probe::Args),
    Init(init::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Analyze(args) => analyze::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Detect(args) => detect::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Plan(args) => plan::run(args),
        Command::Probe(args) => probe::run(args),
        Command::Init(args) => init::run(args),
    };
    outcome.unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "error: {error}");
        ExitCode::from(2)
    })
}

/// Writes to stdout. A reader that has gone away, as `head` does, is no failure.
fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("the output cannot be written ({error})"), "check where it is redirected"))
        }
        _ => Ok(()),
    }
}
