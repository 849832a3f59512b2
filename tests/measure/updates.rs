//! How often a game makes a new picture.

use crate::harness::*;
use crate::support::encode::{H264, convert};
use crate::support::world::World;
use serde_json::Value;

/// With ticks and a region, nothing is searched for or followed.
const WHOLE: &str = "[[recording]]\npath = 'play.mp4'\nregion = [0, 0, 320, 180]\nticks = 1\n";

fn desk(world: &World, seconds: f64) -> Desk {
    let desk = Desk::new();
    world.film(&desk.path("play.mp4"), seconds, H264);
    desk
}

fn judged(desk: &Desk, recording: &str, rates: &[&str]) -> Value {
    let claims: String = rates.iter().map(|rate| format!("[[claim]]\nupdate_ms = '{rate}'\n")).collect();
    desk.write("capture.toml", format!("{recording}{claims}"));
    desk.analyze("capture.toml")
}

#[track_caller]
fn assert_rate(result: &Value, hertz: f64, seconds: f64) {
    let [low, high] = assert_brackets(&result["recordings"][0]["update_ms"], 1000.0 / hertz);
    assert!((high - low) * hertz / 1000.0 * seconds * 60.0 <= 12.0, "{low} to {high}");
}

#[test]
fn a_30_fps_game_reads_as_30_however_it_is_encoded_or_resized() {
    let desk = Desk::new();
    World::panning(30.0).film(&desk.path("lossless.mkv"), 6.0, "-c:v ffv1");
    let vp9 = |crf| format!("-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -b:v 0 -crf {crf}");
    let resized = "-vf scale=500:282,crop=320:180 -crf 28".to_owned();
    for options in [format!("{H264} -crf 18"), "-c:v libx264 -crf 35".into(), vp9(18), vp9(35), resized] {
        convert(&[("", &desk.path("lossless.mkv"))], &format!("{options} -pix_fmt yuv420p"), &desk.path("play.mp4"));
        let result = judged(&desk, WHOLE, &["30Hz", "60Hz"]);
        assert_rate(&result, 30.0, 6.0);
        // The ground's pattern repeats. Where that is read as one loop, the rest of the game may be faster.
        let is_a_loop = !result["recordings"][0]["loop_ms"].is_null();
        assert!(verdicts(&result)[1] == "refuted" || is_a_loop && verdicts(&result)[1] == "undecided", "{options}");
    }
}

#[test]
fn doom_s_35_is_not_taken_for_25_and_is_named() {
    let desk = desk(&World { undrawn: Some(7), ..World::panning(35.0) }, 10.0);
    let result = judged(&desk, WHOLE, &["DOOM", "25Hz"]);
    assert_eq!(verdicts(&result), ["confirmed", "refuted"]);
    assert_mentions(&result["recordings"][0]["updates_undrawn"].to_string(), 48.0, 5.0);
    let summary = desk.stdout("analyze capture.toml --out report");
    assert!(summary.contains("35 Hz: a new picture every") && summary.contains("the rate of Doom"), "{summary}");
    let pacing = String::from_utf8(desk.read("report/pacing.csv")).unwrap();
    assert_eq!(pacing.lines().filter(|row| row.ends_with(",1")).count(), result["recordings"][0]["updates_undrawn"]);
    assert!(String::from_utf8(desk.read("report/pacing.svg")).unwrap().contains("stall"));
}

#[test]
fn ten_seconds_tell_15_from_15_and_a_half_beside_a_gauge_and_under_a_camera_that_glide() {
    for (hertz, camera_glides, expected) in
        [(15.0, false, ["confirmed", "refuted"]), (15.5, true, ["refuted", "confirmed"])]
    {
        let world = World {
            gauge: true,
            camera_glides,
            pan: 47.0,
            figures: vec![(90.0, 20), (230.0, 27)],
            ..World::panning(hertz)
        };
        let desk = desk(&world, 10.0);
        let result = judged(&desk, WHOLE, &["15Hz", "15.5Hz", "60Hz"]);
        assert_eq!(
            verdicts(&result),
            [expected[0], expected[1], "undecided"],
            "{}",
            result["recordings"][0]["update_ms"]
        );
        assert!(desk.stdout("analyze capture.toml --no-report").contains("moves on every picture"));
    }
}

#[test]
fn lag_frames_do_not_eliminate_the_true_rate() {
    for every in [9, 25, 50] {
        let result = judged(&desk(&World { lags: Some(every), ..World::panning(30.0) }, 8.0), WHOLE, &["30Hz"]);
        assert_ne!(verdicts(&result), ["refuted"], "one lag in {every}");
        // With more lag than this there may be no telling what the tick is.
        if every == 50 {
            assert_brackets(&result["recordings"][0]["update_ms"], 1000.0 / 30.0);
        }
    }
}

