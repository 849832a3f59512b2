//! One recording, from its file to what it shows.

use super::given::{self, Knowledge};
use super::measurement::Measurement;
use super::run::RunOptions;
use super::{learnt, pacing, provisos, recognised};
use crate::base::{Error, Result};
use crate::footage;
use crate::footage::excerpt::Excerpt;
use crate::job::recording::{InputKind, Recording};
use crate::timing::csv::CsvRows;
use crate::vision::{self, Scope};
use std::sync::Arc;

/// What is the same for every part of a recording, and costs a reading of its files.
pub struct Prepared {
    known: Knowledge,
    /// A CSV's comes with its rows.
    hash: Option<String>,
}

impl Prepared {
    pub fn new(recording: &Recording) -> Result<Self> {
        let known = given::knowledge(&recording.settings)?;
        let hash = (recording.kind != InputKind::Csv).then(|| footage::content_hash(&recording.path)).transpose()?;
        Ok(Self { known, hash })
    }
}

pub fn measure(recording: &Recording, Prepared { known, hash }: &Prepared, run: RunOptions) -> Result<Measurement> {
    let settings = &recording.settings;
    let (given, is_ambiguous) = (known.ticks.as_ref(), known.ticks.is_none() && !known.art.is_empty());
    let which_animation = |cause: &str| {
        Error::bad_option(
            format!("{cause}, so it is not known whose ticks to use"),
            "give one --act, or the sheet's --tag",
        )
        .in_file(&recording.path)
    };
    let mut measurement = if let Some(hash) = hash {
        let scope = Scope {
            fps: settings.fps,
            excerpt: Excerpt { from: settings.from, to: settings.to },
            region: settings.region,
            ignore: &settings.ignore,
            art: &known.art,
            // A point picks one subject, and not the scene.
            keeps_overview: recording.is_compared && settings.at.is_none(),
        };
        let progress = |share| (run.progress)(&recording.name, share);
        let mut seen = vision::look(&recording.path, scope, settings.at, hash, run.cache, &progress)?;
        let mut blank =
            pacing::with_updates(Measurement::blank(recording, hash.clone()).with_footage(&seen.index), &seen);
        blank.found.overview = seen.index.overview.take().map(Arc::new);
        match seen.index.matches.is_empty() {
            false => recognised::measure(blank, &seen, &known.art),
            true if is_ambiguous => return Err(which_animation("none of the art is at the place given")),
            true => {
                let mut measurement = learnt::measure(blank, &seen, given);
                let unmatched = "The art was not recognised at the place given, so only its ticks were used.";
                measurement.found.notes.extend((!known.art.is_empty()).then(|| unmatched.into()));
                measurement
            }
        }
    } else {
        let (table, hash) = recording.table()?;
        let measurement = Measurement::blank(recording, hash);
        match table {
            CsvRows::Counts(holds) => measurement.with_counts(holds),
            CsvRows::Events(_) if is_ambiguous => return Err(which_animation("it has no pictures")),
            CsvRows::Events(observation) => measurement.with_events(observation, given),
        }
    };
    if measurement.found.subject().name.is_none() {
        measurement.found.sprite_frames = known.drawings.clone();
    }
    measurement.found.warnings.extend(known.warnings.iter().cloned());
    Ok(provisos::applied(measurement, given))
}
