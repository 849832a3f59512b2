//! What the fit takes to be true of the game.

use crate::base::{Millis, Rate};
use crate::timing::{Observation, Timer};

/// What is taken to be true of the game.
#[derive(Clone, Copy, Debug)]
pub struct Assumptions {
    pub render: Rate,
    pub timer: Timer,
    /// The clock never jumped unseen.
    pub steady: bool,
    /// Where nobody said how often the game draws: the longest step that its logic, its drawing or an editor may work in.
    pub coarsest_step: Option<Millis>,
    /// Likewise the longest frame of a display that it may be drawing to.
    pub slowest_display: Option<Millis>,
    /// The share of the time for which the whole picture was seen to stall.
    pub stalled: f64,
}

/// Games tick, and videos are edited, at 20 Hz or more.
const COARSEST_STEP: Millis = Millis(50.0);

impl Assumptions {
    /// `render` is the rate that was stated, if one was.
    pub fn new(render: Option<Rate>, timer: Timer, steady: bool) -> Self {
        let unless_stated = render.is_none().then_some(COARSEST_STEP);
        let coarsest_step = unless_stated.filter(|_| !steady);
        Self {
            render: render.unwrap_or(Rate::SIXTY),
            timer,
            steady,
            coarsest_step,
            slowest_display: unless_stated,
            stalled: 0.0,
        }
    }

    /// A render frame, a tenth more for jitter, and the millisecond that containers round to.
    pub fn lag(self) -> f64 {
        1.1 * self.render.frame().0 + 1.0
    }

    /// The coarser of the two grids that a change is put on before it is seen.
    pub fn frame(self, observation: &Observation) -> f64 {
        self.render.frame().0.max(observation.window().0)
    }
}
