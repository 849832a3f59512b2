//! Art that edges alone cannot place: other palettes, mirrors, shared pictures, and frames that only move.

use crate::art::assert_pinned;
use crate::harness::*;
use crate::support::encode::H264;
use crate::support::field::{Action, Actor, Field};
use crate::support::slime::{self, IDLE, WALK, action};
use crate::support::sprite_files::{act, grf, spr};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

pub fn actor(place: [f64; 2], holds: &[f64], speed: f64) -> Actor {
    Actor { place, actions: vec![Action { start: -0.31, frames: holds.iter().copied().enumerate().collect(), speed }] }
}

pub fn filmed(field: &Field) -> Desk {
    let desk = Desk::new();
    field.film(&desk.path("play.mp4"), 60.0, 8.0, H264);
    desk
}

/// Writes hero.json, in which each tag shows `images` from the first, for its own times.
fn write_sheet(desk: &Desk, images: &[RgbaImage], tags: &[(&str, &[f64])]) {
    let (w, h) = images[0].dimensions();
    let mut sheet = RgbaImage::new(w * images.len() as u32, h);
    (0..).zip(images).for_each(|(nth, image)| imageops::replace(&mut sheet, image, i64::from(nth * w), 0));
    sheet.save(desk.path("hero.png")).unwrap();
    let (mut frames, mut ranges) = (Vec::new(), Vec::new());
    for (name, holds) in tags {
        ranges.push(json!({"name": name, "from": frames.len(), "to": frames.len() + holds.len() - 1}));
        let frame = |(nth, ms)| json!({"frame": {"x": nth * w, "y": 0, "w": w, "h": h}, "duration": ms});
        frames.extend((0..).zip(*holds).map(frame));
    }
    desk.write("hero.json", json!({"frames": frames, "meta": {"frameTags": ranges}}).to_string());
}

#[track_caller]
fn assert_as_drawn(result: &Value) {
    assert_pinned(result, 1.0);
    assert!(!result["remarks"].to_string().contains("is held for"), "{}", result["remarks"]);
}

fn facing_right() -> Vec<RgbaImage> {
    (0..4).map(|pose| slime::draw(pose, 1.0)).collect()
}

fn recoloured(change: fn([u8; 4]) -> [u8; 4]) -> Vec<RgbaImage> {
    let mut images = slime::images();
    images.iter_mut().flat_map(RgbaImage::pixels_mut).for_each(|pixel| pixel.0 = change(pixel.0));
    images
}

const SWAPS: [fn([u8; 4]) -> [u8; 4]; 2] = [
    // Blue becomes purple, about as bright, so that every edge stays.
    |[red, green, blue, alpha]| [red.saturating_mul(2), green.saturating_sub(red / 2), blue, alpha],
    // This one could be a tint.
    |[red, green, blue, alpha]| [red, green, (0.75 * f64::from(blue)) as u8, alpha],
];
const UNEVEN: [f64; 4] = [140.0, 90.0, 210.0, 115.0];

/// The slime idles at 24 ms a tick if it `is_there`, and another in its drawings holds each pose for 130 ms.
fn with_another(swap: fn([u8; 4]) -> [u8; 4], is_there: bool) -> Desk {
    let other = Actor { place: [180.0, 70.0], actions: vec![action(-0.3, IDLE, 3, 130.0, 0.0)] };
    let own = Actor { place: [80.0, 80.0], actions: vec![action(-0.2, IDLE, 0, 4.0 * PERIOD_MS, 0.0)] };
    let actors = [other].into_iter().chain(is_there.then_some(own)).collect();
    let desk = filmed(&Field::new([slime::images(), recoloured(swap)].concat(), actors));
    desk.write("slime.act", slime::act(IDLE, WALK));
    desk.write("slime.spr", spr(&slime::images()));
    desk
}

#[test]
fn a_monster_in_another_palette_is_not_taken_for_the_one_named() {
    for swap in SWAPS {
        assert_pinned(&with_another(swap, true).analyze("play.mp4 --act slime.act"), PERIOD_MS);
    }
    let desk = with_another(|unchanged| unchanged, false);
    desk.write("slime.spr", spr(&recoloured(SWAPS[0])));
    let alone = desk.analyze("play.mp4 --act slime.act");
    assert!(alone["no_period"].to_string().contains("only in other colours"), "{}", alone["period_ms"]);
}

#[test]
fn a_name_in_two_folders_means_whichever_is_in_the_picture() {
    let desk = with_another(SWAPS[0], false);
    let clips = |delay: f64| act(&[(IDLE.to_vec(), delay)]);
    let monster = |ending: &[u8]| [b"data\\sprite\\\xb8\xf3\xbd\xba\xc5\xcd\\slime.", ending].concat();
    for (monster_images, truth) in [(slime::images(), 130.0 / 5.0), (recoloured(SWAPS[0]), 130.0 / 4.0)] {
        let files: [(&[u8], u8, &[u8]); 4] = [
            (b"data\\sprite\\npc\\slime.act", 1, &clips(5.0)),
            (b"data\\sprite\\npc\\slime.spr", 1, &spr(&recoloured(SWAPS[0]))),
            (&monster(b"act"), 1, &clips(4.0)),
            (&monster(b"spr"), 1, &spr(&monster_images)),
        ];
        desk.write("data.grf", grf(0x200, &files));
        assert_pinned(&desk.analyze("play.mp4 --grf data.grf --act slime"), truth);
    }
}

