//! What to analyse, as checked values: the command line, capture.toml and the library all end here.

pub mod capture_toml;
pub mod claim;
mod fields;
pub mod folder;
pub mod inputs;
pub mod recording;
pub mod settings;
mod shell;

use claim::Claim;
use recording::Recording;

#[derive(Clone, Debug)]
pub struct Job {
    pub title: String,
    pub note: Option<String>,
    /// Never empty.
    pub recordings: Vec<Recording>,
    pub claims: Vec<Claim>,
}

impl Job {
    /// To be called once it has all its claims.
    pub fn mark_compared(&mut self) {
        for claim in &self.claims {
            if let claim::Assertion::Comparison { original, port, .. } = claim.assertion {
                [original, port].into_iter().for_each(|side| self.recordings[side].is_compared = true);
            }
        }
    }
}
