//! What to analyse, as checked values: the command line, capture.toml and the library all end here.

use crate::engine::Model;
use crate::findings::Verdict;
use crate::region::Region;
use crate::time::{Millis, Rate};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Job {
    pub title: String,
    pub note: Option<String>,
    /// Never empty.
    pub recordings: Vec<Recording>,
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug)]
pub struct Recording {
    /// As reports show it: the path as typed, or as capture.toml gives it.
    pub name: String,
    pub path: PathBuf,
    pub kind: Kind,
    pub settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Video,
    Images,
    /// A counts or an events CSV; its header tells which.
    Table,
}

/// The options of one recording. `None` is "not given".
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub region: Option<Region>,
    pub at: Option<[u32; 2]>,
    pub ignore: Vec<Region>,
    /// Never empty; each is finite and above zero.
    pub ticks: Option<Vec<f64>>,
    pub whole_ticks: bool,
    pub act: Option<PathBuf>,
    pub action: Option<String>,
    pub clip: Option<usize>,
    pub fps: Option<Rate>,
    pub from: Option<Millis>,
    pub to: Option<Millis>,
    pub timer: Option<Timer>,
    pub render_fps: Option<Rate>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timer {
    /// Allow for a timer that resets wherever the recording cannot exclude one.
    #[default]
    Auto,
    FreeRunning,
    /// It restarts at each advance, so every hold is rounded up to whole render frames.
    Reset,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    pub subject: Subject,
    /// `None` for a claim from the command line.
    pub expect: Option<Verdict>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Period {
        period: Millis,
        tolerance: Millis,
    },
    Model(Arc<dyn Model>),
    /// The port's loop time over the original's. The two are indices into the job's recordings.
    Comparison {
        original: usize,
        port: usize,
        ratio: f64,
        tolerance: f64,
    },
}
