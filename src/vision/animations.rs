//! Lays the stretches of each clip end to end, and carries the count of poses across a gap where the clock plainly ran on.

use super::index::{Index, Lap, Motion, Role, Stretch};
use crate::base::{Millis, Region, mean};
use crate::footage::picture::Planar;
use crate::timing::{Change, Observation};

/// No count is carried across a longer gap.
const LONGEST_GAP: Millis = Millis(4000.0);
/// Nor unless the phase after it is known to this share of a loop.
const SURE_WITHIN: f64 = 0.125;

/// Every stretch of one clip that can be timed together.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub motion: Motion,
    pub observation: Observation,
    /// Where it was first seen. `None` for what has no pictures.
    pub region: Option<Region>,
    /// Where it was at each change, if it was followed.
    pub places: Vec<Region>,
    /// One for each `Change::pose`.
    pub thumbnails: Vec<Planar>,
    pub role: Option<Role>,
    /// The identity of the subject that first played it.
    pub subject: usize,
    /// The user pointed at its subject.
    pub is_chosen: bool,
}

/// Those of the subjects that were `chosen` come first, and then the clearest.
pub fn gather(index: &Index, chosen: &[usize]) -> Vec<Animation> {
    let cast = &index.cast;
    let identity = |stretch: &Stretch| cast.subjects[stretch.subject].identity;
    let is_chosen = |stretch: &Stretch| chosen.contains(&identity(stretch));
    let travels = |stretch: &Stretch| cast.subjects[stretch.subject].travels;
    let mut lanes: Vec<Vec<&Stretch>> = Vec::new();
    for stretch in
        cast.stretches.iter().filter(|stretch| is_chosen(stretch) || !cast.subjects[stretch.subject].is_doubtful)
    {
        // The art says that all who play a clip keep one time. Without it, only one who left and came back is taken to.
        let may_follow = |lane: &&mut Vec<&Stretch>| {
            let last = lane[lane.len() - 1];
            let is_free = last.end() < stretch.start() && (identity(last) == identity(stretch) || travels(stretch));
            last.clip == stretch.clip
                && is_chosen(last) == is_chosen(stretch)
                && (is_free || cast.clips[stretch.clip].role.is_some())
        };
        match lanes.iter_mut().filter(may_follow).min_by_key(|lane| identity(lane[lane.len() - 1]) != identity(stretch))
        {
            Some(lane) => lane.push(stretch),
            None => lanes.push(vec![stretch]),
        }
    }
    lanes.sort_by_cached_key(|lane| {
        let (clip, time) =
            (&cast.clips[lane[0].clip], lane.iter().map(|stretch| (stretch.end() - stretch.start()).0).sum::<f64>());
        let clarity = f64::from(clip.contrast) * time * (lane[0].places[0].area() as f64).powf(0.25);
        (!is_chosen(lane[0]), clip.motion == Motion::Once, std::cmp::Reverse(clarity as u64))
    });
    lanes.iter().map(|lane| Animation { is_chosen: is_chosen(lane[0]), ..joined(index, lane) }).collect()
}

