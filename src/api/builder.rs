//! The library's one way in.

use super::change::{self, PoseChange};
use super::claim::TimingClaim;
use super::outcome::Outcome;
use crate::analysis;
use crate::analysis::run::RunOptions;
use crate::base::{Error, Parsed, Raw, values};
use crate::job::inputs::{self, JobInput};
use crate::job::settings::Settings;
use crate::timing::Timer;
use std::path::Path;

/// An analysis to run, as `tickfit analyze` would. It prints nothing, writes nothing and uses no cache.
///
/// ```
/// use tickfit::{Analysis, Verdict};
///
/// let outcome = Analysis::of("recordings/ragnarok-counts/counts.csv").claim_ms(24.0).claim_ms(25.0).run()?;
///
/// assert_eq!(outcome.verdicts(), [Verdict::Confirmed, Verdict::Refuted], "{}", outcome.summary());
/// assert!(outcome.period_ms().is_some_and(|period| period.contains(24.0)));
/// # Ok::<(), tickfit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "an analysis does nothing until it is run"]
pub struct Analysis {
    inputs: Vec<JobInput>,
    settings: Settings,
    /// The inputs that keep options of their own.
    joined: Vec<(JobInput, Settings)>,
    claims: Vec<TimingClaim>,
    /// The first bad value given, kept for `run` to return.
    fault: Option<Error>,
}

impl Analysis {
    /// Starts from a video, a folder of numbered images, a counts or events CSV, or a capture folder.
    pub fn of(path: impl AsRef<Path>) -> Self {
        Self::from_input(JobInput::Path(path.as_ref().to_owned()))
    }

    /// Starts from the changes that an engine logged, in order. `name` stands for them in results and comparisons.
    ///
    /// They are held to the rules of an events CSV, and an error names the first change as row 2.
    ///
    /// ```
    /// use tickfit::{Analysis, PoseChange, Verdict};
    ///
    /// // A port that draws 60 times a second, and whose poses last 4 ticks of 24 ms.
    /// let pose_on = |frame: u32| frame * 1000 / 60 / 96 % 4;
    /// let changes = (1..1800)
    ///     .filter(|&frame| pose_on(frame) != pose_on(frame - 1))
    ///     .map(|frame| PoseChange::at_ms(f64::from(frame) * 1000.0 / 60.0).pose(pose_on(frame)));
    ///
    /// let outcome = Analysis::of_changes("idle", changes).ticks(&[4.0]).claim_ms(24.0).run()?;
    /// assert_eq!(outcome.verdicts(), [Verdict::Confirmed], "{}", outcome.summary());
    /// # Ok::<(), tickfit::Error>(())
    /// ```
    pub fn of_changes(name: &str, changes: impl IntoIterator<Item = PoseChange>) -> Self {
        Self::from_input(JobInput::Table { name: name.to_owned(), csv: change::csv(changes).into_bytes().into() })
    }

    fn from_input(input: JobInput) -> Self {
        Self { inputs: vec![input], settings: Settings::default(), joined: Vec::new(), claims: Vec::new(), fault: None }
    }

    /// Adds an input, to be fitted jointly with the others and with the same options.
    pub fn and(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs.push(JobInput::Path(path.as_ref().to_owned()));
        self
    }

    /// Adds the inputs and claims of `other`. Its inputs follow this one's, keep their own options and take no others.
    pub fn join(mut self, other: Self) -> Self {
        self.joined.extend(other.all_inputs());
        self.claims.extend(other.claims);
        self.fault = self.fault.or(other.fault);
        self
    }

    /// Adds a claim of any kind to judge.
    pub fn claim(mut self, claim: TimingClaim) -> Self {
        self.claims.push(claim);
        self
    }

    /// Adds a period to judge, in milliseconds.
    pub fn claim_ms(mut self, period: f64) -> Self {
        self.checked("claim_ms", values::period(&Raw::Number(period)));
        self.claim(TimingClaim::period_ms(period))
    }

    /// The same as `timer(Timer::FreeRunning)`.
    pub fn free_running(self) -> Self {
        self.timer(Timer::FreeRunning)
    }

    /// Reads the inputs, fits the period and judges the claims.
    ///
    /// # Errors
    ///
    /// If an input cannot be read, or a value given makes no sense. That no period fits is an outcome, not an error.
    pub fn run(&self) -> Result<Outcome, Error> {
        self.fault.clone().map_or(Ok(()), Err)?;
        let mut job = inputs::job_of(&self.all_inputs(), Vec::new())?;
        for claim in &self.claims {
            job.claims.push(claim.about(&job.recordings)?);
        }
        job.mark_compared();
        analysis::analyze(&job, RunOptions { cache: None, progress: &|_, _| {} })
            .map(|(findings, _)| Outcome::new(findings))
    }

