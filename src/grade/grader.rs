//! Takes one reply through the stages of grading.

use super::find::{self, Closing, Final};
use super::judge::{self, MAX_GRADED_CARDS};
use super::parse::{self, Allowed};
use super::verdict::{Grade, GradeOptions, Verdict};
use super::{chain, lex, marks, tidy};
use crate::engine::reach::is_solvable;
use crate::error::{Result, refused};
use crate::game::{Faces, Hand, Moves};
use crate::text::grouped;

/// The longest reply that is read, in bytes.
const MAX_REPLY: usize = 2_000_000;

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
        let text = if self.options.strict { reply.trim() } else { marks::marked_part(&reply) };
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
        let allowed = Allowed { moves: self.moves, unary_minus: self.options.allow_unary_minus };
        let up_to = |end: usize| match chain::expression(&closing.steps[..end], cards, allowed) {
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
