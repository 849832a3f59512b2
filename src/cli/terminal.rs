//! What depends on there being a terminal: colour, line width and the progress bar.

use crate::analysis::Run;
use crate::findings::RecordingFindings;
use crate::report::summary::Look;
use crate::text;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{IsTerminal, Write};
use std::time::Duration;

/// Piped output is plain and unwrapped, so that a sentence can be searched for.
pub fn look() -> Look {
    let is_terminal = std::io::stdout().is_terminal();
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).unwrap_or(80usize);
    Look {
        colour: is_terminal && !is_dumb && !is_set("NO_COLOR"),
        width: is_terminal.then_some(columns.clamp(40, 120)),
    }
}

/// Does `work` under a progress bar, which shows only on a terminal and only once the work has proved long.
pub fn with_progress<T>(use_cache: bool, work: impl FnOnce(Run) -> T) -> T {
    const STEPS: f64 = 1000.0;
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}%  {wide_msg}");
    let bar = ProgressBar::new(STEPS as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let progress = |name: &str, share: f64| {
        if !bar.is_hidden() && bar.elapsed() > Duration::from_millis(300) {
            bar.set_message(text::plain(name));
            bar.set_position((share * STEPS) as u64);
        }
    };
    let result = work(Run { use_cache, progress: &progress });
    bar.finish_and_clear();
    result
}

/// Writes a line to stderr, where a failure could not be reported anyway.
pub fn tell(kind: &str, message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{kind}: {}", text::plain(&message.to_string()));
}

pub fn warn_about(found: &RecordingFindings) {
    found.warnings.iter().for_each(|warning| tell("warning", format_args!("{}: {warning}", found.recording.name)));
}
