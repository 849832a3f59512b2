//! Units of time: milliseconds, exact frame rates, and bounds on a measured quantity.

use serde::{Deserialize, Serialize};
use std::ops::{Add, Div, Mul, Sub};

/// A length of time, or a time since a recording's first picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Millis(pub f64);

impl Millis {
    pub fn seconds(self) -> f64 {
        self.0 / 1000.0
    }

    /// To the microsecond, so that a CSV is readable and still gives back the same numbers.
    pub fn tidied(self) -> Self {
        Self((self.0 * 1000.0).round() / 1000.0)
    }
}

impl Add for Millis {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Millis {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<f64> for Millis {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }
}

impl Div for Millis {
    type Output = f64;
    fn div(self, other: Self) -> f64 {
        self.0 / other.0
    }
}

/// An exact frame rate: `frames` pictures every `seconds`. Neither is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub frames: u64,
    pub seconds: u64,
}

impl Rate {
    pub const SIXTY: Self = Self { frames: 60, seconds: 1 };

    pub fn fps(self) -> f64 {
        self.frames as f64 / self.seconds as f64
    }

    pub fn frame(self) -> Millis {
        Millis(1000.0 / self.fps())
    }
}

/// How much longer a frame lasts at an NTSC rate (59.94) than at its round twin (60).
pub const NTSC: f64 = 1.001;

/// The values that the evidence cannot rule out, and the likeliest among them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bounds {
    /// Everything below this is ruled out.
    pub low: f64,
    /// Everything above this is ruled out.
    pub high: f64,
    /// The best single value. Only `low` and `high` carry a guarantee.
    pub estimate: f64,
}

impl Bounds {
    pub(crate) fn new(low: f64, high: f64, estimate: f64) -> Self {
        Self { low, high, estimate: estimate.max(low).min(high) }
    }

    pub(crate) fn exactly(value: f64) -> Self {
        Self::new(value, value, value)
    }

    /// Whether `value` survives.
    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub(crate) fn width(self) -> f64 {
        self.high - self.low
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self::new(self.low * factor, self.high * factor, self.estimate * factor)
    }

    /// Every quotient of the two.
    pub(crate) fn over(self, other: Self) -> Self {
        Self::new(self.low / other.high, self.high / other.low, self.estimate / other.estimate)
    }

    /// Wider by `share` of its value at each end.
    pub(crate) fn widened(self, share: f64) -> Self {
        Self::new(self.low * (1.0 - share), self.high * (1.0 + share), self.estimate)
    }

    /// Reaching at least so far `below` and `above` the estimate, but not under zero.
    pub(crate) fn reaching(self, below: f64, above: f64) -> Self {
        self.hull(Self::new((self.estimate - below).max(0.0), self.estimate + above, self.estimate))
    }

    pub(crate) fn less(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low, self.estimate - other.estimate)
    }

    /// The smallest bounds that hold both, with this one's estimate.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high), self.estimate)
    }

    /// What survives both, with the narrower one's estimate.
    pub(crate) fn meet(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        let estimate = if self.width() <= other.width() { self.estimate } else { other.estimate };
        (low <= high).then(|| Self::new(low, high, estimate))
    }
}
