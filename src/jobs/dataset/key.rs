//! The solution that a row prints. It is the easiest, unless that shows a step which the set holds out.

use itertools::Itertools;

use super::request::Request;
use crate::engine::chain;
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::game::{AnyPuzzle, Expression, Moves, Ops, Solution, Steps, Value};
use crate::jobs::answer::{Answered, Answerer};
use crate::rating::{Rater, Tag};

/// One thread's solvers for a set.
pub(super) struct Solvers<'a> {
    pub(super) answerer: Answerer<'a>,
    pub(super) keys: Keys<'a>,
}

pub(super) struct Keys<'a> {
    /// The set's rules, less what a printed solution may not do.
    moves: Moves,
    may_branch: bool,
    may_have_fractions: bool,
    /// Nothing if the easiest solution will always do.
    rater: Option<Rater<'a>>,
}

impl<'a> Keys<'a> {
    pub(super) fn new(request: &'a Request) -> Self {
        let allows = |tag: Tag| !request.filters.without_tags.contains(&tag);
        let mut moves = request.rules.moves;
        moves.ops.divide &= allows(Tag::Division);
        let is_limited = !(allows(Tag::Division) && allows(Tag::Branching));
        Self {
            moves,
            may_branch: allows(Tag::Branching),
            may_have_fractions: allows(Tag::Fraction),
            rater: is_limited.then(|| Rater::new(moves, &request.model)),
        }
    }

    /// Whether a solvable puzzle has a solution to print. One that needs no division and no branch may
    /// still need one of the two.
    pub(super) fn has_one(&mut self, puzzle: &AnyPuzzle, answered: Answered<'_>) -> Result<bool> {
        Ok(self.rater.is_none() || self.by_the_tags(puzzle, answered)?.is_some())
    }

    /// Nothing if the puzzle is unsolvable.
    pub(super) fn key(
        &mut self,
        puzzle: &AnyPuzzle,
        answered: Answered<'_>,
    ) -> Result<Option<Expression<Value>>> {
        let key = self.by_the_tags(puzzle, answered)?;
        // The tag overlooks spare cards, and the order inside a sum or a product. A reader does not.
        let branching = key.as_ref().filter(|key| !self.may_branch && key.branches());
        Ok(branching.and_then(|key| self.as_chain(key, puzzle.target())).or(key))
    }

    fn by_the_tags(
        &mut self,
        puzzle: &AnyPuzzle,
        answered: Answered<'_>,
    ) -> Result<Option<Expression<Value>>> {
        let easiest = answered.solution(0);
        let (Some(rater), AnyPuzzle::Plain(puzzle), Some(own)) =
            (&mut self.rater, puzzle, &easiest)
        else {
            return Ok(easiest);
        };
        if (self.moves.ops.divide || !own.divides()) && (self.may_branch || !own.branches()) {
            return Ok(easiest);
        }
        let detail = if self.may_branch { Detail::Easiest } else { Detail::EasiestChain };
        Ok(rater.rate(puzzle, detail)?.answer.easiest().map(Solution::expression))
    }

    /// The same cards as one chain, with the plainest steps that will do.
    fn as_chain(&self, key: &Expression<Value>, target: u32) -> Option<Expression<Value>> {
        let whole = Moves { steps: Steps::Whole, ..self.moves };
        let undivided = Moves { ops: Ops { divide: false, ..whole.ops }, ..whole };
        let widest = (self.may_have_fractions && self.moves.ops.divide).then_some(self.moves);
        let cards = key.numbers().copied().collect_vec();
        [undivided, whole]
            .into_iter()
            .chain(widest)
            .dedup()
            .find_map(|moves| chain(&cards, target, moves))
    }
}
