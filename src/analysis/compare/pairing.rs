//! Which animation of a port is which of its original's, by looks and by place.

use crate::analysis::findings::RecordingFindings;
use image::RgbImage;

/// Levels of red, of green and of blue in a palette.
const LEVELS: usize = 5;
// Two views of one animation differ by less than these: in their palettes, and in place as a share of the picture.
const OTHER_COLOURS: f64 = 0.15;
const OTHER_PLACE: f64 = 0.08;
/// A pair is sure if no other for either side comes within this of it, counted in those units.
const CLEAR_LEAD: f64 = 0.5;

/// The pairs that are sure, the surest first.
pub fn pairs(original: &[&RecordingFindings], port: &[&RecordingFindings]) -> Vec<[usize; 2]> {
    let [ours, theirs] = [original, port].map(|side| Vec::from_iter(side.iter().map(|found| Appearance::new(found))));
    let all: Vec<([usize; 2], [f64; 2])> = (0..ours.len())
        .flat_map(|a| (0..theirs.len()).map(move |b| [a, b]))
        .filter_map(|[a, b]| Some(([a, b], ours[a].as_ref()?.distances(theirs[b].as_ref()?))))
        .collect();
    // A port may have new art or a new layout, so neither alone can count for much against a pair.
    let cost = |distances: [f64; 2]| distances.iter().map(|distance| distance.min(2.0)).sum::<f64>();
    let is_sure = |&&(pair, distances): &&([usize; 2], [f64; 2])| {
        let mut rivals = all.iter().filter(|other| (other.0[0] == pair[0]) != (other.0[1] == pair[1]));
        distances.iter().any(|&distance| distance < 1.0)
            && rivals.all(|rival| cost(rival.1) >= cost(distances) + CLEAR_LEAD)
    };
    let mut sure: Vec<_> = all.iter().filter(is_sure).collect();
    sure.sort_by(|a, b| cost(a.1).total_cmp(&cost(b.1)));
    sure.into_iter().map(|pair| pair.0).collect()
}

struct Appearance {
    palette: Vec<f64>,
    /// As a share of the picture's width and height.
    centre: [f64; 2],
}

impl Appearance {
    fn new(found: &RecordingFindings) -> Option<Self> {
        let (pictures, centre) = (found.pictures.as_ref()?, found.subject().region?.centre());
        let centre = [0, 1].map(|axis| f64::from(centre[axis]) / f64::from(pictures.size[axis]));
        Some(Self { palette: palette(&pictures.poses)?, centre })
    }

    fn distances(&self, other: &Self) -> [f64; 2] {
        let shared: f64 = self.palette.iter().zip(&other.palette).map(|(a, b)| (a * b).sqrt()).sum();
        let apart = (self.centre[0] - other.centre[0]).hypot(self.centre[1] - other.centre[1]);
        [(1.0 - shared) / OTHER_COLOURS, apart / OTHER_PLACE]
    }
}

/// The shares of the colours that animate. Neither the size of the picture nor the ground round a sprite changes them.
fn palette(poses: &[RgbImage]) -> Option<Vec<f64>> {
    let mut shares = vec![0.0; LEVELS.pow(3)];
    for (pose, next) in poses.iter().zip(poses.iter().cycle().skip(1)) {
        for (pixel, then) in pose.pixels().zip(next.pixels()) {
            let change: f64 = pixel.0.iter().zip(then.0).map(|(&a, b)| f64::from(a.abs_diff(b))).sum();
            // Shared between the nearest levels, so that a slight tint moves little.
            for corner in 0..8 {
                let (mut bin, mut weight) = (0, change);
                for (channel, value) in pixel.0.into_iter().enumerate() {
                    let place = f64::from(value) / 256.0 * (LEVELS - 1) as f64;
                    let upper = (corner >> channel) & 1;
                    bin = bin * LEVELS + place as usize + upper;
                    weight *= if upper == 1 { place.fract() } else { 1.0 - place.fract() };
                }
                shares[bin] += weight;
            }
        }
    }
    let total: f64 = shares.iter().sum();
    (total > 0.0).then(|| shares.iter().map(|share| share / total).collect())
}
