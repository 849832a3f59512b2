//! What the whole picture plays once: a fade, a wipe, and a card that is held between two changes of scene.

use super::align::{SMEAR, Turn};
use super::index::Kind;
use crate::base::{MOST, Region, median, share};
use crate::footage::picture::Planar;
use std::sync::Arc;

/// Pictures are reduced to so many cells at most.
const CELLS: u32 = 40 * 24;
/// A cell has plainly changed by this many levels.
const PLAIN: u8 = 12;
/// A picture takes part in a transition if its cells change by this many levels on average.
const LEAST_STEP: f32 = 0.2;
/// A transition goes straight from one picture to another: this share of all its steps is left at its end.
const DIRECT: f32 = 0.7;
/// A game that updates slowly leaves so many pictures between two steps.
const LONGEST_WAIT: usize = 5;
/// An encoder can hold a change of so many levels back, and for as long as it does between any two steps.
const HIDDEN: f32 = 1.0;

/// Its first and last change.
pub type Transition = (Kind, [Turn; 2]);

pub fn reduced(picture: &Planar) -> Planar {
    picture.reduced(Region::whole(picture.size).scale_within(CELLS)).into_owned()
}

/// In order. A cut is a wipe of one change. `ground_moves` is for each picture.
pub fn find(pictures: &[Arc<Planar>], ground_moves: &[bool]) -> Vec<Transition> {
    let bytes = Vec::from_iter(pictures.iter().map(|picture| &picture.bytes[..]));
    // A fade changes how bright the cells are, which scrolling does not. It only changes which is which.
    let distinct = Vec::from_iter(pictures.chunk_by(Arc::ptr_eq).map(|same| {
        let mut levels = same[0].picture().planes[0].data.to_vec();
        levels.sort_unstable();
        (levels, same.len())
    }));
    let tones = Vec::from_iter(distinct.iter().flat_map(|(levels, count)| std::iter::repeat_n(&levels[..], *count)));
    let is_flat = |at: usize| tones[at][tones[at].len() - 1] - tones[at][0] <= PLAIN;
    let is_new =
        |a: usize, b: usize| share(bytes[a].iter().zip(bytes[b]).map(|(a, b)| a.abs_diff(*b) > PLAIN)) > Some(0.4);
    let turn = |at: usize| Turn { after: at - 1, at, by: at, step: 0 };
    let is_a_cut = |at: usize| {
        let others = [at - 1, at + 1].into_iter().filter(|other| (1..bytes.len()).contains(other));
        is_new(at - 1, at)
            && others
                .map(|other| apart(&bytes, other - 1, other, 0))
                .all(|step| 4.0 * step < apart(&bytes, at - 1, at, 0))
    };
    let fades = ramps(&tones, 0)
        .filter(|[first, last]| (is_flat(first.after) || is_flat(last.by)) && last.at - first.at >= SMEAR);
    let fades = fades.filter(|[first, last]| apart(&tones, first.after, last.by, 0) > f32::from(PLAIN));
    let wipes =
        ramps(&bytes, PLAIN).filter(|[first, last]| is_new(first.after, last.by) && last.at - first.at >= SMEAR);
    let cuts = (1..bytes.len()).filter(|&at| is_a_cut(at)).map(|at| [turn(at); 2]);
    let mut found: Vec<Transition> = Vec::new();
    for ends in fades.chain(wipes).chain(cuts) {
        // Half way through a wipe, each cell is either as it was or as it will be.
        let [before, middle, after] = [ends[0].after, (ends[0].at + ends[1].at) / 2, ends[1].by].map(|at| &bytes[at]);
        let changed = (0..before.len()).filter(|&cell| before[cell].abs_diff(after[cell]) > PLAIN);
        let is_between = |cell: usize| {
            middle[cell].abs_diff(before[cell]).min(middle[cell].abs_diff(after[cell]))
                > before[cell].abs_diff(after[cell]) / 8
        };
        let kind = if share(changed.map(is_between)) > Some(0.5) { Kind::Fade } else { Kind::Wipe };
        // A pan over soft ground goes straight from one picture to another too.
        if kind == Kind::Fade && ground_moves[ends[0].after] && !is_flat(ends[0].after) && !is_flat(ends[1].by) {
            continue;
        }
        let is_apart = |(_, known): &Transition| known[1].at < ends[0].at || ends[1].at < known[0].at;
        found.extend(found.iter().all(is_apart).then_some((kind, ends)));
    }
    found.sort_by_key(|each| each.1[0].at);
    let card = |pair: &[Transition]| {
        let (start, end) = (pair[0].1[1], pair[1].1[0]);
        let is_held =
            (start.by..end.after).all(|at| apart(&bytes, start.by, at, PLAIN) < LEAST_STEP * f32::from(PLAIN));
        (start.by + LONGEST_WAIT < end.after && is_held && !is_flat(start.by)).then_some((Kind::Card, [start, end]))
    };
    let cards = Vec::from_iter(found.windows(2).filter_map(card));
    [found, cards].concat()
}

