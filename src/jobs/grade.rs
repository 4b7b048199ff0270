//! Grades many replies, and keeps their scores.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::puzzle::error_column;
use super::scores::{PuzzleKey, Scores, Tally};
use super::table::{Cell, Column, ColumnType, Emit};
use crate::error::Error;
use crate::game::Moves;
use crate::grade::{Grader, Verdict};
use crate::observer::Observer;
use crate::parallel::lock;

/// A reply, and the puzzle that it is to.
pub(crate) struct Reply<'a> {
    pub(crate) cards: &'a [u32],
    pub(crate) target: u32,
    pub(crate) moves: Moves,
    pub(crate) text: &'a str,
    /// Its number among its row's replies, from 1.
    pub(crate) sample: u64,
}

#[derive(Default)]
struct Scoreboard {
    whole: Tally,
    groups: FxHashMap<String, Tally>,
}

/// Grades rows a chunk at a time, on any number of threads.
pub(crate) struct Scorer<'a> {
    grader: Grader,
    /// Whether rows say which sample they are.
    samples: bool,
    observer: &'a dyn Observer,
    board: Mutex<Scoreboard>,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(grader: Grader, samples: bool, observer: &'a dyn Observer) -> Self {
        Self { grader, samples, observer, board: Mutex::default() }
    }

    /// The columns that it adds.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let sample =
            Column::new("sample", ColumnType::Integer, "Which of its row's replies it is, from 1.");
        let columns = [
            Column::new("correct", ColumnType::Bool, "Whether the reply is right."),
            Column::new("verdict", ColumnType::Text, "The first verdict that applies."),
            Column::new(
                "expression",
                ColumnType::Text,
                "What was graded, as one ASCII expression.",
            ),
            Column::new("value", ColumnType::Text, "Its exact value."),
            Column::new("reason", ColumnType::Text, "The verdict as a sentence."),
            error_column(),
        ];
        let distance = "How far its value is from the target, if it is legal in every other way.";
        let distance = Column::new("distance", ColumnType::Number, distance);
        let checks = [
            ("first_false_step", "The first step whose written result is untrue, counted from 1."),
            ("first_dead_step", "The first step after which the game cannot be won."),
        ];
        let checks = checks.map(|(name, about)| Column::new(name, ColumnType::Integer, about));
        let checks = checks.into_iter().filter(|_| self.grader.options.check_steps);
        columns
            .into_iter()
            .chain(self.samples.then_some(sample))
            .chain([distance])
            .chain(checks)
            .collect()
    }

    pub(crate) fn sheet(&self) -> ScoreSheet<'_> {
        ScoreSheet { scorer: self, group: None, rows: Vec::new() }
    }

    pub(crate) fn finish(self) -> Scores {
        let Scoreboard { whole, groups } = std::mem::take(&mut *lock(&self.board));
        whole.finish(groups)
    }
}

/// A row's group; and its puzzle and verdict, unless it has an error.
type Marked = (Option<String>, Option<(PuzzleKey, Verdict)>);

/// The scores of one chunk, which are kept apart so that threads seldom wait for each other.
pub(crate) struct ScoreSheet<'a> {
    scorer: &'a Scorer<'a>,
    /// The group of the rows that come next, if rows have groups.
    pub(crate) group: Option<String>,
    rows: Vec<Marked>,
}

impl ScoreSheet<'_> {
    /// Gives `emit` the reply's cells of [`Scorer::columns`].
    pub(crate) fn grade(&mut self, reply: &Reply<'_>, emit: &mut Emit<'_>) {
        let grader = Grader { moves: reply.moves, ..self.scorer.grader };
        let grade = match grader.grade(reply.cards, reply.target, reply.text) {
            Ok(grade) => grade,
            Err(error) => return self.fail(&error, Some(reply.sample), emit),
        };
        let cells = [
            Cell::Bool(grade.verdict.is_correct()),
            Cell::Plain(grade.verdict.as_str()),
            Cell::or_null(grade.expression.as_deref(), Cell::Text),
            Cell::or_null(grade.value.as_deref(), Cell::Text),
            Cell::Text(&grade.reason),
            Cell::Null,
            Cell::Count(reply.sample.into()),
            Cell::or_null(grade.distance(), Cell::number),
            Cell::or_null(grade.first_false_step.map(u128::from), Cell::Count),
            Cell::or_null(grade.first_dead_step.map(u128::from), Cell::Count),
        ];
        self.emit(cells, emit);
        let mut puzzle = [reply.cards, &[reply.target]].concat();
        if !reply.moves.in_order() {
            puzzle[..reply.cards.len()].sort_unstable();
        }
        self.rows.push((self.group.clone(), Some(((puzzle.into(), reply.moves), grade.verdict))));
    }

    /// As [`Self::grade`], for a row that cannot be done.
    pub(crate) fn fail(&mut self, error: &Error, sample: Option<u64>, emit: &mut Emit<'_>) {
        let (error, none) = (self.scorer.observer.describe(error), Cell::Null);
        let sample = Cell::or_null(sample.map(u128::from), Cell::Count);
        self.emit(
            [none, none, none, none, none, Cell::Text(&error), sample, none, none, none],
            emit,
        );
        self.rows.push((self.group.clone(), None));
    }

    fn emit(&self, cells: [Cell<'_>; 10], emit: &mut Emit<'_>) {
        let [a, b, c, d, e, f, _sample, g, h, i] = cells;
        let cells: &[Cell<'_>] =
            if self.scorer.samples { &cells } else { &[a, b, c, d, e, f, g, h, i] };
        emit(&cells[..cells.len() - if self.scorer.grader.options.check_steps { 0 } else { 2 }]);
    }

    pub(crate) fn hand_in(self) {
        let Scoreboard { whole, groups } = &mut *lock(&self.scorer.board);
        for (group, row) in self.rows {
            if let Some(group) = group {
                groups.entry(group).or_default().add(row.clone());
            }
            whole.add(row);
        }
    }
}
