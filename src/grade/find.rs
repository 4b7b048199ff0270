//! Finds the final answer among a reply's tokens. An earlier attempt never stands in for it.
//!
//! An attempt is arithmetic that is long enough to be an answer, as one step or as a chain.
//!
//! 1. What comes before the last label is left out.
//! 2. So is what follows the labelled answer, unless the reply goes on to another attempt.
//! 3. The closing steps are the answer, unless they only work out or explain the attempt before them.

use super::cards::fits_hand;
use super::chain::{self, length_from_first};
use super::claim::{Claim, claim_in, claims};
use super::label::{Label, last_label};
use super::lex::{Lexeme, Token};
use super::link::{Link, link_to};
use super::parse::Allowed;
use super::step::{Step, equations, is_expression};
use super::tidy::EXCLAMATION;
use super::working::{Subexpressions, written_result};
use crate::game::Expression;

/// The most steps of working that may follow an answer.
const MOST_WORKING: usize = 24;
/// How many steps before that working may be part of the answer.
const MOST_STEPS: usize = 100;

/// A reply's closing steps, and the doubts that only grading them can settle.
#[derive(Default)]
pub(super) struct Closing<'t, 'a> {
    /// The last is the answer, and it may build on the others.
    pub(super) steps: Vec<Step<'t, 'a>>,
    tokens: &'t [Token<'a>],
    /// Whether a label says that they are the answer.
    pub(super) labelled: bool,
    /// Whether a `!` follows, which is punctuation or a factorial.
    pub(super) exclaimed: bool,
    /// Whether a [`Claim::Qualified`] goes with them, which stands unless they are a solution.
    pub(super) disclaimed: bool,
}

pub(super) enum Final<'t, 'a> {
    Nothing,
    NoSolution,
    Steps(Closing<'t, 'a>),
}

/// Knows the puzzle, which tells an attempt from other arithmetic.
#[derive(Clone, Copy)]
pub(super) struct Finder<'c> {
    pub(super) cards: &'c [u32],
    pub(super) target: u32,
    pub(super) allowed: Allowed,
}

