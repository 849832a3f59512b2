//! Chooses, among all proposed splits, the finest whose poses come round in order and whose steps are real.

use super::order::{Order, Passage};
use super::poses::Poses;
use super::signature::Sample;
use super::splits::{self, Split};
use super::vet::{self, Finding};
use super::{views, visits};
use crate::numbers::{mean, median};
use rayon::prelude::*;

pub struct Learned {
    pub poses: Poses,
    pub order: Order,
    pub finding: Finding,
    strength: f64,
    changes: usize,
    loop_pictures: f64,
}

pub fn learn(sample: &Sample) -> Option<Learned> {
    let proposed: Vec<Vec<Split>> =
        views::views(sample).par_iter().map(|view| splits::propose(view, &sample.entries)).collect();
    let mut distinct: Vec<Split> = Vec::new();
    for split in proposed.into_iter().flatten() {
        if !distinct.iter().any(|other| same_poses(other, &split)) {
            distinct.push(split);
        }
    }
    let mut found: Vec<Learned> = distinct.par_iter().filter_map(|split| try_split(sample, split)).collect();
    found.retain(|learned| learned.finding != Finding::Spurious);
    found.sort_by_key(|learned| std::cmp::Reverse(learned.changes));
    let best = found.iter().position(|learned| !found.iter().any(|other| other.outranks(learned)));
    found.into_iter().nth(best.unwrap_or(0))
}

/// Whether two splits differ only in which stray pictures they leave out.
fn same_poses(a: &Split, b: &Split) -> bool {
    let differing = a.iter().zip(b).filter(|(a, b)| a.is_some() && b.is_some() && a != b).count();
    a.iter().max() == b.iter().max() && differing * 50 <= a.len()
}

fn try_split(sample: &Sample, split: &Split) -> Option<Learned> {
    // A proposal leaves out pictures and has a few wrong, so learn again from what its poses recognise.
    let looks = Poses::learn(sample, split)?.recognise_all(sample);
    let sure = looks
        .iter()
        .zip(&sample.entries)
        .map(|(look, entry)| (look.sureness > 0.5 && !entry.damaged).then_some(look.pose));
    let poses = Poses::learn(sample, &sure.collect())?;
    let looks = poses.recognise_all(sample);
    let visits = visits::visits(&looks, &sample.entries);
    let order = Order::find(&visits, &sample.entries, poses.means.len());
    let order = order?;
    let passages = order.passages(&visits, &looks, &sample.entries);
    let vetted = vet::vet(sample, &poses, &order, &passages);
    let loop_pictures = loop_pictures(sample, order.cycle.len(), &passages);
    Some(Learned {
        poses,
        order,
        finding: vetted.finding,
        strength: vetted.strength,
        changes: passages.len(),
        loop_pictures,
    })
}

fn loop_pictures(sample: &Sample, steps: usize, passages: &[Passage]) -> f64 {
    let lap = |at: usize| {
        let end = passages[at..].iter().take(steps + 1).find(|end| end.step == passages[at].step + steps as u64)?;
        Some((sample.entries[end.turn].first - sample.entries[passages[at].turn].first) as f64)
    };
    let laps: Vec<f64> = (0..passages.len()).filter_map(lap).collect();
    let usual = median(laps.iter().copied()).unwrap_or(f64::INFINITY);
    mean(laps.into_iter().filter(|lap| (lap - usual).abs() <= 2.0)).unwrap_or(usual)
}

impl Learned {
    /// Whether this is the better account even though `other` may have more changes.
    fn outranks(&self, other: &Self) -> bool {
        let (sound, other_sound) = (self.finding == Finding::Sound, other.finding == Finding::Sound);
        if self.changes.abs_diff(other.changes) * 30 <= self.changes {
            return (sound, self.order.cycle.len()) > (other_sound, other.order.cycle.len());
        }
        // More changes in another loop are something else moving too, such as the ground behind.
        let same_loop = (self.loop_pictures / other.loop_pictures - 1.0).abs() < 0.03;
        let plainer =
            !same_loop && (self.loop_pictures < 0.7 * other.loop_pictures || self.strength > 2.0 * other.strength);
        sound && self.changes < other.changes && plainer
    }
}
