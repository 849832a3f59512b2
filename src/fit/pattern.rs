//! Ticks per pose, and how they line up with the steps of an observation.

use super::strips::{Mark, Strips};
use crate::numbers::{mean, median};
use crate::observation::Observation;
use crate::time::Rate;

/// Ticks for each step, cyclic, from an observation's step 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    ticks: Vec<f64>,
    /// Ticks before each step, and last of all the total.
    elapsed: Vec<f64>,
}

/// The shortest run of `items` that repeats to give them all.
pub fn shortest_repeat<T: PartialEq>(items: &[T]) -> &[T] {
    let repeats =
        |&length: &usize| items.len().is_multiple_of(length) && items[length..] == items[..items.len() - length];
    &items[..(1..items.len()).find(repeats).unwrap_or(items.len())]
}

impl Pattern {
    /// `ticks` is not empty, and each is above zero.
    pub fn new(ticks: &[f64]) -> Self {
        let ticks = shortest_repeat(ticks).to_vec();
        let mut elapsed = vec![0.0];
        for count in &ticks {
            elapsed.push(elapsed[elapsed.len() - 1] + count);
        }
        Self { ticks, elapsed }
    }

    pub fn ticks(&self) -> &[f64] {
        &self.ticks
    }

    pub fn total(&self) -> f64 {
        self.elapsed[self.ticks.len()]
    }

    pub fn of(&self, step: u64) -> f64 {
        self.ticks[(step % self.ticks.len() as u64) as usize]
    }

    pub fn before(&self, step: u64) -> f64 {
        let length = self.ticks.len() as u64;
        (step / length) as f64 * self.total() + self.elapsed[(step % length) as usize]
    }

    /// The turns of this pattern that could be the one observed, likeliest first.
    pub fn likely_turns(&self, observation: &Observation) -> Vec<Self> {
        let length = self.ticks.len();
        let holds = usual_holds(observation, length);
        let mismatch = |turn: usize| {
            let seen = || {
                holds.iter().enumerate().filter_map(|(step, &hold)| Some((hold?, self.ticks[(step + turn) % length])))
            };
            let period = median(seen().map(|(hold, ticks)| hold / ticks)).unwrap_or(0.0);
            seen().map(|(hold, ticks)| (hold - period * ticks).abs()).sum::<f64>()
        };
        let mut turns: Vec<(f64, usize)> = (0..length).map(|turn| (mismatch(turn), turn)).collect();
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        let close = turns[0].0 + observation.window().0 * length as f64;
        let turned = |turn: usize| Self::new(&[&self.ticks[turn..], &self.ticks[..turn]].concat());
        turns.iter().take_while(|turn| turn.0 <= close).take(8).map(|turn| turned(turn.1)).collect()
    }

    /// A strip for each change, and a phase for each run.
    pub fn strips(&self, observation: &Observation, lag: f64) -> Strips {
        let mut strips = Strips { marks: Vec::new(), phases: Vec::new(), lag };
        let start = observation.changes.first().map_or(0.0, |change| self.before(change.step));
        for run in observation.changes.chunk_by(|a, b| a.run == b.run) {
            strips.phases.push(strips.marks.len()..strips.marks.len() + run.len());
            let marks = run.iter().map(|change| Mark {
                ticks: self.before(change.step) - start,
                after: change.after.0,
                time: change.time.0,
            });
            strips.marks.extend(marks);
        }
        strips
    }
}

/// Every hold seen from start to end, in ms, by its step's place in a cycle of `length`.
pub fn holds_by_step(observation: &Observation, length: usize) -> Vec<Vec<f64>> {
    let mut holds = vec![Vec::new(); length];
    for (start, end) in observation.pairs().filter(|(start, end)| end.step == start.step + 1) {
        holds[(start.step % length as u64) as usize]
            .push(((end.time + end.after) - (start.time + start.after)).0 / 2.0);
    }
    holds
}

/// For each step of a cycle, the mean of those holds that no pause or long stall has disturbed.
pub fn usual_holds(observation: &Observation, length: usize) -> Vec<Option<f64>> {
    let reach = 2.2 * observation.window().0.max(Rate::SIXTY.frame().0);
    let usual = |holds: &Vec<f64>| {
        let middle = median(holds.iter().copied())?;
        mean(holds.iter().copied().filter(|hold| (hold - middle).abs() <= reach))
    };
    holds_by_step(observation, length).iter().map(usual).collect()
}
