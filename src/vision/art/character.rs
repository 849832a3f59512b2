//! One character's art, made ready to be matched at any zoom.

use super::stencil::{Stencil, Transform};
use crate::base::median;
use crate::timing::art::Art;
use glam::{IVec2, Vec2};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Stencils come in this many spacings to each doubling.
const SPACINGS: f32 = 8.0;
/// Past this many cells in all, the stencils made so far are dropped.
const MOST_CELLS: usize = 1 << 20;
/// Cells are made larger if all the drawings together reach over more than this many times the usual one's area.
const MOST_SPREAD: f32 = 400.0;

/// About how many cells a drawing is reduced to.
#[derive(Clone, Copy)]
pub enum Detail {
    /// To look for it over a whole picture.
    Search = 36,
    /// To rank every drawing at one place.
    Coarse = 130,
    /// To tell the likeliest few apart.
    Fine = 3000,
}

pub struct Character<'a> {
    pub art: &'a Art,
    /// Of the usual drawing that is timed, in pixels.
    pub area: f32,
    /// For each drawing, those before and after it in the clips that are timed.
    pub neighbours: Vec<Vec<usize>>,
    /// For each drawing, those after it in any clip.
    pub successors: Vec<Vec<usize>>,
    stencils: Mutex<(StencilsByZoom, usize)>,
}

/// By drawing and step of zoom.
type StencilsByZoom = HashMap<(usize, i32), Arc<Stencil>>;

impl<'a> Character<'a> {
    pub fn new(art: &'a Art) -> Self {
        let opaque =
            |drawing: usize| art.drawings[drawing].image.pixels().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
        let timed = art.clips.iter().filter(|clip| clip.timed).flat_map(|clip| &clip.frames);
        let area = median(timed.map(|frame| opaque(frame.0)).filter(|&area| area > 0.0)).unwrap_or(1.0) as f32;
        let [low, high] = hull(art, 0..art.drawings.len());
        let area = area.max((high - low).element_product() / MOST_SPREAD);
        let (mut neighbours, mut successors) =
            (vec![Vec::new(); art.drawings.len()], vec![Vec::new(); art.drawings.len()]);
        let link = |list: &mut Vec<usize>, drawing| list.extend((!list.contains(&drawing)).then_some(drawing));
        for clip in &art.clips {
            let order = || clip.frames.iter().map(|frame| frame.0);
            for (from, to) in order().zip(order().cycle().skip(1)).filter(|(from, to)| from != to) {
                link(&mut successors[from], to);
                if clip.timed {
                    link(&mut neighbours[from], to);
                    link(&mut neighbours[to], from);
                }
            }
        }
        Self { art, area, neighbours, successors, stencils: Mutex::default() }
    }

    /// The picture's pixels to a cell. Cells much smaller than the art's own pixels would add work and no detail.
    pub fn scale(&self, detail: Detail, zoom: f32) -> u32 {
        ((zoom * (self.area / detail as u32 as f32).sqrt()).round() as u32).max(zoom as u32).max(1)
    }

    /// With cells about as large as those of a canvas at `scale`.
    pub fn stencil(&self, drawing: usize, scale: u32, zoom: f32) -> Arc<Stencil> {
        let rung = ((scale as f32 / zoom).log2() * SPACINGS).round() as i32;
        let (stencils, cells) = &mut *self.stencils.lock().unwrap_or_else(PoisonError::into_inner);
        if *cells > MOST_CELLS {
            (*stencils, *cells) = Default::default();
        }
        let made = stencils.entry((drawing, rung)).or_insert_with(|| {
            let stencil = Stencil::new(&self.art.drawings[drawing], (rung as f32 / SPACINGS).exp2());
            *cells += stencil.cells().len();
            Arc::new(stencil)
        });
        made.clone()
    }

    /// The corners of a box round `drawings`, with `margin` pixels to spare.
    pub fn reach(&self, drawings: impl IntoIterator<Item = usize>, at: Transform, margin: f32) -> [Vec2; 2] {
        let [low, high] = hull(self.art, drawings);
        [at.place + low * at.zoom - margin, at.place + high * at.zoom + margin]
    }

    /// Whether a frame that draws nothing may come after `drawing`, in a clip that is timed.
    pub fn may_vanish(&self, drawing: usize) -> bool {
        self.neighbours[drawing].iter().any(|&next| self.art.drawings[next].image.is_empty())
    }

    /// How far across it is on screen, were it a square.
    pub fn side(&self, zoom: f32) -> f32 {
        self.area.sqrt() * zoom
    }
}

/// The corners of a box round `drawings`, from where the character stands.
fn hull(art: &Art, drawings: impl IntoIterator<Item = usize>) -> [Vec2; 2] {
    let drawn = drawings.into_iter().map(|drawing| &art.drawings[drawing]).filter(|it| !it.image.is_empty());
    let corners = drawn.map(|drawing| {
        let corner = IVec2::from(drawing.corner).as_vec2();
        [corner, corner + Vec2::new(drawing.image.width() as f32, drawing.image.height() as f32)]
    });
    corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}
