//! Whether a step only works out an expression that came before it.
//!
//! It does if it is that expression with some parts replaced by their values, or if it is such a
//! part with its true result. `(65 + 7) / 3`, `72 / 3` and `5 * 13 = 65` all work out
//! `(5 * 13 + 7) / 3`. `8 * 3` does not. This only chooses what to grade, so floats will do.

use itertools::Itertools;

use super::lex::{Lexeme, Token};
use super::parse::{Origin, parse};
use super::step::Step;
use crate::game::{Expression, Item, Op, Unary};

/// Longer expressions are not compared, since that takes more than linear time.
const MOST_ITEMS: usize = 64;
/// The most terms in one sum or product, every subset of which is tried.
const MOST_TERMS: usize = 8;
/// The relative error of a value that was written exactly.
const EXACT: f64 = 1e-9;

#[derive(Clone, Copy)]
pub(super) struct Subexpression {
    value: f64,
    /// How far the value may be from the one that it was rounded from.
    slack: f64,
    /// Whether it is written as one number, such as `6`, `-6` or `1/3`.
    is_number: bool,
    operation: Option<(Op, usize, usize)>,
}

impl Subexpression {
    /// Whether it is this value, written as one number.
    pub(super) fn is(&self, exact: f64) -> bool {
        self.is_number && (self.value - exact).abs() <= self.slack + EXACT * self.value.abs()
    }
}

/// An expression's parts, each after its operands.
pub(super) struct Subexpressions(Vec<Subexpression>);

impl Subexpressions {
    pub(super) fn of_expression(expression: &Expression<u128>) -> Option<Self> {
        Self::new(&expression.0, |&number| (number as f64, 0.0))
    }

