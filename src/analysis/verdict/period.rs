//! A claimed period against the survivors.

use super::advice::next_step;
use super::phrases::{in_recording, which_animation};
use crate::analysis::divergence::held::missed;
use crate::analysis::findings::{AlsoFits, Judgement};
use crate::analysis::joint::Joint;
use crate::analysis::measurement::Measurement;
use crate::base::{Bounds, Millis, NTSC, text};
use crate::timing::verdict::judge_bounds;
use crate::timing::{Drift, Verdict};

pub fn judge(
    mut judged: Judgement,
    period: Millis,
    tolerance: Millis,
    all: &[Measurement],
    joint: &Joint,
) -> Judgement {
    if joint.inferred {
        return without_ticks(judged, period, tolerance, all);
    }
    let drift = |&(at, _): &(usize, usize)| {
        let drift = all[at]
            .fit
            .as_ref()
            .map(|fit| fit.drift(period))
            .or(all[at].counted.as_ref().map(|counted| counted.drift(period)))?;
        // A recording that allows the claim shows no departure from it, whatever a late frame did.
        let allowed =
            all[at].period_on(|_| true).is_some_and(|own| judge_bounds(own, period.0, tolerance.0) != Verdict::Refuted);
        Some(Drift { recording: at, departure: drift.departure.filter(|_| !allowed), ..drift })
    };
    (judged.period, judged.drifts) = (Some(period), joint.members.iter().filter_map(drift).collect());
    let Ok(survivors) = joint.period else {
        judged.reason = "No period was found, so nothing can be said of it.".into();
        return judged;
    };
    let own_verdict =
        |each: &Measurement| Some(judge_bounds(each.found.subject().period.clone().ok()?, period.0, tolerance.0));
    let agreed = |at: usize, verdict| all[at].subjects().filter_map(own_verdict).all(|own| own == verdict);
    let members = || joint.members.iter().map(|member| member.0);
    // It may lie between the periods of two animations, and so be refuted whichever is meant.
    let refuted_by_one = members().any(|at| agreed(at, Verdict::Refuted));
    judged.verdict = if refuted_by_one { Verdict::Refuted } else { judge_bounds(survivors, period.0, tolerance.0) };
    let disputed = members().find(|&at| own_verdict(&all[at]).is_some_and(|own| !agreed(at, own)));
    if let (Verdict::Undecided, Some(at)) = (judged.verdict, disputed) {
        judged.reason = which_animation(all, at, own_verdict);
        judged.drifts.iter_mut().for_each(|drift| drift.departure = None);
        return judged;
    }
    let (claim, bounds) = (text::millis(period), text::bounds(survivors));
    let explains = |other: &&AlsoFits| judge_bounds(other.period_ms, period.0, tolerance.0) != Verdict::Refuted;
    let displays = Vec::from_iter(joint.also_fits.iter().filter(explains).map(|other| other.render_fps.to_string()));
    if judged.verdict == Verdict::Refuted && !displays.is_empty() {
        let displays = text::list(&displays, "or");
        judged.verdict = Verdict::Undecided;
        judged.reason = format!(
            "{claim} would look the same on a {displays} Hz display, if the timer resets. If you know how often the game draws, give --render-fps."
        );
        return judged;
    }
    // Any recording that refutes it by itself is enough.
    let is_sure = |at: usize| all[at].found.unmeasured.is_none() && agreed(at, Verdict::Refuted);
    let unmeasured = members().find_map(|at| Some((at, all[at].found.unmeasured?))).filter(|_| !members().any(is_sure));
    if let (Verdict::Refuted, Some((at, other))) = (judged.verdict, unmeasured) {
        let own = all[at].found.subject().options("").unwrap_or_default();
        judged.verdict = Verdict::Undecided;
        judged.reason = format!(
            "{claim} does not fit the animation found{}, but something else moves that could not be timed ({}). If the ticks are not that one's, give {own}.",
            in_recording(all, at),
            other.options("")
        );
        return judged;
    }
    judged.reason = match judged.verdict {
        Verdict::Confirmed if tolerance.0 > 0.01 * period.0 => {
            format!("Every period that fits is within {} of {claim}.", text::millis(tolerance))
        }
        Verdict::Confirmed if !survivors.contains(period.0) => {
            format!("A period within {} of {claim} fits, and nothing more than 1% away does.", text::millis(tolerance))
        }
        Verdict::Confirmed => format!("{claim} fits, and nothing more than 1% away does."),
        Verdict::Undecided => {
            let width = |at: &usize| all[*at].found.subject().period.as_ref().map_or(f64::MAX, |own| own.width());
            let best = members().min_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(0);
            format!(
                "{claim} fits, but so does everything from {bounds} ms. {}",
                next_step(period, tolerance, &all[best])
            )
        }
        Verdict::Refuted => {
            let why = refutation(&mut judged, period, tolerance, all, joint)
                .unwrap_or_else(|| format!("Only {bounds} ms fit."));
            [Some(why), near_miss(period, survivors)].into_iter().flatten().collect::<Vec<_>>().join(" ")
        }
    };
    judged
}

