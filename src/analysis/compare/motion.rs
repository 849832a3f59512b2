//! What plays once and what travels, in an original and in its port.

use super::scene::Scene;
use crate::analysis::findings::{Action, OneShot, RecordingFindings};
use crate::base::{Bounds, Millis};
use crate::vision::scene::Framing;

/// Two plays are one moment of a scene if they start within this time of each other.
const SAME_MOMENT: Millis = Millis(150.0);
/// Or they are in one place if they are within this share of the picture.
const SAME_PLACE: f64 = 0.2;
/// Pictures that correlate this well give the zoom between them, to this share.
const WELL_FRAMED: f32 = 0.85;
const ZOOM_DOUBT: f64 = 0.012;
/// Otherwise the subject's size gives it, each side's to so many pixels.
const SIZE_DOUBT: f64 = 4.0;

/// For each pair of actions, its place among each side's and the port's length over the original's.
pub fn lengths(sides @ [original, port]: [&RecordingFindings; 2], scene: Option<&Scene>) -> Vec<([usize; 2], Bounds)> {
    let first = |side: usize, action: &Action| -> &OneShot { &sides[side].once.all[action.plays[0]] };
    let place = |side: usize, play: &OneShot| {
        let size = sides[side].pictures.as_ref().map_or([1; 2], |pictures| pictures.size);
        glam::DVec2::from([0, 1].map(|axis| f64::from(play.region.centre()[axis]) / f64::from(size[axis])))
    };
    let are_one = |ours: &Action, theirs: &Action| {
        let (a, b) = (first(0, ours), first(1, theirs));
        let is_then = scene
            .and_then(|scene| scene.in_the_port(a.span().0))
            .is_some_and(|time| (time - b.span().0).0.abs() <= SAME_MOMENT.0);
        // What happens only once may be a walk, which lasts as long as its player liked.
        let is_an_action =
            ours.plays.len() > 1 && theirs.plays.len() > 1 || a.name.is_some() && (is_then || scene.is_none());
        let is_picked = sides.iter().all(|found| found.recording.settings.at.is_some());
        a.name == b.name && (is_picked || is_an_action && (place(0, a).distance(place(1, b)) < SAME_PLACE || is_then))
    };
    let (ours, theirs) = (&original.once.actions, &port.once.actions);
    let all = (0..ours.len()).flat_map(|a| (0..theirs.len()).map(move |b| [a, b]));
    let alike = Vec::from_iter(all.filter(|&[a, b]| are_one(&ours[a], &theirs[b])));
    let is_sure = |pair: &&[usize; 2]| alike.iter().all(|other| (other[0] == pair[0]) == (other[1] == pair[1]));
    let sure = alike.iter().filter(is_sure).filter(|pair| ours[pair[0]].length.low > 0.0);
    sure.map(|&[a, b]| ([a, b], theirs[b].length.over(ours[a].length))).collect()
}

/// The port's time to cover the same ground, over the original's.
pub fn travel(sides @ [original, port]: [&RecordingFindings; 2], framing: Option<Framing>) -> Option<Bounds> {
    let speeds = original.speed()?.over(port.speed()?);
    let width = |found: &RecordingFindings| {
        Some(f64::from(
            found.recording.settings.region.map(|region| region.width).or(Some(found.pictures.as_ref()?.size[0]))?,
        ))
    };
    let zoom = match framing.filter(|framing| framing.likeness >= WELL_FRAMED) {
        Some(framing) => {
            Bounds::exactly(f64::from(framing.zoom.x) * width(port)? / width(original)?).widened(ZOOM_DOUBT)
        }
        None => {
            let [ours, theirs] = sides.map(|found| {
                Some(Bounds::exactly(found.subject().region?.height.into()).reaching(SIZE_DOUBT, SIZE_DOUBT))
            });
            theirs?.over(ours.filter(|height| height.low > 0.0)?)
        }
    };
    Some(Bounds::new(speeds.low * zoom.low, speeds.high * zoom.high, speeds.estimate * zoom.estimate))
}
