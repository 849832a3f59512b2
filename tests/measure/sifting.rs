//! Pictures that cannot matter are left undecoded, and the result is the same.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::chain::{Game, Recorder, Upset};
use crate::support::encode::{H264, encode};
use crate::support::scene::{Join, Scene, Sprite};
use serde_json::Value;
use std::process::Command;

/// The update rate is then measured throughout, for which each picture is evidence.
const EVERY_PICTURE: &str = "--claim-update 60hz";

/// Long enough for an opening and two parts.
fn long(game: Game) -> Scene {
    Scene { recorder: Recorder::new(24.0), ..scene_of(game) }
}

fn steady() -> Scene {
    long(Game::new(PERIOD_MS, &[6.0]))
}

/// The recording's part of the result, as read with pictures left out and with none.
fn both_ways(desk: &Desk, file: &str, scene: &Scene) -> [Value; 2] {
    ["", EVERY_PICTURE].map(|more| desk.analyze(&format!("{file} {} {more}", guidance(scene)))["recordings"][0].clone())
}

#[track_caller]
fn reads_the_same(scene: &Scene, file: &str, options: &str) -> Value {
    let desk = Desk::new();
    encode(scene, &desk.path(file), &format!("{H264} {options}"));
    let [sifted, whole] = both_ways(&desk, file, scene);
    for key in ["frames", "changes", "loop_ms", "set_aside"] {
        assert_eq!(sifted[key], whole[key], "{key} of {file} {options}");
    }
    sifted
}

/// Where in `file` the picture of each number is stored, if it is a B-frame.
fn b_frames(desk: &Desk, file: &str) -> Vec<Option<std::ops::Range<usize>>> {
    let mut probe = Command::new("ffprobe");
    probe.args("-v error -of json -show_entries frame=pkt_pos,pkt_size,pict_type".split(' ')).arg(desk.path(file));
    let listing: Value = serde_json::from_str(&succeeded(probe.output().unwrap())).unwrap();
    let number = |frame: &Value, key: &str| frame[key].as_str().unwrap().parse::<usize>().unwrap();
    let place = |frame: &Value| number(frame, "pkt_pos")..number(frame, "pkt_pos") + number(frame, "pkt_size");
    list(&listing["frames"]).iter().map(|frame| (frame["pict_type"] == "B").then(|| place(frame))).collect()
}

#[test]
fn a_picture_in_the_middle_of_a_hold_is_not_decoded() {
    let (desk, scene) = (Desk::new(), Scene { grain: 10, ..steady() });
    encode(&scene, &desk.path("clip.mp4"), &format!("{H264} -bf 1 -b_strategy 0"));
    let (places, mut bytes) = (b_frames(&desk, "clip.mp4"), desk.read("clip.mp4"));
    // In each part, one that is well after a keyframe, and not next to a change.
    for after in [730, 1230] {
        let change = scene.changes_of(scene.subject()).into_iter().find(|change| change.frame > after).unwrap();
        let place = places[change.frame + 3..].iter().flatten().next().unwrap();
        bytes[place.start + 8..place.end].fill(0xFF);
    }
    desk.write("clip.mp4", bytes);
    let [sifted, whole] = both_ways(&desk, "clip.mp4", &scene);
    assert!(whole["warnings"].to_string().contains("damaged"), "{}", whole["warnings"]);
    assert!(list(&sifted["warnings"]).is_empty(), "{}", sifted["warnings"]);
    assert_changes(&sifted, &scene.changes_of(scene.subject()), CLEAN);
}

#[test]
fn the_changes_are_the_same_however_the_video_is_encoded() {
    let scene = Scene { grain: 6, ..steady() };
    for (file, options) in [
        ("clip.mp4", "-crf 30"),
        ("clip.mkv", "-b_strategy 0 -aud 1"),
        ("clip.mp4", "-bf 16 -b_strategy 0 -x264-params open-gop=1"),
        ("clip.mov", "-b-pyramid none -slices 3 -flags +ildct"),
    ] {
        assert_changes(&reads_the_same(&scene, file, options), &scene.changes_of(scene.subject()), CLEAN);
    }
}

#[test]
fn the_changes_are_the_same_where_they_are_blended_covered_or_late() {
    let lagging = Game { stalls: 0.03, upsets: vec![(15_000.0, Upset::Pause(700.0))], ..Game::new(PERIOD_MS, &[6.0]) };
    for scene in [Scene { join: Join::Blended, ..steady() }, Scene { cursor: true, ..steady() }, long(lagging)] {
        reads_the_same(&scene, "clip.mp4", "-b_strategy 0");
    }
}

#[test]
fn a_pose_that_shows_for_one_picture_between_two_of_another_is_seen() {
    let mut scene = long(Game::new(PERIOD_MS, &[6.0, 1.0, 6.0, 5.0]));
    scene.subject_mut().order = vec![0, 1, 0, 2];
    assert_changes(&reads_the_same(&scene, "clip.mp4", "-b_strategy 0"), &scene.changes_of(scene.subject()), CLEAN);
}

#[test]
fn a_loop_that_the_opening_does_not_show_is_read_from_every_picture() {
    // After the opening, a lamp lights for the second half of each hold, where nothing told the poses apart before.
    let mut scene = steady();
    let game = Game { steps: 2, start_ms: scene.subject().game.start_ms, ..Game::new(PERIOD_MS, &[3.0]) };
    let lamp = Sprite { look: Look::Blink, region: [51, 37, 5, 5], shown: vec![7.0..24.0], ..Sprite::new(game, 0, 0) };
    scene.sprites.insert(0, lamp);
    reads_the_same(&scene, "clip.mp4", "-b_strategy 0");
}
