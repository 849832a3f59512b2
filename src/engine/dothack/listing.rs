//! What `inspect` says of a CCS file or a DATA.BIN.

use super::anime::kind_name;
use super::archive;
use super::ccs::Ccs;
use super::setup::{FIELD_HZ, INFERRED};
use crate::base::{Error, Result, text};
use crate::engine::simulation::{Listing, Table, figure, some_of};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

const MOST_ANIMATIONS: usize = 100_000;

#[derive(Default)]
struct Contents {
    rows: Vec<Vec<String>>,
    animations: Vec<Value>,
    files: Vec<Value>,
    /// For each kind of record, how many there are, and in which files.
    kinds: BTreeMap<u16, (usize, Vec<String>)>,
    too_many: bool,
}

fn by_name(records: &BTreeMap<u16, usize>) -> Value {
    records.iter().map(|(&kind, &count)| (kind_name(kind), count)).collect()
}

impl Contents {
    fn add(&mut self, ccs: &Ccs) {
        self.too_many |= self.animations.len() + ccs.animations.len() > MOST_ANIMATIONS;
        if self.too_many {
            return;
        }
        let mut records = BTreeMap::new();
        for anime in &ccs.animations {
            let duration = 1000.0 * f64::from(anime.frames - 1) / FIELD_HZ;
            let plays = if anime.loops { "loop" } else { "once" };
            self.rows.push(vec![
                ccs.name.clone(),
                anime.name.clone(),
                anime.frames.to_string(),
                plays.into(),
                figure(duration),
            ]);
            self.animations.push(json!({
                "name": anime.name, "frames": anime.frames, "loops": anime.loops, "duration_ms": duration,
                "file": ccs.name, "offset": anime.offset, "records": by_name(&anime.records),
            }));
            for (&kind, count) in &anime.records {
                *records.entry(kind).or_default() += count;
            }
        }
        for (&kind, count) in &records {
            let (total, files) = self.kinds.entry(kind).or_default();
            *total += count;
            files.push(ccs.name.clone());
        }
        self.files.push(json!({
            "name": ccs.name, "version": format!("{:#x}", ccs.version), "sources": ccs.source_files,
            "objects": ccs.objects.len(), "records": by_name(&records),
        }));
    }
}

pub fn list(file: &Path) -> Result<Listing> {
    let mut census = Contents::default();
    archive::open(file, |ccs| census.add(&ccs))?;
    if census.too_many {
        let cause = format!("it has more animations than the limit of {MOST_ANIMATIONS}");
        return Err(Error::over_limit(cause, "check that it is the right file").in_file(file));
    }
    let mut sentences = vec![format!("Durations are for frameSpd 256 at {FIELD_HZ} calls a second{INFERRED}.")];
    for (&kind, (total, files)) in &census.kinds {
        let (records, count) = (text::count(*total, "record"), text::count(files.len(), "file"));
        let place = if census.files.len() > 1 { format!(" in {count} ({})", some_of(files)) } else { String::new() };
        sentences.push(format!("{}: {records}{place}", kind_name(kind)));
    }
    let (files, animations) =
        (text::count(census.files.len(), "CCS file"), text::count(census.animations.len(), "animation"));
    Ok(Listing {
        title: format!(".hack, {files}, {animations}"),
        table: Table::new(&["file", "animation", "frames", "plays", "duration_ms"], census.rows),
        sentences,
        json: json!({"kind": "ccs", "animations": census.animations, "files": census.files}),
    })
}
