//! Paths are literal.

use crate::harness::*;
use crate::support::chain::Recorder;
use crate::support::encode::write_images;
use crate::support::scene::Scene;
use std::ffi::OsStr;

fn scene() -> Scene {
    Scene { size: [96, 72], recorder: Recorder::new(5.0), ..plain_scene() }
}

/// Gives `original` each name in turn, and measures it under that name, report and cache included.
#[track_caller]
fn assert_measured_as(desk: &Desk, original: &str, names: &[&OsStr], options: &str) {
    for name in names {
        std::fs::rename(desk.path(original), desk.path(name)).unwrap();
        let mut command = desk.command(&format!("analyze --json {} {options} --", guidance(&scene())));
        let result = serde_json::from_str(&succeeded(command.arg(name).output().unwrap())).unwrap();
        assert_measured(&result, &scene(), CLEAN);
        std::fs::rename(desk.path(name), desk.path(original)).unwrap();
    }
}

#[test]
fn a_video_may_have_any_name() {
    let names = ["포링 대기.mp4", "a b  c.mp4", "take%d.mp4", "take:1.mp4", "concat:a|b.mp4", "-take.mp4", "TAKE.MP4"];
    assert_measured_as(&Desk::with(&scene()), "clip.mp4", &names.map(OsStr::new), "");
}

#[test]
fn an_image_folder_and_its_images_may_have_any_names() {
    let desk = Desk::new();
    write_images(&scene(), &desk.path("frames"), |number| format!("-포링 %d:{number}.png"));
    assert_measured_as(&desk, "frames", &["포링 대기", "%03d", "take:1", "-take"].map(OsStr::new), "--fps 60");
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf_8() {
    use std::os::unix::ffi::OsStrExt;
    // Korean, as a Korean Windows would have written it.
    assert_measured_as(&Desk::with(&scene()), "clip.mp4", &[OsStr::from_bytes(b"\xc6\xf7\xb8\xb5.mp4")], "");
}
