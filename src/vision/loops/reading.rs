//! A track aligned to the poses of a loop, and how far that can be believed.

use super::fold::{FOLDED, Fold};
use super::length::Recurrence;
use super::poses::{self, Pose};
use crate::base::simd::vectorised;
use crate::base::{MOST, mean, median, quantile, share};
use crate::vision::align::{self, JUMP, SMEAR, Turn, Visit};
use crate::vision::signatures::{RANGE, Signatures, distance, distance_up_to};

/// No value costs more than being off by this share of the range of the one that varies most.
const CAP: f32 = 0.4;
/// A picture shows something else if it is this share of the poses' spread from them all, beyond twice the noise.
const FOREIGN: f32 = 0.6;
/// Within its hold a pose's pictures keep to this share of a step. Steady movement, cut up evenly, would give 0.29. With
/// less noise than this, every picture shows plainly what it is.
const HELD_WITHIN: f32 = 0.2;
/// A pose shows in at least this share of the laps, however brief it is.
const RAREST: f32 = 0.2;
/// Laps that differ by this share of what poses do are not the same part of the loop.
const OTHER_LAP: f64 = 0.4;
/// A lap is on time to within this share of the length, or what an encoder smears.
const ON_TIME: f64 = 0.03;

pub struct Reading<'a> {
    pub fold: &'a Fold<'a>,
    pub poses: Vec<Pose>,
    pub runs: Vec<Vec<Turn>>,
    templates: Vec<Vec<u8>>,
    cap: u8,
    /// Squared distances: the usual one between neighbouring poses, and from a picture to the nearest pose.
    step: f32,
    noise: f32,
    path: Vec<Visit>,
    /// Whether each picture is like some pose.
    is_clear: Vec<bool>,
}

/// One visit of a run that goes round, with those of its pictures that are clear.
struct Sight {
    place: usize,
    lap: usize,
    pictures: Vec<usize>,
}

impl<'a> Reading<'a> {
    pub fn new(fold: &'a Fold<'a>, poses: Vec<Pose>) -> Self {
        let mut reading = Self::aligned(fold, poses);
        reading.runs = reading.turns();
        reading
    }

    /// Learns the poses from the alignment, and the alignment from the poses, until both have settled.
    pub fn learnt(fold: &'a Fold<'a>) -> Option<Self> {
        let mut poses = fold.finely();
        poses::merge(&mut poses);
        for are_settled in [false, false, true, false] {
            let reading = Self::aligned(fold, Some(poses).filter(|poses| poses.len() > 1)?);
            poses = vec![Pose::new(fold.signatures.width); reading.poses.len()];
            reading
                .sights()
                .iter()
                .for_each(|sight| poses[sight.place].add(&fold.signatures, sight.lap, &sight.pictures));
            let laps = poses.iter().map(|pose| pose.sights.len()).max().unwrap_or(0).saturating_sub(1) as f32;
            poses.retain(Pose::is_seen_twice);
            poses::merge(&mut poses);
            // A pose can pass between two pictures only if it is brief. One that is not, and is missed, only passed over.
            poses.retain(|pose| {
                pose.sights.len() as f32 > laps * if are_settled && pose.stay() > 1.5 { MOST as f32 } else { RAREST }
            });
        }
        poses::merge(&mut poses);
        poses::remove_blends(&mut poses);
        let mut reading = Self::new(fold, Some(poses).filter(|poses| poses.len() > 1)?);
        // A keyframe that falls in the same pose each time sharpens it at a stroke.
        loop {
            let (steps, places) = (poses::steps(&reading.poses), reading.poses.len());
            let usual = median(steps.iter().map(|&step| step.into())).unwrap_or(0.0) as f32;
            let is_a_keyframe = |&place: &usize| {
                steps[(place + places - 1) % places] < usual / 2.0 && reading.comes_on_keyframes(place)
            };
            let Some(place) = (0..places).find(is_a_keyframe).filter(|_| places > 2) else { return Some(reading) };
            let sharpened = reading.poses.remove(place);
            reading.poses[(place + places - 2) % (places - 1)].take_in(sharpened);
            reading = Self::new(fold, reading.poses);
        }
    }

