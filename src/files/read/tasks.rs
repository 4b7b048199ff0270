//! The puzzle that each reply is to: in its own row, or in another file's row with the same key.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::group::GroupColumn;
use super::selector::Selector;
use super::{Input, Outline, PuzzleColumns, Row, RulesColumn, Wanted};
use crate::advice::advice;
use crate::error::{Problem, Result, invalid, unmet};
use crate::game::{Moves, Position, Rules};
use crate::observer::Observer;
use crate::request::{FileOptions, GradeJob};
use crate::text::{counted, quoted};

/// Where a log has its key, if nobody says.
const KEY_NAMES: &[&str] = &["custom_id", "id"];

/// A puzzle as a row poses it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Task {
    pub(crate) hand: Position,
    pub(crate) target: u32,
    pub(crate) moves: Moves,
    /// What the row says, unless that is about other rules.
    pub(crate) solvable: Option<bool>,
}

pub(crate) enum Tasks {
    Own(Box<TaskColumns>),
    Keyed(Box<TaskFile>),
}

impl Tasks {
    /// The task of a row of the log, and what a file of puzzles has in the groups' columns.
    pub(crate) fn find(&self, row: &Row) -> Result<(Task, &[String])> {
        match self {
            Self::Own(columns) => Ok((columns.read(row)?, &[])),
            Self::Keyed(file) => file.find(row),
        }
    }

    /// The first rules that have ratings, if any do.
    pub(crate) fn first_rules(&self) -> Moves {
        match self {
            Self::Own(columns) => columns.rules.first_rated(),
            Self::Keyed(file) => file.columns.rules.first_rated(),
        }
    }
}

/// Where each row's own task is.
pub(crate) struct TaskColumns {
    pub(crate) puzzle: PuzzleColumns,
    pub(crate) rules: RulesColumn,
    solvable: Option<Selector>,
}

impl TaskColumns {
    pub(crate) fn find(
        wanted: Wanted,
        outline: &Outline,
        (options, rules): (&FileOptions, &Rules),
        observer: &dyn Observer,
    ) -> Result<Self> {
        let puzzle = PuzzleColumns::find_wanted(wanted, outline, options, rules, observer)?;
        let rules = RulesColumn::find(outline, &puzzle, options, rules, observer)?;
        let solvable = outline.near(puzzle.name(), options, |name| name == "solvable");
        Ok(Self { solvable: solvable.first().map(|&(_, place)| place.clone()), puzzle, rules })
    }

    pub(crate) fn read(&self, row: &Row) -> Result<Task> {
        let ((hand, target), moves) = (self.puzzle.position(row)?, self.rules.read(row)?);
        let said = self.solvable.as_ref().and_then(|place| place.get(row));
        let solvable = said.and_then(|text| text.trim().to_ascii_lowercase().parse().ok());
        let solvable = solvable
            .filter(|_| self.rules.own(row).is_ok_and(|own| own.is_none_or(|own| own == moves)));
        Ok(Task { hand, target, moves, solvable })
    }
}

impl Outline {
    /// Whether its first rows are from a set that make24 drew, by their source or the form of their ids.
    pub(crate) fn is_our_set(&self, options: &FileOptions) -> bool {
        let is_id = |text: &str| {
            text.strip_prefix('p')
                .is_some_and(|it| it.len() == 16 && u64::from_str_radix(it, 16).is_ok())
        };
        let places =
            self.near("", options, |name| matches!(name, "id" | "datasource" | "sourcedataset"));
        places.iter().any(|(_, place)| self.holds(place, |text| text == "make24" || is_id(text)))
    }
}

/// A file of puzzles, by their ids or else by their numbers from 0.
pub(crate) struct TaskFile {
    name: String,
    columns: TaskColumns,
    has_ids: bool,
    /// With the row's text in each of the groups' columns. A row that cannot be read has the cause.
    rows: FxHashMap<String, (Result<Task, String>, Vec<String>)>,
    key: Selector,
    /// Where the log has hands too, they show whether the keys are right.
    own_hand: Option<PuzzleColumns>,
}

