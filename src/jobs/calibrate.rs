//! Gathers measured puzzles, and checks that a model can be fitted to them.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::answer::Answerer;
use crate::engine::forms::Detail;
use crate::error::{Problem, Result, invalid, refused, unmet};
use crate::game::{AnyPuzzle, Moves, Position, Puzzle};
use crate::grade::{GradeOptions, Grader};
use crate::jobs::fit::{Example, Scored, Study};
use crate::observer::Observer;
use crate::rating::{Amounts, Model, Rater};
use crate::request::{CalibrateJob, Harder, Scale};
use crate::solver::Solver;
use crate::text::{counted, grouped, quoted};

/// With fewer different puzzles, a fit says nothing.
const LEAST_PUZZLES: usize = 30;
/// A fit goes over every solution some tens of times, and holds them all in memory.
const MOST_SOLUTIONS: u64 = 1_000_000;
/// On the linear scale, some score must be this far from the first for three decimals to tell.
const LEAST_SPREAD: f64 = 0.05;

pub(crate) struct Measurements<'a> {
    job: &'a CalibrateJob,
    /// The default model, which the fit is compared to.
    default: (&'a Model, Rater<'a>),
    /// These two list solutions in one order, which no release's default changes.
    lister: Rater<'a>,
    ranker: Answerer<'a>,
    grader: Grader,
    study: Study,
    /// Where each puzzle is among the examples.
    places: FxHashMap<Puzzle, usize>,
    solutions: u64,
    /// For an example and a text, which solution that is, if any.
    texts: FxHashMap<(usize, String), Option<usize>>,
    /// How many rows have a text that is no solution, and what is wrong with the first.
    unused: (u64, Option<String>),
}

