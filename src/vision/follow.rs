//! Keeps a window on each subject that moves, by laying the mean of what it has shown over each new picture.
//!
//! The window need not be exact, since `steady` lays the cutouts on each other afterwards.

use super::activity::{Activity, PLAIN, TILE};
use super::grid::{self, Grid, Levels};
use super::shot::Shot;
use super::steady::{CAP, Cutout, OWN, Trail};
use super::track::Track;
use crate::base::simd::{RUN, byte, mapped, summed, vectorised, weighted_misfit};
use crate::base::{MOST, Millis, Region};
use glam::{IVec2, Vec2};

const MOST_FOLLOWED: usize = 24;
/// A window is this many times a subject's first box, with so many pixels of a view all round.
const ROOM: f32 = 1.15;
const MARGIN: f32 = 5.0;
/// A subject that shows nothing of its own is waited for this long.
const PATIENCE: Millis = Millis(1500.0);
/// For this long its window may start again larger, as more of it moves.
const YOUTH: Millis = Millis(400.0);
/// It is looked for within so many cells of where it is expected.
const REACH: i32 = 4;
/// The share of each picture that goes into the mean.
const LEARNING: f32 = 0.04;
/// For each of its cells in which nothing happens. Bare ground would otherwise fit best by staying where it is.
const IDLE: u8 = 12;
/// What a cell counts for if it has never been active, of 15. It keeps a subject that stands on its ground.
const GROUND_WEIGHT: f32 = 1.0;
/// Each cell that a place lies off the subject's course adds this share to its cost.
const SWERVING: f32 = 0.02;
/// A subject that fits this many times worse than usual is hidden, and is taken to go straight on.
const HIDDEN: f32 = 1.5;
/// That is with this many levels to spare, for one that usually fits exactly.
const LEAST_MISFIT: f32 = 4.0;
/// A young window is large enough if it holds this share of what moves.
const HELD_WHOLE: f32 = 0.9;
/// Two windows keep together if they part by less than this many pixels of a view in a picture.
const SAME_SPEED: f32 = 0.05;

struct Window {
    /// In pixels of a view, as are the others.
    middle: Vec2,
    /// Its latest move that was not the ground's, and the mean of them all.
    last_move: Vec2,
    velocity: Vec2,
    cells: [usize; 2],
    /// A view's pixels to a cell, at a zoom of 1.
    scale: f32,
    /// For each cell, the means of its three channels, and of how often it was the subject's own.
    means: [Vec<f32>; 4],
    usual_cost: f32,
    /// How far it has been moved in all, to keep the subject in its middle.
    centred: Vec2,
    /// In how many pictures it has been active.
    moves: f32,
    last_active: Millis,
    trail: Trail,
}

#[derive(Default)]
pub struct Follower {
    windows: Vec<Window>,
    subjects: u32,
}

/// What a window usually shows, to be laid on a picture at each place within `reach`.
///
/// Its rows are as long as those of the picture's part, with no weight on what is added, so a place costs one long loop.
struct Template {
    /// The three channels, and then the weights.
    planes: [Vec<u8>; 4],
    stride: usize,
    reach: usize,
    total: f32,
}

impl Template {
    fn new(window: &Window, ownership: &[f32], reach: usize) -> Self {
        let ([width, height], stride) = (window.cells, window.cells[0] + 2 * reach);
        let mut planes = [(); 4].map(|()| vec![0; (height * stride).next_multiple_of(RUN)]);
        let levels = |plane: usize| if plane < 3 { &window.means[plane] } else { ownership };
        vectorised(
            #[inline(always)]
            || {
                for (nth, plane) in planes.iter_mut().enumerate() {
                    let [least, factor] =
                        if nth < 3 { [0.0, 1.0] } else { [GROUND_WEIGHT - 0.499, 15.0 - GROUND_WEIGHT] };
                    for (to, row) in plane.chunks_mut(stride).zip(levels(nth).chunks(width)) {
                        mapped::<16, _, _, _>(&mut to[..width], [row], move |[level]| byte(least + level * factor));
                    }
                }
            },
        );
        Self { total: planes[3].iter().map(|&weight| u32::from(weight)).sum::<u32>() as f32, planes, stride, reach }
    }

