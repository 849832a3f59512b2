//! Holds counted by eye. Each bounds the period by itself: there is no line to draw through them.

use super::clock::CLOCK_TOLERANCE;
use crate::base::{Bounds, Millis, NTSC, Rate, mean};
use crate::timing::{Drift, Hold};
use std::collections::HashMap;

#[derive(Clone, Debug)]
pub struct Counted {
    pub holds: Vec<Hold>,
    /// How often the game draws, if that was stated.
    render: Option<Rate>,
    /// Counts of one hold differ by more than they could if the game drew in step with the recorder.
    pub out_of_step: bool,
}

/// Why counts give no period.
#[derive(Clone, Copy, Debug)]
pub enum Miscount {
    NoHolds,
    /// The hold at this index fits no period that those before it fit.
    At(usize, Hold),
}

impl Counted {
    pub fn new(holds: Vec<Hold>, render: Option<Rate>) -> Self {
        let mut counted = Self { holds, render, out_of_step: false };
        let mut extremes: HashMap<_, (u32, u32)> = HashMap::new();
        counted.out_of_step = counted.holds.iter().any(|hold| {
            let key = (hold.ticks.to_bits(), hold.rate.fps().to_bits());
            let (fewest, most) = extremes.entry(key).or_insert((hold.frames, hold.frames));
            (*fewest, *most) = (hold.frames.min(*fewest), hold.frames.max(*most));
            f64::from(*most - *fewest) > counted.slack(hold).ceil()
        });
        counted
    }

    /// How far a count may be from the hold's true length, in its own frames. Where one grid of frames lies on the
    /// other that is one frame of the coarser, and otherwise one of each.
    pub fn slack(&self, hold: &Hold) -> f64 {
        let usual = Rate::SIXTY.frame().0.max(hold.rate.frame().0);
        let drawn = self.render.map_or(usual, |render| render.frame().0) / hold.rate.frame().0;
        let ratio = drawn.max(1.0 / drawn);
        let in_step = (ratio / ratio.round()).ln().abs() < 1.5 * NTSC.ln();
        if in_step && !self.out_of_step { drawn.round().max(1.0) } else { drawn + 1.0 }
    }

    pub fn allowed_by(&self, hold: &Hold) -> Bounds {
        let (frames, slack) = (f64::from(hold.frames), self.slack(hold));
        Bounds::new((frames - slack).max(0.0), frames + slack, frames).scaled(hold.rate.frame().0 / hold.ticks)
    }

    /// Counts that contradict each other may be out of step, or one of them may be a slip.
    fn slips(&self) -> usize {
        usize::from(self.out_of_step)
    }

    /// The survivors after each hold, for as long as there are any.
    pub fn narrowing(&self) -> Vec<Bounds> {
        let ceiling = self.holds.iter().map(|hold| self.allowed_by(hold).high).fold(0.0, f64::max);
        // The tightest ends so far, and the next tightest.
        let mut ends: Option<[[f64; 2]; 2]> = None;
        let meet = |hold| {
            let Bounds { low, high, estimate } = self.allowed_by(hold);
            let [tightest, next] =
                *ends.insert(ends.map_or([[low, high], [0.0, f64::INFINITY]], |[tightest, next]| {
                    [
                        [tightest[0].max(low), tightest[1].min(high)],
                        [next[0].max(tightest[0].min(low)), next[1].min(tightest[1].max(high))],
                    ]
                }));
            let [low, high] = if self.slips() == 0 { tightest } else { next };
            // The ends are open: holds that agree only there do not agree.
            (tightest[1] - tightest[0] > 1e-9)
                .then(|| Bounds::new(low, high.min(ceiling), estimate).widened(CLOCK_TOLERANCE))
        };
        self.holds.iter().map_while(meet).collect()
    }

    pub fn period(&self) -> Result<Bounds, Miscount> {
        let path = self.narrowing();
        if let Some(hold) = self.holds.get(path.len()) {
            return Err(Miscount::At(path.len(), *hold));
        }
        let survivors = path.last().ok_or(Miscount::NoHolds)?;
        let time = mean(self.holds.iter().map(|hold| hold.rate.frame().0 * f64::from(hold.frames))).unwrap_or(0.0);
        let ticks = mean(self.holds.iter().map(|hold| hold.ticks)).unwrap_or(1.0);
        Ok(Bounds::new(survivors.low, survivors.high, time / ticks))
    }

    /// The first hold that no period from `low` to `high` explains, beyond one that may be a slip.
    pub fn refuting(&self, low: Millis, high: Millis) -> Option<usize> {
        let allowed = self.holds.iter().map(|hold| self.allowed_by(hold).widened(CLOCK_TOLERANCE)).enumerate();
        allowed.filter(|(_, allowed)| high.0 < allowed.low || low.0 > allowed.high).nth(self.slips()).map(|each| each.0)
    }

    pub fn drift(&self, period: Millis) -> Drift {
        let length = |hold: &Hold| hold.rate.frame() * f64::from(hold.frames);
        let allowed = self.holds.iter().map(|hold| hold.rate.frame().0 * self.slack(hold)).fold(0.0, f64::max);
        Drift {
            points: self.holds.iter().map(|hold| (length(hold), length(hold) - period * hold.ticks)).collect(),
            allowed: Millis(allowed),
            departure: self.refuting(period, period),
            ..Drift::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted(ticks: f64, frames: &[u32]) -> Counted {
        Counted::new(frames.iter().map(|&frames| Hold { ticks, frames, rate: Rate::SIXTY }).collect(), None)
    }

    #[test]
    fn counts_that_differ_by_two_get_two_frames_each_way() {
        // A browser playing 4 ticks of 24 ms gives these; one frame each way would leave only 25 ms.
        let counts = counted(4.0, &[6, 6, 5, 6, 7, 5]);
        assert_eq!(counts.slack(&counts.holds[0]), 2.0);
        assert!(counts.period().unwrap().contains(24.0));
    }

    #[test]
    fn a_count_is_as_coarse_as_the_game_s_frames() {
        // A game drawn 30 times a second shows 4 ticks of 28 ms, which are 6.7 frames, for 6 frames or for 8.
        let at = |frames| Counted::new(counted(4.0, &[8]).holds, Some(Rate { frames, seconds: 1 }));
        assert!(at(30).period().unwrap().contains(28.0) && !at(60).period().unwrap().contains(28.0));
        assert_eq!([30, 60, 120, 40].map(|fps| at(fps).slack(&at(fps).holds[0])), [2.0, 1.0, 1.0, 2.5]);
    }

    #[test]
    fn counts_that_share_no_period_name_the_hold_at_fault() {
        assert!(matches!(counted(4.0, &[6, 6, 11]).period(), Err(Miscount::At(2, _))));
    }
}
