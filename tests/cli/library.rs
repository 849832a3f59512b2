//! The library, as a port's own tests would use it.

use crate::sandbox::project;
use tickfit::{Analysis, Verdict};

#[test]
fn a_recording_is_judged_with_the_options_given() {
    let analysis = Analysis::of(project("recordings/doom-armor/armor.mp4")).region(180, 264, 66, 43).ticks(&[6.0, 7.0]);
    let outcome = analysis.free_running().render_fps(60.0).claim_ms(1000.0 / 35.0).claim_ms(30.0).run().unwrap();
    assert_eq!(outcome.verdicts(), [Verdict::Confirmed, Verdict::Refuted], "{}", outcome.summary());
}

#[test]
fn fps_overrules_a_file_s_own_rate() {
    let outcome = Analysis::of(project("recordings/ragnarok-counts/counts.csv")).fps(30.0).run().unwrap();
    assert!(outcome.period_ms().unwrap().contains(48.0));
}

#[test]
fn a_bad_value_is_an_error_from_run_and_not_a_panic() {
    let counts = || Analysis::of(project("recordings/ragnarok-counts"));
    for (analysis, method) in
        [(counts().ticks(&[]), "ticks"), (counts().claim_ms(f64::NAN), "claim_ms"), (counts().fps(0.0), "fps")]
    {
        assert!(analysis.run().unwrap_err().to_string().contains(method));
    }
}
