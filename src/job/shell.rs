//! Settings written back as a shell takes them, for the command that reproduces a report. That names no folder.

use crate::base::{Millis, Rate, Region, text, values};
use crate::timing::Timer;
use std::path::PathBuf;

pub trait Flag {
    /// `flag` with a value, once for each value that this holds.
    fn words(&self, flag: &str) -> Vec<String>;
}

impl Flag for bool {
    fn words(&self, flag: &str) -> Vec<String> {
        Vec::from_iter(self.then(|| flag.to_owned()))
    }
}

impl<T: Flag> Flag for Option<T> {
    fn words(&self, flag: &str) -> Vec<String> {
        self.iter().flat_map(|value| value.words(flag)).collect()
    }
}

macro_rules! repeated {
    ($($kind:ty),*) => {$(
        impl Flag for Vec<$kind> {
            fn words(&self, flag: &str) -> Vec<String> {
                self.iter().flat_map(|value| value.words(flag)).collect()
            }
        }
    )*};
}

repeated!(Region, PathBuf);

macro_rules! written {
    ($($kind:ty: $word:expr;)*) => {$(
        impl Flag for $kind {
            fn words(&self, flag: &str) -> Vec<String> {
                let word: fn(&Self) -> String = $word;
                vec![format!("{flag} {}", word(self))]
            }
        }
    )*};
}

written! {
    Region: Region::to_string;
    usize: usize::to_string;
    [u32; 2]: |point| text::commas(point);
    Vec<f64>: |ticks| text::commas(ticks);
    PathBuf: |path| text::shell_path(super::folder::own_name(path).as_ref());
    String: |name| text::shell_word(name);
    Rate: |&rate| text::rate(rate);
    Millis: |time| format!("{}s", text::number(time.seconds(), 6));
    Timer: |&timer| values::word(timer);
}
