//! The table of holds: for each tick count, the lengths observed beside those that each period predicts.

use super::figure::{ALERT, Axis, Figure, GRID, INK, MUTED, Mark, Panel, SOLID, Side, Style};
use crate::analysis::findings::Findings;
use crate::base::{Millis, Rate, text};
use crate::timing::Hold;
use std::collections::BTreeMap;

const MOST_ROWS: usize = 16;
const MOST_PERIODS: usize = 4;

pub struct HoldsTable {
    /// One for each period.
    pub headings: Vec<String>,
    pub rows: Vec<HoldsRow>,
    /// Tick counts that there was no room for.
    pub left_out: usize,
}

pub struct HoldsRow {
    pub ticks: String,
    pub observed: HoldsCell,
    pub predicted: Vec<HoldsCell>,
}

pub struct HoldsCell {
    pub frames: String,
    pub detail: String,
    /// The holds that differ are the period's fault, and not only late frames.
    pub is_discrepant: bool,
}

/// How many holds lasted each number of frames.
type Tally = BTreeMap<u32, usize>;

impl HoldsTable {
    pub fn new(findings: &Findings) -> Option<Self> {
        // With inferred ticks a claim may count them differently, so it predicts nothing for these rows.
        let is_given = findings.recordings.iter().all(|found| !found.subject().inferred);
        let claimed =
            findings.claims.iter().filter_map(|claim| Some((claim.name.clone(), claim.period.filter(|_| is_given)?)));
        let mut periods: Vec<(String, Millis)> = claimed.take(MOST_PERIODS).collect();
        if periods.is_empty() {
            let estimate = Millis(findings.period.as_ref().ok()?.estimate);
            periods.push((format!("{} (estimate)", text::millis(estimate)), estimate));
        }

        let mut groups: BTreeMap<_, (Hold, Tally)> = BTreeMap::new();
        for &hold in findings.recordings.iter().flat_map(|found| &found.holds) {
            // The bits of positive floats sort as the floats do.
            let (_, tally) =
                groups.entry((hold.ticks.to_bits(), hold.rate.fps().to_bits())).or_insert((hold, Tally::new()));
            *tally.entry(hold.frames).or_default() += 1;
        }
        let is_ruled_out =
            |period: Millis| findings.period.as_ref().is_ok_and(|survivors| !survivors.contains(period.0));
        let row = |(hold, tally): &(Hold, Tally)| HoldsRow {
            ticks: text::number(hold.ticks, 3)
                + &if hold.rate == Rate::SIXTY {
                    String::new()
                } else {
                    format!(" at {} FPS", text::number(hold.rate.fps(), 2))
                },
            observed: observed(tally),
            predicted: periods
                .iter()
                .map(|&(_, period)| predicted(period * hold.ticks / hold.rate.frame(), tally, is_ruled_out(period)))
                .collect(),
        };
        let rows: Vec<HoldsRow> = groups.values().take(MOST_ROWS).map(row).collect();
        let headings = periods.iter().map(|(name, _)| text::plain(name)).collect();
        (!rows.is_empty()).then(|| Self { headings, left_out: groups.len() - rows.len(), rows })
    }

