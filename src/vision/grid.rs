//! One channel of a picture, to be read between its pixels. A pixel's middle is at whole coordinates.

use crate::base::Region;
use crate::base::simd::{mapped, run, vectorised};
use crate::footage::picture::{Planar, Plane};
use glam::Vec2;
use std::ops::{Deref, Range};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grid<Values = Vec<u8>> {
    pub width: usize,
    pub height: usize,
    pub values: Values,
}

/// A picture at half size: its luma, blurred so that it can be shifted by a fraction of a pixel, and its two colours.
pub type View<'a> = [Grid<&'a [u8]>; 3];

/// The luma of its view.
pub fn luma(picture: &Planar) -> Grid {
    let [width, height] = picture.size.map(|side| side as usize);
    vectorised(
        #[inline(always)]
        || halved(picture.picture().planes[0].data, width, height),
    )
}

/// The colours are of that size already.
pub fn view<'a>(luma: &'a Grid, picture: &'a Planar) -> View<'a> {
    let [_, blue, red] = picture.picture().planes;
    [&luma.values, blue.data, red.data].map(|values| Grid { width: luma.width, height: luma.height, values })
}

#[inline(always)]
fn halved(source: &[u8], whole_width: usize, whole_height: usize) -> Grid {
    let (width, height) = (whole_width.div_ceil(2), whole_height.div_ceil(2));
    let (mut values, mut sums) = (vec![0; width * height], vec![0u16; 2 * width + 2]);
    for (y, halved) in values.chunks_mut(width).enumerate() {
        let row =
            |nth: usize| &source[(2 * y + nth).saturating_sub(1).min(whole_height - 1) * whole_width..][..whole_width];
        mapped::<16, _, _, _>(&mut sums[1..=whole_width], [row(0), row(1), row(2), row(3)], |[a, b, c, d]| {
            u16::from(a) + 3 * (u16::from(b) + u16::from(c)) + u16::from(d)
        });
        let (first, last) = (sums[1], sums[whole_width]);
        sums[0] = first;
        sums[whole_width + 1..].fill(last);
        let pairs = sums.as_chunks::<2>().0;
        mapped::<16, _, _, _>(halved, [pairs, &pairs[1..]], |[[a, b], [c, d]]| ((a + 3 * (b + c) + d + 32) / 64) as u8);
    }
    Grid { width, height, values }
}

/// A pixel, and how far past it a place lies. Sixteenths let a mix of four levels fit 16 bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sixteenths {
    pub left: i32,
    pub top: i32,
    pub across: u16,
    pub down: u16,
}

impl Sixteenths {
    #[inline(always)]
    pub fn new(place: Vec2) -> Self {
        let (x, y) = ((place.x * 16.0 + 0.5).floor() as i32, (place.y * 16.0 + 0.5).floor() as i32);
        Self { left: x >> 4, top: y >> 4, across: (x & 15) as u16, down: (y & 15) as u16 }
    }

    /// From the levels of some pixels, those to their right, and the two below those.
    #[inline(always)]
    fn mix<const LENGTH: usize>(self, [mut a, b, c, d]: [[u8; LENGTH]; 4]) -> [u8; LENGTH] {
        for at in 0..LENGTH {
            let upper = u16::from(a[at]) * (16 - self.across) + u16::from(b[at]) * self.across;
            let lower = u16::from(c[at]) * (16 - self.across) + u16::from(d[at]) * self.across;
            a[at] = ((upper * (16 - self.down) + lower * self.down + 128) >> 8) as u8;
        }
        a
    }

    /// `from` gives the levels of some pixels, or of those so many to the right of them and below.
    #[inline(always)]
    pub fn between<const LENGTH: usize>(self, from: impl Fn([usize; 2]) -> [u8; LENGTH]) -> [u8; LENGTH] {
        let right = usize::from(self.across > 0);
        let (own, beside) = (from([0, 0]), from([right, 0]));
        match self.down {
            // Most grounds go only sideways, and that is half the work.
            0 => Self { down: 0, ..self }.mix([own, beside, own, beside]),
            _ => self.mix([own, beside, from([0, 1]), from([right, 1])]),
        }
    }

    /// The pixels of row `y` that are still within `grid` when they are shifted by this.
    #[inline(always)]
    pub fn within(self, grid: Grid<&[u8]>, y: usize) -> Range<usize> {
        let (top, column) = (y as i32 + self.top, |x: i32| x.clamp(0, grid.width as i32) as usize);
        let columns = column(-self.left)..column(grid.width as i32 - i32::from(self.across > 0) - self.left);
        if top >= 0 && top + i32::from(self.down > 0) < grid.height as i32 && !columns.is_empty() {
            columns
        } else {
            0..0
        }
    }

    /// So many pixels from `[x, y]` on to the right, shifted by this. They must be within `grid`.
    #[inline(always)]
    pub fn read<const LENGTH: usize>(self, grid: Grid<&[u8]>, [x, y]: [usize; 2]) -> [u8; LENGTH] {
        let at = (y as i32 + self.top) as usize * grid.width + (x as i32 + self.left) as usize;
        self.between(
            #[inline(always)]
            |[right, below]| run(grid.values, at + below * grid.width + right),
        )
    }
}

