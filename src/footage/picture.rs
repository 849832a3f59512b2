//! Pictures as 8-bit luma and half-size chroma planes, which is how decoders deliver nearly all of them.

use crate::base::Region;
use crate::base::simd::{mapped, prefetch, sum_of_two, vectorised};
use image::{Rgb, RgbImage, RgbaImage};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

const NO_COLOUR: u8 = 128;

#[derive(Clone, Copy)]
pub struct Plane<'a> {
    pub data: &'a [u8],
    pub stride: usize,
}

/// A borrowed YUV 4:2:0 picture.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub size: [u32; 2],
    pub planes: [Plane<'a>; 3],
}

/// An owned YUV 4:2:0 picture: its three planes, unpadded, one after another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Planar {
    pub size: [u32; 2],
    #[serde(with = "as_base64")]
    pub bytes: Vec<u8>,
}

/// For serde, which would write a number for each byte.
pub mod as_base64 {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

impl<'a> Plane<'a> {
    pub fn row(self, y: usize, columns: std::ops::Range<usize>) -> &'a [u8] {
        &self.data[y * self.stride..][columns]
    }

    /// Appends the mean of each `scale` x `scale` cell of `area`, repeating the last cell out to `cells`.
    #[inline(always)]
    pub fn shrink(self, area: Region, scale: usize, cells: [u32; 2], out: &mut Vec<u8>) {
        let [x, y, width, height] = <[u32; 4]>::from(area).map(|value| value as usize);
        let mut sums = Vec::new();
        for cell_row in 0..cells[1] as usize {
            let (top, start) = ((cell_row * scale).min(height - 1), out.len());
            let (rows, row) = (top..(top + scale).min(height), |nth: usize| self.row(y + nth, x..x + width));
            if scale == 1 {
                out.extend_from_slice(row(top));
            } else if scale == 2 && rows.len() == 2 && width % 2 == 0 {
                // The commonest case by far, as 1080p is halved.
                for ahead in rows.end..(rows.end + 2).min(height) {
                    prefetch(row(ahead));
                }
                let pairs = row(top).as_chunks().0.iter().zip(row(top + 1).as_chunks().0);
                out.extend(pairs.map(|(&a, &b)| ((sum_of_two(a) + sum_of_two(b) + 2) / 4) as u8));
            } else {
                out.resize(start + width.div_ceil(scale), 0);
                let means = &mut out[start..];
                sums.resize(width, 0);
                self.column_sums([x, y + top], rows.len(), &mut sums);
                // The scales that 720p, 1080p, 1440p and 4K are followed at.
                let done = match (scale, rows.len()) {
                    (2, 2) => square_means::<2>(&sums, means),
                    (3, 3) => square_means::<3>(&sums, means),
                    (4, 4) => square_means::<4>(&sums, means),
                    (6, 6) => square_means::<6>(&sums, means),
                    _ => 0,
                };
                for (mean, cell) in means[done..].iter_mut().zip(sums[done * scale..].chunks(scale)) {
                    let count = (cell.len() * rows.len()) as u32;
                    *mean = ((cell.iter().map(|&sum| u32::from(sum)).sum::<u32>() + count / 2) / count) as u8;
                }
            }
            out.resize(start + cells[0] as usize, out[out.len() - 1]);
        }
    }

    /// Over so many `rows` from a corner. No cell of even an 8K picture has the 258 that would overflow them.
    #[inline(always)]
    pub fn column_sums(self, [x, top]: [usize; 2], rows: usize, sums: &mut [u16]) {
        let columns = x..x + sums.len();
        mapped::<16, _, _, _>(sums, [self.row(top, columns.clone())], |[level]| level.into());
        for y in top + 1..top + rows {
            let ((whole, rest), (runs, last)) =
                (sums.as_chunks_mut::<16>(), self.row(y, columns.clone()).as_chunks::<16>());
            for (sums, run) in whole.iter_mut().zip(runs) {
                *sums = std::array::from_fn(|lane| sums[lane] + u16::from(run[lane]));
            }
            rest.iter_mut().zip(last).for_each(|(sum, &level)| *sum += u16::from(level));
        }
    }
}

