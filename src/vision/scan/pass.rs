//! One reading of a recording, which keeps the regions asked for and may search the whole picture.

use super::late::{Lookout, Piece};
use super::request::Progress;
use crate::base::{Error, Millis, Region, Result};
use crate::footage::Footage;
use crate::footage::excerpt::{Excerpt, Threads, Visitor};
use crate::footage::parts::Part;
use crate::footage::picture::{Picture, Planar};
use crate::footage::sifting::Sieve;
use crate::footage::timeline::{Stamp, Timeline};
use crate::vision::patch_store::PatchStore;
use crate::vision::search::Search;
use crate::vision::updates::Newness;
use std::sync::atomic::{AtomicBool, Ordering};

/// The search and the updates lose sight of a change or two where parts meet, so their number must not depend on the machine.
const SEARCH_PARTS: usize = 2;
const STILL_SIDE: u32 = 1280;
/// The still is the last of these pictures that there is, since recordings often open on black.
const STILL_AT: [usize; 2] = [0, 120];

pub struct Pass {
    pub timeline: Timeline,
    pub stores: Vec<PatchStore>,
    pub search: Option<Search>,
    pub newness: Newness,
    pub still: Planar,
    /// That is where anything that moves is pointed at.
    pub first_picture: Planar,
    /// Of what the search found on the way.
    pub pieces: Vec<Piece>,
}

impl Pass {
    fn of(
        regions: &[Region],
        mut search: Option<Search>,
        mut newness: Newness,
        progress: Progress,
        read: impl FnOnce(&mut Visitor) -> Result<Timeline>,
    ) -> Result<Self> {
        let mut stores: Vec<PatchStore> = regions.iter().copied().map(PatchStore::new).collect();
        let (mut stills, mut lookout, mut index) = (Vec::new(), Lookout::default(), 0);
        let timeline = read(&mut |picture, stamp, share| {
            stills.extend(STILL_AT.contains(&index).then(|| still_of(picture)));
            if let Some(search) = &mut search {
                search.push(picture, stamp);
                lookout.push(picture, stamp, index, search, regions)?;
            }
            index += 1;
            newness.push(picture, stamp);
            progress(share.clamp(0.0, 1.0));
            stores.iter_mut().try_for_each(|store| store.push(picture, stamp))
        })?;
        let [first_picture, still] = [stills.first(), stills.last()].map(|still| still.cloned().unwrap_or_default());
        Ok(Self { timeline, stores, search, newness, still, first_picture, pieces: lookout.pieces })
    }

    pub fn joined(self, next: Self) -> Option<Self> {
        let has_the_still = STILL_AT.iter().all(|&index| index < self.timeline.stamps.len());
        let stores =
            self.stores.into_iter().zip(next.stores).map(|(store, next)| store.joined(next)).collect::<Option<_>>()?;
        let search = self.search.zip(next.search).map(|(search, next)| search.joined(next));
        let shared = self.timeline.stamps.len().checked_sub(1)?;
        let later = next.pieces.into_iter().map(|piece| Piece { first: piece.first + shared, ..piece });
        let timeline = self.timeline.joined(next.timeline)?;
        has_the_still.then_some(Self {
            timeline,
            stores,
            search,
            newness: self.newness.joined(next.newness),
            still: self.still,
            first_picture: self.first_picture,
            pieces: self.pieces.into_iter().chain(later).collect(),
        })
    }
}

fn still_of(picture: &Picture) -> Planar {
    picture.crop(Region::whole(picture.size), picture.size[0].max(picture.size[1]).div_ceil(STILL_SIDE))
}

pub struct Scanner<'a> {
    pub footage: &'a Footage<'a>,
    pub excerpt: Excerpt,
    pub progress: Progress<'a>,
    /// Starts the telling of new pictures from repeated ones.
    pub newness: &'a (dyn Fn() -> Newness + Sync),
    /// That goes on to the end.
    pub updates_throughout: bool,
    /// Some reading has met damage.
    pub is_damaged: &'a AtomicBool,
}

