//! Runs the search and a recogniser over a recording in as few readings as it can, and caches the result.

mod by_art;
mod cache;
mod late;
mod moving;
mod pass;
mod places;
mod regions;
pub mod request;
mod sifted;
pub mod sightings;

use crate::base::Result;
use request::{Progress, Request};
use sightings::Scan;
use std::path::Path;

/// `hash` is that of the recording's content.
pub fn scan(path: &Path, request: Request, hash: &str, cache: Option<&Path>, progress: Progress) -> Result<Scan> {
    let slot = cache.and_then(|folder| cache::Slot::of(folder, hash, request));
    if let Some(scan) = slot.as_ref().and_then(cache::Slot::load) {
        return Ok(scan);
    }
    let scan = regions::read(path, request, progress)?;
    if let Some(slot) = slot {
        slot.store(&scan);
    }
    Ok(scan)
}

#[cfg(test)]
mod tests;
