//! An original against a port: the scene as a whole, and every loop, one-shot and speed that both show.
//!
//! Only what was seen is compared. Neither side needs ticks or a model, and no allowance is made for timers.

pub mod align;
pub mod cycle;
mod looks;
pub mod loops;
mod motion;
mod pairing;
pub mod scene;
mod twins;
mod wording;

use super::findings::RecordingFindings;
use crate::base::{Bounds, Millis, text};
use crate::timing::Verdict;
use crate::timing::verdict::judge_bounds;
use loops::LoopComparison;
use scene::Scene;

#[derive(Clone, Debug)]
pub struct Comparison {
    /// For the original and then the port, the findings for every animation that could be meant. Never empty.
    pub all: [Vec<RecordingFindings>; 2],
    pub of_loops: LoopComparison,
    /// Each pair of actions, by its place among each side's, with its ratio.
    pub lengths: Vec<([usize; 2], Bounds)>,
    pub travel: Option<Bounds>,
    pub scene: Option<Scene>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Outcome {
    #[serde(rename = "differs")]
    Differs,
    #[serde(rename = "keeps time")]
    KeepsTime,
    #[serde(rename = "undecided")]
    Undecided,
}

impl Comparison {
    pub fn new(all: [Vec<RecordingFindings>; 2]) -> Self {
        let sides = [&all[0][0], &all[1][0]];
        let matching = sides[0]
            .overview
            .as_deref()
            .zip(sides[1].overview.as_deref())
            .and_then(|both| crate::vision::scene::matching(both.into()));
        let scene = matching.as_ref().and_then(|matching| Scene::new(matching, sides));
        let overall = scene.as_ref().map(|scene| scene.ratio);
        let of_loops = twins::compare(&Vec::from_iter(&all[0]), &Vec::from_iter(&all[1]), overall);
        let is_one_subject = of_loops.twins.iter().any(|twins| twins.sides == [0, 0])
            || sides.iter().all(|found| found.recording.settings.at.is_some());
        let travel = motion::travel(sides, is_one_subject, matching.map(|matching| matching.framing));
        Self { lengths: motion::lengths(sides, scene.as_ref()), travel, scene, of_loops, all }
    }

    /// The two recordings, each with the subject of the surest pair of loops.
    pub fn sides(&self) -> [&RecordingFindings; 2] {
        let surest = self.of_loops.twins.first().map_or([0, 0], |twins| twins.sides);
        [0, 1].map(|side| &self.all[side][surest[side]])
    }

    /// Times in the original, each with how much later the port shows the same: by the scene, or else by the first loop.
    pub fn moments(&self) -> Vec<(Millis, Millis)> {
        let of_loops = || {
            let loops = self.of_loops.loops.as_ref()?;
            let steps = loops.first_seen_by_both()?;
            let [ours, theirs] = [loops.original.time_of(steps[0])?, loops.port.time_of(steps[1])?];
            Some(Vec::from_iter(loops.drift().into_iter().map(|(time, behind)| (ours + time, theirs - ours + behind))))
        };
        self.scene.as_ref().map(|scene| scene.moments.clone()).or_else(of_loops).unwrap_or_default()
    }

    /// It covers every pair of actions that disagrees with the first.
    pub fn length_ratio(&self) -> Option<Bounds> {
        let first = self.lengths.first()?.1;
        Some(
            self.lengths
                .iter()
                .map(|pair| pair.1)
                .filter(|ratio| ratio.meet(first).is_none())
                .fold(first, Bounds::hull),
        )
    }

    /// The port's time from one new picture to the next, over the original's. A port may draw more often and be no faster.
    pub fn update_ratio(&self) -> Option<Bounds> {
        let [original, port] = self.sides();
        Some(port.updates()?.period.over(original.updates()?.period))
    }

    /// Every measure of time that was taken, as the subject of a sentence and the port's time over the original's.
    pub fn measures(&self) -> Vec<(&'static str, Bounds)> {
        let loops = self
            .of_loops
            .twins
            .iter()
            .map(|twins| (if self.of_loops.twins.len() == 1 { "Its loop" } else { "A loop" }, twins.ratio));
        let lengths = self.lengths.iter().map(|pair| ("What plays once", pair.1));
        let scene = self.scene.iter().map(|scene| ("The scene", scene.ratio));
        scene.chain(loops).chain(lengths).chain(self.travel.map(|ratio| ("Covering the same ground", ratio))).collect()
    }

