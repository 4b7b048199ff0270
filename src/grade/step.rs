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

impl Step<'_, '_> {
    /// How many numbers its expression holds.
    pub(super) fn size(&self) -> usize {
        size(self.expression)
    }
}

fn size(side: &[Token<'_>]) -> usize {
    side.iter().filter(|token| token.kind.is_number()).count()
}

/// Each unbroken run of arithmetic.
pub(super) fn equations<'t, 'a>(
    tokens: &'t [Token<'a>],
    cards: &[u32],
) -> impl Iterator<Item = Step<'t, 'a>> {
    let mut end: usize = 0;
    tokens.chunk_by(|a, b| a.kind.is_math() == b.kind.is_math()).filter_map(move |equation| {
        end += equation.len();
        let expression = equation[0].kind.is_math().then(|| side_to_grade(equation, cards))?;
        Some(Step { expression, equation, place: end - equation.len()..end })
    })
}

/// The first side that does something, unless a later one spells it out in the cards, as in
/// `24 = 4 * 6 = (8 - 4) * (7 - 1)`.
fn side_to_grade<'t, 'a>(equation: &'t [Token<'a>], cards: &[u32]) -> &'t [Token<'a>] {
    let sides = || equation.split(|token| token.kind == Lexeme::Equals);
    let mut expressions = sides().filter(|side| is_expression(side));
    let Some(first) = expressions.next() else {
        return sides().rev().max_by_key(|side| size(side)).unwrap_or(equation);
    };
    let is_hand = |side: &&[Token<'_>]| {
        let numbers = side.iter().filter_map(|token| match token.kind {
            Lexeme::Number(number) => Some(number),
            _ => None,
        });
        size(side) == cards.len()
            && numbers.sorted_unstable().eq(cards.iter().map(|&card| card.into()).sorted_unstable())
    };
    let spelled_out = expressions.find(is_hand);
    spelled_out.filter(|_| size(first) <= cards.len() && !is_hand(&first)).unwrap_or(first)
}

/// Whether this does something with numbers, unlike `24`, `-6`, `100%` or the list `6 10 20`.
pub(super) fn is_expression(side: &[Token<'_>]) -> bool {
    let numbers = size(side);
    let operates = |pair: &[Token<'_>]| match (pair[0].kind, pair[1].kind) {
        (Lexeme::Illegal(_), next) if next.starts_operand() => true,
        (_, Lexeme::Illegal("a factorial" | "a power") | Lexeme::Factorial)
        | (Lexeme::Prefix(_), _) => true,
        (previous, Lexeme::Op(op)) if previous.ends_operand() => numbers > 1 || op != Op::Subtract,
        (previous, Lexeme::Open(_) | Lexeme::Junk) => previous.ends_operand() && numbers > 1,
        (Lexeme::Close(_), next) => next.is_number() && numbers > 1,
        _ => false,
    };
    numbers > 0 && side.windows(2).any(operates)
}
