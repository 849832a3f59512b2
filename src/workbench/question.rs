//! What the page asks, as the job that the command line would make of it.

use super::session::Session;
use crate::base::options::Keyed;
use crate::base::{Error, Parsed, Raw, Result, text};
use crate::job::claim::Claim;
use crate::job::recording::Recording;
use crate::job::settings::{self, Settings};
use crate::job::{Job, folder};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

/// The options that may be typed. None of them names a file.
const TYPED: [&str; 8] = ["at", "region", "from", "to", "ticks", "tag", "action", "timer"];

type Reader = fn(&Raw) -> Parsed<Claim>;

/// Each kind of claim: its key in capture.toml, and its flag.
const CLAIMS: [(&str, &str, Reader); 5] = [
    ("period_ms", "--claim", Claim::period),
    ("update_ms", "--claim-update", Claim::update),
    ("loop_ms", "--claim-loop", Claim::loop_time),
    ("length_ms", "--claim-length", Claim::length),
    ("speed_px_s", "--claim-speed", Claim::speed),
];

#[derive(Deserialize)]
pub struct Question {
    pub clip: usize,
    options: BTreeMap<String, Option<String>>,
    ignore: Vec<String>,
    /// The number of a file that was chosen.
    art: Option<usize>,
    /// Each a key of capture.toml, and what was typed.
    pub claims: Vec<(String, String)>,
    /// Of how many pictures the page has the times already.
    #[serde(default)]
    pub known_times: usize,
}

fn mistyped(what: &str) -> impl Fn(String) -> Error {
    move |why| Error::bad_option(why, format!("correct the {what}"))
}

impl Question {
    pub fn recording(&self, session: &Session) -> Result<Recording> {
        let opened = session.clip(self.clip)?.recording.clone();
        let mut given = Settings::default();
        for (key, typed) in self
            .options
            .iter()
            .filter_map(|(key, typed)| Some((key, typed.as_deref().filter(|typed| !typed.trim().is_empty())?)))
        {
            let known = TYPED
                .contains(&key.as_str())
                .then_some(())
                .ok_or_else(|| format!("{} is no option here", text::quoted(key)));
            known.and_then(|()| given.set(key, &typed.into())).map_err(mistyped(key))?;
        }
        given.ignore = self
            .ignore
            .iter()
            .map(|mask| crate::base::values::region(&mask.as_str().into()))
            .collect::<Parsed<_>>()
            .map_err(mistyped("mask"))?;
        match self.art.map(|number| session.file(number)).transpose()? {
            Some(file) if folder::has_extension(&file, &["act"]) => given.act.push(file),
            file => given.sheet = file,
        }
        // The page was given these, and may have cleared them.
        let rest = Settings {
            at: None,
            region: None,
            from: None,
            to: None,
            ticks: None,
            ignore: Vec::new(),
            ..opened.settings.clone()
        };
        let settings = settings::overridden(rest, &given);
        settings::check(&settings)?;
        Ok(Recording { settings, ..opened })
    }

    fn read_claims(&self) -> impl Iterator<Item = Result<(String, Claim)>> {
        self.claims.iter().map(|(key, typed)| {
            let kind = CLAIMS
                .iter()
                .find(|kind| kind.0 == key)
                .ok_or_else(|| format!("{} is no kind of claim", text::quoted(key)));
            kind.and_then(|&(_, flag, read)| {
                Ok((format!("{flag} {}", text::shell_word(typed)), read(&typed.as_str().into())?))
            })
            .map_err(mistyped("claim"))
        })
    }

    pub fn job(&self, session: &Session) -> Result<Job> {
        let recording = self.recording(session)?;
        let claims = self.read_claims().map(|each| Ok(each?.1)).collect::<Result<_>>()?;
        Ok(Job { title: recording.name.clone(), note: None, recordings: vec![recording], claims })
    }

    /// What follows the clip in the command that gives the same result.
    pub fn flags(&self, recording: &Recording) -> Vec<String> {
        recording.settings.words("").into_iter().chain(self.read_claims().flatten().map(|each| each.0)).collect()
    }
}

/// Where the command finds the clip.
pub fn shell_path(session: &Session, clip: usize) -> Result<String> {
    let clip = session.clip(clip)?;
    Ok(text::shell_path(if clip.is_a_copy { Path::new(&clip.recording.name) } else { &clip.recording.path }))
}
