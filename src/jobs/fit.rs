//! Fits a model to measured scores: least squares by L-BFGS, with each weight pulled toward its prior.
//!
//! Everything here is deterministic, so the same measurements give the same model file anywhere.

use std::cell::{Cell, RefCell};

use argmin::core::{CostFunction, Executor, Gradient, State};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::error::{Problem, Result, unmet};
use crate::game::Puzzle;
use crate::observer::Observer;
use crate::rating::features::{Amounts, COUNT, Feature, ONE};
use crate::rating::{MAX_WEIGHT, Milli, Model, Thresholds};
use crate::request::{CalibrateJob, Scale};

pub(crate) const FOLDS: usize = 5;
/// How strongly a weight is pulled toward its prior, against errors in units of the scores' spread.
const PULL: f64 = 0.15;
/// Under [`Scale::Rank`], the difficulty of the median puzzle.
const MIDDLE: f64 = 5.0;
/// A fit ends after this many steps, if not before.
const MOST_STEPS: u64 = 1000;
/// The parameters are the weights, then these two.
const OFFSET: usize = COUNT;
const LOG_SCALE: usize = COUNT + 1;

/// The features that are present, with their amounts.
#[derive(Clone)]
pub(crate) struct Sparse(Box<[(u8, f32)]>);

impl From<&Amounts> for Sparse {
    fn from(amounts: &Amounts) -> Self {
        let present = amounts.0.iter().enumerate().filter(|&(_, &amount)| amount != 0);
        Self(present.map(|(i, &amount)| (i as u8, amount as f32 / ONE as f32)).collect())
    }
}

impl Sparse {
    fn cost(&self, weights: &[f64]) -> f64 {
        self.0.iter().map(|&(i, amount)| weights[usize::from(i)] * f64::from(amount)).sum()
    }

    fn add_to(&self, gradient: &mut [f64], times: f64) {
        self.0
            .iter()
            .for_each(|&(i, amount)| gradient[usize::from(i)] += times * f64::from(amount));
    }
}

/// One measured puzzle.
pub(crate) struct Example {
    pub(crate) puzzle: Puzzle,
    /// Its difficulty by the default model.
    pub(crate) by_default: Milli,
    pub(crate) hand: Sparse,
    pub(crate) solutions: Vec<Sparse>,
}

/// What a model is fitted to. A log has many rows for each puzzle, and a step costs only the puzzles.
#[derive(Default)]
pub(crate) struct TrainingData {
    /// In the order of their first rows.
    pub(crate) examples: Vec<Example>,
    pub(crate) rows: Vec<Scored>,
}

/// One measurement. A higher score is harder.
#[derive(Clone, Copy)]
pub(crate) struct Scored {
    pub(crate) example: usize,
    pub(crate) score: f64,
}

impl TrainingData {
    /// By puzzle. One trial is mostly luck, so a correlation over rows would say little of the model.
    fn mean_scores(&self) -> Vec<f64> {
        let mut totals: Vec<(f64, f64)> = vec![(0.0, 0.0); self.examples.len()];
        for &Scored { example, score } in &self.rows {
            totals[example] = (totals[example].0 + score, totals[example].1 + 1.0);
        }
        totals.into_iter().map(|(sum, rows)| sum / rows).collect()
    }

    fn predictions(&self, parameters: &[f64]) -> Vec<f64> {
        self.examples.iter().map(|example| example.predict(parameters)).collect()
    }
}

impl Example {
    /// The cost of the whole search. `shares` gets each solution's share of the finds.
    fn search_cost(&self, weights: &[f64], shares: &mut Vec<f64>) -> f64 {
        shares.clear();
        shares.extend(self.solutions.iter().map(|solution| solution.cost(weights)));
        let least = shares.iter().copied().fold(f64::INFINITY, f64::min);
        shares.iter_mut().for_each(|share| *share = libm::exp(least - *share));
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        self.hand.cost(weights) + least - libm::log(total)
    }

    fn predict(&self, parameters: &[f64]) -> f64 {
        parameters[OFFSET]
            + libm::exp(parameters[LOG_SCALE]) * self.search_cost(parameters, &mut Vec::new())
    }
}

/// A fitted model, and how well it does. It prints as a summary for people.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Calibration {
    /// The model, as its file holds it.
    pub model: Model,
    /// The rows behind it.
    pub rows: u64,
    /// The different puzzles among them.
    pub puzzles: u64,
    /// Spearman's correlation of each puzzle's mean score with ratings in five-fold cross-validation.
    pub correlation: f64,
    /// The same for the rule that fewer solutions are harder.
    pub baseline: f64,
    /// The same for the default model, as it is.
    pub default_correlation: f64,
}

