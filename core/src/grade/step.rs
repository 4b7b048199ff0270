//! The pieces that a reply's tokens fall into: steps of arithmetic, sentences and clauses.

use std::ops::Range;

use itertools::Itertools;

use super::held::{fractions_in, numerals};
use super::lex::{Lexeme, Token};
use super::words::{self, Sense};
use crate::game::{Number, Op};

/// An expression, and the other sides of its equation.
#[derive(Clone)]
pub(super) struct Step<'t, 'a> {
    pub(super) expression: &'t [Token<'a>],
    pub(super) equation: &'t [Token<'a>],
    pub(super) place: Range<usize>,
    /// How many fractions of the position its expression spells.
    fractions: usize,
}

pub(super) fn ends_sentence(token: &Token<'_>) -> bool {
    matches!(token.kind, Lexeme::Stop | Lexeme::Newline)
}

/// Whether a token parts two clauses. A comma in a list of numbers does not.
pub(super) fn ends_clause(tokens: &[Token<'_>], at: usize) -> bool {
    let is_number = |at: usize| tokens.get(at).is_some_and(|token| token.kind.is_number());
    let in_list = || {
        let and = tokens.get(at + 1).is_some_and(|token| token.kind.is_word(&["and"]));
        is_number(at.wrapping_sub(1)) && is_number(at + 1 + usize::from(and))
    };
    match tokens[at].kind {
        Lexeme::Pause => !in_list(),
        Lexeme::Colon | Lexeme::Stop | Lexeme::Newline => true,
        _ => tokens[at].sense.has(words::CONJOINS),
    }
}

pub(super) fn clauses<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let (ends, mut start) = ((0..tokens.len()).filter(|&at| ends_clause(tokens, at)), 0);
    ends.chain([tokens.len()]).map(move |end| &tokens[std::mem::replace(&mut start, end + 1)..end])
}

/// The places of the sentences in a part of some tokens.
pub(super) fn sentences(
    tokens: &[Token<'_>],
    part: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = part.start;
    tokens[part].split_inclusive(ends_sentence).map(move |sentence| {
        end += sentence.len();
        end - sentence.len()..end
    })
}

pub(super) fn has(tokens: &[Token<'_>], any: Sense) -> bool {
    tokens.iter().any(|token| token.sense.has(any))
}

/// A result as it was written: its sign, and its top and bottom. A decimal has its bits on top.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Written(bool, u128, pub(super) Option<u128>);

impl Written {
    pub(super) fn value(self) -> f64 {
        let size = match self.2 {
            Some(0) => f64::from_bits(self.1 as u64),
            bottom => self.1 as f64 / bottom.unwrap_or(1) as f64,
        };
        if self.0 { -size } else { size }
    }
}

/// The number that starts these tokens, with its length. Longer readings come first.
pub(super) fn readings(tokens: &[Token<'_>]) -> impl Iterator<Item = (Written, usize)> {
    let kind = |at: usize| tokens.get(at).map(|token| token.kind);
    let negative = kind(0) == Some(Lexeme::Op(Op::Subtract));
    let at = usize::from(negative);
    let ratio = match (kind(at), kind(at + 1), kind(at + 2)) {
        (
            Some(Lexeme::Number(top)),
            Some(Lexeme::Op(Op::Divide)),
            Some(Lexeme::Number(bottom @ 1..)),
        ) => Some((Written(negative, top, Some(bottom)), at + 3)),
        _ => None,
    };
    let single = match kind(at) {
        Some(Lexeme::Number(number)) => Some(Written(negative, number, None)),
        Some(Lexeme::Decimal(value, _, Some(cards))) if value.fract() == 0.0 && !cards.recurs() => {
            Some(Written(negative, value as u128, None))
        }
        Some(Lexeme::Decimal(value, ..)) => {
            Some(Written(negative, value.to_bits().into(), Some(0)))
        }
        _ => None,
    };
    ratio.into_iter().chain(single.map(|single| (single, at + 1)))
}

/// What a step says of its own result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Says {
    Nothing,
    Target,
    Other,
}

impl<'t, 'a> Step<'t, 'a> {
    pub(super) fn other_sides(&self) -> impl DoubleEndedIterator<Item = &'t [Token<'a>]> {
        let sides = self.equation.split(|token| matches!(token.kind, Lexeme::Equals));
        sides.filter(|side| !std::ptr::eq(*side, self.expression))
    }

    /// The other sides that are each one number.
    pub(super) fn results(&self) -> impl DoubleEndedIterator<Item = Written> {
        self.other_sides().filter_map(|mut side| {
            while let [open, inside @ .., close] = side
                && matches!((open.kind, close.kind), (Lexeme::Open(_), Lexeme::Close(_)))
            {
                side = inside;
            }
            readings(side).find(|&(_, len)| len == side.len()).map(|(written, _)| written)
        })
    }

    pub(super) fn says(&self, target: u32) -> Says {
        let last = self.results().next_back();
        last.map_or(Says::Nothing, |it| {
            if it.value() == f64::from(target) { Says::Target } else { Says::Other }
        })
    }

    /// How many numbers its expression holds.
    pub(super) fn size(&self) -> usize {
        size(self.expression) - self.fractions
    }
}

fn size(side: &[Token<'_>]) -> usize {
    side.iter().filter(|token| token.kind.is_number()).count()
}

/// Each unbroken run of arithmetic.
pub(super) fn equations<'t, 'a>(
    tokens: &'t [Token<'a>],
    cards: &[Number],
) -> impl Iterator<Item = Step<'t, 'a>> {
    let mut end: usize = 0;
    tokens.chunk_by(|a, b| a.kind.is_math() == b.kind.is_math()).filter_map(move |equation| {
        end += equation.len();
        let expression = equation[0].kind.is_math().then(|| side_to_grade(equation, cards))?;
        let (place, fractions) = (end - equation.len()..end, fractions_in(expression, cards));
        Some(Step { expression, equation, place, fractions })
    })
}

/// The first side that does something, unless a later one spells it out in the cards, as in
/// `24 = 4 * 6 = (8 - 4) * (7 - 1)`.
fn side_to_grade<'t, 'a>(equation: &'t [Token<'a>], cards: &[Number]) -> &'t [Token<'a>] {
    let sides = || equation.split(|token| matches!(token.kind, Lexeme::Equals));
    let mut expressions = sides().filter(|side| is_expression(side));
    let Some(first) = expressions.next() else {
        return sides().rev().max_by_key(|side| size(side)).unwrap_or(equation);
    };
    let is_hand = |side: &&[Token<'_>]| {
        let numbers = side.iter().filter_map(|token| match token.kind {
            Lexeme::Number(number) => Some(number),
            _ => None,
        });
        size(side) == numerals(cards).count()
            && numbers.sorted_unstable().eq(numerals(cards).sorted_unstable())
    };
    let spelled_out = expressions.find(is_hand);
    spelled_out
        .filter(|_| size(first) <= numerals(cards).count() && !is_hand(&first))
        .unwrap_or(first)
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
