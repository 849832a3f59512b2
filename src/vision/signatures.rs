//! A track's cutouts as short rows of bytes, and how far two rows differ.

use super::track::Track;
use crate::base::Region;
use crate::base::simd::{byte, squares_apart, vectorised};
use std::sync::Arc;

/// A larger cutout is halved, which averages an encoder's noise away.
const MOST_PIXELS: u32 = 40 * 40;
/// Of more values than this, those that vary least are left out.
const MOST_VALUES: usize = 1024;
/// So is any that varies by less than this share of the most.
const LEAST_SHARE: f32 = 0.06;
/// The value that varies most is stretched over this range, which leaves room in a byte for what strays beyond it.
pub const RANGE: f32 = 100.0;
/// Each value's range lies round this.
pub const MIDDLE: u8 = 128;

/// A row for each picture. Its values go from the top of the cutout to the bottom.
pub struct Signatures {
    pub width: usize,
    /// The picture's own levels to one unit of a value that counts in full.
    pub level: f32,
    /// The pixel of a cutout that each value is of, and how much it varies, up to `RANGE`.
    pub sources: Vec<([u32; 2], f32)>,
    values: Vec<u8>,
}

/// How one value goes into a shorter signature.
#[derive(Clone, Copy)]
pub struct Weighting {
    /// From 0 to 1.
    pub weight: f32,
    pub low: f32,
    pub high: f32,
}

impl Signatures {
    /// Every value of the cutouts, and how surely each is the subject's own.
    pub fn from_track(track: &Track) -> (Self, Vec<f32>) {
        let whole = Region::whole(track.cutouts[0].size);
        let scale = whole.scale_within(MOST_PIXELS);
        let [width, height] = [whole.width, whole.height].map(|side| side.div_ceil(scale) as usize);
        let own = |x: usize, y: usize| {
            let [x, y] = [(x, whole.width), (y, whole.height)].map(|(at, side)| (at as u32 * scale).min(side - 1));
            track.mask[(y * whole.width + x) as usize]
        };
        let (columns, rows) = (width.div_ceil(2), height.div_ceil(2));
        let mut sources = Vec::new();
        for y in 0..height {
            sources.extend((0..width).map(|x| (y * width + x, own(x, y), [x, y])));
            for plane in (0..2).filter(|_| y % 2 == 0) {
                let start = width * height + (plane * rows + y / 2) * columns;
                sources.extend((0..columns).map(|x| (start + x, own(2 * x, y), [2 * x, y])));
            }
        }
        sources.retain(|source| source.1 > 0.0);

        let mut values = Vec::with_capacity(sources.len() * track.cutouts.len());
        for (at, cutout) in track.cutouts.iter().enumerate() {
            if at > 0 && Arc::ptr_eq(cutout, &track.cutouts[at - 1]) {
                values.extend_from_within(values.len() - sources.len()..);
            } else {
                let reduced = cutout.reduced(scale);
                let bytes = &reduced.bytes[..];
                values.extend(sources.iter().map(|source| bytes[source.0]));
            }
        }
        (
            Self {
                width: sources.len(),
                level: 1.0,
                sources: sources.iter().map(|source| (source.2.map(|at| at as u32 * scale), RANGE)).collect(),
                values,
            },
            sources.iter().map(|source| source.1).collect(),
        )
    }

    pub fn row(&self, picture: usize) -> &[u8] {
        &self.values[picture * self.width..][..self.width]
    }

    /// The pixels of the values that vary at least a quarter as much as any.
    pub fn plainest_pixels(&self) -> Vec<[u32; 2]> {
        self.sources.iter().filter(|source| source.1 > RANGE / 4.0).map(|source| source.0).collect()
    }

    /// How each value has changed over the last few `pictures`. That leaves out whatever changes slowly.
    pub fn changes_over(&self, pictures: usize) -> Self {
        let earlier = self.values.iter().take(pictures * self.width).chain(&self.values);
        let values =
            self.values.iter().zip(earlier).map(|(&now, &then)| now.wrapping_sub(then).wrapping_add(MIDDLE)).collect();
        Self { sources: self.sources.clone(), values, ..*self }
    }

