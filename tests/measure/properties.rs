//! Properties of the fit, on seeded random recordings, through the library.
//!
//! To look at a failure: `cargo test --bench accuracy -- --kind KIND --seed SEED`.

use crate::support::chain::{Change, FRAME_MS, Game, Recorder, Upset, events_csv};
use crate::support::random::Random;
use crate::support::trials::{Kind, Trial, survivors};
use rayon::prelude::*;
use statrs::statistics::{Data, Median};
use std::fmt::Debug;
use tickfit::Bounds;

const RUNS: u64 = 100;

#[track_caller]
fn assert_sound<Name: Debug>(trials: impl IntoIterator<Item = (Name, Trial)>, unanswered: usize) -> Vec<f64> {
    assert_sound_by(Trial::survivors, trials, unanswered)
}

/// Returns the widths of those that were answered.
#[track_caller]
fn assert_sound_by<Name: Debug>(
    fit: fn(&Trial) -> Option<Bounds>,
    trials: impl IntoIterator<Item = (Name, Trial)>,
    unanswered: usize,
) -> Vec<f64> {
    let (mut wrong, mut silent, mut widths) = (Vec::new(), Vec::new(), Vec::new());
    for (name, trial) in trials {
        match fit(&trial) {
            Some(found) if found.contains(trial.game.period_ms) => widths.push(trial.width(found.low, found.high)),
            Some(_) => wrong.push(name),
            None => silent.push(name),
        }
    }
    assert!(wrong.is_empty(), "WRONG: the true period is eliminated in {wrong:?}");
    assert!(silent.len() <= unanswered, "no answer in {silent:?}");
    widths
}

fn seeded(kinds: &[Kind], runs: u64) -> impl Iterator<Item = ((Kind, u64), Trial)> {
    kinds.iter().flat_map(move |&kind| (0..runs).map(move |seed| ((kind, seed), Trial::new(kind, seed))))
}

#[track_caller]
fn assert_tight(kind: Kind, unanswered: usize) {
    let median = |fit| Data::new(assert_sound_by(fit, seeded(&[kind], RUNS), unanswered)).median();
    let (steady, with_a_jump) = (median(Trial::survivors_if_steady), median(Trial::survivors));
    assert!(
        steady <= 4.0 && with_a_jump <= 10.0,
        "{kind:?}: the median widths are {steady:.1} and {with_a_jump:.1} frames"
    );
}

#[track_caller]
fn assert_alike(a: Option<Bounds>, b: Option<Bounds>, case: (Kind, u64)) {
    assert!(a.is_some() || matches!(case.0, Kind::LagAndRepeatedFrames | Kind::Restart), "no answer in {case:?}");
    let ends = |found: Option<Bounds>| found.map_or([0.0; 3], |found| [found.low, found.high, found.estimate]);
    assert!(ends(a).iter().zip(ends(b)).all(|(a, b)| (a - b).abs() < 1e-6), "{case:?}: {a:?} became {b:?}");
}

#[test]
fn the_true_period_survives_closely_when_the_assumptions_hold() {
    for kind in [Kind::InStep, Kind::OutOfStep, Kind::OtherRates, Kind::UnevenTicks] {
        assert_tight(kind, 0);
    }
}

#[test]
fn the_true_period_survives_closely_through_lag_and_drops() {
    for kind in [Kind::LagAndMissingFrames, Kind::LagAndRepeatedFrames] {
        assert_tight(kind, 3);
    }
}

#[test]
fn the_true_period_survives_a_timer_that_resets() {
    assert_sound(seeded(&[Kind::ResetTimer], RUNS), 0);
}

#[test]
fn the_true_period_survives_a_game_that_keeps_losing_time() {
    assert_sound(seeded(&[Kind::Freezes], RUNS), 2);
}

#[test]
fn holds_that_are_a_frame_too_long_at_random_seldom_pass_for_a_steady_clock() {
    for kind in [Kind::LagFrames, Kind::ResetWithJitter] {
        let survives = |trial: &Trial| trial.survivors().is_some_and(|found| found.contains(trial.game.period_ms));
        let lost =
            Vec::from_iter(seeded(&[kind], 2 * RUNS).filter(|(_, trial)| !survives(trial)).map(|(case, _)| case));
        assert!(lost.len() <= 2, "{lost:?}");
    }
}

#[test]
#[ignore = "takes minutes; make accuracy runs it"]
fn the_true_period_survives_10_000_restarts_and_pauses_of_each_kind() {
    [Kind::Restart, Kind::Pause, Kind::ShortPause]
        .into_par_iter()
        .for_each(|kind| drop(assert_sound(seeded(&[kind], 10_000), 100)));
}

#[test]
fn the_true_period_survives_a_restart_or_a_pause_at_random() {
    for kind in [Kind::Restart, Kind::Pause, Kind::ShortPause] {
        assert_sound(seeded(&[kind], RUNS), 10);
    }
}

