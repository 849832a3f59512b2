//! Short vectors for a sample's signatures, in which poses lie far apart and noise does not.
//!
//! No one projection suits every kind of noise, so there are three. They only propose splits; `validate` decides.

use super::signature::Sample;
use super::vector::{add_scaled, dot, peak};

/// Values are folded into this many, with random signs, which keeps distances to within about a tenth.
const FOLDED: usize = 192;
const MAX_DIRECTIONS: usize = 10;
/// What a step at a keyframe counts for. Not nothing: encoders also put keyframes where the whole picture changes.
const KEY_WEIGHT: f32 = 0.02;
/// A value counts in full once it moves by this share of the most, in squares, and not at all under twice that weight.
const PLENTY: f32 = 0.05;
/// Directions are taken from so many of the largest steps, until no more than this share of them is left.
const MAIN_STEPS: (usize, f32) = (600, 0.15);
const POWER_ROUNDS: usize = 6;

pub type Projection = Vec<Vec<f32>>;

pub fn projections(sample: &Sample) -> [Projection; 3] {
    let (animating, steady) = weights(sample);
    let (animating, steady) = rayon::join(|| folded(sample, &animating), || folded(sample, &steady));
    let main_directions = along_main_steps(sample, &steady);
    [animating, steady, main_directions]
}

fn step_weight(sample: &Sample, index: usize) -> f32 {
    match sample.entries[index] {
        entry if entry.damaged || sample.entries[index - 1].damaged => 0.0,
        entry if entry.key => KEY_WEIGHT,
        _ => 1.0,
    }
}

/// More weight for values that move at all, and then for those that move and hold, as a scrolling ground does not.
fn weights(sample: &Sample) -> (Vec<f32>, Vec<f32>) {
    let [mut energy, mut travel, mut restless, mut before] = std::array::from_fn(|_| vec![0.0f32; sample.width]);
    for index in 1..sample.entries.len() {
        let weight = step_weight(sample, index);
        let unbroken = if sample.entries[index - 1].length == 1 { weight } else { 0.0 };
        let sums = energy.iter_mut().zip(&mut travel).zip(&mut restless).zip(&mut before);
        for ((((energy, travel), restless), before), (now, then)) in
            sums.zip(sample.row(index).iter().zip(sample.row(index - 1)))
        {
            let size = f32::from(now.abs_diff(*then));
            *energy += weight * size * size;
            *travel += weight * size;
            *restless += unbroken * if size < *before { size } else { *before };
            *before = size;
        }
    }
    let saturated = |energy: &[f32]| {
        let plenty = (PLENTY * peak(energy)).max(f32::MIN_POSITIVE);
        energy.iter().map(|energy| (energy / (energy + plenty)).sqrt()).collect::<Vec<f32>>()
    };
    let calm: Vec<f32> =
        restless.iter().zip(&travel).map(|(restless, travel)| (1.0 - restless / travel.max(1.0)).max(0.0)).collect();
    let calm_energy: Vec<f32> = energy.iter().zip(&calm).map(|(energy, calm)| energy * calm.powi(4)).collect();
    let steady = saturated(&calm_energy).iter().zip(&calm).map(|(weight, calm)| weight * calm * calm).collect();
    (saturated(&energy), steady)
}

fn folded(sample: &Sample, weights: &[f32]) -> Projection {
    let most = peak(weights);
    let signed = |(value, &weight): (usize, &f32)| {
        let scrambled = (value as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let coin = (scrambled ^ (scrambled >> 31)).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 63;
        (weight > 2.0 * PLENTY * most).then_some((value, if coin == 0 { weight } else { -weight } / most))
    };
    let kept: Vec<(usize, f32)> = weights.iter().enumerate().filter_map(signed).collect();
    let fold = |row: &[u8]| {
        let mut folded = vec![0.0; kept.len().min(FOLDED)];
        for layer in kept.chunks(FOLDED) {
            folded.iter_mut().zip(layer).for_each(|(sum, &(value, weight))| *sum += weight * f32::from(row[value]));
        }
        folded
    };
    sample.rows().map(fold).collect()
}

/// Only the few directions in which steps mostly go. A keyframe's pulse and grain point everywhere else.
fn along_main_steps(sample: &Sample, projection: &Projection) -> Projection {
    let step = |index: usize| {
        let weight = step_weight(sample, index).sqrt();
        projection[index]
            .iter()
            .zip(&projection[index - 1])
            .map(|(now, then)| weight * (now - then))
            .collect::<Vec<f32>>()
    };
    let mut steps: Vec<(f32, Vec<f32>)> =
        (1..projection.len()).map(step).map(|step| (dot(&step, &step), step)).collect();
    steps.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut steps: Vec<Vec<f32>> = steps.into_iter().take(MAIN_STEPS.0).map(|step| step.1).collect();
    let energy = |steps: &[Vec<f32>]| steps.iter().map(|step| dot(step, step)).sum::<f32>();
    let whole = energy(&steps);

    let mut directions: Vec<Vec<f32>> = Vec::new();
    while directions.len() < MAX_DIRECTIONS && energy(&steps) > MAIN_STEPS.1 * whole {
        // Power iteration, from the largest step left.
        let Some(mut direction) = steps.iter().max_by(|a, b| dot(a, a).total_cmp(&dot(b, b))).cloned() else { break };
        for _ in 0..POWER_ROUNDS {
            let mut next = vec![0.0; direction.len()];
            let length = dot(&direction, &direction).sqrt();
            steps.iter().for_each(|step| add_scaled(&mut next, step, dot(step, &direction) / length));
            let length = dot(&next, &next).sqrt();
            direction = next.iter().map(|value| value / length).collect();
        }
        for step in &mut steps {
            let along = dot(step, &direction);
            add_scaled(step, &direction, -along);
        }
        directions.push(direction);
    }
    projection.iter().map(|row| directions.iter().map(|direction| dot(row, direction)).collect()).collect()
}
