//! Anyone's own art, in the files that editors, packers and engines keep it in. A tick is one of its milliseconds,
//! unless it has no times and the user gives ticks.

mod animated;
mod animation;
mod aseprite;
mod atlas;
mod cut;
#[cfg(fuzzing)]
pub mod fuzz;
mod godot;
mod godot_text;
mod json;
mod limits;
mod names;
mod phaser;
#[cfg(test)]
mod tests;
mod tiled;

use super::bytes;
use crate::base::{Error, Result, text};
use crate::timing::art::{Art, ArtBuilder};
use animation::{Animation, Animations, Frame};
use image::{DynamicImage, ImageFormat};
use json::Export;
use std::io::{BufRead, Seek};
use std::ops::RangeInclusive;
use std::path::Path;

/// A frame that lasts less, in ms, is never seen; one that lasts more than a day stays for good.
const TIMES: RangeInclusive<f64> = 0.01..=86_400_000.0;

/// What the user says of a sheet.
#[derive(Clone, Copy, Default)]
pub struct Choice<'a> {
    /// With none, every animation is timed.
    pub tag: Option<&'a str>,
    /// For the frames of each animation, where the file has no times.
    pub ticks: Option<&'a [f64]>,
}

/// An animation whose frames are drawings with their ticks.
struct Drawn {
    name: String,
    ways: Vec<Vec<(usize, f64)>>,
    fault: Option<Error>,
}

pub fn open(file: &Path, choice: Choice) -> Result<Art> {
    let art = match image::guess_format(&bytes::head(file)?) {
        Ok(format) => from_animated(file, limits::open(file)?, format, choice),
        Err(_) => from_text(file, limits::read_text(file, limits::LARGEST_FILE)?, choice, cut::open_picture),
    };
    art.map_err(|error| error.in_file(file))
}

fn from_animated(file: &Path, source: impl BufRead + Seek, format: ImageFormat, choice: Choice) -> Result<Art> {
    let mut builder = builder(file);
    let frames = animated::frames(source, format, &mut builder)?;
    if choice.ticks.is_some() {
        return Err(has_times());
    }
    let fault = frames.iter().find_map(|frame| checked(frame.1, names::UNNAMED).err());
    let only = Drawn { name: names::UNNAMED.into(), ways: vec![frames], fault };
    let mut art = finish(builder, vec![only], choice.tag)?;
    art.has_gif_delays = format == ImageFormat::Gif;
    Ok(art)
}

fn from_text(file: &Path, text: String, choice: Choice, open: impl Fn(&Path) -> Result<DynamicImage>) -> Result<Art> {
    let mut animations = Animations::default();
    match text.trim_start().chars().next() {
        Some('{') => read_json(file, &Export::parse(&text)?, choice, &mut animations)?,
        Some('[' | ';') => godot::read(file, &text, &mut animations)?,
        Some('<') => tiled::read(file, &text, &mut animations)?,
        _ => {
            let remedy = "give Aseprite's or an atlas's JSON, Godot's .tres or .tscn, Tiled's .tsx, a GIF or an APNG";
            return Err(Error::bad_input("it is not a sheet that tickfit reads", remedy));
        }
    }
    // The pictures need its memory.
    drop(text);
    let mut frames = animations.all.iter().flat_map(|animation| animation.ways.iter().flatten());
    match (frames.any(|frame| frame.ms.is_some()), choice.ticks) {
        (true, Some(_)) => return Err(has_times()),
        (false, None) if !animations.all.is_empty() => {
            let remedy = "put Phaser's animation file beside it, or give the ticks of its frames with --ticks";
            return Err(Error::bad_option("its frames have no times", remedy));
        }
        _ => {}
    }
    let mut builder = builder(file);
    let drawings = cut::drawings(&animations.all, &mut builder, open)?;
    let drawn = |Animation { name, ways, fault }: &Animation| {
        let mut drawn = Drawn { name: name.clone(), ways: Vec::new(), fault: fault.clone() };
        for way in ways {
            let ticks = ticks(name, way, choice.ticks).unwrap_or_else(|why| {
                drawn.fault.get_or_insert(why);
                vec![1.0; way.len()]
            });
            drawn.ways.push(way.iter().map(|frame| drawings[&*frame.cell]).zip(ticks).collect());
        }
        drawn
    };
    let mut art = finish(builder, animations.all.iter().map(drawn).collect(), choice.tag)?;
    art.warnings.extend(animations.warnings.iter().cloned());
    Ok(art)
}

