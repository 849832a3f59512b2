//! Aseprite's exports: which of the frames are whose, and in what order a tag plays them.
//!
//! `frameTags` lists every tag by the document's frame numbers, whatever was exported. Only the frames' names say
//! whether they are one tag's, are split into layers, or lack those that were empty.

use super::animation::{Animations, Frame, there_and_back};
use super::json::{Direction, EXPORT_AGAIN, Meta, Named, Tag};
use super::limits::{Budget, MOST_FRAMES};
use super::names::{self, Label};
use crate::base::{Error, Result, text};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A tag that is longer than this with its repeats never comes round in a recording.
const LONGEST_PLAY: usize = 1024;
const DEEPEST_TAG: usize = 16;
/// Before this version, leaving empty frames out moved the tags too.
const TAGS_STAY_SINCE: [u32; 3] = [1, 2, 35];
const WITH_EVERY_FRAME: &str = "export it again, with every frame and without Ignore Empty";

type Entry<'a> = (&'a Label, &'a Frame);
/// Whole frames, by their numbers.
type Numbered = BTreeMap<u32, Frame>;

pub fn wrote(meta: &Meta, frames: &[Named]) -> bool {
    ["aseprite", "libresprite"].iter().any(|app| meta.app.to_lowercase().contains(app))
        || !meta.frame_tags.is_empty()
        || frames.iter().all(|frame| names::is_document(frame.0))
}

pub fn read(meta: &Meta, frames: &[Named], out: &mut Animations) -> Result<()> {
    let tags = &meta.frame_tags[..];
    Budget::default().spend(tags.len(), 0)?;
    let labels = names::labels(
        &Vec::from_iter(frames.iter().map(|frame| frame.0)),
        &tags.iter().map(|tag| tag.name.as_str()).collect(),
        &meta.layers.iter().map(|layer| layer.name.as_str()).collect(),
    );
    let entries = Vec::from_iter(labels.iter().zip(frames.iter().map(|frame| &frame.1)));
    let blended = meta.layers.iter().find(|layer| layer.blend_mode.as_ref().is_some_and(|mode| mode != "normal"));
    if let Some(layer) = blended.filter(|_| labels.iter().all(|label| label.has_layer)) {
        let name = text::quoted(&layer.name);
        out.warnings.push(format!("The layer {name} was laid on plainly. If the art is not found, export it flat."));
    }

    if tags.is_empty() {
        return read_untagged(&entries, out);
    }
    if let Some(each) = by_tag(&entries, tags)? {
        return each.iter().try_for_each(|(tag, frames)| add(tag, frames, tags, out));
    }
    let document = document(&entries, meta)?;
    tags.iter().try_for_each(|tag| add(tag, &document, tags, out))
}

/// Each run of frames is an animation: the whole document, a tag that the names give, or one of several documents.
fn read_untagged(entries: &[Entry], out: &mut Animations) -> Result<()> {
    let is_whole = stacked(entries)?.is_some() && entries.iter().all(|entry| entry.0.tag.is_none());
    let runs = grouped(entries, |label| match &label.tag {
        Some(tag) => tag,
        None if is_whole => names::UNNAMED,
        None => names::title(&label.stem),
    });
    for (name, entries) in runs {
        let frames = stacked(&entries)?.ok_or_else(muddled)?;
        let frames = if entries[0].0.is_default { frames } else { from_number(0, frames) };
        let tag = Tag { name: name.to_owned(), to: frames.keys().copied().max().unwrap_or(0), ..Tag::default() };
        add(&tag, &frames, &[], out)?;
    }
    Ok(())
}

/// Each tag that was exported, with its frames by the document's numbers. `None` if the names do not part them so.
fn by_tag<'a>(entries: &[Entry], tags: &'a [Tag]) -> Result<Option<Vec<(&'a Tag, Numbered)>>> {
    if entries.iter().any(|entry| entry.0.tag.is_none()) {
        return Ok(None);
    }
    let mut each = Vec::new();
    for (name, entries) in grouped(entries, |label| label.tag.as_deref().unwrap_or_default()) {
        let is_marked = entries[0].0.is_marked;
        let (Some(tag), Some(frames)) = (tags.iter().find(|tag| tag.name == name), stacked(&entries)?) else {
            return if is_marked { Err(muddled()) } else { Ok(None) };
        };
        let length = tag.to.saturating_sub(tag.from) as usize + 1;
        let overlaps = || tags.iter().any(|other| other.name != name && other.from <= tag.to && tag.from <= other.to);
        let frames = match frames.len() {
            count if count == length => in_order(tag.from, frames.into_values()),
            count if count > length && is_marked => return Err(muddled()),
            // In a pattern of the user's, a frame of the whole document is named after just one of its tags.
            count if count > length || !is_marked && overlaps() => return Ok(None),
            _ if is_marked => frames.into_iter().map(|(at, frame)| (at.saturating_add(tag.from), frame)).collect(),
            _ => from_number(tag.from, frames),
        };
        each.push((tag, frames));
    }
    Ok(Some(each))
}

