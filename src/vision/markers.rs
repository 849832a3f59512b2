//! Measures how far the ground goes, by keeping markers on it while it moves.
//!
//! The errors of each picture's shift would add up. A marker is always held against the picture that it was set in.

use super::block::{BLOCK, Block, Patch};
use super::grid::Grid;
use super::ground;
use super::index::{GroundLeg, Way};
use super::layers::{self, LayerMap};
use super::shot::Shot;
use super::track::Track;
use crate::base::{Bounds, Millis, Region};
use crate::fit::travel;
use crate::footage::timeline::Stamp;
use crate::timing::Leg;
use glam::Vec2;
use rayon::prelude::*;
use std::ops::Range;

/// There is a marker in each of about so many cells across, and empty cells get one every so many pictures.
const CELLS: usize = 14;
const RENEWED: usize = 8;
/// A soft ground, such as cloud or haze, shows only in a view that is reduced so many times more.
const SOFT: usize = 4;
/// A marker is set where the ground slopes by so many levels every way, and lost once it is off by so many times that.
const LEAST_SLOPE: f32 = 1.5;
const LOST: f32 = 1.2;
/// The ground under a subject is that of the middle one of so many markers.
const NEAREST: usize = 5;
/// A marker behind a subject counts as this many times as far as one below it, which is what it walks on.
const BEHIND: f32 = 4.0;
/// Over a few pictures, markers on one layer part by less than so many pixels.
const SAME_WAY: f32 = 0.5;
/// So many points of a leg are kept for a plot: of a subject's, and of the ground's, which has far more.
const PLOTTED: [usize; 2] = [96, 8];

struct Marker {
    /// The numbers of those that it was found in.
    pictures: Range<usize>,
    /// Its middle in the picture's pixels, from each picture in which that changed. Many stand for minutes.
    moves: Vec<(u32, Vec2)>,
    /// The picture's pixels to one of the patch's.
    scale: f32,
}

/// A marker that is still being found, and what by.
struct Held {
    marker: Marker,
    patch: Patch,
    slope: f32,
}

#[derive(Default)]
pub struct Markers {
    held: Vec<Held>,
    lost: Vec<Marker>,
    /// The latest picture's soft view.
    soft: Grid,
    /// A recent picture's number, time and view, until the layers have been told apart.
    earlier: Option<(usize, Millis, Grid)>,
    pub layers: Option<LayerMap>,
}

impl Marker {
    /// In the last picture that it was found in, and in the one before.
    fn corners(&self) -> [Vec2; 2] {
        let last = self.moves.len() - 1;
        let has_just_moved = self.moves[last].0 as usize + 1 == self.pictures.end;
        [last, last.saturating_sub(has_just_moved.into())]
            .map(|nth| self.moves[nth].1 / self.scale - BLOCK as f32 / 2.0)
    }

    fn is_soft(&self) -> bool {
        self.scale > 2.0
    }

    fn at(&self, picture: usize) -> Option<Vec2> {
        self.pictures.contains(&picture).then_some(())?;
        // One that has never stood needs no search.
        let most = (picture - self.pictures.start).min(self.moves.len() - 1);
        let is_by_then = |moved: &(u32, Vec2)| moved.0 as usize <= picture;
        Some(
            self.moves[if is_by_then(&self.moves[most]) { most } else { self.moves.partition_point(is_by_then) - 1 }].1,
        )
    }

    /// In the next picture.
    fn go_on_to(&mut self, middle: Vec2) {
        if self.moves.last().is_none_or(|last| last.1 != middle) {
            self.moves.push((self.pictures.end as u32, middle));
        }
        self.pictures.end += 1;
    }
}

impl Held {
    fn let_go(mut self) -> Marker {
        self.marker.moves.shrink_to_fit();
        self.marker
    }
}

impl Markers {
    fn held(&self) -> impl Iterator<Item = &Marker> {
        self.held.iter().map(|held| &held.marker)
    }

