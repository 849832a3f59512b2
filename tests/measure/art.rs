//! Monsters recognised by their ACT and SPR.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::encode::{H264, convert};
use crate::support::field::{Actor, Field};
use crate::support::slime::{IDLE, WALK, action};
use crate::support::{slime, sprite_files};
use serde_json::Value;

/// It idles for five seconds, walks for one, and so on, facing another way each time.
fn wanderer(place: [f64; 2], start: f64, idle: &[usize], walk: &[usize], period: f64) -> Actor {
    let round = |round: usize| {
        let start = start + 6.13 * round as f64;
        [action(start, idle, round % 3, 4.0 * period, 0.0), action(start + 5.07, walk, 2, 77.0, 30.0)]
    };
    Actor { place, actions: (0..4).flat_map(round).collect() }
}

pub fn one_slime() -> Field {
    Field::new(slime::images(), vec![wanderer([90.0, 80.0], -0.2, IDLE, WALK, PERIOD_MS)])
}

fn desk(field: &Field, seconds: f64, idle: &[usize], walk: &[usize]) -> Desk {
    let desk = Desk::new();
    desk.write("slime.act", slime::act(idle, walk));
    desk.write("slime.spr", sprite_files::spr(&slime::images()));
    field.film(&desk.path("play.mp4"), 60.0, seconds, H264);
    desk
}

#[track_caller]
pub fn assert_pinned(result: &Value, truth: f64) {
    let [low, high] = assert_brackets(&result["period_ms"], truth);
    assert!(high - low < 0.04 * truth, "{low} to {high}: {}", result["remarks"]);
}

fn stretches(result: &Value) -> Vec<(&str, bool)> {
    list(&result["recordings"][0]["stretches"])
        .iter()
        .map(|each| (each["clip"].as_str().unwrap(), each["used"] == true))
        .collect()
}

#[test]
fn the_idle_stretches_of_several_monsters_are_pooled_and_their_walks_only_listed() {
    let actors = [([60.0, 60.0], -0.2), ([190.0, 130.0], -2.1), ([280.0, 70.0], -1.05)];
    let actors = actors.map(|(place, start)| wanderer(place, start, IDLE, WALK, PERIOD_MS)).to_vec();
    let field =
        Field { size: [384, 216], zoom: 1.3, drift: [7.3, 1.1], post: 228..240, ..Field::new(slime::images(), actors) };
    let desk = desk(&field, 14.0, IDLE, WALK);
    let printed = desk.stdout("analyze play.mp4 --act slime.act --claim 24 --claim 25 --json --out report");
    let result: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(verdicts(&result), ["confirmed", "refuted"]);
    let stretches = stretches(&result);
    assert!(
        stretches.iter().all(|&each| each == ("slime idle", true) || each == ("slime walk", false)),
        "{stretches:?}"
    );
    assert!(
        stretches.iter().filter(|each| each.1).count() >= 7 && stretches.iter().any(|each| !each.1),
        "{stretches:?}"
    );
    assert!(String::from_utf8(desk.read("report/detector.svg")).unwrap().contains("slime idle: frame 1"));

    // Stretches that overlap in time can be fed back, and neither the cores nor the cache change a byte.
    assert_brackets(&desk.analyze("report/events.csv --ticks 4")["period_ms"], PERIOD_MS);
    let words = "analyze play.mp4 --act slime.act --claim 24 --claim 25 --json --no-report --no-cache";
    assert_eq!(succeeded(desk.command(words).env("RAYON_NUM_THREADS", "1").output().unwrap()), printed);
}

#[test]
fn a_monster_is_found_at_any_zoom_tinted_and_turned_on_its_side() {
    for (zoom, tint) in [(0.5, [1.0; 3]), (1.7, [0.55, 0.55, 0.8]), (4.0, [1.0, 0.7, 0.6])] {
        let actors = vec![wanderer([110.0, 100.0], -0.2, IDLE, WALK, 22.3)];
        let desk =
            desk(&Field { size: [256, 200], zoom, tint, ..Field::new(slime::images(), actors) }, 7.0, IDLE, WALK);
        assert_pinned(&desk.analyze("play.mp4 --act slime.act"), 22.3);
        if zoom == 1.7 {
            convert(
                &[("", &desk.path("play.mp4"))],
                "-vf transpose=clock -crf 16 -movflags faststart",
                &desk.path("turned.mp4"),
            );
            let mut bytes = desk.read("turned.mp4");
            let matrix = bytes.windows(4).position(|name| name == b"tkhd").unwrap() + 44;
            bytes[matrix..matrix + 20]
                .copy_from_slice([0, -1, 0, 1, 0].map(|entry: i32| (entry << 16).to_be_bytes()).as_flattened());
            desk.write("turned.mp4", bytes);
            assert_pinned(&desk.analyze("turned.mp4 --act slime.act"), 22.3);
        }
    }
}

#[test]
fn frames_that_repeat_a_picture_are_one_hold_and_a_timer_may_round_up_each_of_them() {
    const UNEVEN: &[usize] = &[0, 0, 0, 1, 1, 2, 2, 2, 3, 3];
    let standing = |hold_ms| {
        Field::new(
            slime::images(),
            vec![Actor { place: [120.0, 80.0], actions: vec![action(-0.11, UNEVEN, 0, hold_ms, 0.0)] }],
        )
    };
    let result = desk(&standing(4.0 * 22.3), 10.0, UNEVEN, WALK)
        .analyze("play.mp4 --act slime.act --timer free-running --steady");
    assert_eq!(numbers(&result["recordings"][0]["ticks"]), [12.0, 8.0, 12.0, 8.0]);
    assert_pinned(&result, 22.3);
    // Four ticks of 21 ms are 5.04 frames, which a timer that resets makes 6.
    assert_brackets(&desk(&standing(100.0), 10.0, UNEVEN, WALK).analyze("play.mp4 --act slime.act")["period_ms"], 21.0);
}

