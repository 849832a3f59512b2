//! A drawing reduced and smoothed as a canvas is, and how well it explains a place in one.
//!
//! The picture is taken to be the drawing, tinted, over a ground of one colour. Each cell gains what the drawing
//! explains and the bare ground does not, up to 1. So whatever covers a cell counts against every drawing alike, and two
//! drawings are told apart only where they differ.

use super::canvas::{Canvas, smooth};
use crate::base::simd::summed;
use crate::timing::art::Drawing;
use glam::{IVec2, Mat3, Vec2, Vec3, Vec3A, Vec4};

pub const LUMA: Vec3A = Vec3A::new(0.3, 0.59, 0.11);
/// An error of this many levels half refutes a cell. It is about what a video site does to a sprite's edges.
const TOLERANCE: f32 = 16.0;
/// Encoders keep colour so much worse than brightness.
const COLOUR_TRUST: f32 = 0.5;
/// Night and status effects darken a sprite to about the first of these.
pub const TINTS: [f32; 2] = [0.25, 1.25];
/// No channel is tinted more than this many times the others' mean, or any monster could pass for another.
const MOST_CAST: f32 = 1.6;

#[derive(Clone, Copy)]
pub struct StencilCell {
    /// Times `alpha`.
    pub colour: Vec3A,
    /// In cells from where the character stands.
    pub at: Vec2,
    pub alpha: f32,
    luma_slope: Vec2,
    alpha_slope: Vec2,
}

pub struct Stencil {
    /// The art's pixels to a cell.
    pub spacing: f32,
    middle: Vec2,
    columns: Columns,
}

/// Its cells, with a list for each of their parts, as vector instructions want them.
struct Columns {
    colour: [Vec<f32>; 3],
    at: [Vec<f32>; 2],
    alpha: Vec<f32>,
    luma_slope: [Vec<f32>; 2],
    alpha_slope: [Vec<f32>; 2],
}

/// How a character is drawn into a picture.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    /// Where it stands.
    pub place: Vec2,
    pub zoom: f32,
    pub tint: Vec3A,
}

#[derive(Clone, Copy)]
pub struct Agreement {
    /// In pixels of the art.
    pub gain: f32,
    /// A better place.
    pub shifted: Vec2,
    /// A better place, zoom and tint.
    pub refitted: Transform,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct OffColour {
    pub plain: f32,
    pub tinted: f32,
}

impl Stencil {
    pub fn new(drawing: &Drawing, spacing: f32) -> Self {
        let corner = IVec2::from(drawing.corner).as_vec2();
        let size = Vec2::new(drawing.image.width() as f32, drawing.image.height() as f32);
        let start = (corner / spacing).floor() - 3.0;
        let count = (((corner + size) / spacing).ceil() + 3.0 - start).as_uvec2();
        let (width, height) = (count.x as usize, count.y as usize);
        let mut grid = vec![Vec4::ZERO; width * height];
        // Each pixel is shared among the four cells round it, in parts small enough to miss no cell.
        let parts = (1.5 / spacing).ceil();
        for (x, y, pixel) in drawing.image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
            let x = if drawing.is_mirrored { drawing.image.width() - 1 - x } else { x };
            let [red, green, blue, alpha] = pixel.0.map(f32::from);
            let share = Vec4::new(red, green, blue, 1.0) * (alpha / 255.0 / (spacing * parts).powi(2));
            for part in 0..(parts * parts) as u32 {
                let inside = (Vec2::new((part % parts as u32) as f32, (part / parts as u32) as f32) + 0.5) / parts;
                let at = (corner + Vec2::new(x as f32, y as f32) + inside) / spacing - start;
                let (index, past) = (at.y as usize * width + at.x as usize, at.fract());
                for (offset, weight) in [(0, 1.0 - past.y), (width, past.y)] {
                    grid[index + offset] += share * (weight * (1.0 - past.x));
                    grid[index + offset + 1] += share * (weight * past.x);
                }
            }
        }
        smooth(&mut grid, width);
        let cell = |index: usize| {
            let slopes = [1, width].map(|apart| (grid[index + apart] - grid[index - apart]) / 2.0);
            StencilCell {
                colour: Vec3A::from_vec4(grid[index]),
                at: start + Vec2::new((index % width) as f32, (index / width) as f32),
                alpha: grid[index].w.min(1.0),
                luma_slope: Vec2::from(slopes.map(|slope| Vec3A::from_vec4(slope).dot(LUMA))),
                alpha_slope: Vec2::from(slopes.map(|slope| slope.w)),
            }
        };
        let cells: Vec<_> = (width..grid.len() - width).filter(|&index| grid[index].w > 0.02).map(cell).collect();
        let middle = cells.iter().map(|cell| cell.at).sum::<Vec2>() / cells.len().max(1) as f32;
        let column = |part: &dyn Fn(&StencilCell) -> f32| Vec::from_iter(cells.iter().map(part));
        let columns = Columns {
            colour: [0, 1, 2].map(|channel| column(&|cell| cell.colour[channel])),
            at: [0, 1].map(|axis| column(&|cell| cell.at[axis])),
            alpha: column(&|cell| cell.alpha),
            luma_slope: [0, 1].map(|axis| column(&|cell| cell.luma_slope[axis])),
            alpha_slope: [0, 1].map(|axis| column(&|cell| cell.alpha_slope[axis])),
        };
        Self { spacing, middle, columns }
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = StencilCell> {
        let Columns { colour, at, alpha, luma_slope, alpha_slope } = &self.columns;
        let both = |[x, y]: &[Vec<f32>; 2], nth: usize| Vec2::new(x[nth], y[nth]);
        (0..alpha.len()).map(move |nth| StencilCell {
            colour: Vec3A::new(colour[0][nth], colour[1][nth], colour[2][nth]),
            at: both(at, nth),
            alpha: alpha[nth],
            luma_slope: both(luma_slope, nth),
            alpha_slope: both(alpha_slope, nth),
        })
    }

