//! Why there is no period, in words, and what to do about it.

use crate::analysis::findings::Findings;
use crate::analysis::no_period::NoPeriod;
use crate::base::text;
use crate::fit::counts::Miscount;
use crate::fit::period::NoFit;
use crate::fit::speed::TwoSpeeds;
use crate::vision::Absence;
use crate::vision::art::FOUND;
use crate::vision::index::BestMatch;

/// One clause, with no capital and no full stop.
pub fn explained(why: &NoPeriod) -> String {
    match why {
        NoPeriod::Absent { why, is_pointed_at, near } => {
            let near = Vec::from_iter(near.iter().map(|other| other.options("")));
            let near = (!near.is_empty()).then(|| format!("; the nearest that do animate are picked by {}", text::list(&near, "or")));
            absent(*why, *is_pointed_at) + &near.unwrap_or_default()
        }
        NoPeriod::PosesUncounted => {
            "the poses cannot be counted, so only the loop's length is known; give --ticks for every pose of the loop, zoom in, or record at a higher quality".into()
        }
        NoPeriod::TicksUnsure => "the holds are uneven, and no one pattern of whole ticks is sure; give --ticks or --act".into(),
        NoPeriod::OtherSteps { given, seen } => format!(
            "the ACT's clip has {} but the recording's loop has {seen}; check the clip, and that the region takes in the whole sprite",
            text::count(*given, "step")
        ),
        NoPeriod::FewerPoses { given, seen } => format!(
            "only {seen} of the {given} poses can be told apart in the picture; draw --region round the whole sprite, or record it larger"
        ),
        NoPeriod::PosesRepeat(ticks) => format!(
            "some holds last a whole number of times the others, so neighbouring poses probably look the same in the picture; if so, give --ticks {}",
            text::commas(ticks)
        ),
        NoPeriod::NoFit(why) => no_fit(*why),
        NoPeriod::Miscount(Miscount::NoHolds) => "no hold was counted".into(),
        NoPeriod::Miscount(Miscount::At(index, hold)) => format!(
            "the holds follow no clock: hold {}, {} frames at {}, fits no period that those before it fit; count it again",
            index + 1,
            hold.frames,
            text::ticks(&hold.ticks.to_string())
        ),
        NoPeriod::Glimpsed(place) => format!(
            "the only animation that fits the ticks is seen too briefly to take it for the one meant; if it is, give {}",
            place.options("")
        ),
        NoPeriod::NotTimed => "it is not timed".into(),
        NoPeriod::SeenTooBriefly => "it is seen too briefly; record it for longer".into(),
        NoPeriod::OtherPace(why) => format!("{why}, so only the loop's length is known; record a monster standing idle"),
        NoPeriod::NeverPlayed { character, action } => {
            format!("{character} was found, but never in its {action}, which alone is timed; record it while it plays that")
        }
        NoPeriod::ArtNotFound(all) => format!(
            "{}; check the name, or if the game draws it with other art, point at it with --at",
            Vec::from_iter(all.iter().map(|(name, best)| not_found(name, best.as_ref()))).join("; ")
        ),
        NoPeriod::ClipsDisagree(all) => {
            let each = Vec::from_iter(all.iter().map(|(name, period)| format!("the {name} at {} ms", text::bounds(*period))));
            format!("the animations play at different speeds: {}; give only one --act or --tag", text::list(&each, "and"))
        }
        NoPeriod::RecordingsDisagree(both) => {
            let [lower, higher] = both.each_ref().map(|(name, period)| format!("{name} allows {} ms", text::bounds(*period)));
            format!("the recordings disagree: {lower}, but {higher}; check their ticks and frame rates")
        }
        NoPeriod::NoCommonTick => "the recordings share no tick; give each its ticks".into(),
        NoPeriod::NoTicks => "it has no ticks".into(),
        NoPeriod::InClip(name, why) => format!("in the {name}, {}", explained(why)),
        NoPeriod::InRecording(name, why) => format!("in {name}, {}", explained(why)),
    }
}

/// The analysis's remarks, and then what the period does not rest on.
pub fn remarks(findings: &Findings) -> Vec<String> {
    let mut remarks = findings.remarks.clone();
    for found in findings.recordings.iter().filter(|_| findings.period.is_ok()) {
        let which = if findings.recordings.len() == 1 { String::new() } else { format!("{}: ", found.recording.name) };
        remarks.extend(
            found
                .unused
                .iter()
                .map(|why| format!("{which}The period does not rest on this recording: {}.", explained(why))),
        );
        remarks.extend(
            found.unseen_art.iter().map(|(name, best)| format!("{which}Left out: {}.", not_found(name, best.as_ref()))),
        );
    }
    remarks
}

fn absent(why: Absence, is_pointed_at: bool) -> String {
    let calmer = "pick a clearer stretch with --from and --to";
    match (why, is_pointed_at) {
        (Absence::Still, true) => "nothing moves at the place given; check it against the picture in the report".into(),
        (Absence::Still, false) | (Absence::Restless, false) => {
            "nothing moves in the picture, or nothing that comes round again; point at the animation with --at or --region".into()
        }
        (Absence::GroundMoves, true) => "only the ground moves at the place given, and nothing on it animates".into(),
        (Absence::GroundMoves, false) => format!("the camera moves, and no subject was seen to loop; point at one with --at, or {calmer}"),
        (Absence::Restless, true) => {
            "something moves at the place given, but not from one held pose to the next; draw --region tighter round one animation, or mask the rest with --ignore".into()
        }
        (Absence::OnePass, _) => {
            "the file holds one pass of an animation, at delays that its maker chose; record the game itself, for three loops or more".into()
        }
        (Absence::Cut(whole), _) => format!(
            "the region cuts through a sprite, whose other part changes more often; give --region {whole}, or mask that part with --ignore"
        ),
        (Absence::Lost(at), _) => format!(
            "the subject moves, and was followed until {} without its poses coming round; it may be covered, too small, or not playing a loop, so {calmer}",
            text::seconds(at)
        ),
    }
}

fn no_fit(why: NoFit) -> String {
    match why {
        NoFit::TooFewChanges => "no pose is seen from its start to its end; record for longer".into(),
        NoFit::Irregular => "the holds follow no clock: no period explains nine changes in ten".into(),
        NoFit::SpeedChanges(TwoSpeeds { at, before, after }) => format!(
            "the speed changes at {:.1} s, from a period of {} ms to one of {} ms; analyse each side with --from and --to",
            at.seconds(),
            text::bounds(before),
            text::bounds(after)
        ),
        NoFit::OtherTicks => {
            "the loop keeps time, but its holds are not in the proportions of the ticks; leave the ticks out to see what the holds suggest".into()
        }
    }
}

fn not_found(name: &str, best: Option<&BestMatch>) -> String {
    let Some(&BestMatch { likeness, time, region, zoom, is_recoloured }) = best else {
        return format!("{name} was not found, and nothing in the picture is at all like it");
    };
    let (centre, zoom) = (text::commas(&region.centre()), text::number(zoom.into(), 1));
    let place = format!("at {centre} at {}, zoomed {zoom} times", text::seconds(time));
    match likeness > FOUND {
        _ if is_recoloured => {
            format!("{name} was found only in other colours ({place}), which may be another character")
        }
        true => format!("{name} was found ({place}), but its poses were not seen to change in order"),
        false => format!(
            "{name} was not found: the best match is {:.0}% alike ({place}), where {:.0}% is needed",
            100.0 * likeness,
            100.0 * FOUND
        ),
    }
}
