//! Finds a table's columns by their names.

use itertools::Itertools;

use super::Outline;
use super::selector::{Selector, plain};
use crate::advice::{Advice, Setting, advice};
use crate::error::{Error, Problem, Result, unmet};
use crate::text::quoted;

/// The most columns that a message lists.
const SHOWN_COLUMNS: usize = 30;

impl Outline {
    pub(super) fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    pub(super) fn selector(&self, column: usize) -> Selector {
        Selector::of_column(&self.columns[column].name, column)
    }

    pub(super) fn ask(&self, doubt: &str, remedy: Advice) -> Error {
        let more = if self.columns.len() > SHOWN_COLUMNS { ", ..." } else { "" };
        let shown = self.names().into_iter().take(SHOWN_COLUMNS).map(quoted).join(", ");
        unmet!(
            Problem::UnclearColumn,
            format!("{}: {doubt}; ", self.name),
            remedy,
            format!(" (its columns: {shown}{more})")
        )
    }

    /// The one column with any of these plain names.
    pub(super) fn usual(&self, names: &[&str], setting: Setting) -> Result<Option<Selector>> {
        match self
            .names()
            .iter()
            .positions(|name| names.contains(&plain(name).as_str()))
            .collect_vec()[..]
        {
            [] => Ok(None),
            [column] => Ok(Some(self.selector(column))),
            [a, b, ..] => Err(self.ask_which([a, b].map(|at| &self.columns[at].name[..]), setting)),
        }
    }

    pub(super) fn ask_which(&self, [a, b]: [&str; 2], setting: Setting) -> Error {
        self.ask(
            &format!("both {} and {} could be meant", quoted(a), quoted(b)),
            advice!["choose one with ", setting, ", by its name or its number from 1"],
        )
    }

    /// The column with this name, dotted path or number from 1.
    pub(super) fn find(&self, wanted: &str) -> Option<Selector> {
        let names = self.names();
        let place = |wanted: &str| {
            let alike = || {
                names
                    .iter()
                    .positions(|name| !plain(name).is_empty() && plain(name) == plain(wanted))
                    .exactly_one()
                    .ok()
            };
            names.iter().positions(|name| *name == wanted).exactly_one().ok().or_else(alike)
        };
        let nested = || {
            let (first, path) = wanted.split_once('.')?;
            let path = path.split('.').map(str::to_owned).collect();
            let selector = self.selector(place(first)?).inside(path);
            self.sample.iter().any(|row| selector.get(row).is_some()).then_some(selector)
        };
        let numbered = || {
            wanted
                .trim()
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&column| column < names.len())
        };
        // `a,b` must not be taken for a column `ab`.
        let whole =
            place(wanted).filter(|&column| wanted.contains(',') == names[column].contains(','));
        let outside =
            || self.places.iter().find(|it| it.is_of_files() && it.name == wanted).cloned();
        whole.or_else(numbered).map(|column| self.selector(column)).or_else(nested).or_else(outside)
    }

    /// The column that a setting names.
    pub(crate) fn named(&self, wanted: &str, setting: Setting) -> Result<Selector> {
        self.find(wanted).ok_or_else(|| {
            self.ask(
                &format!("there is no single column {}", quoted(wanted)),
                advice!["check ", setting],
            )
        })
    }
}
