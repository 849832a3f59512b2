//! Anyone's own art, as Aseprite exports it.

use crate::art::assert_pinned;
use crate::harness::*;
use crate::support::encode::{H264, convert};
use crate::support::field::{Action, Actor, Field};
use crate::support::slime;
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

const DURATIONS: [f64; 6] = [210.0, 90.0, 140.0, 90.0, 120.0, 120.0];
const SLOW: f64 = 1.06;

/// A recording of `order`, played a little slowly, with `extra` ms on its third frame. The frames are trimmed unevenly.
fn desk(order: &[usize], extra: f64, tags: Value, as_hash: bool) -> Desk {
    let (desk, images) = (Desk::new(), slime::images());
    let held = |(nth, &pose): (usize, &usize)| (pose, SLOW * DURATIONS[pose] + if nth == 2 { extra } else { 0.0 });
    let action = Action { start: -0.3, frames: order.iter().enumerate().map(held).collect(), speed: 9.0 };
    let field =
        Field { zoom: 2.0, ..Field::new(images.clone(), vec![Actor { place: [90.0, 80.0], actions: vec![action] }]) };
    field.film(&desk.path("play.mp4"), 60.0, 9.0, H264);

    let mut sheet = RgbaImage::new(6 * 44, 44);
    let frames = Vec::from_iter((0..6).map(|pose| {
        let cut = pose % 3;
        imageops::replace(&mut sheet, &*imageops::crop_imm(&images[pose as usize], 0, cut, 44, 44 - cut), i64::from(44 * pose), 0);
        let place = |x, y| json!({"x": x, "y": y, "w": 44, "h": 44 - cut});
        json!({"frame": place(44 * pose, 0), "trimmed": true, "spriteSourceSize": place(0, cut), "duration": DURATIONS[pose as usize] as u32})
    }));
    sheet.save(desk.path("sheet.png")).unwrap();
    // In order of name, 10 would come before 8.
    let named: serde_json::Map<_, _> =
        (8..).map(|number| format!("slime {number}.aseprite")).zip(frames.clone()).collect();
    let frames = if as_hash { json!(named) } else { json!(frames) };
    desk.write(
        "slime.json",
        json!({"frames": frames, "meta": {"image": "C:\\art\\sheet.png", "frameTags": tags}}).to_string(),
    );
    desk
}

fn tags(direction: &str) -> Value {
    json!([{"name": "Idle", "from": 0, "to": 3, "direction": direction}, {"name": "hop", "from": 4, "to": 5, "direction": "forward"}])
}

#[test]
fn a_tag_is_timed_in_each_direction_from_a_hash_or_an_array() {
    let orders: [(&str, &[usize]); 3] =
        [("forward", &[0, 1, 2, 3]), ("reverse", &[3, 2, 1, 0]), ("pingpong", &[0, 1, 2, 3, 2, 1])];
    for (direction, order) in orders {
        let result =
            desk(order, 0.0, tags(direction), direction != "reverse").analyze("play.mp4 --sheet slime.json --claim 1");
        assert_pinned(&result, SLOW);
        assert_eq!(verdicts(&result), ["refuted"]);
        let remarks = result["remarks"].to_string();
        assert!(remarks.contains("of the speed that it was drawn at") && !remarks.contains("is held for"), "{remarks}");
        assert_mentions(&remarks, 100.0 / SLOW, 1.5);
    }
}

#[test]
fn a_pose_that_is_held_wrongly_is_named_and_tag_chooses_what_is_timed() {
    let desk = desk(&[0, 1, 2, 3], 45.0, tags("forward"), true);
    let result = desk.analyze("play.mp4 --sheet slime.json --tag idle");
    let remarks = result["remarks"].to_string();
    assert!(
        remarks.contains("Frame 3 of the slime Idle is held for") && remarks.matches("is held for").count() == 1,
        "{remarks}"
    );
    assert!(result["period_ms"].is_null());
    assert!(
        desk.analyze("play.mp4 --sheet slime.json --tag hop")["no_period"].to_string().contains("never in its hop")
    );
}

#[test]
fn an_animated_gif_or_png_is_a_sheet() {
    let desk = Desk::new();
    let action = Action { start: -0.3, frames: (0..4).map(|pose| (pose, 120.0 * SLOW)).collect(), speed: 0.0 };
    Field::new(slime::images(), vec![Actor { place: [120.0, 80.0], actions: vec![action] }]).film(
        &desk.path("play.mp4"),
        60.0,
        9.0,
        H264,
    );
    (0..4).for_each(|pose| slime::draw(pose, 0.0).save(desk.path(format!("{pose}.png"))).unwrap());
    for (file, options) in
        [("slime.apng", ""), ("slime.gif", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -gifflags 0")]
    {
        convert(&[("-framerate 25/3", &desk.path("%d.png"))], options, &desk.path(file));
    }
    assert_pinned(&desk.analyze("play.mp4 --sheet slime.apng --steady"), SLOW);
    // A GIF's delay of 120 stands for 115 to 130 ms.
    let [low, high] = assert_brackets(&desk.analyze("play.mp4 --sheet slime.gif --steady")["period_ms"], SLOW);
    let allowed = [SLOW * 120.0 / 130.0, SLOW * 120.0 / 115.0];
    assert!((0.0..0.02).contains(&(allowed[0] - low)) && (0.0..0.02).contains(&(high - allowed[1])), "{low} to {high}");
}

#[test]
fn a_sheet_that_cannot_be_used_is_refused_with_its_cause() {
    let desk = Desk::new();
    desk.write("events.csv", "time_ms\n0\n100\n200\n");
    slime::draw(0, 0.0).save(desk.path("a.png")).unwrap();
    let frame = |x: u32, duration: u32| json!({"frame": {"x": x, "y": 0, "w": 22, "h": 44}, "duration": duration});
    let sheet = |frames: Value, to: u32| {
        json!({"frames": frames, "meta": {"frameTags": [{"name": "a", "from": 0, "to": to}]}}).to_string()
    };
    let cases = [
        ("{\"frames\": 3}".to_owned(), "", "not Aseprite's JSON"),
        (sheet(json!([frame(0, 90), frame(30, 90)]), 1), "", "frame 2 lies outside"),
        (sheet(json!([frame(0, 90), frame(22, 90)]), 2), "", "names frames that it does not have"),
        (sheet(json!([frame(0, 90), frame(22, 0)]), 1), "", "lasts no time"),
        (sheet(json!([frame(0, 90), frame(0, 90)]), 1), "", "one picture"),
        (sheet(json!([frame(0, 90), frame(22, 90)]), 1), "--tag run", "no tag \"run\"; give \"a\""),
        (sheet(json!(vec![frame(0, 90); 5000]), 4999), "", "past the limit"),
    ];
    for (contents, options, wanted) in cases {
        desk.write("a.json", contents);
        let output =
            desk.command(&format!("analyze events.csv --no-report --sheet a.json {options}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains("a.json") && message.contains(wanted),
            "{wanted}: {message}"
        );
    }
}
