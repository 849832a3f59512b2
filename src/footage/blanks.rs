//! Leaves out the black pictures that some displays and emulators put between a game's own, to lessen blur.

use super::excerpt::Visitor;
use super::picture::{Picture, Planar};
use super::timeline::{Stamp, Timeline};
use crate::base::{Millis, Region, Result};

/// No pixel of a black picture is brighter than this, whatever an encoder leaves in it.
const BLACK: u8 = 40;
/// Black that lasts longer than a frame at 60 FPS is the game's own.
const LONGEST: Millis = Millis(18.0);

pub fn left_out(visit: &mut Visitor, read: impl FnOnce(&mut Visitor) -> Result<Timeline>) -> Result<Timeline> {
    let (mut waiting, mut left_out, mut black_since) = (Vec::<(Planar, Stamp)>::new(), Vec::new(), None);
    let mut timeline = read(&mut |picture, stamp, share| {
        let is_brief = stamp.time - black_since.unwrap_or(stamp.time) <= LONGEST;
        black_since = is_black(picture).then(|| black_since.unwrap_or(stamp.time));
        if !is_brief {
            waiting.drain(..).try_for_each(|(black, stamp)| visit(&black.picture(), stamp, share))?;
        } else if black_since.is_some() {
            waiting.push((picture.crop(Region::whole(picture.size), 1), stamp));
            return Ok(());
        }
        left_out.extend(waiting.drain(..).map(|(_, stamp)| stamp.time));
        visit(picture, stamp, share)
    })?;
    waiting.iter().try_for_each(|(black, stamp)| visit(&black.picture(), *stamp, 1.0))?;
    let mut left_out = left_out.into_iter().peekable();
    timeline.stamps.retain(|stamp| left_out.next_if_eq(&stamp.time).is_none());
    Ok(timeline)
}

pub fn is_black(picture: &Picture) -> bool {
    let [width, height] = picture.size.map(|side| side as usize);
    (0..height).all(|y| picture.planes[0].row(y, 0..width).iter().fold(0, |most, &level| level.max(most)) <= BLACK)
}
