//! Tells a loop from things that only slide through it, as a ground that repeats or a file of bullets does.
//!
//! Both come round. But a sprite's poses bring it back by the way that it went, and what slides keeps going one way.

use super::track::Track;
use crate::footage::picture::Planar;
use glam::{IVec2, UVec2};

/// The furthest that anything is taken to slide between two pictures, in pixels of a cutout.
const REACH: i32 = 20;
const SIDE: i32 = 2 * REACH + 1;
/// So many steps are looked at, and so many pixels of each.
const STEPS: usize = 12;
const PIXELS: usize = 96;

/// The way along an axis that `pixels` slide, if one shift leaves under `most_left` of the steps into `pictures`.
pub fn way(track: &Track, pixels: &[[u32; 2]], pictures: &[usize], most_left: f32) -> Option<IVec2> {
    let pixels = Vec::from_iter(spread(pixels, PIXELS).map(|&pixel| UVec2::from(pixel).as_ivec2()));
    let shifts = Vec::from_iter((0..SIDE * SIDE).map(|nth| IVec2::new(nth % SIDE, nth / SIDE) - REACH));
    let (mut totals, mut change) = (vec![0; shifts.len()], 0);
    for &now in spread(pictures, STEPS) {
        let left = left_by_each_shift([&track.cutouts[now - 1], &track.cutouts[now]], &pixels);
        change += left[shifts.len() / 2];
        // A speed is seldom whole pixels, so a step may go one further.
        for (nth, (total, shift)) in totals.iter_mut().zip(&shifts).enumerate() {
            let further = [shift.x.signum(), shift.y.signum() * SIDE]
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

/// What each shift leaves of the step between two cutouts, at `pixels`: each is looked for in the other cutout.
fn left_by_each_shift([before, now]: [&Planar; 2], pixels: &[IVec2]) -> Vec<u32> {
    let size = UVec2::from(now.size).as_ivec2();
    let [mut forwards, mut backwards] = [(); 2].map(|()| vec![0; (SIDE * SIDE) as usize]);
    for &pixel in pixels.iter().filter(|pixel| pixel.cmplt(size).all()) {
        let [old, new] = [before, now].map(|cutout| cutout.bytes[(pixel.y * size.x + pixel.x) as usize]);
        let (corner, mut misfits) = (pixel - REACH, [0; (SIDE * SIDE) as usize]);
        let (from, to) = (corner.max(IVec2::ZERO), (corner + SIDE).min(size));
        for (left, level, other) in [(&mut forwards, old, now), (&mut backwards, new, before)] {
            // What lies beyond the cutout speaks neither for the shift nor against it.
            misfits.fill(new.abs_diff(old) / 2);
            for y in from.y..to.y {
                let row = &other.bytes[(y * size.x + from.x) as usize..(y * size.x + to.x) as usize];
                let misfits = &mut misfits[((y - corner.y) * SIDE + from.x - corner.x) as usize..];
                misfits.iter_mut().zip(row).for_each(|(misfit, other)| *misfit = level.abs_diff(*other));
            }
            left.iter_mut().zip(&misfits).for_each(|(left, &misfit)| *left += u32::from(misfit));
        }
    }
    forwards.iter().zip(backwards.iter().rev()).map(|(a, b)| a + b).collect()
}

/// An odd stride, so as not to fall in step with the rows or the poses.
fn spread<T>(all: &[T], count: usize) -> impl Iterator<Item = &T> {
    all.iter().step_by(all.len().div_ceil(count) | 1)
}
