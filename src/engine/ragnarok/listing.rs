//! What `inspect` says of an ACT or an SPR.

use super::act::{Act, Clip, DEFAULT_DELAY, version_name};
use super::clip::{DIRECTIONS, action_name, has_directions};
use super::spr::{Bitmap, Spr};
use crate::base::text;
use crate::engine::simulation::{Listing, Table, figure};
use serde_json::json;

const INTERVAL_MS: f64 = 24.0;

fn duration_ms(clip: &Clip) -> f64 {
    INTERVAL_MS * clip.delay.max(1.0) * clip.frames.len() as f64
}

pub fn list_act(act: &Act) -> Listing {
    let clips: Vec<_> = act.clips.iter().enumerate().collect();
    // The eight directions of an action are nearly always alike, and then make one row.
    let alike = |(_, a): &(usize, &Clip), (next, b): &(usize, &Clip)| {
        has_directions(act) && next % DIRECTIONS.len() != 0 && (a.frames.len(), a.delay) == (b.frames.len(), b.delay)
    };
    let rows = clips.chunk_by(alike).map(|group| {
        let ((first, clip), last) = (group[0], group[group.len() - 1].0);
        let facing: Vec<_> = group.iter().map(|(index, _)| DIRECTIONS[index % DIRECTIONS.len()]).collect();
        vec![
            if first == last { first.to_string() } else { format!("{first}-{last}") },
            action_name(act, first).unwrap_or("-").into(),
            match facing.len() {
                _ if !has_directions(act) => "-".into(),
                count if count == DIRECTIONS.len() => "all".into(),
                _ => facing.join(" "),
            },
            clip.frames.len().to_string(),
            clip.delay.to_string(),
            figure(duration_ms(clip)),
        ]
    });
    let mut sentences = vec![format!("Durations are for an interval of {INTERVAL_MS} ms.")];
    if !act.delays_stored {
        sentences.push(format!("This version stores no delays, so the usual {DEFAULT_DELAY} is assumed."));
    }
    if act.trailing_bytes > 0 {
        sentences.push(format!("Ignored after the end: {}.", text::count(act.trailing_bytes, "byte")));
    }
    let clip_json = |&(index, clip): &(usize, &Clip)| {
        json!({
            "frames": clip.frames.len(), "delay": clip.delay, "duration_ms": duration_ms(clip),
            "action": action_name(act, index),
            "layers": clip.frames.iter().map(|frame| frame.layers.len()).sum::<usize>(),
            "anchors": clip.frames.iter().map(|frame| frame.anchors).sum::<usize>(),
        })
    };
    let version = version_name(act.version);
    Listing {
        title: format!("Ragnarok Online ACT {version}, {}", text::count(act.clips.len(), "clip")),
        table: Table::new(&["clips", "action", "facing", "frames", "delay", "duration_ms"], rows),
        sentences,
        json: json!({
            "kind": "act", "version": version, "delays_stored": act.delays_stored, "events": act.events,
            "clips": clips.iter().map(clip_json).collect::<Vec<_>>(),
        }),
    }
}

pub fn list_spr(spr: &Spr) -> Listing {
    let row = |kind: &str, images: &[Bitmap]| {
        let largest = images.iter().max_by_key(|image| image.width * image.height);
        let largest = largest.map_or("-".into(), |image| format!("{} × {}", image.width, image.height));
        vec![kind.to_owned(), images.len().to_string(), largest]
    };
    let mut sentences = vec!["An SPR holds only images; the timing is in the ACT of the same name.".to_owned()];
    if spr.palette.is_none() {
        sentences.push("It has no palette.".into());
    }
    let version = version_name(spr.version);
    Listing {
        title: format!("Ragnarok Online SPR {version}"),
        table: Table::new(
            &["kind", "images", "largest"],
            [row("indexed", &spr.indexed), row("true-colour", &spr.true_colour)],
        ),
        sentences,
        json: json!({
            "kind": "spr", "version": version, "indexed": spr.indexed.len(), "truecolour": spr.true_colour.len(),
            "palette": spr.palette.is_some(),
        }),
    }
}
