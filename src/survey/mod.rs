//! Everything that is learnt from a recording's pixels. Once this is in hand, or in the cache, nothing is decoded.

mod cache;
mod pass;
mod places;
mod sightings;

use crate::detect::Reading;
use crate::error::Result;
use crate::footage::{Planar, Turn};
use crate::job::Recording;
use crate::region::Region;
use crate::time::Millis;
use serde::{Deserialize, Serialize};

/// Regions are as a player shows them; pictures are as stored, and want `turn`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey {
    pub frames: u64,
    pub frame: Millis,
    /// The times of the first and last picture read.
    pub extent: (Millis, Millis),
    pub size: [u32; 2],
    pub turn: Turn,
    pub still: Planar,
    /// Clearest first; one that the user chose comes before all.
    pub sightings: Vec<Sighting>,
    pub motion: Vec<Region>,
    pub damage: Vec<(Millis, Millis)>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sighting {
    pub region: Region,
    pub reading: Reading,
}

/// Told the share of the recording that has been read.
type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// `hash` is that of the recording's content.
pub fn survey(recording: &Recording, hash: &str, use_cache: bool, progress: Progress) -> Result<Survey> {
    let slot = use_cache.then(|| cache::Slot::of(hash, &recording.settings)).flatten();
    if let Some(survey) = slot.as_ref().and_then(cache::Slot::load) {
        return Ok(survey);
    }
    let survey = sightings::read(recording, progress)?;
    if let Some(slot) = slot {
        slot.store(&survey);
    }
    Ok(survey)
}
