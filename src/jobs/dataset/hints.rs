//! The `hints` layout: a row for each position of a set's puzzles that can still be won.

use super::held_out::HeldOut;
use super::pool::folded;
use crate::engine::general::General;
use crate::engine::routes::{Routes, Toll, Waypoint};
use crate::error::Result;
use crate::game::{AnyPuzzle, Play};
use crate::jobs::puzzle::target_column;
use crate::jobs::table::{Cell, Column, ColumnType};
use crate::observer::Observer;

/// The name of its one table, unless another is given.
pub(crate) const HINTS: &str = "hints";

pub(super) fn hint_columns() -> Vec<Column> {
    let numbers =
        "The numbers that are left, as text, in ascending order unless their order is fixed.";
    vec![
        Column::new("numbers", ColumnType::Text.list(), numbers),
        target_column(),
        Column::text("hint", "The step to take next. It is empty once the game is won."),
        Column::integer("steps_left", "How many steps it takes to win by following the hints."),
    ]
}

/// One row.
pub(super) struct Hint {
    /// What tells its numbers and its target from others.
    pub(super) id: u128,
    numbers: Vec<String>,
    target: u32,
    step: Option<String>,
    steps_left: u32,
}

impl Hint {
    pub(super) fn cells(&self) -> [Cell<'_>; 4] {
        [
            Cell::Words(&self.numbers),
            Cell::Count(self.target.into()),
            Cell::or_null(self.step.as_deref(), Cell::Text),
            Cell::Count(self.steps_left.into()),
        ]
    }
}

/// A player may take any legal step, so every position is here. The hints keep to the filters where they can.
pub(super) fn hints(
    puzzle: &AnyPuzzle,
    held_out: HeldOut,
    engine: (&mut General<'_>, &dyn Observer),
) -> Result<Vec<Hint>> {
    let (rules, target) = (held_out.rules, puzzle.target());
    let toll = |play: Play, _| match held_out.shows_in_step(play, None, target) {
        true => Toll::Avoided,
        false => Toll::Free,
    };
    let routes =
        Routes::new((puzzle.position().under(rules), target, rules), (toll, false), engine)?;
    let row = |Waypoint { position, steps_left, next }: Waypoint<'_>| {
        let numbers = position.words();
        Hint {
            id: folded(format!("{} = {target}", numbers.join(" ")).as_bytes()),
            numbers,
            target,
            step: next.map(|(play, left)| play.spelled(left, rules)),
            steps_left,
        }
    };
    Ok(routes.waypoints().map(row).collect())
}
