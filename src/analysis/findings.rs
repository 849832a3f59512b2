//! Everything that an analysis found, as plain data. Reports present it and compute nothing new.

use super::no_period::{NoPeriod, Whereabouts};
use crate::base::{Bounds, Millis, Rate, Region};
use crate::fit::updates::{NoUpdates, Updates};
use crate::footage::timeline::ClockDoubt;
use crate::job::claim::Measure;
use crate::job::recording::Recording;
use crate::timing::{Change, Drift, Hold, Leg, Observation, SetAside, Verdict};
use crate::vision::index::BestMatch;
use crate::vision::overview::Overview;
use image::{RgbImage, RgbaImage};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Findings {
    pub title: String,
    pub note: Option<String>,
    /// The periods that survive every recording, in ms, or why there are none.
    pub period: Result<Bounds, NoPeriod>,
    /// The periods below those that a timer which resets would explain, on another display.
    pub also_fits: Vec<AlsoFits>,
    /// Whole sentences on what the answer assumes and how to read it.
    pub remarks: Vec<String>,
    pub recordings: Vec<RecordingFindings>,
    pub claims: Vec<Judgement>,
    /// The survivors as evidence arrives, recording after recording. They never widen.
    pub narrowing: Vec<Narrowing>,
}

/// Periods that a timer which resets would explain, if the game drew to another display.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct AlsoFits {
    /// In milliseconds.
    #[serde(flatten)]
    pub period_ms: Bounds,
    /// That display's rate.
    pub render_fps: u32,
}

#[derive(Clone, Debug)]
pub struct RecordingFindings {
    pub recording: Recording,
    /// BLAKE3 of the input, in hex.
    pub hash: String,
    /// Pictures read; `None` for a CSV.
    pub frames: Option<u64>,
    /// When each was taken.
    pub times: Arc<Vec<Millis>>,
    /// The usual time between two pictures.
    pub frame: Millis,
    /// Never empty. The first is the one asked about, or else the clearest; if there is none, it says why.
    pub subjects: Vec<Animation>,
    /// In the order of `subjects`.
    pub stretches: Vec<Stretch>,
    pub once: Once,
    pub travel: Travel,
    /// Of one side of a comparison.
    pub overview: Option<Arc<Overview>>,
    /// How often the game makes a new picture. `None` for a CSV.
    pub updates: Option<Result<Updates, NoUpdates>>,
    pub doubt: Option<ClockDoubt>,
    /// Nobody chose the first subject, and too little of it is seen to judge a period by.
    pub glimpsed: bool,
    /// Nobody chose the first subject, and this one moves and could not be timed. The ticks may be its own.
    pub unmeasured: Option<Whereabouts>,
    /// Why the period does not rest on it, if it does not.
    pub unused: Option<NoPeriod>,
    /// Characters whose art was given and not seen to play, each with the nearest that anything came to it.
    pub unseen_art: Vec<(String, Option<BestMatch>)>,
    /// Empty for a counts CSV.
    pub observation: Observation,
    /// The holds counted by eye, or those seen whole, where the ticks are known.
    pub holds: Vec<Hold>,
    /// How often the game was taken to draw.
    pub render: Rate,
    /// How much the lateness of changes was allowed to vary.
    pub band: Option<Millis>,
    pub set_aside: Vec<SetAside>,
    pub pictures: Option<Pictures>,
    /// The ACT's own frames, drawn from its SPR.
    pub sprite_frames: Vec<RgbaImage>,
    /// Whole sentences on what was recognised.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Animation {
    /// The character and its action, if it was recognised by its art.
    pub name: Option<String>,
    /// The option that has it timed, if the art has it and it was not.
    pub named_by: Option<String>,
    /// Where it was first seen.
    pub region: Option<Region>,
    /// When, if it moves and is there for only a part of the recording.
    pub showing: Option<(Millis, Millis)>,
    /// As given, or inferred where one pattern is sure.
    pub ticks: Option<Vec<f64>>,
    /// No ticks were given, so the period is only the largest tick that fits.
    pub inferred: bool,
    /// Where no pattern is sure, the likeliest first.
    pub tick_guesses: Vec<Vec<u32>>,
    /// In ms, or why there is none.
    pub period: Result<Bounds, NoPeriod>,
    /// One whole cycle as seen, in ms.
    pub loop_time: Option<Bounds>,
    /// The mean hold of each step of the loop.
    pub pose_holds: Vec<Millis>,
}

/// One run of one animation, from its first change to its last.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub from: Millis,
    pub to: Millis,
    /// Where it began.
    pub region: Region,
    /// The subject's middle at each change, if it was followed.
    pub path: Vec<(Millis, [u32; 2])>,
    /// Which of the recording's subjects it is, from 1.
    pub clip: u32,
    /// The period rests on it.
    pub used: bool,
}

/// What does not loop.
#[derive(Clone, Debug, Default)]
pub struct Once {
    /// Every play, by time.
    pub all: Vec<OneShot>,
    /// What may be meant, the likeliest first.
    pub actions: Vec<Action>,
}

/// One play.
#[derive(Clone, Debug)]
pub struct OneShot {
    pub name: Option<String>,
    pub region: Region,
    /// In ms.
    pub length: Bounds,
    /// At least two.
    pub changes: Vec<Change>,
    /// Its first and last picture.
    pub thumbnails: [RgbImage; 2],
}

