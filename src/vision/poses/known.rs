//! A loop as the opening of a recording shows it, which tells where nothing can happen in the rest.

use super::learn::{self, Learned, SAMPLE};
use super::scope::Scope;
use super::signature::Signatures;
use super::templates::{Look, Templates};
use crate::base::{Millis, Result, median};
use crate::footage::picture::Picture;
use crate::footage::sifting::Sieve;
use crate::vision::recogniser::Subject;

/// A picture this sure of its pose is past any blend with another, which `Visit::settled` would trim.
const BEYOND_DOUBT: f32 = 0.8;

pub struct KnownLoop<'a> {
    signatures: Signatures<'a>,
    poses: Templates,
    rhythm: Rhythm,
}

#[derive(Debug, PartialEq)]
struct Rhythm {
    /// How long each pose stays when all goes well. One that has stayed longer has frozen, and may leave in any way.
    stays: Vec<Millis>,
    /// The least time between two sights of one pose that had anything else between them.
    shortest_absence: Millis,
}

fn beyond_doubt(look: Look) -> Option<u16> {
    (look.sureness >= BEYOND_DOUBT).then_some(look.pose)
}

impl<'a> KnownLoop<'a> {
    pub fn learn(&Subject { store, region, masks, timeline }: &Subject<'a>) -> Result<Option<Self>> {
        let signatures = Signatures::new(store, region, masks);
        let sample = signatures.sample(0..store.entries.len().min(SAMPLE))?;
        let Some(Learned { poses, .. }) = learn::learn(&sample, Scope::Whole).filter(Learned::is_sound) else {
            return Ok(None);
        };
        let looks = poses.recognise_all(&sample).into_iter().zip(&sample.entries).flat_map(|(look, entry)| {
            timeline.stamps[entry.first..=entry.last()].iter().map(move |stamp| (stamp.time, look))
        });
        let rhythm = Rhythm::of(&Vec::from_iter(looks), poses.means.len(), timeline.frame());
        Ok(Some(Self { signatures, poses, rhythm }))
    }
}

impl Rhythm {
    fn of(looks: &[(Millis, Look)], poses: usize, frame: Millis) -> Self {
        let (mut stays, mut last_seen) = (vec![Vec::new(); poses], vec![None; poses]);
        let mut shortest_absence = f64::INFINITY;
        let shown = |look: Look| look.is_clear().then_some(look.pose);
        for visit in looks.chunk_by(|a, b| shown(a.1) == shown(b.1)) {
            let Some(pose) = shown(visit[0].1).map(usize::from) else { continue };
            let (first, last) = (visit[0].0, visit[visit.len() - 1].0);
            stays[pose].push((last - first + frame).0);
            if let Some(before) = last_seen[pose].replace(last) {
                shortest_absence = shortest_absence.min((first - before).0);
            }
        }
        // A hold is a picture more or less than usual, and timestamps are rounded.
        let longest = |stays: Vec<f64>| median(stays).map_or(Millis(0.0), |usual| Millis(usual) + frame * 1.5);
        Self {
            stays: stays.into_iter().map(longest).collect(),
            shortest_absence: Millis(shortest_absence) - frame * 1.5,
        }
    }
}

impl Sieve for KnownLoop<'_> {
    fn pose(&self, picture: &Picture) -> Option<u16> {
        beyond_doubt(self.poses.recognise(&self.signatures.of_patch(&self.signatures.store.patch_of(picture)), 0))
    }

    fn has_stayed(&self, pose: u16, apart: Millis, age: Millis) -> bool {
        apart < self.rhythm.shortest_absence && age < self.rhythm.stays[usize::from(pose)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A digit for each picture's pose, 10 ms apart. Anything else is a picture that shows none.
    fn rhythm(pictures: &str) -> Rhythm {
        let look = |shown: char| Look {
            pose: shown.to_digit(3).unwrap_or(0) as u16,
            sureness: shown.is_digit(3).into(),
            cost: 0.0,
        };
        let looks =
            Vec::from_iter(pictures.chars().zip(0..).map(|(shown, nth)| (Millis(10.0) * f64::from(nth), look(shown))));
        Rhythm::of(&looks, 3, Millis(10.0))
    }

    #[test]
    fn one_freeze_does_not_lengthen_the_usual_stay() {
        let stays = rhythm("000112222000000000011222200011").stays;
        assert_eq!(stays, [45.0, 35.0, 55.0].map(Millis));
    }

    #[test]
    fn a_pose_is_absent_for_whatever_comes_between_two_sights_of_it() {
        // Each is less the picture and a half that a later absence may be shorter by.
        assert_eq!(rhythm("000111222000111222").shortest_absence, Millis(55.0));
        assert_eq!(rhythm("0001000222000").shortest_absence, Millis(5.0));
        assert_eq!(rhythm("00??00111222").shortest_absence, Millis(15.0));
    }
}
