//! Gives any puzzle to the engine that takes it: a plain one is rated, and any other is decided.

use super::Solver;
use super::count::Labels;
use super::puzzle::{fewest_cards_cell, rating_cells};
use super::table::Cell;
use crate::engine::forms::Detail;
use crate::engine::general::{Found, General};
use crate::engine::{Memory, nearest};
use crate::error::Result;
use crate::game::{AnyPuzzle, Expression, Moves, Solution, Value, worked_steps};
use crate::observer::Observer;
use crate::rating::{Milli, Model, Rated, Rater, Tag, Tags, Thresholds};

/// The one solution of a puzzle that has no rating.
#[derive(Clone, Debug)]
pub(crate) struct Unrated {
    pub(crate) expression: Expression<Value>,
    pub(crate) text: String,
    pub(crate) tags: Tags,
    pub(crate) fewest_cards: Option<usize>,
}

impl From<Found> for Unrated {
    fn from(Found { solution, needed, fewest_numbers }: Found) -> Self {
        let tags = needed.into_iter().map(Tag::of).collect();
        Self { text: solution.text(), expression: solution, tags, fewest_cards: fewest_numbers }
    }
}

/// What is known of a puzzle.
#[derive(Clone, Copy)]
pub(crate) enum Answered<'a> {
    Rated(Rated<'a>),
    /// Its solution, if it has any.
    Unrated(Option<&'a Unrated>),
}

impl<'a> Answered<'a> {
    /// Nothing if it is unsolvable.
    pub(crate) fn labels(self, thresholds: Thresholds) -> Option<Labels> {
        match self {
            Self::Rated(rated) => {
                rated.rating.map(|rating| (Some(thresholds.tier(rating.difficulty)), rating.tags))
            }
            Self::Unrated(solution) => solution.map(|solution| (None, solution.tags)),
        }
    }

    pub(crate) fn difficulty(self) -> Option<Milli> {
        match self {
            Self::Rated(rated) => rated.rating.map(|rating| rating.difficulty),
            Self::Unrated(_) => None,
        }
    }

    pub(crate) fn is_solvable(self) -> bool {
        matches!(self, Self::Rated(Rated { rating: Some(_), .. }) | Self::Unrated(Some(_)))
    }

    /// The cells of [`rating_columns`](super::puzzle::rating_columns).
    pub(crate) fn cells(self, thresholds: Thresholds) -> [Cell<'a>; 6] {
        match self {
            Self::Rated(rated) => rating_cells(rated, thresholds),
            Self::Unrated(solution) => [
                Cell::Bool(solution.is_some()),
                Cell::Null,
                Cell::Null,
                Cell::Null,
                Cell::Tags(solution.map(|solution| solution.tags).unwrap_or_default()),
                Cell::or_null(solution, |solution| Cell::Plain(&solution.text)),
            ],
        }
    }

    pub(crate) fn fewest_cards(self) -> Cell<'static> {
        match self {
            Self::Rated(rated) => fewest_cards_cell(rated),
            Self::Unrated(solution) => {
                Cell::or_null(solution.and_then(|it| it.fewest_cards), |cards| {
                    Cell::Count(cards as u128)
                })
            }
        }
    }

    /// A listed solution, counted from 0.
    pub(crate) fn solution(self, solution: usize) -> Option<Expression<Value>> {
        match self {
            Self::Rated(rated) => rated.answer.listed().nth(solution).map(Solution::expression),
            Self::Unrated(only) => {
                only.filter(|_| solution == 0).map(|only| only.expression.clone())
            }
        }
    }

    /// The same, as steps.
    pub(crate) fn steps(self, solution: usize, puzzle: &AnyPuzzle, moves: Moves) -> Vec<String> {
        self.solution(solution).map(|it| steps(&it, puzzle, moves)).unwrap_or_default()
    }
}

/// A solution as steps. Working it out is also a check of it.
pub(crate) fn steps(solution: &Expression<Value>, puzzle: &AnyPuzzle, moves: Moves) -> Vec<String> {
    worked_steps(solution, (&puzzle.position(), puzzle.target()), moves)
        .expect("the engines' solutions are right")
}

/// Answers one puzzle after another, on one thread.
pub(crate) struct Answerer<'a> {
    moves: Moves,
    rater: Rater<'a>,
    pub(crate) general: General<'a>,
    last: Option<Unrated>,
}

impl<'a> Answerer<'a> {
    pub(crate) fn new(
        moves: Moves,
        model: &'a Model,
        (memory, observer): (Memory, &'a dyn Observer),
    ) -> Self {
        Self {
            moves,
            rater: Rater::new(moves, model),
            general: General::new(moves, memory, observer),
            last: None,
        }
    }

    pub(crate) fn of(solver: &'a Solver, observer: &'a dyn Observer) -> Self {
        Self::new(solver.rules.moves, &solver.model, (solver.memory, observer))
    }

    /// Fails where there is no verdict: past a limit, or for a large hand that was not solved.
    pub(crate) fn answer(&mut self, puzzle: &AnyPuzzle) -> Result<Answered<'_>> {
        Ok(self.answer_with_nearest(puzzle, false)?.0)
    }

    /// The same, with the [`nearest_cells`] if they are wanted.
    pub(crate) fn answer_with_nearest(
        &mut self,
        puzzle: &AnyPuzzle,
        is_wanted: bool,
    ) -> Result<(Answered<'_>, [Cell<'static>; 2])> {
        let answered = match puzzle {
            AnyPuzzle::Plain(puzzle) => Answered::Rated(self.rater.rate(puzzle, Detail::Easiest)?),
            AnyPuzzle::General(position, target) => {
                self.last = self.general.solve(position, *target)?.map(Unrated::from);
                Answered::Unrated(self.last.as_ref())
            }
        };
        let nearest =
            is_wanted.then(|| nearest_cells(puzzle, answered, (self.moves, &mut self.general)));
        Ok((answered, nearest.unwrap_or([Cell::Null; 2])))
    }
}

/// The cells of [`nearest_columns`](super::puzzle::nearest_columns). They are empty where no whole
/// number is known to be the nearest.
pub(crate) fn nearest_cells(
    puzzle: &AnyPuzzle,
    answered: Answered<'_>,
    (moves, general): (Moves, &mut General<'_>),
) -> [Cell<'static>; 2] {
    let target = u128::from(puzzle.target());
    let value = match puzzle {
        _ if answered.is_solvable() => Some(target),
        AnyPuzzle::Plain(puzzle) => nearest(moves, puzzle).ok().map(|(value, _)| value),
        AnyPuzzle::General(position, target) => {
            general.nearest(position, *target).map(|(value, _)| value)
        }
    };
    value.map_or([Cell::Null; 2], |value| [value, value.abs_diff(target)].map(Cell::Count))
}
