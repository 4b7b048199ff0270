//! Whether a step only works out an attempt that came before it.
//!
//! Each part of the attempt has a value and a set of the attempt's numbers, and so has any choice of
//! the terms in one sum or product. A step works the attempt out if its own numbers are such parts,
//! which share no number and make up another. `(65 + 7) / 3`, `72 / 3` and `5 * 13` all work out
//! `(5 * 13 + 7) / 3`, and `8 * 3` does not. The target plays no part in this, and floats will do.

use itertools::iproduct;

use super::lex::{Lexeme, Token};
use super::parse::{Origin, parse};
use crate::game::{Expression, Node, Op, Unary};

/// Longer expressions are not compared, and a sum or a product has no more choices of terms than this.
const MOST_NUMBERS: usize = u64::BITS as usize;
const MOST_CHOICES: usize = 128;
/// The relative error of a value that was written exactly.
const EXACT: f64 = 1e-9;

/// A bit for each of the attempt's numbers that it holds, and its value.
type Piece = (u64, f64);

/// An attempt's parts. The last is all of it.
pub(super) struct Pieces(Vec<Piece>);

/// How much of an attempt a step works out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    Some,
    All,
}

fn apply(op: Op, a: f64, b: f64) -> f64 {
    match op {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::Divide => a / b,
        Op::Power => libm::pow(a, b),
    }
}

fn apply_unary(unary: Unary, a: f64) -> f64 {
    match unary {
        Unary::Negate => -a,
        Unary::Root => a.sqrt(),
        Unary::Factorial => libm::tgamma(a + 1.0),
    }
}

/// The parts that two operands make, with no number in both.
fn joined(op: Op, left: &[Piece], right: &[Piece]) -> impl Iterator<Item = Piece> {
    let pairs = iproduct!(left, right).filter(|(a, b)| a.0 & b.0 == 0);
    pairs.map(move |(a, b)| (a.0 | b.0, apply(op, a.1, b.1)))
}

impl Pieces {
    pub(super) fn of(attempt: &Expression) -> Option<Self> {
        if attempt.0.len() > 2 * MOST_NUMBERS || attempt.leaves().count() > MOST_NUMBERS {
            return None;
        }
        let (mut parts, mut bits): (Vec<Piece>, _) = (Vec::new(), (0..).map(|bit| 1 << bit));
        // An operand is its precedence, and its choices of terms. The last has them all.
        attempt.fold_some(|node: Node<(Option<u8>, Vec<Piece>)>| {
            let (level, choices) = match node {
                Node::Number(number) => (None, vec![(bits.next()?, number.to_f64())]),
                Node::Decimal(cards) => (None, vec![(bits.next()?, cards.value().to_f64())]),
                Node::Unary(unary, (_, mut choices)) => {
                    let (set, value) = choices.pop()?;
                    (None, vec![(set, apply_unary(unary, value))])
                }
                Node::Binary(left, op, right) => {
                    let level = Some(op.precedence()).filter(|_| op != Op::Power);
                    let [left, right] = [left, right].map(|(own, mut choices)| {
                        let is_run = own == level && choices.len() < MOST_CHOICES / 4;
                        choices.split_off(if is_run { 0 } else { choices.len() - 1 })
                    });
                    let none = [(0, if matches!(op, Op::Add | Op::Subtract) { 0.0 } else { 1.0 })];
                    let alone = left.iter().copied().chain(joined(op, &none, &right));
                    let alone = alone.filter(|_| level.is_some());
                    (level, alone.chain(joined(op, &left, &right)).collect())
                }
            };
            parts.extend(&choices);
            Some((level, choices))
        })?;
        Some(Self(parts))
    }

    /// The parts that a value may stand for, with their exact values. A sign or a division may have
    /// been moved, as where `a - b - c` is checked by `b + c`.
    fn like(&self, value: f64, slack: f64) -> impl Iterator<Item = Piece> {
        self.0.iter().filter_map(move |&(set, own)| {
            let is_near = |size: &f64| (size - value.abs()).abs() <= slack + EXACT * value.abs();
            Some((set, [own.abs(), 1.0 / own.abs()].into_iter().find(is_near)?.copysign(value)))
        })
    }

    /// How much a side of a step works out. Less than all is a check only if its `result` is true.
    pub(super) fn worked_by(&self, side: &[Token<'_>], result: Option<f64>) -> Option<Extent> {
        let is_decimal = |at: usize| matches!(side[at].kind, Lexeme::Decimal(..));
        let parsed = (side.len() <= 4 * MOST_NUMBERS)
            .then(|| parse(side, None, |at| is_decimal(at).then_some((Origin::Step(at), 1))))
            .filter(|parsed| parsed.fault.is_none())?;
        let mut unseen = parsed.items.len();
        // An operand is its parts, and its value if it is written as one number.
        let (parts, _) = Expression(parsed.items).fold_some(
            |node: Node<(Vec<Piece>, Option<f64>), Origin>| {
                unseen -= 1;
                Some(match node {
                    Node::Number(origin) => {
                        let (value, slack) = match origin {
                            Origin::Card(number) => (number.to_f64(), 0.0),
                            Origin::Step(at) => side[at].kind.rounded()?,
                        };
                        (self.like(value, slack).take(MOST_CHOICES).collect(), Some(value))
                    }
                    Node::Decimal(_) => return None,
                    Node::Unary(unary, (parts, _)) => {
                        let parts = parts.into_iter();
                        (parts.map(|(set, value)| (set, apply_unary(unary, value))).collect(), None)
                    }
                    Node::Binary(left, op, right) => {
                        let fraction =
                            left.1.zip(right.1).filter(|_| op == Op::Divide && unseen > 0);
                        let as_number =
                            fraction.into_iter().flat_map(|(a, b)| self.like(a / b, 0.0));
                        let parts = as_number.chain(joined(op, &left.0, &right.0));
                        (parts.take(MOST_CHOICES).collect(), None)
                    }
                })
            },
        )?;
        let is_part = |&(set, value): &Piece| self.like(value, 0.0).any(|(own, _)| own == set);
        let worked = parts.into_iter().filter(is_part);
        let extent = |(set, value): Piece| match set == self.0.last()?.0 {
            true => Some(Extent::All),
            false => {
                result.is_none_or(|it| (it - value).abs() <= EXACT * it).then_some(Extent::Some)
            }
        };
        worked.filter_map(extent).max()
    }
}
