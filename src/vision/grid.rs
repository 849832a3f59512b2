//! One channel of a picture, to be read between its pixels. A pixel's middle is at whole coordinates.

use crate::base::simd::vectorised;
use crate::footage::picture::{Planar, Plane};
use glam::Vec2;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u8>,
}

/// A picture at half size: its luma, blurred so that it can be shifted by a fraction of a pixel, and its two colours.
pub type View = [Grid; 3];

pub fn view(picture: &Planar) -> View {
    let ([luma, u, v], [width, height]) = (picture.picture().planes, picture.size.map(|side| side as usize));
    let colour =
        |plane: Plane| Grid { width: width.div_ceil(2), height: height.div_ceil(2), values: plane.data.to_vec() };
    [
        vectorised(
            #[inline(always)]
            || halved(luma.data, width, height),
        ),
        colour(u),
        colour(v),
    ]
}

#[inline(always)]
fn halved(source: &[u8], whole_width: usize, whole_height: usize) -> Grid {
    let (width, height) = (whole_width.div_ceil(2), whole_height.div_ceil(2));
    let (mut values, mut sums) = (vec![0; width * height], vec![0u16; 2 * width + 2]);
    for (y, halved) in values.chunks_mut(width).enumerate() {
        let row =
            |nth: usize| &source[(2 * y + nth).saturating_sub(1).min(whole_height - 1) * whole_width..][..whole_width];
        for ((sum, (&a, &b)), (&c, &d)) in
            sums[1..].iter_mut().zip(row(0).iter().zip(row(1))).zip(row(2).iter().zip(row(3)))
        {
            *sum = u16::from(a) + 3 * (u16::from(b) + u16::from(c)) + u16::from(d);
        }
        let (first, last) = (sums[1], sums[whole_width]);
        sums[0] = first;
        sums[whole_width + 1..].fill(last);
        let pairs = sums.as_chunks::<2>().0;
        for (value, (&[a, b], &[c, d])) in halved.iter_mut().zip(pairs.iter().zip(&pairs[1..])) {
            *value = ((a + 3 * (b + c) + d + 32) / 64) as u8;
        }
    }
    Grid { width, height, values }
}

impl Grid {
    pub fn blank_like(&self) -> Self {
        Self { values: vec![0; self.values.len()], ..*self }
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u8] {
        &self.values[y * self.width..][..self.width]
    }

    /// The mean of each whole square of so many pixels a `side`.
    pub fn reduced(&self, side: usize) -> Self {
        let (width, height, mut values) = (self.width / side, self.height / side, Vec::new());
        for y in 0..height {
            let mut sums = vec![0u16; self.width];
            (0..side).for_each(|row| {
                sums.iter_mut().zip(self.row(y * side + row)).for_each(|(sum, &level)| *sum += u16::from(level))
            });
            values.extend(
                sums.chunks_exact(side)
                    .map(|cell| ((usize::from(cell.iter().sum::<u16>()) + side * side / 2) / (side * side)) as u8),
            );
        }
        Self { width, height, values }
    }

    pub fn plane(&self) -> Plane<'_> {
        Plane { data: &self.values, stride: self.width }
    }

    /// Fills `row` with what lies from `start` on to the right. Returns the part of it that is within this grid.
    #[inline(always)]
    pub fn read_row(&self, start: Vec2, row: &mut [u8]) -> Range<usize> {
        // In sixteenths of a pixel, so that the weights fit a byte.
        let [across, down] = (start * 16.0 + 0.5).floor().as_ivec2().to_array();
        let (left, top, across, down) = (across >> 4, down >> 4, (across & 15) as u16, (down & 15) as u16);
        let (right, below) = (usize::from(across > 0), usize::from(down > 0));
        let [from, to] = [-left, (self.width - right) as i32 - left].map(|end| end.clamp(0, row.len() as i32) as usize);
        if from >= to || top < 0 || top as usize + below >= self.height {
            return 0..0;
        }
        let square = &self.values[top as usize * self.width + (left + from as i32) as usize..];
        let [a, b, c, d] =
            [0, right, below * self.width, below * self.width + right].map(|ahead| &square[ahead..][..to - from]);
        let mix = |left: u8, right: u8| u16::from(left) * (16 - across) + u16::from(right) * across;
        for (at, value) in row[from..to].iter_mut().enumerate() {
            *value = ((mix(a[at], b[at]) * (16 - down) + mix(c[at], d[at]) * down + 128) >> 8) as u8;
        }
        from..to
    }
}

