//! Which animations a policy pushes past the byte, how to split them, and what the data then takes.

use super::battle_fs::{self, BattleFs};
use super::convert;
use super::dat::{self, AnimationData, Dat};
use super::policy::{Policy, Role};
use super::sequenced::{PLAYABLE_ANIMATIONS, Sequenced};
use super::stream::BoneFrame;
use crate::base::input::MEBIBYTE;
use crate::base::{Error, Result, text};
use crate::engine::bytes;
use crate::engine::simulation::{Listing, Simulation, Table, figure, some_of};
use serde::Serialize;
use serde_json::json;
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 10_000;
/// An archive's entries may all name the same bytes. The game's .dat files come to well under this.
const MOST_UNPACKED: u64 = 256 * MEBIBYTE;

#[derive(Serialize)]
struct Audited {
    file: String,
    animation: usize,
    frames: usize,
    #[serde(rename = "loop")]
    looping: Outcome,
    once: Outcome,
}

/// What becomes of one animation, as a loop or played once.
#[derive(Serialize)]
struct Outcome {
    data_frames: usize,
    overflows: bool,
    parts: Vec<usize>,
    bytes: usize,
}

impl Outcome {
    fn new(animation: &AnimationData, policy: Policy, looping: bool) -> Self {
        let factor = policy.factor(Role::Idle);
        let poses = convert::poses(&animation.frames, factor, looping);
        let parts = convert::split(poses.len(), policy.most_frames(looping));
        let mut rest = poses.as_slice();
        // Each part has a count byte and an absolute first frame, and each new one an offset.
        let part_bytes = |&length: &usize| {
            let part = rest.split_off(..length).unwrap_or_default();
            1 + convert::deltas(part).iter().map(BoneFrame::bits).sum::<u64>().div_ceil(8) as usize
        };
        let bytes = match (factor, parts.len()) {
            (1, 1) => animation.bytes,
            (_, count) => parts.iter().map(part_bytes).sum::<usize>() + 4 * (count - 1),
        };
        Self { data_frames: poses.len(), overflows: parts.len() > 1, parts, bytes }
    }

    fn outcome(&self) -> String {
        if self.overflows { convert::as_sum(&self.parts) } else { format!("{} fits", self.data_frames) }
    }
}

#[derive(Default)]
struct Audit {
    findings: Vec<Audited>,
    sequenced: Sequenced,
    files: usize,
    original_bytes: usize,
    /// Files whose new parts would need numbers that no sequence can start.
    out_of_numbers: Vec<String>,
    skipped: Vec<String>,
    failures: Vec<Error>,
}

pub fn run(path: &Path, policy: Policy) -> Result<Simulation> {
    let mut audit = Audit::default();
    if path.is_dir() {
        for file in dat_files(path)? {
            audit.add_if_model(&name(&file), open_if_model(&file), policy);
        }
    } else if battle_fs::is_named_so(path) {
        audit.add_archive(BattleFs::open(path)?, policy)?;
    } else {
        audit.add(&name(path), &Dat::open(path)?, policy);
    }
    if audit.files == 0 && audit.failures.is_empty() {
        let remedy = "give battle.fs, or the folder that holds files such as c0m001.dat";
        return Err(Error::bad_input("there is no battle model in it", remedy).in_file(path));
    }
    Ok(Simulation {
        name: policy.name(),
        listing: audit.listing(policy),
        trace: audit.table(),
        timeline: None,
        failures: audit.failures,
    })
}

fn name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_dat(name: &str) -> bool {
    name.to_lowercase().ends_with(".dat")
}

fn dat_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(|error| Error::reading(folder, &error))? {
        let file = entry.map_err(|error| Error::reading(folder, &error))?.path();
        if is_dat(&name(&file)) {
            files.push(file);
        }
        if files.len() > MOST_FILES {
            return Err(Error::over_limit(format!("it has over {MOST_FILES} .dat files"), "audit fewer at once")
                .in_file(folder));
        }
    }
    files.sort();
    Ok(files)
}

/// The game's battle folder has other kinds of .dat file too, and an empty one.
fn open_if_model(file: &Path) -> Result<Option<Dat>> {
    let is_empty = file.metadata().is_ok_and(|found| found.is_file() && found.len() == 0);
    (!is_empty && dat::recognises(&bytes::head(file)?)).then(|| Dat::open(file)).transpose()
}

