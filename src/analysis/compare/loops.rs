//! Two loops, lined up step by step.

use super::align::{Alignment, Pair};
use super::cycle::{LoopSeen, Stay};
use crate::base::{Bounds, Millis};

#[derive(Clone, Debug)]
pub struct LoopComparison {
    /// The animations that were set against each other, the surest first. `loops` are those of the first.
    pub twins: Vec<Twins>,
    /// The port's loop time over the original's, or why there is none. It covers every pair of twins.
    pub ratio: Result<Bounds, String>,
    /// `None` unless both sides show a loop whose steps can be lined up.
    pub loops: Option<Loops>,
}

/// One animation, as the original and the port show it.
#[derive(Clone, Copy, Debug)]
pub struct Twins {
    /// Its place among each side's animations.
    pub sides: [usize; 2],
    pub ratio: Bounds,
    /// They look alike or stand in the same place. Otherwise each is merely the only one there.
    pub recognised: bool,
}

#[derive(Clone, Debug)]
pub struct Loops {
    pub original: LoopSeen,
    pub port: LoopSeen,
    pub alignment: Alignment,
}

impl Loops {
    /// The original's side of a pair, and the port's.
    pub fn stays(&self, pair: Pair) -> [Option<Stay>; 2] {
        [pair.original.map(|step| self.original.stays[step]), pair.port.map(|step| self.port.stays[step])]
    }

    /// The steps, one on each side, at which the two recordings are laid side by side: the first matching pair.
    pub fn start(&self) -> Option<[u64; 2]> {
        let (original, port) = self.alignment.pairs.iter().find_map(|pair| pair.steps())?;
        Some([original as u64, port as u64])
    }

    /// The same steps, in the first lap in which both sides saw them.
    pub fn first_seen_by_both(&self) -> Option<[u64; 2]> {
        let (starts, sides) = (self.start()?, [&self.original, &self.port]);
        let laps = (0..8).map(|lap| [0, 1].map(|side| starts[side] + lap * sides[side].stays.len() as u64));
        laps.into_iter().find(|steps| sides.iter().zip(steps).all(|(side, &step)| side.time_of(step).is_some()))
    }

    /// For each change that both sides show: its time in the original, and how much later it comes in the port.
    /// Both are counted from the first such change.
    pub fn drift(&self) -> Vec<(Millis, Millis)> {
        let Some([_, port_start]) = self.start() else { return Vec::new() };
        let steps = [&self.original, &self.port].map(|cycle| cycle.stays.len() as u64);
        let mut partners = vec![None; self.original.stays.len()];
        for (original, port) in self.alignment.pairs.iter().filter_map(|pair| pair.steps()) {
            // A step that comes before the port's start belongs to its next pass.
            partners[original] = Some(port_start + (port as u64 + steps[1] - port_start) % steps[1]);
        }
        let both = self.original.changes.iter().filter_map(|change| {
            let partner = partners[(change.step % steps[0]) as usize]?;
            let step = (change.step / steps[0]).checked_mul(steps[1])?.checked_add(partner)?;
            Some((change.time, self.port.time_of(step)?))
        });
        let both: Vec<(Millis, Millis)> = both.collect();
        both.iter()
            .map(|&(original, port)| (original - both[0].0, (port - both[0].1) - (original - both[0].0)))
            .collect()
    }
}
