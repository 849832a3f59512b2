//! Reads each track, and gathers the stretches that show the same poses into clips, whoever played them and whenever.

use super::align::Turn;
use super::index::{Cast, Clip, Lap, Motion, Stretch, Subject};
use super::loops::{self, Loop};
use super::once::{self, Changes};
use super::one_shots::{self, Showing};
use super::plays::Plays;
use super::track::Track;
use crate::base::{Millis, Region, share};
use rayon::prelude::*;

/// The most clips and the most thumbnails of one that are kept, so that memory does not grow.
const MOST_CLIPS: usize = 256;
const MOST_THUMBNAILS: usize = 300;
/// Two views of one clip differ by less than this many levels in their mean colour.
const SAME_COLOUR: f32 = 14.0;

/// What one track shows.
struct Reading {
    loops: Vec<Loop>,
    changes: Changes,
    showings: Vec<Showing>,
}

/// What tells one clip from another, wherever it is played and whichever way it faces.
struct Likeness {
    lap: Lap,
    colour: [f32; 3],
    /// For each place, the step out of it and its hold, as shares of all.
    outline: Vec<[f32; 2]>,
    travels: bool,
}

#[derive(Default)]
pub struct CastBuilder {
    pub cast: Cast,
    pub plays: Plays,
    /// For each clip that is a loop whose poses were counted.
    likenesses: Vec<Option<Likeness>>,
}

impl CastBuilder {
    /// Each track comes with the number of its subject.
    pub fn read(&mut self, tracks: &[(usize, Track)]) {
        let read = |(_, track): &(usize, Track)| {
            let loops = loops::find(track);
            let is_at_rest = track.stands() && share(track.ground_moves.iter().copied()) < Some(0.5);
            let changes =
                if loops.is_empty() && (is_at_rest || track.is_given) { once::find(track) } else { Changes::None };
            let showings = if is_at_rest || !loops.is_empty() { one_shots::find(track, &loops) } else { Vec::new() };
            Reading { loops, changes, showings }
        };
        let readings: Vec<Reading> = tracks.par_iter().map(read).collect();
        for ((subject, track), Reading { loops, changes, showings }) in tracks.iter().zip(readings) {
            self.plays.add(*subject, track, &showings);
            loops.into_iter().enumerate().for_each(|(facing, found)| self.add_loop(*subject, facing, track, found));
            match changes {
                Changes::Plain(runs) if self.cast.clips.len() < MOST_CLIPS => self.add_once(*subject, track, &runs),
                Changes::Restless => self.cast.subjects[*subject].is_restless = true,
                _ => {}
            }
        }
    }

    /// Returns its number.
    pub fn add_subject(&mut self, first: (Millis, Region), last: Millis, travels: bool) -> usize {
        let identity = self.cast.subjects.len();
        self.cast.subjects.push(Subject {
            first,
            last,
            travels,
            has_left: false,
            is_doubtful: false,
            is_restless: false,
            identity,
            way: Default::default(),
        });
        identity
    }

    fn add_once(&mut self, subject: usize, track: &Track, runs: &[Vec<Turn>]) {
        let turns = || runs.iter().flatten();
        let shown = turns().take(1).map(|first| first.after).chain(turns().map(|turn| turn.by));
        let thumbnails = Vec::from_iter(shown.take(MOST_THUMBNAILS).map(|at| (*track.cutouts[at]).clone()));
        let poses = (0..=turns().map(|turn| turn.step as u32).max().unwrap_or(0)).collect();
        let clip = self.add_clip(Clip { motion: Motion::Once, poses, thumbnails, contrast: 0.0, role: None }, None);
        self.cast.stretches.extend(runs.iter().map(|run| track.stretch(subject, clip, run, None)));
    }

    fn add_clip(&mut self, clip: Clip, likeness: Option<Likeness>) -> usize {
        self.cast.clips.push(clip);
        self.likenesses.push(likeness);
        self.cast.clips.len() - 1
    }

    fn add_loop(&mut self, subject: usize, facing: usize, track: &Track, found: Loop) {
        self.cast.subjects[subject].is_doubtful &=
            !(found.is_held && found.poses.len() > 2 && found.runs.iter().flatten().count() > 4 * found.poses.len());
        let mut stretches =
            Vec::from_iter(found.runs.iter().map(|run| track.stretch(subject, 0, run, Some(found.part))));
        let likeness = (found.motion == Motion::Loop).then(|| Likeness::new(track, &found, &stretches)).flatten();
        let known = self
            .likenesses
            .iter()
            .enumerate()
            .find_map(|(clip, other)| Some((clip, likeness.as_ref()?.turn_onto(other.as_ref()?, track.frame())?)));
        let (clip, turn) = match known {
            Some(known) => known,
            None if self.cast.clips.len() == MOST_CLIPS => return,
            None => {
                let first_place = |pose: u32| found.poses.iter().position(|&other| other == pose);
                let examples = (0..).map_while(first_place).map(|place| found.examples[place]).take(MOST_THUMBNAILS);
                let thumbnails =
                    examples.map(|at| track.cutouts[at].picture().crop(track.thumbnail_of(found.part), 1)).collect();
                let clip =
                    Clip { motion: found.motion, poses: found.poses, thumbnails, contrast: found.contrast, role: None };
                (self.add_clip(clip, likeness), 0)
            }
        };
        for stretch in &mut stretches {
            (stretch.clip, stretch.facing) = (clip, [facing, 0]);
            stretch.changes.iter_mut().for_each(|change| change.step += turn as u64);
        }
        self.cast.stretches.append(&mut stretches);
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
            colour: track.colour(found.part, &found.examples),
            outline: outline.collect(),
            travels: !track.stands(),
        })
    }

    /// If both are one clip: by how many places ours must be turned to be the other's.
    fn turn_onto(&self, other: &Self, frame: Millis) -> Option<usize> {
        let places = self.outline.len();
        (places == other.outline.len()).then_some(())?;
        let is_alike = self.travels == other.travels
            && self.lap.goes_into(1.0, other.lap, frame)
            && self.colour.iter().zip(other.colour).all(|(ours, theirs)| (ours - theirs).abs() < SAME_COLOUR);
        let misfit = |turn: usize, of: usize| {
            (0..places)
                .map(|place| (self.outline[place][of] - other.outline[(place + turn) % places][of]).abs())
                .sum::<f32>()
        };
        let turn = (0..places).min_by_key(|&turn| (1e4 * (misfit(turn, 0) + 4.0 * misfit(turn, 1))) as u32)?;
        (is_alike && misfit(turn, 1) < places as f32 * (frame / self.lap.time) as f32).then_some(turn)
    }
}
