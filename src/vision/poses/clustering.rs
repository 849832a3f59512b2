//! Proposes ways to split a sample into poses, from coarse to fine. There is no threshold: every scale is tried.

use super::cycle;
use super::projections::Projection;
use super::scope::Scope;
use super::templates::Split;
use super::vector::{add_scaled, squared_distance};
use crate::timing::MAX_LOOP_STEPS;
use crate::vision::patch_store::Entry;
use std::ops::Range;

pub const MAX_POSES: usize = 300;
/// Beyond this many clusters the scale is down in the noise.
const MAX_CLUSTERS: usize = 3 * MAX_POSES;
const SCALES: i32 = 18;
/// From one squared radius to the next.
const FINER: f32 = 0.55;
/// After so many scales in a row that propose nothing, the finer ones are not tried.
const FRUITLESS: usize = 4;
/// A cluster that comes, or stays, for under this share of what is typical may be a stray.
const STRAY: f64 = 0.2;
/// But one that stays for under the first of these, in pictures, is never held, and one over the second always is.
const HELD: (f64, f64) = (1.4, 3.5);
/// A split is worth checking if this share of its visits repeat the loop before. Poses that are skipped do so less.
const REPEATING: (f64, f64) = (0.5, 0.3);

/// Consecutive entries that lie close together.
struct Dwell {
    entries: Range<usize>,
    pictures: usize,
    centre: Vec<f32>,
    cluster: usize,
}

#[derive(Clone, Copy, Default)]
struct Cluster {
    visits: usize,
    pictures: usize,
}

impl Cluster {
    fn stay(self) -> f64 {
        self.pictures as f64 / self.visits as f64
    }
}

pub fn propose(projection: &Projection, entries: &[Entry], scope: Scope) -> Vec<Split> {
    let sound = || projection.iter().zip(entries).filter(|(_, entry)| !entry.damaged).map(|(row, _)| row);
    let Some(first) = sound().next() else { return Vec::new() };
    let widest = sound().map(|row| squared_distance(row, first)).fold(0.0, f32::max);
    let mut splits = Vec::new();
    let mut fruitless = 0;
    for squared_radius in (1..=SCALES).map(|scale| widest * FINER.powi(scale)).take_while(|&radius| radius > 1.0) {
        let mut stays = stays(projection, entries, squared_radius);
        let Some(clusters) = cluster(&mut stays, squared_radius) else { break };
        let found: Vec<Split> =
            choices(&clusters).iter().filter_map(|chosen| split(&stays, chosen, entries.len(), scope)).collect();
        fruitless = if found.is_empty() && !splits.is_empty() { fruitless + 1 } else { 0 };
        splits.extend(found);
        if fruitless == FRUITLESS {
            break;
        }
    }
    splits
}

fn stays(projection: &Projection, entries: &[Entry], squared_radius: f32) -> Vec<Dwell> {
    let mut stays: Vec<Dwell> = Vec::new();
    for (index, (row, entry)) in projection.iter().zip(entries).enumerate().filter(|(_, (_, entry))| !entry.damaged) {
        match stays.last_mut() {
            Some(stay) if stay.entries.end == index && squared_distance(row, &stay.centre) <= squared_radius => {
                stay.entries.end += 1;
                stay.pictures += entry.length;
                let share = entry.length as f32 / stay.pictures as f32;
                stay.centre.iter_mut().for_each(|value| *value *= 1.0 - share);
                add_scaled(&mut stay.centre, row, share);
            }
            _ => {
                stays.push(Dwell { entries: index..index + 1, pictures: entry.length, centre: row.clone(), cluster: 0 })
            }
        }
    }
    stays
}

