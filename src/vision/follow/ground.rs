//! What the ground looks like with nobody on it, and so what stands on it.

use super::camera::Movement;
use super::grid::{Grid, in_half, in_whole};
use crate::base::median;
use crate::base::simd::vectorised;
use glam::{Affine2, Vec2};

/// A difference from the ground starts to count at this many levels, or this many times the usual one if that is more.
const LEAST_DIFFERENCE: f32 = 8.0;
const NOISES: f32 = 4.0;
/// The usual difference is taken from every so many pixels.
const NOISE_STRIDE: usize = 37;
/// The camera is known to about this share of a pixel, so an edge may differ by as much of its slope.
const MISALIGNMENT: f32 = 0.7;

/// A picture at half size: luma and two colours.
#[derive(Clone)]
pub struct View {
    pub channels: [Grid; 3],
    /// From the ground, which is laid out as the first picture of the scene saw it, to the whole picture.
    pub camera: Movement,
}

impl View {
    /// From each pixel of this view to where `other` has the same ground.
    pub fn places_in(&self, other: Movement) -> Affine2 {
        let places = self.camera.undone().then(other).places;
        Affine2::from_mat2_translation(places.matrix2, in_half(places.transform_point2(in_whole(0, 0))))
    }

    /// The same, with what the other's luma and colours must be multiplied by.
    fn seen_from(&self, other: &View) -> (Affine2, [f32; 3]) {
        (self.places_in(other.camera), [self.camera.gain / other.camera.gain, 1.0, 1.0])
    }

    /// What most of `others` show at each place of this view.
    pub fn ground(&self, others: &[&View]) -> Self {
        let (mut ground, width) = (self.clone(), self.channels[0].width);
        let others = Vec::from_iter(others.iter().map(|other| (other, self.seen_from(other))));
        let (mut rows, mut filler) = (vec![vec![0; width]; others.len()], vec![0u8; width]);
        vectorised(
            #[inline(always)]
            || {
                for (channel, grid) in ground.channels.iter_mut().enumerate() {
                    for (y, own) in grid.values.chunks_mut(width).enumerate() {
                        filler.fill(0);
                        for (row, (other, (places, gains))) in rows.iter_mut().zip(&others) {
                            let within = other.channels[channel].warp_row(*places, gains[channel], y, row);
                            // Those that do not reach a place say white and black by turns, which leaves the median alone.
                            for x in (0..within.start).chain(within.end..width) {
                                filler[x] = !filler[x];
                                row[x] = filler[x];
                            }
                        }
                        sort_columns(&mut rows);
                        for (own, &usual) in own.iter_mut().zip(&rows[(rows.len() - 1) / 2]) {
                            *own = if usual == 0 || usual == u8::MAX { *own } else { usual };
                        }
                    }
                }
            },
        );
        ground
    }

    /// How surely each pixel is not `ground`, from 0 to 255.
    pub fn foreground(&self, ground: &View) -> Grid {
        let ((places, gains), Grid { width, height, .. }) = (self.seen_from(ground), &self.channels[0]);
        let (mut values, mut seen) = (vec![0u8; width * height], vec![0; *width]);
        vectorised(
            #[inline(always)]
            || {
                for (y, row) in values.chunks_mut(*width).enumerate() {
                    for ((own, ground), gain) in self.channels.iter().zip(&ground.channels).zip(gains) {
                        let within = ground.warp_row(places, gain, y, &mut seen);
                        let pairs = own.values[y * width..][within.clone()].iter().zip(&seen[within.clone()]);
                        for (sum, (own, seen)) in row[within].iter_mut().zip(pairs) {
                            *sum = sum.saturating_add(own.abs_diff(*seen));
                        }
                    }
                }
            },
        );
        let usual = median(values.iter().step_by(NOISE_STRIDE).map(|&value| value.into())).unwrap_or(0.0) as f32;
        let least = LEAST_DIFFERENCE.max(NOISES * usual);
        for (y, row) in values.chunks_mut(*width).enumerate() {
            row.iter_mut().for_each(|value| *value = value.saturating_sub(least as u8));
            for (x, value) in row.iter_mut().enumerate().filter(|(_, value)| **value > 0) {
                let near = (places.transform_point2(Vec2::new(x as f32, y as f32)) + 0.5).as_uvec2();
                let slope =
                    ground.channels[0].slope((near.x as usize).min(width - 1), (near.y as usize).min(height - 1));
                *value = (255.0 * (f32::from(*value) - MISALIGNMENT * slope.length()) / least) as u8;
            }
        }
        Grid { width: *width, height: *height, values }
    }
}

/// Sorts each column by swapping neighbours, a whole row at a time.
#[inline(always)]
fn sort_columns(rows: &mut [Vec<u8>]) {
    for round in 0..rows.len() {
        for [upper, lower] in rows[round % 2..].as_chunks_mut::<2>().0 {
            for (a, b) in upper.iter_mut().zip(lower) {
                (*a, *b) = ((*a).min(*b), (*a).max(*b));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::grid::tests::ramp;
    use super::*;
    use crate::base::simd::same_as_its_plain_twin;

    #[test]
    fn what_passes_over_a_ground_that_slides_is_its_only_foreground() {
        let view = |nth: usize| {
            let mut luma = ramp();
            luma.values.iter_mut().for_each(|level| *level += 1 + 4 * nth as u8);
            luma.values[10 * 101 + 40 + nth] = 250;
            let grey = Grid { values: vec![128; luma.values.len()], ..luma };
            let places = Affine2::from_translation(Vec2::new(-8.0 * nth as f32, 0.0));
            View { channels: [luma, grey.clone(), grey], camera: Movement { places, gain: 1.0 } }
        };
        let views = [0, 1, 2, 3, 4].map(view);
        let foreground = same_as_its_plain_twin(|| views[2].foreground(&views[2].ground(&views.each_ref())));
        assert_eq!(
            Vec::from_iter((0..foreground.values.len()).filter(|&at| foreground.values[at] > 0)),
            [10 * 101 + 42]
        );
    }
}
