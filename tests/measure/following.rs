//! Subjects that move, under cameras that move.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::chain::{Game, Recorder, Upset};
use crate::support::encode::convert;
use crate::support::random::Random;
use crate::support::scene::{Camera, Join, Scene, Sprite};
use serde_json::Value;

const DRIFTING: Camera = Camera { zoom: [1.4, 1.4], drift: [3.1, 1.3], shake: 0.0 };
/// A change or two go by while a subject is first seen.
const FOLLOWED: Standard = Standard { faults: 0.05, ..CLEAN };

fn walker(period_ms: f64, x: u32, y: u32, walk: f64) -> Sprite {
    Sprite { walk, ..Sprite::new(Game::new(period_ms, &[6.0]), x, y) }
}

fn stage(sprites: Vec<Sprite>) -> Scene {
    Scene::new([256, 144], 8.0, sprites)
}

#[track_caller]
fn follows(scene: &Scene, options: &str) -> Value {
    let result = Desk::with(scene).analyze(&format!("clip.mp4 --ticks 6 {options}"));
    assert_measured(&result, scene, FOLLOWED);
    result
}

fn loops(result: &Value) -> Vec<&Value> {
    let recording = &result["recordings"][0];
    [recording].into_iter().chain(list(&recording["others"])).map(|each| &each["loop_ms"]).collect()
}

#[test]
fn a_sprite_is_followed_across_a_still_picture() {
    follows(&stage(vec![walker(PERIOD_MS, 8, 56, 25.0)]), "");
}

#[test]
fn a_sprite_is_followed_under_a_camera_that_drifts_zooms_or_shakes() {
    for camera in
        [DRIFTING, Camera { zoom: [1.1, 1.7], drift: [0.0; 2], shake: 0.0 }, Camera { shake: 3.0, ..DRIFTING }]
    {
        follows(&Scene { camera: Some(camera), ..stage(vec![walker(PERIOD_MS, 112, 56, 0.0)]) }, "");
    }
}

#[test]
fn a_sprite_is_followed_as_it_walks_under_a_moving_camera() {
    let camera = Some(Camera { zoom: [1.5, 1.5], drift: [9.3, 0.7], shake: 0.0 });
    let scene = Scene { camera, ..Scene::new([384, 216], 12.0, vec![walker(PERIOD_MS, 50, 92, 21.0)]) };
    follows(&scene, "");
}

#[test]
fn a_change_that_is_blended_is_one_change_when_followed() {
    let scene = Scene { join: Join::Blended, ..stage(vec![walker(PERIOD_MS, 8, 56, 25.0)]) };
    assert_measured(&Desk::with(&scene).analyze("clip.mp4 --ticks 6"), &scene, Standard { faults: 0.1, ..BLURRED });
}

#[test]
fn holds_of_two_or_three_pictures_are_counted_when_followed() {
    let scene = stage(vec![Sprite { game: Game { steps: 6, ..Game::new(41.0, &[1.0]) }, ..walker(41.0, 8, 56, 25.0) }]);
    assert_measured(&Desk::with(&scene).analyze("clip.mp4 --ticks 1"), &scene, Standard { faults: 0.1, ..BLURRED });
}

#[test]
fn at_picks_one_of_two_that_cross_and_keeps_to_it() {
    let lamps = Sprite { look: Look::Lamps, ..walker(31.0, 90, 64, 8.0) };
    let desk = Desk::with(&stage(vec![lamps, walker(PERIOD_MS, 4, 50, 28.0)]));
    for (point, period) in [("20,66", PERIOD_MS), ("106,80", 31.0)] {
        let [low, high] =
            assert_brackets(&desk.analyze(&format!("clip.mp4 --ticks 6 --at {point}"))["period_ms"], period);
        assert!(high - low < 0.1 * period, "{low} to {high}");
    }
}

#[test]
fn a_walker_is_found_beside_a_sprite_that_stands() {
    let lamps = Sprite { look: Look::Lamps, ..walker(31.0, 200, 8, 0.0) };
    let result = Desk::with(&stage(vec![lamps, walker(PERIOD_MS, 8, 90, 25.0)])).analyze("clip.mp4");
    let [standing, walking] = loops(&result)[..] else { panic!("{:?}", loops(&result)) };
    assert_brackets(standing, 24.0 * 31.0);
    assert_brackets(walking, 24.0 * PERIOD_MS);
}