/// Names the first change or hold that rules the period out, and records where that is.
fn refutation(
    judged: &mut Judgement,
    period: Millis,
    tolerance: Millis,
    all: &[Measurement],
    joint: &Joint,
) -> Option<String> {
    let (drift, &(at, evidence_before)) =
        judged.drifts.iter().zip(&joint.members).find(|(drift, _)| drift.departure.is_some())?;
    let (each, claim, place) = (&all[at], text::millis(period), in_recording(all, at));
    if let Some(counted) = &each.counted {
        let index = counted.refuting(period - tolerance, period + tolerance)?;
        let hold = counted.holds[index];
        judged.falls_at = Some(evidence_before + index + 1);
        let (predicted, ticks) =
            (text::number(period * hold.ticks / hold.rate.frame(), 1), text::ticks(&text::number(hold.ticks, 3)));
        return Some(format!(
            "{claim} predicts a hold of {predicted} frames at {ticks}; {} were counted{place}.",
            hold.frames
        ));
    }
    let fall = each.fit.as_ref()?.fall(period, drift)?;
    (judged.falls_at, judged.first_divergence) =
        (Some(evidence_before + fall.change + 1), Some(drift.points[drift.departure?].0));
    let render = text::number(each.assumptions.render.fps(), 2);
    Some(format!("{claim} predicts {}{place} (taking the game to draw at {render} FPS).", missed(&each.found, fall)))
}

/// The usual slips, where one would turn the claim into a survivor.
fn near_miss(period: Millis, survivors: Bounds) -> Option<String> {
    if [NTSC, 1.0 / NTSC].iter().any(|factor| survivors.contains(period.0 * factor)) {
        return Some("It is off by 1000/1001, as when 59.94 FPS is taken for 60.".into());
    }
    let simple = [(2, 1), (1, 2), (3, 1), (1, 3), (4, 1), (1, 4), (3, 2), (2, 3), (6, 5), (5, 6)];
    let fits = |&(over, under): &(u8, u8)| survivors.contains(period.0 * f64::from(over) / f64::from(under));
    let (over, under) = simple.into_iter().find(fits).filter(|_| survivors.width() < 0.02 * survivors.estimate)?;
    let factor = if under == 1 { format!("{over} times") } else { format!("{over}/{under} of") };
    Some(format!("{factor} it would fit, so check the ticks and the frame rate."))
}

/// Real delays can be fractions, so any period is possible unless the ticks are known to be whole.
fn without_ticks(mut judged: Judgement, period: Millis, tolerance: Millis, all: &[Measurement]) -> Judgement {
    let claim = text::millis(period);
    let holds = |each: &Measurement| match (&each.fit, &each.looped) {
        (Some(fit), _) if fit.pattern.ticks().len() == 1 => Some(vec![Millis(fit.seen().estimate)]),
        (_, looped) => looped.as_ref().map(|looped| looped.holds.clone()),
    };
    let would_mean = |at: usize| {
        let ticks: Vec<String> = holds(&all[at])?.iter().map(|&hold| text::number(hold / period, 2)).collect();
        let ticks =
            if ticks.len() > 12 { format!("{}, ...", ticks[..12].join(", ")) } else { text::list(&ticks, "and") };
        Some(format!("{} a pose{}", text::ticks(&ticks), in_recording(all, at)))
    };
    let (low, high) = (Millis((period - tolerance).0.max(f64::MIN_POSITIVE)), period + tolerance);
    let has_no_whole_ticks = |each: &Measurement| match (&each.looped, &each.fit) {
        (Some(looped), fit) => {
            fit.as_ref().is_none_or(|fit| fit.period.low > 0.0)
                && !looped.allows_whole_ticks(low, high, each.assumptions)
        }
        (None, Some(fit)) => (fit.period.low / high.0).ceil().max(1.0) > (fit.period.high / low.0).floor(),
        (None, None) => false,
    };
    let refutes = |each: &Measurement| {
        each.found.recording.settings.whole_ticks && !each.found.glimpsed && each.subjects().all(has_no_whole_ticks)
    };
    let refuting = all.iter().position(refutes);
    let meanings: Vec<String> = (0..all.len()).filter_map(would_mean).collect();
    judged.reason = match refuting.and_then(would_mean) {
        Some(meaning) => {
            judged.verdict = Verdict::Refuted;
            format!("{claim} would mean {meaning}, and the ticks are known to be whole.")
        }
        None if meanings.is_empty() => "No period was found, so nothing can be said of it.".into(),
        None => format!("{claim} would mean {}. Give --ticks or --act to judge it.", meanings.join("; ")),
    };
    judged
}
