//! The pieces that a reply's tokens fall into: steps of arithmetic, and sentences.

use std::ops::Range;

use super::lex::{Lexeme, Token};
use super::tidy::EXCLAMATION;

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
