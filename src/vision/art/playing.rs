//! Reads from a character's glances which clip it plays when, as the likeliest path through the clips' holds.
//!
//! No time is looked at, so no clock is favoured. Costs count pictures that plainly show something else.

use super::trace::ArtGlance;
use crate::base::{median, quantile};
use crate::timing::art::{Art, ArtHold};
use std::ops::Range;

/// A look whose gain is this share below the best is plainly not the one shown.
const PLAINLY: f32 = 0.03;
/// For a picture that is put down to no clip at all.
const UNEXPLAINED: f32 = 0.6;
const NEXT_HOLD: f32 = 0.1;
/// A brief hold can pass between two pictures.
const SKIPPED_HOLD: f32 = 1.5;
const NEW_CLIP: f32 = 3.0;
/// Another clip is ruled out once it would cost this much more.
const RULED_OUT: f32 = 2.0;
/// A picture shows a look for certain if it lies this share of the way from half-way between two to that look.
const CERTAIN: f32 = 0.3;
/// A change counts if the two looks are at least this share as distinct as they usually are. Otherwise it is covered.
const UNCOVERED: f32 = 0.35;

/// One clip, played without a break.
pub struct Played {
    pub clip: usize,
    pub turns: Vec<Turn>,
}

/// A change of hold, between two glances.
#[derive(Clone, Copy)]
pub struct Turn {
    pub after: usize,
    pub by: usize,
    /// Counts on from loop to loop: the remainder is the new hold's place in the clip.
    pub step: u64,
}

/// Neighbouring glances that show one hold.
struct Shown {
    glances: Range<usize>,
    clip: usize,
    hold: usize,
}

struct Script<'a> {
    art: &'a Art,
    holds: &'a [Vec<ArtHold>],
    glances: &'a [ArtGlance],
}

/// `holds` are those of each of the art's clips.
pub fn read(art: &Art, holds: &[Vec<ArtHold>], glances: &[ArtGlance]) -> Vec<Played> {
    let script = Script { art, holds, glances };
    let path = script.likeliest_path();
    let follows =
        |a: &Shown, b: &Shown| a.clip == b.clip && a.glances.end == b.glances.start && script.advance(a, b).is_some();
    let runs = path.chunk_by(follows).map(|run| match art.clips[run[0].clip].timed {
        true => script.timed(script.beyond_doubt(run)),
        false => vec![Played { clip: run[0].clip, turns: script.turns(run).collect() }],
    });
    // One hold is evidence of the clock, but a few pictures of some other clip are as likely a muddle.
    runs.flatten().filter(|played| played.turns.len() > if art.clips[played.clip].timed { 1 } else { 3 }).collect()
}

impl ArtGlance {
    /// A look that was not tried closely did worse than any that was.
    fn gain(&self, look: usize) -> f32 {
        let tried = self.gains.iter().find(|each| each.0 == look).map(|each| each.1);
        tried.unwrap_or_else(|| self.gains.last().map_or(0.0, |worst| worst.1 - PLAINLY * self.gains[0].1.abs()))
    }

    fn cost(&self, look: usize, travels: Option<bool>) -> f32 {
        match self.gains.first() {
            Some(&(_, best)) if best > 0.0 && travels.is_none_or(|travels| travels == self.travels) => {
                ((best - self.gain(look)) / (PLAINLY * best)).min(1.0)
            }
            _ => 1.0,
        }
    }
}

