//! How a file keeps time, as far as that must be known before it is read.

use super::cadence::{Cadence, GivenRate, Medium, NO_DELAY};
use super::excerpt::{Excerpt, Visitor};
use super::survey::{SURVEYED, Survey};
use super::timeline::{ClockDoubt, Timeline};
use super::{gif_delays, on_change};
use crate::base::{Millis, Rate, Result, text};

/// An animation file with more pictures than this is taken for a recording, whether or not it comes round.
const LONGEST_PASS: usize = 100;

#[derive(Default)]
pub struct Timekeeping {
    pub doubt: Option<ClockDoubt>,
    pub overrule: Option<GivenRate>,
    /// The recorder's frame, if it stored a picture only when the screen changed.
    pub on_change: Option<Millis>,
    /// What to tell the user, if the file holds one pass of an animation.
    pub one_pass: Option<String>,
}

impl Timekeeping {
    /// `read` gives pictures at the file's own times.
    pub fn new(
        cadence: &Cadence,
        fps: Option<Rate>,
        read: impl Fn(Excerpt, &mut Visitor) -> Result<Timeline>,
    ) -> Result<Self> {
        let grid = cadence.grid();
        let sparse = on_change::sparsest(cadence, grid).filter(|_| !cadence.lacks_delays());
        let on_change = sparse.is_some_and(|part| on_change::is_shown(&Survey::new(|visit| read(part, visit)), grid));
        let is_brief = cadence.medium != Medium::Film && (1..LONGEST_PASS).contains(&cadence.gaps.len());
        let whole = Excerpt { from: None, to: None };
        let is_one_pass = is_brief && !on_change && Survey::new(|visit| read(whole, visit)).is_one_pass();
        let mut doubt = if fps.is_none() { cadence.doubt(on_change)? } else { None };
        if cadence.medium == Medium::Gif && fps.is_none() && !is_one_pass {
            let opening =
                Excerpt { from: None, to: Some(Millis(cadence.times().take(SURVEYED).map(|gap| gap.0).sum())) };
            doubt = both(doubt, gif_delays::doubt(cadence, on_change, || Survey::new(|visit| read(opening, visit))));
        }
        Ok(Self {
            doubt,
            overrule: fps.map(|rate| cadence.overruled(rate, on_change)),
            on_change: on_change.then(|| fps.map_or(grid, Rate::frame)),
            one_pass: is_one_pass.then(|| delays_listed(cadence)),
        })
    }
}

/// Another rate is worth a word only if it lies outside the range that rounding leaves anyway.
fn both(of_rate: Option<ClockDoubt>, of_delays: Option<ClockDoubt>) -> Option<ClockDoubt> {
    let Some(ClockDoubt { why, range: Some(range), .. }) = of_delays else { return of_rate };
    let of_rate = of_rate.filter(|doubt| doubt.factor.is_some_and(|factor| factor < range[0] || factor > range[1]));
    let (why, factor) = of_rate.map_or((why.clone(), None), |doubt| (format!("{why} {}", doubt.why), doubt.factor));
    Some(ClockDoubt { why, factor, range: Some(range) })
}

fn delays_listed(cadence: &Cadence) -> String {
    let in_ms = |&delay: &i64| if delay == NO_DELAY { 0.0 } else { cadence.unit.0 * delay as f64 };
    let delays: Vec<f64> = cadence.gaps.iter().chain(&cadence.last).map(in_ms).collect();
    format!(
        "The file holds one pass of an animation, in {}. Its delays are {} ms: {} in all. Whoever made the file chose \
         them, so they need not be the game's.",
        text::count(cadence.gaps.len() + 1, "picture"),
        text::list(&Vec::from_iter(delays.iter().map(|&delay| text::number(delay, 2))), "and"),
        text::millis(Millis(delays.iter().sum()))
    )
}
