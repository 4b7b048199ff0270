//! What divides a file's rows into groups.

use super::selector::{Selector, plain};
use super::{Outline, Row};
use crate::error::Result;
use crate::request::{FileOptions, GradeJob};

pub(crate) enum GroupColumn {
    InLog(Selector),
    /// In the file of puzzles.
    InPuzzles(Selector),
    HandSize,
    /// It has to be worked out.
    Tier,
}

impl GroupColumn {
    /// The columns in a list with commas, for a `log` that may have its `puzzles` in another file.
    pub(crate) fn find_all(
        names: &str,
        (log, puzzles): (&Outline, Option<&Outline>),
        options: &FileOptions,
    ) -> Result<Vec<Self>> {
        let find = |name: &str| {
            let anywhere = |outline: &Outline| {
                let nested = || outline.near("", options, |own| own == plain(name));
                outline.find(name).or_else(|| nested().first().map(|&(_, place)| place.clone()))
            };
            let in_puzzles = || puzzles.and_then(anywhere).map(Self::InPuzzles);
            match (anywhere(log).map(Self::InLog).or_else(in_puzzles), &plain(name)[..]) {
                (Some(column), _) => Ok(column),
                (None, "file") => Ok(Self::InLog(log.file_names())),
                (None, "handsize") => Ok(Self::HandSize),
                (None, "tier") => Ok(Self::Tier),
                (None, _) => log.named(name, GradeJob::BY).map(Self::InLog),
            }
        };
        match log.find(names) {
            Some(column) => Ok(vec![Self::InLog(column)]),
            None => names.split(',').map(str::trim).map(find).collect(),
        }
    }

    /// Its text in a row of the file of puzzles, if that is where it is.
    pub(super) fn in_puzzles(&self, row: &Row) -> String {
        match self {
            Self::InPuzzles(column) => column.label(row),
            _ => String::new(),
        }
    }
}
