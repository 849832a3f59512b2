//! What one recording shows.

use super::animation::{TimedAnimation, time_animation};
use super::findings::{Animation, RecordingFindings};
use super::given::Given;
use super::no_period::NoPeriod;
use super::warnings;
use crate::base::{Bounds, Millis, Rate, share, text, values};
use crate::fit::assumptions::Assumptions;
use crate::fit::counts::Counted;
use crate::fit::infer::Loop;
use crate::fit::period::Fit;
use crate::fit::timer::OtherDisplay;
use crate::job::recording::Recording;
use crate::timing::{Change, Hold, Observation, SetAside, Trouble};
use crate::vision::index::Index;
use crate::vision::{Absence, animations};

/// A recording's findings, with what claims are held against.
#[derive(Clone)]
pub struct Measurement {
    pub found: RecordingFindings,
    pub assumptions: Assumptions,
    pub counted: Option<Counted>,
    pub fit: Option<Fit>,
    pub looped: Option<Loop>,
    /// The times of the first and last picture, where they are known.
    pub extent: Option<(Millis, Millis)>,
    /// Where nobody chose the subject: the same recording, with each other animation for its subject.
    pub rivals: Vec<Measurement>,
    /// What would narrow the period, where the files leave it wide and a longer recording would not.
    pub advice: Option<&'static str>,
}

impl Measurement {
    pub fn blank(recording: &Recording, hash: String) -> Self {
        let settings = &recording.settings;
        let animation =
            Animation::untimed(NoPeriod::Absent { why: Absence::Still, is_pointed_at: false, near: Vec::new() });
        let found = RecordingFindings {
            recording: recording.clone(),
            hash,
            frames: None,
            frame: Rate::SIXTY.frame(),
            subjects: vec![animation],
            glimpsed: false,
            times: Default::default(),
            overview: None,
            once: Default::default(),
            travel: Default::default(),
            unmeasured: None,
            unused: None,
            unseen_art: Vec::new(),
            updates: None,
            doubt: None,
            stretches: Vec::new(),
            observation: Observation::default(),
            holds: Vec::new(),
            render: settings.render_fps.unwrap_or(Rate::SIXTY),
            band: None,
            set_aside: Vec::new(),
            pictures: None,
            sprite_frames: Vec::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
        };
        let assumptions = Assumptions::new(settings.render_fps, settings.timer.unwrap_or_default(), settings.steady);
        Self {
            found,
            assumptions,
            counted: None,
            fit: None,
            looped: None,
            extent: None,
            rivals: Vec::new(),
            advice: None,
        }
    }

