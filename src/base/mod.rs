//! What every layer needs: errors, files, units, and values as people type and read them.

mod error;
pub mod fraction;
pub mod input;
pub mod named_rates;
mod numbers;
pub mod options;
pub mod output;
mod raw;
mod region;
pub mod simd;
pub mod text;
mod time;
pub mod values;

pub use error::{Error, ErrorKind, Result};
pub use numbers::{MOST, mean, median, quantile, share, shortest_repeat, spread};
pub use raw::{Parsed, Raw};
pub use region::Region;
pub use time::{Bounds, Millis, NTSC, Rate};
