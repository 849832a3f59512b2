//! How many poses a loop has, from the beat of its steps.
//!
//! Where poses are brief, faint or blended, no one picture shows what is a pose. But steps of even length make the
//! picture change in a rhythm that goes a whole number of times into the loop, and that adds up over every lap.

use super::fold::{FOLDED, Fold};
use super::length::Recurrence;
use super::poses::{self, Pose};
use crate::base::{MOST, mean, median};
use crate::vision::align::Turn;
use crate::vision::signatures::{Signatures, distance};
use glam::{DVec2, Vec2};
use std::f64::consts::TAU;
use std::ops::Range;

/// A beat stands this many times above the noise, which chance does once in millions of tries.
const CLEAR: f64 = 4.2;
/// Two rates cannot be told apart if they part by less than so many beats over the frames looked at.
const RESOLVED: f64 = 1.6;
/// A shorter pose than this, in frames, leaves too few pictures unchanged to show a beat.
const SHORTEST_HOLD: f64 = 1.33;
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
    let size = |&(frame, a, b): &(usize, usize, usize)| {
        (frame as f64, f64::from(distance(signatures.row(a), signatures.row(b), u8::MAX)).sqrt())
    };
    let waves = Waves::strongest_near(signatures, &steps, length, span.len());
    let length = waves.length;
    let [by_size, by_progress] = [steps.iter().map(size).collect(), waves.progress(signatures, &steps)]
        .map(|series| strengths(series, length, span.len()));
    let mut beats = Vec::from_iter(by_size.into_iter().zip(by_progress).map(|(a, b)| if a.0 > b.0 { a } else { b }));
    let most = beats.iter().map(|beat| beat.0).fold(0.0, f64::max);
    beats.retain(|beat| beat.0 >= CLEAR.max(MOST * most));
    // A beat shows just as its alias does, whose rate is what its own lacks of one a frame. If that may be another count's,
    // or the rhythm of an encoder's own kinds of picture, neither can be told. But games do count whole frames.
    let beats_apart = |hold: f64, other: f64| (1.0 / hold - 1.0 / other).abs() * span.len() as f64;
    let is_doubtful = |ours: &Beat| {
        let alias = ours.hold / (ours.hold - 1.0);
        let is_a_count = alias >= SHORTEST_HOLD && beats_apart(alias, length / (length / alias).round()) < RESOLVED;
        beats_apart(ours.hold, ours.hold.round()) > RESOLVED / 2.0
            && (is_a_count || beats_apart(alias, alias.round()) < RESOLVED)
    };
    // The strongest may be an overtone, or a beat of every third step; but any other is only its ripple.
    let strongest = beats.iter().find(|beat| beat.0 == most).map_or(1, |beat| beat.1.poses);
    let is_in_tune = |beat: &Beat| beat.poses.max(strongest).is_multiple_of(beat.poses.min(strongest));
    let with_overtone = |&(strength, beat): &(f64, Beat)| {
        let is_fundamental = |other: &&(f64, Beat)| other.0 > strength && beat.poses.is_multiple_of(other.1.poses);
        Beat { overtone: beats.iter().rfind(is_fundamental).map(|other| beat.poses / other.1.poses), ..beat }
    };
    beats.iter().rev().map(with_overtone).filter(|beat| is_in_tune(beat) && !is_doubtful(beat)).collect()
}

/// Each value of a signature, as one sine wave to the loop.
struct Waves {
    length: f64,
    waves: Vec<Vec2>,
}

impl Waves {
    fn new(signatures: &Signatures, steps: &[(usize, usize, usize)], means: &[f32], length: f64) -> Self {
        let mut waves = vec![Vec2::ZERO; signatures.width];
        for &(frame, _, picture) in steps {
            let phase = DVec2::from_angle(TAU * frame as f64 / length).as_vec2() / steps.len() as f32;
            for ((wave, &level), mean) in waves.iter_mut().zip(signatures.row(picture)).zip(means) {
                *wave += phase * (f32::from(level) - mean);
            }
        }
        Self { length, waves }
    }

