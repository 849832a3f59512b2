//! Following the one step that tickfit advises decides the claim.

use crate::harness::*;
use crate::support::chain::{Game, Recorder};
use crate::support::random::Random;
use crate::support::scene::Sprite;
use crate::support::trials::Trial;
use serde_json::Value;

fn judged(desk: &Desk, game: &Game, seconds: f64, options: &str) -> Value {
    desk.write("events.csv", Trial::from_game(game.clone(), Recorder::new(seconds)).csv());
    desk.analyze(&format!("events.csv --ticks {} --claim {} {options}", game.ticks[0], game.period_ms))
}

fn reason(result: &Value) -> &str {
    result["claims"][0]["reason"].as_str().unwrap()
}

#[test]
fn a_short_recording_is_told_one_step_and_that_step_decides() {
    let (desk, mut random, mut lengthened) = (Desk::new(), Random::new(21), 0);
    for _ in 0..40 {
        let game = Game::new(random.between(15.0, 40.0), &[f64::from(random.whole(3, 9))]);
        let mut result = judged(&desk, &game, 4.0, "");
        assert_eq!(verdicts(&result), ["undecided"]);
        let mut seconds = 4.0;
        if let Some((_, step)) = reason(&result).split_once("Record it for ") {
            (seconds, lengthened) = (figures(step)[0], lengthened + 1);
            assert!(seconds <= 400.0, "{step}");
            result = judged(&desk, &game, seconds, "");
        }
        if reason(&result).contains("give --timer free-running") {
            result = judged(&desk, &game, seconds, "--timer free-running");
        }
        assert_eq!(verdicts(&result), ["confirmed"], "{game:?} after {seconds} s: {}", reason(&result));
    }
    assert!(lengthened >= 30);
}

#[test]
fn holds_of_whole_frames_are_not_told_to_record_for_longer() {
    let (desk, game) = (Desk::new(), Game::new(25.0, &[4.0]));
    let result = judged(&desk, &game, 30.0, "");
    assert!(reason(&result).contains("a longer recording will not help"), "{}", reason(&result));
    assert_eq!(verdicts(&judged(&desk, &game, 30.0, "--timer free-running")), ["confirmed"]);
}

#[test]
fn poses_that_look_the_same_are_blamed_and_not_the_ticks() {
    let mut scene = scene_of(Game { steps: 5, ..Game::new(PERIOD_MS, &[6.0]) });
    *scene.subject_mut() = Sprite { order: vec![0, 1, 1, 2, 3], ..scene.subject().clone() };
    let desk = Desk::with(&scene);
    let result = desk.analyze("clip.mp4 --ticks 6");
    let (cause, ticks) = result["no_period"].as_str().unwrap().split_once("give --ticks ").unwrap();
    assert!(cause.contains("look the same in the picture"), "{cause}");
    assert_brackets(&desk.analyze(&format!("clip.mp4 --ticks {ticks}"))["period_ms"], PERIOD_MS);
}

#[test]
fn counts_are_told_a_length_of_recording_that_decides() {
    let (desk, game) = (Desk::new(), Game::new(PERIOD_MS, &[6.0]));
    desk.write("counts.csv", "ticks,frames\n6,9\n");
    let result = desk.analyze("counts.csv --claim 24");
    let seconds = figures(reason(&result).split_once("Give tickfit").unwrap().1)[0];
    assert_eq!(verdicts(&judged(&desk, &game, seconds, "--steady")), ["confirmed"], "after {seconds} s");
    assert_eq!(verdicts(&judged(&desk, &game, seconds / 4.0, "--steady")), ["undecided"], "{seconds} s is needless");
}

#[test]
fn the_longest_stretch_is_measured_from_its_own_start() {
    let game = Game { start_ms: 20_000.0, ..Game::new(PERIOD_MS, &[6.0]) };
    let result = judged(&Desk::new(), &game, 26.0, "--timer free-running");
    assert_mentions(reason(&result).split_once("is too short").unwrap().0.rsplit_once("seen,").unwrap().1, 5.8, 0.3);
}
