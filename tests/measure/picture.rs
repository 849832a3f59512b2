//! Trouble in the picture, with the region and the ticks given.

use crate::harness::*;
use crate::support::art::Look;
use crate::support::chain::Game;
use crate::support::encode::{H264, encode};
use crate::support::scene::{Join, Scene, Sprite};

fn looking(look: Look) -> Scene {
    let mut scene = plain_scene();
    scene.subject_mut().look = look;
    scene
}

fn measures_encoded(scene: &Scene, options: &str, standard: Standard) {
    let desk = Desk::new();
    encode(scene, &desk.path("clip.mp4"), &format!("{H264} {options}"));
    desk.measures("clip.mp4", scene, standard);
}

#[test]
fn a_clean_clip_is_measured_without_warnings() {
    let result = measures(&plain_scene(), CLEAN);
    assert!(list(&result["recordings"][0]["warnings"]).is_empty(), "{}", result["recordings"][0]["warnings"]);
    assert_brackets(&result["recordings"][0]["loop_ms"], 4.0 * 6.0 * PERIOD_MS);
}

#[test]
fn keyframe_pulses_are_not_changes() {
    let scene = Scene { grain: 6, ..scene_of(Game::new(PERIOD_MS, &[26.0])) };
    // A dozen changes cannot rule out a timer that resets.
    let width = ROUGH.width + reset_allowance(&scene.changes_of(scene.subject()));
    measures_encoded(&scene, "-crf 34 -g 30", Standard { width, slack: 2, ..ROUGH });
}

#[test]
fn keyframes_that_recur_with_the_loop_are_not_poses() {
    // A loop of 4 × 11 × 25 ms is 66 frames, so each keyframe falls at the same point of the same pose.
    let scene = Scene { grain: 4, ..scene_of(Game::new(25.0, &[11.0])) };
    let width = ROUGH.width + reset_allowance(&scene.changes_of(scene.subject()));
    measures_encoded(&scene, "-crf 32 -g 66 -sc_threshold 0", Standard { width, ..BLURRED });
}

#[test]
fn keyframes_that_drift_slowly_through_one_pose_do_not_split_it() {
    // Five keyframes take 225 frames, and the loop 230.4.
    for (look, grain) in [(Look::Creature, 0), (Look::Hue, 5), (Look::Floor, 5)] {
        let mut scene = Scene { grain, ..scene_of(Game::new(PERIOD_MS, &[40.0])) };
        (scene.recorder.seconds, scene.subject_mut().look) = (20.0, look);
        measures_encoded(&scene, "-crf 32 -g 45", Standard { slack: 2, ..ROUGH });
    }
}

#[test]
fn an_encoder_sharpening_a_long_hold_adds_no_poses() {
    let mut scene = scene_of(Game::new(PERIOD_MS, &[40.0]));
    scene.recorder.seconds = 16.0;
    measures_encoded(&scene, "-crf 30 -maxrate 30k -bufsize 10k -mbtree 0", Standard { slack: 2, ..ROUGH });
}

#[test]
fn grain_is_not_change() {
    measures(&Scene { grain: 14, ..plain_scene() }, CLEAN);
}

#[test]
fn faint_changes_are_seen() {
    measures(&looking(Look::Faint), BLURRED);
}

#[test]
fn a_change_of_18_pixels_is_seen_in_a_loose_region() {
    let mut scene = looking(Look::Blink);
    scene.subject_mut().region = [61, 43, 6, 3];
    scene.subject_mut().game.steps = 2;
    assert_measured(&Desk::with(&scene).analyze("clip.mp4 --region 40,20,48,48 --ticks 6"), &scene, CLEAN);
}

#[test]
fn a_change_of_hue_alone_is_seen() {
    measures(&looking(Look::Hue), CLEAN);
}

#[test]
fn ground_sliding_behind_the_sprite_is_not_its_clock() {
    measures(&Scene { scroll: 11.0, ..plain_scene() }, CLEAN);
}

