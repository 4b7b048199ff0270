//! Runs a census, into rows and statistics or into values for a caller.

use std::ops::ControlFlow;

use super::request::Census;
use super::statistics::CensusStatistics;
use super::stream::{CensusPlan, Fold, SolvedPuzzle, stream};
use super::{rows, summaries};
use crate::error::Result;
use crate::game::Puzzle;
use crate::jobs::solve::Solved;
use crate::jobs::table::{Encode, Summaries, Table};
use crate::jobs::{Enumeration, Shard, Share, Solver};
use crate::observer::Observer;

/// Makes rows and statistics.
struct Tabulate<'a, E> {
    census: &'a Census,
    encode: &'a E,
}

impl<E: Encode> Fold for Tabulate<'_, E> {
    type Totals = CensusStatistics;
    type Chunk = E::Batch;

    fn totals(&self) -> CensusStatistics {
        CensusStatistics::new(&self.census.puzzles)
    }

    fn chunk(&self, puzzles: usize) -> E::Batch {
        self.encode.batch(puzzles)
    }

    #[inline(always)]
    fn add(&self, totals: &mut CensusStatistics, batch: &mut E::Batch, entry: SolvedPuzzle<'_>) {
        totals.add(entry, self.census.has_many_targets());
        rows::push(self.census, entry, self.encode, batch);
    }
}

/// Makes each wanted puzzle's [`Solved`], with its number of deals.
struct Describe<'a>(&'a Census);

impl Fold for Describe<'_> {
    type Totals = ();
    type Chunk = Vec<(Solved, u128)>;

    fn totals(&self) {}

    fn chunk(&self, puzzles: usize) -> Self::Chunk {
        Vec::with_capacity(puzzles)
    }

    fn add(&self, (): &mut (), chunk: &mut Self::Chunk, entry: SolvedPuzzle<'_>) {
        let SolvedPuzzle { deal, target, weight, rated } = entry;
        if self.0.wants(rated) {
            let puzzle = Puzzle { hand: deal.hand, target };
            chunk.push((
                Solved::new(&puzzle, rated, (&self.0.solver, self.0.thresholds), usize::MAX),
                weight,
            ));
        }
    }
}

impl Census {
    /// Gives `visit` each wanted puzzle in order, with its number of deals, until it breaks.
    pub(crate) fn visit(
        &self,
        share: &Share<'_>,
        observer: &dyn Observer,
        visit: &mut dyn FnMut(Solved, u128) -> ControlFlow<()>,
    ) -> Result<()> {
        let sink = |chunk: Vec<(Solved, u128)>| {
            Ok(chunk.into_iter().all(|(solved, deals)| visit(solved, deals).is_continue()))
        };
        stream(self, (share, &self.plan(share)?), &Describe(self), observer, sink).map(drop)
    }

    /// Adds the rows of so many puzzles, evenly spread over the share's hands.
    pub(crate) fn push_specimens<E: Encode>(
        &self,
        share: &Share<'_>,
        count: u64,
        encode: &E,
        batch: &mut E::Batch,
    ) {
        let (puzzles, mut rater) = (&self.puzzles, self.solver.rater());
        for turn in 0..count {
            let spread = |all: u64| all * (2 * turn + 1) / (2 * count);
            let deal = &puzzles.hands.at(share.numbers.start + u128::from(spread(share.len())));
            let target = puzzles.targets.at(spread(puzzles.targets.len() as u64) as u32);
            if let Ok(rated) = rater.rate(&Puzzle { hand: deal.hand, target }, self.detail()) {
                let weight = puzzles.hands.weight(deal);
                rows::push(self, SolvedPuzzle { deal, target, weight, rated }, encode, batch);
            }
        }
    }
}

impl Enumeration for Census {
    type Statistics = CensusStatistics;
    type Plan<'p> = CensusPlan<'p>;

    fn solver(&self) -> &Solver {
        &self.solver
    }

    fn share(&self, shard: Option<Shard>) -> Result<Share<'_>> {
        Share::new((&self.puzzles.hands, self.puzzles.targets.len()), &self.solver, shard)
    }

    fn tables(&self) -> Vec<Table> {
        rows::tables(self)
    }

    fn plan<'p>(&'p self, share: &Share<'p>) -> Result<CensusPlan<'p>> {
        CensusPlan::new(&self.puzzles, share)
    }

    fn run<E: Encode>(
        &self,
        share: &Share<'_>,
        plan: CensusPlan<'_>,
        encode: &E,
        observer: &dyn Observer,
        mut write: impl FnMut(E::Batch) -> Result<()>,
    ) -> Result<CensusStatistics> {
        let (tabulate, sink) =
            (Tabulate { census: self, encode }, |batch| write(batch).map(|()| true));
        let mut parts = stream(self, (share, &plan), &tabulate, observer, sink)?.into_iter();
        let mut total = parts.next().unwrap_or_else(|| tabulate.totals());
        parts.for_each(|part| total.merge(part));
        total.sort_listed();
        Ok(total)
    }

    fn merge(total: &mut CensusStatistics, part: CensusStatistics) {
        total.merge(part);
    }

    fn summarise(&self, statistics: &CensusStatistics, out: &mut impl Summaries) -> Result<()> {
        summaries::write(self, statistics, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Steps, Use};
    use crate::jobs::census::CensusOptions;

    #[test]
    fn a_sieved_census_gives_what_each_puzzle_gives_alone() {
        let classic = Rules::default().with_deck("0-34").unwrap();
        let countdown = classic.clone().with_steps(Steps::Whole).with_use(Use::Any);
        let few = countdown.clone().with_deck("1-7,25").unwrap();
        for (rules, targets) in [(classic, "24"), (countdown, "317"), (few, "1-70,300-400")] {
            let options =
                CensusOptions { only: None, solutions: true, fewest_cards: false, sampling: None };
            let census =
                Census::new(&Solver::new(rules.clone()), Some(&targets.parse().unwrap()), options)
                    .unwrap();
            let share = census.share(None).unwrap();
            assert!(census.plan(&share).unwrap().sieve.is_some());
            let (mut alone, mut puzzles) = (Solver::new(rules), 0);
            let mut visit = |solved: Solved, _| {
                alone.rules.target = Some(solved.target);
                assert_eq!(solved, alone.solve(&solved.hand).unwrap());
                puzzles += 1;
                ControlFlow::Continue(())
            };
            census.visit(&share, &(), &mut visit).unwrap();
            assert_eq!(puzzles, census.puzzles.count().unwrap());
        }
    }
}
