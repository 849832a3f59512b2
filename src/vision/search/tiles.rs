//! Follows every 8 x 8 tile of the picture through six bytes: the mean luma of its quarters, and its colour.

use super::recurrence::{self, Event, Recurrence};
use crate::base::Region;
use crate::base::simd::vectorised;
use crate::footage::picture::{Picture, Plane};
use crate::footage::timeline::Stamp;
use rayon::prelude::*;

pub const TILE: u32 = 8;
/// A tile moves when one of its means does by this many levels.
const MOVE: u8 = 4;
/// A move of this many levels is not grain.
pub const PLAIN_MOVE: u8 = 12;
/// A keyframe's pulse moves no mean by this many levels.
const PULSE: u8 = 40;
/// A tile is taken for scenery once so many looks have found no loop.
const FRUITLESS: u32 = 2;
/// A sprite cuts to a pose in one frame, or in two where the recorder blends or tears pictures.
const LONGEST_CUT: u32 = 2;
/// Changes kept for each tile. Memory stops growing here, however long the recording.
const RING: usize = 48;

type Means = [u8; 8];

#[derive(Clone, Default)]
pub struct Tile {
    pub events: Vec<Event>,
    /// The loop that its latest regular stretch of events showed.
    pub recurrence: Option<Recurrence>,
    /// Pictures in which it moved plainly, and plain moves that ended in a hold.
    pub moves: u32,
    holds: u32,
    /// The picture of its first plain move.
    pub woke: u32,
    /// How often its events were looked through, and how often they showed a loop.
    looks: u32,
    loops: u32,
    /// How often its oldest events have made room for later ones.
    turnovers: u32,
    /// Its means before the move under way, when that began, and whether on a keyframe.
    leaving: Option<(Means, u32, bool)>,
}

#[derive(Clone)]
pub struct Tiles {
    pub columns: usize,
    pub tiles: Vec<Tile>,
    /// Apart from `tiles`, so that passing over those that are still touches little memory.
    means: Vec<Means>,
    moving: Vec<bool>,
    pub pictures: u32,
}

impl Tiles {
    pub fn new([width, height]: [u32; 2]) -> Self {
        let (columns, rows) = ((width / TILE) as usize, (height / TILE) as usize);
        let count = columns * rows;
        Self {
            columns,
            tiles: vec![Tile::default(); count],
            means: vec![[0; 8]; count],
            moving: vec![false; count],
            pictures: 0,
        }
    }

    pub fn region(&self, tile: usize) -> Region {
        [(tile % self.columns) as u32 * TILE, (tile / self.columns) as u32 * TILE, TILE, TILE].into()
    }

    /// The up to eight tiles that touch `tile`.
    pub fn around(&self, tile: usize) -> impl Iterator<Item = usize> + use<> {
        let (columns, rows) = (self.columns, self.tiles.len() / self.columns);
        let near = |at: usize, count: usize| at.saturating_sub(1)..(at + 2).min(count);
        let (across, down) = (near(tile % columns, columns), near(tile / columns, rows));
        down.flat_map(move |row| across.clone().map(move |column| row * columns + column))
            .filter(move |&other| other != tile)
    }

    /// The plain moves of `members`, and how many of those ended in a hold.
    pub fn moves_and_holds(&self, members: &[usize]) -> (u64, u64) {
        let tiles = members.iter().map(|&tile| &self.tiles[tile]);
        tiles.fold((0, 0), |sum, tile| (sum.0 + u64::from(tile.moves), sum.1 + u64::from(tile.holds)))
    }

    pub fn push(&mut self, picture: &Picture, stamp: Stamp, frame: u32) {
        vectorised(
            #[inline(always)]
            || self.take_in(picture, stamp, frame),
        );
    }

