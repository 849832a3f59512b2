//! Gives each change its place in the loop, by the likeliest path through it (Viterbi's method).
//!
//! Each visit is either at a place of the loop that shows its pose, or a misreading. Pictures between two places are
//! blended or hidden, and widen the change's window. Costs count pictures that show a pose beyond doubt. No period
//! enters, so no clock is favoured.

use super::cycle::Cycle;
use super::scope::Scope;
use super::templates::Look;
use super::visits::{self, MAX_SMEAR, Visit};
use crate::base::median;
use crate::vision::patch_store::Entry;

/// For coming out of turn, or staying for longer than usual. A flicker is out of turn twice, in and out, so one as long
/// as a smear is still a misreading.
const OUT_OF_TURN: f32 = MAX_SMEAR as f32 / 2.0;
/// For each picture of a flicker that is believed. Lag and restarts do cut a pose short, but then it is plain to see.
const FLICKER: f32 = 0.9;
/// For each place that is passed over. It only picks the nearest of several places that show one pose.
const PASSED_OVER: f32 = 1e-4;
/// The most visits in a row that are taken for misreadings, which bounds the work.
const MOST_MISREAD: usize = 16;
/// A stall can take this many pictures from the poses that it hides.
const LONGEST_STALL: f64 = 6.0;
/// Fewer changes than this between two breaks are something else going on, not the loop.
pub const SHORTEST_RUN: usize = 3;

/// Costs are squares, so this is about twice the noise.
const STRANGE: f32 = 3.0;

/// A change, by entries.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    /// The last to show only the old pose.
    pub from: usize,
    /// The first that is nearer to the new.
    pub turn: usize,
    /// The first to show only the new.
    pub to: usize,
    /// Its remainder by the cycle's length is the new pose's place.
    pub step: u64,
    pub run: u32,
}

/// The cheapest path that ends with a visit at a place.
#[derive(Clone, Copy)]
struct Way {
    visit: usize,
    place: usize,
    /// For how many it has been there.
    pictures: usize,
    /// Less what it would cost to take every visit so far for a misreading.
    cost: f64,
    before: Option<usize>,
}

pub fn passages(cycle: &Cycle, looks: &[Look], entries: &[Entry], scope: Scope) -> Vec<Passage> {
    let length = cycle.poses.len();
    let longest_unseen = ((cycle.pictures(0..length as u64) / 2.0) as usize).max(MAX_SMEAR);
    let path = likeliest(cycle, &visits::of(looks, entries, longest_unseen));
    let (mut passages, mut step, mut run) = (Vec::new(), path.first().map_or(0, |first| first.1 as u64), 0);
    for pair in path.windows(2) {
        let [(before, from_place), (visit, place)] = [pair[0], pair[1]];
        let advance = ((place + length - from_place - 1) % length + 1) as u64;
        let unseen = entries[visit.first].first - entries[before.last].last() - 1;
        let passed = step..step + advance;
        step += advance;
        // Where other animations play too, one that passes over a pose may be any of them.
        let may_be_another = scope == Scope::Part && !cycle.is_in_turn(from_place, advance as usize);
        if visit.after_a_gap || unseen > longest_unseen || may_be_another {
            run += 1;
            continue;
        }
        // Poses that had no time to be shown were not passed over: the animation began again.
        let needed = cycle.pictures(passed) - advance as f64;
        run += u32::from(advance > 1 && needed > (before.pictures + unseen) as f64 + LONGEST_STALL);
        let turn = (before.last + 1..visit.first).rev().take_while(|&index| looks[index].pose == visit.pose).last();
        let (from, to) = (before.settled(looks, entries).1, visit.settled(looks, entries).0);
        passages.push(Passage { from, turn: turn.unwrap_or(visit.first), to, step, run });
    }
    let runs = Vec::from_iter(passages.chunk_by(|a, b| a.run == b.run));
    let kept = runs.iter().map(|&run| match scope {
        Scope::Whole => Some(run).filter(|run| run.len() >= SHORTEST_RUN || runs.len() == 1),
        Scope::Part => {
            Some(without_strange_ends(run, cycle, looks, entries)).filter(|run| run.len() > length.max(SHORTEST_RUN))
        }
    });
    kept.flatten().flatten().copied().collect()
}

