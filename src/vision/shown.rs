//! What one track shows. It keeps none of the track's pictures but thumbnails, so that those can go as soon as it is read.

use super::align::Turn;
use super::index::{Clip, Lap, Motion, Play, Stretch};
use super::loops::{self, Loop};
use super::once::{self, Changes};
use super::track::Track;
use super::{one_shots, plays};
use crate::base::{Millis, Region, share};

/// The most thumbnails of a clip that are kept, so that memory does not grow.
const MOST_THUMBNAILS: usize = 300;
/// Two views of one clip differ by less than this many levels in their mean colour.
const SAME_COLOUR: f32 = 14.0;

pub struct Shown {
    /// When and where it begins, and when it ends.
    pub first: (Millis, Region),
    pub last: Millis,
    /// One for each loop, or else one for what never comes round.
    pub clips: Vec<Played>,
    pub plays: Vec<Play>,
    /// It keeps changing, but not from one held pose to the next.
    pub is_restless: bool,
    /// It has a loop too plain to be chance.
    pub is_beyond_doubt: bool,
}

/// A clip, and when it was played. The stretches are no subject's and no clip's yet.
pub struct Played {
    pub clip: Clip,
    /// Only a loop whose poses were counted has one.
    pub likeness: Option<Likeness>,
    pub stretches: Vec<Stretch>,
}

/// What tells one clip from another, wherever it is played and whichever way it faces.
pub struct Likeness {
    pub lap: Lap,
    frame: Millis,
    colour: [f32; 3],
    /// For each place, the step out of it and its hold, as shares of all.
    outline: Vec<[f32; 2]>,
    travels: bool,
}

impl Shown {
    pub fn by(track: &Track) -> Self {
        let loops = loops::find(track);
        let is_at_rest = track.stands() && share(track.ground_moves.iter().copied()) < Some(0.5);
        let changes =
            if loops.is_empty() && (is_at_rest || track.is_given) { once::find(track) } else { Changes::None };
        let showings = if is_at_rest || !loops.is_empty() { one_shots::find(track, &loops) } else { Vec::new() };
        let is_plain = |found: &Loop| {
            found.is_held && found.poses.len() > 2 && found.runs.iter().flatten().count() > 4 * found.poses.len()
        };
        Self {
            first: (track.stamps[0].time, track.places[0]),
            last: track.stamps[track.stamps.len() - 1].time,
            plays: plays::of_a_track(track, &showings),
            is_restless: matches!(changes, Changes::Restless),
            is_beyond_doubt: loops.iter().any(is_plain),
            clips: match changes {
                Changes::Plain(runs) => vec![Played::once(track, &runs)],
                _ => loops.into_iter().map(|found| Played::looping(track, found)).collect(),
            },
        }
    }
}

impl Played {
    fn once(track: &Track, runs: &[Vec<Turn>]) -> Self {
        let turns = || runs.iter().flatten();
        let shown = turns().take(1).map(|first| first.after).chain(turns().map(|turn| turn.by));
        let thumbnails = Vec::from_iter(shown.take(MOST_THUMBNAILS).map(|at| (*track.cutouts[at]).clone()));
        let poses = (0..=turns().map(|turn| turn.step as u32).max().unwrap_or(0)).collect();
        Self {
            clip: Clip { motion: Motion::Once, poses, thumbnails, contrast: 0.0, role: None },
            likeness: None,
            stretches: runs.iter().map(|run| track.stretch(0, 0, run, None)).collect(),
        }
    }

    fn looping(track: &Track, found: Loop) -> Self {
        let stretches = Vec::from_iter(found.runs.iter().map(|run| track.stretch(0, 0, run, Some(found.part))));
        let likeness = (found.motion == Motion::Loop).then(|| Likeness::new(track, &found, &stretches)).flatten();
        let first_place = |pose: u32| found.poses.iter().position(|&other| other == pose);
        let examples = (0..).map_while(first_place).map(|place| found.examples[place]).take(MOST_THUMBNAILS);
        let thumbnails =
            examples.map(|at| track.cutouts[at].picture().crop(track.thumbnail_of(found.part), 1)).collect();
        let clip = Clip { motion: found.motion, poses: found.poses, thumbnails, contrast: found.contrast, role: None };
        Self { clip, likeness, stretches }
    }
}

impl Likeness {
    fn new(track: &Track, found: &Loop, stretches: &[Stretch]) -> Option<Self> {
        let (places, longest) = (found.poses.len(), stretches.iter().max_by_key(|stretch| stretch.changes.len())?);
        let lap = Lap::timed(&longest.changes, places)?;
        let mut holds = vec![Vec::new(); places];
        for pair in longest.changes.windows(2).filter(|pair| pair[0].step + 1 == pair[1].step) {
            holds[pair[0].step as usize % places].push((pair[1].middle() - pair[0].middle()) / lap.time);
        }
        let all_steps: f32 = found.steps.iter().sum();
        let outline = found
            .steps
            .iter()
            .zip(holds)
            .map(|(step, holds)| [step / all_steps, crate::base::mean(holds).unwrap_or(0.0) as f32]);
        Some(Self {
            lap,
            frame: track.frame(),
            colour: track.colour(found.part, &found.examples),
            outline: outline.collect(),
            travels: !track.stands(),
        })
    }

    /// If both are one clip at some speed: by how many places ours must be turned to be the other's.
    pub fn turn_onto(&self, other: &Self) -> Option<usize> {
        let places = self.outline.len();
        (places == other.outline.len()).then_some(())?;
        let is_alike = self.travels == other.travels
            && self.colour.iter().zip(other.colour).all(|(ours, theirs)| (ours - theirs).abs() < SAME_COLOUR);
        let misfit = |turn: usize, of: usize| {
            (0..places)
                .map(|place| (self.outline[place][of] - other.outline[(place + turn) % places][of]).abs())
                .sum::<f32>()
        };
        let turn = (0..places).min_by_key(|&turn| (1e4 * (misfit(turn, 0) + 4.0 * misfit(turn, 1))) as u32)?;
        (is_alike && misfit(turn, 1) < places as f32 * (self.frame / self.lap.time) as f32).then_some(turn)
    }

    pub fn is_as_fast_as(&self, other: &Self) -> bool {
        self.lap.goes_into(1.0, other.lap, self.frame)
    }
}
