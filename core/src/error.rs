//! The one error type. An unsolvable puzzle is an answer, never an error.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::advice::{Advice, Mention, advice};

/// What stands in the way of a job that other settings would let through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// Neither the rules nor the input give a target.
    NoTarget,
    /// A setting has a value that is unknown, or that does not go with the others.
    BadSetting,
    /// A file does not make plain which of its columns is meant.
    UnclearColumn,
    /// The folders are not exactly the shards of one job.
    WrongShards,
    /// The job has too many cards in its deck, hands, targets or deals.
    TooLarge,
    /// The job needs more memory than it may use.
    #[non_exhaustive]
    TooLittleMemory {
        /// The least that would do, in bytes.
        needed: u64,
    },
    /// Too few puzzles pass a dataset's filters.
    TooFewPuzzles,
    /// Writing would destroy something, or another run is writing there.
    PlaceTaken,
}

/// Why a job could not run. The message names the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule, an option or a file is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The request is well formed, but past a stated limit, such as that on the size of a hand.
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
    /// The job needs other settings.
    #[error("{advice}")]
    #[non_exhaustive]
    Unmet {
        /// What is wrong.
        problem: Problem,
        /// The message, and the settings to change.
        advice: Advice,
    },
    /// The job's [`Observer`](crate::Observer) cancelled it.
    #[error("the job was cancelled")]
    Cancelled,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The message, with each setting that it names as `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&Mention) -> String) -> String {
        match self {
            Self::Unmet { advice, .. } => advice.spelled(spell),
            _ => self.to_string(),
        }
    }
}

#[doc(hidden)]
impl Error {
    pub fn unmet(problem: Problem, advice: Advice) -> Self {
        Self::Unmet { problem, advice }
    }

    pub fn reading(path: &Path, cause: &io::Error) -> Self {
        Self::io("read", path, cause)
    }

    pub fn writing(path: &Path, cause: &io::Error) -> Self {
        Self::io("write", path, cause)
    }

    fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind as Kind;
        let remedy = match cause.kind() {
            Kind::StorageFull | Kind::QuotaExceeded | Kind::FileTooLarge => {
                "free some space or choose another path"
            }
            Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
                "check its permissions or choose another path"
            }
            Kind::InvalidData => "check that the file is whole and undamaged",
            _ => "check the path and try again",
        };
        Self::Io {
            message: format!("cannot {verb} {}: {cause}; {remedy}", path.display()),
            kind: cause.kind(),
        }
    }

    /// The same error, with the place where it happened in front.
    pub fn at(mut self, place: impl Display) -> Self {
        match &mut self {
            Self::Invalid(message) | Self::Refused(message) | Self::Io { message, .. } => {
                *message = format!("{place}: {message}");
            }
            Self::Unmet { advice, .. } => *advice = advice![format!("{place}: "), advice.clone()],
            Self::Cancelled => {}
        }
        self
    }

    /// The same error, with more advice at its end if it has any.
    pub fn then(self, more: Advice) -> Self {
        match self {
            Self::Unmet { problem, advice } => Self::Unmet { problem, advice: advice.then(more) },
            other => other,
        }
    }

    /// As [`Self::at`], for a place that names a setting.
    pub fn at_setting(self, place: Advice) -> Self {
        match self {
            Self::Unmet { problem, advice } => {
                Self::Unmet { problem, advice: advice![place, ": ", advice] }
            }
            Self::Invalid(message) => {
                Self::Unmet { problem: Problem::BadSetting, advice: advice![place, ": ", message] }
            }
            other => other.at(place),
        }
    }
}

/// An [`Error::Invalid`], with the arguments of `format!`.
#[doc(hidden)]
#[macro_export]
macro_rules! invalid {
    ($($message:tt)*) => { $crate::error::Error::Invalid(format!($($message)*)) };
}

/// An [`Error::Refused`], with the arguments of `format!`.
#[doc(hidden)]
#[macro_export]
macro_rules! refused {
    ($($message:tt)*) => { $crate::error::Error::Refused(format!($($message)*)) };
}

/// An [`Error::Unmet`], from a [`Problem`] and the pieces of an [`Advice`].
#[doc(hidden)]
#[macro_export]
macro_rules! unmet {
    ($problem:expr, $($piece:expr),+ $(,)?) => {
        $crate::error::Error::unmet($problem, $crate::advice::advice![$($piece),+])
    };
}

pub use {invalid, refused, unmet};

/// Refuses a stored file of a format that this release does not know.
pub fn check_format_version(found: i64, newest: i64) -> Result<()> {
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
