//! Engine models held against recordings. The games here are written from each engine's published call counts.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::chain::{Game, NTSC_FPS, Recorder, Upset};
use crate::support::scene::Scene;
use crate::support::trials::Trial;
use serde_json::Value;

const FF8_TICK_MS: f64 = 1000.0 / 15.0;
const FF8_LOOP: &str = r#"engine = "ff8", frames = 12, loop = true"#;

/// One pose a call.
fn calls(steps: u64, tick_ms: f64) -> Game {
    Game { steps, ..Game::new(tick_ms, &[1.0]) }
}

fn judged(desk: &Desk, recording: &str, models: &[&str]) -> Value {
    let claims: String = models.iter().map(|model| format!("[[claim]]\nmodel = {{ {model} }}\n")).collect();
    desk.write("capture.toml", format!("[[recording]]\n{recording}\n{claims}"));
    desk.analyze(".")
}

/// The verdicts must be `expected` both for a clip of the game and for its events.
#[track_caller]
fn assert_verdicts(game: Game, seconds: f64, models: &[&str], expected: &[&str]) {
    let mut scene = Scene { recorder: Recorder::new(seconds), ..scene_of(game.clone()) };
    if game.steps > 12 {
        scene.subject_mut().look = Look::Lamps;
    }
    let desk = Desk::with(&scene);
    desk.write("events.csv", Trial::from_game(game, Recorder::new(seconds)).csv());
    for recording in ["path = 'events.csv'", "path = 'clip.mp4'\nregion = [51, 37, 32, 32]"] {
        assert_eq!(verdicts(&judged(&desk, recording, models)), expected, "{recording}");
    }
}

#[test]
fn only_the_loops_length_tells_ff8_statuses_apart() {
    let models = ["normal", "haste", "slow"].map(|status| format!("{FF8_LOOP}, status = '{status}'"));
    let models = models.each_ref().map(String::as_str);
    assert_verdicts(calls(12, FF8_TICK_MS), 6.0, &models, &["confirmed", "refuted", "refuted"]);
    assert_verdicts(calls(6, FF8_TICK_MS), 6.0, &models, &["refuted", "confirmed", "refuted"]);
    assert_verdicts(calls(23, FF8_TICK_MS), 6.0, &models, &["refuted", "refuted", "confirmed"]);
}

#[test]
fn timing_tells_15_ticks_a_second_from_15_and_a_half() {
    let models = [FF8_LOOP, &format!("{FF8_LOOP}, tick_hz = 15.5")];
    assert_verdicts(calls(12, FF8_TICK_MS), 6.0, &models, &["confirmed", "refuted"]);
    assert_verdicts(calls(12, 1000.0 / 15.5), 6.0, &models, &["refuted", "confirmed"]);
}

#[test]
fn a_default_rate_covers_its_ntsc_twin_and_a_stated_one_does_not() {
    let desk = Desk::new();
    let game = Game { render_fps: NTSC_FPS, ..calls(12, FF8_TICK_MS * 1.001) };
    desk.write("events.csv", Trial::from_game(game, Recorder::new(180.0)).csv());
    let result = judged(&desk, "path = 'events.csv'", &[FF8_LOOP, &format!("{FF8_LOOP}, tick_hz = 15")]);
    assert_eq!(verdicts(&result), ["confirmed", "refuted"]);
}

#[test]
fn dothack_frame_speeds_are_told_apart() {
    let models = [256, 384].map(|speed| format!("engine = 'dothack', frames = 13, loop = true, frame_speed = {speed}"));
    let models = models.each_ref().map(String::as_str);
    assert_verdicts(calls(12, 1000.0 / 30.0), 5.0, &models, &["confirmed", "refuted"]);
    assert_verdicts(calls(8, 1000.0 / 30.0), 5.0, &models, &["refuted", "confirmed"]);
}

#[test]
fn a_model_gets_no_allowance_for_a_timer_that_resets() {
    let models = [24, 25].map(|ms| format!("engine = 'ragnarok', frames = 4, delay = 4, period = {ms}"));
    assert_verdicts(Game::new(25.0, &[4.0]), 6.0, &models.each_ref().map(String::as_str), &["refuted", "confirmed"]);
}

#[test]
fn an_attack_of_140_calls_is_told_from_one_that_stops_at_23() {
    let models = ["engine = 'ff8', frames = 140", "engine = 'ff8', frames = 140, status = 'slow'"];
    let once = |steps| Game { looping: false, start_ms: 700.0, ..calls(steps, FF8_TICK_MS) };
    assert_verdicts(once(140), 11.5, &models, &["confirmed", "refuted"]);
    assert_verdicts(once(23), 11.5, &models, &["refuted", "confirmed"]);
}

#[test]
fn an_attack_is_judged_over_every_showing() {
    let upsets = vec![(4_000.0, Upset::Restart), (7_900.0, Upset::Restart)];
    let game = Game { looping: false, start_ms: 700.0, upsets, ..calls(23, FF8_TICK_MS) };
    assert_verdicts(
        game,
        11.0,
        &["engine = 'ff8', frames = 23", "engine = 'ff8', frames = 30"],
        &["confirmed", "refuted"],
    );
}

#[test]
fn a_recording_that_ends_mid_attack_does_not_refute_the_whole_attack() {
    let game = Game { looping: false, start_ms: 700.0, ..calls(140, FF8_TICK_MS) };
    let mut scene = Scene { recorder: Recorder::new(5.0), ..scene_of(game) };
    scene.subject_mut().look = Look::Lamps;
    let recording = "path = 'clip.mp4'\nregion = [51, 37, 32, 32]";
    let result = judged(&Desk::with(&scene), recording, &["engine = 'ff8', frames = 140"]);
    assert_eq!(verdicts(&result), ["undecided"]);
}

#[test]
fn a_loop_not_seen_twice_leaves_its_length_undecided() {
    let desk = Desk::new();
    desk.write("events.csv", Trial::from_game(calls(50, FF8_TICK_MS), Recorder::new(2.5)).csv());
    let result = judged(&desk, "path = 'events.csv'", &["engine = 'ff8', frames = 50, loop = true"]);
    assert_eq!(verdicts(&result), ["undecided"]);
}

#[test]
fn a_refuted_model_names_the_variant_that_fits() {
    let desk = Desk::new();
    desk.write("events.csv", Trial::from_game(calls(23, FF8_TICK_MS), Recorder::new(6.0)).csv());
    assert_eq!(verdicts(&judged(&desk, "path = 'events.csv'", &[FF8_LOOP])), ["refuted"]);
    let summary = desk.stdout("analyze . --no-report");
    assert!(summary.to_lowercase().contains("slow"), "{summary}");
}
