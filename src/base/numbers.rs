//! Small sums over lists that several stages share. Each statistic is `None` over nothing.

/// The share that is taken for most of something, where a bare half would be too few.
pub const MOST: f64 = 0.75;

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The value that `share` of the others lie below.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let rank = ((values.len() as f64 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

/// From the least to the greatest; 0 over nothing.
pub fn spread(values: impl IntoIterator<Item = f64>) -> f64 {
    let ends = values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    ends.map_or(0.0, |(least, greatest)| greatest - least)
}

/// The share of `facts` that are true.
pub fn share(facts: impl IntoIterator<Item = bool>) -> Option<f64> {
    mean(facts.into_iter().map(|fact| f64::from(u8::from(fact))))
}

/// The shortest run of `items` that repeats to give them all.
pub fn shortest_repeat<T: PartialEq>(items: &[T]) -> &[T] {
    let repeats =
        |&length: &usize| items.len().is_multiple_of(length) && items[length..] == items[..items.len() - length];
    &items[..(1..items.len()).find(repeats).unwrap_or(items.len())]
}
