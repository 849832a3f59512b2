//! The folders that Steam records into.

use crate::harness::*;
use crate::support::encode::{H264, convert};
use crate::support::random::Random;

const SESSION: &str = "clips/clip_1_2/video/fg_1_2";

/// clip.mp4, and the same as a saved clip with a chunk for each second, numbered from 1.
fn saved_clip() -> Desk {
    let desk = Desk::new();
    crate::support::encode::encode(&plain_scene(), &desk.path("clip.mp4"), &format!("{H264} -g 60 -sc_threshold 0"));
    std::fs::create_dir_all(desk.path(SESSION)).unwrap();
    let list = desk.path(SESSION).join("session.mpd");
    convert(&[("", &desk.path("clip.mp4"))], "-c copy -f dash -seg_duration 1", &list);
    desk.write("clips/clip_1_2/thumbnail.jpg", "a picture");
    desk
}

fn chunk(number: u32) -> String {
    format!("{SESSION}/chunk-stream0-{number:05}.m4s")
}

#[test]
fn a_clip_reads_as_its_video_does_whichever_of_its_folders_is_named() {
    let desk = saved_clip();
    for options in ["--ticks 6", "--ticks 6 --from 3.2 --to 7"] {
        let changes = |path: &str| desk.analyze(&format!("{path} {options}"))["recordings"][0]["changes"].clone();
        let wanted = changes("clip.mp4");
        assert!(list(&wanted).len() > 20);
        for path in ["clips", "clips/clip_1_2", SESSION, &format!("{SESSION}/session.mpd")] {
            assert_eq!(changes(path), wanted, "{path} {options}");
        }
    }
}

#[test]
fn chunks_that_are_deleted_or_cut_short_cost_only_their_own_pictures() {
    let mut random = Random::new(29);
    for _ in 0..6 {
        let desk = saved_clip();
        let (first, hurt) = (random.whole(1, 3), random.whole(4, 7));
        (1..first).for_each(|number| std::fs::remove_file(desk.path(chunk(number))).unwrap());
        let bytes = desk.read(chunk(hurt));
        desk.write(chunk(hurt), &bytes[..random.pick(&[0, bytes.len() / 2, bytes.len() - 1])]);
        let result = desk.analyze("clips/clip_1_2 --ticks 6");
        assert_eq!(result["recordings"][0]["frames"], 60 * (8 - first));
        assert_brackets(&result["period_ms"], PERIOD_MS);
    }
    let desk = saved_clip();
    (1..=8).for_each(|number| std::fs::remove_file(desk.path(chunk(number))).unwrap());
    assert!(desk.refusal("clips/clip_1_2", "").contains("no chunk"));
}
