//! A game's own pictures of one character, and the clips that play them.

use crate::base::{Bounds, shortest_repeat};
use image::{RgbaImage, imageops};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// A GIF's delay stands for any time that rounds or is cut down to it: so many ms less, up to so many more.
pub const GIF_SLACK: [f64; 2] = [-5.0, 10.0];
const IDLE: &str = "idle";
const WALK: &str = "walk";

#[derive(Default)]
pub struct Art {
    pub name: String,
    /// Its path in the archives, where other sprites have its name too.
    pub which: Option<String>,
    pub drawings: Vec<Drawing>,
    /// No two are alike.
    pub clips: Vec<ArtClip>,
    /// The ticks are a GIF's delays.
    pub has_gif_delays: bool,
    /// A clause on what sets the speed of the clips that are timed, if that is not the clock being measured.
    pub paced_by: Option<&'static str>,
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub struct Drawing {
    /// With no clear margin. A frame that draws nothing has no pixels.
    pub image: Arc<RgbaImage>,
    /// `image` is drawn from right to left.
    pub is_mirrored: bool,
    /// Its top left, from where the character stands.
    pub corner: [i32; 2],
    /// The first drawing with these pixels. Under a camera that moves, drawings that differ only in place are one.
    pub look: usize,
}

/// One action, facing one way.
#[derive(Clone, Debug, PartialEq)]
pub struct ArtClip {
    pub action: String,
    /// A drawing and its ticks. Never empty.
    pub frames: Vec<(usize, f64)>,
    /// Its speed is that of the clock being measured.
    pub timed: bool,
    /// Known only where nothing else tells it from another clip: whether the character moves over the ground.
    pub travels: Option<bool>,
}

/// Neighbouring frames of one look; or in a clip that only moves, of one drawing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArtHold {
    pub look: usize,
    pub ticks: f64,
    /// Where in the clip it starts, and how many frames it has.
    pub frame: usize,
    pub frames: usize,
}

impl Drawing {
    /// As it is drawn.
    pub fn picture(&self) -> RgbaImage {
        if self.is_mirrored { imageops::flip_horizontal(&*self.image) } else { (*self.image).clone() }
    }

    /// From where the character stands.
    pub fn middle(&self) -> [f32; 2] {
        let size: [u32; 2] = self.image.dimensions().into();
        [0, 1].map(|axis| self.corner[axis] as f32 + size[axis] as f32 / 2.0)
    }

    fn fingerprint(&self) -> (u32, blake3::Hash) {
        let (mut hasher, mut turned) = (blake3::Hasher::new(), Vec::new());
        for row in self.image.chunks(4 * self.image.width().max(1) as usize) {
            turned.clear();
            turned.extend(row.as_chunks::<4>().0.iter().rev().filter(|_| self.is_mirrored).flatten());
            hasher.update(if self.is_mirrored { &turned } else { row });
        }
        (self.image.width(), hasher.finalize())
    }
}

/// Gathers an [`Art`], keeping each picture once however often it is given.
#[derive(Default)]
pub struct ArtBuilder {
    art: Art,
    looks: HashMap<(u32, blake3::Hash), usize>,
    /// Each drawing's number, by its look and corner.
    numbers: HashMap<(usize, [i32; 2]), usize>,
    mirrored: HashMap<usize, usize>,
    /// The clips that show each order of looks.
    orders: HashMap<Vec<usize>, Vec<usize>>,
}

impl ArtBuilder {
    pub fn new(name: String) -> Self {
        Self { art: Art { name, ..Art::default() }, ..Self::default() }
    }

    /// The number of the drawing that is `image` with its top left at `corner`.
    pub fn drawing(&mut self, image: RgbaImage, corner: [i32; 2]) -> usize {
        let (image, corner) = trimmed(image, corner);
        self.number(Drawing { image: Arc::new(image), is_mirrored: false, corner, look: 0 })
    }