/// The means of whole cells from the sums of their columns, and how many there are. A side that is known vectorises.
#[inline(always)]
fn square_means<const SIDE: usize>(sums: &[u16], means: &mut [u8]) -> usize {
    let (cells, count) = (sums.as_chunks::<SIDE>().0, (SIDE * SIDE) as u16);
    for (mean, cell) in means.iter_mut().zip(cells) {
        let mut sum = count / 2;
        for column in cell {
            sum += column;
        }
        *mean = (sum / count) as u8;
    }
    cells.len()
}

impl Picture<'_> {
    /// `region`, which lies inside the picture, at one pixel for every `scale` x `scale`.
    pub fn crop(&self, region: Region, scale: u32) -> Planar {
        let size = [region.width.div_ceil(scale), region.height.div_ceil(scale)];
        let half = Region::from([region.x / 2, region.y / 2, region.width.div_ceil(2), region.height.div_ceil(2)]);
        let mut bytes = Vec::with_capacity(Planar::byte_count(size));
        let colour = (half, size.map(|side| side.div_ceil(2)));
        vectorised(
            #[inline(always)]
            || {
                for (plane, (area, cells)) in self.planes.iter().zip([(region, size), colour, colour]) {
                    plane.shrink(area, scale as usize, cells, &mut bytes);
                }
            },
        );
        Planar { size, bytes }
    }
}

impl Planar {
    pub fn byte_count([width, height]: [u32; 2]) -> usize {
        (width * height + 2 * width.div_ceil(2) * height.div_ceil(2)) as usize
    }

    pub fn picture(&self) -> Picture<'_> {
        let [width, height] = self.size.map(|side| side as usize);
        let (luma, chroma) = self.bytes.split_at(width * height);
        let (u, v) = chroma.split_at(chroma.len() / 2);
        let half = |data| Plane { data, stride: width.div_ceil(2) };
        Picture { size: self.size, planes: [Plane { data: luma, stride: width }, half(u), half(v)] }
    }

    /// At one pixel for every `scale` x `scale`.
    pub fn reduced(&self, scale: u32) -> Cow<'_, Self> {
        if scale == 1 { Cow::Borrowed(self) } else { Cow::Owned(self.picture().crop(Region::whole(self.size), scale)) }
    }

    /// Of one `luma`, and no colour.
    pub fn flat(size: [u32; 2], luma: u8) -> Self {
        let mut bytes = vec![NO_COLOUR; Self::byte_count(size)];
        bytes[..(size[0] * size[1]) as usize].fill(luma);
        Self { size, bytes }
    }

    /// Paints `region`, which lies inside it, black.
    pub fn blank_out(&mut self, region: Region) {
        self.each_row(region, |plane, _, row| row.fill(if plane == 0 { 16 } else { NO_COLOUR }));
    }

    /// Puts back a `crop` of `region` at full size. That starts on even pixels.
    pub fn paint(&mut self, region: Region, crop: &Self) {
        let planes = crop.picture().planes;
        self.each_row(region, |plane, y, row| row.copy_from_slice(planes[plane].row(y, 0..row.len())));
    }

    /// Hands on each row of `region`, with the number of its plane and its own.
    fn each_row(&mut self, region: Region, mut take: impl FnMut(usize, usize, &mut [u8])) {
        let ([width, height], half) = (self.size, region.within(Region::whole(self.size), 2));
        let (columns, colour) = (width.div_ceil(2), width.div_ceil(2) * height.div_ceil(2));
        let planes = [(0, width, region), (width * height, columns, half), (width * height + colour, columns, half)];
        for (plane, (start, stride, part)) in planes.into_iter().enumerate() {
            for (nth, y) in (part.y..part.bottom()).enumerate() {
                take(plane, nth, &mut self.bytes[(start + y * stride + part.x) as usize..][..part.width as usize]);
            }
        }
    }

    /// By BT.601, studio range.
    pub fn from_rgb(rgb: &RgbImage) -> Self {
        let (width, height) = rgb.dimensions();
        let mix = |[r, g, b]: [i32; 3], k: [i32; 3], shift: u32| {
            (k[0] * r + k[1] * g + k[2] * b + (1 << (shift - 1))) >> shift
        };
        let mut bytes = Vec::with_capacity(Self::byte_count([width, height]));
        bytes.extend(rgb.pixels().map(|pixel| (16 + mix(pixel.0.map(i32::from), [66, 129, 25], 8)) as u8));
        let mut red = Vec::new();
        for y in (0..height).step_by(2) {
            for x in (0..width).step_by(2) {
                let (right, below) = ((x + 1).min(width - 1), (y + 1).min(height - 1));
                let block = [(x, y), (right, y), (x, below), (right, below)].map(|at| rgb[at].0);
                let sum = [0, 1, 2].map(|channel| block.iter().map(|pixel| i32::from(pixel[channel])).sum());
                bytes.push((128 + mix(sum, [-38, -74, 112], 10)) as u8);
                red.push((128 + mix(sum, [112, -94, -18], 10)) as u8);
            }
        }
        bytes.append(&mut red);
        Self { size: [width, height], bytes }
    }

    /// By BT.601 whatever the file says: these pictures are only looked at.
    pub fn to_rgb(&self) -> RgbImage {
        let [luma, u, v] = self.picture().planes;
        RgbImage::from_fn(self.size[0], self.size[1], |x, y| {
            let at = |plane: Plane, x: u32, y: u32| i32::from(plane.data[y as usize * plane.stride + x as usize]);
            let (y, u, v) = (298 * (at(luma, x, y) - 16), at(u, x / 2, y / 2) - 128, at(v, x / 2, y / 2) - 128);
            Rgb([y + 409 * v, y - 100 * u - 208 * v, y + 516 * u].map(|value| ((value + 128) >> 8).clamp(0, 255) as u8))
        })
    }
}

