//! What grading gives, and the options that it takes.

use crate::answer::Answerer;
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::game::{AnyPuzzle, Expression, Position};
use crate::text::word_enum;

word_enum! {
    /// What a reply is worth. The first that applies, in this order, is given.
    pub enum Verdict {
        /// The reply holds no answer.
        NoAnswer = "no_answer",
        /// The reply offers both an attempt and a claim, or goes on in a way that may replace its answer.
        Unclear = "unclear",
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
        /// A step has no result under the rules, or is a fraction or negative where steps must be whole.
        IllegalStep = "illegal_step",
        /// The value is not exactly the target.
        WrongValue = "wrong_value",
        /// The answer is a chain of steps that builds a solution, but a written result is untrue.
        FalseStep = "false_step",
        /// The answer is a solution.
        Solved = "solved",
    }
}

word_enum! {
    /// Where a reply's answer was found.
    pub enum FoundIn {
        /// Between `<answer>` and `</answer>`.
        Tag = "tag",
        /// In `\boxed{}`.
        Box = "box",
        /// After a label such as "Answer:".
        Label = "label",
        /// The reply is nothing but an answer.
        Whole = "whole",
        /// Among other words, with no mark.
        Prose = "prose",
    }
}

impl Verdict {
    /// Whether the reply is right: a solution, or a true claim that there is none.
    pub fn is_correct(self) -> bool {
        matches!(self, Self::Solved | Self::Unsolvable)
    }
}

crate::options! {
    /// How replies are read.
    #[derive(Clone, Copy, Debug)]
    #[non_exhaustive]
    pub struct GradeOptions in "Grading" {
        /// Read only an answer tag, a box, or a reply that is nothing but an answer.
        pub strict: bool => STRICT.common();
        /// Accept a leading minus, as in -1 + 5 * 5.
        pub allow_unary_minus: bool => ALLOW_UNARY_MINUS;
        /// Find the first step whose result is untrue, and the first after which the game cannot be won.
        pub check_steps: bool => CHECK_STEPS;
        /// Say which of the puzzle's distinct solutions a right answer is: 1 for the easiest.
        pub rank: bool => RANK;
    }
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
    /// If steps are checked, the first whose written result is untrue, counted from 1.
    pub first_false_step: Option<u32>,
    /// If steps are checked, the first after which the game cannot be won.
    pub first_dead_step: Option<u32>,
    /// Where the answer was found, if there is one.
    pub found: Option<FoundIn>,
    /// If that is asked for, which of a rated puzzle's distinct solutions the answer is, from 1 for the easiest.
    pub rank: Option<u64>,
    /// A solution that is yet to be ranked.
    pub(super) unranked: Option<Expression>,
    /// The bits of [`Self::distance`], which unlike a float can be compared for equality.
    pub(super) distance: Option<u64>,
}

impl Grade {
    /// How far its value is from the target, if the answer is legal in every other way. It is 0 only
    /// for a solution.
    pub fn distance(&self) -> Option<f64> {
        self.distance.map(f64::from_bits)
    }

    /// With its rank, if that was asked for. The answerer must follow the grader's rules.
    #[doc(hidden)]
    pub fn ranked<'a, 'b: 'a>(
        mut self,
        (hand, target): (&Position, u32),
        answerer: impl FnOnce() -> &'a mut Answerer<'b>,
    ) -> Result<Self> {
        let Some(solution) = self.unranked.take() else { return Ok(self) };
        let answerer = answerer();
        let puzzle = AnyPuzzle::of_position(hand.clone(), target, answerer.decider.moves)?;
        if puzzle.is_rated() {
            let place = answerer.answer_in(&puzzle, Detail::All)?.0.place_of(&solution);
            self.rank = place.map(|place| place as u64 + 1);
        }
        Ok(self)
    }

    /// A verdict that comes with no expression.
    pub(super) fn bare(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            expression: None,
            value: None,
            reason: reason.into(),
            first_false_step: None,
            first_dead_step: None,
            found: None,
            rank: None,
            unranked: None,
            distance: None,
        }
    }
}
