//! A loop's length, from a track against itself. It needs no poses.
//!
//! Each picture is held against the one a lag later, and that distance against its mean distance from the pictures in
//! between, as YIN finds a pitch. Only a loop is nearer at some lag than on the way there.

use crate::base::simd::{RUN, lesser, products, vectorised};
use crate::vision::signatures::{MIDDLE, Signatures};
use std::ops::Range;

/// The picture comes round where it differs by less than this share of what it does on the way.
const RECURS: f32 = 0.6;
/// Over a whole track it need only differ by less than this share.
const FAINTLY: f64 = 0.85;
/// That share is taken over a loop, or over this many frames if that is more, since any few can be alike by chance.
const SHORTEST_WINDOW: usize = 16;
/// About so many pictures of each loop are looked at.
const ANCHORS: usize = 48;
/// A part of the best lag is the loop if it explains this share of what that does. A far smaller part need explain less.
const AS_WELL: f32 = 0.7;

/// Which picture is on screen in each frame. `None` where it is no evidence.
pub type Frames = [Option<usize>];

#[derive(Clone, Debug)]
pub struct Recurrence {
    /// The loop lasts from this many frames to one more.
    pub lag: usize,
    /// The longest stretch of frames in which it goes round.
    pub span: Range<usize>,
    /// How much of the track's movement it explains: in all, and in a frame.
    pub total: f32,
    pub explained: f32,
    /// How far a picture is from the one a loop later.
    pub left: f32,
}

/// The lags at which the track comes round, those that explain most first. None is a multiple of a loop.
pub fn find(signatures: &Signatures, frames: &Frames) -> Vec<Recurrence> {
    let all = at_each_lag(signatures, frames);
    let total = |lag: usize| all.get(lag).and_then(Option::as_ref).map_or(0.0, |found| found.total);
    let mut peaks =
        Vec::from_iter(all.iter().flatten().filter(|it| total(it.lag - 1) < it.total && it.total >= total(it.lag + 1)));
    peaks.sort_by(|a, b| b.total.total_cmp(&a.total));
    let mut found: Vec<Recurrence> = Vec::new();
    for &peak in &peaks {
        let divides = |part: &&Recurrence| {
            let laps = ((peak.lag as f32 + 0.5) / (part.lag as f32 + 0.5)).round();
            let off = (peak.lag as f32 + 0.5 - laps * (part.lag as f32 + 0.5)).abs();
            laps > 1.0
                && off <= laps + 1.0
                && part.explained >= AS_WELL.powi(if laps > 4.0 { 2 } else { 1 }) * peak.explained
        };
        let shortest = peaks.iter().copied().filter(divides).min_by_key(|part| part.lag).unwrap_or(peak);
        // The way is longer before the loop's end than at it, which puts the peak a little early.
        let mut best = shortest;
        for ahead in [1, -1] {
            while let Some(Some(next)) = all.get(best.lag.wrapping_add_signed(ahead))
                && next.left < best.left
                && 2.0 * next.total > shortest.total
            {
                best = next;
            }
        }
        found.extend(found.iter().all(|known| known.lag != best.lag).then(|| best.clone()));
    }
    found
}

/// Over the pairs of frames so far: their distances at a lag, their mean distances on the way, and how many are known.
#[derive(Clone, Copy, Default)]
struct Sums {
    at_lag: f64,
    usual: f64,
    known: usize,
}

/// So many lags are measured at once. A stride doubles only after a multiple of this.
const LAGS: usize = 4;

/// A row for each frame, laid out so that distances can be had from dot products, which take a third of the time.
struct Rows {
    /// Whole runs.
    width: usize,
    values: Vec<i8>,
    /// Each row's product with itself, or `None` where it is no evidence. Both lists go on for `LAGS` past the last frame.
    squares: Vec<Option<i32>>,
}

