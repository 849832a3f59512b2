//! How the camera moved between two pictures: a shift, a zoom, a tilt and a change of brightness.
//!
//! This is Lucas and Kanade's alignment, from coarse to fine, with whatever moves by itself weighted away.

use super::grid::Grid;
use crate::base::median;
use glam::{Affine2, DMat4, DVec4, Mat2, Vec2};

/// The coarsest picture is no narrower than this, in pixels.
const COARSEST: usize = 40;
/// A shift of up to this many of its pixels from the one expected is found.
const REACH: i32 = 4;
/// About this many landmarks are matched at each size.
const LANDMARKS: usize = 1500;
const ROUNDS: usize = 6;
/// Tukey's: a difference of this many times the usual one has no weight at all.
const OUTLIER: f32 = 7.0;
/// No difference is taken to be usually smaller than this, in levels.
const LEAST_NOISE: f32 = 0.7;
/// In pixels: how near to where it was expected the camera must be for the finest size alone to be trusted.
const AS_EXPECTED: f32 = 1.0;
/// Two pictures that still differ by this share of their own contrast are not of one scene.
const CUT: f32 = 0.5;

/// A picture's luma, halved again and again. The first is already half the picture's size.
pub struct Pyramid(Vec<Grid>);

impl Pyramid {
    pub fn of(half: Grid) -> Self {
        let smaller = |grid: &Grid| {
            (grid.width.max(grid.height) >= 2 * COARSEST && grid.width.min(grid.height) >= 16).then(|| grid.halved())
        };
        Self(std::iter::successors(Some(half), smaller).collect())
    }
}

/// Takes a place in one picture to the same ground in another.
#[derive(Clone, Copy, Debug)]
pub struct Movement {
    pub places: Affine2,
    /// How many times as bright the other is.
    pub gain: f32,
}

impl Movement {
    pub const NONE: Self = Self { places: Affine2::IDENTITY, gain: 1.0 };

    pub fn then(self, next: Self) -> Self {
        Self { places: next.places * self.places, gain: self.gain * next.gain }
    }

    pub fn undone(self) -> Self {
        Self { places: self.places.inverse(), gain: 1.0 / self.gain }
    }

    pub fn zoom(self) -> f32 {
        self.places.matrix2.x_axis.length()
    }
}

struct Landmark {
    /// In the whole picture's pixels, as is `slope`.
    place: Vec2,
    value: f32,
    slope: Vec2,
}

/// A picture that later ones are aligned to.
pub struct Anchor {
    levels: Vec<Vec<Landmark>>,
    middle: Vec2,
}

fn scale(level: usize) -> f32 {
    (2 << level) as f32
}

impl Anchor {
    pub fn of(pyramid: &Pyramid) -> Self {
        let of_level = |(level, grid): (usize, &Grid)| {
            // The steepest pixel of each block, so that the whole ground has its say and not only the boldest sprite.
            let side = ((grid.values.len() / LANDMARKS) as f32).sqrt().ceil().max(1.0) as usize;
            let starts = |length: usize| (1..length.saturating_sub(side)).step_by(side);
            let steepest = |(left, top): (usize, usize)| {
                let block = (0..side * side).map(|nth| (left + nth % side, top + nth / side));
                let steepness = |&(x, y): &(usize, usize)| grid.slope(x, y).length_squared() as u32;
                let (x, y) = block.max_by_key(steepness).unwrap_or((left, top));
                let place = (Vec2::new(x as f32, y as f32) + 0.5) * scale(level) - 0.5;
                Landmark { place, value: grid.at(x, y).into(), slope: grid.slope(x, y) / scale(level) }
            };
            starts(grid.height).flat_map(|top| starts(grid.width).map(move |left| (left, top))).map(steepest).collect()
        };
        let half = &pyramid.0[0];
        Self {
            levels: pyramid.0.iter().enumerate().map(of_level).collect(),
            middle: Vec2::new(half.width as f32, half.height as f32),
        }
    }

