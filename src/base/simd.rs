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

/// So many bytes go through a vector unit at once.
pub const RUN: usize = 32;

/// Has `bytes` fetched from memory meanwhile. A processor does not foresee a reading that goes by several rows at once.
#[inline(always)]
pub fn prefetch(bytes: &[u8]) {
    const CACHE_LINE: usize = 64;
    #[cfg(target_arch = "x86_64")]
    if let Some(V3 { sse, .. }) = V3::try_new() {
        let fetch = |byte: &u8| sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(byte).cast());
        bytes.chunks(CACHE_LINE).for_each(|line| fetch(&line[0]));
        bytes.last().into_iter().for_each(fetch);
    }
}

/// The sum of the squares of the differences, each of which counts for at most `cap`. Call it only within [`vectorised`].
///
/// A compiler makes it three times as slow as these instructions do.
#[inline(always)]
pub fn squares_apart(a: &[u8], b: &[u8], cap: u8) -> i32 {
    let b = &b[..a.len()];
    #[cfg(target_arch = "x86_64")]
    if let (Some(unit), Some(ours), Some(theirs)) = (V3::try_new(), a.last_chunk::<RUN>(), b.last_chunk())
        && !is_plain()
    {
        let (caps, mut sums) = (pulp::cast([cap; RUN]), pulp::cast([0; 8]));
        for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
            sums = unit.avx2._mm256_add_epi32(sums, squares(unit, a, b, caps, cap));
        }
        if !a.len().is_multiple_of(RUN) {
            // The last run overlaps the whole ones, and what was counted there is capped at nothing.
            const IS_REST: [[u8; RUN]; 2] = [[0; RUN], [u8::MAX; RUN]];
            let caps =
                unit.avx2._mm256_and_si256(caps, pulp::cast(run::<RUN, _>(IS_REST.as_flattened(), a.len() % RUN)));
            sums = unit.avx2._mm256_add_epi32(sums, squares(unit, ours, theirs, caps, cap));
        }
        return pulp::cast::<_, [i32; 8]>(sums).iter().sum();
    }
    a.iter().zip(b).map(|(a, b)| i32::from(a.abs_diff(*b).min(cap)).pow(2)).sum()
}

/// Those of one run, in eight sums. None of the `caps` is over `most`. Unless this is inlined, each instruction becomes a call.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn squares(unit @ V3 { avx2, .. }: V3, a: &[u8; RUN], b: &[u8; RUN], caps: __m256i, most: u8) -> __m256i {
    let (apart, zero) = (avx2._mm256_min_epu8(apart(unit, a, b), caps), pulp::cast([0u8; RUN]));
    if i8::try_from(most).is_ok() {
        return avx2._mm256_madd_epi16(avx2._mm256_maddubs_epi16(apart, apart), pulp::cast([1i16; RUN / 2]));
    }
    let (low, high) = (avx2._mm256_unpacklo_epi8(apart, zero), avx2._mm256_unpackhi_epi8(apart, zero));
    avx2._mm256_add_epi32(avx2._mm256_madd_epi16(low, low), avx2._mm256_madd_epi16(high, high))
}

/// The dot product of `own` with each of the first four rows of `others`. A row is whole runs, and no value is -128. Call it only
/// within [`vectorised`].
#[inline(always)]
pub fn products(own: &[i8], others: &[i8]) -> [i32; 4] {
    let row = |nth: usize| &others[nth * own.len()..][..own.len()];
    let rows = [row(0), row(1), row(2), row(3)];
    #[cfg(target_arch = "x86_64")]
    if let Some(V3 { avx2, .. }) = V3::try_new().filter(|_| !is_plain()) {
        let mut sums = [pulp::cast([0; 8]); 4];
        for (at, &own) in own.as_chunks::<RUN>().0.iter().enumerate() {
            for nth in 0..4 {
                // One side of a product of bytes has no sign, so the other takes it over.
                let (own, other) = (pulp::cast(own), pulp::cast(rows[nth].as_chunks::<RUN>().0[at]));
                let pairs = avx2._mm256_maddubs_epi16(avx2._mm256_abs_epi8(own), avx2._mm256_sign_epi8(other, own));
                sums[nth] =
                    avx2._mm256_add_epi32(sums[nth], avx2._mm256_madd_epi16(pairs, pulp::cast([1i16; RUN / 2])));
            }
        }
        let (first, last) = (avx2._mm256_hadd_epi32(sums[0], sums[1]), avx2._mm256_hadd_epi32(sums[2], sums[3]));
        let [low, high]: [[i32; 4]; 2] = pulp::cast(avx2._mm256_hadd_epi32(first, last));
        return [low[0] + high[0], low[1] + high[1], low[2] + high[2], low[3] + high[3]];
    }
    rows.map(|row| own.iter().zip(row).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum())
}

