//! Chooses, among all proposed splits, the finest whose poses come round in order and whose steps are real.

use super::clustering;
use super::cycle::Cycle;
use super::path::{self, Passage};
use super::projections;
use super::scope::Scope;
use super::signature::Sample;
use super::templates::{Split, Templates};
use super::validate::{self, Validated};
use super::visits::MAX_SMEAR;
use crate::base::{mean, median, share};
use rayon::prelude::*;
use std::cmp::Reverse;

/// Poses are learnt from this many distinct pictures, and only recognised in the rest.
pub const SAMPLE: usize = 3600;
/// What happens at under one change in so many is a stray.
const RARE: usize = 20;
/// Two splits are one if they differ on under one picture in so many.
const SAME_SPLIT: usize = 50;
/// Poses are learnt again from the pictures that are nearer to them than to half-way.
const SURE: f32 = 0.5;
/// Somewhere in any noise a few pictures alternate. A loop must show in one picture in so many.
const SHOWN: usize = 5;
/// Two loops are one if they are within this share of each other, or half a picture.
const SAME_LOOP: f64 = 0.03;

pub struct Learned {
    pub poses: Templates,
    pub cycle: Cycle,
    pub passages: Vec<Passage>,
    pub validated: Validated,
    /// Changes that pass over a pose which should have been seen.
    irregular: usize,
    loop_pictures: f64,
    /// How many it plays for.
    pictures: usize,
}

pub fn learn(sample: &Sample, scope: Scope) -> Option<Learned> {
    let proposed: Vec<Vec<Split>> = projections::projections(sample)
        .par_iter()
        .map(|projection| clustering::propose(projection, &sample.entries, scope))
        .collect();
    let mut distinct: Vec<Split> = Vec::new();
    for split in proposed.into_iter().flatten() {
        if !distinct.iter().any(|other| same_poses(other, &split)) {
            distinct.push(split);
        }
    }
    let found: Vec<Learned> = distinct.par_iter().filter_map(|split| try_split(sample, split, scope)).collect();
    let (mut sound, rest): (Vec<_>, Vec<_>) = found.into_iter().partition(Learned::is_sound);
    let longest = sound.iter().map(|learned| learned.pictures).max().unwrap_or(0);
    sound.retain(|learned| 2 * learned.pictures >= longest);
    sound.sort_by_key(|learned| learned.passages.len());
    let best = sound.into_iter().reduce(|best, finer| if finer.improves_on(&best) { finer } else { best });
    best.filter(|best| !rest.iter().any(|other| other.shows_steps_missed_by(best)))
        .or_else(|| steadiest_loop(sample, rest))
}

/// Of splits that miss changes, the simplest with the shortest loop that most of them agree to. A fine split also follows
/// the encoder's noise, which comes round only when the keyframes and the loop do together.
fn steadiest_loop(sample: &Sample, mut found: Vec<Learned>) -> Option<Learned> {
    found.retain(|learned| learned.validated.may_be_miscounted && learned.irregular * RARE <= learned.passages.len());
    let votes = |learned: &Learned| {
        let agrees =
            |other: &&Learned| other.has_loop_of(learned) || other.comes_round_in(sample, learned.loop_pictures);
        found.iter().filter(agrees).count().min(found.len() / 2 + 1)
    };
    let shortest = found.iter().min_by_key(|learned| (Reverse(votes(learned)), learned.loop_pictures as usize))?;
    let best =
        (0..found.len()).filter(|&at| found[at].has_loop_of(shortest)).min_by_key(|&at| found[at].cycle.poses.len())?;
    Some(found.swap_remove(best))
}

/// Whether two splits differ only in which stray pictures they leave out.
fn same_poses(a: &Split, b: &Split) -> bool {
    let differing = a.iter().zip(b).filter(|(a, b)| a.is_some() && b.is_some() && a != b).count();
    a.iter().max() == b.iter().max() && differing * SAME_SPLIT <= a.len()
}

