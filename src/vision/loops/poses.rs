//! What the poses of a loop look like, and which of them are real.
//!
//! Each pose is averaged twice, over alternate sights of it. Only what both averages agree on counts, so noise and
//! whatever passes over count for nothing, and need no threshold.

use super::length::Frames;
use crate::base::simd::summed;
use crate::vision::align::SMEAR;
use crate::vision::signatures::Signatures;
use std::ops::Range;

/// A step under this share of the largest is an encoder's doing.
pub const MINOR: f32 = 0.17;
/// The same beside a pose so brief that the encoder may still be catching up.
const MINOR_IF_BRIEF: f32 = 0.33;
/// A blend or a tear lies within this share of its neighbours' squared distance of one that is exact.
const BLEND: f32 = 0.015;
/// Between poses that are held it need only lie between them, to within this share.
const FADE: f32 = 0.08;
/// A blend never shows in two pictures running. Noise can make it seem to in this share of its sights.
const LINGERS: f32 = 0.15;

#[derive(Clone)]
pub struct Pose {
    sums: [Vec<f32>; 2],
    counts: [f32; 2],
    /// For each loop that it was seen in, the number of that loop and of pictures.
    pub sights: Vec<(usize, usize)>,
}

impl Pose {
    pub fn new(width: usize) -> Self {
        Self { sums: [vec![0.0; width], vec![0.0; width]], counts: [0.0; 2], sights: Vec::new() }
    }

    /// Adds the `pictures` that show it in one `lap`.
    pub fn add(&mut self, signatures: &Signatures, lap: usize, pictures: &[usize]) {
        let half = self.sights.len() % 2;
        for &picture in pictures {
            self.sums[half].iter_mut().zip(signatures.row(picture)).for_each(|(sum, &level)| *sum += f32::from(level));
        }
        self.counts[half] += pictures.len() as f32;
        self.sights.push((lap, pictures.len()));
    }

    pub fn is_seen_twice(&self) -> bool {
        self.counts.iter().all(|&count| count > 0.0)
    }

    pub fn halves(&self) -> [Vec<f32>; 2] {
        [0, 1].map(|half| self.sums[half].iter().map(|sum| sum / self.counts[half]).collect())
    }

    pub fn mean(&self) -> Vec<f32> {
        self.sums[0].iter().zip(&self.sums[1]).map(|(a, b)| (a + b) / (self.counts[0] + self.counts[1])).collect()
    }

    /// For how many pictures it stays, when it is seen.
    pub fn stay(&self) -> f32 {
        (self.counts[0] + self.counts[1]) / self.sights.len() as f32
    }

    pub fn lingers(&self) -> bool {
        self.sights.iter().filter(|sight| sight.1 > 1).count() as f32 > LINGERS * self.sights.len() as f32
    }

    /// Whether it nearly always stays as long. What an encoder makes of a faint step does not.
    pub fn is_steady(&self) -> bool {
        let usual = crate::base::median(self.sights.iter().map(|sight| sight.1 as f64)).unwrap_or(0.0);
        let odd = self.sights.iter().filter(|sight| (sight.1 as f64 - usual).abs() > 1.0).count();
        odd <= 1 + (self.sights.len() as f32 * LINGERS) as usize
    }

    pub fn take_in(&mut self, other: Self) {
        for half in 0..2 {
            self.sums[half].iter_mut().zip(&other.sums[half]).for_each(|(sum, more)| *sum += more);
            self.counts[half] += other.counts[half];
        }
        for (lap, pictures) in other.sights {
            match self.sights.iter_mut().find(|sight| sight.0 == lap) {
                Some(sight) => sight.1 += pictures,
                None => self.sights.push((lap, pictures)),
            }
        }
    }

