//! A comparison in sentences.

use super::align::{Difference, Pair};
use super::cycle::Stay;
use super::loops::{LoopComparison, Loops};
use super::scene::{Departure, Scene};
use crate::analysis::findings::RecordingFindings;
use crate::base::{Bounds, text};
use crate::timing::Verdict;
use crate::timing::verdict::reach;

/// More differences than this are left to the table.
const MOST_NAMED: usize = 8;

impl LoopComparison {
    pub fn headline(&self) -> Option<String> {
        self.ratio.as_ref().ok().map(|&ratio| speed(ratio))
    }

    /// What else differs, a sentence each.
    pub fn remarks(&self) -> Vec<String> {
        let differ = self.twins.iter().any(|twins| twins.ratio.meet(self.twins[0].ratio).is_none());
        let of_twins = "The pairs do not all run at one ratio, so the result covers them all. Pick one with --original-at and --port-at.";
        differ.then(|| of_twins.to_owned()).into_iter().chain(self.pose_remarks()).collect()
    }

    pub(super) fn pose_remarks(&self) -> Vec<String> {
        match (&self.loops, &self.ratio) {
            (Some(loops), _) => loops.remarks(),
            (None, Ok(_)) => vec!["The two loops could not be lined up pose by pose.".into()],
            (None, Err(_)) => Vec::new(),
        }
    }
}

impl Loops {
    fn remarks(&self) -> Vec<String> {
        let [original, port] = [&self.original, &self.port].map(|cycle| text::count(cycle.stays.len(), "pose"));
        let pairs = &self.alignment.pairs;
        let mut remarks: Vec<String> = pairs.iter().filter_map(|&pair| self.describe(pair)).collect();
        let differences = remarks.len();
        if differences == 0 {
            return vec![format!("Both loops have {original}, held in the same proportions.")];
        }
        if differences > MOST_NAMED {
            remarks.truncate(MOST_NAMED);
            remarks.push(format!("There are {differences} such differences in all."));
        }
        if original != port {
            remarks.insert(0, format!("The original's loop has {original}, and the port's has {port}."));
        }
        if differences < pairs.len() {
            let pace = self.alignment.pace;
            remarks.push(format!("The other poses are held about {pace:.2} times as long as in the original."));
        }
        if self.alignment.ambiguous {
            remarks.push("The holds line up as well in another way, so check by eye which poses differ.".into());
        }
        remarks
    }

    fn describe(&self, pair: Pair) -> Option<String> {
        let held = |stay: Stay| format!("{} is held {:.0} ms", stay.sighting(), stay.hold.0);
        let is_rounding = |[original, port]: [Option<Stay>; 2]| {
            let (original, port, pace) = (original?, port?, self.alignment.pace);
            Some((port.hold - original.hold * pace).0.abs() <= (original.rounding * pace + port.rounding).0)
        };
        let aside = match pair.difference {
            Difference::Same => return None,
            Difference::Unclear if is_rounding(self.stays(pair)) == Some(true) => "; rounding to frames could do that",
            Difference::Unclear => ", which is too small a difference to be sure of",
            _ => "",
        };
        Some(match self.stays(pair) {
            [Some(original), Some(port)] => {
                let (name, hold) = (original.name(), original.hold.0);
                format!("The port's {}, against {hold:.0} ms for the original's {name}{aside}.", held(port))
            }
            [Some(lost), None] => format!("The original's {}, and is missing from the port.", held(lost)),
            [None, added] => format!("The port's {}, and is not in the original.", held(added?)),
        })
    }
}

impl Stay {
    /// As `tickfit detect` numbers it.
    pub fn name(self) -> String {
        match (self.pose(), self.first) {
            (Some(pose), _) => format!("pose {pose}"),
            (None, Some(change)) => format!("step {}", change.step),
            (None, None) => "unseen pose".into(),
        }
    }

    /// Its name, and where to find it in the recording.
    fn sighting(self) -> String {
        self.name() + &self.first.map_or_else(String::new, |first| format!(" (first at {})", text::seconds(first.time)))
    }
}

/// Both ends rounded outward, to the decimal at which they part.
fn percentages(low: f64, high: f64) -> String {
    let decimals = (-(high - low).log10().floor()).clamp(1.0, 3.0) as usize;
    let scale = 10f64.powi(decimals as i32);
    let (low, high) = ((low * scale).floor() / scale, (high * scale).ceil() / scale);
    format!("{low:.decimals$}% to {high:.decimals$}%")
}

/// Slower and faster are both by the loop's time, so that they are the ratio's distance from 1.
pub fn speed(ratio: Bounds) -> String {
    let [low, high] = [ratio.low, ratio.high].map(|ratio| 100.0 * (ratio - 1.0));
    if low > 0.0 {
        format!("The port is {} slower.", percentages(low, high))
    } else if high < 0.0 {
        format!("The port is faster, taking {} less time.", percentages(-high, -low))
    } else {
        format!("The port keeps time, to within {:.2}%.", (100.0 * high.max(-low)).ceil() / 100.0)
    }
}

