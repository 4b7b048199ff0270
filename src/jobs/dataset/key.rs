//! The solution that a row prints. It is the easiest, unless that shows a step which the set holds out.

use itertools::Itertools;

use super::held_out::HeldOut;
use super::request::Request;
use crate::answer::{Answered, Answerer};
use crate::engine::forms::Detail;
use crate::engine::routes::{Routes, Toll};
use crate::engine::{Budget, chain};
use crate::error::Result;
use crate::game::{AnyPuzzle, Expression, Moves, Ops, Play, Position, Steps, Value, worked_steps};
use crate::jobs::overlap::solution_cards;
use crate::rating::{Milli, Tag};
use crate::request::Layout;

/// One thread's solvers for a set.
pub(super) struct Solvers<'a> {
    pub(super) answerer: Answerer<'a>,
    pub(super) keys: Keys<'a>,
}

/// Its engines follow the set's rules, less what is held out.
pub(super) struct Keys<'a> {
    pub(super) held_out: HeldOut,
    /// Whether splits are parted by their solutions' cards. Under house rules those are the cards of the
    /// plainest solution, since a rebuild command may name no model, and must give the same splits.
    parts_by_cards: bool,
    /// Whether rows are positions along a solution. For the same reason, that is then the plainest itself.
    follows_plainest: bool,
    /// Whether rows have a shortest solution too.
    has_par: bool,
    answerer: Answerer<'a>,
}

impl<'a> Keys<'a> {
    pub(super) fn new(request: &'a Request, budget: Budget) -> Self {
        let held_out = HeldOut::new(request);
        let answerer = Answerer::new(held_out.narrowed(), &request.model, (budget, &()));
        let parts_by_cards = request.rules.moves.any_cards() && request.job.splits.0.len() > 1;
        Self {
            held_out,
            parts_by_cards,
            follows_plainest: request.job.layout == Layout::Moves,
            has_par: request.job.fewest_cards.is_some(),
            answerer,
        }
    }

    /// Whether a solvable puzzle has a solution to print. One that needs no division and no branch may
    /// still need one of the two.
    pub(super) fn has_one(&mut self, puzzle: &AnyPuzzle, answered: Answered<'_>) -> Result<bool> {
        if self.held_out.is_empty() {
            return Ok(true);
        }
        let [key, shortest] = self.printed(puzzle, answered)?;
        Ok(key.is_some() && (shortest.is_some() || !self.has_par))
    }

    /// A row's solution, and its shortest if rows have one. Each is nothing if none may be printed.
    pub(super) fn printed(
        &mut self,
        puzzle: &AnyPuzzle,
        answered: Answered<'_>,
    ) -> Result<[Option<Expression<Value>>; 2]> {
        let key = self.printable(puzzle, answered.solution(0))?;
        let shortest = match key.as_ref().zip(answered.fewest_cards()).filter(|_| self.has_par) {
            Some((key, par)) => self.shortest(puzzle, key, par)?,
            None => None,
        };
        Ok([key, shortest])
    }

    /// The `key`, if it has only `par` cards, or else the easiest solution that has.
    fn shortest(
        &mut self,
        puzzle: &AnyPuzzle,
        key: &Expression<Value>,
        par: usize,
    ) -> Result<Option<Expression<Value>>> {
        let (rules, moves, target) =
            (self.held_out.rules, self.held_out.narrowed(), puzzle.target());
        let hands = puzzle.cards().into_iter().combinations(par).unique();
        let hands = hands.map(|cards| Position::from(&cards[..])).collect_vec();
        if hands.iter().any(|hand| worked_steps(key, (hand, target), rules).is_some()) {
            return Ok(Some(key.clone()));
        }
        let mut found: Vec<(Option<Milli>, Expression<Value>)> = Vec::new();
        for hand in hands {
            // Rating every such hand under house rules could take many seconds.
            let part = AnyPuzzle::of_position(hand, target, moves)?;
            let part = if part.plain().is_some() { part } else { part.unrated(moves) };
            let answered = self.answerer.answer(&part)?;
            let (difficulty, easiest) = (answered.difficulty(), answered.solution(0));
            found.extend(self.printable(&part, easiest)?.map(|key| (difficulty, key)));
        }
        Ok(found.into_iter().min_by_key(|&(difficulty, _)| difficulty).map(|(_, key)| key))
    }

