use super::*;
use crate::base::Region;
use crate::footage::picture::Planar;
use crate::footage::timeline::Stamp;
use image::{Rgb, RgbImage};

const SIDE: u32 = 32;
const DAMAGED: u32 = 1 << 31;
/// Each bit lights one of sixteen lamps.
const POSES: [u32; 4] = [0x00f3, 0x0f0c, 0xf0a0, 0x3c56];

/// Reads a film in which each set of lamps is held for so many pictures.
fn read(holds: impl IntoIterator<Item = (u32, usize)>) -> Reading {
    let region = Region::whole([SIDE; 2]);
    let (mut store, mut timeline) = (PatchStore::new(region), Timeline::default());
    for lamps in holds.into_iter().flat_map(|(lamps, pictures)| std::iter::repeat_n(lamps, pictures)) {
        let lamp = |x: u32, y: u32| Rgb([if (lamps >> (x / 8 + y / 8 * 4)) & 1 == 1 { 220 } else { 40 }; 3]);
        let stamp = Stamp { time: Millis(10.0 * timeline.stamps.len() as f64), key: false, damaged: lamps == DAMAGED };
        store.push(&Planar::from_rgb(&RgbImage::from_fn(SIDE, SIDE, lamp)).picture(), stamp).unwrap();
        timeline.stamps.push(stamp);
    }
    Learner.read(&Subject { store: &store, region, masks: &[], timeline: &timeline }).unwrap()
}

fn looping(order: &[usize], steps: usize) -> impl Iterator<Item = (u32, usize)> {
    order.iter().cycle().take(steps).map(|&pose| (POSES[pose], 9))
}

fn frames(reading: &Reading) -> Vec<u64> {
    reading.observation.changes.iter().filter_map(|change| change.frame).collect()
}

fn every_ninth(steps: u64) -> Vec<u64> {
    (1..steps).map(|step| 9 * step).collect()
}

#[test]
fn a_change_lies_between_the_last_old_picture_and_the_first_new_one() {
    let reading = read(looping(&[0, 1, 2, 3], 20));
    assert_eq!(frames(&reading), every_ninth(20));
    let first = reading.observation.changes[0];
    assert_eq!((first.after, first.time, first.pose), (Millis(80.0), Millis(90.0), Some(1)));
}

#[test]
fn a_picture_that_comes_twice_a_loop_is_two_steps() {
    let reading = read(looping(&[0, 1, 2, 1], 20));
    assert_eq!(reading.observation.cycle().unwrap(), [1, 2, 1, 0].map(Some));
    assert_eq!(reading.thumbnails.len(), 3);
}

#[test]
fn a_pose_that_a_stall_hid_still_counts_as_a_step() {
    let mut holds = Vec::from_iter(looping(&[0, 1, 2, 3], 41));
    (holds[20].1, holds[21].1) = (18, 0);
    let changes = read(holds).observation.changes;
    assert_eq!((changes.len(), changes[38].step, changes[38].run), (39, 39, 0));
}

#[test]
fn no_count_of_steps_is_carried_across_damage() {
    let sound = || looping(&[0, 1, 2, 3], 12);
    let changes = read(sound().chain([(DAMAGED, 5)]).chain(sound())).observation.changes;
    assert_eq!(Vec::from_iter(changes.chunk_by(|a, b| a.run == b.run).map(<[_]>::len)), [11, 11]);
}

#[test]
fn something_that_covers_one_pose_in_only_some_loops_is_not_a_pose() {
    // The third pose ends with two more lamps lit, in every other stretch of four loops.
    let holds = looping(&[0, 1, 2, 3], 160).enumerate().flat_map(|(step, (lamps, _))| {
        let covered = if step % 4 == 2 && step / 4 % 8 < 4 { 3 } else { 0 };
        [(lamps, 9 - covered), (lamps | 0x0300, covered)]
    });
    assert_eq!(frames(&read(holds)), every_ninth(160));
}

#[test]
fn a_pose_that_a_restart_cuts_short_is_still_seen() {
    let holds = looping(&[0, 1, 2, 3], 21).chain([(POSES[1], 2)]).chain(looping(&[0, 1, 2, 3], 20));
    assert_eq!(frames(&read(holds))[19..23], [180, 189, 191, 200]);
}

#[test]
fn what_plays_once_is_read_without_a_loop() {
    let reading = read(looping(&[0, 1, 2, 3], 4));
    assert_eq!((frames(&reading), reading.observation.cycle()), (every_ninth(4), None));
}

#[test]
fn a_still_picture_is_said_to_be_still() {
    assert_eq!(read([(POSES[0], 100)]).blank, Some(NoChanges::Still));
}

#[test]
fn a_change_that_is_finished_a_picture_late_is_one_change() {
    // Three lamps of each new pose are wrong in its first picture.
    let holds = looping(&[0, 1, 2, 3], 40).flat_map(|(lamps, _)| [(lamps ^ 0x8101, 1), (lamps, 5)]);
    let reading = read(holds);
    assert_eq!(frames(&reading), Vec::from_iter((1..40).map(|step| 6 * step)));
    assert_eq!(reading.thumbnails.len(), 4);
}
