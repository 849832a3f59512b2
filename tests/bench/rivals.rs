//! Two other ways to bound a period, for comparison. Both know which pose has which ticks.

use crate::support::trials::Trial;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// The ticks elapsed at each change, since the first.
fn elapsed(trial: &Trial) -> Vec<f64> {
    let between = trial.changes.windows(2).map(|pair| {
        (pair[0].step..pair[1].step).map(|step| trial.ticks[step as usize % trial.ticks.len()]).sum::<f64>()
    });
    let sums = between.scan(0.0, |sum, ticks| {
        *sum += ticks;
        Some(*sum)
    });
    [0.0].into_iter().chain(sums).collect()
}

/// The slope of time against ticks, with its 99% confidence interval.
pub fn least_squares(trial: &Trial) -> Option<[f64; 2]> {
    let (ticks, times) = (elapsed(trial), trial.changes.iter().map(|change| change.time_ms).collect::<Vec<_>>());
    let slope = (&ticks).covariance(&times) / (&ticks).variance();
    let residuals = ticks.iter().zip(&times).map(|(ticks, time)| time - slope * ticks);
    let freedom = ticks.len() as f64 - 2.0;
    let error = (residuals.variance() / (&ticks).variance() / freedom).sqrt();
    let reach = error * StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.995);
    Some([slope - reach, slope + reach])
}

/// What every hold allows, if one seen for h frames lasted between h - 1 and h + 1.
pub fn single_holds(trial: &Trial) -> Option<[f64; 2]> {
    let (mut low, mut high) = (0.0, f64::INFINITY);
    for (pair, ticks) in trial.changes.windows(2).zip(elapsed(trial).windows(2)) {
        let ticks = ticks[1] - ticks[0];
        low = f64::max(low, (pair[1].after_ms - pair[0].time_ms) / ticks);
        high = f64::min(high, (pair[1].time_ms - pair[0].after_ms) / ticks);
    }
    (low <= high).then_some([low, high])
}