/// The frames of an export that was not split by tag.
fn document(entries: &[Entry], meta: &Meta) -> Result<Numbered> {
    let tags = &meta.frame_tags;
    let [latest_start, last_tagged] =
        [|tag: &Tag| tag.from, |tag: &Tag| tag.to].map(|end| tags.iter().map(end).max().unwrap_or(0));
    let is_default = entries.iter().all(|entry| entry.0.is_default);
    let Some(frames) = stacked(entries)? else {
        // Only if the tags take up just these frames is it sure that they are one document's.
        let is_whole = !is_default && entries.len() == last_tagged as usize + 1;
        return is_whole.then(|| in_order(0, entries.iter().map(|entry| entry.1.clone()))).ok_or_else(muddled);
    };
    let [first, last] = [frames.keys().min(), frames.keys().max()].map(|number| number.copied().unwrap_or(0));
    let has_gaps = (last - first) as usize + 1 > frames.len();
    let counts_from_0 = first == 0 || is_default && first <= last_tagged;
    let has_numbers = entries.iter().any(|entry| entry.0.number.is_some());
    if !has_gaps && !counts_from_0 && frames.len() > last_tagged as usize {
        return Ok(from_number(0, frames));
    }
    let are_tags_moved = (has_gaps || first > 0) && moves_tags(meta);
    // Frames that were cut from a longer document are numbered from 0 too, so the tags that fit may not be theirs.
    if !counts_from_0 || are_tags_moved || last < if has_numbers { latest_start } else { last_tagged } {
        let latest = tags.iter().max_by_key(|tag| tag.to);
        return Err(latest.map_or_else(muddled, lacks_frames));
    }
    Ok(frames)
}

fn moves_tags(meta: &Meta) -> bool {
    let version = meta.version.as_ref().map_or(String::new(), |version| version.text());
    let numbers = Vec::from_iter(version.split(['.', '-']).map_while(|part| part.parse::<u32>().ok()));
    !numbers.is_empty() && numbers[..] < TAGS_STAY_SINCE[..]
}

/// Lays the layers of each frame over one another. `None` if `entries` are several runs, and those are not layers.
fn stacked(entries: &[Entry]) -> Result<Option<Numbered>> {
    let goes_on = |a: &Entry, b: &Entry| a.0.stem == b.0.stem && a.0.number < b.0.number;
    let is_layered = entries.iter().all(|entry| entry.0.has_layer);
    if entries.iter().all(|entry| entry.0.number.is_none()) && !is_layered {
        return Ok(Some(in_order(0, entries.iter().map(|entry| entry.1.clone()))));
    }
    if entries.chunk_by(goes_on).count() > 1 && !is_layered {
        return Ok(None);
    }
    let mut frames = Numbered::new();
    for &(label, layer) in entries {
        let Some(frame) = frames.get_mut(&label.number.unwrap_or(0)) else {
            frames.insert(label.number.unwrap_or(0), layer.clone());
            continue;
        };
        if frame.ms != layer.ms || frame.cell.picture != layer.cell.picture {
            return Err(muddled());
        }
        // A layer's opacity is in its pixels already.
        Rc::make_mut(&mut frame.cell).parts.extend(&layer.cell.parts);
    }
    Ok(Some(frames))
}

