//! Inferring the ticks, when none are given.

use crate::harness::*;
use crate::support::chain::{Game, Recorder};
use crate::support::scene::Scene;
use crate::support::trials::Trial;
use serde_json::Value;

const UNEVEN: [f64; 4] = [2.0, 6.0, 3.0, 10.0];

fn is_a_turn_of(found: &Value, ticks: &[f64]) -> bool {
    (0..ticks.len()).any(|turn| numbers(found) == [&ticks[turn..], &ticks[..turn]].concat())
}

fn events(desk: &Desk, name: &str, game: Game, seconds: f64) {
    desk.write(name, Trial::from_game(game, Recorder::new(seconds)).csv());
}

#[test]
fn the_pattern_2_6_3_10_is_inferred_with_its_tick() {
    let scene = Scene { size: [96, 72], recorder: Recorder::new(40.0), ..scene_of(Game::new(PERIOD_MS, &UNEVEN)) };
    let result = Desk::with(&scene).analyze("clip.mp4");
    let recording = &result["recordings"][0];
    assert!(is_a_turn_of(&recording["ticks"], &UNEVEN), "{}", recording["ticks"]);
    assert_measured(&result, &scene, CLEAN);
    assert_brackets(&recording["loop_ms"], 21.0 * PERIOD_MS);
}

#[test]
fn a_given_hold_within_which_the_picture_changes_is_shared_out() {
    // Whoever counted these ticks did not notice the change in the middle of the long hold.
    let scene = scene_of(Game { steps: 7, ..Game::new(106.0, &[1.0]) });
    let desk = Desk::with(&Scene { recorder: Recorder::new(14.0), ..scene });
    let result = desk.analyze("clip.mp4 --ticks 1,1,1,2,1,1");
    let [low, high] = assert_brackets(&result["period_ms"], 106.0);
    assert!(high - low < 2.0 && list(&result["recordings"][0]["set_aside"]).is_empty(), "{}", result["period_ms"]);
    assert!(desk.stdout("analyze clip.mp4 --ticks 1,1,1,2,1,1 --no-report").contains("7 poses and the ticks give 6"));
}

#[test]
fn a_pattern_that_is_not_sure_is_a_guess_and_gives_no_period() {
    let desk = Desk::new();
    events(&desk, "events.csv", Game::new(1000.0 / 35.0, &[6.0, 7.0]), 10.0);
    let recording = &desk.analyze("events.csv")["recordings"][0];
    assert!(recording["ticks"].is_null() && recording["period_ms"].is_null(), "{}", recording["ticks"]);
    assert_brackets(&recording["loop_ms"], 13_000.0 / 35.0);
    let guesses = &recording["tick_guesses"];
    assert!(list(guesses).iter().take(3).any(|guess| is_a_turn_of(guess, &[6.0, 7.0])), "{guesses}");
}

#[test]
fn uneven_holds_of_whole_frames_are_never_sure() {
    let desk = Desk::new();
    events(&desk, "events.csv", Game { resets: true, ..Game::new(PERIOD_MS, &[4.0, 12.0, 6.0, 20.0]) }, 40.0);
    assert!(desk.analyze("events.csv")["period_ms"].is_null());
}

#[test]
fn only_whole_ticks_let_an_inferred_hold_refute_a_period() {
    let desk = Desk::with(&plain_scene());
    assert_eq!(verdicts(&desk.analyze("clip.mp4 --claim 24 --claim 25")), ["undecided", "undecided"]);
    assert_mentions(&desk.stdout("analyze clip.mp4 --claim 25 --no-report"), 144.0 / 25.0, 0.02);
    let whole = desk.analyze("clip.mp4 --claim 24 --claim 25 --whole-ticks");
    assert_ne!(verdicts(&whole)[0], "refuted");
    assert_eq!(verdicts(&whole)[1], "refuted");
}

#[test]
fn recordings_at_different_speeds_narrow_the_common_tick() {
    // Holds of 144, 240 and 360 ms: any two share a longer tick, and all three share only 24 ms and its parts.
    let desk = Desk::new();
    for ticks in [6, 10, 15] {
        let scene = scene_of(Game { steps: 3, ..Game::new(PERIOD_MS, &[f64::from(ticks)]) });
        desk.clip(&format!("{ticks}.mp4"), &Scene { size: [96, 72], recorder: Recorder::new(20.0), ..scene });
    }
    assert_brackets(&desk.analyze("6.mp4 10.mp4 --whole-ticks")["period_ms"], 48.0);
    let result = desk.analyze("6.mp4 10.mp4 15.mp4 --whole-ticks --claim 24 --claim 48");
    assert_brackets(&result["period_ms"], PERIOD_MS);
    assert_ne!(verdicts(&result)[0], "refuted");
    assert_eq!(verdicts(&result)[1], "refuted");
}