#[test]
fn a_walk_gives_no_period_even_in_the_idle_s_own_pictures_and_if_asked_for_only_its_loop() {
    for walk in [WALK, IDLE] {
        let walker = Actor { place: [50.0, 80.0], actions: vec![action(-0.2, walk, 2, 77.0, 30.0)] };
        let desk = desk(&Field::new(slime::images(), vec![walker]), 5.0, IDLE, walk);
        let result = desk.analyze("play.mp4 --act slime.act");
        assert!(
            result["no_period"].as_str().is_some_and(|why| why.contains("never in its idle")),
            "{}",
            result["period_ms"]
        );
        let assert_only_its_loop = |options: &str| {
            let result = desk.analyze(&format!("play.mp4 --act slime.act --action walk {options}"));
            assert!(result["no_period"].to_string().contains("follows the distance"), "{}", result["period_ms"]);
            let [low, high] = assert_brackets(&result["recordings"][0]["loop_ms"], 4.0 * 77.0);
            assert!(high - low < 0.04 * high, "{low} to {high}");
        };
        assert_only_its_loop("");
        std::fs::remove_file(desk.path("slime.spr")).unwrap();
        assert_only_its_loop("--at 50,85");
    }
}

#[test]
fn art_that_is_absent_gives_no_period_but_its_ticks_serve_a_sprite_that_is_pointed_at() {
    let other = (0..4).map(|pose| Look::Creature.draw([40, 40], pose, 4)).collect();
    let actor = Actor { place: [120.0, 80.0], actions: vec![action(-0.2, IDLE, 0, 96.0, 0.0)] };
    let desk = desk(&Field { drift: [0.0; 2], ..Field::new(other, vec![actor]) }, 8.0, IDLE, WALK);
    let why = desk.analyze("play.mp4 --act slime.act")["no_period"].to_string();
    assert!(why.contains("slime was not found: the best match is"), "{why}");
    assert_pinned(&desk.analyze("play.mp4 --act slime.act --at 120,80"), PERIOD_MS);
}

#[test]
fn two_kinds_of_monster_share_one_period_or_are_said_to_differ() {
    let creature = Vec::from_iter((0..4).map(|pose| Look::Creature.draw([40, 40], pose, 4)));
    let film = |period: f64| {
        let mut field = one_slime();
        field.images.extend(creature.clone());
        field.actors.push(Actor { place: [215.0, 60.0], actions: vec![action(-0.3, IDLE, 3, 6.0 * period, 0.0)] });
        let desk = desk(&field, 7.0, IDLE, WALK);
        desk.write("creature.act", sprite_files::act(&[(IDLE.to_vec(), 6.0)]));
        desk.write("creature.spr", sprite_files::spr(&creature));
        desk.write("capture.toml", "[[recording]]\npath = 'play.mp4'\nact = ['slime.act', 'creature.act']");
        desk.analyze("capture.toml")
    };
    let agreeing = film(PERIOD_MS);
    assert_pinned(&agreeing, PERIOD_MS);
    assert!([("slime idle", true), ("creature clip 0", true)].iter().all(|used| stretches(&agreeing).contains(used)));
    assert!(film(33.0)["no_period"].to_string().contains("different speeds"));
}

#[test]
fn an_action_that_plays_once_is_named_and_held_against_its_file() {
    // The second starts on a picture of the idle, so its start may be anywhere in that hold.
    for (swing, widest) in [(&[4, 1, 5, 3, 4, 5][..], 70.0), (&[0, 4, 3, 5], 200.0)] {
        let (starts, length) = ([1.53, 4.21], 83.0 * swing.len() as f64);
        let idle = |start: f64| action(start, IDLE, 0, 4.0 * PERIOD_MS, 0.0);
        let played =
            starts.iter().flat_map(|&start| [action(start, swing, 0, 83.0, 0.0), idle(start + length / 1000.0)]);
        let actor = Actor { place: [90.0, 80.0], actions: [idle(-0.2)].into_iter().chain(played).collect() };
        let desk = desk(&Field::new(slime::images(), vec![actor]), 7.0, IDLE, WALK);
        let clips = [IDLE, WALK, swing].map(|poses| vec![(poses.to_vec(), slime::DELAY); 8]);
        desk.write("slime.act", sprite_files::act(&clips.concat()));
        let result = desk.analyze("play.mp4 --act slime.act --claim-length 800");
        let found = &result["recordings"][0];
        assert_eq!(Vec::from_iter(list(&found["one_shots"]).iter().map(|play| &play["name"])), ["slime attack"; 2]);
        let [low, high] = assert_brackets(&found["length_ms"], length);
        assert!(high - low < widest && verdicts(&result) == ["refuted"], "{low} to {high}");
        let remark = format!("The slime attack has {} ticks in its file", 4 * swing.len());
        assert!(result["remarks"].to_string().contains(&remark), "{}", result["remarks"]);
    }
}
