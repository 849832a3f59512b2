//! Phrases that the reasons for several kinds of verdict share.

use crate::analysis::measurement::Measurement;
use crate::base::values;

use crate::timing::Verdict;

/// Names the recording where there are several.
pub fn in_recording(all: &[Measurement], at: usize) -> String {
    if all.len() == 1 { String::new() } else { format!(" in {}", all[at].found.recording.name) }
}

/// Where the verdict depends on which animation is meant: each of them as reports number it, with its own verdict.
pub fn which_animation(all: &[Measurement], at: usize, verdict: impl Fn(&Measurement) -> Option<Verdict>) -> String {
    let entry = |(number, each): (usize, &Measurement)| {
        Some(format!("{number}, {}: {}", each.found.subject().options("")?, values::word(verdict(each)?)))
    };
    let entries: Vec<String> = (1..).zip(all[at].subjects()).filter_map(entry).collect();
    format!(
        "It depends on which animation{} is meant, so choose one. Animation {}.",
        in_recording(all, at),
        entries.join("; animation ")
    )
}
