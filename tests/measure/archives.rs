//! Sprites inside GRF archives.

use crate::art::{assert_pinned, one_slime};
use crate::harness::*;
use crate::support::encode::H264;
use crate::support::slime;
use crate::support::sprite_files::{act, grf, spr};
use serde_json::{Value, json};

/// data\sprite\몬스터\, in code page 949.
const MONSTERS: &[u8] = b"data\\sprite\\\xb8\xf3\xbd\xba\xc5\xcd\\";

fn monster(name: &str) -> Vec<u8> {
    [MONSTERS, name.as_bytes()].concat()
}

fn frames(count: usize) -> Vec<u8> {
    act(&[((0..count).collect(), 4.0)])
}

fn printed(desk: &Desk, words: &str) -> Value {
    serde_json::from_str(&desk.stdout(&format!("{words} --json"))).unwrap()
}

#[track_caller]
fn assert_refused(desk: &Desk, words: &str, wanted: &str) {
    let output = desk.command(words).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(wanted), "{words}: {message}");
}

#[test]
fn a_monster_is_named_in_an_archive_on_the_command_line_and_in_capture_toml() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("folder")).unwrap();
    one_slime().film(&desk.path("folder/play.mp4"), 60.0, 7.0, H264);
    let (clips, images) = (slime::act(&[0, 1, 2, 3], &[0, 4, 2, 5]), spr(&slime::images()));
    desk.write(
        "folder/data.grf",
        grf(0x200, &[(&monster("Slime.act"), 1, &clips), (&monster("Slime.spr"), 1, &images)]),
    );
    desk.write("folder/capture.toml", "[[recording]]\npath = 'play.mp4'\ngrf = 'data.grf'\nact = '몬스터/slime'");
    for words in ["folder/play.mp4 --grf folder/data.grf --act slime", "folder"] {
        assert_pinned(&desk.analyze(words), PERIOD_MS);
    }
}

#[test]
fn the_first_archive_wins_and_a_stem_means_the_monster() {
    let desk = Desk::new();
    desk.write("patch.grf", grf(0x300, &[(&monster("slime.act"), 1, &frames(2))]));
    desk.write(
        "data.grf",
        grf(
            0x200,
            &[(b"data", 0, b""), (&monster("slime.act"), 1, &frames(3)), (b"data\\npc\\slime.act", 1, &frames(5))],
        ),
    );
    let count = |words: &str| printed(&desk, &format!("simulate ragnarok {words}"))["frames"].clone();
    assert_eq!(count("--grf patch.grf --grf data.grf --file slime"), 2);
    assert_eq!(count("--grf patch.grf --grf data.grf --file DATA\\npc\\slime.act"), 5);
    assert_eq!(count("--grf data.grf --act data/sprite/몬스터/slime"), 3);
    assert_eq!(count("--grf data.grf --file slime"), 3);
    assert_refused(&desk, "simulate ragnarok --grf data.grf --file lime", "holds no \"lime\"");

    let found = printed(&desk, "inspect data.grf --find 몬스터");
    assert_eq!([&found["files"], &found["paths"]], [&json!(2), &json!(["data\\sprite\\몬스터\\slime.act"])]);
    assert_eq!(printed(&desk, "inspect data.grf --entry npc/slime")["clips"][0]["frames"], 5);
}

#[test]
fn a_sealed_or_damaged_archive_is_refused_by_name() {
    let desk = Desk::new();
    let sound = grf(0x200, &[(b"a.act", 1, &frames(9)), (b"b.act", 0x80, &frames(2))]);
    let edited = |at: usize, byte: u8| [&sound[..at], &[byte], &sound[at + 1..]].concat();
    let cases = [
        (sound.clone(), "b", "b.act is encrypted"),
        (edited(60, !sound[60]), "a", "a.act does not unpack"),
        (edited(43, 1), "a", "version 1.0"),
        (sound[..sound.len() - 9].to_vec(), "a", "the table"),
    ];
    for (bytes, name, wanted) in cases {
        desk.write("data.grf", bytes);
        assert_refused(&desk, &format!("simulate ragnarok --grf data.grf --file {name}"), wanted);
    }
    for length in 1..sound.len() - 4 {
        desk.write("data.grf", &sound[..length]);
        assert_refused(&desk, "inspect data.grf", "data.grf");
    }
}

#[test]
fn a_very_long_path_is_listed() {
    let desk = Desk::new();
    desk.write("data.grf", grf(0x200, &[(&[b'a'; 70_000], 1, b"x"), (b"b.act", 1, &frames(2))]));
    let listed = desk.stdout("inspect data.grf");
    assert!(listed.contains("b.act") && listed.len() < 1000, "{listed}");
}
