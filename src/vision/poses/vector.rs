//! Sums over vectors, arranged in lanes so that they vectorise.

const LANES: usize = 16;

pub fn sum_over(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f32>()
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| a * b)
}

pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    sum_over(a, b, |a, b| (a - b) * (a - b))
}

/// `sum += factor * vector`
pub fn add_scaled(sum: &mut [f32], vector: &[f32], factor: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

pub fn peak(vector: &[f32]) -> f32 {
    vector.iter().fold(0.0, |peak, value| peak.max(value.abs()))
}

/// How far each value of the middle vector lies outside those of the other two. A blend or a tear of them does not.
pub fn beyond<T: Copy + Into<f32>>([before, middle, after]: [&[T]; 3]) -> impl Iterator<Item = f32> {
    middle.iter().zip(before.iter().zip(after)).map(|(&value, (&before, &after))| {
        let [value, before, after]: [f32; 3] = [value, before, after].map(T::into);
        value - value.max(before.min(after)).min(before.max(after))
    })
}

/// Whether the middle vector is over half of the way to the last, in squares. Another drawing would be none of the way.
pub fn is_nearly_there<T: Copy + Into<f32>>([before, middle, after]: [&[T]; 3]) -> bool {
    let left = |from: &[T]| from.iter().zip(after).map(|(&from, &to)| (to.into() - from.into()).powi(2)).sum::<f32>();
    2.0 * left(middle) < left(before)
}

/// The squared distance from the middle vector to the nearest that starts as one of the others and ends as the other.
/// Signatures go row by row, so that is a torn picture. A pose that only lies between its neighbours is far from any.
pub fn off_a_tear([before, middle, after]: [&[f32]; 3]) -> f32 {
    let (mut nearer_after, mut least, mut most) = (0.0f32, 0.0f32, 0.0f32);
    for (value, (before, after)) in middle.iter().zip(before.iter().zip(after)) {
        nearer_after += (value - before).powi(2) - (value - after).powi(2);
        (least, most) = (least.min(nearer_after), most.max(nearer_after));
    }
    (squared_distance(middle, after) + least).min(squared_distance(middle, before) - most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tear_has_one_seam_and_a_pose_in_between_has_many() {
        let off = |middle: [f32; 4]| off_a_tear([&[0.0; 4], &middle, &[3.0; 4]]);
        assert_eq!([off([0.0, 3.0, 3.0, 3.0]), off([3.0, 3.0, 0.0, 0.0])], [0.0, 0.0]);
        assert_eq!(off([0.0, 3.0, 3.0, 0.0]), 9.0);
    }
}
