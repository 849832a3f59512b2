//! A subject cut out of one picture, upright and at the size that the scene began with, and how far two such differ.

use super::blobs::Extent;
use super::camera::Movement;
use super::grid::{Grid, in_half};
use crate::footage::picture::Planar;
use glam::{Vec2, Vec4};

/// The side of a cell, in pixels of the ground.
const CELL: f32 = 1.5;
/// Of a larger subject, only the middle is cut out.
const MOST_CELLS: f32 = 80.0;
/// Round a subject's box, in pixels of the ground.
const MARGIN: f32 = 6.0;
/// No cell costs more than a difference of this many levels, so that what covers a part counts against every pose alike.
const CAP: f32 = 48.0;
/// A difference of this many levels is an encoder's doing.
const GRAIN: f32 = 5.0;
/// Shifts are tried in steps of so many cells, then of half as many, down to the last.
pub const STRIDES: [f32; 5] = [2.0, 1.0, 0.5, 0.25, 0.125];

/// What is cut from: a picture, with its foreground at half size.
pub struct Separated<'a> {
    pub luma: &'a Grid,
    pub colours: &'a [Grid],
    pub foreground: &'a Grid,
    pub camera: Movement,
}

#[derive(Clone)]
pub struct Cutout {
    /// Luma, two colours, and how surely it is not ground.
    cells: Vec<[u8; 4]>,
    width: usize,
    /// Where the first cell lies on the ground, in cells.
    origin: Vec2,
    /// The middle of the foreground, in cells from the first.
    centroid: Vec2,
    /// How much foreground there is, in cells.
    mass: f32,
    /// The subject keeps its place on the ground.
    pub stands: bool,
    /// Cells that lie outside the picture, and count for nothing.
    unknown: Vec<usize>,
}

impl Cutout {
    /// `extent` is on the ground.
    pub fn of(source: &Separated, extent: Extent) -> Self {
        let size = ((extent.size() + 2.0 * MARGIN) / CELL).ceil().min(Vec2::splat(MOST_CELLS));
        let origin = (extent.middle() / CELL - size / 2.0).round();
        let (width, reach) = (size.x as usize, 0.4 * CELL * source.camera.zoom());
        let (mut moment, mut mass) = (size * 0.5, 1.0);
        let cell = |nth: usize| {
            let own = Vec2::new((nth % width) as f32, (nth / width) as f32);
            let place = source.camera.places.transform_point2((origin + own) * CELL);
            let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
            let luma =
                corners.iter().map(|corner| source.luma.sample(place + *corner * reach)).sum::<Option<f32>>()? / 4.0;
            let [u, v, weight] =
                [&source.colours[0], &source.colours[1], source.foreground].map(|grid| grid.sample(in_half(place)));
            (moment, mass) = (moment + own * weight?, mass + weight?);
            Some([luma / source.camera.gain, u?, v?, weight?].map(|value| (value + 0.5) as u8))
        };
        let cells: Vec<Option<[u8; 4]>> = (0..width * size.y as usize).map(cell).collect();
        let unknown = (0..cells.len()).filter(|&cell| cells[cell].is_none()).collect();
        let cells = cells.into_iter().map(|cell| cell.unwrap_or([16, 128, 128, 0])).collect();
        Self { cells, width, origin, centroid: moment / mass, mass: mass / 255.0, stands: false, unknown }
    }

    fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub fn picture(&self) -> Planar {
        let (width, height) = (self.width, self.height());
        let colour = |channel: usize| {
            (0..height)
                .step_by(2)
                .flat_map(move |y| (0..width).step_by(2).map(move |x| self.cells[y * width + x][channel]))
        };
        let bytes = self.cells.iter().map(|cell| cell[0]).chain(colour(1)).chain(colour(2)).collect();
        Planar { size: [width as u32, height as u32], bytes }
    }

