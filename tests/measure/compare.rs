//! An original against a port.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::chain::{Game, Recorder, Upset};
use crate::support::encode::write_images;
use crate::support::random::Random;
use crate::support::scene::{Scene, Sprite};
use crate::support::trials::{Kind, Trial};
use serde_json::Value;

const TICKS: [f64; 5] = [4.0, 12.0, 7.0, 19.0, 9.0];

/// A desk with the events of both games, as original.csv and port.csv.
fn events(original: Game, port: Game) -> Desk {
    let desk = Desk::new();
    desk.write("original.csv", Trial::from_game(original, Recorder::new(30.0)).csv());
    desk.write("port.csv", Trial::from_game(Game { start_ms: -700.0, ..port }, Recorder::new(25.0)).csv());
    desk
}

fn compared(desk: &Desk) -> Value {
    desk.json("compare original.csv port.csv")
}

/// Each difference, with the pose on each side.
fn differences(result: &Value) -> Vec<(&str, Option<u64>, Option<u64>)> {
    let pose = |side: &Value| side["pose"].as_u64();
    let all = list(&result["poses"]).iter().filter(|pair| pair["difference"] != "same");
    all.map(|pair| (pair["difference"].as_str().unwrap(), pose(&pair["original"]), pose(&pair["port"]))).collect()
}

#[track_caller]
fn assert_ratio(result: &Value, truth: f64) {
    let [low, high] = assert_brackets(&result["ratio"], truth);
    assert!(high - low < 0.02 * truth, "{} is over 2% wide", result["ratio"]);
}

#[test]
fn sides_may_differ_in_art_region_size_and_frame_rate() {
    let original = Scene { recorder: Recorder::new(20.0), ..scene_of(Game::new(24.0, &TICKS)) };
    let lamps = Sprite { look: Look::Lamps, ..Sprite::new(Game { start_ms: -700.0, ..Game::new(25.0, &TICKS) }, 5, 9) };
    let port =
        Scene { recorder: Recorder { fps: 30.0, ..Recorder::new(20.0) }, ..Scene::new([64, 48], 0.0, vec![lamps]) };
    let desk = Desk::with(&original);
    write_images(&port, &desk.path("port"), |number| format!("{number}.bmp"));
    for regions in ["", "--original-region 51,37,32,32 --port-region 5,9,32,32"] {
        let result = desk.json(&format!("compare clip.mp4 port --port-fps 30 {regions}"));
        assert_ratio(&result, 25.0 / 24.0);
        assert_eq!(list(&result["poses"]).len(), TICKS.len());
        assert_eq!(differences(&result), []);
    }
}

#[test]
fn each_side_has_its_own_span() {
    let upsets = vec![(20_000.0, Upset::Slowdown(1.25))];
    let scene = scene_of(Game { upsets, ..Game::new(PERIOD_MS, &[6.0]) });
    let desk = Desk::with(&Scene { size: [96, 72], recorder: Recorder::new(40.0), ..scene });
    assert_ratio(&desk.json("compare clip.mp4 clip.mp4 --original-to 19.9 --port-from 20.2"), 1.25);
    assert_ratio(&desk.json("compare clip.mp4 clip.mp4 --original-from 20.2 --port-to 19.9"), 0.8);
}

#[test]
fn the_true_ratio_survives_and_equal_proportions_are_not_called_different() {
    let desk = Desk::new();
    for kind in [Kind::InStep, Kind::UnevenTicks, Kind::OtherRates, Kind::LagAndRepeatedFrames] {
        for seed in 0..15 {
            let original = Trial::new(kind, seed);
            let ratio = Random::new(seed).between(0.9, 1.5);
            let port = Game { period_ms: original.game.period_ms * ratio, start_ms: -5_000.0, ..original.game.clone() };
            desk.write("original.csv", original.csv());
            desk.write("port.csv", Trial::from_game(port, Recorder::new(60.0)).csv());
            let result = compared(&desk);
            assert_not_wrong(&result["ratio"], ratio);
            assert!(original.changes.len() < 30 || !result["ratio"].is_null(), "no ratio for {kind:?} {seed}");
            let named = differences(&result);
            assert!(named.iter().all(|(how, ..)| *how == "unclear"), "{kind:?} {seed}: {named:?}");
        }
    }
}

#[test]
fn no_allowance_is_made_for_a_timer_that_resets() {
    let original = Game::new(24.0, &[4.0]);
    assert_ratio(&compared(&events(original.clone(), Game { resets: true, ..original })), 100.0 / 96.0);
}

