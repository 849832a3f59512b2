//! Counts the ticks from each new picture to the next, by following the phase of a rough tick.

use super::judging::Judged;
use crate::base::{Millis, share};
use crate::timing::{Change, Observation};

const PHASES: usize = 32;
// Costs are log-likelihoods. A tick may well draw nothing, but nothing is drawn without one.
const OFF_THE_TICK: f64 = 3.0;
const UNDRAWN: f64 = 1.0;
const DRIFT: f64 = 1.0;
const JUMP: f64 = 9.0;
/// A new picture is on the tick if that lies no further outside its window than this, in half windows.
const ON_THE_TICK: f64 = 0.5;
/// A step of this share of a tick could be one forwards or one back.
const EITHER_WAY: f64 = 0.35;
/// The rough tick could miscount a longer gap than this many.
const LONGEST_GAP: f64 = 20.0;
/// The rough tick is off by less than this share.
const ROUGH_BY: f64 = 0.005;

/// The new pictures that fall on a tick of their own; for each the ticks before it that plainly drew nothing; and the share
/// that came off the beat.
pub fn count_ticks(pictures: &[Judged], period: f64, frame: Millis) -> (Observation, Vec<u32>, f64) {
    let phases = phases(pictures, period);
    let is_on_the_tick = |at: usize| outside(&pictures[at], period, phases[at]) <= ON_THE_TICK;
    let (mut changes, mut undrawn, mut last) = (Vec::<Change>::new(), Vec::new(), None::<usize>);
    let (is_whole, tick) =
        (is_whole_frames(period, frame), |at: usize| nearest_tick(&pictures[at], period, phases[at]));
    // Whole frames are counted by the recorder itself, for as long as the tick cannot have drifted from them.
    let drift = ((period / frame.0).round() * frame.0 / period - 1.0).abs() + ROUGH_BY;
    let longest_gap = if is_whole { LONGEST_GAP.max(EITHER_WAY / drift) } else { LONGEST_GAP };
    let new = Vec::from_iter((0..pictures.len()).filter(|&at| pictures[at].is_new && is_on_the_tick(at)));
    for (nth, &at) in new.iter().enumerate() {
        let (picture, before) = (&pictures[at], last.unwrap_or(at));
        let all_judged = pictures[before..=at].windows(2).all(|pair| pair[1].after - pair[0].time < frame.0 / 2.0);
        let held_to = |to: usize| (pictures[to].time - pictures[before].time) / period;
        // Where a tick is whole frames, the phase can lie anywhere in one, so the pictures' own times say more.
        let gap_to = |to: usize| if is_whole { held_to(to) } else { (tick(to) - tick(before)) / period };
        let is_in_phase = |to: usize| (gap_to(to) - gap_to(to).round()).abs() < EITHER_WAY;
        let phase_holds = || {
            share(new[nth..].iter().copied().take_while(|&to| held_to(to) < longest_gap).map(is_in_phase)) > Some(0.5)
        };

        let ticks = match is_in_phase(at) {
            true => Some(gap_to(at).round()),
            false if phases[at] == phases[before] => continue,
            // Where little moves, an encoder may put a few steps off by a picture. Most of what follows shows that.
            false if phase_holds() => continue,
            // Only the hold itself says which way the phase went. Half a tick over is a lag frame.
            false => all_judged.then(|| (held_to(at) + 0.4).floor().max(1.0)),
        };
        if ticks == Some(0.0) && last.is_some() {
            continue;
        }
        let ticks = ticks.filter(|&ticks| ticks < longest_gap).map(|ticks| ticks as u32);
        let counted_on =
            |last: &Change| (last.step + u64::from(ticks.unwrap_or(1)), last.run + u32::from(ticks.is_none()));
        let (step, run) = changes.last().map_or((0, 0), counted_on);
        // A picture that was left out for being off the tick may have been that tick's.
        let is_plain = all_judged && pictures[before..at].iter().skip(1).all(|between| !between.is_new);
        undrawn.push(ticks.filter(|_| is_plain).map_or(0, |ticks| ticks.saturating_sub(1)));
        let [after, time] = [picture.after, picture.time].map(|time| Millis(time).tidied());
        changes.push(Change { after, time, step, run, frame: None, pose: None });
        last = Some(at);
    }
    let all = Vec::from_iter((0..pictures.len()).filter(|&at| pictures[at].is_new));
    let times = Vec::from_iter(all.iter().map(|&at| pictures[at].time));
    let are_on = if is_whole {
        on_whole_frames(&times, period, frame)
    } else {
        all.iter().map(|&at| is_on_the_tick(at)).collect()
    };
    // One that is off the beat counts only in place of one that is on it. Any other is an encoder's mending.
    let on = Vec::from_iter((0..times.len()).filter(|&nth| are_on[nth]));
    let off = |pair: &[usize]| {
        (pair[1] - pair[0] - 1).min((((times[pair[1]] - times[pair[0]]) / period + 0.4) as usize).saturating_sub(1))
    };
    let off = on.windows(2).map(off).sum::<usize>();
    (Observation { changes }, undrawn, off as f64 / (on.len() + off).max(1) as f64)
}