impl<Values: Deref<Target = [u8]>> Grid<Values> {
    pub fn borrowed(&self) -> Grid<&[u8]> {
        Grid { width: self.width, height: self.height, values: &self.values }
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> &[u8] {
        &self.values[y * self.width..][..self.width]
    }

    /// The mean of each whole square of so many pixels a `side`.
    pub fn reduced(&self, side: usize) -> Grid {
        let (width, height, mut values) = (self.width / side, self.height / side, Vec::new());
        if width * height > 0 {
            let area = Region::whole([width, height].map(|cells| (cells * side) as u32));
            vectorised(
                #[inline(always)]
                || self.plane().shrink(area, side, [width as u32, height as u32], &mut values),
            );
        }
        Grid { width, height, values }
    }

    pub fn plane(&self) -> Plane<'_> {
        Plane { data: &self.values, stride: self.width }
    }
}

/// Resampled levels. Its room is kept when it is cleared, since to allocate and zero that takes a third as long as to fill it.
#[derive(Default)]
pub struct Levels {
    room: Vec<f32>,
    filled: usize,
}

impl Levels {
    pub fn clear(&mut self) {
        self.filled = 0;
    }

    /// The place for so many more, and then some to `spare`.
    fn extend_by(&mut self, count: usize, spare: usize) -> &mut [f32] {
        let (start, end) = (self.filled, self.filled + count + spare);
        self.room.resize(self.room.len().max(end), 0.0);
        self.filled += count;
        &mut self.room[start..end]
    }
}

impl Deref for Levels {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.room[..self.filled]
    }
}

/// What a `plane` of `size` shows at each of `cells`, which lie `step` apart from `first`. Past its edge, the edge goes on.
///
/// A quadratic B-spline blurs about as much between pixels as on them, so a shift by a fraction changes nothing else.
pub fn resampled(plane: Plane, size: [usize; 2], first: Vec2, step: f32, cells: [usize; 2], out: &mut Levels) {
    let spline = |place: f32| {
        let nearest = (place + 0.5).floor();
        let past = place - nearest;
        (nearest as i32, [0.5 * (0.5 - past).powi(2), 0.75 - past * past, 0.5 * (0.5 + past).powi(2)])
    };
    if step == 1.0 {
        let ((left, across), (top, down)) = (spline(first.x), spline(first.y));
        return blurred(plane, size, [left - 1, top - 1], cells, [across, down], out);
    }
    let taps = |axis: usize, cell: usize| {
        let (middle, weights) = spline(first[axis] + cell as f32 * step);
        let at = |off: i32| nearest(middle.saturating_add(off), size[axis]);
        ([at(-1), at(0), at(1)], weights)
    };
    let columns = Vec::from_iter((0..cells[0]).map(|x| taps(0, x)));
    let (left, right) = (columns[0].0[0], columns[cells[0] - 1].0[2] + 1);
    let mut line = vec![0.0; size[0]];
    for (y, out) in out.extend_by(cells[0] * cells[1], 0).chunks_mut(cells[0]).enumerate() {
        let (rows, weights) = taps(1, y);
        let [a, b, c] = rows.map(|row| plane.row(row, left..right));
        for (value, ((&a, &b), &c)) in line[left..].iter_mut().zip(a.iter().zip(b).zip(c)) {
            *value = weights[0] * f32::from(a) + weights[1] * f32::from(b) + weights[2] * f32::from(c);
        }
        for (level, (at, weights)) in out.iter_mut().zip(&columns) {
            *level = weights[0] * line[at[0]] + weights[1] * line[at[1]] + weights[2] * line[at[2]];
        }
    }
}

/// The pixel of a `side` that stands for the one `at` a place which may lie past its edge.
#[inline(always)]
fn nearest(at: i32, side: usize) -> usize {
    at.clamp(0, side as i32 - 1) as usize
}

/// Of so many pixels from `first` on: how many lead up to those that show a `side`, and which of its own those are.
fn shown(first: i32, count: usize, side: usize) -> (usize, Range<usize>) {
    (nearest(-first, count), nearest(first, side)..nearest(first + count as i32 - 1, side) + 1)
}

/// So many `cells` of a `plane` of `size`, from a corner that may lie outside it. Past its edge, the edge goes on.
pub fn cut(plane: Plane, size: [usize; 2], [left, top]: [i32; 2], [width, height]: [usize; 2]) -> Grid {
    let ((lead, columns), mut values) = (shown(left, width, size[0]), Vec::with_capacity(width * height));
    for y in 0..height {
        let row = plane.row(nearest(top + y as i32, size[1]), columns.clone());
        if row.len() == width {
            values.extend_from_slice(row);
        } else {
            values.extend(std::iter::repeat_n(row[0], lead).chain(row.iter().copied()));
            values.resize((y + 1) * width, row[row.len() - 1]);
        }
    }
    Grid { width, height, values }
}

