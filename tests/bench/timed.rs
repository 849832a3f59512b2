//! Runs commands in turn, and takes their time, on the clock and on the processor, and their peak memory.

use statrs::statistics::{Data, Median};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// A long command runs for so many times as long as the short one that it takes turns with.
const LONG_TURN: u32 = 3;
const POLL: Duration = Duration::from_millis(10);

/// One command to be timed, and what it has taken so far.
pub struct Task {
    pub name: String,
    words: Vec<OsString>,
    /// Whether it may use what the task before it left in the cache.
    keeps_cache: bool,
    /// Of each run: on the clock, and on the processor.
    seconds: Vec<[f64; 2]>,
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

    pub fn command(&self) -> String {
        self.words.join(" ".as_ref()).to_string_lossy().into_owned()
    }

    pub fn replacing(mut self, old: &str, new: &str) -> Self {
        self.words.iter_mut().filter(|word| *word == old).for_each(|word| *word = new.into());
        self
    }

    pub fn keeping_cache(self) -> Self {
        Self { keeps_cache: true, ..self }
    }

    /// The same command under another name, with nothing timed yet.
    pub fn again(&self, name: &str) -> Self {
        Self { words: self.words.clone(), ..Self::new(name, "", "") }
    }

    pub fn run(&mut self, folder: &Path) {
        let mut running = self.start(folder);
        running.child.wait().unwrap();
        let time = running.since.elapsed();
        self.record(running, time);
    }

    /// Runs once, pausing again and again for a whole run of `short`, and then going on for as long as that took. A
    /// shared machine's speed can drift by half within minutes, and this way both meet the same drift.
    pub fn run_in_turns_with(&mut self, short: &mut Self, folder: &Path) {
        let (mut running, mut total) = (self.start(folder), Duration::ZERO);
        while running.goes_on() {
            running.signal("STOP");
            short.run(folder);
            let (turn, start) = (Duration::from_secs_f64(short.seconds[short.seconds.len() - 1][0]), Instant::now());
            running.signal("CONT");
            while running.goes_on() && start.elapsed() < turn * LONG_TURN {
                std::thread::sleep(POLL);
            }
            total += start.elapsed();
        }
        self.record(running, total);
    }

    fn start(&self, folder: &Path) -> Running {
        let (cache, outputs) = (folder.join("cache"), tempfile::tempdir().unwrap());
        if !self.keeps_cache && cache.exists() {
            std::fs::remove_dir_all(&cache).unwrap();
        }
        let [stdout, stderr] =
            ["stdout", "stderr"].map(|name| std::fs::File::create(outputs.path().join(name)).unwrap());
        let mut command = Command::new("time");
        command.args(["--format=%U %S %M", "--output"]).arg(outputs.path().join("peak")).args(&self.words);
        command.current_dir(folder).env("XDG_CACHE_HOME", cache).stdin(Stdio::null()).stdout(stdout).stderr(stderr);
        let since = Instant::now();
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.spawn().expect("peak memory is measured with GNU time; install it");
        Running { child, outputs, since }
    }

    fn record(&mut self, mut ended: Running, time: Duration) {
        let read = |name| std::fs::read_to_string(ended.outputs.path().join(name)).unwrap();
        assert!(ended.child.wait().unwrap().success(), "{:?} failed: {}", self.words, read("stderr"));
        let figures = Vec::from_iter(read("peak").split_whitespace().map(|figure| figure.parse::<f64>().unwrap()));
        let [user, system, kibibytes] = figures.try_into().unwrap();
        self.seconds.push([time.as_secs_f64(), user + system]);
        self.peak_mb = self.peak_mb.max(kibibytes * 1024.0 / 1e6);
        self.stdout = read("stdout");
    }

    /// The medians, on the clock and on the processor.
    pub fn seconds(&self) -> [f64; 2] {
        [0, 1].map(|kind| Data::new(Vec::from_iter(self.seconds.iter().map(|run| run[kind]))).median())
    }

    /// The same, as ratios.
    pub fn over(&self, other: &Self) -> [f64; 2] {
        [0, 1].map(|kind| self.seconds()[kind] / other.seconds()[kind])
    }
}

/// GNU time and the command under it, in a process group of their own.
struct Running {
    child: Child,
    outputs: TempDir,
    since: Instant,
}

impl Running {
    fn goes_on(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} -- -{}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success(), "{kill} failed");
    }
}