    /// In levels a cell, at each place in turn. `seen` has the three channels, and then what each cell costs by itself.
    fn costs(&self, mut seen: [Vec<u8>; 4]) -> Vec<f32> {
        let (side, length) = (2 * self.reach + 1, self.planes[3].len());
        seen.iter_mut().for_each(|plane| plane.resize(length + side * self.stride, 0));
        let mut costs = vec![0.0; side * side];
        vectorised(
            #[inline(always)]
            || {
                for (place, cost) in costs.iter_mut().enumerate() {
                    let start = place / side * self.stride + place % side;
                    let from = |channel: usize| &seen[channel][start..];
                    let [a, b, c, weights] = &self.planes;
                    *cost = weighted_misfit([from(0), from(1), from(2), from(3)], [a, b, c, weights], CAP) as f32
                        / self.total;
                }
            },
        );
        costs
    }
}

/// A box round tiles that are active, in pixels of a view.
#[derive(Clone, Copy)]
struct Blob {
    middle: Vec2,
    size: Vec2,
    mass: u32,
}

impl Blob {
    /// The share of it that lies in `other`.
    fn share_in(self, other: Self) -> f32 {
        let shared = ((self.middle + self.size / 2.0).min(other.middle + other.size / 2.0)
            - (self.middle - self.size / 2.0).max(other.middle - other.size / 2.0))
        .max(Vec2::ZERO);
        shared.element_product() / self.size.element_product()
    }

    fn hull(self, other: Self) -> Self {
        let (low, high) = (
            (self.middle - self.size / 2.0).min(other.middle - other.size / 2.0),
            (self.middle + self.size / 2.0).max(other.middle + other.size / 2.0),
        );
        Self { middle: (low + high) / 2.0, size: high - low, mass: self.mass + other.mass }
    }
}

/// The heaviest first.
fn blobs(tiles: &Grid) -> Vec<Blob> {
    let blob = |tile: usize| Blob {
        middle: (Vec2::new((tile % tiles.width) as f32, (tile / tiles.width) as f32) + 0.5) * TILE as f32,
        size: Vec2::splat(TILE as f32),
        mass: tiles.values[tile].into(),
    };
    let sets = grid::connected(&Vec::from_iter(tiles.values.iter().map(|&level| level >= PLAIN)), tiles.width, 1);
    let mut blobs = Vec::from_iter(
        sets.into_iter().filter(|set| set.len() > 1).filter_map(|set| set.into_iter().map(blob).reduce(Blob::hull)),
    );
    blobs.sort_by_key(|blob| std::cmp::Reverse(blob.mass));
    blobs
}

impl Follower {
    /// Returns the trails that have ended.
    pub fn push(&mut self, before: &Shot, shot: &Shot, activity: &Activity) -> Vec<Trail> {
        if shot.stamp.damaged || shot.ground.is_cut {
            return self.finish();
        }
        self.windows.iter_mut().for_each(|window| window.follow(before, shot, activity));
        let (now, size) = (shot.stamp.time, Vec2::new(shot.luma.width as f32, shot.luma.height as f32));
        let mut is_over = Vec::from_iter(self.windows.iter().map(|window| {
            now - window.last_active > PATIENCE
                || window.middle.cmplt(Vec2::ZERO).any()
                || window.middle.cmpgt(size).any()
        }));
        for (younger, window) in self.windows.iter().enumerate() {
            let is_on_the_same = |elder: &Window| {
                window.extent(shot).share_in(elder.extent(shot)) > MOST as f32
                    && window.velocity.distance(elder.velocity) < SAME_SPEED
                    && window.age(now) > YOUTH
            };
            is_over[younger] |= self.windows[..younger].iter().any(is_on_the_same);
        }
        let mut is_over = is_over.into_iter();
        let ended =
            Vec::from_iter(self.windows.extract_if(.., |_| is_over.next() == Some(true)).map(|window| window.trail));

        for mut blob in blobs(&activity.tiles).into_iter().filter(|blob| blob.size.cmplt(size * MOST as f32).all()) {
            // One that comes in at the edge goes on growing until it is all there.
            let is_at_the_edge = blob.share_in(Blob { middle: size / 2.0, size: size - 2.0, mass: 0 }) < 1.0;
            let is_young = |window: &Window| window.age(now) <= YOUTH * if is_at_the_edge { 4.0 } else { 1.0 };
            if self
                .windows
                .iter()
                .any(|window| blob.share_in(window.extent(shot)) > if is_young(window) { HELD_WHOLE } else { 0.5 })
            {
                continue;
            }
            let own = blob;
            for young in
                self.windows.extract_if(.., |window| is_young(window) && window.inner(shot).share_in(own) > 0.0)
            {
                blob = blob.hull(young.inner(shot));
            }
            let smallest = (0..self.windows.len())
                .filter(|&at| self.windows[at].age(now) <= YOUTH)
                .min_by_key(|&at| self.windows[at].cells[0] * self.windows[at].cells[1]);
            if self.windows.len() == MOST_FOLLOWED
                && let Some(at) = smallest
                    .filter(|&at| self.windows[at].inner(shot).size.element_product() < blob.size.element_product())
            {
                self.windows.remove(at);
            }
            if self.windows.len() < MOST_FOLLOWED {
                self.subjects += 1;
                self.windows.push(Window::new(self.subjects, blob, before, shot, activity));
            }
        }
        ended
    }