    /// How far it is to `other`. Fourth powers let a blink count nearly as much as a step of the whole sprite.
    pub fn step_to(&self, other: &Self) -> f32 {
        let [a, b, c, d] = [self.counts[0], self.counts[1], other.counts[0], other.counts[1]].map(f32::recip);
        let columns = [&self.sums[0][..], &self.sums[1], &other.sums[0], &other.sums[1]];
        let [sum] = summed(columns, |[ours, our_other, theirs, their_other]| {
            let agreed = (ours * a - theirs * c) * (our_other * b - their_other * d);
            [agreed * agreed.abs()]
        });
        sum.max(0.0).sqrt().sqrt()
    }
}

/// The pictures of `span` shared among so many `places`. `step` says which a frame is due to show, counting on over the laps.
pub fn folded(
    signatures: &Signatures,
    frames: &Frames,
    span: Range<usize>,
    places: usize,
    step: impl Fn(usize) -> Option<usize>,
) -> Vec<Pose> {
    let mut poses = vec![Pose::new(signatures.width); places];
    let shown = Vec::from_iter(span.filter_map(|frame| step(frame).zip(frames[frame])));
    for hold in shown.chunk_by(|a, b| a.0 == b.0) {
        poses[hold[0].0 % places].add(signatures, hold[0].0 / places, &Vec::from_iter(hold.iter().map(|each| each.1)));
    }
    poses
}

/// The step out of each pose of a loop.
pub fn steps(poses: &[Pose]) -> Vec<f32> {
    (0..poses.len()).map(|at| poses[at].step_to(&poses[(at + 1) % poses.len()])).collect()
}

/// A number for each place. Places that look the same are one pose.
pub fn numbered(poses: &[Pose]) -> Vec<u32> {
    let least = steps(poses).into_iter().fold(f32::MAX, f32::min);
    let mut numbers: Vec<u32> = Vec::new();
    for (place, pose) in poses.iter().enumerate() {
        let twin = (0..place).find(|&earlier| poses[earlier].step_to(pose) < least / 2.0);
        numbers.push(twin.map_or(numbers.iter().max().map_or(0, |last| last + 1), |twin| numbers[twin]));
    }
    numbers
}

/// Joins neighbours for as long as any step is minor, the least first.
///
/// A change that comes a little early in some loops and late in others folds to A B A B. So a pose is also a neighbour
/// of the next but one, if the two are seldom seen in one loop.
pub fn merge(poses: &mut Vec<Pose>) {
    let steps_from = |poses: &[Pose], at: usize| {
        let [own, next, after] = [0, 1, 2].map(|ahead| &poses[(at + ahead) % poses.len()]);
        let both = own.sights.iter().filter(|ours| after.sights.iter().any(|theirs| ours.0 == theirs.0)).count();
        let is_twin = poses.len() > 3 && next.stay() < 2.0 && 2 * both <= own.sights.len().min(after.sights.len());
        [own.step_to(next), if is_twin { own.step_to(after) } else { f32::INFINITY }]
    };
    let mut steps = Vec::from_iter((0..poses.len()).map(|at| steps_from(poses, at)));
    while poses.len() > 1 {
        let (count, largest) = (poses.len(), steps.iter().map(|step| step[0]).fold(0.0, f32::max));
        let is_brief = Vec::from_iter(poses.iter().map(|pose| pose.stay() <= SMEAR as f32));
        let mut least = (f32::INFINITY, 0, 0);
        for (at, ahead) in
            (0..count).flat_map(|at| [(at, 1), (at, 2)]).filter(|&(at, ahead)| steps[at][ahead - 1] <= largest)
        {
            let share = steps[at][ahead - 1]
                / if is_brief[at] || is_brief[(at + ahead) % count] { MINOR_IF_BRIEF } else { MINOR };
            least = if share < least.0 { (share, at, ahead) } else { least };
        }
        let (share, at, ahead) = least;
        if share > largest {
            return;
        }
        let other = (at + ahead) % count;
        let (gone, _) = (poses.remove(other), steps.remove(other));
        let (kept, count) = (at - usize::from(other < at), count - 1);
        poses[kept].take_in(gone);
        for at in (0..4).map(|nth| (kept + 2 * count + nth - 2) % count) {
            steps[at] = steps_from(poses, at);
        }
    }
}

