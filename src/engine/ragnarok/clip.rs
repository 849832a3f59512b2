//! One clip of an ACT: which it is, which of its frames look alike, and whether it can measure the interval.

use super::act::{Act, Frame};
use super::compose::compose;
use super::sprite::Sprite;
use crate::base::{Error, Result, shortest_repeat};
use crate::engine::pictures::{self, Numbering, fingerprint};
use image::RgbaImage;

pub const DIRECTIONS: [&str; 8] = ["S", "SW", "W", "NW", "N", "NE", "E", "SE"];
const MONSTER_ACTIONS: &[&str] = &["idle", "walk", "attack", "hurt", "die"];
/// The blanks are actions with no agreed name.
const PLAYER_ACTIONS: &[&str] =
    &["idle", "walk", "sit", "pickup", "ready", "attack", "hurt", "", "dead", "", "", "", "cast"];
const LONGEST_DELAY: f64 = 10_000.0;

/// A clip, as a loop.
#[derive(Debug)]
pub struct ClipTiming {
    /// One for each step. Neighbouring frames that draw the same picture are one step, across the wrap too.
    pub ticks: Vec<f64>,
    /// How many steps pass before the pictures repeat: A B A B is seen as a loop of two.
    pub steps_seen: usize,
    /// The ticks of one frame.
    pub delay: f64,
    /// One for each step seen, drawn from the SPR beside the ACT; empty if there is none.
    pub sprite_frames: Vec<RgbaImage>,
    /// A clause on what sets its speed, if that is not the interval.
    pub paced_by: Option<&'static str>,
    pub warnings: Vec<String>,
}

/// The clip named by `action` or `clip`, or else the idle one.
pub fn clip_timing(sprite: &Sprite, action: Option<&str>, clip: Option<usize>) -> Result<ClipTiming> {
    let index = choose(&sprite.act, action, clip).map_err(|error| error.in_file(&sprite.file))?;
    let clip = ChosenClip::new(sprite, action, clip)?;
    let steps = pictures::steps(clip.pictures.iter().map(|&picture| (picture, 1.0)), true);
    if steps.len() < 2 {
        let cause = format!("{} always draws the same picture", clip.name);
        return Err(
            Error::bad_option(cause, "choose one that moves; `tickfit inspect` lists the clips").in_file(&sprite.file)
        );
    }
    let drawing = |pose| clip.drawings.get(clip.pictures.iter().position(|&picture| picture == pose)?).cloned();
    let poses: Vec<u32> = steps.iter().map(|step| step.pose).collect();
    let poses = shortest_repeat(&poses);
    Ok(ClipTiming {
        ticks: steps.iter().map(|step| step.ticks * clip.delay.max(1.0)).collect(),
        steps_seen: poses.len(),
        delay: clip.delay.max(1.0),
        sprite_frames: poses.iter().copied().filter_map(drawing).collect(),
        paced_by: paced_by(&sprite.act, index),
        warnings: clip.warnings,
    })
}

#[derive(Clone, Debug)]
pub struct ChosenClip {
    /// As in "clip 8 (walk)".
    pub name: String,
    pub delay: f64,
    /// For each frame, the number of its picture. Never empty.
    pub pictures: Vec<u32>,
    pub drawings: Vec<RgbaImage>,
    pub warnings: Vec<String>,
}

impl ChosenClip {
    pub fn new(sprite: &Sprite, action: Option<&str>, clip: Option<usize>) -> Result<Self> {
        let act = &sprite.act;
        let index = choose(act, action, clip).map_err(|error| error.in_file(&sprite.file))?;
        let clip = &act.clips[index];
        let mut warnings = [sprite.warnings.clone(), cautions(act, index)].concat();
        let drawings = draw(sprite, &clip.frames).unwrap_or_else(|why| {
            warnings.push(format!("The SPR beside the ACT was not used, so frames are compared by layers: {why}."));
            Vec::new()
        });
        let mut numbering = Numbering::default();
        let look = |(index, frame)| {
            drawings.get(index).map_or_else(|| layers_print(frame), |d: &RgbaImage| fingerprint(d.as_raw()))
        };
        let pictures = clip.frames.iter().enumerate().map(look).map(|look| numbering.number(look)).collect();
        let name = action_name(act, index).map_or(format!("clip {index}"), |name| format!("clip {index} ({name})"));
        Ok(Self { name, delay: clip.delay, pictures, drawings, warnings })
    }
}

