//! The pictures that test clips are made of.

use super::random::Random;
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use std::f64::consts::TAU;

const CLEAR: Rgba<u8> = Rgba([0; 4]);

#[derive(Clone, Copy, Debug)]
pub enum Look {
    /// A round creature with a badge, swinging a lantern about itself.
    Creature,
    /// A board of 16 lamps, for loops of hundreds of poses.
    Lamps,
    /// A dark pool whose ripples are a few levels deep.
    Faint,
    /// A disc that changes hue at one luma.
    Hue,
    /// Fully lit on odd poses, and absent on even ones.
    Blink,
    /// Waves that cover the whole sprite.
    Floor,
}

impl Look {
    pub fn draw(self, [width, height]: [u32; 2], pose: usize, poses: usize) -> RgbaImage {
        let turn = TAU * pose as f64 / poses as f64;
        // An odd multiplier gives each pose its own sixteen bits, far from its neighbours'.
        let lit = |lamp: u32| ((pose as u32 + 1).wrapping_mul(40_503) >> lamp) & 1 == 1;
        RgbaImage::from_fn(width, height, |x, y| {
            let (u, v) = ((f64::from(x) + 0.5) / f64::from(width), (f64::from(y) + 0.5) / f64::from(height));
            let within = |radius: f64, du: f64, dv: f64| (u - 0.5 - du).hypot(v - 0.5 - dv) < radius;
            let cell = |across: f64| (u * across) as u32 % 4 + 4 * ((v * across) as u32 % 4);
            let wave = (f64::from(x) * 0.35 + 2.0 * (f64::from(y) * 0.2).sin() + turn).sin();
            match self {
                Self::Creature if within(0.14, 0.34 * turn.cos(), 0.34 * turn.sin()) => solid([250.0, 215.0, 70.0]),
                Self::Creature if within(0.18, 0.0, 0.0) && lit(cell(8.0)) => solid([245.0, 240.0, 235.0]),
                Self::Creature if within(0.3, 0.0, 0.0) => solid([190.0, 60.0 + 60.0 * v, 110.0]),
                Self::Lamps => solid(if lit(cell(4.0)) { [240.0, 220.0, 120.0] } else { [40.0, 40.0, 70.0] }),
                Self::Faint => solid([30.0, 42.0, 60.0].map(|level| level + 7.0 * wave)),
                Self::Hue if within(0.45, 0.0, 0.0) => {
                    let (blue, red) = (45.0 * turn.cos(), 45.0 * turn.sin());
                    solid([128.0 + 1.402 * red, 128.0 - 0.344 * blue - 0.714 * red, 128.0 + 1.772 * blue])
                }
                Self::Blink if pose % 2 == 1 => solid([255.0, 240.0, 200.0]),
                Self::Floor => solid([40.0 + 20.0 * wave, 110.0 + 45.0 * wave, 150.0 + 45.0 * wave]),
                _ => CLEAR,
            }
        })
    }
}

fn solid([red, green, blue]: [f64; 3]) -> Rgba<u8> {
    Rgba([red.round() as u8, green.round() as u8, blue.round() as u8, 255])
}

/// Grass with broad patches and fine specks, which an encoder cannot keep exactly.
pub fn ground([width, height]: [u32; 2]) -> RgbImage {
    let mut random = Random::new(7);
    let specks: Vec<f64> = (0..251 * 241).map(|_| random.between(-12.0, 12.0)).collect();
    RgbImage::from_fn(width, height, |x, y| {
        let (u, v) = (f64::from(x), f64::from(y));
        let patches = 14.0 * (u * 0.11 + 1.7 * (v * 0.05).sin()).sin() + 10.0 * (v * 0.13 + u * 0.023).cos();
        let speck = specks[(x / 2 % 251 + 251 * (y / 2 % 241)) as usize];
        Rgb([72.0, 108.0, 62.0].map(|level: f64| (level + patches + speck) as u8))
    })
}

pub fn cursor() -> RgbaImage {
    RgbaImage::from_fn(9, 13, |x, y| match (3 * x).cmp(&(2 * y)) {
        std::cmp::Ordering::Less if x > 0 && y < 12 => solid([255.0; 3]),
        std::cmp::Ordering::Greater => CLEAR,
        _ => solid([0.0; 3]),
    })
}
