//! Reads one region without decoding the pictures that cannot matter to it.

use super::pass::{Pass, Scanner};
use crate::base::{Millis, Region};
use crate::footage::sifting::Sieve;
use crate::footage::timeline::Timeline;
use crate::timing::{Change, Observation};
use crate::vision::poses::known::KnownLoop;
use crate::vision::recogniser::Subject;

/// Reads every picture of at least `opening`, and learns from those which of the rest to leave out. `None` where the
/// video does not lend itself to that.
pub fn pass(scanner: &Scanner, region: Region, masks: &[Region], opening: Millis) -> Option<Pass> {
    let (opening, rest) = scanner.footage.opening_and_rest(scanner.excerpt, opening)?;
    let opening = Scanner { progress: &|_| (), ..*scanner }.read_parts(&[opening], &[region], false, None)?.pop()?;
    let known = KnownLoop::learn(&Subject { store: &opening.stores[0], region, masks, timeline: &opening.timeline });
    let read =
        |sieve: Option<&dyn Sieve>| scanner.read_parts(&rest.shared_out(sieve.is_some()), &[region], false, sieve);
    let rest = known.ok()?.and_then(|known| read(Some(&known))).or_else(|| read(None))?;
    rest.into_iter().try_fold(opening, Pass::joined)
}

/// Whether what was left out could have told more. The opening may show another loop, or a coarser one, than the whole.
pub fn lacks_evidence(observation: &Observation, Timeline { left_out, .. }: &Timeline) -> bool {
    let hangs_on_one = |change: &Change| {
        let next = left_out.partition_point(|time| time.tidied() < change.after);
        left_out.get(next).is_some_and(|time| time.tidied() <= change.time)
    };
    !left_out.is_empty() && (observation.cycle().is_none() || observation.changes.iter().any(hangs_on_one))
}