    #[inline(always)]
    fn take_in(&mut self, picture: &Picture, stamp: Stamp, frame: u32) {
        let columns = self.columns;
        let [mut upper, mut lower, mut u, mut v] = [2, 2, 1, 1].map(|blocks| vec![0u8; blocks * columns]);
        let [mut now, mut moved] = [0; 2].map(|_| vec![Means::default(); columns]);
        let follow = self.pictures > 0 && !stamp.damaged;
        for row in 0..self.tiles.len().checked_div(columns).unwrap_or(0) {
            block_means(picture.planes[0], 8 * row, &mut upper);
            block_means(picture.planes[0], 8 * row + 4, &mut lower);
            block_means(picture.planes[1], 4 * row, &mut u);
            block_means(picture.planes[2], 4 * row, &mut v);
            let quarters = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0).zip(u.iter().zip(&v));
            for (now, ((&upper, &lower), (&u, &v))) in now.iter_mut().zip(quarters) {
                let [upper, lower] = [upper, lower].map(|pair| u64::from(u16::from_le_bytes(pair)));
                *now = (upper | lower << 16 | u64::from(u) << 32 | u64::from(v) << 40).to_le_bytes();
            }
            let tiles = row * columns..(row + 1) * columns;
            let before = &mut self.means[tiles.clone()];
            // The whole row's differences first, which vectorises.
            let pairs = now.as_flattened().iter().zip(before.as_flattened());
            moved.as_flattened_mut().iter_mut().zip(pairs).for_each(|(moved, (a, b))| *moved = a.abs_diff(*b));
            for (column, (moving, moved)) in self.moving[tiles.clone()].iter_mut().zip(&moved).enumerate() {
                let moves = follow && reaches(*moved, MOVE);
                if moves || *moving {
                    let tile = &mut self.tiles[tiles.start + column];
                    if moves {
                        tile.leaving.get_or_insert((before[column], frame, stamp.key));
                        tile.woke = if tile.moves == 0 { self.pictures } else { tile.woke };
                        tile.moves += u32::from(reaches(*moved, if stamp.key { PULSE } else { PLAIN_MOVE }));
                    } else {
                        tile.settle(now[column], frame);
                    }
                }
                *moving = moves;
            }
            before.copy_from_slice(&now);
        }
        self.pictures += 1;
    }

    /// `next` starts on the last picture of these.
    pub fn append(&mut self, next: Self) {
        for ((tile, &means), next) in self.tiles.iter_mut().zip(&self.means).zip(next.tiles) {
            tile.settle(means, 0);
            tile.woke = if tile.moves == 0 { next.woke + self.pictures - 1 } else { tile.woke };
            tile.append(next);
        }
        (self.means, self.moving) = (next.means, next.moving);
        self.pictures += next.pictures - 1;
    }

    /// Looks for a loop in each tile's last events.
    pub fn finish(&mut self) {
        self.tiles.par_iter_mut().for_each(|tile| {
            // A tile that is busy for long enough loops now and then by chance.
            tile.recurrence.take_if(|_| tile.loops * 8 < tile.looks);
            tile.look_for_loop();
        });
    }
}

impl Tile {
    /// Whether its loop has lasted too long to be chance.
    pub fn keeps_looping(&self) -> bool {
        self.loops >= 3 && self.mostly_loops()
    }

    /// The same, or it has lately begun to loop plainly. This costs far less than `Tiles::finish`.
    pub fn may_loop(&self) -> bool {
        if self.turnovers > 0 {
            self.keeps_looping()
        } else {
            self.holds > 0 && recurrence::find(&self.events).is_some()
        }
    }

    fn mostly_loops(&self) -> bool {
        self.loops * 2 > self.looks
    }

    /// Ends the move under way, if there is one. It has stopped by the frame `until`.
    fn settle(&mut self, now: Means, until: u32) {
        let Some((left, frame, key)) = self.leaving.take() else { return };
        let size = distance(now, left);
        if size >= if key { PULSE } else { MOVE } {
            self.holds += u32::from(size >= PLAIN_MOVE);
            let step = std::array::from_fn(|at| ((i16::from(now[at]) - i16::from(left[at])) / 2) as i8);
            // On ground that slides by, only what cuts as a sprite does is worth recording.
            let is_scenery = self.looks >= FRUITLESS && self.loops == 0;
            if !is_scenery || size >= PLAIN_MOVE && until <= frame + LONGEST_CUT {
                self.record(Event { frame, step, size });
            }
        }
    }

