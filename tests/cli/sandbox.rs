//! A temporary folder to run tickfit in, with a cache of its own.

use serde_json::Value;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const TICKFIT: &str = env!("CARGO_BIN_EXE_tickfit");
/// A run that takes this long will never end.
const HANG: std::time::Duration = std::time::Duration::from_secs(600);
/// The published counts, which leave 23.958 to 24.167 ms.
pub const COUNTS: &str = "ticks,frames\n40,57\n40,58\n128,185\n";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An events CSV of a four-pose loop with `hold_ms` a pose, seen at 60 FPS.
pub fn events(hold_ms: f64, count: u32) -> String {
    let seen = |step: u32| ((f64::from(step) * hold_ms + 3.0) * 0.06).ceil() / 0.06;
    (1..=count).fold("time_ms,pose\n".to_owned(), |csv, step| csv + &format!("{},{}\n", seen(step), step % 4))
}

pub struct Sandbox(tempfile::TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn refuses(self, words: &[&str]) {
        let stderr = self.exits(2).stderr;
        assert!(words.iter().all(|word| stderr.contains(word)), "{words:?} are not all in: {stderr}");
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_recordings() -> Self {
        let sandbox = Self::new();
        for (path, contents) in files_under(&project("recordings")) {
            sandbox.write(Path::new("recordings").join(path), contents);
        }
        sandbox
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(&path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders =
            Path::new(TICKFIT).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("TICKFIT_CACHE_DIR", self.path(".cache/tickfit"));
        command.env("PATH", std::env::join_paths(folders).unwrap());
        command
    }

    /// Runs a line as a shell would.
    pub fn run(&self, line: &str) -> Ran {
        assert_cmd::Command::from_std(self.command("bash")).args(["-c", line]).timeout(HANG).output().unwrap().into()
    }

    /// The result of `tickfit analyze` with these arguments.
    #[track_caller]
    pub fn analyze(&self, arguments: &str) -> Value {
        self.run(&format!("tickfit analyze --json --no-report {arguments}")).exits(0).json()
    }
}

pub fn files_under(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path()).into_iter().map(|(path, contents)| (name.join(path), contents)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

#[track_caller]
pub fn bounds(value: &Value) -> (f64, f64) {
    value["low"].as_f64().zip(value["high"].as_f64()).unwrap_or_else(|| panic!("{value} is not an interval"))
}

pub fn verdicts(result: &Value) -> Vec<&str> {
    result["claims"].as_array().unwrap().iter().map(|claim| claim["verdict"].as_str().unwrap()).collect()
}
