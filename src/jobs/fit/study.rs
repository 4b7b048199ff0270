//! What a model is fitted to: measured puzzles, each with the features of all its solutions.

use crate::game::{Moves, Puzzle};
use crate::rating::Milli;
use crate::rating::features::{Amounts, Feature, ONE};
use crate::request::Scale;

/// The features that a fit gives weights to, in the order of its parameters.
pub(super) fn fitted_features() -> impl Iterator<Item = Feature> {
    Feature::ALL.iter().copied().filter(|feature| !feature.is_retired())
}

/// The fitted features that are present, with their amounts.
pub(crate) struct Sparse(Box<[(u8, f32)]>);

impl From<&Amounts> for Sparse {
    fn from(amounts: &Amounts) -> Self {
        let amounts = fitted_features().map(|feature| amounts.0[feature as usize]);
        let present = amounts.enumerate().filter(|&(_, amount)| amount != 0);
        Self(present.map(|(i, amount)| (i as u8, amount as f32 / ONE as f32)).collect())
    }
}

impl Sparse {
    pub(super) fn cost(&self, weights: &[f64]) -> f64 {
        self.0.iter().map(|&(i, amount)| weights[usize::from(i)] * f64::from(amount)).sum()
    }

    pub(super) fn add_to(&self, totals: &mut [f64], times: f64) {
        self.0.iter().for_each(|&(i, amount)| totals[usize::from(i)] += times * f64::from(amount));
    }
}

/// One measured puzzle.
pub(crate) struct Example {
    pub(crate) puzzle: Puzzle,
    pub(crate) hand: Sparse,
    pub(crate) solutions: Vec<Sparse>,
    /// The solutions that people found, each with how many did.
    pub(crate) found: Vec<(usize, f64)>,
    /// Its difficulty by the default model.
    pub(crate) by_default: Milli,
    /// The solutions that cost least by the default model.
    pub(crate) easiest_by_default: Vec<usize>,
}

impl Example {
    /// The cost of the search among its solutions. `shares` gets each one's share of the finds.
    pub(super) fn search_cost(&self, weights: &[f64], shares: &mut Vec<f64>) -> f64 {
        shares.clear();
        shares.extend(self.solutions.iter().map(|solution| solution.cost(weights)));
        let least = shares.iter().copied().fold(f64::INFINITY, f64::min);
        shares.iter_mut().for_each(|share| *share = libm::exp(least - *share));
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        least - libm::log(total)
    }

    /// Its difficulty, before any offset and scale.
    pub(super) fn cost(&self, weights: &[f64]) -> f64 {
        self.hand.cost(weights) + self.search_cost(weights, &mut Vec::new())
    }
}

/// One measurement. A higher score is harder.
#[derive(Clone, Copy)]
pub(crate) struct Scored {
    pub(crate) example: usize,
    pub(crate) score: f64,
}

/// Measurements of one kind, under one set of rules. A log has many rows for each puzzle, and a step
/// of a fit costs only the puzzles.
pub(crate) struct Study {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) moves: Moves,
    pub(crate) scale: Scale,
    /// How much each row counts.
    pub(crate) weight: f64,
    /// In the order of their first rows.
    pub(crate) examples: Vec<Example>,
    pub(crate) rows: Vec<Scored>,
}

impl Study {
    /// If its scores are yes or no, the harder of the two.
    pub(super) fn failure(&self) -> Option<f64> {
        let is_either =
            |hard: &f64| self.rows.iter().all(|it| [*hard, hard - 1.0].contains(&it.score));
        // Where lower is harder, the scores are negated.
        [1.0, 0.0].into_iter().find(is_either)
    }

    /// By puzzle. One trial is mostly luck, so a correlation over rows would say little of the model.
    pub(super) fn mean_scores(&self) -> Vec<f64> {
        let mut totals: Vec<(f64, f64)> = vec![(0.0, 0.0); self.examples.len()];
        for &Scored { example, score } in &self.rows {
            totals[example] = (totals[example].0 + score, totals[example].1 + 1.0);
        }
        totals.into_iter().map(|(sum, rows)| sum / rows).collect()
    }
}
