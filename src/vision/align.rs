//! The one alignment search: which place of which clip each picture shows, and so when the poses change.
//!
//! The clips may be a game's own art, or poses that were learnt from the track. No time is looked at, so no clock is
//! favoured. Costs count pictures that plainly show something else.

use crate::base::quantile;
use std::ops::Range;

/// For a picture that is put down to no clip at all.
const UNEXPLAINED: f32 = 0.6;
const NEXT_PLACE: f32 = 0.1;
/// For leaving a clip, or coming into one anywhere. To pass over a pose that is held costs half as much.
pub const JUMP: f32 = 3.0;
/// A picture shows a pose unmixed if it lies this share of the way to it from half-way between two.
const UNMIXED: f32 = 0.5;
/// A change counts if its two poses are at least this share as distinct as they usually are. Otherwise it is covered.
const UNCOVERED: f32 = 0.35;
/// Nor if more than one in so many of its pictures lie on the wrong side of it.
const ASTRAY: usize = 8;
/// An encoder can smear a change over this many pictures.
pub const SMEAR: usize = 3;

/// A loop to align to: for each of its places, what it costs to pass over it unseen.
pub type Clip = Vec<f32>;

/// Neighbouring pictures at one place of one clip.
#[derive(Clone, Debug)]
pub struct Visit {
    pub pictures: Range<usize>,
    pub clip: usize,
    pub place: usize,
    /// How many places it is on from the visit before. `None` where the path jumped to it.
    pub advance: Option<usize>,
}

/// A change of pose, by the numbers of pictures.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// The last to show only the old pose.
    pub after: usize,
    /// The first that is nearer to the new.
    pub at: usize,
    /// The first to show only the new.
    pub by: usize,
    /// Counts on from loop to loop: the remainder is the new pose's place.
    pub step: u64,
}

/// One step of Viterbi's method within a clip: the cheapest way to each place from `costs`, and how far it advances.
pub fn advanced(costs: &[f32], clip: &[f32], ways: &mut Vec<(f32, u16)>) {
    ways.clear();
    ways.extend(costs.iter().map(|&cost| (cost, 0)));
    let mut moving = (f32::INFINITY, 0);
    // Twice round, since a way may pass over the clip's end.
    for _ in 0..2 {
        for from in 0..clip.len() {
            let (stepping, passing) = (costs[from] + NEXT_PLACE, moving.0 + clip[from]);
            let may_pass = 2 * usize::from(moving.1) < clip.len();
            moving = if passing < stepping && may_pass { (passing, moving.1 + 1) } else { (stepping, 1) };
            let way = &mut ways[if from + 1 == clip.len() { 0 } else { from + 1 }];
            *way = if moving.0 < way.0 { moving } else { *way };
        }
    }
}

/// The likeliest path through `clips`. `costs` fills in, for a picture and a clip, a cost from 0 to 1 at each place.
pub fn align(pictures: Range<usize>, clips: &[Clip], mut costs: impl FnMut(usize, usize, &mut [f32])) -> Vec<Visit> {
    const JUMPED: u16 = u16::MAX;
    let places = |(clip, places): (usize, &Clip)| (0..places.len()).map(move |place| (clip, place));
    let states = Vec::from_iter(clips.iter().enumerate().flat_map(places));
    let cheapest = |totals: &[f32]| (0..totals.len()).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
    // The last state is that of no clip.
    let mut totals = vec![0.0; states.len() + 1];
    let (mut next, mut ways) = (totals.clone(), Vec::new());
    let (mut advances, mut leaders) = (Vec::with_capacity(totals.len() * pictures.len()), Vec::new());
    for picture in pictures.clone() {
        let (leader, mut first) = (cheapest(&totals), 0);
        let least = totals[leader];
        // Adds the way there to a state's own cost.
        let take = |(own, way): (&mut f32, &(f32, u16))| {
            let (total, advance) = if way.0 <= least + JUMP { *way } else { (least + JUMP, JUMPED) };
            *own += total - least;
            advance
        };
        for (number, clip) in clips.iter().enumerate() {
            let own = first..first + clip.len();
            advanced(&totals[own.clone()], clip, &mut ways);
            costs(picture, number, &mut next[own.clone()]);
            advances.extend(next[own].iter_mut().zip(&ways).map(take));
            first += clip.len();
        }
        next[first] = UNEXPLAINED;
        advances.push(take((&mut next[first], &(totals[first], 0))));
        std::mem::swap(&mut totals, &mut next);
        leaders.push(leader);
    }

    let (mut state, mut end, mut path) = (cheapest(&totals), pictures.end, Vec::new());
    for (nth, picture) in pictures.enumerate().rev() {
        let advance = if nth == 0 { JUMPED } else { advances[nth * totals.len() + state] };
        if advance == 0 {
            continue;
        }
        let advance = (advance != JUMPED).then_some(usize::from(advance));
        let here = states.get(state).copied();
        path.extend(here.map(|(clip, place)| Visit { pictures: picture..end, clip, place, advance }));
        state = match here.zip(advance) {
            Some(((clip, place), advance)) => state - place + (place + clips[clip].len() - advance) % clips[clip].len(),
            None => leaders[nth],
        };
        end = picture;
    }
    path.reverse();
    path
}

