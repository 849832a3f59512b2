//! When no single period fits, tickfit says so and says why.

use crate::harness::*;
use crate::support::chain::{Game, Recorder, Upset};
use crate::support::random::Random;
use crate::support::scene::Scene;

/// The summary, in lower case, of a clip that must give no period and decide no claim.
#[track_caller]
fn explanation(scene: &Scene, options: &str) -> String {
    let desk = Desk::with(scene);
    let result = desk.analyze(&format!("clip.mp4 {options} --claim 24"));
    assert!(result["period_ms"].is_null(), "WRONG: {} where no period is", result["period_ms"]);
    assert_eq!(verdicts(&result), ["undecided"]);
    desk.stdout(&format!("analyze clip.mp4 --no-report {options}")).to_lowercase()
}

fn still_scene() -> Scene {
    Scene { grain: 3, ..scene_of(Game { steps: 1, looping: false, ..Game::new(PERIOD_MS, &[6.0]) }) }
}

#[test]
fn a_still_picture_is_explained_by_nothing_moves() {
    for options in [&guidance(&still_scene()), ""] {
        let summary = explanation(&still_scene(), options);
        assert!(summary.contains("nothing moves"), "{summary}");
    }
}

#[test]
fn random_holds_are_explained_by_no_clock() {
    let scene =
        Scene { recorder: Recorder::new(14.0), ..scene_of(Game::without_clock(&mut Random::new(3), 200, 6, 26)) };
    for options in ["--region 51,37,32,32 --ticks 4", ""] {
        let summary = explanation(&scene, options);
        assert!(summary.contains("no clock"), "{summary}");
    }
}

/// Following the sprite would be as good an answer as saying that it moves.
#[track_caller]
fn assert_measured_or_said_to_move(scene: &Scene, options: &str) {
    let desk = Desk::with(scene);
    let found = &desk.analyze(&format!("clip.mp4 {options}"))["period_ms"];
    assert_not_wrong(found, PERIOD_MS);
    let summary = desk.stdout(&format!("analyze clip.mp4 --no-report {options}")).to_lowercase();
    assert!(!found.is_null() || summary.contains("moves") && !summary.contains("nothing moves"), "{summary}");
}

#[test]
fn a_panning_camera_is_explained_by_movement() {
    let mut scene = Scene { scroll: -9.0, ..plain_scene() };
    scene.subject_mut().region[0] = 10;
    scene.subject_mut().walk = 9.0;
    assert_measured_or_said_to_move(&scene, "--region 10,37,32,32 --ticks 6");
}

#[test]
fn a_walking_subject_is_explained_by_movement() {
    let mut scene = plain_scene();
    scene.subject_mut().region[0] = 4;
    scene.subject_mut().walk = 11.0;
    assert_measured_or_said_to_move(&scene, "--region 0,33,128,40 --ticks 6");
}

#[test]
fn a_change_of_speed_is_given_with_its_time_and_both_periods() {
    let game = Game { upsets: vec![(7_000.0, Upset::Slowdown(1.2))], ..Game::new(PERIOD_MS, &[6.0]) };
    let scene = Scene { recorder: Recorder::new(14.0), ..scene_of(game) };
    let summary = explanation(&scene, &guidance(&scene));
    let reason = &summary[summary.find("speed changes").unwrap_or_else(|| panic!("{summary}"))..];
    assert_mentions(reason, 7.0, 0.5);
    assert_mentions(reason, PERIOD_MS, 0.3);
    assert_mentions(reason, 1.2 * PERIOD_MS, 0.3);
}

#[test]
fn recordings_that_share_no_period_are_named() {
    let desk = Desk::new();
    desk.clip("quick.mp4", &plain_scene());
    desk.clip("slow.mp4", &scene_of(Game::new(29.0, &[6.0])));
    let words = format!("quick.mp4 slow.mp4 {}", guidance(&plain_scene()));
    let result = desk.analyze(&words);
    assert!(result["period_ms"].is_null());
    assert_brackets(&result["recordings"][0]["period_ms"], PERIOD_MS);
    assert_brackets(&result["recordings"][1]["period_ms"], 29.0);
    let summary = desk.stdout(&format!("analyze {words} --no-report"));
    assert!(summary.contains("quick.mp4") && summary.contains("slow.mp4"), "{summary}");
}

#[test]
fn a_change_of_speed_is_named_wherever_it_falls_in_a_long_recording_and_no_other_loop_is_seen() {
    // Tracks are begun afresh at 68.3 s.
    for (at, to) in [(45.0, 50), (45.0, 90), (68.3, 90), (80.0, 90)] {
        let game = Game { upsets: vec![(1000.0 * at, Upset::Slowdown(1.2))], ..Game::new(PERIOD_MS, &[6.0]) };
        let desk = Desk::with(&Scene { recorder: Recorder::new(90.0), ..scene_of(game) });
        let result = desk.analyze(&format!("clip.mp4 --to {to} --ticks 6 --claim 24 --claim 28.8"));
        assert_eq!(verdicts(&result), ["undecided"; 2], "at {at} s of {to}");
        assert_mentions(&result["no_period"].to_string(), at, 0.5);
        assert_eq!(result["recordings"][0]["others"], serde_json::json!([]), "at {at} s of {to}");
    }
}
