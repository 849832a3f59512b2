//! The nouns that the stages exchange, and their CSVs.

pub mod art;
pub mod csv;
mod drift;
mod frame_difference;
mod leg;
mod observation;
mod pattern;
mod schedule;
mod segment;
mod timer;
pub mod verdict;

pub use drift::{Drift, SetAside, Trouble};
pub use frame_difference::FrameDifference;
pub use leg::Leg;
pub use observation::{Change, Hold, Observation};
pub use pattern::Pattern;
pub use schedule::{Schedule, Step};
pub use segment::Segment;
pub use timer::Timer;
pub use verdict::Verdict;
