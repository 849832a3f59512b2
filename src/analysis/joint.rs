//! What several recordings say together. They keep their own phases and share the period.

use super::findings::{AlsoFits, Narrowing, RecordingFindings};
use super::measurement::Measurement;
use super::no_period::NoPeriod;
use crate::base::Bounds;
use crate::fit::infer::common_tick;
use std::cmp::Ordering;
use std::collections::BTreeSet;

pub struct Joint {
    pub period: Result<Bounds, NoPeriod>,
    pub also_fits: Vec<AlsoFits>,
    /// No recording has its ticks, so the period is only the largest tick that fits.
    pub inferred: bool,
    pub narrowing: Vec<Narrowing>,
    /// The recordings that the period rests on, each with the count of evidence before it.
    pub members: Vec<(usize, usize)>,
    /// For inferred ticks, how many of the common tick each member's own largest tick is.
    pub multiples: Vec<u32>,
}

impl Joint {
    pub fn why_unused(&self, each: &Measurement) -> Option<NoPeriod> {
        period_of(each).err().or((each.found.subject().inferred != self.inferred).then_some(NoPeriod::NoTicks))
    }
}

pub fn join(all: &[Measurement]) -> Joint {
    // A recording in which nothing was found has no say in this.
    let is_blank = |found: &RecordingFindings| {
        found.frames.is_some()
            && found.subject().region.is_none()
            && found.recording.settings.act.is_empty()
            && found.recording.settings.sheet.is_none()
    };
    let inferred = all.iter().all(|each| each.found.subject().inferred || is_blank(&each.found));
    let has_say = |each: &Measurement| period_of(each).ok().filter(|_| each.found.subject().inferred == inferred);
    let (members, periods): (Vec<usize>, Vec<Bounds>) =
        all.iter().enumerate().filter_map(|(at, each)| Some((at, has_say(each)?))).unzip();
    let name = |member: usize| &all[members[member]].found.recording.name;

    let mut multiples = vec![1; members.len()];
    let period = if periods.is_empty() {
        let why = |each: &Measurement| {
            let why = period_of(each).err()?;
            Some(if all.len() == 1 {
                why
            } else {
                NoPeriod::InRecording(each.found.recording.name.clone(), Box::new(why))
            })
        };
        Err(all.iter().find_map(why).unwrap_or(NoPeriod::NoCommonTick))
    } else if inferred && periods.len() > 1 {
        match common_tick(&periods) {
            Some((tick, found)) => {
                multiples = found;
                Ok(tick)
            }
            None => Err(NoPeriod::NoCommonTick),
        }
    } else {
        shared(&periods).map_err(|apart| NoPeriod::RecordingsDisagree(apart.map(|at| (name(at).clone(), periods[at]))))
    };

    let (mut narrowing, mut before, mut so_far) = (Vec::new(), vec![0], None::<Bounds>);
    for (&member, &multiple) in members.iter().zip(&multiples) {
        let counted = |counted: &crate::fit::counts::Counted| (1..).zip(counted.narrowing()).collect();
        let path: Vec<(usize, Bounds)> = all[member]
            .fit
            .as_ref()
            .map(|fit| fit.narrowing())
            .or(all[member].counted.as_ref().map(counted))
            .unwrap_or_default();
        let start = before[before.len() - 1];
        before.push(start + path.last().map_or(0, |last| last.0));
        for (count, own) in path {
            let own = own.scaled(1.0 / f64::from(multiple));
            let Some(survivors) = so_far.map_or(Some(own), |so_far| so_far.meet(own)) else { break };
            let survivors = period.as_ref().map_or(survivors, |&period| period.hull(survivors));
            so_far = Some(survivors);
            narrowing.push(Narrowing { evidence: start + count, recording: member, survivors });
        }
    }
    let timed = Vec::from_iter(members.iter().map(|&at| &all[at]));
    let also_fits = period.iter().filter(|_| !inferred).flat_map(|&period| also_fits(period, &timed)).collect();
    Joint { period, also_fits, inferred, narrowing, members: members.into_iter().zip(before).collect(), multiples }
}

/// For each other display, what every recording would allow on it below `period`.
fn also_fits(period: Bounds, all: &[&Measurement]) -> Vec<AlsoFits> {
    let subjects = all.iter().flat_map(|each| each.subjects());
    let rates = BTreeSet::from_iter(subjects.flat_map(|each| each.other_displays()).map(|display| display.fps));
    let island = |render_fps: u32| {
        let shortest = |each: &&Measurement| {
            let own = each.subjects().filter_map(|subject| subject.period_on(|fps| fps == render_fps));
            own.map(|period| period.low).fold(f64::MAX, f64::min)
        };
        let low = all.iter().map(shortest).fold(0.0, f64::max);
        (low < period.low).then(|| AlsoFits { period_ms: Bounds::new(low, period.low, period.low), render_fps })
    };
    rates.into_iter().filter_map(island).collect()
}

/// What one recording leaves. Ticks that were given may belong to any animation in it that nobody ruled out.
pub fn period_of(each: &Measurement) -> Result<Bounds, NoPeriod> {
    let (animation, own) = (&each.found.subject(), each.found.subject().period.clone()?);
    match animation.whereabouts() {
        _ if animation.inferred => Ok(own),
        Some(place) if each.found.glimpsed => Err(NoPeriod::Glimpsed(place)),
        _ => Ok(each.rivals.iter().flat_map(|rival| rival.found.subject().period.clone()).fold(own, Bounds::hull)),
    }
}

/// What all of `periods` allow, with the narrowest one's estimate; or else the two that lie furthest apart.
fn shared(periods: &[Bounds]) -> Result<Bounds, [usize; 2]> {
    let least = |key: fn(Bounds) -> [f64; 2]| {
        let order = |&a: &usize, &b: &usize| key(periods[a]).partial_cmp(&key(periods[b])).unwrap_or(Ordering::Equal);
        (0..periods.len()).min_by(order).unwrap_or(0)
    };
    let (lowest, highest) = (least(|period| [period.high, 0.0]), least(|period| [-period.low, 0.0]));
    let narrowest = least(|period| [period.width(), period.estimate]);
    let (low, high) = (periods[highest].low, periods[lowest].high);
    if low <= high { Ok(Bounds::new(low, high, periods[narrowest].estimate)) } else { Err([lowest, highest]) }
}
