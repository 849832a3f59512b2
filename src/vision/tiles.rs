//! Keeps whichever tiles of the picture are active, so that a track can be made of any of them afterwards.

use super::activity::{Activity, PLAIN, TILE};
use super::grid::{Grid, around};
use super::shot::Shot;
use super::signatures::distance;
use super::track::Track;
use crate::base::simd::{prefetch, squares_apart, vectorised};
use crate::base::{MOST, Region, quantile};
use crate::footage::picture::Planar;
use crate::footage::timeline::Stamp;
use std::ops::Range;

/// The side of a tile in pixels, and its bytes of luma and colour.
const SIDE: usize = 2 * TILE;
const BYTES: usize = SIDE * SIDE * 3 / 2;
/// Where among those each colour starts.
const BLUE: usize = SIDE * SIDE;
const RED: usize = BLUE + TILE * TILE;
/// A tile is kept for so many pictures after each time that it was active so far, and at most the second number.
const WATCHED: usize = 12;
const LONGEST_WATCH: usize = 360;
/// A step under this share of a tile's large ones is the encoder catching up.
const MINOR: f64 = 0.3;

/// No more versions are kept than take this many bytes.
const MOST_BYTES: usize = 64 << 20;

type Pixels = [u8; BYTES];

#[derive(Clone, Default)]
pub struct Tile {
    /// Each from the picture that it was first seen in, with its place among those of all tiles.
    versions: Vec<(u32, u32)>,
    /// The pictures in which it was active, of a track's few thousand, and by how many levels.
    pub events: Vec<(u16, u8)>,
}

pub struct Tiles {
    pub all: Vec<Tile>,
    /// Columns and rows.
    pub size: [usize; 2],
    pub stamps: Vec<Stamp>,
    pub ground_moves: Vec<bool>,
    /// Every tile's, in the order that they came. One list goes back to the system whole, where thousands would leave holes.
    versions: Vec<Pixels>,
    first: usize,
    first_picture: Planar,
    /// The luma of each tile, in a view, as it was when it was last active.
    at_rest: Grid,
    /// For each tile, the last picture that it is kept for, and its latest version. These are read for every picture, so they lie
    /// together.
    watched_until: Vec<usize>,
    latest: Vec<Pixels>,
}

/// Where one plane of a tile starts in a picture, how far apart its rows are there, and how much of it the picture has.
#[derive(Clone, Copy)]
struct Square {
    start: usize,
    stride: usize,
    size: [usize; 2],
}

/// Those of the tile in that column and row, in a picture of `size`.
#[inline(always)]
fn squares([width, height]: [u32; 2], [column, row]: [usize; 2]) -> [Square; 3] {
    let (width, height) = (width as usize, height as usize);
    let (stride, rows) = (width.div_ceil(2), height.div_ceil(2));
    let size = [(width - column * SIDE).min(SIDE), (height - row * SIDE).min(SIDE)];
    let luma = Square { start: (row * width + column) * SIDE, stride: width, size };
    let start = width * height + (row * stride + column) * TILE;
    let blue = Square { start, stride, size: [size[0].div_ceil(2), size[1].div_ceil(2)] };
    [luma, blue, Square { start: start + stride * rows, ..blue }]
}

impl Square {
    /// Tells `take` where each row lies in the picture, and in a plane of a tile so `WIDE`.
    #[inline(always)]
    fn each_row<const WIDE: usize>(self, mut take: impl FnMut(Range<usize>, Range<usize>)) {
        // A copy of a length that is known beforehand is one move, and any other is a call.
        if self.size == [WIDE; 2] {
            self.rows::<WIDE>([WIDE; 2], &mut take)
        } else {
            self.rows::<WIDE>(self.size, &mut take)
        }
    }

    #[inline(always)]
    fn rows<const WIDE: usize>(self, [width, height]: [usize; 2], take: &mut impl FnMut(Range<usize>, Range<usize>)) {
        for y in 0..height {
            let start = self.start + y * self.stride;
            take(start..start + width, y * WIDE..y * WIDE + width);
        }
    }
}

#[inline(always)]
fn gather(picture: &Planar, tile: [usize; 2], pixels: &mut Pixels) {
    let ([luma, blue, red], bytes) = (squares(picture.size, tile), &picture.bytes[..]);
    luma.each_row::<SIDE>(|from, to| pixels[to].copy_from_slice(&bytes[from]));
    blue.each_row::<TILE>(|from, to| pixels[BLUE..][to].copy_from_slice(&bytes[from]));
    red.each_row::<TILE>(|from, to| pixels[RED..][to].copy_from_slice(&bytes[from]));
}

fn paint(picture: &mut Planar, tile: [usize; 2], pixels: &Pixels) {
    let ([luma, blue, red], bytes) = (squares(picture.size, tile), &mut picture.bytes[..]);
    luma.each_row::<SIDE>(|to, from| bytes[to].copy_from_slice(&pixels[from]));
    blue.each_row::<TILE>(|to, from| bytes[to].copy_from_slice(&pixels[BLUE..][from]));
    red.each_row::<TILE>(|to, from| bytes[to].copy_from_slice(&pixels[RED..][from]));
}

