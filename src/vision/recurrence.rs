//! When a figure's picture comes round again, where its poses are too many and too alike to count, as in 3D.

use super::recogniser::Subject;
use crate::base::{Millis, Result, median};
use crate::timing::{Change, Observation};

/// So many pictures from the start are gone over, and so many of them are held against all that follow.
const MOST_PICTURES: usize = 2400;
const ANCHORS: usize = 40;
/// Only the cells that vary most are compared: the figure, and not the ground behind it.
const MOST_CELLS: usize = 768;
/// The picture has come round where it differs by less than this share of what it usually does.
const RECURS: f32 = 0.45;
/// Two such dips are as deep as each other if they are within this share of the usual difference.
const AS_DEEP: f32 = 0.12;
/// A dip's bottom takes in whatever is within this share of it.
const BOTTOM: f32 = 0.02;
const FEWEST_LAPS: usize = 2;

/// One change for each time that it comes round, if it does.
pub fn laps(&Subject { store, region, masks, timeline }: &Subject) -> Result<Option<Observation>> {
    let Some(inside) = store.within_patch(region) else { return Ok(None) };
    let masks = Vec::from_iter(masks.iter().filter_map(|&mask| store.within_patch(mask)));
    let cells = (inside.y..inside.bottom()).flat_map(|y| (inside.x..inside.right()).map(move |x| [x, y]));
    let open = cells.filter(|&[x, y]| !masks.iter().any(|mask| mask.contains([x, y, 1, 1].into())));
    let mut cells = Vec::from_iter(open.map(|[x, y]| (y * store.size()[0] + x) as usize));
    let stamps =
        &timeline.stamps[..timeline.stamps.iter().take(MOST_PICTURES).take_while(|stamp| !stamp.damaged).count()];
    let entries = store.entries.partition_point(|entry| entry.first < stamps.len());
    let patches: Vec<Vec<u8>> = (0..entries).map(|entry| Ok(store.patch(entry)?.bytes)).collect::<Result<_>>()?;
    let variation = |&cell: &usize| {
        patches
            .iter()
            .zip(patches.iter().skip(entries / 7))
            .step_by(8)
            .map(|(a, b)| u32::from(a[cell].abs_diff(b[cell])))
            .sum::<u32>()
    };
    cells.sort_by_cached_key(|cell| std::cmp::Reverse(variation(cell)));
    cells.truncate(MOST_CELLS.min(cells.len() / 3));
    let patches = Vec::from_iter(patches.iter().map(|patch| Vec::from_iter(cells.iter().map(|&cell| patch[cell]))));
    let (Some(first), Some(last)) = (stamps.first(), stamps.last()) else { return Ok(None) };

    let (frame, length) = (timeline.frame(), last.time - first.time);
    let shown_at = |frames: usize| {
        let picture = stamps.partition_point(|stamp| stamp.time <= first.time + frame * (frames as f64 + 0.5)) - 1;
        &patches[store.entries.partition_point(|entry| entry.first <= picture) - 1]
    };
    let pictures = Vec::from_iter((0..=((length / frame) as usize).min(2 * MOST_PICTURES)).map(shown_at));
    let anchors = Vec::from_iter((0..ANCHORS).map(|nth| nth * pictures.len() / (5 * ANCHORS) + nth % 4));
    let differs = |lag: usize| {
        let between = |&anchor: &usize| {
            pictures[anchor].iter().zip(pictures[anchor + lag]).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
        };
        anchors.iter().map(between).sum::<u32>() as f32
    };
    let differences = Vec::from_iter((0..(pictures.len() * 4 / 5).saturating_sub(4)).map(differs));
    let lap = |(step, [from, to]): (u64, [usize; 2])| Change {
        after: (first.time + frame * (from as f64 - 1.0)).tidied(),
        time: (first.time + frame * (to as f64 + 1.0)).tidied(),
        step,
        run: 0,
        frame: None,
        pose: None,
    };
    let dips = dips(&differences).filter(|dips| dips.len() > FEWEST_LAPS && frame * dips[1][0] as f64 > Millis(250.0));
    Ok(dips.map(|dips| Observation { changes: (0..).zip(dips).map(lap).collect() }))
}

/// The first and last lag of each dip's bottom, from that at 0, for as long as they come evenly.
fn dips(differences: &[f32]) -> Option<Vec<[usize; 2]>> {
    let usual = median(differences.iter().map(|&each| f64::from(each))).filter(|&usual| usual > 0.0)? as f32;
    let lags = Vec::from_iter(0..differences.len());
    let valleys = lags.chunk_by(|&a, &b| (differences[a] < usual * 0.75) == (differences[b] < usual * 0.75));
    // The first valley is that at 0, and one that the end cuts off has no known bottom.
    let whole = valleys.skip(1).filter(|valley| valley[valley.len() - 1] + 1 < lags.len());
    let depth = |valley: &[usize]| valley.iter().map(|&lag| differences[lag]).fold(f32::MAX, f32::min);
    // A lap that ends between two pictures dips less than a later one that ends on a picture.
    let half_a_picture = (differences.get(2)? - differences[1]).max(0.0) / 2.0;
    let deep = Vec::from_iter(whole.filter(|valley| depth(valley) < RECURS * usual + half_a_picture));
    let deepest =
        deep.iter().map(|valley| depth(valley)).reduce(f32::min).filter(|&deepest| deepest < RECURS * usual)?;
    let bottom = |valley: &[usize]| {
        let level = depth(valley) + BOTTOM * usual;
        let mut lags = valley.iter().copied().filter(|&lag| differences[lag] <= level);
        let first = lags.next().unwrap_or(valley[0]);
        [first, lags.next_back().unwrap_or(first)]
    };
    let mut dips =
        vec![[0, 0], bottom(deep.iter().find(|valley| depth(valley) < deepest + AS_DEEP * usual + half_a_picture)?)];
    loop {
        let [from, to] = dips[dips.len() - 1];
        let due = (from + to) * dips.len() / (2 * (dips.len() - 1));
        match deep.iter().find(|valley| valley.contains(&due)) {
            Some(valley) if valley[0] > to => dips.push(bottom(valley)),
            _ => return Some(dips),
        }
    }
}