/// The plays of one thing, pooled.
#[derive(Clone, Debug)]
pub struct Action {
    pub length: Bounds,
    /// The identity of who plays it, unless the whole picture does.
    pub subject: Option<usize>,
    /// Their places among all plays. Never empty.
    pub plays: Vec<usize>,
}

impl OneShot {
    pub fn span(&self) -> (Millis, Millis) {
        (self.changes[0].time, self.changes[self.changes.len() - 1].time)
    }
}

/// Each list has the speeds that were kept up for long, the main one first.
#[derive(Clone, Debug, Default)]
pub struct Travel {
    /// The subject's over its ground.
    pub speed: Vec<Pace>,
    /// That ground's across the screen.
    pub scroll: Vec<Pace>,
    /// Every subject that goes a long way at a steady pace, with where it was first seen.
    pub travellers: Vec<(Region, Bounds)>,
    /// Those of every layer.
    pub layers: Vec<Bounds>,
}

/// One speed, by the leg that shows it best.
#[derive(Clone, Debug)]
pub struct Pace {
    pub leg: Leg,
    /// How much of the travel is at this speed, against the others of its list.
    pub weight: f64,
}

impl Travel {
    /// What a claimed speed is held against.
    pub fn meant(&self) -> &[Pace] {
        if self.speed.is_empty() { &self.scroll } else { &self.speed }
    }
}

/// What the detector saw.
#[derive(Clone, Debug)]
pub struct Pictures {
    /// Width and height as a player shows them; regions refer to these.
    pub size: [u32; 2],
    /// One whole picture, scaled down if it is large.
    pub still: RgbImage,
    /// A thumbnail for each `Change::pose`.
    pub poses: Vec<RgbImage>,
    /// The same for each of the other animations that was followed, by its number.
    pub other_poses: Vec<(u32, Vec<RgbImage>)>,
    /// For each animation that was recognised and timed: its name and its poses.
    pub matched: Vec<(String, Vec<MatchedPose>)>,
    /// Where anything moved, when no animation was found.
    pub motion: Vec<Region>,
}

#[derive(Clone, Debug)]
pub struct MatchedPose {
    pub seen: RgbImage,
    pub art: RgbaImage,
    /// The first of the clip to show it, from 0.
    pub frame: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Narrowing {
    /// Changes and counted holds so far, over all recordings.
    pub evidence: usize,
    pub recording: usize,
    pub survivors: Bounds,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub name: String,
    pub verdict: Verdict,
    pub expect: Option<Verdict>,
    /// One or more whole sentences. An undecided one ends with what to record next.
    pub reason: String,
    /// The period claimed, for a claim that is one.
    pub period: Option<Millis>,
    /// The measure claimed and its value, for a claim that needs no ticks.
    pub measure: Option<(Measure, f64)>,
    /// It is a claim about the update rate.
    pub is_of_updates: bool,
    /// When a refuted claim first leaves the band, in the recording that refutes it.
    pub first_divergence: Option<Millis>,
    /// The count of evidence, as in `Narrowing`, at which a refuted period falls.
    pub falls_at: Option<usize>,
    pub drifts: Vec<Drift>,
}

impl Animation {
    pub fn untimed(why: NoPeriod) -> Self {
        Self {
            name: None,
            named_by: None,
            region: None,
            showing: None,
            ticks: None,
            inferred: false,
            tick_guesses: Vec::new(),
            period: Err(why),
            loop_time: None,
            pose_holds: Vec::new(),
        }
    }

    pub fn whereabouts(&self) -> Option<Whereabouts> {
        Some(Whereabouts { region: self.region?, showing: self.showing })
    }

    /// The options that pick it, each with `prefix` before its name.
    pub fn options(&self, prefix: &str) -> Option<String> {
        self.named_by.clone().or_else(|| Some(self.whereabouts()?.options(prefix)))
    }
}

impl RecordingFindings {
    pub fn updates(&self) -> Option<&Updates> {
        self.updates.as_ref()?.as_ref().ok()
    }

    /// How long the subject takes to play once. That covers each of its actions that is played as often as any.
    pub fn length(&self) -> Option<Bounds> {
        let main = self.once.actions.first()?;
        let ties = self.once.actions.iter().filter(|other| {
            other.subject.is_some() && (other.subject, other.plays.len()) == (main.subject, main.plays.len())
        });
        Some(ties.fold(main.length, |all, other| all.hull(other.length)))
    }

    pub fn speed(&self) -> Option<Bounds> {
        self.travel.speed.first().map(|pace| pace.leg.speed)
    }

    pub fn scroll(&self) -> Option<Bounds> {
        self.travel.scroll.first().map(|pace| pace.leg.speed)
    }

    /// The one that claims are held against.
    pub fn subject(&self) -> &Animation {
        &self.subjects[0]
    }

    pub fn others(&self) -> &[Animation] {
        &self.subjects[1..]
    }

    pub fn clip_name(&self, clip: u32) -> Option<&str> {
        self.subjects.get(clip as usize - 1)?.name.as_deref()
    }

    /// The time that the game's clock was seen to lose, if a clock was fitted.
    pub fn lost(&self) -> Option<Millis> {
        self.band.map(|_| self.set_aside.iter().filter_map(SetAside::lost).fold(Millis(0.0), |sum, lost| sum + lost))
    }
}
