//! What is timed on each clip, the most that it may take, and what it must answer.

use crate::footage::{self, PERIOD_MS, REGION, RealGame, TICKS};
use crate::support::chain::FRAME_MS;
use crate::timed::Task;
use serde_json::Value;
use std::path::Path;

pub const TICKFIT: &str = env!("CARGO_BIN_EXE_tickfit");
/// A real game's port takes so many times as long.
const PORT_PACE: f64 = 1.04;

pub struct Contest {
    pub name: &'static str,
    /// The first is the decoder alone, which is the floor.
    pub peers: Vec<Task>,
    pub works: Vec<Work>,
}

/// One of tickfit's jobs.
pub struct Work {
    pub task: Task,
    /// The most that it may take, over the floor.
    pub target: f64,
    pub truth: Truth,
    /// Its own floor, if it reads more than the contest's clip.
    pub floor: Option<Task>,
    /// The same on ten times the length, and the short one again in turns with that.
    pub tenfold: Option<[Task; 2]>,
    /// It is timed once, in turns with its own floor.
    pub is_long: bool,
}

/// What a run must answer, so that no time is won by answering less.
#[derive(Clone, Copy)]
pub enum Truth {
    /// So many changes, and the period to so many frames over all of them.
    EveryChange(f64, f64),
    /// An interval at this place in the JSON holds this value, and is at most 2% wide.
    Pinned(&'static str, f64),
    /// A loop of this length is among those listed.
    Loop(f64),
}

impl Truth {
    pub fn is_given_by(self, task: &Task) -> bool {
        let result: Value = serde_json::from_str(&task.stdout).unwrap();
        let recording = &result["recordings"][0];
        let holds = |interval: &Value, truth: f64, widest: f64| {
            let [low, high] = ["low", "high"].map(|end| interval[end].as_f64().unwrap_or(f64::NAN));
            (low..=high).contains(&truth) && high - low <= widest
        };
        let is_given = match self {
            Self::EveryChange(changes, frames) => {
                // Over a long recording, the allowance for the recorder's clock of 100 ppm each way is most of the width.
                let widest = frames * FRAME_MS / (changes * TICKS) + 2e-4 * PERIOD_MS;
                let seen = recording["changes"].as_array().map_or(0, Vec::len);
                holds(&result["period_ms"], PERIOD_MS, widest) && (seen as f64 - changes).abs() <= 1.0
            }
            Self::Pinned(pointer, truth) => result.pointer(pointer).is_some_and(|it| holds(it, truth, 0.02 * truth)),
            Self::Loop(truth) => {
                let mut all = recording["others"].as_array().into_iter().flatten().chain([recording]);
                all.any(|animation| holds(&animation["loop_ms"], truth, 0.05 * truth))
            }
        };
        if !is_given {
            eprintln!("NOT ANSWERED: {}", task.command());
        }
        is_given
    }

    pub fn tenfold(self) -> Self {
        if let Self::EveryChange(changes, frames) = self { Self::EveryChange(10.0 * changes, frames) } else { self }
    }
}

fn floor(clips: &[&str]) -> Task {
    let inputs = String::from_iter(clips.iter().map(|clip| format!("-i {clip} ")));
    let outputs = String::from_iter((0..clips.len()).map(|nth| format!("-map {nth} -f null - ")));
    Task::new("`ffmpeg -f null`, the floor", "ffmpeg", &format!("-v error {inputs}{outputs}"))
}

fn scenedetect(folder: &Path, clip: &str) -> Task {
    Task::new("PySceneDetect", footage::scenedetect(folder), &format!("-q -i {clip} detect-content"))
}

impl Work {
    fn new(name: &str, words: &str, target: f64, truth: Truth) -> Self {
        // One command does not replace another's report.
        let command = words.split(' ').next().unwrap_or_default();
        let task = Task::new(name, TICKFIT, &format!("{words} --json --out report-{command}"));
        Self { task, target, truth, floor: None, tenfold: None, is_long: false }
    }

    /// It follows a scan of the same clip. Only the answer is asked for.
    fn cached(words: &str, truth: Truth) -> Self {
        let name = "Another point and claim, from the cache";
        let task = Task::new(name, TICKFIT, &format!("{words} --json --no-report")).keeping_cache();
        Self { task, ..Self::new(name, words, 0.05, truth) }
    }

