//! The entry points for the fuzzer.

use super::battle_fs::{self, BattleFs};
use super::battle_model::BattleModel;
use super::dat::Dat;
use super::host::Host;
use super::policy::{Method, Policy, Status};
use super::program::Program;
use super::sequenced::Sequenced;
use super::setup::{Cast, Score, Setup};
use super::stream::BoneFrame;
use super::usage::Usage;
use super::{dat, listing, sequence, summary};
use crate::engine::bytes::ByteReader;
use crate::engine::common::Repeat;
use std::io::Cursor;
use std::sync::Arc;

/// One variant for each input, since a sequence that runs to the limits is slow under the fuzzer.
fn play(dat: Dat, score: Score, variant: usize) {
    listing::list(&dat).text();
    Sequenced::default().add("fuzzed.dat", &dat, Policy { host_fps: 60, data_fps: 60, method: Method::Smooth });
    let cast = Arc::new(Cast { entity: BattleModel::file("fuzzed.dat".into(), dat), weapon: None, score });
    let (host_fps, data_fps, status) =
        [(15, 15, Status::Haste), (15, 15, Status::Slow), (60, 30, Status::Normal)][variant % 3];
    let policy = Policy { host_fps, data_fps, method: Method::Smooth };
    let host =
        Host { policy, status, sequence_every: 2, rebuild: false, repeat: Repeat { looping: true, once: false } };
    let setup = Setup { cast, host, tick_hz: None };
    let _ = summary::run(&setup).and_then(|_| setup.into_model());
}

pub fn dat(bytes: &[u8]) {
    let idle = sequence::step(&"idle:0".into()).expect("a step");
    if let (Ok(dat), Ok(steps)) = (Dat::parse(bytes), sequence::resolve(&[idle], true)) {
        play(dat, Score::Typed(steps), bytes.len());
    }
}

/// A section of sequences alone, whose last sequence plays 128 short animations.
pub fn sequences(bytes: &[u8]) {
    let Ok(program) = Program::parse(ByteReader::new(bytes)) else { return };
    let Some(&id) = program.sequences.keys().last() else { return };
    let moving = BoneFrame { root: [2, 0, 0], ..BoneFrame::default() };
    let animation =
        |index: usize| dat::AnimationData { frames: vec![moving.clone(); 1 + index % 9], bits: 0, bytes: 1 };
    let (animations, usage) = ((0..128).map(animation).collect(), Usage::new(&program));
    play(Dat { sections: 11, bones: 0, animations, program: Ok(program), usage }, Score::Own(id), bytes.len());
}

/// A byte for the number of files, then the .fi, then the .fs, which is tried as the .fl too.
pub fn battle_fs(bytes: &[u8]) {
    let Some((&count, rest)) = bytes.split_first() else { return };
    let Some((index, data)) = rest.split_at_checked(12 * usize::from(count % 4)) else { return };
    let list = String::from_iter((0..count % 4).map(|file| format!("C:\\ff8\\c0m00{file}.dat\r\n")));
    for list in [list.as_bytes(), data] {
        let Ok(files) = battle_fs::members(index, list) else { continue };
        let mut archive = BattleFs::new("battle.fs".as_ref(), Cursor::new(data), files);
        let _ = ["c0m000", "c0m001", "c0m002"].map(|name| archive.model(name));
    }
}

pub fn zzz(bytes: &[u8]) {
    if let Ok(mut archive) = BattleFs::in_zzz("main.zzz".as_ref(), Cursor::new(bytes)) {
        let _ = archive.model("c0m000");
    }
}