/// The picture before an animation starts, or after it ends, can pass for the pose that is due.
fn without_strange_ends<'a>(run: &'a [Passage], cycle: &Cycle, looks: &[Look], entries: &[Entry]) -> &'a [Passage] {
    let costs = run.iter().flat_map(|passage| [passage.from, passage.to]).map(|at| looks[at].cost.into());
    let limit = STRANGE * median(costs).unwrap_or(0.0) as f32;
    let is_plain = |look: &Look| look.cost <= limit;
    // No other animation takes over at the track's own ends, so there a hold is judged by its clearest picture.
    let is_one_hold = |entries: &[Entry], step: u64| {
        entries.len() as f64 <= cycle.stay(step) + MAX_SMEAR as f64 && entries.iter().all(|entry| !entry.damaged)
    };
    let is_sure = |&Passage { from, to, step, .. }: &Passage| {
        let (before, after) = (&looks[..=from], &looks[to..]);
        let is_outermost = is_one_hold(&entries[..=from], step - 1) || is_one_hold(&entries[to..], step);
        let reach = if is_outermost { usize::MAX } else { 1 };
        before.iter().rev().take(reach).take_while(|look| look.pose == looks[from].pose).any(is_plain)
            && after.iter().take(reach).take_while(|look| look.pose == looks[to].pose).any(is_plain)
    };
    run.iter().position(is_sure).zip(run.iter().rposition(is_sure)).map_or(&[], |(first, last)| &run[first..=last])
}

/// The visits that are believed, each with its place.
fn likeliest(cycle: &Cycle, visits: &[Visit]) -> Vec<(Visit, usize)> {
    let length = cycle.poses.len();
    let mut places_of = vec![Vec::new(); cycle.stays.len()];
    cycle.poses.iter().enumerate().for_each(|(place, &pose)| places_of[usize::from(pose)].push(place));
    let (mut ways, mut open): (Vec<Way>, Vec<usize>) = Default::default();
    for (at, visit) in visits.iter().enumerate() {
        // The recording's end cuts the last one short.
        let doubt =
            if visit.is_flicker(&cycle.stays) && at + 1 < visits.len() { FLICKER * visit.pictures as f32 } else { 0.0 };
        let is_long = |pictures: usize| pictures as f64 > cycle.stays[usize::from(visit.pose)] + MAX_SMEAR as f64;
        let fresh = ways.len();
        for &place in &places_of[usize::from(visit.pose)] {
            let coming_from = |&before: &usize| {
                let way = ways[before];
                let advance = (place + length - way.place) % length;
                let pictures = visit.pictures + if advance == 0 { way.pictures } else { 0 };
                let overstays = is_long(pictures) && !is_long(visit.pictures) && !is_long(way.pictures);
                let is_free = visit.after_a_gap || cycle.is_in_turn(way.place, advance) && !overstays;
                let own = PASSED_OVER * advance as f32 + if is_free { 0.0 } else { OUT_OF_TURN };
                (way.cost + f64::from(own + if advance > 0 { doubt } else { 0.0 }), pictures, Some(before))
            };
            let (cost, pictures, before) =
                open.iter().map(coming_from).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, visit.pictures, None));
            ways.push(Way { visit: at, place, pictures, cost: cost - f64::from(visit.evidence), before });
        }
        // No path runs on past a gap without the visit after it, and none can make up more than a way out of turn.
        open.truncate(if visit.after_a_gap { 0 } else { usize::MAX });
        open.extend(fresh..ways.len());
        let least = open.iter().map(|&way| ways[way].cost).fold(f64::MAX, f64::min);
        open.retain(|&way| {
            ways[way].cost <= least + 2.0 * f64::from(OUT_OF_TURN) && at - ways[way].visit <= MOST_MISREAD
        });
    }
    let last = open.into_iter().min_by(|&a, &b| ways[a].cost.total_cmp(&ways[b].cost));
    let backwards = Vec::from_iter(std::iter::successors(last, |&way| ways[way].before));
    let mut path: Vec<(Visit, usize)> = Vec::new();
    for &way in backwards.iter().rev() {
        let (visit, place) = (visits[ways[way].visit], ways[way].place);
        match path.last_mut() {
            Some(last) if last.1 == place && !visit.after_a_gap => last.0.take_in(visit),
            _ => path.push((visit, place)),
        }
    }
    path
}