    fn with_tenfold(self, folder: &Path, clip: &str) -> Self {
        let long = self.task.again("").replacing(clip, &footage::tenfold(folder, clip));
        Self { tenfold: Some([long, self.task.again("")]), ..self }
    }
}

impl Contest {
    pub const NAMES: [&str; 4] = ["Still", "Monsters", "SuperTux", "Blob Wars"];

    /// Makes its clips, unless they are there.
    pub fn new(name: &'static str, folder: &Path, seconds: u32) -> Self {
        let (peers, works) = match name {
            "Still" => still(folder, seconds),
            "Monsters" => monsters(folder, seconds),
            "SuperTux" => real_game(folder, seconds, footage::SUPERTUX, true),
            _ => real_game(folder, seconds, footage::BLOB_WARS, false),
        };
        Self { name, peers, works }
    }

    /// Those of each round, in the order that they are run.
    pub fn short_tasks(&mut self) -> impl Iterator<Item = &mut Task> {
        let works = self.works.iter_mut().filter(|work| !work.is_long);
        self.peers.iter_mut().chain(works.flat_map(|work| work.floor.iter_mut().chain([&mut work.task])))
    }

    pub fn run_the_long_clip(&mut self, folder: &Path) {
        eprintln!("{}: ten times the length", self.name);
        for work in &mut self.works {
            if let Some([long, short]) = &mut work.tenfold {
                long.run_in_turns_with(short, folder);
            }
            if let Some(floor) = work.floor.as_mut().filter(|_| work.is_long) {
                floor.run_in_turns_with(&mut work.task, folder);
            }
        }
    }
}

const PERIOD: Truth = Truth::Pinned("/period_ms", PERIOD_MS);

fn still(folder: &Path, seconds: u32) -> (Vec<Task>, Vec<Work>) {
    let (clip, [x, y, width, height]) = (&footage::still(folder, seconds), REGION);
    let truth = Truth::EveryChange((f64::from(seconds) * 1000.0 / (TICKS * PERIOD_MS)).round(), 8.0);
    let asked = format!("analyze {clip} --ticks {TICKS} --claim 25");
    let filter = format!("-v error -i {clip} -vf crop={width}:{height}:{x}:{y},mpdecimate -f null -");
    let long = footage::tenfold(folder, clip);
    let quick = format!("analyze {long} --ticks {TICKS} --claim 35hz --quick");
    let works = vec![
        // Every picture is decoded.
        Work::new("A region given", &format!("{asked} --region {x},{y},{width},{height}"), 0.9, truth)
            .with_tenfold(folder, clip),
        Work::new("Nothing but ticks given", &asked, 1.1, truth).with_tenfold(folder, clip),
        Work::cached(&format!("{asked} --claim 35hz --at {},{}", x + width / 2, y + height / 2), truth),
        Work {
            floor: Some(floor(&[&long])),
            is_long: true,
            ..Work::new("`--quick` on ten times the length", &quick, 0.1, PERIOD)
        },
    ];
    (vec![floor(&[clip]), scenedetect(folder, clip), Task::new("FFmpeg `crop,mpdecimate`", "ffmpeg", &filter)], works)
}

fn monsters(folder: &Path, seconds: u32) -> (Vec<Task>, Vec<Work>) {
    let clip = &footage::monsters(folder, seconds);
    let work = Work::new("By their art", &format!("analyze {clip} --act slime.act --claim 25"), 1.6, PERIOD);
    (vec![floor(&[clip])], vec![work.with_tenfold(folder, clip)])
}

/// With `at_length`, also on ten times the length and against a port.
fn real_game(folder: &Path, seconds: u32, game: RealGame, at_length: bool) -> (Vec<Task>, Vec<Work>) {
    let (clip, truth, [x, y]) = (&game.clip(folder, seconds), Truth::Loop(game.loop_ms), game.sprite);
    let everything = Work::new("Everything", &format!("analyze {clip}"), 1.4, truth);
    let mut works = vec![
        if at_length { everything.with_tenfold(folder, clip) } else { everything },
        Work::cached(&format!("analyze {clip} --at {x},{y} --claim-loop {}", game.loop_ms), truth),
    ];
    if at_length {
        let ([original, port], ratio) =
            (game.with_a_port(folder, seconds, PORT_PACE), Truth::Pinned("/scene/ratio", PORT_PACE));
        let compare = Work::new("`compare` with a port", &format!("compare {original} {port}"), 1.4, ratio);
        works.push(Work { floor: Some(floor(&[&original, &port])), ..compare });
    }
    (vec![floor(&[clip]), scenedetect(folder, clip)], works)
}
