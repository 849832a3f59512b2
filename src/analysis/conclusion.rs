//! From each recording's measurement to the job's findings.

use super::findings::{Findings, RecordingFindings};
use super::measurement::Measurement;
use super::{joint, remarks, verdict};
use crate::job::Job;
use crate::job::claim::Assertion;

/// Whether a verdict may rest on the update rate.
pub fn needs_updates(job: &Job) -> bool {
    job.claims.iter().any(|claim| matches!(claim.assertion, Assertion::Update { .. } | Assertion::Model(_)))
}

pub fn conclude(job: &Job, all: Vec<Measurement>) -> Findings {
    let joint = joint::join(&all);
    Findings {
        title: job.title.clone(),
        note: job.note.clone(),
        claims: job.claims.iter().map(|claim| verdict::judge(claim, &all, &joint)).collect(),
        remarks: remarks::remarks(&all, &joint),
        recordings: all
            .into_iter()
            .map(|each| RecordingFindings { unused: joint.why_unused(&each), ..each.found })
            .collect(),
        period: joint.period,
        also_fits: joint.also_fits,
        narrowing: joint.narrowing,
    }
}
