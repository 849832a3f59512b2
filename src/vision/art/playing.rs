//! Reads which clip a character plays when, by aligning its track to the art's clips.

use super::moving::Moves;
use super::trace::Sighting;
use crate::timing::art::{Art, ArtHold};
use crate::vision::align::{self, JUMP, Turn, Visit};

/// A look whose gain is this share below the best is plainly not the one shown.
const PLAINLY: f32 = 0.03;
/// Another clip is ruled out once it would cost this much more.
const RULED_OUT: f32 = 2.0;

/// One clip, played without a break.
pub struct Played {
    pub clip: usize,
    pub turns: Vec<Turn>,
}

struct Script<'a> {
    art: &'a Art,
    holds: &'a [Vec<ArtHold>],
    clips: Vec<align::Clip>,
    sightings: &'a [Sighting],
    /// For each clip that only moves.
    moves: Vec<Option<Moves>>,
}

/// What comes round, and what is played once from end to end. `holds` are those of each of the art's clips.
pub fn read(art: &Art, holds: &[Vec<ArtHold>], sightings: &[Sighting]) -> [Vec<Played>; 2] {
    // In a loop of three, to pass over a hold is to go backwards.
    let clips =
        Vec::from_iter(holds.iter().map(|holds| vec![if holds.len() > 3 { JUMP / 2.0 } else { JUMP }; holds.len()]));
    let moves = art.clips.iter().zip(holds);
    let moves = moves.map(|(clip, holds)| art.only_moves(clip).then(|| Moves::new(art, holds, sightings))).collect();
    let script = Script { art, holds, clips, sightings, moves };
    let path = align::align(0..sightings.len(), &script.clips, |sighting, clip, costs| {
        costs.copy_from_slice(&script.costs(sighting, clip))
    });
    let mut played = Vec::new();
    for run in align::runs(&path) {
        let (clip, is_timed) = (run[0].clip, art.clips[run[0].clip].timed);
        let lead = |sighting: usize, places: [usize; 2]| script.lead(sighting, clip, places);
        let mut runs = align::turns(if is_timed { script.beyond_doubt(run) } else { run }, holds[clip].len(), lead);
        if let Some(moves) = &script.moves[clip] {
            runs = runs.iter().flat_map(|run| run.split(|turn| !moves.is_made(turn))).map(<[Turn]>::to_vec).collect();
        }
        // One hold is evidence of the clock, but a few pictures of some other clip are as likely a muddle.
        played.extend(
            runs.into_iter()
                .filter(|turns| turns.len() > if is_timed { 1 } else { 3 })
                .map(|turns| Played { clip, turns }),
        );
    }
    let runs = Vec::from_iter(align::runs(&path));
    [played, runs.windows(3).filter_map(|near| script.once(near[0], near[1], near[2])).collect()]
}

impl Sighting {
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
    fn costs(&self, sighting: usize, clip: usize) -> Vec<f32> {
        let cost = |(place, hold): (usize, &ArtHold)| {
            if self.is_blank(clip, place) {
                return f32::from(self.sightings[sighting].spot.is_some());
            }
            let own = self.sightings[sighting].cost(self.art.drawings[hold.look].look, self.art.clips[clip].travels);
            self.moves[clip].as_ref().map_or(own, |moves| own.max(moves.cost(sighting, place)))
        };
        self.holds[clip].iter().enumerate().map(cost).collect()
    }

    /// Whether the character is meant to be unseen there.
    fn is_blank(&self, clip: usize, place: usize) -> bool {
        self.art.clips[clip].timed && self.art.drawings[self.holds[clip][place].look].image.is_empty()
    }

    /// By how much a sighting is more like the first of two places in a clip. `None` if something hides it.
    fn lead(&self, sighting: usize, clip: usize, places: [usize; 2]) -> Option<f32> {
        if let Some(moves) = &self.moves[clip] {
            return moves.lead(sighting, places);
        }
        let (sighting, blank) = (&self.sightings[sighting], places.map(|place| self.is_blank(clip, place)));
        let is_unseen = sighting.spot.is_none();
        let [old, new] = match blank {
            [false, false] if !is_unseen => places.map(|place| sighting.gain(self.holds[clip][place].look)),
            [false, false] if !(0..self.holds[clip].len()).any(|place| self.is_blank(clip, place)) => return None,
            _ => blank.map(|is_blank| f32::from(is_blank == is_unseen)),
        };
        Some(old - new)
    }

    fn look(&self, visit: &Visit) -> usize {
        self.holds[visit.clip][visit.place].look
    }

    /// `run`, if it is one pass of its clip between two others. It may share its first or last picture with those.
    fn once(&self, before: &[Visit], run: &[Visit], next: &[Visit]) -> Option<Played> {
        let (clip, [before, next]) = (run[0].clip, [before.last()?, &next[0]]);
        let mut due = Vec::from_iter(self.art.clips[clip].frames.iter().map(|frame| self.art.drawings[frame.0].look));
        due.dedup();
        let mut seen = Vec::from_iter([before].into_iter().chain(run).chain([next]).map(|visit| self.look(visit)));
        seen.dedup();
        let starts = seen.iter().take(2).rposition(|&look| look == due[0])?;
        let is_whole = due.len() > 1 && seen[starts..].starts_with(&due) && seen.len() - starts <= due.len() + 1;
        (is_whole && before.clip != clip && next.clip != clip).then_some(())?;

        let lacks = |look: usize| {
            move |&at: &usize| self.sightings[at].spot.is_some() && self.sightings[at].cost(look, None) >= 1.0
        };
        // A change lies after the last picture that is plainly not its new pose, and by the first that is not its old one.
        let change = |at: usize, [old, new]: [usize; 2], step: usize| {
            let (after, by) = ((0..at).rfind(lacks(new))?, (at..self.sightings.len()).find(lacks(old))?);
            Some(Turn { after, at, by, step: step as u64 })
        };
        let within = run.windows(2).map(|pair| (pair[1].pictures.start, [self.look(&pair[0]), self.look(&pair[1])]));
        let first = (run[0].pictures.start, [self.look(before), due[0]]);
        let last = (next.pictures.start, [due[due.len() - 1], self.look(next)]);
        let changes = [first].into_iter().chain(within).chain([last]).enumerate();
        Some(Played { clip, turns: changes.map(|(step, (at, looks))| change(at, looks, step)).collect::<Option<_>>()? })
    }

    /// Clips share pictures, so the ends of a run may belong to one that is not timed. This leaves those off.
    fn beyond_doubt<'a>(&self, run: &'a [Visit]) -> &'a [Visit] {
        let own = || {
            run.iter().enumerate().flat_map(|(nth, visit)| visit.pictures.clone().map(move |sighting| (nth, sighting)))
        };
        let first_sure = |order: &mut dyn Iterator<Item = (usize, usize)>, backwards: bool| {
            let rivals = (0..self.holds.len()).filter(|&clip| !self.art.clips[clip].timed);
            let mut rivals = Vec::from_iter(rivals.map(|clip| (clip, vec![0.0; self.holds[clip].len()])));
            for (nth, sighting) in order {
                let own = self.costs(sighting, run[nth].clip)[run[nth].place];
                rivals.retain_mut(|(clip, totals)| {
                    let mut costs = self.costs(sighting, *clip);
                    if backwards {
                        costs.reverse();
                    }
                    let mut ways = Vec::new();
                    align::advanced(totals, &self.clips[*clip], &mut ways);
                    *totals = ways.iter().zip(costs).map(|(way, cost)| way.0 + cost - own).collect();
                    totals.iter().any(|&total| total < RULED_OUT)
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
}