    /// From this picture to `other`. `None` if they show different scenes.
    pub fn align(&self, other: &Pyramid, expected: Movement) -> Option<Movement> {
        let coarsest = self.levels.len() - 1;
        let shifts = (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| Vec2::new(x as f32, y as f32)));
        // A camera nearly always goes on as it went, and then the coarse sizes have nothing to add.
        let near = self.refined(other, expected, 0);
        if (near.places.translation - expected.places.translation).length() < AS_EXPECTED
            && self.misfit(other, near, 0) <= CUT / 3.0
        {
            return Some(near);
        }
        let mut movement = self.refined(other, expected, coarsest);
        if self.misfit(other, movement, 0) > CUT / 3.0 {
            let shifted = |shift: Vec2| Movement {
                places: Affine2::from_translation(shift * scale(coarsest)) * expected.places,
                ..expected
            };
            let tried = shifts.map(shifted).map(|movement| (self.misfit(other, movement, coarsest), movement));
            let searched = self.refined(other, tried.min_by(|a, b| a.0.total_cmp(&b.0))?.1, coarsest);
            // A ground that repeats matches elsewhere too, so the expected movement keeps the benefit of the doubt.
            if self.misfit(other, searched, 0) < 0.7 * self.misfit(other, movement, 0) {
                movement = searched;
            }
        }
        (self.misfit(other, movement, 0) <= CUT).then_some(movement)
    }

    /// Each landmark that is still in view, with what `other` shows there.
    fn matches<'a>(
        &'a self,
        other: &'a Pyramid,
        movement: Movement,
        level: usize,
    ) -> impl Iterator<Item = (&'a Landmark, f32)> {
        self.levels[level].iter().filter_map(move |landmark| {
            let place = (movement.places.transform_point2(landmark.place) + 0.5) / scale(level) - 0.5;
            Some((landmark, other.0[level].sample(place)? / movement.gain))
        })
    }

    /// The usual difference, as a share of the contrast.
    fn misfit(&self, other: &Pyramid, movement: Movement, level: usize) -> f32 {
        let landmarks = &self.levels[level];
        let differences = Vec::from_iter(
            self.matches(other, movement, level).map(|(landmark, seen)| f64::from((seen - landmark.value).abs())),
        );
        let mean = landmarks.iter().map(|landmark| landmark.value).sum::<f32>() / landmarks.len() as f32;
        let contrast =
            landmarks.iter().map(|landmark| (landmark.value - mean).abs()).sum::<f32>() / landmarks.len() as f32;
        let is_in_view = 3 * differences.len() >= landmarks.len();
        median(differences)
            .filter(|_| is_in_view)
            .map_or(f32::INFINITY, |usual| usual as f32 / (contrast + 4.0 * LEAST_NOISE))
    }

    fn refined(&self, other: &Pyramid, mut movement: Movement, from_level: usize) -> Movement {
        for level in (0..=from_level).rev() {
            for _ in 0..ROUNDS {
                let Some((next, moved)) = self.step(other, movement, level) else { break };
                movement = next;
                if moved < 0.01 * scale(level) {
                    break;
                }
            }
        }
        movement
    }

    /// One step of weighted least squares, and how far it moves the picture's edge.
    fn step(&self, other: &Pyramid, movement: Movement, level: usize) -> Option<(Movement, f32)> {
        let matches: Vec<(&Landmark, f32)> = self.matches(other, movement, level).collect();
        let difference = |&(landmark, seen): &(&Landmark, f32)| seen - landmark.value;
        let noise =
            (median(matches.iter().step_by(3).map(|each| difference(each).abs().into()))? as f32).max(LEAST_NOISE);
        // A little weight on standing still, for a picture with nothing to hold on to.
        let (mut normal, mut pull, mut light) = (DMat4::IDENTITY, DVec4::ZERO, [1.0, 1.0]);
        let radius = self.middle.length();
        for each @ &(landmark, seen) in &matches {
            let weight = (1.0 - (difference(each) / (OUTLIER * noise)).powi(2)).max(0.0).powi(2);
            light = [light[0] + weight * seen, light[1] + weight * landmark.value];
            // So that a few bold edges cannot outvote the ground.
            let weight = f64::from(weight / (1.0 + (landmark.slope.length() * scale(level) / (4.0 * noise)).powi(2)));
            let arm = (landmark.place - self.middle) / radius;
            let effect = glam::Vec4::new(
                landmark.slope.x,
                landmark.slope.y,
                landmark.slope.dot(arm),
                landmark.slope.dot(arm.perp()),
            )
            .as_dvec4();
            normal +=
                DMat4::from_cols(effect * effect.x, effect * effect.y, effect * effect.z, effect * effect.w) * weight;
            pull += effect * (weight * f64::from(difference(each)));
        }
        let step = (normal.inverse() * pull).as_vec4();
        let turn = Vec2::new(1.0 + step.z / radius, step.w / radius);
        let turn = Mat2::from_cols(turn, turn.perp());
        let undo = Affine2::from_mat2_translation(turn, self.middle - turn * self.middle + Vec2::new(step.x, step.y));
        let next = Movement { places: movement.places * undo.inverse(), gain: movement.gain * light[0] / light[1] };
        (next.places.is_finite() && next.gain.is_normal()).then_some((next, step.length()))
    }
}
