//! The one place that gives a puzzle to the engine that takes it. A plain one is rated by the fast engine.
//! Any other is decided by the general one, which also rates a small hand.

use std::sync::LazyLock;

use itertools::Either;

use crate::engine::cores::Forms;
use crate::engine::forms::{Answer, Detail};
use crate::engine::general::{Found, General, Printed, is_large};
use crate::engine::{Budget, nearest, reach};
use crate::error::{Result, refused};
use crate::game::{
    AnyPuzzle, Expression, Moves, Puzzle, Solution, Value, checked_target, worked_steps,
};
use crate::observer::Observer;
use crate::rating::features::{Amounts, CountFeatures};
use crate::rating::{Milli, Model, Rated, Rater, Rating, Tag, Tags, Thresholds, Tier, explain};

static NO_SOLUTION: LazyLock<Answer> = LazyLock::new(Answer::default);

/// What a summary counts of a solvable puzzle.
pub type Labels = (Option<Tier>, Tags);

/// What the general engine knows of a solvable puzzle.
#[derive(Clone, Debug)]
pub struct Listed {
    /// As many as were asked for, or one if it has no rating.
    solutions: Printed,
    rating: Option<Rating>,
    tags: Tags,
    needs_extras: bool,
    fewest_cards: Option<usize>,
}

impl From<Found> for Listed {
    fn from(Found { solution, needed, needs_extras, fewest_numbers: fewest_cards }: Found) -> Self {
        let tags = needed.into_iter().map(Tag::of).collect();
        Self { solutions: (&solution).into(), rating: None, tags, needs_extras, fewest_cards }
    }
}

impl Listed {
    /// Easiest first.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.solutions.texts()
    }
}

