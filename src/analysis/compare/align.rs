//! Lines two loops up: by their drawings where those are the same, and otherwise by the order and lengths of their holds.
//!
//! This is an edit distance, tried at every rotation of the port and at a few likely paces.

use super::cycle::Stay;
use serde::Serialize;
use statrs::statistics::{Data, Median};

/// What a step with no partner costs. No mismatch costs as much as two, so steps are paired wherever they can be.
const UNPAIRED: f64 = 1.5;
const WORST_MISMATCH: f64 = 2.5;

/// A difference under this share of a hold is not worth a porter's attention.
const NEGLIGIBLE: f64 = 0.02;

/// Keeps floating-point noise from deciding between equals.
const HAIR: f64 = 1e-6;

#[derive(Clone, Debug)]
pub struct Alignment {
    /// Every step of both loops once, in the original's order.
    pub pairs: Vec<Pair>,
    /// How many times as long the port holds the poses that agree. It is the loops' ratio only if all of them do.
    pub pace: f64,
    /// The holds can be lined up as well in another way, which would name other poses.
    pub ambiguous: bool,
    pub is_by_looks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub original: Option<usize>,
    pub port: Option<usize>,
    pub difference: Difference,
}

/// How the port treats a pose, once its overall pace is allowed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Difference {
    Same,
    /// The holds differ on screen, but rounding the same hold to whole frames could do that.
    Unclear,
    Longer,
    Shorter,
    Missing,
    Extra,
}

impl Pair {
    pub fn steps(self) -> Option<(usize, usize)> {
        self.original.zip(self.port)
    }

    pub fn differs(self) -> bool {
        !matches!(self.difference, Difference::Same | Difference::Unclear)
    }
}

/// `looks` says which steps of the two show one drawing.
pub fn align(original: &[Stay], port: &[Stay], looks: Option<&[Vec<bool>]>) -> Alignment {
    let trials = likely_paces(original, port).map(|pace| {
        let loops = Paced { original, port, pace };
        let mut costs = loops.costs();
        // Two drawings are never a pair, however alike their holds.
        for (cost, &is_one) in costs.iter_mut().flatten().zip(looks.into_iter().flatten().flatten()) {
            *cost = if is_one { *cost / 4.0 } else { 3.0 * UNPAIRED };
        }
        let rotations: Vec<Route> = (0..port.len()).map(|rotation| loops.route(&costs, rotation)).collect();
        (pace, rotations)
    });
    let all = trials.iter().flat_map(|(pace, rotations)| rotations.iter().map(move |route| (*pace, rotations, route)));
    let (pace, rotations, best) =
        all.reduce(|best, next| if next.2.cost < best.2.cost - HAIR { next } else { best }).expect("a loop has steps");

    let loops = Paced { original, port, pace }.refined(&best.pairs);
    let pairs: Vec<Pair> = best.pairs.iter().map(|pair| loops.pair(pair.original, pair.port)).collect();
    let rivalled = rotations.iter().any(|rival| {
        let (theirs, ours) = (rival.differences(), best.differences());
        theirs.len() <= ours.len() && theirs.iter().any(|pair| !ours.contains(pair))
    });
    let ambiguous =
        looks.is_none() && pairs.iter().any(|pair| pair.differs()) && (rivalled || loops.a_gap_could_move(&pairs));
    Alignment { pairs, pace: loops.pace, ambiguous, is_by_looks: looks.is_some() }
}

/// Unchanged; by whole loops; and by the typical, longest and shortest holds, for when poses are lost or altered.
fn likely_paces(original: &[Stay], port: &[Stay]) -> [f64; 5] {
    let measures: [fn(Vec<f64>) -> f64; 5] = [
        |_| 1.0,
        |holds| holds.iter().sum(),
        |holds| Data::new(holds).median(),
        |holds| holds.into_iter().fold(0.0, f64::max),
        |holds| holds.into_iter().fold(f64::INFINITY, f64::min),
    ];
    let holds = |stays: &[Stay]| stays.iter().map(|stay| stay.hold.0).collect();
    measures.map(|measure| measure(holds(port)) / measure(holds(original)))
}

