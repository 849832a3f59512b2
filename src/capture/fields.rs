//! One table of a capture.toml, with errors that name the line.

use crate::error::{Error, Result};
use crate::text;
use crate::values::Parsed;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::{Spanned, Value};

pub type Entries = BTreeMap<Spanned<String>, Value>;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn parse<T: serde::de::DeserializeOwned>(self) -> Result<T> {
        toml::from_str(self.text).map_err(|fault: toml::de::Error| {
            let offset = fault.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.line(offset) - 1).unwrap_or("");
            let remedy = if line.contains('\\') {
                r"put a path with backslashes in single quotes, as in 'clips\idle.mp4'"
            } else if fault.message().contains("duplicate") {
                "give each key once, and start each recording with [[recording]] and each claim with [[claim]]"
            } else {
                r#"write key = value, with straight quotes round text ("35Hz"), brackets round lists ([6, 7]) and a point for decimals"#
            };
            self.place(offset, Error::new(format!("this is not valid TOML ({})", fault.message()), remedy))
        })
    }

    fn line(self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn place(self, offset: usize, error: Error) -> Error {
        error.in_file(&PathBuf::from(format!("{}, line {}", self.path.display(), self.line(offset))))
    }
}

pub struct Fields<'a> {
    source: Source<'a>,
    /// Where the table starts in the source.
    start: usize,
    entries: &'a Entries,
}

impl<'a> Fields<'a> {
    /// Refuses any key that is not `known`: a misspelt option must not be silently dropped.
    pub fn new(source: Source<'a>, start: usize, entries: &'a Entries, known: &[&str]) -> Result<Self> {
        let fields = Self { source, start, entries };
        let unknown = entries.keys().filter(|key| !known.contains(&key.get_ref().as_str()));
        let Some(key) = unknown.min_by_key(|key| key.span().start).map(Spanned::get_ref) else { return Ok(fields) };
        let remedy = match text::nearest(key, known.iter().copied()) {
            Some(nearest) => format!("did you mean {nearest}?"),
            None => format!("the keys here are {}", text::list(known, "and")),
        };
        Err(fields.at(key, Error::new(format!("{} is not a key that belongs here", text::quoted(key)), remedy)))
    }

    /// Places an error on the line of `key`, or failing that at the start of the table.
    pub fn at(&self, key: &str, error: Error) -> Error {
        self.source.place(self.entries.get_key_value(key).map_or(self.start, |(key, _)| key.span().start), error)
    }

    pub fn raw(&self, key: &str) -> Option<&'a Value> {
        self.entries.get(key)
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.get(key, |typed| Ok(typed.to_owned()))
    }

    /// Reads a value with the parser of the option of the same name, so `40`, `[40]` and `"40"` are all one.
    pub fn get<T>(&self, key: &str, parser: impl Fn(&str) -> Parsed<T>) -> Result<Option<T>> {
        self.raw(key).map(|value| self.parsed(key, value, &parser)).transpose()
    }

    pub fn parsed<T>(&self, key: &str, value: &Value, parser: impl Fn(&str) -> Parsed<T>) -> Result<T> {
        let parsed = as_typed(value).ok_or_else(|| format!("a {} does not belong here", value.type_str()));
        parsed
            .and_then(|typed| parser(&typed))
            .map_err(|why| self.at(key, Error::new(why, format!("correct the value of {key}"))))
    }
}

fn as_typed(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Integer(number) => Some(number.to_string()),
        Value::Float(number) => Some(number.to_string()),
        Value::Boolean(truth) => Some(truth.to_string()),
        Value::Datetime(clock) => Some(clock.to_string()),
        Value::Array(items) => Some(items.iter().map(as_typed).collect::<Option<Vec<_>>>()?.join(",")),
        Value::Table(_) => None,
    }
}
