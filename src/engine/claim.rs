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
