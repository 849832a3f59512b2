//! Looks over a whole picture for a character at one zoom, and settles where and how large it is.

use super::canvas::{Canvas, ShownPicture};
use super::character::{Character, Detail};
use super::identify::{self, Identified};
use super::stencil::{Stencil, TINTS, Transform, plausible};
use crate::base::simd::{run, vectorised};
use glam::{IVec2, Vec2, Vec3A};
use rayon::prelude::*;

/// A place is looked at closely if a drawing explains this share of the contrast there.
const PROMISING: f32 = 0.4;
/// No more are, in one look. Those that were found are left out of the next.
const MOST_PLACES: usize = 6;
/// A place whose coarse likeness is below this is given up.
const HOPELESS: f32 = 0.4;
/// The variance of an encoder's noise, in levels squared, so that a flat patch explains nothing.
const NOISE: f32 = 30.0;
/// So many places are fitted at once.
const LANES: usize = 16;

/// What is found of `character` near `zoom`, away from the `taken` places. `turn` picks the poses that are looked for.
pub fn spot(view: ShownPicture, character: &Character, zoom: f32, turn: usize, taken: &[Vec2]) -> Vec<Identified> {
    let timed = character.art.clips.iter().filter(|clip| clip.timed);
    let mut drawings = Vec::from_iter(timed.map(|clip| clip.frames[turn % clip.frames.len()].0));
    drawings.sort_unstable();
    drawings.dedup();
    let (scale, side) = (character.scale(Detail::Search, zoom), character.side(zoom));
    let size = Vec2::from(view.size().map(|side| side as f32));
    let at_corner = Transform { place: Vec2::ZERO, zoom, tint: Vec3A::ONE };
    let [low, high] = character.reach(drawings.iter().copied(), at_corner, 3.0 * scale as f32);
    // Half of it may lie outside.
    let canvas = view.canvas([(low - high) / 2.0, size + (high - low) / 2.0], scale);
    let planes =
        [0, 1, 2].map(|channel| Vec::from_iter(canvas.cells.iter().map(|cell| cell[channel]).chain([0.0; LANES])));
    let mut places = Vec::new();
    for &drawing in &drawings {
        let found = promising_places(&canvas, &planes, &character.stencil(drawing, scale, zoom));
        places.extend(found.into_iter().map(|(share, at)| (share, drawing, at)));
    }
    places.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut tried = taken.to_vec();
    places.retain(|(.., at)| {
        let is_new =
            tried.len() < taken.len() + MOST_PLACES && tried.iter().all(|place| place.distance(at.place) > side / 3.0);
        tried.extend(is_new.then_some(at.place));
        is_new
    });
    places.into_iter().filter_map(|(_, drawing, at)| settle(view, character, drawing, at)).collect()
}

