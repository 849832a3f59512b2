//! A recording whose characters were recognised by their art: every clip that is timed has a say in the period.

use super::animation::{TimedAnimation, time_animation};
use super::compare::cycle::rounding;
use super::findings::{Action, MatchedPose, Pictures};
use super::given::Given;
use super::measurement::Measurement;
use super::no_period::NoPeriod;
use super::{once, provisos, stretches, wrongly_held};
use crate::base::{Bounds, Millis, mean, spread, text};
use crate::fit::assumptions::Assumptions;
use crate::timing::Trouble;
use crate::timing::art::{Art, ArtClip, GIF_SLACK};
use crate::vision::art::pooling;
use crate::vision::index::{BestMatch, Index, Kind, Role};
use crate::vision::{Seen, animations};
use std::collections::HashSet;

/// A clip is timed once so many of its holds are seen whole. Fewer could be a chance match.
const FEWEST_HOLDS: usize = 4;
const WHICH_TWIN: &str = "Several of the art's animations show these pictures in this order, each at its own speed. If \
                          they are different tags, choose one with --tag.";

struct TimedClip<'a> {
    seen: &'a animations::Animation,
    art: &'a Art,
    clip: &'a ArtClip,
    timed: TimedAnimation,
    /// Those that it may be, of the clips that show its pictures in its order. Never empty.
    could_be: Vec<&'a ArtClip>,
}

