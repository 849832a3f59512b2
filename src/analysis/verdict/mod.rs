//! Judges claims, and says why.

mod advice;
mod measure;
mod model;
mod period;
mod phrases;
mod update;

use super::compare::Comparison;
use super::findings::Judgement;
use super::joint::Joint;
use super::measurement::Measurement;
use crate::base::values;
use crate::footage::timeline::ClockDoubt;
use crate::job::claim::{Assertion, Claim};
use crate::timing::Verdict;
use crate::timing::verdict::judge_bounds;

/// What a comparison finds is added to `comparisons`.
pub fn judge(claim: &Claim, all: &[Measurement], joint: &Joint, comparisons: &mut Vec<Comparison>) -> Judgement {
    let open = Judgement {
        name: claim.name.clone(),
        verdict: Verdict::Undecided,
        expect: claim.expect,
        reason: String::new(),
        period: None,
        measure: None,
        is_of_updates: matches!(claim.assertion, Assertion::Update { .. }),
        first_divergence: None,
        falls_at: None,
        drifts: Vec::new(),
    };
    let judged = match &claim.assertion {
        &Assertion::Period { period, tolerance } => {
            let judged = period::judge(open, period, tolerance, all, joint);
            let reason = match advice::claim_the_update(period, all).filter(|_| judged.verdict == Verdict::Undecided) {
                Some(instead) if joint.period.is_err() => instead,
                Some(besides) if joint.inferred => format!("{} {besides}", judged.reason),
                _ => judged.reason,
            };
            Judgement { reason, ..judged }
        }
        &Assertion::Update { period, tolerance } => update::judge(open, period, tolerance, all),
        &Assertion::Measure { of, value, tolerance } => measure::judge(open, of, value, tolerance, all),
        Assertion::Model(model) => model::judge(open, model.as_ref(), all),
        &Assertion::Comparison { original, port, ratio, tolerance, poses } => {
            let sides = [original, port].map(|at| Vec::from_iter(all[at].subjects().map(|each| each.found.clone())));
            let comparison = Comparison::new(sides);
            let (verdict, reason) = comparison.judge(ratio, tolerance, poses);
            comparisons.push(comparison);
            Judgement { verdict, reason, ..open }
        }
    };
    let rests_on = |at: usize| match claim.assertion {
        Assertion::Comparison { original, port, .. } => at == original || at == port,
        _ => true,
    };
    // With one other clock in mind, that a claim fits the file's own is no coincidence, and one that fits neither is out.
    let is_in_doubt = |doubt: &ClockDoubt| match (doubt.factor, &claim.assertion, &joint.period) {
        // The period's bounds allow for a range already, and nothing else does.
        (None, Assertion::Period { .. }, _) if doubt.range.is_some() => joint.inferred,
        (None, ..) => true,
        (Some(factor), &Assertion::Period { period, tolerance }, Ok(survivors)) if !joint.inferred => {
            judged.verdict == Verdict::Refuted
                && judge_bounds(survivors.scaled(factor), period.0, tolerance.0) != Verdict::Refuted
        }
        _ => judged.verdict == Verdict::Refuted || doubt.range.is_some(),
    };
    match (0..all.len()).find(|&at| rests_on(at) && all[at].found.doubt.as_ref().is_some_and(is_in_doubt)) {
        Some(at) if judged.verdict != Verdict::Undecided => Judgement {
            verdict: Verdict::Undecided,
            reason: format!(
                "By the file's own times it would be {}, but those{} are in doubt. Give the true rate with --fps.",
                values::word(judged.verdict),
                phrases::in_recording(all, at)
            ),
            first_divergence: None,
            falls_at: None,
            ..judged
        },
        _ => judged,
    }
}
