//! Characters that idle and walk on a field, each on a clock of its own, under a camera that drifts.

use super::art;
use super::encode::film;
use image::{Rgb, RgbImage, RgbaImage};
use std::path::Path;

/// From `start`, in seconds, it plays `frames` round and round: each an image and how long it lasts, in ms.
#[derive(Clone)]
pub struct Action {
    pub start: f64,
    pub frames: Vec<(usize, f64)>,
    /// Pixels a second to the right.
    pub speed: f64,
}

#[derive(Clone)]
pub struct Actor {
    /// Its middle at the start.
    pub place: [f64; 2],
    /// In order, the first from before the start.
    pub actions: Vec<Action>,
}

#[derive(Clone)]
pub struct Field {
    pub size: [u32; 2],
    pub images: Vec<RgbaImage>,
    pub actors: Vec<Actor>,
    pub zoom: f64,
    pub tint: [f64; 3],
    /// Pixels a second.
    pub drift: [f64; 2],
    /// The columns of the screen that a post hides.
    pub post: std::ops::Range<u32>,
}

impl Actor {
    /// Its image, and how far it has walked.
    fn at(&self, seconds: f64) -> (usize, f64) {
        let begun = &self.actions[..self.actions.partition_point(|action| action.start <= seconds)];
        let ends = begun.iter().skip(1).map(|next| next.start).chain([seconds]);
        let walked = begun.iter().zip(ends).map(|(action, end)| action.speed * (end - action.start.max(0.0))).sum();
        let action = &begun[begun.len() - 1];
        let mut left = (1000.0 * (seconds - action.start)) % action.frames.iter().map(|frame| frame.1).sum::<f64>();
        let shown = action.frames.iter().find(|frame| {
            left -= frame.1;
            left < 0.0
        });
        (shown.unwrap().0, walked)
    }
}

impl Field {
    pub fn new(images: Vec<RgbaImage>, actors: Vec<Actor>) -> Self {
        Self { size: [256, 144], images, actors, zoom: 1.0, tint: [1.0; 3], drift: [4.3, 1.1], post: 0..0 }
    }

    pub fn film(&self, file: &Path, fps: f64, seconds: f64, options: &str) {
        const MARGIN: f64 = 200.0;
        let beyond = self.drift.map(|speed| MARGIN.max(speed * seconds + 2.0));
        let ground = art::ground([0, 1].map(|axis| self.size[axis] + (MARGIN + beyond[axis]) as u32));
        film(file, fps, seconds, options, |seconds| {
            let camera = self.drift.map(|speed| speed * seconds);
            let mut picture = view_of(&ground, camera.map(|moved| MARGIN + moved), self.size);
            for actor in &self.actors {
                let (image, walked) = actor.at(seconds);
                self.paint(
                    &mut picture,
                    &self.images[image],
                    [actor.place[0] + walked - camera[0], actor.place[1] - camera[1]],
                );
            }
            for (x, y) in self.post.clone().flat_map(|x| (0..self.size[1]).map(move |y| (x, y))) {
                picture[(x, y)] = Rgb([95, 70, 45]);
            }
            picture
        });
    }

    /// Each pixel is the mean of four points of the image.
    fn paint(&self, picture: &mut RgbImage, image: &RgbaImage, middle: [f64; 2]) {
        let half = [image.width(), image.height()].map(|side| f64::from(side) / 2.0);
        let span = |axis: usize| {
            (middle[axis] - half[axis] * self.zoom) as u32
                ..((middle[axis] + half[axis] * self.zoom) as u32 + 1).min(self.size[axis])
        };
        for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
            let under = picture[(x, y)].0.map(f64::from);
            let points = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].map(|within| {
                let [u, v] = [(0, x), (1, y)].map(|(axis, at)| {
                    ((f64::from(at) + within[axis] - middle[axis]) / self.zoom + half[axis]).floor() as i64 as u32
                });
                let drawn = image.get_pixel_checked(u, v).filter(|pixel| pixel[3] > 0);
                drawn.map_or(under, |pixel| [0, 1, 2].map(|channel| f64::from(pixel[channel]) * self.tint[channel]))
            });
            picture[(x, y)].0 =
                [0, 1, 2].map(|channel| (points.iter().map(|point| point[channel]).sum::<f64>() / 4.0) as u8);
        }
    }
}

/// The part of `ground` whose corner is at `corner`, between its pixels.
fn view_of(ground: &RgbImage, corner: [f64; 2], [width, height]: [u32; 2]) -> RgbImage {
    let [across, down] = corner.map(|at| at.fract() as f32);
    let row = |y: usize, x: usize| {
        &ground.as_raw()[3 * ((corner[1] as usize + y) * ground.width() as usize + corner[0] as usize + x)..]
    };
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let mut picture = RgbImage::new(width, height);
    for (y, levels) in picture.chunks_mut(3 * width as usize).enumerate() {
        let [upper, lower] =
            [y, y + 1].map(|y| row(y, 0).iter().zip(row(y, 1)).map(|(&a, &b)| mix(a.into(), b.into(), across)));
        levels.iter_mut().zip(upper.zip(lower)).for_each(|(level, (a, b))| *level = (mix(a, b, down) + 0.5) as u8);
    }
    picture
}
