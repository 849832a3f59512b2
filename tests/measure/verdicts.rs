//! What a verdict on a period says for itself: where the claim fell, and which slip would explain it.

use crate::harness::*;
use crate::support::chain::{FRAME_MS, Game, Recorder, Upset};
use crate::support::encode::encode;
use crate::support::trials::Trial;
use serde_json::Value;

/// A desk with `seconds` of a game's changes as events.csv.
fn desk_of(game: Game, seconds: f64) -> Desk {
    let desk = Desk::new();
    desk.write("events.csv", Trial::from_game(game, Recorder::new(seconds)).csv());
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
    desk.write("short.csv", Trial::from_game(Game::new(PERIOD_MS, &[6.0]), Recorder::new(1.0)).csv());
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

#[test]
fn a_clock_in_doubt_holds_back_only_the_refutations_that_rest_on_it() {
    // The GIF was recorded at 60 FPS, and says 50.
    let desk = desk_of(Game::new(PERIOD_MS, &[6.0]), 20.0);
    encode(&plain_scene(), &desk.path("clip.gif"), "-vf setpts=N/50/TB -r 50");
    desk.write("slow.csv", Trial::from_game(Game::new(2.0 * PERIOD_MS, &[6.0]), Recorder::new(20.0)).csv());
    let recordings = ["clip.gif", "events.csv", "slow.csv"].map(|path| format!("path = '{path}'"));
    let claims = [(0, 1, 1.0), (1, 0, 1.0), (1, 2, 1.0), (1, 0, 1.2)].map(|(original, port, ratio)| {
        let [original, port] = [original, port].map(|at: usize| &recordings[at]["path = ".len()..]);
        format!("compare = {{ original = {original}, port = {port} }}\nratio = {ratio}\ntolerance = 0.05")
    });
    let result = judged(&desk, &recordings.join("\n[[recording]]\n"), &claims.each_ref().map(String::as_str));
    assert_eq!(verdicts(&result), ["undecided", "undecided", "refuted", "confirmed"]);
}

#[test]
fn one_recording_that_refutes_a_model_is_enough_and_one_that_cannot_tell_takes_nothing_away() {
    let calls = |steps| Game { steps, ..Game::new(1000.0 / 15.0, &[1.0]) };
    let desk = desk_of(calls(12), 6.0);
    desk.write("brief.csv", Trial::from_game(calls(12), Recorder::new(0.7)).csv());
    desk.write("slow.csv", Trial::from_game(calls(23), Recorder::new(6.0)).csv());
    let model = ["model = { engine = 'ff8', frames = 12, loop = true }"];
    let beside = |first: &str| judged(&desk, &format!("path = '{first}'\n[[recording]]\npath = 'events.csv'"), &model);
    assert_eq!(verdicts(&judged(&desk, "path = 'brief.csv'", &model)), ["undecided"]);
    assert_eq!(verdicts(&beside("brief.csv")), ["confirmed"]);
    let result = beside("slow.csv");
    let reason = reasons(&result)[0].to_lowercase();
    assert!(reason.contains("in slow.csv") && reason.matches("slow").count() == 2, "{reason}");
    assert!(!reason.contains("haste"), "{reason}");
}

#[test]
fn the_change_at_which_a_claim_falls_is_predicted_where_that_claim_puts_it() {
    let desk = desk_of(Game::new(PERIOD_MS, &[6.0]), 20.0);
    let result = desk.analyze("events.csv --ticks 6 --claim 25");
    let changes = list(&result["recordings"][0]["changes"]);
    let (before, after) = reasons(&result)[0].split_once("it came on frame").unwrap();
    let (due, came) = (*figures(before).last().unwrap(), figures(after)[0]);
    let holds = changes.iter().position(|change| change["frame"] == came).unwrap() as f64;
    // The first change may have been due up to a few frames before it was seen.
    let lead = changes[0]["frame"].as_f64().unwrap() + holds * 150.0 / FRAME_MS - due;
    assert!((0.0..4.0).contains(&lead) && due > came, "{}", reasons(&result)[0]);
}

#[test]
fn a_change_of_speed_is_placed_and_each_side_is_given_its_own_period() {
    let desk = desk_of(Game { upsets: vec![(12_000.0, Upset::Slowdown(1.25))], ..Game::new(PERIOD_MS, &[6.0]) }, 30.0);
    let result = desk.analyze("events.csv --ticks 6");
    let [at, low, high, later_low, later_high] = figures(result["no_period"].as_str().unwrap())[..] else {
        panic!("{}", result["no_period"])
    };
    assert!((at - 12.0).abs() < 0.5, "{at}");
    assert!((low..high).contains(&PERIOD_MS) && (later_low..later_high).contains(&30.0), "{}", result["no_period"]);
}
