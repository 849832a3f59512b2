//! Games that do not tick or draw 60 times a second, and that nobody has said so of.

use crate::harness::*;
use crate::support::chain::{Game, Recorder};
use crate::support::random::Random;
use crate::support::trials::Trial;
use tickfit::{Analysis, Outcome, Verdict};

/// With the true period claimed, and then one that is 30% longer.
fn judged(trial: &Trial) -> Outcome {
    let (desk, truth) = (Desk::new(), trial.game.period_ms);
    desk.write("events.csv", trial.csv());
    Analysis::of(desk.path("events.csv")).ticks(&trial.ticks).claim_ms(truth).claim_ms(1.3 * truth).run().unwrap()
}

#[test]
fn no_display_or_slow_drawing_refutes_the_true_period() {
    let resetting = [30.0, 50.0, 75.0, 120.0, 144.0, 165.0, 240.0].map(|fps| (fps, true));
    for (render_fps, resets) in resetting.into_iter().chain([(20.0, false), (25.0, false)]) {
        let mut decided = 0;
        for seed in 0..20 {
            let mut random = Random::new(seed);
            let game = Game::new(random.between(18.0, 40.0), &[random.whole(8, 16).into()]);
            let game = Game { render_fps, resets, render_lead: random.between(0.0, 1.0), ..game };
            let trial = Trial::from_game(game, Recorder::new(random.between(15.0, 40.0)));
            let (outcome, truth) = (judged(&trial), trial.game.period_ms);
            let fits = outcome.period_ms().is_none_or(|period| period.contains(truth))
                || outcome.also_fits().iter().any(|other| other.period_ms.contains(truth));
            assert!(
                fits && outcome.verdicts()[0] != Verdict::Refuted,
                "{render_fps}, seed {seed}: {}",
                outcome.summary()
            );
            decided += usize::from(outcome.verdicts()[1] == Verdict::Refuted);
        }
        assert!(decided >= 15, "at {render_fps} only {decided} of 20 refute a period that is far too long");
    }
}

#[test]
fn the_display_that_would_explain_a_claim_is_named_until_the_rate_is_given() {
    // Four ticks of 24 ms are rounded up to eight frames at 75 Hz, which is 26.7 ms a tick.
    let game = Game { render_fps: 75.0, resets: true, ..Game::new(24.0, &[4.0]) };
    let desk = Desk::new();
    desk.write("events.csv", Trial::from_game(game, Recorder::new(30.0)).csv());
    let result = desk.analyze("events.csv --ticks 4 --claim 24 --claim 23");
    assert_eq!(verdicts(&result), ["undecided", "refuted"]);
    let reason = result["claims"][0]["reason"].as_str().unwrap();
    assert!(reason.starts_with("24 ms would look the same on a 75 Hz display, if the timer resets."), "{reason}");
    assert_eq!(result["also_fits"][0]["render_fps"], 75);
    for known in ["--render-fps 60", "--timer free-running"] {
        assert_eq!(verdicts(&desk.analyze(&format!("events.csv --ticks 4 --claim 24 {known}"))), ["refuted"]);
    }
}

#[test]
fn one_slip_among_counts_and_a_count_struck_out_change_no_verdict() {
    let desk = Desk::new();
    // 128 ticks of 24 ms are 184.3 frames.
    desk.write("slip.csv", "ticks,frames\n128,184\n128,185\n128,187\n128,184\n40,58\n");
    desk.write("struck.csv", "ticks;frames\n40;57\n#40;60\n40;58\n128;184\n");
    for file in ["slip.csv", "struck.csv"] {
        let result = desk.analyze(&format!("{file} --claim 24 --claim 25"));
        assert_brackets(&result["period_ms"], 24.0);
        assert!(verdicts(&result)[0] != "refuted" && verdicts(&result)[1] == "refuted", "{file}");
    }
}