    fn number(&mut self, drawing: Drawing) -> usize {
        let (drawings, next) = (&self.art.drawings, self.art.drawings.len());
        let look = *self.looks.entry(drawing.fingerprint()).or_insert(next);
        let number = *self.numbers.entry((look, drawing.corner)).or_insert(next);
        let shared = Drawing { corner: drawing.corner, look, ..drawings.get(look).unwrap_or(&drawing).clone() };
        self.art.drawings.extend((number == next).then_some(shared));
        number
    }

    /// Adds each clip facing the other way, unless that looks no different or was drawn as another action.
    pub fn mirror_clips(&mut self) {
        let drawn = self.art.clips.len();
        for ArtClip { action, frames, timed, .. } in self.art.clips.clone() {
            let turned = frames.iter().map(|&(drawing, ticks)| (self.mirror(drawing), ticks)).collect();
            let turned = ArtClip { action, frames: turned, timed, travels: None };
            let look = |frame: &(usize, f64)| self.art.drawings[frame.0].look;
            let mut alike = self.orders.get(&self.art.order(&turned)).into_iter().flatten();
            let is_drawn = alike.any(|&at| at < drawn && self.art.clips[at].action != turned.action);
            if !is_drawn && !frames.iter().map(look).eq(turned.frames.iter().map(look)) {
                self.clip(&turned.action, turned.frames, timed);
            }
        }
    }

    fn mirror(&mut self, drawing: usize) -> usize {
        if let Some(&known) = self.mirrored.get(&drawing) {
            return known;
        }
        let Drawing { image, is_mirrored, corner: [left, top], look } = self.art.drawings[drawing].clone();
        let corner = [-left.saturating_add_unsigned(image.width()), top];
        let number = self.number(Drawing { image, is_mirrored: !is_mirrored, corner, look });
        *self.mirrored.entry(drawing).or_insert(number)
    }

    /// Give the clips that are timed first, so that it is they that are kept of any two alike.
    pub fn clip(&mut self, action: &str, frames: Vec<(usize, f64)>, timed: bool) {
        let mut clip = ArtClip { action: action.to_owned(), frames, timed, travels: None };
        if clip.frames.is_empty() {
            return;
        }
        let (order, art) = (self.art.order(&clip), &mut self.art);
        let alike = self.orders.entry(order).or_default();
        if alike.iter().any(|&at| art.clips[at].action == action && art.clips[at].frames == clip.frames) {
            return;
        }
        let twins = Vec::from_iter(alike.iter().copied().filter(|&at| art.clips[at].timed && !timed));
        match twins.first().map(|&twin| art.clips[twin].action.clone()) {
            None => {}
            Some(other) if other == action => return,
            Some(other) if [[IDLE, WALK], [WALK, IDLE]].contains(&[action, &other]) => {
                clip.travels = Some(action == WALK);
                twins.iter().for_each(|&twin| art.clips[twin].travels = Some(other == WALK));
            }
            Some(other) => {
                let warning = format!(
                    "The {other} of {} shows the same pictures as another of its actions. Check that it does nothing else in the recording.",
                    art.name
                );
                return art.warnings.extend((!art.warnings.contains(&warning)).then_some(warning));
            }
        }
        alike.push(art.clips.len());
        art.clips.push(clip);
    }

    pub fn finish(self) -> Art {
        self.art
    }
}

impl Art {
    /// Whether a clip that is timed is one picture in several places, so that only where it is tells its frames apart.
    pub fn only_moves(&self, clip: &ArtClip) -> bool {
        let (first, mut drawings) = (clip.frames[0].0, clip.frames.iter().map(|frame| frame.0));
        let is_one_picture = drawings.clone().all(|drawing| self.drawings[drawing].look == self.drawings[first].look);
        clip.timed && is_one_picture && drawings.any(|drawing| drawing != first)
    }