/// So that colour hidden under transparent pixels stays hidden, and black outlines stay visible.
pub fn over_grey(rgba: &RgbaImage) -> RgbImage {
    over_level(rgba, 128)
}

/// Laid over the grey of that `level`.
pub fn over_level(rgba: &RgbaImage, level: u32) -> RgbImage {
    RgbImage::from_fn(rgba.width(), rgba.height(), |x, y| {
        let [r, g, b, alpha] = rgba[(x, y)].0.map(u32::from);
        Rgb([r, g, b].map(|channel| ((channel * alpha + level * (255 - alpha)) / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::simd::same_as_its_plain_twin;

    #[test]
    fn each_pixel_of_a_crop_is_the_mean_of_its_cell_with_or_without_vector_instructions() {
        let size = [210, 26];
        let bytes = Vec::from_iter((0..Planar::byte_count(size)).map(|at| (at * at % 251) as u8));
        let planar = Planar { size, bytes };
        for (scale, width) in (1..=7).flat_map(|scale| [(scale, 202), (scale, 203)]) {
            let crop = same_as_its_plain_twin(|| planar.picture().crop([3, 1, width as u32, 25].into(), scale as u32));
            let mean = |at: usize| {
                let (left, top) = (3 + at % crop.size[0] as usize * scale, 1 + at / crop.size[0] as usize * scale);
                let cell = (top..(top + scale).min(26))
                    .flat_map(|y| &planar.bytes[y * 210..][left..(left + scale).min(3 + width)]);
                let count = cell.clone().count();
                ((cell.map(|&level| usize::from(level)).sum::<usize>() + count / 2) / count) as u8
            };
            let means = Vec::from_iter((0..(crop.size[0] * crop.size[1]) as usize).map(mean));
            assert_eq!(crop.bytes[..means.len()], means, "at 1 in {scale}");
        }
    }

    #[test]
    fn any_crop_of_a_flat_odd_sized_picture_keeps_its_colour() {
        let flat = Planar::from_rgb(&RgbImage::from_pixel(13, 7, Rgb([200, 40, 90])));
        for (region, scale) in [([0, 0, 13, 7], 1), ([12, 6, 1, 1], 1), ([1, 1, 12, 6], 5), ([3, 2, 9, 5], 2)] {
            let crop = flat.picture().crop(region.into(), scale).to_rgb();
            assert!(
                crop.pixels().all(|p| p.0.iter().zip([200, 40, 90]).all(|(&a, b)| a.abs_diff(b) <= 2)),
                "{region:?}"
            );
        }
    }
}
