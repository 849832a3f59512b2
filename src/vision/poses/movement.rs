//! Tells a camera or a subject that travels from an animation. Its steps can be as regular as any pose's.

use super::signature::Signatures;
use crate::base::{Result, share};
use crate::footage::picture::Planar;

/// Steps that are looked at.
const LOOKS: usize = 32;
/// The furthest shift that is tried, in pixels of a patch.
const REACH: i32 = 5;
/// It travels if at least so many steps, and this share of them, are shifts,
const SHIFTING: (f64, f64) = (3.0, 0.25);
/// and their directions add up to this share of their number.
const ONE_WAY: f64 = 0.8;
/// A shift by whole pixels explains a step if it leaves under this share. One by less must explain half.
const LEFT_BY_A_SHIFT: f64 = 0.3;

/// Whether a good part of the steps into `entries` shift the picture the same way.
pub fn travels(signatures: &Signatures, entries: &[usize]) -> Result<bool> {
    let (mut sum, mut shifts, mut pans, mut looks) = ([0.0, 0.0], 0.0, 0.0, 0.0);
    for &entry in entries.iter().step_by(entries.len().div_ceil(LOOKS).max(1)) {
        looks += 1.0;
        let (before, after) = (signatures.viewed(entry - 1)?, signatures.viewed(entry)?);
        if let Some([x, y]) = shift(&before, &after) {
            pans += f64::from(u8::from(changes_all_over(&before, &after)));
            (sum, shifts) = ([sum[0] + x / x.hypot(y), sum[1] + y / x.hypot(y)], shifts + 1.0);
        }
    }
    // A subject that sways goes back and forth, and so may a camera, but the camera takes the ground with it.
    Ok(shifts >= SHIFTING.0.max(SHIFTING.1 * looks)
        && (sum[0].hypot(sum[1]) >= ONE_WAY * shifts || 2.0 * pans >= shifts))
}

fn changes_all_over(before: &Planar, after: &Planar) -> bool {
    let luma = before.bytes.iter().zip(&after.bytes).take((before.size[0] * before.size[1]) as usize);
    share(luma.map(|(before, after)| before != after)) > Some(0.5)
}

/// The shift that explains most of what changed, if one does.
fn shift(before: &Planar, after: &Planar) -> Option<[f64; 2]> {
    let [width, height] = before.size.map(|side| side as i32);
    let at = |patch: &Planar, x: i32, y: i32| {
        f64::from(patch.bytes[(y.clamp(0, height - 1) * width + x.clamp(0, width - 1)) as usize])
    };
    let pixels = (0..width * height).map(|index| (index % width, index / width));
    let changed: Vec<(i32, i32)> = pixels.filter(|&(x, y)| at(after, x, y) != at(before, x, y)).collect();
    let left_by = |[dx, dy]: [i32; 2]| {
        changed.iter().map(|&(x, y)| (at(after, x, y) - at(before, x - dx, y - dy)).powi(2)).sum::<f64>()
    };
    let whole = left_by([0, 0]);
    let offsets = (-REACH..=REACH).flat_map(|dx| (-REACH..=REACH).map(move |dy| [dx, dy]));
    let (left, offset) = offsets.map(|offset| (left_by(offset), offset)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    if left < LEFT_BY_A_SHIFT * whole {
        return Some(offset.map(f64::from));
    }
    // Less than a pixel: the change is then in proportion to the picture's slopes.
    let (mut xx, mut xy, mut yy, mut xt, mut yt) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for &(x, y) in &changed {
        let both = |x, y| (at(before, x, y) + at(after, x, y)) / 4.0;
        let (gx, gy, gt) =
            (both(x + 1, y) - both(x - 1, y), both(x, y + 1) - both(x, y - 1), at(before, x, y) - at(after, x, y));
        (xx, xy, yy, xt, yt) = (xx + gx * gx, xy + gx * gy, yy + gy * gy, xt + gx * gt, yt + gy * gt);
    }
    let determinant = xx * yy - xy * xy;
    let (dx, dy) = ((yy * xt - xy * yt) / determinant, (xx * yt - xy * xt) / determinant);
    (determinant > 0.0 && dx * xt + dy * yt > 0.5 * whole).then_some([dx, dy])
}
