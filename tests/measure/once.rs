//! What plays once: seeded clips of random lengths, phases and frame rates.

use crate::harness::*;
use crate::support::art::{self, Look};
use crate::support::chain::Game;
use crate::support::encode::{H264, film};
use crate::support::scene::{Scene, Sprite};
use image::{Rgb, RgbImage};

/// An idle that gives way to four other poses, of `length` ms in all, at each of `starts` seconds.
fn swinging(length: f64, starts: &[f64], seconds: f64, walk: f64) -> Scene {
    let ends = Vec::from_iter(starts.iter().map(|start| start + length / 1000.0));
    let rests = [-1.0].iter().chain(&ends).zip(starts.iter().chain([&seconds])).map(|(&from, &to)| from..to);
    let idle = Sprite { shown: rests.collect(), walk, ..Sprite::new(Game::new(PERIOD_MS, &[5.0]), 20, 37) };
    let swing = |(&start, &end): (&f64, &f64)| {
        let game = Game { start_ms: 1000.0 * start - 20.0, looping: false, ..Game::new(length / 4.0, &[1.0]) };
        Sprite { game, look: Look::Lamps, shown: Vec::from([start..end; 1]), ..idle.clone() }
    };
    let mut sprites = Vec::from_iter(starts.iter().zip(&ends).map(swing));
    sprites.push(idle);
    Scene::new([if walk > 0.0 { 256 } else { 128 }, 96], seconds, sprites)
}

#[test]
fn a_swing_amid_a_loop_is_timed_whether_its_subject_stands_or_walks() {
    assert_sound_and_answered(20, |random| {
        let length = random.between(300.0, 1100.0);
        let starts = [random.between(2.0, 2.5), random.between(5.5, 6.5)];
        let mut scene = swinging(length, &starts, 10.0, random.pick(&[0.0, 18.0]));
        scene.recorder.fps = random.pick(&[30.0, 50.0, 60.0, 60.0]);
        let found = Desk::with(&scene).analyze("clip.mp4");
        (found["recordings"][0]["length_ms"].clone(), length, 6000.0 / scene.recorder.fps)
    });
}

#[test]
fn a_fade_a_wipe_and_a_card_are_timed() {
    let ground = art::ground([160, 96]);
    assert_sound_and_answered(12, |random| {
        let (desk, fps, kind) = (Desk::new(), random.pick(&[30.0, 60.0, 60.0]), random.whole(0, 2));
        let (start, steps) = (random.between(0.8, 1.2), f64::from(random.whole(20, 70)));
        film(&desk.path("clip.mp4"), fps, 3.5, H264, |time| {
            // Its first step comes at the start, and its last `steps` frames later.
            let done = (((time - start) * 60.0 + 1.0).floor() / (steps + 1.0)).clamp(0.0, 1.0);
            RgbImage::from_fn(160, 96, |x, y| match kind {
                0 => Rgb(ground[(x, y)].0.map(|level| (f64::from(level) * (1.0 - done)) as u8)),
                1 if f64::from(x) < 160.0 * done => Rgb([200, 40, 220]),
                2 if 0.0 < done && done < 1.0 => Rgb(if (40..56).contains(&y) { [240; 3] } else { [10, 10, 160] }),
                _ => ground[(x, y)],
            })
        });
        let found = &desk.analyze("clip.mp4")["recordings"][0];
        assert!(
            found["length_ms"].is_null() || found["one_shots"][0]["name"] == ["fade", "wipe", "card"][kind as usize]
        );
        (found["length_ms"].clone(), steps * 1000.0 / 60.0, 12_000.0 / fps)
    });
}

#[test]
fn plays_are_listed_pooled_and_held_against_claims_in_frames() {
    let desk = Desk::with(&swinging(600.0, &[2.004, 5.31, 8.123], 11.0, 0.0));
    desk.write("capture.toml", "[[claim]]\nlength_ms = '36f@60'\n[[claim]]\nlength_ms = '42f@60'\n[[claim]]\nloop_ms = 480\ntolerance_ms = 12\n[[claim]]\nloop_ms = 520");
    let result = desk.analyze("capture.toml");
    assert_eq!(verdicts(&result), ["confirmed", "refuted", "confirmed", "refuted"]);
    let starts = Vec::from_iter(
        list(&result["recordings"][0]["one_shots"]).iter().map(|play| play["from_ms"].as_f64().unwrap().round()),
    );
    assert_eq!(starts, [2017.0, 5317.0, 8133.0]);
    desk.stdout("analyze clip.mp4 --claim-length 36f@nes --out report");
    assert!(
        String::from_utf8(desk.read("report/summary.md")).unwrap().contains("plays once in 5")
            && desk.path("report/timeline.png").is_file()
    );
}

#[test]
fn a_model_that_plays_once_is_judged_on_a_swing_amid_a_loop() {
    let desk = Desk::with(&swinging(600.0, &[2.004, 5.31], 8.0, 0.0));
    let model = |period| {
        format!("[[claim]]\nmodel = {{ engine = 'steps', holds = [5, 5, 5, 5], period = {period}, once = true }}\n")
    };
    desk.write("capture.toml", model(30) + &model(15));
    assert_eq!(verdicts(&desk.analyze("capture.toml")), ["confirmed", "refuted"]);
}

#[test]
fn what_is_played_twice_from_a_rest_is_no_loop() {
    let mut scene = swinging(680.0, &[1.0, 3.7], 7.0, 0.0);
    scene.subject_mut().order = vec![0; 4];
    let found = &Desk::with(&scene).analyze("clip.mp4")["recordings"][0];
    assert!(found["loop_ms"].is_null(), "{}", found["loop_ms"]);
    assert_brackets(&found["length_ms"], 680.0);
}
