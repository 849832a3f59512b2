//! What a track plays once: from the change that leaves a rest or a loop, to the change that returns to one.

use super::activity::PLAIN;
use super::align::{SMEAR, Turn};
use super::grid;
use super::index::Motion;
use super::loops::Loop;
use super::signatures::{Signatures, distance};
use super::track::Track;
use crate::base::simd::vectorised;
use crate::base::{Millis, Region, median, quantile};
use rayon::prelude::*;
use std::ops::Range;

/// What stays as it is for this long, and for three of its usual holds, is at rest.
const REST: Millis = Millis(600.0);
/// A return to the loop for less than this is only a pose that the two share. A longer absence than the second is no action.
const PASSING: Millis = Millis(150.0);
const LONGEST: Millis = Millis(6000.0);
/// A change under this share of the usual one may be an encoder's, and under the second it is.
const DOUBTFUL: [f32; 2] = [0.2, 0.07];
/// A loop is known by up to so many pictures, and its noise by about so many.
const HOMES: usize = 48;
const SAMPLE: usize = 200;
/// A window has only strayed if a shift brings it within this many times its usual misfit, and is as many times better.
const AS_USUAL: f64 = 1.5;
/// An action pulls a window off its way by under this share of its width. Further off, it has lost the subject.
const PULLED: f32 = 2.0 / 3.0;
/// The share of a loop's pictures that nothing covers.
const CLEAR: f64 = 0.9;

/// One play. Its first and last change take in every picture that may belong to it.
pub struct Showing {
    pub turns: Vec<Turn>,
    /// How far each value of a cutout is from what went before, on average. Plays of one action agree in this.
    pub footprint: Vec<f32>,
    /// The part of a cutout that it takes up.
    pub part: Region,
}

pub fn find(track: &Track, loops: &[Loop]) -> Vec<Showing> {
    let ends = loops.iter().flat_map(|found| &found.runs).map(|run| run[run.len() - 1].by - run[0].after);
    let is_unbroken = matches!(loops, [only] if only.runs.len() == 1 && only.runs[0].windows(2).all(|pair| pair[1].step == pair[0].step + 1))
        && track.frame() * (track.stamps.len() - ends.sum::<usize>()) as f64 <= REST;
    if is_unbroken || loops.is_empty() && track.steps.iter().all(|&step| step < PLAIN) {
        return Vec::new();
    }
    let (signatures, mask) = Signatures::from_track(track);
    let all =
        if loops.is_empty() { from_rest(track, &signatures) } else { amid_loops(track, &signatures, &mask, loops) };
    let is_sound =
        |turns: &Vec<Turn>| track.stamps[turns[0].after..=turns[turns.len() - 1].by].iter().all(|stamp| !stamp.damaged);
    all.into_iter().filter(is_sound).filter_map(|turns| Showing::new(turns, &signatures, &mask, track)).collect()
}

impl Showing {
    fn new(turns: Vec<Turn>, signatures: &Signatures, mask: &[f32], track: &Track) -> Option<Self> {
        let (before, pictures) = (signatures.row(turns[0].after), turns[0].by..=turns[turns.len() - 1].by);
        let (mut footprint, mut most) = (vec![0.0; signatures.width], vec![0; signatures.width]);
        for row in pictures.clone().map(|picture| signatures.row(picture)) {
            for value in 0..signatures.width {
                footprint[value] += mask[value] * f32::from(row[value].abs_diff(before[value]));
                most[value] = row[value].abs_diff(before[value]).max(most[value]);
            }
        }
        let plain = signatures.sources.iter().zip(most).filter(|each| each.1 > PLAIN);
        let part = plain.map(|(&([x, y], _), _)| Region::from([x, y, 1, 1])).reduce(Region::hull)?;
        Some(Self { turns, footprint, part: part.padded(2, track.cutouts[0].size) })
    }
}

fn turn(step: usize, picture: usize) -> Turn {
    Turn { after: picture - 1, at: picture, by: picture, step: step as u64 }
}

