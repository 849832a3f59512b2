//! A recording's options: how two sets combine, which go together, and how they are typed.

use crate::error::{Error, Result};
use crate::job::Settings;
use crate::time::Millis;
use crate::{input, text, values};

/// Options that answer the same question are replaced together: `--at` replaces a region, and `--ticks` an ACT.
pub fn overridden(base: &Settings, given: &Settings) -> Settings {
    let place = if given.region.is_some() || given.at.is_some() { given } else { base };
    let ticks = if given.ticks.is_some() || given.act.is_some() { given } else { base };
    let clip = if given.action.is_some() || given.clip.is_some() || given.ticks.is_some() { given } else { base };
    Settings {
        region: place.region,
        at: place.at,
        ignore: if given.ignore.is_empty() { base } else { given }.ignore.clone(),
        ticks: ticks.ticks.clone(),
        whole_ticks: given.whole_ticks || base.whole_ticks,
        act: ticks.act.clone(),
        action: clip.action.clone(),
        clip: clip.clip,
        fps: given.fps.or(base.fps),
        from: given.from.or(base.from),
        to: given.to.or(base.to),
        timer: given.timer.or(base.timer),
        render_fps: given.render_fps.or(base.render_fps),
    }
}

pub fn check(settings: &Settings) -> Result<()> {
    let Settings { region, at, ticks, act, action, clip, from, to, .. } = settings;
    let faults = [
        (region.is_some() && at.is_some(), "both region and at say where the animation is", "keep one"),
        (ticks.is_some() && act.is_some(), "both ticks and act give the ticks", "keep one"),
        (action.is_some() && clip.is_some(), "both action and clip choose a clip", "keep one"),
        (act.is_none() && (action.is_some() || clip.is_some()), "a clip is chosen, but no ACT file", "give act too"),
        (
            to.is_some_and(|to| to <= from.unwrap_or_default()),
            "to is not later than from",
            "give both as times since the recording's start",
        ),
    ];
    match faults.into_iter().find(|&(is_so, ..)| is_so) {
        Some((_, cause, remedy)) => Err(Error::new(cause, remedy)),
        None => act.iter().try_for_each(|act| input::file_size(act).map(drop)),
    }
}

/// The options as a shell takes them, each with its value.
pub fn flags(settings: &Settings) -> Vec<String> {
    let seconds = |time: Millis| format!("{}s", text::number(time.seconds(), 6));
    let timer = values::TIMERS.iter().find(|&&(_, timer)| Some(timer) == settings.timer);
    let valued = [
        ("region", settings.region.map(|region| region.to_string())),
        ("at", settings.at.map(|[x, y]| format!("{x},{y}"))),
        ("ticks", settings.ticks.as_deref().map(text::ticks)),
        ("act", settings.act.as_deref().map(text::shell_path)),
        ("action", settings.action.as_deref().map(text::shell_word)),
        ("clip", settings.clip.map(|clip| clip.to_string())),
        ("fps", settings.fps.map(text::rate)),
        ("from", settings.from.map(seconds)),
        ("to", settings.to.map(seconds)),
        ("timer", timer.map(|(name, _)| name.to_string())),
        ("render-fps", settings.render_fps.map(text::rate)),
    ];
    let valued = valued.into_iter().filter_map(|(flag, value)| Some(format!("--{flag} {}", value?)));
    let ignored = settings.ignore.iter().map(|region| format!("--ignore {region}"));
    valued.chain(ignored).chain(settings.whole_ticks.then(|| "--whole-ticks".to_owned())).collect()
}
