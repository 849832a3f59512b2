//! The speed benchmark's inputs and its rival from PyPI. Each is made once and kept.

use crate::support::chain::{Game, Recorder};
use crate::support::encode::{convert, encode};
use crate::support::field::{Actor, Field};
use crate::support::scene::{Scene, Sprite};
use crate::support::trials::Trial;
use crate::support::{slime, sprite_files};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const TICKS: f64 = 5.0;

/// Seven loops of four poses every 4 s. A clip of whole multiples of that can be joined to itself with its clock
/// unbroken, and a hold is no whole number of frames.
pub const PERIOD_MS: f64 = 1000.0 / 35.0;
pub const SECONDS_STEP: u32 = 4;

const SIZE: [u32; 2] = [1920, 1080];
/// A slime is then about 80 pixels across.
const ZOOM: f64 = 2.5;

pub const REGION: [u32; 4] = [902, 118, 48, 48];

/// The preset is the one that OBS records with by default.
const ENCODER: &str = "-c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p";

/// Makes `name` in `folder` unless it is there. It gets its name only when whole, in case of an interruption.
fn kept(folder: &Path, name: String, make: impl FnOnce(&Path)) -> String {
    if !folder.join(&name).exists() {
        eprintln!("making {name}");
        let partial = folder.join(format!("partial-{name}"));
        make(&partial);
        std::fs::rename(partial, folder.join(&name)).unwrap();
    }
    name
}

/// One small sprite, in a scene that is otherwise still.
pub fn still(folder: &Path, seconds: u32) -> String {
    kept(folder, format!("still-{seconds}s.mp4"), |file| {
        let sprite = Sprite { region: REGION, ..Sprite::new(Game::new(PERIOD_MS, &[TICKS]), 0, 0) };
        encode(&Scene::new(SIZE, seconds.into(), vec![sprite]), file, ENCODER);
    })
}

/// A short recording of a game that scrolls, and one of its sprites' loops.
#[derive(Clone, Copy)]
pub struct RealGame {
    name: &'static str,
    path: &'static str,
    seconds: u32,
    /// Where that is, once the picture is scaled.
    pub sprite: [u32; 2],
    pub loop_ms: f64,
}

pub const SUPERTUX: RealGame = RealGame {
    name: "supertux",
    path: "recordings/supertux/run.mp4",
    seconds: 11,
    sprite: [816, 814],
    loop_ms: 8000.0 / 15.0,
};
/// The captive at the start, whose four poses take ten ticks of 16 ms by the game's list of sprites.
pub const BLOB_WARS: RealGame = RealGame {
    name: "blobwars",
    path: "tests/bench/blobwars/run.mp4",
    seconds: 14,
    sprite: [240, 410],
    loop_ms: 160.0,
};

impl RealGame {
    /// Scaled, and repeated.
    pub fn clip(self, folder: &Path, seconds: u32) -> String {
        let once = kept(folder, format!("{}.mp4", self.name), |file| {
            let (source, [width, height]) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(self.path), SIZE);
            convert(&[("", &source)], &format!("-vf fps=60,scale={width}:{height},setsar=1 {ENCODER}"), file);
        });
        kept(folder, format!("{}-{seconds}s.mp4", self.name), |file| {
            convert(&[("-stream_loop -1", &folder.join(once))], &format!("-c copy -t {seconds}"), file);
        })
    }

    /// An original, and a port that takes `pace` times as long. Scenes are aligned by what comes once, so each repeat is
    /// turned over or negated in a way of its own.
    pub fn with_a_port(self, folder: &Path, seconds: u32, pace: f64) -> [String; 2] {
        let ways = ["hflip", "vflip", "negate"].into_iter().zip([1, 2, 4]);
        let varied = String::from_iter(
            ways.map(|(way, every)| format!("{way}=enable='mod(floor(t/{}),2)',", every * self.seconds)),
        );
        let clip = folder.join(self.clip(folder, seconds));
        [1.0, pace].map(|pace| {
            kept(folder, format!("{}-varied-{pace}-{seconds}s.mp4", self.name), |file| {
                convert(&[("", &clip)], &format!("-vf {varied}setpts={pace}*PTS,fps=60 {ENCODER}"), file);
            })
        })
    }
}

