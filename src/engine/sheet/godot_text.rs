//! The syntax of Godot's .tres and .tscn. Values stay as text until they are wanted, since most of a scene never is.

use super::limits;
use crate::base::{Error, Result, text};

/// A heading in brackets, with the properties under it.
pub struct Section<'a> {
    pub kind: &'a str,
    attributes: Vec<(&'a str, &'a str)>,
    properties: Vec<(&'a str, &'a str)>,
}

impl<'a> Section<'a> {
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        lookup(&self.attributes, key)
    }

    pub fn property(&self, key: &str) -> Option<&'a str> {
        lookup(&self.properties, key)
    }
}

pub fn sections(whole: &str) -> Result<Vec<Section<'_>>> {
    let (mut rest, mut sections, mut values) = (blank_skipped(whole), Vec::<Section>::new(), 0);
    while !rest.is_empty() {
        let start = whole.len() - rest.len();
        let read = match rest.strip_prefix('[') {
            Some(after) => heading(after).map(|(section, after)| {
                values += section.attributes.len();
                sections.push(section);
                after
            }),
            None => assignment(rest).zip(sections.last_mut()).map(|((pair, after), section)| {
                section.properties.push(pair);
                after
            }),
        };
        let line = || 1 + whole[..start].matches('\n').count();
        rest = blank_skipped(read.ok_or_else(|| damaged(&format!("line {} cannot be read", line())))?);
        values += 1;
        if values > limits::MOST_VALUES {
            return Err(limits::too_many_values());
        }
    }
    Ok(sections)
}

/// `text` starts after the opening bracket.
fn heading(text: &str) -> Option<(Section<'_>, &str)> {
    let (kind, mut rest) = value(text)?;
    let mut attributes = Vec::new();
    while attributes.len() <= limits::MOST_VALUES {
        if let Some(after) = rest.trim_start().strip_prefix(']') {
            return Some((Section { kind, attributes, properties: Vec::new() }, after));
        }
        let (pair, after) = assignment(rest.trim_start())?;
        attributes.push(pair);
        rest = after;
    }
    None
}

fn assignment(text: &str) -> Option<((&str, &str), &str)> {
    let (key, rest) = if text.starts_with('"') { value(text)? } else { text.split_at(text.find(['=', '\n'])?) };
    let (value, rest) = value(rest.trim_start_matches([' ', '\t']).strip_prefix('=')?)?;
    Some(((key.trim(), value), rest))
}

/// Past spaces and comments.
fn blank_skipped(mut text: &str) -> &str {
    while let Some(comment) = text.trim_start().strip_prefix(';') {
        text = comment.split_once('\n').map_or("", |(_, after)| after);
    }
    text.trim_start()
}

/// One value, with all that its brackets and quotes hold, and what comes after it.
fn value(text: &str) -> Option<(&str, &str)> {
    let text = blank_skipped(text);
    let (mut depth, mut bytes, mut end) = (0usize, text.bytes().enumerate(), text.len());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => loop {
                match bytes.next()?.1 {
                    b'"' => break,
                    b'\\' => _ = bytes.next(),
                    _ => {}
                }
            },
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth > 0 => depth -= 1,
            b';' if depth > 0 => _ = bytes.find(|each| each.1 == b'\n'),
            _ if depth == 0 && (byte.is_ascii_whitespace() || b")]},:;".contains(&byte)) => {
                end = at;
                break;
            }
            _ => {}
        }
    }
    (depth == 0 && end > 0).then(|| text.split_at(end))
}

/// The values in `text`, which are parted by each of `marks` in turn.
fn parted<'a>(text: &'a str, marks: &[char]) -> Result<Vec<&'a str>> {
    let (mut rest, mut values) = (blank_skipped(text), Vec::new());
    while !rest.is_empty() {
        let (value, after) = value(rest).ok_or_else(|| is_not(rest, "a value"))?;
        rest = match blank_skipped(after) {
            "" => "",
            after => after.strip_prefix(marks[values.len() % marks.len()]).ok_or_else(|| is_not(rest, "a value"))?,
        };
        rest = blank_skipped(rest);
        values.push(value);
        if values.len() > limits::MOST_VALUES {
            return Err(limits::too_many_values());
        }
    }
    Ok(values)
}

/// `[a, b]`, or with a type, `Array[Type]([a, b])`.
pub fn list(text: &str) -> Result<Vec<&str>> {
    let typed = text.strip_prefix("Array[").and_then(|rest| rest.split_once("](")?.1.strip_suffix(')'));
    let inner = typed.unwrap_or(text).trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    parted(inner.ok_or_else(|| is_not(text, "a list"))?, &[','])
}

/// `{"key": value}`
pub fn dictionary(text: &str) -> Result<Vec<(&str, &str)>> {
    let inner = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let values = parted(inner.ok_or_else(|| is_not(text, "a dictionary"))?, &[':', ','])?;
    let (pairs, []) = values.as_chunks() else { return Err(is_not(text, "a dictionary")) };
    Ok(pairs.iter().map(|[key, value]| (unquoted(key), *value)).collect())
}

/// The arguments of `name(a, b)`. `None` if it is anything else.
pub fn arguments<'a>(text: &'a str, name: &str) -> Option<Vec<&'a str>> {
    parted(text.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?, &[',']).ok()
}

pub fn number(text: &str) -> Result<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| is_not(text, "a number"))
}

/// A string or a `&"name"` without its quotes. An id of Godot 3 has none.
pub fn unquoted(text: &str) -> &str {
    text.trim_start_matches('&').strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

/// The same, with its escapes undone. They are JSON's, but for that of an apostrophe.
pub fn string(text: &str) -> Result<String> {
    serde_json::from_str(&text.trim_start_matches('&').replace("\\'", "'")).map_err(|_| is_not(text, "a name"))
}

pub fn lookup<'a>(pairs: &[(&str, &'a str)], key: &str) -> Option<&'a str> {
    pairs.iter().rfind(|pair| pair.0 == key).map(|pair| pair.1)
}

pub fn is_not(text: &str, wanted: &str) -> Error {
    damaged(&format!("{} is not {wanted}", text::quoted(text)))
}

pub fn damaged(cause: &str) -> Error {
    Error::bad_input(format!("as a file of Godot's, {cause}"), "open it in Godot, and save it again as text")
}
