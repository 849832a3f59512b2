//! One picture, with all that is worked out from it and the one before.

use super::activity::Activity;
use super::grid::{self, Grid, View};
use super::ground::{self, Step};
use super::transitions;
use crate::base::Millis;
use crate::footage::picture::Planar;
use crate::footage::timeline::Stamp;
use glam::Vec2;
use std::collections::VecDeque;
use std::sync::Arc;

/// A ground that scrolls moves again within this time, or by a pixel. Waves that jump on and then hold are no ground.
pub const SCROLLING: Millis = Millis(110.0);
/// That is a pixel of a view, and a little for error.
const CREEP: f32 = 1.2;
/// An encoder takes this long to settle after the ground has moved.
const SETTLING: Millis = Millis(900.0);
/// The zoom is measured over so many pictures.
const ZOOM_OVER: usize = 16;

pub struct Shot {
    pub number: usize,
    pub stamp: Stamp,
    pub picture: Planar,
    /// Of its view.
    pub luma: Grid,
    /// Much reduced, for what the whole picture plays.
    pub outline: Planar,
    pub ground: Step,
    /// How many times as large the ground is as in the first picture.
    pub zoom: f32,
    /// Some ground has lately moved, if only slowly.
    pub ground_moves: bool,
}

impl Shot {
    pub fn view(&self) -> View<'_> {
        grid::view(&self.luma, &self.picture)
    }
}

/// A shot after the one before it, and what has changed between them.
pub type Pair = (Arc<Shot>, Arc<Shot>, Activity);

/// Makes shots of pictures, and hands each on once the next few have shown whether its ground scrolls.
#[derive(Default)]
pub struct Shots {
    handed_on: Option<Arc<Shot>>,
    waiting: VecDeque<Shot>,
    last_scroll: Option<Millis>,
    recent_shifts: VecDeque<Vec2>,
    /// A view that the zoom is measured from, how far the ground has shifted since, and the zoom that each picture adds.
    anchor: Option<(Grid, Vec2, f32)>,
    last_drift: Option<Millis>,
}

impl Shots {
    pub fn push(&mut self, picture: Planar, stamp: Stamp) {
        // Both at once, while the picture is still in the processor's cache.
        let (outline, luma) = (transitions::reduced(&picture), grid::luma(&picture));
        let before = self.waiting.back().or(self.handed_on.as_deref());
        let expected = self.recent_shifts.make_contiguous();
        let ground = before.map_or_else(Step::default, |before| ground::step(&before.luma, &luma, expected));
        for layer in &ground.layers {
            self.recent_shifts.retain(|shift| shift.distance(layer.shift) > CREEP / 6.0);
            self.recent_shifts.push_front(layer.shift);
        }
        self.recent_shifts.truncate(ground::MOST_LAYERS + 1);

        let number = before.map_or(0, |before| before.number + 1);
        let (anchor, shifted, growth) = self.anchor.get_or_insert_with(|| (luma.clone(), Vec2::ZERO, 1.0));
        *shifted += ground.layers.first().map_or(Vec2::ZERO, |layer| layer.shift);
        if number % ZOOM_OVER == ZOOM_OVER - 1 {
            let (has_drifted, grown) = ground::drift(anchor, &luma, *shifted);
            *growth = grown.powf(1.0 / ZOOM_OVER as f32);
            self.last_drift = if has_drifted || grown != 1.0 { Some(stamp.time) } else { self.last_drift };
            (*anchor, *shifted) = (luma.clone(), Vec2::ZERO);
        }
        let zoom = before.map_or(1.0, |before| before.zoom * *growth);
        let shot = Shot { number, stamp, picture, luma, outline, ground, zoom, ground_moves: false };
        if number == 0 { self.handed_on = Some(Arc::new(shot)) } else { self.waiting.push_back(shot) }
    }

    /// The next shot, if it is ready. With `is_over`, no more pictures are waited for.
    pub fn hand_on(&mut self, is_over: bool) -> Option<Pair> {
        let time = self.waiting.front()?.stamp.time;
        (is_over || self.waiting.back()?.stamp.time - time >= SCROLLING).then_some(())?;
        let mut shot = self.waiting.pop_front()?;
        let mut soon = self.waiting.iter().take_while(|later| later.stamp.time - time <= SCROLLING);
        let scrolls = self.last_scroll.is_some_and(|last| time - last <= SCROLLING)
            || soon.any(|later| !later.ground.layers.is_empty());
        self.last_scroll = if shot.ground.layers.is_empty() { self.last_scroll } else { Some(time) };
        shot.ground.layers.retain(|layer| scrolls || layer.shift.length() < CREEP);
        self.last_drift = if shot.ground.layers.is_empty() { self.last_drift } else { Some(time) };
        shot.ground_moves = self.last_drift.is_some_and(|last| time - last < SETTLING);
        let shot = Arc::new(shot);
        let before = self.handed_on.replace(Arc::clone(&shot))?;
        let activity =
            Activity::between(&before.view(), &shot.view(), &shot.ground.layers, shot.ground_moves, shot.stamp.key);
        Some((before, shot, activity))
    }
}
