//! The library's errors as Python's, with settings spelled as keywords.

use std::fmt::Display;

use make24::Mention;
use pyo3::create_exception;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;

create_exception!(
    make24,
    Error,
    PyValueError,
    "Bad input. The message names the place, the cause and the remedy."
);
create_exception!(
    make24,
    Notice,
    PyUserWarning,
    "What the program would say on standard error, such as which column was read."
);

/// An [`Error`], with the arguments of `format!`.
macro_rules! bad {
    ($($message:tt)*) => { $crate::error::Error::new_err(format!($($message)*)) };
}

pub(crate) use bad;

/// A setting or a job as it is typed in Python.
pub(crate) fn as_keyword(mention: &Mention) -> String {
    match mention {
        Mention::Place(setting) => setting.as_str().to_owned(),
        Mention::Setting(switch) if switch.is_switch() => format!("{}=True", switch.as_str()),
        Mention::Setting(setting) => format!("{}=", setting.as_str()),
        Mention::Value(setting, value) if value == "N" || value.parse::<f64>().is_ok() => {
            format!("{}={value}", setting.as_str())
        }
        Mention::Value(setting, value) => format!("{}={value:?}", setting.as_str()),
        Mention::Job(name) => format!("make24.{name}()"),
        other => other.to_string(),
    }
}

pub(crate) fn raised(error: make24::Error) -> PyErr {
    Error::new_err(error.spelled(as_keyword))
}

pub(crate) fn in_arrow(cause: impl Display) -> PyErr {
    bad!(
        "cannot convert the Arrow table ({cause}); check its columns' types, or give a list of rows"
    )
}

/// Someone's value as a message shows it.
pub(crate) fn shown(value: &Bound<'_, PyAny>) -> String {
    let text = value.repr().map_or_else(|_| "that".to_owned(), |text| text.to_string());
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
