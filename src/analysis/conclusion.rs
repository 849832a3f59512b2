//! From each recording's measurement to the job's findings.

use super::compare::Comparison;
use super::findings::{Findings, RecordingFindings};
use super::measurement::Measurement;
use super::{joint, remarks, verdict};
use crate::job::Job;
use crate::job::claim::Assertion;

/// Whether a verdict may rest on the update rate.
pub fn needs_updates(job: &Job) -> bool {
    job.claims.iter().any(|claim| matches!(claim.assertion, Assertion::Update { .. } | Assertion::Model(_)))
}

/// With what each claim that is a comparison found.
pub fn conclude(job: &Job, all: Vec<Measurement>) -> (Findings, Vec<Comparison>) {
    let (joint, mut comparisons) = (joint::join(&all), Vec::new());
    let findings = Findings {
        title: job.title.clone(),
        note: job.note.clone(),
        claims: job.claims.iter().map(|claim| verdict::judge(claim, &all, &joint, &mut comparisons)).collect(),
        remarks: remarks::remarks(&all, &joint),
        recordings: all
            .into_iter()
            .map(|each| RecordingFindings { unused: joint.why_unused(&each), ..each.found })
            .collect(),
        period: joint.period,
        also_fits: joint.also_fits,
        narrowing: joint.narrowing,
    };
    (findings, comparisons)
}