/// Appends so many cells, each a mix of three pixels across and three down, from a corner that may lie outside.
fn blurred(
    plane: Plane,
    size: [usize; 2],
    [left, top]: [i32; 2],
    [width, height]: [usize; 2],
    [across, down]: [[f32; 3]; 2],
    out: &mut Levels,
) {
    let stride = width + 2;
    let (lead, Range { start: from, end: to }) = shown(left, stride, size[0]);
    // The columns are mixed a row further on than their cells will lie, so nothing else need be allocated.
    let all = out.extend_by(width * height, 2 * height + stride);
    vectorised(
        #[inline(always)]
        move || {
            for (y, columns) in (top..).zip(all[stride..].chunks_exact_mut(stride)) {
                let row = |nth: i32| plane.row(nearest(y + nth, size[1]), from..to);
                let (before, rest) = columns.split_at_mut(lead);
                let (seen, after) = rest.split_at_mut(to - from);
                mapped::<16, _, _, _>(seen, [row(0), row(1), row(2)], move |[a, b, c]| {
                    down[0] * f32::from(a) + down[1] * f32::from(b) + down[2] * f32::from(c)
                });
                if seen.len() < stride {
                    before.fill(seen[0]);
                    after.fill(seen[seen.len() - 1]);
                }
            }
            for y in 0..height {
                let (cells, columns) = all.split_at_mut((y + 1) * stride);
                mapped::<8, _, _, _>(
                    &mut cells[y * width..][..width],
                    [columns, &columns[1..], &columns[2..]],
                    move |[a, b, c]| across[0] * a + across[1] * b + across[2] * c,
                );
            }
        },
    );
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
        for row in rows_around(member, size, reach) {
            set.extend(row.filter(|&cell| admit(cell)));
        }
        reached += 1;
    }
    set
}

/// The cells within `reach` of `cell`, itself among them.
pub fn around(cell: usize, size: [usize; 2], reach: usize) -> impl Iterator<Item = usize> {
    rows_around(cell, size, reach).flatten()
}

fn rows_around(cell: usize, [columns, rows]: [usize; 2], reach: usize) -> impl Iterator<Item = Range<usize>> {
    let near = move |at: usize, count: usize| at.saturating_sub(reach)..(at + reach + 1).min(count);
    let across = near(cell % columns, columns);
    near(cell / columns, rows).map(move |y| y * columns + across.start..y * columns + across.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_is_blurred_by_1_3_3_1_with_the_edge_going_on_whatever_its_size() {
        for size @ [width, height] in [[1, 1], [2, 3], [37, 21], [70, 6], [71, 5]] {
            let bytes = Vec::from_iter((0..Planar::byte_count(size)).map(|nth| (nth * nth % 251) as u8));
            let picture = Planar { size, bytes };
            let taps = |at: u32, side: u32| {
                (-1..)
                    .zip([1, 3, 3, 1])
                    .map(move |(off, weight): (i32, usize)| (nearest(2 * at as i32 + off, side as usize), weight))
            };
            let blurred = |cell: u32| {
                let (x, y) = (cell % width.div_ceil(2), cell / width.div_ceil(2));
                let row = |y: usize| {
                    taps(x, width)
                        .map(|(x, weight)| weight * usize::from(picture.bytes[y * width as usize + x]))
                        .sum::<usize>()
                };
                ((taps(y, height).map(|(y, weight)| weight * row(y)).sum::<usize>() + 32) / 64) as u8
            };
            let expected = Vec::from_iter((0..width.div_ceil(2) * height.div_ceil(2)).map(blurred));
            assert_eq!(crate::base::simd::same_as_its_plain_twin(|| luma(&picture)).values, expected, "at {size:?}");
        }
    }

    #[test]
    fn cells_one_pixel_apart_are_resampled_as_any_others_are_even_past_the_edge() {
        let grid: Grid = Grid { width: 9, height: 7, values: (0..63u32).map(|nth| (nth * nth % 251) as u8).collect() };
        for first in [Vec2::new(1.3, 0.8), Vec2::new(-2.4, 3.1), Vec2::new(6.6, -9.0), Vec2::new(-20.0, 30.0)] {
            let levels = |step: f32| {
                let mut levels = Levels::default();
                resampled(grid.plane(), [9, 7], first, step, [6, 5], &mut levels);
                levels.to_vec()
            };
            let (quick, plain) = (crate::base::simd::same_as_its_plain_twin(|| levels(1.0)), levels(1.0f32.next_up()));
            assert!(quick.len() == 30 && quick.iter().zip(plain).all(|(a, b)| (a - b).abs() < 0.01), "from {first}");
        }
    }

    #[test]
    fn a_ramp_is_read_between_its_pixels_and_not_past_its_edge() {
        let ramp = Grid { width: 4, height: 2, values: &[0, 40, 80, 120, 100, 140, 180, 220][..] };
        let shift = Sixteenths::new(Vec2::new(-0.75, 0.5));
        assert_eq!([0, 1].map(|y| shift.within(ramp, y)), [1..4, 0..0]);
        assert_eq!(shift.read(ramp, [1, 0]), [60, 100, 140]);
        assert_eq!(Sixteenths::new(Vec2::new(-0.75, 0.0)).read(ramp, [1, 1]), [110, 150, 190]);
    }
}
