//! A claimed loop, length or speed against every recording that shows one.

use super::phrases::in_recording;
use crate::analysis::findings::Judgement;
use crate::analysis::measurement::Measurement;
use crate::base::{Bounds, text};
use crate::job::claim::Measure;
use crate::timing::Verdict;
use crate::timing::verdict::{CLOSE_ENOUGH, judge_bounds};

/// A length is confirmed if nothing fits that is more than so many recorded frames from it.
const FRAMES: f64 = 2.0;

pub fn judge(mut judged: Judgement, of: Measure, value: f64, tolerance: f64, all: &[Measurement]) -> Judgement {
    let mut each = Vec::from_iter((0..all.len()).filter_map(|at| Some((at, verdict(of, value, tolerance, &all[at])?))));
    // One recording that refutes it is enough; one that cannot tell takes nothing from one that can.
    each.sort_by_key(|(_, (verdict, _))| (*verdict != Verdict::Refuted, *verdict != Verdict::Confirmed));
    judged.measure = Some((of, value));
    (judged.verdict, judged.reason) = match (each.first(), of) {
        (Some((at, (verdict, reason))), _) => (*verdict, format!("{reason}{}.", in_recording(all, *at))),
        (None, Measure::Loop) => (Verdict::Undecided, "No loop was found. Record at least three whole ones.".into()),
        (None, Measure::Length) => (
            Verdict::Undecided,
            "Nothing was seen to play once there. Record it whole, with a second before and after.".into(),
        ),
        (None, Measure::Speed) => (
            Verdict::Undecided,
            "Nothing was seen to travel there at a steady pace. Point at it with --at, in the first picture.".into(),
        ),
    };
    judged
}

/// `None` if the recording shows nothing of the kind.
fn verdict(of: Measure, value: f64, tolerance: f64, seen: &Measurement) -> Option<(Verdict, String)> {
    let found = &seen.found;
    // The one that was picked, and then whatever else may be meant.
    let (candidates, unit, what): (Vec<Bounds>, _, _) = match of {
        Measure::Loop => {
            (seen.subjects().filter_map(|each| each.found.subject().loop_time).collect(), "ms", "The loop lasts")
        }
        Measure::Length => (found.once.actions.iter().map(|action| action.length).collect(), "ms", "It lasts"),
        Measure::Speed => {
            let what = if found.travel.speed.is_empty() { "The ground scrolls by" } else { "It covers" };
            (found.travel.meant().iter().map(|pace| pace.leg.speed).collect(), "px/s", what)
        }
    };
    let own = *candidates.first()?;
    let reach =
        tolerance.max(CLOSE_ENOUGH * value).max(if of == Measure::Length { FRAMES * found.frame.0 } else { 0.0 });
    let fits = |bounds: &&Bounds| judge_bounds(**bounds, value, tolerance) != Verdict::Refuted;
    let (claim, measured) =
        (format!("{} {unit}", text::number(value, 3)), format!("{what} {} {unit}", text::bounds(own)));
    let is_unsure = of == Measure::Loop && (found.glimpsed || found.unmeasured.is_some());
    Some(match candidates.iter().find(fits) {
        None if is_unsure => {
            (Verdict::Undecided, format!("{measured}, but it may not be the one meant. Pick it with --at"))
        }
        None => (Verdict::Refuted, format!("{measured}, not {claim}")),
        Some(other) if *other != own => (
            Verdict::Undecided,
            format!(
                "{measured}, but {} {unit} was seen too. Pick one with --at, --from and --to",
                text::bounds(*other)
            ),
        ),
        Some(_) if value - reach <= own.low && own.high <= value + reach => {
            (Verdict::Confirmed, format!("{measured}, which agrees with {claim}"))
        }
        Some(_) => {
            let advice =
                if of == Measure::Length { "Record it several times" } else { "Record it for longer without a break" };
            (Verdict::Undecided, format!("{measured}, which does not rule out {claim}. {advice}"))
        }
    })
}
