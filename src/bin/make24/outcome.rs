//! How a command ends, and the library's errors as advice about flags.

use std::io::ErrorKind;

use make24::{Error, GradeJob, Mention, Setting};

/// How a command that ran to its end went.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Done,
    /// `solve` found nothing, or some rows have an error.
    Incomplete,
}

impl Status {
    pub(super) fn done_if(complete: bool) -> Self {
        if complete { Self::Done } else { Self::Incomplete }
    }
}

/// Why a command could not run to its end.
pub(super) enum Failure {
    /// Whoever was reading the output has all that they want.
    ClosedPipe,
    Message(String),
}

impl Failure {
    /// An error in the value of this flag.
    pub(super) fn in_flag(flag: &'static str) -> impl Fn(Error) -> Self {
        move |error| Self::Message(format!("{flag}: {}", error.spelled(as_flag)))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Io { kind: ErrorKind::BrokenPipe, .. } => Self::ClosedPipe,
            error => Self::Message(error.spelled(as_flag)),
        }
    }
}

/// A setting or a job as it is typed on the command line.
pub(super) fn as_flag(mention: &Mention) -> String {
    let flag = |setting: &Setting| match *setting {
        GradeJob::INPUTS => "a FILE".to_owned(),
        _ => format!("--{}", setting.as_str().replace('_', "-")),
    };
    match mention {
        Mention::Setting(setting) | Mention::Place(setting) => flag(setting),
        Mention::Value(setting, value) => format!("{} {value}", flag(setting)),
        Mention::Job(command) => format!("`make24 {command}`"),
        other => other.to_string(),
    }
}
