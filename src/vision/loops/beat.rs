//! How many poses a loop has, from the beat of its steps.
//!
//! Where poses are brief, faint or blended, no one picture shows what is a pose. But steps of even length make the
//! picture change in a rhythm that goes a whole number of times into the loop, and that adds up over every lap.

use super::fold::{FOLDED, Fold};
use super::length::Recurrence;
use super::poses::{self, Pose};
use crate::base::simd::summed;
use crate::base::{MOST, mean, median, quantile};
use crate::vision::align::Turn;
use crate::vision::signatures::{Signatures, distance};
use glam::DVec2;
use std::f64::consts::TAU;
use std::ops::Range;

/// A beat stands this many times above the noise, which chance does once in millions of tries.
const CLEAR: f64 = 4.2;
/// Two rates cannot be told apart if they part by less than so many beats over the frames looked at.
const RESOLVED: f64 = 1.6;
/// A shorter pose than this, in frames, leaves too few pictures unchanged to show a beat.
const SHORTEST_HOLD: f64 = 1.33;
/// So many waves follow a sprite's smooth movement.
const WAVES: usize = 4;
const MOST_POSES: usize = 64;
/// Where every second or third step is under this share of the others, a beat is an overtone of the true one.
const LEAST_STEP: f32 = 0.55;
/// Within a hold the picture moves by less than this share of a step. Steady movement would give 0.3.
const DRIFT: f32 = 0.255;

#[derive(Clone, Copy, Debug)]
pub struct Beat {
    poses: usize,
    /// Of one pose, in frames.
    pub hold: f64,
    /// A frame at which one is due.
    start: f64,
    /// It may be an overtone, of a beat of every so many of its steps.
    overtone: Option<usize>,
}

/// The number of a frame, the picture before it, and its own.
type Step = (usize, usize, usize);
/// Something that is measured of the step into each frame, with the number of that frame.
type Series = Vec<(f64, f64)>;

/// The beat of most poses that goes evenly into the loop, and those poses. About so many were `seen` without it.
pub fn find(fold: &Fold, Recurrence { span, lag, .. }: &Recurrence, seen: usize) -> Option<(Beat, Vec<Pose>)> {
    let span = span.start..span.end.min(span.start + 3 * FOLDED.max(*lag));
    beats(fold, span.clone()).into_iter().find_map(|beat| Some((beat, beat.poses(fold, span.clone(), seen)?)))
}