/// Over the cells of two pictures of three channels: the sum of how far they are apart, up to `cap` and with a cost of each
/// cell's own added, times its weight. All are whole runs, and weights are under 16. Call it only within [`vectorised`].
#[inline(always)]
pub fn weighted_misfit([a, b, c, own]: [&[u8]; 4], [d, e, f, weights]: [&[u8]; 4], cap: u8) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(unit @ V3 { avx2, .. }) = V3::try_new().filter(|_| !is_plain()) {
        let (count, mut sums) = (weights.len() / RUN, pulp::cast([0; 8]));
        let [a, b, c, own, d, e, f, weights] =
            [a, b, c, own, d, e, f, weights].map(|all| &all.as_chunks::<RUN>().0[..count]);
        for nth in 0..count {
            let off = avx2._mm256_adds_epu8(apart(unit, &a[nth], &d[nth]), apart(unit, &b[nth], &e[nth]));
            let off = avx2._mm256_adds_epu8(off, apart(unit, &c[nth], &f[nth]));
            let off = avx2._mm256_add_epi8(avx2._mm256_min_epu8(off, pulp::cast([cap; RUN])), pulp::cast(own[nth]));
            let pairs = avx2._mm256_maddubs_epi16(off, pulp::cast(weights[nth]));
            sums = avx2._mm256_add_epi32(sums, avx2._mm256_madd_epi16(pairs, pulp::cast([1i16; RUN / 2])));
        }
        return pulp::cast::<_, [u32; 8]>(sums).iter().sum();
    }
    let off =
        |at: usize| a[at].abs_diff(d[at]).saturating_add(b[at].abs_diff(e[at])).saturating_add(c[at].abs_diff(f[at]));
    (0..weights.len()).map(|at| u32::from(off(at).min(cap) + own[at]) * u32::from(weights[at])).sum()
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn apart(V3 { avx2, .. }: V3, a: &[u8; RUN], b: &[u8; RUN]) -> __m256i {
    let (a, b) = (pulp::cast(*a), pulp::cast(*b));
    avx2._mm256_or_si256(avx2._mm256_subs_epu8(a, b), avx2._mm256_subs_epu8(b, a))
}

/// So many `values` from `start` on. A loop over a length that is known has no slow end.
#[inline(always)]
pub fn run<const LENGTH: usize, T: Copy>(values: &[T], start: usize) -> [T; LENGTH] {
    *values[start..].first_chunk().expect("a run lies within its row")
}

/// Fills `out` with what `each` makes of the `columns`' values at the same place, so many `LANES` at a time.
///
/// A compiler leaves the end of a row to go one by one, which is most of the time of a short one. Here the last run overlaps.
#[inline(always)]
pub fn mapped<const LANES: usize, const IN: usize, A: Copy, B: Copy + Default>(
    out: &mut [B],
    columns: [&[A]; IN],
    each: impl Fn([A; IN]) -> B,
) {
    let Some(last) = out.len().checked_sub(LANES) else {
        return out.iter_mut().enumerate().for_each(|(at, value)| *value = each(columns.map(|column| column[at])));
    };
    let (mut start, mut columns) = (0, columns);
    for column in &mut columns {
        *column = &column[..out.len()];
    }
    loop {
        let (mut runs, mut made) = ([[columns[0][0]; LANES]; IN], [B::default(); LANES]);
        for column in 0..IN {
            runs[column] = run(columns[column], start);
        }
        for lane in 0..LANES {
            let mut values = [runs[0][lane]; IN];
            for column in 0..IN {
                values[column] = runs[column][lane];
            }
            made[lane] = each(values);
        }
        out[start..][..LANES].copy_from_slice(&made);
        if start == last {
            return;
        }
        start = last.min(start + LANES);
    }
}

/// One instruction, where `f32::min` takes three to pass over a NaN.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// Two pixels are read as one number, so that they go through one lane.
#[inline(always)]
pub fn sum_of_two(pixels: [u8; 2]) -> u16 {
    (u16::from_le_bytes(pixels) & 255) + (u16::from_le_bytes(pixels) >> 8)
}

#[inline(always)]
pub fn sum_of_eight(pixels: [u8; 8]) -> u16 {
    const EVERY_OTHER: u64 = 0x00ff_00ff_00ff_00ff;
    let pairs = (u64::from_le_bytes(pixels) & EVERY_OTHER) + (u64::from_le_bytes(pixels) >> 8 & EVERY_OTHER);
    let fours = pairs + (pairs >> 32);
    (fours + (fours >> 16)) as u16
}

