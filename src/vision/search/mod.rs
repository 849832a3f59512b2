//! Finds where in the picture the animations are, without keeping a single picture.

mod false_loops;
mod groups;
mod recurrence;
mod tiles;

use crate::base::{Millis, Region};
use crate::footage::picture::Picture;
use crate::footage::timeline::Stamp;
use groups::{Group, bounding, connected};
use tiles::Tiles;

/// The most animations that are measured in one recording.
pub const MAX_CANDIDATES: usize = 24;
/// Places that move without a loop that tiles can see: played once, or changing on every picture.
const MAX_PATCHES: usize = 3;
/// Doubtful loops that are measured beside a clear one, in case one is a tiny or blurred sprite on busy ground.
const MAX_DOUBTFUL: usize = 4;
/// Added round an animation's tiles, for its faint edges.
const MARGIN: u32 = 4;

/// A place worth measuring.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub region: Region,
    /// The part that must be read. What changes outside it is too faint to be told from an encoder's echo.
    pub core: Region,
    /// Parts of it that belong to its neighbours.
    pub masks: Vec<Region>,
    /// Probably an echo or scenery, while another candidate is clear.
    pub doubtful: bool,
    /// Its tiles were seen to loop.
    pub loops: bool,
    /// Nothing in it moves plainly before this picture.
    pub woke: usize,
}

impl Candidate {
    pub fn is_a_clear_loop(&self) -> bool {
        self.loops && !self.doubtful
    }

    pub fn whole(region: Region) -> Self {
        Self { region, core: region, masks: Vec::new(), doubtful: false, loops: false, woke: 0 }
    }
}

#[derive(Default)]
pub struct Found {
    /// Clearest first.
    pub candidates: Vec<Candidate>,
    /// Wherever anything moved.
    pub motion: Vec<Region>,
}

#[derive(Clone)]
pub struct Search {
    size: [u32; 2],
    tiles: Tiles,
    frame: Millis,
}

impl Search {
    /// `frame` is the usual time between two pictures.
    pub fn new(size: [u32; 2], frame: Millis) -> Self {
        Self { size, tiles: Tiles::new(size), frame }
    }

    pub fn push(&mut self, picture: &Picture, stamp: Stamp) {
        // By time and not by index, so that missing pictures do not shorten a loop.
        self.tiles.push(picture, stamp, (stamp.time / self.frame).round().min(f64::from(u32::MAX / 4)) as u32);
    }

    /// Carries on with a search that starts on this one's last picture.
    pub fn joined(mut self, next: Self) -> Self {
        self.tiles.append(next.tiles);
        self
    }

    /// The clear loops so far, if there may be any outside the regions that are `known`.
    pub fn news(&self, known: &[Region]) -> Vec<Candidate> {
        let is_new = |tile: usize| known.iter().all(|region| region.overlap(self.tiles.region(tile)).is_none());
        let has_news = self.tiles.tiles.iter().enumerate().any(|(nth, tile)| tile.may_loop() && is_new(nth));
        let mut candidates = if has_news { self.clone().finish(&[]).candidates } else { Vec::new() };
        candidates.retain(Candidate::is_a_clear_loop);
        candidates
    }

    pub fn finish(mut self, ignore: &[Region]) -> Found {
        self.tiles.finish();
        let tiles = &self.tiles;
        let is_ignored = |tile: usize| ignore.iter().any(|mask| mask.overlap(tiles.region(tile)).is_some());
        let ignored: Vec<bool> = (0..tiles.tiles.len()).map(is_ignored).collect();
        let groups = groups::find(tiles, &ignored);
        let mut owners = vec![None; tiles.tiles.len()];
        for (number, group) in groups.iter().enumerate() {
            group.tiles.iter().for_each(|&tile| owners[tile] = Some(number));
        }
        let mut patches = connected(
            tiles,
            |tile| !ignored[tile] && (tiles.tiles[tile].moves >= 2 || owners[tile].is_some()),
            |_, _| true,
        );
        patches.sort_by_key(|patch| std::cmp::Reverse(tiles.moves_and_holds(patch).0));
        let motion = patches.iter().take(MAX_CANDIDATES).map(|patch| bounding(tiles, patch)).collect();

        // Where few of a patch's tiles loop, those are fragments, and only the whole patch shows every pose.
        let is_unexplained =
            |patch: &Vec<usize>| 2 * patch.iter().filter(|&&tile| owners[tile].is_some()).count() < patch.len();
        patches.retain(|patch| is_unexplained(patch) && (groups.is_empty() || self.could_be_a_sprite(patch)));
        patches.truncate(MAX_PATCHES);
        let whole_patches: Vec<Region> =
            patches.iter().map(|patch| bounding(tiles, patch).padded(MARGIN, self.size)).collect();
        let clear = groups.partition_point(|group| !group.doubtful);
        let looping = groups
            .iter()
            .enumerate()
            .take(if clear > 0 { clear + MAX_DOUBTFUL } else { groups.len() })
            .filter(|(_, group)| !whole_patches.iter().any(|patch| patch.contains(group.region)))
            .take(MAX_CANDIDATES - patches.len())
            .map(|(number, group)| Candidate {
                doubtful: clear > 0 && group.doubtful,
                ..self.candidate(group, number, &owners)
            });
        let unmasked = whole_patches.iter().copied().map(Candidate::whole);
        Found { candidates: looping.chain(unmasked).collect(), motion }
    }

    /// Compact, and either moving from hold to hold or moving all the time: not a cursor's trail.
    fn could_be_a_sprite(&self, patch: &[usize]) -> bool {
        let (region, tiles) = (bounding(&self.tiles, patch), || patch.iter().map(|&tile| &self.tiles.tiles[tile]));
        let (moves, holds) = self.tiles.moves_and_holds(patch);
        let compact = region.width.max(region.height) <= 96.max(self.size[0].max(self.size[1]) / 4);
        compact && (holds >= 8 && moves <= 2 * holds || tiles().any(|tile| tile.moves * 2 > self.tiles.pictures))
    }

    fn candidate(&self, group: &Group, number: usize, owners: &[Option<usize>]) -> Candidate {
        let (tiles, region) = (&self.tiles, group.region.padded(MARGIN, self.size));
        let foreign = |tile: usize| owners[tile].is_some_and(|owner| owner != number);
        // A tile that two neighbours share has no loop of its own, so no owner either.
        let shared =
            |tile: usize| owners[tile].is_none() && tiles.tiles[tile].moves >= 2 && tiles.around(tile).any(foreign);
        let masked = (0..owners.len())
            .filter(|&tile| region.overlap(tiles.region(tile)).is_some() && (foreign(tile) || shared(tile)));
        let size = |tile: usize| tiles.tiles[tile].recurrence.map_or(0, |found| u32::from(found.size));
        let largest = group.tiles.iter().copied().map(size).max().unwrap_or(0);
        let plain: Vec<usize> = group.tiles.iter().copied().filter(|&tile| 10 * size(tile) >= largest).collect();
        let masks = masked.map(|tile| tiles.region(tile)).collect();
        let moved = group.tiles.iter().map(|&tile| &tiles.tiles[tile]).filter(|tile| tile.moves > 0);
        let woke = moved.map(|tile| tile.woke as usize).min().unwrap_or(0);
        Candidate { core: bounding(tiles, &plain), masks, loops: true, woke, ..Candidate::whole(region) }
    }
}
