//! Runs the search and a recogniser over a recording in as few readings as it can, and caches the result.

mod by_art;
mod cache;
mod late;
mod moving;
mod pass;
mod places;
mod regions;
pub mod request;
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
mod tests {
    use super::*;
    use crate::base::Rate;
    use crate::footage::excerpt::Excerpt;
    use crate::vision::poses::Learner;

    #[test]
    fn a_scan_in_the_cache_is_not_decoded_again() {
        let [frames, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        (0..3)
            .for_each(|number| image::RgbImage::new(16, 16).save(frames.path().join(format!("{number}.png"))).unwrap());
        let (fps, excerpt) = (Some(Rate::SIXTY), Excerpt { from: None, to: None });
        let request = Request {
            fps,
            excerpt,
            region: None,
            at: None,
            ignore: &[],
            recogniser: &Learner,
            art: &[],
            updates_for: None,
        };
        let path = frames.path().to_owned();
        let pictures = |hash| scan(&path, request, hash, Some(cache.path()), &|_| ()).ok().map(|scan| scan.frames);
        assert_eq!(pictures("one"), Some(3));
        frames.close().unwrap();
        assert_eq!([pictures("one"), pictures("another")], [Some(3), None]);
    }
}