pub fn takes(what: &str, ratio: Bounds) -> String {
    format!(
        "{what} {} {} times as long as the original's",
        if what.ends_with("loop") { "lasts" } else { "takes" },
        text::bounds(ratio)
    )
}

/// A sentence for each of the first few, and those that differ come first.
pub fn of_one_kind(measures: &[(&str, Bounds)]) -> Vec<String> {
    let mut named = measures.to_vec();
    named.sort_by_key(|measure| measure.1.contains(1.0));
    let rest = named.split_off(named.len().min(MOST_NAMED));
    let differing = rest.iter().filter(|measure| !measure.1.contains(1.0)).count();
    let more = (!rest.is_empty()).then(|| format!("Of {} more like that, {differing} differ.", rest.len()));
    named.into_iter().map(|(what, ratio)| takes(what, ratio) + ".").chain(more).collect()
}

pub fn departures(scene: &Scene) -> String {
    let (loses, gains) =
        [1.0, -1.0].map(|sign| scene.departures.iter().any(|departure| sign * departure.behind.estimate > 0.0)).into();
    let how = if loses && gains {
        "gains and loses"
    } else if loses {
        "loses"
    } else {
        "gains"
    };
    format!("The port {how} time at once, in {}.", text::count(scene.departures.len(), "place"))
}

pub fn scene(scene: &Scene) -> Vec<String> {
    let [drift, ahead] = [scene.drift, Bounds::new(-scene.drift.high, -scene.drift.low, 0.0)].map(text::bounds);
    let drift = if scene.drift.high < 0.0 { format!("{ahead} ms ahead") } else { format!("{drift} ms behind") };
    let (first, last) = (scene.moments[0].0, scene.moments[scene.moments.len() - 1].0);
    let mut sentences = vec![format!(
        "From {} to {} of the original, the port gets {drift}.",
        text::seconds(first),
        text::seconds(last)
    )];
    sentences.extend(scene.departures.iter().take(MOST_NAMED).map(|&Departure { original, port, behind }| {
        let (how, by) = if behind.estimate > 0.0 {
            ("loses", behind)
        } else {
            ("gains", Bounds::new(-behind.high, -behind.low, 0.0))
        };
        format!(
            "At {} ({} in the port) it {how} {} ms.",
            text::seconds(original),
            text::seconds(port),
            text::bounds(by)
        )
    }));
    let waits = Vec::from_iter(scene.waits.iter().take(MOST_NAMED).map(|wait| text::seconds(wait.original)));
    sentences.extend((!waits.is_empty()).then(|| {
        format!(
            "One side idles for longer at {}. That is its player's timing, and is left out.",
            text::list(&waits, "and")
        )
    }));
    for (role, spans) in ["original", "port"].iter().zip(&scene.unmatched).filter(|each| !each.1.is_empty()) {
        let spans = Vec::from_iter(
            spans
                .iter()
                .take(MOST_NAMED)
                .map(|&(from, to)| format!("from {} to {}", text::seconds(from), text::seconds(to))),
        );
        sentences.push(format!("Nothing was matched in the {role} {}.", text::list(&spans, "or")));
    }
    sentences
}

pub fn left_out(mut all: Vec<String>) -> String {
    if all.len() > MOST_NAMED {
        let more = format!("{} more", all.len() - MOST_NAMED);
        all.splice(MOST_NAMED.., [more]);
    }
    format!("Not compared: {}.", text::list(&all, "and"))
}

pub fn reason(verdict: Verdict, what: &str, found: Bounds, claim: f64, tolerance: f64) -> String {
    let seen = format!("{} {}", speed(found), takes(what, found));
    let give = if tolerance > 0.0 { format!(" ± {}", text::number(tolerance, 6)) } else { String::new() };
    let claimed = text::number(claim, 6) + &give;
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
    format!(
        "No loop could be timed in the {side}, {}. Record three or more whole loops at one speed.",
        findings.recording.name
    )
}

pub fn unpaired(original: &[&RecordingFindings], port: &[&RecordingFindings]) -> String {
    let choices = |role: &str, side: &[&RecordingFindings]| {
        let points = side.iter().filter_map(|found| found.subject().options(&format!("{role}-")));
        (side.len() > 1).then(|| text::list(&Vec::from_iter(points), "or"))
    };
    let choices = Vec::from_iter([choices("original", original), choices("port", port)].into_iter().flatten());
    format!(
        "No animation of the port is plainly one of the original's, by its looks or its place. Choose with {} (in capture.toml, at).",
        choices.join(", and with ")
    )
}
