//! One puzzle: whether it is solvable, and all that is known of it.

use super::Solver;
use crate::answer::{Answered, Decider, Kept};
use crate::engine::Budget;
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::game::{AnyPuzzle, Expression, Moves, Position, checked_target};
use crate::observer::Observer;
use crate::rating::{Milli, Tag, Tags, Thresholds, Tier};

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
    #[doc(hidden)]
    pub fn new(
        (hand, target): (Vec<u32>, u32),
        answered: Answered<'_>,
        (solver, thresholds): (&Solver, Thresholds),
        limit: usize,
    ) -> Self {
        let (tier, tags) = answered.labels(thresholds).unwrap_or((None, Tags::default()));
        Self {
            hand,
            target,
            solutions: answered.texts().take(limit).collect(),
            difficulty: answered.difficulty().map(Milli::to_f64),
            tier,
            tags: tags.iter().collect(),
            fewest_cards: answered.fewest_cards().filter(|_| solver.rules.moves.any_cards()),
        }
    }
}

/// Whether these cards make the target under the classic rules: every card once, with `+ - * /`.
///
/// ```
/// assert!(make24_core::is_solvable(&[4, 1, 8, 7], 24)?);
/// assert!(!make24_core::is_solvable(&[1, 2, 1, 2], 24)?);
/// # Ok::<(), make24_core::Error>(())
/// ```
///
/// # Errors
///
/// If there are not 2 to 100 cards, if the numbers are too large to search exactly, or if more than
/// 10 cards give neither a solution nor a proof that there is none.
pub fn is_solvable(cards: &[u32], target: u32) -> Result<bool> {
    let puzzle = AnyPuzzle::of_cards(cards, checked_target(target)?, Moves::CLASSIC)?;
    Decider::new(Moves::CLASSIC, Budget::default().undivided(), &()).makes(&puzzle)
}

impl Solver {
    /// The distinct solutions of a hand of 2 to 100 cards, with its rating. For the target 0, and for
    /// more than 8 cards or 5 under house rules, it gives one solution and no rating. It fails if it finds
    /// neither a solution nor a proof that there is none, as it may past 12 cards, or past its [effort](Self::with_effort).
    ///
    /// ```
    /// let solved = make24_core::Solver::default().solve(&[8, 3, 8, 3])?;
    /// assert_eq!(solved.solutions, ["8 / (3 - 8 / 3)"]);
    /// assert_eq!(solved.tier, Some(make24_core::Tier::Expert));
    /// # Ok::<(), make24_core::Error>(())
    /// ```
    pub fn solve(&self, cards: &[u32]) -> Result<Solved> {
        let (puzzle, kept) = self.solve_fully(cards)?;
        let scale = (self, self.thresholds_of(&puzzle, &())?);
        Ok(Solved::new((puzzle.cards(), puzzle.target()), kept.answered(), scale, usize::MAX))
    }

    /// The same solutions as [`Self::solve`] gives as text, to be [taken apart](Expression::fold).
    pub fn expressions(&self, cards: &[u32]) -> Result<Vec<Expression>> {
        Ok(self.solve_fully(cards)?.1.answered().solutions().collect())
    }

    /// Only the verdict on a position or a hand, which is much faster than its solutions.
    ///
    /// ```
    /// assert!(make24_core::Solver::default().is_solvable(&"1/3 8".parse()?, &())?);
    /// # Ok::<(), make24_core::Error>(())
    /// ```
    pub fn is_solvable(&self, position: &Position, observer: &dyn Observer) -> Result<bool> {
        let puzzle = self.pose(position.clone(), observer)?;
        Decider::new(self.rules.moves, self.budget.undivided(), observer).makes(&puzzle)
    }

    /// These numbers as a puzzle under its rules. The observer hears of a search that may be long.
    #[doc(hidden)]
    pub fn pose(&self, position: Position, observer: &dyn Observer) -> Result<AnyPuzzle> {
        let target = self.rules.required_target()?;
        self.rules.check_position(&position)?;
        let puzzle = AnyPuzzle::of_position(position, target, self.rules.moves)?;
        if puzzle.plain().is_none() {
            observer.begin(None, "million steps");
        }
        Ok(puzzle)
    }

    /// The same for a hand, which has at least two cards.
    #[doc(hidden)]
    pub fn pose_hand(&self, cards: &[u32]) -> Result<AnyPuzzle> {
        let puzzle = AnyPuzzle::of_cards(cards, self.rules.required_target()?, self.rules.moves)?;
        self.rules.check_dealt(cards).map(|()| puzzle)
    }

    /// The thresholds that a puzzle is rated by.
    #[doc(hidden)]
    pub fn thresholds_of(&self, puzzle: &AnyPuzzle, observer: &dyn Observer) -> Result<Thresholds> {
        let unused = Ok(self.model.thresholds());
        puzzle.rated().map_or(unused, |puzzle| self.thresholds(puzzle.hand.len(), observer))
    }

    fn solve_fully(&self, cards: &[u32]) -> Result<(AnyPuzzle, Kept)> {
        let puzzle = self.pose_hand(cards)?;
        self.answerer(&()).keep(&puzzle, Detail::All).map(|kept| (puzzle, kept))
    }
}