/// Least squares at every cell, for a tint and a colour of ground. Gives the peaks of the share explained.
///
/// `planes` are the canvas's channels, each with room to read `LANES` past its end.
fn promising_places(canvas: &Canvas, planes: &[Vec<f32>; 3], stencil: &Stencil) -> Vec<(f32, Transform)> {
    let corners = stencil.cells().map(|cell| [cell.at.as_ivec2(); 2]);
    let Some([low, high]) = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return Vec::new() };
    let room = (IVec2::new(canvas.width as i32, canvas.height as i32) - (high - low)).max(IVec2::ZERO);
    let (width, count) = (room.x as usize, stencil.cells().len() as f32);
    // The ground's share of each cell, and what the drawing adds to that, are at right angles.
    let bare = stencil.cells().map(|cell| (1.0 - cell.alpha).powi(2)).sum::<f32>().sqrt();
    let along: Vec3A = stencil.cells().map(|cell| cell.colour * (1.0 - cell.alpha) / bare).sum();
    let taps = Vec::from_iter(stencil.cells().map(|cell| {
        let (offset, ground) = (cell.at.as_ivec2() - low, (1.0 - cell.alpha) / bare);
        (offset.y as usize * canvas.width + offset.x as usize, ground, cell.colour - along * ground)
    }));
    let strength = taps.iter().map(|tap| tap.2 * tap.2).sum::<Vec3A>() + 1.0;
    // For so many places in a row: the share explained, and each channel's tint.
    let fitted = |index: usize| {
        vectorised(
            #[inline(always)]
            || {
                let (mut contrast, mut left, mut tints) = ([0.0; LANES], [0.0; LANES], [[0.0; LANES]; 3]);
                for channel in 0..3 {
                    let cells = &planes[channel][index / width * canvas.width + index % width..];
                    let [mut sum, mut squares, mut ground, mut drawn] = [[0.0; LANES]; 4];
                    for (offset, of_ground, of_drawing) in &taps {
                        let (seen, of_drawing) = (run::<LANES, _>(cells, *offset), of_drawing[channel]);
                        for at in 0..LANES {
                            (sum[at], squares[at]) = (sum[at] + seen[at], squares[at] + seen[at] * seen[at]);
                            (ground[at], drawn[at]) =
                                (ground[at] + seen[at] * of_ground, drawn[at] + seen[at] * of_drawing);
                        }
                    }
                    for at in 0..LANES {
                        let tint = (drawn[at] / strength[channel]).clamp(TINTS[0], TINTS[1]);
                        left[at] +=
                            squares[at] - ground[at] * ground[at] - tint * (2.0 * drawn[at] - tint * strength[channel]);
                        contrast[at] += squares[at] - sum[at] * sum[at] / count;
                        tints[channel][at] = tint;
                    }
                }
                for at in 0..LANES {
                    left[at] = (contrast[at] - left[at]) / (contrast[at] + 3.0 * NOISE * count);
                }
                (left, tints)
            },
        )
    };
    let mut shares = vec![0.0; width * room.y as usize];
    shares.par_chunks_mut(width.max(1)).enumerate().for_each(|(y, row)| {
        for (x, shares) in (0..).step_by(LANES).zip(row.chunks_mut(LANES)) {
            shares.copy_from_slice(&fitted(y * width + x).0[..shares.len()]);
        }
    });
    let is_peak = |&index: &usize| {
        let round =
            [1, width - 1, width, width + 1].into_iter().flat_map(|apart| [index + apart, index.wrapping_sub(apart)]);
        shares[index] > PROMISING && round.filter_map(|other| shares.get(other)).all(|&other| other <= shares[index])
    };
    let placed = |index: usize| {
        let cell = Vec2::new((index % width) as f32, (index / width) as f32) - low.as_vec2();
        let (place, zoom) = (canvas.first + cell * canvas.scale, canvas.scale / stencil.spacing);
        (shares[index], Transform { place, zoom, tint: plausible(Vec3A::from(fitted(index).1.map(|tints| tints[0]))) })
    };
    (0..shares.len()).filter(is_peak).map(placed).collect()
}

/// From a rough place to an exact one, with ever smaller cells and the drawing that fits best so far.
fn settle(view: ShownPicture, character: &Character, mut drawing: usize, mut at: Transform) -> Option<Identified> {
    const STEPS: usize = 5;
    let mut found = None;
    for detail in [Detail::Search, Detail::Coarse, Detail::Coarse, Detail::Fine] {
        let scale = character.scale(detail, at.zoom);
        let canvas = view.canvas(character.reach([drawing], at, character.side(at.zoom) / 3.0 + 2.0), scale);
        let stencil = character.stencil(drawing, scale, at.zoom);
        at = (0..STEPS).fold(at, |at, _| stencil.agreement(&canvas, at).refitted);
        if matches!(detail, Detail::Search) {
            continue;
        }
        let likeness = stencil.likeness(&canvas, at);
        if likeness < HOPELESS {
            return Some(Identified {
                drawing,
                at,
                refitted: at,
                likeness,
                off_colour: Default::default(),
                gains: Vec::new(),
                surroundings: Vec::new(),
            });
        }
        let best = identify::identify(view, character, drawing, at);
        (drawing, at) = (best.drawing, best.at);
        found = Some(best);
    }
    found
}
