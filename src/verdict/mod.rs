//! Judges claims, and says why.

mod model;
mod period;

use crate::analysis::{Examined, Joint};
use crate::findings::{Judgement, Verdict};
use crate::job::{Claim, Subject};
use crate::time::Bounds;
use crate::{compare, plan};

/// Survivors this close to a claim confirm it.
const CLOSE_ENOUGH: f64 = 0.01;

pub fn judge(claim: &Claim, all: &[Examined], joint: &Joint) -> Judgement {
    let open = Judgement {
        name: claim.name.clone(),
        verdict: Verdict::Undecided,
        expect: claim.expect,
        reason: String::new(),
        period: None,
        first_divergence: None,
        falls_at: None,
        drifts: Vec::new(),
    };
    match &claim.subject {
        &Subject::Period { period, tolerance } => period::judge(open, period, tolerance, all, joint),
        Subject::Model(model) => model::judge(open, model.as_ref(), all),
        &Subject::Comparison { original, port, ratio, tolerance } => {
            let (verdict, reason) = compare::judge(&all[original].found, &all[port].found, ratio, tolerance);
            Judgement { verdict, reason, ..open }
        }
    }
}

/// How far from `claim` the survivors may lie and still confirm it.
pub fn reach(claim: f64, tolerance: f64) -> f64 {
    tolerance.max(CLOSE_ENOUGH * claim)
}

/// The rule for any claimed quantity.
pub fn of_bounds(found: Bounds, claim: f64, tolerance: f64) -> Verdict {
    let reach = reach(claim, tolerance);
    if found.high < claim - tolerance || found.low > claim + tolerance {
        Verdict::Refuted
    } else if claim - reach <= found.low && found.high <= claim + reach {
        Verdict::Confirmed
    } else {
        Verdict::Undecided
    }
}

/// The recording that would separate `period` from its nearest rival that would not confirm it.
fn advice(period: crate::time::Millis, rival_is_longer: bool, like: &Examined) -> String {
    let rival = period * if rival_is_longer { 1.0 + CLOSE_ENOUGH } else { 1.0 - CLOSE_ENOUGH };
    plan::advice(period, rival, like.rate(), like.assumptions.render)
}

/// Names the recording where there are several.
fn in_recording(all: &[Examined], at: usize) -> String {
    if all.len() == 1 { String::new() } else { format!(" in {}", all[at].found.recording.name) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_needs_a_survivor_within_its_tolerance_and_none_beyond_its_reach() {
        let narrow = Bounds::new(1.040, 1.043, 1.0417);
        assert_eq!(of_bounds(narrow, 25.0 / 24.0, 0.0), Verdict::Confirmed);
        assert_eq!(of_bounds(narrow, 1.039, 0.0), Verdict::Refuted);
        assert_eq!(of_bounds(narrow, 1.0, 0.03), Verdict::Refuted);
        assert_eq!(of_bounds(narrow, 1.0, 0.041), Verdict::Undecided);
        assert_eq!(of_bounds(narrow, 1.0, 0.05), Verdict::Confirmed);
        assert_eq!(of_bounds(Bounds::new(0.98, 1.005, 1.0), 1.0, 0.0), Verdict::Undecided);
    }
}