    /// This, and then its rivals.
    pub fn subjects(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.rivals)
    }

    pub fn other_displays(&self) -> impl Iterator<Item = OtherDisplay> {
        self.fit.iter().flat_map(|fit| fit.other_displays.iter().copied())
    }

    /// Its subject's periods, if the game may also be drawing to each other display whose rate `counts`.
    pub fn period_on(&self, counts: impl Fn(u32) -> bool) -> Option<Bounds> {
        let others = self.other_displays().filter(|display| counts(display.fps));
        let own = *self.found.subject().period.as_ref().ok()?;
        Some(others.fold(own, |period, display| period.hull(Bounds::exactly(display.shortest))))
    }

    /// The capture rate, as near as a usual one comes.
    pub fn rate(&self) -> Rate {
        let fps = 1000.0 / self.found.frame.0;
        let usual = if (fps / fps.round() - 1.0).abs() < 0.0005 { fps.round() } else { (fps * 100.0).round() / 100.0 };
        values::rate_near(usual).unwrap_or(Rate::SIXTY)
    }

    pub fn with_counts(mut self, holds: Vec<Hold>) -> Self {
        let counted = Counted::new(holds, self.found.recording.settings.render_fps);
        if counted.out_of_step {
            self.found.warnings.push(
                "Counts of the same hold differ by more than one of the game's frames, so it did not draw in step with the recorder; \
                 each count is allowed a frame more either way, and any one may be a slip."
                    .into(),
            );
        }
        self.found.subjects[0].period = counted.period().map_err(NoPeriod::Miscount);
        self.found.frame = counted.holds.first().map_or(self.found.frame, |hold| hold.rate.frame());
        self.found.holds.clone_from(&counted.holds);
        Self { counted: Some(counted), ..self }
    }

    pub fn with_events(mut self, mut observation: Observation, given: Option<&Given>) -> Self {
        let (from, to) = (self.found.recording.settings.from, self.found.recording.settings.to);
        observation
            .changes
            .retain(|change| from.is_none_or(|from| change.after >= from) && to.is_none_or(|to| change.time <= to));
        if let Some(first) = observation.changes.first().map(|change| change.step) {
            observation.changes.iter_mut().for_each(|change| change.step -= first);
        }
        self.found.frame = observation.frame();
        let measured =
            time_animation(&animations::Animation { observation, ..Default::default() }, given, self.assumptions);
        self.with(measured)
    }

    /// What is true of a recording whichever animation is meant.
    pub fn with_footage(mut self, index: &Index) -> Self {
        (self.found.frames, self.found.frame, self.extent) =
            (Some(index.times.len() as u64), index.frame, Some(index.extent));
        self.found.warnings =
            index.warnings.iter().chain(index.doubt.as_ref().map(|doubt| &doubt.why)).cloned().collect();
        self.found.times = index.times.clone().into();
        self.found.doubt.clone_from(&index.doubt);
        self
    }

    pub fn with(mut self, measured: TimedAnimation) -> Self {
        let observation = measured.observation;
        let fit = measured.fit.as_ref().or(measured.looped.as_ref().map(|looped| &looped.fit));
        if let Some(fit) = fit {
            (self.found.band, self.found.set_aside) = (Some(fit.band()), fit.set_aside(&observation));
            self.found.warnings.extend(warnings::about_fit(fit, self.assumptions));
        }
        if let Some(fit) = measured.fit.as_ref().filter(|_| !measured.is_by_length) {
            self.found.holds = fit.holds(&observation, self.rate());
        }
        let brief = |(start, end): (&Change, &Change)| {
            end.step > start.step + 1 && end.after - start.time < self.found.frame * 6.0
        };
        if share(observation.pairs().map(brief)) > Some(0.1) {
            self.found.warnings.push("Some poses pass between two pictures. They are counted from the order of the others; a higher frame rate would show them.".into());
        }
        (self.found.subjects[0], self.found.observation) = (measured.animation, observation);
        Self { fit: measured.fit, looped: measured.looped, ..self }
    }

    pub fn with_damage(mut self, spans: &[(Millis, Millis)]) -> Self {
        const NAMED: usize = 5;
        if spans.is_empty() {
            return self;
        }
        let mut named: Vec<String> = spans
            .iter()
            .take(NAMED)
            .map(|&(from, to)| format!("from {} to {}", text::seconds(from), text::seconds(to)))
            .collect();
        named.extend((spans.len() > NAMED).then(|| format!("in {} more", text::count(spans.len() - NAMED, "place"))));
        self.found
            .warnings
            .push(format!("The file is damaged {}; no evidence was taken there.", text::list(&named, "and")));
        // The new phase after a damaged span is no restart of the animation's.
        let set_aside = &mut self.found.set_aside;
        set_aside.retain(|span| {
            (span.reason != Trouble::Restart && span.lost().is_none())
                || !spans.iter().any(|&(from, to)| from <= span.to && span.from <= to)
        });
        set_aside.extend(spans.iter().map(|&(from, to)| SetAside { reason: Trouble::Damage, from, to }));
        set_aside.sort_by(|a, b| a.from.0.total_cmp(&b.from.0));
        self
    }
}
