//! Whether a step only works out an expression that came before it.
//!
//! It does if it is that expression with some parts replaced by their values, or if it is such a
//! part with its true result. `(65 + 7) / 3`, `72 / 3` and `5 * 13 = 65` all work out
//! `(5 * 13 + 7) / 3`. `8 * 3` does not. This only chooses what to grade, so floats will do.

use super::lex::{Lexeme, Token};
use super::parse::{Origin, parse};
use super::step::Step;
use crate::game::{Expression, Item, Op};

/// Longer expressions are not compared, since that takes more than linear time.
const MOST_ITEMS: usize = 256;
/// The relative error of a value that was written exactly.
const EXACT: f64 = 1e-9;

#[derive(Clone, Copy)]
struct Part {
    value: f64,
    /// How far the value may be from the one that it was rounded from.
    slack: f64,
    /// Whether it is written as one number, such as `6`, `-6` or `1/3`.
    is_number: bool,
    operation: Option<(Op, usize, usize)>,
}

/// An expression's parts, each after its operands.
pub(super) struct Parts(Vec<Part>);

impl Parts {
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
        let (mut parts, mut stack): (Vec<Part>, Vec<usize>) = (Vec::new(), Vec::new());
        for item in items {
            let part = match item {
                Item::Number(number) => {
                    let (value, slack) = read(number);
                    Part { value, slack, is_number: true, operation: None }
                }
                Item::Negate => {
                    let part = parts[stack.pop()?];
                    Part { value: -part.value, operation: None, ..part }
                }
                &Item::Apply(op) => {
                    let (right, left) = (stack.pop()?, stack.pop()?);
                    let (a, b) = (parts[left], parts[right]);
                    let value = match op {
                        Op::Add => a.value + b.value,
                        Op::Subtract => a.value - b.value,
                        Op::Multiply => a.value * b.value,
                        Op::Divide => a.value / b.value,
                    };
                    let is_number = op == Op::Divide && a.operation.or(b.operation).is_none();
                    Part { value, slack: 0.0, is_number, operation: Some((op, left, right)) }
                }
            };
            stack.push(parts.len());
            parts.push(part);
        }
        Some(Self(parts))
    }

    pub(super) fn is_simplified_by(&self, step: &Step<'_, '_>) -> bool {
        Self::of_side(step.expression)
            .is_some_and(|it| it.has_operation_of(it.top(), self, self.top()))
    }

    pub(super) fn is_worked_by(&self, step: &Step<'_, '_>) -> bool {
        let Some(written) = Self::of_side(step.expression) else { return false };
        let last_side = step.equation.rsplit(|token| token.kind == Lexeme::Equals).next();
        let result =
            last_side.filter(|side| !std::ptr::eq(*side, step.expression)).and_then(Self::of_side);
        let is_true =
            |part: usize| result.as_ref().is_some_and(|it| it.stands_for(it.top(), self, part));
        (0..=self.top()).any(|part| {
            written.has_operation_of(written.top(), self, part)
                && (part == self.top() || is_true(part))
        })
    }

    fn top(&self) -> usize {
        self.0.len() - 1
    }

    fn has_operation_of(&self, at: usize, whole: &Self, part: usize) -> bool {
        let Some(((op, a, b), (other, c, d))) = self.0[at].operation.zip(whole.0[part].operation)
        else {
            return false;
        };
        let fit = |c: usize, d: usize| self.stands_for(a, whole, c) && self.stands_for(b, whole, d);
        op == other && (fit(c, d) || (matches!(op, Op::Add | Op::Multiply) && fit(d, c)))
    }

    fn stands_for(&self, at: usize, whole: &Self, part: usize) -> bool {
        let (Part { value, slack, is_number, .. }, exact) = (self.0[at], whole.0[part].value);
        (is_number && (value - exact).abs() <= slack + EXACT * value.abs())
            || self.has_operation_of(at, whole, part)
    }
}
