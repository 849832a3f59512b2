//! A recording whose characters were recognised by their art: every clip that is timed has a say in the period.

use super::animation::{TimedAnimation, time_animation};
use super::findings::{MatchedPose, Pictures};
use super::given::Given;
use super::measurement::Measurement;
use super::no_period::NoPeriod;
use super::stretches;
use crate::base::{Bounds, Millis, median, text};
use crate::timing::Trouble;
use crate::timing::art::{Art, ArtClip};
use crate::vision::art::pooling;
use crate::vision::index::{BestMatch, Index, Role};
use crate::vision::{Seen, animations};

/// A clip is timed once so many of its holds are seen whole. Fewer could be a chance match.
const FEWEST_HOLDS: usize = 4;
/// A pose is held wrongly if its mean hold is off by this many frames. Rounding alone gives less than one.
const WRONGLY_HELD: f64 = 0.95;

struct TimedClip<'a> {
    seen: &'a animations::Animation,
    art: &'a Art,
    clip: &'a ArtClip,
    timed: TimedAnimation,
}

pub fn measure(blank: Measurement, Seen { index, animations, .. }: &Seen, art: &[Art]) -> Measurement {
    let is_pointed_at = animations.iter().any(|seen| seen.is_chosen);
    let roles =
        animations.iter().filter(|seen| seen.is_chosen == is_pointed_at).filter_map(|seen| Some((seen, seen.role?)));
    let mut parts = Vec::from_iter(roles.map(|(seen, role)| TimedClip::new(seen, role, art, &blank)));
    let width = |part: &TimedClip| part.timed.animation.period.as_ref().map_or(f64::INFINITY, |period| period.width());
    parts.sort_by(|a, b| width(a).total_cmp(&width(b)));

    let is_sheet = blank.found.recording.settings.sheet.is_some();
    let mut measurement = match parts.first().filter(|first| first.clip.timed) {
        Some(first) => blank.with(first.timed.clone()),
        None => blank,
    };
    let found = &mut measurement.found;
    // That each stretch has a phase of its own is no trouble.
    found.set_aside.retain(|span| {
        let starts_a_run = |run: &[crate::timing::Change]| run[0].time == span.to;
        span.reason != Trouble::Restart || !found.observation.changes.chunk_by(|a, b| a.run == b.run).any(starts_a_run)
    });
    let is_main = found.subject().name.is_some();
    found.subjects.extend(parts.iter().skip(usize::from(is_main)).map(|part| part.timed.animation.clone()));
    found.subjects[0].period = period(&parts, art, &index.matches);
    let numbered = (if is_main { 1 } else { 2 }..).zip(&parts);
    let is_used = |part: &TimedClip| part.timed.fit.is_some() && found.subject().period.is_ok();
    found.stretches = numbered.flat_map(|(clip, part)| stretches::by_run(part.seen, clip, is_used(part))).collect();

    let render = measurement.assumptions.render.frame();
    found.notes.extend(pooled(&parts).filter(|_| found.subject().period.is_ok()));
    found.notes.extend(parts.iter().filter(|_| is_sheet).filter_map(TimedClip::speed));
    found.notes.extend(parts.iter().flat_map(|part| part.wrongly_held(render)));
    if found.subject().period.is_ok() {
        let unseen = (0..art.len()).filter(|&nth| !parts.iter().any(|part| std::ptr::eq(part.art, &art[nth])));
        found.unseen_art = unseen.map(|nth| (art[nth].name.clone(), index.matches[nth].clone())).collect();
    }
    found.warnings.extend(art.iter().flat_map(|art| art.warnings.clone()));

    let matched = parts.iter().filter(|part| part.clip.timed).map(|part| (part.name(), part.poses(index)));
    let matched = Vec::from_iter(matched);
    found.pictures = Some(Pictures {
        size: index.size,
        still: index.orientation.show(index.stills[0].to_rgb()),
        poses: matched.iter().take(1).flat_map(|main| &main.1).map(|pose| pose.seen.clone()).collect(),
        other_poses: Vec::new(),
        matched,
        motion: Vec::new(),
    });
    measurement.with_damage(&index.damage)
}

impl<'a> TimedClip<'a> {
    fn new(seen: &'a animations::Animation, role: Role, art: &'a [Art], of: &Measurement) -> Self {
        let (art, clip) = (&art[role.character], &art[role.character].clips[role.clip]);
        let timed = match seen.observation.pairs().count() {
            _ if !clip.timed => TimedAnimation::untimed(NoPeriod::NotTimed),
            holds if holds < FEWEST_HOLDS => TimedAnimation::untimed(NoPeriod::SeenTooBriefly),
            _ => time_animation(seen, Some(&Given::from_clip(art, clip)), of.assumptions),
        };
        let mut part = Self { seen, art, clip, timed };
        (part.timed.animation.name, part.timed.animation.region) = (Some(part.name()), seen.region);
        part
    }

