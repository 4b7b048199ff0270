//! The kinds of step that a set's filters leave out, and that none of its rows may show.

use super::request::Request;
use crate::game::{AnyPuzzle, Expression, Extra, Moves, Node, Op, Play, Steps, Value, Working};
use crate::rating::{Tag, Tags};

#[derive(Clone, Copy)]
pub(super) struct HeldOut {
    tags: Tags,
    /// No result may be further from 0.
    largest: Option<Value>,
    /// The set's rules.
    pub(super) rules: Moves,
}

impl HeldOut {
    pub(super) fn new(request: &Request) -> Self {
        let is_a_step = |tag: &Tag| !matches!(tag, Tag::Unique | Tag::Additive);
        let tags = request.job.without_tags.iter().copied().filter(is_a_step).collect();
        let largest = request.job.largest_step.map(|most| Value::whole(most.into()));
        Self { tags, largest, rules: request.rules.moves }
    }

    pub(super) fn is_empty(self) -> bool {
        self.tags.is_empty() && !self.limits_size()
    }

    pub(super) fn limits_size(self) -> bool {
        self.largest.is_some()
    }

    pub(super) fn has(self, tag: Tag) -> bool {
        self.tags.contains(tag)
    }

    /// The set's rules, less all that can be forbidden by a rule.
    pub(super) fn narrowed(self) -> Moves {
        let extras = self.rules.extras().filter(|&extra| !self.has(Tag::of(extra)));
        let mut moves = self.rules.with_only(extras);
        moves.ops.divide &= !self.has(Tag::Division);
        if self.has(Tag::Fraction) && moves.steps != Steps::Whole {
            moves.steps = if self.rules.is_plain() { Steps::Whole } else { Steps::Integer };
        }
        moves
    }

    fn is_kind_of(self, play: Play) -> bool {
        let tag = match play {
            Play::Point(it) if it.digits().len() > 1 && self.has(Tag::Join) => return true,
            Play::Point(_) => Some(Tag::Decimal),
            Play::Join(_) => Some(Tag::Join),
            Play::Step(Working::Binary(_, Op::Divide, ..)) => Some(Tag::Division),
            Play::Step(Working::Binary(_, Op::Power, ..)) => Some(Tag::Power),
            Play::Step(Working::Binary(..)) => None,
            Play::Step(Working::Unary(unary, ..)) => Some(Tag::of(Extra::Unary(unary))),
        };
        tag.is_some_and(|tag| self.has(tag))
            || (self.has(Tag::Fraction) && play.result().integer().is_none())
            || self.largest.is_some_and(|most| play.result().abs() > most)
    }

    /// Whether one step shows any of it, if the step before gave the `last` result.
    pub(super) fn shows_in_step(self, play: Play, last: Option<Value>, target: u32) -> bool {
        let branches = |last: Value| matches!(play, Play::Step(Working::Binary(a, _, b, _)) if a != last && b != last);
        self.is_kind_of(play)
            || (self.has(Tag::Branching) && last.is_some_and(branches))
            || (self.has(Tag::Large) && is_large(play.result(), target))
    }

    /// Whether a solution of this puzzle shows any of it.
    pub(super) fn shows_in(self, solution: &Expression<Value>, puzzle: &AnyPuzzle) -> bool {
        let path = puzzle.position().under(self.rules).path(solution, self.rules);
        path.iter().any(|&(play, _)| self.is_kind_of(play))
            || (self.has(Tag::Branching) && solution.branches())
            || (self.has(Tag::Large) && has_large_part(solution, puzzle.target()))
    }
}

fn is_large(value: Value, target: u32) -> bool {
    value > Value::whole(2 * i128::from(target))
}

/// Whether a sum has a large product among its terms, or a product a large sum.
fn has_large_part(solution: &Expression<Value>, target: u32) -> bool {
    // An operand is its value, and the operator that built it. One on a single value counts as a power.
    let small = solution.fold_some(|node: Node<(Value, Option<Op>)>| match node {
        Node::Number(number) => Some((number, None)),
        Node::Decimal(decimal) => Some((decimal.value(), None)),
        Node::Unary(unary, (value, by)) => {
            let result = unary.apply(value).expect("it is a solution");
            let is_small = by.is_none() || !is_large(value, target);
            is_small.then_some((result, Some(Op::Power)))
        }
        Node::Binary(a, op, b) => {
            let is_small = |(value, by): (Value, Option<Op>)| {
                by.is_none_or(|by| by.precedence() == op.precedence() && by != Op::Power)
                    || !is_large(value, target)
            };
            let value = op.apply(a.0, b.0).expect("it is a solution");
            (is_small(a) && is_small(b)).then_some((value, Some(op)))
        }
    });
    small.is_none()
}
