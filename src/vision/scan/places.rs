//! Finds the places worth measuring and keeps their pixels, usually in a single reading.

use super::late::{self, serves};
use super::moving;
use super::pass::{Pass, Scanner};
use crate::base::{Millis, Region, Result};
use crate::footage::excerpt::Excerpt;
use crate::vision::follow::Followed;
use crate::vision::patch_store::PatchStore;
use crate::vision::search::{Candidate, Found};

/// What moves in this much of the start is kept during the search.
const PRELUDE: Millis = Millis(3000.0);
/// With more late starts than this, one second reading costs less than going back for each.
const MOST_LATE: usize = 4;
/// The clearest is kept with this margin too: on busy ground, a short look shows only the middle of a sprite.
const WIDE_MARGIN: u32 = 24;
/// `--at` picks an animation this near, or else looks at this much round the point.
const POINTING: u32 = 24;

pub struct Places {
    pub pass: Pass,
    /// Each with the index of the store that holds it.
    pub candidates: Vec<(Candidate, usize)>,
    pub motion: Vec<Region>,
    /// Wherever anything moved in the first seconds.
    pub early_motion: Vec<Region>,
    /// The start, and the whole, if they have been followed on the way.
    pub trial: Option<Followed>,
    pub followed: Option<Followed>,
}

/// `pass` has kept `region` alone.
pub fn given(pass: Pass, region: Region) -> Places {
    let candidates = vec![(Candidate::whole(region), 0)];
    Places { pass, candidates, motion: Vec::new(), early_motion: Vec::new(), trial: None, followed: None }
}

pub fn find(scanner: &Scanner, ignore: &[Region], at: Option<Region>) -> Result<Places> {
    let size = scanner.footage.size;
    let finished = |pass: &mut Pass| {
        let mut found = pass.search.take()?.finish(ignore);
        at.iter().for_each(|&point| put_first(&mut found.candidates, point, size));
        Some(found)
    };
    // A recording may have no picture at all in so short a time.
    let mut early: Found =
        scanner.opening(PRELUDE).pass(&[], true).ok().and_then(|mut pass| finished(&mut pass)).unwrap_or_default();
    let standing =
        Vec::from_iter(early.candidates.iter().filter(|each| each.is_a_clear_loop()).map(|each| each.region));
    let trial = moving::trial(scanner, ignore, &standing, &early.motion);
    let (camera_moves, has_subjects) =
        trial.as_ref().map_or((false, false), |trial| (trial.camera_moves(), moving::has_subjects(trial, &standing)));
    // Under a moving camera every tile is busy, and following finds whatever a search of them would.
    let searching = !(camera_moves && has_subjects);
    if !searching {
        let mut nth = 0..;
        early.candidates.retain(|each| (nth.next() == Some(0) && at.is_some()) | each.is_a_clear_loop());
    }

    let close = early.candidates.iter().map(|candidate| candidate.region.padded(late::MARGIN, size));
    let wide = early.candidates.first().map(|clearest| clearest.region.padded(WIDE_MARGIN, size));
    let kept: Vec<Region> = close.chain(wide).collect();
    let (mut pass, followed) = match has_subjects || camera_moves && standing.is_empty() {
        true => moving::follow(scanner, ignore, &kept, searching).map(|(pass, followed)| (pass, Some(followed)))?,
        false => (scanner.pass(&kept, true)?, None),
    };
    let early_motion = early.motion.clone();
    let found = finished(&mut pass).unwrap_or(early);
    complete_late_starts(scanner, &mut pass, &found.candidates);
    let (candidates, unforeseen) = allot(found.candidates, &Vec::from_iter(pass.stores.iter().map(PatchStore::region)));
    if !unforeseen.is_empty() {
        pass.stores.append(&mut scanner.pass(&unforeseen, false)?.stores);
    }
    Ok(Places { pass, candidates, motion: found.motion, early_motion, trial, followed })
}