    fn all_inputs(&self) -> Vec<(JobInput, Settings)> {
        let own = self.inputs.iter().map(|input| (input.clone(), self.settings.clone()));
        own.chain(self.joined.iter().cloned()).collect()
    }

    fn checked<T>(&mut self, method: &str, value: Parsed<T>) -> Option<T> {
        value
            .map_err(|why| self.fault.get_or_insert(Error::bad_option(why, format!("correct the call to {method}"))))
            .ok()
    }
}

/// A method for each recording option: its arguments, the field of [`Settings`] that it sets, and the value.
macro_rules! recording_options {
    ($($(#[$doc:meta])* $method:ident($($argument:ident: $kind:ty),*) => $field:ident = $value:expr;)*) => {
        /// The recording options. Each applies to every input given by `of`, `of_changes` and `and`, and overrides a
        /// capture.toml's.
        impl Analysis {
            $(
                $(#[$doc])*
                pub fn $method(mut self, $($argument: $kind),*) -> Self {
                    if let Some(value) = self.checked(stringify!($method), $value) {
                        self.settings.$field.give(value);
                    }
                    self
                }
            )*
        }

        #[test]
        fn every_recording_option_has_a_method() {
            assert_eq!([$(stringify!($field)),*], <Settings as crate::base::options::Keyed>::KEYS);
        }
    };
}

recording_options! {
    /// Where the animation is, in pixels. Without this it is found by itself.
    region(x: u32, y: u32, width: u32, height: u32) => region = values::region(&Raw::numbers([x, y, width, height]));
    /// Picks the animation under a point.
    at(x: u32, y: u32) => at = Ok([x, y]);
    /// Leaves out a part of the picture. Each call adds one.
    ignore(x: u32, y: u32, width: u32, height: u32) => ignore = values::region(&Raw::numbers([x, y, width, height]));
    /// Ticks per pose, cyclic, starting anywhere. Without this they are inferred.
    ticks(ticks: &[f64]) => ticks = values::ticks(&Raw::numbers(ticks.iter().copied()));
    /// States that poses last whole ticks, where the ticks are inferred.
    whole_ticks() => whole_ticks = Ok(true);
    /// A Ragnarok Online ACT, for its ticks and the art of the SPR beside it. Each call adds one.
    act(file: impl AsRef<Path>) => act = Ok(file.as_ref().to_owned());
    /// An archive to look each ACT up in. Each call adds one, and the first wins.
    grf(file: impl AsRef<Path>) => grf = Ok(file.as_ref().to_owned());
    /// A game's own art: Aseprite's JSON, or an animated GIF or APNG. A period of 1 is the speed drawn.
    sheet(file: impl AsRef<Path>) => sheet = Ok(file.as_ref().to_owned());
    /// The sheet's animation.
    tag(name: &str) => tag = Ok(name.to_owned());
    /// The ACT's action, if not idle.
    action(name: &str) => action = Ok(name.to_owned());
    /// The ACT's clip, by number.
    clip(number: usize) => clip = Ok(number);
    /// The frame rate of an image folder or of changes, or to overrule a file's. 59.94 means 60000/1001.
    fps(fps: f64) => fps = values::rate(&Raw::Number(fps));
    /// Uses nothing before this time, as `--from`.
    start_ms(time: f64) => from = values::time(&Raw::Text(format!("{time}ms")));
    /// Uses nothing after this time, as `--to`.
    stop_ms(time: f64) => to = values::time(&Raw::Text(format!("{time}ms")));
    /// States whether the game's timer restarts at each pose. Without this, both kinds are allowed for.
    timer(timer: Timer) => timer = Ok(timer);
    /// States that the game's clock never stopped or jumped, so that no allowance is made for a jump too small to see.
    steady() => steady = Ok(true);
    /// How often the game draws, if not 60 times a second.
    render_fps(fps: f64) => render_fps = values::rate(&Raw::Number(fps));
}

/// A field of [`Settings`], which keeps the last value given or all of them.
trait Settable<T> {
    fn give(&mut self, value: T);
}

impl Settable<bool> for bool {
    fn give(&mut self, value: bool) {
        *self = value;
    }
}

impl<T> Settable<T> for Option<T> {
    fn give(&mut self, value: T) {
        *self = Some(value);
    }
}

impl<T> Settable<T> for Vec<T> {
    fn give(&mut self, value: T) {
        self.push(value);
    }
}
