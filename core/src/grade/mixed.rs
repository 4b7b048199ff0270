//! Mixed numbers, which are told from two numbers in a row by first being the result of a step.

use rustc_hash::FxHashSet;

use super::lex::{Lexeme, Token};
use crate::game::Op;

/// Writes a result like `= 4 4/5` as `24/5`, and likewise where the next steps use it.
pub(super) fn without_mixed_numbers(mut tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let (mut results, mut kept): (FxHashSet<[u128; 3]>, usize) = Default::default();
    let mut at: usize = 0;
    while at < tokens.len() {
        if let [
            Token { kind: Lexeme::Number(whole), .. },
            Token { kind: Lexeme::Number(top), .. },
            Token { kind: Lexeme::Op(Op::Divide), spaced: false, .. },
            Token { kind: Lexeme::Number(bottom), spaced: false, .. },
            ref rest @ ..,
        ] = tokens[at..]
            && top < bottom
        {
            let goes_on = rest.first().is_some_and(|next| {
                matches!(next.kind, Lexeme::Op(_) | Lexeme::Star | Lexeme::Equals)
            });
            if kept > 0 && tokens[kept - 1].kind == Lexeme::Equals && !goes_on {
                results.insert([whole, top, bottom]);
            }
            if results.contains(&[whole, top, bottom]) {
                let kind = Lexeme::Number(whole.saturating_mul(bottom).saturating_add(top));
                tokens[at + 1] = Token { kind, ..tokens[at] };
                at += 1;
            }
        }
        tokens[kept] = tokens[at];
        (kept, at) = (kept + 1, at + 1);
    }
    tokens.truncate(kept);
    tokens
}