/// The mean difference between two pictures' values, leaving out those up to `least`.
fn apart(rows: &[&[u8]], a: usize, b: usize, least: u8) -> f32 {
    let each = rows[a].iter().zip(rows[b]).map(|(a, b)| a.abs_diff(*b)).filter(|&apart| apart > least);
    each.map(u32::from).sum::<u32>() as f32 / rows[a].len() as f32
}

/// The runs of steps that go straight from one picture to another, and that the recording has whole.
fn ramps(rows: &[&[u8]], least: u8) -> impl Iterator<Item = [Turn; 2]> {
    let steps = Vec::from_iter((0..rows.len()).map(|at| apart(rows, at.max(1) - 1, at, least)));
    let moving = Vec::from_iter((1..rows.len()).filter(|&at| steps[at] > LEAST_STEP));
    let goes_on = |&a: &usize, &b: &usize| {
        b - a <= LONGEST_WAIT && apart(rows, a - 1, b, 0) > 0.5 * (apart(rows, a - 1, a, 0) + apart(rows, b - 1, b, 0))
    };
    let ramp = |run: &[usize]| {
        // Whatever else moves in the picture can lengthen a run by a few lesser steps.
        let usual = median(run.iter().map(|&at| steps[at].into()))? as f32;
        let sure = Vec::from_iter(run.iter().copied().filter(|&at| steps[at] > (1.0 - MOST as f32) * usual));
        let (first, last) = (*sure.first()?, *sure.last()?);
        let whole = apart(rows, first - 1, last, least);
        (whole >= DIRECT * steps[first..=last].iter().sum::<f32>()).then_some(())?;
        // A soft end is hidden for as long as it takes to rise out of an encoder's rounding.
        let hidden = |from: usize, to: usize| {
            let most = rows[from].iter().zip(rows[to]).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0);
            let wait = sure.windows(2).map(|pair| pair[1] - pair[0] - 1).max().unwrap_or(0);
            ((HIDDEN * (to - from) as f32 / f32::from(most.max(1))).ceil() as usize).max(wait) * usize::from(least == 0)
        };
        let reach = (last - first).min(2 * SMEAR);
        let is_near = |at: &&usize| (first.saturating_sub(SMEAR)..=last + SMEAR).contains(at) && least == 0;
        let after = (run.iter().find(is_near).unwrap_or(&first) - 1).checked_sub(hidden(first - 1, first + reach))?;
        let by = run.iter().rfind(is_near).unwrap_or(&last) + hidden(last - reach - 1, last);
        // An encoder also goes on mending the last step of a fade for a picture or so.
        let ended = last - 1 - usize::from(least == 0 && last > first + 1);
        (after >= LONGEST_WAIT && by + LONGEST_WAIT < rows.len())
            .then_some([Turn { after, at: first, by: first, step: 0 }, Turn { after: ended, at: last, by, step: 1 }])
    };
    Vec::from_iter(moving.chunk_by(goes_on).filter_map(ramp)).into_iter()
}
