//! The solution that a row prints. It is the easiest, unless that shows a step which the set holds out.

use itertools::Itertools;

use super::held_out::HeldOut;
use super::request::Request;
use crate::answer::{Answered, Answerer};
use crate::engine::forms::Detail;
use crate::engine::{Budget, chain};
use crate::error::Result;
use crate::game::{AnyPuzzle, Expression, Moves, Ops, Steps, Value, worked_steps};
use crate::rating::Tag;

/// One thread's solvers for a set.
pub(super) struct Solvers<'a> {
    pub(super) answerer: Answerer<'a>,
    pub(super) keys: Keys<'a>,
}

/// Its engines follow the set's rules, less what is held out.
pub(super) struct Keys<'a> {
    pub(super) held_out: HeldOut,
    answerer: Answerer<'a>,
}

impl<'a> Keys<'a> {
    pub(super) fn new(request: &'a Request, budget: Budget) -> Self {
        let held_out = HeldOut::new(request);
        let answerer = Answerer::new(held_out.narrowed(), &request.model, (budget, &()));
        Self { held_out, answerer }
    }

    /// Whether a solvable puzzle has a solution to print. One that needs no division and no branch may
    /// still need one of the two.
    pub(super) fn has_one(&mut self, puzzle: &AnyPuzzle, answered: Answered<'_>) -> Result<bool> {
        Ok(self.held_out.is_empty() || self.key(puzzle, answered)?.is_some())
    }

    /// Nothing if the puzzle has no solution that may be printed.
    pub(super) fn key(
        &mut self,
        puzzle: &AnyPuzzle,
        answered: Answered<'_>,
    ) -> Result<Option<Expression<Value>>> {
        let (held_out, easiest) = (self.held_out, answered.solution(0));
        let may_print = |key: &Expression<Value>| !held_out.shows_in(key, puzzle);
        if held_out.is_empty() || easiest.as_ref().is_none_or(may_print) {
            return Ok(easiest);
        }
        let (moves, target) = (held_out.narrowed(), puzzle.target());
        if puzzle.plain().is_none() {
            let hand = puzzle.position();
            let found =
                self.answerer.decider.general().solve(&hand.clone().under(moves), target)?;
            // Without powers and factorials there is no bound, but the set's own rules still have it.
            let is_legal = |key: &_| worked_steps(key, (&hand, target), held_out.rules).is_some();
            return Ok(found.map(|found| found.solution).filter(is_legal));
        }
        let may_branch = !held_out.has(Tag::Branching);
        // The tag overlooks spare cards, and the order inside a sum or a product. A reader does not.
        let mut chained: Vec<Vec<Value>> = Vec::new();
        let mut printable = |key: Expression<Value>| {
            if may_branch || !key.branches() {
                return Some(key).filter(may_print);
            }
            let cards = key.numbers().copied().sorted_unstable().collect_vec();
            let is_new = !chained.contains(&cards);
            chained.extend(is_new.then(|| cards.clone()));
            is_new.then(|| as_chain(&cards, target, moves)).flatten().filter(may_print)
        };
        for detail in [if may_branch { Detail::Easiest } else { Detail::EasiestChain }, Detail::All]
        {
            let (answered, _) = self.answerer.answer_in(puzzle, detail)?;
            if let Some(key) = answered.solutions().find_map(&mut printable) {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }
}

/// These cards as one chain, with the plainest steps that will do.
fn as_chain(cards: &[Value], target: u32, widest: Moves) -> Option<Expression<Value>> {
    let whole = Moves { steps: Steps::Whole, ..widest };
    let undivided = Moves { ops: Ops { divide: false, ..whole.ops }, ..whole };
    let all = [undivided, whole].into_iter().chain(widest.ops.divide.then_some(widest));
    all.dedup().find_map(|moves| chain(cards, target, moves))
}
