//! A report is made to be posted, so it gives away neither the user's folders nor what else was on their screen.

use crate::analysis::compare::Comparison;
use crate::analysis::findings::RecordingFindings;
use crate::base::{Region, text};
use crate::job::folder;
use image::imageops::{self, FilterType};
use std::path::Path;

/// The rest of a picture is reduced to so many cells along its longer side, of at least so many pixels each. No letter
/// survives that.
const CELLS: u32 = 32;
const LEAST_CELL: u32 = 12;
/// What was measured is shown with this share of its size all round.
const SURROUNDINGS: u32 = 4;

/// Ignored parts are black already. With `whole_frames`, nothing else of a picture is hidden.
pub fn redact(recordings: &mut [RecordingFindings], comparisons: &mut [Comparison], whole_frames: bool) {
    let compared = comparisons.iter_mut().flat_map(|comparison| &mut comparison.all).flatten();
    recordings.iter_mut().chain(compared).for_each(|found| redact_one(found, whole_frames));
}

fn redact_one(found: &mut RecordingFindings, whole_frames: bool) {
    found.recording.typed.clone_from(&found.recording.name);
    let picked = found.once.actions.first().map_or(&[][..], |action| &action.plays);
    // A line of chat plays once too.
    for (_, play) in found.once.all.iter_mut().enumerate().filter(|each| !whole_frames && !picked.contains(&each.0)) {
        let [across, down] = [play.region.width, play.region.height].map(|side| side.div_ceil(LEAST_CELL / 2));
        for picture in &mut play.thumbnails {
            *picture = imageops::thumbnail(picture, across.min(picture.width()), down.min(picture.height()));
        }
    }
    let measured = found.subjects[0].region;
    let Some(pictures) = found.pictures.as_mut().filter(|pictures| !whole_frames && !pictures.still.is_empty()) else {
        return;
    };
    let (width, height) = pictures.still.dimensions();
    let cell = (width.max(height) / CELLS).max(LEAST_CELL);
    let cells = imageops::thumbnail(&pictures.still, width.div_ceil(cell), height.div_ceil(cell));
    let mut coarse = imageops::resize(&cells, width, height, FilterType::Triangle);
    if let Some(region) = measured {
        let shown = region.padded(region.width.min(region.height) / SURROUNDINGS, pictures.size);
        let Region { x, y, width, height } =
            shown.within(Region::whole(pictures.size), pictures.size[0].div_ceil(width));
        imageops::replace(&mut coarse, &*imageops::crop_imm(&pictures.still, x, y, width, height), x.into(), y.into());
    }
    pictures.still = coarse;
}

/// An input as one word of the command that reproduces a report, when that is run in the folder that holds it.
pub fn shell_name(path: &Path) -> String {
    let folder = path.parent().filter(|_| path.ends_with(folder::FILE_NAME));
    text::shell_path(folder::own_name(folder.unwrap_or(path)).as_ref())
}