/// For each of the terms that `terms` makes of the `columns`' values, its sum over them all.
///
/// A compiler may not reorder a sum of floats, so this keeps one for each lane itself.
#[inline(always)]
pub fn summed<const IN: usize, const OUT: usize>(
    columns: [&[f32]; IN],
    terms: impl Fn([f32; IN]) -> [f32; OUT],
) -> [f32; OUT] {
    const LANES: usize = 8;
    vectorised(
        #[inline(always)]
        move || {
            let (length, mut columns, mut sums) = (columns[0].len(), columns, [[0.0; LANES]; OUT]);
            for column in &mut columns {
                *column = &column[..length];
            }
            let mut start = 0;
            while start + LANES <= length {
                let mut runs = [[0.0; LANES]; IN];
                for column in 0..IN {
                    runs[column] = run(columns[column], start);
                }
                for lane in 0..LANES {
                    let mut values = [0.0; IN];
                    for column in 0..IN {
                        values[column] = runs[column][lane];
                    }
                    let terms = terms(values);
                    for term in 0..OUT {
                        sums[term][lane] += terms[term];
                    }
                }
                start += LANES;
            }
            let mut totals = [0.0; OUT];
            for at in start..length {
                let terms = terms(columns.map(|column| column[at]));
                totals.iter_mut().zip(terms).for_each(|(total, term)| *total += term);
            }
            totals.iter_mut().zip(&sums).for_each(|(total, lanes)| *total += lanes.iter().sum::<f32>());
            totals
        },
    )
}

/// Levels from 0 to 255, rounded. A cast would check each for overflow, one at a time.
pub fn bytes(levels: &[f32]) -> Vec<u8> {
    levels.iter().copied().map(byte).collect()
}

#[inline(always)]
pub fn byte(level: f32) -> u8 {
    whole(level) as u8
}

/// The nearest whole number to one that is neither negative nor in the millions.
#[inline(always)]
pub fn whole(value: f32) -> u32 {
    /// A float this large has no bits left for a fraction, so its lowest are the whole number.
    const WHOLE: f32 = (1 << 23) as f32;
    (value + WHOLE).to_bits() - WHOLE.to_bits()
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
        let values = Vec::from_iter((1..=70u8).map(f32::from));
        assert_eq!(same_as_its_plain_twin(|| summed([&values, &values], |[a, b]| [a, a * b])), [2485.0, 116_795.0]);
    }

    #[test]
    fn squares_are_capped_and_each_is_counted_once_whatever_the_length() {
        for (length, cap) in [5, 32, 33, 95, 96, 1001].into_iter().flat_map(|length| [(length, 100), (length, 140)]) {
            let (level, ramp) = (vec![40; length], Vec::from_iter((0..length).map(|nth| (2 * nth % 251) as u8)));
            let expected: i32 = (0..length as i32).map(|nth| (2 * nth % 251 - 40).pow(2).min(cap * cap)).sum();
            assert_eq!(same_as_its_plain_twin(|| vectorised(|| squares_apart(&level, &ramp, cap as u8))), expected);
        }
    }

    #[test]
    fn products_keep_their_signs_and_do_not_overflow_at_the_largest_values() {
        let own = [[127; RUN], [-127; RUN], [2; RUN]].concat();
        let others = [own.clone(), vec![127; 3 * RUN], vec![-3; 3 * RUN], own.iter().map(|value| -value).collect()];
        let (others, itself) = (others.concat(), 2 * 127 * 127 + 4);
        let expected = [itself, 2 * 127, -6, -itself].map(|each| each * RUN as i32);
        assert_eq!(same_as_its_plain_twin(|| vectorised(|| products(&own, &others))), expected);
    }

    #[test]
    fn a_misfit_adds_up_the_channels_to_a_cap_and_weights_them_with_each_cell_s_own_cost() {
        let (ramp, level) = (Vec::from_iter(0..64u8), |level: u8| vec![level; 64]);
        let misfit = || {
            weighted_misfit(
                [&ramp, &level(9), &level(200), &level(5)],
                [&level(0), &level(7), &level(201), &level(15)],
                48,
            )
        };
        let expected = (0..64).map(|nth| 15 * ((nth + 2 + 1).min(48) + 5)).sum::<u32>();
        assert_eq!(same_as_its_plain_twin(|| vectorised(misfit)), expected);
    }

    #[test]
    fn each_value_of_a_row_is_mapped_whatever_its_length() {
        let ramp = Vec::from_iter(0..40u8);
        for length in [0, 7, 8, 9, 39] {
            let mut sums = vec![0; length];
            mapped::<8, _, _, _>(&mut sums, [&ramp, &ramp[1..]], |[a, b]| a + b);
            assert_eq!(sums, Vec::from_iter((0..length as u8).map(|nth| 2 * nth + 1)));
        }
    }

    #[test]
    fn levels_are_rounded_to_the_nearest_byte() {
        assert_eq!(bytes(&[0.0, 0.49, 17.51, 254.6, 255.0]), [0, 0, 18, 255, 255]);
    }
}
