//! The findings as a terminal shows them: the evidence first and the answer last, where the eye lands.

use super::no_period;
use super::wording;
use crate::analysis::findings::Findings;
use crate::base::{text, values};
use crate::timing::Verdict;
use clap::builder::styling::{AnsiColor, Style};

/// What the reader's terminal can do. The default suits a file.
#[derive(Clone, Copy, Default)]
pub struct Terminal {
    pub colour: bool,
    pub width: Option<usize>,
}

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// Where values start, after their labels.
const INDENT: usize = 14;

impl Terminal {
    pub fn styled(self, words: &str, style: Style) -> String {
        let words = text::plain(words);
        if self.colour { format!("{style}{words}{style:#}") } else { words }
    }

    /// A label, and its value wrapped beside it.
    pub fn row(self, label: &str, style: Style, value: &str) -> String {
        let fits = |line: &str| self.width.is_none_or(|width| INDENT + line.chars().count() < width);
        let lines = text::wrapped(&text::plain(value), fits).join(&format!("\n{:INDENT$}", ""));
        format!("{}{lines}\n", self.styled(&format!("{label:INDENT$}"), style))
    }
}

pub fn render(findings: &Findings, terminal: Terminal) -> String {
    let plain = |label: &str, value: &str| terminal.row(label, Style::new(), value);
    let mut summary = String::new();
    if !findings.recordings.iter().any(|found| found.recording.typed.ends_with(&findings.title)) {
        summary += &format!("{}\n\n", terminal.styled(&findings.title, BOLD));
    }
    for found in &findings.recordings {
        summary += &format!("{}\n", terminal.styled(&found.recording.typed, BOLD));
        let is_alone = findings.recordings.len() == 1;
        for (label, value) in wording::facts(found).iter().filter(|(label, _)| !is_alone || *label != "Period") {
            summary += &plain(&format!("  {label}"), value);
        }
        if let (Err(why), false) = (&found.subject().period, is_alone) {
            summary += &plain("  No period", &wording::sentence(&no_period::explained(why)));
        }
        for (index, other) in found.others().iter().enumerate() {
            let options = other.options("").filter(|_| other.name.is_none() || other.named_by.is_some());
            let region = format!("{}. {}", index + 2, options.map_or_else(String::new, |options| options + ": "));
            summary += &plain(if index == 0 { "  Also seen" } else { "" }, &(region + &wording::timing(other)));
        }
        summary += "\n";
    }

    summary += &match findings.period {
        Ok(period) => {
            terminal.row(wording::period_label(findings), BOLD, &wording::interval(period))
                + &plain("", &wording::about(period))
        }
        Err(ref why) => terminal.row("No period", BOLD, &wording::sentence(&no_period::explained(why))),
    };
    summary.extend(no_period::remarks(findings).iter().map(|remark| plain("", remark)));
    summary + &claims(findings, terminal)
}

pub fn claims(findings: &Findings, terminal: Terminal) -> String {
    let (plain, mut summary) = (|label: &str, value: &str| terminal.row(label, Style::new(), value), String::new());
    for claim in &findings.claims {
        let style = match claim.verdict {
            Verdict::Confirmed => GOOD,
            Verdict::Refuted => BAD,
            Verdict::Undecided => AnsiColor::Yellow.on_default().bold(),
        };
        let unmet = wording::unmet(claim)
            .map_or_else(String::new, |expect| format!(" (expected to be {})", values::word(expect)));
        summary += &format!(
            "\n{}{}",
            terminal.row(&values::word(claim.verdict), style, &format!("{}{unmet}", claim.name)),
            plain("", &claim.reason)
        );
    }
    summary
}