/// What a `plane` of `size` shows at each of `cells`, which lie `step` apart from `first`. Past its edge, the edge goes on.
///
/// A quadratic B-spline blurs about as much between pixels as on them, so a shift by a fraction changes nothing else.
pub fn resampled(plane: Plane, size: [usize; 2], first: Vec2, step: f32, cells: [usize; 2], out: &mut Vec<f32>) {
    let taps = |axis: usize, cell: usize| {
        let place = first[axis] + cell as f32 * step;
        let nearest = (place + 0.5).floor();
        let past = place - nearest;
        let at = [-1.0, 0.0, 1.0].map(|off| (nearest + off).clamp(0.0, size[axis] as f32 - 1.0) as usize);
        (at, [0.5 * (0.5 - past).powi(2), 0.75 - past * past, 0.5 * (0.5 + past).powi(2)])
    };
    let columns = Vec::from_iter((0..cells[0]).map(|x| taps(0, x)));
    let (left, right) = (columns[0].0[0], columns[cells[0] - 1].0[2] + 1);
    let mut line = vec![0.0; size[0]];
    for y in 0..cells[1] {
        let (rows, weights) = taps(1, y);
        let [a, b, c] = rows.map(|row| plane.row(row, left..right));
        for (value, ((&a, &b), &c)) in line[left..].iter_mut().zip(a.iter().zip(b).zip(c)) {
            *value = weights[0] * f32::from(a) + weights[1] * f32::from(b) + weights[2] * f32::from(c);
        }
        out.extend(
            columns
                .iter()
                .map(|(at, weights)| weights[0] * line[at[0]] + weights[1] * line[at[1]] + weights[2] * line[at[2]]),
        );
    }
}

/// The sets of cells, of a grid of so many `columns`, that `belong` and that touch across a gap of at most `reach`.
pub fn connected(belongs: &[bool], columns: usize, reach: usize) -> Vec<Vec<usize>> {
    let mut is_free = belongs.to_vec();
    let mut sets = Vec::new();
    for seed in 0..belongs.len() {
        if std::mem::take(&mut is_free[seed]) {
            sets.push(flooded(seed, [columns, belongs.len() / columns], reach, |cell| {
                std::mem::take(&mut is_free[cell])
            }));
        }
    }
    sets
}

/// `seed`, and all that can be reached from it through cells that `admit` takes. That must take no cell twice.
pub fn flooded(seed: usize, size: [usize; 2], reach: usize, mut admit: impl FnMut(usize) -> bool) -> Vec<usize> {
    let (mut set, mut reached) = (vec![seed], 0);
    while let Some(&member) = set.get(reached) {
        set.extend(around(member, size, reach).filter(|&cell| admit(cell)));
        reached += 1;
    }
    set
}

/// The cells within `reach` of `cell`, itself among them.
pub fn around(cell: usize, [columns, rows]: [usize; 2], reach: usize) -> impl Iterator<Item = usize> {
    let near = move |at: usize, count: usize| at.saturating_sub(reach)..(at + reach + 1).min(count);
    near(cell / columns, rows).flat_map(move |y| near(cell % columns, columns).map(move |x| y * columns + x))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_is_the_same_with_vector_instructions_and_without() {
        let bytes = Vec::from_iter((0..37 * 21 + 2 * 19 * 11u32).map(|nth| (nth * nth % 251) as u8));
        assert_eq!(view(&Planar { size: [37, 21], bytes: bytes.clone() })[0], halved(&bytes, 37, 21));
    }

    #[test]
    fn a_ramp_is_read_between_its_pixels_and_not_past_its_edge() {
        let ramp = Grid { width: 4, height: 2, values: vec![0, 40, 80, 120, 100, 140, 180, 220] };
        let mut row = [0; 5];
        let within = ramp.read_row(Vec2::new(-0.75, 0.5), &mut row);
        assert_eq!((within.clone(), &row[within]), (1..4, &[60, 100, 140][..]));
    }
}
