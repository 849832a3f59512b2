//! What plays once and what travels, in words.

use crate::analysis::findings::{OneShot, Pace, RecordingFindings};
use crate::base::{Bounds, Millis, text};

/// So many other one-shots are named.
const MOST_LISTED: usize = 6;

pub fn length(length: Bounds, frame: Millis) -> String {
    format!("{} ms, or {} frames", text::bounds(length), text::bounds(length.scaled(1.0 / frame.0)))
}

pub fn speed(speed: Bounds, found: &RecordingFindings) -> String {
    format!("{} px/s, or {} px a frame", text::bounds(speed), text::bounds(speed.scaled(found.frame.seconds())))
}

pub fn name(play: &OneShot) -> String {
    play.name.clone().unwrap_or_else(|| format!("at {}", text::commas(&play.region.centre())))
}

/// As labels and values.
pub fn facts(found: &RecordingFindings) -> Vec<(&'static str, String)> {
    let (once, travel) = (&found.once, &found.travel);
    let picked = once.actions.first().map_or(&[][..], |action| &action.plays);
    let plays = once.actions.first().map(|action| {
        let first = &once.all[picked[0]];
        let often = if picked.len() == 1 { "once, from".into() } else { format!("{} times, first from", picked.len()) };
        format!(
            "{} ({}; seen {often} {})",
            length(found.length().unwrap_or(action.length), found.frame),
            name(first),
            text::seconds(first.span().0)
        )
    });
    let others = once.all.iter().enumerate().filter(|each| !picked.contains(&each.0));
    let others = Vec::from_iter(others.map(|(_, play)| {
        format!("{} ms ({}, from {})", text::bounds(play.length), name(play), text::seconds(play.span().0))
    }));
    let more = (others.len() > MOST_LISTED).then(|| format!("{} more", others.len() - MOST_LISTED));
    let others = Vec::from_iter(others.into_iter().take(MOST_LISTED).chain(more));
    let paces = |paces: &[Pace]| {
        let others = Vec::from_iter(paces.get(1..)?.iter().map(|pace| text::bounds(pace.leg.speed)));
        let others = (!others.is_empty()).then(|| format!("; also {} px/s", text::list(&others, "and")));
        Some(speed(paces[0].leg.speed, found) + &others.unwrap_or_default())
    };
    let cycle = found.speed().zip(found.subject().loop_time).map(|(speed, time)| {
        format!("{} px", text::bounds(Bounds::new(speed.low * time.low, speed.high * time.high, 0.0).scaled(0.001)))
    });
    let layers = Vec::from_iter(travel.layers.iter().map(|&speed| text::bounds(speed)));
    let travellers = travel
        .travellers
        .iter()
        .filter(|each| found.speed().is_none_or(|own| own.meet(each.1).is_none()))
        .take(MOST_LISTED);
    let travellers =
        Vec::from_iter(travellers.map(|(region, speed)| {
            format!("{} px/s (first at {})", text::bounds(*speed), text::commas(&region.centre()))
        }));
    let facts = [
        ("Plays once", plays),
        ("Also once", (!others.is_empty()).then(|| others.join("; "))),
        ("Travels", paces(&travel.speed)),
        ("Each loop", cycle),
        ("Also moves", (!travellers.is_empty()).then(|| travellers.join("; "))),
        ("Scrolls", paces(&travel.scroll)),
        ("Layers", (layers.len() > travel.scroll.len()).then(|| format!("{} px/s", text::list(&layers, "and")))),
    ];
    facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}
