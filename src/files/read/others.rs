//! A second file of puzzles, to compare with or to leave out. A row that is misread or passed over there
//! would hide a leak, so it is read as the main file is, and wholly or not at all.

use itertools::Itertools;

use super::selector::Selector;
use super::{Input, Outline, PuzzleColumns, Row, Source, Typing, Wanted};
use crate::advice::{Mention, advice};
use crate::error::{Error, Problem, Result, invalid};
use crate::game::{AnyPuzzle, Rules, read_target};
use crate::observer::Observer;
use crate::request::FileOptions;

/// A column of solutions, as a set or an audit writes it.
pub(crate) struct SolutionColumn(Option<Selector>);

impl SolutionColumn {
    pub(crate) fn find(outline: &Outline) -> Self {
        let names = ["solution", "extra_info.solution", "easiest"];
        Self(names.into_iter().find_map(|name| outline.find(name)))
    }

    /// The numbers that are written in a row's solution, before any `=`.
    pub(crate) fn numbers(&self, row: &Row) -> Vec<u128> {
        let text = self.0.as_ref().and_then(|column| column.get(row)).unwrap_or_default();
        let expression = text.split('=').next().unwrap_or_default();
        expression.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect()
    }
}

impl Outline {
    /// Those of the main file's options that fit this one.
    fn fitting(&self, main: &FileOptions, rules: &Rules) -> FileOptions {
        let find = |wanted: Wanted, options: &FileOptions| {
            PuzzleColumns::find_wanted(wanted, self, options, rules, &()).ok()
        };
        let target = |columns: &PuzzleColumns, row: &Row| {
            columns.puzzle(row, rules.moves).ok().map(|puzzle| puzzle.target())
        };
        let mut own = main.clone();
        own.target_column.take_if(|name| {
            self.find(name).is_none_or(|it| !self.holds(&it, |text| read_target(text).is_ok()))
        });
        let has_hands =
            |it: PuzzleColumns| self.sample.iter().any(|row| target(&it, row).is_some());
        if own.hand_column.is_some() && !find(Wanted::Hands, &own).is_some_and(has_hands) {
            (own.hand_column, own.target_last) = (None, false);
        }
        // Targets of its own, which are not the hands' last numbers, say that the hands end in a card.
        let plainly = FileOptions { target_last: false, ..own.clone() };
        let stated = find(Wanted::Puzzles, &plainly).filter(|it| it.has_targets(self));
        if let Some((stated, last)) = stated.zip(find(Wanted::Puzzles, &own))
            && self.sample.iter().any(|row| {
                target(&stated, row).is_some_and(|stated| target(&last, row) != Some(stated))
            })
        {
            return plainly;
        }
        own
    }
}

/// Visits the puzzles of a second file, each with the numbers of any solution in its row. `main` is how
/// the main file is read, and `sizes` are those of its hands.
pub(crate) fn other_puzzles(
    wanted: Wanted,
    sources: &[Source],
    (main, sizes): (&FileOptions, &[usize]),
    rules: &Rules,
    observer: &dyn Observer,
    mut visit: impl FnMut(AnyPuzzle, &dyn Fn() -> Vec<u128>),
) -> Result<u64> {
    let rules = &rules.clone().with_hands_checked(false, false);
    let plainly = FileOptions { input_format: None, rows: None, ..main.clone() };
    let by_rows = FileOptions { rows: main.rows.clone(), ..plainly.clone() };
    let open = |options| Input::open(sources, options, Typing::Untyped, observer);
    let input = match main.rows.is_some() && sources.iter().all(Source::is_rereadable) {
        true => open(&by_rows).or_else(|_| open(&plainly)),
        false => open(&plainly),
    }?;
    let options = input.outline.fitting(&plainly, rules);
    let columns = PuzzleColumns::find_wanted(wanted, &input.outline, &options, rules, observer)
        .map_err(|error| match error {
            Error::Unmet { problem: Problem::NoTarget, .. } => error,
            _ => error.at_setting(advice![
                "a second file has no column flags of its own, so pass it through ",
                Mention::Job("analyze"),
                " with them first"
            ]),
        })?;
    let (solutions, mut rows) = (SolutionColumn::find(&input.outline), 0);
    let (name, mut own_sizes) = (input.outline.name.clone(), Vec::new());
    input.for_each(|_, row| {
        let puzzle = columns.puzzle(row, rules.moves).map_err(|error| {
            error.at("it cannot be read, and would match nothing; correct or remove it")
        })?;
        rows += 1;
        let size = puzzle.position().0.len();
        if let Err(at) = own_sizes.binary_search(&size) {
            own_sizes.insert(at, size);
        }
        visit(puzzle, &|| solutions.numbers(row));
        Ok(())
    })?;
    if rows > 0 && !sizes.is_empty() && !sizes.iter().any(|size| own_sizes.contains(size)) {
        let doubt = format!(
            "warning: the hands of {name} have {} numbers, and the others {}, so none can match; if only one file's hands end in their target, pass that file through ",
            own_sizes.iter().format(" or "),
            sizes.iter().format(" or ")
        );
        observer.advise(&advice![
            doubt,
            Mention::Job("analyze"),
            " with ",
            FileOptions::TARGET_LAST,
            " first"
        ]);
    }
    Ok(rows)
}

/// For a second file or folder that has so many `rows`.
pub(crate) fn refuse_no_puzzles(rows: u64, name: impl std::fmt::Display) -> Result<()> {
    match rows {
        0 => Err(invalid!(
            "{name} has no rows, so it would match nothing; check it, or leave it out"
        )),
        _ => Ok(()),
    }
}
