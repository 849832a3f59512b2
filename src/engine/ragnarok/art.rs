//! Every clip of a sprite, drawn, to be looked for in a recording.

use super::clip::{self, DIRECTIONS};
use super::compose::compose;
use super::sprite::Sprite;
use crate::base::{Error, Result};
use crate::timing::art::{Art, ArtBuilder};

/// Over all the clips. The largest monsters have about a fifth of this.
const MOST_PIXELS: usize = 400_000_000;

/// `action` is timed in every direction, or else `clip` alone; with neither, idle is. `None` with no SPR that can be read.
pub fn from_sprite(sprite: &Sprite, action: Option<&str>, clip: Option<usize>) -> Result<Option<Art>> {
    let (act, Some(Ok(spr))) = (&sprite.act, &sprite.spr) else { return Ok(None) };
    let chosen = clip::choose(act, action, clip)?;
    let all_round = clip.is_none() && clip::has_directions(act);
    let is_timed = |index: usize| index == chosen || all_round && index / DIRECTIONS.len() == chosen / DIRECTIONS.len();
    let mut order = Vec::from_iter(0..act.clips.len());
    order.sort_by_key(|&index| !is_timed(index));
    let name = sprite.file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (mut builder, mut pixels) = (ArtBuilder::new(name), 0);
    for index in order {
        let clip = &act.clips[index];
        // Real files name images that their SPR lacks, in clips that the client never plays.
        let Ok((images, corner)) = compose(&clip.frames, spr) else { continue };
        pixels += images.iter().map(|image| image.len() / 4).sum::<usize>();
        if pixels > MOST_PIXELS {
            let cause = format!("its clips have more than the limit of {MOST_PIXELS} pixels");
            return Err(Error::over_limit(cause, "give --ticks in its place").in_file(&sprite.file));
        }
        let action = match clip::action_name(act, index) {
            Some(name) => name.to_owned(),
            None if clip::has_directions(act) => format!("action {}", index / DIRECTIONS.len()),
            None => format!("clip {index}"),
        };
        let frames = images.into_iter().map(|image| (builder.drawing(image, corner), clip.delay.max(1.0))).collect();
        builder.clip(&action, frames, is_timed(index));
    }
    Ok(Some(Art { paced_by: clip::paced_by(act, chosen), ..builder.finish() }).filter(Art::can_be_timed))
}
