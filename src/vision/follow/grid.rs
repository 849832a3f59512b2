//! One channel of a picture, to be read between its pixels. A pixel's middle is at whole coordinates.

use crate::base::simd::vectorised;
use crate::footage::picture::Plane;
use glam::{Affine2, Vec2};
use std::ops::Range;

/// A run of pixels is shifted as one if none is then further than this from its own place.
const SLACK: f32 = 0.1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u8>,
}

impl Grid {
    pub fn of(plane: Plane, [width, height]: [usize; 2]) -> Self {
        Self { width, height, values: Vec::from_iter((0..height).map(|y| plane.row(y, 0..width))).concat() }
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> u8 {
        self.values[y * self.width + x]
    }

    /// `None` outside the picture.
    #[inline(always)]
    pub fn sample(&self, place: Vec2) -> Option<f32> {
        let (x, y) = (place.x as i32, place.y as i32);
        (place.x >= 0.0 && place.y >= 0.0 && x < self.width as i32 - 1 && y < self.height as i32 - 1).then_some(())?;
        let square = &self.values[y as usize * self.width + x as usize..][..self.width + 2];
        let (across, down) = (place.x - x as f32, place.y - y as f32);
        let row = |at: usize| f32::from(square[at]) + across * (f32::from(square[at + 1]) - f32::from(square[at]));
        Some(row(0) + down * (row(self.width) - row(0)))
    }

    /// Fills `row`, which is row `y` of another grid, with `gain` times what this shows where `places` takes its pixels.
    /// Returns the part of it that lies within this grid; the rest is left as it was.
    #[inline(always)]
    pub fn warp_row(&self, places: Affine2, gain: f32, y: usize, row: &mut [u8]) -> Range<usize> {
        // A camera mostly shifts, and a run of pixels that share one shift vectorises.
        let run = ((2.0 * SLACK / (places.matrix2.x_axis - Vec2::X).length()) as usize).clamp(1, row.len().max(1));
        let (mut within, gain) = (None::<Range<usize>>, (gain * 256.0 + 0.5) as u32);
        for (nth, part) in row.chunks_mut(run).enumerate() {
            let half = (part.len() - 1) as f32 / 2.0;
            let start = places.transform_point2(Vec2::new((nth * run) as f32 + half, y as f32)) - Vec2::X * half;
            // In sixteenths of a pixel, so that the weights fit a byte.
            let [across, down] = (start * 16.0).round().as_ivec2().to_array();
            let (left, top) = (across >> 4, down >> 4);
            let [from, to] = [-left, self.width as i32 - 1 - left].map(|end| end.clamp(0, part.len() as i32) as usize);
            if from >= to || top < 0 || top >= self.height as i32 - 1 {
                continue;
            }
            let square = &self.values[top as usize * self.width + (left + from as i32) as usize..];
            let [a, b, c, d] = [0, 1, self.width, self.width + 1].map(|ahead| &square[ahead..][..to - from]);
            let (across, down) = ((across & 15) as u16, (down & 15) as u16);
            let mix = |left: u8, right: u8| u16::from(left) * (16 - across) + u16::from(right) * across;
            for (at, value) in part[from..to].iter_mut().enumerate() {
                let level = mix(a[at], b[at]) * (16 - down) + mix(c[at], d[at]) * down;
                *value = ((u32::from(level) * gain + (1 << 15)) >> 16).min(255) as u8;
            }
            within = Some(within.map_or(nth * run + from, |so_far| so_far.start)..nth * run + to);
        }
        within.unwrap_or(0..0)
    }

    /// The mean of what `grids` show where each one's places take the pixels of a grid of their size.
    pub fn mean_of(grids: &[(&Self, Affine2)]) -> Self {
        let Self { width, height, .. } = *grids[0].0;
        let (mut values, mut sums, mut seen) = (Vec::with_capacity(width * height), vec![0u16; width], vec![0; width]);
        vectorised(
            #[inline(always)]
            || {
                for y in 0..height {
                    sums.fill(0);
                    for &(grid, places) in grids {
                        let within = grid.warp_row(places, 1.0, y, &mut seen);
                        for (sum, &value) in sums[within.clone()].iter_mut().zip(&seen[within]) {
                            *sum += u16::from(value);
                        }
                    }
                    values.extend(sums.iter().map(|&sum| (f32::from(sum) / grids.len() as f32) as u8));
                }
            },
        );
        Self { width, height, values }
    }

    /// How the values rise to the right and downwards, a pixel.
    #[inline]
    pub fn slope(&self, x: usize, y: usize) -> Vec2 {
        let rise = |from: u8, to: u8| (f32::from(to) - f32::from(from)) / 2.0;
        let across = rise(self.at(x.saturating_sub(1), y), self.at((x + 1).min(self.width - 1), y));
        Vec2::new(across, rise(self.at(x, y.saturating_sub(1)), self.at(x, (y + 1).min(self.height - 1))))
    }

    /// At half the size, blurred enough that a shift by a fraction of a pixel changes nothing else.
    pub fn halved(&self) -> Self {
        vectorised(
            #[inline(always)]
            || self.blurred_and_halved(),
        )
    }

    #[inline(always)]
    fn blurred_and_halved(&self) -> Self {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let (mut values, mut sums) = (Vec::with_capacity(width * height), vec![0u16; 2 * width + 2]);
        for y in 0..height {
            let row = |nth: usize| {
                &self.values[(2 * y + nth).saturating_sub(1).min(self.height - 1) * self.width..][..self.width]
            };
            for ((sum, (&a, &b)), (&c, &d)) in
                sums[1..].iter_mut().zip(row(0).iter().zip(row(1))).zip(row(2).iter().zip(row(3)))
            {
                *sum = u16::from(a) + 3 * (u16::from(b) + u16::from(c)) + u16::from(d);
            }
            let (first, last) = (sums[1], sums[self.width]);
            sums[0] = first;
            sums[self.width + 1..].fill(last);
            let pairs = sums.as_chunks::<2>().0;
            let start = values.len();
            values.resize(start + width, 0);
            for (value, (&[a, b], &[c, d])) in values[start..].iter_mut().zip(pairs.iter().zip(&pairs[1..])) {
                *value = ((a + 3 * (b + c) + d + 32) / 64) as u8;
            }
        }
        Self { width, height, values }
    }
}

/// Where `place` lies in a picture that has been halved.
#[inline]
pub fn in_half(place: Vec2) -> Vec2 {
    (place - 0.5) / 2.0
}

/// Where a pixel of a halved picture lies in the whole one.
#[inline]
pub fn in_whole(x: usize, y: usize) -> Vec2 {
    Vec2::new(x as f32, y as f32) * 2.0 + 0.5
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::base::simd::same_as_its_plain_twin;

    /// A slope, so that what lies between two pixels is known.
    pub fn ramp() -> Grid {
        Grid { width: 101, height: 30, values: (0..101 * 30).map(|at| (at % 101 + 3 * (at / 101)) as u8).collect() }
    }

    #[test]
    fn a_warp_shows_what_lies_at_each_place_whether_it_shifts_zooms_or_tilts() {
        for (zoom, tilt) in [(1.0, 0.0), (1.003, 0.0), (0.8, 0.0), (1.0, 0.05)] {
            let places = Affine2::from_scale_angle_translation(Vec2::splat(zoom), tilt, Vec2::new(-3.3, 1.6));
            let warped = same_as_its_plain_twin(|| Grid::mean_of(&[(&ramp(), places)]));
            for (at, &value) in warped.values.iter().enumerate() {
                let place = places.transform_point2(Vec2::new((at % 101) as f32, (at / 101) as f32));
                let is_near_an_edge =
                    place.min_element().abs() < 0.2 || (place - Vec2::new(100.0, 29.0)).abs().min_element() < 0.2;
                let expected = ramp().sample(place).map_or(0.0, |_| place.x + 3.0 * place.y);
                assert!(is_near_an_edge || (f32::from(value) - expected).abs() <= 1.0, "{value} at {place}");
            }
        }
    }

    #[test]
    fn halving_keeps_a_slope() {
        let half = same_as_its_plain_twin(|| ramp().halved());
        assert_eq!((half.width, half.at(10, 5)), (51, (20.5 + 3.0 * 10.5) as u8));
    }
}
