//! A monster of our own: a slime with a sprout on its head.

use super::field::Action;
use super::sprite_files;
use image::{Rgba, RgbaImage};
use std::f64::consts::TAU;

pub const SIZE: [u32; 2] = [44, 44];
/// Four of it breathing, and two of it hopping.
pub const POSES: usize = 6;

/// `facing` is from -1 for left to 1 for right.
pub fn draw(pose: usize, facing: f64) -> RgbaImage {
    let turn = TAU * pose as f64 / 4.0;
    let (stretch, sway) = match pose {
        4 => (4.0, -7.0),
        5 => (-4.0, 7.0),
        _ => (2.0 * turn.sin(), 4.0 * turn.cos()),
    };
    let (across, down) = (16.0 - stretch, 12.5 + stretch);
    RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| {
        // From the middle of the body, which rests on the bottom row.
        let (x, y) = (f64::from(x) - 21.5, f64::from(y) - (43.0 - down));
        let within = |dx: f64, dy: f64, wide: f64, high: f64| ((x - dx) / wide).hypot((y - dy) / high) < 1.0;
        let eye = |side: f64, size: f64, up: f64| within(6.0 * facing + 5.0 * side, -1.0 - up, size, 1.5 * size);
        let stalk = (-down - 7.0..-down + 1.0).contains(&y) && (x - sway * (-down - y) / 7.0).abs() < 1.0;
        let shade = 1.0 - 0.3 * (y / down + 0.4 * x / across);
        Rgba(match () {
            () if within(sway + 2.0, -down - 7.0, 4.0, 2.5) => [170, 235, 90, 255],
            () if stalk => [30, 60, 25, 255],
            () if eye(-1.0, 0.9, 1.0) || eye(1.0, 0.9, 1.0) || within(-7.0, -0.6 * down, 3.0, 1.8) => {
                [250, 250, 255, 255]
            }
            () if eye(-1.0, 2.2, 0.0) || eye(1.0, 2.2, 0.0) || within(6.0 * facing, 5.0, 3.0, 1.1) => [20, 25, 60, 255],
            () if within(0.0, 0.0, across - 1.3, down - 1.3) => {
                [(90.0 * shade) as u8, (160.0 * shade) as u8, (235.0 * shade) as u8, 255]
            }
            () if within(0.0, 0.0, across, down) => [20, 40, 90, 255],
            () => [0; 4],
        })
    })
}

/// Every pose facing the viewer, then left, then right.
pub fn images() -> Vec<RgbaImage> {
    [0.0, -1.0, 1.0].into_iter().flat_map(|facing| (0..POSES).map(move |pose| draw(pose, facing))).collect()
}

pub const DELAY: f64 = 4.0;
pub const IDLE: &[usize] = &[0, 1, 2, 3];
/// It shares two pictures with the idle.
pub const WALK: &[usize] = &[0, 4, 2, 5];

/// Idle and walk in eight directions, at a delay of `DELAY`.
pub fn act(idle: &[usize], walk: &[usize]) -> Vec<u8> {
    let facing = |poses: &[usize]| {
        [0, 1, 1, 1, 0, 2, 2, 2].map(|view| (poses.iter().map(|pose| view * POSES + pose).collect(), DELAY))
    };
    sprite_files::act(&[facing(idle), facing(walk)].concat())
}

pub fn action(start: f64, poses: &[usize], view: usize, hold_ms: f64, speed: f64) -> Action {
    Action { start, frames: poses.iter().map(|pose| (view * POSES + pose, hold_ms)).collect(), speed }
}
