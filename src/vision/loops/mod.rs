//! The loops that a track plays: first each one's length, and then its poses, by folding the track at that length.

mod beat;
mod fold;
mod length;
mod poses;
mod reading;

pub use length::Recurrence;

use super::align::{SMEAR, Turn};
use super::index::Motion;
use super::signatures::{RANGE, Signatures};
use super::sliding;
use super::track::Track;
use crate::base::{Millis, Region, share, shortest_repeat};
use fold::{Fold, Material};
use poses::Pose;
use reading::Reading;

/// So many of the lags that a track may loop at are tried, and so many things that only slide through it are masked.
const TRIES: usize = 3;
/// What is followed over changing ground is also tried with only the changes of so many pictures.
const RECENT: usize = 8;
/// A pose that is held this long is held over several of a game's pictures. What slides moves on in each.
pub const HELD: Millis = Millis(55.0);
/// It slides if one shift leaves under this share of its steps.
const SLIDES: f32 = 0.6;
/// A loop of two poses in so few frames may be a flicker. What plays under it has at least this share of its contrast.
const LONGEST_FLICKER: f64 = 32.0;
const UNDER_A_FLICKER: f32 = 0.3;
/// A loop whose poses are not counted is timed at up to so many places.
const MOST_LANDMARKS: usize = 8;

/// One loop, and each time that it plays. Pictures are counted from the track's first.
pub struct Loop {
    /// The pose at each place. A B C B has four places and three poses.
    pub poses: Vec<u32>,
    pub motion: Motion,
    /// Its poses were counted, and each stays for longer than a game takes to draw.
    pub is_held: bool,
    /// The part of a cutout that changes, by how many levels at most, and how far each place is from the next.
    pub part: Region,
    pub contrast: f32,
    pub steps: Vec<f32>,
    pub runs: Vec<Vec<Turn>>,
    /// The clearest picture of each place.
    pub examples: Vec<usize>,
    /// In frames.
    length: f64,
    /// Those of a cutout that plainly change.
    pixels: Vec<[u32; 2]>,
}

/// The plainest loop first, and then the plainest of what is left.
pub fn find(track: &Track) -> Vec<Loop> {
    let (mut material, mut found, mut masked) = (Material::new(track), Vec::new(), 0);
    while masked < TRIES {
        let read_by = |varying: &Signatures| {
            material.recurrences(varying).iter().take(TRIES).find_map(|recurrence| read(&material, varying, recurrence))
        };
        let varying = material.varying();
        let may_drift = !track.stands() && found.is_empty();
        let Some(next) = read_by(&varying).or_else(|| may_drift.then(|| read_by(&varying.changes_over(RECENT)))?)
        else {
            break;
        };
        if next.is_only_passing(track) {
            material.mask_out(&next.pixels);
            masked += 1;
        } else {
            // The holds at either end only mark its first and last change, so another loop may share them.
            next.runs.iter().for_each(|run| material.take(run[0].by..run[run.len() - 1].at));
            found.extend(next.under_its_flicker(track));
            found.push(next);
        }
    }
    found
}

/// The lag at which a track most plainly comes round, if it does.
pub fn length(track: &Track) -> Option<Recurrence> {
    let material = Material::new(track);
    material.recurrences(&material.varying()).into_iter().next()
}

/// The poses are those that can be told apart, or else those that keep a beat. Failing both, the length stands.
fn read(material: &Material, varying: &Signatures, recurrence: &Recurrence) -> Option<Loop> {
    let fold = Fold::new(material, varying, recurrence)?;
    let (mut learnt, mut seen) = (None, usize::MAX);
    if let Some(reading) = Reading::learnt(&fold) {
        if let Some(longer) = reading.multiple(varying, recurrence).and_then(|longer| read(material, varying, &longer))
        {
            return Some(longer);
        }
        seen = reading.poses.len();
        learnt = Loop::new(&reading, reading.is_counted(), 0.0);
        if reading.is_plain() && learnt.is_some() {
            return learnt;
        }
    }
    if let Some((beat, poses)) = beat::find(&fold, recurrence, seen) {
        // Faint poses are let in late or early, which only the beat shows.
        let agrees = |learnt: &Loop| learnt.motion == Motion::Loop && learnt.poses.len() == poses.len();
        if learnt.as_ref().is_some_and(agrees) && !fold.is_faint() {
            return learnt;
        }
        let mut reading = Reading::new(&fold, poses);
        reading.runs.retain_mut(|run| beat.allow_for_lateness(run));
        learnt = Loop::new(&reading, true, beat.hold).or(learnt.filter(|learnt| learnt.motion != Motion::Loop));
    }
    learnt.or_else(|| {
        let poses = fold.evenly(landmarks_in(fold.length));
        let is_lasting = 2 * recurrence.span.len() > material.frames.len();
        (is_lasting && poses.iter().all(Pose::is_seen_twice))
            .then(|| Loop::new(&Reading::new(&fold, poses), false, fold.length / MOST_LANDMARKS as f64))?
    })
}

