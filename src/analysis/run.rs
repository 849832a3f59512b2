//! How an analysis is run.

use std::path::Path;

/// How to run, as against what to find: nothing here changes a result.
#[derive(Clone, Copy)]
pub struct RunOptions<'a> {
    /// The cache's folder.
    pub cache: Option<&'a Path>,
    /// Told a recording's name and the share of it that has been read.
    pub progress: &'a (dyn Fn(&str, f64) + Sync),
}

impl RunOptions<'_> {
    /// Does `work` as the `nth` of so many equal `parts`.
    pub fn in_part<T>(self, nth: usize, parts: usize, work: impl FnOnce(RunOptions) -> T) -> T {
        work(RunOptions { progress: &|name, share| (self.progress)(name, (nth as f64 + share) / parts as f64), ..self })
    }
}
