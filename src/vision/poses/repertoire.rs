//! Every loop that one subject plays, where they take turns: the plainest is learnt, and then the plainest of the rest.

use super::learn::{self, Learned};
use super::path::Passage;
use super::scope::Scope;
use super::signature::Sample;
use crate::vision::patch_store::Entry;

/// One loop, and each time that it plays. All is counted in the sample's entries.
pub struct Routine {
    /// The clearest picture of each place of the loop.
    pub examples: Vec<usize>,
    pub passages: Vec<Passage>,
}

pub fn of(sample: &Sample) -> Vec<Routine> {
    let (mut routines, mut is_free) = (Vec::new(), vec![true; sample.entries.len()]);
    loop {
        // One entry stands for each stretch that is taken. Like damage, it is no evidence and carries no count.
        let kept = Vec::from_iter((0..is_free.len()).filter(|&at| is_free[at] || is_free[at - 1]));
        let rest =
            Sample::new(kept.iter().map(|&at| (Entry { damaged: !is_free[at], ..sample.entries[at] }, sample.row(at))));
        let Some(learned) = learn::learn(&rest, Scope::Part).filter(Learned::is_sound) else {
            return routines;
        };
        let in_whole = |passage: &Passage| Passage {
            from: kept[passage.from],
            turn: kept[passage.turn],
            to: kept[passage.to],
            ..*passage
        };
        let passages = Vec::from_iter(learned.passages.iter().map(in_whole));
        // The holds at either end only mark its first and last change, so another loop may share them.
        let played = Vec::from_iter(
            passages.chunk_by(|a, b| a.run == b.run).flat_map(|run| run[0].to..=run[run.len() - 1].from),
        );
        played.iter().for_each(|&at| is_free[at] = false);
        let looks = Vec::from_iter(played.iter().map(|&at| (at, learned.poses.recognise(sample.row(at), 0))));
        let clearest = |&pose: &u16| {
            looks
                .iter()
                .filter(|each| each.1.pose == pose)
                .min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))
                .map(|each| each.0)
        };
        let examples: Option<Vec<usize>> = learned.cycle.poses.iter().map(clearest).collect();
        routines.extend(examples.map(|examples| Routine { examples, passages }));
    }
}