    pub fn bytes(&self) -> usize {
        self.windows.iter().map(|window| window.trail.bytes()).sum()
    }

    pub fn cut_all(&mut self) -> Vec<Trail> {
        self.windows.iter_mut().map(|window| window.trail.split_off()).collect()
    }

    pub fn finish(&mut self) -> Vec<Trail> {
        self.windows.drain(..).map(|window| window.trail).collect()
    }
}

impl Window {
    fn new(subject: u32, blob: Blob, before: &Shot, shot: &Shot, activity: &Activity) -> Self {
        let size = blob.size * ROOM + 2.0 * MARGIN;
        let scale = Track::scale_for(Region::whole((2.0 * size).as_uvec2().to_array())) as f32;
        let cells = (size / scale).to_array().map(|side| side.ceil() as usize);
        let mut window = Self {
            middle: blob.middle,
            last_move: Vec2::ZERO,
            velocity: Vec2::ZERO,
            cells,
            scale: scale / shot.zoom,
            means: [(); 4].map(|()| vec![0.0; cells[0] * cells[1]]),
            usual_cost: 0.0,
            centred: Vec2::ZERO,
            moves: 1.0,
            last_active: shot.stamp.time,
            trail: Trail {
                subject,
                first: before.number,
                born: shot.stamp.time,
                cells,
                size: shot.picture.size,
                cutouts: Vec::new(),
            },
        };
        let ground = shot.ground.shift_around(&before.luma, &shot.luma, blob.middle, size);
        window.middle -= ground;
        window.cut_out(before, Vec::new());
        window.middle += ground;
        let own = window.own_cells(shot, activity);
        window.learn(shot, &own, 1.0);
        window.cut_out(shot, own);
        window
    }

    fn age(&self, now: Millis) -> Millis {
        now - self.trail.born
    }

    fn extent(&self, shot: &Shot) -> Blob {
        Blob {
            middle: self.middle,
            size: Vec2::from(self.cells.map(|side| side as f32)) * self.scale * shot.zoom,
            mass: 0,
        }
    }

    /// The box that it began with.
    fn inner(&self, shot: &Shot) -> Blob {
        Blob { size: (self.extent(shot).size - 2.0 * MARGIN - 1.0) / ROOM, ..self.extent(shot) }
    }

