//! Groups tiles into subjects that keep their place on screen, by which of them go round together.

use super::activity::PLAIN;
use super::grid::{self, around};
use super::loops::{self, Recurrence};
use super::shot::SCROLLING;
use super::sliding;
use super::tiles::{Tile, Tiles};
use crate::base::{MOST, Region, mean, median, share};
use rayon::prelude::*;
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

/// So many tiles are tried as the seed of a loop, and so many places that move without one are looked at.
const MOST_SEEDS: usize = 96;
const MOST_PATCHES: usize = 8;
/// So many of a tile's changes, or of its pictures, are enough to judge it by.
const SAMPLE: usize = 500;
/// A tile goes round with a loop if it differs by less than this share of what it does within one.
const GOES_ROUND: f32 = 0.7;
/// It has a loop of its own if it differs by no more than this share more after only a part of that one.
const AS_WELL: f32 = 0.1;
/// So few tiles are only a scrap of a sprite.
const SCRAP: usize = 4;
/// A tile slides if one shift leaves under this share of its steps. So few pixels can fit loosely by chance.
const SLIDES: f32 = 0.45;
/// Under a still camera, what slides for so many tiles is passing through. Anything shorter may be water or a belt.
const STREAM: usize = 11;

/// The tiles of one subject.
pub struct Group {
    pub tiles: Vec<usize>,
    pub is_doubtful: bool,
    /// It lies along the edge of a loop, and shows only what that subject reaches out with.
    pub is_a_fringe: bool,
}

/// Those that loop, the plainest first, and then a few places that only move.
pub fn subjects(tiles: &Tiles) -> Vec<Group> {
    let promises: Vec<[f32; 2]> = tiles.all.par_iter().map(|tile| promise(tiles, tile)).collect();
    let mut seeds = Vec::from_iter((0..promises.len()).filter(|&tile| promises[tile] > [0.0; 2]));
    seeds.sort_by(|&a, &b| promises[b].partial_cmp(&promises[a]).unwrap_or(Ordering::Equal));
    let (mut subjects, mut is_taken, mut tries) = (Vec::new(), vec![false; promises.len()], 0);
    let mut is_tried = is_taken.clone();
    let mut lengths = BTreeMap::new();
    for (nth, &seed) in seeds.iter().enumerate() {
        if is_tried[seed] || tries == MOST_SEEDS {
            continue;
        }
        tries += 1;
        if !lengths.contains_key(&seed) {
            let due = due_next(seeds[nth..].iter().copied().filter(|&seed| !is_tried[seed]), tiles.size);
            lengths = due.into_par_iter().map(|seed| (seed, loops::length(&tiles.track(&[seed])))).collect();
        }
        let Some(mut recurrence) = lengths.remove(&seed).flatten() else {
            around(seed, tiles.size, 1).for_each(|tile| is_tried[tile] = true);
            continue;
        };
        recurrence.span.end = recurrence.span.end.min(tiles.stamps.len());
        let members = going_round_with(tiles, seed, &recurrence);
        let is_known = share(members.iter().map(|&tile| is_taken[tile])) > Some(MOST);
        members.iter().for_each(|&tile| (is_taken[tile], is_tried[tile]) = (true, true));
        if !is_known && !is_passing(tiles, seed, &recurrence) {
            let is_doubtful = is_hemmed_in(tiles, &members, &recurrence);
            subjects.extend(out_of_phase_parts(tiles, members).into_iter().map(|tiles| Group {
                tiles,
                is_doubtful,
                is_a_fringe: false,
            }));
        }
    }

    let plain = |tile: usize| tiles.all[tile].events.iter().filter(|event| event.1 >= PLAIN).count();
    let is_left = |tile: usize| plain(tile) > 0 && around(tile, tiles.size, 1).all(|near| !is_taken[near]);
    let mut patches = grid::connected(&Vec::from_iter((0..promises.len()).map(is_left)), tiles.size[0], 2);
    patches.sort_by_key(|patch| Reverse(patch.iter().map(|&tile| plain(tile).pow(2)).sum::<usize>() / patch.len()));
    subjects.extend(patches.into_iter().take(MOST_PATCHES).map(|own| {
        let is_a_fringe =
            share(own.iter().map(|&tile| around(tile, tiles.size, 3).any(|near| is_taken[near]))) > Some(MOST);
        Group { tiles: own, is_doubtful: false, is_a_fringe }
    }));
    subjects
}