    /// One turn of the loop, from its first change.
    pub fn holds(&self, clip: &ArtClip) -> Vec<ArtHold> {
        let (count, only_moves) = (clip.frames.len(), self.only_moves(clip));
        let look = |frame: usize| {
            let drawing = clip.frames[frame % count].0;
            if only_moves { drawing } else { self.drawings[drawing].look }
        };
        let first = (0..count).find(|&frame| look(frame) != look(frame + count - 1)).unwrap_or(0);
        let mut holds: Vec<ArtHold> = Vec::new();
        for frame in (first..count).chain(0..first) {
            let ticks = clip.frames[frame].1;
            match holds.last_mut() {
                Some(last) if last.look == look(frame) => {
                    (last.ticks, last.frames) = (last.ticks + ticks, last.frames + 1)
                }
                _ => holds.push(ArtHold { look: look(frame), ticks, frame, frames: 1 }),
            }
        }
        holds.truncate(shortest_repeat(&Vec::from_iter(holds.iter().map(|hold| (hold.look, hold.ticks)))).len());
        holds
    }

    /// What a hold's ticks stand for.
    pub fn ticks(&self, hold: &ArtHold) -> Bounds {
        let slack = if self.has_gif_delays { GIF_SLACK.map(|slack| slack * hold.frames as f64) } else { [0.0; 2] };
        Bounds::new(hold.ticks + slack[0], hold.ticks + slack[1], hold.ticks)
    }

    /// The timed clips that show the same pictures as `clip` in the same order, each for other times than the rest.
    pub fn twins<'a>(&'a self, clip: &'a ArtClip) -> Vec<&'a ArtClip> {
        let timing =
            |clip| least_turn(&Vec::from_iter(self.holds(clip).iter().map(|it| (it.look, it.ticks.to_bits()))));
        let (order, mut timings) = (self.order(clip), vec![timing(clip)]);
        let mut twins = Vec::new();
        for other in self.clips.iter().filter(|other| other.timed && self.order(other) == order) {
            if !timings.contains(&timing(other)) {
                timings.push(timing(other));
                twins.push(other);
            }
        }
        twins
    }

    /// The looks of a loop, in a form that is the same wherever it starts.
    fn order(&self, clip: &ArtClip) -> Vec<usize> {
        least_turn(shortest_repeat(&Vec::from_iter(self.holds(clip).iter().map(|hold| hold.look))))
    }

    /// Whether anything that is timed ever changes.
    pub fn can_be_timed(&self) -> bool {
        self.clips.iter().any(|clip| clip.timed && self.holds(clip).len() > 1)
    }

    /// Whether a clip of each that is timed shows one same picture.
    pub fn shares_a_picture(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|art| {
            let frames = art.clips.iter().filter(|clip| clip.timed).flat_map(|clip| &clip.frames);
            let drawings = frames.map(|frame| &art.drawings[frame.0]).filter(|drawing| !drawing.image.is_empty());
            drawings.map(Drawing::fingerprint).collect::<HashSet<_>>()
        });
        !ours.is_disjoint(&theirs)
    }
}

fn least_turn<T: Ord + Clone>(items: &[T]) -> Vec<T> {
    let turned = |turn: usize| items[turn..].iter().chain(&items[..turn]);
    (0..items.len()).map(turned).min_by(|a, b| a.clone().cmp(b.clone())).into_iter().flatten().cloned().collect()
}

/// Short, and different for any other art, as a key of the cache must be.
impl std::fmt::Debug for Art {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut hasher = blake3::Hasher::new();
        for (number, drawing) in self.drawings.iter().enumerate() {
            let pixels = (drawing.look == number).then(|| drawing.fingerprint());
            hasher.update(format!("{:?}{}{pixels:?}", drawing.corner, drawing.look).as_bytes());
        }
        write!(f, "{} {}", self.name, hasher.update(format!("{:?}", self.clips).as_bytes()).finalize())
    }
}

