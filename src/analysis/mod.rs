//! Runs a job from its inputs to its findings.

mod joint;
mod measure;
mod recording;
mod remarks;

pub use joint::Joint;
pub use recording::Examined;

use crate::error::Result;
use crate::findings::{Findings, RecordingFindings};
use crate::job::{Job, Recording};
use crate::verdict;

/// How to run, as against what to find: nothing here changes a result.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub use_cache: bool,
    /// Told a recording's name and the share of it that has been read.
    pub progress: &'a (dyn Fn(&str, f64) + Sync),
}

pub fn analyze(job: &Job, run: Run) -> Result<Findings> {
    let all: Vec<Examined> =
        job.recordings.iter().map(|recording| recording::examine(recording, run)).collect::<Result<_>>()?;
    let joint = joint::join(&all);
    Ok(Findings {
        title: job.title.clone(),
        note: job.note.clone(),
        claims: job.claims.iter().map(|claim| verdict::judge(claim, &all, &joint)).collect(),
        remarks: remarks::remarks(&all, &joint),
        period: joint.period,
        narrowing: joint.narrowing,
        recordings: all.into_iter().map(|each| each.found).collect(),
    })
}

/// One recording alone, with no claims.
pub fn examine(recording: &Recording, run: Run) -> Result<RecordingFindings> {
    Ok(recording::examine(recording, run)?.found)
}
