//! Lossy clips with every part drawn at random, to count how often detection misleads the fit.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::chain::Game;
use crate::support::encode::{H264, encode};
use crate::support::random::Random;
use crate::support::scene::{Camera, Join, Scene, Sprite};
use rayon::prelude::*;
use serde_json::Value;

const CLIPS: u64 = 100;
/// An interval within this share of the period counts as narrow.
const NARROW: f64 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Narrow,
    Wide,
    None,
    Wrong,
}

/// A sprite of 3 to 10 poses, each held for `pictures`.
fn sprite(random: &mut Random, pictures: [f64; 2], looks: &[Look]) -> Sprite {
    let hold_ms = random.log_between(pictures[0], pictures[1]) * 1000.0 / 60.0;
    let game = Game { steps: random.whole(3, 10).into(), ..Game::new(hold_ms, &[1.0]) };
    let side = random.whole(24, 48);
    Sprite { look: random.pick(looks), region: [40, 30, side, side], ..Sprite::new(game, 0, 0) }
}

fn still(random: &mut Random) -> Scene {
    let sprite = sprite(random, [1.4, 20.0], &[Look::Creature, Look::Lamps, Look::Hue, Look::Floor, Look::Faint]);
    Scene {
        join: random.pick(&[Join::Clean, Join::Clean, Join::Blended, Join::Torn]),
        grain: random.pick(&[0, 0, 4, 10]),
        cursor: random.chance(0.2),
        ..Scene::new([128, 96], 10.0, vec![sprite])
    }
}

fn moving(random: &mut Random) -> Scene {
    let mut sprite = sprite(random, [3.0, 14.0], &[Look::Creature, Look::Lamps]);
    let drift = [random.between(-3.0, 3.0), random.between(-1.5, 1.5)];
    let camera = Camera { zoom: [1.3, random.between(1.2, 1.6)], drift, shake: random.pick(&[0.0, 0.0, 2.0]) };
    let camera = random.chance(0.6).then_some(camera);
    let (left, walk) = if camera.is_some() { (80, random.between(0.0, 6.0)) } else { (8, random.between(6.0, 19.0)) };
    (sprite.region[0], sprite.region[1], sprite.walk) = (left, 50, walk);
    Scene { camera, grain: random.pick(&[0, 0, 4]), ..Scene::new([256, 144], 10.0, vec![sprite]) }
}

fn analysed(seed: u64, make: fn(&mut Random) -> Scene) -> (Scene, Value) {
    let (desk, mut random) = (Desk::new(), Random::new(seed));
    let (scene, crf) = (make(&mut random), random.whole(20, 34));
    encode(&scene, &desk.path("clip.mp4"), &format!("{H264} -crf {crf}"));
    (scene, desk.analyze("clip.mp4 --ticks 1"))
}

fn answer(seed: u64, make: fn(&mut Random) -> Scene) -> Answer {
    let (scene, result) = analysed(seed, make);
    let truth = scene.subject().game.period_ms;
    let [low, high] = ["low", "high"].map(|end| result["period_ms"][end].as_f64());
    match low.zip(high) {
        None => Answer::None,
        Some((low, high)) if (low..=high).contains(&truth) && high - low <= NARROW * truth => Answer::Narrow,
        Some((low, high)) if (low..=high).contains(&truth) => Answer::Wide,
        Some((low, high)) => {
            println!("seed {seed}: {low} to {high} for {truth}: {scene:?}");
            Answer::Wrong
        }
    }
}

#[track_caller]
fn assert_answered_and_never_wrong(name: &str, make: fn(&mut Random) -> Scene, most_unanswered: usize) {
    let first: u64 = std::env::var("TICKFIT_FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let answers: Vec<Answer> = (first..first + CLIPS).into_par_iter().map(|seed| answer(seed, make)).collect();
    let [narrow, wide, none, wrong] = [Answer::Narrow, Answer::Wide, Answer::None, Answer::Wrong]
        .map(|kind| answers.iter().filter(|&&answer| answer == kind).count());
    println!("| {name} | {narrow} | {wide} | {none} | {wrong} |");
    assert!(wrong == 0 && none <= most_unanswered && 2 * narrow > answers.len());
}

#[test]
#[ignore = "takes minutes; make accuracy runs it"]
fn random_clips_of_a_sprite_that_stands_never_mislead() {
    assert_answered_and_never_wrong("A sprite that stands", still, 10);
}

#[test]
#[ignore = "takes minutes; make accuracy runs it"]
fn random_clips_of_a_sprite_that_moves_never_mislead() {
    assert_answered_and_never_wrong("A sprite or a camera that moves", moving, 2);
}

#[track_caller]
fn assert_answered(seeds: &[u64], make: fn(&mut Random) -> Scene) {
    let answers: Vec<Answer> = seeds.par_iter().map(|&seed| answer(seed, make)).collect();
    assert!(answers.iter().all(|answer| matches!(answer, Answer::Narrow | Answer::Wide)), "{seeds:?}: {answers:?}");
}

#[test]
fn the_first_few_clips_of_a_sprite_that_moves_are_all_answered() {
    assert_answered(&[0, 1, 2, 3], moving);
}

#[test]
fn poses_too_faint_to_see_one_by_one_are_counted_by_their_beat() {
    assert_answered(&[7009, 7014, 7021, 7026, 7045, 7065, 7067, 7070], still);
}

#[test]
fn a_faint_loop_is_timed_though_the_encoder_lets_it_in_by_degrees_or_on_keyframes() {
    assert_answered(&[7015, 7027, 7072], still);
}

#[test]
fn the_sidebands_of_a_torn_beat_are_not_counted_in_its_place() {
    assert_none_misleads(&[285, 394, 1125, 1135, 1163, 1225]);
}

#[test]
fn the_beat_overrules_poses_that_are_only_tears_or_an_encoder_s_half_steps() {
    assert_answered(&[7049, 7051, 7081], still);
}

#[test]
fn a_beat_that_may_be_its_own_alias_counts_nothing() {
    assert_none_misleads(&[78, 98, 7073]);
}

#[track_caller]
fn assert_none_misleads(seeds: &[u64]) {
    seeds.iter().for_each(|&seed| assert_ne!(answer(seed, still), Answer::Wrong, "seed {seed}"));
}

#[test]
fn poses_that_run_smoothly_into_each_other_are_not_read_two_as_one() {
    assert_none_misleads(&[1062, 1607, 2690, 2928]);
}

#[test]
fn poses_of_a_picture_and_a_half_are_neither_skipped_nor_taken_for_blends() {
    assert_eq!([1292, 1798].map(|seed| answer(seed, still)), [Answer::Narrow; 2]);
}

#[test]
fn a_noisy_tear_between_brief_poses_is_not_counted_as_one() {
    assert_none_misleads(&[2004, 3195]);
}

#[test]
fn a_corner_that_rests_for_a_pose_does_not_speak_for_its_sprite() {
    assert_none_misleads(&[1334, 1347, 2218, 3149]);
}

#[test]
fn two_uneven_holds_are_not_blamed_on_frames_that_the_loop_is_out_of_step_with() {
    assert_none_misleads(&[2528]);
}

#[test]
fn a_loop_whose_poses_are_not_read_is_not_taken_for_several_that_end_on_a_picture() {
    for seed in [2218, 2897] {
        let (scene, result) = analysed(seed, still);
        assert_not_wrong(&result["recordings"][0]["loop_ms"], scene.subject().game.loop_ms());
    }
}
