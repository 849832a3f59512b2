use crate::desk::{Desk, each, json};
use crate::files::act::{act, numbered, spr};
use serde_json::{Value, json};

fn changes(options: &str) -> Value {
    json(&format!("simulate ragnarok {options}"))["change_frames"].clone()
}

#[test]
fn every_version_is_read_and_those_without_delays_get_4() {
    for minor in 0..=5 {
        let file = [act(minor, &[(numbered(3), 2.8), (Vec::new(), 7.5)]), b"trailing".to_vec()].concat();
        let listed = Desk::with(&[("a.act", &file)]).json("inspect a.act");
        assert_eq!(listed["version"], format!("2.{minor}"));
        assert_eq!(each(&listed["clips"], "frames"), json!([3, 0]));
        assert_eq!(each(&listed["clips"], "delay"), if minor < 2 { json!([4.0, 4.0]) } else { json!([2.8, 7.5]) });
    }
}

#[test]
fn an_spr_is_read_with_or_without_its_palette() {
    let whole = spr(&[&[1, 0, 3], &[2, 2, 2, 2, 2]]);
    let desk = Desk::with(&[("whole.spr", &whole), ("bare.spr", &whole[..whole.len() - 1024])]);
    for (file, palette) in [("whole.spr", true), ("bare.spr", false)] {
        let wanted = json!({"kind": "spr", "version": "2.1", "indexed": 2, "truecolour": 0, "palette": palette});
        assert_eq!(desk.json(&format!("inspect {file}")), wanted);
    }
}

#[test]
fn a_free_running_timer_keeps_its_remainder() {
    assert_eq!(changes("--frames 4 --delay 4 --seconds 0.9"), json!([6, 12, 18, 24, 29, 35, 41, 47, 52]));
}

#[test]
fn a_timer_that_resets_makes_24_ms_look_like_25() {
    let sixes = json!([6, 12, 18, 24, 30, 36, 42, 48, 54]);
    assert_eq!(changes("--frames 4 --delay 4 --seconds 1 --timer reset"), sixes);
    assert_eq!(changes("--frames 4 --delay 4 --seconds 1 --period 25"), sixes);
    assert_eq!(changes("--frames 4 --delay 4 --seconds 1 --period 25 --timer reset"), sixes);
}

#[test]
fn no_rounding_builds_up_over_ten_minutes_of_a_fractional_delay() {
    // 2.8 × 24 ms is 504/125 frames.
    let wanted: Vec<u64> = (1..).map(|step: u64| (step * 504).div_ceil(125)).take_while(|&at| at < 36_000).collect();
    assert_eq!(changes("--frames 5 --delay 2.8 --seconds 10:00"), json!(wanted));
}

#[test]
fn a_clip_played_once_stays_on_its_last_frame() {
    assert_eq!(changes("--frames 3 --delay 4 --once --seconds 5"), json!([6, 12]));
}

#[test]
fn a_delay_below_1_plays_as_1() {
    assert_eq!(changes("--frames 9 --delay 0.5"), changes("--frames 9 --delay 1"));
}

#[test]
fn a_slow_renderer_skips_poses_unless_its_timer_resets() {
    let shown = |timer| {
        let words = format!("simulate ragnarok --frames 9 --delay 1 --fps 20 --seconds 0.2 --timer {timer}");
        Desk::with(&[]).traced(&words, "clip_frame")
    };
    assert_eq!([shown("free-running"), shown("reset")], ["0 2 4 6", "0 1 2 3"]);
}

#[test]
fn a_fast_recorder_sees_only_what_was_rendered() {
    assert_eq!(changes("--frames 4 --fps 120 --seconds 0.35"), json!([12, 24, 35]));
    assert_eq!(changes("--frames 4 --fps 120 --seconds 0.35 --render-fps 60"), json!([12, 24, 36]));
}

