//! Tells a loop from things that only slide through it, as a ground that repeats or a file of bullets does.
//!
//! Both come round. But a sprite's poses bring it back by the way that it went, and what slides keeps going one way.

use super::track::Track;
use glam::{IVec2, UVec2};

/// The furthest that anything is taken to slide between two pictures, in pixels of a cutout.
const REACH: i32 = 20;
/// So many steps are looked at, and so many pixels of each.
const STEPS: usize = 12;
const PIXELS: usize = 96;

/// The way along an axis that `pixels` slide, if one shift leaves under `most_left` of the steps into `pictures`.
pub fn way(track: &Track, pixels: &[[u32; 2]], pictures: &[usize], most_left: f32) -> Option<IVec2> {
    let size = UVec2::from(track.cutouts[0].size).as_ivec2();
    let luma = |picture: usize, at: IVec2| {
        let is_within = at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all();
        is_within.then(|| track.cutouts[picture].bytes[(at.y * size.x + at.x) as usize])
    };
    let pixels = Vec::from_iter(spread(pixels, PIXELS).map(|&pixel| UVec2::from(pixel).as_ivec2()));
    let left_by = |now: usize, shift: IVec2| {
        let mut left = 0;
        for &pixel in &pixels {
            let Some((old, new)) = luma(now - 1, pixel).zip(luma(now, pixel)) else { continue };
            // What lies beyond the cutout speaks neither for the shift nor against it.
            let misfit =
                |level: u8, other: Option<u8>| other.map_or(new.abs_diff(old) / 2, |other| level.abs_diff(other));
            left +=
                u32::from(misfit(new, luma(now - 1, pixel - shift))) + u32::from(misfit(old, luma(now, pixel + shift)));
        }
        left
    };
    let side = 2 * REACH + 1;
    let shifts = Vec::from_iter((0..side * side).map(|nth| IVec2::new(nth % side, nth / side) - REACH));
    let (mut totals, mut change) = (vec![0; shifts.len()], 0);
    for &now in spread(pictures, STEPS) {
        let left = Vec::from_iter(shifts.iter().map(|&shift| left_by(now, shift)));
        change += left[shifts.len() / 2];
        // A speed is seldom whole pixels, so a step may go one further.
        for (nth, (total, shift)) in totals.iter_mut().zip(&shifts).enumerate() {
            let further = [shift.x.signum(), shift.y.signum() * side]
                .map(|ahead| left.get(nth.wrapping_add_signed(ahead as isize)));
            *total += further.into_iter().flatten().fold(left[nth], |least, &other| least.min(other));
        }
    }
    // What repeats fits further off too, so the nearest has a lead.
    let lead = |shift: IVec2| change / 100 * shift.abs().element_sum() as u32;
    let (left, shift) = totals.into_iter().zip(shifts).min_by_key(|&(left, shift)| left + lead(shift))?;
    let axis = if shift.x.abs() >= shift.y.abs() { IVec2::X } else { IVec2::Y };
    ((left as f32) < most_left * change as f32).then(|| shift.signum() * axis)
}

/// An odd stride, so as not to fall in step with the rows or the poses.
fn spread<T>(all: &[T], count: usize) -> impl Iterator<Item = &T> {
    all.iter().step_by(all.len().div_ceil(count) | 1)
}
