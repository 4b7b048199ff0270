//! What the words between two steps say of the first.

use super::lex::{Lexeme, Token};
use super::step::Step;
use crate::game::Op;

const EXPLAINS: &[&str] =
    &["where", "because", "since", "check", "checking", "verify", "verifying", "verification"];
const DOUBTS: &[&str] = &[
    "no",
    "not",
    "but",
    "however",
    "invalid",
    "final",
    "try",
    "tried",
    "trying",
    "attempt",
    "another",
    "alternatively",
    "or",
    "isn't",
    "doesn't",
    "can't",
    "cannot",
];
const REVISES: &[&str] = &[
    "wait",
    "actually",
    "instead",
    "better",
    "wrong",
    "incorrect",
    "mistake",
    "oops",
    "sorry",
    "hmm",
    "again",
    "correction",
    "thought",
    "不对",
];

/// From the weakest. Of several, the strongest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    Plain,
    /// The next step is a remark on the one before.
    Explains,
    /// The same after a hesitation, as in "wait, let me check".
    Wavers,
    /// The next step may be another try.
    Doubts,
    /// Something is amiss, as in "better than", though perhaps not with the step before.
    Revises,
    /// The same, as a clause's last word: "Wait," or "That is wrong."
    Retracts,
}

/// The link that leads to `steps[at]`.
pub(super) fn link_to(tokens: &[Token<'_>], steps: &[Step<'_, '_>], at: usize) -> Link {
    let start = at.checked_sub(1).map_or(0, |before| steps[before].place.end);
    let between = &tokens[start..steps[at].place.start];
    if !between.iter().any(|token| matches!(token.kind, Lexeme::Word(_))) {
        return Link::Plain;
    }
    let has = |words: &[&str]| between.iter().any(|token| token.kind.is_word(words));
    // In "wait, let me check", nothing has been taken back yet.
    let latest = between.rsplit(|token| token.kind.is_word(EXPLAINS)).next().unwrap_or(between);
    let retracts = latest.windows(2).any(|pair| {
        (pair[0].kind.is_word(&["no", "nope"]) || pair[0].kind.is_word(REVISES))
            && !matches!(pair[1].kind, Lexeme::Word(_))
    });
    // As in "the numbers 1-9".
    let is_range = matches!(
        steps[at].equation,
        [_, Token { kind: Lexeme::Op(Op::Subtract), spaced: false }, _]
    );
    if retracts {
        Link::Retracts
    } else if latest.iter().any(|token| token.kind.is_word(REVISES)) {
        Link::Revises
    } else if has(DOUBTS) {
        Link::Doubts
    } else if has(REVISES) {
        Link::Wavers
    } else if has(EXPLAINS) || (is_range && has(&["numbers", "digits", "cards", "range"])) {
        Link::Explains
    } else {
        Link::Plain
    }
}