fn beats(&Fold { material, ref signatures, length, .. }: &Fold, span: Range<usize>) -> Vec<Beat> {
    let picture = |frame: usize| material.frames[frame].filter(|&picture| !material.track.stamps[picture].key);
    let steps =
        Vec::from_iter(span.clone().skip(1).filter_map(|frame| Some((frame, picture(frame - 1)?, picture(frame)?))));
    let size = |&(frame, a, b): &Step| {
        (frame as f64, f64::from(distance(signatures.row(a), signatures.row(b), u8::MAX)).sqrt())
    };
    let waves = Waves::strongest_near(signatures, &steps, length, span.len());
    let length = waves.length;
    let [by_size, by_progress] = [steps.iter().map(size).collect(), waves.progress(signatures, &steps)]
        .map(|series| strengths(series, length, span.len()));
    let clearest = |all: &[(f64, Beat)]| {
        let least = all.iter().map(|beat| MOST * beat.0).fold(CLEAR, f64::max);
        Vec::from_iter(all.iter().copied().filter(|beat| beat.0 >= least))
    };
    let all = Vec::from_iter(by_size.iter().zip(&by_progress).map(|(&a, &b)| if a.0 > b.0 { a } else { b }));
    // The smooth movement takes most of a slow beat with it, and leaves the overtones. The size of the steps still shows it.
    let (mut plain, mut slow) = (clearest(&all), clearest(&by_size));
    slow.retain(|(_, it)| it.poses <= WAVES + 1 && plain.iter().any(|(_, beat)| beat.poses.is_multiple_of(it.poses)));
    plain.extend(slow);
    let beats = Vec::from_iter(all.iter().copied().filter(|beat| plain.iter().any(|it| it.1.poses == beat.1.poses)));
    let most = all.iter().map(|beat| beat.0).fold(0.0, f64::max);
    // A beat shows just as its alias does, whose rate is what its own lacks of one a frame. If another count's is that and is
    // about as strong, or it is the rhythm of an encoder's own kinds of picture, neither can be told. But games do count whole frames.
    let beats_apart = |hold: f64, other: f64| (1.0 / hold - 1.0 / other).abs() * span.len() as f64;
    let is_doubtful = |ours: &Beat| {
        let alias = ours.hold / (ours.hold - 1.0);
        let is_a_count = all.iter().any(|(strength, other)| {
            *strength > MOST * all[ours.poses - 2].0 && beats_apart(alias, length / other.poses as f64) < RESOLVED
        });
        beats_apart(ours.hold, ours.hold.round()) > RESOLVED / 2.0
            && (is_a_count || beats_apart(alias, alias.round()) < RESOLVED)
    };
    // The strongest may be an overtone, or a beat of every third step; but any other is only its ripple.
    let strongest = beats.iter().find(|beat| beat.0 == most).map_or(1, |beat| beat.1.poses);
    let is_in_tune = |beat: &Beat| beat.poses.max(strongest).is_multiple_of(beat.poses.min(strongest));
    // A tear reaches each part of a sprite at another time, which moves a beat's strength to the counts on either side of it.
    // So one with a strong neighbour on only one side may be such a sideband itself.
    let is_lopsided = |all: &Vec<(f64, Beat)>| {
        clearest(all).iter().filter(|other| !is_in_tune(&other.1) && other.1.poses.abs_diff(strongest) <= 2).any(
            |other| {
                !all.iter().any(|mirror| mirror.1.poses + other.1.poses == 2 * strongest && 2.0 * mirror.0 > other.0)
            },
        )
    };
    if [by_size, by_progress].iter().any(is_lopsided) {
        return Vec::new();
    }
    let with_overtone = |&(strength, beat): &(f64, Beat)| {
        let is_fundamental = |other: &&(f64, Beat)| other.0 > strength && beat.poses.is_multiple_of(other.1.poses);
        Beat { overtone: beats.iter().rfind(is_fundamental).map(|other| beat.poses / other.1.poses), ..beat }
    };
    beats.iter().rev().map(with_overtone).filter(|beat| is_in_tune(beat) && !is_doubtful(beat)).collect()
}

/// What each value of a signature would do if it went smoothly round the loop: its slowest few waves.
struct Waves {
    length: f64,
    /// For the wave that goes once into the loop, then twice and so on: its cosine and its sine, for each value.
    waves: Vec<Vec<f32>>,
}

impl Waves {
    fn new(signatures: &Signatures, steps: &[Step], means: &[f32], length: f64, count: usize) -> Self {
        let mut waves = vec![vec![0.0; signatures.width]; 2 * count];
        for &(frame, _, picture) in steps {
            for (wave, phase) in waves.iter_mut().zip(phases(frame, length)) {
                let phase = phase * 2.0 / steps.len() as f32;
                for ((wave, &level), mean) in wave.iter_mut().zip(signatures.row(picture)).zip(means) {
                    *wave += phase * (f32::from(level) - mean);
                }
            }
        }
        Self { length, waves }
    }

    /// Climbs from `length` to where the slowest is strongest over so many `frames`.
    fn strongest_near(signatures: &Signatures, steps: &[Step], length: f64, frames: usize) -> Self {
        let mut means = vec![0.0; signatures.width];
        for &(_, _, picture) in steps {
            means.iter_mut().zip(signatures.row(picture)).for_each(|(mean, &level)| *mean += f32::from(level));
        }
        means.iter_mut().for_each(|mean| *mean /= steps.len() as f32);
        let tried = |length: f64| {
            let waves = Self::new(signatures, steps, &means, length, 1).waves;
            (summed([&waves[0], &waves[1]], |[a, b]| [a * a + b * b])[0], length)
        };
        let mut best = tried(length);
        for halving in 2..9 {
            let step = length * length / f64::from(1 << halving) / frames as f64;
            best =
                [best.1 - step, best.1 + step].map(tried).into_iter().fold(best, |a, b| if b.0 > a.0 { b } else { a });
        }
        // A wave takes over two frames.
        Self::new(signatures, steps, &means, best.1, WAVES.min(((best.1 - 0.5) / 2.0) as usize).max(1))
    }

