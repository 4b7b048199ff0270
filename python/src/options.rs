//! A call's keywords. Each value becomes the text that its flag takes, so the library reads both alike.

use std::ffi::OsString;
use std::path::PathBuf;

use itertools::Itertools;
use make24::options::{Declared, Given, Kind, Options};
use make24::{Command, Job, Running, Setting, Solver, options};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyDict, PyInt, PyMapping, PyRange, PyRangeMethods, PyString};

use crate::error::{bad, raised, shown};
use crate::run::{Failure, Runner};

/// The most items in one value, which is as many as a deck has cards.
const MOST_ITEMS: usize = 2_000_000;
/// A bare number of MiB from this up was surely meant as bytes.
const MOST_BARE_MEMORY: u64 = 1 << 20;

options! {
    /// The keywords that every function has.
    struct Calling in "" {
        /// A row's own rules. The other keywords override them.
        rules: Option<String> => RULES;
        running: Running => flatten;
        /// True, or a function of done, total and unit.
        progress: bool => PROGRESS;
        /// Give no notices.
        quiet: bool => QUIET;
    }
}

/// What a function was asked: a job, and more options of its own.
pub(crate) struct Call<'py, J, More> {
    pub(crate) command: Command<J>,
    pub(crate) more: More,
    pub(crate) given: Given,
    pub(crate) runner: Runner<'py>,
    /// The values of the keywords that take rows.
    pub(crate) rows: Vec<(Setting, Bound<'py, PyAny>)>,
    running: Running,
}

impl<'py, J: Job, More: Options> Call<'py, J, More> {
    /// Every keyword.
    pub(crate) fn declared() -> Vec<&'static Declared> {
        let all = <((Command<J>, More), Calling)>::default().texts().into_iter();
        all.map(|(option, _)| option).filter(|option| !option.is_positional).collect()
    }

    pub(crate) fn new(function: &str, keywords: &Bound<'py, PyDict>) -> PyResult<Self> {
        let mut unread = Unread::new(keywords)?;
        let (((mut command, more), calling), given) =
            <((Command<J>, More), Calling)>::from_texts(|option| {
                unread.take(option).map_err(Failure::from)
            })?;
        if let Some((name, _)) = unread.keywords.first() {
            return Err(unknown(keywords.py(), (function, name), &Self::declared())?);
        }
        let Calling { rules, running, quiet, .. } = calling;
        command.setup.row_rules = rules;
        let runner =
            Runner::new(keywords.py(), running.threads().map_err(raised)?, unread.progress, quiet)?;
        Ok(Self { command, more, given, runner, rows: unread.rows, running })
    }

    pub(crate) fn solver(&self) -> PyResult<Solver> {
        self.command.solver(&self.running).map_err(raised)
    }
}

