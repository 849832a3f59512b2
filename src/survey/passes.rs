//! Reads a recording as few times as it can: once if the region is given, and usually little more if it is not.

use super::{Progress, Sighting, Survey};
use crate::detect::{self, Reel};
use crate::error::{Error, Result};
use crate::footage::{Excerpt, Footage, Planar, Threads, Timeline, Visitor};
use crate::job::Recording;
use crate::region::Region;
use crate::search::{Candidate, Found, Search};
use crate::time::Millis;
use rayon::prelude::*;

/// What moves in this much of the start is kept during the search, which nearly always spares a second reading.
const PRELUDE: Millis = Millis(3000.0);
/// Kept round what the prelude saw, in case later poses reach further.
const PRELUDE_MARGIN: u32 = 8;
/// `--at` picks an animation this near, or else looks at this much round the point.
const POINTING: u32 = 24;
/// The search loses sight of a change or two where parts meet, so their number must not depend on the machine.
const SEARCH_PARTS: usize = 2;
const STILL_SIDE: u32 = 1280;
/// The still is the last of these pictures that there is, since recordings often open on black.
const STILL_AT: [usize; 2] = [0, 120];

/// One reading of the recording.
struct Pass {
    timeline: Timeline,
    reels: Vec<Reel>,
    search: Option<Search>,
    still: Planar,
}

impl Pass {
    fn of(
        regions: &[Region],
        mut search: Option<Search>,
        progress: Progress,
        read: impl FnOnce(&mut Visitor) -> Result<Timeline>,
    ) -> Result<Self> {
        let mut reels: Vec<Reel> = regions.iter().copied().map(Reel::new).collect();
        let (mut still, mut index) = (Planar::default(), 0);
        let timeline = read(&mut |picture, stamp, share| {
            if STILL_AT.contains(&index) {
                still = picture
                    .crop(Region::whole(picture.size), picture.size[0].max(picture.size[1]).div_ceil(STILL_SIDE));
            }
            index += 1;
            search.iter_mut().for_each(|search| search.push(picture, stamp));
            progress(share.clamp(0.0, 1.0));
            reels.iter_mut().try_for_each(|reel| reel.push(picture, stamp))
        })?;
        Ok(Self { timeline, reels, search, still })
    }

    fn joined(self, next: Self) -> Option<Self> {
        let has_the_still = STILL_AT.iter().all(|&index| index < self.timeline.stamps.len());
        let reels =
            self.reels.into_iter().zip(next.reels).map(|(reel, next)| reel.joined(next)).collect::<Option<_>>()?;
        let search = self.search.zip(next.search).map(|(search, next)| search.joined(next));
        let timeline = self.timeline.joined(next.timeline)?;
        has_the_still.then_some(Self { timeline, reels, search, still: self.still })
    }
}

struct Reader<'a> {
    footage: &'a Footage<'a>,
    excerpt: Excerpt,
    progress: Progress<'a>,
}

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

    let (mut pass, found) = match settings.region {
        Some(region) => {
            let region = stored(region, &format!("the region {region}"))?;
            let found = Found { candidates: vec![Candidate::whole(region)], motion: Vec::new() };
            (reader.pass(&[region], false)?, found)
        }
        None => reader.search(&ignore, at)?,
    };
    let timeline = &pass.timeline;
    let sight = |(reel, candidate): (&mut Reel, &Candidate)| {
        let reading = detect::detect(reel, candidate.region, &[&ignore[..], &candidate.masks].concat(), timeline)?;
        Ok(Sighting { region: turn.shown(candidate.region, stored_size), reading })
    };
    Ok(Survey {
        sightings: pass.reels.par_iter_mut().zip(&found.candidates).map(sight).collect::<Result<_>>()?,
        frames: timeline.stamps.len() as u64,
        frame: timeline.frame(),
        extent: (timeline.stamps[0].time, timeline.stamps[timeline.stamps.len() - 1].time),
        motion: found.motion.iter().map(|&region| turn.shown(region, stored_size)).collect(),
        damage: timeline.damaged_spans(),
        warnings: pass.timeline.warnings,
        still: pass.still,
        size,
        turn,
    })
}