    /// Climbs from `length` to where they are strongest over so many `frames`. Each is weighted by how little else its value does.
    fn strongest_near(signatures: &Signatures, steps: &[(usize, usize, usize)], length: f64, frames: usize) -> Self {
        let mean = |term: &dyn Fn(usize, f32) -> f32| {
            let mut sums = vec![0.0; signatures.width];
            for &(_, _, picture) in steps {
                sums.iter_mut()
                    .zip(signatures.row(picture))
                    .enumerate()
                    .for_each(|(value, (sum, &level))| *sum += term(value, level.into()));
            }
            Vec::from_iter(sums.into_iter().map(|sum| sum / steps.len() as f32))
        };
        let means = mean(&|_, level| level);
        let power = |waves: &Self| waves.waves.iter().map(|wave| wave.length_squared()).sum::<f32>();
        let mut best = Self::new(signatures, steps, &means, length);
        for halving in 2..9 {
            let step = length * length / f64::from(1 << halving) / frames as f64;
            let tried = [-step, step].map(|step| Self::new(signatures, steps, &means, best.length + step));
            best = tried.into_iter().fold(best, |best, other| if power(&other) > power(&best) { other } else { best });
        }
        for (wave, variance) in best.waves.iter_mut().zip(mean(&|value, level| (level - means[value]).powi(2))) {
            *wave /= ((variance - 2.0 * wave.length_squared()).max(0.0) + 1.0).sqrt();
        }
        best
    }

    /// How far each step goes along the loop's own way. Noise goes every way, so little of it counts.
    fn progress(&self, signatures: &Signatures, steps: &[(usize, usize, usize)]) -> Series {
        let along = |&(frame, a, b): &(usize, usize, usize)| {
            let way = DVec2::from_angle(TAU * (frame as f64 - 0.5) / self.length).as_vec2().perp();
            let (mut gone, mut whole) = (0.0, f32::MIN_POSITIVE);
            for ((wave, &old), &new) in self.waves.iter().zip(signatures.row(a)).zip(signatures.row(b)) {
                (gone, whole) =
                    (gone + wave.dot(way) * (f32::from(new) - f32::from(old)), whole + wave.dot(way).powi(2));
            }
            (frame as f64, f64::from(gone / whole.sqrt()))
        };
        steps.iter().map(along).collect()
    }
}

/// For each count of poses, its strongest beat over so many `frames` of a loop of `length`, and how far that stands above the noise.
fn strengths(mut series: Series, length: f64, frames: usize) -> Vec<(f64, Beat)> {
    let usual = mean(series.iter().map(|step| step.1)).unwrap_or(0.0);
    series.iter_mut().for_each(|step| step.1 -= usual);
    let wave =
        |hold: f64| series.iter().map(|(frame, size)| DVec2::from_angle(TAU * frame / hold) * size).sum::<DVec2>();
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
        let is_an_overtone = self.overtone.is_some_and(|every| {
            let sums = (0..every).map(|first| steps[first..].iter().step_by(every).sum::<f32>());
            sums.clone().fold(f32::MAX, f32::min) < LEAST_STEP * sums.fold(0.0, f32::max)
        });
        // Movement within a hold shows that poses were left out, unless the hold is so brief that it is mostly a blend.
        let halves = early.iter().zip(&late).filter(|pair| {
            self.poses < seen && self.hold > 2.0 * SHORTEST_HOLD && pair.0.is_seen_twice() && pair.1.is_seen_twice()
        });
        let drift = median(halves.map(|(early, late)| f64::from(early.step_to(late)))).unwrap_or(0.0) as f32;
        let is_still = drift < ((SHORTEST_HOLD / self.hold) as f32).clamp(DRIFT / 2.0, DRIFT) * largest;
        (!is_an_overtone && self.poses > 2 && is_still && steps.iter().all(|&step| step > poses::MINOR * largest))
            .then_some(poses)
    }

    /// Widens each change by as much as those into its pose are usually off the beat, which is an encoder's doing.
    pub fn allow_for_lateness(self, run: &mut [Turn]) {
        let off = |turn: &Turn| turn.at as f64 - turn.step as f64 * self.hold;
        let laps = Vec::from_iter(run.chunks(self.poses).filter_map(|lap| mean(lap.iter().map(off))));
        let mut offs = vec![Vec::new(); self.poses];
        run.iter()
            .enumerate()
            .for_each(|(nth, turn)| offs[turn.step as usize % self.poses].push(off(turn) - laps[nth / self.poses]));
        let usual = Vec::from_iter(offs.into_iter().map(|each| mean(each).unwrap_or(0.0)));
        for nth in 0..run.len() {
            let late = usual[run[nth].step as usize % self.poses];
            let (earliest, latest) =
                (run[nth.saturating_sub(1)].after, run.get(nth + 1).map_or(run[nth].by, |next| next.by - 1));
            let turn = &mut run[nth];
            turn.after = turn.after.saturating_sub(late.round() as usize).max(earliest);
            turn.by = (turn.by + (-late).round() as usize).min(latest).max(turn.by);
        }
    }
}