/// The longest stays lead, so that a pose is known by its clean pictures and not by one with a cursor on it.
fn cluster(stays: &mut [Dwell], squared_radius: f32) -> Option<Vec<Cluster>> {
    let mut longest_first: Vec<usize> = (0..stays.len()).collect();
    longest_first.sort_by_key(|&stay| std::cmp::Reverse(stays[stay].pictures));
    let mut leaders: Vec<usize> = Vec::new();
    for stay in longest_first {
        let distances = leaders.iter().map(|&leader| squared_distance(&stays[stay].centre, &stays[leader].centre));
        let nearest = distances
            .enumerate()
            .filter(|(_, distance)| *distance <= squared_radius)
            .min_by(|a, b| a.1.total_cmp(&b.1));
        stays[stay].cluster = nearest.map_or(leaders.len(), |(cluster, _)| cluster);
        if nearest.is_none() {
            leaders.push(stay);
        }
        if leaders.len() > MAX_CLUSTERS {
            return None;
        }
    }
    let mut clusters = vec![Cluster::default(); leaders.len()];
    for visit in stays.chunk_by(|a, b| a.cluster == b.cluster) {
        clusters[visit[0].cluster].visits += 1;
        clusters[visit[0].cluster].pictures += visit.iter().map(|stay| stay.pictures).sum::<usize>();
    }
    Some(clusters)
}

/// Which clusters to take for poses: all that recur often, or only those of them that are also held.
fn choices(clusters: &[Cluster]) -> [Vec<bool>; 2] {
    // The value that half of all pictures of recurring clusters lie below.
    let typical = |value: &dyn Fn(Cluster) -> f64| {
        let mut recurring: Vec<Cluster> = clusters.iter().copied().filter(|cluster| cluster.visits >= 2).collect();
        recurring.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        let (all, mut passed) = (recurring.iter().map(|cluster| cluster.pictures).sum::<usize>(), 0);
        let middle = recurring.into_iter().find(|cluster| {
            passed += cluster.pictures;
            2 * passed >= all
        });
        middle.map_or(0.0, value)
    };
    let (visits, stay) = (typical(&|cluster| cluster.visits as f64), typical(&Cluster::stay));
    let often = |cluster: &Cluster| cluster.visits >= 2 && cluster.visits as f64 >= STRAY * visits;
    let held = |cluster: &Cluster| often(cluster) && cluster.stay() > (STRAY * stay).clamp(HELD.0, HELD.1);
    [clusters.iter().map(often).collect(), clusters.iter().map(held).collect()]
}

/// `None` unless the chosen clusters could be in order. Most are not, and this spares them the costly checks.
fn split(stays: &[Dwell], chosen: &[bool], length: usize, scope: Scope) -> Option<Split> {
    let mut visited = Vec::from_iter(stays.iter().map(|stay| stay.cluster).filter(|&cluster| chosen[cluster]));
    visited.dedup();
    let part = if scope == Scope::Part { cycle::in_part(&visited) } else { None };
    let is_chosen = |cluster: usize| part.map_or(chosen[cluster], |part| part.contains(&cluster));
    let mut numbers: Vec<Option<u16>> = vec![None; chosen.len()];
    let (mut split, mut sequence, mut count, mut pictures) = (vec![None; length], Vec::new(), 0, 0);
    for stay in stays.iter().filter(|stay| is_chosen(stay.cluster)) {
        let pose = *numbers[stay.cluster].get_or_insert(count);
        count = count.max(pose + 1);
        pictures += stay.pictures;
        split[stay.entries.clone()].fill(Some(pose));
        sequence.push(pose);
    }
    sequence.dedup();

    let least = if pictures < 2 * sequence.len() { REPEATING.1 } else { REPEATING.0 };
    let repeats_at = |length: usize| {
        let agreeing = sequence.iter().zip(&sequence[length..]).filter(|(a, b)| a == b).count();
        agreeing as f64 >= (sequence.len() - length) as f64 * least
    };
    let mut lengths = (usize::from(count) / 3).max(2)..=sequence.len().div_ceil(2).min(MAX_LOOP_STEPS);
    ((2..=MAX_POSES).contains(&usize::from(count)) && (part.is_some() || lengths.any(repeats_at))).then_some(split)
}