impl<'a> Measurements<'a> {
    /// Messages call them `name`. The `priors` are the model that a fit starts from.
    pub(crate) fn new(
        job: &'a CalibrateJob,
        (name, weight): (String, f64),
        (solver, moves): (&Solver, Moves),
        [default, priors]: [&'a Model; 2],
    ) -> Self {
        let mut options = GradeOptions::default();
        options.rank = true;
        let (examples, rows) = (Vec::new(), Vec::new());
        Self {
            job,
            default: (default, Rater::new(moves, default)),
            lister: Rater::new(moves, priors),
            ranker: Answerer::new(moves, priors, (solver.budget, &())),
            grader: Grader { moves, ..solver.grader(options, job.options.faces()) },
            study: Study { name, moves, scale: job.scale, weight, examples, rows },
            places: FxHashMap::default(),
            solutions: 0,
            texts: FxHashMap::default(),
            unused: (0, None),
        }
    }

    /// Adds a row. What its player has `written` may be empty.
    pub(crate) fn add(&mut self, puzzle: AnyPuzzle, score: f64, written: &str) -> Result<()> {
        let AnyPuzzle::Plain(puzzle) = puzzle else {
            return Err(invalid!(
                "only 2 to 8 cards with a target above 0 have a difficulty; remove the row"
            ));
        };
        let next = self.study.examples.len();
        let example = *self.places.entry(puzzle).or_insert(next);
        if example == next {
            let example = self.example(puzzle)?;
            self.study.examples.push(example);
        }
        let score = if self.job.harder == Harder::Higher { score } else { -score };
        self.study.rows.push(Scored { example, score });
        if written.is_empty() { Ok(()) } else { self.add_solution(example, written) }
    }

    fn add_solution(&mut self, example: usize, written: &str) -> Result<()> {
        let Example { puzzle, found, .. } = &mut self.study.examples[example];
        let place = match self.texts.entry((example, written.to_owned())) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let hand = Position::from(&puzzle.hand[..]);
                let grade = self.grader.grade(&hand.0, puzzle.target, written)?;
                let grade = grade.ranked((&hand, puzzle.target), || &mut self.ranker)?;
                if grade.rank.is_none() && self.unused.1.is_none() {
                    self.unused.1 =
                        Some(format!("{} for {puzzle}. {}", quoted(written), grade.reason));
                }
                *new.insert(grade.rank.map(|rank| rank as usize - 1))
            }
        };
        match (place, found.iter_mut().find(|(at, _)| Some(*at) == place)) {
            (_, Some((_, by))) => *by += 1.0,
            (Some(place), None) => found.push((place, 1.0)),
            (None, None) => self.unused.0 += 1,
        }
        Ok(())
    }

    fn example(&mut self, puzzle: Puzzle) -> Result<Example> {
        let (default, rater) = &mut self.default;
        let Some(rating) = rater.rate(&puzzle, Detail::Easiest)?.rating else {
            return Err(invalid!(
                "{puzzle} is unsolvable under these rules, so it has no difficulty; remove the row, or pass the rules that it was played by"
            ));
        };
        self.solutions += rating.solutions;
        if self.solutions > MOST_SOLUTIONS {
            return Err(refused!(
                "the different puzzles so far have over {} solutions, too many to fit; give fewer puzzles or smaller hands",
                grouped(MOST_SOLUTIONS)
            ));
        }
        let (_, features) = self.lister.features(&puzzle)?;
        Ok(Example {
            puzzle,
            hand: (&Amounts::of_hand(&puzzle.hand, puzzle.target)).into(),
            solutions: features.iter().map(Into::into).collect(),
            found: Vec::new(),
            by_default: rating.difficulty,
            easiest_by_default: default.cheapest(&features),
        })
    }

    /// The study, if it is enough for a fit.
    pub(crate) fn study(mut self, score_column: &str, observer: &dyn Observer) -> Result<Study> {
        let Study { ref name, scale, ref rows, .. } = self.study;
        if let (count, Some(first)) = &self.unused {
            observer.notice(&format!(
                "{name}: what is written in {} is no solution, so only the score is used. The first is {first}",
                counted(*count, "row")
            ));
        }
        if let Some(column) = self.job.solution_column.as_ref().filter(|_| self.texts.is_empty()) {
            let column = quoted(column);
            observer.notice(&format!("{name}: {column} is empty, so only the scores are used"));
        }
        let puzzles = self.study.examples.len();
        if puzzles < LEAST_PUZZLES {
            return Err(invalid!(
                "{name} has {}, too few rows for a fit; give at least {LEAST_PUZZLES}, and hundreds if you can",
                counted(puzzles, "different puzzle")
            ));
        }
        if rows.iter().map(|row| row.score).all_equal() {
            return Err(unmet!(
                Problem::BadSetting,
                format!(
                    "{name}: every score in {} is the same, so there is nothing to fit; check ",
                    quoted(score_column)
                ),
                CalibrateJob::SCORE_COLUMN
            ));
        }
        let first = rows[0].score;
        if scale == Scale::Linear && rows.iter().all(|row| (row.score - first).abs() < LEAST_SPREAD)
        {
            return Err(unmet!(
                Problem::BadSetting,
                format!(
                    "{name}: the scores differ too little for ratings with three decimals; multiply them by 1,000 or use "
                ),
                CalibrateJob::SCALE.to("rank")
            ));
        }
        if scale == Scale::Linear && self.job.harder == Harder::Lower {
            // A harder puzzle has a higher rating, so these scores, which were negated, count down from the best.
            let highest = rows.iter().map(|row| -row.score).fold(f64::MIN, f64::max);
            let are_shares = highest <= 1.0 && rows.iter().all(|row| row.score <= 0.0);
            let best = if are_shares { 1.0 } else { highest };
            self.study.rows.iter_mut().for_each(|row| row.score += best);
            let column = quoted(score_column);
            observer.notice(&format!(
                "a rating will predict {best} minus {column}, so higher is harder"
            ));
        }
        Ok(self.study)
    }
}