/// Adds a store for each candidate that has none, if all of those were noticed on the way.
fn complete_late_starts(scanner: &Scanner, pass: &mut Pass, candidates: &[Candidate]) -> Option<()> {
    let mut pieces = std::mem::take(&mut pass.pieces);
    let has_none = |candidate: &&Candidate| {
        !candidate.doubtful && !pass.stores.iter().any(|store| serves(store.region(), candidate))
    };
    let with_region = |candidate: &Candidate| {
        let longest = pieces
            .iter()
            .filter(|piece| serves(piece.store.region(), candidate))
            .max_by_key(|piece| piece.store.pictures())?;
        Some((longest.store.region(), candidate.woke))
    };
    let mut late: Vec<(Region, usize)> = candidates.iter().filter(has_none).map(with_region).collect::<Option<_>>()?;
    (late.len() <= MOST_LATE).then_some(())?;
    late.sort_by_key(|&(_, woke)| woke);
    let stamps = &pass.timeline.stamps;
    for (region, woke) in late {
        let read = |first: usize, last: usize| {
            let excerpt = Excerpt { from: Some(stamps[first].time), to: Some(stamps[last].time) };
            scanner.aside(excerpt).pass(&[region], false).ok()?.stores.pop()
        };
        let own = pieces.extract_if(.., |piece| piece.store.region() == region).collect();
        pass.stores.extend(late::completed(own, woke, stamps.len(), read));
    }
    Some(())
}

/// Gives each candidate one of the `kept` regions, or else one of those returned, which are numbered on from them and
/// cost a second reading. A doubtful candidate is not worth that.
fn allot(candidates: Vec<Candidate>, kept: &[Region]) -> (Vec<(Candidate, usize)>, Vec<Region>) {
    let mut unforeseen = Vec::new();
    let with_store = |candidate: Candidate| {
        // The closest round it, since a neighbour's may hold it too.
        match (0..kept.len())
            .filter(|&store| serves(kept[store], &candidate))
            .min_by_key(|&store| kept[store].hull(candidate.region).area())
        {
            Some(store) => Some((Candidate { region: kept[store].overlap(candidate.region)?, ..candidate }, store)),
            None if candidate.doubtful => None,
            None => {
                unforeseen.push(candidate.region);
                Some((candidate, kept.len() + unforeseen.len() - 1))
            }
        }
    };
    (candidates.into_iter().filter_map(with_store).collect(), unforeseen)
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
    candidates.insert(0, Candidate { doubtful: false, ..first });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clear(region: [u32; 4]) -> Candidate {
        Candidate::whole(region.into())
    }

    fn doubtful(region: [u32; 4]) -> Candidate {
        Candidate { doubtful: true, ..clear(region) }
    }

    fn stores(allotted: &[(Candidate, usize)]) -> Vec<usize> {
        allotted.iter().map(|&(_, store)| store).collect()
    }

    #[test]
    fn whatever_lies_in_a_kept_region_costs_no_second_reading() {
        let kept = [[76, 76, 96, 96].into(), [92, 92, 64, 64].into()];
        let candidates = vec![clear([100, 100, 48, 48]), clear([140, 140, 16, 16]), doubtful([80, 80, 16, 16])];
        let (allotted, unforeseen) = allot(candidates, &kept);
        assert_eq!((stores(&allotted), unforeseen), (vec![1, 1, 0], vec![]));
    }

    #[test]
    fn only_a_clear_newcomer_costs_a_second_reading() {
        let candidates = vec![clear([300, 0, 32, 32]), doubtful([400, 0, 16, 16]), clear([8, 8, 32, 32])];
        let (allotted, unforeseen) = allot(candidates, &[[0, 0, 48, 48].into()]);
        assert_eq!((stores(&allotted), unforeseen), (vec![1, 0], vec![[300, 0, 32, 32].into()]));
    }

    #[test]
    fn a_region_kept_too_coarsely_is_read_again() {
        let (_, unforeseen) = allot(vec![clear([100, 100, 32, 32])], &[[0, 0, 640, 360].into()]);
        assert_eq!(unforeseen, [[100, 100, 32, 32].into()]);
    }

    #[test]
    fn what_the_user_points_at_is_always_read() {
        let mut candidates = vec![clear([8, 8, 32, 32]), doubtful([400, 0, 16, 16])];
        put_first(&mut candidates, [405, 5, 1, 1].into(), [640, 360]);
        assert_eq!(allot(candidates, &[[0, 0, 48, 48].into()]).1, [[400, 0, 16, 16].into()]);
    }
}
