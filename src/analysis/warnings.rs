//! What a fit gives cause to warn of.

use crate::fit::accounts::LongHolds;
use crate::fit::assumptions::Assumptions;
use crate::fit::period::Fit;
use crate::timing::Timer;

pub fn about_fit(fit: &Fit, assumptions: Assumptions) -> Option<String> {
    if fit.long_holds() == LongHolds::NotPaidBack && assumptions.timer != Timer::Reset {
        Some(
            "The clock wanders: a long hold is not paid back by a short one. The game's timer resets, the game loses \
             frames, or the recorder lost pictures and closed the gaps. The bounds allow for each, up to a lost picture \
             a hold."
                .into(),
        )
    } else {
        fit.band_was_widened(assumptions).then(|| {
            format!(
                "Changes come unevenly, as on a loaded machine, so their lateness was allowed to vary by {:.0} ms.",
                fit.band().0
            )
        })
    }
}