    pub fn push(&mut self, before: &Shot, shot: &Shot) {
        let soft_before = std::mem::replace(&mut self.soft, shot.luma.reduced(SOFT));
        let is_broken = shot.ground.is_cut || shot.stamp.damaged;
        // A soft ground can drift without any one picture showing it, so its markers are always kept.
        let dropped = self.held.extract_if(.., |held| is_broken || !shot.ground_moves && !held.marker.is_soft());
        self.lost.extend(dropped.map(Held::let_go));
        if shot.number % RENEWED == 2 && !is_broken {
            self.set(before.number, &soft_before, 2 * SOFT);
        }
        if (shot.number % RENEWED == 1 || !before.ground_moves) && shot.ground_moves && !is_broken {
            self.set(before.number, &before.luma, 2);
        }
        for Held { marker, patch, slope } in &mut self.held {
            let ([corner, earlier], layers) =
                (marker.corners(), shot.ground.layers.iter().map(|layer| layer.shift * 2.0 / marker.scale));
            let guesses = [Vec2::ZERO, corner - earlier].into_iter().chain(layers).map(|shift| corner + shift);
            let view = if marker.is_soft() { &self.soft } else { &shot.luma };
            // Most soft markers lie on what stands, and where no level has changed there is nothing to find.
            let at = [corner.x, corner.y].map(|at| at.round() as usize);
            if marker.is_soft() && Block::at(view, at) == Block::at(&soft_before, at) {
                marker.pictures.end += 1;
                continue;
            }
            let found = ground::find_patch(patch, view, guesses).filter(|found| found.1 < LOST * *slope);
            if let Some((corner, _)) = found {
                marker.go_on_to((corner + BLOCK as f32 / 2.0) * marker.scale);
            }
        }
        let lost = self.held.extract_if(.., |held| held.marker.at(shot.number).is_none());
        self.lost.extend(lost.filter(|held| held.marker.pictures.len() > RENEWED).map(Held::let_go));
        if self.layers.is_none() && shot.number % (2 * RENEWED) == 2 {
            let Some((number, time, view)) = self.earlier.replace((shot.number, shot.stamp.time, shot.luma.clone()))
            else {
                return;
            };
            let ways =
                Vec::from_iter(self.held().filter_map(|marker| Some(marker.at(shot.number)? - marker.at(number)?)));
            self.layers = layers::map([&view, &shot.luma], [time, shot.stamp.time], &ways);
        }
    }

    /// `view` is of the picture numbered `first`, with `scale` of its pixels to one.
    fn set(&mut self, first: usize, view: &Grid, scale: usize) {
        let side = (view.width.max(view.height) / CELLS).max(BLOCK);
        let [columns, rows] = [view.width, view.height].map(|length| length.saturating_sub(BLOCK).div_ceil(side));
        let cell = |corner: Vec2| corner.y as usize / side * columns + corner.x as usize / side;
        let scale = scale as f32;
        let mut is_taken = vec![false; columns * rows];
        let taken = self.held().filter(|marker| marker.scale == scale).map(|marker| cell(marker.corners()[0]));
        taken.filter(|&cell| cell < columns * rows).for_each(|cell| is_taken[cell] = true);
        for empty in (0..columns * rows).filter(|&cell| !is_taken[cell]) {
            let corners = (0..9)
                .map(|nth| [empty % columns * side + nth % 3 * side / 3, empty / columns * side + nth / 3 * side / 3]);
            let within = corners.filter(|&[x, y]| x > 0 && y > 0 && x + BLOCK < view.width && y + BLOCK < view.height);
            let slopes = within.map(|corner| (corner, Patch::new(Block::at(view, corner)).least_slope()));
            let best = slopes.max_by(|a, b| a.1.total_cmp(&b.1));
            // Reducing a view averages its noise away.
            self.held.extend(best.filter(|best| best.1 >= LEAST_SLOPE * (2.0 / scale).sqrt()).map(
                |(corner, slope)| {
                    let middle = Vec2::from(corner.map(|at| (at + BLOCK / 2) as f32)) * scale;
                    let marker = Marker { pictures: first..first + 1, moves: vec![(first as u32, middle)], scale };
                    Held { marker, patch: Patch::new(Block::at(view, corner)), slope }
                },
            ));
        }
    }