impl Rows {
    fn new(signatures: &Signatures, frames: &Frames) -> Self {
        let width = signatures.width.next_multiple_of(RUN).max(RUN);
        let (mut values, mut squares) = (vec![0; width * (frames.len() + LAGS)], vec![None; frames.len() + LAGS]);
        for ((row, square), picture) in values.chunks_mut(width).zip(&mut squares).zip(frames) {
            let Some(picture) = *picture else { continue };
            for (value, level) in row.iter_mut().zip(signatures.row(picture)) {
                *value = (*level).max(1).wrapping_sub(MIDDLE).cast_signed();
            }
            *square = Some(row.iter().map(|&value| i32::from(i16::from(value).pow(2))).sum());
        }
        Self { width, values, squares }
    }

    /// The squared distances from every `stride`th frame, at each of the lags from `first` on. What is not known is negative.
    fn measure(&self, first: usize, stride: usize, distances: &mut [Vec<f32>; LAGS]) {
        let Self { width, values, squares } = self;
        let pairs = |lag: usize| (squares.len() - LAGS).saturating_sub(lag).div_ceil(stride);
        distances.iter_mut().for_each(|distances| distances.resize(pairs(first), 0.0));
        vectorised(
            #[inline(always)]
            || {
                for nth in 0..pairs(first) {
                    let (from, to) = (nth * stride, nth * stride + first);
                    let products = products(&values[from * width..][..*width], &values[to * width..]);
                    for ((distances, other), product) in distances.iter_mut().zip(&squares[to..]).zip(products) {
                        let both = squares[from].zip(*other);
                        distances[nth] = both.map_or(-1, |(own, other)| own + other - 2 * product) as f32;
                    }
                }
            },
        );
        (first..).zip(distances).for_each(|(lag, distances)| distances.truncate(pairs(lag)));
    }
}

/// From a lag of nothing, to half the track.
fn at_each_lag(signatures: &Signatures, frames: &Frames) -> Vec<Option<Recurrence>> {
    let (rows, mut measured) = (Rows::new(signatures, frames), Default::default());
    let (mut stride, mut on_the_way) = (1, vec![(0.0, f32::MIN_POSITIVE); frames.len()]);
    rows.measure(1, stride, &mut measured);
    let (mut here, mut sums, mut all) = (std::mem::take(&mut measured[0]), Vec::new(), vec![None]);
    for lag in 1..=frames.len() / 2 + 1 {
        if lag == 2 * stride * ANCHORS {
            (stride, here) = (2 * stride, here.into_iter().step_by(2).collect());
            on_the_way = on_the_way.into_iter().step_by(2).collect();
        }
        if lag.is_multiple_of(LAGS) {
            rows.measure(lag + 1, stride, &mut measured);
        }
        let next = &mut measured[lag % LAGS];
        let mut all_so_far = Sums::default();
        sums.resize(next.len() + 1, all_so_far);
        for ((sums, (&here, &next)), (sum, count)) in
            sums[1..].iter_mut().zip(here.iter().zip(&*next)).zip(&mut on_the_way)
        {
            if here >= 0.0 {
                if next >= 0.0 {
                    // A loop is seldom whole frames long, so each pose comes again after one of two lags.
                    all_so_far.at_lag += f64::from(lesser(here, next));
                    all_so_far.usual += f64::from(*sum / *count);
                    all_so_far.known += 1;
                }
                (*sum, *count) = (*sum + here, *count + 1.0);
            }
            *sums = all_so_far;
        }
        all.push(recurrence(&sums, lag, stride, frames.len()));
        std::mem::swap(&mut here, next);
    }
    all
}

