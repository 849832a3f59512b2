//! What a reading of a recording is asked for, and whom it hands the pictures to.

use super::picture::Picture;
use super::timeline::Stamp;
use crate::base::{Millis, Region, Result};

/// The part of a recording to read.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt {
    pub from: Option<Millis>,
    pub to: Option<Millis>,
}

/// How many threads a video's decoder has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    One,
    Many,
    /// One for each of several parts. Only this area of the stored picture need be right, after the first few seconds. Such a
    /// reading fails at once where it would not pay, and may fail later where another would not.
    Apart(Region),
}

/// Takes each picture in turn, with its stamp and the share of the excerpt that is read.
pub type Visitor<'a> = dyn FnMut(&Picture, Stamp, f64) -> Result<()> + 'a;