    /// The nearest pixel of `grid` to each cell of a window at `middle`, with `more` cells all round.
    fn cells_in(&self, grid: Grid<&[u8]>, middle: Vec2, step: f32, more: usize) -> Vec<u8> {
        if step == 1.0 {
            let cells = self.cells.map(|side| side + 2 * more);
            let corner = (middle - Vec2::from(cells.map(|side| side as f32)) / 2.0 + 0.5).floor().as_ivec2();
            return grid::cut(grid.plane(), [grid.width, grid.height], corner.to_array(), cells).values;
        }
        let along = |axis: usize, most: usize| {
            let count = self.cells[axis] + 2 * more;
            (0..count).map(move |cell| {
                ((middle[axis] + (cell as f32 - count as f32 / 2.0 + 0.5) * step) as usize).min(most - 1)
            })
        };
        let columns = Vec::from_iter(along(0, grid.width));
        let mut cells = Vec::with_capacity(columns.len() * (self.cells[1] + 2 * more));
        for y in along(1, grid.height) {
            let row = grid.row(y);
            cells.extend(columns.iter().map(|&x| row[x]));
        }
        cells
    }

    /// How surely each cell is the subject's, from 0 to 1. The ground before it only goes, and that behind it only comes.
    fn ownership(&self) -> Vec<f32> {
        let own = &self.means[3];
        // Floats that are not negative are in the order of their bits, which compare far faster.
        let plenty = OWN * f32::from_bits(own.iter().map(|own| own.to_bits()).fold(1 << 23, u32::max));
        own.iter().map(|own| (own / plenty).min(1.0)).collect()
    }

    fn follow(&mut self, before: &Shot, shot: &Shot, activity: &Activity) {
        let (step, extent) = (self.scale * shot.zoom, self.extent(shot));
        let ground = shot.ground.shift_around(&before.luma, &shot.luma, self.middle, extent.size);
        let is_active = self
            .cells_in(activity.come.borrowed(), self.middle, step, 0)
            .iter()
            .filter(|&&level| level >= PLAIN / 2)
            .count()
            > 1;
        if !is_active && !shot.ground_moves {
            self.velocity *= 1.0 - LEARNING;
            return self.cut_out(shot, Vec::new());
        }
        let ownership = self.ownership();
        // At first its speed is not known.
        let reach = if !is_active {
            1
        } else if self.moves < 4.0 {
            2 * REACH
        } else {
            REACH
        };
        let template = Template::new(self, &ownership, reach as usize);
        let starts = if is_active {
            [ground, Vec2::ZERO, ground + self.last_move]
        } else {
            [self.layer_s_shift(before, shot, &ownership); 3]
        };
        let ([luma, blue, red], mut best) = (shot.view(), (f32::INFINITY, 0.0, self.middle));
        for (nth, start) in starts.iter().enumerate() {
            if starts[..nth].iter().any(|earlier| earlier.distance(*start) < reach as f32 * step * 0.5) {
                continue;
            }
            let middle = self.middle + start;
            let mut seen = [luma, blue, red, activity.come.borrowed()]
                .map(|grid| self.cells_in(grid, middle, step, reach as usize));
            seen[3]
                .iter_mut()
                .for_each(|level| *level = if is_active { IDLE.saturating_sub(level.saturating_mul(2)) } else { 0 });
            let shifts = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
            for (shift, cost) in shifts.zip(template.costs(seen)) {
                let place = middle + shift.as_vec2() * step;
                // Of places that fit alike, the one that needs no change of course is taken.
                let off =
                    starts.iter().map(|start| (place - self.middle).distance(*start)).fold(f32::MAX, f32::min) / step;
                let worth = (cost + 1.0) * (1.0 + SWERVING * off);
                best = if worth < best.0 { (worth, cost, place) } else { best };
            }
        }

        let is_hidden = self.moves > 0.5 / LEARNING && best.1 > HIDDEN * self.usual_cost + LEAST_MISFIT;
        if !is_active {
            self.middle = if is_hidden { self.middle + starts[0] } else { best.2 };
            return self.cut_out(shot, Vec::new());
        }
        if is_hidden {
            self.middle += ground + self.velocity;
            self.usual_cost += (best.1 - self.usual_cost) * LEARNING / 4.0;
            return self.cut_out(shot, Vec::new());
        }
        let moved = best.2 - self.middle - ground;
        (self.middle, self.last_move, self.moves) = (best.2, moved, self.moves + 1.0);
        let (rate, own) = (LEARNING.max(1.0 / self.moves), self.own_cells(shot, activity));
        self.velocity = self.velocity.lerp(moved, LEARNING);
        self.usual_cost += (best.1 - self.usual_cost) * LEARNING.max(1.0 / (self.moves - 1.0));
        self.learn(shot, &own, rate);
        self.last_active = shot.stamp.time;
        self.cut_out(shot, own);
        self.centre(&ownership, step);
    }

