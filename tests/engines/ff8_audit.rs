use crate::desk::{Desk, each};
use crate::files::dat::{dat, walk};
use serde_json::{Value, json};

fn folder() -> Desk {
    let (long, fitting) = (dat(&[walk(64), walk(70), walk(140)]), dat(&[walk(128)]));
    Desk::with(&[("long.dat", &long), ("FITS.DAT", &fitting), ("stage.dat", b"something else"), ("notes.txt", b"x")])
}

#[test]
fn a_30_fps_host_overflows_only_what_is_over_128_frames() {
    let audit = folder().json("simulate ff8 --audit . --host-fps 30");
    assert_eq!(json!([audit["files"], audit["animations"], audit["skipped"]]), json!([2, 4, ["stage.dat"]]));
    assert_eq!(
        [each(&audit["flagged"], "file"), each(&audit["flagged"], "animation")],
        [json!(["long.dat"]), json!([2])]
    );
}

#[test]
fn parts_differ_between_a_loop_and_a_single_showing() {
    let parts = |fps: u32, way: &str| {
        let audit = folder().json(&format!("simulate ff8 --audit long.dat --host-fps {fps} --data-fps {fps}"));
        each(&each(&audit["flagged"], way), "parts")
    };
    assert_eq!(parts(30, "loop"), json!([[70, 70], [94, 93, 93]]));
    assert_eq!(parts(30, "once"), json!([[139], [140, 139]]));
    assert_eq!(parts(60, "once"), json!([[253], [139, 138], [186, 186, 185]]));
}

#[test]
fn the_data_size_is_that_of_the_converted_stream() {
    let size = |frames: Vec<(i16, i16)>| Desk::with(&[("a.dat", &dat(&[frames, walk(1)]))]).json("inspect a.dat");
    let converted_by_hand = size([walk(1), vec![(4, 10); 2 * 19]].concat())["animations"][0]["bytes"].clone();
    let audit =
        Desk::with(&[("a.dat", &dat(&[walk(20)]))]).json("simulate ff8 --audit a.dat --host-fps 60 --data-fps 30");
    assert_eq!(audit["once"]["bytes"], converted_by_hand);
    assert!(audit["loop"]["bytes"].as_u64() > audit["once"]["bytes"].as_u64());
}

#[test]
fn a_damaged_file_is_named_and_the_rest_are_still_audited() {
    let desk = folder();
    desk.write("cut.dat", &desk.read("long.dat")[..200]);
    let words = "simulate ff8 --audit . --host-fps 30 --json";
    desk.assert_refused(words, "cut.dat: at byte");
    assert_eq!(serde_json::from_slice::<Value>(&desk.run(words).stdout).unwrap()["files"], 2);
}
