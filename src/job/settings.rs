//! A recording's options: declared here once, for the command line, capture.toml and the library.

use super::shell::Flag;
use crate::base::options::options;
use crate::base::{Error, Millis, Rate, Region, Result, input, values};
use crate::timing::Timer;
use std::path::PathBuf;

/// Adds to [`options!`] the two things that go through every field.
macro_rules! settings {
    ($($(#[$($attribute:tt)*])* $field:ident: $kind:ty $(= $reader:path)? $(as $key_reader:path)?,)*) => {
        options! {
            #[derive(Clone, Default)]
            #[command(next_help_heading = "Recording options")]
            pub struct Settings {
                $($(#[$($attribute)*])* pub $field: $kind $(= $reader)? $(as $key_reader)?,)*
            }
        }

        impl Settings {
            /// Each of these that is given, and otherwise that of `base`.
            fn or(self, base: Self) -> Self {
                Self { $($field: if self.$field == <$kind>::default() { base.$field } else { self.$field },)* }
            }

            /// The options as a shell takes them, each with its value and with `prefix` before its name.
            pub fn words(&self, prefix: &str) -> Vec<String> {
                let flag = |key: &str| format!("--{prefix}{}", key.replace('_', "-"));
                [$(self.$field.words(&flag(stringify!($field)))),*].concat()
            }
        }
    };
}

/// An alias, so that clap takes the list for one value.
type TickList = Vec<f64>;

settings! {
    /// Where the animation is, in pixels [default: found by itself]
    #[arg(value_name = "X,Y,W,H")]
    region: Option<Region> = values::region,
    /// Pick the animation under this point
    #[arg(value_name = "X,Y")]
    at: Option<[u32; 2]> = values::point,
    /// Leave out a part of the picture; repeatable
    #[arg(value_name = "X,Y,W,H")]
    ignore: Vec<Region> = values::region,
    /// Ticks per pose, cyclic, starting anywhere: 4, 2.5 or 6,7 [default: inferred]
    #[arg(value_name = "N[,N...]")]
    ticks: Option<TickList> = values::ticks,
    /// With inferred ticks: poses are known to last whole ticks
    whole_ticks: bool as values::truth,
    /// A Ragnarok Online ACT, for its ticks; with an SPR beside it, the monster is looked for; repeatable
    #[arg(value_name = "FILE")]
    act: Vec<PathBuf> as values::path,
    /// Look --act up in this archive, or in those of a DATA.INI, by its path or its stem; repeatable, and the first wins
    #[arg(value_name = "FILE")]
    grf: Vec<PathBuf> as values::path,
    /// Your own art: Aseprite's or an atlas's JSON, Godot's SpriteFrames, Tiled's .tsx, a GIF or an APNG; a period of 1 is the speed drawn
    #[arg(value_name = "FILE")]
    sheet: Option<PathBuf> as values::path,
    /// The sheet's animation [default: all of them]
    #[arg(value_name = "NAME")]
    tag: Option<String> = values::name,
    /// The ACT's action [default: idle]
    #[arg(value_name = "NAME")]
    action: Option<String> = values::name,
    /// The ACT's clip, by number
    #[arg(value_name = "N")]
    clip: Option<usize> = values::index,
    /// The frame rate of an image folder, or to overrule a file's: 60, 59.94 or 60000/1001
    #[arg(value_name = "RATE")]
    fps: Option<Rate> = values::rate,
    /// Start here: 12, 12.5s or 1:23.5
    #[arg(value_name = "TIME")]
    from: Option<Millis> = values::time,
    /// Stop here
    #[arg(value_name = "TIME")]
    to: Option<Millis> = values::time,
    /// Whether the game's timer restarts at each pose: auto, free-running or reset [default: auto]
    #[arg(value_name = "KIND")]
    timer: Option<Timer> = values::choice::<Timer>,
    /// The game's clock never stopped or jumped, so allow for no hidden jump
    steady: bool as values::truth,
    /// How often the game draws [default: 60]
    #[arg(value_name = "RATE")]
    render_fps: Option<Rate> = values::rate,
}

/// Options that answer the same question are replaced together: `--at` replaces a region, and `--ticks` an ACT.
pub fn overridden(mut base: Settings, given: &Settings) -> Settings {
    if given.region.is_some() || given.at.is_some() {
        (base.region, base.at) = (None, None);
    }
    if given.ticks.is_some() || !given.act.is_empty() || given.sheet.is_some() {
        (base.ticks, base.act, base.sheet, base.tag) = (None, Vec::new(), None, None);
    }
    if given.ticks.is_some() || given.sheet.is_some() {
        (base.grf, base.action, base.clip) = (Vec::new(), None, None);
    }
    if given.action.is_some() || given.clip.is_some() {
        (base.action, base.clip) = (None, None);
    }
    given.clone().or(base)
}

pub fn check(settings: &Settings) -> Result<()> {
    let Settings { region, at, ticks, act, grf, sheet, tag, action, clip, from, to, .. } = settings;
    let faults = [
        (region.is_some() && at.is_some(), "both region and at say where the animation is", "keep one"),
        (ticks.is_some() && !act.is_empty(), "both ticks and act give the ticks", "keep one"),
        (sheet.is_some() && !act.is_empty(), "a sheet gives the ticks, and so does act", "keep one"),
        (sheet.is_none() && tag.is_some(), "a tag is chosen, but no sheet", "give sheet too"),
        (
            act.is_empty() && !grf.is_empty(),
            "an archive is given, but no sprite in it",
            "name one with act, as in --act poring",
        ),
        (action.is_some() && clip.is_some(), "both action and clip choose a clip", "keep one"),
        (act.is_empty() && (action.is_some() || clip.is_some()), "a clip is chosen, but no ACT file", "give act too"),
        (
            to.is_some_and(|to| to <= from.unwrap_or_default()),
            "to is not later than from",
            "give both as times since the recording's start",
        ),
    ];
    match faults.into_iter().find(|&(is_so, ..)| is_so) {
        Some((_, cause, remedy)) => Err(Error::bad_option(cause, remedy)),
        None => if grf.is_empty() { act } else { grf }
            .iter()
            .chain(sheet)
            .try_for_each(|file| input::file_size(file).map(drop)),
    }
}