impl Tile {
    pub fn activity(&self, span: &Range<usize>) -> usize {
        self.events.iter().filter(|event| span.contains(&(event.0 as usize))).map(|event| usize::from(event.1)).sum()
    }

    /// The pictures in which it changed about as plainly as it ever does.
    pub fn changes(&self) -> impl Iterator<Item = usize> {
        let large = quantile(self.events.iter().map(|event| event.1.into()), MOST).unwrap_or(0.0);
        self.events.iter().filter(move |event| f64::from(event.1) >= MINOR * large).map(|event| event.0 as usize)
    }
}

impl Tiles {
    pub fn new(shot: &Shot) -> Self {
        let size = shot.picture.size.map(|side| (side as usize).div_ceil(SIDE));
        Self {
            all: vec![Tile::default(); size[0] * size[1]],
            size,
            stamps: vec![shot.stamp],
            ground_moves: vec![shot.ground_moves],
            versions: Vec::with_capacity(MOST_BYTES / BYTES + 2 * size[0] * size[1]),
            first: shot.number,
            first_picture: shot.picture.clone(),
            at_rest: shot.luma.clone(),
            watched_until: vec![0; size[0] * size[1]],
            latest: vec![[0; BYTES]; size[0] * size[1]],
        }
    }

    pub fn is_full(&self) -> bool {
        self.versions.len() * BYTES > MOST_BYTES
    }

    fn shown(&self, tile: &Tile, picture: usize) -> &Pixels {
        let nth = tile.versions.partition_point(|version| version.0 as usize <= picture).max(1) - 1;
        &self.versions[tile.versions[nth].1 as usize]
    }

    /// The squared distance between what `tile` shows in two pictures.
    pub fn apart(&self, tile: &Tile, a: usize, b: usize) -> f32 {
        distance(self.shown(tile, a), self.shown(tile, b), u8::MAX)
    }

    /// From its darkest pixel to its brightest.
    pub fn contrast(&self, tile: &Tile, picture: usize) -> f32 {
        crate::base::spread(self.shown(tile, picture)[..BLUE].iter().map(|&level| level.into())) as f32
    }

    pub fn push(&mut self, before: &Shot, shot: &Shot, activity: &Activity) {
        let (now, least) = (self.stamps.len(), if shot.ground_moves { PLAIN / 2 } else { 1 });
        self.stamps.push(shot.stamp);
        self.ground_moves.push(shot.ground_moves);
        let levels = self.levels(shot, activity).into_iter().enumerate();
        for (tile, level) in levels.filter(|&(_, level)| level >= least && !shot.stamp.damaged) {
            self.all[tile].events.push((now as u16, level));
            let until = now + (WATCHED * self.all[tile].events.len()).min(LONGEST_WATCH);
            for near in around(tile, self.size, 1) {
                if self.watched_until[near] < now {
                    let mut old = [0; BYTES];
                    gather(&before.picture, [near % self.size[0], near / self.size[0]], &mut old);
                    self.keep(near, now - 1, &old);
                }
                self.watched_until[near] = self.watched_until[near].max(until);
            }
        }
        vectorised(
            #[inline(always)]
            || {
                // A row is gathered first, since what has only just been written piecemeal is slow to read whole.
                let mut watched = Vec::with_capacity(self.size[0]);
                for row in 0..self.size[1] {
                    for (column, tile) in (row * self.size[0]..(row + 1) * self.size[0]).enumerate() {
                        if self.watched_until[tile] >= now {
                            gather(&shot.picture, [column, row], &mut watched.push_mut((tile, [0; BYTES])).1);
                        }
                    }
                    for (tile, new) in &watched {
                        // Half a level is only rounding. No difference need count for more than all that is allowed.
                        if squares_apart(&self.latest[*tile], new, BYTES as u8) > BYTES as i32 / 4 {
                            self.keep(*tile, now, new);
                        }
                    }
                    watched.clear();
                }
            },
        );
    }

    fn keep(&mut self, tile: usize, picture: usize, &pixels: &Pixels) {
        self.all[tile].versions.push((picture as u32, self.versions.len() as u32));
        self.versions.push(pixels);
        self.latest[tile] = pixels;
    }

