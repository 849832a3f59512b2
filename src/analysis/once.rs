//! How long what plays once lasts, with the plays of one action pooled.

use super::findings::{Action, Once, OneShot};
use crate::base::{Bounds, Millis, Rate, mean};
use crate::timing::art::Art;
use crate::vision::Seen;
use crate::vision::index::{Kind, Play};
use std::collections::BTreeMap;

/// A game that draws out of step with the recorder can show one end later than the other by this share of its frame, beyond
/// what their windows allow.
const OUT_OF_STEP: f64 = 0.75;
/// Two plays of several hardly ever both come near that.
const OUT_OF_STEP_TWICE: f64 = 0.5;

/// `subject` is the identity of the one whose loop was analysed.
pub fn measure(Seen { index, pointed, chosen, .. }: &Seen, subject: Option<usize>, render: Rate, art: &[Art]) -> Once {
    let (plays, subjects) = (&index.cast.plays, &index.cast.subjects);
    let is_of = |play: &Play, meant: &[usize]| play.subjects.iter().any(|&own| meant.contains(&subjects[own].identity));
    // What the whole picture does is meant by a point only if nothing else is.
    let rank = |play: &Play| match pointed {
        Some(_) if play.subjects.is_empty() => Some(1),
        Some(pointed) => {
            (is_of(play, chosen) || chosen.is_empty() && play.place.overlap(*pointed).is_some()).then_some(0)
        }
        None => Some(0),
    };
    let best = plays.iter().filter_map(rank).min();
    let mut meant: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (nth, play) in plays.iter().enumerate().filter(|each| best.is_some() && rank(each.1) == best) {
        meant.entry(play.action).or_default().push(nth);
    }
    let mut meant = Vec::from_iter(meant.into_values());
    meant.sort_by_key(|own| {
        let first = &plays[own[0]];
        std::cmp::Reverse((first.subjects.is_empty(), own.len(), is_of(first, subject.as_slice()), first.place.area()))
    });
    let length = |play: &Play, out_of_step: f64| {
        let [start, end] = [play.start(), play.end()].map(|change| (change.after, change.time));
        bounds(start, end, render.frame() * out_of_step)
    };
    let listed = |play: &Play| OneShot {
        name: match play.kind {
            Kind::Action => None,
            Kind::Named(role) => {
                Some(format!("{} {}", art[role.character].name, art[role.character].clips[role.clip].action))
            }
            Kind::Fade => Some("fade".into()),
            Kind::Wipe => Some("wipe".into()),
            Kind::Card => Some("card".into()),
        },
        region: play.place,
        length: length(play, OUT_OF_STEP),
        changes: play.changes.clone(),
        thumbnails: play.thumbnails.each_ref().map(|picture| index.orientation.show(picture.to_rgb())),
    };
    let action = |own: Vec<usize>| {
        let out_of_step = if own.len() > 1 { OUT_OF_STEP_TWICE } else { OUT_OF_STEP };
        Action {
            length: pooled(own.iter().map(|&nth| length(&plays[nth], out_of_step)).collect()),
            subject: plays[own[0]].subjects.first().map(|&first| subjects[first].identity),
            plays: own,
        }
    };
    Once { all: plays.iter().map(listed).collect(), actions: meant.into_iter().map(action).collect() }
}

/// From one change to another, each known to lie in a window.
pub fn between(start: (Millis, Millis), end: (Millis, Millis), render: Rate) -> Bounds {
    bounds(start, end, render.frame() * OUT_OF_STEP)
}

fn bounds(start: (Millis, Millis), end: (Millis, Millis), slack: Millis) -> Bounds {
    let [low, high] = [end.0 - start.1 - slack, end.1 - start.0 + slack].map(|length| length.0);
    Bounds::new(low.max(0.0), high.max(0.0), low.midpoint(high))
}

/// What the plays allow together, where any one of them may have lagged or been cut short.
fn pooled(lengths: Vec<Bounds>) -> Bounds {
    let all = lengths.iter().copied().fold(lengths[0], Bounds::hull);
    let [mut lows, mut highs] = [|length: &Bounds| -length.low, |length: &Bounds| length.high]
        .map(|end| Vec::from_iter(lengths.iter().map(end)));
    [&mut lows, &mut highs].into_iter().for_each(|ends| ends.sort_by(f64::total_cmp));
    let estimate = mean(lengths.iter().map(|length| length.estimate)).unwrap_or(all.estimate);
    // Of many plays, more may be off.
    let spared = lengths.len().div_ceil(5).min(lengths.len() - 1);
    let (low, high) = (-lows[spared], highs[spared]);
    // Plays that agree only on a sliver do so by luck.
    let least = lengths.iter().map(|length| length.width()).fold(f64::MAX, f64::min) / 3.0;
    if high - low >= least { Bounds::new(low, high, estimate) } else { Bounds::new(all.low, all.high, estimate) }
}