impl Reader<'_> {
    /// Reads `regions` from the whole excerpt, in parts at once where that gives the very same pictures.
    fn pass(&self, regions: &[Region], searching: bool) -> Result<Pass> {
        let search = || searching.then(|| Search::new(self.footage.size, self.footage.declared_frame));
        let read_part = |nth: usize, part| {
            let progress = if nth == 0 { self.progress } else { &|_| () };
            Pass::of(regions, search(), progress, |visit| self.footage.read_part(part, visit)).ok()
        };
        let parts = self.footage.parts(self.excerpt, searching.then_some(SEARCH_PARTS));
        let passes: Vec<Option<Pass>> = std::thread::scope(|scope| {
            let threads: Vec<_> =
                parts.iter().enumerate().map(|(nth, &part)| scope.spawn(move || read_part(nth, part))).collect();
            threads.into_iter().map(|thread| thread.join().ok().flatten()).collect()
        });
        if let Some(pass) = passes.into_iter().reduce(|whole, next| whole?.joined(next?)).flatten() {
            return Ok(pass);
        }
        let read = |threads| {
            Pass::of(regions, search(), self.progress, |visit| self.footage.read(self.excerpt, threads, visit))
        };
        // A decoder's threads race in concealing damage and in reporting it, so the result would vary from run to run.
        let pass = read(Threads::Many)?;
        if pass.timeline.damaged_spans().is_empty() { Ok(pass) } else { read(Threads::One) }
    }

    /// The candidates, and a pass with a reel for each.
    fn search(&self, ignore: &[Region], at: Option<Region>) -> Result<(Pass, Found)> {
        let size = self.footage.size;
        let searched = |reader: &Reader, kept: &[Region]| -> Result<(Pass, Found)> {
            let mut pass = reader.pass(kept, true)?;
            let mut found = pass.search.take().map(|search| search.finish(ignore)).unwrap_or_default();
            at.iter().for_each(|&point| put_first(&mut found.candidates, point, size));
            Ok((pass, found))
        };
        let end = self.excerpt.from.unwrap_or_default() + PRELUDE;
        let prelude = Excerpt { to: self.excerpt.to.filter(|&to| to < end).or(Some(end)), ..self.excerpt };
        // A recording may have no picture at all in so short a time.
        let early = searched(&Reader { excerpt: prelude, progress: &|_| (), ..*self }, &[])
            .map_or(Vec::new(), |(_, found)| found.candidates);
        let kept: Vec<Region> = early.iter().map(|candidate| candidate.region.padded(PRELUDE_MARGIN, size)).collect();
        let (mut pass, mut found) = searched(self, &kept)?;

        let take = |candidate: &mut Candidate| {
            let serves = |reel: &Reel| {
                reel.region.contains(candidate.core) && reel.scale <= Reel::scale_for(candidate.region) + 1
            };
            let reel = pass.reels.remove(pass.reels.iter().position(serves)?);
            candidate.region = candidate.region.overlap(reel.region)?;
            Some(reel)
        };
        let reels: Vec<Option<Reel>> = found.candidates.iter_mut().map(take).collect();
        let missing: Vec<Region> = found
            .candidates
            .iter()
            .zip(&reels)
            .filter(|(_, reel)| reel.is_none())
            .map(|(candidate, _)| candidate.region)
            .collect();
        let mut late = if missing.is_empty() { Vec::new() } else { self.pass(&missing, false)?.reels }.into_iter();
        pass.reels = reels.into_iter().filter_map(|reel| reel.or_else(|| late.next())).collect();
        Ok((pass, found))
    }
}

fn put_first(candidates: &mut Vec<Candidate>, point: Region, size: [u32; 2]) {
    let near = point.padded(POINTING, size);
    let under = |candidate: &Candidate| {
        candidate.region.contains(point) && !candidate.masks.iter().any(|mask| mask.contains(point))
    };
    let nearby = (0..candidates.len()).filter(|&at| candidates[at].region.overlap(near).is_some());
    let reach = |candidate: &Candidate| candidate.region.hull(point).area() - candidate.region.area();
    let pointed =
        nearby.min_by_key(|&at| (!under(&candidates[at]), reach(&candidates[at]), candidates[at].region.area()));
    let first = pointed.map_or(Candidate::whole(near), |at| candidates.remove(at));
    candidates.insert(0, first);
}