/// The visits of each clip that was played without a break.
pub fn runs(path: &[Visit]) -> impl Iterator<Item = &[Visit]> {
    path.chunk_by(|_, next| next.advance.is_some())
}

/// The changes that are clear in a run of a clip of so many `places`, cut wherever a whole loop could be lost.
///
/// `lead` says by how much a picture is more like one place than another, or is `None` where the subject is hidden.
pub fn turns(run: &[Visit], places: usize, lead: impl Fn(usize, [usize; 2]) -> Option<f32>) -> Vec<Vec<Turn>> {
    let (mut step, mut seen) = (run.first().map_or(0, |first| first.place), Vec::new());
    for pair in run.windows(2) {
        step += pair[1].advance.unwrap_or(1);
        seen.extend(turn(pair, step as u64, |picture| lead(picture, [pair[0].place, pair[1].place])));
    }
    let mut contrasts = vec![Vec::new(); places];
    seen.iter().for_each(|(turn, contrast)| contrasts[turn.step as usize % places].push(f64::from(*contrast)));
    let usual = Vec::from_iter(contrasts.into_iter().map(|each| quantile(each, 0.5).unwrap_or(0.0) as f32));
    seen.retain(|(turn, contrast)| *contrast >= UNCOVERED * usual[turn.step as usize % places]);

    let clear = Vec::from_iter(seen.iter().map(|each| each.0));
    let length = run.last().map_or(0, |last| last.pictures.end - run[0].pictures.start);
    let half_a_loop = length * places / (2 * (step + 1 - run.first().map_or(0, |first| first.place)));
    let counts_on = |a: &Turn, b: &Turn| {
        let hidden = (a.by..b.by).filter(|&picture| lead(picture, [0, 0]).is_none()).count();
        b.step - a.step <= places.div_ceil(2) as u64 && a.at <= b.after && hidden <= half_a_loop
    };
    clear.chunk_by(counts_on).map(<[Turn]>::to_vec).collect()
}

/// The change between two visits, from their two poses alone, and how far apart those are there.
fn turn(pair: &[Visit], step: u64, lead: impl Fn(usize) -> Option<f32>) -> Option<(Turn, f32)> {
    let usual = |visit: &Visit, sign: f32| {
        let leads = visit.pictures.clone().filter_map(&lead).map(|lead| f64::from(sign * lead));
        quantile(leads, 0.5).filter(|&lead| lead > 0.0).map(|lead| sign * lead as f32)
    };
    let (high, low) = (usual(&pair[0], 1.0)?, usual(&pair[1], -1.0)?);
    // 1 for the old pose, and -1 for the new.
    let side =
        |picture: usize| lead(picture).map_or(0.0, |lead| ((2.0 * lead - high - low) / (high - low)).clamp(-1.0, 1.0));
    let both = pair[0].pictures.start..pair[1].pictures.end;
    let (mut sum, mut most) = (0.0, (0.0, both.start));
    for picture in both.clone() {
        sum += side(picture);
        most = if sum >= most.0 { (sum, picture + 1) } else { most };
    }
    let at = most.1;
    let after = (both.start..at).rfind(|&picture| side(picture) > UNMIXED)?;
    let by = (at..both.end).find(|&picture| side(picture) < -UNMIXED)?;
    let astray = both.clone().filter(|&picture| (side(picture) < 0.0) != (picture >= at) && side(picture) != 0.0);
    (astray.count() * ASTRAY <= both.len()).then_some((Turn { after, at, by, step }, high - low))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is a picture that shows that place of a loop of four. Anything else shows no place.
    fn read(pictures: &str) -> Vec<Vec<(usize, u64)>> {
        let cost = |picture: usize, place: usize| f32::from(pictures.as_bytes()[picture] != b'a' + place as u8);
        let path = align(0..pictures.len(), &[vec![1.0; 4]], |picture, _, costs| {
            costs.copy_from_slice(&[0, 1, 2, 3].map(|place| cost(picture, place)))
        });
        let lead = |picture: usize, [old, new]: [usize; 2]| {
            (pictures.as_bytes()[picture] != b'.').then(|| cost(picture, new) - cost(picture, old))
        };
        let runs = runs(&path).flat_map(|run| turns(run, 4, lead));
        runs.map(|run| run.iter().map(|turn| (turn.at, turn.step)).collect()).collect()
    }

    #[test]
    fn steps_count_on_from_loop_to_loop_and_over_a_pose_that_is_not_seen() {
        assert_eq!(read("cccdddaaacccddd"), [[(3, 3), (6, 4), (9, 6), (12, 7)]]);
    }

    #[test]
    fn one_stray_picture_is_no_change() {
        assert_eq!(read("aaaaaacaaabbbbbbbbcccccc"), [[(10, 1), (18, 2)]]);
    }

    #[test]
    fn a_pose_out_of_turn_or_a_long_absence_ends_the_count() {
        let places = |run: &Vec<(usize, u64)>| Vec::from_iter(run.iter().map(|&(at, step)| (at, step % 4)));
        assert_eq!(
            Vec::from_iter(read("aaaabbbbccccbbbbccccdddd").iter().map(places)),
            [[(4, 1), (8, 2)], [(16, 2), (20, 3)]]
        );
        assert_eq!(read("aaabbbccc........................dddaaabbb").len(), 2);
    }
}
