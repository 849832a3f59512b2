//! The simulator is the yardstick for everything else, so it is held against arithmetic done by hand.

use crate::support::chain::{FRAME_MS, Game, Recorder, Upset, changes};

fn change_frames(game: &Game, recorder: &Recorder) -> Vec<usize> {
    changes(&recorder.film(game)).iter().map(|change| change.frame).collect()
}

/// 96 ms a step, which is 5.76 frames, from time 0.
fn game() -> Game {
    Game { start_ms: 0.0, render_lead: 0.0, ..Game::new(24.0, &[4.0]) }
}

#[test]
fn a_free_running_timer_carries_its_remainder_and_one_that_resets_does_not() {
    assert_eq!(change_frames(&game(), &Recorder::new(0.65)), [6, 12, 18, 24, 29, 35]);
    assert_eq!(change_frames(&Game { resets: true, ..game() }, &Recorder::new(0.65)), [6, 12, 18, 24, 30, 36]);
}

#[test]
fn upsets_move_only_the_changes_after_them() {
    let upset = |upset| change_frames(&Game { upsets: vec![(240.0, upset)], ..game() }, &Recorder::new(0.65));
    assert_eq!(upset(Upset::Pause(10.0 * FRAME_MS)), [6, 12, 28, 34]);
    assert_eq!(upset(Upset::Restart), [6, 12, 15, 21, 26, 32, 38]);
    assert_eq!(upset(Upset::Slowdown(2.0)), [6, 12, 21, 32]);
}

#[test]
fn an_animation_played_once_keeps_its_last_pose() {
    assert_eq!(change_frames(&Game { looping: false, ..game() }, &Recorder::new(2.0)), [6, 12, 18]);
}

#[test]
fn a_missing_picture_widens_a_window_but_a_repeated_one_makes_it_late() {
    let late = |recorder: Recorder| {
        let seen = changes(&recorder.film(&game()));
        assert!(seen.iter().all(|change| change.time_ms + 1e-3 >= 96.0 * change.step as f64));
        seen.iter().filter(|change| change.after_ms > 96.0 * change.step as f64 + 1e-3).count()
    };
    assert_eq!(late(Recorder { missing: 0.05, ..Recorder::new(100.0) }), 0);
    assert!((25..80).contains(&late(Recorder { repeated: 0.05, ..Recorder::new(100.0) })));
    assert!((5600..5800).contains(&Recorder { missing: 0.05, ..Recorder::new(100.0) }.film(&game()).len()));
}
