//! Whether a GIF's delays can be taken at their word.
//!
//! They are whole hundredths of a second. A writer that rounds or cuts each down by itself loses the same fraction in
//! every loop, and no length of recording shows that. Only a recorder that looked on a beat which the file can hold,
//! or that carried each remainder over, keeps time.

use super::cadence::Cadence;
use super::survey::{Return, Survey};
use super::timeline::ClockDoubt;
use crate::base::{MOST, Millis, NTSC, Region, mean, median, share};
use crate::timing::art::GIF_SLACK;
use rayon::prelude::*;

/// The delays, in hundredths, of the rates that recorders use and a GIF holds exactly: 10, 20, 25 and 50 FPS.
const EXACT_BEATS: [i64; 4] = [10, 5, 4, 2];
/// No animation is drawn with poses this brief, so such pictures are a recorder's frames.
const SURELY_A_FRAME: f64 = 2.0;
/// The share of delays that must keep a beat. The rest are pictures that were lost.
const NEARLY_ALL: f64 = 0.9;
/// A loop that slips is evidence if it comes round so many times, and lasts so many beats. A part of a drawing may well
/// change after two poses and then after three.
const FEWEST_LAPS: usize = 10;
const SHORTEST_LAP: f64 = 6.0;

/// `None` if they can. `survey` looks at the first pictures.
pub fn doubt(cadence: &Cadence, on_change: bool, survey: impl FnOnce() -> Survey) -> Option<ClockDoubt> {
    let gaps = || cadence.gaps.iter().map(|&gap| gap as f64);
    let usual = median(gaps())?;
    let beat = EXACT_BEATS.into_iter().find(|beat| cadence.gaps.iter().all(|gap| gap % beat == 0));
    let is_even = share(gaps().map(|gap| gap == usual)) >= Some(NEARLY_ALL);
    if (beat.is_some() || is_even) && usual <= SURELY_A_FRAME
        || !on_change && !is_even && is_carried(cadence, usual)
        || beat.is_some_and(|beat| looks_on_a_beat(&survey(), cadence.unit * beat as f64))
    {
        return None;
    }
    // A part of the recording may have shorter delays than the whole.
    let delay = cadence.unit.0 * usual.min(mean(gaps())?).max(1.0);
    Some(ClockDoubt {
        why: "A GIF's delays are whole hundredths of a second, and these may each have been rounded or cut down. The \
              bounds allow for that."
            .into(),
        factor: None,
        range: Some(GIF_SLACK.map(|slack| 1.0 + slack / delay)),
    })
}

/// Whether two neighbouring delays take turns so as to keep a whole number of frames a second, as 2, 1, 2 does for 60.
fn is_carried(cadence: &Cadence, usual: f64) -> bool {
    let near = Vec::from_iter(cadence.gaps.iter().map(|&gap| gap as f64).filter(|gap| (gap - usual).abs() <= 1.0));
    let Some(delay) = mean(near.iter().copied()) else { return false };
    let due = 100.0 / (100.0 / delay).round();
    // The sum is off by less than one delay's rounding, and again wherever a picture was lost.
    let rounding = ((1 + cadence.gaps.len() - near.len()) as f64).sqrt() / near.len() as f64;
    near.len() as f64 >= NEARLY_ALL * cadence.gaps.len() as f64
        && delay < EXACT_BEATS[0] as f64
        && (delay - due).abs() <= rounding + (NTSC - 1.0) * due
}

/// A recorder shows itself by storing one pose several times, or by a loop that comes round a `beat` early or late.
fn looks_on_a_beat(survey: &Survey, beat: Millis) -> bool {
    let slips = |part: Region| {
        let lap = |change: Return| Some(((survey.times[change.again?] - survey.times[change.picture]) / beat).round());
        let laps = Vec::from_iter(survey.returns(part).into_iter().filter_map(lap));
        let usual = median(laps.iter().copied()).unwrap_or(0.0);
        let within = |beats: f64| share(laps.iter().map(|lap| (lap - usual).abs() <= beats)).unwrap_or(0.0);
        laps.len() >= FEWEST_LAPS && usual >= SHORTEST_LAP && within(1.0) >= NEARLY_ALL && within(0.0) < NEARLY_ALL
    };
    let changes = 1 + survey.returns(survey.whole()).len();
    (changes as f64) < MOST * survey.times.len() as f64 || survey.tiles().into_par_iter().any(slips)
}
