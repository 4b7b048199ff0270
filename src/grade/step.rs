//! The pieces that a reply's tokens fall into: steps of arithmetic, and sentences.

use std::ops::Range;

use itertools::Itertools;

use super::lex::{Lexeme, Token};
use super::tidy::EXCLAMATION;
use crate::game::Op;

/// An expression, and the other sides of its equation.
#[derive(Clone)]
pub(super) struct Step<'t, 'a> {
    pub(super) expression: &'t [Token<'a>],
    pub(super) equation: &'t [Token<'a>],
    pub(super) place: Range<usize>,
}

pub(super) fn ends_sentence(token: &Token<'_>) -> bool {
    matches!(token.kind, Lexeme::Stop | Lexeme::Newline) || token.kind == EXCLAMATION
}

/// Each unbroken run of arithmetic. Its expression is the first of the sides that say the most.
pub(super) fn equations<'t, 'a>(
    tokens: &'t [Token<'a>],
    cards: &[u32],
) -> impl Iterator<Item = Step<'t, 'a>> {
    let mut end: usize = 0;
    tokens.chunk_by(|a, b| a.kind.is_math() == b.kind.is_math()).filter_map(move |equation| {
        end += equation.len();
        let sides = equation.rsplit(|token| token.kind == Lexeme::Equals);
        let expression = sides
            .max_by_key(|side| substance(side, cards))
            .filter(|_| equation[0].kind.is_math())?;
        Some(Step { expression, equation, place: end - equation.len()..end })
    })
}

/// Orders the sides of an equation. A fraction counts as one number, so that the right side of
/// `3 - 8/3 = 9/3 - 8/3` does not outweigh the left.
fn substance(side: &[Token<'_>], cards: &[u32]) -> (bool, bool, usize) {
    let numbers = || {
        side.iter().filter_map(|token| match token.kind {
            Lexeme::Number(number) => Some(number),
            _ => None,
        })
    };
    let count = side.iter().filter(|token| token.kind.is_number()).count();
    let is_hand = count == cards.len()
        && numbers().sorted_unstable().eq(cards.iter().map(|&card| card.into()).sorted_unstable());
    let is_fraction = |three: &&[Token<'_>]| {
        three[1].kind == Lexeme::Op(Op::Divide)
            && three[0].kind.is_number()
            && three[2].kind.is_number()
    };
    (is_expression(side), is_hand, count - side.windows(3).filter(is_fraction).count())
}

/// Whether this does something with numbers, unlike `24`, `-6`, `100%` or the list `6 10 20`.
pub(super) fn is_expression(side: &[Token<'_>]) -> bool {
    let numbers = side.iter().filter(|token| token.kind.is_number()).count();
    let operates = |pair: &[Token<'_>]| match (pair[0].kind, pair[1].kind) {
        (Lexeme::Illegal(_), next) if next.starts_operand() => true,
        (_, Lexeme::Illegal("a factorial" | "a power")) => true,
        (previous, Lexeme::Op(op)) if previous.ends_operand() => numbers > 1 || op != Op::Subtract,
        (previous, Lexeme::Open(_) | Lexeme::Junk) => previous.ends_operand() && numbers > 1,
        (Lexeme::Close(_), next) => next.is_number() && numbers > 1,
        _ => false,
    };
    numbers > 0 && side.windows(2).any(operates)
}
