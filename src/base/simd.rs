//! Vector instructions, chosen at run time so that one binary serves every machine.

#[cfg(target_arch = "x86_64")]
use {pulp::x86::V3, std::arch::x86_64::__m256i};

/// Runs `work` as compiled for AVX2 where the processor has it, and otherwise as plain code. Only what is inlined into
/// `work` is compiled twice, so mark that `#[inline(always)]`. Both give the same bits, as nothing is fused or reordered.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    if is_plain() { work() } else { pulp::Arch::new().dispatch(work) }
}

#[inline(always)]
fn is_plain() -> bool {
    #[cfg(test)]
    return PLAIN.get();
    #[cfg(not(test))]
    false
}

/// The sum of the squares of the differences, each of which counts for at most `cap`.
///
/// Of all loops this runs most, and a compiler makes it three times as slow as these instructions do.
#[inline]
pub fn squares_apart(a: &[u8], b: &[u8], cap: u8) -> i32 {
    let b = &b[..a.len()];
    #[cfg(target_arch = "x86_64")]
    if let (Some(unit), Some(ours), Some(theirs)) = (V3::try_new(), a.last_chunk::<32>(), b.last_chunk())
        && !is_plain()
    {
        return vectorised(
            #[inline(always)]
            || {
                // The last 32 values overlap the whole chunks, and those that were counted there are capped at nothing.
                const IS_REST: [[u8; 32]; 2] = [[0; 32], [u8::MAX; 32]];
                let mut is_rest = [0; 32];
                is_rest.copy_from_slice(&IS_REST.as_flattened()[a.len() % 32..][..32]);
                let caps = pulp::cast([cap; 32]);
                let mut sums = squares(unit, ours, theirs, unit.avx2._mm256_and_si256(caps, pulp::cast(is_rest)));
                for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
                    sums = unit.avx2._mm256_add_epi32(sums, squares(unit, a, b, caps));
                }
                pulp::cast::<_, [i32; 8]>(sums).iter().sum()
            },
        );
    }
    a.iter().zip(b).map(|(a, b)| i32::from(a.abs_diff(*b).min(cap)).pow(2)).sum()
}

/// Those of 32 values, in eight sums. Unless this is inlined, each instruction becomes a call.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn squares(V3 { avx2, .. }: V3, a: &[u8; 32], b: &[u8; 32], caps: __m256i) -> __m256i {
    let (a, b, zero) = (pulp::cast(*a), pulp::cast(*b), pulp::cast([0u8; 32]));
    let apart = avx2._mm256_or_si256(avx2._mm256_subs_epu8(a, b), avx2._mm256_subs_epu8(b, a));
    let apart = avx2._mm256_min_epu8(apart, caps);
    let (low, high) = (avx2._mm256_unpacklo_epi8(apart, zero), avx2._mm256_unpackhi_epi8(apart, zero));
    avx2._mm256_add_epi32(avx2._mm256_madd_epi16(low, low), avx2._mm256_madd_epi16(high, high))
}

/// For each of the terms that `terms` makes of the `columns`' values, its sum over them all.
///
/// A compiler may not reorder a sum of floats, so this adds them in lanes itself.
#[inline(always)]
pub fn summed<const IN: usize, const OUT: usize>(
    columns: [&[f32]; IN],
    terms: impl Fn([f32; IN]) -> [f32; OUT],
) -> [f32; OUT] {
    const LANES: usize = 8;
    vectorised(
        #[inline(always)]
        || {
            let (length, mut lanes) = (columns[0].len(), [[0.0; LANES]; OUT]);
            for start in (0..length / LANES).map(|chunk| chunk * LANES) {
                let mut chunks = [[0.0; LANES]; IN];
                for column in 0..IN {
                    chunks[column].copy_from_slice(&columns[column][start..start + LANES]);
                }
                for lane in 0..LANES {
                    let mut values = [0.0; IN];
                    for column in 0..IN {
                        values[column] = chunks[column][lane];
                    }
                    for (lanes, term) in lanes.iter_mut().zip(terms(values)) {
                        lanes[lane] += term;
                    }
                }
            }
            for values in (length / LANES * LANES..length).map(|at| columns.map(|column| column[at])) {
                lanes.iter_mut().zip(terms(values)).for_each(|(lanes, term)| lanes[0] += term);
            }
            std::array::from_fn(|term| lanes[term].iter().sum())
        },
    )
}

/// Levels from 0 to 255, rounded. A cast would check each for overflow, one at a time.
pub fn bytes(levels: &[f32]) -> Vec<u8> {
    /// A float this large has no bits left for a fraction, so its lowest are the whole number.
    const WHOLE: f32 = (1 << 23) as f32;
    levels.iter().map(|level| (level + WHOLE).to_bits() as u8).collect()
}

#[cfg(test)]
thread_local!(static PLAIN: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// What `work` gives on this thread with vector instructions, once it is seen to give the same without.
#[cfg(test)]
#[track_caller]
pub fn same_as_its_plain_twin<T: PartialEq + std::fmt::Debug>(work: impl Fn() -> T) -> T {
    let [plain, vector] = [true, false].map(|is_plain| {
        PLAIN.set(is_plain);
        work()
    });
    assert_eq!(plain, vector);
    vector
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_in_lanes_takes_in_every_value() {
        let values = Vec::from_iter((1..=21u8).map(f32::from));
        assert_eq!(same_as_its_plain_twin(|| summed([&values, &values], |[a, b]| [a, a * b])), [231.0, 3311.0]);
    }

    #[test]
    fn squares_are_capped_and_each_is_counted_once_whatever_the_length() {
        for length in [5, 32, 33, 95, 96] {
            let (level, ramp) = (vec![40; length], Vec::from_iter((0..length).map(|nth| 2 * nth as u8)));
            let expected: i32 = (0..length as i32).map(|nth| (2 * nth - 40).pow(2).min(100 * 100)).sum();
            assert_eq!(same_as_its_plain_twin(|| squares_apart(&level, &ramp, 100)), expected);
        }
    }

    #[test]
    fn levels_are_rounded_to_the_nearest_byte() {
        assert_eq!(bytes(&[0.0, 0.49, 17.51, 254.6, 255.0]), [0, 0, 18, 255, 255]);
    }
}
