//! Which subjects are one. A sprite may be found twice at once, as a whole and as a part, or as standing and as
//! followed; and it may be lost and then found again.

use super::index::{Cast, Lap, Motion, Stretch};
use crate::base::{MOST, Millis, Region, share};
use crate::timing::Change;

/// A subject that is lost is known again for this long, where it was heading.
const LONGEST_ABSENCE: Millis = Millis(2500.0);
/// That is taken over this long.
const HEADING: Millis = Millis(1000.0);
/// Two boxes are in one place if they share this much of the smaller.
const TOGETHER: f64 = 0.3;
/// One that goes so many times into the other shows only a part of the subject.
const PART: f64 = 2.5;
/// Stretches within this ratio are about as long.
const AS_LONG: f64 = 1.2;

/// The moment of a turn is known to so many frames.
const TURNING: f64 = 3.0;

impl Cast {
    /// Leaves out stretches that only repeat another, and gives each subject its identity.
    pub fn settle(&mut self, frame: Millis) {
        self.stretches.sort_by(|a, b| a.start().0.total_cmp(&b.start().0));
        let laps = Vec::from_iter(self.stretches.iter().map(|stretch| self.lap(stretch)));
        let mut is_kept = vec![true; laps.len()];
        let mut same = Vec::new();
        for (a, earlier) in self.stretches.iter().enumerate() {
            let later = self.stretches.iter().enumerate().skip(a + 1);
            for (b, later) in later.take_while(|later| later.1.start() < earlier.end() + LONGEST_ABSENCE) {
                let (Some(ours), Some(theirs)) = (laps[a], laps[b]) else { continue };
                if let Some(is_earlier_better) = self.twins([earlier, later], [ours, theirs], frame) {
                    let (better, worse) = if is_earlier_better { (earlier, b) } else { (later, a) };
                    let (start, end) = (self.stretches[worse].start(), self.stretches[worse].end());
                    let shared = end.0.min(better.end().0) - start.0.max(better.start().0);
                    is_kept[worse] &= shared < 0.5 * (end - start).0;
                    // A place that a walker passes through is not the walker.
                    let [a, b] = [earlier, later].map(|stretch| &self.subjects[stretch.subject]);
                    same.extend(
                        (a.travels == b.travels || !a.has_left && !b.has_left)
                            .then_some([earlier.subject, later.subject]),
                    );
                } else if (earlier.clip == later.clip || ours.goes_into(1.0, theirs, frame))
                    && later.start() >= earlier.end()
                    && leads_to(earlier, later)
                {
                    same.push([earlier.subject, later.subject]);
                }
            }
        }
        for pair in same {
            let [kept, gone] = pair.map(|subject| self.subjects[subject].identity);
            let (kept, gone) = (kept.min(gone), kept.max(gone));
            self.subjects
                .iter_mut()
                .filter(|subject| subject.identity == gone)
                .for_each(|subject| subject.identity = kept);
        }
        let mut is_kept = is_kept.into_iter();
        self.stretches.retain(|_| is_kept.next() == Some(true));
        self.stretches = self.stretches.iter().flat_map(|stretch| self.cut_at_turns(stretch, frame)).collect();
        self.stretches.sort_by(|a, b| a.start().0.total_cmp(&b.start().0));
    }

    /// A subject that turns round may start its loop afresh, though it looks much the same both ways.
    fn cut_at_turns(&self, stretch: &Stretch, frame: Millis) -> Vec<Stretch> {
        let turns = &self.subjects[stretch.subject].way.turns;
        let side = |time: Millis| turns.partition_point(|&turn| turn < time);
        let is_clear = |change: &Change| side(change.after - frame * TURNING) == side(change.time + frame * TURNING);
        let clear = Vec::from_iter(
            stretch.changes.iter().copied().zip(stretch.places.iter().copied()).filter(|each| is_clear(&each.0)),
        );
        let parts =
            clear.chunk_by(|a, b| side(a.0.time) == side(b.0.time)).filter(|part| part.len() > 1 || turns.is_empty());
        let part = |part: &[(Change, Region)]| {
            let (changes, places) = part.iter().copied().unzip();
            Stretch { changes, places, facing: [stretch.facing[0], side(part[0].0.time)], ..*stretch }
        };
        parts.map(part).collect()
    }

