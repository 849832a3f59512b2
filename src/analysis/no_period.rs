//! Why there is no period. `report` puts it in words.

use crate::base::{Bounds, Millis, Region};
use crate::fit::counts::Miscount;
use crate::fit::period::NoFit;
use crate::vision::Absence;
use crate::vision::index::BestMatch;

#[derive(Clone, Debug)]
pub enum NoPeriod {
    /// No animation was found at the place given, or anywhere. Beside it are these that were.
    Absent {
        why: Absence,
        is_pointed_at: bool,
        near: Vec<Whereabouts>,
    },
    /// Only the loop's length is known.
    PosesUncounted,
    /// No ticks were given, and no pattern of them is sure.
    TicksUnsure,
    /// An ACT's clip has another number of steps than the loop seen.
    OtherSteps {
        given: usize,
        seen: usize,
    },
    /// The ticks name too many more poses than were seen for the two to be surely the same loop.
    FewerPoses {
        given: usize,
        seen: usize,
    },
    /// Some holds are multiples of the others, and these ticks would fit.
    PosesRepeat(Vec<f64>),
    NoFit(NoFit),
    Miscount(Miscount),
    /// Nobody chose it, and too little of it is seen to take it for the one meant.
    Glimpsed(Whereabouts),
    /// Of an animation that was recognised by its art.
    NotTimed,
    SeenTooBriefly,
    /// The game plays the clip by something else than its clock, as this clause says.
    OtherPace(&'static str),
    /// A character was found, but never in the action that is timed.
    NeverPlayed {
        character: String,
        action: String,
    },
    /// For each character, the nearest that anything came to it.
    ArtNotFound(Vec<(String, Option<BestMatch>)>),
    /// Animations, by their names, that share no period.
    ClipsDisagree(Vec<(String, Bounds)>),
    RecordingsDisagree([(String, Bounds); 2]),
    NoCommonTick,
    /// It was given no ticks, where other recordings were.
    NoTicks,
    InClip(String, Box<Self>),
    InRecording(String, Box<Self>),
}

/// Where and when to point, to pick an animation.
#[derive(Clone, Copy, Debug)]
pub struct Whereabouts {
    /// Where it was first seen.
    pub region: Region,
    /// When, if it moves and is there for only a part of the recording.
    pub showing: Option<(Millis, Millis)>,
}

impl Whereabouts {
    /// The options that pick it, each with `prefix` before its name.
    pub fn options(self, prefix: &str) -> String {
        let seconds = |time: Millis| crate::base::text::number(time.seconds(), 2);
        let when =
            self.showing.map(|(from, to)| format!(" --{prefix}from {} --{prefix}to {}", seconds(from), seconds(to)));
        format!("--{prefix}at {}{}", crate::base::text::commas(&self.region.centre()), when.unwrap_or_default())
    }
}