impl Scanner<'_> {
    /// Reads `regions` from the whole excerpt, in parts at once where that gives the very same pictures.
    pub fn pass(&self, regions: &[Region], searching: bool) -> Result<Pass> {
        let parts = self.footage.parts(self.excerpt, (searching || self.updates_throughout).then_some(SEARCH_PARTS));
        let passes = self.read_parts(&parts, regions, searching, None).unwrap_or_default();
        if let Some(pass) = passes.into_iter().map(Some).reduce(|whole, next| whole?.joined(next?)).flatten() {
            return Ok(pass);
        }
        Ok(self.watched(regions, searching, || (), |_, _, _| ())?.0)
    }

    /// Reads all `parts` at once. `None` if any fails, or if the recording is damaged.
    pub fn read_parts(
        &self,
        parts: &[Part],
        regions: &[Region],
        searching: bool,
        sieve: Option<&dyn Sieve>,
    ) -> Option<Vec<Pass>> {
        (!self.is_damaged.load(Ordering::Relaxed)).then_some(())?;
        let has_failed = AtomicBool::new(false);
        let read_part = |nth: usize, part: Part| {
            let progress = if nth == 0 { self.progress } else { &|_| () };
            let pass = Pass::of(regions, self.search(searching), (self.newness)(), progress, |visit| {
                let mut until_damage = self.until_damage(visit);
                part.read(sieve, &mut |picture, stamp, share| match has_failed.load(Ordering::Relaxed) {
                    true => Err(Error::internal("another part could not be read")),
                    false => until_damage(picture, stamp, share),
                })
            });
            pass.inspect_err(|_| has_failed.store(true, Ordering::Relaxed)).ok()
        };
        side_by_side(parts, read_part).into_iter().collect()
    }

    /// The same as `pass`, from end to end, showing each picture to what `start` makes.
    pub fn watched<W>(
        &self,
        regions: &[Region],
        searching: bool,
        start: impl Fn() -> W,
        show: impl Fn(&mut W, &Picture, Stamp),
    ) -> Result<(Pass, W)> {
        let read = |threads: Threads| {
            let mut watcher = start();
            let pass = Pass::of(regions, self.search(searching), (self.newness)(), self.progress, |visit| {
                let mut both = |picture: &Picture, stamp, share| {
                    show(&mut watcher, picture, stamp);
                    visit(picture, stamp, share)
                };
                match threads {
                    Threads::Many => self.footage.read(self.excerpt, threads, &mut self.until_damage(&mut both)),
                    Threads::One => self.footage.read(self.excerpt, threads, &mut both),
                }
            })?;
            Ok((pass, watcher))
        };
        let is_damaged = || self.is_damaged.load(Ordering::Relaxed);
        let first = (!is_damaged()).then(|| read(Threads::Many));
        first.filter(|_| !is_damaged()).unwrap_or_else(|| read(Threads::One))
    }

    /// A short look, which shows no progress and tells no new pictures from old.
    pub fn aside(&self, excerpt: Excerpt) -> Self {
        Self { excerpt, progress: &|_| (), newness: &Newness::none, ..*self }
    }

    /// The start of the excerpt.
    pub fn opening(&self, length: Millis) -> Self {
        let end = self.excerpt.from.unwrap_or_default() + length;
        self.aside(Excerpt { to: self.excerpt.to.filter(|&to| to < end).or(Some(end)), ..self.excerpt })
    }

    fn search(&self, searching: bool) -> Option<Search> {
        searching.then(|| Search::new(self.footage.size, self.footage.declared_frame))
    }

    /// A decoder's threads race in concealing damage and in reporting it, so the result would vary from run to run. All
    /// such readings stop as soon as one meets any, to start again on one thread.
    fn until_damage<'v>(&'v self, visit: &'v mut Visitor) -> impl FnMut(&Picture, Stamp, f64) -> Result<()> + 'v {
        move |picture, stamp, share| match self.is_damaged.fetch_or(stamp.damaged, Ordering::Relaxed) || stamp.damaged {
            true => Err(Error::internal("a reading on many threads met damage")),
            false => visit(picture, stamp, share),
        }
    }
}

/// Does `work` on each item in a thread of its own. A panic in one is raised again here: to take it for a part that
/// failed would hide a bug behind a second, slower reading.
fn side_by_side<T: Copy + Send, R: Send>(items: &[T], work: impl Fn(usize, T) -> R + Sync) -> Vec<R> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> =
            items.iter().enumerate().map(|(nth, &item)| scope.spawn(move || work(nth, item))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "in the second part")]
    fn a_panic_in_a_worker_reaches_the_caller() {
        side_by_side(&[(), ()], |nth, ()| assert!(nth == 0, "in the second part"));
    }
}
