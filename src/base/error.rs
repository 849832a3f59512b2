//! The one error type: every failure names its cause and its remedy, and the file where there is one.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

/// Why tickfit could not run. Its `Display` text names the file, the cause and the remedy.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    file: Option<PathBuf>,
    cause: String,
    remedy: String,
}

/// What went wrong, for a caller to match on. Later versions may add kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or folder does not exist.
    NotFound,
    /// The system refused to read or write something, or a file is in the way.
    Io,
    /// A file is damaged, or is not what it was given as.
    BadInput,
    /// An option, a key of capture.toml or a claim makes no sense, alone or for this input.
    BadOption,
    /// An input is past one of the stated limits.
    OverLimit,
    /// A fault in tickfit or in its installation.
    Internal,
}

/// A constructor for each kind that is met in many places.
macro_rules! constructors {
    ($($name:ident: $kind:ident),*) => {$(
        pub(crate) fn $name(cause: impl Display, remedy: impl Display) -> Self {
            Self::new(ErrorKind::$kind, cause, remedy)
        }
    )*};
}

impl Error {
    constructors!(io: Io, bad_input: BadInput, bad_option: BadOption, over_limit: OverLimit);

    pub(crate) fn new(kind: ErrorKind, cause: impl Display, remedy: impl Display) -> Self {
        Self { kind, file: None, cause: cause.to_string(), remedy: remedy.to_string() }
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn outside_the_picture(what: &str, [width, height]: [u32; 2]) -> Self {
        let cause = format!("{what} lies outside the picture, which is {width} x {height}");
        Self::bad_option(cause, "give pixels inside it, counted from the top left, or leave the option out")
    }

    pub(crate) fn internal(cause: impl Display) -> Self {
        Error::new(ErrorKind::Internal, cause, "report this as a bug")
    }

    /// Names the file at fault, unless a more specific one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// With only the name of its file, for a page that may be posted.
    pub(crate) fn without_folders(&self) -> Self {
        Self { file: self.file.as_ref().and_then(|file| file.file_name()).map(Into::into), ..self.clone() }
    }

    pub(crate) fn reading(file: &Path, error: &std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => {
                Error::new(ErrorKind::NotFound, "there is no such file or folder", "check the path")
            }
            _ => Error::io(format!("it cannot be read ({error})"), "check the path and its permissions"),
        }
        .in_file(file)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        write!(f, "{}; {}", self.cause, self.remedy)
    }
}

impl std::error::Error for Error {}
