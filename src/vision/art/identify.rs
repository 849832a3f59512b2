//! Which of a character's drawings a picture shows, near a place that is roughly known.

use super::canvas::{Canvas, ShownPicture};
use super::character::{Character, Detail};
use super::stencil::{Agreement, OffColour, Stencil, Transform};
use glam::Vec3A;

/// So many of the best drawings go on from each round, beside those that the order makes likely.
const FINALISTS: [usize; 2] = [4, 3];
/// A drawing has found its place once it moves by less than this share of a cell.
const SETTLED: f32 = 0.08;
const MOST_STEPS: usize = 3;
/// Of drawings that fit alike, the one is followed that takes the least jump: this share of the gain for each cell.
const JUMP_COST: f32 = 0.01;

pub struct Identified {
    pub drawing: usize,
    pub at: Transform,
    /// With the zoom and tint that this picture alone suggests.
    pub refitted: Transform,
    pub likeness: f32,
    pub off_colour: OffColour,
    /// The looks that were tried closely, each with its gain, the best first.
    pub gains: Vec<(usize, f32)>,
    /// Colours round the character, which stay as they are while it stands, whatever the camera does.
    pub surroundings: Vec<Vec3A>,
}

/// `last` is the drawing that was there before.
pub fn identify(view: ShownPicture, character: &Character, last: usize, at: Transform) -> Identified {
    let drawings = &character.art.drawings;
    let [coarse, fine] = [Detail::Coarse, Detail::Fine].map(|detail| character.scale(detail, at.zoom));
    let canvas = view.canvas(character.reach(0..drawings.len(), at, 3.0 * coarse as f32), coarse);
    let stencil = |drawing, scale| character.stencil(drawing, scale, at.zoom);
    let is_due = |drawing: usize| drawing == last || character.neighbours[last].contains(&drawing);

    let mut ranked =
        Vec::from_iter((0..drawings.len()).map(|drawing| (drawing, at, stencil(drawing, coarse).gain(&canvas, at))));
    keep_best(&mut ranked, FINALISTS[0], |drawing| is_due(drawing) || character.successors[last].contains(&drawing));
    for (drawing, at, gain) in &mut ranked {
        let (placed, agreement) = placed(&stencil(*drawing, coarse), &canvas, *at);
        (*at, *gain) = (placed, agreement.gain);
    }
    keep_best(&mut ranked, FINALISTS[1], is_due);

    let close = view.canvas(character.reach(ranked.iter().map(|each| each.0), at, 2.0 * coarse as f32), fine);
    let mut tried =
        Vec::from_iter(ranked.iter().map(|&(drawing, at, _)| (drawing, placed(&stencil(drawing, fine), &close, at))));
    tried.sort_by(|a, b| b.1.1.gain.total_cmp(&a.1.1.gain));
    let worth = |&&(_, (placed, agreement)): &&(usize, (Transform, Agreement))| {
        agreement.gain - agreement.gain.abs() * JUMP_COST * (placed.place.distance(at.place) / coarse as f32).min(1.0)
    };
    let &(drawing, (placed, agreement)) =
        tried.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(&tried[0]);
    Identified {
        drawing,
        at: placed,
        refitted: agreement.refitted,
        likeness: stencil(drawing, fine).likeness(&close, placed),
        off_colour: stencil(drawing, coarse).off_colour(&canvas, placed),
        gains: tried.iter().map(|(drawing, (_, agreement))| (drawings[*drawing].look, agreement.gain)).collect(),
        surroundings: surroundings(character, &canvas, placed),
    }
}

fn keep_best(ranked: &mut Vec<(usize, Transform, f32)>, count: usize, is_wanted: impl Fn(usize) -> bool) {
    ranked.sort_by(|a, b| b.2.total_cmp(&a.2));
    let mut ranks = 0..;
    ranked.retain(|each| ranks.next() < Some(count) || is_wanted(each.0));
}

fn placed(stencil: &Stencil, canvas: &Canvas, mut at: Transform) -> (Transform, Agreement) {
    let mut agreement = stencil.agreement(canvas, at);
    for _ in 1..MOST_STEPS {
        if agreement.shifted.distance(at.place) < SETTLED * canvas.scale {
            break;
        }
        at.place = agreement.shifted;
        agreement = stencil.agreement(canvas, at);
    }
    (Transform { place: agreement.shifted, ..at }, agreement)
}

fn surroundings(character: &Character, canvas: &Canvas, at: Transform) -> Vec<Vec3A> {
    const A_SIDE: u8 = 8;
    let timed = character.art.clips.iter().filter(|clip| clip.timed).flat_map(|clip| &clip.frames);
    let [low, high] = character.reach(timed.map(|frame| frame.0), at, 2.0 * canvas.scale);
    let corners = [low, low.with_x(high.x), high, low.with_y(high.y), low];
    let along = |side: &[glam::Vec2]| {
        let [from, to] = [side[0], side[1]];
        (0..A_SIDE).map(move |nth| from.lerp(to, f32::from(nth) / f32::from(A_SIDE)))
    };
    corners.windows(2).flat_map(along).map(|place| canvas.between(canvas.cell_at(place))).collect()
}
