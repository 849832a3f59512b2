//! A claimed update rate against every recording that shows one.

use super::phrases::in_recording;
use crate::analysis::findings::Judgement;
use crate::analysis::measurement::Measurement;
use crate::base::{Millis, text};
use crate::fit::updates::{Updates, shorter};
use crate::timing::verdict::judge_bounds;
use crate::timing::{Drift, Verdict};

pub fn judge(mut judged: Judgement, period: Millis, tolerance: Millis, all: &[Measurement]) -> Judgement {
    let of = |at: usize| Some((at, all[at].found.updates()?));
    let mut each = Vec::from_iter(
        (0..all.len()).filter_map(of).map(|(at, updates)| (at, updates, verdict(updates, period, tolerance, &all[at]))),
    );
    // One recording that refutes it is enough; one that cannot tell takes nothing from one that can.
    each.sort_by_key(|(.., (verdict, _))| {
        [Verdict::Refuted, Verdict::Confirmed, Verdict::Undecided].iter().position(|each| each == verdict)
    });
    let Some((at, _, (verdict, reason))) = each.first() else {
        let why = all.iter().find_map(|each| each.found.updates.as_ref()?.as_ref().err());
        judged.reason = format!(
            "There is no update rate to hold it against: {}.",
            why.map_or("a CSV has no pictures", |why| why.explained())
        );
        return judged;
    };
    (judged.verdict, judged.reason) = (*verdict, format!("{reason}{}.", in_recording(all, *at)));
    let drift = |&(recording, updates, (verdict, _)): &(usize, &Updates, (Verdict, String))| {
        let drift = updates.fit.drift(period);
        Drift { recording, departure: drift.departure.filter(|_| verdict == Verdict::Refuted), ..drift }
    };
    judged.drifts = each.iter().map(drift).collect();
    judged.first_divergence = judged.drifts[0].departure.map(|change| judged.drifts[0].points[change].0);
    judged
}

fn verdict(updates: &Updates, period: Millis, tolerance: Millis, of: &Measurement) -> (Verdict, String) {
    let (claim, seen) = (text::millis(period), text::bounds(updates.period));
    let parts = (updates.period.estimate / period.0).round().max(2.0);
    // A tick may change nothing.
    let is_a_part = shorter::could_draw(period, &updates.observation.changes, Millis(updates.period.estimate))
        || period.0 <= 1.01 * of.found.frame.0
        || judge_bounds(updates.period.scaled(1.0 / parts), period.0, tolerance.0) != Verdict::Refuted;
    match judge_bounds(updates.period, period.0, tolerance.0) {
        Verdict::Refuted if is_a_part && (updates.has_faster_part || !updates.is_whole_scene) => (
            Verdict::Undecided,
            format!(
                "What was measured moves every {seen} ms, but the rest of the game may be faster. Record a scene in which the camera turns or scrolls"
            ),
        ),
        Verdict::Refuted => (Verdict::Refuted, format!("A new picture comes every {seen} ms, not every {claim}")),
        Verdict::Confirmed => {
            (Verdict::Confirmed, format!("A new picture comes every {seen} ms, which agrees with {claim}"))
        }
        Verdict::Undecided => (
            Verdict::Undecided,
            format!(
                "{claim} is not ruled out, but nor is anything else from {seen} ms. Record for longer, with more movement"
            ),
        ),
    }
}
