//! When each picture was taken, and which stretches cannot be trusted.

use super::limits::check_count;
use crate::base::{Millis, Rate, Result, median};
use serde::{Deserialize, Serialize};

/// A damaged picture can be the reference of this many that are shown before it.
pub const REORDER_DEPTH: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    /// Since the recording's first picture. Always later than the stamp before.
    pub time: Millis,
    /// A keyframe among pictures that are not: here the encoder's noise changes all at once.
    pub key: bool,
    /// No evidence may be taken from it, and no count of poses carried across it.
    pub damaged: bool,
    /// It was stored at another size than the one before, so nothing in it is where it was.
    pub resized: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    pub stamps: Vec<Stamp>,
    /// How far a timestamp may have been rounded, where that is more than the fit allows for anyway.
    pub rounding: Millis,
    pub warnings: Vec<String>,
    pub doubt: Option<ClockDoubt>,
    /// The file is an animation that holds one pass, and a warning lists its delays.
    pub one_pass: bool,
}

/// A file's times may not be those of its capture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClockDoubt {
    pub why: String,
    /// What its times would have to be multiplied by, if only one other clock is likely.
    pub factor: Option<f64>,
    /// The least and the most that they may have to be multiplied by, where that is known.
    pub range: Option<[f64; 2]>,
}

impl Timeline {
    pub(super) fn push(&mut self, stamp: Stamp) -> Result<()> {
        check_count(self.stamps.len() as f64 + 1.0)?;
        self.stamps.push(stamp);
        Ok(())
    }

    /// The usual time between two pictures, free of the container's rounding.
    pub fn frame(&self) -> Millis {
        let gaps: Vec<f64> = self.stamps.windows(2).map(|pair| (pair[1].time - pair[0].time).0).collect();
        let Some(middle) = median(gaps.iter().copied()) else { return Rate::SIXTY.frame() };
        let usual: Vec<f64> = gaps.into_iter().filter(|gap| (gap - middle).abs() <= 1.01 + self.rounding.0).collect();
        Millis(crate::base::mean(usual).unwrap_or(middle))
    }

    /// From the last sound picture before each damaged stretch to the first after it.
    pub fn damaged_spans(&self) -> Vec<(Millis, Millis)> {
        let mut spans = Vec::new();
        let mut start = 0;
        for stretch in self.stamps.chunk_by(|a, b| a.damaged == b.damaged) {
            let end = start + stretch.len();
            if stretch[0].damaged {
                let last = self.stamps.len() - 1;
                spans.push((self.stamps[start.saturating_sub(1)].time, self.stamps[end.min(last)].time));
            }
            start = end;
        }
        spans
    }
}
