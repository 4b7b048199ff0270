//! The one place that gives a puzzle to the engine that takes it. A plain one is rated, and any other
//! is decided.

use itertools::Either;

use crate::engine::forms::{Answer, Detail};
use crate::engine::general::{Found, General};
use crate::engine::{Budget, nearest, reach};
use crate::error::{Result, refused};
use crate::game::{
    AnyPuzzle, Expression, Moves, Puzzle, Solution, Value, checked_target, worked_steps,
};
use crate::observer::Observer;
use crate::rating::{Milli, Model, Rated, Rater, Rating, Tag, Tags, Thresholds, Tier, explain};

/// What a summary counts of a solvable puzzle.
pub type Labels = (Option<Tier>, Tags);

/// The one solution of a puzzle that has no rating.
#[derive(Clone, Debug)]
pub struct Unrated {
    pub(crate) expression: Expression<Value>,
    pub text: String,
    pub tags: Tags,
    pub(crate) fewest_cards: Option<usize>,
}

impl From<Found> for Unrated {
    fn from(Found { solution, needed, fewest_numbers }: Found) -> Self {
        let tags = needed.into_iter().map(Tag::of).collect();
        Self { text: solution.text(), expression: solution, tags, fewest_cards: fewest_numbers }
    }
}

/// What is known of a puzzle.
#[derive(Clone, Copy)]
pub enum Answered<'a> {
    Rated(Rated<'a>),
    /// Its solution, if it has any.
    Unrated(Option<&'a Unrated>),
}

impl<'a> Answered<'a> {
    /// Nothing if it is unsolvable.
    pub fn labels(self, thresholds: Thresholds) -> Option<Labels> {
        match self {
            Self::Rated(rated) => {
                rated.rating.map(|rating| (Some(thresholds.tier(rating.difficulty)), rating.tags))
            }
            Self::Unrated(solution) => solution.map(|solution| (None, solution.tags)),
        }
    }

    pub fn difficulty(self) -> Option<Milli> {
        match self {
            Self::Rated(rated) => rated.rating.map(|rating| rating.difficulty),
            Self::Unrated(_) => None,
        }
    }

    pub fn is_solvable(self) -> bool {
        matches!(self, Self::Rated(Rated { rating: Some(_), .. }) | Self::Unrated(Some(_)))
    }

    /// The number of distinct solutions. A puzzle that has no rating has 1 or 0.
    pub fn count(self) -> u64 {
        match self {
            Self::Rated(rated) => rated.rating.map_or(0, |rating| rating.solutions),
            Self::Unrated(solution) => solution.is_some().into(),
        }
    }

    #[inline]
    pub fn fewest_cards(self) -> Option<usize> {
        match self {
            Self::Rated(rated) => rated.answer.fewest_cards(),
            Self::Unrated(solution) => solution?.fewest_cards,
        }
    }

    /// Every listed solution as text. A hand may have a million, so each is made when it is asked for.
    pub fn texts(self) -> impl Iterator<Item = String> {
        match self {
            Self::Rated(rated) => Either::Left(rated.answer.listed().map(Solution::text)),
            Self::Unrated(only) => Either::Right(only.map(|only| only.text.clone()).into_iter()),
        }
    }

    /// The same, as expressions.
    pub fn solutions(self) -> impl Iterator<Item = Expression<Value>> {
        match self {
            Self::Rated(rated) => Either::Left(rated.answer.listed().map(Solution::expression)),
            Self::Unrated(only) => {
                Either::Right(only.map(|only| only.expression.clone()).into_iter())
            }
        }
    }

    /// A listed solution, counted from 0.
    pub fn solution(self, solution: usize) -> Option<Expression<Value>> {
        match self {
            Self::Rated(rated) => rated.answer.listed().nth(solution).map(Solution::expression),
            Self::Unrated(only) => {
                only.filter(|_| solution == 0).map(|only| only.expression.clone())
            }
        }
    }

    /// The same, as steps.
    pub fn steps(self, solution: usize, puzzle: &AnyPuzzle, moves: Moves) -> Vec<String> {
        self.solution(solution).map(|it| steps(&it, puzzle, moves)).unwrap_or_default()
    }
}

/// A solution as steps. Working it out is also a check of it.
pub fn steps(solution: &Expression<Value>, puzzle: &AnyPuzzle, moves: Moves) -> Vec<String> {
    worked_steps(solution, (&puzzle.position(), puzzle.target()), moves)
        .expect("the engines' solutions are right")
}

/// An answer that outlives its [`Answerer`].
pub enum Kept {
    Rated(Answer, Option<Rating>),
    Unrated(Option<Unrated>),
}

impl Kept {
    pub fn answered(&self) -> Answered<'_> {
        match self {
            Self::Rated(answer, rating) => Answered::Rated(Rated { answer, rating: *rating }),
            Self::Unrated(solution) => Answered::Unrated(solution.as_ref()),
        }
    }
}

/// Answers one puzzle after another, on one thread. Each method fails where there is no verdict: past a
/// limit, or for a large hand that was not solved.
pub struct Answerer<'a> {
    rater: Rater<'a>,
    last: Option<Unrated>,
    pub decider: Decider<'a>,
}

