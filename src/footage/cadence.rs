//! What the gaps between a file's first pictures say of its clock.

use super::timeline::ClockDoubt;
use crate::base::{Error, Millis, Rate, Result, mean, median, share};

/// Stands for a delay of 0, which every viewer plays at a speed of its own.
pub const NO_DELAY: i64 = 5999;
/// How a file keeps time is judged from this many pictures.
pub const OPENING: usize = 3000;
/// The rates that recorders use and an animation file's hundredths or thousandths of a second cannot hold.
const ROUNDED_RATES: [f64; 4] = [60.0, 30.0, 24.0, 15.0];
/// The rates below 60 FPS at which recorders look at the screen, slowest first.
const SLOWER_RATES: [f64; 8] = [10.0, 12.0, 15.0, 20.0, 24.0, 25.0, 30.0, 50.0];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Film,
    Gif,
    /// An animated PNG or WebP.
    Animation,
}

pub struct Cadence {
    pub medium: Medium,
    /// In the file's own units.
    pub gaps: Vec<i64>,
    pub unit: Millis,
    /// How long the last picture stays, if the gaps reach it.
    pub last: Option<i64>,
}

/// A rate given in place of a file's own.
#[derive(Clone, Copy)]
pub struct GivenRate {
    pub rate: Rate,
    /// One frame of it, in the file's units.
    frame: f64,
}

impl GivenRate {
    /// How many frames on from the one before a picture is, `gap` later. A lost picture must keep its place.
    pub fn frames_in(self, gap: i64) -> f64 {
        // One unit more is only rounding.
        if gap as f64 > self.frame + 1.0 && gap != NO_DELAY { (gap as f64 / self.frame).round() } else { 1.0 }
    }
}

impl Cadence {
    pub fn times(&self) -> impl Iterator<Item = Millis> {
        self.gaps.iter().map(|&gap| self.unit * gap as f64)
    }

    pub fn lacks_delays(&self) -> bool {
        self.medium != Medium::Film && self.gaps.contains(&NO_DELAY)
    }

    /// Whether nearly every gap is a whole number of `frame`s, to less than `slack` and the difference that NTSC makes.
    fn lies_on(&self, frame: Millis, slack: f64) -> bool {
        let is_whole = |gap: Millis| (gap - frame * (gap / frame).round().max(1.0)).0.abs() < slack + 0.001 * gap.0;
        share(self.times().map(is_whole)) >= Some(0.95)
    }

    fn rounding(&self) -> f64 {
        (0.9 * self.unit.0).max(1.0)
    }

    /// The longest time that the recorder may have let pass between two looks at the screen.
    pub fn grid(&self) -> Millis {
        let mut frames = SLOWER_RATES.into_iter().map(|fps| Millis(1000.0 / fps));
        let frame = frames.find(|&frame| self.lies_on(frame, self.rounding())).unwrap_or(Rate::SIXTY.frame());
        Millis(frame.0.max(self.unit.0))
    }

    /// In a file that stores pictures only `on_change`, the usual gap is a pose and not a frame.
    pub fn overruled(&self, rate: Rate, on_change: bool) -> GivenRate {
        let gaps = || self.gaps.iter().map(|&gap| gap as f64);
        let middle = median(gaps()).filter(|&middle| middle > 0.0);
        let usual = middle.and_then(|middle| mean(gaps().filter(|gap| (gap - middle).abs() <= 1.0)));
        let frame = match usual {
            None => f64::INFINITY,
            Some(usual) if !on_change && self.lies_on(self.unit * usual, self.rounding()) => usual,
            _ if self.lies_on(rate.frame(), 1.0) => rate.frame() / self.unit,
            _ if on_change => self.grid() / self.unit,
            Some(usual) => usual,
        };
        GivenRate { rate, frame }
    }

    /// For a file whose times are to be believed: whether its delays may have been rounded.
    pub fn doubt(&self, on_change: bool) -> Result<Option<ClockDoubt>> {
        if self.lacks_delays() {
            let cause = "it has delays of 0, so it does not say when its pictures were taken";
            return Err(Error::bad_input(cause, "give the rate that it was recorded at, as in --fps 50"));
        }
        let step = match self.medium {
            Medium::Film => return Ok(None),
            Medium::Gif => 10.0,
            Medium::Animation => 1.0,
        };
        let doubt = |fps: f64, delay: f64| {
            let is_made_of = |gap: Millis| {
                let count = if on_change { (gap.0 / delay).round() } else { 1.0 };
                (gap.0 - count * delay).abs() < 0.001
            };
            (share(self.times().map(is_made_of)) == Some(1.0)).then(|| ClockDoubt {
                why: format!(
                    "Every delay is {}{delay} ms, which is also what {fps} FPS rounds to in such a file. If it was recorded \
                     at {fps}, these times are wrong. Give the true rate with --fps.",
                    if on_change { "a multiple of " } else { "" }
                ),
                factor: Some(1000.0 / fps / delay),
                range: None,
            })
        };
        Ok(ROUNDED_RATES.into_iter().find_map(|fps| {
            let steps = 1000.0 / fps / step;
            // Some programs cut the fraction off. That every delay is a multiple of one step says nothing.
            let cut = steps.floor();
            doubt(fps, steps.round() * step).or_else(|| doubt(fps, cut * step).filter(|_| cut > 1.0 || !on_change))
        }))
    }
}
