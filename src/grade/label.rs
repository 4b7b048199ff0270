//! Labels, such as "Answer:", which say that the answer comes next.

use super::claim::claim_in;
use super::lex::{Lexeme, Token};
use super::step::{ends_sentence, equations, is_expression};

/// Where the text after the last "Answer:"-like label starts.
pub(super) fn last_label(tokens: &[Token<'_>]) -> Option<usize> {
    let kind = |at: usize| tokens.get(at).map_or(Lexeme::Newline, |token| token.kind);
    // The end of the text that a weak label looks at, so that no token is looked at twice.
    let mut limit = tokens.len();
    (0..tokens.len()).rev().find_map(|at| {
        let Lexeme::Word(word) = kind(at) else { return None };
        let strong = kind(at).is_word(&["answer", "ans"]) || word.contains("答案");
        if !strong && !kind(at).is_word(&["solution", "expression", "equation"]) {
            return None;
        }
        // "No solution: ..." is a claim, and "verify the answer: ..." comes after the answer.
        if (at.saturating_sub(2)..at)
            .any(|before| kind(before).is_word(&["no", "verify", "verifying", "check", "checking"]))
        {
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
        let start = mark + 1 + usize::from(is && colon);
        if strong && (colon || heading) {
            return Some(start);
        }
        // Any other label counts only if its own sentence holds an answer.
        let sentence =
            tokens.get(start..std::mem::replace(&mut limit, at))?.split(ends_sentence).next()?;
        let answers = || {
            equations(sentence, &[]).any(|step| is_expression(step.expression))
                || claim_in(sentence).is_some()
        };
        ((colon || (is && strong)) && answers()).then_some(start)
    })
}
