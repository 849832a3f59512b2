//! The list of engines, and the way to each by its name or by a file of its game.

use super::archive::Query;
use super::common::Repeat;
use super::interface::Engine;
use super::model::Model;
use super::simulation::{Listing, Simulation};
use super::{bytes, dothack, ff8, model_claim, ragnarok, steps};
use crate::base::{Error, Result};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use std::path::Path;
use std::sync::Arc;

pub const ENGINES: &[Registration] = &[
    Registration::new::<ragnarok::Options>(),
    Registration::new::<ff8::Options>(),
    Registration::new::<dothack::Options>(),
    Registration::new::<steps::Options>(),
];

/// An `Engine` with its type erased.
#[derive(Debug)]
pub struct Registration {
    pub name: &'static str,
    pub add_flags: fn(Command) -> Command,
    pub simulate: fn(&ArgMatches) -> Result<Vec<Simulation>>,
    files: &'static str,
    recognises: fn(&[u8]) -> bool,
    recognises_name: fn(&Path) -> bool,
    inspect: fn(&Path, &Query) -> Result<Listing>,
    model: fn(&toml::Table, &Path) -> Result<Arc<dyn Model>>,
}

impl Registration {
    const fn new<E: Engine>() -> Self {
        Self {
            name: E::NAME,
            add_flags: |command| E::augment_args(Repeat::augment_args(command)),
            simulate: |flags| {
                let repeat = Repeat::from_arg_matches(flags).map_err(Error::internal)?;
                E::from_arg_matches(flags).map_err(Error::internal)?.simulate(repeat)
            },
            files: E::FILES,
            recognises: E::recognises,
            recognises_name: E::recognises_name,
            inspect: E::inspect,
            model: model_claim::read::<E>,
        }
    }
}

/// Lists what a game file holds. Its first bytes say which game it is from, unless its kind has no signature.
pub fn inspect(file: &Path, query: &Query) -> Result<Listing> {
    let head = bytes::head(file)?;
    let by_name = ENGINES.iter().find(|engine| (engine.recognises_name)(file));
    match by_name.or_else(|| ENGINES.iter().find(|engine| (engine.recognises)(&head))) {
        Some(engine) => (engine.inspect)(file, query),
        None => {
            let kinds: Vec<_> = ENGINES.iter().map(|engine| engine.files).filter(|files| !files.is_empty()).collect();
            let remedy = format!("give {}", kinds.join(", or "));
            Err(Error::bad_input("at byte 0, it does not start like any game file that tickfit reads", remedy)
                .in_file(file))
        }
    }
}

/// The model that a claim's `table` describes. A `file` in it is relative to `base`.
pub fn model(table: &toml::Table, base: &Path) -> Result<Arc<dyn Model>> {
    let named = table.get("engine").and_then(toml::Value::as_str);
    let engine = ENGINES.iter().find(|engine| Some(engine.name) == named).ok_or_else(|| {
        let names: Vec<_> = ENGINES.iter().map(|engine| format!("\"{}\"", engine.name)).collect();
        let cause = named.map_or("the model names no engine".into(), |name| format!("there is no engine {name:?}"));
        Error::bad_option(cause, format!("set `engine` to one of {}", names.join(", ")))
    })?;
    (engine.model)(table, base)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::Schedule;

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
            ("engine='ff8', frames=4, status='slo'", "normal, haste or slow"),
            ("engine='ff8', frames=4, status=['slow','haste']", "several variants"),
            ("engine='ff8', frames=4, loop='yes'", "true or false"),
            ("engine='ff8', frames=4, tick_hz=nan", "tick_hz"),
            ("engine='ff8', frames=256", "255"),
            ("engine='ff8'", "frames"),
            ("engine='ff8', frames=4, file='a.dat'", "both `frames` and `file`"),
            ("engine='ff8', frames=4, loop=true, once=true", "both `loop` and `once`"),
            ("engine='ff8', frames=1", "never changes"),
            ("engine='ragnarok', file='sprites\\absent.act'", "./sprites/absent.act"),
        ] {
            let message = claimed(keys).unwrap_err().to_string();
            assert!(message.contains(wanted), "{keys}: {message}");
        }
    }
}