    fn aligned(fold: &'a Fold<'a>, poses: Vec<Pose>) -> Self {
        let templates: Vec<Vec<u8>> =
            poses.iter().map(|pose| pose.mean().iter().map(|level| level.round() as u8).collect()).collect();
        let (cap, is_free) = ((CAP * RANGE).max(2.0 * fold.least_step()) as u8, &fold.material.is_free);
        let apart = |ahead: usize| {
            let each =
                (0..poses.len()).map(|at| distance(&templates[at], &templates[(at + ahead) % poses.len()], cap).into());
            median(each).unwrap_or(0.0).max(1.0) as f32
        };
        // Fills in each pose's distance from a picture, and returns the least. Those that are `margin` beyond that are only known
        // to be so.
        let (mut nearest, mut spare) = (0, vec![0.0; poses.len()]);
        let mut measure = |picture: usize, margin: f32, distances: &mut [f32]| {
            let (row, first, mut least) = (fold.signatures.row(picture), nearest, f32::MAX);
            vectorised(
                #[inline(always)]
                || {
                    for nth in first..first + poses.len() {
                        let place = if nth < poses.len() { nth } else { nth - poses.len() };
                        distances[place] = distance_up_to(least + margin, row, &templates[place], cap);
                        (least, nearest) =
                            if distances[place] < least { (distances[place], place) } else { (least, nearest) };
                    }
                },
            );
            least
        };
        let noise = median(fold.pictures().map(|picture| measure(picture, 0.0, &mut spare).into()));
        let (step, noise) = (apart(1), noise.unwrap_or(0.0) as f32);
        let foreign = 2.0 * noise + FOREIGN * step.max(apart(poses.len().div_ceil(4)));
        // The briefer a pose, the likelier it is to pass unseen.
        let skips = Vec::from_iter(poses.iter().map(|pose| (pose.stay() - 1.0 + RAREST).min(JUMP / 2.0)));
        let (mut is_clear, weight) = (Vec::new(), if noise < HELD_WITHIN.powi(2) * step { 2.0 } else { 1.0 });
        let path = align::align(0..is_free.len(), &[skips], |picture, _, costs| {
            let least = if is_free[picture] { measure(picture, step, costs) } else { f32::MAX };
            is_clear.push(least <= foreign);
            match least > foreign {
                true => costs.fill(1.0),
                false => costs.iter_mut().for_each(|cost| *cost = weight * ((*cost - least) / step).min(1.0)),
            }
        });
        // A pose that stays for a whole lap has frozen, if it is really there; or else it is only the likest to what is.
        for visit in path.iter().filter(|visit| visit.pictures.len() as f64 > fold.length) {
            for picture in visit.pictures.clone() {
                is_clear[picture] &= distance(fold.signatures.row(picture), &templates[visit.place], cap)
                    <= 2.0 * noise + HELD_WITHIN * step;
            }
        }
        Self { fold, poses, runs: Vec::new(), templates, cap, step, noise, path, is_clear }
    }

    fn distance(&self, picture: usize, place: usize) -> f32 {
        distance(self.fold.signatures.row(picture), &self.templates[place], self.cap)
    }

    pub fn step_out_of(&self, place: usize) -> f32 {
        distance(&self.templates[place], &self.templates[(place + 1) % self.poses.len()], u8::MAX).sqrt()
    }

    pub fn clearest(&self, place: usize) -> usize {
        let visits = self.path.iter().filter(|visit| visit.place == place);
        let pictures =
            visits.flat_map(|visit| visit.pictures.clone()).filter(|&picture| self.fold.material.is_free[picture]);
        pictures.min_by(|&a, &b| self.distance(a, place).total_cmp(&self.distance(b, place))).unwrap_or(0)
    }

    fn sights(&self) -> Vec<Sight> {
        let (places, mut sights, mut step) = (self.poses.len(), Vec::new(), 0usize);
        for run in
            align::runs(&self.path).filter(|run| run.iter().flat_map(|visit| visit.advance).sum::<usize>() >= places)
        {
            step = (step + 1).next_multiple_of(places) + run[0].place;
            for visit in run {
                step += visit.advance.unwrap_or(0);
                let pictures = visit.pictures.clone().filter(|&picture| self.is_clear[picture]).collect();
                sights.push(Sight { place: visit.place, lap: step / places, pictures });
            }
        }
        sights.retain(|sight| !sight.pictures.is_empty());
        // One long stay must not outweigh all the others.
        let mut stays = vec![Vec::new(); places];
        sights.iter().for_each(|sight| stays[sight.place].push(sight.pictures.len() as f64));
        let usual = Vec::from_iter(stays.into_iter().map(|each| median(each).unwrap_or(0.0) as usize));
        sights.iter_mut().for_each(|sight| sight.pictures.truncate(2 * usual[sight.place] + 1));
        sights
    }