    /// How active each tile is. An encoder lets a faint change in by a level at a time, so that is added up.
    fn levels(&mut self, shot: &Shot, activity: &Activity) -> Vec<u8> {
        let (now, mut levels) = (&shot.luma, activity.tiles.values.clone());
        if shot.ground_moves || shot.stamp.key {
            self.at_rest.values.copy_from_slice(&now.values);
            return levels;
        }
        let mut most = vec![0; self.size[0] * TILE];
        let bands = self.at_rest.values.chunks_mut(TILE * now.width).zip(now.values.chunks(TILE * now.width));
        for ((old, new), levels) in bands.zip(levels.chunks_mut(self.size[0])) {
            most.fill(0);
            for (old, new) in old.chunks(now.width).zip(new.chunks(now.width)) {
                for (most, (old, new)) in most.iter_mut().zip(old.iter().zip(new)) {
                    *most = old.abs_diff(*new).max(*most);
                }
            }
            // Nearly every row of a still scene ends here.
            if most.iter().fold(0, |all, &most| most.max(all)) <= activity.floor + 1
                && levels.iter().fold(0, |any, level| any | level) == 0
            {
                continue;
            }
            for (column, (level, most)) in levels.iter_mut().zip(most.as_chunks::<TILE>().0).enumerate() {
                *level = (*level).max(u8::from(most.iter().any(|&most| most > activity.floor + 1)));
                if *level > 0 {
                    for row in (0..old.len()).step_by(now.width) {
                        let part = row + column * TILE..row + now.width.min((column + 1) * TILE);
                        old[part.clone()].copy_from_slice(&new[part]);
                    }
                }
            }
        }
        levels
    }

    /// Forgets the activity of whatever only passed through a place in a picture, by its number in the recording.
    pub fn forget(&mut self, passing: &[(usize, Region)]) {
        let mut forgotten = vec![Vec::new(); self.all.len()];
        for &(picture, place) in passing.iter().filter(|each| each.0 >= self.first) {
            self.within(place).for_each(|tile| forgotten[tile].push((picture - self.first) as u16));
        }
        for (tile, mut forgotten) in self.all.iter_mut().zip(forgotten) {
            forgotten.sort_unstable();
            tile.events.retain(|event| forgotten.binary_search(&event.0).is_err());
        }
    }

    pub fn region(&self, tile: usize) -> Region {
        let whole = Region::whole(self.first_picture.size);
        let [x, y] = [tile % self.size[0], tile / self.size[0]].map(|nth| (nth * SIDE) as u32);
        whole.overlap([x, y, SIDE as u32, SIDE as u32].into()).unwrap_or(whole)
    }

    fn within(&self, place: Region) -> impl Iterator<Item = usize> {
        let touched = |from: u32, to: u32| from as usize / SIDE..(to as usize).div_ceil(SIDE);
        touched(place.y, place.bottom())
            .flat_map(move |y| touched(place.x, place.right()).map(move |x| y * self.size[0] + x))
    }

    fn place_of(&self, members: &[usize]) -> Region {
        members
            .iter()
            .map(|&tile| self.region(tile))
            .reduce(Region::hull)
            .unwrap_or(Region::whole(self.first_picture.size))
    }

    /// At most, which is if it changes in every picture.
    pub fn bytes_of_a_track(&self, members: &[usize]) -> usize {
        let place @ Region { width, height, .. } = self.place_of(members);
        self.stamps.len() * Planar::byte_count([width, height].map(|side| side.div_ceil(Track::scale_for(place))))
    }

    /// What `members` show.
    pub fn track(&self, members: &[usize]) -> Track {
        let place = self.place_of(members);
        let (mut canvas, scale) = (self.first_picture.picture().crop(place, 1), Track::scale_for(place));
        let columns = (place.width as usize).div_ceil(SIDE);
        let mut unseen = Vec::from_iter(self.within(place).map(|tile| &self.all[tile].versions[..]));
        // The picture in which each tile next changes. Its first version stands for all before that.
        let mut due = Vec::from_iter(unseen.iter().map(|versions| if versions.is_empty() { u32::MAX } else { 0 }));
        let mut track = Track { first: self.first, ground_moves: self.ground_moves.clone(), ..Track::default() };
        for (picture, &stamp) in (0..).zip(&self.stamps) {
            let mut is_new = picture == 0;
            for (nth, due) in due.iter_mut().enumerate() {
                while *due <= picture
                    && let Some(&(_, version)) = unseen[nth].split_off_first()
                {
                    paint(&mut canvas, [nth % columns, nth / columns], &self.versions[version as usize]);
                    unseen[nth].first().iter().for_each(|next| prefetch(&self.versions[next.1 as usize]));
                    (*due, is_new) = (unseen[nth].first().map_or(u32::MAX, |next| next.0), true);
                }
            }
            if is_new { track.push(stamp, place, canvas.reduced(scale).into_owned()) } else { track.repeat(stamp) }
        }
        let ([width, height], mut is_member) = (track.cutouts[0].size, vec![false; self.all.len()]);
        members.iter().for_each(|&tile| is_member[tile] = true);
        let tile_at = |x: u32, y: u32| {
            (place.y + y * scale) as usize / SIDE * self.size[0] + (place.x + x * scale) as usize / SIDE
        };
        track.mask =
            (0..width * height).map(|pixel| f32::from(is_member[tile_at(pixel % width, pixel / width)])).collect();
        track.steps = vec![0; self.stamps.len()];
        for &(picture, level) in members.iter().flat_map(|&tile| &self.all[tile].events) {
            track.steps[picture as usize] = level.max(track.steps[picture as usize]);
        }
        track
    }
}
