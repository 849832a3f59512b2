//! Runs a job from its inputs to its findings.

mod animation;
pub mod compare;
mod conclusion;
mod divergence;
pub mod findings;
mod given;
mod joint;
mod learnt;
mod measure;
mod measurement;
pub mod no_period;
pub mod once;
mod pacing;
mod provisos;
mod quick;
mod recognised;
mod remarks;
pub mod run;
mod stretches;
mod travel;
mod verdict;
mod warnings;
mod wrongly_held;

use crate::base::Result;
use crate::job::Job;

use crate::job::recording::Recording;
use compare::Comparison;
use findings::{Findings, RecordingFindings};

use measure::Prepared;
use run::RunOptions;

/// With what each claim that is a comparison found.
pub fn analyze(job: &Job, run: RunOptions) -> Result<(Findings, Vec<Comparison>)> {
    let measured = |(nth, recording)| {
        run.in_part(nth, job.recordings.len(), |run| measure::measure(recording, &Prepared::new(recording)?, run))
    };
    let all = job.recordings.iter().enumerate().map(measured);
    Ok(conclusion::conclude(job, all.collect::<Result<_>>()?))
}

/// The same, reading no more than it takes to decide every claim.
pub fn analyze_quickly(job: &Job, run: RunOptions) -> Result<(Findings, Vec<Comparison>)> {
    quick::decide(job, run)?.map_or_else(|| analyze(job, run), |findings| Ok((findings, Vec::new())))
}

/// One recording alone, with no claims: its findings for each animation that could be meant, the clearest first.
pub fn measure(recording: &Recording, run: RunOptions) -> Result<Vec<RecordingFindings>> {
    Ok(measure::measure(recording, &Prepared::new(recording)?, run)?
        .subjects()
        .map(|each| each.found.clone())
        .collect())
}
