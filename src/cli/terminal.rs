//! Printing, in colour and to a width where there is a terminal.

use crate::analysis::findings::RecordingFindings;
use crate::base::{Error, Result, text};
use crate::report::summary::Terminal;
use anstream::{AutoStream, ColorChoice};
use std::io::Write;

/// Piped output is plain and unwrapped, so that a sentence can be searched for.
pub fn abilities() -> Terminal {
    let columns = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    Terminal {
        colour: AutoStream::choice(&std::io::stdout()) != ColorChoice::Never,
        width: columns.map(|columns| columns.clamp(40, 120)),
    }
}

/// Writes a line to stderr, where a failure could not be reported anyway.
pub fn tell(kind: &str, message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{kind}: {}", text::plain(&message.to_string()));
}

pub fn warn_about(found: &RecordingFindings) {
    found.warnings.iter().for_each(|warning| tell("warning", format_args!("{}: {warning}", found.recording.typed)));
}

/// Writes to stdout. A reader that has gone away, as `head` does, is no failure.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = AutoStream::always(std::io::stdout().lock());
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::io(format!("the output cannot be written ({error})"), "check where it is redirected"))
        }
        _ => Ok(()),
    }
}
