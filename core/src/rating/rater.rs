//! Rates puzzles: the engine finds their solutions at the model's prices, and the model adds them up.

use super::features::{Amounts, CountFeatures};
use super::labels::{Rating, Tag};
use super::model::Model;
use crate::engine::Scope;
use crate::engine::forms::{Answer, DeckPlan, DeckSolver, Detail, HandSolver, traits};
use crate::error::Result;
use crate::game::{Deal, Moves, Puzzle};
use crate::observer::Observer;

/// A puzzle's solutions, and its rating if it has any.
#[derive(Clone, Copy)]
pub struct Rated<'a> {
    pub answer: &'a Answer,
    pub rating: Option<Rating>,
}

impl<'a> Rated<'a> {
    /// `answer` must have been found at this model's prices.
    #[inline(always)]
    pub(crate) fn new(model: &Model, cards: &[u32], target: u32, answer: &'a Answer) -> Self {
        let solvable = !answer.costs().is_empty();
        let rating = || Rating::of(model, (cards, target), answer.costs(), answer.traits());
        Self { answer, rating: solvable.then(rating) }
    }
}

impl Rating {
    /// From the cards in ascending order, the cost of each solution, and each of the [`traits`] that any has.
    #[inline]
    pub(crate) fn of(
        model: &Model,
        (cards, target): (&[u32], u32),
        costs: &[i32],
        traits: u8,
    ) -> Self {
        let (solutions, has) = (costs.len() as u64, |wanted: u8| traits & wanted != 0);
        let tags = [
            (Tag::Unique, solutions == 1),
            (Tag::Fraction, !has(traits::WHOLE)),
            (Tag::Division, !has(traits::NO_DIVISION)),
            (Tag::Additive, has(traits::ADDITIVE)),
            (Tag::Large, !has(traits::SMALL)),
            (Tag::Branching, !has(traits::CHAIN)),
        ];
        Self {
            solutions,
            difficulty: model.difficulty(cards, target, costs),
            tags: tags.into_iter().filter_map(|(tag, applies)| applies.then_some(tag)).collect(),
        }
    }
}

/// Rates one puzzle after another. It fails only on numbers too large to search exactly.
pub struct Rater<'a> {
    solver: HandSolver<'a, Model>,
    model: &'a Model,
}

impl<'a> Rater<'a> {
    pub fn new(moves: Moves, model: &'a Model) -> Self {
        Self { solver: HandSolver::new(moves, model), model }
    }

    pub fn rate(&mut self, puzzle: &Puzzle, detail: Detail) -> Result<Rated<'_>> {
        let answer = self.solver.solve(puzzle, detail)?;
        Ok(Rated::new(self.model, &puzzle.hand, puzzle.target, answer))
    }

    /// Lists every solution, with the features of each in the same order.
    pub fn features(&mut self, puzzle: &Puzzle) -> Result<(Rated<'_>, Vec<Amounts>)> {
        let (answer, features) = self.solver.measure(puzzle, &CountFeatures)?;
        Ok((Rated::new(self.model, &puzzle.hand, puzzle.target, answer), features))
    }

    /// The solutions of the last puzzle.
    pub(crate) fn into_answer(self) -> Answer {
        self.solver.into_answer()
    }
}

/// Rates a deck's puzzles, with tables that all hands, targets and threads share.
pub struct DeckRater(DeckSolver);

impl DeckRater {
    pub fn new(
        scope: &Scope<'_>,
        plan: DeckPlan,
        model: &Model,
        observer: &dyn Observer,
    ) -> Result<Self> {
        DeckSolver::new(scope, plan, model, observer).map(Self)
    }

    /// Each thread has a `worker` of its own, with the same rules and model.
    pub fn rate<'w>(
        &self,
        (deal, target): (&Deal, u32),
        detail: Detail,
        worker: &'w mut Rater<'_>,
    ) -> Rated<'w> {
        let answer = self.0.solve((deal, target), detail, &mut worker.solver);
        Rated::new(worker.model, &deal.hand, target, answer)
    }
}
