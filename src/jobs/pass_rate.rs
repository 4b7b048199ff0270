//! pass@k: the chance that some of `k` replies to a puzzle is correct, averaged over the puzzles.
//!
//! Taking each puzzle's first `k` replies would waste the rest, and `1 - (1 - p)^k` is biased. The
//! estimator of Chen and others (2021) averages over every choice of `k` of the `n` replies. With
//! `c` correct, the share of choices that hold none is `C(n - c, k) / C(n, k)`.

use std::collections::BTreeMap;

/// The replies to one puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tries {
    pub(super) replies: u64,
    pub(super) correct: u64,
}

impl Tries {
    fn pass_at(self, k: u64) -> f64 {
        let Self { replies, correct } = self;
        if replies - correct < k {
            return 1.0;
        }
        // The ratio is the same with `c` and `k` exchanged, so the shorter product is taken.
        let (few, many) = (correct.min(k), correct.max(k));
        let (first, rest) = (many as f64 / replies as f64, 1..few);
        let next =
            |passed: f64, i: u64| passed + (1.0 - passed) * many as f64 / (replies - i) as f64;
        if few == 0 { 0.0 } else { rest.fold(first, next) }
    }
}

/// How many puzzles did equally well. Sums are taken in its order, so they are the same on any threads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct PassRates(BTreeMap<Tries, u64>);

impl FromIterator<Tries> for PassRates {
    fn from_iter<T: IntoIterator<Item = Tries>>(puzzles: T) -> Self {
        let mut counts: BTreeMap<Tries, u64> = BTreeMap::new();
        puzzles.into_iter().for_each(|tries| *counts.entry(tries).or_default() += 1);
        Self(counts)
    }
}

impl PassRates {
    pub(super) fn puzzles(&self) -> u64 {
        self.0.values().sum()
    }

    pub(super) fn solved(&self) -> u64 {
        self.0.iter().filter(|(tries, _)| tries.correct > 0).map(|(_, puzzles)| puzzles).sum()
    }

    /// The fewest replies that a puzzle has, and the most.
    pub(super) fn replies(&self) -> Option<(u64, u64)> {
        Some((self.0.keys().next()?.replies, self.0.keys().next_back()?.replies))
    }

    /// The `k` that a summary gives: the powers of two below the fewest replies, and that number.
    pub(super) fn usual_ks(&self) -> Vec<u64> {
        let fewest = self.replies().map_or(1, |(fewest, _)| fewest);
        (0..).map(|power| 1 << power).take_while(|&k| k < fewest).chain([fewest]).collect()
    }

    fn total(&self, figure: impl Fn(Tries) -> f64) -> f64 {
        self.0.iter().map(|(&tries, &puzzles)| figure(tries) * puzzles as f64).sum()
    }

    pub(super) fn pass_at(&self, k: u64) -> Option<f64> {
        let is_known = (1..=self.replies()?.0).contains(&k);
        is_known.then(|| self.total(|tries| tries.pass_at(k)) / self.puzzles() as f64)
    }

    pub(super) fn standard_error(&self) -> Option<f64> {
        let (mean, puzzles) = (self.pass_at(1)?, self.puzzles() as f64);
        let squares = self.total(|tries| (tries.pass_at(1) - mean) * (tries.pass_at(1) - mean));
        (puzzles > 1.0).then(|| (squares / (puzzles - 1.0) / puzzles).sqrt())
    }
}
