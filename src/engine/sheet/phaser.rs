//! Phaser's animation file, which gives the order and times of an atlas's frames. Neither file names the other, so they
//! are paired by the frames' names.

use super::animation::{self, Animations, Cell, Frame, Part, Picture, there_and_back};
use super::json::{Anim, AnimFrame, Export};
use super::limits::{self, MOST_FRAMES};
use crate::base::input::{self, MEBIBYTE};
use crate::base::{Error, Result, text};
use crate::engine::bytes::has_extension;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

const DEFAULT_RATE: f64 = 24.0;
/// Of all the JSON files in a folder, when they are searched.
const MOST_SEARCHED: u64 = 64 * MEBIBYTE;
/// What Phaser calls the one frame of a plain picture.
const WHOLE_PICTURE: &str = "__BASE";

/// An atlas's frames, by name.
type Atlas = HashMap<String, Rc<Cell>>;

/// `export` is the animation file, which may hold its own frames.
pub fn read(file: &Path, export: &Export, out: &mut Animations) -> Result<()> {
    check_length(export)?;
    let own = atlas(file, export)?;
    if !own.is_empty() {
        return add_all(export, |frame| own.get(&name(frame)?).cloned(), out);
    }
    let keys = BTreeSet::from_iter(frames(export).filter(|frame| name(frame).is_some()).map(|frame| &frame.key));
    let wanted = |key: &str| Vec::from_iter(frames(export).filter(|frame| frame.key == key).filter_map(name));
    let keys = Vec::from_iter(keys.into_iter().map(|key| (key.as_str(), wanted(key))));
    let mut found: HashMap<&str, Vec<(PathBuf, Atlas)>> = HashMap::new();
    search(file, |path, other| {
        let all = atlas(path, &other)?;
        for (key, names) in &keys {
            let held = names.iter().map(|name| Some((name.clone(), all.get(name)?.clone())));
            if let Some(held) = held.collect() {
                found.entry(key).or_default().push((path.to_owned(), held));
            }
        }
        Ok(())
    })?;
    for (key, atlases) in &mut found {
        if atlases.iter().any(|atlas| is_called(&atlas.0, key)) {
            atlases.retain(|atlas| is_called(&atlas.0, key));
        }
    }
    if let Some((key, _)) = keys.iter().find(|(key, _)| found.get(key).is_some_and(|atlases| atlases.len() > 1)) {
        let cause = format!("several atlases beside it have the frames of {}", text::quoted(key));
        return Err(Error::bad_input(cause, "give the atlas itself as the sheet"));
    }
    let cell = |frame: &AnimFrame| match name(frame) {
        Some(name) => found.get(frame.key.as_str())?[0].1.get(&name).cloned(),
        None => {
            let path = animation::locate(file, &format!("{}.png", frame.key)).ok().filter(|path| path.is_file())?;
            Some(Rc::new(Cell::new(&Picture::new(&path), Part::default(), None)))
        }
    };
    add_all(export, cell, out)
}

/// The animations of the atlas `export`, from the one animation file beside it that plays its frames. False if none does.
pub fn read_beside(file: &Path, export: &Export, out: &mut Animations) -> Result<bool> {
    let own = atlas(file, export)?;
    let mut found = Vec::new();
    search(file, |path, mut other| {
        let is_own = |frame: &AnimFrame| name(frame).is_some_and(|name| own.contains_key(&name));
        other.anims.retain(|anim| !anim.frames.is_empty() && anim.frames.iter().all(is_own));
        // Two atlases may name their frames alike.
        if frames(&other).any(|frame| is_called(file, &frame.key)) {
            other.anims.retain(|anim| is_called(file, &anim.frames[0].key));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        found.extend((!other.anims.is_empty() && found.len() < 2).then_some((name, other)));
        Ok(())
    })?;
    match &found[..] {
        [] => Ok(false),
        [(source, anims)] => {
            check_length(anims)?;
            out.warnings
                .push(format!("The atlas has no times, so those of {} beside it were used.", text::plain(source)));
            add_all(anims, |frame| own.get(&name(frame)?).cloned(), out).map(|()| true)
        }
        [one, other, ..] => {
            let cause =
                format!("both {} and {} give times for its frames", text::quoted(&one.0), text::quoted(&other.0));
            Err(Error::bad_input(cause, "give the one that the game loads as the sheet"))
        }
    }
}

/// Visits each other JSON in the folder of `file` that can be read as a sheet. A game's folder holds many that cannot.
fn search(file: &Path, mut visit: impl FnMut(&Path, Export) -> Result<()>) -> Result<()> {
    let listed = Path::new(".").join(file).with_file_name("").read_dir().into_iter().flatten().flatten();
    let others = listed.map(|entry| file.with_file_name(entry.file_name())).filter(|path| path != file);
    let others = BTreeSet::from_iter(others.filter(|path| has_extension(path, &["json"])));
    if others.iter().filter_map(|path| input::file_size(path).ok()).sum::<u64>() > MOST_SEARCHED {
        let cause = format!("the JSON files beside it are past the limit of {} MiB", MOST_SEARCHED / MEBIBYTE);
        return Err(Error::over_limit(cause, "put the atlas and its animation file in a folder of their own"));
    }
    for path in others {
        if let Ok(export) = limits::read_text(&path, MOST_SEARCHED).and_then(|text| Export::parse(&text)) {
            visit(&path, export)?;
        }
    }
    Ok(())
}

fn is_called(file: &Path, key: &str) -> bool {
    file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(key))
}