    /// The canvas's cell that the character stands on, and how many of those go to one of its own.
    fn laid_on(&self, canvas: &Canvas, at: Transform) -> (Vec2, f32) {
        (canvas.cell_at(at.place), self.spacing * at.zoom / canvas.scale)
    }

    /// Each channel of what the canvas has at the cells.
    fn seen(&self, canvas: &Canvas, at: Transform) -> [Vec<f32>; 3] {
        let (origin, step) = self.laid_on(canvas, at);
        canvas.between_each(origin, step, [&self.columns.at[0], &self.columns.at[1]])
    }

    pub fn gain(&self, canvas: &Canvas, at: Transform) -> f32 {
        let (Columns { colour, alpha, .. }, seen) = (&self.columns, self.seen(canvas, at));
        let (columns, drawing) =
            ([&seen[0][..], &seen[1], &seen[2], &colour[0], &colour[1], &colour[2], alpha], Drawn::new(canvas, at));
        let [gain] = summed(
            columns,
            #[inline(always)]
            move |[a, b, c, red, green, blue, alpha]| [drawing.against([a, b, c], [red, green, blue], alpha).gain],
        );
        gain * self.spacing.powi(2)
    }

    /// The gain, and one step of Gauss and Newton's method towards a better one.
    pub fn agreement(&self, canvas: &Canvas, at: Transform) -> Agreement {
        let (brightness, ground, middle) = (at.tint.dot(LUMA), canvas.ground.dot(LUMA), self.middle);
        let Columns { colour, at: [x, y], alpha, luma_slope, alpha_slope } = &self.columns;
        let (seen, drawing) = (self.seen(canvas, at), Drawn::new(canvas, at));
        let columns = [
            &seen[0][..],
            &seen[1],
            &seen[2],
            &colour[0],
            &colour[1],
            &colour[2],
            alpha,
            x,
            y,
            &luma_slope[0],
            &luma_slope[1],
            &alpha_slope[0],
            &alpha_slope[1],
        ];
        let sums = summed(
            columns,
            #[inline(always)]
            move |[a, b, c, red, green, blue, alpha, x, y, luma_x, luma_y, alpha_x, alpha_y]| {
                let Fit { gain, weight, error, luma } = drawing.against([a, b, c], [red, green, blue], alpha);
                let (across, down) = (luma_x * brightness - alpha_x * ground, luma_y * brightness - alpha_y * ground);
                let outwards = across * (x - middle.x) + down * (y - middle.y);
                let (u, v, w, trust) = (across * weight, down * weight, outwards * weight, weight * alpha);
                let (r, g, b) = (red * trust, green * trust, blue * trust);
                [
                    gain,
                    u * across,
                    u * down,
                    u * outwards,
                    v * down,
                    v * outwards,
                    w * outwards,
                    u * luma,
                    v * luma,
                    w * luma,
                    r * error[0],
                    g * error[1],
                    b * error[2],
                    r * red,
                    g * green,
                    b * blue,
                ]
            },
        );
        let [gain, xx, xy, xz, yy, yz, zz, ..] = sums;
        let [pull, shown, drawn] = [7, 10, 13].map(|first| Vec3A::from_slice(&sums[first..]));
        let (pull, drawn) = (-pull, drawn + 1.0);
        let curvature = Mat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]) + Mat3::IDENTITY;
        let cell = self.spacing * at.zoom;
        let shift = (glam::Mat2::from_mat3(curvature).inverse() * pull.truncate()).clamp_length_max(1.0);
        let whole = curvature.inverse() * Vec3::from(pull);
        let growth = whole.z.clamp(-0.1, 0.1);
        let tint = at.tint + shown / drawn.max(Vec3A::splat(drawn.max_element() / 10.0));
        let refitted = Transform {
            place: at.place + (whole.truncate().clamp_length_max(1.0) - self.middle * growth) * cell,
            zoom: at.zoom * (1.0 + growth),
            tint: plausible(tint),
        };
        Agreement { gain: gain * self.spacing.powi(2), shifted: at.place + shift * cell, refitted }
    }

    /// How far the picture has the drawing's own edges: about 0.9 if it is there, and under 0.4 by chance. Unlike the
    /// gain, this is not to be had from a patch of the right colour.
    pub fn likeness(&self, canvas: &Canvas, at: Transform) -> f32 {
        let (origin, step) = self.laid_on(canvas, at);
        let (brightness, ground) = (at.tint.dot(LUMA), canvas.ground.dot(LUMA));
        let (mut alike, mut total) = (0.0, f32::MIN_POSITIVE);
        for cell in self.cells() {
            let luma = |off: Vec2| canvas.between(origin + (cell.at + off) * step).dot(LUMA);
            let seen = Vec2::from([Vec2::X, Vec2::Y].map(|off| (luma(off) - luma(-off)) / 2.0));
            let drawn = cell.luma_slope * brightness - cell.alpha_slope * ground;
            // An outline is any blob's, so the inside counts for more.
            let weight = drawn.length().sqrt() * cell.alpha * cell.alpha;
            alike += weight * 2.0 * seen.dot(drawn) / (seen.length_squared() + drawn.length_squared() + 1.0);
            total += weight;
        }
        alike / total
    }

    /// How far the picture's colours are from the drawing's, in levels: as it was drawn, and under the best tint.
    pub fn off_colour(&self, canvas: &Canvas, at: Transform) -> OffColour {
        // The ground shows through at the edges, so the inside counts.
        let weight = |cell: &StencilCell| cell.alpha.powi(8);
        let (mut shown, mut drawn, mut total) = (Vec3A::ZERO, Vec3A::splat(1.0), f32::MIN_POSITIVE);
        let [red, green, blue] = self.seen(canvas, at);
        let cells = Vec::from_iter(
            self.cells().enumerate().map(|(nth, cell)| (cell, Vec3A::new(red[nth], green[nth], blue[nth]))),
        );
        for (cell, seen) in &cells {
            let trusted = cell.colour * weight(cell);
            (shown, drawn, total) = (shown + trusted * seen, drawn + trusted * cell.colour, total + weight(cell));
        }
        let brightness = (shown.dot(LUMA) / drawn.dot(LUMA)).clamp(TINTS[0], TINTS[1]);
        let [plain, tinted] = [Vec3A::splat(brightness), plausible(shown / drawn)].map(|tint| {
            let drawing = Drawn::new(canvas, Transform { tint, ..at });
            let error = |(cell, seen): &(StencilCell, Vec3A)| {
                let error = Vec3A::from(drawing.against(seen.to_array(), cell.colour.into(), cell.alpha).error);
                weight(cell) * (error - error.dot(LUMA)).length()
            };
            cells.iter().map(error).sum::<f32>() / total / brightness.max(0.5)
        });
        OffColour { plain, tinted }
    }
}

