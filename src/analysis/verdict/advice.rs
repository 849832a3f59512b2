//! Why a claimed period is undecided, and the one step that would decide it. No step asks anyone to edit the game.

use crate::analysis::measurement::Measurement;
use crate::base::{Bounds, Millis, text};
use crate::fit::accounts::LongHolds;
use crate::fit::period::{Allowance, Fit};
use crate::fit::plan::{Conditions, whole_seconds};
use crate::timing::Verdict;
use crate::timing::verdict::{judge_bounds, reach};

/// An interval narrows a little more slowly than a recording grows.
const MARGIN: f64 = 1.3;
/// So many holds of the rarer length show whether each is paid back.
const TELLING_HOLDS: f64 = 40.0;

/// `best` is the recording that leaves the least doubt.
pub fn next_step(period: Millis, tolerance: Millis, best: &Measurement) -> String {
    if let Some(advice) = best.advice {
        return advice.into();
    }
    let reach = reach(period.0, tolerance.0);
    let Some(fit) = &best.fit else {
        let conditions = Conditions { fps: best.rate(), render_fps: best.assumptions.render, may_reset: false };
        let ticks = best.found.holds.iter().map(|hold| hold.ticks).fold(1.0, f64::max);
        let seconds = conditions.length(&[period, period + Millis(reach)], ticks).map_or(30, whole_seconds);
        return format!(
            "Counts of single holds are too coarse. Give tickfit {seconds} s or more of the recording itself."
        );
    };
    let decides = |bounds: Bounds| judge_bounds(bounds, period.0, tolerance.0) != Verdict::Undecided;
    // Whatever the truth is, an interval no wider than the reach decides.
    let (longest, seen) = (longest_stretch(fit, best), fit.seen());
    let enough = longest * (MARGIN * seen.width() / reach);
    let record = |length: Millis| format!("Record it for {} s or more without a break.", whole_seconds(length));
    match (fit.allowance, fit.long_holds()) {
        (Some(Allowance::UnseenPoses), _) => "Poses may pass between two pictures. Record at a higher frame rate.".into(),
        (Some(_), LongHolds::NotPaidBack) => {
            "The clock wanders, as when a game or a recorder cannot keep up. Record a calmer scene, on a machine that is doing nothing else.".into()
        }
        (Some(Allowance::Reset), _) if decides(seen) => format!(
            "Every pose lasts a whole number of frames, as it would under a timer that resets, so a longer recording will not help. {}",
            if best.assumptions.timer == crate::timing::Timer::Reset {
                "Record another animation, whose poses last more ticks."
            } else {
                "If you know that the timer runs freely, give --timer free-running; if not, record an animation whose poses last another number of ticks."
            }
        ),
        (Some(Allowance::Unpaid), _) => {
            let hold = Millis(seen.estimate * fit.pattern.total() / fit.pattern.ticks().len() as f64);
            let rarer = (hold / best.found.frame - (hold / best.found.frame).round()).abs().max(0.05);
            let length = [enough, longest * 2.0, hold * (TELLING_HOLDS / rarer)].map(|length| length.0).into_iter().fold(0.0, f64::max);
            format!("Too few changes were seen to rule out a timer that resets. {}", record(Millis(length)))
        }
        _ => format!("The longest stretch seen, {} s, is too short. {}", text::number(longest.seconds(), 1), record(enough)),
    }
}

/// For one who claims a sprite's tick, where it is the whole picture that keeps that time.
pub fn claim_the_update(period: Millis, all: &[Measurement]) -> Option<String> {
    let mut updates = all.iter().filter(|each| each.found.subject().inferred).filter_map(|each| each.found.updates());
    updates.any(|updates| updates.period.contains(period.0)).then(|| {
        "No sprite's ticks are known, but new pictures do come at this rate. To judge that, give --claim-update in place of --claim.".into()
    })
}

fn longest_stretch(fit: &Fit, of: &Measurement) -> Millis {
    let changes = &of.found.observation.changes;
    Millis(
        fit.phases()
            .iter()
            .map(|phase| (changes[phase.end - 1].time - changes[phase.start].time).0)
            .fold(0.0, f64::max),
    )
}
