//! Finds characters in a recording by the game's own art, and reads which clip each plays.

mod canvas;
mod character;
mod identify;
mod moving;
mod playing;
pub mod pooling;
mod spotting;
mod stencil;
mod trace;

use super::index::{BestMatch, Cast};
use super::track::Track;
use crate::base::{Millis, Region};
use crate::footage::orientation::Orientation;
use crate::footage::picture::Picture;
use crate::footage::timeline::Stamp;
use crate::timing::art::Art;
use canvas::ShownPicture;
use character::{Character, Detail};
use identify::Identified;
use pooling::Pool;
use rayon::prelude::*;
use trace::Trace;

/// A character is taken to be there if its likeness is over this. Other art reaches about 0.5 by chance.
pub const FOUND: f32 = 0.66;
/// The zooms that are tried, and the ratio from each to the next.
const ZOOMS: [f32; 3] = [0.45, 8.0, 1.15];
/// Fewer pixels across than this show no pose.
const SMALLEST: f32 = 8.0;
/// Art that was exported enlarged is looked for down to this many pixels across, at whatever zoom.
const SMALL: f32 = 32.0;
/// How often the whole picture is looked over, for whatever has come into it.
const LOOK_EVERY: Millis = Millis(250.0);
/// Each such look tries this many further zooms while nobody is in view. Otherwise it takes this many looks to try one.
const ZOOMS_A_LOOK: usize = 4;
/// A small zoom in a large picture has many times this many cells to go over, and is tried as many times less often.
const CELLS_A_TRY: u32 = 1 << 18;
/// A trace is read and started afresh after this many pictures, so that memory does not grow.
const LONGEST_TRACE: usize = 10_800;

pub struct Recognition<'a> {
    characters: Vec<Character<'a>>,
    orientation: Orientation,
    ignore: &'a [Region],
    traces: Vec<Trace>,
    /// All characters are seen through one camera. This is that of the clearest, since a speck of ground can pass for a tiny one.
    zoom: Option<f32>,
    pictures: usize,
    looks: usize,
    next_look: Millis,
    best: Vec<Option<BestMatch>>,
    pool: Pool<'a>,
}

impl<'a> Recognition<'a> {
    /// `ignore` is as a player shows it.
    pub fn new(art: &'a [Art], orientation: Orientation, ignore: &'a [Region]) -> Self {
        Self {
            characters: art.iter().map(Character::new).collect(),
            orientation,
            ignore,
            traces: Vec::new(),
            zoom: None,
            pictures: 0,
            looks: 0,
            next_look: Millis(0.0),
            best: vec![None; art.len()],
            pool: Pool::new(art),
        }
    }

    pub fn push(&mut self, picture: &Picture, stamp: Stamp) {
        let (view, number) =
            (ShownPicture { picture, orientation: self.orientation, ignore: self.ignore }, self.pictures);
        self.pictures += 1;
        let is_lost = |trace: &Trace| trace.is_lost(&self.characters[trace.character], stamp.time);
        let is_over = |trace: &Trace| stamp.damaged || is_lost(trace) || trace.sightings.len() >= LONGEST_TRACE;
        self.end(Vec::from_iter(self.traces.iter().map(is_over)));
        if stamp.damaged {
            return;
        }
        let characters = &self.characters;
        self.traces.par_iter_mut().for_each(|trace| trace.look(view, &characters[trace.character], stamp));
        if stamp.time >= self.next_look {
            for (character, found) in self.look_over(view, stamp.time) {
                let mut trace = Trace::new(character, &found, number, stamp.time);
                trace.look(view, &self.characters[character], stamp);
                self.traces.push(trace);
            }
            (self.looks, self.next_look) = (self.looks + 1, stamp.time + LOOK_EVERY);
        }
        self.part_doubles();
        let found = || self.traces.iter().filter(|trace| trace.likeness > FOUND);
        let clearest = found().max_by(|a, b| a.likeness.total_cmp(&b.likeness));
        self.zoom = clearest.map(|trace| trace.at.zoom).or(self.zoom);
        for trace in found() {
            let region = self.orientation.stored(trace.track.places[trace.track.places.len() - 1], picture.size);
            self.pool.portray(trace, || picture.crop(region, Track::scale_for(region)));
        }
    }