impl Finder<'_> {
    pub(super) fn final_answer<'t, 'a>(self, tokens: &'t [Token<'a>]) -> Final<'t, 'a> {
        let label = last_label(tokens, |sentence, in_prose| {
            let steps = self.steps(sentence);
            claim_in(sentence).is_some()
                || if in_prose { self.has_attempt(&steps) } else { !steps.is_empty() }
        });
        let tokens = &tokens[label.map_or(0, |label| label.end)..];
        let mut steps = self.steps(tokens);
        let has_words = tokens.iter().any(|token| matches!(token.kind, Lexeme::Word(_)));
        let (opening, closing) = if has_words { claims(tokens, &steps) } else { (None, None) };
        let mut claim = closing;
        if let Some(label) = label {
            let own = if opening == Some(Claim::Plain) { 0 } else { length_from_first(&steps) };
            if self.is_superseded(label, tokens, &steps, own) {
                claim = claim.max(opening.map(|_| Claim::Qualified));
            } else {
                claim = claim.max(opening);
                steps.truncate(own);
            }
        }
        if claim == Some(Claim::Plain) || (claim.is_some() && steps.is_empty()) {
            return Final::NoSolution;
        }
        if steps.is_empty() && !has_words {
            // With no prose around it, even a lone number is the answer.
            steps.extend(equations(tokens, self.cards).filter(|step| step.size() > 0).last());
        }
        while ends_in_simplification(tokens, &steps) {
            steps.pop();
        }
        match steps.last() {
            Some(last) => Final::Steps(Closing {
                exclaimed: tokens
                    .get(last.place.end)
                    .is_some_and(|token| token.kind == EXCLAMATION),
                disclaimed: claim.is_some(),
                labelled: label.is_some(),
                tokens,
                steps,
            }),
            None => Final::Nothing,
        }
    }

    /// The tokens must be the expression alone.
    pub(super) fn strict_answer<'t, 'a>(self, tokens: &'t [Token<'a>]) -> Final<'t, 'a> {
        let mut steps: Vec<Step<'t, 'a>> = equations(tokens, self.cards).take(1).collect();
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

    pub(super) fn steps<'t, 'a>(self, tokens: &'t [Token<'a>]) -> Vec<Step<'t, 'a>> {
        equations(tokens, self.cards).filter(|step| is_expression(step.expression)).collect()
    }

    /// The expression that these steps build, if it uses the cards as the rules ask.
    fn fitting(self, steps: &[Step<'_, '_>]) -> Option<Expression<u128>> {
        let built = chain::expression(steps, self.cards, self.allowed).ok();
        built.filter(|built| fits_hand(built, self.cards, self.allowed.moves))
    }

    fn has_attempt(self, steps: &[Step<'_, '_>]) -> bool {
        steps.iter().any(|step| step.size() >= self.cards.len())
            || (!steps.is_empty() && self.fitting(steps).is_some())
    }

    /// Whether the reply moves on from its labelled answer, which is the first `own` steps. A passing
    /// label yields to a retraction or another attempt, and any other only to both.
    fn is_superseded(
        self,
        label: Label,
        tokens: &[Token<'_>],
        steps: &[Step<'_, '_>],
        own: usize,
    ) -> bool {
        let link = |least: Link| (own..steps.len()).find(|&at| link_to(tokens, steps, at) >= least);
        let leads_to_attempt =
            |least: Link| link(least).is_some_and(|at| self.has_attempt(&steps[at..]));
        if !label.is_passing {
            // "Actually, my first try made 27" takes nothing back.
            let is_miss = |last: &Step<'_, '_>| {
                written_result(last).is_some_and(|result| !result.is(self.target.into()))
            };
            return leads_to_attempt(Link::Retracts) && !steps.last().is_some_and(is_miss);
        }
        let answer = steps[..own].last().and_then(|step| Subexpressions::of_side(step.expression));
        let is_working = |step| answer.as_ref().is_some_and(|answer| answer.is_simplified_by(step));
        // A chain that nothing marks as a new try explains the answer, even if it does so wrongly.
        steps[own..].iter().any(|step| step.size() >= self.cards.len() && !is_working(step))
            || leads_to_attempt(Link::Doubts)
            || link(Link::Revises).is_some()
    }

    /// The attempt that the closing steps only work out. With `remarks`, steps that follow a word
    /// like "because" may hold anything.
    pub(super) fn worked_attempt(
        self,
        Closing { steps, tokens, .. }: &Closing<'_, '_>,
        mut remarks: bool,
    ) -> Option<Expression<u128>> {
        let ends = || (1..steps.len()).rev().take(MOST_WORKING);
        remarks &= ends().any(|end| link_to(tokens, steps, end) == Link::Explains);
        if !remarks && steps.last()?.size() >= self.cards.len() {
            return None;
        }
        let mut working: Vec<&Step<'_, '_>> = Vec::new();
        for end in ends() {
            working.push(&steps[end]);
            match link_to(tokens, steps, end) {
                Link::Retracts => break,
                Link::Wavers | Link::Doubts | Link::Revises => remarks = false,
                Link::Explains if remarks => working.clear(),
                _ => {}
            }
            let Some(attempt) = self.fitting(&steps[end.saturating_sub(MOST_STEPS)..end]) else {
                continue;
            };
            let whole = Subexpressions::of_expression(&attempt);
            let works_out =
                |step: &&Step<'_, '_>| whole.as_ref().is_some_and(|whole| whole.is_worked_by(step));
            if whole
                .as_ref()
                .is_some_and(|whole| whole.is_disowned_by(&steps[end - 1], self.target))
            {
                break;
            }
            if working.iter().all(works_out) {
                return Some(attempt);
            }
            if attempt.numbers().count() == self.cards.len() {
                break;
            }
        }
        None
    }
}

/// Whether the last step is a shorter form of the one before, which is then graded as written.
fn ends_in_simplification(tokens: &[Token<'_>], steps: &[Step<'_, '_>]) -> bool {
    let [.., before, last] = steps else { return false };
    last.size() < before.size()
        && link_to(tokens, steps, steps.len() - 1) < Link::Wavers
        && Subexpressions::of_side(before.expression)
            .is_some_and(|before| before.is_simplified_by(last))
}
