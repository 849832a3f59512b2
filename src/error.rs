//! The one error type: every failure names its cause and its remedy, and the file where there is one.

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why tickfit could not run. Its `Display` text names the file, the cause and the remedy.
#[derive(Clone, Debug)]
pub struct Error {
    file: Option<PathBuf>,
    cause: String,
    remedy: String,
}

impl Error {
    pub(crate) fn new(cause: impl fmt::Display, remedy: impl fmt::Display) -> Self {
        Self { file: None, cause: cause.to_string(), remedy: remedy.to_string() }
    }

    /// Names the file at fault, unless a more specific one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn reading(file: &Path, error: &std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => Self::new("there is no such file or folder", "check the path"),
            _ => Self::new(format!("it cannot be read ({error})"), "check the path and its permissions"),
        }
        .in_file(file)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        write!(f, "{}; {}", self.cause, self.remedy)
    }
}

impl std::error::Error for Error {}