    fn record(&mut self, event: Event) {
        if self.events.len() == RING {
            // Ground that slides by fills the ring again and again, so there each event is looked at only once.
            if self.turnovers < 3 || self.turnovers.is_multiple_of(3) || self.mostly_loops() {
                self.look_for_loop();
            }
            self.events.drain(..RING / 3);
            self.turnovers += 1;
        }
        self.events.reserve_exact(if self.events.len() == self.events.capacity() { RING / 6 } else { 0 });
        self.events.push(event);
    }

    fn append(&mut self, next: Self) {
        if next.turnovers > 0 {
            self.look_for_loop();
            self.events = next.events;
        } else {
            next.events.into_iter().for_each(|event| self.record(event));
        }
        (self.looks, self.loops) = (self.looks + next.looks, self.loops + next.loops);
        self.recurrence = next.recurrence.or(self.recurrence);
        (self.moves, self.holds) = (self.moves + next.moves, self.holds + next.holds);
    }

    fn look_for_loop(&mut self) {
        let found = recurrence::find(&self.events);
        (self.looks, self.loops) = (self.looks + 1, self.loops + u32::from(found.is_some()));
        self.recurrence = found.or(self.recurrence);
    }
}

/// Whether any of eight bytes is at least `level`, which is below 128. They are compared as one word.
fn reaches(bytes: Means, level: u8) -> bool {
    const ONES: u64 = u64::MAX / 255;
    let word = u64::from_le_bytes(bytes);
    (((word & (127 * ONES)) + u64::from(128 - level) * ONES) | word) & (128 * ONES) != 0
}

fn distance(a: Means, b: Means) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u8::max)
}

/// The means of a row of 4 x 4 blocks. Each word of four pixels is summed in two halves, which vectorises.
#[inline(always)]
fn block_means(plane: Plane, top: usize, means: &mut [u8]) {
    let [a, b, c, d] = [0, 1, 2, 3].map(|row| plane.row(top + row, 0..4 * means.len()).as_chunks::<4>().0);
    let pairs = |pixels: &[u8; 4]| {
        let word = u32::from_le_bytes(*pixels);
        (word & 0x00FF_00FF).wrapping_add((word >> 8) & 0x00FF_00FF)
    };
    for (mean, (((a, b), c), d)) in means.iter_mut().zip(a.iter().zip(b).zip(c).zip(d)) {
        let sums = pairs(a).wrapping_add(pairs(b)).wrapping_add(pairs(c)).wrapping_add(pairs(d));
        *mean = (sums.wrapping_add(sums >> 16) >> 4) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Millis;
    use crate::base::simd::same_as_its_plain_twin;
    use crate::footage::picture::Planar;

    #[test]
    fn tiles_see_the_same_with_or_without_vector_instructions() {
        let size = [77 * TILE, 2 * TILE];
        let (_, moves) = same_as_its_plain_twin(|| {
            let mut tiles = Tiles::new(size);
            for frame in 0..12 {
                // Speckled, and plainly brighter for three pictures in every six.
                let level = |at: usize| (at * at % 97) as u8 + 100 * (frame / 3 % 2) as u8;
                let planar = Planar { size, bytes: (0..Planar::byte_count(size)).map(level).collect() };
                tiles.push(&planar.picture(), Stamp { time: Millis(frame.into()), key: false, damaged: false }, frame);
            }
            (tiles.means, Vec::from_iter(tiles.tiles.iter().map(|tile| (tile.moves, tile.holds))))
        });
        assert_eq!(moves, [(3, 3); 2 * 77]);
    }

    #[test]
    fn comparing_bytes_as_a_word_agrees_with_comparing_each() {
        for level in [MOVE, PLAIN_MOVE, PULSE] {
            for (place, value) in (0..8).flat_map(|place| (0..=255).map(move |value| (place, value))) {
                let mut bytes = [level - 1; 8];
                bytes[place] = value;
                assert_eq!(reaches(bytes, level), value >= level);
            }
        }
    }
}
