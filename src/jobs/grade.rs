//! Grades many replies, and keeps their scores.

use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::answerers::Answerers;
use super::puzzle::error_column;
use super::scores::{Group, Outcome, Scores, Tally};
use super::solvability::{Evidence, PuzzleKey};
use super::table::{Cell, Column, ColumnType, Emit};
use crate::error::{Error, Result};
use crate::game::Position;
use crate::grade::{GradeOptions, Grader};
use crate::observer::{Aside, Observer};
use crate::parallel::lock;
use crate::solver::Solver;

/// How many cells a row can have, and the places of some.
const CELLS: usize = 12;
const ERROR: usize = 5;
const SAMPLE: usize = 6;
const CHECKS: Range<usize> = 8..10;
const RANK: usize = 11;

/// A reply, and the puzzle that it is to.
pub(crate) struct Reply<'a> {
    pub(crate) hand: &'a Position,
    pub(crate) target: u32,
    /// It has the row's rules.
    pub(crate) grader: Grader,
    pub(crate) text: &'a str,
    /// Its number among its row's replies, from 1.
    pub(crate) sample: u64,
}

#[derive(Default)]
struct Scoreboard {
    whole: Tally,
    groups: FxHashMap<Group, Tally>,
    /// With the number of its chunk.
    first_error: Option<(usize, String)>,
}

/// Grades rows a chunk at a time, on any number of threads.
pub(crate) struct Scorer<'a> {
    solver: &'a Solver,
    /// Whether rows say which sample they are.
    samples: bool,
    options: GradeOptions,
    observer: &'a dyn Observer,
    aside: Aside<'a>,
    board: Mutex<Scoreboard>,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(
        solver: &'a Solver,
        samples: bool,
        options: GradeOptions,
        observer: &'a dyn Observer,
    ) -> Self {
        Self { solver, samples, options, observer, aside: Aside(observer), board: Mutex::default() }
    }

    /// The columns that it adds.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let sample = Column::integer("sample", "Which of its row's replies it is, from 1.");
        let columns = [
            Column::new("correct", ColumnType::Bool, "Whether the reply is right."),
            Column::text("verdict", "The first verdict that applies."),
            Column::text("expression", "What was graded, as one ASCII expression."),
            Column::text("value", "Its exact value."),
            Column::text("reason", "The verdict as a sentence."),
            error_column(),
        ];
        let distance = "How far its value is from the target, if it is legal in every other way.";
        let distance = Column::number("distance", distance);
        let checks = [
            ("first_false_step", "The first step whose written result is untrue, counted from 1."),
            ("first_dead_step", "The first step after which the game cannot be won."),
        ];
        let checks = checks.map(|(name, about)| Column::integer(name, about));
        let checks = checks.into_iter().filter(|_| self.options.check_steps);
        let found = "Where the answer was: tag, box, label, whole or prose.";
        let rank = "Which of the puzzle's distinct solutions it is: 1 for the easiest.";
        columns
            .into_iter()
            .chain(self.samples.then_some(sample))
            .chain([distance])
            .chain(checks)
            .chain([Column::text("found", found)])
            .chain(self.options.rank.then(|| Column::integer("rank", rank)))
            .collect()
    }

    /// For the chunk with this number.
    pub(crate) fn sheet(&self, chunk: usize) -> ScoreSheet<'_> {
        ScoreSheet { scorer: self, chunk, group: None, rows: Vec::new(), first_error: None }
    }

    /// The grader is that of the replies, but for their rows' own rules and `solvable`.
    pub(crate) fn finish(self, grader: Grader) -> Result<Scores> {
        let Scoreboard { mut whole, groups, first_error } = std::mem::take(&mut *lock(&self.board));
        whole.settle(grader, self.observer)?;
        Ok(Scores { first_error: first_error.map(|(_, error)| error), ..whole.finish(groups) })
    }
}

/// The scores of one chunk, which are kept apart so that threads seldom wait for each other.
pub(crate) struct ScoreSheet<'a> {
    scorer: &'a Scorer<'a>,
    chunk: usize,
    /// The group of the rows that come next, if rows have groups.
    pub(crate) group: Option<Group>,
    rows: Vec<(Option<Group>, Outcome)>,
    first_error: Option<String>,
}

impl<'a> ScoreSheet<'a> {
    /// Gives `emit` the reply's cells of [`Scorer::columns`].
    pub(crate) fn grade(
        &mut self,
        reply: &Reply<'_>,
        answerers: &mut Answerers<'a>,
        emit: &mut Emit<'_>,
    ) {
        let moves = reply.grader.moves;
        let (puzzle, Scorer { solver, aside, .. }) = ((reply.hand, reply.target), self.scorer);
        let grade = reply.grader.grade(&reply.hand.0, reply.target, reply.text);
        let grade = match grade
            .and_then(|it| it.ranked(puzzle, || answerers.under(moves, solver, aside)))
        {
            Ok(grade) => grade,
            Err(error) => return self.fail((&error, Outcome::Undecided), Some(reply.sample), emit),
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
            Cell::or_null(grade.found, |found| Cell::Plain(found.as_str())),
            Cell::or_null(grade.rank.map(u128::from), Cell::Count),
        ];
        self.emit(cells, emit);
        let puzzle = PuzzleKey::new(reply.hand, reply.target, moves);
        let evidence = Evidence::new(grade.verdict, reply.grader.said());
        self.rows.push((
            self.group.clone(),
            Outcome::Graded((puzzle, moves), grade.verdict, grade.found, evidence),
        ));
    }

    /// As [`Self::grade`], for a row that cannot be done.
    pub(crate) fn fail(
        &mut self,
        (error, outcome): (&Error, Outcome),
        sample: Option<u64>,
        emit: &mut Emit<'_>,
    ) {
        let (error, mut cells) = (self.scorer.observer.describe(error), [Cell::Null; CELLS]);
        cells[ERROR] = Cell::Text(&error);
        cells[SAMPLE] = Cell::or_null(sample.map(u128::from), Cell::Count);
        self.emit(cells, emit);
        self.rows.push((self.group.clone(), outcome));
        self.first_error.get_or_insert(error);
    }

    fn emit(&self, mut cells: [Cell<'_>; CELLS], emit: &mut Emit<'_>) {
        let mut len = CELLS;
        for (is_wanted, places) in [
            (self.scorer.options.rank, RANK..RANK + 1),
            (self.scorer.options.check_steps, CHECKS),
            (self.scorer.samples, SAMPLE..SAMPLE + 1),
        ] {
            if !is_wanted {
                cells.copy_within(places.end.., places.start);
                len -= places.len();
            }
        }
        emit(&cells[..len]);
    }

    pub(crate) fn hand_in(self) {
        let Scoreboard { whole, groups, first_error } = &mut *lock(&self.scorer.board);
        for (group, row) in self.rows {
            if let Some(group) = group {
                groups.entry(group).or_default().add(row.clone());
            }
            whole.add(row);
        }
        let own = self.first_error.map(|error| (self.chunk, error));
        *first_error = first_error.take().into_iter().chain(own).min();
    }
}
