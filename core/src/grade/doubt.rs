//! The words that cast doubt on an answer. They can only lower a reading, and never choose one.

use std::ops::Range;

use super::claim::affirms;
use super::lex::{Lexeme, Token};
use super::step::{clauses, ends_clause, has, sentences};
use super::words::{
    ALTERS, APPROVES, ASKS, DANGLES, FAILS, GREETS, HESITATES, NO, NOT, RETRACTS, SOFTENS, Sense,
};

/// The first sentence in a part that rejects an attempt.
pub(super) fn rejection(
    tokens: &[Token<'_>],
    part: Range<usize>,
    target: u32,
) -> Option<Range<usize>> {
    sentences(tokens, part).find(|sentence| {
        let sentence = &tokens[sentence.clone()];
        let is_question = sentence.last().is_some_and(|token| token.sense.has(ASKS));
        // Whether this clause asks or denies what comes next, as "if it is wrong" and "no mistake" do.
        let mut is_open = false;
        (0..sentence.len()).any(|at| {
            let (token, rest) = (sentence[at], &sentence[at + 1..]);
            let is_no =
                token.kind.is_word(&["no"]) && rest.first().is_none_or(|next| !next.is_wordy());
            let rejects = is_no
                || token.sense.has(RETRACTS | FAILS)
                || (token.sense.has(NOT) && denies(rest, target))
                || starts_retraction(&sentence[at..]);
            let was_open = is_open || (is_question && !is_no);
            is_open = !ends_clause(sentence, at) && (is_open || token.sense.has(ASKS | NO | NOT));
            rejects && !was_open
        })
    })
}

/// Whether what follows a "not" is that the attempt is right, as in "not quite 24" or "not work".
fn denies(rest: &[Token<'_>], target: u32) -> bool {
    let next = rest.iter().take(5).find(|token| !token.sense.has(SOFTENS));
    next.is_some_and(|it| it.sense.has(APPROVES) || it.kind == Lexeme::Number(target.into()))
}

fn starts_retraction(tokens: &[Token<'_>]) -> bool {
    const PHRASES: [(&[&str], &[&str]); 4] = [
        (&["give", "giving"], &["up"]),
        (&["take", "taking"], &["back"]),
        (&["start", "starting"], &["over", "again", "afresh"]),
        (&["never", "changed", "change"], &["mind"]),
    ];
    let follows = |ends: &[&str]| tokens[1..].iter().take(2).any(|token| token.kind.is_word(ends));
    PHRASES.iter().any(|(starts, ends)| tokens[0].kind.is_word(starts) && follows(ends))
}

/// Whether a sentence shows the search going on. One that takes leave of the user does not.
pub(super) fn searches(sentence: &[Token<'_>]) -> bool {
    has(sentence, HESITATES) && !has(sentence, GREETS)
}

/// The first sentence in a part that does so, or that goes back on a claim.
pub(super) fn hesitation(tokens: &[Token<'_>], part: Range<usize>) -> Option<Range<usize>> {
    sentences(tokens, part).find(|sentence| {
        let sentence = &tokens[sentence.clone()];
        has(sentence, RETRACTS)
            || clauses(sentence).any(affirms)
            || searches(sentence)
            || (0..sentence.len()).any(|at| starts_retraction(&sentence[at..]))
    })
}

/// The words beside a step that change its value, as in "half of" or "plus five". A result closes a step.
pub(super) fn alteration(
    tokens: &[Token<'_>],
    step: &Range<usize>,
    is_closed: bool,
) -> Option<Range<usize>> {
    let sense = |at: usize| tokens.get(at).map_or(Sense::default(), |token| token.sense);
    let is_word =
        |at: usize, words: &[&str]| tokens.get(at).is_some_and(|it| it.kind.is_word(words));
    let before = step.start.wrapping_sub(1);
    let is_part_of = is_word(before, &["of"]) && sense(before.wrapping_sub(1)).has(ALTERS);
    if sense(before).has(ALTERS | NOT) || is_part_of {
        return Some(before.saturating_sub(1)..step.start);
    }
    let is_gap =
        |at: usize| tokens[at].kind == Lexeme::Pause || is_word(at, &["and", "then", "all"]);
    let after = (step.end..tokens.len()).take(4).find(|&at| !is_gap(at))?;
    (!is_closed && sense(after).has(ALTERS)).then(|| after..tokens.len().min(after + 3))
}

/// Whether the tokens around a mark deny it, as in "not ...", or make it a part of something larger.
pub(super) fn is_only_part(before: &[Token<'_>], after: &[Token<'_>]) -> bool {
    let joins = |op: &Token<'_>| matches!(op.kind, Lexeme::Op(_));
    before.last().is_some_and(|it| it.sense.has(NOT) || it.kind.is_word(&["or"]))
        || matches!(before, [.., operand, op] if joins(op) && operand.kind.ends_operand())
        || matches!(after, [op, operand, ..] if joins(op) && operand.kind.starts_operand())
}

/// The last few tokens, if the text stops in the middle of a sentence.
pub(super) fn cut_off(tokens: &[Token<'_>]) -> Option<Range<usize>> {
    let last = tokens.iter().rposition(|token| token.kind != Lexeme::Newline)?;
    let dangles = tokens[last].sense.has(DANGLES)
        || matches!(
            tokens[last].kind,
            Lexeme::Op(_) | Lexeme::Open(_) | Lexeme::Equals | Lexeme::Colon
        );
    dangles.then(|| last.saturating_sub(3)..last + 1)
}
