//! Exact fractions, for the questions where 6.000000000000001 frames would be a wrong answer.

use crate::time::{Millis, Rate};
use std::ops::{Div, Mul};

/// A non-negative fraction. Callers keep to the command line's ranges, within which no product overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fraction {
    over: u128,
    under: u128,
}

const LARGEST_DENOMINATOR: u128 = 1_000_000;

impl Fraction {
    fn new(over: u128, under: u128) -> Self {
        let (mut a, mut b) = (over, under);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        Self { over: over / a, under: under / a }
    }

    pub fn whole(number: u64) -> Self {
        Self { over: number.into(), under: 1 }
    }

    /// The fraction that `value` was rounded from: 24.165 gives 4833/200, and 1000.0 / 35.0 gives 200/7.
    pub fn of(value: f64) -> Self {
        let (mut before, mut best) = ((1, 0), (value as u128, 1));
        let mut rest = value.fract();
        while rest > 0.0 && (best.0 as f64 / best.1 as f64 - value).abs() > value * 1e-14 {
            let term = rest.recip().min(2e6) as u128;
            let next = (term * best.0 + before.0, term * best.1 + before.1);
            if next.1 > LARGEST_DENOMINATOR {
                break;
            }
            (before, best, rest) = (best, next, rest.recip().fract());
        }
        Self::new(best.0, best.1)
    }

    /// How many frames at `rate` go by in `ticks` of `period`.
    pub fn frames(period: Millis, ticks: f64, rate: Rate) -> Self {
        Self::of(period.0) * Self::of(ticks) * Self::of(rate.fps()) / Self::whole(1000)
    }

    pub fn floor(self) -> u64 {
        (self.over / self.under) as u64
    }

    pub fn ceil(self) -> u64 {
        self.over.div_ceil(self.under) as u64
    }
}

impl Mul for Fraction {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self::new(self.over * other.over, self.under * other.under)
    }
}

impl Div for Fraction {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        Self::new(self.over * other.under, self.under * other.over)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_decimal_of_three_places_is_recovered() {
        for thousandths in 1..100_000 {
            assert_eq!(Fraction::of(thousandths as f64 / 1000.0), Fraction::new(thousandths, 1000));
        }
    }

    #[test]
    fn rates_are_recovered_from_their_periods() {
        assert_eq!(Fraction::of(1000.0 / 35.0), Fraction::new(200, 7));
        assert_eq!(Fraction::of(60000.0 / 1001.0), Fraction::new(60000, 1001));
    }

    #[test]
    fn a_hold_of_whole_frames_is_not_rounded_either_way() {
        let frames = Fraction::frames(Millis(1000.0 / 35.0), 7.0, Rate::SIXTY);
        assert_eq!((frames.floor(), frames.ceil()), (12, 12));
    }
}
