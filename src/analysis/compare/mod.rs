//! An original against a port: how their loops' times compare, and which poses differ.
//!
//! Only what was seen is compared. Neither side needs ticks or a model, and no allowance is made for timers.

pub mod align;
pub mod cycle;
pub mod loops;
mod pairing;
mod wording;

use super::findings::RecordingFindings;
use crate::base::Bounds;
use crate::timing::{Verdict, verdict};
use cycle::LoopSeen;
use loops::{Comparison, Loops, Twins};

/// Each side is the findings for every animation in it that could be meant.
pub fn compare(original: &[&RecordingFindings], port: &[&RecordingFindings]) -> Comparison {
    let timed = |recognised: bool, [ours, theirs]: [usize; 2]| {
        ratio(original[ours], port[theirs]).map(|ratio| Twins { sides: [ours, theirs], ratio, recognised })
    };
    let mut twins: Vec<Twins> = pairing::pairs(original, port).into_iter().flat_map(|pair| timed(true, pair)).collect();
    let clearest = timed(false, [0, 0]);
    if let ([_], [_], []) = (original, port, &twins[..]) {
        twins.extend(clearest.clone());
    }
    let Some(&Twins { sides: [ours, theirs], ratio: surest, .. }) = twins.first() else {
        return Comparison {
            twins,
            ratio: Err(clearest.err().unwrap_or_else(|| wording::unpaired(original, port))),
            loops: None,
        };
    };
    // Twins that agree with the surest take nothing from it.
    let ratio =
        twins.iter().map(|twins| twins.ratio).filter(|ratio| ratio.meet(surest).is_none()).fold(surest, Bounds::hull);
    let loops = LoopSeen::new(original[ours]).zip(LoopSeen::new(port[theirs]));
    let loops =
        loops.map(|(original, port)| Loops { alignment: align::align(&original.stays, &port.stays), original, port });
    Comparison { twins, ratio: Ok(ratio), loops }
}

/// Judges the claim that the port's loop lasts `ratio` times as long as the original's, give or take `tolerance`, and
/// with `poses` that it holds the same poses in the same proportions.
pub fn judge(comparison: &Comparison, ratio: f64, tolerance: f64, poses: bool) -> (Verdict, String) {
    let found = match &comparison.ratio {
        Ok(found) => *found,
        Err(why) => return (Verdict::Undecided, why.clone()),
    };
    let of_speed = verdict::judge_bounds(found, ratio, tolerance);
    let reason = wording::reason(of_speed, found, ratio, tolerance);
    if !poses {
        return (of_speed, reason);
    }
    let verdict = match comparison.loops.as_ref().map(|loops| &loops.alignment.pairs) {
        Some(pairs) if pairs.iter().any(|pair| pair.differs()) => Verdict::Refuted,
        None if of_speed == Verdict::Confirmed => Verdict::Undecided,
        _ => of_speed,
    };
    (verdict, format!("{reason} {}", comparison.pose_remarks().join(" ")))
}

fn ratio(original: &RecordingFindings, port: &RecordingFindings) -> Result<Bounds, String> {
    let loop_time = |side: &str, findings: &RecordingFindings| {
        findings
            .subject()
            .loop_time
            .filter(|time| time.low > 0.0 && !findings.glimpsed)
            .ok_or_else(|| wording::no_loop(side, findings))
    };
    let (original, port) = (loop_time("original", original)?, loop_time("port", port)?);
    Ok(port.over(original))
}

/// The port's time from one new picture to the next, over the original's. A port may draw more often and be no faster.
pub fn update_ratio([original, port]: [&RecordingFindings; 2]) -> Option<Bounds> {
    Some(port.updates()?.period.over(original.updates()?.period))
}