impl Audit {
    fn add_archive(&mut self, mut archive: BattleFs, policy: Policy) -> Result<()> {
        let mut members = Vec::from_iter((0..archive.files.len()).filter(|&index| is_dat(&archive.files[index].path)));
        if members.iter().map(|&index| archive.files[index].size).sum::<u64>() > MOST_UNPACKED {
            let cause = format!("its .dat files unpack past the limit of {} MiB", MOST_UNPACKED / MEBIBYTE);
            return Err(Error::over_limit(cause, "check that it is the battle archive").in_file(&archive.path));
        }
        members.sort_by_key(|&index| archive.files[index].name());
        for index in members {
            let parse = |bytes: Vec<u8>| dat::recognises(&bytes).then(|| Dat::parse(&bytes)).transpose();
            let model = archive.read(index).and_then(parse).map_err(|error| error.in_file(&archive.label(index)));
            self.add_if_model(archive.files[index].name(), model, policy);
        }
        Ok(())
    }

    fn add_if_model(&mut self, file: &str, model: Result<Option<Dat>>, policy: Policy) {
        match model {
            Ok(Some(dat)) => self.add(file, &dat, policy),
            Ok(None) => self.skipped.push(file.to_owned()),
            Err(error) => self.failures.push(error),
        }
    }

    fn add(&mut self, file: &str, dat: &Dat, policy: Policy) {
        self.sequenced.add(file, dat, policy);
        let mut numbers_needed = 0;
        for (index, animation) in dat.animations.iter().enumerate() {
            let (looping, once) = (Outcome::new(animation, policy, true), Outcome::new(animation, policy, false));
            numbers_needed += looping.parts.len();
            self.original_bytes += animation.bytes;
            self.findings.push(Audited {
                file: file.to_owned(),
                animation: index,
                frames: animation.frames.len(),
                looping,
                once,
            });
        }
        if numbers_needed > PLAYABLE_ANIMATIONS.max(dat.animations.len()) {
            self.out_of_numbers.push(file.to_owned());
        }
        self.files += 1;
    }

    fn listing(&self, policy: Policy) -> Listing {
        let flagged: Vec<_> =
            self.findings.iter().filter(|found| found.looping.overflows || found.once.overflows).collect();
        let mut sentences = self.sequenced.sentences();
        let mut totals = |looping: bool, heading: &str| {
            let fates = || self.findings.iter().map(|found| if looping { &found.looping } else { &found.once });
            let (splits, bytes) =
                (fates().filter(|fate| fate.overflows).count(), fates().map(|fate| fate.bytes).sum::<usize>());
            sentences.push(format!(
                "{heading}: {splits} over the limit of {} frames; the data takes {bytes} bytes, {} times the original.",
                policy.most_frames(looping),
                figure((100.0 * bytes as f64 / self.original_bytes.max(1) as f64).round() / 100.0),
            ));
            json!({"most_frames": policy.most_frames(looping), "splits": splits, "bytes": bytes})
        };
        let (looping, once) = (totals(true, "If all were idle loops"), totals(false, "If all played once"));
        if !self.out_of_numbers.is_empty() {
            sentences.push(format!(
                "Splitting could need animation numbers above 127 in {}.",
                some_of(&self.out_of_numbers)
            ));
        }
        if !self.skipped.is_empty() {
            sentences.push(format!("Skipped, as not battle models: {}.", some_of(&self.skipped)));
        }
        let both_ways = |found: &&Audited| {
            let ways = [("as a loop", &found.looping), ("once", &found.once)];
            let start = [found.file.clone(), found.animation.to_string(), found.frames.to_string()];
            ways.map(|(way, fate)| [&start[..], &[format!("if {way}"), fate.outcome(), String::new()]].concat())
        };
        let mut table = self.sequenced.table();
        table.rows.extend(flagged.iter().filter(|found| !self.sequenced.has_judged(&found.file)).flat_map(both_ways));
        let (animations, files) = (text::count(self.findings.len(), "animation"), text::count(self.files, "file"));
        Listing {
            title: format!("FF8 audit of {animations} in {files}: {}", policy.name()),
            table,
            sentences,
            json: json!({
                "files": self.files, "animations": self.findings.len(), "original_bytes": self.original_bytes,
                "loop": looping, "once": once, "flagged": flagged, "out_of_numbers": self.out_of_numbers,
                "skipped": self.skipped, "sequenced": self.sequenced.json(),
            }),
        }
    }

    /// Every animation, flagged or not.
    fn table(&self) -> Table {
        let row = |found: &Audited| {
            let fates = [&found.looping, &found.once].map(|fate| [fate.data_frames, fate.parts.len(), fate.bytes]);
            let numbers = [found.animation, found.frames].into_iter().chain(fates.into_iter().flatten());
            [found.file.clone()].into_iter().chain(numbers.map(|number| number.to_string())).collect()
        };
        let columns = [
            "file",
            "animation",
            "frames",
            "loop_frames",
            "loop_parts",
            "loop_bytes",
            "once_frames",
            "once_parts",
            "once_bytes",
        ];
        Table::new(&columns, self.findings.iter().map(row))
    }
}