    /// What moves on either side and was held against nothing.
    pub fn left_out(&self) -> Vec<String> {
        if self.scene.as_ref().is_some_and(|scene| scene.is_whole) {
            return Vec::new();
        }
        let of_side = |(side, role): (usize, &str)| {
            let (found, place) = (&self.all[side][0], |region: crate::base::Region| text::commas(&region.centre()));
            let loops = self.all[side]
                .iter()
                .enumerate()
                .filter(|(nth, _)| self.of_loops.twins.iter().all(|twins| twins.sides[side] != *nth));
            let loops = loops
                .filter_map(|(_, each)| each.subject().loop_time.and(each.subject().region))
                .map(|region| format!("loop at {}", place(region)));
            let actions = found
                .once
                .actions
                .iter()
                .enumerate()
                .filter(|(nth, _)| self.lengths.iter().all(|pair| pair.0[side] != *nth));
            let actions = actions
                .map(|(_, action)| format!("one-shot at {}", text::seconds(found.once.all[action.plays[0]].span().0)));
            let travel = (found.travel.meant().len().max(found.travel.travellers.len())
                > usize::from(self.travel.is_some()))
            .then(|| "travel".to_owned());
            let other = found.unmeasured.map(|other| format!("subject at {}", place(other.region)));
            Vec::from_iter(loops.chain(actions).chain(travel).chain(other).map(|what| format!("the {role}'s {what}")))
        };
        ["original", "port"].into_iter().enumerate().flat_map(of_side).collect()
    }

    fn departs(&self) -> bool {
        self.scene.as_ref().is_some_and(|scene| !scene.departures.is_empty())
    }

    pub fn outcome(&self) -> Outcome {
        match self.measures() {
            measures if self.departs() || measures.iter().any(|measure| !measure.1.contains(1.0)) => Outcome::Differs,
            measures if measures.is_empty() || !self.left_out().is_empty() => Outcome::Undecided,
            _ => Outcome::KeepsTime,
        }
    }

    /// The answer in a few words, if anything was compared.
    pub fn headline(&self) -> Option<String> {
        let measures = self.measures();
        let differing = Vec::from_iter(measures.iter().filter(|measure| !measure.1.contains(1.0)));
        let narrowest = measures.iter().map(|measure| measure.1).min_by(|a, b| a.width().total_cmp(&b.width()))?;
        Some(match (self.outcome(), differing.first()) {
            (Outcome::Differs, _) if self.departs() => wording::departures(self.scene.as_ref()?),
            (Outcome::Differs, Some((what, _)))
                if measures.iter().any(|measure| measure.1.meet(narrowest).is_none()) && *what != "The scene" =>
            {
                format!(
                    "The port differs in {}.",
                    if differing.len() < measures.len() {
                        "some things, and keeps time in others"
                    } else {
                        "each thing by its own ratio"
                    }
                )
            }
            (Outcome::Differs, Some(first)) => wording::speed(first.1),
            (Outcome::Undecided, _) => "What was compared keeps time, but not everything was.".into(),
            _ => wording::speed(narrowest),
        })
    }

    /// Each measure, or why there is none.
    pub fn about(&self) -> String {
        let sentences = Vec::from_iter(self.measures().chunk_by(|a, b| a.0 == b.0).flat_map(wording::of_one_kind));
        self.of_loops.ratio.as_ref().err().filter(|_| sentences.is_empty()).cloned().unwrap_or(sentences.join(" "))
    }

    /// What else differs, and what was left out, a sentence each.
    pub fn remarks(&self) -> Vec<String> {
        let left_out = Some(self.left_out()).filter(|left_out| !left_out.is_empty() && !self.measures().is_empty());
        let of_scene = self.scene.iter().flat_map(wording::scene);
        of_scene.chain(self.of_loops.remarks()).chain(left_out.map(wording::left_out)).collect()
    }

    /// Judges the claim that the port takes `ratio` times as long as the original, give or take `tolerance`, and with
    /// `poses` that it holds the same poses in the same proportions.
    pub fn judge(&self, ratio: f64, tolerance: f64, poses: bool) -> (Verdict, String) {
        let mut judged = Vec::from_iter(
            self.measures().into_iter().map(|(what, found)| (judge_bounds(found, ratio, tolerance), what, found)),
        );
        judged.sort_by_key(|each| (each.0 != Verdict::Refuted, each.0 != Verdict::Confirmed));
        let Some(&(verdict, what, found)) = judged.first() else { return (Verdict::Undecided, self.about()) };
        let reason = wording::reason(verdict, what, found, ratio, tolerance);
        let (verdict, reason) = match (verdict, &self.scene, self.left_out()) {
            (Verdict::Confirmed, Some(scene), _) if self.departs() && tolerance == 0.0 => {
                (Verdict::Refuted, wording::departures(scene))
            }
            (Verdict::Confirmed, _, left_out) if !left_out.is_empty() => {
                (Verdict::Undecided, format!("{reason} {}", wording::left_out(left_out)))
            }
            _ => (verdict, reason),
        };
        if !poses {
            return (verdict, reason);
        }
        let verdict = match self.of_loops.loops.as_ref().map(|loops| &loops.alignment.pairs) {
            Some(pairs) if pairs.iter().any(|pair| pair.differs()) => Verdict::Refuted,
            None if verdict == Verdict::Confirmed => Verdict::Undecided,
            _ => verdict,
        };
        (verdict, format!("{reason} {}", self.of_loops.pose_remarks().join(" ")))
    }
}