#[test]
fn a_character_that_the_game_mirrors_is_timed_facing_either_way() {
    let drawn = Vec::from_iter((0..4).map(|pose| crate::support::art::Look::Creature.draw([40, 40], pose, 5)));
    let images = [drawn.clone(), drawn.iter().map(imageops::flip_horizontal).collect()].concat();
    let mut walker = actor([190.0, 80.0], &UNEVEN, -20.0);
    let back = Action { start: 4.0, speed: 20.0, ..walker.actions[0].clone() };
    walker.actions[0].frames.iter_mut().for_each(|frame| frame.0 += 4);
    walker.actions.push(back);
    let desk = filmed(&Field::new(images, vec![walker]));
    write_sheet(&desk, &drawn, &[("walk", &UNEVEN)]);
    assert_as_drawn(&desk.analyze("play.mp4 --sheet hero.json --to 3.9 --steady"));
    assert_as_drawn(&desk.analyze("play.mp4 --sheet hero.json"));
}

#[test]
fn tags_that_share_pictures_leave_the_period_of_each_that_fits() {
    let desk = filmed(&Field::new(facing_right(), vec![actor([120.0, 80.0], &[93.0; 4], 9.0)]));
    write_sheet(&desk, &facing_right(), &[("walk", &[155.0; 4]), ("run", &[93.0; 4])]);
    let either = desk.analyze("play.mp4 --sheet hero.json --claim 1");
    assert_brackets(&either["period_ms"], 1.0);
    assert_brackets(&either["period_ms"], 0.6);
    assert!(either["claims"][0]["reason"].to_string().contains("--tag"), "{}", either["claims"]);
    assert_as_drawn(&desk.analyze("play.mp4 --sheet hero.json --tag run"));

    write_sheet(&desk, &facing_right(), &[("idle", &UNEVEN), ("run", &[93.0; 4])]);
    let only_one_fits = desk.analyze("play.mp4 --sheet hero.json");
    assert_as_drawn(&only_one_fits);
    assert_eq!(only_one_fits["recordings"][0]["name"], "hero run");
}

#[test]
fn frames_that_only_move_are_told_apart_by_their_places() {
    let moved = |[x, y]: [i64; 2]| {
        let mut image = RgbaImage::new(52, 52);
        imageops::replace(&mut image, &slime::draw(0, 1.0), x, y);
        image
    };
    for (places, drift) in
        [([[0, 6], [0, 4], [0, 1], [0, 3]], [0.0; 2]), ([[0, 0], [2, 0], [2, 2], [0, 2]], [4.3, 1.1])]
    {
        let images = places.map(moved).to_vec();
        let desk =
            filmed(&Field { zoom: 2.0, drift, ..Field::new(images.clone(), vec![actor([120.0, 80.0], &UNEVEN, 0.0)]) });
        write_sheet(&desk, &images, &[("hover", &UNEVEN)]);
        assert_as_drawn(&desk.analyze("play.mp4 --sheet hero.json"));
    }
    // One that only creeps along, a pixel at a time, is not playing a clip of two places.
    let creeping = Actor { place: [120.0, 80.0], actions: vec![action(-0.1, &[0], 0, 1000.0, 2.5)] };
    let desk = filmed(&Field { drift: [0.0; 2], ..Field::new(vec![moved([0, 0])], vec![creeping]) });
    write_sheet(&desk, &[moved([0, 0]), moved([1, 0])], &[("shake", &[100.0; 2])]);
    assert!(desk.analyze("play.mp4 --sheet hero.json")["period_ms"].is_null());
}

#[test]
fn a_frame_that_draws_nothing_is_timed_like_any_other() {
    const HOLDS: [f64; 4] = [130.0, 190.0, 80.0, 445.0];
    let images = [&facing_right()[..3], &[RgbaImage::new(44, 44)]].concat();
    let desk = filmed(&Field::new(images.clone(), vec![actor([120.0, 80.0], &HOLDS, 0.0)]));
    write_sheet(&desk, &images, &[("blink", &HOLDS)]);
    let result = desk.analyze("play.mp4 --sheet hero.json");
    assert_as_drawn(&result);
    assert_brackets(&result["recordings"][0]["loop_ms"], HOLDS.iter().sum());
}

#[test]
fn a_loop_of_whole_frames_has_no_frame_held_wrongly() {
    // The loop is 33 frames, so each hold is rounded the same way every time.
    const HOLDS: [f64; 4] = [140.0, 90.0, 210.0, 110.0];
    for start in [-0.302, -0.306, -0.309, -0.313, -0.316] {
        let mut standing = actor([120.0, 80.0], &HOLDS, 0.0);
        standing.actions[0].start = start;
        let desk = filmed(&Field::new(facing_right(), vec![standing]));
        write_sheet(&desk, &facing_right(), &[("idle", &HOLDS)]);
        let result = desk.analyze("play.mp4 --sheet hero.json");
        assert_brackets(&result["period_ms"], 1.0);
        assert!(!result["remarks"].to_string().contains("is held for"), "{}", result["remarks"]);
    }
}