pub fn measure(blank: Measurement, all_seen: &Seen, art: &[Art]) -> Measurement {
    let Seen { index, animations, .. } = all_seen;
    let is_pointed_at = animations.iter().any(|seen| seen.is_chosen);
    let roles =
        animations.iter().filter(|seen| seen.is_chosen == is_pointed_at).filter_map(|seen| Some((seen, seen.role?)));
    let mut parts = Vec::from_iter(roles.map(|(seen, role)| TimedClip::new(seen, role, art, &blank)));
    let width = |part: &TimedClip| part.timed.animation.period.as_ref().map_or(f64::INFINITY, |period| period.width());
    parts.sort_by(|a, b| width(a).total_cmp(&width(b)).then(b.clip.timed.cmp(&a.clip.timed)));

    let settings = &blank.found.recording.settings;
    // Ticks that were given may start at any frame, so no frame can be named by them.
    let has_own_ticks = settings.ticks.is_none();
    let is_in_ms = settings.sheet.is_some() && has_own_ticks;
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
    found.notes.extend(parts.iter().filter(|_| is_in_ms).filter_map(|part| part.speed(index)));
    found.notes.extend(parts.iter().filter(|_| has_own_ticks).flat_map(|part| part.wrongly_held(index, render)));
    found.once = once::measure(all_seen, None, measurement.assumptions.render, art);
    let actions = found.once.actions.iter().filter(|_| has_own_ticks);
    found.notes.extend(actions.filter_map(|action| against_the_file(action, index, art, is_in_ms)));
    let seen = Vec::from_iter(art.iter().filter(|&art| parts.iter().any(|part| std::ptr::eq(part.art, art))));
    let which =
        |art: &&Art| Some(format!("Several sprites are called {}; the one seen is {}.", art.name, art.which.as_ref()?));
    found.notes.extend(seen.iter().filter_map(which).map(|note| text::plain(&note)));
    if found.subject().period.is_ok() {
        let stands_for =
            |one: &Art, other: &Art| std::ptr::eq(one, other) || one.which.is_some() && one.name == other.name;
        let unseen = (0..art.len()).filter(|&nth| !seen.iter().any(|seen| stands_for(seen, &art[nth])));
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
    measurement.advice = parts.first().and_then(|main| {
        main.art.has_gif_delays.then_some(provisos::GIF_ART).or(main.has_several_speeds().then_some(WHICH_TWIN))
    });
    measurement.with_damage(&index.damage)
}

/// How what was played once compares with the ticks that its file gives it.
fn against_the_file(action: &Action, index: &Index, art: &[Art], is_in_ms: bool) -> Option<String> {
    let Kind::Named(Role { character, clip }) = index.cast.plays[action.plays[0]].kind else { return None };
    let (art, clip) = (&art[character], &art[character].clips[clip]);
    let given = Given::from_clip(art, clip);
    let ticks: f64 = given.ticks.iter().sum();
    let period = action.length.over(given.rounded.map_or(Bounds::exactly(ticks), |rounded| rounded.loop_ticks));
    let (name, ticks) = (text::plain(&format!("{} {}", art.name, clip.action)), text::number(ticks, 2));
    (period.low > 0.0).then(|| match is_in_ms {
        true => format!(
            "The {name} was drawn to last {ticks} ms, and plays once at {}% of that speed.",
            text::bounds(Bounds::exactly(100.0).over(period))
        ),
        false => format!(
            "The {name} has {} in its file, and plays once at {} ms a tick.",
            text::ticks(&ticks),
            text::bounds(period)
        ),
    })
}

impl<'a> TimedClip<'a> {
    fn new(seen: &'a animations::Animation, role: Role, art: &'a [Art], of: &Measurement) -> Self {
        let (art, clip) = (&art[role.character], &art[role.character].clips[role.clip]);
        let (timed, could_be) = match seen.observation.pairs().count() {
            _ if !clip.timed => (TimedAnimation::untimed(NoPeriod::NotTimed), vec![clip]),
            holds if holds < FEWEST_HOLDS => (TimedAnimation::untimed(NoPeriod::SeenTooBriefly), vec![clip]),
            _ => time_as_any_twin(seen, art, clip, of.assumptions),
        };
        let mut part = Self { seen, art, clip, timed, could_be };
        (part.timed.animation.name, part.timed.animation.region) = (Some(part.name()), seen.region);
        let flag = if of.found.recording.settings.sheet.is_some() { "--tag" } else { "--action" };
        part.timed.animation.named_by = (!clip.timed).then(|| format!("{flag} {}", text::shell_word(&clip.action)));
        part
    }

    fn name(&self) -> String {
        let mut actions = Vec::from_iter(self.could_be.iter().map(|clip| &clip.action));
        actions.dedup();
        format!("{} {}", self.art.name, text::list(&actions, "or"))
    }

    fn has_several_speeds(&self) -> bool {
        spread(self.could_be.iter().filter_map(|clip| mean(self.art.holds(clip).iter().map(|hold| hold.ticks)))) > 1e-6
    }

    fn poses(&self, index: &Index) -> Vec<MatchedPose> {
        let holds = self.art.holds(self.clip);
        let matched = pooling::poses(&holds).0.into_iter().zip(&self.seen.thumbnails).map(|(look, seen)| MatchedPose {
            seen: index.orientation.show(seen.to_rgb()),
            art: self.art.drawings[look].picture(),
            frame: holds.iter().find(|hold| hold.look == look).map_or(0, |hold| hold.frame),
        });
        matched.collect()
    }

    /// Of a sheet, whose ticks are milliseconds. Where a pose is held wrongly, the loop still has a speed.
    fn speed(&self, index: &Index) -> Option<String> {
        let (animation, given) = (&self.timed.animation, Given::from_clip(self.art, self.clip));
        let is_known = animation.pose_holds.len() == given.ticks.len() && !self.has_several_speeds();
        let drawn = given.rounded.map_or(Bounds::exactly(given.ticks.iter().sum()), |rounded| rounded.loop_ticks);
        let of_loop = animation.loop_time.filter(|_| is_known).map(|time| time.over(drawn));
        let period = animation.period.clone().ok().or(of_loop).filter(|period| period.low > 0.0)?;
        let period =
            provisos::stretched(period, index.doubt.as_ref().and_then(|doubt| doubt.range).unwrap_or([1.0; 2]));
        let speed = Bounds::exactly(100.0).over(period);
        Some(format!("The {} plays at {}% of the speed that it was drawn at.", self.name(), text::bounds(speed)))
    }

    /// `render` is one of the game's frames.
    fn wrongly_held(&self, index: &Index, render: Millis) -> Vec<String> {
        /// A hold this near a whole number of frames may be rounded the same way in every loop.
        const WHOLE: f64 = 0.1;
        let (holds, seen) = (self.art.holds(self.clip), &self.timed.animation.pose_holds);
        let loops = self.seen.observation.pairs().count() / holds.len();
        if loops < 3 || holds.len() != seen.len() || !self.art.twins(self.clip).is_empty() {
            return Vec::new();
        }
        let is_locked = seen.iter().all(|&hold| (hold / render - (hold / render).round()).abs() < WHOLE);
        let lap = Millis(seen.iter().map(|hold| hold.0).sum());
        let sampling = rounding(lap, if is_locked { 1 } else { loops }, index.frame, render);
        let is_gif = index.doubt.as_ref().is_some_and(|doubt| doubt.range.is_some());
        let [less, more] = if is_gif { GIF_SLACK.map(|slack| Millis(slack.abs())) } else { [Millis(0.0); 2] };
        let judged = Vec::from_iter(holds.iter().zip(seen).map(|(hold, &seen)| {
            // A timer that resets rounds up every frame of a hold.
            let resets = render * if is_locked { hold.frames as f64 - 1.0 } else { 0.0 };
            wrongly_held::Hold { ticks: self.art.ticks(hold), seen, slack: [sampling + more, sampling + less + resets] }
        }));
        let sentence = |(at, due): (usize, Millis)| {
            let (number, name, seen, due) = (holds[at].frame + 1, self.name(), seen[at].0, due.0);
            format!(
                "Frame {number} of the {name} is held for {seen:.0} ms, where the other frames would have it {due:.0} ms."
            )
        };
        wrongly_held::find(&judged, render).into_iter().map(sentence).collect()
    }
}

/// Pictures cannot tell `clip` from its twins, so the period covers each of them whose ticks fit. Gives those too.
fn time_as_any_twin<'a>(
    seen: &animations::Animation,
    art: &'a Art,
    clip: &'a ArtClip,
    assumptions: Assumptions,
) -> (TimedAnimation, Vec<&'a ArtClip>) {
    let (mut timed, twins) = (time_as(seen, art, clip, assumptions), art.twins(clip));
    let mut fitting = Vec::from_iter(timed.fit.is_some().then_some(clip));
    for &twin in &twins {
        let other = time_as(seen, art, twin, assumptions);
        let Ok(theirs) = other.animation.period else { continue };
        match &mut timed.animation.period {
            Ok(ours) => *ours = ours.hull(theirs),
            Err(_) => timed = other,
        }
        fitting.push(twin);
    }
    (timed, if fitting.is_empty() { [vec![clip], twins].concat() } else { fitting })
}

