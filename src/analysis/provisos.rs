//! What the files leave open, whatever the fit finds: a GIF's rounded delays, and clips that the clock does not pace.

use super::findings::Animation;
use super::given::Given;
use super::measurement::Measurement;
use super::no_period::NoPeriod;
use crate::base::{Bounds, Millis};
use crate::fit::period::Fit;

pub const GIF_ART: &str = "A GIF's delays are only whole hundredths of a second, so a longer recording will not help. \
                           Give Aseprite's JSON or an APNG as the sheet.";
const GIF_RECORDING: &str = "A GIF's delays are only whole hundredths of a second, so a longer one will not help. Give \
                             its true rate with --fps if it had one, or record a video.";

/// `given` is that of any subject which was not recognised by its art.
pub fn applied(mut measurement: Measurement, given: Option<&Given>) -> Measurement {
    measurement.rivals = measurement.rivals.into_iter().map(|rival| applied(rival, given)).collect();
    let (found, render) = (&mut measurement.found, measurement.assumptions.render.frame());
    if let Some(given) = given.filter(|_| found.subject().name.is_none() && !found.subject().inferred) {
        allow_for(given, &mut found.subjects[0], &mut measurement.fit, render);
        if given.paced_by.is_some() {
            found.holds.clear();
            found.stretches.iter_mut().for_each(|stretch| stretch.used = false);
        }
        measurement.advice = given.rounded.as_ref().map(|_| GIF_ART);
    }
    if let Some(range) = found.doubt.as_ref().and_then(|doubt| doubt.range) {
        for subject in &mut found.subjects {
            subject.period.iter_mut().chain(&mut subject.loop_time).for_each(|time| *time = stretched(*time, range));
        }
        measurement
            .fit
            .iter_mut()
            .flat_map(|fit| &mut fit.other_displays)
            .for_each(|display| display.shortest *= range[0]);
        measurement.advice = Some(GIF_RECORDING);
    }
    measurement
}

/// For an animation that was fitted to ticks which add up to those of `given`. `render` is one of the game's frames.
pub fn allow_for(given: &Given, animation: &mut Animation, fit: &mut Option<Fit>, render: Millis) {
    if let Some(why) = given.paced_by.filter(|_| animation.period.is_ok() || animation.loop_time.is_some()) {
        (animation.period, *fit) = (Err(NoPeriod::OtherPace(why)), None);
    }
    if let (Some(rounded), Ok(period)) = (&given.rounded, &mut animation.period) {
        let total: f64 = given.ticks.iter().sum();
        let [least, most] = [rounded.loop_ticks.low, rounded.loop_ticks.high];
        *period = stretched(*period, [total / most, total / least]);
        // A timer that resets may have added up to a frame to each, whatever its true ticks are.
        if let Some(fit) = fit {
            let lap = fit.seen().low * total;
            let shortest = |frame: f64| ((lap - frame * rounded.frames as f64) / most).max(0.0);
            period.low = if fit.allowance.is_some() { period.low.min(shortest(render.0)) } else { period.low };
            fit.other_displays
                .iter_mut()
                .for_each(|display| display.shortest = shortest(1000.0 / f64::from(display.fps)));
        }
    }
}

pub fn stretched(bounds: Bounds, [least, most]: [f64; 2]) -> Bounds {
    Bounds::new(bounds.low * least, bounds.high * most, bounds.estimate)
}
