//! Finds the order in which poses come round.

use super::scope::Scope;
use super::templates::Look;
use super::visits::{self, Visit};
use crate::base::{mean, shortest_repeat};
use crate::timing::MAX_LOOP_STEPS;
use crate::vision::patch_store::Entry;
use std::f64::consts::TAU;
use std::ops::Range;

/// The share of visits that must repeat the loop before.
const REGULAR: f64 = 0.8;
/// Two shares of agreement that are this near are as good as each other.
const AS_GOOD: f64 = 0.02;
/// Brief poses are put in order from this many visits, or so many of each pose.
const ORDERED_FROM: (usize, usize) = (240, 5);
/// Their loop is looked for in this many steps to each loop more or less.
const FINENESS: usize = 6;
/// No more than this share of the steps may then be unexplained, and a harmonic does no better by more.
const UNEXPLAINED: f64 = 0.15;
/// A pose that stays for more pictures than this on average cannot fall between two. A lagging recorder adds less.
const LINGERING: f64 = 1.25;
/// A loop that lasts fewer pictures than this cannot be told from its own alias running backwards.
const SHORTEST_LOOP: f64 = 2.5;

/// A loop that plays for only a part of the time has at most this many steps. A longer one is animations taking turns.
const MOST_STEPS_OF_A_PART: usize = 24;
/// However short it is, this many visits must repeat the loop before, or it may be chance.
const FEWEST_REPEATS: usize = 4;

pub struct Cycle {
    /// The pose at each place. A B C B has four.
    pub poses: Vec<u16>,
    /// How many pictures each pose usually stays for.
    pub stays: Vec<f64>,
    /// The same to a fraction of a picture. Of two poses of one and a half, one usually stays for 1 and the other for 2.
    pub mean_stays: Vec<f64>,
}

impl Cycle {
    /// `None` unless all of so many `poses` come round in it.
    pub fn find(looks: &[Look], entries: &[Entry], poses: usize, scope: Scope) -> Option<Self> {
        let visits = visits::of(looks, entries, usize::MAX);
        let stays = visits::usual_stays(&visits, poses);
        let mean_stays = visits::mean_stays(&visits, &stays);
        let visits = visits::merged(visits.into_iter().filter(|visit| !visit.is_flicker(&stays)));
        let sequence = Vec::from_iter(visits.iter().map(|visit| visit.pose));
        let some_are_brief = stays.iter().any(|&stay| stay <= 1.0);
        // Brief poses are skipped in a rhythm of their own, which can pass for one long loop.
        let order = match repeating(&sequence) {
            _ if scope == Scope::Part
                && !some_are_brief
                && let Some(part) = in_part(&sequence) =>
            {
                part.to_vec()
            }
            Some((order, agreement)) if !some_are_brief || (order.len() == poses && agreement >= 1.0 - AS_GOOD) => {
                order
            }
            _ if !some_are_brief => return None,
            found => with_skips(&visits, entries, &mean_stays)
                .or(found.map(|found| found.0).filter(|order| order.len() <= 2 * poses))?,
        };
        (0..poses as u16).all(|pose| order.contains(&pose)).then_some(Self { poses: order, stays, mean_stays })
    }

    pub fn pose(&self, step: u64) -> u16 {
        self.poses[(step % self.poses.len() as u64) as usize]
    }

    pub fn stay(&self, step: u64) -> f64 {
        self.stays[usize::from(self.pose(step))]
    }

    /// Whether a step often shows in two pictures running, as a blend or a tear does not.
    pub fn lingers(&self, step: u64) -> bool {
        self.mean_stays[usize::from(self.pose(step))] > LINGERING
    }

    pub fn pictures(&self, steps: Range<u64>) -> f64 {
        steps.map(|step| self.stay(step)).sum()
    }

    /// Whether going so many places on from `place` passes over only poses that are too brief to be sure of being seen.
    pub fn is_in_turn(&self, place: usize, advance: usize) -> bool {
        advance <= self.poses.len().div_ceil(2)
            && (place + 1..place + advance).all(|passed| self.stay(passed as u64) <= 1.0)
    }
}

/// The cycle that is repeated most, if one goes round twice on end.
pub fn in_part<T: PartialEq>(sequence: &[T]) -> Option<&[T]> {
    let of_length = |length: usize| {
        let agrees = Vec::from_iter((length..sequence.len()).map(|at| (at, sequence[at] == sequence[at - length])));
        let stretches =
            || agrees.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 && run.len() >= length.max(FEWEST_REPEATS));
        let longest = stretches().max_by_key(|run| run.len())?;
        Some((stretches().map(<[_]>::len).sum::<usize>(), &sequence[longest[0].0..][..length]))
    };
    let most = (2..=MOST_STEPS_OF_A_PART).filter_map(of_length).min_by_key(|cycle| std::cmp::Reverse(cycle.0))?;
    Some(shortest_repeat(most.1))
}