/// Needs at least [`FOLDS`] different puzzles, and scores that are not all equal.
#[inline]
pub(crate) fn fit(
    sample: &TrainingData,
    scale: Scale,
    id: Option<&str>,
    observer: &dyn Observer,
) -> Result<Calibration> {
    let TrainingData { examples, rows } = sample;
    observer.begin(Some((FOLDS as u64 + 1) * MOST_STEPS), "fitting steps");
    let folds = folds(examples);
    // Run `FOLDS` leaves nothing out, and gives the model.
    let fits: Vec<Vec<f64>> = (0..=FOLDS)
        .into_par_iter()
        .map(|left_out| {
            let kept = rows.iter().copied().filter(|row| folds[row.example] != left_out);
            let fitted = minimise(sample, &kept.collect_vec(), scale, observer);
            // A cancelled fit ends early, in whatever way the optimiser chooses.
            observer.check().and(fitted)
        })
        .collect::<Result<_>>()?;
    let ratings = examples
        .iter()
        .zip(&folds)
        .map(|(example, &fold)| example.predict(&fits[fold]))
        .collect_vec();
    let scores = sample.mean_scores();
    let fewness = examples.iter().map(|example| -(example.solutions.len() as f64));
    let by_default = examples.iter().map(|example| example.by_default.to_f64());
    Ok(Calibration {
        model: rounded_model(fits[FOLDS].clone(), sample, id),
        rows: rows.len() as u64,
        puzzles: examples.len() as u64,
        correlation: spearman(&ratings, &scores),
        baseline: spearman(&fewness.collect_vec(), &scores),
        default_correlation: spearman(&by_default.collect_vec(), &scores),
    })
}

/// Deals the puzzles into folds at random.
fn folds(examples: &[Example]) -> Vec<usize> {
    let key = |example: &Example| (example.puzzle.hand, example.puzzle.target);
    let puzzles = examples.iter().map(key).sorted_unstable().collect_vec();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let shuffled = (0..puzzles.len()).sorted_by_cached_key(|_| random.next_u64()).collect_vec();
    let place = |example: &Example| puzzles.partition_point(|&puzzle| puzzle < key(example));
    examples.iter().map(|example| shuffled[place(example)] % FOLDS).collect()
}

fn rounded_model(mut parameters: Vec<f64>, sample: &TrainingData, id: Option<&str>) -> Model {
    let weights: [i32; COUNT] = std::array::from_fn(|i| {
        Milli::nearest(parameters[i].clamp(-MAX_WEIGHT, MAX_WEIGHT)).0 as i32
    });
    parameters
        .iter_mut()
        .zip(weights)
        .for_each(|(exact, rounded)| *exact = f64::from(rounded) / 1000.0);
    let predictions = sample.predictions(&parameters);
    let ratings = sample
        .rows
        .iter()
        .map(|row| Milli::nearest(predictions[row.example]))
        .sorted_unstable()
        .collect_vec();
    let five_digits = |value: f64| format!("{value:.4e}").parse().unwrap_or(value);
    let mut model = Model {
        id: String::new(),
        fitted: None,
        file: None,
        weights,
        offset: Milli::nearest(parameters[OFFSET]).to_f64(),
        scale: five_digits(libm::exp(parameters[LOG_SCALE])),
        tiers: Thresholds::splitting(&ratings).expect("a fit has rows").0,
    };
    model.id = id.map_or_else(|| format!("fit-{}", model.fingerprint()), str::to_owned);
    model
}

/// The best parameters, with the offset and scale in the units of the ratings.
#[inline]
fn minimise(
    sample: &TrainingData,
    rows: &[Scored],
    scale: Scale,
    observer: &dyn Observer,
) -> Result<Vec<f64>> {
    let scores = rows.iter().map(|row| row.score).collect_vec();
    let count = scores.len() as f64;
    let (goals, centre, spread): (Vec<f64>, f64, f64) = match scale {
        Scale::Rank => {
            (ranks(&scores).iter().map(|rank| 4.0 * (rank + 0.5) / count).collect(), MIDDLE, 1.0)
        }
        Scale::Linear => {
            let mean = scores.iter().sum::<f64>() / count;
            let variance =
                scores.iter().map(|score| (score - mean) * (score - mean)).sum::<f64>() / count;
            let spread = variance.sqrt().max(1e-9);
            (scores.iter().map(|score| (score - mean) / spread).collect(), mean, spread)
        }
    };
    let mut start =
        Feature::ALL.iter().map(|feature| feature.prior()).chain([0.0, 0.0]).collect_vec();
    let predictions = sample.predictions(&start);
    start[OFFSET] = -rows.iter().map(|row| predictions[row.example]).sum::<f64>() / count;
    let loss = Loss::new(sample, rows, &goals, scale, observer);
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 20);
    let failed = |cause: &dyn std::fmt::Display| {
        unmet!(
            Problem::BadSetting,
            format!("the fit failed ({cause}); check the scores for extreme values, or use "),
            CalibrateJob::SCALE.to("rank")
        )
    };
    let outcome = Executor::new(&loss, solver)
        .configure(|state| state.param(start).max_iters(MOST_STEPS))
        .run()
        .map_err(|error| failed(&error))?;
    observer.advance(MOST_STEPS.saturating_sub(loss.evaluations.get()));
    let finite = |best: &&Vec<f64>| best.iter().all(|value| value.is_finite());
    let mut best = outcome
        .state()
        .get_best_param()
        .filter(finite)
        .ok_or_else(|| failed(&"it diverged"))?
        .clone();
    best[OFFSET] = centre + spread * best[OFFSET];
    best[LOG_SCALE] += libm::log(spread);
    Ok(best)
}

