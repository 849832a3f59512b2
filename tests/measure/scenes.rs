//! Whole scenes against their ports, which are made from a real game by retiming and encoding it again.

use crate::harness::*;
use crate::support::chain::Game;
use crate::support::encode::{H264, convert, film};
use crate::support::random::Random;
use crate::support::scene::{Scene, Sprite};
use image::{GrayImage, Rgb, RgbImage, imageops};

const DOOM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/recordings/doom-play/play.mp4");

/// With original.mp4, and port.mp4 as `filters` make it of that.
fn ported(filters: &str) -> Desk {
    let desk = Desk::new();
    std::fs::copy(DOOM, desk.path("original.mp4")).unwrap();
    convert(&[("", &DOOM)], &format!("{H264} -vf {filters}"), &desk.path("port.mp4"));
    desk
}

#[test]
fn a_port_s_pace_is_found_whatever_its_start_crop_size_colour_and_frame_rate() {
    assert_sound_and_answered(5, |random| {
        let (ratio, start, fps) = (random.between(0.8, 1.25), random.between(0.0, 1.5), random.pick(&[30, 50, 60]));
        let (left, top) = (random.between(0.0, 0.12), random.between(0.0, 0.1));
        let filters = format!(
            "trim=start={start},setpts={ratio}*(PTS-STARTPTS),fps={fps},crop=iw*0.88:ih*0.9:iw*{left}:ih*{top},scale=240:170,eq=gamma=1.2"
        );
        let result = ported(&filters).json("compare original.mp4 port.mp4");
        assert!(result["scene"].is_null() || list(&result["scene"]["departures"]).is_empty(), "{}", result["scene"]);
        (result["scene"]["ratio"].clone(), ratio, 0.02)
    });
}

#[test]
fn each_place_where_a_port_gains_or_loses_time_is_named_and_pictured() {
    // It freezes for 400 ms at 3 s, and skips 250 ms at 6 s.
    let desk = ported("select='not(between(n,360,374))',setpts='(N+24*gte(N,180))/60/TB',fps=60");
    let result = desk.json("compare original.mp4 port.mp4");
    let departures = list(&result["scene"]["departures"]);
    assert_eq!((departures.len(), &result["verdict"]), (2, &"differs".into()), "{}", result["scene"]);
    for (departure, (time, behind)) in departures.iter().zip([(3000.0, 400.0), (6000.0, -250.0)]) {
        assert_brackets(&departure["behind_ms"], behind);
        assert_mentions(&departure["original_ms"].to_string(), time, 200.0);
    }
    assert_brackets(&result["scene"]["drift_ms"], 150.0);

    desk.write("capture.toml", "[[claim]]\ncompare = { original = 'original.mp4', port = 'port.mp4' }");
    assert!(desk.stdout("analyze capture.toml --out report").contains("refuted"));
    assert_eq!(String::from_utf8(desk.read("report/drift.svg")).unwrap().matches("<image ").count(), 4);
    assert!(String::from_utf8(desk.read("report/index.html")).unwrap().contains("tickfit comparison"));
}

/// Films soft ground, which by each time has gone `way` pixels.
fn pan(desk: &Desk, name: &str, seconds: f64, way: impl Fn(f64) -> f64) {
    let mut random = Random::new(1);
    let knots = GrayImage::from_fn(1000, 6, |_, _| [random.whole(30, 220) as u8].into());
    film(&desk.path(name), 60.0, seconds, H264, |seconds| {
        let gone = way(seconds) as f32;
        let level = |x: f32, y: f32| imageops::interpolate_bilinear(&knots, (x + gone) / 12.0, y / 12.0).unwrap()[0];
        RgbImage::from_fn(96, 54, |x, y| Rgb([level(x as f32, y as f32); 3]))
    });
}

#[test]
fn a_long_pan_that_starts_a_little_later_is_not_taken_for_one_that_is_cropped_and_drifts() {
    let desk = Desk::new();
    let way = |seconds: f64| 50.0 * seconds.min(200.0) + 10.0 * (seconds - 200.0).max(0.0);
    pan(&desk, "original.mp4", 240.0, way);
    pan(&desk, "port.mp4", 240.0, |seconds| way(seconds + 0.1));
    let scene = &desk.json("compare original.mp4 port.mp4")["scene"];
    assert_brackets(&scene["drift_ms"], 0.0);
    assert!(list(&scene["departures"]).is_empty(), "{scene}");
}

