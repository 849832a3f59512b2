//! A recording whose poses were learnt from the pictures: which of its animations is meant, and which else could be.

use super::animation::{TimedAnimation, is_glimpse, time_animation};
use super::findings::Pictures;
use super::given::Given;
use super::measurement::Measurement;
use super::no_period::{NoPeriod, Whereabouts};
use super::{once, stretches, travel};
use crate::base::{Millis, Region};
use crate::footage::picture::Planar;
use crate::vision::Seen;
use crate::vision::index::{Index, Subject};
use image::RgbImage;

/// Where nothing is at the place given, so many of the nearest animations are named.
const NAMED: usize = 3;

/// What is followed for less than this is a particle, or a scrap of something else.
const LASTING: Millis = Millis(1500.0);

/// A subject that travels, and in which no loop was found.
fn unmeasured(index: &Index) -> Option<Whereabouts> {
    let cast = &index.cast;
    let is_timed = |subject: &Subject| {
        // A part of what stands can seem to travel from one pose to the next.
        let lies_in = |place: Region| {
            place
                .overlap(subject.first.1)
                .is_some_and(|both| 2 * both.area() > subject.first.1.area().min(place.area()))
        };
        cast.stretches.iter().any(|stretch| {
            let other = &cast.subjects[stretch.subject];
            other.identity == subject.identity || !other.travels && lies_in(stretch.places[0])
        })
    };
    let open = cast.subjects.iter().filter(|subject| subject.has_left && subject.last - subject.first.0 >= LASTING);
    let longest =
        open.filter(|subject| !is_timed(subject)).max_by_key(|subject| (subject.last - subject.first.0).0 as u64)?;
    Some(Whereabouts { region: longest.first.1, showing: Some((longest.first.0, longest.last)) })
}

pub fn measure(
    blank: Measurement,
    seen @ Seen { index, animations, absence, .. }: &Seen,
    given: Option<&Given>,
) -> Measurement {
    let settings = &blank.found.recording.settings;
    let pointed = settings.region.map(Region::centre).or(settings.at);
    // Those that could be meant come first. A subject that was pointed at may play several animations.
    let could_be_meant = animations.partition_point(|animation| animation.is_chosen == pointed.is_some());
    let measured = |at: usize, given| {
        let mut timed = time_animation(&animations[at], given, blank.assumptions);
        timed.animation.showing = stretches::showing(&animations[at], index.extent);
        timed
    };
    let all: Vec<TimedAnimation> = (0..could_be_meant).map(|at| measured(at, given)).collect();
    let glimpsed = |at: usize| pointed.is_none() && is_glimpse(&animations[at].observation, &all[at], index.extent);
    // The clearest that keeps time, and that fits the ticks where they are given. To keep two times is an answer too.
    let faults = |&at: &usize| {
        let timed = &all[at];
        let lacks = [
            glimpsed(at),
            given.is_some() && timed.fit.is_none(),
            timed.animation.loop_time.is_none(),
            !timed.keeps_time(),
        ];
        lacks.map(|lack| lack && !timed.changes_speed())
    };
    let main = (0..could_be_meant).min_by_key(faults);
    let others = (0..animations.len()).filter(|&at| Some(at) != main).map(|at| (at, measured(at, None)));
    let (others, listed): (Vec<usize>, Vec<_>) =
        others.filter(|(_, other)| other.keeps_time()).map(|(at, other)| (at, other.animation)).unzip();

    let show = |picture: &Planar| index.orientation.show(picture.to_rgb());
    let thumbnails = |at: usize| Vec::from_iter(animations[at].thumbnails.iter().map(show));
    let is_followed = |at: usize| !animations[at].places.is_empty();
    let of_subject = |at: Option<usize>| {
        let mut measurement = blank.clone();
        let motion = index.cast.subjects.iter().map(|subject| subject.first.1).filter(|_| at.is_none()).collect();
        // What moves is pointed at in the first picture.
        let still = &index.stills[usize::from(!main.iter().chain(&others).any(|&at| is_followed(at)))];
        let followed = (2..).zip(&others).filter(|(_, other)| at == main && is_followed(**other));
        measurement.found.pictures = Some(Pictures {
            size: index.size,
            still: if at == main { show(still) } else { RgbImage::default() },
            poses: at.map_or(Vec::new(), thumbnails),
            other_poses: followed.map(|(clip, &other)| (clip, thumbnails(other))).collect(),
            matched: Vec::new(),
            motion,
        });
        if let Some(at) = at {
            measurement.found.glimpsed = glimpsed(at);
            measurement = measurement.with(all[at].clone());
        }
        measurement.with_damage(&index.damage)
    };
    let mut measurement = of_subject(main);
    if let Some(why) = *absence {
        let mut near = Vec::from_iter(listed.iter().filter_map(|other| other.whereabouts()));
        let apart = |region: Region| {
            pointed.map(|[x, y]| x.abs_diff(region.centre()[0]).pow(2) + y.abs_diff(region.centre()[1]).pow(2))
        };
        near.sort_by_key(|other| apart(other.region));
        near.truncate(NAMED);
        let animation = &mut measurement.found.subjects[0];
        animation.period = Err(NoPeriod::Absent { why, is_pointed_at: pointed.is_some(), near });
        (animation.region, animation.ticks) =
            (settings.region, given.map(|given| given.ticks.clone()).filter(|_| pointed.is_some()));
        animation.inferred = given.is_none() && pointed.is_some();
    } else if let Some(region) = settings.region.filter(|_| main.is_some_and(|at| !is_followed(at))) {
        measurement.found.subjects[0].region = Some(region);
    }
    measurement.found.subjects.extend(listed);
    let subject = main.map(|at| animations[at].subject);
    measurement.found.once = once::measure(seen, subject, blank.assumptions.render, &[]);
    measurement.found.travel = travel::measure(seen, subject);
    measurement.found.unmeasured = unmeasured(index).filter(|_| pointed.is_none());
    if let Some((given, main)) = given.zip(main.map(|at| &all[at])) {
        let (named, shown) = (given.ticks.len(), main.animation.ticks.as_ref().map_or(0, Vec::len));
        if main.is_by_length {
            measurement.found.notes.push(format!(
                "Not all of the {named} poses can be told apart, so the period is the loop's length over all its ticks."
            ));
        } else if shown != named {
            measurement.found.notes.push(format!("The loop shows {shown} poses and the ticks give {named}, so each longer hold's ticks are shared among the poses seen within it."));
        }
    }
    let is_used = |at: usize| {
        all.get(at).is_some_and(|timed| timed.fit.is_some())
            && if given.is_some() { !main.is_some_and(glimpsed) } else { Some(at) == main }
    };
    let numbered = main.map(|at| (1, at)).into_iter().chain((2..).zip(others.iter().copied()));
    measurement.found.stretches =
        numbered.flat_map(|(clip, at)| stretches::by_run(&animations[at], clip, is_used(at))).collect();
    // What never comes round is no rival to a loop, and nor is the same loop seen again.
    let is_a_rival = |other: &TimedAnimation| {
        let Some((own, time)) = main.and_then(|at| Some((&all[at].animation, all[at].animation.loop_time?))) else {
            return true;
        };
        other.animation.loop_time.is_some_and(|theirs| {
            theirs.meet(time).is_none() || other.animation.pose_holds.len() != own.pose_holds.len()
        })
    };
    measurement.rivals = others
        .iter()
        .copied()
        .filter(|&at| all.get(at).is_some_and(is_a_rival))
        .map(|at| of_subject(Some(at)))
        .collect();
    measurement
}
