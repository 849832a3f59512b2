//! `--quick`.

use crate::harness::*;
use crate::support::chain::{Game, Recorder, Upset};
use crate::support::scene::{Scene, Sprite};

fn minutes_of(game: Game) -> Desk {
    Desk::with(&Scene { recorder: Recorder::new(90.0), ..scene_of(game) })
}

#[test]
fn it_reads_a_part_and_samples_the_rest_and_says_so_where_they_decide() {
    let desk = minutes_of(Game::new(PERIOD_MS, &[6.0]));
    for claims in ["--claim 24 --claim 25", "--steady"] {
        let result = desk.analyze(&format!("clip.mp4 --ticks 6 --quick {claims}"));
        assert_brackets(&result["period_ms"], PERIOD_MS);
        assert!(verdicts(&result).is_empty() || verdicts(&result) == ["confirmed", "refuted"]);
        assert_mentions(&result["recordings"][0]["frames"].to_string(), 38.0 * 60.0, 9.0);
        assert!(verdicts(&result).is_empty() || result["claims"][0]["reason"].to_string().contains("rests on 42%"));
        assert!(result["remarks"].to_string().contains("38 s of 90 s were read"), "{}", result["remarks"]);
    }
    // No part can tell these from the truth, so it reads all.
    assert_eq!(desk.analyze("clip.mp4 --quick --claim 24")["recordings"][0]["frames"], 90 * 60);
}

#[test]
fn parts_that_disagree_decide_nothing() {
    let desk = minutes_of(Game { upsets: vec![(45_000.0, Upset::Slowdown(1.2))], ..Game::new(PERIOD_MS, &[6.0]) });
    let result = desk.analyze("clip.mp4 --ticks 6 --quick --claim 24");
    assert_eq!(verdicts(&result), ["undecided"]);
    assert!(result["no_period"].to_string().contains("speed changes"));
}

#[test]
fn a_change_of_speed_between_the_part_and_the_ends_is_not_confirmed_unread() {
    let upsets = vec![(15_000.0, Upset::Slowdown(0.8)), (32_000.0, Upset::Slowdown(1.0))];
    let result =
        minutes_of(Game { upsets, ..Game::new(PERIOD_MS, &[6.0]) }).analyze("clip.mp4 --ticks 6 --quick --claim 24");
    assert_eq!(result["recordings"][0]["frames"], 90 * 60);
}

#[test]
fn a_part_starts_just_after_a_keyframe() {
    let result = minutes_of(Game::new(PERIOD_MS, &[6.0])).analyze("clip.mp4 --ticks 6 --quick --claim 25");
    let remarks = result["remarks"].to_string();
    for start in figures(remarks.split_once("the part from").unwrap().1).into_iter().take(1) {
        // There is one every 100 pictures, and a seek aims half a second early.
        assert!((0.49..0.61).contains(&(start % (100.0 / 60.0))), "{remarks}");
    }
}

#[test]
fn a_sprite_that_has_moved_by_the_second_part_is_found_again() {
    let at =
        |period_ms, left, shown| Sprite { shown: vec![shown], ..Sprite::new(Game::new(period_ms, &[6.0]), left, 30) };
    let desk = Desk::with(&Scene::new([128, 96], 90.0, vec![at(PERIOD_MS, 8, 0.0..45.0), at(29.0, 80, 45.0..90.0)]));
    let result = desk.analyze("clip.mp4 --ticks 6 --quick --claim 24");
    assert_eq!((verdicts(&result), &result["recordings"][0]["frames"]), (vec!["undecided"], &(90 * 60).into()));
}
