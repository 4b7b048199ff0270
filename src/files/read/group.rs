//! What divides a file's rows into groups.

use super::columns::PuzzleColumns;
use super::selector::{Selector, plain};
use super::{Outline, Row};
use crate::advice::Setting;
use crate::error::Result;

/// Stands for the number of cards, in a file that has no such column.
const HAND_SIZE: &str = "hand_size";

pub(crate) enum GroupColumn {
    Named(Selector),
    HandSize,
}

impl GroupColumn {
    pub(crate) fn find(outline: &Outline, name: &str) -> Result<Self> {
        match outline.named(name, Setting::By) {
            Err(_) if plain(name) == plain(HAND_SIZE) => Ok(Self::HandSize),
            column => column.map(Self::Named),
        }
    }

    /// A row's group, which is empty if its value is missing.
    pub(crate) fn read(&self, row: &Row, puzzles: &PuzzleColumns) -> String {
        let group = match self {
            Self::Named(column) => column.get(row).map(|text| text.trim().to_owned()),
            Self::HandSize => puzzles.read(row).ok().map(|(cards, _)| cards.len().to_string()),
        };
        group.unwrap_or_default()
    }
}
