//! Which frames of a clip are held for another time than the art and the other frames would have them.

use crate::base::{Bounds, Millis, median};

/// A frame is named only if it is off by this many of the game's frames. Less would not be noticed.
const NOTICED: f64 = 0.95;
/// However many loops are seen, a mean hold is not known better than this, in ms.
const LEAST_ERROR: f64 = 1.5;

/// One hold of the clip.
pub struct Hold {
    /// What its ticks may be.
    pub ticks: Bounds,
    /// Its mean time on screen.
    pub seen: Millis,
    /// How much shorter and how much longer sampling alone could have made that.
    pub slack: [Millis; 2],
}

impl Hold {
    fn periods(&self) -> Bounds {
        let [shorter, longer] = self.slack.map(|slack| slack.0 + LEAST_ERROR);
        let time = Bounds::new((self.seen.0 - longer).max(0.0), self.seen.0 + shorter, self.seen.0);
        time.over(self.ticks)
    }
}

/// The index of each hold that is wrong, with how long it should be. It is wrong if no period that the most holds allow
/// would explain it.
pub fn find(holds: &[Hold], frame: Millis) -> Vec<(usize, Millis)> {
    let allowed = Vec::from_iter(holds.iter().map(Hold::periods));
    let Some(usual) = median(allowed.iter().map(|periods| periods.estimate)) else { return Vec::new() };
    let votes = |period: f64| allowed.iter().filter(|periods| periods.contains(period)).count();
    let candidates = allowed.iter().flat_map(|periods| [periods.low, periods.high]).chain([usual]);
    let ranked = candidates.map(|period| (votes(period), (period - usual).abs(), period));
    let period = ranked.max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1))).map_or(usual, |best| best.2);
    let wrong = |(index, hold): (usize, &Hold)| {
        let due = hold.ticks.scaled(period);
        let off = (due.low - hold.seen.0).max(hold.seen.0 - due.high);
        (!allowed[index].contains(period) && off >= NOTICED * frame.0).then_some((index, Millis(due.estimate)))
    };
    holds.iter().enumerate().filter_map(wrong).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};

    const FRAME: Millis = Millis(1000.0 / 60.0);

    /// As a loop of whole frames shows them, each change put off to the next frame in every loop alike.
    fn sampled(ticks: &[f64], played: &[f64], phase: f64) -> Vec<Hold> {
        let shown = |count: usize| ((phase + played[..count].iter().sum::<f64>()) / FRAME.0).ceil();
        let hold = |(nth, &ticks): (usize, &f64)| Hold {
            ticks: Bounds::exactly(ticks),
            seen: FRAME * (shown(nth + 1) - shown(nth)),
            slack: [FRAME; 2],
        };
        ticks.iter().enumerate().map(hold).collect()
    }

    #[test]
    fn sampling_alone_never_makes_a_frame_wrong_and_a_frame_that_is_far_off_is_the_one_named() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(29);
        for _ in 0..500 {
            let ticks = Vec::from_iter((0..random.random_range(4..9)).map(|_| random.random_range(90.0..210.0)));
            let phase = random.random_range(0.0..FRAME.0);
            assert_eq!(find(&sampled(&ticks, &ticks, phase), FRAME), [], "{ticks:?}");
            let (mut played, long) = (ticks.clone(), random.random_range(0..ticks.len()));
            played[long] += 120.0;
            let named = Vec::from_iter(find(&sampled(&ticks, &played, phase), FRAME).iter().map(|wrong| wrong.0));
            assert_eq!(named, [long], "{ticks:?}");
        }
    }
}
