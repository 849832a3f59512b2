//! What a scan found. With this in hand, or in the cache, nothing is decoded.

use super::layers::LayerMap;
use super::overview::Overview;
use crate::base::{Millis, Region};
use crate::footage::orientation::Orientation;
use crate::footage::picture::Planar;
use crate::footage::timeline::ClockDoubt;
use crate::timing::{Change, FrameDifference, Leg};
use serde::{Deserialize, Serialize};

/// Regions are as a player shows them; pictures are as stored, and want `orientation`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Index {
    /// Of each picture read.
    pub times: Vec<Millis>,
    pub frame: Millis,
    /// The times of the first and last picture read.
    pub extent: (Millis, Millis),
    pub size: [u32; 2],
    pub orientation: Orientation,
    /// The first picture, in which subjects are pointed at, and a later one, since recordings often open on black.
    pub stills: [Planar; 2],
    pub cast: Cast,
    /// When a new scene begins. No count of poses is carried across that, nor across damage.
    pub cuts: Vec<Millis>,
    pub damage: Vec<(Millis, Millis)>,
    /// Where the region given has only a part of a sprite, which changes less often than the whole: a region for that.
    pub whole_sprite: Option<Region>,
    /// What each marker on the ground did.
    pub ground: Vec<GroundLeg>,
    pub layers: Option<LayerMap>,
    /// If the scope asked for one.
    pub overview: Option<Overview>,
    /// Some ground moves in most of the pictures.
    pub ground_moves: bool,
    /// When any first does.
    pub ground_starts: Option<Millis>,
    pub differences: Vec<FrameDifference>,
    pub warnings: Vec<String>,
    pub doubt: Option<ClockDoubt>,
    /// The file is an animation that holds one pass.
    pub one_pass: bool,
    /// For each character, if the game's art was looked for.
    pub matches: Vec<Option<BestMatch>>,
}

/// Who was seen, and what they played when.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cast {
    pub subjects: Vec<Subject>,
    pub clips: Vec<Clip>,
    pub stretches: Vec<Stretch>,
    /// By time.
    pub plays: Vec<Play>,
    /// When tracks were cut only to save memory.
    pub seams: Vec<Millis>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    /// When and where it was first seen.
    pub first: (Millis, Region),
    pub last: Millis,
    /// It moves on screen, and was followed.
    pub travels: bool,
    /// It has gone right away from where it was first seen.
    pub has_left: bool,
    /// It is a scrap among much else that moves, and may loop by chance. It counts only if it is pointed at.
    pub is_doubtful: bool,
    /// It keeps changing, but not from one held pose to the next.
    pub is_restless: bool,
    /// The earliest subject that is the same one, found again or found twice. Otherwise its own number.
    pub identity: usize,
    pub way: Way,
}

/// How a subject travels.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Way {
    /// Its own over its ground, and that ground's across the screen.
    pub legs: Vec<Leg>,
    pub ground_legs: Vec<Leg>,
    /// When it turns round.
    pub turns: Vec<Millis>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroundLeg {
    pub leg: Leg,
    /// The pixels that it starts and ends on.
    pub ends: [Region; 2],
}

/// One showing of something that does not loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Play {
    pub kind: Kind,
    /// Those in which it was seen. None, for what the whole picture does.
    pub subjects: Vec<usize>,
    /// Plays of the same thing share this number.
    pub action: usize,
    pub place: Region,
    /// At least two.
    pub changes: Vec<Change>,
    /// Its first and last picture.
    pub thumbnails: [Planar; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Action,
    /// An action that the art names.
    Named(Role),
    Fade,
    Wipe,
    Card,
}

impl Play {
    pub fn start(&self) -> Change {
        self.changes[0]
    }

    pub fn end(&self) -> Change {
        self.changes[self.changes.len() - 1]
    }

    pub fn lasts(&self) -> Millis {
        self.end().middle() - self.start().middle()
    }
}

/// Poses that are played, by whoever and however often.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    pub motion: Motion,
    /// The pose at each place. A B C B has four places and three poses.
    pub poses: Vec<u32>,
    /// One for each pose.
    pub thumbnails: Vec<Planar>,
    /// How plainly its poses differ, in levels.
    pub contrast: f32,
    /// Which of the art's clips it is.
    pub role: Option<Role>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    #[default]
    Loop,
    /// A loop whose poses could not be counted, though about so many were seen. Its places are only landmarks.
    UncountedLoop(usize),
    /// Changes that never come round.
    Once,
}

/// One clip, played by one subject without a break.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stretch {
    pub subject: usize,
    pub clip: usize,
    /// Which of its subject's sets of pictures show it, and how often that has turned round by then.
    pub facing: [usize; 2],
    /// Never empty. Each one's step is counted so that its remainder is its place in the clip.
    pub changes: Vec<Change>,
    /// Where what changed was, at each change.
    pub places: Vec<Region>,
}

/// One of the art's clips. It stands for all that differ from it only in the way that they face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Role {
    pub character: usize,
    pub clip: usize,
}

/// The nearest that any place came to a character.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BestMatch {
    pub likeness: f32,
    pub time: Millis,
    pub region: Region,
    pub zoom: f32,
    /// All that played its clips had other colours.
    pub is_recoloured: bool,
}

impl Cast {
    /// Every region in it, to be put in other pixels.
    pub fn places(&mut self) -> impl Iterator<Item = &mut Region> {
        let of_stretches = self.stretches.iter_mut().flat_map(|stretch| &mut stretch.places);
        of_stretches
            .chain(self.plays.iter_mut().map(|play| &mut play.place))
            .chain(self.subjects.iter_mut().map(|subject| &mut subject.first.1))
    }
}

impl Stretch {
    pub fn start(&self) -> Millis {
        self.changes[0].time
    }

    pub fn end(&self) -> Millis {
        self.changes[self.changes.len() - 1].time
    }

    /// Where it is at the change nearest to `time`.
    pub fn place_at(&self, time: Millis) -> Region {
        self.places[self.changes.partition_point(|change| change.time < time).min(self.places.len() - 1)]
    }
}

/// How long a loop lasts, as far as some changes show.
#[derive(Clone, Copy, Debug)]
pub struct Lap {
    pub time: Millis,
    /// Over how many it was timed.
    pub count: f64,
}

impl Lap {
    /// Of a loop of so many `places`. Each place is timed, so that one late change counts for little.
    pub fn timed(changes: &[Change], places: usize) -> Option<Self> {
        let span = |start: &Change| {
            let is_again =
                |end: &&Change| end.step > start.step && (end.step - start.step).is_multiple_of(places as u64);
            let end = changes.iter().rfind(is_again)?;
            Some((((end.step - start.step) / places as u64) as f64, end.middle() - start.middle()))
        };
        let spans = Vec::from_iter(changes.iter().take(places).filter_map(span));
        let (laps, time) = spans.iter().fold((0.0, Millis(0.0)), |sum, span| (sum.0 + span.0, sum.1 + span.1));
        Some(Self { count: spans.first()?.0, time: time * (1.0 / laps) })
    }

    /// Whether so many of this are as long as the other, when each end of either is known to a `frame`.
    pub fn goes_into(self, times: f64, other: Self, frame: Millis) -> bool {
        (self.time * times - other.time).0.abs() <= 2.0 * frame.0 * (times / self.count + 1.0 / other.count)
    }
}