/// Where a tick is whole frames, a phase between two of them would excuse either. So each picture is held against the
/// last that was on the beat, which moves only if the next few follow it.
fn on_whole_frames(times: &[f64], period: f64, frame: Millis) -> Vec<bool> {
    const FOLLOWING: usize = 4;
    let agree = |a: f64, b: f64| ((a - b) / frame.0).round() % (period / frame.0).round() == 0.0;
    let (mut beat, mut are_on) = (None, Vec::new());
    for (nth, &time) in times.iter().enumerate() {
        let is_on = beat.is_some_and(|beat| agree(time, beat));
        are_on.push(is_on);
        if is_on || times[nth..].iter().take(1 + FOLLOWING).all(|&later| agree(later, time)) {
            beat = Some(time);
        }
    }
    are_on
}

/// So nearly that fewer than one hold in twenty has another length.
pub fn is_whole_frames(period: f64, frame: Millis) -> bool {
    (period / frame.0 - (period / frame.0).round()).abs() < 0.05
}

fn nearest_tick(picture: &Judged, period: f64, phase: usize) -> f64 {
    let offset = phase as f64 / PHASES as f64;
    (((picture.after + picture.time) / 2.0 / period - offset).round() + offset) * period
}

/// Above 0 by as far as the nearest tick lies outside the picture's window, in half windows.
fn outside(picture: &Judged, period: f64, phase: usize) -> f64 {
    let half = (picture.time - picture.after) / 2.0;
    (nearest_tick(picture, period, phase) - picture.after - half).abs() / half - 1.0
}

/// The likeliest phase at each picture, by Viterbi's method.
fn phases(pictures: &[Judged], period: f64) -> Vec<usize> {
    let cheapest = |costs: &[f64; PHASES]| (0..PHASES).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
    let (mut costs, mut came_from) = ([0.0; PHASES], Vec::<[u8; PHASES]>::new());
    for picture in pictures {
        let best = cheapest(&costs);
        let ways: [(f64, usize); PHASES] = std::array::from_fn(|phase| {
            let ways =
                [(phase, 0.0), ((phase + 1) % PHASES, DRIFT), ((phase + PHASES - 1) % PHASES, DRIFT), (best, JUMP)];
            let ways = ways.map(|(from, cost)| (costs[from] + cost, from));
            let (cost, from) = ways.into_iter().fold(ways[0], |best, way| if way.0 < best.0 { way } else { best });
            let outside = outside(picture, period, phase);
            let own = if picture.is_new { OFF_THE_TICK * (outside + 0.2) } else { UNDRAWN * (0.2 - outside) };
            (cost + own.clamp(0.0, OFF_THE_TICK), from)
        });
        costs = ways.map(|way| way.0);
        came_from.push(ways.map(|way| way.1 as u8));
    }
    let backwards = came_from
        .iter()
        .rev()
        .scan(cheapest(&costs), |phase, from| Some(std::mem::replace(phase, from[*phase].into())));
    let mut phases = Vec::from_iter(backwards);
    phases.reverse();
    phases
}