    pub fn figure(&self) -> Figure {
        let (columns, rows) = (self.headings.len() as f64 + 2.0, self.rows.len() as f64);
        let label = |column: usize, down: f64, words: &str, colour| {
            Mark::Label(
                (column as f64 + 0.5, -down),
                text::shortened(words, (120.0 / columns) as usize),
                Side::Centre,
                colour,
            )
        };
        let mut marks = vec![Mark::Area((0.0, 0.0), (columns, 0.8), GRID, 1.0)];
        let headings = ["Ticks", "Observed"].into_iter().chain(self.headings.iter().map(String::as_str));
        marks.extend(headings.enumerate().map(|(column, heading)| label(column, -0.4, heading, INK)));
        for (index, row) in self.rows.iter().enumerate() {
            let top = index as f64;
            marks.push(label(0, top + 0.5, &row.ticks, INK));
            for (cell, column) in std::iter::once(&row.observed).chain(&row.predicted).zip(1..) {
                let (left, cross) = (column as f64, if cell.is_discrepant { "✗ " } else { "" });
                marks.extend(
                    cell.is_discrepant
                        .then(|| Mark::Area((left + 0.02, -top - 0.05), (left + 0.98, -top - 0.95), ALERT, 0.16)),
                );
                marks.push(label(column, top + 0.32, &format!("{cross}{}", cell.frames), INK));
                marks.push(label(column, top + 0.68, &cell.detail, MUTED));
            }
            marks.push(Mark::Line(vec![(0.0, -top), (columns, -top)], Style::thin(GRID, SOLID)));
        }
        let bare = |ends| Axis { names: Some(Vec::new()), ..Axis::spanning("", ends) };
        let panel = Panel::new((48.0 * (rows + 0.8)) as u32, bare([0.0, columns]), bare([-rows, 0.8]));
        let subtitle = "In recorded frames. A cross marks a prediction that the holds contradict; other differences are late frames.";
        Figure { panels: vec![Panel { marks, ..panel }], ..Figure::new("Holds predicted and observed", subtitle) }
    }
}

fn observed(tally: &Tally) -> HoldsCell {
    let lengths: Vec<String> = tally.keys().map(u32::to_string).collect();
    let counts: Vec<String> = tally.values().map(|count| format!("{count}×")).collect();
    let (frames, detail) = match &lengths[..] {
        [shortest, _, _, .., longest] => {
            (format!("{shortest} to {longest}"), text::count(tally.values().sum(), "hold"))
        }
        _ => (lengths.join(", "), format!("seen {}", counts.join(", "))),
    };
    HoldsCell { frames, detail, is_discrepant: false }
}

/// A hold that lasts 57.6 frames covers 57 or 58 of them. One late frame spoils two holds even under the true period,
/// so a period that is not ruled out is blamed only if most of them differ.
fn predicted(frames: f64, tally: &Tally, is_ruled_out: bool) -> HoldsCell {
    const ROUNDING: f64 = 1e-6;
    let (shortest, longest) = ((frames + ROUNDING).floor(), (frames - ROUNDING).ceil());
    let differs = |length: u32| !(shortest..=longest).contains(&f64::from(length));
    let differing: usize = tally.iter().filter(|&(&length, _)| differs(length)).map(|(_, count)| count).sum();
    let total: usize = tally.values().sum();
    HoldsCell {
        frames: if shortest == longest { shortest.to_string() } else { format!("{shortest} or {longest}") },
        detail: match (differing, total) {
            (0, 1) => "agrees".to_owned(),
            (0, _) => "all agree".to_owned(),
            (1, 1) => "differs".to_owned(),
            (1, _) => format!("1 of {total} differs"),
            _ => format!("{differing} of {total} differ"),
        },
        is_discrepant: differing * if is_ruled_out { 10 } else { 2 } > total,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_holds_agree_with_24_ms_and_not_with_25() {
        let seen = Tally::from([(57, 1), (58, 1)]);
        let cell = |period: f64| predicted(Millis(period) * 40.0 / Rate::SIXTY.frame(), &seen, period != 24.0);
        assert_eq!((cell(24.0).frames.as_str(), cell(24.0).is_discrepant), ("57 or 58", false));
        assert_eq!((cell(25.0).frames.as_str(), cell(25.0).is_discrepant), ("60", true));
    }

    #[test]
    fn a_few_late_frames_do_not_cross_out_a_period_that_survives() {
        let seen = Tally::from([(11, 6), (12, 58), (13, 2)]);
        assert_eq!([false, true].map(|is_ruled_out| predicted(12.0, &seen, is_ruled_out).is_discrepant), [false, true]);
    }
}
