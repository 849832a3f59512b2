//! Gathers what was played once. One action may be seen in several tracks, and a change of scene is seen in them all.

use super::align::Turn;
use super::index::{Kind, Play, Stretch};
use super::one_shots::Showing;
use super::track::Track;
use super::transitions;
use crate::base::{Millis, Region};
use crate::footage::picture::Planar;
use crate::footage::timeline::Stamp;
use crate::timing::Change;
use std::sync::Arc;

/// Two plays are of one action if their footprints correlate this well, and neither is this many times as long.
const SAME_FOOTPRINT: f32 = 0.7;
const AS_LONG: f64 = 1.25;
/// A scrap goes so many times into its sprite.
const SCRAP: u64 = 8;
/// The most that are kept, so that memory does not grow.
const MOST_PLAYS: usize = 2000;

#[derive(Default)]
pub struct Plays {
    all: Vec<Play>,
    actions: usize,
    /// When the whole picture changed.
    transitions: Vec<(Millis, Millis)>,
}

/// What one track plays. Its actions are numbered from 0, and are no subject's yet.
pub fn of_a_track(track: &Track, showings: &[Showing]) -> Vec<Play> {
    let mut plays: Vec<Play> = Vec::new();
    for (nth, showing) in showings.iter().enumerate().take(MOST_PLAYS) {
        let known = showings[..nth].iter().position(|earlier| is_the_same_action(earlier, showing));
        let action = known.map_or_else(|| actions_in(&plays), |earlier| plays[earlier].action);
        let Stretch { places, changes, .. } = track.stretch(0, 0, &showing.turns, Some(showing.part));
        let (first, last) = (showing.turns[0], showing.turns[showing.turns.len() - 1]);
        let thumbnails =
            [first.by, last.after].map(|at| track.cutouts[at].picture().crop(track.thumbnail_of(showing.part), 1));
        plays.push(Play { kind: Kind::Action, subjects: Vec::new(), action, place: places[0], changes, thumbnails });
    }
    plays
}

fn actions_in(plays: &[Play]) -> usize {
    plays.iter().map(|play| play.action + 1).max().unwrap_or(0)
}

impl Plays {
    pub fn add(&mut self, subject: usize, mut plays: Vec<Play>) {
        plays.truncate(MOST_PLAYS.saturating_sub(self.all.len()));
        let first = self.actions;
        self.actions += actions_in(&plays);
        self.all.extend(plays.into_iter().map(|play| Play {
            subjects: vec![subject],
            action: first + play.action,
            ..play
        }));
    }

    /// `pictures` are of the whole `place`, from the one numbered `first`. In a part of a picture, only a fade is sure.
    pub fn add_transitions(
        &mut self,
        pictures: &[Arc<Planar>],
        ground_moves: &[bool],
        stamps: &[Stamp],
        place: Region,
        is_whole: bool,
    ) {
        let first = ground_moves.len() - pictures.len();
        let stamps = &stamps[first..];
        for (kind, ends) in transitions::find(pictures, &ground_moves[first..])
            .into_iter()
            .filter(|each| is_whole || each.0 == Kind::Fade)
        {
            let change = |turn: Turn, step: u64| {
                let [after, time] = [turn.after, turn.by].map(|at| stamps[at].time.tidied());
                Change { after, time, step, run: 0, frame: Some((first + turn.at) as u64), pose: None }
            };
            let changes = vec![change(ends[0], 0), change(ends[1], 1)];
            self.transitions.extend((kind != Kind::Card).then_some((changes[0].after, changes[1].time)));
            if ends[0].at < ends[1].at
                && self.all.len() < MOST_PLAYS
                && stamps[ends[0].after..=ends[1].by].iter().all(|stamp| !stamp.damaged)
            {
                let thumbnails = [ends[0].by, ends[1].after].map(|at| Planar::clone(&pictures[at]));
                self.all.push(Play { kind, subjects: Vec::new(), action: self.actions, place, changes, thumbnails });
                self.actions += 1;
            }
        }
    }

    /// Each thing that happened once, by time.
    pub fn finish(mut self, stretches: &[Stretch], frame: Millis) -> Vec<Play> {
        let is_clear =
            |play: &Play| self.transitions.iter().all(|&(from, to)| to < play.start().after || play.end().time < from);
        self.all.retain(|play| play.kind != Kind::Action || is_clear(play));
        // A scrap of a sprite that loops shows its poses passing through, and no action.
        let is_a_scrap = |play: &Play| {
            let during = stretches
                .iter()
                .filter(|stretch| stretch.start() < play.end().time && play.start().time < stretch.end());
            during
                .map(|stretch| stretch.place_at(play.start().time))
                .any(|place| place.contains(play.place) && place.area() > SCRAP * play.place.area())
        };
        self.all.retain(|play| !is_a_scrap(play));
        let mut kept: Vec<Play> = Vec::new();
        for mut play in self.all {
            let is_the_same = |other: &Play| {
                let shared = play.end().time.0.min(other.end().time.0) - play.start().time.0.max(other.start().time.0);
                let touches = play
                    .place
                    .padded(play.place.width.min(play.place.height) / 2, [u32::MAX; 2])
                    .overlap(other.place)
                    .is_some();
                play.kind == Kind::Action
                    && other.kind == Kind::Action
                    && touches
                    && shared > 0.5 * play.lasts().0.min(other.lasts().0)
            };
            for mut other in Vec::from_iter(kept.extract_if(.., |other| is_the_same(other))) {
                // The longer is the whole, and the other a part of it. Otherwise the one found first is the plainer.
                if play.lasts() <= other.lasts() + frame * 1.5 {
                    std::mem::swap(&mut play, &mut other);
                }
                play.take_in(other);
            }
            kept.push(play);
        }
        kept.sort_by(|a, b| a.start().time.0.total_cmp(&b.start().time.0));
        kept
    }
}

impl Play {
    /// A `part` that starts earlier or ends later may belong to it, or only be beside it.
    fn take_in(&mut self, part: Self) {
        let last = self.changes.len() - 1;
        self.changes[0].after.0 = self.start().after.0.min(part.start().after.0);
        self.changes[last].time.0 = self.end().time.0.max(part.end().time.0);
        self.place = self.place.hull(part.place);
        self.subjects.extend(part.subjects);
    }
}

fn is_the_same_action(a: &Showing, b: &Showing) -> bool {
    let lasts = |showing: &Showing| (showing.turns[showing.turns.len() - 1].at - showing.turns[0].at) as f64;
    let dot = |a: &Showing, b: &Showing| a.footprint.iter().zip(&b.footprint).map(|(a, b)| a * b).sum::<f32>();
    (lasts(a) / lasts(b)).ln().abs() < AS_LONG.ln() && dot(a, b) > SAME_FOOTPRINT * (dot(a, a) * dot(b, b)).sqrt()
}
