//! A comparison in sentences.

use super::{Comparison, Difference, Loops, Pair, Stay, reach};
use crate::findings::{RecordingFindings, Verdict};
use crate::time::Bounds;

/// More differences than this are left to the table.
const MOST_NAMED: usize = 8;

impl Comparison {
    /// The answer in one sentence, or why there is none.
    pub fn headline(&self) -> String {
        self.ratio.as_ref().map_or_else(String::clone, |&ratio| speed(ratio))
    }

    /// What else differs, a sentence each.
    pub fn remarks(&self) -> Vec<String> {
        match (&self.loops, &self.ratio) {
            (Some(loops), _) => loops.remarks(),
            (None, Ok(_)) => vec!["The two loops could not be lined up pose by pose.".into()],
            (None, Err(_)) => Vec::new(),
        }
    }
}

impl Loops {
    fn remarks(&self) -> Vec<String> {
        let (original, port) = (self.original.stays.len(), self.port.stays.len());
        let named: Vec<String> = self.alignment.pairs.iter().filter_map(|&pair| self.describe(pair)).collect();
        if named.is_empty() {
            return vec![format!("Both loops have {original} poses, held in the same proportions.")];
        }
        let mut remarks = Vec::new();
        if original != port {
            remarks.push(format!("The original's loop has {original} poses, and the port's has {port}."));
        }
        remarks.extend(named.iter().take(MOST_NAMED).cloned());
        if named.len() > MOST_NAMED {
            remarks.push(format!("There are {} such differences in all.", named.len()));
        }
        if self.alignment.pairs.iter().any(|pair| pair.difference == Difference::Same) {
            remarks
                .push(format!("The other poses are held {:.2} times as long as in the original.", self.alignment.pace));
        }
        if self.alignment.ambiguous {
            remarks.push("The holds line up as well in another way, so check by eye which poses these are.".into());
        }
        remarks
    }

    fn describe(&self, pair: Pair) -> Option<String> {
        let original = pair.original.map(|step| self.original.stays[step]);
        let port = pair.port.map(|step| self.port.stays[step]);
        let (ours, theirs) = match (original, port) {
            (Some(ours), Some(theirs)) => (ours, theirs),
            (Some(lost), None) => {
                return Some(format!(
                    "The original's {}, held {:.0} ms, is missing from the port.",
                    lost.sighting(),
                    lost.hold.0
                ));
            }
            (None, added) => {
                let added = added?;
                return Some(format!(
                    "The port's {}, held {:.0} ms, is not in the original.",
                    added.sighting(),
                    added.hold.0
                ));
            }
        };
        let how = match pair.difference {
            Difference::Longer => "is held longer",
            Difference::Shorter => "is held for less time",
            Difference::Unclear => "is held differently, if only through rounding to frames,",
            _ => return None,
        };
        let (seen, hold, original) = (theirs.sighting(), theirs.hold.0, ours.hold.0);
        Some(format!(
            "The port's {seen} {how} at {hold:.0} ms, against {original:.0} ms for the original's {}.",
            ours.name()
        ))
    }
}

impl Stay {
    /// As `tickfit detect` numbers it.
    pub fn name(self) -> String {
        match self.first {
            Some(change) => change.pose.map_or_else(|| format!("step {}", change.step), |pose| format!("pose {pose}")),
            None => "unseen pose".into(),
        }
    }

    /// Its name, and where to find it in the recording.
    fn sighting(self) -> String {
        let when = self.first.map(|change| format!(" (first at {:.2} s)", change.time.seconds()));
        self.name() + &when.unwrap_or_default()
    }
}

/// Both ends rounded outward, to enough decimals that a narrow range does not look wider or like one number.
pub fn range(low: f64, high: f64, unit: &str) -> String {
    let decimals = (1.0 - (high - low).log10().floor()).clamp(1.0, 6.0) as usize;
    let scale = 10f64.powi(decimals as i32);
    let (low, high) = ((low * scale).floor() / scale, (high * scale).ceil() / scale);
    format!("{low:.decimals$}{unit} to {high:.decimals$}{unit}")
}

/// Slower and faster are both by the loop's time, so that they are the ratio's distance from 1.
fn speed(ratio: Bounds) -> String {
    let [low, high] = [ratio.low, ratio.high].map(|ratio| 100.0 * (ratio - 1.0));
    if low > 0.0 {
        format!("The port is {} slower.", range(low, high, "%"))
    } else if high < 0.0 {
        format!("The port is faster: its loop takes {} less time.", range(-high, -low, "%"))
    } else {
        let most = (100.0 * high.max(-low)).ceil() / 100.0;
        format!("The port runs at the original's speed, to within {most:.2}%.")
    }
}

pub fn reason(verdict: Verdict, found: Bounds, claim: f64, tolerance: f64) -> String {
    let seen = format!("{} Its loop lasts {} times the original's", speed(found), range(found.low, found.high, ""));
    let give = if tolerance > 0.0 { format!(" ± {tolerance}") } else { String::new() };
    let claimed = format!("{}{give}", (claim * 1e6).round() / 1e6);
    match verdict {
        Verdict::Confirmed => format!("{seen}, which agrees with {claimed}."),
        Verdict::Refuted => format!("{seen}, which rules out {claimed}."),
        Verdict::Undecided => {
            // The bounds close in on the estimate in proportion to the time recorded.
            let room = (reach(claim, tolerance) - (found.estimate - claim).abs()).abs();
            let times = (found.width() / room).ceil().clamp(2.0, 20.0);
            format!("{seen}, which allows {claimed} and other ratios too. Record both for about {times} times as long.")
        }
    }
}

pub fn no_loop(side: &str, findings: &RecordingFindings) -> String {
    let why = findings.animation.period.as_ref().err().map(|why| format!(": {}", why.trim_end_matches('.')));
    format!(
        "No loop could be timed in the {side}, {}{}. Record at least three whole loops at one speed, with the camera still.",
        findings.recording.name,
        why.unwrap_or_default()
    )
}