/// So many can each be passed in a picture of their own, in a loop of so many frames.
fn landmarks_in(length: f64) -> usize {
    (length as usize / SMEAR).clamp(2, MOST_LANDMARKS)
}

impl Loop {
    /// `None` unless it keeps coming round, each time to within `slack` frames or the usual tolerance.
    fn new(reading: &Reading, is_counted: bool, slack: f64) -> Option<Self> {
        (!reading.is_the_encoder_s() && reading.keeps_coming_round(slack)).then_some(())?;
        let Fold { material, signatures, length, .. } = reading.fold;
        let pixels = signatures.plainest_pixels();
        let part = pixels
            .iter()
            .map(|&[x, y]| Region::from([x, y, 1, 1]))
            .reduce(Region::hull)?
            .padded(1, material.track.cutouts[0].size);
        // A pause that comes every few loops makes them seem one.
        let numbers = poses::numbered(&reading.poses);
        let poses = if is_counted { shortest_repeat(&numbers).to_vec() } else { numbers };
        let found = Self {
            motion: Motion::Loop,
            is_held: is_counted && material.frame * (length / reading.poses.len() as f64) > HELD,
            part,
            contrast: signatures.level * RANGE,
            steps: (0..poses.len()).map(|place| reading.step_out_of(place)).collect(),
            runs: reading.runs.clone(),
            examples: (0..poses.len()).map(|place| reading.clearest(place)).collect(),
            poses,
            length: *length,
            pixels,
        };
        if is_counted { (found.poses.len() > 1).then_some(found) } else { found.thinned() }
    }

    /// A sprite that flickers goes on with its own loop, which shows in the pictures of one phase of the flicker.
    fn under_its_flicker(&self, track: &Track) -> Option<Self> {
        (self.poses.len() == 2 && self.length <= LONGEST_FLICKER).then_some(())?;
        (0..2).find_map(|place| {
            let holds = self
                .runs
                .iter()
                .flat_map(|run| run.windows(2))
                .filter(|pair| pair[0].step % 2 == place && pair[1].step == pair[0].step + 1);
            // Each picture stands for those until the next, so that the loop keeps its length.
            let pictures = Vec::from_iter(holds.flat_map(|pair| pair[0].by..=pair[1].after));
            let shown = Some(track.only(&pictures)).filter(|_| pictures.len() > 1)?;
            let material = Material::at_rate(&shown, track.frame());
            let varying = material.varying();
            (varying.level * RANGE > UNDER_A_FLICKER * self.contrast).then_some(())?;
            let mut inner = material
                .recurrences(&varying)
                .iter()
                .take(TRIES)
                .find_map(|recurrence| read(&material, &varying, recurrence))?;
            for turn in inner.runs.iter_mut().flatten() {
                [turn.after, turn.at, turn.by] = [turn.after, turn.at, turn.by].map(|at| pictures[at]);
            }
            inner.examples.iter_mut().for_each(|at| *at = pictures[*at]);
            (inner.length > 1.5 * self.length && inner.contrast > UNDER_A_FLICKER * self.contrast).then_some(inner)
        })
    }

    /// With only a few of its places, as landmarks.
    fn thinned(self) -> Option<Self> {
        let places = self.poses.len() as u64;
        let count = places.min(landmarks_in(self.length) as u64);
        let landmark = |step: u64| step * count / places;
        let turn = |pair: &[Turn]| {
            // The landmark itself may have been passed unclearly, since the change before.
            let is_exact = landmark(pair[1].step) > landmark(pair[1].step - 1) || pair[0].by >= pair[1].after;
            let turn = Turn {
                step: landmark(pair[1].step),
                after: if is_exact { pair[1].after } else { pair[0].by },
                ..pair[1]
            };
            (turn.step > landmark(pair[0].step)).then_some(turn)
        };
        let runs = Vec::from_iter(
            self.runs.iter().map(|run| Vec::from_iter(run.windows(2).filter_map(turn))).filter(|run| run.len() > 1),
        );
        let examples = (0..count).map(|nth| self.examples[(nth * places).div_ceil(count) as usize]).collect();
        (!runs.is_empty()).then(|| Self {
            poses: (0..count as u32).collect(),
            motion: Motion::UncountedLoop(places as usize),
            runs,
            examples,
            ..self
        })
    }

    /// Whether it is a flicker too quick to have landmarks or to be followed, or something that slides through the track.
    fn is_only_passing(&self, track: &Track) -> bool {
        let pictures = Vec::from_iter(self.runs.iter().flatten().map(|turn| turn.at));
        let may_slide =
            !self.is_held && (!track.stands() || share(pictures.iter().map(|&at| track.ground_moves[at])) > Some(0.5));
        (self.motion != Motion::Loop || !track.stands()) && self.length < 2.0 * SMEAR as f64
            || may_slide && sliding::way(track, &self.pixels, &pictures, SLIDES).is_some()
    }
}