    /// The changes of each run that goes right round.
    fn turns(&self) -> Vec<Vec<Turn>> {
        let (places, is_free) = (self.poses.len(), &self.fold.material.is_free);
        let lead = |picture: usize, [old, new]: [usize; 2]| {
            self.is_clear[picture].then(|| self.distance(picture, new) - self.distance(picture, old))
        };
        let mut runs = Vec::new();
        for run in align::runs(&self.path) {
            let is_sound = |visit: &Visit| !is_free[visit.pictures.clone()].contains(&false);
            for turns in
                run.chunk_by(|a, b| is_sound(a) || is_sound(b)).flat_map(|part| align::turns(part, places, lead))
            {
                runs.extend(
                    turns
                        .chunk_by(|a, b| !is_free[a.after..=b.by].contains(&false))
                        .map(|run| without_rests(run, places).to_vec()),
                );
            }
        }
        // What a subject comes from, or turns into, can be liker one pose than another without being any.
        let shows = |picture: usize, step: u64| {
            self.distance(picture, step as usize % places) <= 2.0 * (self.noise + HELD_WITHIN * self.step)
        };
        for run in &mut runs {
            // An encoder may not have finished a pose that the recording ends on.
            run.pop_if(|last| {
                !(shows(last.by, last.step) || self.fold.material.track.stands() && last.by + SMEAR >= is_free.len())
            });
            if run.first().is_some_and(|first| !shows(first.after, first.step + places as u64 - 1)) {
                run.remove(0);
            }
        }
        runs.retain(|run| !run.is_empty() && run[run.len() - 1].step - run[0].step >= places.max(3) as u64);
        runs
    }

    /// A longer lag, if every second, third or fourth lap differs from the rest, as the two halves of a walk do.
    pub fn multiple(&self, varying: &Signatures, recurrence: &Recurrence) -> Option<Recurrence> {
        // An encoder does not treat two laps of a faint loop alike.
        (!self.fold.is_faint()).then_some(())?;
        let (places, sights) = (self.poses.len(), self.sights());
        let follows = |a: &Sight, b: &Sight| {
            b.pictures[0] <= a.pictures[a.pictures.len() - 1] + recurrence.lag / 2 + 1 && b.lap <= a.lap + 1
        };
        let run = sights.chunk_by(follows).max_by_key(|run| run.len())?;
        let apart = |laps: usize, ahead: usize| {
            let mut poses = vec![Pose::new(varying.width); laps * places];
            run.iter().for_each(|sight| {
                poses[sight.lap % laps * places + sight.place].add(varying, sight.lap, &sight.pictures)
            });
            let pairs = (0..poses.len()).map(|at| [&poses[at], &poses[(at + ahead) % poses.len()]]);
            let steps =
                pairs.filter(|pair| pair.iter().all(|pose| pose.is_seen_twice())).map(|[a, b]| a.step_to(b).into());
            quantile(steps, MOST).unwrap_or(0.0)
        };
        let within = apart(1, places.div_ceil(4));
        let laps = (2..=4).find(|&laps| apart(laps, places) > OTHER_LAP * within)?;
        let mut same = run.iter().filter(|sight| sight.place == run[run.len() / 2].place);
        let (first, last) = same.next().zip(same.next_back())?;
        let lag = (last.pictures[0] - first.pictures[0]) * laps / (last.lap - first.lap).max(1);
        (recurrence.span.len() > 2 * lag && lag > recurrence.lag + 1).then(|| Recurrence { lag, ..recurrence.clone() })
    }

    fn is_clean(&self) -> bool {
        self.noise < HELD_WITHIN.powi(2) * self.step
    }

    /// Whether each place is one drawing, with nothing but a blend between it and the next.
    pub fn is_counted(&self) -> bool {
        let places = self.poses.len();
        let (mut offsets, mut mixed, mut held) = (vec![Vec::new(); places], Vec::new(), Vec::new());
        for pair in self.runs.iter().flat_map(|run| run.windows(2)) {
            let place = pair[0].step as usize % places;
            let [before, own, after] =
                [place + places - 1, place, place + 1].map(|place| &self.templates[place % places]);
            let towards = |picture: usize, other: &[u8]| {
                let (row, step) = (self.fold.signatures.row(picture), distance(own, other, u8::MAX).max(1.0));
                0.5 + (distance(row, own, u8::MAX) - distance(row, other, u8::MAX)) / (2.0 * step)
            };
            offsets[place]
                .extend((pair[0].by..=pair[1].after).map(|at| f64::from(towards(at, before).max(towards(at, after)))));
            mixed.push((pair[0].by - pair[0].after - 1) as f64);
            held.push((pair[1].after + 1).saturating_sub(pair[0].by) as f64);
        }
        let spread = median(offsets.into_iter().map(|each| quantile(each, MOST).unwrap_or(0.0)));
        let is_still = spread < Some(HELD_WITHIN.into())
            && mean(mixed).unwrap_or(0.0) <= (MOST * mean(held).unwrap_or(0.0)).max(1.0);
        // What stays for only one picture may be a chance mix of its neighbours. But those are not all equally common.
        let sights = || self.poses.iter().map(|pose| pose.sights.len() as f64);
        let are_even = sights().fold(f64::MAX, f64::min) > MOST * sights().fold(0.0, f64::max)
            && self.noise < HELD_WITHIN * self.step;
        is_still
            && !poses::may_have_blends(&self.poses)
            && (self.is_clean() || are_even || self.poses.iter().all(Pose::lingers))
    }

