//! What real games have: grounds in layers, things that slide by, and loops whose poses cannot all be told apart.

use crate::harness::*;
use crate::support::chain::Game;
use crate::support::scene::{Scene, Sprite};

/// Tux's sprite file has 8 poses at 15 a second.
const RUN_MS: f64 = 8000.0 / 15.0;

fn supertux() -> Desk {
    let desk = Desk::new();
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/recordings/supertux/run.mp4"), desk.path("run.mp4")).unwrap();
    desk
}

#[test]
fn one_scan_of_a_real_game_answers_for_any_point_ticks_or_claim() {
    let desk = supertux();
    let ask = |options: &str| -> serde_json::Value {
        serde_json::from_str(&desk.stdout(&format!("analyze run.mp4 --to 5 --json --no-report {options}"))).unwrap()
    };
    let entries = || std::fs::read_dir(desk.path("cache/tickfit")).unwrap().count();
    let [low, high] = assert_brackets(&ask("--at 340,452")["recordings"][0]["loop_ms"], RUN_MS);
    assert!(high - low < 0.03 * RUN_MS);
    assert_eq!(verdicts(&ask("--at 335,445 --ticks 1 --claim 14Hz")), ["refuted"]);

    // The ground's tiles make every point of it repeat, but it only slides.
    let ground = ask("--at 400,540");
    assert!(ground["recordings"][0]["loop_ms"].is_null());
    assert!(ground["no_period"].as_str().unwrap().contains("--at 34"), "Tux is not named in {}", ground["no_period"]);
    assert_eq!(entries(), 1);
}

#[test]
fn a_point_beside_a_sprite_is_not_that_sprite() {
    let desk = Desk::with(&Scene::new([256, 144], 6.0, vec![Sprite::new(Game::new(PERIOD_MS, &[6.0]), 20, 56)]));
    let result = desk.analyze("clip.mp4 --at 90,70 --ticks 6");
    assert!(result["period_ms"].is_null() && result["recordings"][0]["loop_ms"].is_null(), "{result}");
    assert!(result["no_period"].as_str().unwrap().contains("--at 3"), "{}", result["no_period"]);
}

#[test]
fn ticks_that_name_more_poses_than_can_be_seen_are_laid_on_the_loop_s_length() {
    // Two poses in a row have the same picture, as in many a game.
    let ticks = [6.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0];
    let mut scene = scene_of(Game { steps: 8, ..Game::new(PERIOD_MS, &ticks) });
    scene.subject_mut().order = vec![0, 1, 2, 3, 3, 4, 5, 6];
    let result = Desk::with(&scene).analyze(&format!("clip.mp4 --ticks {} --claim 24 --claim 27", commas(&ticks)));
    assert_brackets(&result["period_ms"], PERIOD_MS);
    assert!(verdicts(&result)[0] != "refuted" && verdicts(&result)[1] == "refuted");
    assert!(result["remarks"].to_string().contains("the loop's length over all its ticks"), "{}", result["remarks"]);
}