struct Route {
    cost: f64,
    pairs: Vec<Pair>,
}

impl Route {
    fn differences(&self) -> Vec<Pair> {
        self.pairs.iter().copied().filter(|pair| pair.differs()).collect()
    }
}

#[derive(Clone, Copy)]
struct Paced<'a> {
    original: &'a [Stay],
    port: &'a [Stay],
    pace: f64,
}

impl Paced<'_> {
    fn pair(self, original: Option<usize>, port: Option<usize>) -> Pair {
        let difference = match (original, port) {
            (Some(original), Some(port)) => difference(self.original[original], self.port[port], self.pace),
            (Some(_), None) => Difference::Missing,
            (None, _) => Difference::Extra,
        };
        Pair { original, port, difference }
    }

    /// Of pairing each original step with each port step. It levels off, so one large difference beats many small.
    fn costs(self) -> Vec<Vec<f64>> {
        let cost = |original: Stay, port: Stay| {
            let misfit = misfit(original, port, self.pace).abs();
            WORST_MISMATCH * misfit / (misfit + WORST_MISMATCH - 1.0)
        };
        self.original.iter().map(|&original| self.port.iter().map(|&port| cost(original, port)).collect()).collect()
    }

    /// The cheapest way through both loops, with the port's starting at `rotation`.
    fn route(self, costs: &[Vec<f64>], rotation: usize) -> Route {
        let (rows, columns) = (self.original.len(), self.port.len());
        let port: Vec<usize> = (rotation..columns).chain(0..rotation).collect();
        // What is left to pay after each count of original and port steps.
        let mut left = vec![vec![0.0; columns + 1]; rows + 1];
        for i in (0..=rows).rev() {
            for j in (0..=columns).rev() {
                left[i][j] = if i == rows || j == columns {
                    (rows - i + columns - j) as f64 * UNPAIRED
                } else {
                    (left[i + 1][j + 1] + costs[i][port[j]]).min(f64::min(left[i + 1][j], left[i][j + 1]) + UNPAIRED)
                };
            }
        }
        let (mut i, mut j, mut pairs) = (0, 0, Vec::new());
        while i < rows || j < columns {
            let paired = i < rows && j < columns && left[i + 1][j + 1] + costs[i][port[j]] <= left[i][j] + HAIR;
            let missing = !paired && i < rows && left[i + 1][j] + UNPAIRED <= left[i][j] + HAIR;
            let pair = self.pair((paired || missing).then_some(i), (!missing).then(|| port[j]));
            i += usize::from(pair.original.is_some());
            j += usize::from(pair.port.is_some());
            pairs.push(pair);
        }
        Route { cost: left[0][0], pairs }
    }

    /// The pace from all the pairs that agree, in place of a guess from one hold.
    fn refined(self, pairs: &[Pair]) -> Self {
        let agreeing = pairs.iter().filter(|pair| !pair.differs()).filter_map(|pair| pair.steps());
        let (original, port) =
            agreeing.fold((0.0, 0.0), |sums, (i, j)| (sums.0 + self.original[i].hold.0, sums.1 + self.port[j].hold.0));
        if original > 0.0 { Self { pace: port / original, ..self } } else { self }
    }

    /// Whether an unpaired step could trade places with a neighbour: one as long, or one that matches nothing anyway.
    fn a_gap_could_move(self, pairs: &[Pair]) -> bool {
        let could_trade = |gap: Pair, neighbour: Pair| {
            let Some((original, port)) = neighbour.steps() else { return false };
            gap.steps().is_none()
                && (neighbour.differs()
                    || !self.pair(gap.original.or(Some(original)), gap.port.or(Some(port))).differs())
        };
        pairs.iter().zip(pairs.iter().cycle().skip(1)).any(|(&a, &b)| could_trade(a, b) || could_trade(b, a))
    }
}

