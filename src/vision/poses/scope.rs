//! The one thing in which reading a subject that moves differs from reading one that stands.

/// How much of a subject's time a loop must account for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Whole,
    /// The subject may play other animations too.
    Part,
}