/// At 25 ms and delay 4 a frame of the clip lasts 6 recorded frames.
const ONE_PASS: &str = "simulate ragnarok --file a.act --period 25 --seconds 0.5";

#[test]
fn frames_that_draw_the_same_layers_are_no_change() {
    let frames = vec![(0, 0), (0, 0), (0, 1), (-1, 5), (-1, 6)];
    assert_eq!(Desk::with(&[("a.act", &act(5, &[(frames, 4.0)]))]).json(ONE_PASS)["change_frames"], json!([12, 18]));
}

#[test]
fn the_spr_shows_that_two_images_are_the_same_picture() {
    // The second image's runs stop short, and the third's overrun.
    let images = spr(&[&[9, 0, 3], &[9], &[7, 0, 200]]);
    let desk = Desk::with(&[("a.act", &act(5, &[(numbered(3), 4.0)])), ("a.spr", &images)]);
    assert_eq!(desk.json(ONE_PASS)["change_frames"], json!([12, 18]));

    desk.write("a.spr", &spr(&[&[9]]));
    let without = desk.json(ONE_PASS);
    assert_eq!(without["change_frames"], json!([6, 12, 18, 24]));
    assert!(without["warnings"][0].as_str().unwrap().contains("no image 1"));
}

#[test]
fn only_a_monsters_idle_goes_without_a_warning() {
    let actor = |actions: i32| act(5, &(0..8 * actions).map(|clip| (numbered(2 + clip / 8), 4.0)).collect::<Vec<_>>());
    let desk = Desk::with(&[("monster.act", &actor(5)), ("player.act", &actor(13))]);
    assert_eq!(desk.json("simulate ragnarok --file monster.act")["warnings"], json!([]));
    for (options, frames, warning) in [
        ("monster.act --action walk", 3, "distance"),
        ("monster.act --action Attack", 4, "attack speed"),
        ("monster.act --clip 17", 4, "attack speed"),
        ("player.act --action attack", 7, "attack speed"),
        ("player.act", 2, "head turns"),
    ] {
        let played = desk.json(&format!("simulate ragnarok --file {options}"));
        assert_eq!(played["frames"], frames, "{options}");
        assert!(played["warnings"][0].as_str().unwrap().contains(warning), "{options}");
    }
    desk.assert_refused("simulate ragnarok --file monster.act --action sit", "idle, walk, attack");
    desk.assert_refused("simulate ragnarok --file monster.act --clip 40", "no clip 40");
}

#[test]
fn analyze_merges_an_acts_like_frames_across_the_wrap() {
    let frames = vec![(0, 0), (1, 0), (1, 0), (2, 0), (0, 0), (0, 0)];
    let desk = Desk::with(&[("a.act", &act(5, &[(frames, 2.5)])), ("events.csv", b"time_ms\n0\n183\n300\n367\n550\n")]);
    let ticks = desk.json("analyze events.csv --act a.act --no-report")["recordings"][0]["ticks"].clone();
    let mut ticks: Vec<f64> = serde_json::from_value(ticks).unwrap();
    ticks.sort_by(f64::total_cmp);
    assert_eq!(ticks, [2.5, 5.0, 7.5]);
}

#[test]
fn a_clip_that_draws_a_b_a_b_is_seen_as_a_loop_of_two() {
    let rows = (0..40).map(|step| format!("{},{}\n", 96 * step, step % 2));
    let events = format!("time_ms,pose\n{}", rows.collect::<String>());
    let period = |images: [i32; 4]| {
        let file = act(5, &[(images.map(|image| (image, 0)).to_vec(), 4.0)]);
        let desk = Desk::with(&[("a.act", &file), ("events.csv", events.as_bytes())]);
        desk.json("analyze events.csv --act a.act --no-report")["period_ms"]["estimate"].as_f64().map(f64::round)
    };
    assert_eq!([period([0, 1, 0, 1]), period([0, 1, 2, 3])], [Some(24.0), None]);
}
