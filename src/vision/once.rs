//! The changes of what never comes round: a change is a step that stands well above the noise, and stays.

use super::activity::{KEYFRAME_PULSE, PLAIN};
use super::align::{SMEAR, Turn};
use super::signatures::Signatures;
use super::track::Track;
use crate::base::{median, share};

/// The least change must be this many times the greatest noise.
const CLEARANCE: f32 = 2.5;
/// And at least this share of the large ones.
const FAINT: f32 = 0.15;
/// This share of the changes must take one picture, or two.
const CLEAN: f64 = 0.9;

pub enum Changes {
    None,
    /// It keeps changing, but not from one held pose to the next.
    Restless,
    /// In runs, between which the count of steps was lost.
    Plain(Vec<Vec<Turn>>),
}

pub fn find(track: &Track) -> Changes {
    let (signatures, stamps) = (Signatures::from_track(track).0, &track.stamps);
    let mut steps = Vec::new();
    for at in (1..stamps.len()).filter(|&at| !stamps[at - 1].damaged && !stamps[at].damaged) {
        let moves = || signatures.row(at).iter().zip(signatures.row(at - 1)).map(|(now, before)| now.abs_diff(*before));
        // An encoder goes on repairing for a few pictures after a keyframe.
        let follows_a_key = at < 3 * SMEAR || stamps[at - 3 * SMEAR + 1..=at].iter().any(|stamp| stamp.key);
        let peak = moves().max().unwrap_or(0);
        if peak > if follows_a_key { KEYFRAME_PULSE } else { 0 } {
            steps.push((at, moves().map(|moved| f32::from(moved).powi(4)).sum::<f32>().sqrt().sqrt(), peak));
        }
    }
    steps.sort_by(|a, b| b.1.total_cmp(&a.1));
    let plain = steps.iter().rposition(|step| step.2 > 2 * PLAIN).map_or(0, |last| last + 1);
    if plain == 0 {
        return Changes::None;
    }
    // The widest gap that leaves nothing faint above it, and nothing nearly as plain below.
    let below = |at: usize| steps.get(at + 1).map_or(0.0, |step| step.1);
    let is_a_gap = |&at: &usize| {
        steps[at].1 >= CLEARANCE * below(at)
            && below(at) < 2.0 * FAINT * steps[at / 2].1
            && steps[at].1 > FAINT * steps[at / 8].1
    };
    let width = |at: &usize| (steps[*at].1 / below(*at).max(1.0) * 100.0) as u32;
    let Some(gap) = (0..plain).filter(is_a_gap).max_by_key(width) else { return Changes::Restless };
    let size = |picture: &&usize| steps.iter().find(|step| step.0 == **picture).map_or(0, |step| step.1 as u32);
    let mut changed = Vec::from_iter(steps[..=gap].iter().map(|step| step.0));
    changed.sort_unstable();

    // Steps in two pictures running are one blended change, where poses are otherwise held.
    let bursts = Vec::from_iter(changed.chunk_by(|a, b| a + 1 == *b));
    let hold = median(bursts.windows(2).map(|pair| (pair[1][0] - pair[0][pair[0].len() - 1]) as f64));
    let is_one_change =
        |burst: &[usize]| burst.len() <= if hold.is_none_or(|hold| hold > SMEAR as f64) { 2 } else { 1 };
    if share(bursts.iter().map(|burst| is_one_change(burst))) < Some(CLEAN) {
        return Changes::Restless;
    }
    let turn = |(burst, step): (&&[usize], u64)| {
        is_one_change(burst).then(|| Turn {
            after: burst[0] - 1,
            at: *burst.iter().max_by_key(size).unwrap_or(&burst[0]),
            by: burst[burst.len() - 1],
            step,
        })
    };
    let turns = Vec::from_iter(bursts.iter().zip(1..).filter_map(turn));
    let counts_on = |a: &Turn, b: &Turn| a.step + 1 == b.step && stamps[a.by..b.by].iter().all(|stamp| !stamp.damaged);
    Changes::Plain(turns.chunk_by(counts_on).map(<[Turn]>::to_vec).collect())
}
