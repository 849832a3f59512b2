//! Which recording would tell given periods apart, worked out before anything is recorded.

pub mod table;

use crate::base::{Millis, NTSC, Rate, text};
use serde::Serialize;

/// The frames that the fitter may leave unknown, each way, over the whole span of the changes. Four is usual; with few
/// changes and a game out of step with the recorder it can be more.
pub const FRAMES_UNKNOWN: f64 = 6.0;
/// With fewer changes it is less tight than that.
const FEWEST_CHANGES: f64 = 8.0;
/// The recorder's clock may be off by 100 ppm, and the fitter allows as much again.
const CLOCK_ERROR: f64 = 200e-6;
/// In frames. A shorter pose may go unseen.
const SHORTEST_HOLD: f64 = 3.0;
/// In seconds. Few games or recorders go longer without a hitch.
const LONGEST_RECORDING: u32 = 600;
/// The longest delay that `probe` writes.
const MOST_TICKS: u32 = 10_000;

#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    pub fps: Rate,
    pub render_fps: Rate,
    /// Whether the game's timer may restart at each advance, which adds up to a rendered frame to every hold.
    pub may_reset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Experiment {
    /// A pose's hold.
    pub ticks: u32,
    pub seconds: u32,
}

impl Conditions {
    /// How long to record holds of `ticks` so that, whichever of `periods` is true, all the others fall.
    /// `None` if no length is enough. The periods are in rising order.
    pub fn length(self, periods: &[Millis], ticks: f64) -> Option<Millis> {
        let frame = self.fps.frame().0.max(self.render_fps.frame().0);
        let hidden_by_reset = if self.may_reset { self.render_fps.frame().0 / ticks } else { 0.0 };
        // Whole frames may then be those of 60 FPS or of 59.94, and the fitter allows for that on either side.
        let doubt = CLOCK_ERROR + if self.may_reset { 2.0 * (NTSC - 1.0) } else { 0.0 };
        let (shortest, longest) = (periods.first()?.0 * ticks, (periods.last()?.0 + hidden_by_reset) * ticks);
        let mut span = (FEWEST_CHANGES - 1.0) * longest;
        for pair in periods.windows(2) {
            let gap = (pair[1] - pair[0]).0 - hidden_by_reset - doubt * pair[1].0;
            span = span.max((gap > 0.0).then(|| FRAMES_UNKNOWN * frame * pair[1].0 / gap)?);
        }
        // A recording starts and ends part-way through a hold.
        (shortest >= SHORTEST_HOLD * frame).then_some(Millis(span + 2.0 * longest))
    }

    /// The whole number of ticks that needs the shortest recording.
    fn cheapest(self, periods: &[Millis]) -> Option<Experiment> {
        let lengths = (1..=MOST_TICKS).filter_map(|ticks| Some((ticks, self.length(periods, ticks.into())?)));
        let (ticks, length) = lengths.min_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        Some(Experiment { ticks, seconds: whole_seconds(length) })
    }

    /// The cheapest experiment, and a few words on it and on a cheaper one if the timer is known not to reset.
    pub fn advice(self, periods: &[Millis]) -> (Option<Experiment>, String) {
        let names = text::list(&periods.iter().map(|&period| text::millis(period)).collect::<Vec<_>>(), "and");
        let phrase = |experiment: Experiment| {
            format!("{} s of poses held {} each", experiment.seconds, text::count(experiment.ticks as usize, "tick"))
        };
        let (cheapest, free_running) = (self.cheapest(periods), Self { may_reset: false, ..self }.cheapest(periods));
        let opening = format!("To tell {names} apart at {} FPS, record", text::number(self.fps.fps(), 2));
        const IF_FREE: &str = "if the timer is known not to reset (--timer free-running)";
        let nearest = periods.windows(2).map(|pair| 100.0 * (pair[1] / pair[0] - 1.0)).fold(f64::MAX, f64::min);
        let too_close = format!("{names} are too close to separate: they differ by {}%", text::number(nearest, 4));
        let is_bearable = |experiment: &Experiment| experiment.seconds <= LONGEST_RECORDING;
        let words = match (cheapest.filter(is_bearable), free_running) {
            (None, Some(free)) if !is_bearable(&free) => {
                format!("{too_close}, which would take {} minutes of flawless recording to see.", free.seconds / 60)
            }
            (Some(any), Some(free)) if free.seconds < any.seconds => {
                format!("{opening} {}, or {} {IF_FREE}.", phrase(any), phrase(free))
            }
            (Some(any), _) => format!("{opening} {}.", phrase(any)),
            (None, Some(free)) => format!("{opening} {}, which works only {IF_FREE}.", phrase(free)),
            (None, None) => format!("{too_close}, and a recorder's own clock may be further off than that."),
        };
        // Otherwise the analysis allows for a timer that resets on any display, which this plan does not.
        let told = format!(" Analyse it with --render-fps {}.", text::rate(self.render_fps));
        (cheapest, words + if self.may_reset && cheapest.is_some() { &told } else { "" })
    }
}

pub fn whole_seconds(length: Millis) -> u32 {
    length.seconds().ceil() as u32
}

/// How long to record a loop at 60 FPS: three times round, so that it can be found, and enough to pin `period` to 1%.
pub fn seconds_for_loop(period: Millis, ticks: f64, poses: u8) -> u32 {
    let conditions = Conditions { fps: Rate::SIXTY, render_fps: Rate::SIXTY, may_reset: false };
    let pinned = conditions.length(&[period, period * 1.01], ticks).map_or(0, whole_seconds);
    whole_seconds(period * ticks * f64::from(poses) * 3.0).max(pinned).max(10)
}

/// Whether a hold is so near whole frames at 60 FPS that a timer that resets would look the same for `seconds`, and so
/// short that allowing for one leaves the period more than 1% in doubt.
pub fn could_pass_for_a_reset(hold: Millis, seconds: u32) -> bool {
    let (hold, recorded) = (hold / Rate::SIXTY.frame(), f64::from(seconds) * Rate::SIXTY.fps());
    let slip = (hold - hold.round()).abs() * recorded / hold;
    hold < 130.0 && slip < FRAMES_UNKNOWN + recorded * (NTSC - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_short_hold_of_nearly_whole_frames_could_pass_for_a_reset() {
        // 6 frames, 6.02, 5.76, and 150.
        let holds = [100.0, 100.3, 96.0, 2500.0];
        assert_eq!(holds.map(|hold| could_pass_for_a_reset(Millis(hold), 20)), [true, true, false, false]);
    }
}