#[test]
fn the_summary_gives_the_difference_in_per_cent() {
    let desk = events(Game::new(24.0, &TICKS), Game::new(25.0, &TICKS));
    let headline = |words: &str| {
        let summary = desk.stdout(&format!("compare {words} --no-report"));
        summary.lines().find(|line| line.starts_with("Result")).unwrap().to_owned()
    };
    for (words, word, truth) in
        [("original.csv port.csv", "slower", 100.0 / 24.0), ("port.csv original.csv", "faster", 4.0)]
    {
        let line = headline(words);
        let [low, high] = figures(&line)[..] else { panic!("{line}") };
        assert!(line.contains(word) && low <= truth && truth <= high, "{line}");
    }
    assert!(headline("port.csv port.csv").contains("keeps time"));
}

#[test]
fn a_missing_pose_is_named() {
    let result = compared(&events(Game::new(24.0, &TICKS), Game::new(24.0, &[4.0, 12.0, 19.0, 9.0])));
    assert_ratio(&result, 44.0 / 51.0);
    assert_eq!(differences(&result), [("missing", Some(2), None)]);
    assert_eq!(result["ambiguous"], false);
}

#[test]
fn a_pose_held_longer_is_named_even_in_a_slower_port() {
    let result = compared(&events(Game::new(24.0, &TICKS), Game::new(29.0, &[4.0, 16.0, 7.0, 19.0, 9.0])));
    assert_eq!(differences(&result), [("longer", Some(1), Some(1))]);
}

#[test]
fn with_even_holds_a_missing_pose_is_counted_but_not_pinned() {
    let original = Game { steps: 6, ..Game::new(24.0, &[6.0]) };
    let result = compared(&events(original.clone(), Game { steps: 5, ..original }));
    assert!(matches!(differences(&result)[..], [("missing", ..)]), "{:?}", differences(&result));
    assert_eq!(result["ambiguous"], true);
}

#[test]
fn a_side_with_no_loop_gives_no_ratio_and_is_named() {
    let desk = events(Game::new(24.0, &[6.0]), Game::without_clock(&mut Random::new(1), 300, 6, 26));
    let result = compared(&desk);
    assert!(result["ratio"].is_null());
    assert!(result["no_ratio"].as_str().unwrap().contains("port.csv"));
    desk.stdout("compare original.csv port.csv --out report");
    assert!(desk.path("report/index.html").is_file());
}

#[test]
fn the_report_holds_the_result_and_the_plot_and_keeps_names_as_text() {
    let desk = events(Game::new(24.0, &TICKS), Game::new(25.0, &TICKS));
    std::fs::rename(desk.path("port.csv"), desk.path("<em>&.csv")).unwrap();
    let printed = desk.stdout("compare original.csv <em>&.csv --json --out report");
    assert_eq!(desk.read("report/result.json"), printed.as_bytes());
    assert!(image::load_from_memory(&desk.read("report/comparison.png")).is_ok());
    for file in ["report/index.html", "report/comparison.svg"] {
        assert!(!String::from_utf8(desk.read(file)).unwrap().contains("<em>&"), "{file}");
    }
}

#[test]
fn a_comparison_can_be_a_claim() {
    let desk = events(Game::new(24.0, &TICKS), Game::new(25.0, &TICKS));
    let claim = |more: &str| format!("[[claim]]\ncompare = {{ original = 'original.csv', port = 'port.csv'{more} }}\n");
    let claims = ["", ", ratio = 1.0417", ", tolerance = 0.05", ", tolerance = 0.0417"].map(claim).concat();
    desk.write(
        "capture.toml",
        format!("[[recording]]\npath = 'original.csv'\n[[recording]]\npath = 'port.csv'\n{claims}"),
    );
    assert_eq!(verdicts(&desk.analyze(".")), ["refuted", "confirmed", "confirmed", "undecided"]);
}

#[test]
fn a_claim_on_the_poses_is_refuted_by_a_loop_of_the_right_length() {
    let claims = ["", "poses = true\n"]
        .map(|more| format!("[[claim]]\ncompare = {{ original = 'original.csv', port = 'port.csv' }}\n{more}"));
    for (ticks, expected) in [(TICKS, "confirmed"), ([4.0, 15.0, 7.0, 16.0, 9.0], "refuted")] {
        let desk = events(Game::new(24.0, &TICKS), Game::new(24.0, &ticks));
        desk.write("capture.toml", claims.concat());
        assert_eq!(verdicts(&desk.analyze(".")), ["confirmed", expected]);
    }
}

#[test]
fn a_remedy_names_the_flag_of_the_side_at_fault() {
    let desk = events(Game::new(24.0, &TICKS), Game::new(24.0, &TICKS));
    write_images(&Scene { recorder: Recorder::new(0.2), ..plain_scene() }, &desk.path("frames"), |n| {
        format!("{n}.png")
    });
    let output = desk.command("compare original.csv frames --no-report").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--port-fps"), "{output:?}");
}