fn joined(index: &Index, lane: &[&Stretch]) -> Animation {
    let clip = &index.cast.clips[lane[0].clip];
    let places = clip.poses.len() as u64;
    let mut changes: Vec<Change> = lane[0].changes.clone();
    for pair in lane.windows(2) {
        let (last, next) = (changes[changes.len() - 1], &pair[1].changes);
        let so_far = &changes[changes.partition_point(|change| change.run < last.run)..];
        // A track that was cut to save memory goes straight on, whichever pose its next part takes for the first.
        let at_a_seam = index.cast.seams.iter().any(|seam| (last.time..=next[0].time).contains(seam));
        let mut turns = (0..if at_a_seam { places } else { 1 }).filter(|_| may_run_on(index, pair));
        let carried = turns.find_map(|turn| steps_between(so_far, next, turn, places, index.frame));
        let (steps, run) = match carried {
            _ if clip.motion == Motion::Once => (0, last.run + 1),
            Some(steps) => (steps, last.run),
            None => (
                (last.step / places + 1) as i64 * places as i64 - (next[0].step / places * places) as i64,
                last.run + 1,
            ),
        };
        changes.extend(next.iter().map(|change| Change {
            step: change.step.saturating_add_signed(steps),
            run,
            ..*change
        }));
    }

    // Poses that were learnt are numbered as they first appear. The art's keep their numbers, and its steps their places.
    let first_step = if clip.role.is_some() { places + 1 } else { changes[0].step + places };
    let mut appearing: Vec<u32> = Vec::new();
    for pose in (first_step - 1..).take(places as usize).map(|step| clip.poses[(step % places) as usize]) {
        appearing.extend((!appearing.contains(&pose)).then_some(pose));
    }
    let steps_before = if clip.role.is_some() { changes[0].step / places * places } else { changes[0].step };
    for change in &mut changes {
        let number = appearing
            .iter()
            .take(clip.thumbnails.len())
            .position(|&pose| pose == clip.poses[(change.step % places) as usize]);
        (change.pose, change.step) = (number.map(|number| number as u32), change.step - steps_before);
    }
    let is_followed = lane.iter().any(|stretch| index.cast.subjects[stretch.subject].travels);
    Animation {
        motion: clip.motion,
        observation: Observation { changes },
        region: Some(lane[0].places[0]),
        places: lane.iter().flat_map(|stretch| &stretch.places).copied().filter(|_| is_followed).collect(),
        thumbnails: appearing.iter().map_while(|&pose| clip.thumbnails.get(pose as usize).cloned()).collect(),
        role: clip.role,
        subject: index.cast.subjects[lane[0].subject].identity,
        is_chosen: false,
    }
}

/// Whether one subject may have gone on with its clip, unseen, between two stretches of it.
fn may_run_on(index: &Index, pair: &[&Stretch]) -> bool {
    let (gap, identity) =
        (pair[0].end()..pair[1].start(), |stretch: &Stretch| index.cast.subjects[stretch.subject].identity);
    let plays_between = |other: &Stretch| {
        identity(other) == identity(pair[0]) && other.start() > pair[0].end() && other.end() < pair[1].start()
    };
    // One that turns round may start its loop afresh, and be so nearly on time that it only seems a little fast or slow.
    let has_turned = pair[0].subject == pair[1].subject && pair[0].facing != pair[1].facing;
    identity(pair[0]) == identity(pair[1])
        && (!has_turned || index.cast.seams.iter().any(|seam| gap.contains(seam)))
        && index.cast.clips[pair[0].clip].role.is_none()
        && gap.end - gap.start <= LONGEST_GAP
        && !index.cuts.iter().any(|cut| gap.contains(cut) || *cut == gap.end)
        && !index.damage.iter().any(|&(from, to)| from < gap.end && gap.start < to)
        && !index.cast.stretches.iter().any(plays_between)
}

/// What to add to the steps of `after`, if with its places moved on by `turn` each comes just when `before` would have it.
fn steps_between(before: &[Change], after: &[Change], turn: u64, places: u64, frame: Millis) -> Option<i64> {
    let laps = [before, after].map(|changes| Lap::timed(changes, places as usize));
    let lap = laps.into_iter().flatten().max_by(|a, b| a.count.total_cmp(&b.count))?;
    let twin = |new: &Change| {
        let old = before.iter().rfind(|old| old.step % places == (new.step + turn) % places)?;
        Some((new.middle() - old.middle()) / lap.time + (old.step as f64 - (new.step + turn) as f64) / places as f64)
    };
    let loops = mean(after.iter().take(places as usize).filter_map(twin))?;
    let (last, first) = (before.last()?, after.first()?);
    // A frame for rounding, and what the loop's own uncertain length adds up to across the gap.
    let doubt = frame * (1.0 + ((first.time - last.time) / lap.time + 1.0) / lap.count);
    let is_on_time = lap.time * (loops - loops.round()).abs() <= doubt && doubt < lap.time * SURE_WITHIN;
    let steps = loops.round() as i64 * places as i64 + turn as i64;
    (is_on_time && first.step.saturating_add_signed(steps) > last.step).then_some(steps)
}