#[test]
fn no_rate_is_given_where_every_picture_is_new_or_only_a_sprite_changes() {
    let desk = desk(&World::panning(60.0), 4.0);
    let result = judged(&desk, WHOLE, &["60Hz"]);
    assert!(result["recordings"][0]["no_update"].to_string().contains("at least as fast as the recording"), "{result}");
    for crf in [28, 35] {
        World { pan: 9.0, ..World::panning(60.0) }.film(
            &desk.path("play.mp4"),
            6.0,
            &format!("-crf {crf} -pix_fmt yuv420p"),
        );
        assert!(judged(&desk, WHOLE, &["60Hz"])["recordings"][0]["update_ms"].is_null(), "a slow pan at CRF {crf}");
    }
    desk.clip("play.mp4", &scene_of(crate::support::chain::Game::new(PERIOD_MS, &[3.0])));
    assert_eq!(verdicts(&judged(&desk, "", &["60Hz", "13.9Hz"])), ["undecided"; 2]);
}

#[test]
fn a_sprite_that_fills_its_region_or_the_picture_is_not_the_whole_scene() {
    let desk = Desk::new();
    desk.write("whole.mp4", include_bytes!("../../recordings/browser-24ms/ticks-4.mp4"));
    convert(&[("", &desk.path("whole.mp4"))], "-vf crop=48:48:296:182 -crf 18", &desk.path("cropped.mp4"));
    for input in ["whole.mp4 --region 302,186,36,39", "cropped.mp4"] {
        let result = desk.analyze(&format!("{input} --ticks 4 --claim 24 --claim-update 60Hz"));
        assert_eq!(verdicts(&result), ["confirmed", "undecided"], "{input}");
        assert!(result["recordings"][0]["update_ms"].is_null(), "{input}");
    }
}

#[test]
fn a_figure_s_loop_is_counted_in_updates_beside_another_with_another_loop() {
    let desk = desk(&World { pan: 0.0, figures: vec![(90.0, 39), (205.0, 31)], ..World::panning(15.0) }, 14.0);
    let models = [
        "frames = 20, status = 'slow'",
        "frames = 20",
        "frames = 40",
        "frames = 78",
        "frames = 20, status = 'slow', tick_hz = 15.5",
        "frames = 39, host_fps = 30",
    ];
    let claims: String =
        models.iter().map(|model| format!("[[claim]]\nmodel = {{ engine = 'ff8', loop = true, {model} }}\n")).collect();
    desk.write("capture.toml", format!("[[recording]]\npath = 'play.mp4'\nregion = [20, 30, 145, 125]\n{claims}"));
    let result = desk.analyze("capture.toml");
    assert_eq!(
        verdicts(&result),
        ["confirmed", "refuted", "refuted", "refuted", "refuted", "refuted"],
        "{}",
        result["claims"]
    );
}

#[test]
fn in_doom_a_weapon_that_rests_is_no_freeze_and_a_claimed_tick_is_sent_to_the_update_rate() {
    let desk = Desk::new();
    desk.write("doom.mp4", include_bytes!("../../recordings/doom-play/play.mp4"));
    let result = desk.analyze("doom.mp4 --claim 35Hz --claim-update 35Hz");
    assert!(!result["remarks"].to_string().contains("The game froze"), "{}", result["remarks"]);
    assert!(result["claims"][0]["reason"].to_string().contains("give --claim-update"));
    assert_eq!(verdicts(&result), ["undecided", "confirmed"]);
}

#[test]
fn compare_sets_the_two_update_rates_side_by_side() {
    let desk = desk(&World::panning(30.0), 4.0);
    World::panning(20.0).film(&desk.path("port.mp4"), 4.0, H264);
    assert_brackets(&desk.json("compare play.mp4 port.mp4")["update_ratio"], 1.5);
}

#[test]
fn one_recording_that_refutes_an_update_rate_is_enough_and_only_then_is_a_divergence_named() {
    let desk = desk(&World::panning(30.0), 8.0);
    let alone = judged(&desk, WHOLE, &["30Hz", "25Hz"]);
    assert_eq!(verdicts(&alone), ["confirmed", "refuted"]);
    assert_eq!([0, 1].map(|nth| alone["claims"][nth]["first_divergence_ms"].is_null()), [true, false]);
    World::panning(20.0).film(&desk.path("port.mp4"), 4.0, H264);
    let both = judged(&desk, &format!("{WHOLE}{}", WHOLE.replace("play", "port")), &["30Hz", "20Hz"]);
    assert_eq!(verdicts(&both), ["refuted"; 2]);
    for (claim, refuter) in list(&both["claims"]).iter().zip(["in port.mp4", "in play.mp4"]) {
        assert!(claim["reason"].as_str().unwrap().contains(refuter), "{claim}");
    }
}
