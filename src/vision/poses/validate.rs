//! Decides whether a split's changes are the animation's own: none made by the encoder, and none missed.

use super::cycle::Cycle;
use super::path::Passage;
use super::places::{self, Distance, PULSE_PEAK, Place};
use super::scope::Scope;
use super::signature::Sample;
use super::templates::Templates;
use super::vector::{beyond, is_nearly_there, off_a_tear, squared_distance};
use super::visits::MAX_SMEAR;
use crate::base::median;

/// A step is noise unless this share of it is the same each time. A minor one needs twice as much.
const LEAST_SIGNAL: f32 = 0.3;
/// What is under this share of a step is minor, as an encoder's repairs are.
const MINOR: f32 = 0.3;
/// The same beside a pose so brief that the encoder is still catching up with it.
const MINOR_IF_BRIEF: f32 = 0.4;
/// A real step moves some value by this many levels, even if it is only a blink. So it does by half a minor share.
const LEAST_PEAK: f32 = 2.0;
/// What drifts within a hold is rounding unless it moves some value by this many.
const LEAST_DRIFT: f32 = 5.0;
/// A subject that is followed is sampled between its pixels, which alone can move a value by this many.
const LEAST_PEAK_IF_FOLLOWED: f32 = 20.0;
/// A change that takes more pictures than this is a movement.
const MAX_WINDOW: f64 = 9.0;
/// Pictures between two poses may be a third, if they last for this share of what a pose does.
const AS_LONG: f64 = 0.75;
/// A place is not in every loop if it is in under this share of them.
const EVERY_LOOP: f64 = 0.9;
/// A blend of two poses lies beyond them by less than this share of their squared distance. An even one lies nearer.
const BLEND: f32 = 0.08;
const EVEN_BLEND: f32 = 0.02;
/// Torn pictures lie within this share of one clean seam, since theirs wanders. A squashing sprite is twice as far.
const TEAR: f32 = 0.04;
/// Where less of a step than this share is the same each time, noise can put a blend or a tear further off than those.
const CRISP: f64 = 0.8;
/// The poses on either side of a blend are shown this many times as long as it is.
const HELD: f64 = 1.8;

/// With less of its steps than this share explained, a loop may be one part of something larger.
const WHOLLY: f64 = 0.6;

pub struct Validated {
    /// A step is noise, a keyframe, an encoder sharpening a held pose, or a blend of two poses.
    pub has_false_steps: bool,
    /// The loop is real, but the picture also moves on within what is taken for one pose, or a pose may be a blend.
    pub may_be_miscounted: bool,
    /// How much of what moves it accounts for: the squared size of all its steps.
    pub energy: f64,
    /// Even poses that never follow one another differ about as plainly as those that do.
    pub all_distinct: bool,
    /// Much of what changes at its steps is something else each time, so it may be one part of a larger animation.
    pub partial: bool,
}

/// What each step of a loop is held against.
struct Scale {
    largest: Distance,
    usual: Distance,
    /// A keyframe's.
    pulse: f32,
    shortest_hold: f64,
    /// The pictures for which a pose usually shows unmixed.
    settled: f64,
    longest_hold: f64,
    loops: f64,
    all_on_keyframes: bool,
}

pub fn validate(sample: &Sample, poses: &Templates, cycle: &Cycle, passages: &[Passage], scope: Scope) -> Validated {
    let places = places::of(sample, poses, passages, cycle.poses.len());
    let seen = || places.iter().flatten();
    let most = |of: fn(&Place) -> f64| seen().map(of).fold(0.0, f64::max);
    let usual = |of: fn(&Place) -> f64| median(seen().map(of)).unwrap_or(0.0);
    let distance = |over: &dyn Fn(fn(&Place) -> f64) -> f64| Distance {
        peak: over(|place| place.step.peak.into()) as f32,
        size: over(|place| place.step.size.into()) as f32,
    };
    let scale = Scale {
        largest: distance(&most),
        usual: distance(&usual),
        pulse: places::usual_pulse(sample, passages),
        shortest_hold: seen().map(|place| place.hold).fold(f64::MAX, f64::min),
        settled: usual(|place| place.settled),
        longest_hold: most(|place| place.hold),
        loops: most(|place| place.sights as f64) - 1.0,
        all_on_keyframes: seen().all(|place| place.on_keyframes),
    };

    // Pictures that a step takes of a loop, on average: a brief one is not seen in every loop.
    let on_screen = |step: u64| {
        let sights = places[step as usize % places.len()].as_ref().map_or(0, |place| place.sights);
        cycle.mean_stays[usize::from(cycle.pose(step))] * (sights as f64 / scale.loops).min(1.0)
    };
    let is_spurious = |(at, place): (u64, &Option<Place>)| {
        let at = at + places.len() as u64;
        place.as_ref().is_none_or(|place| {
            scale.is_noise(place)
                || scale.is_a_pulse(place)
                || is_blend(poses, cycle, at, on_screen)
                || is_unfinished(poses, cycle, at)
                || scale.is_a_variant(place, poses, cycle, at)
        })
    };
    // Any two pictures take turns, so among other animations only their timing can vouch for them.
    let may_be_chance = scope == Scope::Part
        && (scale.usual.peak < LEAST_PEAK_IF_FOLLOWED || places.len() == 2 && !seen().all(|place| place.steady));
    let has_false_steps = may_be_chance || (0..).zip(&places).any(is_spurious);
    let may_be_a_blend =
        |at: u64| !cycle.lingers(at) && lies_between([at - 1, at, at + 1].map(|step| mean_at(poses, cycle, step)));
    let may_be_miscounted = seen().any(|place| scale.hides_a_step(place))
        || usual(|place| place.signal.into()) < CRISP && (1..=places.len() as u64).any(may_be_a_blend);
    let differ = |a: &Vec<f32>, b: &Vec<f32>| a.iter().zip(b).any(|(a, b)| (a - b).abs() >= MINOR * scale.usual.peak);
    Validated {
        has_false_steps,
        may_be_miscounted,
        energy: seen().map(|place| f64::from(place.step.size).powi(2) * place.sights as f64).sum(),
        all_distinct: poses.means.iter().enumerate().all(|(pose, a)| poses.means[..pose].iter().all(|b| differ(a, b))),
        partial: usual(|place| place.explained) < WHOLLY,
    }
}