    /// The levels between which each value lies in all but a share `strays` of `pictures` at either end.
    pub fn ranges(&self, pictures: &[usize], strays: f32) -> Vec<[f32; 2]> {
        let mut counts = vec![[0u16; 256]; self.width];
        for &picture in pictures {
            counts.iter_mut().zip(self.row(picture)).for_each(|(counts, &level)| counts[usize::from(level)] += 1);
        }
        let strays = (strays * pictures.len() as f32) as u16;
        let end = |levels: &mut dyn Iterator<Item = (usize, &u16)>| {
            let mut passed = 0;
            for (level, count) in levels {
                passed += count;
                if passed > strays {
                    return level as f32;
                }
            }
            0.0
        };
        counts.iter().map(|of| [end(&mut of.iter().enumerate()), end(&mut of.iter().enumerate().rev())]).collect()
    }

    /// Only the values that tell most, each weighted, and kept within `slack` times its range of that range.
    pub fn weighted(&self, weightings: &[Weighting], slack: f32) -> Self {
        let strength = |value: usize| weightings[value].weight * (weightings[value].high - weightings[value].low);
        let mut kept = Vec::from_iter(0..self.width);
        kept.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
        let strongest = kept.first().map_or(0.0, |&value| strength(value));
        kept.truncate(kept.partition_point(|&value| strength(value) > LEAST_SHARE * strongest).min(MOST_VALUES));
        kept.sort_unstable();
        let table = |&value: &usize| -> [u8; 256] {
            let Weighting { weight, low, high } = weightings[value];
            let reach = (0.5 + slack) * (high - low);
            vectorised(
                #[inline(always)]
                || {
                    let mut table = [0; 256];
                    for (level, value) in (0..256).zip(&mut table) {
                        let off = (level as f32 - (low + high) / 2.0).max(-reach).min(reach);
                        *value = byte(
                            (f32::from(MIDDLE) + 0.5 + off * weight * RANGE / strongest).clamp(0.0, 255.0).floor(),
                        );
                    }
                    table
                },
            )
        };
        let tables = Vec::from_iter(kept.iter().map(table));
        let mut values = Vec::with_capacity(self.values.len() / self.width.max(1) * kept.len());
        for row in self.values.chunks(self.width.max(1)) {
            values.extend(kept.iter().zip(&tables).map(|(&value, table)| table[usize::from(row[value])]));
        }
        let sources = kept.iter().map(|&value| (self.sources[value].0, RANGE * strength(value) / strongest)).collect();
        Self { width: kept.len(), level: self.level * strongest / RANGE, sources, values }
    }
}

/// The sum of squares. No value counts for more than `cap`, so that whatever covers a part has little say.
#[inline]
pub fn distance(a: &[u8], b: &[u8], cap: u8) -> f32 {
    vectorised(
        #[inline(always)]
        || squares_apart(a, b, cap) as f32,
    )
}

/// The same, or else any part of it that is already over `most`. Call it only within `vectorised`.
#[inline(always)]
pub fn distance_up_to(most: f32, a: &[u8], b: &[u8], cap: u8) -> f32 {
    const PART: usize = 256;
    let (mut sum, mut start, most) = (0, 0, most as i32);
    while start + PART + PART / 2 < a.len() && sum <= most {
        sum += squares_apart(&a[start..][..PART], &b[start..], cap);
        start += PART;
    }
    (sum + if sum <= most { squares_apart(&a[start..], &b[start..], cap) } else { 0 }) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distance_is_cut_short_only_once_it_is_over_the_most_that_matters() {
        let (a, b) = ([10; 1001], [13; 1001]);
        assert_eq!(distance_up_to(9009.0, &a, &b, 90), 9009.0);
        assert!((2001.0..9009.0).contains(&distance_up_to(2000.0, &a, &b, 90)));
    }
}