    /// `ground_moves` is for each picture of the recording.
    pub fn way_of(&self, track: &Track, ground_moves: &[bool]) -> Way {
        let pictures = track.first..track.first + track.stamps.len();
        let markers = Vec::from_iter(self.held().chain(&self.lost).filter(|marker| {
            !marker.is_soft() && marker.pictures.start < pictures.end && marker.pictures.end > pictures.start
        }));
        // Each part is a run of pictures through which the ground is known.
        let (mut parts, mut ground, mut marker) = (vec![Vec::new()], Vec2::ZERO, None::<&Marker>);
        for start in (0..track.stamps.len().saturating_sub(1)).step_by(RENEWED / 2) {
            let end = (start + RENEWED / 2).min(track.stamps.len() - 1);
            let [first, last] = [start, end].map(|at| track.first + at);
            let (nearest, way) = (under(&markers, track.places[start], first, last), |marker: &Marker| {
                Some(marker.at(last)? - marker.at(first)?)
            });
            // Each change of marker adds an error, so one is kept for as long as it goes the same way.
            let agrees =
                |kept: &&Marker| way(kept).zip(nearest.and_then(way)).is_some_and(|(a, b)| a.distance(b) < SAME_WAY);
            marker = marker.filter(agrees).or(nearest);
            if marker.is_none() && ground_moves[first..=last].contains(&true) {
                parts.push(Vec::new());
                continue;
            }
            let gone = |at: usize| {
                marker.and_then(|marker| Some(marker.at(track.first + at)? - marker.at(first)?)).unwrap_or_default()
            };
            let points =
                (start..end).map(|at| (track.stamps[at].time, track.places[at].middle().as_vec2(), ground + gone(at)));
            parts.last_mut().into_iter().zip([points]).for_each(|(part, points)| part.extend(points));
            ground += gone(end);
        }
        let paths = |own: f32| {
            parts.iter().map(move |part| {
                Vec::from_iter(part.iter().map(|&(time, middle, ground)| (time, middle * own - ground)))
            })
        };
        let legs = |own: f32| {
            paths(own).flat_map(|path| travel::legs(&path, track.frame(), 2.0, PLOTTED[0])).map(|each| each.1).collect()
        };
        Way {
            legs: legs(1.0),
            ground_legs: legs(0.0),
            turns: paths(1.0).flat_map(|path| travel::turns(&path, track.places[0].width)).collect(),
        }
    }

    /// What every marker so far has shown. They are then forgotten.
    pub fn take_legs(&mut self, stamps: &[Stamp], frame: Millis) -> Vec<GroundLeg> {
        let markers = Vec::from_iter(self.lost.drain(..).chain(self.held.drain(..).map(|held| held.marker)));
        let legs = |marker: &Marker| {
            let path = Vec::from_iter(
                marker.pictures.clone().filter_map(|picture| Some((stamps[picture].time, marker.at(picture)?))),
            );
            let stands = path.iter().all(|point| point.1.distance(path[0].1) < marker.scale / 2.0);
            let still =
                Leg { speed: Bounds::exactly(0.0), covered: vec![(path[0].0, 0.0), (path[path.len() - 1].0, 0.0)] };
            let legs = if stands {
                vec![(0..path.len(), still)]
            } else {
                travel::legs(&path, frame, f64::from(marker.scale) / 2.0, PLOTTED[1])
            };
            let end = |at: usize| Region::from([path[at].1.x as u32, path[at].1.y as u32, 1, 1]);
            Vec::from_iter(
                legs.into_iter().map(|(span, leg)| GroundLeg { ends: [span.start, span.end - 1].map(end), leg }),
            )
        };
        markers.par_iter().flat_map_iter(legs).collect()
    }
}

/// Of the markers near the foot of `place` that are held from the `first` picture to the `last`, the one most like the rest.
fn under<'a>(markers: &[&'a Marker], place: Region, first: usize, last: usize) -> Option<&'a Marker> {
    let foot = Vec2::new(place.x as f32 + place.width as f32 / 2.0, place.bottom() as f32);
    let mut near = Vec::from_iter(markers.iter().filter_map(|&marker| {
        let (from, to) = marker.at(first).zip(marker.at(last))?;
        let off = from - foot;
        let is_on_it =
            2.0 * off.x.abs() < (place.width as usize + BLOCK) as f32 && (-(place.height as f32)..0.0).contains(&off.y);
        let far = Vec2::new(off.x / 2.0, if off.y < 0.0 { BEHIND * (off.y - BLOCK as f32) } else { off.y }).length();
        (!is_on_it).then_some((far, to - from, marker))
    }));
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.truncate(NEAREST);
    let unlike = |way: Vec2| near.iter().map(|other| other.1.distance(way)).sum::<f32>();
    near.iter().min_by(|a, b| unlike(a.1).total_cmp(&unlike(b.1))).map(|each| each.2)
}
