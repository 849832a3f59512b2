//! What `inspect` says of a battle model.

use super::animation_reader::Flags;
use super::dat::{AnimationData, Dat};
use super::policy::NATIVE_FPS;
use super::usage::{AnimationUsage, PlayMode, SequenceUsage, Showing};
use crate::base::text;
use crate::engine::simulation::{Listing, Table, figure, some_of};
use serde_json::json;

/// The last stream is padded to a whole word.
const PADDING: usize = 3;

fn duration_ms(animation: &AnimationData) -> f64 {
    1000.0 * animation.frames.len() as f64 / f64::from(NATIVE_FPS)
}

fn how_played(usage: &AnimationUsage) -> String {
    let manner = if usage.loops { "loop" } else { "once" };
    match some_of(&Vec::from_iter(&usage.sequences)) {
        none if none.is_empty() => "-".into(),
        sequences => format!("{manner}{}, in {sequences}", if usage.base { ", base" } else { "" }),
    }
}

fn what_it_plays(sequence: &SequenceUsage) -> String {
    let showing = |&Showing { animation, how }: &Showing| match how {
        PlayMode::Once => animation.to_string(),
        PlayMode::Loop => format!("{animation} in a loop"),
        PlayMode::A0 => format!("{animation} by A0"),
    };
    let mut parts = vec![match &sequence.plays[..] {
        [] => "plays nothing".to_owned(),
        plays => format!("plays {}", Vec::from_iter(plays.iter().map(showing)).join(", ")),
    }];
    let onward = Vec::from_iter(sequence.goes_to.iter().map(u8::to_string));
    parts.extend((!onward.is_empty()).then(|| format!("goes to sequence {}", text::list(&onward, "or"))));
    parts.extend(sequence.jumps_outside.then(|| "jumps outside itself".into()));
    let kind = [(sequence.background, " (background)"), (sequence.base, " (base)")].into_iter().find(|kind| kind.0);
    format!("Sequence {}{} {}.", sequence.id, kind.map_or("", |kind| kind.1), parts.join("; "))
}

pub fn list(dat: &Dat) -> Listing {
    let those = |test: &dyn Fn(&AnimationData) -> bool| -> Vec<usize> {
        (0..dat.animations.len()).filter(|&index| test(&dat.animations[index])).collect()
    };
    let mut sentences = vec![match dat.animations.len() {
        0 => "It holds no animations. That is no damage: a few of the game's files have none.".to_owned(),
        _ => format!("Durations are for {NATIVE_FPS} ticks a second."),
    }];
    let sequences = Vec::from_iter(dat.usage.sequences.values());
    sentences.extend(sequences.iter().copied().map(what_it_plays));
    match &dat.program {
        Err(fault) => sentences.push(format!("Its sequences cannot be read: {fault}.")),
        Ok(_) if sequences.is_empty() && !dat.animations.is_empty() => {
            sentences.push("It has no sequences to say which animations loop. A character's are in the weapon.".into());
        }
        Ok(_) => {}
    }
    let overflowing = those(&|animation| Flags::Slow.unwrapped_total(animation.frames.len().max(1)) > 255);
    if !overflowing.is_empty() {
        sentences.push(format!("Under SLOW, total_frames overflows in animation {}.", some_of(&overflowing)));
    }
    let short = those(&|animation| 1 + animation.bits.div_ceil(8) as usize + PADDING < animation.bytes);
    if !short.is_empty() {
        sentences.push(format!("Bytes are left unread after animation {}: trust only frame counts.", some_of(&short)));
    }
    let row = |(index, animation): (usize, &AnimationData)| {
        let frames = animation.frames.len();
        let numbers =
            [index.to_string(), frames.to_string(), figure(duration_ms(animation)), animation.bytes.to_string()];
        numbers.into_iter().chain([how_played(dat.usage.animation(index))]).collect()
    };
    let animation_json = |(index, animation): (usize, &AnimationData)| {
        json!({
            "frames": animation.frames.len(), "duration_ms": duration_ms(animation), "bytes": animation.bytes,
            "first_root": animation.frames.first().map(|frame| frame.root),
            "played": (!sequences.is_empty()).then(|| dat.usage.animation(index)),
        })
    };
    Listing {
        title: format!(
            "FF8 battle model, {}, {}",
            text::count(dat.bones.into(), "bone"),
            text::count(dat.animations.len(), "animation")
        ),
        table: Table::new(
            &["animation", "frames", "duration_ms", "bytes", "played"],
            dat.animations.iter().enumerate().map(row),
        ),
        sentences,
        json: json!({
            "kind": "dat", "sections": dat.sections, "bones": dat.bones,
            "animations": dat.animations.iter().enumerate().map(animation_json).collect::<Vec<_>>(),
            "sequences": sequences, "sequence_fault": dat.program.as_ref().err().map(ToString::to_string),
        }),
    }
}
