//! One reading of a recording, which keeps the regions asked for and may search the whole picture.

use super::Progress;
use crate::detect::Reel;
use crate::error::Result;
use crate::footage::{Excerpt, Footage, Planar, Threads, Timeline, Visitor};
use crate::region::Region;
use crate::search::Search;

/// The search loses sight of a change or two where parts meet, so their number must not depend on the machine.
const SEARCH_PARTS: usize = 2;
const STILL_SIDE: u32 = 1280;
/// The still is the last of these pictures that there is, since recordings often open on black.
const STILL_AT: [usize; 2] = [0, 120];

pub struct Pass {
    pub timeline: Timeline,
    pub reels: Vec<Reel>,
    pub search: Option<Search>,
    pub still: Planar,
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

pub struct Reader<'a> {
    pub footage: &'a Footage<'a>,
    pub excerpt: Excerpt,
    pub progress: Progress<'a>,
}

impl Reader<'_> {
    /// Reads `regions` from the whole excerpt, in parts at once where that gives the very same pictures.
    pub fn pass(&self, regions: &[Region], searching: bool) -> Result<Pass> {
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
}
