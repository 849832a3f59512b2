//! A temporary folder to run the binary in.

use assert_cmd::cargo_bin_cmd;
use assert_cmd::prelude::*;
use serde_json::Value;
use std::path::PathBuf;
use std::process::Output;

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| desk.write(name, bytes));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `words` are the arguments, with spaces between.
    pub fn run(&self, words: &str) -> Output {
        let mut command = cargo_bin_cmd!("tickfit");
        command.args(words.split_whitespace()).current_dir(self.path(".")).env("XDG_CACHE_HOME", self.path("cache"));
        command.output().unwrap()
    }

    #[track_caller]
    pub fn text(&self, words: &str) -> String {
        String::from_utf8(self.run(words).assert().success().get_output().stdout.clone()).unwrap()
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{words} --json"))).unwrap()
    }

    /// One column of a simulation's trace, with spaces between its cells.
    #[track_caller]
    pub fn traced(&self, words: &str, column: &str) -> String {
        self.text(&format!("{words} --trace trace.csv"));
        let mut reader = csv::Reader::from_path(self.path("trace.csv")).unwrap();
        let index = reader.headers().unwrap().iter().position(|name| name == column).unwrap();
        reader.records().map(|row| row.unwrap()[index].to_owned()).collect::<Vec<_>>().join(" ")
    }

    /// The claims of `models` on a log of a loop whose poses last `holds` frames at 60 FPS, as result.json has them.
    #[track_caller]
    pub fn judge(&self, holds: &[u32], models: &[&str]) -> Value {
        let (mut log, mut frame) = ("time_ms,pose\n".to_owned(), 10);
        for (pose, hold) in holds.iter().enumerate().cycle().take(12 * holds.len()) {
            log += &format!("{},{pose}\n", f64::from(frame) * 1000.0 / 60.0);
            frame += hold;
        }
        self.write("log.csv", log.as_bytes());
        let claims = String::from_iter(models.iter().map(|model| format!("[[claim]]\nmodel = {{ {model} }}\n")));
        self.write("capture.toml", format!("[[recording]]\npath = 'log.csv'\n{claims}").as_bytes());
        let output = self.run("analyze . --no-report --json");
        let result: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        result["claims"].clone()
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &str, wanted: &str) {
        let output = self.run(words);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{words}: {message}");
        assert!(message.contains(wanted), "{words}: no {wanted:?} in {message}");
    }
}

/// For a command that needs no file.
#[track_caller]
pub fn json(words: &str) -> Value {
    Desk::with(&[]).json(words)
}

/// The value of `key` in each object of a list.
#[track_caller]
pub fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[track_caller]
pub fn assert_near(found: &Value, wanted: f64) {
    assert!((found.as_f64().unwrap() - wanted).abs() < 1e-5, "{found} is not {wanted}");
}