/// `sums` start at nothing, and take in a pair for every `stride` frames.
fn recurrence(sums: &[Sums], lag: usize, stride: usize, frames: usize) -> Option<Recurrence> {
    let pairs = sums.len() - 1;
    let window = (lag.max(SHORTEST_WINDOW) / stride).min(pairs).max(1);
    let over = |span: &Range<usize>| {
        (sums[span.end].at_lag - sums[span.start].at_lag, sums[span.end].usual - sums[span.start].usual)
    };
    let mut spans: Vec<Range<usize>> = Vec::new();
    let recurs = |span: &Range<usize>, below: f32| {
        over(span).0 < f64::from(below) * over(span).1
            && 4 * (sums[span.end].known - sums[span.start].known) > 3 * span.len()
    };
    for span in (0..sums.len().saturating_sub(window)).map(|start| start..start + window) {
        match spans.last_mut() {
            _ if !recurs(&span, RECURS) => {}
            Some(last) if last.end >= span.start => last.end = span.end,
            _ => spans.push(span),
        }
    }
    // Any two stretches are somewhat alike by chance, so the fewer the loops the plainer they must be.
    let is_beyond_chance = |span: &Range<usize>| {
        let loops = (span.len() * stride + lag) as f32 / lag.max(SHORTEST_WINDOW / 2) as f32;
        recurs(span, 1.0 - 1.0 / loops.sqrt())
    };
    let (whole, covered) = (0..pairs, spans.iter().map(Range::len).sum::<usize>());
    let rest = spans.iter().map(over).fold(over(&whole), |rest, span| (rest.0 - span.0, rest.1 - span.1));
    // A faint loop shows only over the whole track.
    if covered < whole.len() && rest.0 < FAINTLY * rest.1 && is_beyond_chance(&whole) {
        spans = vec![whole];
    }
    spans.retain(is_beyond_chance);
    let gain = |span: &Range<usize>| (over(span).1 - over(span).0) as f32;
    let longest = spans.iter().max_by(|a, b| gain(a).total_cmp(&gain(b)))?;
    Some(Recurrence {
        lag,
        span: longest.start * stride..(longest.end * stride + lag + 1).min(frames),
        total: spans.iter().map(gain).sum::<f32>() * stride as f32,
        explained: gain(longest) / longest.len() as f32,
        left: over(longest).0 as f32 / longest.len() as f32,
    })
}

/// The length near `lag`, in frames, at which the pictures of `span` that share a phase are likest. This is
/// Stellingwerf's phase dispersion minimisation.
pub fn refined(signatures: &Signatures, frames: &Frames, span: Range<usize>, lag: usize) -> f64 {
    let (width, mut sums, mut counts) = (signatures.width.max(1), Vec::new(), Vec::new());
    let mut explained = |length: f64| {
        sums.clear();
        sums.resize(lag * width, 0u16);
        counts.clear();
        counts.resize(lag, 0.0);
        vectorised(
            #[inline(always)]
            || {
                for (nth, picture) in frames[span.clone()].iter().enumerate() {
                    let Some(picture) = *picture else { continue };
                    let bin = ((nth as f64 + 0.5) / length * lag as f64) as usize % lag;
                    for (sum, &level) in sums[bin * width..].iter_mut().zip(signatures.row(picture)) {
                        *sum += u16::from(level);
                    }
                    counts[bin] += 1.0;
                }
                let mut explained = 0.0;
                for (sums, count) in sums.chunks(width).zip(&counts) {
                    let mut squares = 0;
                    for &sum in sums {
                        squares += u64::from(u32::from(sum).pow(2));
                    }
                    explained += squares as f64 / f64::max(*count, 1.0);
                }
                explained
            },
        )
    };
    let steps = 4 * span.len().div_ceil(lag);
    let lengths = (0..=2 * steps).map(|step| lag as f64 - 0.5 + step as f64 / steps as f64);
    let tried = Vec::from_iter(lengths.map(|length| (explained(length), length)));
    let most = tried.iter().map(|each| each.0).fold(0.0, f64::max);
    // Lengths that put every picture in the same bin are equally good.
    crate::base::median(tried.iter().filter(|each| each.0 == most).map(|each| each.1)).unwrap_or(lag as f64)
}
