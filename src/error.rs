//! The one error type. An unsolvable puzzle is an answer, never an error.

use std::fmt::Display;
use std::io;
use std::path::Path;

/// Why a job could not run. The message names the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule, an option or a file is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The request is well formed, but past a stated limit, or doing it would lose data.
    #[error("{0}")]
    Refused(String),
    /// Reading or writing failed.
    #[error("{message}")]
    #[non_exhaustive]
    Io {
        /// What failed, and what to do about it.
        message: String,
        /// The operating system's reason.
        kind: io::ErrorKind,
    },
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn reading(path: &Path, cause: &io::Error) -> Self {
        Self::io("read", path, cause)
    }

    pub(crate) fn writing(path: &Path, cause: &io::Error) -> Self {
        Self::io("write", path, cause)
    }

    fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind as Kind;
        let remedy = match cause.kind() {
            Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => {
                "free some space or choose another --out"
            }
            Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
                "check its permissions or choose another path"
            }
            _ => "check the path and try again",
        };
        Self::Io {
            message: format!("cannot {verb} {}: {cause}; {remedy}", path.display()),
            kind: cause.kind(),
        }
    }

    /// The same error, with the place where it happened in front.
    pub(crate) fn at(mut self, place: impl Display) -> Self {
        let (Self::Invalid(message) | Self::Refused(message) | Self::Io { message, .. }) =
            &mut self;
        *message = format!("{place}: {message}");
        self
    }
}

/// An [`Error::Invalid`], with the arguments of `format!`.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::error::Error::Invalid(format!($($message)*)) };
}

/// An [`Error::Refused`], with the arguments of `format!`.
macro_rules! refused {
    ($($message:tt)*) => { $crate::error::Error::Refused(format!($($message)*)) };
}

pub(crate) use {invalid, refused};

/// Refuses a stored file of a format that this release does not know.
pub(crate) fn check_format_version(found: i64, newest: i64) -> Result<()> {
    if found > newest {
        Err(refused!(
            "its format_version is {found}, newer than the {newest} that this make24 reads; upgrade make24"
        ))
    } else if found < 1 {
        Err(invalid!("there is no format_version {found}; write format_version = {newest}"))
    } else {
        Ok(())
    }
}
