//! One side's loop: how long each step is held, and how well that is known.

use crate::analysis::findings::RecordingFindings;
use crate::base::Millis;
use crate::timing::Change;
use statrs::statistics::Statistics;

/// Lining two loops up takes the cube of their length. The longest loop that an engine can play has 255 steps.
const MOST_STEPS: usize = 300;

/// Timestamps can be rounded to this.
const LEAST_ERROR: Millis = Millis(1.0);

/// How far the game's real frame rate may be from the one assumed.
const RENDER_DOUBT: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct LoopSeen {
    /// Never empty.
    pub stays: Vec<Stay>,
    /// Up to wherever the count of steps was first lost.
    pub changes: Vec<Change>,
}

/// One step of a loop.
#[derive(Clone, Copy, Debug)]
pub struct Stay {
    /// The mean.
    pub hold: Millis,
    /// How far chance alone may have moved the mean.
    pub scatter: Millis,
    /// How far rounding to whole frames may have moved it.
    pub rounding: Millis,
    /// The change that first shows this step, unless it always went by unseen.
    pub first: Option<Change>,
}

impl LoopSeen {
    pub fn new(findings: &RecordingFindings) -> Option<Self> {
        let (animation, all) = (&findings.subject(), &findings.observation.changes);
        let steps = animation.pose_holds.len();
        let loop_time = Millis(animation.loop_time?.estimate);
        if !(1..=MOST_STEPS).contains(&steps) || !animation.pose_holds.iter().all(|hold| hold.0 > 0.0) {
            return None;
        }
        let run = all.first()?.run;
        let changes: Vec<Change> = all.iter().copied().take_while(|change| change.run == run).collect();

        let place = |change: &Change| (change.step % steps as u64) as usize;
        let mut seen = vec![Vec::new(); steps];
        for pair in changes.windows(2).filter(|pair| pair[1].step - pair[0].step == 1) {
            seen[place(&pair[0])].push((pair[1].time - pair[0].time).0);
        }
        // An events CSV states no frame rate, but its windows show it.
        let capture = findings.observation.window();
        let render = findings.render.frame();
        let locked = is_locked(&animation.pose_holds, &seen, render);
        let stays = animation.pose_holds.iter().zip(&seen).enumerate().map(|(step, (&hold, seen))| Stay {
            hold,
            scatter: scatter(seen),
            rounding: rounding(loop_time, if locked { 1 } else { seen.len() }, capture, render),
            first: changes.iter().copied().find(|change| place(change) == step),
        });
        Some(Self { stays: stays.collect(), changes })
    }

    pub fn time_of(&self, step: u64) -> Option<Millis> {
        let index = self.changes.binary_search_by_key(&step, |change| change.step).ok()?;
        Some(self.changes[index].time)
    }
}

impl Stay {
    pub fn pose(self) -> Option<u32> {
        self.first?.pose
    }

    pub fn error(self) -> Millis {
        Millis((self.scatter + self.rounding).0.max(LEAST_ERROR.0))
    }
}

/// Two standard errors.
fn scatter(holds: &[f64]) -> Millis {
    Millis(if holds.len() < 2 { 0.0 } else { 2.0 * holds.std_dev() / (holds.len() as f64).sqrt() })
}

/// Whether every hold is a whole number of some frame near the one assumed. The game may then be drawing in step with
/// its loop, whatever the recorder does, and its rounding never averages out.
fn is_locked(holds: &[Millis], seen: &[Vec<f64>], render: Millis) -> bool {
    let loop_time = Millis(holds.iter().map(|hold| hold.0).sum());
    let [fewest, most] = [1.0 - RENDER_DOUBT, 1.0 + RENDER_DOUBT].map(|factor| loop_time / render * factor);
    (fewest.ceil() as u64..=most.floor() as u64).take(MOST_STEPS).any(|frames| {
        let frame = loop_time * (1.0 / frames as f64);
        let off = |hold: Millis| (hold - frame * (hold / frame).round()).0.abs();
        holds.iter().zip(seen).all(|(&hold, seen)| off(hold) <= (scatter(seen) + LEAST_ERROR).0)
    })
}

/// A hold is rounded to the game's frames, and again to the recorder's if those are others.
pub fn rounding(loop_time: Millis, passes: usize, capture: Millis, render: Millis) -> Millis {
    let on = |frame: Millis| frame * unevenness(loop_time / frame, passes.max(1));
    let alike = (capture - render).0.abs() < LEAST_ERROR.0;
    if alike { on(render) } else { on(capture) + on(render) }
}

/// Rounding averages out only as far as the passes start at different points within a frame. This is the
/// discrepancy of those points: 1 if the loop is a whole number of frames, and 1 / `passes` at best.
fn unevenness(frames_a_loop: f64, passes: usize) -> f64 {
    let mut starts: Vec<f64> = (0..passes).map(|pass| (pass as f64 * frames_a_loop).fract()).collect();
    starts.sort_by(f64::total_cmp);
    let lags: Vec<f64> = starts.iter().enumerate().map(|(rank, start)| rank as f64 / passes as f64 - start).collect();
    1.0 / passes as f64 + Statistics::max(&lags) - Statistics::min(&lags)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_averages_out_only_if_the_loop_slips_against_the_frames() {
        assert!((unevenness(24.0, 50) - 1.0).abs() < 1e-9);
        assert!((unevenness(24.5, 50) - 0.5).abs() < 1e-9);
        assert!((unevenness(24.02, 50) - 0.02).abs() < 1e-9);
    }
}