/// In place, since one frame may take most of the memory that a sheet is allowed.
fn trimmed(image: RgbaImage, corner: [i32; 2]) -> (RgbaImage, [i32; 2]) {
    let drawn = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(x, y, _)| [x, y, x, y]);
    let hull = |a: [u32; 4], b: [u32; 4]| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
    let Some([left, top, right, bottom]) = drawn.reduce(hull) else { return (RgbaImage::default(), [0, 0]) };
    let (width, height, stride) = (right - left + 1, bottom - top + 1, 4 * image.width() as usize);
    let (mut bytes, length) = (image.into_raw(), 4 * width as usize);
    for row in 0..height as usize {
        let start = (top as usize + row) * stride + 4 * left as usize;
        bytes.copy_within(start..start + length, row * length);
    }
    bytes.truncate(length * height as usize);
    bytes.shrink_to_fit();
    let mut image = RgbaImage::from_raw(width, height, bytes).unwrap_or_default();
    image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
    (image, [corner[0].saturating_add_unsigned(left), corner[1].saturating_add_unsigned(top)])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each frame is a dot of one grey, so far to the right.
    fn art(clips: &[(&str, &[(u8, i32)])]) -> Art {
        let mut builder = ArtBuilder::new("dot".into());
        for &(action, frames) in clips {
            let mut dot = |&(grey, x): &(u8, i32)| {
                (builder.drawing(RgbaImage::from_pixel(1, 1, [grey, grey, grey, 255].into()), [x, 0]), 2.0)
            };
            let frames = frames.iter().map(&mut dot).collect();
            builder.clip(action, frames, action == "idle");
        }
        builder.finish()
    }

    #[test]
    fn frames_that_repeat_a_picture_or_only_move_it_are_one_hold_across_the_wrap() {
        let art = art(&[("idle", &[(1, 0), (2, 0), (2, 5), (3, 0), (1, 0)])]);
        let holds = Vec::from_iter(art.holds(&art.clips[0]).iter().map(|hold| (hold.frame, hold.ticks)));
        assert_eq!(holds, [(1, 4.0), (3, 2.0), (4, 4.0)]);
    }

    #[test]
    fn a_clip_is_mirrored_about_where_it_stands_unless_the_other_way_was_drawn() {
        let pair = |greys: [u8; 2]| RgbaImage::from_fn(2, 1, |x, _| [greys[x as usize], 0, 0, 255].into());
        let mut builder = ArtBuilder::new("pair".into());
        for (action, pairs) in [("right", [[1, 2], [3, 4]]), ("hop", [[5, 6], [7, 8]]), ("left", [[2, 1], [4, 3]])] {
            let frames = pairs.map(|greys| (builder.drawing(pair(greys), [3, 0]), 2.0));
            builder.clip(action, frames.to_vec(), action != "left");
        }
        builder.mirror_clips();
        let art = builder.finish();
        assert_eq!(Vec::from_iter(art.clips.iter().map(|clip| &clip.action)), ["right", "hop", "left", "hop"]);
        let turned = &art.drawings[art.clips[3].frames[0].0];
        assert_eq!((turned.picture(), turned.corner), (pair([6, 5]), [-5, 0]));
    }

    #[test]
    fn a_walk_in_the_idle_s_order_is_told_by_the_ground_and_an_attack_is_warned_of() {
        let (idle, turned) = ([(1, 0), (2, 0), (3, 0)], [(2, 0), (3, 0), (1, 0)]);
        let art = art(&[("idle", &idle), ("walk", &turned), ("attack", &idle), ("hurt", &[(1, 0), (3, 0)])]);
        let clips = Vec::from_iter(art.clips.iter().map(|clip| (clip.action.as_str(), clip.travels)));
        assert_eq!(clips, [("idle", Some(false)), ("walk", Some(true)), ("hurt", None)]);
        assert_eq!(art.warnings.len(), 1);
    }
}
