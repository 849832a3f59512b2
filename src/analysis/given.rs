//! What the user's options and game files say of a recording's animations.

use crate::base::{Bounds, Error, Result};
use crate::engine::ragnarok::sprite::{Archives, Namesakes, Sprite};
use crate::engine::ragnarok::{art, clip};
use crate::engine::sheet::{self, Choice};
use crate::job::settings::Settings;
use crate::timing::art::{Art, ArtClip};
use image::RgbaImage;

/// What is known of one animation.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub ticks: Vec<f64>,
    /// The loop's length, where a game file gives it.
    pub steps: Option<usize>,
    /// The ticks of the shortest frame, where frames that repeat a picture are counted as one step.
    pub frame_ticks: Option<f64>,
    pub rounded: Option<Rounded>,
    /// A clause on what sets its speed, if that is not the clock being measured.
    pub paced_by: Option<&'static str>,
}

/// Ticks that are a GIF's delays.
#[derive(Clone, Debug)]
pub struct Rounded {
    /// What they may add up to.
    pub loop_ticks: Bounds,
    pub frames: usize,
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
        let holds = art.holds(clip);
        let frame_ticks =
            clip.frames.iter().map(|frame| frame.1).reduce(f64::min).filter(|_| holds.len() < clip.frames.len());
        let sum = |part: fn(Bounds) -> f64| holds.iter().map(|hold| part(art.ticks(hold))).sum();
        let rounded = art.has_gif_delays.then(|| Rounded {
            loop_ticks: Bounds::new(sum(|ticks| ticks.low), sum(|ticks| ticks.high), sum(|ticks| ticks.estimate)),
            frames: holds.iter().map(|hold| hold.frames).sum(),
        });
        let ticks = holds.iter().map(|hold| hold.ticks).collect();
        Self { ticks, steps: None, frame_ticks, rounded, paced_by: art.paced_by }
    }
}

pub fn knowledge(settings: &Settings) -> Result<Knowledge> {
    let mut known = Knowledge::default();
    if let Some(file) = &settings.sheet {
        let art = sheet::open(file, Choice { tag: settings.tag.as_deref(), ticks: settings.ticks.as_deref() })?;
        let mut timed = art.clips.iter().filter(|clip| clip.timed);
        if let Some(first) = timed.next() {
            // One animation may be there several times. A way to play it that has more steps shows itself by not fitting.
            let given = Given::from_clip(&art, first);
            let agrees = |other: &ArtClip| {
                let ticks = Given::from_clip(&art, other).ticks;
                ticks == given.ticks || other.action == first.action && ticks.len() != given.ticks.len()
            };
            known.ticks = timed.all(agrees).then_some(given);
        }
        known.art.push(art);
        return Ok(known);
    }
    known.ticks = settings.ticks.clone().map(|ticks| Given { ticks, ..Given::default() });
    let mut archives = Archives::open(if settings.act.is_empty() { &[] } else { &settings.grf })?;
    for name in &settings.act {
        known.add_sprites(archives.all_called(name)?, settings)?;
    }
    Ok(known)
}

impl Knowledge {
    /// All that one name may mean are looked for, so that it means whichever is in the picture.
    fn add_sprites(&mut self, Namesakes { mut sprites, doubt }: Namesakes, settings: &Settings) -> Result<()> {
        let drawn = |sprite: &Sprite| art::from_sprite(sprite, settings.action.as_deref(), settings.clip);
        let (first, is_alone) = (sprites.remove(0)?, settings.act.len() == 1);
        let clip = clip::clip_timing(&first, settings.action.as_deref(), settings.clip)?;
        self.warnings.extend(clip.warnings);
        if is_alone && doubt.is_none() {
            let (steps, frame_ticks) = (Some(clip.steps_seen), Some(clip.delay));
            self.ticks = Some(Given { ticks: clip.ticks, steps, frame_ticks, rounded: None, paced_by: clip.paced_by });
            self.drawings = clip.sprite_frames;
        }
        let Some(art) = drawn(&first)? else {
            let cause = "it has no SPR whose poses differ, and only that could tell it from the other sprites given";
            let among_others = Error::bad_option(cause, "put its SPR beside it, or give this ACT alone");
            return doubt.or((!is_alone).then(|| among_others.in_file(&first.file))).map_or(Ok(()), Err);
        };
        let mut all = vec![Art { which: (!sprites.is_empty()).then_some(first.path), ..art }];
        for sprite in sprites {
            let art = sprite.and_then(|sprite| Ok(drawn(&sprite)?.map(|art| Art { which: Some(sprite.path), ..art })));
            match art.ok().flatten().filter(|art| !all.iter().any(|other| other.shares_a_picture(art))) {
                Some(art) => all.push(art),
                // No picture could show that this one is meant.
                None => doubt.clone().map_or(Ok(()), Err)?,
            }
        }
        self.art.extend(all);
        Ok(())
    }
}
