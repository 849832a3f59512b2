//! A `model = {...}` claim. Its keys are turned into the flags of `simulate`, so both are checked by one parser.

use super::{ENGINES, Model};
use crate::error::{Error, Result};
use crate::{text, values};
use clap::Command;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use toml::Value;

/// The model that `table` describes. A `file` in it is relative to `base`.
pub fn model(table: &toml::Table, base: &Path) -> Result<Arc<dyn Model>> {
    let named = table.get("engine").and_then(Value::as_str);
    let engine = ENGINES.iter().find(|engine| Some(engine.name) == named).ok_or_else(|| {
        let names: Vec<_> = ENGINES.iter().map(|engine| format!("\"{}\"", engine.name)).collect();
        let cause = named.map_or("the model names no engine".into(), |name| format!("there is no engine {name:?}"));
        Error::new(cause, format!("set `engine` to one of {}", names.join(", ")))
    })?;
    let command = (engine.add_flags)(Command::new(engine.name)).no_binary_name(true).disable_help_flag(true);

    let mut flags = Vec::new();
    for (key, value) in table.iter().filter(|(key, _)| *key != "engine") {
        let arguments = || command.get_arguments().filter_map(|flag| Some((flag.get_long()?.replace('-', "_"), flag)));
        let keys = || arguments().filter(|(key, _)| !engine.not_in_claims.contains(&key.as_str()));
        let Some((_, flag)) = keys().find(|(known, _)| known == key) else {
            return Err(unknown_key(engine.name, key, &keys().map(|(known, _)| known).collect::<Vec<_>>()));
        };
        if flag.get_action().takes_values() {
            let mut typed = OsString::from(format!("--{}=", key.replace('_', "-")));
            match value.as_str() {
                Some(path) if flag.get_value_hint() == clap::ValueHint::AnyPath => {
                    typed.push(values::relative_path(base, path))
                }
                _ => typed.push(as_typed(value)),
            }
            flags.push(typed);
        } else {
            flags.extend(switch(key, value, table)?.map(OsString::from));
        }
    }
    let model = (engine.model)(&command.try_get_matches_from(flags).map_err(refused)?)?;
    if model.schedule().steps.len() < 2 {
        let cause = format!("the model ({}) never changes the picture", model.schedule().description);
        return Err(Error::new(cause, "claim an animation that moves; `tickfit simulate` shows what this one does"));
    }
    Ok(model)
}

fn unknown_key(engine: &str, key: &str, known: &[String]) -> Error {
    let remedy = match text::nearest(key, known.iter().map(String::as_str)) {
        Some(nearest) => format!("the nearest key is `{nearest}`"),
        None => format!("its keys are {}", text::list(known, "and")),
    };
    Error::new(format!("the {engine} model has no key {}", text::quoted(key)), remedy)
}

fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_typed).collect::<Vec<_>>().join(","),
        Value::Float(number) => number.to_string(),
        other => other.to_string(),
    }
}

/// The flag for a key that is true or false. Engines differ in whether they loop by default, so `loop = false`
/// has to become `--once`.
fn switch(key: &str, value: &Value, table: &toml::Table) -> Result<Option<String>> {
    let on = value.as_bool().ok_or_else(|| {
        Error::new(format!("the model's `{key}` is {value}"), format!("write `{key} = true` or `{key} = false`"))
    })?;
    let flag = match (key, on) {
        (_, true) => key,
        ("loop", false) if !table.contains_key("once") => "once",
        ("once", false) if !table.contains_key("loop") => "loop",
        _ => return Ok(None),
    };
    Ok(Some(format!("--{}", flag.replace('_', "-"))))
}

