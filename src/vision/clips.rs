//! Gathers the stretches that show the same poses into clips, whoever played them and whenever.

use super::index::{Cast, Stretch, Subject};
use super::plays::Plays;
use super::shown::{Likeness, Played, Shown};
use crate::base::{Millis, Region};

/// The most that are kept, so that memory does not grow.
const MOST_CLIPS: usize = 256;
/// A loop's changes are lost for up to a lap on each side of a seam.
const LAPS_AT_A_SEAM: f64 = 2.0;
/// What changes in it is boxed a little differently on each side, but the boxes coincide by more than this.
const SAME_PLACE: f64 = 0.5;

#[derive(Default)]
pub struct CastBuilder {
    pub cast: Cast,
    pub plays: Plays,
    /// For each clip.
    likenesses: Vec<Option<Likeness>>,
}

impl CastBuilder {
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

    pub fn add(&mut self, subject: usize, shown: Shown) {
        let own = &mut self.cast.subjects[subject];
        own.is_doubtful &= !shown.is_beyond_doubt;
        own.is_restless |= shown.is_restless;
        self.plays.add(subject, shown.plays);
        for (facing, played) in shown.clips.into_iter().enumerate() {
            let (clip, turn) = match self.known(&played) {
                Some(known) => known,
                None if self.cast.clips.len() == MOST_CLIPS => continue,
                None => {
                    self.cast.clips.push(played.clip);
                    self.likenesses.push(played.likeness);
                    (self.cast.clips.len() - 1, 0)
                }
            };
            for mut stretch in played.stretches {
                stretch.changes.iter_mut().for_each(|change| change.step += turn as u64);
                self.cast.stretches.push(Stretch { subject, clip, facing: [facing, 0], ..stretch });
            }
        }
    }

    /// The clip that it is, and by how many places it must be turned to be that.
    fn known(&self, played: &Played) -> Option<(usize, usize)> {
        let ours = played.likeness.as_ref()?;
        let onto = |clip: usize| Some((clip, ours.turn_onto(self.likenesses[clip].as_ref()?)?));
        let as_fast = (0..self.likenesses.len())
            .filter(|&clip| self.likenesses[clip].as_ref().is_some_and(|theirs| ours.is_as_fast_as(theirs)));
        // Its speed may have changed by the seam, and it is one loop all the same.
        self.cut_from(played.stretches.first()?, ours.lap.time * LAPS_AT_A_SEAM).chain(as_fast).find_map(onto)
    }

    /// The clips that play up to a seam, where `next` plays on from it after a `gap` at most.
    fn cut_from(&self, next: &Stretch, gap: Millis) -> impl Iterator<Item = usize> {
        let since = next.start() - gap;
        let seams = self.cast.seams.iter().filter(move |seam| (since..next.start()).contains(seam));
        let ending = seams.flat_map(move |&seam| {
            self.cast.stretches.iter().filter(move |earlier| (since..=seam).contains(&earlier.end()))
        });
        ending
            .filter(|earlier| earlier.place_at(earlier.end()).coincidence(next.places[0]) > SAME_PLACE)
            .map(|it| it.clip)
    }
}