fn time_as(seen: &animations::Animation, art: &Art, clip: &ArtClip, assumptions: Assumptions) -> TimedAnimation {
    let given = Given::from_clip(art, clip);
    let mut timed = time_animation(seen, Some(&given), assumptions);
    let (holds, lengths) = (art.holds(clip), &timed.animation.pose_holds);
    // A GIF's delays need not be in the true proportions, so the nearest to the holds that they stand for are tried too.
    if timed.fit.is_none() && art.has_gif_delays && holds.len() == lengths.len() {
        let allowed = Vec::from_iter(holds.iter().map(|hold| art.ticks(hold)));
        let middles: f64 = allowed.iter().map(|ticks| (ticks.low + ticks.high) / 2.0).sum();
        let period = lengths.iter().map(|length| length.0).sum::<f64>() / middles;
        let nearest =
            allowed.iter().zip(lengths).map(|(ticks, length)| (length.0 / period).clamp(ticks.low, ticks.high));
        let scale = given.ticks.iter().sum::<f64>() / nearest.clone().sum::<f64>();
        let ticks = nearest.map(|ticks| ticks * scale).collect();
        timed = time_animation(seen, Some(&Given { ticks, ..given.clone() }), assumptions);
        timed.animation.ticks = Some(given.ticks.clone());
    }
    // Where some poses are never seen, the others can pass for a shorter loop.
    let places = HashSet::<u64>::from_iter(seen.observation.changes.iter().map(|it| it.step % holds.len() as u64));
    if places.len() < holds.len() && timed.animation.pose_holds.len() < holds.len() {
        (timed.animation.loop_time, timed.animation.pose_holds, timed.looped) = (None, Vec::new(), None);
    }
    provisos::allow_for(&given, &mut timed.animation, &mut timed.fit, assumptions.render.frame());
    timed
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
