//! Each loop of an original against its twin in the port.

use super::cycle::LoopSeen;
use super::loops::{LoopComparison, Loops, Twins};
use super::{align, looks, pairing, wording};
use crate::analysis::findings::RecordingFindings;
use crate::base::Bounds;
use crate::timing::Trouble;

/// A port takes less than this many times as long or as short a time, even one that steps a 15 Hz game on every frame.
const FURTHEST_OUT: f64 = 4.5;

/// Each side is the findings for every animation in it that could be meant. `scene` is the ratio of the whole, if known.
pub fn compare(original: &[&RecordingFindings], port: &[&RecordingFindings], scene: Option<Bounds>) -> LoopComparison {
    let timed = |recognised: bool, [ours, theirs]: [usize; 2]| {
        ratio(original[ours], port[theirs]).map(|ratio| Twins { sides: [ours, theirs], ratio, recognised })
    };
    let mut twins: Vec<Twins> = pairing::pairs(original, port).into_iter().flat_map(|pair| timed(true, pair)).collect();
    // Two things in one place can be taken for each other.
    twins.retain(|twins| twins.ratio.estimate.ln().abs() < FURTHEST_OUT.ln() || original.len() + port.len() == 2);
    // What a player does again and again, with pauses, can be read as one loop in one recording and as another in the next.
    twins.retain(|&Twins { sides: [ours, theirs], ratio, .. }| {
        let sides @ [ours, theirs] = [original[ours], port[theirs]];
        let is_misread = sides.into_iter().all(keeps_stopping)
            && ours.subject().pose_holds.len() != theirs.subject().pose_holds.len();
        !is_misread || scene.is_none_or(|scene| scene.meet(ratio).is_some())
    });
    let clearest = timed(false, [0, 0]);
    if let ([_], [_], []) = (original, port, &twins[..]) {
        twins.extend(clearest.clone());
    }
    let Some(&Twins { sides: [ours, theirs], ratio: surest, .. }) = twins.first() else {
        return LoopComparison {
            twins,
            ratio: Err(clearest.err().unwrap_or_else(|| wording::unpaired(original, port))),
            loops: None,
        };
    };
    // Twins that agree with the surest take nothing from it.
    let ratio =
        twins.iter().map(|twins| twins.ratio).filter(|ratio| ratio.meet(surest).is_none()).fold(surest, Bounds::hull);
    let sides = [original[ours], port[theirs]];
    let loops = LoopSeen::new(original[ours]).zip(LoopSeen::new(port[theirs]));
    let loops = loops.map(|(original, port)| Loops {
        alignment: align::align(&original.stays, &port.stays, looks::pairs(sides, [&original, &port]).as_deref()),
        original,
        port,
    });
    LoopComparison { twins, ratio: Ok(ratio), loops }
}

fn keeps_stopping(found: &RecordingFindings) -> bool {
    found.set_aside.iter().filter(|span| matches!(span.reason, Trouble::Restart | Trouble::LostTime(_))).count() > 1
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
