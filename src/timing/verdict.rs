//! What evidence can say of a claim, and the rule that decides it.

use crate::base::Bounds;
use serde::{Deserialize, Serialize};

/// Survivors this close to a claim confirm it.
pub const CLOSE_ENOUGH: f64 = 0.01;

/// Whether it is known closely enough to confirm a claim.
pub fn is_pinned(period: Bounds) -> bool {
    period.width() <= CLOSE_ENOUGH * period.estimate
}

/// What the evidence says of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It survives, and everything else that survives is within 1% of it, or within its tolerance.
    Confirmed,
    /// The evidence rules it out.
    Refuted,
    /// The evidence allows it and other answers too, or no period fits.
    Undecided,
}

/// How far from `claim` the survivors may lie and still confirm it.
pub fn reach(claim: f64, tolerance: f64) -> f64 {
    tolerance.max(CLOSE_ENOUGH * claim)
}

/// The rule for any claimed quantity.
pub fn judge_bounds(found: Bounds, claim: f64, tolerance: f64) -> Verdict {
    let reach = reach(claim, tolerance);
    if found.high < claim - tolerance || found.low > claim + tolerance {
        Verdict::Refuted
    } else if claim - reach <= found.low && found.high <= claim + reach {
        Verdict::Confirmed
    } else {
        Verdict::Undecided
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_needs_a_survivor_within_its_tolerance_and_none_beyond_its_reach() {
        let narrow = Bounds::new(1.040, 1.043, 1.0417);
        assert_eq!(judge_bounds(narrow, 25.0 / 24.0, 0.0), Verdict::Confirmed);
        assert_eq!(judge_bounds(narrow, 1.039, 0.0), Verdict::Refuted);
        assert_eq!(judge_bounds(narrow, 1.0, 0.03), Verdict::Refuted);
        assert_eq!(judge_bounds(narrow, 1.0, 0.041), Verdict::Undecided);
        assert_eq!(judge_bounds(narrow, 1.0, 0.05), Verdict::Confirmed);
        assert_eq!(judge_bounds(Bounds::new(0.98, 1.005, 1.0), 1.0, 0.0), Verdict::Undecided);
    }
}