    /// Where nothing is drawn afresh, it has stayed on screen or gone with some layer: whichever changes its own cells least.
    fn layer_s_shift(&self, before: &Shot, shot: &Shot, ownership: &[f32]) -> Vec2 {
        if shot.ground.layers.is_empty() {
            return Vec2::ZERO;
        }
        let step = self.scale * shot.zoom;
        let first = self.middle - Vec2::from(self.cells.map(|side| side as f32 - 1.0)) / 2.0 * step - 0.5;
        let read = |grid: &Grid, shift: Vec2, levels: &mut Levels| {
            levels.clear();
            grid::resampled(grid.plane(), [grid.width, grid.height], first + shift, step, self.cells, levels);
        };
        let [mut old, mut new] = <[Levels; 2]>::default();
        read(&before.luma, Vec2::ZERO, &mut old);
        let change = |&shift: &Vec2| {
            read(&shot.luma, shift, &mut new);
            summed([&old, &new, ownership], |[old, new, own]| [(old - new).abs() * own])[0] as u32
        };
        let shifts = [Vec2::ZERO].into_iter().chain(shot.ground.layers.iter().map(|layer| layer.shift));
        shifts.min_by_key(change).unwrap_or_default()
    }

    /// Which cells are the subject's own in this picture: something came there, and went from there in the one before.
    fn own_cells(&self, shot: &Shot, activity: &Activity) -> Vec<bool> {
        let places = [(&activity.come, self.middle), (&activity.gone, self.trail.last_middle().unwrap_or(self.middle))];
        let [come, gone] =
            places.map(|(grid, middle)| self.cells_in(grid.borrowed(), middle, self.scale * shot.zoom, 0));
        come.iter().zip(gone).map(|(&come, gone)| come.min(gone) >= PLAIN / 3).collect()
    }

    fn learn(&mut self, shot: &Shot, own: &[bool], rate: f32) {
        let seen = shot.view().map(|grid| self.cells_in(grid, self.middle, self.scale * shot.zoom, 0));
        for (means, seen) in
            self.means.iter_mut().zip(seen.into_iter().chain([own.iter().map(|&own| u8::from(own)).collect()]))
        {
            means.iter_mut().zip(seen).for_each(|(mean, level)| *mean += (f32::from(level) - *mean) * rate);
        }
    }

    /// Moves the window by a cell if the subject has come to lie to one side of it.
    fn centre(&mut self, ownership: &[f32], step: f32) {
        let [width, height] = self.cells;
        let (mut columns, mut moment, mut mass) = (vec![0.0; width], Vec2::ZERO, f32::MIN_POSITIVE);
        for (y, row) in ownership.chunks(width).enumerate() {
            columns.iter_mut().zip(row).for_each(|(column, own)| *column += own);
            moment.y += y as f32 * row.iter().sum::<f32>();
        }
        for (x, column) in columns.iter().enumerate() {
            (moment.x, mass) = (moment.x + x as f32 * column, mass + column);
        }
        let size = Vec2::new(width as f32, height as f32);
        let by = ((moment / mass - (size - 1.0) / 2.0) / (1.0 + size / 16.0)).trunc().clamp(Vec2::NEG_ONE, Vec2::ONE);
        if by != Vec2::ZERO && mass > 1.0 {
            let from = |cell: usize| {
                let [x, y] = [(cell % width, by.x, width), (cell / width, by.y, height)]
                    .map(|(at, by, most)| ((at as f32 + by) as usize).min(most - 1));
                y * width + x
            };
            self.means.iter_mut().for_each(|means| *means = (0..means.len()).map(|cell| means[from(cell)]).collect());
            (self.middle, self.centred) = (self.middle + by * step, self.centred + by * step);
        }
    }

    fn cut_out(&mut self, shot: &Shot, own: Vec<bool>) {
        self.trail.cutouts.push(Cutout::new(shot, self.middle, self.centred, self.cells, self.scale * shot.zoom, own));
    }
}
