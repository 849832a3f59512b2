//! Runs commands in turn, and takes their time and peak memory.

use statrs::statistics::{Data, Median};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

/// One command to be timed, and what it has taken so far.
pub struct Task {
    pub name: String,
    words: Vec<OsString>,
    /// Whether it may use what the task before it left in the cache.
    keeps_cache: bool,
    seconds: Vec<f64>,
    pub peak_mb: f64,
    /// What its last run printed.
    pub stdout: String,
}

impl Task {
    /// `arguments` have spaces between.
    pub fn new(name: impl Into<String>, program: impl AsRef<Path>, arguments: &str) -> Self {
        let program = program.as_ref().into();
        let words = [program].into_iter().chain(arguments.split_whitespace().map(OsString::from)).collect();
        Self { name: name.into(), words, keeps_cache: false, seconds: Vec::new(), peak_mb: 0.0, stdout: String::new() }
    }

    pub fn keeping_cache(self) -> Self {
        Self { keeps_cache: true, ..self }
    }

    pub fn run(&mut self, folder: &Path) {
        let (cache, peak): (PathBuf, PathBuf) = (folder.join("cache"), folder.join("peak.txt"));
        if !self.keeps_cache && cache.exists() {
            std::fs::remove_dir_all(&cache).unwrap();
        }
        let mut command = Command::new("time");
        command.args(["--format=%M", "--output"]).arg(&peak).args(&self.words);
        command.current_dir(folder).env("XDG_CACHE_HOME", cache).stdin(Stdio::null());

        let start = Instant::now();
        let output = command.output().expect("peak memory is measured with GNU time; install it");
        self.seconds.push(start.elapsed().as_secs_f64());

        assert!(output.status.success(), "{:?} failed: {}", self.words, String::from_utf8_lossy(&output.stderr));
        let kibibytes: f64 = std::fs::read_to_string(peak).unwrap().trim().parse().unwrap();
        self.peak_mb = self.peak_mb.max(kibibytes * 1024.0 / 1e6);
        self.stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    }

    /// The median.
    pub fn seconds(&self) -> f64 {
        Data::new(self.seconds.clone()).median()
    }
}
