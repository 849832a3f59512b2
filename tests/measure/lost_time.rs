//! Games that freeze and lag: the period is that of the time between, and what was lost is reported.

use crate::harness::*;
use crate::support::chain::{FRAME_MS, Game, Recorder, Shot, Upset, changes, events_csv};
use crate::support::random::Random;
use crate::support::trials::Trial;

const FREEZES_MS: [f64; 5] = [2_050.0, 5_300.0, 9_100.0, 12_700.0, 16_400.0];

/// Twenty seconds of a 60 Hz game that freezes for `frames` at each of `FREEZES_MS`.
fn freezing(frames: f64) -> Desk {
    let upsets = FREEZES_MS.map(|at| (at, Upset::Pause(frames * FRAME_MS))).to_vec();
    let desk = Desk::new();
    desk.write("a.csv", Trial::from_game(Game { upsets, ..Game::new(FRAME_MS, &[8.0]) }, Recorder::new(20.0)).csv());
    desk
}

#[test]
fn each_freeze_is_reported_with_its_place_and_its_length() {
    for frames in [2.0, 3.0, 40.0] {
        let result = freezing(frames).analyze("a.csv --ticks 8 --timer free-running --claim 60Hz");
        assert_brackets(&result["period_ms"], FRAME_MS);
        let recording = &result["recordings"][0];
        assert!((recording["lost_ms"].as_f64().unwrap() - 5.0 * frames * FRAME_MS).abs() < 1.0, "{recording}");
        assert_eq!(list(&recording["set_aside"]).len(), FREEZES_MS.len());
        for (span, at) in list(&recording["set_aside"]).iter().zip(FREEZES_MS) {
            let [from, to, lost] = ["from_ms", "to_ms", "lost_ms"].map(|key| span[key].as_f64().unwrap());
            assert!(from - FRAME_MS <= at && at <= to && (lost - frames * FRAME_MS).abs() < 1.0, "{span} for {at}");
        }
    }
}

#[test]
fn the_summary_and_the_plot_show_the_lost_frames() {
    let desk = freezing(3.0);
    let summary = desk.stdout("analyze a.csv --ticks 8 --claim 60Hz --out report");
    assert!(summary.contains("5 times, and lost 250 ms in all: 3 frames at 1.9"), "{summary}");
    let plot = String::from_utf8(desk.read("report/divergence.svg")).unwrap();
    assert_eq!((plot.matches("\n+3\n").count(), plot.matches("frames lost").count()), (5, 1));
}

#[test]
fn a_steady_game_loses_nothing_and_steady_narrows_its_bounds_and_says_so() {
    let desk = Desk::new();
    desk.write("a.csv", Trial::from_game(Game::new(PERIOD_MS, &[6.0]), Recorder::new(20.0)).csv());
    let [plain, steady] = ["", "--steady"].map(|option| desk.analyze(&format!("a.csv --ticks 6 {option}")));
    assert_eq!(plain["recordings"][0]["lost_ms"], 0.0);
    let [outer, inner] = [&plain, &steady].map(|result| assert_brackets(&result["period_ms"], PERIOD_MS));
    assert!(outer[0] < inner[0] && inner[1] < outer[1]);
    assert_eq!([&plain, &steady].map(|result| result["remarks"].to_string().contains("--steady")), [false, true]);
}

#[test]
fn a_recorder_that_closes_the_gaps_of_lost_pictures_is_warned_of() {
    let kept = Recorder { missing: 0.05, ..Recorder::new(25.0) }.film(&Game::new(PERIOD_MS, &[4.0]));
    let closed_up =
        Vec::from_iter(kept.iter().zip(0..).map(|(shot, nth)| Shot { time_ms: f64::from(nth) * FRAME_MS, ..*shot }));
    let desk = Desk::new();
    desk.write("a.csv", events_csv(&changes(&closed_up), 4));
    let result = desk.analyze("a.csv --ticks 4");
    assert_not_wrong(&result["period_ms"], PERIOD_MS);
    assert!(result["recordings"][0]["warnings"].to_string().contains("lost pictures"));
}

#[test]
fn counts_allow_for_a_game_that_draws_at_30() {
    let desk = Desk::new();
    for seed in 0..20 {
        let game = Game { render_fps: 30.0, ..Game::new(Random::new(seed).between(20.0, 40.0), &[6.0]) };
        let seen = changes(&Recorder::new(2.0).film(&game));
        desk.write("a.csv", format!("ticks,frames\n6,{}\n", seen[2].frame - seen[1].frame));
        assert_brackets(&desk.analyze("a.csv --render-fps 30")["period_ms"], game.period_ms);
    }
}
