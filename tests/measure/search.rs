//! Finding the animations, with no region given.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::chain::{Game, Recorder, Upset};
use crate::support::encode::{H264, convert, encode};
use crate::support::scene::{Scene, Sprite};
use serde_json::Value;

/// The animation analysed, then the others.
fn animations(result: &Value) -> Vec<&Value> {
    let recording = &result["recordings"][0];
    [recording].into_iter().chain(list(&recording["others"])).filter(|it| !it["region"].is_null()).collect()
}

fn overlaps(animation: &Value, sprite: &Sprite) -> bool {
    let (a, b) = (numbers(&animation["region"]), sprite.region.map(f64::from));
    [0, 1].iter().all(|&axis| a[axis] < b[axis] + b[axis + 2] && b[axis] < a[axis] + a[axis + 2])
}

/// With even holds and no ticks, the period found is one hold.
fn hold_ms(sprite: &Sprite) -> f64 {
    sprite.game.period_ms * sprite.game.ticks[0]
}

#[track_caller]
fn assert_is(animation: &Value, sprite: &Sprite) {
    assert!(!animation["region"].is_null(), "nothing was found");
    assert!(overlaps(animation, sprite), "{} misses {:?}", animation["region"], sprite.region);
    let (found, area) = (numbers(&animation["region"]), f64::from(sprite.region[2] * sprite.region[3]));
    assert!(found[2] * found[3] <= (4.0 * area).max(48.0 * 48.0), "{found:?} is far too large");
    assert_brackets(&animation["period_ms"], hold_ms(sprite));
    assert_eq!(numbers(&animation["ticks"]), [1.0]);
}

/// The scene's subject is found, measured closely, and nothing else is reported.
#[track_caller]
fn assert_found_alone(result: &Value, scene: &Scene) {
    let (recording, truth) = (&result["recordings"][0], scene.changes_of(scene.subject()));
    assert_is(recording, scene.subject());
    assert_changes(recording, &truth, BLURRED);
    assert_period(&recording["period_ms"], hold_ms(scene.subject()), &truth, ROUGH.width);
    assert!(list(&recording["others"]).is_empty(), "also reported: {}", recording["others"]);
}

#[track_caller]
fn finds(scene: &Scene) {
    assert_found_alone(&Desk::with(scene).analyze("clip.mp4"), scene);
}

/// The scene's two sprites, from left to right, and nothing else.
#[track_caller]
fn finds_both(scene: &Scene) {
    let result = Desk::with(scene).analyze("clip.mp4");
    let mut found = animations(&result);
    found.sort_by_key(|animation| animation["region"][0].as_u64());
    assert_eq!(found.len(), 2);
    for (animation, sprite) in found.iter().zip(&scene.sprites) {
        assert_is(animation, sprite);
    }
}

fn two_clocks() -> Scene {
    let sprites =
        vec![Sprite::new(Game::new(PERIOD_MS, &[6.0]), 13, 21), Sprite::new(Game::new(32.0, &[7.0]), 107, 53)];
    Scene::new([160, 96], 8.0, sprites)
}

#[test]
fn a_lone_sprite_is_found() {
    finds(&plain_scene());
}

#[test]
fn a_cursor_is_not_an_animation() {
    finds(&Scene { size: [256, 144], cursor: true, ..plain_scene() });
}

#[test]
fn a_counter_is_not_an_animation() {
    let mut scene = plain_scene();
    let counter = Sprite::new(Game { steps: 200, looping: false, ..Game::new(230.0, &[1.0]) }, 4, 4);
    scene.sprites.insert(0, Sprite { look: Look::Lamps, region: [4, 4, 12, 12], ..counter });
    assert_is(&Desk::with(&scene).analyze("clip.mp4")["recordings"][0], scene.subject());
}

#[test]
fn the_keyframe_pulse_is_not_an_animation() {
    let scene = Scene { size: [192, 128], grain: 6, ..plain_scene() };
    let desk = Desk::new();
    encode(&scene, &desk.path("clip.mp4"), &format!("{H264} -crf 32 -g 30"));
    assert_found_alone(&desk.analyze("clip.mp4"), &scene);
}

