//! Runs a job from its inputs to its findings.

use crate::error::{Error, Result};
use crate::findings::{Findings, RecordingFindings};
use crate::job::{Job, Recording};

/// How to run, as against what to find: nothing here changes a result.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub use_cache: bool,
    /// Told a recording's name and the share of it that has been read.
    pub progress: &'a (dyn Fn(&str, f64) + Sync),
}

pub fn analyze(_job: &Job, _run: Run) -> Result<Findings> {
    Err(Error::new("analysis is not built yet", "wait for a later commit"))
}

/// One recording alone, with no claims.
pub fn examine(_recording: &Recording, _run: Run) -> Result<RecordingFindings> {
    Err(Error::new("analysis is not built yet", "wait for a later commit"))
}