/// A loss and its gradient.
type Slope = (f64, Vec<f64>);

struct Loss<'a> {
    /// Each puzzle, with the number of its rows and the mean of their goals. Their squared errors
    /// differ from that many of the mean's only by a constant.
    goals: Vec<(&'a Example, f64, f64)>,
    scale: Scale,
    observer: &'a dyn Observer,
    /// The optimiser asks for the loss and for its gradient separately.
    last: RefCell<(Vec<f64>, Slope)>,
    evaluations: Cell<u64>,
}

impl<'a> Loss<'a> {
    fn new(
        sample: &'a TrainingData,
        rows: &[Scored],
        goals: &[f64],
        scale: Scale,
        observer: &'a dyn Observer,
    ) -> Self {
        let mut sums: Vec<(f64, f64)> = vec![(0.0, 0.0); sample.examples.len()];
        for (row, goal) in rows.iter().zip(goals) {
            let (count, sum) = &mut sums[row.example];
            (*count, *sum) = (*count + 1.0, *sum + goal);
        }
        let measured = sample.examples.iter().zip(sums).filter(|(_, (count, _))| *count > 0.0);
        let goals = measured.map(|(example, (count, sum))| (example, count, sum / count)).collect();
        Self { goals, scale, observer, last: RefCell::default(), evaluations: Cell::new(0) }
    }

    fn at(&self, parameters: &[f64]) -> Slope {
        let last = &mut *self.last.borrow_mut();
        if last.0 != parameters {
            *last = (parameters.to_vec(), self.value_and_gradient(parameters));
            // Nearly every step takes one evaluation.
            let done = self.evaluations.replace(self.evaluations.get() + 1);
            self.observer.advance((done < MOST_STEPS).into());
        }
        last.1.clone()
    }

    fn value_and_gradient(&self, parameters: &[f64]) -> Slope {
        let mut gradient = vec![0.0; parameters.len()];
        let mut loss = 0.0;
        let priors = Feature::ALL.iter().map(|feature| feature.prior()).enumerate();
        for (i, prior) in priors.chain([(LOG_SCALE, 0.0)]) {
            loss += PULL * (parameters[i] - prior) * (parameters[i] - prior);
            gradient[i] += 2.0 * PULL * (parameters[i] - prior);
        }
        let scale = libm::exp(parameters[LOG_SCALE]);
        let mut shares: Vec<f64> = Vec::new();
        for &(example, rows, goal) in &self.goals {
            let cost = example.search_cost(parameters, &mut shares);
            let rating = parameters[OFFSET] + scale * cost;
            let (predicted, slope) = match self.scale {
                Scale::Linear => (rating, 1.0),
                Scale::Rank => {
                    let percentile = 1.0 / (1.0 + libm::exp(-rating));
                    (4.0 * percentile, 4.0 * percentile * (1.0 - percentile))
                }
            };
            loss += rows * (predicted - goal) * (predicted - goal);
            let push = rows * 2.0 * (predicted - goal) * slope;
            gradient[OFFSET] += push;
            gradient[LOG_SCALE] += push * scale * cost;
            example.hand.add_to(&mut gradient, push * scale);
            for (solution, share) in example.solutions.iter().zip(&shares) {
                solution.add_to(&mut gradient, push * scale * share);
            }
        }
        (loss, gradient)
    }
}

impl CostFunction for &Loss<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, parameters: &Vec<f64>) -> Result<f64, argmin::core::Error> {
        self.observer.check()?;
        Ok(self.at(parameters).0)
    }
}

impl Gradient for &Loss<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, parameters: &Vec<f64>) -> Result<Vec<f64>, argmin::core::Error> {
        Ok(self.at(parameters).1)
    }
}

/// Ranks from 0; equal values share the mean of their ranks.
fn ranks(values: &[f64]) -> Vec<f64> {
    let sorted = values.iter().copied().sorted_unstable_by(f64::total_cmp).collect_vec();
    let rank = |value: &f64| {
        let (below, up_to) =
            (sorted.partition_point(|v| v < value), sorted.partition_point(|v| v <= value));
        (below + up_to - 1) as f64 / 2.0
    };
    values.iter().map(rank).collect()
}

/// Spearman's rank correlation; 0 if either side is constant.
fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let middle = (a.len() - 1) as f64 / 2.0;
    let (a, b) = (ranks(a), ranks(b));
    let dot = |a: &[f64], b: &[f64]| {
        a.iter().zip(b).map(|(x, y)| (x - middle) * (y - middle)).sum::<f64>()
    };
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt().max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spearman_handles_ties() {
        // Ranks 0 1.5 1.5 3 against 0 1 2 3: 4.5 / sqrt(4.5 * 5).
        assert!(
            (spearman(&[1.0, 2.0, 2.0, 9.0], &[1.0, 2.0, 3.0, 4.0]) - 0.9_f64.sqrt()).abs() < 1e-12
        );
        assert_eq!(spearman(&[3.0, 2.0, 1.0], &[1.0, 5.0, 9.0]), -1.0);
    }
}
