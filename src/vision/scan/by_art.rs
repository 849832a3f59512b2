//! One reading of a recording in which the game's art is looked for.

use super::pass::{Pass, Scanner};
use super::sightings::Sighting;
use crate::base::{Region, Result};
use crate::timing::art::Art;
use crate::vision::art::{BestMatch, Recognition};
use crate::vision::recogniser::Reading;

pub struct Recognised {
    pub pass: Pass,
    /// As a player shows them.
    pub sightings: Vec<Sighting>,
    pub matches: Vec<Option<BestMatch>>,
}

/// `ignore` and `pointed` are as a player shows them.
pub fn read(scanner: &Scanner, art: &[Art], ignore: &[Region], pointed: Option<Region>) -> Result<Recognised> {
    let start = || Recognition::new(art, scanner.footage.orientation, ignore, pointed);
    let (mut pass, recognition) = scanner.watched(&[], false, start, Recognition::push)?;
    pass.still = std::mem::take(&mut pass.first_picture);
    let (performances, matches) = recognition.finish(&pass.timeline);
    let sightings = performances.into_iter().map(|each| Sighting {
        region: each.places[0],
        reading: Reading { observation: each.observation, thumbnails: each.thumbnails, ..Reading::default() },
        places: each.places,
        chosen: true,
        role: Some(each.role),
    });
    Ok(Recognised { pass, sightings: sightings.collect(), matches })
}