fn layers_print(frame: &Frame) -> u64 {
    let layers = frame.visible_layers().map(|layer| {
        let shape = (layer.centre, layer.mirrored, layer.scale.map(f32::to_bits), layer.degrees.rem_euclid(360));
        (layer.image, layer.true_colour, layer.tint, shape)
    });
    fingerprint(layers.collect::<Vec<_>>())
}

fn draw(sprite: &Sprite, frames: &[Frame]) -> std::result::Result<Vec<RgbaImage>, String> {
    match &sprite.spr {
        Some(spr) => Ok(compose(frames, spr.as_ref().map_err(Error::to_string)?)?.0),
        None => Ok(Vec::new()),
    }
}

/// Nothing in an ACT says whose it is, but only players have 13 actions, and items and cursors have no directions.
fn actions(act: &Act) -> &'static [&'static str] {
    match act.clips.len() {
        count if count % DIRECTIONS.len() != 0 => &[],
        count if count >= PLAYER_ACTIONS.len() * DIRECTIONS.len() => PLAYER_ACTIONS,
        count => &MONSTER_ACTIONS[..MONSTER_ACTIONS.len().min(count / DIRECTIONS.len())],
    }
}

pub fn has_directions(act: &Act) -> bool {
    !actions(act).is_empty()
}

pub fn action_name(act: &Act, clip: usize) -> Option<&'static str> {
    actions(act).get(clip / DIRECTIONS.len()).copied().filter(|name| !name.is_empty())
}

pub fn choose(act: &Act, action: Option<&str>, clip: Option<usize>) -> Result<usize> {
    const SEE_INSPECT: &str = "choose another; `tickfit inspect` lists the clips";
    let index = match (action, clip) {
        (Some(_), Some(_)) => {
            return Err(Error::bad_option("both an action and a clip are given", "give only one of them"));
        }
        (Some(action), None) => DIRECTIONS.len() * action_index(act, action)?,
        (None, clip) => clip.unwrap_or(0),
    };
    match act.clips.get(index) {
        None => Err(Error::bad_option(format!("there is no clip {index} among its {}", act.clips.len()), SEE_INSPECT)),
        Some(clip) if clip.frames.is_empty() => {
            Err(Error::bad_option(format!("clip {index} has no frames"), SEE_INSPECT))
        }
        Some(clip) if clip.delay > LONGEST_DELAY => {
            Err(Error::over_limit(format!("clip {index} has a delay above the limit of {LONGEST_DELAY}"), SEE_INSPECT))
        }
        Some(_) => Ok(index),
    }
}

fn action_index(act: &Act, action: &str) -> Result<usize> {
    let wanted = action.to_lowercase().replace([' ', '-', '_'], "");
    let names = if has_directions(act) { actions(act) } else { &["idle"] };
    names.iter().position(|name| !name.is_empty() && *name == wanted).ok_or_else(|| {
        let names: Vec<_> = names.iter().copied().filter(|name| !name.is_empty()).collect();
        Error::bad_option(
            format!("it has no action {action:?}"),
            format!("give a clip's number, or one of: {}", names.join(", ")),
        )
    })
}

/// Why a clip says nothing of the interval, where the client is known to play it by something else.
pub fn paced_by(act: &Act, index: usize) -> Option<&'static str> {
    match action_name(act, index)? {
        "idle" if actions(act) == PLAYER_ACTIONS => Some("a player's idle frames are head turns, not a loop"),
        "walk" => Some("walking follows the distance covered"),
        "attack" => Some("attacks are scaled by attack speed"),
        "hurt" => Some("the server says how long a flinch lasts"),
        _ => None,
    }
}

fn cautions(act: &Act, index: usize) -> Vec<String> {
    let mut cautions = Vec::new();
    let is_unsure = has_directions(act) && action_name(act, index) != Some("idle");
    let why_not = paced_by(act, index).or(is_unsure.then_some("the client may play it at a speed of its own"));
    cautions.extend(why_not.map(|why| {
        format!("Clip {index} cannot measure the interval: {why}. Record a monster or an NPC standing idle.")
    }));
    let (delay, facing_south) = (act.clips[index].delay, act.clips[index - index % DIRECTIONS.len()].delay);
    if has_directions(act) && delay != facing_south {
        cautions.push(format!(
            "Clip {index} has a delay of {delay}, which is used here, but some clients take the {facing_south} of \
             its action's first direction."
        ));
    }
    if delay < 1.0 {
        cautions.push(format!("Clip {index} has a delay of {delay}, which the client plays as 1."));
    }
    if !act.delays_stored {
        cautions.push(format!("This version of ACT stores no delays, so the usual {delay} is assumed."));
    }
    cautions
}