    /// In cells, as are its corner and its middle on the ground.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height() as f32)
    }

    pub fn corner(&self) -> Vec2 {
        self.origin
    }

    pub fn middle(&self) -> Vec2 {
        self.origin + self.size() / 2.0
    }

    /// What it shows at a place that is counted in cells from its corner.
    #[inline(always)]
    pub fn between(&self, place: Vec2) -> Option<Vec4> {
        let (x, y) = (place.x as i32, place.y as i32);
        (place.x >= 0.0 && place.y >= 0.0 && x + 1 < self.width as i32).then_some(())?;
        let corner = y as usize * self.width + x as usize;
        let (square, part) = (self.cells.get(corner..corner + self.width + 2)?, place - Vec2::new(x as f32, y as f32));
        let cell = |ahead: usize| {
            let [luma, u, v, weight] = square[ahead];
            Vec4::new(luma.into(), u.into(), v.into(), weight.into())
        };
        Some(cell(0).lerp(cell(1), part.x).lerp(cell(self.width).lerp(cell(self.width + 1), part.x), part.y))
    }

    /// Each cell as luma, colours and weight. A weight far below zero spreads to whatever is blended with it.
    fn values(&self) -> Vec<Vec4> {
        let mut values = Vec::from_iter(self.cells.iter().map(|cell| Vec4::from(cell.map(f32::from))));
        self.unknown.iter().for_each(|&cell| values[cell].w = -1000.0);
        values
    }

    /// Where its subject's middle seems to be. One that stands shows as foreground only where it moves.
    pub fn rough_middle(&self) -> Vec2 {
        if self.stands { self.size() / 2.0 } else { self.centroid }
    }

    /// What no shift of the one onto the other explains.
    pub fn distance(&self, other: &Self) -> f32 {
        let [ours, theirs] = [self, other].map(Self::values);
        // It either stayed where it was on the ground, or took its foreground with it.
        let guesses = [self.origin - other.origin, (other.centroid - self.centroid).round()];
        let (guesses, strides) =
            if self.stands && other.stands { (&guesses[..1], &STRIDES[2..]) } else { (&guesses[..], &STRIDES[..]) };
        cheapest_shift(guesses, strides, |shift| self.cost(&ours, other, &theirs, shift)).0
    }

    fn cost(&self, ours: &[Vec4], other: &Self, theirs: &[Vec4], shift: Vec2) -> f32 {
        // Round a subject that stands, the ground is the same each time, so every cell can be trusted.
        let stands = self.stands && other.stands;
        let (mut total, mut matched) = (0.0, 0.0);
        self.lay_on(ours, other, theirs, shift, |own, seen| {
            let weight = if own.w.min(seen.w) < 0.0 {
                0.0
            } else if stands {
                255.0
            } else {
                own.w.max(seen.w)
            };
            total += ((own - seen).truncate().length_squared() - GRAIN * GRAIN).clamp(0.0, CAP * CAP) * weight;
            matched += own.w.max(0.0) + seen.w.max(0.0);
        });
        // Foreground that has no counterpart at all costs as much as any can.
        let hidden = (self.unknown.len() + 2 * other.unknown.len()) as f32;
        let unmatched = if stands { 0.0 } else { (self.mass + other.mass - hidden - matched / 255.0).max(0.0) };
        total / 255.0 + CAP * CAP * unmatched / 2.0
    }

    /// Visits each of our cells with what the other shows `shift` further on.
    #[inline]
    fn lay_on(&self, ours: &[Vec4], other: &Self, theirs: &[Vec4], shift: Vec2, mut visit: impl FnMut(Vec4, Vec4)) {
        let (whole, part) = (shift.floor(), shift - shift.floor());
        let shared = |by: f32, own: usize, others: usize| {
            (-by).max(0.0) as usize..(others as f32 - 1.0 - by).clamp(0.0, own as f32) as usize
        };
        let columns = shared(whole.x, self.width, other.width);
        for y in shared(whole.y, self.height(), other.height()).filter(|_| !columns.is_empty()) {
            let start = (y as f32 + whole.y) as usize * other.width + (columns.start as f32 + whole.x) as usize;
            let [upper, lower] = [start, start + other.width].map(|start| &theirs[start..=start + columns.len()]);
            let (mut left, first) = (upper[0].lerp(lower[0], part.y), y * self.width + columns.start);
            for ((&own, &upper), &lower) in ours[first..].iter().zip(&upper[1..]).zip(&lower[1..]) {
                let right = upper.lerp(lower, part.y);
                visit(own, std::mem::replace(&mut left, right).lerp(right, part.x));
            }
        }
    }
}

/// Goes downhill from the best of `guesses`, and gives the cost and the shift that it ends at.
pub fn cheapest_shift(guesses: &[Vec2], strides: &[f32], cost: impl Fn(Vec2) -> f32) -> (f32, Vec2) {
    const MOST_STEPS: usize = 4;
    let cheaper =
        |best: (f32, Vec2), shift: Vec2| Some((cost(shift), shift)).filter(|tried| tried.0 < best.0).unwrap_or(best);
    let mut best = guesses.iter().copied().fold((f32::INFINITY, Vec2::ZERO), cheaper);
    for stride in strides {
        for _ in 0..MOST_STEPS {
            let from = best.1;
            best = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
                .iter()
                .map(|way| from + *way * *stride)
                .fold(best, cheaper);
            if best.1 == from {
                break;
            }
        }
    }
    best
}