/// The first of `seeds`, and for each other thread one that will be tried next unless a loop takes it in.
fn due_next(seeds: impl Iterator<Item = usize>, size: [usize; 2]) -> Vec<usize> {
    let mut due = Vec::new();
    for seed in seeds {
        due.extend(around(seed, size, 1).all(|near| !due.contains(&near)).then_some(seed));
        if due.len() == rayon::current_num_threads() {
            break;
        }
    }
    due
}

/// How plainly a few of a tile's changes come again, which is a cheap sign of a loop. First as steps from the picture before;
/// and failing that from the change before, since an encoder lets a faint one in by degrees.
fn promise(tiles: &Tiles, tile: &Tile) -> [f32; 2] {
    const TRIED: usize = 6;
    if tile.events.len() < 4 {
        return [0.0; 2];
    }
    let changes = Vec::from_iter(tile.changes());
    let coming_again = |steps: Vec<[usize; 2]>| {
        let again = |&[from, to]: &[usize; 2]| {
            let step = tiles.apart(tile, from, to);
            let others = steps.iter().filter(|other| other[1].abs_diff(to) > 2).take(SAMPLE);
            let misfits = others.map(|other| tiles.apart(tile, to, other[1]) + tiles.apart(tile, from, other[0]));
            f64::from((step - misfits.fold(step, f32::min)).sqrt())
        };
        let some = steps.iter().step_by(changes.len().div_ceil(TRIED));
        mean(some.map(again)).unwrap_or(0.0) as f32 * (changes.len().min(3 * TRIED) as f32).sqrt()
    };
    match coming_again(changes.iter().map(|&at| [at - 1, at]).collect()) {
        0.0 => [0.0, coming_again(changes.windows(2).map(|pair| [pair[0], pair[1]]).collect())],
        promise => [promise, 0.0],
    }
}

/// The tiles that touch `seed` and have its loop, or a part of it that changes only when they do.
fn going_round_with(tiles: &Tiles, seed: usize, &Recurrence { lag, ref span, .. }: &Recurrence) -> Vec<usize> {
    let pictures = || (span.start..span.end.saturating_sub(lag + 1)).step_by(span.len().div_ceil(SAMPLE) | 1);
    // What a tile differs by after a part of the loop, as a share of what it does within one. A prime scatters those lags.
    let after = |tile: &Tile, parts: usize| {
        let part = (2 * lag + 1) / (2 * parts);
        let left: f32 =
            pictures().map(|at| tiles.apart(tile, at, at + part).min(tiles.apart(tile, at, at + part + 1))).sum();
        left / pictures().map(|at| tiles.apart(tile, at, at + 1 + at * 7919 % lag)).sum::<f32>()
    };
    let changes = |tile: &Tile| Vec::from_iter(tile.changes().filter(|at| span.contains(at)));
    // The fainter the loop, the less any tile can show it.
    let bar = GOES_ROUND.max(after(&tiles.all[seed], 1).midpoint(1.0));
    let left_by_a_lap = |tile: &Tile| (changes(tile).len() * lag >= span.len()).then(|| after(tile, 1));
    let is_faster =
        |tile: &Tile, left: f32| (2..=4).any(|parts| lag >= 3 * parts && after(tile, parts) < left + AS_WELL);

    let (mut is_new, mut faster) = (vec![true; tiles.all.len()], Vec::new());
    is_new[seed] = false;
    let mut members = grid::flooded(seed, tiles.size, 2, |tile| {
        let left = std::mem::take(&mut is_new[tile]).then(|| left_by_a_lap(&tiles.all[tile])).flatten();
        let Some(left) = left.filter(|&left| left < bar) else { return false };
        faster.extend(is_faster(&tiles.all[tile], left).then_some(tile));
        faster.last() != Some(&tile)
    });
    let mut is_change = vec![false; tiles.stamps.len()];
    members.iter().flat_map(|&tile| tiles.all[tile].changes()).for_each(|at| is_change[at] = true);
    faster.retain(|&tile| share(changes(&tiles.all[tile]).iter().map(|&at| is_change[at])) > Some(MOST));
    members.append(&mut faster);
    members
}

