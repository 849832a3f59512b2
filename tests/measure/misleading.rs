//! Pictures that seem to show another period than the game's.

use crate::harness::*;
use crate::support::art::{self, Look};
use crate::support::chain::Game;
use crate::support::encode::{H264, convert, encode, film};
use crate::support::scene::{Scene, Sprite};
use image::{RgbImage, imageops};
use serde_json::Value;

const SIZE: [u32; 2] = [256, 144];

/// A ground that has scrolled by so many pixels, and on it a creature in one of four poses.
fn picture(scrolled: i64, [x, y]: [i64; 2], step: f64) -> RgbImage {
    let (ground, mut picture) = (art::ground(SIZE), RgbImage::new(SIZE[0], SIZE[1]));
    let left = -scrolled.rem_euclid(SIZE[0].into());
    [left, left + i64::from(SIZE[0])].into_iter().for_each(|left| imageops::replace(&mut picture, &ground, left, 0));
    for (across, down, pixel) in
        Look::Creature.draw([32, 32], step as usize % 4, 4).enumerate_pixels().filter(|each| each.2[3] > 0)
    {
        picture.put_pixel((x + i64::from(across)) as u32, (y + i64::from(down)) as u32, image::Pixel::to_rgb(pixel));
    }
    picture
}

fn filmed(seconds: f64, options: &str, draw: impl Fn(f64) -> RgbImage) -> Value {
    let desk = Desk::new();
    film(&desk.path("clip.mp4"), 60.0, seconds, H264, draw);
    desk.analyze(&format!("clip.mp4 {options}"))
}

fn converted(scene: &Scene, options: &str, name: &str) -> Desk {
    let desk = Desk::new();
    encode(scene, &desk.path("source.mkv"), "-c:v ffv1");
    convert(&[("", &desk.path("source.mkv"))], &format!("{H264} {options}"), &desk.path(name));
    desk
}

#[track_caller]
fn assert_close(result: &Value) {
    let [low, high] = assert_brackets(&result["period_ms"], PERIOD_MS);
    assert!(high - low < 0.05 * PERIOD_MS, "{}", result["period_ms"]);
}

#[test]
fn black_pictures_between_the_game_s_own_are_no_poses() {
    let desk = converted(&plain_scene(), "-vf fps=120,drawbox=c=black:t=fill:enable='mod(n,2)'", "clip.mp4");
    assert_close(&desk.analyze("clip.mp4 --ticks 6"));
}

#[test]
fn the_two_fields_of_an_interlaced_picture_are_not_read_as_one() {
    let options = "-vf tinterlace=interleave_top,setfield=tff -flags +ildct+ilme";
    let desk = converted(&scene_of(Game::new(PERIOD_MS, &[2.0])), options, "clip.mp4");
    assert_brackets(&desk.analyze("clip.mp4 --ticks 2")["period_ms"], PERIOD_MS);
}

#[test]
fn a_phone_s_slow_motion_is_timed_as_it_was_taken() {
    let options = "-vf setpts=4*PTS -r 15 -movflags use_metadata_tags -metadata com.android.capture.fps=60";
    assert_close(&converted(&plain_scene(), options, "clip.mp4").analyze("clip.mp4 --ticks 6"));
}

#[test]
fn each_part_of_a_recording_that_changes_size_is_measured() {
    let (desk, game) = (Desk::new(), Game::new(PERIOD_MS, &[6.0]));
    desk.clip("a.ts", &plain_scene());
    desk.clip("b.ts", &Scene::new([320, 120], 8.0, vec![Sprite::new(game, 230, 20)]));
    desk.write("both.ts", [desk.read("a.ts"), desk.read("b.ts")].concat());
    let result = desk.analyze("both.ts --ticks 6");
    assert_close(&result);
    let starts = Vec::from_iter(
        list(&result["recordings"][0]["stretches"]).iter().map(|each| each["from_ms"].as_f64().unwrap()),
    );
    assert!(starts.iter().any(|&start| start < 1000.0) && starts.iter().any(|&start| start > 8000.0), "{starts:?}");
}

#[test]
fn a_flicker_does_not_stand_in_for_the_loop_under_it() {
    let mut scene = Scene::new([128, 96], 12.0, vec![Sprite::new(Game::new(PERIOD_MS, &[8.0]), 51, 37)]);
    scene.subject_mut().shown =
        (0..90).map(|nth| (f64::from(nth) * 8.0 - 0.5) / 60.0..(f64::from(nth) * 8.0 + 3.5) / 60.0).collect();
    assert_brackets(&Desk::with(&scene).analyze("clip.mp4 --ticks 8")["period_ms"], PERIOD_MS);
}

#[test]
fn a_walk_that_starts_afresh_at_each_turn_is_not_taken_for_a_faster_one() {
    // It turns round a frame before its third loop ends.
    let leg = (12.0 * 96.0 - 16.0) / 1000.0;
    let result = filmed(14.0, "--ticks 4", |time| {
        let gone = (leg - (time % (2.0 * leg) - leg).abs()) * 60.0;
        picture(gone as i64, [110, 60], time % leg / 0.096)
    });
    assert_brackets(&result["period_ms"], PERIOD_MS);
}

#[test]
fn stalls_that_come_evenly_are_not_taken_for_a_slower_clock() {
    let result = filmed(10.0, "--ticks 8", |time| {
        let frame = (time * 60.0).round() as i64;
        let tick = frame / 30 * 28 + (frame % 30).min(27);
        picture(2 * tick, [110, 60], (tick / 8) as f64)
    });
    assert_brackets(&result["period_ms"], 1000.0 / 60.0);
}

#[test]
fn pictures_that_the_recorder_missed_give_no_update_rate() {
    let result = filmed(6.0, "--claim-update 60Hz", |time| {
        let frame = (time * 60.0).round() as i64;
        picture(3 * (frame - i64::from(frame % 5 == 4)), [110, 60], 0.0)
    });
    assert_eq!(verdicts(&result), ["undecided"]);
    assert!(result["recordings"][0]["no_update"].as_str().unwrap().contains("missed some"));
}

#[test]
fn a_region_that_cuts_off_the_busier_half_of_a_sprite_gives_no_period() {
    let half = |ticks: f64, steps, y| Sprite {
        look: Look::Floor,
        region: [48, y, 32, 16],
        ..Sprite::new(Game { steps, start_ms: -50.0, ..Game::new(PERIOD_MS, &[ticks]) }, 0, 0)
    };
    let desk = Desk::with(&Scene::new([128, 96], 8.0, vec![half(12.0, 2, 32), half(6.0, 4, 48)]));
    let result = desk.analyze("clip.mp4 --region 44,28,40,20 --ticks 6 --claim 24");
    assert_eq!(verdicts(&result), ["undecided"]);
    assert!(result["no_period"].as_str().unwrap().contains("cuts through a sprite"), "{}", result["no_period"]);
}

#[test]
fn no_claim_is_refuted_while_something_that_could_not_be_timed_moves_about() {
    let stands = Sprite::new(Game::new(35.0, &[4.0]), 200, 10);
    let glides = Sprite { walk: 25.0, order: vec![0; 4], ..Sprite::new(Game::new(PERIOD_MS, &[4.0]), 4, 90) };
    let desk = Desk::with(&Scene::new(SIZE, 8.0, vec![stands, glides]));
    assert_eq!(verdicts(&desk.analyze("clip.mp4 --ticks 4 --claim 24")), ["undecided"]);
    assert_eq!(verdicts(&desk.analyze("clip.mp4 --ticks 4 --claim 24 --at 216,26")), ["refuted"]);
}
