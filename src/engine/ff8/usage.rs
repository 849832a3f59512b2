//! How a file's sequences play its animations, as far as their code shows without being run.

use super::opcode::Opcode;
use super::program::{FIRST_BASE, Program};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Debug, Default)]
pub struct Usage {
    pub sequences: BTreeMap<u8, SequenceUsage>,
    animations: BTreeMap<u8, AnimationUsage>,
}

#[derive(Debug, Serialize)]
pub struct SequenceUsage {
    pub id: u8,
    /// It can be the base sequence, which a status reaches.
    pub base: bool,
    /// 9A runs it beside the main sequence, from its start on every tick.
    pub background: bool,
    /// Each once, in the order of the code.
    pub plays: Vec<Showing>,
    pub goes_to: BTreeSet<u8>,
    pub jumps_outside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Showing {
    pub animation: u8,
    pub how: PlayMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PlayMode {
    /// The sequence waits for it, and goes on.
    Once,
    /// The sequence waits for it, and can come round to it again.
    Loop,
    /// The sequence does not wait, and the game starts it again whenever it ends.
    A0,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct AnimationUsage {
    pub sequences: BTreeSet<u8>,
    pub loops: bool,
    pub base: bool,
    pub a0: bool,
    /// More opcodes after one that starts it would move an end of a jump between sequences.
    #[serde(skip)]
    pub pinned: bool,
}

impl Usage {
    pub fn new(program: &Program) -> Self {
        let code = |part: &Range<usize>| &program.code[part.clone()];
        let goto = |&(_, opcode): &(usize, Opcode)| if let Opcode::Goto(id) = opcode { Some(id) } else { None };
        let gotos: BTreeMap<u8, BTreeSet<u8>> =
            program.sequences.iter().map(|(&id, part)| (id, code(part).iter().filter_map(goto).collect())).collect();
        let (mut usage, mut spans) = (Self::default(), Vec::new());
        for (&id, part) in &program.sequences {
            let (code, span) = (code(part), span_of_stray_jumps(program, part));
            let base = id == FIRST_BASE || code.iter().any(|&(_, opcode)| opcode == Opcode::MakeBase);
            // A2 hands over to the base sequence.
            let ends_in_itself = base && code.last().is_some_and(|&(_, last)| last == Opcode::End);
            let plays = showings(code, ends_in_itself || comes_round(id, &gotos));
            for showing in &plays {
                let animation = usage.animations.entry(showing.animation).or_default();
                animation.sequences.insert(id);
                animation.loops |= showing.how != PlayMode::Once;
                animation.a0 |= showing.how == PlayMode::A0;
                animation.base |= base;
                animation.pinned |= span.is_some();
            }
            let (goes_to, jumps_outside) = (gotos[&id].clone(), span.is_some());
            let background = program.code.iter().any(|&(_, opcode)| opcode == Opcode::Background(id));
            usage.sequences.insert(id, SequenceUsage { id, base, background, plays, goes_to, jumps_outside });
            spans.extend(span);
        }
        for &(at, opcode) in &program.code {
            if let Opcode::Start { animation, .. } = opcode
                && spans.iter().any(|span| span.contains(&at))
            {
                usage.animations.entry(animation).or_default().pinned = true;
            }
        }
        usage
    }

    pub fn animation(&self, index: usize) -> &AnimationUsage {
        static UNPLAYED: AnimationUsage =
            AnimationUsage { sequences: BTreeSet::new(), loops: false, base: false, a0: false, pinned: false };
        u8::try_from(index).ok().and_then(|index| self.animations.get(&index)).unwrap_or(&UNPLAYED)
    }
}

/// The offsets that a sequence's jumps to other sequences pass over, if it has any.
fn span_of_stray_jumps(program: &Program, part: &Range<usize>) -> Option<Range<usize>> {
    let stray = |&(at, opcode): &(usize, Opcode)| match opcode {
        Opcode::Jump { by, .. } if !program.landing(at, by).is_some_and(|landing| part.contains(&landing)) => {
            let target = at.saturating_add_signed(by.into());
            Some(at.min(target)..at.max(target))
        }
        _ => None,
    };
    program.code[part.clone()].iter().filter_map(stray).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
}

/// Whether A7 can lead from a sequence back to it.
fn comes_round(id: u8, gotos: &BTreeMap<u8, BTreeSet<u8>>) -> bool {
    let (mut reached, mut open) = ([false; 256], vec![id]);
    while let Some(from) = open.pop() {
        let onward = gotos.get(&from).into_iter().flatten();
        open.extend(onward.filter(|&&to| !std::mem::replace(&mut reached[usize::from(to)], true)));
    }
    reached[usize::from(id)]
}

fn showings(code: &[(usize, Opcode)], repeats: bool) -> Vec<Showing> {
    // Read from the end, an opcode is in a loop if a jump after it lands on or before it.
    let (mut earliest_landing, mut backwards) = (if repeats { 0 } else { usize::MAX }, Vec::new());
    for &(at, opcode) in code.iter().rev() {
        match opcode {
            Opcode::Jump { by, .. } => earliest_landing = earliest_landing.min(at.saturating_add_signed(by.into())),
            Opcode::Start { animation, waits: false } => backwards.push(Showing { animation, how: PlayMode::A0 }),
            Opcode::Start { animation, .. } => {
                let how = if earliest_landing <= at { PlayMode::Loop } else { PlayMode::Once };
                backwards.push(Showing { animation, how });
            }
            _ => {}
        }
    }
    let mut listed = [[false; 3]; 256];
    let is_new = |it: &Showing| !std::mem::replace(&mut listed[usize::from(it.animation)][it.how as usize], true);
    backwards.into_iter().rev().filter(is_new).collect()
}
