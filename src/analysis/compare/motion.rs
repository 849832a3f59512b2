//! What plays once and what travels, in an original and in its port.

use super::scene::Scene;
use crate::analysis::findings::{Action, OneShot, RecordingFindings};
use crate::base::{Bounds, Millis, Region};
use crate::vision::scene::Framing;
use glam::DVec2;

/// Two plays are one moment of a scene if they start within this time of each other.
const SAME_MOMENT: Millis = Millis(150.0);
/// Two things are in one place within this share of the picture, and of one size within this ratio.
const SAME_PLACE: f64 = 0.2;
const SAME_SIZE: f64 = 1.5;
/// Pictures that correlate this well give the zoom between them, to this share.
const WELL_FRAMED: f32 = 0.85;
const ZOOM_DOUBT: f64 = 0.012;
/// Otherwise the subject's size gives it, each side's to so many pixels.
const SIZE_DOUBT: f64 = 4.0;

/// For each pair of actions, its place among each side's and the port's length over the original's.
pub fn lengths(sides @ [original, port]: [&RecordingFindings; 2], scene: Option<&Scene>) -> Vec<([usize; 2], Bounds)> {
    let first = |side: usize, action: &Action| -> &OneShot { &sides[side].once.all[action.plays[0]] };
    let place = |side: usize, play: &OneShot| share_of(sides[side], play.region);
    let are_one = |ours: &Action, theirs: &Action| {
        let (a, b) = (first(0, ours), first(1, theirs));
        let is_then = scene
            .and_then(|scene| scene.in_the_port(a.span().0))
            .is_some_and(|time| (time - b.span().0).0.abs() <= SAME_MOMENT.0);
        // What happens only once may be a walk, which lasts as long as its player liked.
        let is_timed = is_then
            && scene
                .is_some_and(|scene| scene.waits.iter().all(|wait| !(a.span().0..a.span().1).contains(&wait.original)));
        let is_an_action =
            ours.plays.len() > 1 && theirs.plays.len() > 1 || is_timed || a.name.is_some() && scene.is_none();
        let sizes =
            [(0, a), (1, b)].map(|(side, play)| f64::from(play.region.height) / f64::from(size_of(sides[side])[1]));
        let is_picked = sides.iter().all(|found| found.recording.settings.at.is_some());
        a.name == b.name
            && (is_picked
                || is_an_action
                    && place(0, a).distance(place(1, b)) < SAME_PLACE
                    && (sizes[0] / sizes[1]).ln().abs() < SAME_SIZE.ln())
    };
    let (ours, theirs) = (&original.once.actions, &port.once.actions);
    let all = (0..ours.len()).flat_map(|a| (0..theirs.len()).map(move |b| [a, b]));
    let alike = Vec::from_iter(all.filter(|&[a, b]| are_one(&ours[a], &theirs[b])));
    let is_sure = |pair: &&[usize; 2]| alike.iter().all(|other| (other[0] == pair[0]) == (other[1] == pair[1]));
    let sure = alike.iter().filter(is_sure).filter(|pair| ours[pair[0]].length.low > 0.0);
    // A flash amid play has no sharp ends. What the whole picture does must also show in the scene's own time.
    let is_borne_out = |&([a, b], ratio): &([usize; 2], Bounds)| {
        let ((from, to), longer) = (first(0, &ours[a]).span(), theirs[b].length.estimate - ours[a].length.estimate);
        let behind = |time: Millis| Some((scene?.in_the_port(time)? - time).0);
        let lost = behind(to + SAME_MOMENT).zip(behind(from - SAME_MOMENT)).map(|(after, before)| after - before);
        ours[a].subject.is_some() || ratio.contains(1.0) || lost.is_none_or(|lost| lost / longer > 0.5)
    };
    sure.map(|&[a, b]| ([a, b], theirs[b].length.over(ours[a].length))).filter(is_borne_out).collect()
}

fn size_of(found: &RecordingFindings) -> [u32; 2] {
    found.pictures.as_ref().map_or([1; 2], |pictures| pictures.size)
}

fn share_of(found: &RecordingFindings, region: Region) -> DVec2 {
    region.middle() / DVec2::from(size_of(found).map(f64::from))
}

/// The port's time to cover the same ground, over the original's: for the first subject of each side if those are `one`, or
/// else for the only two that set off from one place.
pub fn travel(
    sides @ [original, port]: [&RecordingFindings; 2],
    are_one: bool,
    framing: Option<Framing>,
) -> Option<Bounds> {
    let firsts = sides.map(|found| found.subject().region.zip(found.speed()).filter(|_| are_one));
    let (ours, theirs) = firsts[0].zip(firsts[1]).or_else(|| {
        let all = original.travel.travellers.iter().flat_map(|a| port.travel.travellers.iter().map(move |b| (*a, *b)));
        let near = Vec::from_iter(
            all.filter(|(a, b)| share_of(original, a.0).distance(share_of(port, b.0)) < SAME_PLACE / 2.0),
        );
        near.first().copied().filter(|_| near.len() == 1)
    })?;
    let width = |found: &RecordingFindings| {
        f64::from(found.recording.settings.region.map_or(size_of(found)[0], |region| region.width))
    };
    let zoom = match framing.filter(|framing| framing.likeness >= WELL_FRAMED) {
        Some(framing) => Bounds::exactly(f64::from(framing.zoom.x) * width(port) / width(original)).widened(ZOOM_DOUBT),
        None => {
            let [ours, theirs] =
                [ours.0, theirs.0].map(|region| Bounds::exactly(region.height.into()).reaching(SIZE_DOUBT, SIZE_DOUBT));
            theirs.over(Some(ours).filter(|height| height.low > 0.0)?)
        }
    };
    let speeds = ours.1.over(theirs.1);
    Some(Bounds::new(speeds.low * zoom.low, speeds.high * zoom.high, speeds.estimate * zoom.estimate))
}
