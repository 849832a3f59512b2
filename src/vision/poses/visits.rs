//! Gathers the looks of neighbouring pictures into visits of one pose.

use super::templates::Look;
use crate::base::{mean, median};
use crate::vision::patch_store::Entry;

/// An encoder can smear a change over this many pictures on either side.
pub const MAX_SMEAR: usize = 3;
/// A picture is still mixed with another pose while it is less sure than this share of what its visit usually is.
const SETTLED: f32 = 0.7;

/// One stay of a pose on screen, from its first clear entry to its last.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub pose: u16,
    pub first: usize,
    pub last: usize,
    pub pictures: usize,
    /// As many pictures' worth as show the pose beyond doubt.
    pub evidence: f32,
    /// Since the visit before, there was damage, or so long a time with no clear picture that poses may have passed.
    pub after_a_gap: bool,
}

/// More than `longest_unseen` pictures in a row that show no pose are a gap.
pub fn of(looks: &[Look], entries: &[Entry], longest_unseen: usize) -> Vec<Visit> {
    let (mut unseen, mut damaged) = (0, false);
    let clear = looks.iter().zip(entries).enumerate().filter_map(|(index, (look, entry))| {
        if entry.damaged || !look.is_clear() {
            (unseen, damaged) = (unseen + entry.length, damaged || entry.damaged);
            return None;
        }
        Some(Visit {
            pose: look.pose,
            first: index,
            last: index,
            pictures: entry.length,
            evidence: look.sureness * entry.length as f32,
            after_a_gap: std::mem::take(&mut damaged) | (std::mem::take(&mut unseen) > longest_unseen),
        })
    });
    merged(clear)
}

/// Joins neighbours that show the same pose.
pub fn merged(visits: impl Iterator<Item = Visit>) -> Vec<Visit> {
    let mut merged: Vec<Visit> = Vec::new();
    for visit in visits {
        match merged.last_mut() {
            Some(last) if last.pose == visit.pose && !visit.after_a_gap => last.take_in(visit),
            _ => merged.push(visit),
        }
    }
    merged
}

/// How many pictures each pose usually stays for.
pub fn usual_stays(visits: &[Visit], poses: usize) -> Vec<f64> {
    let mut stays = vec![Vec::new(); poses];
    visits.iter().for_each(|visit| stays[usize::from(visit.pose)].push(visit.pictures as f64));
    stays.into_iter().map(|stays| median(stays).unwrap_or(0.0)).collect()
}

/// The same to a fraction of a picture: the mean of the visits that are within one of the `usual`.
pub fn mean_stays(visits: &[Visit], usual: &[f64]) -> Vec<f64> {
    let mut stays = vec![Vec::new(); usual.len()];
    for visit in visits.iter().filter(|visit| (visit.pictures as f64 - usual[usize::from(visit.pose)]).abs() <= 1.0) {
        stays[usize::from(visit.pose)].push(visit.pictures as f64);
    }
    stays.into_iter().zip(usual).map(|(stays, &usual)| mean(stays).unwrap_or(usual)).collect()
}

impl Visit {
    pub fn take_in(&mut self, later: Self) {
        (self.last, self.pictures, self.evidence) =
            (later.last, self.pictures + later.pictures, self.evidence + later.evidence);
    }

    /// No longer than a smear, where its pose usually stays for several.
    pub fn is_flicker(&self, stays: &[f64]) -> bool {
        self.pictures <= MAX_SMEAR
            && (self.pictures * MAX_SMEAR) as f64 <= stays[usize::from(self.pose)]
            && !self.after_a_gap
    }

    /// Its first and last entry that are not blended or torn with a neighbouring pose.
    pub fn settled(&self, looks: &[Look], entries: &[Entry]) -> (usize, usize) {
        let usual = median(looks[self.first..=self.last].iter().map(|look| look.sureness.into())).unwrap_or(0.0) as f32;
        let mixed = |index: &usize| entries[*index].length <= MAX_SMEAR && looks[*index].sureness < SETTLED * usual;
        let first = self.first + (self.first..self.last).take(MAX_SMEAR).take_while(mixed).count();
        (first, self.last - (first + 1..=self.last).rev().take(MAX_SMEAR).take_while(mixed).count())
    }
}
