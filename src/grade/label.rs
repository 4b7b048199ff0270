//! Labels, such as "Answer:", which say that the answer comes next.

use super::lex::{Lexeme, Token};
use super::step::ends_sentence;

/// These name an answer only in passing, unless "final" comes first.
const PASSING: &[&str] = &["solution", "expression", "equation"];

#[derive(Clone, Copy)]
pub(super) struct Label {
    /// Where the text after it starts.
    pub(super) end: usize,
    pub(super) is_passing: bool,
}

/// The last label. Any but the plainest counts only if the rest of its sentence holds an answer. In
/// "now simplify the expression:" that must be a whole attempt, which `holds_answer` is told.
pub(super) fn last_label(
    tokens: &[Token<'_>],
    holds_answer: impl Fn(&[Token<'_>], bool) -> bool,
) -> Option<Label> {
    let kind = |at: usize| tokens.get(at).map_or(Lexeme::Newline, |token| token.kind);
    // The end of the text that a label looks at, so that no token is looked at twice.
    let mut limit = tokens.len();
    (0..tokens.len()).rev().find_map(|at| {
        let Lexeme::Word(word) = kind(at) else { return None };
        let is_answer = kind(at).is_word(&["answer", "ans"])
            || word.contains("答案")
            || (kind(at).is_word(&["final"]) && kind(at + 1) == Lexeme::Colon);
        if !is_answer && !kind(at).is_word(PASSING) {
            return None;
        }
        let follows = |words: &[&str], reach: usize| {
            (at.saturating_sub(reach)..at).any(|before| kind(before).is_word(words))
        };
        // "No solution: ..." is a claim, and "verify the answer: ..." comes after the answer.
        if follows(&["no", "verify", "verifying", "check", "checking"], 2) {
            return None;
        }
        let mark = (at + 1..at + 4).find(|&next| kind(next) != Lexeme::Pause)?;
        let heading = kind(mark) == Lexeme::Newline
            && mark < tokens.len()
            && tokens[..at]
                .iter()
                .rev()
                .take(4)
                .take_while(|token| token.kind != Lexeme::Newline)
                .all(|token| token.kind == Lexeme::Pause || token.kind.is_word(&["final"]));
        let is = kind(mark).is_word(&["is"]);
        let colon = kind(mark) == Lexeme::Colon || (is && kind(mark + 1) == Lexeme::Colon);
        let label = Label {
            end: mark + 1 + usize::from(is && colon),
            is_passing: !is_answer && !follows(&["final"], 1),
        };
        if is_answer && (colon || heading) {
            return Some(label);
        }
        let rest = tokens.get(label.end..std::mem::replace(&mut limit, at))?;
        let sentence = rest.split(ends_sentence).next()?;
        let in_prose = label.is_passing && matches!(kind(at.wrapping_sub(1)), Lexeme::Word(_));
        ((colon || (is && !label.is_passing)) && holds_answer(sentence, in_prose)).then_some(label)
    })
}