/// How much longer the port's hold is than expected, where 1 is the most that error could explain.
fn misfit(original: Stay, port: Stay, pace: f64) -> f64 {
    let expected = original.hold * pace;
    (port.hold - expected).0 / (original.error() * pace + port.error()).0.max(NEGLIGIBLE * expected.0)
}

fn difference(original: Stay, port: Stay, pace: f64) -> Difference {
    let misfit = misfit(original, port, pace);
    let beyond_chance = (port.hold - original.hold * pace).0.abs() > (original.scatter * pace + port.scatter).0;
    match misfit.abs() {
        size if size < 1.0 - HAIR && size > 1.0 / 3.0 && beyond_chance => Difference::Unclear,
        size if size < 1.0 - HAIR => Difference::Same,
        _ if misfit > 0.0 => Difference::Longer,
        _ => Difference::Shorter,
    }
}

#[cfg(test)]
mod tests {
    use super::Difference::*;
    use super::*;
    use crate::base::Millis;

    fn stays(holds: &[f64], scatter: f64, rounding: f64) -> Vec<Stay> {
        let stay =
            |&hold| Stay { hold: Millis(hold), scatter: Millis(scatter), rounding: Millis(rounding), first: None };
        holds.iter().map(stay).collect()
    }

    fn aligned(original: &[f64], port: &[f64]) -> Alignment {
        align(&stays(original, 2.0, 1.0), &stays(port, 2.0, 1.0), None)
    }

    fn differences(alignment: &Alignment) -> Vec<Difference> {
        alignment.pairs.iter().map(|pair| pair.difference).collect()
    }

    #[test]
    fn a_slower_port_that_starts_elsewhere_in_the_loop_matches_throughout() {
        let found = aligned(&[48.0, 144.0, 72.0, 240.0], &[90.0, 300.0, 60.0, 180.0]);
        assert_eq!(found.pairs.iter().map(|pair| pair.port.unwrap()).collect::<Vec<_>>(), [2, 3, 0, 1]);
        assert_eq!(differences(&found), [Same; 4]);
        assert!((found.pace - 1.25).abs() < 1e-9);
    }

    #[test]
    fn one_altered_hold_is_not_blamed_on_the_others() {
        let found = aligned(&[48.0, 144.0, 72.0, 240.0], &[96.0, 288.0, 400.0, 480.0]);
        assert_eq!(differences(&found), [Same, Same, Longer, Same]);
        assert!(!found.ambiguous);
    }

    #[test]
    fn a_pose_is_missing_one_way_round_and_extra_the_other() {
        let (whole, short) = ([48.0, 144.0, 72.0, 240.0, 100.0], [240.0, 100.0, 48.0, 72.0]);
        let found = aligned(&whole, &short);
        assert_eq!(differences(&found), [Same, Missing, Same, Same, Same]);
        assert!(!found.ambiguous);
        let extra: Vec<Pair> = aligned(&short, &whole).pairs.into_iter().filter(|pair| pair.differs()).collect();
        assert_eq!(extra, [Pair { original: None, port: Some(1), difference: Extra }]);
    }

    #[test]
    fn equal_holds_cannot_say_which_pose_is_missing() {
        assert!(aligned(&[100.0; 5], &[100.0; 4]).ambiguous);
        assert!(aligned(&[50.0, 150.0, 150.0, 300.0], &[50.0, 150.0, 300.0]).ambiguous);
        assert!(!aligned(&[100.0; 4], &[100.0; 4]).ambiguous);
    }

    #[test]
    fn in_step_with_the_frames_one_frame_is_unclear_and_two_are_a_difference() {
        let frame = 1000.0 / 60.0;
        let last = |frames: f64| {
            let side = |last: f64| stays(&[3.0, 12.0, 20.0, last].map(|frames| frames * frame), 0.0, frame);
            align(&side(6.0), &side(frames), None).pairs[3].difference
        };
        assert_eq!([6.0, 7.0, 8.0, 4.0].map(last), [Same, Unclear, Longer, Shorter]);
    }
}
