//! Runs the binary on clips, and holds what it prints against how the clips were made.

use crate::support::chain::{Change, FRAME_MS, Game, width_in_frames};
use crate::support::encode::{H264, encode};
use crate::support::random::Random;
use crate::support::scene::{Scene, Sprite};
use assert_cmd::prelude::*;
use rayon::prelude::*;
use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

pub const PERIOD_MS: f64 = 24.0;

/// How closely a clip must be measured.
#[derive(Clone, Copy)]
pub struct Standard {
    /// The widest interval accepted, in frames over the whole recording.
    pub width: f64,
    /// How many frames a detected change may be off.
    pub slack: u64,
    /// The share of changes that may be missed or false.
    pub faults: f64,
}

pub const CLEAN: Standard = Standard { width: 8.0, slack: 0, faults: 0.0 };
pub const ROUGH: Standard = Standard { width: 16.0, slack: 0, faults: 0.02 };
pub const BLURRED: Standard = Standard { width: 16.0, slack: 1, faults: 0.02 };

/// One creature, eight seconds.
pub fn scene_of(game: Game) -> Scene {
    Scene::new([128, 96], 8.0, vec![Sprite::new(game, 51, 37)])
}

/// Holds of 8.64 frames, which no timer that resets could give.
pub fn plain_scene() -> Scene {
    scene_of(Game::new(PERIOD_MS, &[6.0]))
}

pub fn commas<T: ToString>(numbers: &[T]) -> String {
    numbers.iter().map(T::to_string).collect::<Vec<_>>().join(",")
}

/// The options that give a scene's region and ticks.
pub fn guidance(scene: &Scene) -> String {
    format!("--region {} --ticks {}", commas(&scene.subject().region), commas(&scene.subject().game.ticks))
}

/// One test's folder, in which the binary runs and keeps its cache.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let name = format!("{}-", std::thread::current().name().unwrap_or("test").replace("::", "-"));
        let kept = std::env::var_os("TICKFIT_KEEP").map(|folder| std::path::absolute(folder).unwrap());
        let parent = kept.clone().unwrap_or_else(std::env::temp_dir);
        std::fs::create_dir_all(&parent).unwrap();
        Self(tempfile::Builder::new().prefix(&name).disable_cleanup(kept.is_some()).tempdir_in(parent).unwrap())
    }

    /// A desk that holds `scene` as clip.mp4.
    pub fn with(scene: &Scene) -> Self {
        let desk = Self::new();
        desk.clip("clip.mp4", scene);
        desk
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn clip(&self, name: &str, scene: &Scene) {
        encode(scene, &self.path(name), H264);
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// `words` are the arguments, with spaces between.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(assert_cmd::cargo_bin!("tickfit"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.env("XDG_CACHE_HOME", self.path("cache")).env("NO_COLOR", "1");
        command
    }

    /// What a run that must succeed prints.
    #[track_caller]
    pub fn stdout(&self, words: &str) -> String {
        succeeded(self.command(words).output().unwrap())
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{words} --json --no-report --no-cache"))).unwrap()
    }

    #[track_caller]
    pub fn analyze(&self, words: &str) -> Value {
        self.json(&format!("analyze {words}"))
    }

    /// Analyses `file` with the scene's region and ticks, and checks the changes and the period.
    #[track_caller]
    pub fn measures(&self, file: &str, scene: &Scene, standard: Standard) -> Value {
        let result = self.analyze(&format!("{file} {}", guidance(scene)));
        assert_measured(&result, scene, standard);
        result
    }

    /// What a run that must be refused says: it exits with 2 and names the file.
    #[track_caller]
    pub fn refusal(&self, file: impl AsRef<OsStr>, options: &str) -> String {
        let output = self.command(&format!("analyze --no-report {options} --")).arg(&file).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(message.contains(&*file.as_ref().to_string_lossy()), "the file is not named in: {message}");
        message
    }
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    String::from_utf8(output.assert().success().get_output().stdout.clone()).unwrap()
}

/// Encodes `scene` as H.264 in MP4 and measures it.
#[track_caller]
pub fn measures(scene: &Scene, standard: Standard) -> Value {
    Desk::with(scene).measures("clip.mp4", scene, standard)
}