    /// How far each step goes beyond the smooth one, along that one's way. Noise goes every way, so little of it counts, and
    /// nor does a value that strays much.
    fn progress(&self, signatures: &Signatures, steps: &[Step]) -> Series {
        let parts = |&(frame, a, b): &Step| {
            let mut smooth = vec![0.0; signatures.width];
            for (wave, (new, old)) in
                self.waves.iter().zip(phases(frame, self.length).zip(phases(frame - 1, self.length)))
            {
                smooth.iter_mut().zip(wave).for_each(|(smooth, wave)| *smooth += wave * (new - old));
            }
            let seen =
                signatures.row(a).iter().zip(signatures.row(b)).map(|(&old, &new)| f32::from(new) - f32::from(old));
            [Vec::from_iter(seen.zip(&smooth).map(|(seen, smooth)| seen - smooth)), smooth]
        };
        let mut variances = vec![1.0; signatures.width];
        for [beyond, _] in steps.iter().map(parts) {
            variances.iter_mut().zip(beyond).for_each(|(sum, beyond)| *sum += beyond * beyond / steps.len() as f32);
        }
        let along = |step: &Step| {
            let [beyond, smooth] = parts(step);
            let [gone, whole] = summed([&beyond, &smooth, &variances], |[beyond, smooth, variance]| {
                [beyond * smooth / variance, smooth * smooth / variance]
            });
            (step.0 as f64, f64::from(gone / (whole + f32::MIN_POSITIVE).sqrt()))
        };
        steps.iter().map(along).collect()
    }
}

/// The cosine and the sine of each wave in turn, in one `frame` of a loop of `length`.
fn phases(frame: usize, length: f64) -> impl Iterator<Item = f32> {
    let slowest = DVec2::from_angle(TAU * frame as f64 / length);
    std::iter::successors(Some(slowest), move |phase| Some(phase.rotate(slowest)))
        .flat_map(|phase| phase.as_vec2().to_array())
}

/// For each count of poses, its strongest beat over so many `frames` of a loop of `length`, and how far that stands above the noise.
fn strengths(mut series: Series, length: f64, frames: usize) -> Vec<(f64, Beat)> {
    let usual = mean(series.iter().map(|step| step.1)).unwrap_or(0.0);
    series.iter_mut().for_each(|step| step.1 -= usual);
    // Turning on by a frame at a time spares a sine for each.
    let wave = |hold: f64| {
        let (turn, mut at) = (DVec2::from_angle(TAU / hold), series.first().map_or(0.0, |first| first.0));
        let (mut phase, mut sum) = (DVec2::from_angle(TAU * at / hold), DVec2::ZERO);
        for &(frame, size) in &series {
            while at < frame {
                (phase, at) = (phase.rotate(turn), at + 1.0);
            }
            sum += phase * size;
        }
        sum
    };
    // At rates that lie between those of any likely beat. The median of such noise is its root mean square times √ln 2.
    let rates = (0..MOST_POSES).map(|nth| (nth as f64 + 1.0 / std::f64::consts::E) / (2 * MOST_POSES) as f64);
    let noise = median(rates.map(|rate| wave(1.0 / rate).length())).unwrap_or(0.0).max(f64::EPSILON) / 2f64.ln().sqrt();
    let strongest = |poses: usize| {
        // The length is not exact, so the last beat may be up to half of one early or late.
        let holds = (-2..=2).map(|quarters| 1.0 / (poses as f64 / length + f64::from(quarters) / 4.0 / frames as f64));
        let waves = holds.map(|hold| (wave(hold), hold));
        let (wave, hold) = waves.max_by(|a, b| a.0.length().total_cmp(&b.0.length()))?;
        // A step shows in the first picture after it is due.
        Some((wave.length() / noise, Beat { poses, hold, start: wave.to_angle() / TAU * hold - 0.5, overtone: None }))
    };
    (2..=MOST_POSES.min((length / SHORTEST_HOLD) as usize)).filter_map(strongest).collect()
}

