//! Grades a file of replies.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use rustc_hash::FxBuildHasher;

use super::batch::{Emit, Files, Summary, error_column};
use crate::error::Result;
use crate::files::read::{PuzzleColumns, Row, Source};
use crate::game::Rules;
use crate::grade::{Grade, GradeOptions, Grader, Verdict};
use crate::jobs::table::{Cell, Column, ColumnType};
use crate::observer::Observer;
use crate::parallel::{Turn, lock};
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
        Column::new("correct", ColumnType::Bool, "Whether the reply is right."),
        Column::new("verdict", ColumnType::Text, "The first verdict that applies."),
        Column::new("expression", ColumnType::Text, "What was graded, as one ASCII expression."),
        Column::new("value", ColumnType::Text, "Its exact value."),
        Column::new("reason", ColumnType::Text, "The verdict as a sentence."),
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

/// By cards and then target, whether some reply has solved each puzzle.
type Outcomes = HashMap<Vec<u32>, Option<bool>, FxBuildHasher>;

pub(crate) fn grade_source(
    files: &Files<'_>,
    source: &Source,
    options: GradeOptions,
    rules: &Rules,
    observer: &dyn Observer,
) -> Result<Scores> {
    let input = files.open(source, observer)?;
    let columns = PuzzleColumns::find(&input.outline, files.options, rules, observer)?;
    let answers = input.outline.answer_column(files.options)?;
    observer.notice(&format!("{}: answers from {}", input.outline.name, quoted(&answers.name)));
    let grader = Grader { moves: rules.moves, options, faces: files.options.faces() };
    let totals: Mutex<(Scores, Outcomes)> = Mutex::new((Scores::new(), HashMap::default()));
    let annotate = |(): &mut (), turn: Turn<'_>, rows: &[Row], emit: &mut Emit<'_>| {
        drop(turn);
        let mut graded: Vec<(Vec<u32>, Verdict)> = Vec::with_capacity(rows.len());
        for row in rows {
            match columns.read(row).and_then(|(cards, target)| {
                Ok((grader.grade(&cards, target, &answers.reply(row))?, cards, target))
            }) {
                Ok((grade, mut puzzle, target)) => {
                    emit(&grade_cells(&grade));
                    puzzle.sort_unstable();
                    puzzle.push(target);
                    graded.push((puzzle, grade.verdict));
                }
                Err(error) => {
                    let (error, mut cells) = (observer.describe(&error), [Cell::Null; 6]);
                    cells[5] = Cell::Text(&error);
                    emit(&cells);
                }
            }
        }
        let (scores, solved) = &mut *lock(&totals);
        let unreadable = (rows.len() - graded.len()) as u64;
        scores.rows += unreadable;
        scores.unreadable += unreadable;
        for (puzzle, verdict) in graded {
            let so_far = solved.entry(puzzle).or_default();
            scores.add(verdict, *so_far);
            *so_far = (*so_far).max(Some(verdict.is_correct()));
        }
    };
    files.annotate(input, grade_columns(), observer, || (), annotate)?;
    Ok(lock(&totals).0.clone())
}