/// What is known of a puzzle.
#[derive(Clone, Copy)]
pub enum Answered<'a> {
    /// A plain puzzle, or an unsolvable one that would have had a rating.
    Rated(Rated<'a>),
    /// Nothing if it is unsolvable.
    General(Option<&'a Listed>),
}

impl<'a> Answered<'a> {
    pub fn unsolvable(puzzle: &AnyPuzzle) -> Self {
        match puzzle.is_rated() {
            true => Self::Rated(Rated { answer: &NO_SOLUTION, rating: None }),
            false => Self::General(None),
        }
    }

    #[inline]
    pub fn rating(self) -> Option<Rating> {
        match self {
            Self::Rated(rated) => rated.rating,
            Self::General(listed) => listed?.rating,
        }
    }

    /// Nothing if it is unsolvable.
    #[inline]
    pub fn tags(self) -> Option<Tags> {
        match self {
            Self::Rated(rated) => rated.rating.map(|rating| rating.tags),
            Self::General(listed) => listed.map(|listed| listed.tags),
        }
    }

    /// Nothing if it is unsolvable.
    pub fn labels(self, thresholds: Thresholds) -> Option<Labels> {
        Some((self.difficulty().map(|difficulty| thresholds.tier(difficulty)), self.tags()?))
    }

    pub fn difficulty(self) -> Option<Milli> {
        self.rating().map(|rating| rating.difficulty)
    }

    #[inline]
    pub fn is_solvable(self) -> bool {
        self.tags().is_some()
    }

    /// Whether it is solvable, but would not be with no extras.
    #[inline]
    pub fn needs_extras(self) -> bool {
        matches!(self, Self::General(Some(Listed { needs_extras: true, .. })))
    }

    /// The number of distinct solutions. A puzzle that has no rating has 1 or 0.
    pub fn count(self) -> u64 {
        self.rating().map_or(self.is_solvable().into(), |rating| rating.solutions)
    }

    #[inline]
    pub fn fewest_cards(self) -> Option<usize> {
        match self {
            Self::Rated(rated) => rated.answer.fewest_cards(),
            Self::General(listed) => listed?.fewest_cards,
        }
    }

    fn listed(self) -> Either<&'a Answer, &'a Printed> {
        match self {
            Self::Rated(rated) => Either::Left(rated.answer),
            Self::General(Some(listed)) => Either::Right(&listed.solutions),
            Self::General(None) => Either::Left(&NO_SOLUTION),
        }
    }

    /// Every listed solution as text. A hand may have a million, so each is made when it is asked for.
    pub fn texts(self) -> impl Iterator<Item = String> {
        self.listed().map_either(
            |answer| answer.listed().map(Solution::text),
            |all| all.texts().map(str::to_owned),
        )
    }

    /// The same, as expressions.
    pub fn solutions(self) -> impl Iterator<Item = Expression<Value>> {
        self.listed().map_either(
            |answer| answer.listed().map(Solution::expression),
            |all| all.expressions(0).map(|(it, _)| it),
        )
    }

    /// A listed solution, counted from 0.
    pub fn solution(self, solution: usize) -> Option<Expression<Value>> {
        self.listed().either(
            |answer| answer.listed().nth(solution).map(Solution::expression),
            |all| all.expressions(solution).next().map(|(it, _)| it),
        )
    }

    /// Which distinct solution an expression is, counted from 0, where all are listed. One that has several
    /// cores is the solution that is printed just so, or else the easiest of them.
    pub fn place_of(self, expression: &Expression<Value>) -> Option<usize> {
        let mut forms = Forms::default();
        let form = forms.of(expression)?;
        let cores = forms.cores(form).to_vec();
        let as_printed =
            (cores.len() > 1).then(|| self.solutions().position(|it| it == *expression));
        let mut has_core = |solution: &Expression<Value>, name: Option<&str>| match name {
            Some(name) => cores.iter().any(|&core| forms.name(core) == name),
            None => forms.of(solution).is_some_and(|form| cores.contains(&forms.cores(form)[0])),
        };
        as_printed.flatten().or_else(|| match self.listed() {
            Either::Left(answer) => answer.cores().position(|it| has_core(&it.expression(), None)),
            Either::Right(all) => all.expressions(0).position(|(it, core)| has_core(&it, core)),
        })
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
    General(Option<Listed>),
}

impl From<Answered<'_>> for Kept {
    fn from(answered: Answered<'_>) -> Self {
        match answered {
            Answered::Rated(Rated { answer, rating }) => Self::Rated(answer.clone(), rating),
            Answered::General(listed) => Self::General(listed.cloned()),
        }
    }
}

impl Kept {
    pub fn answered(&self) -> Answered<'_> {
        match self {
            Self::Rated(answer, rating) => Answered::Rated(Rated { answer, rating: *rating }),
            Self::General(listed) => Answered::General(listed.as_ref()),
        }
    }
}

/// Answers one puzzle after another, on one thread. Each method fails where there is no verdict: past a
/// limit, or for a large hand that was not solved.
pub struct Answerer<'a> {
    pub(crate) rater: Rater<'a>,
    model: &'a Model,
    last: Option<Listed>,
    pub decider: Decider<'a>,
}

impl<'a> Answerer<'a> {
    pub fn new(
        moves: Moves,
        model: &'a Model,
        (budget, observer): (Budget, &'a dyn Observer),
    ) -> Self {
        let decider = Decider::new(moves, budget, observer);
        Self { rater: Rater::new(moves, model), model, last: None, decider }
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
            _ => {
                self.last = self.list(puzzle, detail)?.map(|(listed, _)| listed);
                self.last
                    .as_ref()
                    .map_or(Answered::unsolvable(puzzle), |it| Answered::General(Some(it)))
            }
        };
        Ok((answered, &mut self.decider))
    }

