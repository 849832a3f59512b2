//! A rectangle of pixels, in the picture as a player shows it.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u32; 4]", into = "[u32; 4]")]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Region {
    pub fn right(self) -> u32 {
        self.x.saturating_add(self.width)
    }

    pub fn bottom(self) -> u32 {
        self.y.saturating_add(self.height)
    }

    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn centre(self) -> [u32; 2] {
        [self.x + self.width / 2, self.y + self.height / 2]
    }

    /// Exactly, so it may lie between pixels.
    pub fn middle(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into()) + DVec2::new(self.width.into(), self.height.into()) / 2.0
    }

    pub fn whole([width, height]: [u32; 2]) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// The least whole number that its sides must be divided by to leave at most so many `pixels`.
    pub fn scale_within(self, pixels: u32) -> u32 {
        let fits = |scale: &u32| self.width.div_ceil(*scale) * self.height.div_ceil(*scale) <= pixels;
        (1..).find(fits).unwrap_or(1)
    }

    /// The pixels that show it, where `area` round it is cut out at one for every `scale` each way.
    pub fn within(self, area: Self, scale: u32) -> Self {
        let (right, bottom) = ((self.right() - area.x).div_ceil(scale), (self.bottom() - area.y).div_ceil(scale));
        Self::between((self.x - area.x) / scale, (self.y - area.y) / scale, right, bottom)
    }

    /// The other way round: the part of `area` that these pixels show.
    pub fn out_of(self, area: Self, scale: u32) -> Self {
        let [x, y, width, height] = <[u32; 4]>::from(self).map(|pixels| pixels * scale);
        area.overlap([area.x + x, area.y + y, width, height].into()).unwrap_or(area)
    }

    fn between(x: u32, y: u32, right: u32, bottom: u32) -> Self {
        Self { x, y, width: right.saturating_sub(x), height: bottom.saturating_sub(y) }
    }

    pub fn contains(self, other: Self) -> bool {
        self.hull(other) == self
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let shared = Self::between(x, y, self.right().min(other.right()), self.bottom().min(other.bottom()));
        (shared.area() > 0).then_some(shared)
    }

    pub fn hull(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::between(x, y, self.right().max(other.right()), self.bottom().max(other.bottom()))
    }

    /// The pixels in both, as a share of those in a box round both. 1 where they are the same.
    pub fn coincidence(self, other: Self) -> f64 {
        self.overlap(other).map_or(0.0, |both| both.area() as f64 / self.hull(other).area() as f64)
    }

    /// Larger by a pixel where it starts on an odd one, since colours go by pairs of pixels.
    pub fn on_even_pixels(self) -> Self {
        Self::between(self.x & !1, self.y & !1, self.right(), self.bottom())
    }

    /// Larger by `margin` on every side, as far as a picture of `size` goes.
    pub fn padded(self, margin: u32, [width, height]: [u32; 2]) -> Self {
        let (x, y) = (self.x.saturating_sub(margin), self.y.saturating_sub(margin));
        Self::between(
            x,
            y,
            self.right().saturating_add(margin).min(width),
            self.bottom().saturating_add(margin).min(height),
        )
    }
}

impl From<[u32; 4]> for Region {
    fn from([x, y, width, height]: [u32; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Region> for [u32; 4] {
    fn from(region: Region) -> Self {
        [region.x, region.y, region.width, region.height]
    }
}

/// As `--region` takes it.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{},{}", self.x, self.y, self.width, self.height)
    }
}
