//! Timers that restart at each advance. They round every hold up to whole render frames, so the line through the
//! changes overstates the period: 4 ticks of 24 ms look exactly like 4 of 25.

use super::accounts::LongHolds;
use super::assumptions::Assumptions;
use super::clock::{CLOCK_TOLERANCE, Clock};
use super::constraints::Constraints;
use super::holds::usual_holds;
use super::pace::Pace;
use crate::base::{Bounds, NTSC, spread};
use crate::timing::{Observation, Pattern, Timer};

/// Such a timer never makes up a frame that the game drops. This many may be lost over a recording...
const SLIPPED_FRAMES: f64 = 5.0;
/// ...but in no more than this share of the holds.
const SLIPPED_SHARE: f64 = 0.03;

/// The rates of displays, and of games that draw on every second frame of one, other than 60. Each comes with how much longer
/// its frame may be. At 240 Hz that would let nearly any hold pass.
const OTHER_DISPLAYS: [(u32, f64); 7] =
    [(30, NTSC), (50, NTSC), (75, NTSC), (120, NTSC), (144, NTSC), (165, NTSC), (240, 1.0)];
/// Timestamps are rounded to this many ms.
const ROUNDED: f64 = 1.0;
/// Loops that last whole pictures to within this share of one may keep starting at the same moments, by a clock's drift.
const ROUND_AGAIN: f64 = 0.15;

/// A display on which a timer that resets would give the holds that were seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OtherDisplay {
    pub fps: u32,
    /// The shortest period that it would round up to them.
    pub shortest: f64,
}

/// The displays of whose frames a loop of these `ticks` may last a whole number.
/// `holds` are those that were seen whole, each known to within `frame`.
pub(super) fn other_displays(
    pace: &Pace,
    ticks: &[f64],
    holds: &[Option<f64>],
    frame: f64,
    assumptions: Assumptions,
) -> Vec<OtherDisplay> {
    let Some(slowest) = assumptions.slowest_display.filter(|_| assumptions.timer != Timer::FreeRunning) else {
        return Vec::new();
    };
    let (total, trusted) = (ticks.iter().sum::<f64>(), pace.clock.trusted());
    let (lap, band) = (pace.seen.scaled(total), trusted.stray(pace.seen.estimate).max(frame) + ROUNDED);
    let fits = |(fps, longer): (u32, f64)| {
        let drawn = 1000.0 / f64::from(fps);
        (drawn <= slowest.0).then_some(())?;
        // Such holds are exact, so the changes keep as close to their line as to any. But a clock that wanders has none.
        let keeps_to = |&frames: &f64| {
            let exact = Bounds::new(frames * drawn / total, frames * drawn * longer / total, pace.seen.estimate)
                .widened(CLOCK_TOLERANCE);
            // Uneven ticks are each rounded by another amount, so the changes keep coming off that line.
            let period = periods_in_frames(ticks, frames)[1];
            let off = ticks.iter().scan(0.0, |off, ticks| {
                *off += drawn * ((ticks * period).ceil() - frames * ticks / total);
                Some(*off)
            });
            let band = band.max(frame + spread(off) + ROUNDED);
            pace.long_holds == LongHolds::NotPaidBack
                || trusted.stray(exact.estimate.clamp(exact.low, exact.high)) <= band
        };
        let counts = (lap.low / longer / drawn).ceil() as u64..=(lap.high / drawn) as u64;
        let has_whole_holds = |&frames: &f64| {
            // A hold's mean is sharper than a picture where the loop starts at several moments within one.
            let pictures = frames * drawn / frame;
            let comes_round = |&laps: &f64| (laps * pictures - (laps * pictures).round()).abs() <= ROUND_AGAIN;
            let (moments, laps) =
                ((1..10).map(f64::from).find(comes_round), trusted.holds() as f64 / ticks.len() as f64);
            let doubt = frame * (1.0 / moments.unwrap_or(10.0) + 0.5 / laps.sqrt()).min(0.5);
            let is_whole = |hold: &f64| (hold - drawn * (hold / drawn).round()).abs() < doubt + hold * (NTSC - 1.0);
            ticks.len() == 1 || holds.iter().flatten().all(is_whole)
        };
        let fewest = counts.map(|frames| frames as f64).filter(keeps_to).find(has_whole_holds)?;
        Some(OtherDisplay { fps, shortest: periods_in_frames(ticks, fewest)[0] * drawn / NTSC })
    };
    OTHER_DISPLAYS.into_iter().filter_map(fits).collect()
}