    pub(super) fn of_side(side: &[Token<'_>]) -> Option<Self> {
        let kind = |at: usize| side[at].kind;
        // A rounded decimal passes for the result of a step, which is named by its token.
        let decimal = |at: usize| matches!(kind(at), Lexeme::Decimal(..)).then_some((at, 1));
        let parsed = Some(parse(side, None, decimal)).filter(|it| it.fault.is_none())?;
        Self::new(&parsed.items, |&origin| match origin {
            Origin::Card(number) => (number as f64, 0.0),
            Origin::Step(at) => match kind(at) {
                Lexeme::Decimal(value, places) => (value, 10_f64.powi(-i32::from(places))),
                _ => unreachable!("only decimals were named"),
            },
        })
    }

    fn new<N>(items: &[Item<N>], read: impl Fn(&N) -> (f64, f64)) -> Option<Self> {
        if items.len() > MOST_ITEMS {
            return None;
        }
        let (mut parts, mut stack): (Vec<Subexpression>, Vec<usize>) = (Vec::new(), Vec::new());
        for item in items {
            let part = match item {
                Item::Number(number) => {
                    let (value, slack) = read(number);
                    Subexpression { value, slack, is_number: true, operation: None }
                }
                Item::Unary(Unary::Negate) => {
                    let part = parts[stack.pop()?];
                    Subexpression { value: -part.value, operation: None, ..part }
                }
                &Item::Unary(unary) => {
                    let operand = parts[stack.pop()?].value;
                    let value = if unary == Unary::Root {
                        operand.sqrt()
                    } else {
                        libm::tgamma(operand + 1.0)
                    };
                    Subexpression { value, slack: 0.0, is_number: false, operation: None }
                }
                &Item::Apply(op) => {
                    let (right, left) = (stack.pop()?, stack.pop()?);
                    let (a, b) = (parts[left], parts[right]);
                    let value = match op {
                        Op::Add => a.value + b.value,
                        Op::Subtract => a.value - b.value,
                        Op::Multiply => a.value * b.value,
                        Op::Divide => a.value / b.value,
                        Op::Power => libm::pow(a.value, b.value),
                    };
                    let is_number = op == Op::Divide && a.operation.or(b.operation).is_none();
                    Subexpression {
                        value,
                        slack: 0.0,
                        is_number,
                        operation: Some((op, left, right)),
                    }
                }
            };
            stack.push(parts.len());
            parts.push(part);
        }
        Some(Self(parts))
    }

    /// Dropping a spare 1 works nothing out, so some number must be new.
    pub(super) fn is_simplified_by(&self, step: &Step<'_, '_>) -> bool {
        Self::of_side(step.expression).is_some_and(|it| {
            it.numbers().any(|new| !self.numbers().contains(&new))
                && it.has_operation_of(it.top(), self, self.top())
        })
    }

    pub(super) fn is_worked_by(&self, step: &Step<'_, '_>) -> bool {
        let Some(written) = Self::of_side(step.expression) else { return false };
        let result = written_result(step);
        let is_true = |part: usize| result.is_some_and(|result| result.is(self.0[part].value));
        (0..=self.top())
            .filter(|&part| part == self.top() || is_true(part))
            .any(|part| written.has_operation_of(written.top(), self, part))
    }

    /// Whether this step, which ends it, gives a result that is neither true nor the target. The
    /// reply then took it for a miss.
    pub(super) fn is_disowned_by(&self, step: &Step<'_, '_>, target: u32) -> bool {
        written_result(step)
            .is_some_and(|result| !result.is(target.into()) && !result.is(self.0[self.top()].value))
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.0
            .iter()
            .filter(|part| part.operation.is_none() && part.is_number)
            .map(|part| part.value)
    }

    fn top(&self) -> usize {
        self.0.len() - 1
    }

    /// The operands of a run of sums and differences, or of products and quotients, and whether each
    /// is subtracted or divides. With `whole_numbers`, a fraction is one operand.
    fn terms(&self, at: usize, whole_numbers: bool) -> Vec<(usize, bool)> {
        let level = |part: usize| self.0[part].operation.map(|(op, ..)| op.precedence());
        let (mut terms, mut pending) = (Vec::new(), vec![(at, false)]);
        while let Some((part, inverted)) = pending.pop() {
            let is_kept = part != at && whole_numbers && self.0[part].is_number;
            match self.0[part].operation.filter(|_| level(part) == level(at) && !is_kept) {
                Some((op, left, right)) => pending.extend([
                    (left, inverted),
                    (right, inverted != matches!(op, Op::Subtract | Op::Divide)),
                ]),
                None => terms.push((part, inverted)),
            }
        }
        terms
    }

    /// Whether the part's terms can be shared out among ours, so that each of ours stands for its share.
    fn has_operation_of(&self, at: usize, whole: &Self, part: usize) -> bool {
        let (ours, other) = (self.0[at], whole.0[part]);
        let is_extra = |part: Subexpression| {
            part.operation.map_or(!part.is_number, |(op, ..)| op == Op::Power)
        };
        if is_extra(ours) || is_extra(other) {
            // Powers, roots and factorials are only compared by their values.
            return is_extra(ours)
                && is_extra(other)
                && Subexpression { is_number: true, ..ours }.is(other.value);
        }
        let Some(((op, ..), (other, ..))) = ours.operation.zip(other.operation) else {
            return false;
        };
        let theirs = whole.terms(part, false);
        if op.precedence() != other.precedence() || theirs.len() > MOST_TERMS {
            return false;
        }
        let is_sum = matches!(op, Op::Add | Op::Subtract);
        // The value that a term would have, if it stood for this set of theirs.
        let value_of = |set: usize, is_inverted: bool| {
            let members = theirs.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1);
            let values = members
                .map(|(_, &(term, inverted))| (whole.0[term].value, inverted != is_inverted));
            match is_sum {
                true => values.map(|(value, inverted)| if inverted { -value } else { value }).sum(),
                false => values
                    .map(|(value, inverted)| if inverted { 1.0 / value } else { value })
                    .product(),
            }
        };
        let all: usize = (1 << theirs.len()) - 1;
        let mut taken: Vec<usize> = vec![0];
        for (term, inverted) in self.terms(at, true) {
            let fits = |&set: &usize| {
                let (only, sign) = theirs[set.trailing_zeros() as usize];
                self.0[term].is(value_of(set, inverted))
                    || (set.is_power_of_two()
                        && sign == inverted
                        && self.has_operation_of(term, whole, only))
            };
            let shares = (1..=all).filter(fits).collect_vec();
            let free = taken
                .iter()
                .cartesian_product(&shares)
                .filter(|&(taken, share)| taken & share == 0);
            taken = free.map(|(taken, share)| taken | share).sorted_unstable().dedup().collect();
        }
        taken.contains(&all)
    }
}

/// The number after a step's last `=`.
pub(super) fn written_result(step: &Step<'_, '_>) -> Option<Subexpression> {
    let last_side = step.equation.rsplit(|token| token.kind == Lexeme::Equals).next()?;
    let result =
        Subexpressions::of_side(last_side).filter(|_| !std::ptr::eq(last_side, step.expression))?;
    result.0.last().copied().filter(|part| part.is_number)
}
