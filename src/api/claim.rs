//! Claims as a caller states them.

use crate::base::{Error, Parsed, Raw, Result, text};
use crate::engine::registry;
use crate::job::claim::{Assertion, Claim};
use crate::job::recording::Recording;
use std::path::Path;

/// Something to judge: what a `[[claim]]` of capture.toml can say. A value that makes no sense is an error from `run`.
///
/// ```
/// use tickfit::TimingClaim;
///
/// let period = TimingClaim::period_ms(24.0).within(0.1).named("the wiki's value");
/// let model = TimingClaim::model("engine = 'ff8', frames = 12, loop = true, status = 'slow'");
/// let faithful = TimingClaim::comparison("original.mp4", "port").within(0.005).pose_for_pose();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct TimingClaim {
    subject: ClaimSubject,
    name: Option<String>,
    tolerance: Option<f64>,
    ratio: Option<f64>,
    poses: bool,
}

#[derive(Clone, Debug)]
enum ClaimSubject {
    /// A time or a speed.
    Figure(Parsed<Claim>),
    Model(String),
    Comparison([String; 2]),
}

impl TimingClaim {
    /// A tick lasts this many milliseconds.
    pub fn period_ms(period: f64) -> Self {
        Self::new(ClaimSubject::Figure(Claim::period(&Raw::Number(period))))
    }

    /// There are this many ticks a second. 59.94 means 60000/1001.
    pub fn rate_hz(rate: f64) -> Self {
        Self::new(ClaimSubject::Figure(Claim::period(&Raw::Text(format!("{rate} Hz")))))
    }

    /// The whole picture is drawn afresh every so many milliseconds.
    pub fn update_ms(period: f64) -> Self {
        Self::new(ClaimSubject::Figure(Claim::update(&Raw::Number(period))))
    }

    /// One whole cycle lasts this many milliseconds.
    pub fn loop_ms(time: f64) -> Self {
        Self::new(ClaimSubject::Figure(Claim::loop_time(&Raw::Number(time))))
    }

    /// What plays once lasts this many milliseconds, from its first change to its last.
    pub fn length_ms(time: f64) -> Self {
        Self::new(ClaimSubject::Figure(Claim::length(&Raw::Number(time))))
    }

    /// The subject covers this many pixels of ground a second; or if it is the ground, it scrolls by as many.
    pub fn speed_px_s(speed: f64) -> Self {
        Self::new(ClaimSubject::Figure(Claim::speed(&Raw::Number(speed))))
    }

    /// The animation plays as an engine would play it. `keys` is what stands inside `model = { }` in capture.toml.
    pub fn model(keys: &str) -> Self {
        Self::new(ClaimSubject::Model(keys.to_owned()))
    }

    /// The port's loop takes as long as the original's. Each is an input, by the path or the name that it was given.
    pub fn comparison(original: impl AsRef<Path>, port: impl AsRef<Path>) -> Self {
        Self::new(ClaimSubject::Comparison(
            [original.as_ref(), port.as_ref()].map(|side| side.to_string_lossy().into()),
        ))
    }

    fn new(subject: ClaimSubject) -> Self {
        Self { subject, name: None, tolerance: None, ratio: None, poses: false }
    }

    /// What to call it in the outcome.
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// How far off it may be: in the unit of the claim, and on the ratio for a comparison.
    pub fn within(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// For a comparison: the port's loop time over the original's, if not 1.
    pub fn ratio(self, ratio: f64) -> Self {
        Self { ratio: Some(ratio), ..self }
    }

    /// For a comparison: no pose is missing or held differently, either.
    pub fn pose_for_pose(self) -> Self {
        Self { poses: true, ..self }
    }

    pub(super) fn about(&self, recordings: &[Recording]) -> Result<Claim> {
        self.check().map_err(bad_claim)?;
        let (name, mut assertion) = match &self.subject {
            ClaimSubject::Figure(claim) => {
                claim.clone().map(|claim| (claim.name, claim.assertion)).map_err(bad_claim)?
            }
            ClaimSubject::Model(keys) => {
                let model = registry::model(&table(keys)?, Path::new(""))?;
                (model.schedule().description.clone(), Assertion::Model(model))
            }
            ClaimSubject::Comparison([first, second]) => {
                let (original, port) = (place(first, recordings)?, place(second, recordings)?);
                let ratio = self.ratio.unwrap_or(1.0);
                let assertion = Assertion::Comparison { original, port, ratio, tolerance: 0.0, poses: self.poses };
                (format!("{second} against {first}"), assertion)
            }
        };
        if self.tolerance.is_some_and(|given| !assertion.allow(given)) {
            return Err(bad_claim("this kind of claim takes no tolerance".into()));
        }
        Ok(Claim { name: self.name.clone().unwrap_or(name), assertion, expect: None })
    }

    fn check(&self) -> Parsed<()> {
        let is_comparison = matches!(self.subject, ClaimSubject::Comparison(_));
        let faults = [
            (self.tolerance.is_some_and(|by| !(by.is_finite() && by >= 0.0)), "a tolerance must be zero or more"),
            (self.ratio.is_some_and(|ratio| !(ratio.is_finite() && ratio > 0.0)), "a ratio must be above zero"),
            (!is_comparison && (self.ratio.is_some() || self.poses), "only a comparison takes ratio or pose_for_pose"),
        ];
        faults.into_iter().find(|&(is_so, _)| is_so).map_or(Ok(()), |(_, why)| Err(why.into()))
    }
}

fn bad_claim(why: String) -> Error {
    Error::bad_option(why, "correct the TimingClaim")
}

fn table(keys: &str) -> Result<toml::Table> {
    match format!("{{{keys}}}").parse() {
        Ok(toml::Value::Table(table)) => Ok(table),
        _ => {
            let remedy = "write it as in \"engine = 'ff8', frames = 12\"";
            Err(Error::bad_option(format!("the model {} is not valid TOML", text::quoted(keys)), remedy))
        }
    }
}

fn place(name: &str, recordings: &[Recording]) -> Result<usize> {
    match Vec::from_iter((0..recordings.len()).filter(|&index| recordings[index].typed == name))[..] {
        [only] => Ok(only),
        _ => {
            let names = Vec::from_iter(recordings.iter().map(|recording| text::quoted(&recording.typed)));
            let remedy = format!("the recordings are {}", text::list(&names, "and"));
            Err(Error::bad_option(format!("{} does not name one recording to compare", text::quoted(name)), remedy))
        }
    }
}
