//! Random recordings, by kind of trouble, for the property tests and the accuracy benchmark.

use super::chain::{Change, FRAME_MS, Game, NTSC_FPS, Recorder, Upset, changes, events_csv, width_in_frames};
use super::random::Random;
use tickfit::{Analysis, Bounds};

const FEWEST_CHANGES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    InStep,
    OutOfStep,
    OtherRates,
    UnevenTicks,
    ResetTimer,
    LagAndMissingFrames,
    LagAndRepeatedFrames,
    Restart,
    Pause,
    ShortPause,
    SpeedChange,
    RandomShortHolds,
    RandomLongHolds,
    Freezes,
    LagFrames,
    ResetWithJitter,
}

pub struct Trial {
    pub game: Game,
    pub recorder: Recorder,
    /// The ticks that a user would give.
    pub ticks: Vec<f64>,
    pub changes: Vec<Change>,
}

impl Trial {
    pub fn new(kind: Kind, seed: u64) -> Self {
        let mut random = Random::new(seed ^ ((kind as u64) << 48));
        match kind {
            Kind::RandomShortHolds => Self::without_clock(&mut random, 3, 12),
            Kind::RandomLongHolds => Self::without_clock(&mut random, 6, 26),
            _ => loop {
                let (mut game, mut recorder) = untroubled(&mut random, kind == Kind::UnevenTicks);
                trouble(kind, &mut game, &mut recorder, &mut random);
                let trial = Self::from_game(game, recorder);
                if trial.changes.len() >= FEWEST_CHANGES {
                    return trial;
                }
            },
        }
    }

    pub fn from_game(game: Game, recorder: Recorder) -> Self {
        Self { changes: changes(&recorder.film(&game)), ticks: game.ticks.clone(), game, recorder }
    }

    /// Thirty holds seen whole.
    fn without_clock(random: &mut Random, shortest: u32, longest: u32) -> Self {
        let game = Game::without_clock(random, 32, shortest, longest);
        let mut trial = Self::from_game(game, Recorder::new(f64::from(32 * longest) / 60.0));
        trial.changes.truncate(31);
        Self { ticks: vec![4.0], ..trial }
    }

    pub fn csv(&self) -> String {
        events_csv(&self.changes, self.game.steps)
    }

    /// The periods that tickfit leaves, given the events and the ticks.
    pub fn survivors(&self) -> Option<Bounds> {
        survivors(&[self.csv()], &self.ticks)
    }

    /// The same, from a user who vouches for the clock.
    pub fn survivors_if_steady(&self) -> Option<Bounds> {
        fitted(&[self.csv()], |analysis| analysis.ticks(&self.ticks).steady())
    }

    pub fn width(&self, low: f64, high: f64) -> f64 {
        width_in_frames(low, high, self.game.period_ms, &self.changes)
    }
}

/// Fits events CSVs jointly, through the library.
pub fn survivors(csvs: &[String], ticks: &[f64]) -> Option<Bounds> {
    fitted(csvs, |analysis| analysis.ticks(ticks))
}

fn fitted(csvs: &[String], with_options: impl Fn(Analysis) -> Analysis) -> Option<Bounds> {
    let folder = tempfile::tempdir().unwrap();
    let files: Vec<_> = (0..csvs.len()).map(|index| folder.path().join(format!("{index}.csv"))).collect();
    for (file, csv) in files.iter().zip(csvs) {
        std::fs::write(file, csv).unwrap();
    }
    with_options(files[1..].iter().fold(Analysis::of(&files[0]), Analysis::and)).run().unwrap().period_ms()
}

/// A period of 10 to 70 ms and holds of 4 to 200 frames, drawn within 1% of the capture rate, for 10 to 60 s.
fn untroubled(random: &mut Random, uneven: bool) -> (Game, Recorder) {
    let period_ms = random.between(10.0, 70.0);
    let ticks_in = |frames: f64| frames * FRAME_MS / period_ms;
    let usual = ticks_in(random.log_between(4.0, 200.0));
    let ticks: Vec<f64> = if uneven {
        (0..random.whole(2, 6)).map(|_| usual * random.log_between(0.5, 2.0)).collect()
    } else {
        vec![usual]
    };
    let in_range = |ticks: f64| ticks.round().clamp(ticks_in(4.0).ceil(), ticks_in(200.0).floor());
    let mut game = Game::new(period_ms, &ticks.into_iter().map(in_range).collect::<Vec<_>>());
    game.start_ms = -random.between(0.0, game.loop_ms());
    game.render_fps = 60.0 * random.between(0.99, 1.01);
    game.render_lead = random.between(0.0, 1.0);
    (game, Recorder { seed: random.seed(), ..Recorder::new(random.between(10.0, 60.0)) })
}

fn trouble(kind: Kind, game: &mut Game, recorder: &mut Recorder, random: &mut Random) {
    let length_ms = recorder.seconds * 1000.0;
    let sometime = length_ms * random.between(0.1, 0.9);
    match kind {
        Kind::InStep => game.render_fps = 60.0,
        Kind::OtherRates => {
            recorder.fps = random.pick(&[30.0, 50.0, NTSC_FPS, 120.0, 144.0, 240.0]);
            recorder.rounds = true;
        }
        Kind::ResetTimer => {
            // At a render rate that the user did not state, nothing could reveal a reset.
            game.render_fps = random.pick(&[60.0, NTSC_FPS]);
            game.resets = true;
        }
        Kind::LagAndMissingFrames => (recorder.stalls, recorder.missing) = (0.02, 0.05),
        Kind::LagAndRepeatedFrames => (recorder.stalls, recorder.repeated) = (0.02, 0.05),
        Kind::Restart => game.upsets.push((sometime, Upset::Restart)),
        Kind::Pause => game.upsets.push((sometime, Upset::Pause(random.log_between(5.0 * FRAME_MS, 3000.0)))),
        Kind::ShortPause => game.upsets.push((sometime, Upset::Pause(random.between(0.0, 5.0 * FRAME_MS)))),
        Kind::Freezes | Kind::LagFrames => {
            let (frames, gaps) = if kind == Kind::Freezes { (random.whole(2, 6), 1.0..3.0) } else { (1, 0.2..4.0) };
            let mut at = 0.0;
            while at < length_ms {
                at += 1000.0 * random.between(gaps.start, gaps.end);
                game.upsets.push((at, Upset::Pause(f64::from(frames) * FRAME_MS)));
            }
            // A game of this kind counts frames, and holds a pose for a fraction of a second.
            (game.period_ms, game.render_fps, game.ticks) = (FRAME_MS, 60.0, vec![f64::from(random.whole(4, 24))]);
        }
        Kind::ResetWithJitter => {
            // Due on a frame's very edge, so that jitter decides between that frame and the next.
            game.period_ms = (game.period_ms * game.ticks[0] / FRAME_MS).round() * FRAME_MS / game.ticks[0];
            (game.resets, game.render_fps, game.jitter_ms) = (true, 60.0, 1.0);
        }
        Kind::SpeedChange => {
            let factor = random.between(1.1, 1.5).powi(random.pick(&[-1, 1]));
            game.upsets.push((length_ms * random.between(0.4, 0.6), Upset::Slowdown(factor)));
        }
        Kind::OutOfStep | Kind::UnevenTicks | Kind::RandomShortHolds | Kind::RandomLongHolds => {}
    }
}
