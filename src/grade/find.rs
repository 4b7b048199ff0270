//! Finds a reply's final answer: the last `<answer>` tag, else the last `\boxed{}`, else what follows
//! the last label, else the closing steps. An earlier attempt never stands in for it.

use itertools::Itertools;

use super::chain::length_from_first;
use super::claim::{Claim, claim_in, closing_claim};
use super::label::last_label;
use super::lex::{Lexeme, Token};
use super::step::{Step, equations, is_expression};
use super::tidy::EXCLAMATION;
use crate::game::Op;

/// A reply's closing steps, and the doubts that only grading them can settle.
#[derive(Default)]
pub(super) struct Closing<'t, 'a> {
    pub(super) steps: Vec<Step<'t, 'a>>,
    /// How many of the last steps may only explain or repeat the answer before them.
    pub(super) asides: usize,
    /// Whether a `!` follows, which is punctuation or a factorial.
    pub(super) exclaimed: bool,
    /// Whether a [`Claim::Qualified`] follows, which stands unless the steps are a solution.
    pub(super) disclaimed: bool,
}

pub(super) enum Final<'t, 'a> {
    Nothing,
    NoSolution,
    /// The last step is the answer, and it may build on the others.
    Steps(Closing<'t, 'a>),
}

pub(super) fn final_answer<'t, 'a>(
    tokens: &'t [Token<'a>],
    cards: &[u32],
    strict: bool,
) -> Final<'t, 'a> {
    if strict {
        return strict_answer(tokens, cards);
    }
    let label = last_label(tokens);
    let tokens = &tokens[label.unwrap_or(0)..];
    let mut steps: Vec<Step<'t, 'a>> =
        equations(tokens, cards).filter(|step| is_expression(step.expression)).collect();
    let has_words = tokens.iter().any(|token| matches!(token.kind, Lexeme::Word(_)));
    let claim = has_words.then(|| closing_claim(tokens, &steps, label.is_some())).flatten();
    if claim == Some(Claim::Plain) || (claim.is_some() && steps.is_empty()) {
        return Final::NoSolution;
    }
    if steps.is_empty() && !has_words {
        // With no prose around it, even a lone number is the answer.
        steps.extend(
            equations(tokens, cards)
                .filter(|step| step.expression.iter().any(|token| token.kind.is_number()))
                .last(),
        );
    }
    if label.is_some() {
        steps.truncate(length_from_first(&steps));
    }
    match steps.last() {
        Some(last) => Final::Steps(Closing {
            exclaimed: tokens.get(last.place.end).is_some_and(|token| token.kind == EXCLAMATION),
            disclaimed: claim.is_some(),
            asides: asides(tokens, &steps),
            steps,
        }),
        None => Final::Nothing,
    }
}

/// How many closing steps follow a word like "because", repeat the step before, or are a range like `1-9`.
fn asides(tokens: &[Token<'_>], steps: &[Step<'_, '_>]) -> usize {
    const EXPLAINS: &[&str] =
        &["where", "because", "since", "check", "checking", "verify", "verifying", "verification"];
    const RETRACTS: &[&str] =
        &["wait", "actually", "instead", "better", "no", "not", "wrong", "final"];
    for (count, (step, before)) in (1..).zip(steps.iter().rev().tuple_windows()) {
        let between = &tokens[before.place.end..step.place.start];
        let has = |words: &[&str]| between.iter().any(|token| token.kind.is_word(words));
        let repeats = step
            .expression
            .iter()
            .map(|token| token.kind)
            .eq(before.expression.iter().map(|token| token.kind));
        let is_range = matches!(
            step.equation,
            [_, Token { kind: Lexeme::Op(Op::Subtract), spaced: false }, _]
        ) && has(&["numbers", "digits", "cards", "range"]);
        if has(RETRACTS) {
            break;
        }
        if has(EXPLAINS) || (count == 1 && (repeats || is_range)) {
            return count;
        }
    }
    0
}

fn strict_answer<'t, 'a>(tokens: &'t [Token<'a>], cards: &[u32]) -> Final<'t, 'a> {
    let mut steps: Vec<Step<'t, 'a>> = equations(tokens, cards).take(1).collect();
    if tokens.is_empty() {
        return Final::Nothing;
    }
    if tokens.len() <= 4 && steps.is_empty() && claim_in(tokens) == Some(0) {
        return Final::NoSolution;
    }
    // Anything else in the cell goes to the parser, which turns it away.
    if steps.first().is_none_or(|step| step.place != (0..tokens.len())) {
        steps = vec![Step { expression: tokens, equation: &[], place: 0..tokens.len() }];
    }
    Final::Steps(Closing { steps, ..Closing::default() })
}