/// The keywords that no option has taken yet, and the values that are no text.
struct Unread<'py> {
    keywords: Vec<(PyBackedStr, Bound<'py, PyAny>)>,
    rows: Vec<(Setting, Bound<'py, PyAny>)>,
    progress: Option<Bound<'py, PyAny>>,
}

impl<'py> Unread<'py> {
    fn new(keywords: &Bound<'py, PyDict>) -> PyResult<Self> {
        let keywords = keywords.iter().map(|(name, value)| PyResult::Ok((name.extract()?, value)));
        Ok(Self { keywords: keywords.try_collect()?, rows: Vec::new(), progress: None })
    }

    /// `None` is the same as leaving a keyword out.
    fn take(&mut self, option: &Declared) -> PyResult<Option<Vec<OsString>>> {
        if self.keywords.is_empty() {
            return Ok(None);
        }
        let is_its = |(name, _): &(PyBackedStr, _)| **name == *option.setting.as_str();
        let at = self.keywords.iter().position(is_its).filter(|_| !option.is_positional);
        let value = at.map(|at| self.keywords.remove(at).1).filter(|value| !value.is_none());
        match value {
            Some(value) if option.setting == Calling::PROGRESS => self.progress = Some(value),
            Some(value) if option.kind == Kind::Rows => {
                self.rows.push((option.setting, value));
                // Other options may ask whether it was given. The job puts the files in this one's place.
                return Ok(option.is_list.then(|| vec!["-".into()]));
            }
            Some(value) => return texts(option, &value),
            None => {}
        }
        Ok(None)
    }
}

fn unknown(py: Python<'_>, (function, name): (&str, &str), known: &[&Declared]) -> PyResult<PyErr> {
    let known = known.iter().map(|option| option.setting.as_str()).collect_vec();
    let alike = py.import("difflib")?.call_method1("get_close_matches", (name, known, 1))?;
    let hint = alike.extract::<Vec<String>>()?.pop().map(|it| format!(". Did you mean '{it}'?"));
    let hint = hint.unwrap_or_default();
    Ok(PyTypeError::new_err(format!(
        "{function}() got an unexpected keyword argument '{name}'{hint}"
    )))
}

/// Nothing for a range with neither end.
fn texts(option: &Declared, value: &Bound<'_, PyAny>) -> PyResult<Option<Vec<OsString>>> {
    let name = option.setting.as_str();
    if option.setting == Running::MEMORY
        && let Ok(bare @ MOST_BARE_MEMORY..) = item_text(value)?.trim().parse()
    {
        return Err(bad!(
            "memory: a bare number is MiB, and {bare} is too many; write it like \"512M\""
        ));
    }
    let path = |value: &Bound<'_, PyAny>| {
        let path = value.extract::<PathBuf>().map(OsString::from);
        path.map_err(|_| bad!("{name}: {} is no path; give the name of a file", shown(value)))
    };
    Ok(Some(match option.kind {
        Kind::Switch => match value.extract::<bool>() {
            Ok(is_on) => vec![is_on.to_string().into()],
            Err(_) => {
                return Err(bad!("{name}: {} is no switch; write True or False", shown(value)));
            }
        },
        Kind::Path => vec![path(value)?],
        Kind::Whole => vec![item_text(value)?.into()],
        Kind::Range => {
            let text = match ends(value) {
                Some((first, last)) => format!("{first}..{last}"),
                None => Kind::Range
                    .join(&items(name, value)?)
                    .replace("-inf..", "..")
                    .replace("..inf", ".."),
            };
            return Ok((text != "..").then(|| vec![text.into()]));
        }
        _ => items(name, value)?,
    }))
}

/// One text, or several.
fn items(name: &str, value: &Bound<'_, PyAny>) -> PyResult<Vec<OsString>> {
    let is_one = value.is_instance_of::<PyString>() || ends(value).is_some();
    if !is_one && let Ok(mapping) = value.cast::<PyMapping>() {
        let pairs = mapping.items()?.extract::<Vec<(Bound<'_, PyAny>, Bound<'_, PyAny>)>>()?;
        return Ok(pairs.iter().map(|(key, value)| format!("{key}={value}").into()).collect());
    }
    match (!is_one).then(|| value.try_iter().ok()).flatten() {
        Some(items) => {
            limited(name, items)?.iter().map(|item| Ok(item_text(item)?.into())).collect()
        }
        None => Ok(vec![item_text(value)?.into()]),
    }
}

pub(crate) fn limited<'py>(
    name: &str,
    items: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let items: Vec<_> = items.take(MOST_ITEMS + 1).try_collect()?;
    match items.len() > MOST_ITEMS {
        true => Err(bad!("{name}: there are more than {MOST_ITEMS} items; give fewer")),
        false => Ok(items),
    }
}

/// The first and the last number of a `range` that has every number between them.
fn ends(value: &Bound<'_, PyAny>) -> Option<(isize, isize)> {
    let range = value.cast::<PyRange>().ok()?;
    let (start, stop) = (range.start().ok()?, range.stop().ok()?);
    (range.step().ok()? == 1 && start < stop).then(|| (start, stop - 1))
}

/// One item as text. `None` is an end that is left open.
pub(crate) fn item_text(value: &Bound<'_, PyAny>) -> PyResult<String> {
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(text.to_string_lossy().into_owned());
    }
    if let Some(whole) = value.cast_exact::<PyInt>().ok().and_then(|it| it.extract::<i64>().ok()) {
        return Ok(itoa::Buffer::new().format(whole).to_owned());
    }
    Ok(match value.extract::<i128>() {
        Ok(whole) if !value.is_instance_of::<PyBool>() => whole.to_string(),
        _ if value.is_none() => String::new(),
        _ => match ends(value) {
            Some((first, last)) => format!("{first}-{last}"),
            None => {
                // pandas makes floats of whole numbers that have a gap among them.
                let text = value.str()?.to_string_lossy().into_owned();
                text.strip_suffix(".0").map(str::to_owned).unwrap_or(text)
            }
        },
    })
}