/// Twenty seconds with one upset, for short and long holds, and a game in step with the recorder and out of it.
fn upset_by(upset: Upset, at_ms: impl Fn(f64) -> f64) -> impl Iterator<Item = (String, Trial)> {
    [(4.0, 60.0), (6.0, 59.7), (40.0, 60.0), (23.0, 60.2)].into_iter().map(move |(ticks, render_fps)| {
        let at = at_ms(24.0 * ticks);
        let game = Game { render_fps, start_ms: 0.0, upsets: vec![(at, upset)], ..Game::new(24.0, &[ticks]) };
        (format!("{upset:.0?} at {at:.0} ms, {ticks} ticks"), Trial::from_game(game, Recorder::new(20.0)))
    })
}

#[test]
fn the_true_period_survives_a_pause_of_any_size_anywhere() {
    let frames = [0.25, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0, 10.0, 30.0, 200.0];
    let cases = frames.into_iter().flat_map(|frames| [2_000.0, 6_000.0, 10_000.0, 15_000.0].map(|at| (frames, at)));
    assert_sound(cases.flat_map(|(frames, at)| upset_by(Upset::Pause(frames * FRAME_MS), move |_| at)), 0);
}

#[test]
fn the_true_period_survives_a_restart_however_little_it_moves_the_phase() {
    // Near where a loop would have begun anyway, a restart shifts the phase by only a few frames.
    let shifts = [-10.0, -4.0, -3.0, -2.0, -1.5, -1.0, -0.5, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 10.0];
    let near_a_loops_start = |frames: f64| move |hold: f64| (2_500.0 / hold).round() * 4.0 * hold + frames * FRAME_MS;
    assert_sound(shifts.into_iter().flat_map(|frames| upset_by(Upset::Restart, near_a_loops_start(frames))), 0);
}

#[test]
fn the_true_period_survives_several_restarts() {
    let trial = |seed| {
        let mut random = Random::new(seed);
        let upsets = [6.0, 12.0, 18.0, 24.0].map(|at| (1000.0 * random.between(at - 2.0, at + 2.0), Upset::Restart));
        (seed, Trial::from_game(Game { upsets: upsets.to_vec(), ..Game::new(24.0, &[6.0]) }, Recorder::new(30.0)))
    };
    assert_sound((0..20).map(trial), 1);
}

#[test]
fn no_period_is_given_where_there_is_none() {
    let trials = seeded(&[Kind::SpeedChange, Kind::RandomShortHolds, Kind::RandomLongHolds], RUNS);
    let answered: Vec<_> = trials.filter(|(_, trial)| trial.survivors().is_some()).map(|(case, _)| case).collect();
    assert!(answered.is_empty(), "WRONG: a period is given in {answered:?}");
}

const ASSORTED: [Kind; 5] =
    [Kind::OutOfStep, Kind::UnevenTicks, Kind::ResetTimer, Kind::LagAndRepeatedFrames, Kind::Restart];

#[test]
fn a_shift_in_time_changes_nothing() {
    for (case, trial) in seeded(&ASSORTED, 12) {
        // Whole ms, so that the CSV rounds the same way.
        let shift = f64::from(Random::new(case.1).whole(1, 3_600_000));
        let shifted =
            |change: &Change| Change { time_ms: change.time_ms + shift, after_ms: change.after_ms + shift, ..*change };
        let later = events_csv(&trial.changes.iter().map(shifted).collect::<Vec<_>>(), trial.game.steps);
        assert_alike(trial.survivors(), survivors(&[later], &trial.ticks), case);
    }
}

#[test]
fn where_the_list_of_ticks_starts_changes_nothing() {
    for (case, trial) in seeded(&[Kind::UnevenTicks], 30) {
        let turned = [&trial.ticks[1..], &trial.ticks[..1]].concat();
        assert_alike(trial.survivors(), survivors(&[trial.csv()], &turned), case);
    }
}

#[test]
fn the_order_of_inputs_changes_nothing() {
    for (case, trial) in seeded(&ASSORTED, 6) {
        let mut csvs = [0.0, 0.4, 0.7].map(|share| {
            let game = Game { start_ms: trial.game.start_ms - share * trial.game.loop_ms(), ..trial.game.clone() };
            Trial::from_game(game, Recorder { seconds: trial.recorder.seconds * (1.0 + share), ..trial.recorder }).csv()
        });
        let forward = survivors(&csvs, &trial.ticks);
        assert!(forward.is_none_or(|found| found.contains(trial.game.period_ms)), "WRONG: {case:?} gives {forward:?}");
        for (a, b) in [(0, 2), (0, 1)] {
            csvs.swap(a, b);
            assert_alike(forward, survivors(&csvs, &trial.ticks), case);
        }
    }
}

#[test]
fn counts_of_five_six_and_a_seven_do_not_refute_24_ms() {
    let counts = format!("ticks,frames\n{}4,7\n", "4,6\n4,6\n4,6\n4,5\n".repeat(20));
    assert!(survivors(&[counts], &[4.0]).is_some_and(|found| found.contains(24.0)));
}

#[test]
fn a_pause_or_a_restart_in_a_pose_that_is_seen_once_is_not_taken_for_other_ticks() {
    let cases = [(Kind::Restart, 194), (Kind::Restart, 270), (Kind::Pause, 268), (Kind::Pause, 340)];
    assert_sound(cases.map(|(kind, seed)| ((kind, seed), Trial::new(kind, seed))), 0);
}
