//! Gathers measured puzzles, and checks that a model can be fitted to them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::forms::Detail;
use crate::error::{Problem, Result, invalid, refused, unmet};
use crate::game::{AnyPuzzle, Puzzle};
use crate::jobs::fit::{Example, Scored, TrainingData};
use crate::observer::Observer;
use crate::rating::{Amounts, Rater};
use crate::request::{CalibrateJob, Harder, Scale};
use crate::text::{counted, grouped, quoted};

/// With fewer different puzzles, a fit says nothing.
const LEAST_PUZZLES: usize = 30;
/// A fit goes over every solution some thousands of times.
const MOST_SOLUTIONS: u64 = 1_000_000;
/// On the linear scale, some score must be this far from the first for three decimals to tell.
const LEAST_SPREAD: f64 = 0.05;

pub(crate) struct Measurements<'a> {
    /// With the default model, which the fit is compared to.
    rater: Rater<'a>,
    harder: Harder,
    sample: TrainingData,
    /// Where each puzzle is among the examples.
    places: FxHashMap<Puzzle, usize>,
    solutions: u64,
}

impl<'a> Measurements<'a> {
    pub(crate) fn new(rater: Rater<'a>, harder: Harder) -> Self {
        Self {
            rater,
            harder,
            sample: TrainingData::default(),
            places: FxHashMap::default(),
            solutions: 0,
        }
    }

    pub(crate) fn add(&mut self, puzzle: AnyPuzzle, score: f64) -> Result<()> {
        let AnyPuzzle::Plain(puzzle) = puzzle else {
            return Err(invalid!(
                "only 2 to 8 cards with a target above 0 have a difficulty; remove the row"
            ));
        };
        let next = self.sample.examples.len();
        let example = *self.places.entry(puzzle).or_insert(next);
        if example == next {
            let example = self.example(puzzle)?;
            self.sample.examples.push(example);
        }
        let score = if self.harder == Harder::Higher { score } else { -score };
        self.sample.rows.push(Scored { example, score });
        Ok(())
    }

    fn example(&mut self, puzzle: Puzzle) -> Result<Example> {
        let Some(rating) = self.rater.rate(&puzzle, Detail::Easiest)?.rating else {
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
        let (_, features) = self.rater.features(&puzzle)?;
        Ok(Example {
            puzzle,
            by_default: rating.difficulty,
            hand: (&Amounts::of_hand(&puzzle.hand, puzzle.target)).into(),
            // In a fixed order, so that the fit's float sums do not depend on the model that found them.
            solutions: features.iter().sorted_unstable().map(Into::into).collect(),
        })
    }

    /// The sample, if it is enough for a fit. Messages call its source `name`.
    pub(crate) fn sample(
        mut self,
        scale: Scale,
        (name, score_column): (&str, &str),
        observer: &dyn Observer,
    ) -> Result<TrainingData> {
        let (puzzles, rows) = (self.sample.examples.len(), &self.sample.rows);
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
        if scale == Scale::Linear && self.harder == Harder::Lower {
            // A harder puzzle has a higher rating, so these scores, which were negated, count down from the best.
            let highest = rows.iter().map(|row| -row.score).fold(f64::MIN, f64::max);
            let are_shares = highest <= 1.0 && rows.iter().all(|row| row.score <= 0.0);
            let best = if are_shares { 1.0 } else { highest };
            self.sample.rows.iter_mut().for_each(|row| row.score += best);
            let column = quoted(score_column);
            observer.notice(&format!(
                "a rating will predict {best} minus {column}, so higher is harder"
            ));
        }
        Ok(self.sample)
    }
}
