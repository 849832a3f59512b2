//! Findings as a caller reads them. The names are those of result.json.

use super::change::PoseChange;
use crate::analysis::findings::{AlsoFits, Animation, Findings, Judgement, OneShot, RecordingFindings};
use crate::base::Bounds;
use crate::report::summary::{self, Terminal};
use crate::report::{json, wording};
use crate::timing::Verdict;

/// What an analysis found.
#[derive(Clone)]
pub struct Outcome {
    findings: Findings,
    no_period: Option<String>,
}

impl Outcome {
    pub(super) fn new(findings: Findings) -> Self {
        Self { no_period: findings.period.as_ref().err().map(crate::report::no_period::explained), findings }
    }

    /// The periods that survive every input, in milliseconds; `None` if none fits.
    pub fn period_ms(&self) -> Option<Bounds> {
        self.findings.period.as_ref().ok().copied()
    }

    /// Shorter periods that a timer which resets would explain, on another display. No claim among them is refuted.
    pub fn also_fits(&self) -> &[AlsoFits] {
        &self.findings.also_fits
    }

    /// Why there is no period, if there is none. Its wording may change.
    pub fn no_period(&self) -> Option<&str> {
        self.no_period.as_deref()
    }

    /// A verdict for each claim: those of any capture.toml first, then those added, in order.
    pub fn verdicts(&self) -> Vec<Verdict> {
        self.findings.claims.iter().map(|claim| claim.verdict).collect()
    }

    /// The claims in the same order, each with the reason for its verdict.
    pub fn claims(&self) -> Vec<ClaimOutcome> {
        self.findings.claims.iter().map(ClaimOutcome::new).collect()
    }

    /// What each input shows.
    pub fn recordings(&self) -> Vec<RecordingOutcome> {
        self.findings.recordings.iter().map(RecordingOutcome::new).collect()
    }

    /// What `tickfit analyze` prints, warnings included, for a failed assertion's message. Its wording may change.
    pub fn summary(&self) -> String {
        let warnings = wording::warnings(&self.findings).into_iter();
        warnings.fold(summary::render(&self.findings, Terminal::default()), |summary, warning| {
            summary + "warning: " + &warning + "\n"
        })
    }

    /// Everything, as `tickfit analyze --json` prints it.
    pub fn json(&self) -> String {
        json::result(&self.findings)
    }
}

/// Without the pictures and the list of changes, which would bury the answer.
impl std::fmt::Debug for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Outcome").field("period_ms", &self.period_ms()).field("verdicts", &self.verdicts()).finish()
    }
}

/// One claim, judged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClaimOutcome {
    /// As given, or else made from what it claims.
    pub name: String,
    /// What the evidence says of it.
    pub verdict: Verdict,
    /// The verdict that a capture.toml expects.
    pub expect: Option<Verdict>,
    /// When a refuted claim first fails, in the recording that refutes it.
    pub first_divergence_ms: Option<f64>,
    /// Why, in sentences whose wording may change.
    pub reason: String,
}

impl ClaimOutcome {
    fn new(claim: &Judgement) -> Self {
        Self {
            name: claim.name.clone(),
            verdict: claim.verdict,
            expect: claim.expect,
            first_divergence_ms: claim.first_divergence.map(|time| time.0),
            reason: claim.reason.clone(),
        }
    }
}

/// What one input shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecordingOutcome {
    /// The path or the name that it was given.
    pub name: String,
    /// The pictures read, if it has any.
    pub frames: Option<u64>,
    /// The animation analysed.
    pub animation: AnimationOutcome,
    /// Further animations, of other subjects or of the same one.
    pub others: Vec<AnimationOutcome>,
    /// The time between new pictures, if the recording shows it.
    pub update_ms: Option<Bounds>,
    /// The share of new pictures that came off an even beat.
    pub uneven_updates: Option<f64>,
    /// How long the subject takes to play once.
    pub length_ms: Option<Bounds>,
    /// Everything that was seen to play once, by time.
    pub one_shots: Vec<OneShotOutcome>,
    /// How fast the subject travels over the ground.
    pub speed_px_s: Option<Bounds>,
    /// How fast that ground crosses the screen.
    pub scroll_px_s: Option<Bounds>,
    /// The time that the game's clock was seen to lose, if a clock was fitted.
    pub lost_ms: Option<f64>,
    /// Sentences, whose wording may change.
    pub warnings: Vec<String>,
    /// The changes of `animation`, which `Analysis::of_changes` takes back.
    pub changes: Vec<PoseChange>,
}

impl RecordingOutcome {
    fn new(found: &RecordingFindings) -> Self {
        Self {
            name: found.recording.typed.clone(),
            frames: found.frames,
            animation: AnimationOutcome::new(found.subject()),
            others: found.others().iter().map(AnimationOutcome::new).collect(),
            update_ms: found.updates().map(|updates| updates.period),
            uneven_updates: found.updates().map(|updates| updates.uneven),
            length_ms: found.length(),
            one_shots: found.once.all.iter().map(OneShotOutcome::new).collect(),
            speed_px_s: found.speed(),
            scroll_px_s: found.scroll(),
            lost_ms: found.lost().map(|lost| lost.0),
            warnings: found.warnings.clone(),
            changes: found.observation.changes.iter().map(PoseChange::seen).collect(),
        }
    }
}

/// One play of something that does not loop.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OneShotOutcome {
    /// When its first change was seen.
    pub from_ms: f64,
    /// When its last was.
    pub to_ms: f64,
    /// Left, top, width and height.
    pub region: [u32; 4],
    /// What it is, if that is known.
    pub name: Option<String>,
    /// From the one change to the other.
    pub length_ms: Bounds,
}

impl OneShotOutcome {
    fn new(play: &OneShot) -> Self {
        let (from, to) = play.span();
        Self {
            from_ms: from.0,
            to_ms: to.0,
            region: play.region.into(),
            name: play.name.clone(),
            length_ms: play.length,
        }
    }
}

/// One animation's timing, by its own recording alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimationOutcome {
    /// Left, top, width and height, where it was first seen.
    pub region: Option<[u32; 4]>,
    /// As given, or the shortest pattern inferred; `None` if no pattern is sure.
    pub ticks: Option<Vec<f64>>,
    /// One tick.
    pub period_ms: Option<Bounds>,
    /// One whole cycle.
    pub loop_ms: Option<Bounds>,
    /// The mean hold of each step of the loop.
    pub pose_holds_ms: Vec<f64>,
}

impl AnimationOutcome {
    fn new(animation: &Animation) -> Self {
        Self {
            region: animation.region.map(Into::into),
            ticks: animation.ticks.clone(),
            period_ms: animation.period.as_ref().ok().copied(),
            loop_ms: animation.loop_time,
            pose_holds_ms: animation.pose_holds.iter().map(|hold| hold.0).collect(),
        }
    }
}