/// Three slimes that idle and walk by turns under a drifting camera, with `slime.act` and its SPR beside them.
pub fn monsters(folder: &Path, seconds: u32) -> String {
    std::fs::write(folder.join("slime.act"), slime::act(slime::IDLE, slime::WALK)).unwrap();
    std::fs::write(folder.join("slime.spr"), sprite_files::spr(&slime::images())).unwrap();
    kept(folder, format!("monsters-{seconds}s.mp4"), |file| {
        let wanderer = |(place, start): ([f64; 2], f64)| {
            let round = |round: u32| {
                let (start, view) = (start + 6.13 * f64::from(round), round as usize % 3);
                [
                    slime::action(start, slime::IDLE, view, slime::DELAY * PERIOD_MS, 0.0),
                    slime::action(start + 5.07, slime::WALK, 2, 77.0, 150.0),
                ]
            };
            Actor { place, actions: (0..seconds / 6 + 2).flat_map(round).collect() }
        };
        let actors = [([400.0, 350.0], -0.2), ([950.0, 850.0], -2.1), ([1400.0, 500.0], -1.05)].map(wanderer).to_vec();
        let field = Field { size: SIZE, zoom: ZOOM, drift: [27.3, 3.1], ..Field::new(slime::images(), actors) };
        field.film(file, 60.0, seconds.into(), ENCODER);
    })
}

/// Ten copies end to end, without encoding again.
pub fn tenfold(folder: &Path, clip: &str) -> String {
    kept(folder, format!("tenfold-{clip}"), |file| {
        let list = folder.join("tenfold.txt");
        std::fs::write(&list, format!("file {clip}\n").repeat(10)).unwrap();
        convert(&[("-f concat", &list)], "-c copy", file);
    })
}

/// From a lagging recorder, so that the fit has changes to set aside.
pub fn events(folder: &Path, changes: usize) -> String {
    kept(folder, format!("events-{changes}.csv"), |file| {
        let seconds = 1.01 * changes as f64 * TICKS * PERIOD_MS / 1000.0;
        let recorder = Recorder { stalls: 0.005, ..Recorder::new(seconds) };
        let mut trial = Trial::from_game(Game::new(PERIOD_MS, &[TICKS]), recorder);
        trial.changes.truncate(changes);
        std::fs::write(file, trial.csv()).unwrap();
    })
}

/// Holds that grow from 5 frames to 9, which of all that fit no clock take longest to rule out.
pub fn events_with_no_clock(folder: &Path, changes: usize) -> String {
    kept(folder, format!("no-clock-{changes}.csv"), |file| {
        let frames = |nth: f64| (5.0 * nth + 2.0 * nth * nth / changes as f64).floor();
        let rows = (0..changes).map(|nth| format!("{:.3},{}\n", frames(nth as f64) * 1000.0 / 60.0, nth % 4));
        std::fs::write(file, rows.fold("time_ms,pose\n".to_owned(), |csv, row| csv + &row)).unwrap();
    })
}

/// PySceneDetect's program, in an environment of its own.
pub fn scenedetect(folder: &Path) -> PathBuf {
    let (environment, program) = (folder.join("venv"), folder.join("venv/bin/scenedetect"));
    if !program.exists() {
        eprintln!("installing PySceneDetect");
        let run = |command: &mut Command| assert!(command.status().is_ok_and(|it| it.success()), "{command:?} failed");
        run(Command::new("python3").args(["-m", "venv"]).arg(&environment));
        run(Command::new(environment.join("bin/pip")).args(["install", "--quiet", "scenedetect-headless==0.7.2"]));
    }
    program
}
