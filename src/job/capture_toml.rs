//! Reads capture.toml.

use super::Job;
use super::claim::{Assertion, Claim};
use super::fields::{Document, Entries, Fields};
use super::folder::{self, FolderContents};
use super::recording::Recording;
use super::settings::{self, Settings};
use crate::base::options::Keyed;
use crate::base::{Error, Parsed, Raw, Result, input, text, values};
use crate::engine::registry;
use crate::timing::Verdict;
use serde::Deserialize;
use std::path::{Component, Path};
use toml::{Spanned, Value};

const MOST_BYTES: u64 = input::MEBIBYTE;
const MOST_CLAIMS: usize = 1000;
const TOP_KEYS: &[&str] = &["title", "note", "recording", "claim"];
const CLAIM_KEYS: &[&str] = &[
    "name",
    "expect",
    "period_ms",
    "update_ms",
    "loop_ms",
    "length_ms",
    "speed_px_s",
    "tolerance_ms",
    "tolerance_px_s",
    "model",
    "compare",
    "ratio",
    "tolerance",
    "poses",
];

#[derive(Deserialize)]
struct Lists {
    #[serde(default)]
    recording: Vec<Spanned<Entries>>,
    #[serde(default)]
    claim: Vec<Spanned<Entries>>,
}

pub fn read(path: &Path) -> Result<Job> {
    parse(path, &text(path)?)
}

pub fn text(path: &Path) -> Result<String> {
    let bytes = input::read(path, MOST_BYTES)?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    if is_garbled {
        return Err(Error::bad_input("it is not UTF-8 or UTF-16 text", "save it again as UTF-8").in_file(path));
    }
    Ok(text.into_owned())
}

/// `text` as it would be read at `path`.
pub fn parse(path: &Path, text: &str) -> Result<Job> {
    let (document, base) = (Document { path, text }, path.parent().unwrap_or(path));
    let entries: Entries = document.parse()?;
    let top = Fields::new(document, 0, &entries, TOP_KEYS)?;
    for key in ["recording", "claim"] {
        if top.raw(key).is_some_and(|value| !value.as_array().is_some_and(|list| list.iter().all(Value::is_table))) {
            let remedy = format!("start each one with [[{key}]], in double brackets");
            return Err(top.at(key, Error::bad_option(format!("{key} is not a list of tables"), remedy)));
        }
    }
    let lists: Lists = document.parse()?;
    if lists.claim.len() > MOST_CLAIMS {
        return Err(Error::over_limit(format!("it has more than {MOST_CLAIMS} claims"), "split it").in_file(path));
    }
    let fields = |table, known| {
        let table: &Spanned<Entries> = table;
        Fields::new(document, table.span().start, table.get_ref(), known)
    };

    let recording_keys = [&["path"], Settings::KEYS].concat();
    let listed = lists.recording.iter().map(|table| recording(&fields(table, &recording_keys[..])?, base));
    let recordings = if lists.recording.is_empty() { unlisted(path, base)? } else { listed.collect::<Result<_>>()? };
    let claims = lists.claim.iter().map(|table| claim(&fields(table, CLAIM_KEYS)?, base, &recordings));
    let claims = claims.collect::<Result<_>>()?;
    let title = top.text("title")?.unwrap_or_else(|| folder::own_name(base).to_string_lossy().into_owned());
    Ok(Job { title, note: top.text("note")?, recordings, claims })
}

/// A file with only claims in it is about every recording beside it.
fn unlisted(path: &Path, base: &Path) -> Result<Vec<Recording>> {
    let beside = if base.as_os_str().is_empty() { Path::new(".") } else { base };
    let Ok(FolderContents::Recordings(paths)) = folder::loose_contents(beside) else {
        return Err(Error::bad_option("it lists no recording", "add a [[recording]] with a path").in_file(path));
    };
    let named = |path: &Path| folder::own_name(path).to_string_lossy().into_owned();
    paths.into_iter().map(|path| Recording::new(named(&path), path, Settings::default())).collect()
}