/// Whether it is a scrap among tiles that are as busy. Of thousands on ground that slides by, a few loop by chance.
fn is_hemmed_in(tiles: &Tiles, members: &[usize], recurrence: &Recurrence) -> bool {
    if members.len() > SCRAP {
        return false;
    }
    let busy = |tile: usize| tiles.all[tile].activity(&recurrence.span);
    let own = members.iter().map(|&tile| busy(tile)).max().unwrap_or(0);
    let near = BTreeSet::from_iter(members.iter().flat_map(|&tile| around(tile, tiles.size, 1)));
    near.into_iter().filter(|tile| !members.contains(tile) && 2 * busy(*tile) > own).count() >= members.len()
}

/// Whether what comes round in a tile is only sliding through it.
fn is_passing(tiles: &Tiles, tile: usize, Recurrence { span, .. }: &Recurrence) -> bool {
    let own = &tiles.all[tile];
    let changes = Vec::from_iter(own.changes().filter(|at| span.contains(at)));
    let ground_moves = share(changes.iter().map(|&at| tiles.ground_moves[at])) > Some(0.5);
    let hold = median(changes.windows(2).map(|pair| (tiles.stamps[pair[1]].time - tiles.stamps[pair[0]].time).0));
    if hold > Some(if ground_moves { loops::HELD } else { SCROLLING }.0) {
        return false;
    }
    let track = tiles.track(&Vec::from_iter(around(tile, tiles.size, 3)));
    let Region { x, y, width, height } = tiles.region(tile).within(track.places[0], 1);
    let pixels = Vec::from_iter((0..width * height).map(|nth| [x + nth % width, y + nth / width]));
    let mut plainest = changes;
    plainest.sort_by_cached_key(|&at| Reverse((tiles.apart(own, at - 1, at).sqrt() * tiles.contrast(own, at)) as u32));
    plainest.truncate(plainest.len().div_ceil(2));
    let Some(way) = sliding::way(&track, &pixels, &plainest, SLIDES) else { return false };

    let busy_for = |sign: isize| {
        let ahead = |nth: isize| {
            tiles
                .all
                .get(tile.checked_add_signed(sign * nth * (way.x as isize + way.y as isize * tiles.size[0] as isize))?)
        };
        (1..=STREAM as isize).map_while(ahead).take_while(|other| 4 * other.activity(span) > own.activity(span)).count()
    };
    ground_moves || busy_for(1) + busy_for(-1) >= STREAM
}

/// Two sprites on one clock would together seem to change twice as often. They show as sets of tiles that take turns,
/// where each step of one sprite shares most of its tiles with the next.
fn out_of_phase_parts(tiles: &Tiles, members: Vec<usize>) -> Vec<Vec<usize>> {
    const MOST_STEPS: usize = 96;
    let mut active = vec![Vec::new(); tiles.stamps.len()];
    for (nth, &tile) in members.iter().enumerate() {
        tiles.all[tile].changes().for_each(|at| active[at].push(nth));
    }
    let most = active.iter().map(Vec::len).max().unwrap_or(0);
    let steps = Vec::from_iter(active.into_iter().filter(|tiles| 5 * tiles.len() > most).take(MOST_STEPS));
    let overlap = |a: &[usize], b: &[usize]| {
        2 * a.iter().filter(|tile| b.binary_search(tile).is_ok()).count() > a.len().min(b.len())
    };
    let mut parts = Vec::from_iter(0..steps.len());
    for (a, b) in (0..steps.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (gone, kept) = (parts[a], parts[b]);
        if gone != kept && overlap(&steps[a], &steps[b]) {
            parts.iter_mut().filter(|part| **part == gone).for_each(|part| *part = kept);
        }
    }
    let mut owners = vec![Vec::new(); members.len()];
    steps.iter().zip(&parts).for_each(|(tiles, &part)| tiles.iter().for_each(|&nth| owners[nth].push(part)));
    let own = |part: usize| {
        let is_own = |owners: &[usize]| !owners.is_empty() && owners.iter().all(|&owner| owner == part);
        Vec::from_iter(members.iter().zip(&owners).filter(|each| is_own(each.1)).map(|each| *each.0))
    };
    let split = Vec::from_iter((0..steps.len()).map(own).filter(|part| !part.is_empty()));
    let take_turns = share(parts.windows(2).map(|pair| pair[0] != pair[1])) > Some(0.6);
    if split.len() > 1 && take_turns && split.iter().all(|part| part.len() >= SCRAP) { split } else { vec![members] }
}
