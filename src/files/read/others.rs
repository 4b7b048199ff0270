//! A second file of puzzles, to compare with or to leave out.

use super::{FileOptions, Input, PuzzleColumns, Source, Typing, Wanted};
use crate::advice::{Mention, advice};
use crate::error::{Error, Problem, Result};
use crate::game::{AnyPuzzle, Rules};
use crate::observer::Observer;
use crate::text::counted;

/// Visits the puzzles of a second file, whose columns must be found without help.
pub(crate) fn other_puzzles(
    wanted: Wanted,
    sources: &[Source],
    (faces_ten, positions): (bool, bool),
    rules: &Rules,
    observer: &dyn Observer,
    mut visit: impl FnMut(AnyPuzzle),
) -> Result<()> {
    let options = FileOptions { faces_ten, positions, ..FileOptions::default() };
    let input = Input::open(sources, &options, Typing::Untyped, observer)?;
    let columns = PuzzleColumns::find_wanted(wanted, &input.outline, &options, rules, observer)
        .map_err(|error| match error {
            Error::Unmet { problem: Problem::NoTarget, .. } => error,
            _ => error.at_setting(advice![
                "column flags do not apply to a second file, so pass it through ",
                Mention::Job("analyze"),
                " with them first"
            ]),
        })?;
    let name = input.outline.name.clone();
    let (mut unreadable, mut first): (u64, Option<String>) = (0, None);
    input.for_each(|number, row| {
        match columns.puzzle(row, rules.moves) {
            Ok(puzzle) => visit(puzzle),
            Err(error) => {
                unreadable += 1;
                first.get_or_insert_with(|| format!("row {number}: {}", observer.describe(&error)));
            }
        }
        Ok(())
    })?;
    if let Some(first) = first {
        observer.notice(&format!(
            "{name}: {} could not be read and will match nothing; the first is {first}",
            counted(unreadable, "row")
        ));
    }
    Ok(())
}