/// The cycle that `sequence` repeats best, and the share of it that agrees with the loop before.
fn repeating(sequence: &[u16]) -> Option<(Vec<u16>, f64)> {
    let agrees = |length: usize| sequence.iter().zip(&sequence[length..]).map(|(a, b)| a == b);
    let mut best: Option<(usize, f64)> = None;
    for length in 2..=sequence.len().div_ceil(2).min(MAX_LOOP_STEPS) {
        let (compared, agreeing) = (sequence.len() - length, agrees(length).filter(|&same| same).count());
        let agreement = agreeing as f64 / compared as f64;
        // A multiple of the loop agrees as well as the loop, or by luck a little better.
        let clearly_better = |(_, least): (usize, f64)| agreement > least + AS_GOOD + 2.0 / compared as f64;
        // One restart spoils a loop's worth of comparisons, however short the recording.
        let regular = agreement >= REGULAR || (compared - agreeing <= length && agreeing >= 2 * length);
        if compared >= 2 && regular && best.is_none_or(clearly_better) {
            best = Some((length, agreement));
        }
    }
    let (length, agreement) = best?;
    let agrees: Vec<(usize, bool)> = agrees(length).enumerate().collect();
    let longest =
        agrees.chunk_by(|a, b| a.1 == b.1).filter(|stretch| stretch[0].1).max_by_key(|stretch| stretch.len())?;
    (longest.len() + 1 >= length).then(|| (sequence[longest[0].0..][..length].to_vec(), agreement))
}

/// Orders poses by when in the loop they are seen, which works however many are skipped in between.
fn with_skips(visits: &[Visit], entries: &[Entry], mean_stays: &[f64]) -> Option<Vec<u16>> {
    let poses = mean_stays.len();
    let some = &visits[..visits.len().min(ORDERED_FROM.0.max(ORDERED_FROM.1 * poses))];
    let middle = |visit: &Visit| (entries[visit.first].first + entries[visit.last].last()) as f64 / 2.0;
    let span = middle(some.last()?) - middle(&some[0]);
    let phases = |frequency: f64| {
        let mut sums = vec![(0.0, 0.0); poses];
        for visit in some {
            let ((sine, cosine), sum) =
                ((TAU * frequency * middle(visit)).sin_cos(), &mut sums[usize::from(visit.pose)]);
            *sum = (sum.0 + sine, sum.1 + cosine);
        }
        sums
    };
    // The commonest pose is seen in every loop, or at worst in every third.
    let laps = (0..poses as u16).map(|pose| some.iter().filter(|visit| visit.pose == pose).count()).max()? as f64;
    let frequencies = (0..).map(|step| ((laps - 1.5).max(1.0) + f64::from(step) / FINENESS as f64) / span);
    let coherence = |frequency: f64| phases(frequency).iter().map(|(sine, cosine)| sine.hypot(*cosine)).sum::<f64>();
    let tried: Vec<(f64, f64)> = frequencies
        .take_while(|&f| f < (3.0 * laps / span).min(1.0 / SHORTEST_LOOP))
        .map(|f| (f, coherence(f)))
        .collect();
    let most = tried.iter().map(|tried| tried.1).fold(0.0, f64::max);
    // The slowest that does nearly best: its harmonics do nearly as well.
    let rising = tried.iter().position(|tried| tried.1 >= (1.0 - UNEXPLAINED) * most)?;
    let frequency = tried[rising..].iter().take(FINENESS).max_by(|a, b| a.1.total_cmp(&b.1))?.0;

    let angles: Vec<f64> = phases(frequency).iter().map(|(sine, cosine)| sine.atan2(*cosine)).collect();
    let mut cycle: Vec<u16> = (0..poses as u16).collect();
    cycle.sort_by(|&a, &b| angles[usize::from(a)].total_cmp(&angles[usize::from(b)]));
    let mut places = vec![0; poses];
    cycle.iter().enumerate().for_each(|(place, &pose)| places[usize::from(pose)] = place);
    let advance =
        |pair: &[Visit]| (places[usize::from(pair[1].pose)] + poses - places[usize::from(pair[0].pose)]) % poses;
    let usual = mean(visits.windows(2).map(|pair| advance(pair) as f64))?;
    let plausible = |pair: &[Visit]| {
        let mut skipped = (1..advance(pair)).map(|ahead| cycle[(places[usize::from(pair[0].pose)] + ahead) % poses]);
        skipped.all(|pose| mean_stays[usize::from(pose)] <= LINGERING)
            && (advance(pair) as f64) < usual + 2.0
            && advance(pair) * 2 <= poses + 1
    };
    // By steps and not by changes: what shows in only some loops is passed over in a few long jumps.
    let unexplained = mean(visits.windows(2).map(|pair| if plausible(pair) { 0.0 } else { advance(pair) as f64 }))?;
    (poses >= 3 && unexplained <= UNEXPLAINED * usual).then_some(cycle)
}