/// In the order of each name's first frame.
fn grouped<'a>(entries: &[Entry<'a>], name: impl Fn(&'a Label) -> &'a str) -> Vec<(&'a str, Vec<Entry<'a>>)> {
    let (mut groups, mut places) = (Vec::new(), BTreeMap::new());
    for &entry in entries {
        let place = *places.entry(name(entry.0)).or_insert_with_key(|&name| {
            groups.push((name, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(entry);
    }
    groups
}

fn in_order(first: u32, frames: impl Iterator<Item = Frame>) -> Numbered {
    (first..=u32::MAX).zip(frames).collect()
}

/// Numbered from `first`, with any gaps kept.
fn from_number(first: u32, frames: Numbered) -> Numbered {
    let least = frames.keys().copied().min().unwrap_or(0);
    frames.into_iter().map(|(number, frame)| ((number - least).saturating_add(first), frame)).collect()
}

/// Games differ in whether they honour repeats and the tags inside a tag, so it may be played with those or without.
fn add(tag: &Tag, frames: &Numbered, tags: &[Tag], out: &mut Animations) -> Result<()> {
    if tag.from > tag.to || (tag.to - tag.from) as usize >= frames.len() + MOST_FRAMES {
        return Err(lacks_frames(tag));
    }
    let frame = |number: &u32| frames.get(number).cloned().unwrap_or_default();
    let mut plain = Vec::from_iter(tag.from..=tag.to);
    let fault = plain.iter().any(|number| !frames.contains_key(number)).then(|| lacks_frames(tag));
    if starts_backwards(tag) {
        plain.reverse();
    }
    let plain = if is_pingpong(tag) { there_and_back(&plain) } else { plain };
    let nested = play(tag, None, false, tags, 0).filter(|order| *order != plain);
    let counted = repeats(tag)?.filter(|_| is_pingpong(tag)).and_then(|count| play(tag, Some(count), false, tags, 0));
    let orders = [Some(plain), nested, counted].into_iter().flatten();
    out.add(&tag.name, orders.map(|order| order.iter().map(frame).collect()).collect(), fault)
}

/// The frames that Aseprite shows in so many `passes` of a tag, or else in one loop. `None` if they are too many.
fn play(tag: &Tag, passes: Option<u32>, is_parent_backwards: bool, tags: &[Tag], depth: usize) -> Option<Vec<u32>> {
    (depth < DEEPEST_TAG && (tag.to.checked_sub(tag.from)? as usize) < LONGEST_PLAY).then_some(())?;
    let inner = Vec::from_iter(tags.iter().filter(|other| {
        tag.from <= other.from
            && other.from <= other.to
            && other.to <= tag.to
            && other.to - other.from < tag.to - tag.from
    }));
    let (mut order, mut is_backwards) = (Vec::new(), starts_backwards(tag) != is_parent_backwards);
    for pass in 0..passes.unwrap_or(1 + u32::from(is_pingpong(tag))) {
        let (mut shown, mut left) = (Vec::new(), tag.from..=tag.to);
        while let Some(number) = if is_backwards { left.next_back() } else { left.next() } {
            let starts_here = inner.iter().filter(|other| number == if is_backwards { other.to } else { other.from });
            let Some(child) = starts_here.max_by_key(|other| other.to - other.from) else {
                shown.push(number);
                continue;
            };
            // One that would repeat for ever is played once through, or there and back.
            let count = repeats(child).ok()?.unwrap_or(1 + u32::from(is_pingpong(child)));
            shown.extend(play(child, Some(count), is_backwards, tags, depth + 1)?);
            left = if is_backwards { tag.from..=child.from } else { child.to..=tag.to };
            let _ = if is_backwards { left.next_back() } else { left.next() };
            (shown.len() <= LONGEST_PLAY).then_some(())?;
        }
        // A ping-pong turns on its end, and does not show it again.
        order.extend(shown.into_iter().skip(usize::from(is_pingpong(tag) && pass > 0 && tag.from < tag.to)));
        is_backwards ^= is_pingpong(tag);
        (order.len() <= LONGEST_PLAY).then_some(())?;
    }
    if passes.is_none() && is_pingpong(tag) {
        order.pop();
    }
    Some(order)
}

/// `None` is for ever.
fn repeats(tag: &Tag) -> Result<Option<u32>> {
    let count = tag.repeat.as_ref().map_or(Ok(0), |count| count.text().parse::<u32>());
    let cause = |_| format!("the repeat of the tag {} is not a count", text::quoted(&tag.name));
    Ok(Some(count.map_err(|why| Error::bad_input(cause(why), EXPORT_AGAIN))?).filter(|&count| count > 0))
}

fn is_pingpong(tag: &Tag) -> bool {
    matches!(tag.direction, Direction::Pingpong | Direction::PingpongReverse)
}

fn starts_backwards(tag: &Tag) -> bool {
    matches!(tag.direction, Direction::Reverse | Direction::PingpongReverse)
}

fn lacks_frames(tag: &Tag) -> Error {
    Error::bad_input(
        format!("the tag {} names frames that it does not have", text::quoted(&tag.name)),
        WITH_EVERY_FRAME,
    )
}

fn muddled() -> Error {
    let cause = "its frames' names do not show which tag, layer or document each is from";
    Error::bad_input(cause, "export one document at a time, with the default Item Filename")
}