pub fn plausible(tint: Vec3A) -> Vec3A {
    let mean = tint.dot(LUMA).clamp(TINTS[0], TINTS[1]);
    tint.clamp(Vec3A::splat(mean / MOST_CAST), Vec3A::splat((mean * MOST_CAST).min(TINTS[1])))
}

/// What is the same for each cell of a drawing that is laid on a canvas.
#[derive(Clone, Copy)]
struct Drawn {
    tint: [f32; 3],
    ground: [f32; 3],
    error_scale: f32,
}

/// How one cell fits.
struct Fit {
    gain: f32,
    weight: f32,
    error: [f32; 3],
    /// Of the error.
    luma: f32,
}

impl Drawn {
    fn new(canvas: &Canvas, at: Transform) -> Self {
        let error_scale = 1.0 / (TOLERANCE * at.tint.dot(LUMA).clamp(0.5, 1.0)).powi(2);
        Self { tint: at.tint.into(), ground: canvas.ground.into(), error_scale }
    }

    #[inline(always)]
    fn against(self, seen: [f32; 3], colour: [f32; 3], alpha: f32) -> Fit {
        let (mut error, mut bare) = (seen, seen);
        for channel in 0..3 {
            error[channel] -= colour[channel] * self.tint[channel] + self.ground[channel] * (1.0 - alpha);
            bare[channel] -= self.ground[channel];
        }
        let (weight, luma) = self.weight(error);
        Fit { gain: weight - self.weight(bare).0, weight, error, luma }
    }

    /// 1 for no error, and towards 0 for any that is large. With the error's luma.
    #[inline(always)]
    fn weight(self, [red, green, blue]: [f32; 3]) -> (f32, f32) {
        let luma = red * LUMA.x + green * LUMA.y + blue * LUMA.z;
        let colour = (red - luma).powi(2) + (green - luma).powi(2) + (blue - luma).powi(2);
        (1.0 / (1.0 + (luma * luma + COLOUR_TRUST * COLOUR_TRUST / 3.0 * colour) * self.error_scale), luma)
    }
}