    /// Two traces on one sprite: the one that has followed it for longer stays, unless the other's art fits better.
    /// Two characters may be one drawing in two palettes, so between those the colours count too.
    fn part_doubles(&mut self) {
        /// Likenesses this near are a tie.
        const TIE: f32 = 0.05;
        /// Colours that are off by so many levels more count as much as all the likeness there is.
        const LEVELS: f32 = 150.0;
        let (traces, characters) = (&self.traces, &self.characters);
        let beats = |winner: usize, loser: usize| {
            let (ours, theirs) = (&traces[winner], &traces[loser]);
            let [a, b] = [ours, theirs].map(|trace| trace.track.places[trace.track.places.len() - 1]);
            let is_same = match ours.character == theirs.character {
                true => ours.at.place.distance(theirs.at.place) < characters[ours.character].side(ours.at.zoom) / 4.0,
                false => a.coincidence(b) > 2.0 / 3.0,
            };
            let off_colour =
                if ours.character == theirs.character { 0.0 } else { ours.off_colour.plain - theirs.off_colour.plain };
            let lead = ours.likeness - theirs.likeness - off_colour / LEVELS;
            is_same && if lead.abs() > TIE { lead > 0.0 } else { winner < loser }
        };
        let is_beaten = |loser: usize| (0..traces.len()).any(|winner| winner != loser && beats(winner, loser));
        self.end((0..traces.len()).map(is_beaten).collect());
    }

    /// `are_over` has an item for each trace.
    fn end(&mut self, are_over: Vec<bool>) {
        let mut are_over = are_over.into_iter();
        self.traces.extract_if(.., |_| are_over.next() == Some(true)).for_each(|trace| self.pool.add(&trace));
    }

    fn zooms_to_try(&self, character: &Character, [width, height]: [u32; 2]) -> Vec<f32> {
        let least = ZOOMS[0].min(SMALL / character.side(1.0)).max(SMALLEST / character.side(1.0));
        let all = std::iter::successors(Some(ZOOMS[1]), |zoom| Some(zoom / ZOOMS[2])).take_while(|&zoom| zoom >= least);
        let all = Vec::from_iter(all);
        let turns = match (self.looks, self.traces.is_empty()) {
            (0, _) => return all,
            (looks, true) => looks * ZOOMS_A_LOOK..(looks + 1) * ZOOMS_A_LOOK,
            (looks, false) => looks.div_ceil(ZOOMS_A_LOOK)..looks / ZOOMS_A_LOOK + 1,
        };
        let in_turn = |turn: usize| {
            let (round, zoom) = (turn.checked_div(all.len())?, all[turn % all.len()]);
            let cells = width * height / character.scale(Detail::Search, zoom).pow(2);
            round.is_multiple_of(cells.div_ceil(CELLS_A_TRY).max(1) as usize).then_some(zoom)
        };
        self.zoom.into_iter().chain(turns.filter_map(in_turn)).collect()
    }

    /// Those that are there and not yet followed, the clearest first.
    fn look_over(&mut self, view: ShownPicture, time: Millis) -> Vec<(usize, Identified)> {
        let each = self.characters.iter().enumerate();
        let tries = Vec::from_iter(each.flat_map(|(nth, character)| {
            self.zooms_to_try(character, view.size()).into_iter().map(move |zoom| (nth, zoom))
        }));
        // One at a time, since a picture at the smallest zooms takes tens of megabytes.
        let spotted = tries.into_iter().flat_map(|(nth, zoom)| {
            let followed = self.traces.iter().filter(|trace| trace.character == nth && trace.likeness > FOUND);
            let taken = Vec::from_iter(followed.map(|trace| trace.at.place));
            spotting::spot(view, &self.characters[nth], zoom, self.looks, &taken)
                .into_iter()
                .map(move |found| (nth, found))
        });
        let mut spotted: Vec<(usize, Identified)> = spotted.collect();
        spotted.retain(|(nth, found)| self.characters[*nth].side(found.at.zoom) >= SMALLEST);
        spotted.sort_by(|a, b| b.1.likeness.total_cmp(&a.1.likeness));
        for (nth, found) in &spotted {
            let region = view.within(self.characters[*nth].reach([found.drawing], found.at, 0.0));
            if let Some(region) =
                region.filter(|_| self.best[*nth].as_ref().is_none_or(|best| best.likeness < found.likeness))
            {
                self.best[*nth] = Some(BestMatch {
                    likeness: found.likeness,
                    time,
                    region,
                    zoom: found.at.zoom,
                    is_recoloured: false,
                });
            }
        }
        spotted.retain(|(_, found)| found.likeness > FOUND);
        spotted
    }

    /// What was played, and the best match of each character.
    pub fn finish(mut self) -> (Cast, Vec<Option<BestMatch>>) {
        self.end(vec![true; self.traces.len()]);
        for (character, best) in self.best.iter_mut().enumerate() {
            best.iter_mut().for_each(|best| best.is_recoloured = self.pool.is_only_recoloured(character));
        }
        (self.pool.finish(), self.best)
    }
}
