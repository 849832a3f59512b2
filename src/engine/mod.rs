//! The games: each one's files and its player.

use crate::schedule::Schedule;

/// An engine set up to play one animation, as a claim describes it.
pub trait Model: std::fmt::Debug + Send + Sync {
    fn schedule(&self) -> &Schedule;

    /// Tries this model's near variants, and says in a sentence which of them pass `fits`, if any do.
    fn near_variants(&self, fits: &dyn Fn(&Schedule) -> bool) -> Option<String>;
}
