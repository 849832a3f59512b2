//! What a verdict on a period says for itself: where the claim fell, and which slip would explain it.

use crate::harness::*;
use crate::support::chain::{Game, Recorder};
use crate::support::trials::Trial;
use serde_json::Value;

/// A desk with `seconds` of a game's changes as events.csv.
fn desk_of(game: Game, seconds: f64) -> Desk {
    let desk = Desk::new();
    desk.write("events.csv", Trial::of(game, Recorder::new(seconds)).csv());
    desk
}

/// Judges each claim, given as the keys of a capture.toml.
fn judged(desk: &Desk, recording: &str, claims: &[&str]) -> Value {
    let claims: String = claims.iter().map(|claim| format!("[[claim]]\n{claim}\n")).collect();
    desk.write("capture.toml", format!("[[recording]]\n{recording}\n{claims}"));
    desk.analyze(".")
}

fn reasons(result: &Value) -> Vec<&str> {
    list(&result["claims"]).iter().map(|claim| claim["reason"].as_str().unwrap()).collect()
}

fn elimination_plot(desk: &Desk, words: &str) -> String {
    desk.stdout(&format!("analyze {words} --out report"));
    String::from_utf8(desk.read("report/elimination.svg")).unwrap()
}

#[test]
fn a_claim_that_is_off_by_a_usual_factor_is_told_which() {
    let desk = desk_of(Game::new(PERIOD_MS, &[6.0]), 400.0);
    let result = desk.analyze("events.csv --ticks 6 --claim 12 --claim 48 --claim 20 --claim 24.024 --claim 31");
    assert_eq!(verdicts(&result), ["refuted"; 5]);
    let slips = ["2 times it would fit", "1/2 of it would fit", "6/5 of it would fit", "off by 1000/1001"];
    for (at, reason) in reasons(&result).iter().enumerate() {
        assert_eq!(slips.map(|slip| reason.contains(slip)), [0, 1, 2, 3].map(|own| own == at), "{reason}");
    }
}

#[test]
fn an_interval_so_wide_that_some_factor_must_fit_suggests_none() {
    let desk = Desk::new();
    desk.write("counts.csv", "ticks,frames\n6,9\n");
    let result = desk.analyze("counts.csv --claim 12");
    assert_eq!(verdicts(&result), ["refuted"]);
    assert!(!reasons(&result)[0].contains("would fit"), "{result}");
}

#[test]
fn a_confirmation_says_how_much_it_owes_to_the_tolerance() {
    let desk = desk_of(Game::new(PERIOD_MS, &[6.0]), 120.0);
    let claims = ["period_ms = 24", "period_ms = 24.1\ntolerance_ms = 0.15", "period_ms = 25\ntolerance_ms = 2"];
    let result = judged(&desk, "path = 'events.csv'\nticks = 6", &claims);
    assert_eq!(verdicts(&result), ["confirmed"; 3]);
    let openings = ["24 ms fits", "A period within 0.15 ms of 24.1 ms fits", "Every period that fits is within 2 ms"];
    for (reason, opening) in reasons(&result).iter().zip(openings) {
        assert!(reason.starts_with(opening), "{reason}");
    }
}

#[test]
fn counts_refute_a_claim_at_the_first_hold_that_its_tolerance_cannot_reach() {
    // These allow 20.8 to 29.2 ms, then 23.3 to 24.2, then 23.96 to 24.22.
    let desk = Desk::new();
    desk.write("counts.csv", "ticks,frames\n4,6\n40,57\n128,185\n");
    let claims = ["period_ms = 25", "period_ms = 23\ntolerance_ms = 0.5", "period_ms = 29\ntolerance_ms = 0.5"];
    let result = judged(&desk, "path = 'counts.csv'", &claims);
    let holds = ["60 frames at 40 ticks; 57 were", "176.6 frames at 128 ticks; 185 were", "69.6 frames at 40 ticks"];
    for (reason, hold) in reasons(&result).iter().zip(holds) {
        assert!(reason.contains(hold), "{reason}");
    }
    assert!(elimination_plot(&desk, "counts.csv --claim 25").contains("falls at hold 2"));
}

#[test]
fn the_plot_and_the_reason_agree_on_the_change_at_which_a_claim_falls() {
    let desk = desk_of(Game::new(PERIOD_MS, &[6.0]), 20.0);
    let result = desk.analyze("events.csv --ticks 6 --claim 25");
    let frame = figures(reasons(&result)[0].split_once("it came on frame").unwrap().1)[0];
    let nth = 1 + list(&result["recordings"][0]["changes"]).iter().position(|change| change["frame"] == frame).unwrap();
    // 25 ms falls behind by 6 ms a change, and a change may be a few frames off.
    assert!((4..16).contains(&nth), "{nth}");
    let plot = elimination_plot(&desk, "events.csv --ticks 6 --claim 25");
    assert!(plot.contains(&format!("falls at change {nth}")));
}

#[test]
fn with_several_recordings_the_reason_names_the_one_that_refutes() {
    let desk = desk_of(Game::new(PERIOD_MS, &[6.0]), 20.0);
    desk.write("short.csv", Trial::of(Game::new(PERIOD_MS, &[6.0]), Recorder::new(1.0)).csv());
    let (alone, both) = ("events.csv --ticks 6 --claim 24.3", "short.csv events.csv --ticks 6 --claim 24.3");
    assert!(reasons(&desk.analyze(both))[0].contains(" in events.csv"));
    assert!(!reasons(&desk.analyze(alone))[0].contains("events.csv"));
}

#[test]
fn whole_ticks_refute_only_what_no_period_within_the_tolerance_divides() {
    // Of 144 ms, a fifth is 28.8 and a sixth 24.
    let desk = desk_of(Game::new(PERIOD_MS, &[6.0]), 60.0);
    let claims = ["26.5\ntolerance_ms = 0.5", "24.8\ntolerance_ms = 1", "28\ntolerance_ms = 1"]
        .map(|it| format!("period_ms = {it}"));
    let result = judged(&desk, "path = 'events.csv'\nwhole_ticks = true", &claims.each_ref().map(String::as_str));
    assert_eq!(verdicts(&result), ["refuted", "undecided", "undecided"]);
    assert!(reasons(&result)[0].contains("5.43 ticks a pose"), "{result}");
}
