//! One hand: all that is known of it, and the nearest number where it has no solution.

use super::Solver;
use super::answer::Answered;
use crate::engine::forms::Detail;
use crate::engine::general::General;
use crate::engine::nearest;
use crate::error::{Result, refused};
use crate::game::{AnyPuzzle, Puzzle, Solution, checked_target};
use crate::rating::{Rated, Tag, Thresholds, Tier};

/// Everything that is known about one puzzle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solved {
    /// The cards, in ascending order unless their order is fixed. Empty for a position that is no hand.
    pub hand: Vec<u32>,
    /// The number to make.
    pub target: u32,
    /// The distinct solutions, easiest first, or just one if the puzzle has no rating. Empty if there is none.
    pub solutions: Vec<String>,
    /// The model's rating, to three decimals; higher is harder.
    pub difficulty: Option<f64>,
    /// The band that the difficulty falls in.
    pub tier: Option<Tier>,
    /// Facts about the puzzle.
    pub tags: Vec<Tag>,
    /// The fewest cards that make the target, if the rules let a solution hold any of them.
    pub fewest_cards: Option<usize>,
}

impl Solved {
    /// With at most `limit` of the solutions.
    pub(crate) fn new(
        (hand, target): (Vec<u32>, u32),
        answered: Answered<'_>,
        (solver, thresholds): (&Solver, Thresholds),
        limit: usize,
    ) -> Self {
        let Rated { answer, rating } = match answered {
            Answered::Rated(rated) => rated,
            Answered::Unrated(only) => {
                return Self {
                    hand,
                    target,
                    solutions: only.iter().take(limit).map(|only| only.text.clone()).collect(),
                    difficulty: None,
                    tier: None,
                    tags: only.iter().flat_map(|only| only.tags.iter()).collect(),
                    fewest_cards: only.and_then(|only| only.fewest_cards),
                };
            }
        };
        Self {
            hand,
            target,
            solutions: answer.listed().take(limit).map(Solution::text).collect(),
            difficulty: rating.map(|rating| rating.difficulty.to_f64()),
            tier: rating.map(|rating| thresholds.tier(rating.difficulty)),
            tags: rating.iter().flat_map(|rating| rating.tags.iter()).collect(),
            fewest_cards: answer.fewest_cards().filter(|_| solver.rules.moves.any_cards()),
        }
    }
}

/// The whole number nearest to the target that a hand makes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearest {
    /// The lower, if two are equally near.
    pub value: u128,
    /// A way to make it.
    pub expression: String,
}

impl Nearest {
    pub(crate) fn to(puzzle: &AnyPuzzle, solver: &Solver) -> Result<Self> {
        let (position, target) = match puzzle {
            AnyPuzzle::Plain(puzzle) => return Self::to_plain(puzzle, solver),
            AnyPuzzle::General(position, target) => (position, *target),
        };
        let found = General::new(solver.rules.moves, solver.memory, &()).nearest(position, target);
        let (value, expression) =
            found.ok_or_else(|| refused!("no nearest whole number was found for {puzzle}"))?;
        Ok(Self { value, expression: expression.text() })
    }

    fn to_plain(puzzle: &Puzzle, solver: &Solver) -> Result<Self> {
        let (value, any_way) = nearest(solver.rules.moves, puzzle)?;
        // The engine gives the easiest way to any number that can be a target.
        let easiest = || {
            let target =
                checked_target(value.try_into().ok()?).ok().filter(|&target| target > 0)?;
            let mut rater = solver.rater();
            Some(
                rater
                    .rate(&Puzzle { target, ..*puzzle }, Detail::Easiest)
                    .ok()?
                    .answer
                    .easiest()?
                    .text(),
            )
        };
        Ok(Self { value, expression: easiest().unwrap_or_else(|| any_way.to_string()) })
    }
}
