//! Keeps the pixels of an animation that starts late from the moment that it is noticed, and then goes back for the
//! few seconds that were missed. That spares a second reading.

use crate::base::{Millis, Region, Result};
use crate::footage::picture::Picture;
use crate::footage::timeline::Stamp;
use crate::vision::patch_store::PatchStore;
use crate::vision::search::{Candidate, MAX_CANDIDATES, Search};
use rayon::prelude::*;

/// How often the search is asked what it has found so far.
const LOOK_EVERY: Millis = Millis(3000.0);
/// Kept round what has been seen of an animation, in case later poses reach further.
pub const MARGIN: u32 = 8;

/// One region's pictures from the `first` on.
pub struct Piece {
    pub first: usize,
    pub store: PatchStore,
}

#[derive(Default)]
pub struct Lookout {
    pub pieces: Vec<Piece>,
    next_look: Option<Millis>,
}

/// Whether the pixels of `kept` will do to read `candidate` from.
pub fn serves(kept: Region, candidate: &Candidate) -> bool {
    kept.contains(candidate.core) && PatchStore::scale_for(kept) <= PatchStore::scale_for(candidate.region) + 1
}

impl Lookout {
    /// `index` counts the pictures. Nothing is kept again that one of the regions `kept` serves.
    pub fn push(
        &mut self,
        picture: &Picture,
        stamp: Stamp,
        index: usize,
        search: &Search,
        kept: &[Region],
    ) -> Result<()> {
        if stamp.time >= *self.next_look.get_or_insert(stamp.time + LOOK_EVERY) {
            self.next_look = Some(stamp.time + LOOK_EVERY);
            let known =
                Vec::from_iter(kept.iter().copied().chain(self.pieces.iter().map(|piece| piece.store.region())));
            for candidate in search.news(&known) {
                if !known.iter().any(|&region| serves(region, &candidate)) && self.pieces.len() < MAX_CANDIDATES {
                    self.pieces.push(Piece {
                        first: index,
                        store: PatchStore::new(candidate.core.padded(MARGIN, picture.size)),
                    });
                }
            }
        }
        self.pieces.iter_mut().try_for_each(|piece| piece.store.push(picture, stamp))
    }
}

/// The store of all `pictures`, from the `pieces` of one region in order. Nothing moves there before picture `woke`.
/// `read` gives the store from one picture to another. `None` if they do not fit together.
pub fn completed(
    pieces: Vec<Piece>,
    woke: usize,
    pictures: usize,
    read: impl Fn(usize, usize) -> Option<PatchStore> + Sync,
) -> Option<PatchStore> {
    let start = woke.saturating_sub(1).min(pieces.first()?.first);
    let ends = [start].into_iter().chain(pieces.iter().map(|piece| piece.first + piece.store.pictures() - 1));
    let gaps = Vec::from_iter(
        ends.zip(pieces.iter().map(|piece| piece.first).chain([pictures - 1])).filter(|(from, to)| from < to),
    );
    let mut all: Vec<Piece> = gaps
        .into_par_iter()
        .map(|(first, last)| Some(Piece { first, store: read(first, last)? }))
        .collect::<Option<_>>()?;
    all.extend(pieces);
    all.sort_by_key(|piece| piece.first);
    let whole = all.into_iter().map(|piece| Some(piece.store)).reduce(|whole, next| whole?.joined(next?))??;
    Some(whole.led_in(start)).filter(|whole| whole.pictures() == pictures)
}
