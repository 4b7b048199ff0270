//! What one thread keeps from row to row, where each row may have rules of its own.

use rustc_hash::FxHashMap;

use crate::answer::Answerer;
use crate::game::{MAX_CARDS, Moves};
use crate::observer::Observer;
use crate::rating::Thresholds;
use crate::solver::Solver;

/// The most rule sets whose tables are kept.
const MOST_RULES: usize = 4;

#[derive(Default)]
pub(crate) struct Answerers<'a> {
    by_rules: FxHashMap<Moves, Answerer<'a>>,
    /// By the size of a hand: any thresholds that the last such row gave, and those that it got.
    pub(super) scales: [Option<(Option<Thresholds>, Thresholds)>; MAX_CARDS + 1],
}

impl<'a> Answerers<'a> {
    pub(crate) fn under(
        &mut self,
        moves: Moves,
        solver: &'a Solver,
        observer: &'a dyn Observer,
    ) -> &mut Answerer<'a> {
        if self.by_rules.len() == MOST_RULES && !self.by_rules.contains_key(&moves) {
            self.by_rules.clear();
        }
        let new = || Answerer::new(moves, &solver.model, (solver.budget, observer));
        self.by_rules.entry(moves).or_insert_with(new)
    }
}