/// Bursts of changes between rests; and what appears, rests, and goes again.
fn from_rest(track: &Track, signatures: &Signatures) -> Vec<Vec<Turn>> {
    let (steps, time) = (&track.steps, |picture: usize| track.stamps[picture].time);
    // An encoder goes on mending a change for a few pictures.
    let is_an_echo = |at: usize| steps[at.saturating_sub(SMEAR)..at].iter().any(|&before| before / 2 > steps[at]);
    let changes = Vec::from_iter((1..steps.len()).filter(|&at| steps[at] >= PLAIN && !is_an_echo(at)));
    let usual = median(changes.iter().map(|&at| steps[at].into())).unwrap_or(0.0) as f32;
    let hold = |changes: &[usize], share: f64| {
        Millis(quantile(changes.windows(2).map(|pair| (time(pair[1]) - time(pair[0])).0), share).unwrap_or(0.0))
    };
    let rest = Millis(REST.0.max(3.0 * hold(&changes, 0.25).0).min(2.0 * REST.0));
    let apart = |a: usize, b: usize| distance(signatures.row(a), signatures.row(b), u8::MAX);
    let (mut showings, mut single) = (Vec::new(), None::<Turn>);
    for burst in changes.chunk_by(|a, b| time(*b) - time(*a) < rest) {
        let sure = Vec::from_iter(burst.iter().copied().filter(|&at| f32::from(steps[at]) >= DOUBTFUL[0] * usual));
        let mut turns = Vec::from_iter(sure.iter().enumerate().map(|(step, &picture)| turn(step, picture)));
        let (first, last, count) = (burst[0], burst[burst.len() - 1], turns.len());
        if count == 0 {
            continue;
        }
        (turns[0].after, turns[count - 1].by) = (first - 1, last);
        if last - first < SMEAR {
            let change = Turn { by: last, ..turns[0] };
            match single.take().filter(|shown| apart(shown.after, last) < DOUBTFUL[0] * apart(shown.after, shown.by)) {
                Some(shown) => showings.push(vec![shown, Turn { step: 1, ..change }]),
                None => single = Some(change),
            }
            continue;
        }
        // It may go on beyond the recording, or in steps too faint to see one by one.
        let quiet = ((hold(&sure, 1.0) * 3.0 / track.frame()) as usize)
            .max((PASSING / track.frame()) as usize)
            .min((rest / track.frame()) as usize);
        let furthest = sure.iter().map(|&at| apart(first - 1, at)).fold(0.0, f32::max);
        let rests = |from: usize, to: usize| apart(from, to) < DOUBTFUL[1] * furthest;
        if count > 1
            && first > quiet
            && last + quiet < steps.len()
            && rests(first - 1 - quiet, first - 1)
            && rests(last, last + quiet)
        {
            showings.push(turns);
        }
        single = None;
    }
    showings
}

/// A few of the pixels of a cutout that are the subject's own.
fn own_pixels(track: &Track) -> Vec<(i32, i32)> {
    const PIXELS: usize = 64;
    let width = track.cutouts[0].size[0] as i32;
    let own = Vec::from_iter((0..).zip(&track.mask).filter(|each| *each.1 > 0.5).map(|each| each.0));
    own.iter().step_by(own.len().div_ceil(PIXELS) | 1).map(|pixel| (pixel % width, pixel / width)).collect()
}

/// By how many levels the subject's `own` pixels differ from those of the likest of `homes`, shifted by up to `reach`. A window
/// that an action has drawn off its subject takes a while to find it again, and until then shows the loop to one side.
fn off_at_best(track: &Track, own: &[(i32, i32)], picture: usize, homes: &[usize], reach: i32) -> f64 {
    let [width, height] = track.cutouts[0].size.map(|side| side as i32);
    // All shifts of one row lie side by side, so each pixel is held against a run of the picture's.
    let (side, size) = (2 * reach as usize + 1, [width as usize, height as usize]);
    let around = grid::cut(track.cutouts[picture].picture().planes[0], size, [-reach; 2], size.map(|own| own + side));
    let least_for = |&home: &usize| {
        let mut offs = vec![0u16; side * around.width];
        vectorised(
            #[inline(always)]
            || {
                for &(x, y) in own {
                    let level = track.cutouts[home].bytes[(y * width + x) as usize];
                    let shifted = &around.values[y as usize * around.width + x as usize..];
                    for (off, seen) in offs.iter_mut().zip(shifted) {
                        *off += u16::from(seen.abs_diff(level));
                    }
                }
            },
        );
        offs.chunks(around.width).map(|row| row[..side].iter().copied().fold(u16::MAX, u16::min)).min()
    };
    let least = homes.iter().take(HOMES / 4).filter_map(least_for).min();
    f64::from(least.unwrap_or(0)) / own.len().max(1) as f64
}

