//! Whether a sentence says that the puzzle has no solution.
//!
//! A claim is a clause with one negative in it, made only of words that are known to change nothing.
//! So "no solution so far", "that path cannot make 24" and "I cannot solve it" are none, and no
//! list of such excuses is needed.

use super::held::numerals;
use super::lex::{Lexeme, Token, lex};
use super::step::{clauses, ends_clause, has};
use super::words::{
    ASKS, CLAIM_WORDS, HEDGES, IMPOSSIBLE, MEANS, NO, NOT, OPINES, OUTCOME, POINTS, POSSIBLE,
    PUZZLE,
};
use crate::game::{Moves, Number};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// As in "otherwise, there is no solution". It is no answer, but casts doubt on one.
    Hedged,
    Firm,
}

/// What the claim must be about.
#[derive(Clone, Copy)]
pub(super) struct Subject<'c> {
    pub(super) cards: &'c [Number],
    pub(super) target: u32,
    /// Whether a mark says that the sentence is the answer, so that "no" or "this cannot" is enough.
    pub(super) is_marked: bool,
}

impl Subject<'_> {
    pub(super) fn claim_in(self, sentence: &[Token<'_>]) -> Option<Claim> {
        if !has(sentence, NO | NOT | IMPOSSIBLE) {
            return None;
        }
        let mut words = sentence.iter().filter(|token| token.is_wordy());
        let is_bare_no = match (words.next_back(), words.next()) {
            (Some(only), None) if self.is_marked => only.sense.has(NO),
            // Prompts that ask for it write it in capitals.
            (last, before) => {
                before.is_some() && last.is_some_and(|it| it.kind == Lexeme::Word("NO"))
            }
        };
        let is_question = sentence.last().is_some_and(|token| token.sense.has(ASKS));
        let firmness = if is_hedged(sentence) { Claim::Hedged } else { Claim::Firm };
        (!is_question && (is_bare_no || clauses(sentence).any(|clause| self.is_claim(clause))))
            .then_some(firmness)
    }

    fn is_claim(self, clause: &[Token<'_>]) -> bool {
        let mut negatives =
            (0..clause.len()).filter(|&at| clause[at].sense.has(NO | NOT | IMPOSSIBLE));
        let (Some(at), None) = (negatives.next(), negatives.next()) else { return false };
        let says = |words: &[&str]| clause.iter().any(|token| token.kind.is_word(words));
        let denies = match clause[at].sense {
            sense if sense.has(NO) => has(&clause[at..], MEANS),
            sense if sense.has(NOT) => {
                let is_general =
                    says(&["can", "cannot", "can't", "can’t"]) || has(&clause[..at], PUZZLE);
                has(&clause[at..], POSSIBLE)
                    || (says(&["have", "there"]) && has(&clause[at..], MEANS))
                    || (is_general && has(&clause[at..], OUTCOME))
            }
            _ => true,
        };
        let means_one_try = clause[0].sense.has(POINTS) && !has(clause, PUZZLE) && !self.is_marked;
        denies && !means_one_try && is_plain(clause) && self.is_about(clause)
    }

    /// Whether its numbers are the target and the whole hand, and not a goal on the way or what is left.
    fn is_about(self, clause: &[Token<'_>]) -> bool {
        let mut named: Vec<u128> = Vec::new();
        for (at, token) in clause.iter().enumerate() {
            let counts = clause.get(at + 1).is_some_and(|next| next.sense.has(PUZZLE));
            match token.kind {
                Lexeme::Number(number) if !counts && number != self.target.into() => {
                    named.push(number)
                }
                _ => {}
            }
        }
        let has_decimals = clause.iter().any(|token| matches!(token.kind, Lexeme::Decimal(..)));
        let mut spelled = self.cards.to_vec();
        spelled.retain(|number| !has_decimals || number.value.integer().is_some());
        let mut hand: Vec<u128> = numerals(&spelled).collect();
        hand.retain(|&card| card != self.target.into());
        for numbers in [&mut named, &mut hand] {
            numbers.sort_unstable();
            numbers.dedup();
        }
        named.is_empty() || named == hand
    }
}

/// Whether a prompt has a few words that would be read as a claim, such as "no solution".
pub fn mentions_claim(prompt: &str) -> bool {
    let mut words = lex(prompt, 0..prompt.len(), Moves::CLASSIC);
    words.retain(Token::is_wordy);
    let subject = Subject { cards: &[], target: 0, is_marked: false };
    // In lower case, it is an ordinary word.
    let is_none = |word: &Token<'_>| matches!(word.kind, Lexeme::Word("None" | "NONE"));
    words.iter().skip(1).any(is_none)
        || (1..=3)
            .flat_map(|len| words.windows(len))
            .any(|phrase| subject.claim_in(phrase).is_some())
}

/// Whether some words make a claim a supposition, or say the opposite, as "but it is solvable" does.
pub(super) fn is_hedged(tokens: &[Token<'_>]) -> bool {
    has(tokens, HEDGES) || clauses(tokens).any(affirms)
}

pub(super) fn affirms(clause: &[Token<'_>]) -> bool {
    let last = clause.iter().rfind(|token| token.is_wordy());
    last.is_some_and(|it| it.sense.has(POSSIBLE)) && !has(clause, NO | NOT | IMPOSSIBLE | ASKS)
}

/// Whether each word is one that claims are made of.
pub(super) fn is_plain(tokens: &[Token<'_>]) -> bool {
    let is_word = |at: usize, word: &str| tokens.get(at).is_some_and(|it| it.kind.is_word(&[word]));
    (0..tokens.len()).filter(|&at| tokens[at].is_wordy()).all(|at| {
        tokens[at].sense.has(CLAIM_WORDS)
            || ends_clause(tokens, at)
            || (is_word(at, "i") && tokens.get(at + 1).is_some_and(|next| next.sense.has(OPINES)))
            || (is_word(at, "other") && is_word(at.wrapping_sub(1), "without"))
    })
}