impl Beat {
    /// What `span` shows in each hold, if that leaves no two neighbours alike and each of them still.
    fn poses(self, fold: &Fold, span: Range<usize>, seen: usize) -> Option<Vec<Pose>> {
        let holds = |frame: usize| (frame as f64 - self.start) / self.hold + self.poses as f64;
        let in_part = |part: Range<f64>| {
            poses::folded(&fold.signatures, &fold.material.frames, span.clone(), self.poses, |frame| {
                part.contains(&holds(frame).fract()).then(|| holds(frame) as usize)
            })
        };
        let [poses, early, late] = [0.0..1.0, 0.2..0.5, 0.5..0.8].map(in_part);
        poses.iter().all(Pose::is_seen_twice).then_some(())?;
        let steps = poses::steps(&poses);
        let largest = steps.iter().copied().fold(0.0, f32::max);
        // So brief a hold is mostly a blend of its neighbours, which evens out its steps and hides any movement within it.
        let is_brief = self.hold <= 2.0 * SHORTEST_HOLD;
        let is_an_overtone = self.overtone.is_some_and(|every| {
            let sums = (0..every).map(|first| steps[first..].iter().step_by(every).sum::<f32>());
            is_brief || sums.clone().fold(f32::MAX, f32::min) < LEAST_STEP * sums.fold(0.0, f32::max)
        });
        // Movement within a hold shows that poses were left out.
        let halves = early
            .iter()
            .zip(&late)
            .filter(|pair| self.poses < seen && !is_brief && pair.0.is_seen_twice() && pair.1.is_seen_twice());
        let drift = median(halves.map(|(early, late)| f64::from(early.step_to(late)))).unwrap_or(0.0) as f32;
        let is_still = drift < ((SHORTEST_HOLD / self.hold) as f32).clamp(DRIFT / 2.0, DRIFT) * largest;
        (!is_an_overtone && self.poses > 2 && is_still && steps.iter().all(|&step| step > poses::MINOR * largest))
            .then_some(poses)
    }

    /// Widens each change by as much as those into its pose are usually off the beat, and as all are scattered round that. Both
    /// are an encoder's doing. Returns whether the run keeps the beat at all: it does not if a change may be any of the lap's.
    pub fn allow_for_lateness(self, run: &mut [Turn]) -> bool {
        let off = |turn: &Turn| turn.at as f64 - turn.step as f64 * self.hold;
        let laps = Vec::from_iter(run.chunks(self.poses).filter_map(|lap| mean(lap.iter().map(off))));
        let mut offs = vec![Vec::new(); self.poses];
        run.iter()
            .enumerate()
            .for_each(|(nth, turn)| offs[turn.step as usize % self.poses].push(off(turn) - laps[nth / self.poses]));
        let usual = Vec::from_iter(offs.iter().map(|each| mean(each.iter().copied()).unwrap_or(0.0)));
        let strays = offs.iter().zip(&usual).flat_map(|(each, usual)| each.iter().map(move |off| (off - usual).abs()));
        let scatter = (2.0 * quantile(strays, MOST).unwrap_or(0.0) - 1.0).round() as usize;
        for nth in 0..run.len() {
            let late = usual[run[nth].step as usize % self.poses];
            let (earliest, latest) =
                (run[nth.saturating_sub(1)].after, run.get(nth + 1).map_or(run[nth].by, |next| next.by - 1));
            let turn = &mut run[nth];
            turn.after = turn.after.saturating_sub(late.round() as usize + scatter).max(earliest);
            turn.by = (turn.by + (-late).round() as usize + scatter).min(latest).max(turn.by);
        }
        ((2 * scatter) as f64) < self.hold * (self.poses - 1) as f64
    }
}