    /// Whether the count is so sure that no beat could overrule it.
    pub fn is_plain(&self) -> bool {
        self.is_counted() && self.poses.iter().all(|pose| pose.is_steady() && (self.is_clean() || pose.stay() >= 2.0))
    }

    /// Whether three whole laps are about as long as expected; or two, where there is time for no more.
    pub fn keeps_coming_round(&self, slack: f64) -> bool {
        let (Fold { material, length, .. }, places) = (self.fold, self.poses.len() as u64);
        let tolerance = (ON_TIME * length).max(SMEAR as f64).max(slack);
        let steps_on_time = |run: &Vec<Turn>| {
            let is_on_time = |(nth, turn): (usize, &Turn)| {
                let again =
                    run[nth..].iter().take(places as usize + 1).find(|later| later.step == turn.step + places)?;
                let frames =
                    (material.track.stamps[again.at].time - material.track.stamps[turn.at].time) / material.frame;
                Some((frames - length).abs() <= tolerance)
            };
            let repeated = (run[run.len() - 1].step - run[0].step + 1).saturating_sub(places);
            let on_time = share(run.iter().enumerate().filter_map(is_on_time)).unwrap_or(0.0);
            // Something that is played again and again, by hand, is now and then as long as the time before.
            if on_time < MOST && repeated < 3 * places { 0.0 } else { repeated as f64 * on_time }
        };
        // What is played twice, with a rest between, has come round by no clock.
        let rests = self.poses.iter().any(|pose| f64::from(pose.stay()) > MOST * MOST * length) && places > 2;
        // Nor has a string of shorter loops, which uses few drawings again and again.
        let is_strung = 2 * poses::numbered(&self.poses).into_iter().max().map_or(0, |last| u64::from(last) + 1)
            < places
            && places > 8;
        let wanted =
            (if rests || is_strung || material.frames.len() as f64 > 3.5 * length { 2 * places } else { places } - 1)
                as f64;
        self.runs.iter().map(steps_on_time).filter(|&steps| 2.0 * steps >= wanted).sum::<f64>() >= wanted
    }

    fn comes_on_keyframes(&self, place: usize) -> bool {
        let stamps = &self.fold.material.track.stamps;
        let turns = self.runs.iter().flatten().filter(|turn| turn.step as usize % self.poses.len() == place);
        share(turns.map(|turn| stamps[turn.after + 1..=turn.by].iter().any(|stamp| stamp.key))) > Some(0.5)
    }

    /// An encoder makes faint loops of its own: from keyframe to keyframe, and for a while wherever it is settling.
    pub fn is_the_encoder_s(&self) -> bool {
        let playing: usize = self.runs.iter().map(|run| run[run.len() - 1].at - run[0].at).sum();
        let is_brief = 2 * playing < self.is_clear.len() && playing < FOLDED;
        let Fold { material, length, .. } = self.fold;
        let keys = Vec::from_iter(
            material.track.stamps.iter().filter(|stamp| stamp.key).map(|stamp| stamp.time / material.frame),
        );
        // A loop of nearly the keyframes' spacing meets them in one pose for a while, but slips against them.
        let slips = median(keys.windows(2).map(|pair| pair[1] - pair[0])).is_some_and(|spacing| {
            let (short, long) = (spacing.min(*length), spacing.max(*length));
            (long / (long / short).round() - short).abs() > 1.0
        });
        let is_keyed = !slips && (0..self.poses.len()).any(|place| self.comes_on_keyframes(place));
        self.fold.is_faint() && (is_brief || is_keyed)
    }
}

/// The picture before a loop starts, or after it ends, can pass for the pose that is due, and is held for over a lap.
fn without_rests(run: &[Turn], places: usize) -> &[Turn] {
    let lap = median(run.windows(places + 1).map(|lap| (lap[places].at - lap[0].at) as f64)).unwrap_or(f64::MAX);
    let is_a_rest = |&at: &usize| (run[at].at - run[at - 1].at) as f64 > lap;
    let start = (1..run.len().min(places + 1)).rfind(is_a_rest).unwrap_or(0);
    let end = (run.len().saturating_sub(places).max(start + 1)..run.len()).find(is_a_rest).unwrap_or(run.len());
    &run[start..end]
}