/// A key as text. A table with gaps holds whole numbers as `3.0`.
fn key_text(text: &str) -> &str {
    let text = text.trim();
    text.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(text)
}

impl TaskFile {
    /// Reads the `puzzles` for a `log`, whose column `key` says which each reply is to.
    pub(crate) fn read(
        puzzles: Input<'_>,
        (log, key): (&Outline, Option<&str>),
        (options, rules): (&FileOptions, &Rules),
        groups: &[GroupColumn],
        observer: &dyn Observer,
    ) -> Result<Self> {
        let key = match key {
            Some(key) => log.named(key, GradeJob::KEY)?,
            None => KEY_NAMES.iter().find_map(|name| log.find(name)).ok_or_else(|| {
                log.ask(
                    "no column has a usual name for the key",
                    advice!["name it with ", GradeJob::KEY],
                )
            })?,
        };
        let (outline, name) = (&puzzles.outline, puzzles.outline.name.clone());
        let columns = TaskColumns::find(Wanted::Puzzles, outline, (options, rules), observer)?;
        let ids = outline.near(columns.puzzle.name(), options, |name| name == "id");
        let id = ids.into_iter().map(|(_, id)| id).find(|id| !id.is_of_files()).cloned();
        let id = id.or_else(|| outline.find(&key.name));
        let plainly = FileOptions { faces_ten: options.faces_ten, ..FileOptions::default() };
        let own_hand = PuzzleColumns::find_wanted(Wanted::Hands, log, &plainly, rules, &()).ok();
        let matched = id.as_ref().map_or("number, from 0,".to_owned(), |id| quoted(&id.name));
        let theirs = quoted(&key.name);
        observer.notice(&format!("{}: {theirs} is the {matched} of a row in {name}", log.name));
        let (mut rows, mut number): (FxHashMap<String, (_, _)>, u64) = (FxHashMap::default(), 0);
        puzzles.for_each(|_, row| {
            let own = match &id {
                Some(id) => id.get(row).map(|text| key_text(&text).to_owned()),
                None => Some(number.to_string()),
            };
            number += 1;
            let task = columns.read(row).map_err(|error| observer.describe(&error));
            match own.map(|own| rows.entry(own)) {
                Some(Entry::Vacant(entry)) => {
                    entry.insert((task, groups.iter().map(|it| it.in_puzzles(row)).collect_vec()));
                }
                Some(Entry::Occupied(entry)) if entry.get().0 != task => {
                    let id = quoted(entry.key());
                    return Err(invalid!(
                        "an earlier row has the id {id} too; give each puzzle its own"
                    ));
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(Self { name, columns, has_ids: id.is_some(), rows, key, own_hand })
    }

    fn find(&self, row: &Row) -> Result<(Task, &[String])> {
        row.check()?;
        let (key, name) = (self.key.get(row).unwrap_or_default(), &self.name);
        let Some((task, groups)) = self.rows.get(key_text(&key)) else {
            let cause = match self.has_ids {
                true => format!("{name} has no row with the id {}", quoted(&key)),
                false => {
                    let rows = counted(self.rows.len(), "row");
                    format!(
                        "{name} has no ids, and {} is not the number from 0 of one of its {rows}",
                        quoted(&key)
                    )
                }
            };
            return Err(unmet!(Problem::BadSetting, cause, "; check ", GradeJob::KEY));
        };
        let task = task.clone().map_err(|cause| invalid!("{name}, row {}: {cause}", quoted(&key)));
        let (task, own) = (task?, self.own_hand.as_ref().and_then(|it| it.position(row).ok()));
        let sorted = |hand: &Position| hand.numbers().sorted_unstable();
        if own.is_some_and(|(own, _)| !sorted(&own).eq(sorted(&task.hand))) {
            let cause = format!("the row's own hand is not the {} of {name}", task.hand);
            return Err(unmet!(Problem::BadSetting, cause, "; check ", GradeJob::KEY));
        }
        Ok((task, groups))
    }
}
