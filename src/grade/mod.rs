//! From a reply to a verdict. A reply is parsed and never executed, and work is linear in its length.
//!
//! [`lex`] and [`tidy`] make tokens, [`find`] picks the final answer among them, [`chain`] and
//! [`parse`] turn that into one expression, and [`judge`] holds it to the rules.

mod chain;
mod claim;
mod find;
mod judge;
mod lex;
mod parse;
mod steps;
mod tidy;

pub(crate) use steps::worked_steps;

use self::find::{Closing, Final};
use crate::engine::reach::is_solvable;
use crate::error::{Result, refused};
use crate::game::{Faces, Hand, Moves};
use crate::text::{grouped, word_enum};

/// The longest reply that is read, in bytes.
const MAX_REPLY: usize = 2_000_000;
/// The most cards in a hand that is graded.
const MAX_GRADED_CARDS: usize = 1000;

word_enum! {
    /// What a reply is worth. The first that applies, in this order, is given.
    pub enum Verdict {
        /// The reply holds no answer.
        NoAnswer = "no_answer",
        /// The reply rightly says that there is no solution.
        Unsolvable = "unsolvable",
        /// The reply says that there is no solution, but there is one.
        MissedSolution = "missed_solution",
        /// The answer uses something that the rules do not allow, such as a power.
        IllegalOperation = "illegal_operation",
        /// The answer is no well-formed expression, is ambiguous, or is past a limit.
        Malformed = "malformed",
        /// A card is missing, repeated or foreign.
        WrongCards = "wrong_cards",
        /// The answer divides by zero.
        DivisionByZero = "division_by_zero",
        /// Steps must be whole, and one is a fraction or negative.
        IllegalStep = "illegal_step",
        /// The value is not exactly the target.
        WrongValue = "wrong_value",
        /// The answer is a solution.
        Solved = "solved",
    }
}

impl Verdict {
    /// Whether the reply is right: a solution, or a true claim that there is none.
    pub fn is_correct(self) -> bool {
        matches!(self, Self::Solved | Self::Unsolvable)
    }
}

/// How replies are read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GradeOptions {
    /// The reply must be the expression alone, with no words around it.
    pub strict: bool,
    /// A leading minus, as in `-1 + 5 * 5`, is legal.
    pub allow_unary_minus: bool,
}

/// The judgement of one reply.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// What the reply is worth.
    pub verdict: Verdict,
    /// What was graded, as one ASCII expression, if it could be read as one.
    pub expression: Option<String>,
    /// Its exact value, such as `24` or `49/2`, if it has one.
    pub value: Option<String>,
    /// The verdict as a sentence.
    pub reason: String,
}

impl Grade {
    /// A verdict that comes with no expression.
    fn bare(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { verdict, expression: None, value: None, reason: reason.into() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Grader {
    pub(crate) moves: Moves,
    pub(crate) options: GradeOptions,
    pub(crate) faces: Faces,
}

impl Grader {
    /// Fails if the hand is too large, or if the reply claims no solution and that cannot be checked.
    pub(crate) fn grade(&self, cards: &[u32], target: u32, reply: &str) -> Result<Grade> {
        if cards.len() > MAX_GRADED_CARDS {
            return Err(refused!(
                "a hand of {} cards is too large to grade; give at most {}",
                grouped(cards.len()),
                grouped(MAX_GRADED_CARDS)
            ));
        }
        if reply.len() > MAX_REPLY {
            return Ok(Grade::bare(
                Verdict::Malformed,
                format!("The reply is longer than the limit of {} bytes.", grouped(MAX_REPLY)),
            ));
        }
        let reply = lex::narrowed(reply);
        let text = if self.options.strict { reply.trim() } else { find::marked_part(&reply) };
        let tokens = tidy::tidy(lex::lex(text), self.faces, self.options.strict);
        match find::final_answer(&tokens, cards, self.options.strict) {
            Final::Nothing => Ok(Grade::bare(
                Verdict::NoAnswer,
                "The reply holds no expression and no claim that there is none.",
            )),
            Final::NoSolution => self.grade_claim(cards, target),
            Final::Steps(closing) => match self.grade_steps(&closing, cards, target) {
                grade if closing.disclaimed && !grade.verdict.is_correct() => {
                    self.grade_claim(cards, target)
                }
                grade => Ok(grade),
            },
        }
    }

    fn grade_claim(&self, cards: &[u32], target: u32) -> Result<Grade> {
        let solvable = Hand::new(cards).and_then(|hand| is_solvable(self.moves, &hand, target));
        Ok(match solvable.map_err(|error| error.at("cannot check the claim of no solution"))? {
            true => Grade::bare(
                Verdict::MissedSolution,
                "The reply says that there is no solution, but there is one.",
            ),
            false => Grade::bare(
                Verdict::Unsolvable,
                "The reply rightly says that there is no solution.",
            ),
        })
    }

    fn grade_steps(&self, closing: &Closing<'_, '_>, cards: &[u32], target: u32) -> Grade {
        let up_to = |end: usize| match chain::expression(&closing.steps[..end], cards, self) {
            Ok(expression) => judge::judge(&expression, cards, target, self.moves),
            Err(fault) => fault,
        };
        let mut grade = up_to(closing.steps.len());
        // Closing steps that use the hand are an answer, whatever words lead to them.
        if grade.verdict == Verdict::WrongCards && closing.asides > 0 {
            let answer = up_to(closing.steps.len() - closing.asides);
            grade = if answer.verdict > Verdict::WrongCards { answer } else { grade };
        }
        // A `!` after "Answer:" is punctuation if that makes the answer right, and else a factorial.
        if closing.exclaimed && !grade.verdict.is_correct() {
            parse::illegal("a factorial")
        } else {
            grade
        }
    }
}