fn recording(fields: &Fields, base: &Path) -> Result<Recording> {
    let missing =
        || fields.at("path", Error::bad_option("this recording has no path", r#"add one, as in path = "idle.mp4""#));
    let name = fields.text("path")?.filter(|name| !name.is_empty()).ok_or_else(missing)?;
    let settings = fields.settings(base)?;
    settings::check(&settings).map_err(|error| fields.at("", error))?;
    let path = values::relative_path(base, &name);
    let is_within = Path::new(&name.replace('\\', "/"))
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let recording = Recording::new(name, path, settings)?;
    Ok(if is_within { Recording { name: recording.typed.clone(), ..recording } } else { recording })
}

fn claim(fields: &Fields, base: &Path, recordings: &[Recording]) -> Result<Claim> {
    for (key, needs) in [
        ("tolerance_ms", "period_ms"),
        ("tolerance_px_s", "speed_px_s"),
        ("ratio", "compare"),
        ("tolerance", "compare"),
        ("poses", "compare"),
    ] {
        let is_met = fields.raw(needs).is_some()
            || key == "tolerance_ms"
                && ["update_ms", "loop_ms", "length_ms"].iter().any(|key| fields.raw(key).is_some());
        if fields.raw(key).is_some() && !is_met {
            let remedy = "use tolerance_ms with a time, tolerance_px_s with speed_px_s, and ratio, tolerance and poses with compare";
            return Err(fields.at(key, Error::bad_option(format!("{key} means nothing without {needs}"), remedy)));
        }
    }
    let mut timed = Vec::from_iter(
        [
            fields.get("period_ms", Claim::period)?,
            fields.get("update_ms", Claim::update)?,
            fields.get("loop_ms", Claim::loop_time)?,
            fields.get("length_ms", Claim::length)?,
            fields.get("speed_px_s", Claim::speed)?,
        ]
        .into_iter()
        .flatten(),
    );
    let (name, assertion) = match (&mut timed[..], fields.raw("model"), fields.raw("compare")) {
        ([Claim { name, assertion, .. }], None, None) => {
            let (key, unit) =
                if fields.raw("speed_px_s").is_some() { ("tolerance_px_s", "px/s") } else { ("tolerance_ms", "ms") };
            let given = fields.get(key, |raw| allowance(&without(raw, unit).unwrap_or(raw.clone())))?;
            assertion.allow(given.unwrap_or(0.0));
            (given.map_or(name.clone(), |tolerance| format!("{name} ± {tolerance} {unit}")), assertion.clone())
        }
        ([], Some(Value::Table(table)), None) => {
            let model = registry::model(table, base).map_err(|error| fields.at("model", error))?;
            (model.schedule().description.clone(), Assertion::Model(model))
        }
        ([], None, Some(Value::Table(table))) => comparison(fields, table, recordings)?,
        _ => {
            let remedy = "give it just one of period_ms = 24, update_ms = \"30Hz\", loop_ms = 400, length_ms = \"36f@60\", speed_px_s = 90, model = { engine = ... } and compare = { original = ..., port = ... }";
            return Err(fields.at("", Error::bad_option("it is not clear what this claims", remedy)));
        }
    };
    let expect = fields.get("expect", values::choice)?.unwrap_or(Verdict::Confirmed);
    Ok(Claim { name: fields.text("name")?.unwrap_or(name), assertion, expect: Some(expect) })
}

fn comparison(fields: &Fields, table: &toml::Table, recordings: &[Recording]) -> Result<(String, Assertion)> {
    let fault = |cause: String, remedy: &str| fields.at("compare", Error::bad_option(cause, remedy));
    let keys = ["original", "port", "ratio", "tolerance", "poses"];
    if let Some(key) = table.keys().find(|key| !keys.contains(&key.as_str())) {
        let remedy =
            text::nearest(key, keys).map_or("give original and port".into(), |key| format!("did you mean {key}?"));
        return Err(fault(format!("{} is not a key of compare", text::quoted(key)), &remedy));
    }
    let side = |key: &str| {
        let name = table.get(key).and_then(Value::as_str);
        let mut named = (0..recordings.len()).filter(|&index| Some(recordings[index].typed.as_str()) == name);
        match (named.next(), named.next()) {
            (Some(index), None) => Ok(index),
            _ => Err(fault(
                format!("{key} does not name one recording"),
                "give it the path of exactly one [[recording]]",
            )),
        }
    };
    let (original, port) = (side("original")?, side("port")?);
    // These are as much at home inside the braces as beside them.
    let figure = |key: &str, parser: fn(&Raw) -> Parsed<f64>| match table.get(key) {
        Some(value) => fields.parsed("compare", value, parser).map(Some),
        None => fields.get(key, parser),
    };
    let (ratio, tolerance) = (figure("ratio", ratio)?.unwrap_or(1.0), figure("tolerance", share)?.unwrap_or(0.0));
    let poses = table.get("poses").map(|value| fields.parsed("compare", value, values::truth)).transpose()?;
    let poses = poses.or(fields.get("poses", values::truth)?).unwrap_or(false);
    let (first, second) = (&recordings[original].name, &recordings[port].name);
    let name = match ratio == 1.0 {
        true => format!("{second} keeps time with {first}"),
        false => format!("{second} takes {} times as long as {first}", text::number(ratio, 4)),
    };
    let name = name + if poses { ", pose for pose" } else { "" };
    Ok((name, Assertion::Comparison { original, port, ratio, tolerance, poses }))
}

fn allowance(raw: &Raw) -> Parsed<f64> {
    Some(values::number(raw)?).filter(|&value| value >= 0.0).ok_or_else(|| "a tolerance cannot be negative".into())
}

/// `0.01` or `1%`.
fn share(raw: &Raw) -> Parsed<f64> {
    without(raw, "%").map_or_else(|| allowance(raw), |percent| Ok(allowance(&percent)? / 100.0))
}

/// What stands before `unit`, if `raw` ends in that.
fn without(raw: &Raw, unit: &str) -> Option<Raw> {
    let Raw::Text(text) = raw else { return None };
    text.strip_suffix(unit).map(Raw::from)
}

fn ratio(raw: &Raw) -> Parsed<f64> {
    Some(values::fraction(raw)?).filter(|&value| value > 0.0).ok_or_else(|| "a ratio must be above zero".into())
}
