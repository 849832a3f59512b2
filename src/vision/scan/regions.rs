//! Reads each place of a recording that is to be measured, turning the user's pixels into stored ones and back.

use super::by_art;
use super::moving::{self, InPlace};
use super::pass::{Pass, Scanner};
use super::places::{self, Places};
use super::request::{Progress, Request};
use super::sifted;
use super::sightings::{Scan, Sighting};
use crate::base::{Error, Region, Result, share};
use crate::footage::Footage;
use crate::vision::recogniser::{NoChanges, Reading, Subject};
use crate::vision::recurrence;
use crate::vision::search::Candidate;
use crate::vision::updates::Newness;
use rayon::prelude::*;
use std::path::Path;
use std::sync::atomic::AtomicBool;

pub fn read(path: &Path, request: Request, progress: Progress) -> Result<Scan> {
    let footage = &Footage::open(path, request.fps)?;
    let (stored_size, orientation) = (footage.size, footage.orientation);
    let size = orientation.shown_size(stored_size);
    let stored = |region: Region, option: &str| {
        if region.area() > 0 && Region::whole(size).contains(region) {
            return Ok(orientation.stored(region, stored_size));
        }
        let cause = format!("{option} lies outside the picture, which is {} x {}", size[0], size[1]);
        Err(Error::bad_option(cause, "give pixels inside it, counted from the top left, or leave the option out")
            .in_file(path))
    };
    let visible = |mask: &Region| Region::whole(size).overlap(*mask).unwrap_or(*mask);
    let ignore: Vec<Region> =
        request.ignore.iter().map(|mask| stored(visible(mask), &format!("--ignore {mask}"))).collect::<Result<_>>()?;
    let at = request.at.map(|[x, y]| stored([x, y, 1, 1].into(), &format!("--at {x},{y}"))).transpose()?;

    let drawn = request.region.map(|region| stored(region, &format!("the region {region}"))).transpose()?;

    let until = request.updates_for.map(|length| request.excerpt.from.unwrap_or_default() + length);
    let newness = &|| Newness::new(drawn.unwrap_or(Region::whole(stored_size)), &ignore, footage.declared_frame, until);
    let scanner = Scanner {
        footage,
        excerpt: request.excerpt,
        progress,
        newness,
        updates_throughout: until.is_none(),
        is_damaged: &AtomicBool::new(false),
    };

    let scan = |pass: Pass, sightings, motion: Vec<Region>, matches| {
        let Pass { timeline, still, newness, .. } = pass;
        Scan {
            sightings,
            frames: timeline.stamps.len() as u64,
            frame: timeline.frame(),
            extent: (timeline.stamps[0].time, timeline.stamps[timeline.stamps.len() - 1].time),
            motion: motion.iter().map(|&region| orientation.shown(region, stored_size)).collect(),
            damage: timeline.damaged_spans(),
            warnings: timeline.warnings,
            doubt: timeline.doubt,
            pulses: newness.finish(),
            matches,
            still,
            size,
            orientation,
        }
    };
    if !request.art.is_empty() {
        let pointed = drawn.or(at).map(|pointed| orientation.shown(pointed, stored_size));
        let found = by_art::read(&scanner, request.art, request.ignore, pointed)?;
        if pointed.is_none() || !found.sightings.is_empty() {
            return Ok(scan(found.pass, found.sightings, Vec::new(), found.matches));
        }
    }

    let (places, mut sightings) = match drawn {
        Some(region) => in_region(&scanner, region, &ignore, request)?,
        None => sighted(places::find(&scanner, &ignore, at)?, &ignore, request)?,
    };
    let Places { mut pass, motion, early_motion, trial, followed, .. } = places;
    let (timeline, pointed) = (&pass.timeline, drawn.or(at));
    sightings.iter_mut().take(1).for_each(|first| first.chosen = pointed.is_some());
    let found = InPlace {
        sightings: without_fragments(sightings),
        motion: &motion,
        early_motion: &early_motion,
        timeline,
        ignore: &ignore,
        pointed,
        trial,
        followed,
    };
    let mut sightings = moving::with_followed(&scanner, found)?;
    if sightings.iter().any(|sighting| !sighting.places.is_empty()) {
        pass.still = std::mem::take(&mut pass.first_picture);
    }
    sightings.retain(|sighting| sighting.chosen || drawn.is_none());
    for region in sightings.iter_mut().flat_map(|sighting| sighting.places.iter_mut().chain([&mut sighting.region])) {
        *region = orientation.shown(*region, stored_size);
    }
    Ok(scan(pass, sightings, motion, Vec::new()))
}

/// Where the update rate is measured throughout, each picture is evidence. Otherwise some may be left out.
fn in_region(
    scanner: &Scanner,
    region: Region,
    ignore: &[Region],
    request: Request,
) -> Result<(Places, Vec<Sighting>)> {
    if let Some(pass) = request.updates_for.and_then(|opening| sifted::pass(scanner, region, ignore, opening)) {
        let (places, sightings) = sighted(places::given(pass, region), ignore, request)?;
        if !sifted::lacks_evidence(&sightings[0].reading.observation, &places.pass.timeline) {
            return Ok((places, sightings));
        }
    }
    sighted(places::given(scanner.pass(&[region], false)?, region), ignore, request)
}

/// Reads the poses at each of the places.
fn sighted(places: Places, ignore: &[Region], request: Request) -> Result<(Places, Vec<Sighting>)> {
    let Pass { timeline, stores, .. } = &places.pass;
    let sight = |(candidate, store): &(Candidate, usize)| {
        let masks = [ignore, &candidate.masks].concat();
        let subject = Subject { store: &stores[*store], region: candidate.region, masks: &masks, timeline };
        let mut reading = request.recogniser.read(&subject)?;
        if may_be_a_figure(&reading, request.region.is_some()) {
            reading.laps = recurrence::laps(&subject)?.unwrap_or(reading.laps);
        }
        Ok(Sighting { region: candidate.region, reading, places: Vec::new(), chosen: false, role: None })
    };
    let sightings = places.candidates.par_iter().map(sight).collect::<Result<_>>()?;
    Ok((places, sightings))
}

/// Whether it keeps changing and yet no loop of poses was read. Ground that slides by can come round too, so what is
/// merely restless counts only where the user drew round it.
fn may_be_a_figure(reading: &Reading, is_drawn: bool) -> bool {
    /// What plays once has fewer changes than this.
    const ENDLESS: usize = 100;
    match reading.blank {
        None => reading.observation.changes.len() > ENDLESS && reading.observation.cycle().is_none(),
        Some(blank) => blank == NoChanges::TooAlike || blank == NoChanges::Restless && is_drawn,
    }
}

/// Places that overlap and change together are one animation. The one that shows the changes most sharply stays.
fn without_fragments(sightings: Vec<Sighting>) -> Vec<Sighting> {
    let mut kept: Vec<Sighting> = Vec::new();
    for sighting in sightings {
        let (own, region) = (&sighting.reading.observation, sighting.region);
        let is_same = |other: &&mut Sighting| {
            let theirs = &other.reading.observation.changes;
            let coincide = own
                .changes
                .iter()
                .zip(theirs)
                .map(|(ours, theirs)| ours.after < theirs.time && theirs.after < ours.time);
            other.region.overlap(region).is_some() && theirs.len() == own.changes.len() && share(coincide) > Some(0.9)
        };
        match kept.iter_mut().find(is_same) {
            Some(other) if own.window() < other.reading.observation.window() * 0.75 => {
                *other = Sighting { chosen: other.chosen, ..sighting }
            }
            Some(_) => {}
            None => kept.push(sighting),
        }
    }
    kept
}