    fn name(&self) -> String {
        format!("{} {}", self.art.name, self.clip.action)
    }

    fn poses(&self, index: &Index) -> Vec<MatchedPose> {
        let holds = self.art.holds(self.clip);
        let matched = pooling::poses(&holds).0.into_iter().zip(&self.seen.thumbnails).map(|(look, seen)| MatchedPose {
            seen: index.orientation.show(seen.to_rgb()),
            art: self.art.drawings[look].image.clone(),
            frame: holds.iter().find(|hold| hold.look == look).map_or(0, |hold| hold.frame),
        });
        matched.collect()
    }

    /// Of a sheet, whose ticks are milliseconds. Where a pose is held wrongly, the loop still has a speed.
    fn speed(&self) -> Option<String> {
        let (animation, holds) = (&self.timed.animation, self.art.holds(self.clip));
        let of_loop = animation.loop_time.filter(|_| animation.pose_holds.len() == holds.len());
        let drawn: f64 = holds.iter().map(|hold| hold.ticks).sum();
        let period = animation
            .period
            .clone()
            .ok()
            .or(of_loop.map(|time| time.scaled(1.0 / drawn)))
            .filter(|period| period.low > 0.0)?;
        let speed = Bounds::new(100.0 / period.high, 100.0 / period.low, 100.0 / period.estimate);
        Some(format!("The {} plays at {}% of the speed that it was drawn at.", self.name(), text::bounds(speed)))
    }

    fn wrongly_held(&self, frame: Millis) -> Vec<String> {
        let (holds, seen) = (self.art.holds(self.clip), &self.timed.animation.pose_holds);
        let is_seen_often = self.seen.observation.pairs().count() >= 3 * holds.len();
        let both = || holds.iter().zip(seen).filter(|_| holds.len() == seen.len() && is_seen_often);
        let period = median(both().map(|(hold, seen)| seen.0 / hold.ticks)).unwrap_or(0.0);
        let wrong = both().filter(|(hold, seen)| (seen.0 - period * hold.ticks).abs() >= WRONGLY_HELD * frame.0);
        let sentence = |(hold, seen): (&crate::timing::art::ArtHold, &Millis)| {
            let (number, name, due) = (hold.frame + 1, self.name(), period * hold.ticks);
            format!(
                "Frame {number} of the {name} is held for {:.0} ms, where the other frames would have it {due:.0} ms.",
                seen.0
            )
        };
        wrong.map(sentence).collect()
    }
}

/// What every clip that keeps time allows.
fn period(parts: &[TimedClip], art: &[Art], matches: &[Option<BestMatch>]) -> Result<Bounds, NoPeriod> {
    let timed = Vec::from_iter(
        parts.iter().filter_map(|part| Some((part.name(), *part.timed.animation.period.as_ref().ok()?))),
    );
    if let Some(&(_, first)) = timed.first() {
        return timed.iter().try_fold(first, |shared, each| shared.meet(each.1)).ok_or(NoPeriod::ClipsDisagree(timed));
    }
    Err(match parts.first().map(|first| (first, first.timed.animation.period.clone())) {
        Some((first, Err(why))) if first.clip.timed => NoPeriod::InClip(first.name(), Box::new(why)),
        Some((first, _)) => {
            let action =
                first.art.clips.iter().find(|clip| clip.timed).map_or(String::new(), |clip| clip.action.clone());
            NoPeriod::NeverPlayed { character: first.art.name.clone(), action }
        }
        None => NoPeriod::ArtNotFound(art.iter().map(|art| art.name.clone()).zip(matches.iter().cloned()).collect()),
    })
}

fn pooled(parts: &[TimedClip]) -> Option<String> {
    let (used, unused): (Vec<&TimedClip>, Vec<&TimedClip>) = parts.iter().partition(|part| part.timed.fit.is_some());
    let counted = |part: &&TimedClip| {
        let stretches = part.seen.observation.changes.last().map_or(0, |last| last.run + 1);
        format!("{stretches} stretch{} of the {}", if stretches == 1 { "" } else { "es" }, part.name())
    };
    let [used, unused] = [used, unused].map(|parts| text::list(&Vec::from_iter(parts.iter().map(counted)), "and"));
    let unused = if unused.is_empty() { unused } else { format!(" Seen and not used: {unused}.") };
    (!used.is_empty()).then(|| format!("The period rests on {used}.{unused}"))
}
