//! What a frame's name says of its tag, its layer and its number. A JSON records those nowhere else.
//!
//! By default Aseprite writes `TITLE (LAYER) #TAG N.aseprite`, but its user may set any other pattern.

use std::collections::HashSet;
use std::ops::Range;

/// Tags and layers are looked for among so many of a name's last words and marks.
const MOST_WORDS: usize = 24;
/// Of a longer name, only the end is read.
const LONGEST_NAME: usize = 256;

pub struct Label {
    pub tag: Option<String>,
    /// A # comes before the tag, so the frame was exported as a part of that tag.
    pub is_marked: bool,
    /// The name is in Aseprite's own pattern, which counts from 0.
    pub is_default: bool,
    pub has_layer: bool,
    /// The rest of the name, which all frames of one layer or document share.
    pub stem: String,
    pub number: Option<u32>,
}

pub fn labels(names: &[&str], tags: &HashSet<&str>, layers: &HashSet<&str>) -> Vec<Label> {
    let (mut labels, layers): (Vec<Label>, Vec<String>) = names.iter().map(|name| label(name, tags, layers)).unzip();
    // A title may have digits too. The frame's number is the last that differs from one name to another.
    let nth_last = |label: &Label, nth: usize| digits(&label.stem).nth(nth);
    let varies = |&nth: &usize| {
        let mut numbers = labels.iter().map(|label| nth_last(label, nth).map(|range| &label.stem[range]));
        numbers.next().is_some_and(|first| numbers.any(|other| other != first))
    };
    let nth = (0..MOST_WORDS).find(varies);
    for (label, layer) in labels.iter_mut().zip(layers) {
        if let Some(range) = nth.and_then(|nth| nth_last(label, nth)) {
            label.number = label.stem.drain(range).as_str().parse().ok();
        }
        label.stem += &layer;
    }
    labels
}

/// With the number still in its stem, and the layer's name taken out.
fn label(name: &str, tags: &HashSet<&str>, layers: &HashSet<&str>) -> (Label, String) {
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..];
    let mut stem = without_extension(name).to_owned();
    let marked = marked_tag(&stem, tags);
    let is_marked = marked.is_some();
    let is_default = is_marked || is_document(name) && without_number(&stem) != stem;
    let tag = match marked {
        Some(range) => Some(stem.drain(range).as_str().trim_start()[1..].to_owned()),
        None => find_word(&stem, tags).filter(|_| !is_default).map(|range| stem.drain(range).collect()),
    };
    let title = without_number(&stem);
    let in_brackets = title.find(" (").filter(|_| title.ends_with(')')).map(|start| start..title.len());
    let layer = in_brackets.or_else(|| find_word(&stem, layers).filter(|_| !is_default));
    let layer = layer.map_or(String::new(), |range| stem.drain(range).collect());
    (Label { tag, is_marked, is_default, has_layer: !layer.is_empty(), stem, number: None }, layer)
}

/// Whether a frame is named after a file of Aseprite's.
pub fn is_document(name: &str) -> bool {
    name.ends_with(".aseprite") || name.ends_with(".ase")
}

pub fn without_extension(name: &str) -> &str {
    let is_extension = |text: &str| text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric);
    name.rsplit_once('.').filter(|(_, after)| is_extension(after)).map_or(name, |(before, _)| before)
}

/// Without a space and digits at its end.
fn without_number(text: &str) -> &str {
    text.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(' ').unwrap_or(text)
}

/// Where " #TAG" is. If the file lists no tags, any will do.
fn marked_tag(stem: &str, tags: &HashSet<&str>) -> Option<Range<usize>> {
    stem.match_indices(" #").find_map(|(start, mark)| {
        let after = &stem[start + mark.len()..];
        let tag = [without_number(after), after].into_iter().find(|tag| tags.is_empty() || tags.contains(tag))?;
        Some(start..start + mark.len() + tag.len())
    })
}

/// The longest of `words` that stands in `text` by itself. One of digits alone could not be told from a frame's number.
fn find_word(text: &str, words: &HashSet<&str>) -> Option<Range<usize>> {
    let joins = |a: char, b: char| a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric();
    let pairs = text.chars().zip(text.char_indices().skip(1));
    let inner = pairs.filter(|&(before, (_, after))| !joins(before, after)).map(|(_, (at, _))| at);
    let edges = Vec::from_iter([0].into_iter().chain(inner).chain([text.len()]));
    let edges = &edges[edges.len().saturating_sub(MOST_WORDS)..];
    let ranges = edges.iter().enumerate().flat_map(|(nth, &start)| edges[nth + 1..].iter().map(move |&end| start..end));
    let is_word = |word: &str| words.contains(word) && !word.chars().all(char::is_numeric);
    ranges.filter(|range| is_word(&text[range.clone()])).max_by_key(Range::len)
}

/// Each run of digits, from the last.
pub fn digits(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let end = rest.rfind(|c: char| c.is_ascii_digit())? + 1;
        rest = rest[..end].trim_end_matches(|c: char| c.is_ascii_digit());
        Some(rest.len()..end)
    })
}

/// What to call the animation whose frames share `stem`.
pub fn title(stem: &str) -> &str {
    match stem.trim_matches(['_', '-', ' ', '.', '/', '\\']) {
        "" => UNNAMED,
        title => title,
    }
}

pub const UNNAMED: &str = "animation";