/// Takes out what only passes from one pose to the next: a fade, a blend or a tear.
pub fn remove_blends(poses: &mut Vec<Pose>) {
    while poses.len() > 2 {
        let count = poses.len();
        let doubt = |at: usize| {
            let own = &poses[at];
            let is_held = |other: &usize| poses[*other].stay() > 2.0 * own.stay();
            let near = 1..count.min(2 * SMEAR);
            let before = near.clone().map(|back| (at + count - back) % count).find(is_held);
            let held =
                before.zip(near.map(|on| (at + on) % count).find(is_held)).filter(|_| own.stay() <= SMEAR as f32);
            let faded =
                held.map_or(f32::INFINITY, |(before, after)| beyond([&poses[before], own, &poses[after]]) / FADE);
            let three = [&poses[(at + count - 1) % count], own, &poses[(at + 1) % count]];
            if own.lingers() { faded } else { faded.min(off_a_blend(three) / BLEND) }
        };
        let doubts = Vec::from_iter((0..count).map(doubt));
        match (0..count).min_by(|&a, &b| doubts[a].total_cmp(&doubts[b])).filter(|&at| doubts[at] < 1.0) {
            Some(at) => drop(poses.remove(at)),
            None => return,
        }
    }
}

/// Whether some pose that never stays for two pictures lies between its neighbours, and so may be a mix of them.
pub fn may_have_blends(poses: &[Pose]) -> bool {
    let three = |at: usize| [at + poses.len() - 1, at, at + 1].map(|at| &poses[at % poses.len()]);
    poses.len() > 2 && (0..poses.len()).any(|at| !poses[at].lingers() && off_a_blend(three(at)) < FADE)
}

/// The sum, over the values, of the product of what `term` makes of each half of three poses.
fn agreed(three: &[[Vec<f32>; 2]; 3], term: impl Fn([f32; 3]) -> f32) -> impl Iterator<Item = f32> {
    let of_half = move |half: usize, value: usize| term(three.each_ref().map(|pose| pose[half][value]));
    (0..three[0][0].len()).map(move |value| of_half(0, value) * of_half(1, value))
}

/// How far the middle pose lies outside the other two, as a share of their squared distance.
fn beyond(three: [&Pose; 3]) -> f32 {
    let three = three.map(Pose::halves);
    let outside: f32 = agreed(&three, |[a, own, b]| own - own.clamp(a.min(b), a.max(b))).sum();
    outside / agreed(&three, |[a, _, b]| b - a).sum::<f32>().max(f32::MIN_POSITIVE)
}

/// How far the middle pose is from the nearest blend or tear of the other two, as a share of their squared distance.
fn off_a_blend(three: [&Pose; 3]) -> f32 {
    let three = three.map(Pose::halves);
    let across = agreed(&three, |[a, _, b]| b - a).sum::<f32>().max(f32::MIN_POSITIVE);
    let [from_old, from_new]: [Vec<f32>; 2] =
        [agreed(&three, |[a, own, _]| own - a).collect(), agreed(&three, |[_, own, b]| own - b).collect()];
    let [all_old, all_new] = [&from_old, &from_new].map(|squares| squares.iter().sum::<f32>());
    let share = (0.5 + (all_old - all_new) / (2.0 * across)).clamp(0.0, 1.0);
    let off_a_mix = all_old - share * share * across;
    // Values go from the top down, so a tear starts as one pose and ends as the other.
    let (mut nearer_new, mut least, mut most) = (0.0f32, 0.0f32, 0.0f32);
    for (old, new) in from_old.iter().zip(&from_new) {
        nearer_new += old - new;
        (least, most) = (least.min(nearer_new), most.max(nearer_new));
    }
    off_a_mix.abs().min((all_new + least).min(all_old - most)) / across
}