impl<'a> Answerer<'a> {
    pub fn new(
        moves: Moves,
        model: &'a Model,
        (budget, observer): (Budget, &'a dyn Observer),
    ) -> Self {
        let decider = Decider::new(moves, budget, observer);
        Self { rater: Rater::new(moves, model), last: None, decider }
    }

    /// With the easiest solution.
    pub fn answer(&mut self, puzzle: &AnyPuzzle) -> Result<Answered<'_>> {
        Ok(self.answer_in(puzzle, Detail::Easiest)?.0)
    }

    /// The decider is free to be asked more while the answer is in use.
    pub fn answer_in(
        &mut self,
        puzzle: &AnyPuzzle,
        detail: Detail,
    ) -> Result<(Answered<'_>, &mut Decider<'a>)> {
        let answered = match puzzle {
            AnyPuzzle::Plain(puzzle) => Answered::Rated(self.rater.rate(puzzle, detail)?),
            AnyPuzzle::General(position, target) => {
                self.last = self.decider.general().solve(position, *target)?.map(Unrated::from);
                Answered::Unrated(self.last.as_ref())
            }
        };
        Ok((answered, &mut self.decider))
    }

    pub fn keep(mut self, puzzle: &AnyPuzzle, detail: Detail) -> Result<Kept> {
        Ok(match self.answer_in(puzzle, detail)?.0 {
            Answered::Rated(Rated { rating, .. }) => Kept::Rated(self.rater.into_answer(), rating),
            Answered::Unrated(_) => Kept::Unrated(self.last),
        })
    }

    /// Every solution, and sentences on why the puzzle is as hard as it is.
    pub fn explain(
        mut self,
        puzzle: &AnyPuzzle,
        scale: (&Model, Thresholds),
    ) -> Result<(Kept, Vec<String>)> {
        let AnyPuzzle::Plain(plain) = puzzle else {
            let kept = self.keep(puzzle, Detail::All)?;
            let explanation = kept.answered().labels(scale.1).into_iter().flat_map(|(_, tags)| {
                let needs = tags.iter().map(|tag| format!("It {}.", tag.meaning()));
                [format!("{puzzle} is solvable, and has no rating.")].into_iter().chain(needs)
            });
            let explanation = explanation.collect();
            return Ok((kept, explanation));
        };
        let (Rated { rating, .. }, features) = self.rater.features(plain)?;
        let explanation = rating.map(|rating| explain(scale, plain, rating, features[0]));
        Ok((Kept::Rated(self.rater.into_answer(), rating), explanation.unwrap_or_default()))
    }

    /// The whole number nearest to the target that a puzzle's numbers make, and the easiest way to it.
    pub fn nearest(&mut self, puzzle: &AnyPuzzle) -> Result<(u128, String)> {
        let (value, any_way) = self.decider.nearest(puzzle)?;
        let target = value.try_into().ok().and_then(|value| checked_target(value).ok());
        let easiest = puzzle.plain().zip(target.filter(|&target| target > 0));
        let easiest = easiest.and_then(|(&puzzle, target)| {
            let rated = self.rater.rate(&Puzzle { target, ..puzzle }, Detail::Easiest);
            Some(rated.ok()?.answer.easiest()?.text())
        });
        Ok((value, easiest.unwrap_or(any_way)))
    }
}

/// Answers the questions that need no model.
pub struct Decider<'a> {
    moves: Moves,
    budget: Budget,
    observer: &'a dyn Observer,
    /// The most steps that the general engine may take in all.
    work: Option<u64>,
    /// It is started when it is first needed, since a plain puzzle takes less time than that.
    general: Option<General<'a>>,
}

impl<'a> Decider<'a> {
    pub fn new(moves: Moves, budget: Budget, observer: &'a dyn Observer) -> Self {
        Self { moves, budget, observer, work: None, general: None }
    }

    pub(crate) fn bounded(moves: Moves, budget: Budget, work: u64) -> Self {
        Self { work: Some(work), ..Self::new(moves, budget, &()) }
    }

    /// The engine that takes any position.
    pub fn general(&mut self) -> &mut General<'a> {
        self.general.get_or_insert_with(|| match self.work {
            Some(work) => General::bounded(self.moves, self.budget, work),
            None => General::new(self.moves, self.budget, self.observer),
        })
    }

    pub(crate) fn makes(&mut self, puzzle: &AnyPuzzle) -> Result<bool> {
        match puzzle {
            AnyPuzzle::Plain(puzzle) => reach::is_solvable(self.moves, &puzzle.hand, puzzle.target),
            AnyPuzzle::General(position, target) => self.general().makes(position, *target),
        }
    }

    /// The whole number nearest to the target that a puzzle's numbers make, and some way to it.
    pub fn nearest(&mut self, puzzle: &AnyPuzzle) -> Result<(u128, String)> {
        match puzzle {
            AnyPuzzle::Plain(puzzle) => {
                nearest(self.moves, puzzle).map(|(value, way)| (value, way.to_string()))
            }
            AnyPuzzle::General(position, target) => {
                let found = self.general().nearest(position, *target);
                let found = found.map(|(value, way)| (value, way.text()));
                found.ok_or_else(|| refused!("no nearest whole number was found for {puzzle}"))
            }
        }
    }
}
