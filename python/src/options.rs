//! A call's keywords. Each value becomes the text that its flag takes, so the library parses both alike.

use std::cell::RefCell;
use std::path::PathBuf;
use std::str::FromStr;

use itertools::Itertools;
use make24::Bounds;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyDict, PyInt, PyMapping, PyRange, PyRangeMethods, PyString};

use crate::error::{bad, in_keyword, shown};

/// The most items in one value, which is as many as a deck has cards.
const MOST_ITEMS: usize = 2_000_000;

pub(crate) struct Options<'py> {
    pub(crate) py: Python<'py>,
    given: Vec<(PyBackedStr, Bound<'py, PyAny>)>,
    /// Every keyword that the function has asked for, if any was given.
    asked: RefCell<Vec<&'static str>>,
}

impl<'py> Options<'py> {
    pub(crate) fn new(keywords: &Bound<'py, PyDict>) -> PyResult<Self> {
        let given = keywords.iter().map(|(name, value)| PyResult::Ok((name.extract()?, value)));
        let given: Vec<_> = given.try_collect()?;
        let asked = Vec::with_capacity(if given.is_empty() { 0 } else { 64 }).into();
        Ok(Self { py: keywords.py(), given, asked })
    }

    /// `None` is the same as leaving a keyword out.
    pub(crate) fn get(&self, name: &'static str) -> Option<&Bound<'py, PyAny>> {
        if !self.given.is_empty() {
            self.asked.borrow_mut().push(name);
        }
        let (_, value) = self.given.iter().find(|(given, _)| **given == *name)?;
        (!value.is_none()).then_some(value)
    }

    /// Refuses any keyword that was not asked for.
    pub(crate) fn finish(&self, function: &str) -> PyResult<()> {
        let asked = self.asked.borrow();
        let Some((name, _)) = self.given.iter().find(|(name, _)| !asked.contains(&&**name)) else {
            return Ok(());
        };
        let alike = self
            .py
            .import("difflib")?
            .call_method1("get_close_matches", (&**name, &asked[..], 1))?;
        let hint =
            alike.extract::<Vec<String>>()?.pop().map(|it| format!(". Did you mean '{it}'?"));
        let hint = hint.unwrap_or_default();
        Err(PyTypeError::new_err(format!(
            "{function}() got an unexpected keyword argument '{name}'{hint}"
        )))
    }

    fn is_set(&self, name: &'static str) -> bool {
        self.get(name).is_some_and(|value| !matches!(value.extract::<bool>(), Ok(false)))
    }

    pub(crate) fn refuse_both(&self, one: &'static str, other: &'static str) -> PyResult<()> {
        match self.is_set(one) && self.is_set(other) {
            true => Err(bad!("{one}= cannot go with {other}=; leave one of them out")),
            false => Ok(()),
        }
    }

    pub(crate) fn refuse_without(&self, one: &'static str, needed: &'static str) -> PyResult<()> {
        match self.is_set(one) && !self.is_set(needed) {
            true => {
                Err(bad!("{one}= does nothing without {needed}=; give that too, or leave it out"))
            }
            false => Ok(()),
        }
    }

    pub(crate) fn choice(&self, name: &'static str) -> PyResult<Option<bool>> {
        let read = |value: &Bound<'_, PyAny>| {
            value
                .extract()
                .map_err(|_| bad!("{name}: {} is no switch; write True or False", shown(value)))
        };
        self.get(name).map(read).transpose()
    }

    pub(crate) fn switch(&self, name: &'static str) -> PyResult<bool> {
        Ok(self.choice(name)?.unwrap_or_default())
    }

