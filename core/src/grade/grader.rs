//! Takes one reply through the stages of grading.

use std::ops::Range;

use super::audit::{MOST_CHECKED, Playback, first_false};
use super::cards::MAX_GRADED_CARDS;
use super::doubt::is_only_part;
use super::judge::judge;
use super::lex::{Lexeme, Token, lex, narrowed};
use super::marks::Shown;
use super::parse::Allowed;
use super::reading::{Offer, Reader};
use super::tidy::tidy;
use super::verdict::{FoundIn, Grade, GradeOptions, Verdict};
use super::words::{FAILS, HEDGES};
use crate::answer::Decider;
use crate::engine::Budget;
use crate::engine::general::General;
use crate::error::{Result, refused};
use crate::game::{
    AnyPuzzle, Expression, Faces, MAX_CARDS, MAX_SEARCHED, Moves, Number, Position, Steps, Unary,
};
use crate::text::{grouped, quoted};

/// The longest reply that is read, in bytes.
pub(super) const MAX_REPLY: usize = 2_000_000;
/// How many characters before a mark may bear on it.
const NEAR: usize = 24;
/// The most steps of search that a reply's claim, or the check of all its steps, may take.
const MOST_WORK: u64 = 20_000_000;
/// The same for a claim on 9 to 12 cards. It is enough for any ten under the plain rules.
const MOST_WORK_IF_LARGE: u64 = 500_000_000;
/// The same for a claim where the row says whether there is a solution, and the most plain cards then.
const MOST_WORK_IF_KNOWN: u64 = 100_000;
const MOST_CARDS_IF_KNOWN: usize = 6;
/// The same for all the puzzles of a [`Grader::bounded_search`] together.
const MOST_WORK_FOR_MANY: u64 = 50_000_000;

#[derive(Clone, Copy)]
pub struct Grader {
    pub moves: Moves,
    pub options: GradeOptions,
    pub faces: Faces,
    pub budget: Budget,
    /// What the row says of its puzzle. It settles a claim that a short search cannot.
    pub solvable: Option<bool>,
}

impl Grader {
    /// Fails if the hand is too large, or if the reply claims no solution and that cannot be checked.
    pub fn grade(&self, cards: &[Number], target: u32, reply: &str) -> Result<Grade> {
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
        let reply = narrowed(reply);
        let shown = Shown::of(&reply);
        let (tokens, enclosed) = self.tokens(&shown);
        let reader = Reader::new(&tokens, cards, target, self.allowed());
        let quote = |place: &Range<usize>| {
            let start =
                |at: usize| tokens.get(at).map_or(shown.text.len(), |token| token.at as usize);
            quoted(shown.text[start(place.start)..start(place.end)].trim())
        };
        let offer = reader.read(enclosed, self.options.strict);
        let found = offer.as_ref().map(|offer| offer.found);
        let mut grade = match offer {
            None => Grade::bare(
                Verdict::NoAnswer,
                "The reply offers no expression and no claim that there is none.",
            ),
            Some(Offer { found: FoundIn::Label | FoundIn::Prose, .. }) if self.options.strict => {
                Grade::bare(
                    Verdict::Malformed,
                    "The answer stands among other words, and not in an <answer> tag or a box.",
                )
            }
            Some(Offer { place, doubt: Some(doubt), .. }) => Grade::bare(
                Verdict::Unclear,
                format!("The reply offers {}, but also says {}.", quote(&place), quote(&doubt)),
            ),
            Some(Offer { attempt: None, .. }) => self.grade_claim(cards, target)?,
            Some(Offer { attempt: Some(chain), .. }) => {
                let mut grade =
                    chain.built.map_or_else(|fault| fault, |it| self.judge(it, cards, target));
                // One expression stands on its own, whatever is written after it.
                let steps = chain.used.iter().map(|&at| &reader.steps[at]);
                let is_checked = grade.verdict == Verdict::Solved && steps.len() > 1;
                if let Some(at) = is_checked.then(|| first_false(steps, cards)).flatten() {
                    let step = quote(&reader.steps[chain.used[at]].place);
                    grade.reason = format!("The steps build a solution, but {step} is untrue.");
                    (grade.verdict, grade.distance, grade.unranked) =
                        (Verdict::FalseStep, None, None);
                }
                grade
            }
        };
        grade.found = found;
        if self.options.check_steps {
            self.check_steps(cards, target, &shown.text, &mut grade);
        }
        Ok(grade)
    }

    fn judge(&self, answer: Expression, cards: &[Number], target: u32) -> Grade {
        let grade = judge(&answer, cards, target, self.moves);
        let may_rank = grade.verdict == Verdict::Solved && (2..=MAX_CARDS).contains(&cards.len());
        Grade { unranked: (self.options.rank && may_rank).then_some(answer), ..grade }
    }

    /// Whether this text is a whole answer, right or wrong, and not just a step toward one.
    pub fn is_whole_answer(&self, cards: &[Number], target: u32, text: &str) -> bool {
        if cards.len() > MAX_GRADED_CARDS || text.len() > MAX_REPLY {
            return true;
        }
        // Most steps are bare arithmetic with too few numbers, which need not be parsed to tell.
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        let is_bare = text.bytes().all(|byte| b"0123456789+-*/=(). ".contains(&byte));
        if is_bare && !self.moves.any_cards() && !self.moves.join && numbers.count() < cards.len() {
            return false;
        }
        let text = narrowed(text);
        let shown = Shown::of(&text);
        let (tokens, enclosed) = self.tokens(&shown);
        let reader = Reader::new(&tokens, cards, target, self.allowed());
        let is_whole = |offer: Offer| {
            offer.found == FoundIn::Label || offer.attempt.is_none() || reader.is_whole(&offer)
        };
        enclosed.is_some()
            || reader.steps.iter().any(|step| step.size() >= cards.len())
            || reader.read(None, false).is_some_and(is_whole)
    }

