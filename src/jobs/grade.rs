//! Grades a file of replies.

use std::collections::{BTreeMap, HashMap};

use rustc_hash::FxBuildHasher;

use super::batch::{Cells, Files, Summary, error_column};
use crate::error::Result;
use crate::game::Rules;
use crate::grade::{Grade, GradeOptions, Grader, Verdict};
use crate::input::{PuzzleColumns, Row, Source};
use crate::observer::Observer;
use crate::output::{Cell, Column, Kind};
use crate::text::{Word, quoted, share};

/// How a file of replies did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scores {
    /// All rows of data.
    pub rows: u64,
    /// Rows with an `error`, which have no verdict.
    pub unreadable: u64,
    /// Rows whose reply is correct.
    pub correct: u64,
    /// Rows by verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    /// The different puzzles among the graded rows.
    pub puzzles: u64,
    /// The puzzles to which some reply is correct.
    pub puzzles_solved: u64,
}

impl Scores {
    fn new() -> Self {
        let verdicts = Verdict::ALL.iter().map(|&verdict| (verdict, 0)).collect();
        Self { rows: 0, unreadable: 0, correct: 0, verdicts, puzzles: 0, puzzles_solved: 0 }
    }

    /// Counts a graded row. `solved_before` says how its puzzle has done so far, if it has been seen.
    fn add(&mut self, verdict: Verdict, solved_before: Option<bool>) {
        self.rows += 1;
        self.correct += u64::from(verdict.is_correct());
        *self.verdicts.entry(verdict).or_default() += 1;
        self.puzzles += u64::from(solved_before.is_none());
        self.puzzles_solved += u64::from(verdict.is_correct() && solved_before != Some(true));
    }

    pub(crate) fn graded(&self) -> u64 {
        self.rows - self.unreadable
    }

    pub(crate) fn summary(&self) -> Summary {
        let count = |count: u64| Cell::Count(count.into());
        let ratio =
            |part: u64, whole: u64| Cell::or_null(share(part.into(), whole.into()), Cell::Float);
        let figures = [
            ("rows", count(self.rows)),
            ("unreadable", count(self.unreadable)),
            ("correct", count(self.correct)),
            ("accuracy", ratio(self.correct, self.graded())),
            ("puzzles", count(self.puzzles)),
            ("puzzles_solved", count(self.puzzles_solved)),
            ("share_of_puzzles_solved", ratio(self.puzzles_solved, self.puzzles)),
        ];
        let verdicts = self.verdicts.iter().map(|(verdict, &rows)| (verdict.as_str(), count(rows)));
        figures.into_iter().chain(verdicts).map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

fn grade_columns() -> Vec<Column> {
    vec![
        Column::new("correct", Kind::Bool, "Whether the reply is right."),
        Column::new("verdict", Kind::Text, "The first verdict that applies."),
        Column::new("expression", Kind::Text, "What was graded, as one ASCII expression."),
        Column::new("value", Kind::Text, "Its exact value."),
        Column::new("reason", Kind::Text, "The verdict as a sentence."),
        error_column(),
    ]
}

/// The cells of [`grade_columns`].
fn grade_cells(grade: &Grade) -> [Cell<'_>; 6] {
    [
        Cell::Bool(grade.verdict.is_correct()),
        Cell::Plain(grade.verdict.as_str()),
        Cell::or_null(grade.expression.as_deref(), Cell::Text),
        Cell::or_null(grade.value.as_deref(), Cell::Text),
        Cell::Text(&grade.reason),
        Cell::Null,
    ]
}

pub(crate) fn grade_source(
    files: &Files<'_>,
    source: &Source,
    options: GradeOptions,
    rules: &Rules,
    observer: &dyn Observer,
) -> Result<Scores> {
    let input = files.open(source, observer)?;
    let columns = PuzzleColumns::find(&input.layout, files.options, rules, observer)?;
    let answers = input.layout.answer_column(files.options)?;
    observer.notice(&format!("{}: answers from {}", input.layout.name, quoted(&answers.name)));
    let grader = Grader { moves: rules.moves, options, faces: files.options.faces() };
    let annotate = |(): &mut (), row: &Row, cells: &mut Cells<'_>| -> Option<(Vec<u32>, Verdict)> {
        match columns.read(row).and_then(|(cards, target)| {
            Ok((grader.grade(&cards, target, &answers.reply(row))?, cards, target))
        }) {
            Ok((grade, mut puzzle, target)) => {
                cells.put(&grade_cells(&grade));
                puzzle.sort_unstable();
                puzzle.push(target);
                Some((puzzle, grade.verdict))
            }
            Err(error) => {
                cells.put(&[Cell::Null; 5]);
                cells.put(&[Cell::Text(&error.to_string())]);
                None
            }
        }
    };
    let mut scores = Scores::new();
    let mut solved: HashMap<Vec<u32>, Option<bool>, FxBuildHasher> = HashMap::default();
    let settle = |graded: Option<(Vec<u32>, Verdict)>| {
        if let Some((puzzle, verdict)) = graded {
            let so_far = solved.entry(puzzle).or_default();
            scores.add(verdict, *so_far);
            *so_far = (*so_far).max(Some(verdict.is_correct()));
        } else {
            scores.rows += 1;
            scores.unreadable += 1;
        }
        None
    };
    files.annotate(input, grade_columns(), observer, || (), annotate, settle)?;
    Ok(scores)
}
