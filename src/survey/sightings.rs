//! Reads each place of a recording that is to be measured, turning the user's pixels into stored ones and back.

use super::pass::Reader;
use super::places::{self, Places};
use super::{Progress, Sighting, Survey};
use crate::detect;
use crate::error::{Error, Result};
use crate::footage::{Excerpt, Footage};
use crate::job::Recording;
use crate::region::Region;
use crate::search::Candidate;
use rayon::prelude::*;

pub fn read(recording: &Recording, progress: Progress) -> Result<Survey> {
    let settings = &recording.settings;
    let reader = Reader {
        footage: &Footage::open(recording)?,
        excerpt: Excerpt { from: settings.from, to: settings.to },
        progress,
    };
    let (stored_size, turn) = (reader.footage.size, reader.footage.turn);
    let size = turn.shown_size(stored_size);
    let stored = |region: Region, option: &str| {
        if region.area() > 0 && Region::whole(size).contains(region) {
            return Ok(turn.stored(region, stored_size));
        }
        let cause = format!("{option} lies outside the picture, which is {} x {}", size[0], size[1]);
        Err(Error::new(cause, "give pixels inside it, counted from the top left, or leave the option out")
            .in_file(&recording.path))
    };
    let visible = |mask: &Region| Region::whole(size).overlap(*mask).unwrap_or(*mask);
    let ignore: Vec<Region> =
        settings.ignore.iter().map(|mask| stored(visible(mask), &format!("--ignore {mask}"))).collect::<Result<_>>()?;
    let at = settings.at.map(|[x, y]| stored([x, y, 1, 1].into(), &format!("--at {x},{y}"))).transpose()?;

    let Places { pass, candidates, motion } = match settings.region {
        Some(region) => places::given(&reader, stored(region, &format!("the region {region}"))?)?,
        None => places::find(&reader, &ignore, at)?,
    };
    let (timeline, reels) = (&pass.timeline, &pass.reels);
    let sight = |(candidate, reel): &(Candidate, usize)| {
        let masks = [&ignore[..], &candidate.masks].concat();
        let reading = detect::detect(&reels[*reel], candidate.region, &masks, timeline)?;
        Ok(Sighting { region: turn.shown(candidate.region, stored_size), reading })
    };
    Ok(Survey {
        sightings: candidates.par_iter().map(sight).collect::<Result<_>>()?,
        frames: timeline.stamps.len() as u64,
        frame: timeline.frame(),
        extent: (timeline.stamps[0].time, timeline.stamps[timeline.stamps.len() - 1].time),
        motion: motion.iter().map(|&region| turn.shown(region, stored_size)).collect(),
        damage: timeline.damaged_spans(),
        warnings: pass.timeline.warnings,
        still: pass.still,
        size,
        turn,
    })
}
