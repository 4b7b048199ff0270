//! Labels, such as "Answer:", which say that the answer comes next.

use std::ops::Range;

use super::lex::{Lexeme, Token};
use super::step::{ends_clause, ends_sentence, has};
use super::words::{ASKS, HEDGES, NAMES};

/// How surely some words are a label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// "Answer:", whatever follows.
    Sure,
    /// "The answer is" and "Solution:", if arithmetic or a claim follows.
    Likely,
    /// "Now simplify the expression:", if a whole attempt follows.
    Passing,
}

/// The last label from a token on, with the sentence after it, which may stand on the next line.
/// `holds_answer` is asked about any but a sure one.
pub(super) fn last_label(
    tokens: &[Token<'_>],
    from: usize,
    holds_answer: impl Fn(Kind, Range<usize>) -> bool,
) -> Option<(Kind, Range<usize>)> {
    let kind = |at: usize| tokens.get(at).map_or(Lexeme::Newline, |token| token.kind);
    // The end of the text that a label looks at, so that no token is looked at twice.
    let mut limit = tokens.len();
    (from..tokens.len()).rev().filter(|&at| tokens[at].sense.has(NAMES)).find_map(|at| {
        let clause = (from..at).rev().take(4).take_while(|&before| !ends_clause(tokens, before));
        let before = &tokens[clause.last().unwrap_or(at)..at];
        let follows = |words: &[&str]| before.iter().rev().take(2).any(|it| it.kind.is_word(words));
        // "No solution: ..." is a claim, and "verify the answer: ..." comes after the answer.
        if follows(&["no", "verify", "verifying", "check", "checking"])
            || has(before, HEDGES | ASKS)
            || (kind(at).is_word(&["final"]) && kind(at + 1) != Lexeme::Colon)
        {
            return None;
        }
        let is_answer =
            !kind(at).is_word(&["solution", "expression", "equation"]) || follows(&["final"]);
        let modal = usize::from(kind(at + 1).is_word(&["should", "would", "must", "will"]));
        let mark = (at + 1 + modal..at + 4).find(|&next| kind(next) != Lexeme::Pause)?;
        let is = kind(mark).is_word(&["is", "be"]);
        let colon = kind(mark + usize::from(is)) == Lexeme::Colon;
        let is_heading = kind(mark) == Lexeme::Newline
            && before.iter().all(|token| token.kind.is_word(&["final"]));
        let label = match (is_answer, colon || is_heading) {
            (true, true) => Kind::Sure,
            (true, false) if is => Kind::Likely,
            (false, true) if colon && before.is_empty() => Kind::Likely,
            (false, true) if colon => Kind::Passing,
            _ => return None,
        };
        let limit =
            if label == Kind::Sure { tokens.len() } else { std::mem::replace(&mut limit, at) };
        let start = (mark + usize::from(is)..limit)
            .find(|&next| !ends_clause(tokens, next) || tokens[next].is_wordy());
        let start = start.or((label == Kind::Sure && colon).then_some(limit))?;
        let end =
            (start..limit).find(|&at| ends_sentence(&tokens[at])).map_or(limit, |end| end + 1);
        (label == Kind::Sure || holds_answer(label, start..end)).then_some((label, start..end))
    })
}
