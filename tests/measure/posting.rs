//! A report is made to be posted.

use crate::harness::*;
use crate::support::encode::{H264, convert};
use base64::prelude::*;
use image::RgbImage;

/// Magenta is nowhere else in a scene or a plot.
const SECRET: &str = "drawbox=x=60:y=62:w=30:h=20:c=magenta:t=fill";
/// Nor is pure green, here in lines as fine as letters.
const CHAT: &str = "drawbox=x=4:y=4:w=30:h=2:c=lime:t=fill,drawbox=x=4:y=12:w=30:h=2:c=lime:t=fill";

fn desk() -> Desk {
    let desk = Desk::with(&plain_scene());
    std::fs::create_dir(desk.path("alice")).unwrap();
    convert(&[("", &desk.path("clip.mp4"))], &format!("{H264} -vf {SECRET},{CHAT}"), &desk.path("alice/clip.mp4"));
    desk
}

/// Its text, and every picture in it, however deeply embedded.
fn unpack(bytes: &[u8], text: &mut String, pictures: &mut Vec<RgbImage>) {
    if let Ok(picture) = image::load_from_memory(bytes) {
        return pictures.push(picture.into_rgb8());
    }
    let own = String::from_utf8_lossy(bytes);
    for embedded in own.split(";base64,").skip(1) {
        let end = embedded.find(|c: char| !c.is_ascii_alphanumeric() && !"+/=".contains(c)).unwrap();
        unpack(&BASE64_STANDARD.decode(&embedded[..end]).unwrap(), text, pictures);
    }
    *text += &own;
}

/// Whether any file in `folder` shows the user's name, the secret, and the chat.
fn leaks(desk: &Desk, folder: &str) -> [bool; 3] {
    let (mut text, mut pictures) = (String::new(), Vec::new());
    for file in
        std::fs::read_dir(desk.path(folder)).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
    {
        unpack(&std::fs::read(file).unwrap(), &mut text, &mut pictures);
    }
    let shows =
        |is_it: fn([u8; 3]) -> bool| pictures.iter().any(|picture| picture.pixels().any(|pixel| is_it(pixel.0)));
    let is_named = text.contains("alice/") || text.contains(desk.path("").file_name().unwrap().to_str().unwrap());
    [is_named, shows(|[r, g, b]| r > 220 && g < 40 && b > 220), shows(|[r, g, b]| r < 60 && g > 210 && b < 60)]
}

#[test]
fn no_file_of_a_report_shows_a_folder_an_ignored_pixel_or_what_lies_round_about() {
    let desk = desk();
    let clip = desk.path("alice/clip.mp4").display().to_string();
    desk.stdout(&format!("analyze {clip} --ticks 6 --claim 25 --ignore 58,60,34,24 --out one"));
    desk.stdout(&format!("compare {clip} {clip} --original-ignore 58,60,34,24 --port-ignore 58,60,34,24 --out two"));
    desk.write("alice/capture.toml", format!("[[recording]]\npath = '{clip}'\nticks = 6\nignore = [[58, 60, 34, 24]]\n[[claim]]\nperiod_ms = 25\nexpect = 'refuted'"));
    desk.stdout(&format!("verify {} --out three", desk.path("alice").display()));
    for folder in ["one", "two", "three/alice"] {
        assert_eq!(leaks(&desk, folder), [false; 3], "{folder}");
    }
    assert!(!String::from_utf8(desk.read("three/index.html")).unwrap().contains(&*desk.path("").to_string_lossy()));

    desk.stdout(&format!("analyze {clip} --ticks 6 --whole-frames --out whole"));
    assert_eq!(leaks(&desk, "whole"), [false, true, true]);
    desk.stdout(&format!("analyze {clip} --ticks 6 --whole-frames --ignore 58,60,34,24 --out whole"));
    assert_eq!(leaks(&desk, "whole"), [false, false, true]);
}

#[test]
fn two_clips_of_one_name_keep_a_report_each() {
    let desk = desk();
    let report =
        |clip: &str| desk.stdout(&format!("analyze {clip}")).rsplit_once("Report: ").unwrap().1.trim().to_owned();
    let [first, second] = ["clip.mp4", "alice/clip.mp4"].map(report);
    assert!(first == "reports/clip/index.html" && second != first && desk.read(&first) != desk.read(&second));
    assert_eq!([report("./clip.mp4"), report("alice/clip.mp4")], [first, second]);
}