/// In frames, the periods just short of and just at the one from which `ticks`, each rounded up, come to so many `frames`.
fn periods_in_frames(ticks: &[f64], frames: f64) -> [f64; 2] {
    let (mut short, mut long) = (0.0f64, frames / ticks.iter().sum::<f64>());
    for _ in 0..f32::MANTISSA_DIGITS {
        let middle = short.midpoint(long);
        let is_enough = ticks.iter().map(|ticks| (ticks * middle).ceil()).sum::<f64>() >= frames;
        (short, long) = if is_enough { (short, middle) } else { (middle, long) };
    }
    [short, long]
}

/// If every pose may be lasting a fixed whole number of render frames: that clock, in the pattern's own ticks, and
/// the periods that a resetting timer would round up to it.
pub fn reset_account(
    observation: &Observation,
    pattern: &Pattern,
    free: Option<&Pace>,
    assumptions: Assumptions,
) -> Option<(Pace, Bounds)> {
    if assumptions.timer == Timer::FreeRunning {
        return None;
    }
    let render = assumptions.render.frame().0;
    let ticks = pattern.ticks();
    let holds = match (ticks, free) {
        ([ticks], Some(free)) => vec![Some(free.seen.estimate * ticks)],
        _ => usual_holds(observation, ticks.len()),
    };
    // A pose that was never seen whole is taken to be in proportion.
    let due = |step: usize| {
        holds[step].map(|hold| (hold / render).round()).or(Some((free?.seen.estimate * ticks[step] / render).ceil()))
    };
    let frames: Vec<f64> =
        (0..ticks.len()).map(|step| due(step).filter(|&frames| frames >= 1.0)).collect::<Option<_>>()?;
    let rounds_up = |(frames, ticks): (&f64, &f64)| {
        Some(Bounds::new((frames - 1.0) * render / NTSC / ticks, frames * render * NTSC / ticks, f64::INFINITY))
    };
    let periods = frames.iter().zip(ticks).map(rounds_up).reduce(|a, b| a?.meet(b?))??;

    let whole = Pattern::new(&frames);
    let frames_per_tick = frames.iter().sum::<f64>() / pattern.total();
    let pace = match (ticks, free) {
        ([_], free) => free?.clone(),
        _ => {
            let in_frames = Constraints::new(observation.segments(&whole), assumptions.lag());
            let found = Pace::new(&in_frames, assumptions.frame(observation), assumptions)?;
            let all = Constraints::new(observation.segments(pattern), 0.0).all;
            let constraints = Constraints { all, ..found.clock.constraints };
            let clock = Clock { constraints, steady: found.clock.steady.scaled(frames_per_tick), ..found.clock };
            Pace {
                clock,
                seen: found.seen.scaled(frames_per_tick),
                unpaid: found.unpaid.map(|unpaid| unpaid.scaled(frames_per_tick)),
                ..found
            }
        }
    };
    let (clock, seen) = (&pace.clock, pace.seen);
    let exact = render * frames_per_tick;
    let slip = SLIPPED_FRAMES.min(SLIPPED_SHARE * clock.constraints.holds() as f64) * render / clock.constraints.span();
    let in_step = seen.high >= exact / NTSC && (seen.low <= exact * NTSC || seen.estimate <= exact * NTSC + slip);
    // The game cannot be drawing more slowly than the changes show.
    let high = periods.high.min(periods.high / NTSC * (seen.high / exact).max(1.0));
    in_step.then(|| (pace, Bounds::new(periods.low, high, high).widened(CLOCK_TOLERANCE)))
}