/// Clap's complaint, without its usage text.
pub(super) fn refused(error: clap::Error) -> Error {
    let text = error.to_string();
    let complaint = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let complaint = complaint.split_whitespace().collect::<Vec<_>>().join(" ");
    Error::new(format!("in the model, {complaint}"), "a model's keys are the flags of `tickfit simulate`, with _ for -")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schedule::Schedule;

    fn claimed(keys: &str) -> Result<Arc<dyn Model>> {
        model(&keys.replace(", ", "\n").parse().unwrap(), Path::new("."))
    }

    fn schedule(keys: &str) -> Schedule {
        claimed(keys).unwrap().schedule().clone()
    }

    fn variant_that_plays_as(wrong: &str, right: &str) -> Option<String> {
        let right = schedule(right);
        claimed(wrong).unwrap().near_variants(&|tried| tried.tick == right.tick && tried.steps == right.steps)
    }

    #[test]
    fn a_loop_has_a_step_for_each_call_that_poses() {
        for (keys, steps) in [
            ("engine='ff8', frames=12", 12),
            ("engine='ff8', frames=12, status='slow'", 23),
            ("engine='ff8', frames=12, status='haste'", 6),
            ("engine='dothack', frames=13", 12),
            ("engine='dothack', frames=13, frame_speed=384", 8),
            ("engine='ragnarok', frames=4", 4),
        ] {
            let schedule = schedule(&format!("{keys}, loop=true"));
            assert_eq!((schedule.steps.len(), schedule.looping), (steps, true), "{keys}");
        }
    }

    #[test]
    fn loop_false_plays_once_even_where_loops_are_the_default() {
        assert!(schedule("engine='ragnarok', frames=4").looping);
        assert!(!schedule("engine='ragnarok', frames=4, loop=false").looping);
    }

    #[test]
    fn a_timer_that_resets_counts_in_rendered_frames() {
        let schedule = schedule("engine='ragnarok', frames=4, delay=4.0, timer='reset', render_fps=50");
        assert_eq!((schedule.tick.0, schedule.steps[0].ticks, schedule.covers_ntsc), (20.0, 5.0, false));
    }

    #[test]
    fn only_a_default_rate_covers_its_ntsc_twin() {
        assert!(schedule("engine='ff8', frames=4").covers_ntsc);
        assert!(!schedule("engine='ff8', frames=4, tick_hz=15").covers_ntsc);
        assert!(!schedule("engine='ragnarok', frames=4").covers_ntsc);
    }

    #[test]
    fn the_variant_that_fits_is_named() {
        let ff8 = "engine='ff8', frames=12, loop=true";
        let found = variant_that_plays_as(ff8, &format!("{ff8}, status='slow', tick_hz=15.5"));
        assert_eq!(found.unwrap(), "The same animation fits under Slow at 15.5 ticks a second.");
        assert_eq!(variant_that_plays_as(ff8, "engine='ff8', frames=15, loop=true"), None);

        let found = variant_that_plays_as("engine='ragnarok', frames=4, period=25", "engine='ragnarok', frames=4");
        assert_eq!(found.unwrap(), "The same animation fits at 24 ms with a free-running timer.");
    }

    #[test]
    fn every_frame_speed_that_takes_as_many_calls_fits() {
        // 12 × 256 / 7 is 438.9, from which speed on a pass takes 7 calls.
        let dothack = "engine='dothack', frames=13, loop=true";
        let found = variant_that_plays_as(dothack, &format!("{dothack}, frame_speed=384"));
        assert_eq!(found.unwrap(), "A frameSpd of 384 to 438 fits, at 30 calls a second.");
    }

    #[test]
    fn a_faulty_model_is_told_what_is_wrong() {
        for (keys, wanted) in [
            ("frames=4", "names no engine"),
            ("engine='ff7', frames=4", "\"ff8\""),
            ("engine='dothack', frames=4, framespeed=3", "`frame_speed`"),
            ("engine='dothack', frames=4, calls=3", "no key \"calls\""),
            ("engine='ff8', frames=4, status='slo'", "normal, haste, slow"),
            ("engine='ff8', frames=4, status=['slow','haste']", "several variants"),
            ("engine='ff8', frames=4, loop='yes'", "`loop = true`"),
            ("engine='ff8', frames=4, tick_hz=nan", "tick-hz"),
            ("engine='ff8', frames=256", "255"),
            ("engine='ff8'", "frames"),
            ("engine='ff8', frames=1", "never changes"),
            ("engine='ragnarok', file='sprites\\absent.act'", "./sprites/absent.act"),
        ] {
            let message = claimed(keys).unwrap_err().to_string();
            assert!(message.contains(wanted), "{keys}: {message}");
        }
    }
}