fn read_json(file: &Path, export: &Export, choice: Choice, out: &mut Animations) -> Result<()> {
    if !export.anims.is_empty() {
        return phaser::read(file, export, out);
    }
    let frames = export.frames(file)?;
    let lacks_times = choice.ticks.is_none() && frames.iter().all(|frame| frame.1.ms.is_none());
    if frames.is_empty() {
        Err(json::not_a_sheet("it has no frames"))
    } else if lacks_times && phaser::read_beside(file, export, out)? {
        Ok(())
    } else if aseprite::wrote(&export.meta, &frames) {
        aseprite::read(&export.meta, &frames, out)
    } else {
        atlas::read(&frames, out)
    }
}

fn builder(file: &Path) -> ArtBuilder {
    ArtBuilder::new(file.file_stem().unwrap_or_default().to_string_lossy().into_owned())
}

/// Those `given` go round the frames, from the first. With none, they are the frames' own times.
fn ticks(name: &str, frames: &[Frame], given: Option<&[f64]>) -> Result<Vec<f64>> {
    match given {
        Some(given) if frames.len().is_multiple_of(given.len()) => Ok(given.repeat(frames.len() / given.len())),
        Some(given) => {
            let cause =
                format!("{} has {} frames, and {} ticks are given", text::quoted(name), frames.len(), given.len());
            Err(Error::bad_option(cause, "give one for each frame, or one for all"))
        }
        None => frames.iter().map(|frame| checked(frame.ms.unwrap_or(0.0), name)).collect(),
    }
}

fn checked(ms: f64, name: &str) -> Result<f64> {
    let cause = || format!("a frame of {} lasts no time, or for ever", text::quoted(name));
    TIMES.contains(&ms).then_some(ms).ok_or_else(|| Error::bad_input(cause(), "give every frame a duration"))
}

fn has_times() -> Error {
    Error::bad_option("it has times of its own, and ticks are given too", "keep one")
}

/// Times the animations that `tag` chooses, as they were drawn and as a game would mirror them.
fn finish(mut builder: ArtBuilder, all: Vec<Drawn>, tag: Option<&str>) -> Result<Art> {
    let is_chosen = |each: &Drawn| tag.is_none_or(|tag| each.name.to_lowercase() == tag.to_lowercase());
    let is_timed = |each: &Drawn| is_chosen(each) && each.fault.is_none();
    if !all.iter().any(is_timed) {
        let fault = all.iter().filter(|each| is_chosen(each)).find_map(|each| each.fault.clone());
        return Err(fault.unwrap_or_else(|| none_called(tag, &all)));
    }
    let (timed, others): (Vec<&Drawn>, Vec<&Drawn>) = all.iter().partition(|each| is_timed(each));
    for each in timed.into_iter().chain(others) {
        each.ways.iter().for_each(|way| builder.clip(&each.name, way.clone(), is_timed(each)));
    }
    builder.mirror_clips();
    let mut art = builder.finish();
    if !art.can_be_timed() {
        return Err(Error::bad_input(
            "its frames all show one picture, in one place",
            "give an animation that changes",
        ));
    }
    let faults = Vec::from_iter(all.iter().filter(|each| is_chosen(each)).filter_map(|each| each.fault.as_ref()));
    let count = text::count(faults.len(), "animation");
    art.warnings.extend(faults.first().map(|first| format!("{count} of the sheet cannot be timed: {first}.")));
    Ok(art)
}

fn none_called(tag: Option<&str>, all: &[Drawn]) -> Error {
    const MOST_NAMED: usize = 50;
    let Some(tag) = tag.filter(|_| !all.is_empty()) else {
        return Error::bad_input("it has no frames", "give a file that holds an animation");
    };
    let tags = Vec::from_iter(all.iter().take(MOST_NAMED).map(|each| text::quoted(&each.name)));
    Error::bad_option(format!("it has no tag {}", text::quoted(tag)), format!("give {}", text::list(&tags, "or")))
}