    pub(crate) fn number<T: TryFrom<u64>>(&self, name: &'static str) -> PyResult<Option<T>> {
        let read = |value: &Bound<'_, PyAny>| {
            let whole = match value.is_exact_instance_of::<PyInt>() {
                true => value.extract().ok(),

                false => item_text(value)?.trim().parse().ok(),
            };
            let number = whole.and_then(|whole: u64| whole.try_into().ok());
            number.ok_or_else(|| {
                bad!(
                    "{name}: {} is no whole number from 0 up, or is too large; correct it",
                    shown(value)
                )
            })
        };
        self.get(name).map(read).transpose()
    }

    /// One text, or several.
    pub(crate) fn texts(&self, name: &'static str) -> PyResult<Option<Vec<String>>> {
        let read = |value: &Bound<'_, PyAny>| {
            if let Ok(mapping) = value.cast::<PyMapping>() {
                let pairs =
                    mapping.items()?.extract::<Vec<(Bound<'_, PyAny>, Bound<'_, PyAny>)>>()?;
                return Ok(pairs.iter().map(|(key, value)| format!("{key}={value}")).collect());
            }
            let is_one = value.is_instance_of::<PyString>() || ends(value).is_some();
            match (!is_one).then(|| value.try_iter().ok()).flatten() {
                Some(items) => limited(name, items)?.iter().map(item_text).collect(),
                None => Ok(vec![item_text(value)?]),
            }
        };
        self.get(name).map(read).transpose()
    }

    /// The items of a list have commas between them.
    pub(crate) fn text(&self, name: &'static str) -> PyResult<Option<String>> {
        self.joined(name, ",")
    }

    pub(crate) fn joined(&self, name: &'static str, separator: &str) -> PyResult<Option<String>> {
        Ok(self.texts(name)?.map(|texts| texts.join(separator)))
    }

    pub(crate) fn parsed<T: FromStr<Err = make24::Error>>(
        &self,
        name: &'static str,
    ) -> PyResult<Option<T>> {
        self.parsed_with(name, ",")
    }

    pub(crate) fn parsed_with<T: FromStr<Err = make24::Error>>(
        &self,
        name: &'static str,
        separator: &str,
    ) -> PyResult<Option<T>> {
        self.joined(name, separator)?.map(|text| text.parse().map_err(in_keyword(name))).transpose()
    }

    /// A range of numbers, as text, as a `range`, or as its two ends.
    pub(crate) fn bounds(&self, name: &'static str) -> PyResult<Option<Bounds>> {
        let text = match self.get(name).and_then(ends) {
            Some((first, last)) => Some(format!("{first}..{last}")),
            None => self
                .joined(name, "..")?
                .map(|text| text.replace("-inf..", "..").replace("..inf", "..")),
        };
        text.filter(|text| text != "..")
            .map(|text| text.parse().map_err(in_keyword(name)))
            .transpose()
    }

    /// A list of words, or one text with commas between them.
    pub(crate) fn words<T: FromStr<Err = make24::Error>>(
        &self,
        name: &'static str,
    ) -> PyResult<Option<Vec<T>>> {
        let read = |texts: Vec<String>| {
            let words = texts.iter().flat_map(|text| text.split(','));
            words.map(|word| word.parse().map_err(in_keyword(name))).collect()
        };
        self.texts(name)?.map(read).transpose()
    }

    pub(crate) fn path(&self, name: &'static str) -> PyResult<Option<PathBuf>> {
        self.get(name).map(|value| path(name, value)).transpose()
    }

    /// One path, or several.
    pub(crate) fn paths(&self, name: &'static str) -> PyResult<Vec<PathBuf>> {
        let Some(value) = self.get(name) else { return Ok(Vec::new()) };
        match (path(name, value), value.try_iter()) {
            (Err(_), Ok(items)) => items.map(|item| path(name, &item?)).collect(),
            (one, _) => Ok(vec![one?]),
        }
    }
}

fn path(name: &str, value: &Bound<'_, PyAny>) -> PyResult<PathBuf> {
    value
        .extract()
        .map_err(|_| bad!("{name}: {} is no path; give the name of a file", shown(value)))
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
