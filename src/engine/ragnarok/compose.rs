//! Draws an ACT's frames from its SPR.

use super::act::{Frame, Layer};
use super::spr::{Bitmap, Spr};
use image::{Pixel, RgbaImage};

/// Over all the frames and layers of a clip.
const MOST_PIXELS: f64 = 64e6;

/// Every frame on a canvas of one size, so that a pose that only moves differs from the last; and the canvas's top left,
/// from the actor's feet. The error is a clause.
pub fn compose(frames: &[Frame], spr: &Spr) -> Result<(Vec<RgbaImage>, [i32; 2]), String> {
    let place = |frame| Frame::visible_layers(frame).map(|layer| Placed::new(layer, spr)).collect();
    let frames: Vec<Vec<Placed>> = frames.iter().map(place).collect::<Result<_, _>>()?;

    let boxes = || frames.iter().flatten().map(Placed::bounds);
    let [left, top, right, bottom] =
        boxes().reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default();
    let (width, height) = ((right - left).max(1.0), (bottom - top).max(1.0));
    let drawn: f64 = boxes().map(|[left, top, right, bottom]| (right - left + 1.0) * (bottom - top + 1.0)).sum();
    if drawn + width * height * frames.len() as f64 > MOST_PIXELS {
        return Err("the clip is too large to draw".into());
    }
    let draw = |layers: &Vec<Placed>| {
        let mut canvas = RgbaImage::new(width as u32, height as u32);
        layers.iter().for_each(|layer| layer.draw(spr, &mut canvas, [left, top]));
        canvas
    };
    Ok((frames.iter().map(draw).collect(), [left as i32, top as i32]))
}

struct Placed<'a> {
    layer: &'a Layer,
    bitmap: &'a Bitmap,
    true_colour: bool,
    /// Negative across when mirrored.
    scale: [f64; 2],
    sin: f64,
    cos: f64,
}

impl<'a> Placed<'a> {
    fn new(layer: &'a Layer, spr: &'a Spr) -> Result<Self, String> {
        let true_colour = spr.is_true_colour(layer.true_colour);
        let bitmap = spr.image(layer.image, true_colour).ok_or(format!("it has no image {}", layer.image))?;
        if !layer.scale.iter().all(|scale| scale.is_finite()) {
            return Err("a layer's scale is not a number".into());
        }
        let [across, down] = layer.scale.map(f64::from);
        let (sin, cos) = f64::from(layer.degrees.rem_euclid(360)).to_radians().sin_cos();
        Ok(Self { layer, bitmap, true_colour, scale: [if layer.mirrored { -across } else { across }, down], sin, cos })
    }

    fn half_size(&self) -> [f64; 2] {
        [self.bitmap.width as f64 / 2.0, self.bitmap.height as f64 / 2.0]
    }

    /// Left, top, right and bottom, in whole pixels from the actor's feet.
    fn bounds(&self) -> [f64; 4] {
        let [across, down] = [0, 1].map(|axis| (self.half_size()[axis] * self.scale[axis]).abs());
        let (sin, cos) = (self.sin.abs(), self.cos.abs());
        let (across, down) = (across * cos + down * sin, across * sin + down * cos);
        let [x, y] = self.layer.centre.map(f64::from);
        // The cosine of a right angle is not quite zero, which must not add a row.
        let (across, down) = ((across - 1e-9).max(0.0), (down - 1e-9).max(0.0));
        [(x - across).floor(), (y - down).floor(), (x + across).ceil(), (y + down).ceil()]
    }

    fn draw(&self, spr: &Spr, canvas: &mut RgbaImage, corner: [f64; 2]) {
        let [left, top, right, bottom] = self.bounds();
        let [centre_x, centre_y] = [0, 1].map(|axis| f64::from(self.layer.centre[axis]) - corner[axis]);
        for y in (top - corner[1]) as u32..(bottom - corner[1]) as u32 {
            for x in (left - corner[0]) as u32..(right - corner[0]) as u32 {
                // Just off the pixel's centre, which for an image of odd size lies on an edge between two.
                let (dx, dy) = (f64::from(x) + 0.499 - centre_x, f64::from(y) + 0.499 - centre_y);
                let u = (dx * self.cos + dy * self.sin) / self.scale[0] + self.half_size()[0];
                let v = (dy * self.cos - dx * self.sin) / self.scale[1] + self.half_size()[1];
                if (0.0..self.bitmap.width as f64).contains(&u) && (0.0..self.bitmap.height as f64).contains(&v) {
                    let mut colour = spr.pixel(self.bitmap, self.true_colour, u as usize, v as usize);
                    for (channel, tint) in colour.0.iter_mut().zip(self.layer.tint) {
                        *channel = (u16::from(*channel) * u16::from(tint) / 255) as u8;
                    }
                    canvas.get_pixel_mut(x, y).blend(&colour);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED: [u8; 4] = [255, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    const CLEAR: [u8; 4] = [0; 4];

    /// Red and blue, above two clear pixels; and the same again in true colour.
    fn drawn(layers: Vec<Layer>) -> Vec<[u8; 4]> {
        let square = |bytes: Vec<u8>| vec![Bitmap { width: 2, height: 2, bytes }];
        let stored = [CLEAR, CLEAR, RED, BLUE].into_iter().flat_map(|pixel| pixel.into_iter().rev()).collect();
        let palette = Some([CLEAR, RED, BLUE].concat());
        let spr = Spr { version: 0x200, indexed: square(vec![1, 2, 0, 0]), true_colour: square(stored), palette };
        compose(&[Frame { layers, anchors: 0 }], &spr).unwrap().0[0].pixels().map(|pixel| pixel.0).collect()
    }

    fn plain() -> Layer {
        let (tint, scale) = ([255; 4], [1.0; 2]);
        Layer { centre: [5, -9], image: 0, true_colour: false, mirrored: false, tint, scale, degrees: 0 }
    }

    #[test]
    fn true_colour_rows_run_from_the_bottom() {
        assert_eq!(drawn(vec![plain()]), [RED, BLUE, CLEAR, CLEAR]);
        assert_eq!(drawn(vec![Layer { true_colour: true, ..plain() }]), [RED, BLUE, CLEAR, CLEAR]);
    }

    #[test]
    fn a_layer_is_mirrored_and_then_turned_clockwise() {
        assert_eq!(drawn(vec![Layer { degrees: 90, ..plain() }]), [CLEAR, RED, CLEAR, BLUE]);
        assert_eq!(drawn(vec![Layer { degrees: 90, mirrored: true, ..plain() }]), [CLEAR, BLUE, CLEAR, RED]);
    }

    #[test]
    fn later_layers_are_tinted_and_drawn_on_top() {
        let top = Layer { mirrored: true, tint: [0, 255, 255, 255], ..plain() };
        assert_eq!(drawn(vec![plain(), top]), [BLUE, [0, 0, 0, 255], CLEAR, CLEAR]);
    }
}
