//! What the user's options and game files say of a recording's animations.

use crate::base::{Error, Result};
use crate::engine::ragnarok::sprite::Archives;
use crate::engine::ragnarok::{art, clip};
use crate::engine::sheet;
use crate::job::settings::Settings;
use crate::timing::art::{Art, ArtClip};
use image::RgbaImage;

/// What is known of one animation.
#[derive(Clone, Debug)]
pub struct Given {
    pub ticks: Vec<f64>,
    /// The loop's length, where a game file gives it.
    pub steps: Option<usize>,
    /// The ticks of the shortest frame, where frames that repeat a picture are counted as one step.
    pub frame_ticks: Option<f64>,
}

#[derive(Default)]
pub struct Knowledge {
    /// For a subject that is not recognised by its art. `None` if it could be any of several animations.
    pub ticks: Option<Given>,
    pub art: Vec<Art>,
    /// Those of `ticks`.
    pub drawings: Vec<RgbaImage>,
    pub warnings: Vec<String>,
}

impl Given {
    pub fn from_clip(art: &Art, clip: &ArtClip) -> Self {
        let frame_ticks = clip.frames.iter().map(|frame| frame.1).reduce(f64::min);
        Self { ticks: art.holds(clip).iter().map(|hold| hold.ticks).collect(), steps: None, frame_ticks }
    }
}

pub fn knowledge(settings: &Settings) -> Result<Knowledge> {
    let ticks = settings.ticks.clone().map(|ticks| Given { ticks, steps: None, frame_ticks: None });
    let mut known = Knowledge { ticks, ..Knowledge::default() };
    if let Some(file) = &settings.sheet {
        let art = sheet::open(file, settings.tag.as_deref())?;
        if let [only] = Vec::from_iter(art.clips.iter().filter(|clip| clip.timed))[..] {
            known.ticks = Some(Given::from_clip(&art, only));
        }
        known.art.push(art);
    }
    let (action, is_alone) = (settings.action.as_deref(), settings.act.len() == 1);
    let mut archives = Archives::open(if settings.act.is_empty() { &[] } else { &settings.grf })?;
    for name in &settings.act {
        let sprite = archives.sprite(name)?;
        let clip = clip::clip_timing(&sprite, action, settings.clip)?;
        match art::from_sprite(&sprite, action, settings.clip)? {
            None if !is_alone => {
                let cause =
                    "it has no SPR whose poses differ, and only that could tell it from the other sprites given";
                return Err(
                    Error::bad_option(cause, "put its SPR beside it, or give this ACT alone").in_file(&sprite.file)
                );
            }
            art => known.art.extend(art),
        }
        known.warnings.extend(clip.warnings);
        if is_alone {
            known.ticks =
                Some(Given { ticks: clip.ticks, steps: Some(clip.steps_seen), frame_ticks: Some(clip.delay) });
            known.drawings = clip.sprite_frames;
        }
    }
    Ok(known)
}
