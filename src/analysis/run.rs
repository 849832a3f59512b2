//! How an analysis is run.

use std::path::Path;

/// How to run, as against what to find: nothing here changes a result.
#[derive(Clone, Copy)]
pub struct RunOptions<'a> {
    /// The cache's folder.
    pub cache: Option<&'a Path>,
    /// Told a recording's name and the share of it that has been read.
    pub progress: &'a (dyn Fn(&str, f64) + Sync),
}

impl RunOptions<'_> {
    /// Does `work` as the `nth` of so many equal `parts`.
    pub fn in_part<T>(self, nth: usize, parts: usize, work: impl FnOnce(RunOptions) -> T) -> T {
        work(RunOptions { progress: &|name, share| (self.progress)(name, (nth as f64 + share) / parts as f64), ..self })
    }
}

/// Progress that never goes back, though a recording may turn out to need another reading.
#[derive(Default)]
pub struct Onward {
    /// What was shown when this reading began, and how far it has got.
    start: f64,
    share: f64,
}

impl Onward {
    pub fn shown(&mut self, share: f64) -> f64 {
        /// Each reading takes up this share of what is left.
        const READING: f64 = 0.9;
        let at = |this: &Self| this.start + (1.0 - this.start) * READING * this.share;
        if share < self.share {
            // From where the bar is, which is not the start of the work if that has several parts.
            self.start = (at(self) - READING * share) / (1.0 - READING * share);
        }
        self.share = share;
        at(self)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn progress_goes_on_through_a_second_reading() {
        let mut onward = super::Onward::default();
        let shown = [0.0, 0.5, 1.0, 0.5, 0.75, 0.0, 1.0].map(|share| onward.shown(share));
        assert!(shown.windows(2).all(|pair| pair[0] <= pair[1] + 1e-12), "{shown:?}");
        assert!(shown[2] < shown[4] && shown[5] < shown[6] && shown[6] < 1.0, "{shown:?}");
    }
}
