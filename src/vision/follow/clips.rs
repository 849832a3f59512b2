//! Groups stretches that show the same poses into clips, whoever played them and whenever.

use super::cutout::Cutout;
use super::tracks::Glance;
use crate::base::{Millis, Region, mean, median};
use crate::timing::Change;
use crate::vision::poses::path::Passage;
use crate::vision::poses::repertoire::Routine;

/// The most clips that are kept apart. A stretch of yet another is left out.
const MOST_CLIPS: usize = 96;
/// Two stretches are of one clip if their poses lie within this share of a step of each other.
const ALIKE: f64 = 0.5;
/// Each stretch is held against the first of a clip and the latest few, as its looks may drift.
const EXAMPLES: usize = 3;

/// One unbroken run of one clip.
pub struct Run {
    /// Each one's step is counted so that its remainder is its pose.
    pub changes: Vec<Change>,
    /// Where the subject was at each change.
    pub regions: Vec<Region>,
    pub subject: u32,
    pub scene: u32,
}

pub struct FollowedClip {
    /// A cutout of each pose, from each of a few stretches.
    pub examples: Vec<Vec<Cutout>>,
    pub runs: Vec<Run>,
}

#[derive(Default)]
pub struct Clips(pub Vec<FollowedClip>);

impl Clips {
    pub fn add(&mut self, routine: &Routine, glances: &[Glance], scene: u32) {
        let poses = routine.examples.len();
        let mut own = Vec::from_iter(routine.examples.iter().map(|&at| glances[at].cutout.clone()));
        let apart = |ours: &[Cutout], theirs: &[Cutout], turn: usize| {
            mean((0..poses).map(|pose| ours[pose].distance(&theirs[(pose + turn) % poses]).into())).unwrap_or(0.0)
        };
        let step = median((0..poses).map(|pose| own[pose].distance(&own[(pose + 1) % poses]).into())).unwrap_or(0.0);
        let examples = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(clip, known)| known.examples.iter().map(move |example| (clip, example)));
        let turns = examples
            .filter(|(_, example)| example.len() == poses)
            .flat_map(|(clip, example)| (0..poses).map(move |turn| (clip, example, turn)));
        let nearest = turns
            .map(|(clip, example, turn)| (apart(&own, example, turn), clip, turn))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let (clip, turn) = match nearest.filter(|nearest| nearest.0 < ALIKE * step) {
            Some((_, clip, turn)) => (clip, turn),
            None if self.0.len() == MOST_CLIPS => return,
            None => {
                self.0.push(FollowedClip { examples: Vec::new(), runs: Vec::new() });
                (self.0.len() - 1, 0)
            }
        };
        own.rotate_right(turn);
        let clip = &mut self.0[clip];
        clip.examples.push(own);
        if clip.examples.len() > EXAMPLES {
            clip.examples.remove(1);
        }
        for run in routine.passages.chunk_by(|a, b| a.run == b.run) {
            let (turn, poses) = (turn as u64, poses as u64);
            let loops_before = (run[0].step + turn) / poses * poses;
            let change = |passage: &Passage| Change {
                after: glances[passage.from].stamp.time.tidied(),
                time: glances[passage.to].stamp.time.tidied(),
                step: passage.step + turn - loops_before,
                run: 0,
                frame: Some(glances[passage.turn].frame),
                pose: Some(((passage.step + turn) % poses) as u32),
            };
            let regions = run.iter().map(|passage| glances[passage.to].region).collect();
            clip.runs.push(Run {
                changes: run.iter().map(change).collect(),
                regions,
                subject: glances[run[0].to].subject,
                scene,
            });
        }
    }
}

impl Run {
    pub fn start(&self) -> Millis {
        self.changes[0].time
    }

    pub fn end(&self) -> Millis {
        self.changes[self.changes.len() - 1].time
    }
}