impl Script<'_> {
    fn cost(&self, glance: usize, clip: usize, hold: usize) -> f32 {
        self.glances[glance].cost(self.holds[clip][hold].look, self.art.clips[clip].travels)
    }

    /// How many holds on `to` is, if it can follow `from`.
    fn advance(&self, from: &Shown, to: &Shown) -> Option<usize> {
        let length = self.holds[from.clip].len();
        Some((to.hold + length - from.hold) % length).filter(|&holds| holds == 1 || holds == 2 && length > 3)
    }

    /// One step of Viterbi's method within a clip. `back` is 1 to go on in time, or the length less 1 to go back.
    fn cheapest_way(costs: &[f32], hold: usize, back: usize) -> (f32, u8) {
        let from = |holds: usize| costs[(hold + holds * (costs.len() - back)) % costs.len()];
        let skipped = if costs.len() > 3 { from(2) + SKIPPED_HOLD } else { f32::MAX };
        [(from(1) + NEXT_HOLD, 1), (skipped, 2)]
            .into_iter()
            .fold((from(0), 0), |best, way| if way.0 < best.0 { way } else { best })
    }

    fn likeliest_path(&self) -> Vec<Shown> {
        const FROM_THE_BEST: u8 = 3;
        let states = Vec::from_iter(
            self.holds.iter().enumerate().flat_map(|(clip, holds)| (0..holds.len()).map(move |hold| (clip, hold))),
        );
        // The last state is that of no clip.
        let (mut costs, nothing) = (vec![0.0; states.len() + 1], states.len());
        let (mut ways, mut leaders) = (Vec::new(), Vec::new());
        let leader = |costs: &[f32]| (0..costs.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
        for glance in 0..self.glances.len() {
            let best = leader(&costs);
            let least = costs[best];
            let ways_here = (0..=nothing).map(|state| {
                let (way, own) = match states.get(state) {
                    Some(&(clip, hold)) => {
                        let of_clip = &costs[state - hold..][..self.holds[clip].len()];
                        (Self::cheapest_way(of_clip, hold, 1), self.cost(glance, clip, hold))
                    }
                    None => ((costs[nothing], 0), UNEXPLAINED),
                };
                let (cost, way) = if way.0 <= least + NEW_CLIP { way } else { (least + NEW_CLIP, FROM_THE_BEST) };
                (cost - least + own, way)
            });
            let (next, came): (Vec<f32>, Vec<u8>) = ways_here.unzip();
            costs = next;
            ways.push(came);
            leaders.push(best);
        }
        let (mut state, mut path) = (leader(&costs), Vec::<Shown>::new());
        for glance in (0..self.glances.len()).rev() {
            let here = states.get(state).copied();
            match (here, path.last_mut()) {
                (Some(here), Some(later)) if (later.clip, later.hold) == here && later.glances.start == glance + 1 => {
                    later.glances.start = glance
                }
                _ => path.extend(here.map(|(clip, hold)| Shown { glances: glance..glance + 1, clip, hold })),
            }
            state = match (ways[glance][state], here) {
                (FROM_THE_BEST, _) => leaders[glance],
                (holds, Some((clip, hold))) => {
                    state - hold + (hold + 2 * self.holds[clip].len() - usize::from(holds)) % self.holds[clip].len()
                }
                (_, None) => state,
            };
        }
        path.reverse();
        path
    }

    /// Clips share pictures, so the ends of a run may belong to one that is not timed. This leaves those off.
    fn beyond_doubt<'a>(&self, run: &'a [Shown]) -> &'a [Shown] {
        let own =
            || run.iter().enumerate().flat_map(|(nth, shown)| shown.glances.clone().map(move |glance| (nth, glance)));
        let first_sure = |order: &mut dyn Iterator<Item = (usize, usize)>, backwards: bool| {
            let rivals = (0..self.holds.len()).filter(|&clip| !self.art.clips[clip].timed);
            let mut rivals = Vec::from_iter(rivals.map(|clip| (clip, vec![0.0; self.holds[clip].len()])));
            for (nth, glance) in order {
                let own = self.cost(glance, run[nth].clip, run[nth].hold);
                rivals.retain_mut(|(clip, costs)| {
                    let back = if backwards { costs.len() - 1 } else { 1 };
                    let cost = |hold| Self::cheapest_way(costs, hold, back).0 + self.cost(glance, *clip, hold) - own;
                    *costs = (0..costs.len()).map(cost).collect();
                    costs.iter().any(|&cost| cost < RULED_OUT)
                });
                if rivals.is_empty() {
                    return Some(nth);
                }
            }
            None
        };
        match (first_sure(&mut own(), false), first_sure(&mut own().rev(), true)) {
            (Some(first), Some(last)) if first < last => &run[first..=last],
            _ => &[],
        }
    }

    fn turns<'a>(&'a self, run: &'a [Shown]) -> impl Iterator<Item = Turn> + 'a {
        run.windows(2).scan(run.first().map_or(0, |first| first.hold), |step, pair| {
            *step += self.advance(&pair[0], &pair[1])?;
            Some(Turn { after: pair[0].glances.end - 1, by: pair[1].glances.start, step: *step as u64 })
        })
    }

    /// Keeps the changes that are clear, and cuts the run where so many in a row are not that a loop could be lost.
    fn timed(&self, run: &[Shown]) -> Vec<Played> {
        let Some(clip) = run.first().map(|first| first.clip) else { return Vec::new() };
        let length = self.holds[clip].len();
        let seen = Vec::from_iter(
            run.windows(2).zip(self.turns(run)).map(|(pair, turn)| (pair[1].hold, self.sharpened(pair, turn))),
        );
        let usual = Vec::from_iter((0..length).map(|hold| {
            quantile(
                seen.iter().filter(|each| each.0 == hold).flat_map(|each| each.1).map(|each| f64::from(each.1)),
                0.75,
            )
        }));
        let is_clear = |hold: usize, apart: f32| usual[hold].is_some_and(|usual| apart >= UNCOVERED * usual as f32);
        let clear = Vec::from_iter(
            seen.iter().filter_map(|&(hold, seen)| seen.filter(|seen| is_clear(hold, seen.1))).map(|seen| seen.0),
        );
        let counts_on = |a: &Turn, b: &Turn| b.step - a.step <= (length as u64).div_ceil(2) && a.by <= b.after;
        clear.chunk_by(counts_on).map(|turns| Played { clip, turns: turns.to_vec() }).collect()
    }

    /// The window of one change, from the two looks alone, and how far apart they are there.
    fn sharpened(&self, pair: &[Shown], turn: Turn) -> Option<(Turn, f32)> {
        let [old, new] = [&pair[0], &pair[1]].map(|shown| self.holds[shown.clip][shown.hold].look);
        let lead = |glance: usize| self.glances[glance].gain(old) - self.glances[glance].gain(new);
        let usual = |shown: &Shown| Some(median(shown.glances.clone().map(|glance| f64::from(lead(glance))))? as f32);
        let (high, low) = (usual(&pair[0])?, usual(&pair[1])?);
        (high > 0.0 && low < 0.0).then_some(())?;
        // 1 for the old look, and -1 for the new.
        let side = |glance: usize| match self.glances[glance].gains.is_empty() {
            true => 0.0,
            false => ((2.0 * lead(glance) - high - low) / (high - low)).clamp(-1.0, 1.0),
        };
        let both = pair[0].glances.start..pair[1].glances.end;
        let sums = both.clone().scan(0.0, |sum, glance| {
            *sum += side(glance);
            Some((glance, *sum))
        });
        let split = sums.max_by(|a, b| a.1.total_cmp(&b.1))?.0;
        let after = (both.start..=split).rfind(|&glance| side(glance) > CERTAIN)?;
        let by = (split + 1..both.end).find(|&glance| side(glance) < -CERTAIN)?;
        let astray =
            both.clone().filter(|&glance| side(glance) * (if glance <= split { 1.0 } else { -1.0 }) < 0.0).count();
        (astray * 8 <= both.len()).then_some((Turn { after, by, ..turn }, high - low))
    }
}
