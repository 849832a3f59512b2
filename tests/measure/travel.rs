//! How fast a subject and its ground move, and how evenly: seeded clips of random speeds, phases and frame rates.

use crate::harness::*;
use crate::support::art;
use crate::support::chain::Game;
use crate::support::encode::{H264, film};
use crate::support::random::Random;
use crate::support::scene::{Scene, Sprite};
use image::{RgbImage, imageops};

fn walking(walk: f64, scroll: f64) -> Scene {
    let sprite = Sprite { walk, ..Sprite::new(Game::new(PERIOD_MS, &[6.0]), 16, 60) };
    Scene { scroll, ..Scene::new([256, 144], 5.0, vec![sprite]) }
}

#[test]
fn a_walk_is_timed_over_the_ground_whatever_the_camera_does() {
    assert_sound_and_answered(20, |random| {
        let (walk, scroll) = (random.between(12.0, 40.0), random.pick(&[0.0, 1.0]) * random.between(20.0, 120.0));
        let mut scene = walking(if scroll > 0.0 { random.pick(&[0.0, walk]) } else { walk }, scroll);
        scene.recorder.fps = random.pick(&[30.0, 50.0, 60.0, 60.0]);
        let truth = scene.subject().walk + scroll;
        (Desk::with(&scene).analyze("clip.mp4 --at 32,76")["recordings"][0]["speed_px_s"].clone(), truth, 0.1 * truth)
    });
}

#[test]
fn a_scroll_is_timed_and_a_panel_above_it_has_none() {
    assert_sound_and_answered(10, |random| {
        let mut scene = Scene { scroll_from: 48, ..walking(0.0, random.log_between(15.0, 200.0)) };
        (scene.recorder.fps, scene.subject_mut().shown) =
            (random.pick(&[30.0, 60.0, 60.0]), vec![9.0..10.0, 11.0..12.0]);
        let desk = Desk::with(&scene);
        assert!(desk.analyze("clip.mp4 --at 128,16")["recordings"][0]["scroll_px_s"].is_null());
        (
            desk.analyze("clip.mp4 --at 128,100")["recordings"][0]["scroll_px_s"].clone(),
            scene.scroll,
            0.1 * scene.scroll,
        )
    });
}

#[test]
fn a_speed_is_claimed_a_second_or_a_frame_and_plotted() {
    let desk = Desk::with(&walking(30.0, 60.0));
    let result = desk.analyze("clip.mp4 --at 32,76 --claim-speed 1.5px@60 --claim-speed 30 --claim-speed 60");
    assert!(verdicts(&result)[0] != "refuted" && verdicts(&result)[1..] == ["refuted"; 2], "{}", result["claims"]);
    assert_brackets(&result["recordings"][0]["scroll_px_s"], 60.0);
    let summary = desk.stdout("analyze clip.mp4 --at 32,76 --claim-speed 90 --out report");
    // A loop of 576 ms.
    assert_mentions(summary.lines().find(|line| line.contains("Each loop")).unwrap(), 51.8, 2.0);
    assert!(desk.path("report/travel.png").is_file());
}

#[test]
fn the_share_of_pictures_that_come_late_is_told_from_what_sampling_does() {
    let ground = art::ground([1200, 120]);
    for (seed, (hertz, late)) in
        (0..).zip([(30.0, 0.0), (35.0, 0.0), (24.0, 0.0), (20.0, 0.1), (30.0, 0.1), (30.0, 0.2), (20.0, 0.25)])
    {
        let (desk, mut random) = (Desk::new(), Random::new(seed));
        let phase = random.between(0.001, 0.016);
        let are_late = Vec::from_iter((0..300).map(|_| random.chance(late)));
        let shown = |tick: usize| phase + tick as f64 / hertz + if are_late[tick] { 1.0 / 60.0 } else { 0.0 };
        let draw = |time: f64| -> RgbImage {
            let tick = (0..300).take_while(|&tick| shown(tick) <= time).count();
            imageops::crop_imm(&ground, 3 * tick as u32, 0, 200, 120).to_image()
        };
        // At its usual quality, x264 smooths so faint a pan over the repeated pictures.
        film(&desk.path("clip.mp4"), 60.0, 8.0, &format!("{H264} -crf 14"), draw);
        let found = &desk.analyze("clip.mp4")["recordings"][0];
        assert_brackets(&found["update_ms"], 1000.0 / hertz);
        let drawn = &are_late[..(8.0 * hertz) as usize];
        let truth = drawn.iter().filter(|&&is_late| is_late).count() as f64 / drawn.len() as f64;
        assert!(
            (found["uneven_updates"].as_f64().unwrap() - truth).abs() < 0.04,
            "{hertz} Hz: {} for {truth}",
            found["uneven_updates"]
        );
        assert!(desk.stdout("analyze clip.mp4 --no-report").contains(if late > 0.0 {
            "It stutters"
        } else {
            "pacing is even"
        }));
    }
}