impl Scale {
    fn is_noise(&self, place: &Place) -> bool {
        let is_minor = place.step.size < MINOR * self.largest.size;
        place.signal < LEAST_SIGNAL
            || place.step.peak < LEAST_PEAK.max(MINOR / 2.0 * self.largest.peak)
            || is_minor && (place.signal < 2.0 * LEAST_SIGNAL || !place.steady)
    }

    /// A true change can fall on a keyframe in every loop, but is then like the others and larger than a pulse.
    fn is_a_pulse(&self, place: &Place) -> bool {
        let is_unlike = 2.0 * place.step.peak < self.largest.peak
            || place.hold < f64::from(MINOR) * self.longest_hold
            || self.all_on_keyframes;
        place.on_keyframes && (place.step.size < 2.0 * self.pulse || place.step.peak < PULSE_PEAK && is_unlike)
    }

    /// A pose may be too brief to show in every loop. But one that is also nearly its neighbour, or a mere smear
    /// between two that are held, is how those sometimes look.
    fn is_a_variant(&self, place: &Place, poses: &Templates, cycle: &Cycle, at: u64) -> bool {
        let apart = |other: u64| squared_distance(mean_at(poses, cycle, at), mean_at(poses, cycle, other)).sqrt();
        let neighbours = [at - 1, at + 1];
        (place.sights as f64) < EVERY_LOOP * self.loops
            && (neighbours.iter().any(|&other| apart(other) < MINOR_IF_BRIEF * self.largest.size)
                || neighbours.iter().all(|&other| cycle.stay(other) >= MAX_SMEAR as f64 * cycle.stay(at)))
    }

    fn hides_a_step(&self, place: &Place) -> bool {
        let minor = if place.hold <= MAX_SMEAR as f64 { MINOR_IF_BRIEF } else { MINOR };
        place.drift.peak >= LEAST_DRIFT.max(MINOR * self.usual.peak) && place.drift.size >= minor * self.usual.size
            || place.between >= AS_LONG * self.settled
            || place.window > self.shortest_hold.clamp(MAX_SMEAR as f64, MAX_WINDOW)
    }
}

fn mean_at<'a>(poses: &'a Templates, cycle: &Cycle, step: u64) -> &'a [f32] {
    &poses.means[usize::from(cycle.pose(step))]
}

/// Whether the pose at a step is only the first picture of the next, which a game or an encoder finishes a picture late.
fn is_unfinished(poses: &Templates, cycle: &Cycle, at: u64) -> bool {
    cycle.stay(at) <= 1.0
        && cycle.stay(at + 1) > MAX_SMEAR as f64
        && is_nearly_there([at - 1, at, at + 1].map(|step| mean_at(poses, cycle, step)))
}

/// Whether the pose at a step, which is in the second loop, is only a passing mix or a tear of those on either side.
fn is_blend(poses: &Templates, cycle: &Cycle, at: u64, on_screen: impl Fn(u64) -> f64) -> bool {
    let (stay, others) = (cycle.stay(at), 1..cycle.poses.len() as u64);
    // A fade can pass for several brief poses in a row. A recorder faster than the game shows each more than once.
    let is_held = |other: &u64| stay <= (MAX_SMEAR + 1) as f64 && on_screen(*other) >= HELD * on_screen(at);
    let held = others.clone().map(|back| at - back).find(is_held).zip(others.map(|on| at + on).find(is_held));
    let (before, after) = held.unwrap_or((at - 1, at + 1));
    let three @ [before, pose, after] = [before, at, after].map(|step| mean_at(poses, cycle, step));
    let across = squared_distance(before, after);
    let halfway: Vec<f32> = before.iter().zip(after).map(|(before, after)| (before + after) / 2.0).collect();
    held.is_some() && lies_between(three)
        || stay <= 1.0 && (squared_distance(pose, &halfway) < EVEN_BLEND * across || off_a_tear(three) < TEAR * across)
}

fn lies_between(three: [&[f32]; 3]) -> bool {
    beyond(three).map(|by| by * by).sum::<f32>() < BLEND * squared_distance(three[0], three[2])
}
