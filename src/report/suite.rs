//! The outcome of `verify`: as a summary, as JSON, as JUnit XML and as the index page.

use super::case;
use super::page::{self, ClaimView};
use super::summary::{BAD, BOLD, GOOD, Terminal};
use super::{json, wording};
use crate::analysis::findings::{AlsoFits, Findings, Judgement};
use crate::base::output::SIGNATURE;
use crate::base::{Bounds, Error, Result, text, values};
use askama::Template;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};
use std::time::Duration;

pub struct Suite {
    pub entries: Vec<Verified>,
}

pub struct Verified {
    /// As typed, or as found under what was typed.
    pub folder: String,
    /// The same without the folders above it, for the page.
    pub name: String,
    pub outcome: Result<Checked>,
    pub took: Duration,
}

/// What is kept of a folder's findings once its report is written.
pub struct Checked {
    title: String,
    period: Option<Bounds>,
    also_fits: Vec<AlsoFits>,
    answer: String,
    claims: Vec<Judgement>,
    pub warnings: Vec<String>,
    /// The name of its report's folder.
    report: Option<String>,
}

impl Checked {
    /// `headline` is that of the comparison, if that is all that is claimed.
    pub fn new(findings: Findings, headline: Option<String>, report: Option<String>) -> Self {
        let warnings = wording::warnings(&findings);
        let answer = headline.or(case::answer(&findings).interval).unwrap_or_else(|| "no single period".to_owned());
        let claims = findings.claims.into_iter().map(|claim| Judgement { drifts: Vec::new(), ..claim }).collect();
        Self {
            title: text::plain(&findings.title),
            period: findings.period.ok(),
            also_fits: findings.also_fits,
            answer,
            claims,
            warnings,
            report,
        }
    }

    fn claim_views(&self) -> Vec<ClaimView> {
        self.claims.iter().map(ClaimView::new).collect()
    }

    /// Any name is safe in a link once every unusual byte is escaped.
    fn link(&self) -> String {
        let escaped = |byte: u8| match byte {
            b'-' | b'_' | b'.' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        self.report.iter().flat_map(|name| name.bytes()).map(escaped).collect::<String>() + "/index.html"
    }
}

fn surprise(claim: &Judgement) -> Option<String> {
    wording::unmet(claim)
        .map(|expect| format!("{}, but expected to be {}", values::word(claim.verdict), values::word(expect)))
}

#[derive(Template)]
#[template(path = "index.html", config = "src/report/templates/askama.toml")]
struct Index<'a> {
    suite: &'a Suite,
}

impl Suite {
    fn claims(&self) -> impl Iterator<Item = &Judgement> {
        self.entries.iter().flat_map(|entry| &entry.outcome).flat_map(|checked| &checked.claims)
    }

    pub fn has_no_claims(&self) -> bool {
        self.claims().next().is_none() && self.unreadable() == 0
    }

    pub fn failed(&self) -> usize {
        self.claims().filter_map(wording::unmet).count()
    }

    pub fn unreadable(&self) -> usize {
        self.entries.iter().filter(|entry| entry.outcome.is_err()).count()
    }

    fn total(&self) -> String {
        let (claims, failed, unreadable) = (self.claims().count(), self.failed(), self.unreadable());
        let folders = text::count(self.entries.len() - unreadable, "folder");
        let total =
            format!("{} in {folders}: {} as expected, {failed} not", text::count(claims, "claim"), claims - failed);
        if unreadable == 0 { total } else { format!("{total}; {} could not be run", text::count(unreadable, "folder")) }
    }

    pub fn summary(&self, terminal: Terminal) -> String {
        let mut summary = String::new();
        for Verified { folder, outcome, .. } in &self.entries {
            summary += &terminal.styled(folder, BOLD);
            let Ok(checked) = outcome else {
                summary += &format!("\n{}", terminal.row("  ERROR", BAD, "could not be run"));
                continue;
            };
            summary += &format!(": {}{}\n", checked.answer, if checked.claims.is_empty() { ", no claims" } else { "" });
            for claim in &checked.claims {
                summary += &match surprise(claim) {
                    None => terminal.row("  ok", GOOD, &format!("{}: {}", claim.name, values::word(claim.verdict))),
                    Some(what) => terminal.row("  FAILED", BAD, &format!("{}: {what}. {}", claim.name, claim.reason)),
                };
            }
        }
        format!("{summary}\n{}\n", self.total())
    }

    pub fn json(&self) -> String {
        let folder = |entry: &Verified| {
            let checked = entry.outcome.as_ref().ok();
            json!({
                "path": entry.folder,
                "error": entry.outcome.as_ref().err().map(Error::to_string),
                "period_ms": checked.and_then(|checked| checked.period),
                "also_fits": checked.map_or(&[][..], |checked| &checked.also_fits),
                "claims": checked.iter().flat_map(|checked| &checked.claims).map(json::claim).collect::<Vec<_>>(),
            })
        };
        json::document(&json!({
            "format": json::FORMAT,
            "passed": self.claims().count() - self.failed(),
            "failed": self.failed(),
            "errors": self.unreadable(),
            "folders": self.entries.iter().map(folder).collect::<Value>(),
        }))
    }

    pub fn junit(&self) -> Result<String> {
        let mut report = Report::new("tickfit");
        report.add_test_suites(self.entries.iter().map(test_suite));
        let xml = report.to_string().map_err(|error| Error::internal(format!("the JUnit report failed ({error})")))?;
        Ok(xml.replacen("?>", &format!("?>\n<!-- {SIGNATURE} -->"), 1))
    }

    pub fn page(&self) -> Result<String> {
        page::rendered(&Index { suite: self })
    }
}

fn test_suite(entry: &Verified) -> TestSuite {
    let folder = text::plain(&entry.folder);
    // One scan serves all of a folder's claims, so they share its time.
    let cases = entry.outcome.as_ref().map_or(1, |checked| checked.claims.len().max(1));
    let case = |name: &str, fault: Option<(NonSuccessKind, String)>, detail: &str| {
        let status = fault.map_or_else(TestCaseStatus::success, |(kind, message)| {
            let mut status = TestCaseStatus::non_success(kind);
            status.set_message(text::plain(&message)).set_description(text::plain(detail));
            status
        });
        let mut case = TestCase::new(text::plain(name), status);
        case.set_time(entry.took / cases as u32).set_classname(&folder).set_system_out(text::plain(detail));
        case
    };
    let mut suite = TestSuite::new(&folder);
    suite.set_time(entry.took);
    match &entry.outcome {
        Ok(checked) => suite.add_test_cases(checked.claims.iter().map(|claim| {
            case(&claim.name, surprise(claim).map(|what| (NonSuccessKind::Failure, what)), &claim.reason)
        })),
        Err(error) => suite.add_test_case(case(
            "the folder can be run",
            Some((NonSuccessKind::Error, error.to_string())),
            &error.to_string(),
        )),
    };
    suite
}
