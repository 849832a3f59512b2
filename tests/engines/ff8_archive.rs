use crate::desk::{Desk, each};
use crate::files::battle_fs::{LZ4, LZSS, STORED, archive};
use crate::files::dat::monster;
use crate::files::zzz::zzz;
use crate::support::random::Random;
use serde_json::json;

fn long() -> Vec<u8> {
    monster(&[70, 250, 250, 250, 250, 250], &["A3 00 E6FF"])
}

/// A model comes first, so that the .fs starts as a .dat does.
fn desk(names: [&str; 3]) -> Desk {
    let (short, long) = (monster(&[5], &["A3 00 E6FF"]), long());
    let files: [(_, &[u8], _); 5] = [
        ("c0m001.dat", &short, STORED),
        ("C0M002.DAT", &long, LZSS),
        ("a0stg000.x", b"a stage", LZSS),
        ("d0w007.dat", b"", STORED),
        ("b0wave.dat", b"no model", STORED),
    ];
    let desk = Desk::with(&[("long.dat", &long)]);
    names.iter().zip(archive(&files)).for_each(|(name, bytes)| desk.write(name, &bytes));
    desk
}

const NAMES: [&str; 3] = ["battle.fs", "battle.fi", "battle.fl"];

#[test]
fn any_of_the_three_files_lists_the_archive() {
    for names in [NAMES, ["BATTLE.FS", "BATTLE.FI", "BATTLE.FL"]] {
        let desk = desk(names);
        for name in names {
            let listed = desk.json(&format!("inspect {name} --find c0m"));
            assert_eq!(json!([listed["kind"], listed["files"], listed["sizes"][1]]), json!(["fs", 5, long().len()]));
        }
    }
}

#[test]
fn a_packed_model_reads_as_the_file_that_it_was() {
    let desk = desk(NAMES);
    assert!(long().len() > 4096 && desk.read("battle.fs").len() < long().len() / 2);
    assert_eq!(desk.json("inspect battle.fs --entry c0m002"), desk.json("inspect long.dat"));
    let play = |file| desk.traced(&format!("simulate ff8 {file} --animation 5"), "root_x");
    assert_eq!(play("--archive battle.fs --file c0m002.dat"), play("--file long.dat"));
    desk.assert_refused("inspect battle.fs --entry c0m003", "holds no \"c0m003\"");
}

#[test]
fn an_archive_is_audited_and_claimed_from() {
    let desk = desk(NAMES);
    let audit = desk.json("simulate ff8 --audit battle.fs --host-fps 30");
    assert_eq!(json!([audit["files"], audit["skipped"]]), json!([2, ["b0wave.dat", "d0w007.dat"]]));
    assert_eq!(each(&audit["sequenced"]["flagged"], "file"), json!(vec!["C0M002.DAT"; 5]));
    let model = "engine = 'ff8', archive = 'battle.fs', file = 'c0m001', sequence_id = 1";
    assert_eq!(desk.judge(&[4; 5], &[model])[0]["verdict"], "confirmed");
}

#[test]
fn a_damaged_archive_is_refused_with_its_fault() {
    let with_word = |at: usize, word: u32| {
        let desk = desk(NAMES);
        let mut index = desk.read("battle.fi");
        index[at..at + 4].copy_from_slice(&word.to_le_bytes());
        desk.write("battle.fi", &index);
        desk
    };
    for (at, word, wanted) in [
        (12, 1 << 30, "over the limit of 16 MiB"),
        (12, 1 << 20, "does not unpack to its 1048576 bytes"),
        (16, u32::MAX, "at byte 4294967295"),
        (20, 2, "does not unpack"),
        (20, 3, "packed by method 3"),
        (12, 500, "C0M002.DAT in battle.fs: at byte"),
    ] {
        with_word(at, word).assert_refused("inspect battle.fs --entry c0m002", wanted);
    }
    with_word(12, 1 << 30).assert_refused("simulate ff8 --audit battle.fs", "past the limit of 256 MiB");

    let desk = desk(NAMES);
    desk.write("battle.fl", b"one.dat\r\n");
    desk.assert_refused("inspect battle.fs", "battle.fi: at byte 12, its 60 bytes are not 12 for each of the 1");
    desk.write("battle.fl", &b"a\n".repeat(10_001));
    desk.assert_refused("inspect battle.fs", "limit of 10000 files");
    std::fs::remove_file(desk.path("battle.fl")).unwrap();
    desk.assert_refused("inspect battle.fs", "no battle.fl beside it");
}

/// The three files of a battle archive, as main.zzz holds them for a language.
fn in_language(language: &str, files: &[(&str, &[u8], u32)]) -> Vec<(String, Vec<u8>)> {
    NAMES.iter().map(|name| format!("data\\lang-{language}\\{name}")).zip(archive(files)).collect()
}

#[test]
fn the_remastered_archives_give_back_each_model_however_it_is_packed() {
    let mut random = Random::new(29);
    for _ in 0..6 {
        let counts = [0; 3].map(|_| random.whole(2, 250));
        let models = counts.map(|count| monster(&[count as _], &["A3 00 E6FF"]));
        let [first, second] = [0; 2].map(|_| random.pick(&[STORED, LZSS, LZ4]));
        let english = [("c0m000.dat", &models[0][..], LZ4), ("c0m001.dat", &models[1], first)];
        let german = [("c0m001.dat", &models[0][..], LZ4), ("c0m002.dat", &models[2], second)];
        let mut files = [in_language("de", &german), in_language("en", &english)].concat();
        files.push(("data\\field.fs".into(), vec![7; random.whole(0, 99) as usize]));
        files.sort_by_cached_key(|_| random.seed());
        let desk = Desk::with(&[("main.zzz", &zzz(&files))]);
        for (number, count) in counts.iter().enumerate() {
            assert_eq!(
                desk.json(&format!("inspect main.zzz --entry c0m00{number}"))["animations"][0]["frames"],
                *count
            );
        }
        assert_eq!(desk.json("simulate ff8 --archive main.zzz --file c0m001")["calls"], counts[1]);
        assert_eq!(desk.json("simulate ff8 --audit main.zzz")["files"], 3);
    }
}

#[test]
fn a_zzz_that_is_cut_short_or_has_no_battle_archive_is_refused() {
    let whole = zzz(&in_language("en", &[("c0m000.dat", &long(), LZ4)]));
    let desk = Desk::with(&[("other.zzz", &zzz(&[("data\\a.ogg".into(), vec![1])]))]);
    desk.assert_refused("inspect other.zzz --entry c0m000", "holds no battle.fs");
    for length in (1..whole.len()).rev().step_by(whole.len() / 12) {
        desk.write("main.zzz", &whole[..length]);
        desk.assert_refused("inspect main.zzz", "main.zzz: at byte ");
    }
}

#[test]
fn a_model_may_state_either_battle_rate() {
    // Thirty-one ticks at 15.5 a second are 120 frames at 60 FPS.
    let holds = Vec::from_iter((0..31u32).map(|tick| (120 * (tick + 1)).div_ceil(31) - (120 * tick).div_ceil(31)));
    let models = ["15.5", "15"].map(|rate| format!("engine = 'ff8', frames = 31, loop = true, tick_hz = {rate}"));
    let claims = Desk::with(&[]).judge(&holds, &models.each_ref().map(String::as_str));
    assert_eq!(each(&claims, "verdict"), json!(["confirmed", "refuted"]));
}
