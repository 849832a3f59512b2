//! Parts the pictures into new and repeated, wherever they plainly fall into two such groups.

use crate::base::Millis;
use crate::timing::FrameDifference;

/// A recording is judged in blocks of this length, within which a clock keeps its phase.
const BLOCK: Millis = Millis(2000.0);
/// The two groups must account for this share of the variance. An even spread would give 0.75, and an encoder that
/// smooths a slow pan by steps less than that.
const TWO_GROUPS: f32 = 0.78;
/// And their mean score must differ by this much.
const APART: f32 = 0.3;
/// A picture within this share of that from half-way is left out: an encoder can spread one step over two pictures.
const UNSURE: f32 = 0.15;

/// Which of a picture's scores it is judged by.
pub type Score = fn(&FrameDifference) -> Option<f32>;

#[derive(Clone, Copy)]
pub struct Judged {
    pub after: f64,
    pub time: f64,
    pub is_new: bool,
    pub stepping: f32,
}

pub fn clear_blocks(differences: &[FrameDifference], score: Score, frame: Millis) -> Vec<Vec<Judged>> {
    let count = ((frame * differences.len() as f64 / BLOCK).round() as usize).max(1);
    // A figure that comes to rest for a moment blurs the groups, but only in the part of the block that holds the rest.
    let by_halves = |block: &[FrameDifference]| {
        block
            .chunks(block.len().div_ceil(2))
            .filter_map(|half| judge(half, score))
            .reduce(|first, second| [first, second].concat())
    };
    differences
        .chunks(differences.len().div_ceil(count).max(1))
        .filter_map(|block| judge(block, score).or_else(|| by_halves(block)))
        .collect()
}

fn judge(block: &[FrameDifference], score: Score) -> Option<Vec<Judged>> {
    let mut sorted = Vec::from_iter(block.iter().filter_map(score));
    sorted.sort_by(f32::total_cmp);
    let (count, total) = (sorted.len() as f32, sorted.iter().sum::<f32>());
    let variance = sorted.iter().map(|score| (score - total / count).powi(2)).sum::<f32>();
    // Otsu's method: the cut that puts most of the variance between the groups.
    let cuts = (1..sorted.len()).scan(0.0, |below, cut| {
        *below += sorted[cut - 1];
        let (low, high) = (cut as f32, count - cut as f32);
        let apart = (total - *below) / high - *below / low;
        Some((low * high / count * apart * apart, apart, *below / low + apart / 2.0))
    });
    let (between, apart, middle) = cuts.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let judged = |picture: &FrameDifference| {
        let score = score(picture).filter(|score| (score - middle).abs() > UNSURE * apart)?;
        Some(Judged {
            after: picture.after.0,
            time: picture.time.0,
            is_new: score > middle,
            stepping: picture.stepping,
        })
    };
    (between >= TWO_GROUPS * variance && apart >= APART && sorted.len() * 4 >= block.len())
        .then(|| block.iter().filter_map(judged).collect())
}
