//! GIFs whose delays were rounded or cut down to hundredths of a second, as art and as recordings.

use crate::harness::*;
use crate::lookalikes::{actor, filmed};
use crate::support::encode::encode;
use crate::support::field::Field;
use crate::support::random::Random;
use crate::support::scene::Scene;
use crate::support::{chain::Recorder, slime};
use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, RgbaImage, imageops};

/// Each of `holds` is a picture, and `shorten` makes hundredths of its milliseconds over ten.
fn write_gif(desk: &Desk, name: &str, images: &[RgbaImage], holds: &[f64], loops: usize, shorten: fn(f64) -> f64) {
    let mut encoder = GifEncoder::new_with_speed(std::fs::File::create(desk.path(name)).unwrap(), 30);
    for (image, hold) in images.iter().zip(holds).cycle().take(loops * holds.len()) {
        let delay = Delay::from_numer_denom_ms(10 * shorten(hold / 10.0) as u32, 1);
        encoder.encode_frame(Frame::from_parts(image.clone(), 0, 0, delay)).unwrap();
    }
}

fn poses() -> Vec<RgbaImage> {
    (0..6).map(|pose| slime::draw(pose, 1.0)).collect()
}

#[test]
fn a_game_that_keeps_its_art_s_time_is_never_refuted_by_the_gif_of_it() {
    let mut random = Random::new(29);
    let mut all = vec![vec![69.0, 69.0, 69.0, 60.0, 60.0, 60.0]];
    all.extend((0..4).map(|_| Vec::from_iter((0..random.whole(3, 6)).map(|_| random.whole(55, 220).into()))));
    for holds in all {
        let desk = filmed(&Field::new(poses(), vec![actor([120.0, 80.0], &holds, 0.0)]));
        for shorten in [f64::floor, f64::round] {
            write_gif(&desk, "hero.gif", &poses(), &holds, 1, shorten);
            let result = desk.analyze("play.mp4 --sheet hero.gif --claim 1 --claim 1.4");
            assert_brackets(&result["period_ms"], 1.0);
            assert_eq!(verdicts(&result), ["undecided", "refuted"], "{holds:?}");
            assert!(result["claims"][0]["reason"].to_string().contains("longer recording will not help"));
            assert!(!result["remarks"].to_string().contains("is held for"), "{holds:?}: {}", result["remarks"]);
        }
    }
}

#[test]
fn a_recording_with_a_delay_for_each_pose_keeps_every_period_that_they_may_stand_for() {
    let on_ground = |pose: &RgbaImage| {
        let mut picture = RgbaImage::from_pixel(96, 80, [70, 110, 60, 255].into());
        imageops::overlay(&mut picture, pose, 20, 20);
        picture
    };
    let (desk, pictures) = (Desk::new(), Vec::from_iter(poses().iter().map(on_ground)));
    // The second is cut down to multiples of 40 ms and the last to 100, as a recorder's frames might be.
    for (period, ticks) in [(25.0, [3.0, 5.0, 7.0]), (42.0, [2.0, 3.0, 4.0]), (24.0, [4.0; 3]), (27.0, [4.0; 3])] {
        for shorten in [f64::floor, f64::round] {
            write_gif(&desk, "capture.gif", &pictures, &ticks.map(|ticks| ticks * period), 20, shorten);
            let result = desk.analyze(&format!("capture.gif --ticks {} --claim {period}", commas(&ticks)));
            let [_, high] = assert_brackets(&result["period_ms"], period);
            assert!(high < 1.2 * period && verdicts(&result) == ["undecided"], "{period}: {}", result["claims"]);
        }
    }
}

#[test]
fn a_recorder_that_carries_the_remainder_or_looks_on_an_exact_beat_is_believed() {
    for fps in [30.0, 20.0] {
        let (desk, scene) = (Desk::new(), Scene { recorder: Recorder { fps, ..Recorder::new(10.0) }, ..plain_scene() });
        encode(&scene, &desk.path("clip.gif"), "");
        let [low, high] = assert_brackets(&desk.analyze("clip.gif --ticks 6 --steady")["period_ms"], PERIOD_MS);
        assert!(high - low < 0.04 * PERIOD_MS, "{fps}: {low} to {high}");
    }
}
