//! Fits one model to some studies, and measures it on puzzles that it was not fitted to.
//!
//! Everything here is deterministic, so the same measurements give the same model file anywhere.

mod figures;
mod loss;
mod newton;
mod study;

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use self::figures::Prediction;
pub use self::figures::{Accuracy, Comparison};
use self::loss::Loss;
use self::newton::{MOST_STEPS, minimise};
use self::study::fitted_features;
pub(crate) use self::study::{Example, Scored, Study};
use crate::error::Result;
use crate::observer::Observer;
use crate::rating::features::COUNT;
use crate::rating::{Fitted, MAX_WEIGHT, Milli, Model, Thresholds};

pub(crate) const FOLDS: usize = 5;

/// A fitted model, and how well it does. It prints as a summary for people.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Calibration {
    /// The model, as its file holds it.
    pub model: Model,
    /// The rows of the first study, which are those of the job's own inputs.
    pub rows: u64,
    /// The different puzzles among them.
    pub puzzles: u64,
    /// Spearman's correlation of each puzzle's mean score with ratings in five-fold cross-validation.
    pub correlation: f64,
    /// The same for the rule that fewer solutions are harder.
    pub baseline: f64,
    /// The same for the default model, as it is.
    pub default_correlation: f64,
    /// All the figures of every study.
    pub studies: Vec<Accuracy>,
}

/// The first study sets the scale and the tiers. Each needs scores that are not all equal.
#[inline]
pub(crate) fn fit(
    studies: &[Study],
    id: Option<&str>,
    observer: &dyn Observer,
) -> Result<Calibration> {
    observer.begin(Some((FOLDS as u64 + 1) * MOST_STEPS), "fitting steps");
    let best = |loss: &Loss<'_>, start: Vec<f64>| {
        minimise(start, |at| loss.value(at), |at| loss.slope(at), observer)
    };
    let loss = Loss::new(studies, |_| true);
    let parameters = best(&loss, loss.start())?;
    let fold_of = folds(studies);
    let without = |fold: usize| {
        let loss = Loss::new(studies, |example| fold_of(example) != fold);
        Ok((best(&loss, parameters.clone())?, loss))
    };
    let folds: Vec<(Vec<f64>, Loss<'_>)> = (0..FOLDS).map(without).collect::<Result<_>>()?;
    let accuracy = |(at, study): (usize, &Study)| {
        let predict = |example: &Example| {
            let (parameters, loss) = &folds[fold_of(example)];
            let (offset, scale) = loss.line(parameters, at);
            let costs = example.solutions.iter().map(|solution| solution.cost(parameters));
            let easiest = costs.enumerate().min_set_by(|a, b| a.1.total_cmp(&b.1));
            Prediction {
                rating: offset + scale * example.cost(parameters),
                easiest: easiest.into_iter().map(|(place, _)| place).collect(),
            }
        };
        Accuracy::of(study, &study.examples.iter().map(predict).collect_vec())
    };
    let accuracies = studies.iter().enumerate().map(accuracy).collect_vec();
    let Accuracy { rows, puzzles, correlation, .. } = accuracies[0];
    Ok(Calibration {
        model: rounded_model(&parameters, loss.line(&parameters, 0), &studies[0], id),
        rows,
        puzzles,
        correlation: correlation.fitted,
        baseline: correlation.by_count,
        default_correlation: correlation.by_default,
        studies: accuracies,
    })
}

/// Deals the puzzles into folds at random. One that is in several studies is in one fold.
fn folds(studies: &[Study]) -> impl Fn(&Example) -> usize {
    let key = |example: &Example| (example.puzzle.hand, example.puzzle.target);
    let examples = studies.iter().flat_map(|study| &study.examples);
    let puzzles = examples.map(key).sorted_unstable().dedup().collect_vec();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let shuffled = (0..puzzles.len()).sorted_by_cached_key(|_| random.next_u64()).collect_vec();
    move |example| shuffled[puzzles.partition_point(|&puzzle| puzzle < key(example))] % FOLDS
}

/// A model with these weights for the fitted features, rounded as its file has them.
fn model_of(exact: impl IntoIterator<Item = f64>, (offset, scale): (f64, f64)) -> Model {
    let mut weights = [0; COUNT];
    for (feature, weight) in fitted_features().zip(exact) {
        weights[feature as usize] = Milli::nearest(weight.clamp(-MAX_WEIGHT, MAX_WEIGHT)).0 as i32;
    }
    let five_digits = format!("{scale:.4e}").parse().unwrap_or(scale);
    Model::with_weights(weights, Milli::nearest(offset).to_f64(), five_digits)
}

/// The model that a fit starts from.
pub(crate) fn prior_model() -> Model {
    model_of(fitted_features().map(|feature| feature.prior()), (0.0, 1.0))
}

/// With tiers that split this study's rows.
fn rounded_model(parameters: &[f64], line: (f64, f64), study: &Study, id: Option<&str>) -> Model {
    let mut model = model_of(parameters.iter().copied(), line);
    let weights = fitted_features().map(|feature| model.weight(feature)).collect_vec();
    let rate =
        |example: &Example| Milli::nearest(model.offset + model.scale * example.cost(&weights));
    let ratings = study.examples.iter().map(rate).collect_vec();
    let ratings = study.rows.iter().map(|row| ratings[row.example]).sorted_unstable().collect_vec();
    let puzzles = study.examples.iter().map(|example| example.puzzle).collect_vec();
    model.tiers = Thresholds::splitting(&ratings).expect("a fit has rows").0;
    model.fitted = Fitted::of(&puzzles, study.moves);
    model.id = id.map_or_else(|| format!("fit-{}", model.fingerprint()), str::to_owned);
    model
}
