//! A recording whose poses were learnt from the pictures: which of its animations is meant, and which else could be.

use super::animation::{TimedAnimation, is_glimpse, time_animation};
use super::findings::Pictures;
use super::fragments::{is_part_of, may_be_a_corner_of};
use super::given::Given;
use super::measurement::Measurement;
use super::stretches;
use crate::footage::picture::Planar;

use crate::vision::scan::sightings::Scan;
use image::RgbImage;

pub fn measure(blank: Measurement, scan: &Scan, given: Option<&Given>) -> Measurement {
    // Those that could be meant come first. A subject that was pointed at may play several animations.
    let chosen_by_user = scan.sightings.iter().any(|sighting| sighting.chosen);
    let could_be_meant = scan.sightings.partition_point(|sighting| sighting.chosen == chosen_by_user);
    let measured = |at: usize, given| {
        let sighting = &scan.sightings[at];
        let mut timed = time_animation(&sighting.reading, Some(sighting.region), given, blank.assumptions);
        timed.animation.showing = stretches::showing(sighting, scan.extent);
        timed
    };
    let all: Vec<TimedAnimation> = (0..scan.sightings.len()).map(|at| measured(at, given)).collect();
    let glimpsed = |at: usize| !chosen_by_user && is_glimpse(&scan.sightings[at].reading, &all[at], scan.extent);
    let timed = |at: usize| (&scan.sightings[at], &all[at]);
    let is_a_corner = |at: usize| (0..all.len()).any(|whole| may_be_a_corner_of(timed(at), timed(whole)));
    // The clearest that keeps time, and that fits the ticks where they are given.
    let faults = |&at: &usize| {
        let timed = &all[at];
        (
            glimpsed(at),
            is_a_corner(at),
            given.is_some() && timed.fit.is_none(),
            timed.looped.is_none(),
            !timed.keeps_time(),
        )
    };
    let main = (0..could_be_meant).min_by_key(faults);
    let is_a_fragment = |at: usize| main.into_iter().chain(0..at).any(|whole| is_part_of(timed(at), timed(whole)));
    let others = (0..all.len()).filter(|&at| Some(at) != main && !is_a_fragment(at)).map(|at| (at, measured(at, None)));
    let (others, listed): (Vec<usize>, _) =
        others.filter(|(_, other)| other.keeps_time()).map(|(at, other)| (at, other.animation)).unzip();

    let show = |picture: &Planar| scan.orientation.show(picture.to_rgb());
    let of_subject = |at: Option<usize>| {
        let mut measurement = blank.clone();
        let reading = at.map(|at| scan.sightings[at].reading.clone()).unwrap_or_default();
        let motion = if reading.observation.changes.is_empty() { scan.motion.clone() } else { Vec::new() };
        let still = if at == main { show(&scan.still) } else { RgbImage::default() };
        let poses = reading.thumbnails.iter().map(show).collect();
        let followed = (2..).zip(&others).filter(|(_, other)| at == main && !scan.sightings[**other].places.is_empty());
        let other_poses = followed
            .map(|(clip, &other)| (clip, scan.sightings[other].reading.thumbnails.iter().map(show).collect()))
            .collect();
        measurement.found.pictures =
            Some(Pictures { size: scan.size, still, poses, other_poses, matched: Vec::new(), motion });
        if let Some(at) = at {
            measurement.found.glimpsed = glimpsed(at);
            measurement = measurement.with(all[at].clone(), reading.observation);
        }
        measurement.with_damage(&scan.damage)
    };
    let mut measurement = of_subject(main);
    measurement.found.others = listed;
    if let Some((given, used)) =
        given.zip(main.and_then(|at| all[at].animation.ticks.as_ref())).filter(|(given, used)| given.ticks != **used)
    {
        measurement.found.notes.push(format!("The loop shows {} poses and the ticks give {}, so each longer hold's ticks are shared among the poses seen within it.", used.len(), given.ticks.len()));
    }
    let is_used = |at: usize| {
        all[at].fit.is_some()
            && if given.is_some() { at < could_be_meant && !main.is_some_and(glimpsed) } else { Some(at) == main }
    };
    let numbered = (1..).zip(main.iter().chain(&others));
    measurement.found.stretches =
        numbered.flat_map(|(clip, &at)| stretches::of(&scan.sightings[at], clip, is_used(at))).collect();
    measurement.rivals =
        others.iter().copied().filter(|&at| at < could_be_meant).map(|at| of_subject(Some(at))).collect();
    measurement
}