    pub fn lap(&self, stretch: &Stretch) -> Option<Lap> {
        let clip = &self.clips[stretch.clip];
        Lap::timed(&stretch.changes, clip.poses.len()).filter(|_| clip.motion != Motion::Once)
    }

    /// If two stretches show one thing at one time: whether the first shows it better.
    fn twins(&self, both @ [first, second]: [&Stretch; 2], laps: [Lap; 2], frame: Millis) -> Option<bool> {
        let during = || second.changes.iter().zip(&second.places).filter(|each| each.0.time < first.end());
        let together = share(during().map(|(change, &place)| shared(place, first.place_at(change.time)) > TOGETHER))?;
        let shorter = usize::from(laps[1].time < laps[0].time);
        let times = (laps[1 - shorter].time / laps[shorter].time).round();
        (first.subject != second.subject && together > MOST).then_some(())?;
        // Parts of a sprite can seem to loop as it passes through a tile.
        let holds_the_other = |nth: usize| {
            let (own, other) = (both[nth], both[1 - nth]);
            let is_whole = self.subjects[own.subject].travels && self.clips[own.clip].motion == Motion::Loop;
            is_whole
                && !self.subjects[other.subject].travels
                && 2 * other.places[0].area() < own.places[0].area()
                && other.end() - other.start() < own.end() - own.start()
        };
        if let Some(whole) = (0..2).find(|&nth| holds_the_other(nth)) {
            return Some(whole == 0);
        }
        laps[shorter].goes_into(times, laps[1 - shorter], frame).then_some(())?;

        let [ours, theirs] = both.map(|stretch| stretch.places[0].area() as f64);
        let merit = |nth: usize, area: f64| {
            let (stretch, subject) = (both[nth], &self.subjects[both[nth].subject]);
            let is_counted = self.clips[stretch.clip].motion == Motion::Loop;
            // A corner may rest while the rest changes, so it cannot speak for the whole. What is followed is seen whole.
            let both_stand = !subject.travels && !self.subjects[both[1 - nth].subject].travels;
            let is_a_part = both_stand
                && (PART * area < ours.max(theirs) || times > 1.0 && nth == shorter && area < PART * ours.min(theirs));
            // One that sways about on screen comes round exactly only when its loop and its swaying do together.
            let [brief, long] = [shorter, 1 - shorter].map(|nth| both[nth].end() - both[nth].start());
            let sways = !subject.travels && self.subjects[both[shorter].subject].travels;
            let is_a_multiple = nth != shorter && times > if sways { 1.0 } else { 2.0 } && brief * 2.0 > long;
            let covers = (stretch.end() - stretch.start()).0.log(AS_LONG) as i32;
            (
                !subject.is_doubtful,
                !is_a_part,
                !is_a_multiple,
                is_counted,
                covers,
                stretch.changes.len(),
                !subject.travels,
            )
        };
        Some(merit(0, ours) >= merit(1, theirs))
    }
}

/// The share of the smaller that lies in both.
fn shared(a: Region, b: Region) -> f64 {
    a.overlap(b).map_or(0.0, |both| both.area() as f64 / a.area().min(b.area()) as f64)
}

/// Whether `later` starts about where `earlier` was heading.
fn leads_to(earlier: &Stretch, later: &Stretch) -> bool {
    // Its very last change may be its vanishing.
    let last = earlier.changes.len().saturating_sub(2);
    let first = earlier.changes.partition_point(|change| change.time < earlier.changes[last].time - HEADING);
    let ([since, until], place) = ([first, last].map(|nth| earlier.changes[nth].time), earlier.places[last]);
    let way =
        (place.middle() - earlier.places[first].middle()) * ((later.start() - until).0 / (until - since).0.max(1.0));
    (place.middle() + way).distance(later.places[0].middle())
        < 0.5 * f64::from(place.width.max(place.height)) + TOGETHER * way.length()
}