    /// By the general engine. If the puzzle has a rating, the features of its easiest solution come too.
    fn list(&mut self, puzzle: &AnyPuzzle, detail: Detail) -> Result<Option<(Listed, Amounts)>> {
        let (general, position, target) =
            (self.decider.general(), puzzle.position(), puzzle.target());
        let Some(listed) = general.solve(&position, target)?.map(Listed::from) else {
            return Ok(None);
        };
        let Some(Puzzle { hand, .. }) = puzzle.rated() else {
            return Ok(Some((listed, Amounts::default())));
        };
        let listing = general.list((&position, target), (self.model, &CountFeatures), detail)?;
        let rating =
            Rating::of(self.model, (&hand.sorted(), target), &listing.costs, listing.traits);
        let tags = rating.tags.iter().chain(listed.tags.iter()).collect();
        let (solutions, rating) = (listing.printed, Some(Rating { tags, ..rating }));
        Ok(Some((Listed { solutions, rating, tags, ..listed }, listing.easiest)))
    }

    /// The easiest solution, or else any plain one if ranking them all could take seconds.
    pub(crate) fn hint(&mut self, puzzle: &AnyPuzzle) -> Result<Option<Expression<Value>>> {
        let moves = self.decider.moves;
        match puzzle {
            AnyPuzzle::House(hand, _) if is_large(moves, hand.0.len()) => {
                Ok(self.answer(&puzzle.unrated(moves))?.solution(0))
            }
            _ => Ok(self.answer(puzzle)?.solution(0)),
        }
    }

    pub fn keep(mut self, puzzle: &AnyPuzzle, detail: Detail) -> Result<Kept> {
        let rating = self.answer_in(puzzle, detail)?.0.rating();
        Ok(match puzzle {
            AnyPuzzle::Plain(_) => Kept::Rated(self.rater.into_answer(), rating),
            _ if self.last.is_none() => Answered::unsolvable(puzzle).into(),
            _ => Kept::General(self.last),
        })
    }

    /// Every solution, and sentences on why the puzzle is as hard as it is.
    pub fn explain(
        mut self,
        puzzle: &AnyPuzzle,
        thresholds: Thresholds,
    ) -> Result<(Kept, Vec<String>)> {
        let scale = (self.model, thresholds);
        if let AnyPuzzle::Plain(plain) = puzzle {
            let (Rated { rating, .. }, features) = self.rater.features(plain)?;
            let explanation = rating.map(|rating| explain(scale, plain, rating, features[0]));
            return Ok((
                Kept::Rated(self.rater.into_answer(), rating),
                explanation.unwrap_or_default(),
            ));
        }
        let Some((listed, features)) = self.list(puzzle, Detail::All)? else {
            return Ok((Answered::unsolvable(puzzle).into(), Vec::new()));
        };
        let explanation = match puzzle.rated().zip(listed.rating) {
            Some((rated, rating)) => explain(scale, &rated, rating, features),
            _ => {
                let needs = listed.tags.iter().map(|tag| format!("It {}.", tag.meaning()));
                [format!("{puzzle} is solvable, and has no rating.")]
                    .into_iter()
                    .chain(needs)
                    .collect()
            }
        };
        Ok((Kept::General(Some(listed)), explanation))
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
    pub(crate) moves: Moves,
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
            AnyPuzzle::House(position, target) | AnyPuzzle::General(position, target) => {
                self.general().makes(position, *target)
            }
        }
    }

    /// The whole number nearest to the target that a puzzle's numbers make, and some way to it.
    pub fn nearest(&mut self, puzzle: &AnyPuzzle) -> Result<(u128, String)> {
        match puzzle {
            AnyPuzzle::Plain(puzzle) => {
                nearest(self.moves, puzzle).map(|(value, way)| (value, way.to_string()))
            }
            AnyPuzzle::House(position, target) | AnyPuzzle::General(position, target) => {
                let found = self.general().nearest(position, *target);
                let found = found.map(|(value, way)| (value, way.text()));
                found.ok_or_else(|| refused!("no nearest whole number was found for {puzzle}"))
            }
        }
    }
}