#[test]
fn a_pan_over_soft_ground_that_keeps_halting_is_no_fade() {
    let desk = Desk::new();
    pan(&desk, "pan.mp4", 30.0, |seconds| 45.0 * (seconds + (3.0 * seconds).sin() / 3.0));
    let plays = &desk.analyze("pan.mp4")["recordings"][0]["one_shots"];
    assert!(list(plays).is_empty(), "{plays}");
}

#[test]
fn a_port_that_keeps_time_says_so_and_another_scene_matches_nothing() {
    let desk = ported("trim=start=1,setpts=PTS-STARTPTS,fps=30,scale=200:150");
    assert_eq!(desk.json("compare original.mp4 port.mp4")["verdict"], "keeps time");
    let backwards = ported("reverse").json("compare original.mp4 port.mp4");
    assert!(backwards["scene"].is_null() && backwards["verdict"] != "keeps time", "{backwards}");
}

#[test]
fn the_two_halves_of_one_file_are_found() {
    let desk = ported("split[a][b];[b]setpts=1.1*PTS,fps=60[c];[a][c]hstack=shortest=1");
    assert_brackets(&desk.json("compare port.mp4")["scene"]["ratio"], 1.1);
    desk.command("compare original.mp4 --no-report")
        .output()
        .map(|ran| assert_eq!(ran.status.code(), Some(2)))
        .unwrap();
}

#[test]
fn a_video_of_both_sides_plays_in_each_format_and_replaces_no_file() {
    let desk = ported("trim=end=3,setpts=1.2*PTS,fps=60");
    for name in ["both.mp4", "both.webm", "both.gif"] {
        desk.stdout(&format!("compare original.mp4 port.mp4 --no-report --video {name}"));
        // Its halves are a comparison in their turn, with the same drift.
        let again =
            desk.json(&format!("compare {name} {name} --original-region 0,0,640,400 --port-region 640,0,640,400"));
        assert_brackets(&again["scene"]["ratio"], 1.2);
    }
    for name in ["port.mp4", "both.avi"] {
        let (before, ran) = (
            desk.read("port.mp4"),
            desk.command(&format!("compare original.mp4 port.mp4 --video {name}")).output().unwrap(),
        );
        assert!(
            ran.status.code() == Some(2)
                && String::from_utf8_lossy(&ran.stderr).contains(name)
                && desk.read("port.mp4") == before
        );
    }
}

#[test]
fn one_loop_that_agrees_does_not_hide_a_walk_that_is_faster_or_a_loop_that_is_missing() {
    let torch = Sprite { look: crate::support::art::Look::Lamps, ..Sprite::new(Game::new(PERIOD_MS, &[5.0]), 200, 8) };
    let walker = |walk| Sprite { walk, ..Sprite::new(Game::new(PERIOD_MS, &[6.0]), 8, 90) };
    let desk = Desk::new();
    for (name, others) in [("a.mp4", vec![walker(30.0)]), ("b.mp4", vec![walker(33.0)]), ("c.mp4", vec![])] {
        desk.clip(name, &Scene::new([256, 144], 6.0, [others, vec![torch.clone()]].concat()));
    }
    let faster = desk.json("compare a.mp4 b.mp4");
    assert_brackets(&faster["travel_ratio"], 1.0 / 1.1);
    assert_eq!(faster["verdict"], "differs");
    let missing = desk.json("compare a.mp4 c.mp4");
    assert!(
        missing["verdict"] == "undecided" && missing["left_out"].to_string().contains("the original's loop"),
        "{missing}"
    );
}

#[test]
fn poses_are_paired_by_their_drawings_where_the_holds_would_mislead() {
    let desk = Desk::new();
    for (name, ticks) in [("a.mp4", [5.0, 5.0, 5.0, 12.0]), ("b.mp4", [5.0, 12.0, 5.0, 5.0])] {
        desk.clip(name, &scene_of(Game::new(PERIOD_MS, &ticks)));
    }
    let result = desk.json("compare a.mp4 b.mp4");
    let mut differences =
        Vec::from_iter(list(&result["poses"]).iter().map(|pose| pose["difference"].as_str().unwrap()));
    differences.sort_unstable();
    assert_eq!(differences, ["longer", "same", "same", "shorter"]);
}
