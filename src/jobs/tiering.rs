//! The tiers of puzzles that come without one, and that may come many times.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::answer::Answerer;
use crate::game::{AnyPuzzle, Moves, Rules};
use crate::parallel::lock;
use crate::rating::Tier;
use crate::solver::Solver;

type Known = FxHashMap<(Vec<u32>, u32, Moves), Option<Tier>>;

/// Gives the tiers that an audit would.
pub(crate) struct Tiering {
    /// It has the rules under which relative tiers are placed.
    solver: Solver,
    known: Mutex<Known>,
}

impl Tiering {
    pub(crate) fn new(solver: &Solver, moves: Moves) -> Self {
        let solver = solver.under(Rules { moves, ..solver.rules.clone() });
        Self { solver, known: Mutex::default() }
    }

    /// Nothing for a puzzle that has no solution or no rating.
    pub(crate) fn tier(&self, cards: &[u32], target: u32, moves: Moves) -> Option<Tier> {
        let puzzle =
            AnyPuzzle::of_cards(cards, target, moves).ok().filter(|it| it.plain().is_some())?;
        let key = (cards.to_vec(), target, moves);
        if let Some(&tier) = lock(&self.known).get(&key) {
            return tier;
        }
        let solver = &self.solver;
        let mut answerer = Answerer::new(moves, &solver.model, (solver.budget, &()));
        let thresholds = solver.thresholds(cards.len(), &()).ok()?;
        let tier = answerer.answer(&puzzle).ok()?.labels(thresholds).and_then(|(tier, _)| tier);
        *lock(&self.known).entry(key).or_insert(tier)
    }
}