/// The runs of pictures that show none of the loops' own.
fn amid_loops(track: &Track, signatures: &Signatures, mask: &[f32], loops: &[Loop]) -> Vec<Vec<Turn>> {
    let holds = |found: &Loop| {
        let pairs = found.runs.iter().flat_map(|run| run.windows(2)).filter(|pair| pair[1].step == pair[0].step + 1);
        Vec::from_iter(pairs.flat_map(|pair| pair[0].by..pair[1].at))
    };
    let some =
        |all: Vec<usize>, count: usize| Vec::from_iter(all.iter().copied().step_by(all.len().div_ceil(count) | 1));
    let homes = loops.iter().flat_map(|found| {
        if found.motion == Motion::Loop { found.examples.clone() } else { some(holds(found), HOMES) }
    });
    let homes = Vec::from_iter(homes);
    let nearest = |picture: usize| {
        let row = signatures.row(picture);
        let home = homes.iter().min_by_key(|&&home| distance(row, signatures.row(home), 4 * PLAIN) as u32);
        row.iter().zip(signatures.row(*home.unwrap_or(&picture))).map(|(own, home)| own.abs_diff(*home))
    };
    // Each value is allowed twice what it differs by within the loop, so ground that moves has no say.
    let playing = some(loops.iter().flat_map(holds).collect(), SAMPLE);
    let differences = Vec::from_iter(playing.iter().map(|&picture| Vec::from_iter(nearest(picture))));
    let allowed = |value: usize| {
        2.0 * quantile(differences.iter().map(|each| each[value].into()), CLEAR).unwrap_or(0.0) as f32
            + f32::from(PLAIN)
    };
    let allowed = Vec::from_iter((0..signatures.width).map(allowed));
    let beyond = |differences: &mut dyn Iterator<Item = u8>| {
        differences
            .zip(&allowed)
            .zip(mask)
            .map(|((off, allowed), own)| own * (f32::from(off) - allowed).max(0.0))
            .sum::<f32>()
    };
    let between =
        |a: usize, b: usize| beyond(&mut signatures.row(a).iter().zip(signatures.row(b)).map(|(a, b)| a.abs_diff(*b)));
    let foreign = Vec::from_iter((0..track.stamps.len()).map(|picture| beyond(&mut nearest(picture))));
    let noise = quantile(playing.iter().map(|&picture| foreign[picture].into()), CLEAR).unwrap_or(0.0) as f32;
    let step = median(homes.windows(2).map(|pair| between(pair[0], pair[1]).into())).unwrap_or(0.0) as f32;
    let least = (4.0 * noise).max(DOUBTFUL[0] * step).max(10.0 * f32::from(PLAIN));

    let passing = ((PASSING / track.frame()) as usize).max(2);
    let mut foreign = foreign;
    if !track.stands() {
        let own = own_pixels(track);
        let usual =
            quantile(playing.iter().map(|&picture| off_at_best(track, &own, picture, &homes, 0)), CLEAR).unwrap_or(0.0);
        let reach = track.cutouts[0].size[0].min(track.cutouts[0].size[1]) as i32 / 3;
        let is_strayed = |picture: usize| {
            let [shifted, unshifted] = [reach, 0].map(|reach| off_at_best(track, &own, picture, &homes, reach));
            shifted < AS_USUAL * usual && AS_USUAL * shifted < unshifted
        };
        foreign
            .par_iter_mut()
            .enumerate()
            .filter(|(picture, own)| **own > least / 2.0 && is_strayed(*picture))
            .for_each(|(_, own)| *own = 0.0);
    }
    let pairs = loops.iter().flat_map(|found| &found.runs).flat_map(|run| run.windows(2));
    let hold = quantile(pairs.map(|pair| (pair[1].at - pair[0].at) as f64), CLEAR).unwrap_or(0.0);
    let away = Vec::from_iter((0..foreign.len()).filter(|&picture| foreign[picture] > least));
    let showing = |away: &[usize]| {
        let usual = median(away.iter().map(|&picture| foreign[picture].into()))? as f32;
        let [sure, may] = [least.max(DOUBTFUL[0] * usual), (least / 2.0).max(DOUBTFUL[1] * usual)];
        let inner: Range<usize> =
            *away.iter().find(|&&at| foreign[at] > sure)?..*away.iter().rfind(|&&at| foreign[at] > sure)? + 1;
        let after = (0..inner.start).rfind(|&at| foreign[at] <= may)?;
        let by = (inner.end..foreign.len()).find(|&at| foreign[at] <= may)?;
        let is_whole =
            after >= passing && by + passing < foreign.len() && track.frame() * (by - after) as f64 <= LONGEST;
        // Unless the loop is seen soon on both sides, the window may have strayed, or have seen only a part.
        let turns = || loops.iter().flat_map(|found| found.runs.iter().flatten()).map(|turn| turn.at);
        let unseen = turns().filter(|&at| at <= inner.start).max().zip(turns().filter(|&at| at >= inner.end).min());
        let is_all_of_it = unseen.is_some_and(|(left, back)| {
            let longest = after.saturating_sub(left).max(back.saturating_sub(by));
            let middle = |at: usize| track.places[at].middle().as_vec2();
            let due = |at: usize| middle(left).lerp(middle(back), (at - left) as f32 / (back - left) as f32);
            let keeps_near = |at: usize| middle(at).distance(due(at)) < PULLED * track.places[at].width as f32;
            (longest as f64) < hold + passing as f64 && (left..back).all(keeps_near)
        });
        (track.stands() || is_all_of_it).then_some(())?;
        (is_whole && usual > 2.0 * least && away.len() > passing && by - after < 2 * inner.len()).then_some(())?;
        let within = (inner.start + 1..inner.end).filter(|&at| between(at - 1, at) > sure);
        let mut turns = Vec::from_iter(
            [inner.start].into_iter().chain(within).chain([inner.end]).enumerate().map(|(step, at)| turn(step, at)),
        );
        turns[0].after = after;
        // A last pose that is seen in one picture may be the loop, to which the window has come back late.
        let is_late = !track.stands() && turns.len() > 2 && turns[turns.len() - 2].at + 1 == inner.end;
        let last = turns.last_mut()?;
        (last.after, last.by) = (last.after - usize::from(is_late), by);
        Some(turns)
    };
    away.chunk_by(|a, b| b - a <= passing).filter_map(showing).collect()
}
