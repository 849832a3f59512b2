//! The game's `_AnimateForward`, which counts time in 256ths of a frame.

use super::track::FRAME;
use std::ops::RangeInclusive;

pub struct Player {
    last: u32,
    looping: bool,
    time: u32,
    looped: bool,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub speed: u16,
    /// The time that is on screen after it.
    pub time: u32,
    pub moved: bool,
    /// The frames whose records it applied.
    pub applied: RangeInclusive<u32>,
    /// It was made on a later pass than the first.
    pub looped: bool,
    /// It completed a pass.
    pub at_end: bool,
    /// What the game's function returns.
    pub ended: bool,
}

impl Player {
    pub fn new(frames: u32, looping: bool) -> Self {
        Self { last: (frames - 1) * FRAME, looping, time: 0, looped: false }
    }

    pub fn call(&mut self, speed: u16) -> Call {
        let (old, wanted) = (self.time, self.time + u32::from(speed));
        let new = wanted.min(self.last);
        let (mut ended, looped) = (wanted > self.last, self.looped);
        self.time = new;
        if new / FRAME != old / FRAME {
            ended = new == self.last && !self.looping;
            if new == self.last && self.looping {
                // What overshot the end is dropped, not carried into the next pass.
                (self.time, self.looped) = (0, true);
            }
        }
        // A loop that is paused just after its reset still shows its last frame.
        let time = if new == 0 && looped { self.last } else { new };
        let (applied, at_end) = (old / FRAME + 1..=new / FRAME, new == self.last);
        Call { speed, time, moved: new != old, applied, looped, at_end, ended }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_posed(looping: bool, speed: u16, calls: usize) -> Vec<f64> {
        let mut player = Player::new(5, looping);
        (0..calls).map(|_| f64::from(player.call(speed).time) / 256.0).collect()
    }

    #[test]
    fn a_loop_drops_its_overshoot_and_never_shows_frame_0() {
        assert_eq!(frames_posed(true, 256, 6), [1.0, 2.0, 3.0, 4.0, 1.0, 2.0]);
        assert_eq!(frames_posed(true, 384, 6), [1.5, 3.0, 4.0, 1.5, 3.0, 4.0]);
        assert_eq!(frames_posed(true, 128, 9), [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 0.5]);
    }

    #[test]
    fn played_once_it_returns_true_from_its_last_frame_on() {
        let mut player = Player::new(5, false);
        let calls: Vec<_> = (0..6).map(|_| player.call(256)).map(|call| (call.moved, call.ended)).collect();
        assert_eq!(calls, [(true, false), (true, false), (true, false), (true, true), (false, true), (false, true)]);
    }

    #[test]
    fn one_frame_ends_at_once_even_as_a_loop() {
        let call = Player::new(1, true).call(256);
        assert!(call.ended && !call.moved);
    }

    #[test]
    fn a_pass_takes_as_many_calls_as_the_closed_form_says() {
        for (frames, speed) in (2..40).flat_map(|frames| (1..1000).step_by(7).map(move |speed| (frames, speed))) {
            let mut player = Player::new(frames, true);
            let calls = (1..).find(|_| player.call(speed).at_end);
            assert_eq!(calls, Some(((frames - 1) * 256).div_ceil(speed.into())));
        }
    }
}
