//! Which pose of a port's loop is which drawing of the original's, where both have the same art.

use super::cycle::LoopSeen;
use crate::analysis::findings::RecordingFindings;
use crate::base::Region;
use image::imageops::{self, FilterType};

/// Poses are compared at so many pixels a side, in the part that changes by so many levels.
const SIDE: u32 = 16;
const CHANGES: u8 = 40;
/// Two are one drawing if they correlate this well, and nearly as well as any pair that either is in.
const ALIKE: f32 = 0.6;
const NEARLY: f32 = 0.9;

/// For each step of the original and of the port, whether they show one drawing. `None` if too few do to tell.
pub fn pairs(sides: [&RecordingFindings; 2], loops: [&LoopSeen; 2]) -> Option<Vec<Vec<bool>>> {
    let of_steps = |side: usize| {
        let poses = distinct_parts(sides[side])?;
        loops[side].stays.iter().map(|stay| poses.get(stay.pose()? as usize).cloned()).collect::<Option<Vec<_>>>()
    };
    let (ours, theirs) = (of_steps(0)?, of_steps(1)?);
    let likeness =
        |a: &Vec<f32>| Vec::from_iter(theirs.iter().map(|b| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>()));
    let all = Vec::from_iter(ours.iter().map(likeness));
    let best = |a: usize, b: usize| all[a].iter().copied().chain(all.iter().map(|row| row[b])).fold(0.0, f32::max);
    let pairs = Vec::from_iter(
        (0..ours.len()).map(|a| Vec::from_iter((0..theirs.len()).map(|b| all[a][b] >= ALIKE.max(NEARLY * best(a, b))))),
    );
    (pairs.iter().filter(|row| row.contains(&true)).count() >= ours.len().min(theirs.len())).then_some(pairs)
}

/// What sets each pose apart from the mean of them all, with a length of 1. The ground cancels out of that.
fn distinct_parts(found: &RecordingFindings) -> Option<Vec<Vec<f32>>> {
    let poses = &found.pictures.as_ref()?.poses;
    let first = poses.first().filter(|first| poses.iter().all(|pose| pose.dimensions() == first.dimensions()))?;
    let changes = |&(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
        poses.iter().any(|pose| pose[(x, y)].0.iter().zip(pixel.0).any(|(a, b)| a.abs_diff(b) > CHANGES))
    };
    let Region { x, y, width, height } =
        first.enumerate_pixels().filter(changes).map(|(x, y, _)| Region::from([x, y, 1, 1])).reduce(Region::hull)?;
    let small = Vec::from_iter(poses.iter().map(|pose| {
        imageops::resize(&*imageops::crop_imm(pose, x, y, width, height), SIDE, SIDE, FilterType::Triangle).into_raw()
    }));
    let distinct = |own: &Vec<u8>| {
        let off = |value: usize| {
            f32::from(own[value]) - small.iter().map(|pose| f32::from(pose[value])).sum::<f32>() / small.len() as f32
        };
        let offs = Vec::from_iter((0..own.len()).map(off));
        let length = offs.iter().map(|off| off * off).sum::<f32>().sqrt().max(1.0);
        offs.iter().map(|off| off / length).collect()
    };
    Some(small.iter().map(distinct).collect())
}