#[test]
fn water_rippling_behind_the_sprite_is_not_its_clock() {
    let mut scene = plain_scene();
    let water = Sprite::new(Game { steps: 6, ..Game::new(50.0, &[1.0]) }, 0, 0);
    scene.sprites.insert(0, Sprite { region: [0, 0, 128, 96], look: Look::Faint, ..water });
    measures(&scene, CLEAN);
}

#[test]
fn a_cursor_crossing_the_region_is_not_a_change() {
    measures(&Scene { cursor: true, ..plain_scene() }, CLEAN);
}

#[test]
fn a_light_that_blinks_at_random_behind_the_sprite_is_not_a_pose() {
    // It shows for the last two ticks of one pose, after one loop of 24 ticks or two, in no fixed order.
    let loops = [1.0, 2.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0, 2.0, 1.0, 1.0, 1.0, 2.0, 2.0, 1.0, 2.0, 2.0];
    let ticks = loops.map(|loops| [24.0 * loops - 2.0, 2.0]).concat();
    let mut scene = plain_scene();
    scene.recorder.seconds = 14.0;
    let game = Game { steps: 34, start_ms: scene.subject().game.start_ms, ..Game::new(PERIOD_MS, &ticks) };
    scene.sprites.insert(0, Sprite { look: Look::Blink, region: [51, 37, 16, 16], ..Sprite::new(game, 0, 0) });
    measures(&scene, CLEAN);
}

#[test]
fn a_blended_picture_is_part_of_one_change() {
    measures(&Scene { join: Join::Blended, ..plain_scene() }, BLURRED);
}

#[test]
fn a_torn_picture_is_part_of_one_change() {
    measures(&Scene { join: Join::Torn, ..plain_scene() }, BLURRED);
}

#[test]
fn holds_of_under_two_pictures_are_all_counted() {
    for (steps, period_ms) in [(8, 29.0), (6, 26.3)] {
        let mut scene = scene_of(Game { steps, ..Game::new(period_ms, &[1.0]) });
        scene.subject_mut().look = Look::Hue;
        measures_encoded(&scene, "-crf 28", BLURRED);
    }
}

#[test]
fn torn_pictures_between_brief_holds_are_not_poses() {
    for (steps, period_ms) in [(5, 39.85), (3, 41.6), (3, 34.32)] {
        let sprite = Sprite {
            look: Look::Hue,
            region: [40, 30, 42, 42],
            ..Sprite::new(Game { steps, ..Game::new(period_ms, &[1.0]) }, 0, 0)
        };
        let scene = Scene { join: Join::Torn, ..Scene::new([128, 96], 10.0, vec![sprite]) };
        assert_not_wrong(
            &Desk::with(&scene).analyze(&format!("clip.mp4 {}", guidance(&scene)))["period_ms"],
            period_ms,
        );
    }
}

#[test]
fn a_b_c_b_has_three_pictures_and_four_steps() {
    let mut scene = plain_scene();
    scene.subject_mut().order = vec![0, 1, 2, 1];
    let recording = &measures(&scene, CLEAN)["recordings"][0];
    let poses: std::collections::HashSet<_> = list(&recording["changes"]).iter().map(|it| &it["pose"]).collect();
    assert_eq!(poses.len(), 3);
    assert_brackets(&recording["loop_ms"], scene.subject().game.loop_ms());
}

#[test]
fn a_loop_of_255_poses_is_measured() {
    let mut scene = scene_of(Game { steps: 255, ..Game::new(PERIOD_MS, &[2.0]) });
    scene.subject_mut().look = Look::Lamps;
    scene.recorder.seconds = 27.0;
    assert_brackets(&measures(&scene, CLEAN)["recordings"][0]["loop_ms"], scene.subject().game.loop_ms());
}

#[test]
fn an_animation_that_never_repeats_is_measured() {
    let game = Game { steps: 20, looping: false, start_ms: 1500.0, ..Game::new(PERIOD_MS, &[10.0]) };
    let scene = scene_of(game);
    // No pose is seen twice, so each may be lasting a fixed number of frames.
    let width = CLEAN.width + reset_allowance(&scene.changes_of(scene.subject()));
    assert!(measures(&scene, Standard { width, ..CLEAN })["recordings"][0]["loop_ms"].is_null());
}