#[test]
fn a_sprite_is_found_while_most_of_the_picture_moves() {
    finds(&Scene { size: [192, 256], scroll: 97.0, scroll_from: 80, ..plain_scene() });
}

/// Bold colour bars wrap round under the scene, so that each of their many tiles truly loops.
fn over_wrapping_bars(scene: &Scene, pixels_a_frame: f64) -> Desk {
    let (desk, width) = (Desk::with(scene), 320);
    let bars = format!("smptebars=s={width}x180:r=60,scroll=h={}", pixels_a_frame / f64::from(width));
    let options = format!("-filter_complex [0][1]overlay=shortest=1 {H264}");
    convert(&[("-f lavfi", &bars), ("", &desk.path("clip.mp4"))], &options, &desk.path("bars.mp4"));
    desk
}

#[test]
fn a_backdrop_that_wraps_round_does_not_crowd_out_the_sprite() {
    // An edge takes four pictures to cross a tile, or one.
    for pixels_a_frame in [2.0, 8.0] {
        let scene = plain_scene();
        let result = over_wrapping_bars(&scene, pixels_a_frame).analyze("bars.mp4");
        assert_is(&result["recordings"][0], scene.subject());
        assert_changes(&result["recordings"][0], &scene.changes_of(scene.subject()), BLURRED);
    }
}

#[test]
fn a_sprite_that_starts_late_is_found_beside_a_backdrop_that_wraps_round() {
    let mut scene = Scene { recorder: Recorder::new(12.0), ..two_clocks() };
    scene.sprites[1].game.start_ms = 5_000.0;
    let result = over_wrapping_bars(&scene, 2.0).analyze("bars.mp4");
    for sprite in &scene.sprites {
        assert_is(animations(&result).into_iter().find(|it| overlaps(it, sprite)).unwrap(), sprite);
    }
}

#[test]
fn sprites_that_play_at_different_times_are_both_found_and_none_of_the_sliding_ground() {
    let mut scene = Scene { size: [160, 256], scroll: 157.0, scroll_from: 104, ..two_clocks() };
    scene.recorder = Recorder::new(24.0);
    scene.sprites[0].game.upsets.push((7_000.0, Upset::Pause(60_000.0)));
    scene.sprites[1].game.start_ms = 17_000.0;
    finds_both(&scene);
}

#[test]
fn twelve_sprites_on_three_clocks_are_all_found() {
    let sprite = |index: u32| {
        let (period_ms, ticks) = [(24.0, 6.0), (1000.0 / 35.0, 8.0), (37.0, 5.0)][index as usize % 3];
        let game = Game { start_ms: -53.0 * f64::from(index), ..Game::new(period_ms, &[ticks]) };
        Sprite::new(game, 11 + 75 * (index % 4), 14 + 69 * (index / 4))
    };
    let scene = Scene::new([320, 208], 8.0, (0..12).map(sprite).collect());
    let result = Desk::with(&scene).analyze("clip.mp4");
    for sprite in &scene.sprites {
        let there: Vec<&Value> = animations(&result).into_iter().filter(|it| overlaps(it, sprite)).collect();
        assert_eq!(there.len(), 1, "animations found at {:?}", sprite.region);
        assert_is(there[0], sprite);
    }
    assert_eq!(animations(&result).len(), 12);
}

#[test]
fn two_touching_sprites_out_of_phase_do_not_give_half_the_period() {
    for (look, x) in [(Look::Creature, 24), (Look::Lamps, 24), (Look::Lamps, 29)] {
        let sprite =
            |x, start_ms| Sprite { look, ..Sprite::new(Game { start_ms, ..Game::new(PERIOD_MS, &[12.0]) }, x, 32) };
        let scene = Scene::new([128, 96], 10.0, vec![sprite(x, 0.0), sprite(x + 32, -6.0 * PERIOD_MS)]);
        let result = Desk::with(&scene).analyze("clip.mp4");
        assert_brackets(&result["period_ms"], 12.0 * PERIOD_MS);
        for animation in animations(&result) {
            assert_not_wrong(&animation["period_ms"], 12.0 * PERIOD_MS);
        }
    }
}

#[test]
fn touching_sprites_on_different_clocks_are_separated() {
    let mut scene = two_clocks();
    scene.sprites[1].region = [45, 21, 32, 32];
    finds_both(&scene);
}

