//! Takes one reply through the stages of grading.

use super::audit::{Game, MOST_CHECKED, first_false};
use super::cards::{MAX_GRADED_CARDS, fits_hand};
use super::find::{Closing, Final, Finder};
use super::judge::judge;
use super::lex::{self, Token};
use super::marks::{Marked, marked_part, without_reasoning};
use super::parse::{self, Allowed};
use super::tidy::Reading;
use super::verdict::{Grade, GradeOptions, Verdict};
use super::{chain, tidy};
use crate::engine::Memory;
use crate::engine::general::General;
use crate::engine::reach::is_solvable;
use crate::error::{Result, refused};
use crate::game::{AnyPuzzle, Expression, Faces, Moves, Position, Unary, Use};
use crate::text::grouped;

/// The longest reply that is read, in bytes.
const MAX_REPLY: usize = 2_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Grader {
    pub(crate) moves: Moves,
    pub(crate) options: GradeOptions,
    pub(crate) faces: Faces,
    pub(crate) memory: Memory,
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
        let (reply, finder) = (lex::narrowed(reply), self.finder(cards, target));
        let (mut grade, mut exclaims) = (self.grade_as(finder, &reply, false)?, false);
        // A last `!` is a factorial, unless the answer is right only if it ends the sentence.
        if self.moves.unary.allows(Unary::Factorial)
            && !grade.verdict.is_correct()
            && reply.contains('!')
        {
            let other = self.grade_as(finder, &reply, true)?;
            if other.verdict.is_correct() {
                (grade, exclaims) = (other, true);
            }
        }
        if self.options.check_steps {
            self.check_steps(finder, self.read(without_reasoning(&reply), exclaims), &mut grade);
        }
        Ok(grade)
    }

    fn check_steps(&self, finder: Finder<'_>, tokens: Vec<Token<'_>>, grade: &mut Grade) {
        let mut steps = finder.steps(&tokens);
        steps.truncate(MOST_CHECKED);
        let (moves, Finder { cards, target, allowed }) = (self.moves_with_signs(), finder);
        let (start, engine) =
            (Position::from(cards).under(moves), General::new(moves, self.memory, &()));
        grade.first_false_step = first_false(&steps);
        grade.first_dead_step = Game { start, target, allowed, engine }
            .first_dead(&steps, grade.verdict == Verdict::Solved);
    }

    fn grade_as(&self, finder: Finder<'_>, reply: &str, exclaims: bool) -> Result<Grade> {
        let (Finder { cards, target, .. }, (tokens, _)) = (finder, self.tokens(reply, exclaims));
        match self.find(finder, &tokens) {
            Final::Nothing => Ok(Grade::bare(
                Verdict::NoAnswer,
                "The reply holds no expression and no claim that there is none.",
            )),
            Final::NoSolution => self.grade_claim(cards, target),
            Final::Steps(closing) => match self.grade_steps(finder, &closing) {
                grade if closing.disclaimed && !grade.verdict.is_correct() => {
                    self.grade_claim(cards, target)
                }
                grade => Ok(grade),
            },
        }
    }

    /// Whether this text is a whole answer, right or wrong, and not just a step toward one.
    pub(crate) fn is_whole_answer(&self, cards: &[u32], target: u32, text: &str) -> bool {
        if cards.len() > MAX_GRADED_CARDS || text.len() > MAX_REPLY {
            return true;
        }
        // Most steps are bare arithmetic with too few numbers, which need not be parsed to tell.
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let is_bare = text.bytes().all(|byte| b"0123456789+-*/=(). ".contains(&byte));
        if is_bare && !self.moves.any_cards() && !self.moves.join && numbers.count() < cards.len() {
            return false;
        }
        let (text, finder) = (lex::narrowed(text), self.finder(cards, target));
        let (tokens, is_enclosed) = self.tokens(&text, false);
        let closing = match self.find(finder, &tokens) {
            Final::Steps(closing) if !closing.labelled && !is_enclosed => closing,
            Final::Nothing => return is_enclosed,
            _ => return true,
        };
        if closing.steps.iter().any(|step| step.size() >= cards.len()) {
            return true;
        }
        let verdict = self.grade_steps(finder, &closing).verdict;
        // Where any of the cards will do, a step shows itself only by giving a result to go on from.
        let goes_on =
            matches!(&closing.steps[..], [step] if step.equation.len() > step.expression.len());
        verdict == Verdict::Solved || (verdict > Verdict::WrongCards && !goes_on)
    }

    fn finder<'c>(&self, cards: &'c [u32], target: u32) -> Finder<'c> {
        let unary_minus = self.moves_with_signs().unary.allows(Unary::Negate);
        let allowed = Allowed { moves: self.moves, unary_minus };
        Finder { cards, target, allowed }
    }

    /// The tokens of the part that counts, and whether a tag or a box holds it.
    fn tokens<'a>(&self, reply: &'a str, exclaims: bool) -> (Vec<Token<'a>>, bool) {
        let Marked { text, is_enclosed } = match self.options.strict {
            true => Marked { text: reply.trim(), is_enclosed: false },
            false => marked_part(reply),
        };
        (self.read(text, exclaims), is_enclosed)
    }

    fn read<'a>(&self, text: &'a str, exclaims: bool) -> Vec<Token<'a>> {
        let Self { moves, faces, options: GradeOptions { strict, .. }, .. } = *self;
        tidy::tidy(lex::lex(text, moves), Reading { faces, moves, strict, exclaims })
    }

    /// The rules, with negation if a leading minus is allowed.
    fn moves_with_signs(&self) -> Moves {
        match self.options.allow_unary_minus {
            true => Moves { unary: self.moves.unary.with(Unary::Negate), ..self.moves },
            false => self.moves,
        }
    }

    fn is_solvable(&self, cards: &[u32], target: u32) -> Result<bool> {
        match AnyPuzzle::of_cards(cards, target, self.moves)? {
            AnyPuzzle::Plain(puzzle) => {
                let mut moves = self.moves;
                // `a + -b` subtracts. Signs add nothing else, since a target is never negative.
                moves.ops.subtract |=
                    self.options.allow_unary_minus && moves.ops.add && !moves.whole_steps();
                is_solvable(moves, &puzzle.hand, target)
            }
            AnyPuzzle::General(position, _) => {
                General::new(self.moves_with_signs(), self.memory, &()).makes(&position, target)
            }
        }
    }

    fn find<'t, 'a>(&self, finder: Finder<'_>, tokens: &'t [Token<'a>]) -> Final<'t, 'a> {
        if self.options.strict { finder.strict_answer(tokens) } else { finder.final_answer(tokens) }
    }

    fn grade_claim(&self, cards: &[u32], target: u32) -> Result<Grade> {
        let solvable = self.is_solvable(cards, target);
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

    fn grade_steps(&self, finder: Finder<'_>, closing: &Closing<'_, '_>) -> Grade {
        let Finder { cards, target, .. } = finder;
        let judge = |expression: &Expression<u128>| judge(expression, cards, target, self.moves);
        let built = chain::expression(&closing.steps, cards, finder.allowed);
        let uses_hand = built.as_ref().is_ok_and(|built| match self.moves.join {
            true => fits_hand(built, cards, Moves { usage: Use::All, ..self.moves }),
            false => built.numbers().count() == cards.len(),
        });
        let mut grade = built.map_or_else(|fault| fault, |built| judge(&built));
        // Closing steps that use the hand are an answer, whatever words lead to them.
        let wrong_cards = grade.verdict == Verdict::WrongCards;
        if (wrong_cards || !(uses_hand || grade.verdict.is_correct()))
            && let Some(attempt) = finder.worked_attempt(closing, wrong_cards)
        {
            grade = judge(&attempt);
        }
        // A `!` after "Answer:" is punctuation if that makes the answer right, and else a factorial.
        if closing.exclaimed && !grade.verdict.is_correct() {
            parse::illegal("a factorial")
        } else {
            grade
        }
    }
}