    fn printable(
        &mut self,
        puzzle: &AnyPuzzle,
        easiest: Option<Expression<Value>>,
    ) -> Result<Option<Expression<Value>>> {
        let (held_out, may_search) = (self.held_out, easiest.is_some());
        let listed = self.listed_key(puzzle, easiest)?;
        if listed.is_some() || !may_search || !held_out.limits_size() {
            return Ok(listed);
        }
        // Another order of the same steps may keep them small, as `12 - 9 + 13` does for `13 + 12 - 9`.
        let (moves, target) = (held_out.narrowed(), puzzle.target());
        let toll =
            |play: Play, last: Option<Value>| match held_out.shows_in_step(play, last, target) {
                true => Toll::Barred,
                false => Toll::Free,
            };
        let routes = Routes::new(
            (puzzle.position().under(moves), target, moves),
            (toll, held_out.has(Tag::Branching)),
            (self.answerer.decider.general(), &()),
        )?;
        Ok(routes.solution().filter(|key| !held_out.shows_in(key, puzzle)))
    }

    /// Among the distinct solutions, as each is printed.
    fn listed_key(
        &mut self,
        puzzle: &AnyPuzzle,
        easiest: Option<Expression<Value>>,
    ) -> Result<Option<Expression<Value>>> {
        let held_out = self.held_out;
        if puzzle.plain().is_none() {
            return self.general_key(puzzle, easiest);
        }
        let may_print = |key: &Expression<Value>| !held_out.shows_in(key, puzzle);
        if held_out.is_empty() || easiest.as_ref().is_none_or(may_print) {
            return Ok(easiest);
        }
        let (moves, target) = (held_out.narrowed(), puzzle.target());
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

    /// The same for the general engine's puzzles.
    fn general_key(
        &mut self,
        puzzle: &AnyPuzzle,
        easiest: Option<Expression<Value>>,
    ) -> Result<Option<Expression<Value>>> {
        let (held_out, hand, target) = (self.held_out, puzzle.position(), puzzle.target());
        // Without powers and factorials there is no bound, but the set's own rules still have it.
        let may_print = |key: &Expression<Value>| {
            held_out.is_empty()
                || (!held_out.shows_in(key, puzzle)
                    && worked_steps(key, (&hand, target), held_out.rules).is_some())
        };
        let parts_by_cards = self.parts_by_cards && puzzle.is_rated();
        let is_plainest = self.follows_plainest && puzzle.is_rated();
        if easiest.is_none()
            || (easiest.as_ref().is_some_and(may_print) && !parts_by_cards && !is_plainest)
        {
            return Ok(easiest);
        }
        let moves = held_out.narrowed();
        let plainest = self.answerer.decider.general().solve(&hand.clone().under(moves), target)?;
        let plainest = plainest.map(|found| found.solution).filter(may_print);
        if !puzzle.is_rated() || (is_plainest && plainest.is_some()) {
            return Ok(plainest);
        }
        let cards =
            |key: &Expression<Value>| solution_cards(key.wholes().flatten(), held_out.rules);
        let wanted = plainest.as_ref().filter(|_| parts_by_cards).map(cards);
        let narrowed = AnyPuzzle::of_cards(&puzzle.cards(), target, moves)?;
        let mut all = self.answerer.answer_in(&narrowed, Detail::All)?.0.solutions();
        Ok(all
            .find(|key| wanted.as_ref().is_none_or(|it| *it == cards(key)) && may_print(key))
            .or(plainest))
    }
}

/// These cards as one chain, with the plainest steps that will do.
fn as_chain(cards: &[Value], target: u32, widest: Moves) -> Option<Expression<Value>> {
    let whole = Moves { steps: Steps::Whole, ..widest };
    let undivided = Moves { ops: Ops { divide: false, ..whole.ops }, ..whole };
    let all = [undivided, whole].into_iter().chain(widest.ops.divide.then_some(widest));
    all.dedup().find_map(|moves| chain(cards, target, moves))
}