    /// The tokens from the last tag or box on, and how many of them it holds.
    fn tokens<'a>(&self, shown: &'a Shown<'_>) -> (Vec<Token<'a>>, Option<(FoundIn, usize)>) {
        let text: &str = &shown.text;
        let Some((found, inside, end)) = shown.enclosed() else {
            let len = if shown.trails_off { 0 } else { text.len() };
            return (self.read(text, 0..len), None);
        };
        let mut tokens = self.read(text, inside.clone());
        let lead = text[..inside.start].trim_end_matches(['{', ' ']).trim_end_matches("\\boxed");
        let near = lead.char_indices().nth_back(NEAR).map_or(0, |(at, _)| at);
        let mut after = self.read(text, end..text.len());
        let is_same_line = !text[end..].trim_start_matches(' ').starts_with(['\n', '\r']);
        if is_only_part(&self.read(text, near..lead.len()), if is_same_line { &after } else { &[] })
        {
            tokens.insert(
                0,
                Token { sense: FAILS | HEDGES, ..Token::unwritten(Lexeme::Pause, near) },
            );
        }
        let len = tokens.len();
        tokens.extend((!after.is_empty()).then(|| Token::unwritten(Lexeme::Newline, inside.end)));
        tokens.append(&mut after);
        (tokens, Some((found, len)))
    }

    pub(super) fn read<'a>(&self, text: &'a str, part: Range<usize>) -> Vec<Token<'a>> {
        let end = part.start + text[part.clone()].trim_end().len();
        let start = end - text[part.start..end].trim_start().len();
        tidy(lex(text, start..end, self.moves), self.faces, self.moves)
    }

    pub(super) fn allowed(&self) -> Allowed {
        Allowed {
            moves: self.moves,
            unary_minus: self.moves_with_signs().unary.allows(Unary::Negate),
        }
    }

    /// The rules, with negation if a leading minus is allowed.
    fn moves_with_signs(&self) -> Moves {
        match self.options.allow_unary_minus {
            true => Moves { unary: self.moves.unary.with(Unary::Negate), ..self.moves },
            false => self.moves,
        }
    }

    fn check_steps(&self, cards: &[Number], target: u32, text: &str, grade: &mut Grade) {
        let (tokens, allowed) = (self.read(text, 0..text.len()), self.allowed());
        let steps = Reader::new(&tokens, cards, target, allowed).steps;
        let (steps, moves) = (&steps[..steps.len().min(MOST_CHECKED)], self.moves_with_signs());
        let start = Position(cards.to_vec()).under(moves);
        let engine = General::bounded(moves, self.budget, MOST_WORK);
        let builds_solution = matches!(grade.verdict, Verdict::Solved | Verdict::FalseStep);
        grade.first_false_step = first_false(steps.iter(), cards).map(|at| at as u32 + 1);
        grade.first_dead_step =
            Playback { start, target, allowed, engine }.first_dead(steps, builds_solution);
    }

    /// What the row says of its puzzle, unless a leading minus may make a solution where it knows of none.
    pub fn said(&self) -> Option<bool> {
        let signs_add_nothing = self.moves.is_plain() && self.moves.ops.subtract;
        let holds = signs_add_nothing || self.moves_with_signs() == self.moves;
        self.solvable.filter(|&solvable| solvable || holds)
    }

    /// Tells whether one puzzle after another is solvable, and fails once they have taken too much work.
    pub fn bounded_search(self) -> impl FnMut(&[Number], u32) -> Result<bool> {
        let mut engine = General::bounded(self.moves_with_signs(), self.budget, MOST_WORK_FOR_MANY);
        move |cards, target| {
            engine.makes(
                &AnyPuzzle::of_position(Position(cards.to_vec()), target, self.moves)?.position(),
                target,
            )
        }
    }

    /// Whether a claim of no solution would be wrong.
    pub fn is_solvable(&self, cards: &[Number], target: u32) -> Result<bool> {
        // A leading minus may make a solution where the row knows of none.
        let known =
            |moves: Moves| self.solvable.filter(|&solvable| solvable || moves == self.moves);
        let puzzle = AnyPuzzle::of_position(Position(cards.to_vec()), target, self.moves)?;
        let (moves, known) = if puzzle.plain().is_some() {
            let mut moves = self.moves;
            // `a + -b` subtracts. Signs add nothing else, since a target is never negative.
            moves.ops.subtract |=
                self.options.allow_unary_minus && moves.ops.add && moves.steps != Steps::Whole;
            if let Some(known) = known(moves).filter(|_| cards.len() > MOST_CARDS_IF_KNOWN) {
                return Ok(known);
            }
            (moves, None)
        } else {
            (self.moves_with_signs(), known(self.moves_with_signs()))
        };
        let work = match cards.len() {
            _ if known.is_some() => MOST_WORK_IF_KNOWN,
            count if count > MAX_CARDS && count <= MAX_SEARCHED => MOST_WORK_IF_LARGE,
            _ => MOST_WORK,
        };
        let searched = Decider::bounded(moves, self.budget, work).makes(&puzzle);
        searched.or_else(|error| known.ok_or(error))
    }

    fn grade_claim(&self, cards: &[Number], target: u32) -> Result<Grade> {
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
}