fn atlas(file: &Path, export: &Export) -> Result<Atlas> {
    Ok(export.frames(file)?.into_iter().map(|(name, frame)| (name.to_owned(), frame.cell)).collect())
}

fn frames(export: &Export) -> impl Iterator<Item = &AnimFrame> {
    export.anims.iter().flat_map(|anim| &anim.frames)
}

fn check_length(export: &Export) -> Result<()> {
    limits::Budget::default().spend(frames(export).take(MOST_FRAMES + 1).count(), 0)
}

/// `None` for a whole picture.
fn name(frame: &AnimFrame) -> Option<String> {
    frame.frame.as_ref().map(|name| name.text()).filter(|name| name != WHOLE_PICTURE)
}

fn add_all(export: &Export, cell: impl Fn(&AnimFrame) -> Option<Rc<Cell>>, out: &mut Animations) -> Result<()> {
    for anim in &export.anims {
        let cells = Vec::from_iter(anim.frames.iter().map(&cell));
        let fault = cells.iter().any(Option::is_none).then(|| {
            let cause = format!("no atlas beside it has the frames of {}", text::quoted(&anim.key));
            Error::bad_input(cause, "put the atlas's JSON and its picture in the same folder")
        });
        let cells = Vec::from_iter(cells.into_iter().map(Option::unwrap_or_default));
        let with_cell = |(index, ms): (usize, f64)| Frame {
            cell: cells[index].clone(),
            ms: Some(ms / export.global_time_scale.unwrap_or(1.0)),
        };
        let ways = timings(anim).into_iter().map(|way| way.into_iter().map(with_cell).collect());
        out.add(&anim.key, ways.collect(), fault)?;
    }
    Ok(())
}

/// Each frame's index and time, by each rule that Phaser has had. The file does not say which version plays it.
fn timings(anim: &Anim) -> Vec<Vec<(usize, f64)>> {
    let usual = match (anim.frame_rate, anim.duration) {
        (None, Some(whole)) => whole / anim.frames.len() as f64,
        (rate, _) => 1000.0 / rate.unwrap_or(DEFAULT_RATE),
    };
    let mut ways = Vec::new();
    // A frame's own duration replaces the usual one in 3.90, and is added to it in 3.55.
    for added in [0.0, usual] {
        let time = |frame: &AnimFrame| frame.duration.filter(|&own| own != 0.0).map_or(usual, |own| own + added);
        let once = Vec::from_iter(anim.frames.iter().map(time).enumerate());
        // The manual has the last frame wait for the delay; the player also shows it for its own time again.
        for showings in [2.0, 1.0] {
            let mut way = if anim.yoyo { there_and_back(&once) } else { once.clone() };
            let last = if anim.yoyo { way.first_mut() } else { way.last_mut() };
            if let Some((_, time)) = last.filter(|_| anim.repeat_delay > 0.0) {
                *time = showings * *time + anim.repeat_delay;
            }
            ways.extend((!ways.contains(&way)).then_some(way));
        }
    }
    ways
}