fn try_split(sample: &Sample, split: &Split, scope: Scope) -> Option<Learned> {
    // A proposal leaves out pictures and has a few wrong, so learn again from what its poses recognise.
    let (entries, looks) = (&sample.entries, Templates::learn(sample, split, scope)?.recognise_all(sample));
    let sure =
        looks.iter().zip(entries).map(|(look, entry)| (look.sureness > SURE && !entry.damaged).then_some(look.pose));
    let poses = Templates::learn(sample, &sure.collect(), scope)?;
    let looks = poses.recognise_all(sample);
    if scope == Scope::Whole && looks.iter().filter(|look| look.is_clear()).count() * SHOWN < looks.len() {
        return None;
    }
    let cycle = Cycle::find(&looks, entries, poses.means.len(), scope)?;
    let passages =
        Some(path::passages(&cycle, &looks, entries, scope)).filter(|all| all.len() >= path::SHORTEST_RUN)?;
    let validated = validate::validate(sample, &poses, &cycle, &passages, scope);

    let skips = || passages.windows(2).filter(|pair| pair[0].run == pair[1].run && pair[1].step > pair[0].step + 1);
    // Where poses are skipped, one pose taken for two would add a step that never was.
    if !validated.all_distinct && skips().count() * RARE > 2 * passages.len() {
        return None;
    }
    let runs = || passages.chunk_by(|a, b| a.run == b.run);
    let irregular = runs().count() - 1
        + skips().filter(|pair| (pair[0].step + 1..pair[1].step).any(|step| cycle.stay(step) > 1.0)).count();
    let pictures = runs().map(|run| entries[run[run.len() - 1].turn].first - entries[run[0].turn].first).sum();
    let loop_pictures = loop_pictures(sample, cycle.poses.len(), &passages);
    Some(Learned { poses, cycle, passages, validated, irregular, loop_pictures, pictures })
}

fn loop_pictures(sample: &Sample, steps: usize, passages: &[Passage]) -> f64 {
    let lap = |at: usize| {
        let end = passages[at..].iter().take(steps + 1).find(|end| end.step == passages[at].step + steps as u64)?;
        Some((sample.entries[end.turn].first - sample.entries[passages[at].turn].first) as f64)
    };
    let laps: Vec<f64> = (0..passages.len()).filter_map(lap).collect();
    let usual = median(laps.iter().copied()).unwrap_or(f64::INFINITY);
    mean(laps.into_iter().filter(|lap| (lap - usual).abs() < MAX_SMEAR as f64)).unwrap_or(usual)
}

fn is_same_loop(pictures: f64, other: f64) -> bool {
    (pictures - other).abs() < (SAME_LOOP * other).max(0.5)
}

impl Learned {
    pub fn is_sound(&self) -> bool {
        !self.validated.has_false_steps && !self.validated.may_be_miscounted
    }

    fn has_loop_of(&self, other: &Self) -> bool {
        is_same_loop(self.loop_pictures, other.loop_pictures)
    }

    /// Whether most of its changes come again so many `pictures` later.
    fn comes_round_in(&self, sample: &Sample, pictures: f64) -> bool {
        let change = |passage: &Passage| (sample.entries[passage.turn].first as f64, self.cycle.pose(passage.step));
        let (changes, slack) = (Vec::from_iter(self.passages.iter().map(change)), (SAME_LOOP * pictures).max(1.0));
        let comes_again = |&(at, pose): &(f64, u16)| {
            let later = changes
                .get(changes.partition_point(|other| other.0 < at + pictures - slack)..)
                .filter(|later| !later.is_empty())?;
            Some(later.iter().take_while(|other| other.0 <= at + pictures + slack).any(|other| other.1 == pose))
        };
        share(changes.iter().filter_map(comes_again)) > Some(0.5)
    }

    /// Poses that run smoothly into each other can pass for blends in a coarser split. That is then no account of the
    /// loop, even where the finer one is not whole either.
    fn shows_steps_missed_by(&self, other: &Self) -> bool {
        !self.validated.has_false_steps
            && self.has_loop_of(other)
            && self.passages.len().saturating_sub(other.passages.len()) * RARE > self.passages.len()
            && self.improves_on(other)
    }

    /// Whether this, which has at least as many changes, is the better account.
    fn improves_on(&self, other: &Self) -> bool {
        let more = self.passages.len() - other.passages.len();
        if more * RARE <= self.passages.len() {
            // A longer loop of the same changes must be one of other poses, and not of the noise on them.
            let merit = |learned: &Self| {
                let sign = if learned.validated.all_distinct { 1 } else { -1 };
                let [steps, poses] = [learned.cycle.poses.len(), learned.poses.means.len()].map(|n| n as isize * sign);
                (
                    Reverse(2 * RARE * learned.irregular / learned.passages.len()),
                    steps,
                    Reverse(learned.irregular),
                    poses,
                )
            };
            return merit(self) > merit(other);
        }
        // A pose that comes in only some loops is something passing over, such as a cursor.
        if self.irregular.saturating_sub(other.irregular) * 2 > more {
            return false;
        }
        // More changes in another loop may be something fainter that moves too, such as the ground behind. A loop that
        // takes in several of the other's must earn its place by what it adds.
        let laps = (self.loop_pictures / other.loop_pictures).round();
        let takes_it_in = laps > 1.0 && is_same_loop(self.loop_pictures, laps * other.loop_pictures);
        let own = self.validated.energy - if takes_it_in { other.validated.energy } else { 0.0 };
        self.has_loop_of(other)
            || (self.validated.all_distinct, own) > (other.validated.all_distinct, other.validated.energy)
    }
}