#[track_caller]
pub fn assert_measured(result: &Value, scene: &Scene, standard: Standard) {
    let (recording, truth) = (&result["recordings"][0], scene.changes_of(scene.subject()));
    assert_eq!(recording["frames"], scene.shots().len(), "pictures read");
    assert_changes(recording, &truth, standard);
    assert_period(&result["period_ms"], scene.subject().game.period_ms, &truth, standard.width);
}

#[track_caller]
pub fn assert_changes(recording: &Value, truth: &[Change], standard: Standard) {
    let mut false_ones: Vec<u64> = list(&recording["changes"]).iter().map(|it| it["frame"].as_u64().unwrap()).collect();
    let mut missed = Vec::new();
    for frame in truth.iter().map(|change| change.frame as u64) {
        match false_ones.iter().position(|seen| seen.abs_diff(frame) <= standard.slack) {
            Some(index) => drop(false_ones.remove(index)),
            None => missed.push(frame),
        }
    }
    let faults = (missed.len() + false_ones.len()) as f64 / truth.len() as f64;
    assert!(faults <= standard.faults, "of {} changes, missed {missed:?} and made up {false_ones:?}", truth.len());
}

#[track_caller]
pub fn assert_period(found: &Value, period_ms: f64, truth: &[Change], widest: f64) {
    let [low, high] = assert_brackets(found, period_ms);
    let width = width_in_frames(low, high, period_ms, truth);
    assert!(width <= widest, "{found} is {width:.1} frames wide, and {widest:.1} is the most accepted");
}

/// Returns the bounds.
#[track_caller]
pub fn assert_brackets(found: &Value, truth: f64) -> [f64; 2] {
    assert!(!found.is_null(), "no answer, where the truth is {truth}");
    let [low, estimate, high] = ["low", "estimate", "high"].map(|key| found[key].as_f64().unwrap());
    assert!(low <= truth && truth <= high, "WRONG: {found} eliminates the true {truth}");
    assert!(low <= estimate && estimate <= high, "the estimate is outside {found}");
    [low, high]
}

/// Where no answer is fair, but a wrong one is not.
#[track_caller]
pub fn assert_not_wrong(found: &Value, truth: f64) {
    if !found.is_null() {
        assert_brackets(found, truth);
    }
}

/// `trial` gives an interval, the truth, and the widest that counts as an answer. Nine in ten must be one.
#[track_caller]
pub fn assert_sound_and_answered(seeds: u64, trial: impl Fn(&mut Random) -> (Value, f64, f64) + Sync) {
    let all: Vec<_> = (0..seeds).into_par_iter().map(|seed| (seed, trial(&mut Random::new(seed)))).collect();
    let ends = |found: &Value| found["low"].as_f64().zip(found["high"].as_f64());
    let wrong = Vec::from_iter(
        all.iter()
            .filter(|(_, (found, truth, _))| ends(found).is_some_and(|(low, high)| !(low..=high).contains(truth))),
    );
    assert!(wrong.is_empty(), "WRONG: {wrong:?}");
    let open = Vec::from_iter(
        all.iter().filter(|(_, (found, _, widest))| ends(found).is_none_or(|(low, high)| high - low > *widest)),
    );
    assert!(10 * open.len() <= all.len(), "no answer, or too wide a one: {open:?}");
}

/// The further width that is due where a timer may be resetting: a frame a hold, and the gap from 60 to 59.94.
pub fn reset_allowance(truth: &[Change]) -> f64 {
    truth.len() as f64 + (truth[truth.len() - 1].time_ms - truth[0].time_ms) / FRAME_MS / 500.0
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

#[track_caller]
pub fn numbers(value: &Value) -> Vec<f64> {
    list(value).iter().map(|number| number.as_f64().unwrap()).collect()
}

pub fn verdicts(result: &Value) -> Vec<&str> {
    list(&result["claims"]).iter().map(|claim| claim["verdict"].as_str().unwrap()).collect()
}

/// Every number in `text`, so that a test need not depend on how many decimals are printed.
pub fn figures(text: &str) -> Vec<f64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.')
        .filter_map(|word| word.trim_matches('.').parse().ok())
        .collect()
}

#[track_caller]
pub fn assert_mentions(text: &str, figure: f64, give_or_take: f64) {
    let near = figures(text).iter().any(|said| (said - figure).abs() <= give_or_take);
    assert!(near, "nothing near {figure} in: {text}");
}
