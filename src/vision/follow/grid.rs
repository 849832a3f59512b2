//! One channel of a picture, to be read between its pixels. A pixel's middle is at whole coordinates.

use crate::footage::picture::Plane;
use glam::Vec2;

#[derive(Clone, Default)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub values: Vec<u8>,
}

/// A place between four pixels.
#[derive(Clone, Copy)]
pub struct Spot {
    corner: usize,
    across: f32,
    down: f32,
}

impl Grid {
    pub fn from_fn(width: usize, height: usize, mut value: impl FnMut(usize, usize) -> u8) -> Self {
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            values.extend((0..width).map(|x| value(x, y)));
        }
        Self { width, height, values }
    }

    pub fn of(plane: Plane, [width, height]: [usize; 2]) -> Self {
        Self { width, height, values: Vec::from_iter((0..height).map(|y| plane.row(y, 0..width))).concat() }
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> u8 {
        self.values[y * self.width + x]
    }

    /// `None` outside the picture.
    #[inline]
    pub fn spot(&self, place: Vec2) -> Option<Spot> {
        let (x, y) = (place.x as i32, place.y as i32);
        (place.x >= 0.0 && place.y >= 0.0 && x < self.width as i32 - 1 && y < self.height as i32 - 1).then(|| Spot {
            corner: y as usize * self.width + x as usize,
            across: place.x - x as f32,
            down: place.y - y as f32,
        })
    }

    /// `spot` is of a grid of this size.
    #[inline]
    pub fn read(&self, Spot { corner, across, down }: Spot) -> f32 {
        let square = &self.values[corner..corner + self.width + 2];
        let row = |at: usize| f32::from(square[at]) + across * (f32::from(square[at + 1]) - f32::from(square[at]));
        row(0) + down * (row(self.width) - row(0))
    }

    #[inline]
    pub fn sample(&self, place: Vec2) -> Option<f32> {
        Some(self.read(self.spot(place)?))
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
            values.extend(
                sums.windows(4).step_by(2).map(|four| ((four[0] + 3 * (four[1] + four[2]) + four[3] + 32) / 64) as u8),
            );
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