#[test]
fn animations_that_take_turns_are_pooled_by_clip_each_stretch_with_its_own_phase() {
    let turns = |look, period_ms, starts: [f64; 3]| {
        let game = Game {
            upsets: starts.map(|start| (1000.0 * start, Upset::Restart)).to_vec(),
            ..Game::new(period_ms, &[6.0])
        };
        Sprite { look, game, shown: starts.map(|start| start..start + 2.7).to_vec(), ..walker(period_ms, 8, 56, 12.0) }
    };
    let scene = Scene::new(
        [256, 144],
        16.2,
        vec![turns(Look::Lamps, 20.0, [0.0, 5.4, 10.8]), turns(Look::Creature, PERIOD_MS, [2.7, 8.1, 13.5])],
    );
    let result = Desk::with(&scene).analyze("clip.mp4");
    let [first, second] = loops(&result)[..] else { panic!("{:?}", loops(&result)) };
    assert_brackets(first, 24.0 * 20.0);
    assert_brackets(second, 24.0 * PERIOD_MS);
    let stretches = list(&result["recordings"][0]["stretches"]);
    let turn = |stretch: &Value, key: &str| {
        (stretch[key].as_f64().unwrap() + if key == "to_ms" { -50.0 } else { 50.0 }) as u64 / 2700
    };
    let found = Vec::from_iter(
        stretches.iter().map(|each| (each["clip"].as_u64().unwrap(), turn(each, "from_ms"), turn(each, "to_ms"))),
    );
    assert_eq!(found, [(1, 0, 0), (1, 2, 2), (1, 4, 4), (2, 1, 1), (2, 3, 3), (2, 5, 5)]);
}

#[test]
fn the_count_is_carried_across_a_gap_only_if_the_clock_ran_on() {
    for (upsets, stretches) in [(vec![], 1), (vec![(3_600.0, Upset::Pause(200.0))], 2)] {
        let sprite = Sprite {
            shown: vec![0.0..3.2, 4.4..8.0],
            game: Game { upsets, ..Game::new(PERIOD_MS, &[6.0]) },
            ..walker(PERIOD_MS, 8, 56, 25.0)
        };
        let result = Desk::with(&stage(vec![sprite])).analyze("clip.mp4 --ticks 6");
        assert_brackets(&result["period_ms"], PERIOD_MS);
        assert_eq!(list(&result["recordings"][0]["stretches"]).len(), stretches);
    }
}

#[test]
fn a_cut_ends_every_stretch() {
    let desk = Desk::with(&Scene { camera: Some(DRIFTING), ..stage(vec![walker(PERIOD_MS, 112, 56, 0.0)]) });
    // The clock runs on through the cut, but nothing in the pictures can vouch for that.
    convert(&[("", &desk.path("clip.mp4"))], "-vf vflip=enable='gte(t,4)' -crf 18", &desk.path("cut.mp4"));
    let result = desk.analyze("cut.mp4 --ticks 6");
    assert_brackets(&result["period_ms"], PERIOD_MS);
    let sides = list(&result["recordings"][0]["stretches"])
        .iter()
        .map(|each| ["from_ms", "to_ms"].map(|key| each[key].as_f64().unwrap() > 4_000.0));
    assert_eq!(Vec::from_iter(sides), [[false; 2], [true; 2]]);
}

#[test]
fn nothing_is_made_of_a_moving_ground_or_of_a_walk_with_no_clock() {
    let no_clock =
        Sprite { game: Game::without_clock(&mut Random::new(5), 200, 5, 16), ..walker(PERIOD_MS, 8, 56, 25.0) };
    let statue = Sprite { game: Game { steps: 1, ..Game::new(PERIOD_MS, &[6.0]) }, ..walker(PERIOD_MS, 112, 56, 0.0) };
    for scene in [stage(vec![no_clock]), Scene { camera: Some(DRIFTING), ..stage(vec![statue]) }] {
        let result = Desk::with(&scene).analyze("clip.mp4 --ticks 6");
        assert!(result["period_ms"].is_null() && loops(&result).iter().all(|each| each.is_null()), "{result}");
    }
}

#[test]
fn a_subject_that_is_lost_is_not_replaced_by_another() {
    let brief = Sprite { shown: vec![0.0..0.6], look: Look::Lamps, ..walker(31.0, 60, 30, 20.0) };
    let scene = Scene { camera: Some(DRIFTING), ..stage(vec![brief, walker(PERIOD_MS, 140, 70, 0.0)]) };
    let result = Desk::with(&scene).analyze("clip.mp4 --ticks 6 --at 73,43");
    assert!(result["no_period"].as_str().unwrap().contains("was followed until"), "{result}");
}

#[test]
fn following_gives_the_same_bytes_on_one_core_and_shows_its_work() {
    let desk = Desk::with(&Scene { recorder: Recorder::new(5.0), ..stage(vec![walker(PERIOD_MS, 8, 56, 35.0)]) });
    let words = "analyze clip.mp4 --ticks 6 --json --no-cache --out report";
    assert_eq!(succeeded(desk.command(words).env("RAYON_NUM_THREADS", "1").output().unwrap()), desk.stdout(words));
    assert!(String::from_utf8(desk.read("report/detector.svg")).unwrap().contains("Who did what when"));
}