#[test]
fn eighteen_blinking_pixels_are_found_in_720p() {
    let lamp = Sprite::new(Game { steps: 2, ..Game::new(27.5, &[5.0]) }, 0, 0);
    // They straddle the corner of four 8 × 8 blocks.
    finds(&Scene::new([1280, 720], 4.0, vec![Sprite { region: [837, 471, 6, 3], look: Look::Blink, ..lamp }]));
}

#[test]
fn a_floor_that_fills_half_the_picture_is_one_animation() {
    let floor = Sprite::new(Game { steps: 3, ..Game::new(1000.0 / 35.0, &[8.0]) }, 0, 0);
    finds(&Scene::new([320, 200], 8.0, vec![Sprite { region: [0, 100, 320, 100], look: Look::Floor, ..floor }]));
}

#[test]
fn holds_of_six_seconds_are_found() {
    let scene = scene_of(Game { steps: 3, ..Game::new(PERIOD_MS, &[251.0]) });
    let scene = Scene { size: [96, 72], recorder: Recorder::new(60.0), ..scene };
    assert_is(&Desk::with(&scene).analyze("clip.mp4")["recordings"][0], scene.subject());
}

#[test]
fn given_ticks_apply_to_the_animation_found() {
    assert_measured(&Desk::with(&plain_scene()).analyze("clip.mp4 --ticks 6"), &plain_scene(), CLEAN);
}

#[test]
fn at_picks_the_animation_under_a_point() {
    let scene = two_clocks();
    let desk = Desk::with(&scene);
    for sprite in &scene.sprites {
        let point = commas(&[sprite.region[0] + 16, sprite.region[1] + 16]);
        assert_is(&desk.analyze(&format!("clip.mp4 --at {point}"))["recordings"][0], sprite);
    }
}

#[test]
fn ignore_masks_an_animation() {
    let mut scene = two_clocks();
    let desk = Desk::with(&scene);
    for _ in 0..2 {
        assert_found_alone(&desk.analyze(&format!("clip.mp4 --ignore {}", commas(&scene.sprites[0].region))), &scene);
        scene.sprites.reverse();
    }
}

#[test]
fn from_and_to_pick_one_of_two_speeds() {
    let game = Game { upsets: vec![(7_000.0, Upset::Slowdown(1.2))], ..Game::new(PERIOD_MS, &[6.0]) };
    let desk = Desk::with(&Scene { recorder: Recorder::new(14.0), ..scene_of(game) });
    for region in ["", "--region 51,37,32,32"] {
        assert_brackets(&desk.analyze(&format!("clip.mp4 --ticks 6 {region} --to 6.9"))["period_ms"], PERIOD_MS);
        let later = desk.analyze(&format!("clip.mp4 --ticks 6 {region} --from 7.1 --to 0:13"));
        assert_brackets(&later["period_ms"], 1.2 * PERIOD_MS);
        let times = list(&later["recordings"][0]["changes"]).iter().map(|change| change["time_ms"].as_f64().unwrap());
        assert!(times.into_iter().all(|time| (7_100.0..=13_000.0).contains(&time)));
    }
}

#[test]
fn from_and_to_limit_the_search() {
    let mut scene = Scene { recorder: Recorder::new(12.0), ..two_clocks() };
    scene.sprites[0].game.upsets.push((6_000.0, Upset::Pause(60_000.0)));
    scene.sprites[1].game.start_ms = 6_000.0;
    let desk = Desk::with(&scene);
    for (options, sprite) in ["--to 6", "--from 6.3"].iter().zip(&scene.sprites) {
        let result = desk.analyze(&format!("clip.mp4 {options}"));
        assert_is(&result["recordings"][0], sprite);
        assert_eq!(animations(&result).len(), 1);
    }
}

#[test]
fn when_nothing_recurs_the_summary_says_what_to_try() {
    let scene = scene_of(Game { steps: 1, looping: false, ..Game::new(PERIOD_MS, &[6.0]) });
    let desk = Desk::with(&Scene { cursor: true, ..scene });
    assert!(desk.analyze("clip.mp4")["period_ms"].is_null());
    let summary = desk.stdout("analyze clip.mp4 --no-report");
    assert!(summary.contains("--region"), "{summary}");
}
