//! How well ratings predict a study.

use itertools::Itertools;

use super::study::{Example, Study};

/// One measure of some predictions, where 1 is perfect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// For the new model, in five-fold cross-validation.
    pub fitted: f64,
    /// For the default model, as it is.
    pub by_default: f64,
    /// For the number of solutions alone: fewer are harder, and any is as likely as another.
    pub by_count: f64,
}

/// How well one study is predicted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// What messages call its files.
    pub name: String,
    /// Its rows.
    pub rows: u64,
    /// The different puzzles among them.
    pub puzzles: u64,
    /// Spearman's correlation of ratings with each puzzle's mean score.
    pub correlation: Comparison,
    /// If scores are yes or no, the chance that a row with the harder one has the higher rating.
    pub auc: Option<Comparison>,
    /// People's solutions to puzzles that have several.
    pub solutions: u64,
    /// The share of those that are the easiest, if there are any.
    pub easiest: Option<Comparison>,
}

/// What a model says of one puzzle.
pub(super) struct Prediction {
    pub(super) rating: f64,
    /// The solutions that cost least. They share the credit if one of them is found.
    pub(super) easiest: Vec<usize>,
}

impl Accuracy {
    /// `fitted` has a prediction for each of the study's puzzles.
    pub(super) fn of(study: &Study, fitted: &[Prediction]) -> Self {
        let examples = || study.examples.iter();
        let by_default = examples().map(|example| Prediction {
            rating: example.by_default.to_f64(),
            easiest: example.easiest_by_default.clone(),
        });
        let by_count = examples()
            .map(|example| example.solutions.len())
            .map(|count| Prediction { rating: -(count as f64), easiest: (0..count).collect() });
        let (by_default, by_count) = (by_default.collect_vec(), by_count.collect_vec());
        let compare = |measure: &dyn Fn(&[Prediction]) -> f64| Comparison {
            fitted: measure(fitted),
            by_default: measure(&by_default),
            by_count: measure(&by_count),
        };
        let scores = study.mean_scores();
        let correlation = |all: &[Prediction]| {
            spearman(&all.iter().map(|prediction| prediction.rating).collect_vec(), &scores)
        };
        let auc = study.failure().map(|failure| {
            let failed = study.rows.iter().map(|row| row.score == failure).collect_vec();
            let ratings = |all: &[Prediction]| {
                study.rows.iter().map(|row| all[row.example].rating).collect_vec()
            };
            compare(&|all| auc(&ratings(all), &failed))
        });
        let solutions: f64 = examples().flat_map(choices).map(|(_, by)| by).sum();
        let hits = |(example, Prediction { easiest, .. }): (&Example, &Prediction)| {
            let hits = choices(example).iter().filter(|(at, _)| easiest.contains(at));
            hits.map(|(_, by)| by / easiest.len() as f64).sum::<f64>()
        };
        let share = |all: &[Prediction]| examples().zip(all).map(hits).sum::<f64>() / solutions;
        Self {
            name: study.name.clone(),
            rows: study.rows.len() as u64,
            puzzles: study.examples.len() as u64,
            correlation: compare(&correlation),
            auc,
            solutions: solutions as u64,
            easiest: (solutions > 0.0).then(|| compare(&share)),
        }
    }
}

/// The solutions that people found, if they had a choice.
fn choices(example: &Example) -> &[(usize, f64)] {
    if example.solutions.len() > 1 { &example.found } else { &[] }
}

/// Ranks from 0; equal values share the mean of their ranks.
pub(super) fn ranks(values: &[f64]) -> Vec<f64> {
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

/// The share of the pairs of a failure and a success in which the failure has the higher rating.
/// A tie counts half. There must be some of each.
fn auc(ratings: &[f64], failed: &[bool]) -> f64 {
    let of_failures = ranks(ratings).into_iter().zip(failed).filter(|(_, failed)| **failed);
    let (count, total) = of_failures.fold((0.0, 0.0), |(n, sum), (rank, _)| (n + 1.0, sum + rank));
    (total - count * (count - 1.0) / 2.0) / (count * (ratings.len() as f64 - count))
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

    #[test]
    fn auc_counts_a_tie_as_half() {
        // The failure at 2 beats one success and ties with one. That at 9 beats all three.
        assert_eq!(auc(&[1.0, 2.0, 2.0, 5.0, 9.0], &[false, true, false, false, true]), 4.5 / 6.0);
    }
}
