//! Runs a census, into rows and statistics or into values for a caller.

use std::ops::ControlFlow;

use super::repeats::Repeats;
use super::request::Census;
use super::statistics::CensusStatistics;
use super::stream::{AnsweredPuzzle, CensusPlan, Fold, SolvedPuzzle, stream};
use super::{general, rows, summaries};
use crate::engine::reach::SurveyPlan;
use crate::error::Result;
use crate::jobs::table::{Encode, Summaries, Table};
use crate::jobs::{Enumeration, Share};
use crate::observer::Observer;
use crate::request::Shard;
use crate::solver::{Solved, Solver};

pub(crate) enum Plan<'a> {
    Plain(Box<CensusPlan<'a>>),
    /// With its sieve, if it has one.
    General(Option<SurveyPlan<'a>>),
}

/// Makes rows and statistics.
struct Tabulate<'a, E> {
    census: &'a Census,
    encode: &'a E,
    repeats: Repeats,
}

impl<E> Tabulate<'_, E> {
    #[inline(always)]
    fn note(&self, hand: u128, is_solvable: bool, solvable: &mut Vec<u128>) {
        if is_solvable && self.census.has_many_targets() && solvable.last() != Some(&hand) {
            solvable.push(hand);
        }
    }
}

impl<E: Encode> Fold for Tabulate<'_, E> {
    type Totals = CensusStatistics;
    /// With many targets, the number of each hand that makes one.
    type Chunk = (E::Batch, Vec<u128>);

    fn totals(&self) -> CensusStatistics {
        let Census { puzzles, solver, is_rated, .. } = self.census;
        CensusStatistics::new(puzzles, solver.rules.moves, *is_rated)
    }

    fn chunk(&self, puzzles: usize) -> Self::Chunk {
        (self.encode.batch(puzzles), Vec::new())
    }

    #[inline(always)]
    fn add(
        &self,
        totals: &mut CensusStatistics,
        (batch, solvable): &mut Self::Chunk,
        entry: SolvedPuzzle<'_>,
    ) {
        totals.add(entry.into(), self.census.has_many_targets());
        self.note(entry.number, entry.rated.rating.is_some(), solvable);
        rows::push(self.census, (entry, self.repeats.has(entry.number)), self.encode, batch);
    }

    fn add_answered(
        &self,
        totals: &mut CensusStatistics,
        (batch, solvable): &mut Self::Chunk,
        entry: AnsweredPuzzle<'_>,
    ) {
        self.note(entry.number, entry.answered.is_solvable(), solvable);
        totals.add(entry, self.census.has_many_targets());
        rows::push_answered(
            self.census,
            (entry, self.repeats.has(entry.number)),
            self.encode,
            batch,
        );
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

    fn add_answered(&self, (): &mut (), chunk: &mut Self::Chunk, entry: AnsweredPuzzle<'_>) {
        let AnsweredPuzzle { deal, target, weight, answered, .. } = entry;
        if self.0.wants(answered.is_solvable()) {
            let (puzzle, scale) =
                ((deal.hand.to_vec(), target), (&self.0.solver, self.0.thresholds));
            chunk.push((Solved::new(puzzle, answered, scale, usize::MAX), weight));
        }
    }
}

impl Census {
    /// `sink` gets the chunks in order, until it returns `false`. Returns each thread's totals.
    fn fold<F: Fold>(
        &self,
        (share, plan): (&Share<'_>, Plan<'_>),
        fold: &F,
        observer: &dyn Observer,
        sink: impl FnMut(F::Chunk) -> Result<bool>,
    ) -> Result<Vec<F::Totals>> {
        let unit = if self.has_many_targets() { "puzzles" } else { "hands" };
        observer.begin(Some(share.len() * self.puzzles.targets.len() as u64), unit);
        match plan {
            Plan::Plain(plan) => stream(self, (share, &plan), fold, observer, sink),
            Plan::General(sieve) => general::stream(self, (share, sieve), fold, observer, sink),
        }
    }

    /// Gives `visit` each wanted puzzle in order, with its number of deals, until it breaks.
    #[inline]
    pub(crate) fn visit(
        &self,
        share: &Share<'_>,
        observer: &dyn Observer,
        visit: &mut dyn FnMut(Solved, u128) -> ControlFlow<()>,
    ) -> Result<()> {
        let sink = |chunk: Vec<(Solved, u128)>| {
            Ok(chunk.into_iter().all(|(solved, deals)| visit(solved, deals).is_continue()))
        };
        self.fold((share, self.plan(share)?), &Describe(self), observer, sink).map(drop)
    }

    /// Adds the rows of so many puzzles, evenly spread over the share's hands.
    pub(crate) fn push_specimens<E: Encode>(
        &self,
        share: &Share<'_>,
        count: u64,
        encode: &E,
        batch: &mut E::Batch,
    ) {
        let (mut answerer, each) = (self.solver.answerer(&()), self.puzzles.targets.len() as u64);
        for turn in 0..count {
            let spread = |all: u64| u128::from(all * (2 * turn + 1) / (2 * count));
            let number =
                (share.numbers.start + spread(share.len())) * u128::from(each) + spread(each);
            let _ = general::solve(self, (number, None), &mut answerer, |entry| {
                rows::push_answered(self, (entry, false), encode, batch)
            });
        }
    }
}

impl Enumeration for Census {
    type Statistics = CensusStatistics;
    type Plan<'p> = Plan<'p>;

    fn solver(&self) -> &Solver {
        &self.solver
    }

    fn share(&self, shard: Option<Shard>) -> Result<Share<'_>> {
        Share::new((&self.puzzles.hands, self.puzzles.targets.len()), &self.solver, shard)
    }

    fn tables(&self) -> Vec<Table> {
        rows::tables(self)
    }

    fn plan<'p>(&'p self, share: &Share<'p>) -> Result<Self::Plan<'p>> {
        match self.is_rated && self.solver.rules.moves.is_plain() {
            true => CensusPlan::new(&self.puzzles, share).map(Box::new).map(Plan::Plain),
            false => general::plan(&self.puzzles, share).map(Plan::General),
        }
    }

    fn run<E: Encode>(
        &self,
        share: &Share<'_>,
        plan: Plan<'_>,
        encode: &E,
        observer: &dyn Observer,
        write: &mut dyn FnMut(E::Batch) -> Result<()>,
    ) -> Result<CensusStatistics> {
        let repeats = match self.job.sample.is_some() && self.lists_solutions() {
            true => Repeats::find(&self.puzzles.hands, share, observer)?,
            false => Repeats::default(),
        };
        let tabulate = Tabulate { census: self, encode, repeats };
        // A hand's puzzles may lie in several chunks.
        let (mut last, mut solvable_hands): (Option<u128>, u128) = (None, 0);
        let sink = |(batch, solvable): (E::Batch, Vec<u128>)| {
            let new = solvable.into_iter().filter(|&hand| last.replace(hand) != Some(hand));
            solvable_hands += new.count() as u128;
            write(batch).map(|()| true)
        };
        let mut parts = self.fold((share, plan), &tabulate, observer, sink)?.into_iter();
        let mut total = parts.next().unwrap_or_else(|| tabulate.totals());
        parts.for_each(|part| total.merge(part));
        total.sort_listed();
        total.of_hands = self.has_many_targets().then_some([share.len().into(), solvable_hands]);
        Ok(total)
    }

    fn merge(total: &mut CensusStatistics, part: CensusStatistics) {
        total.merge(part);
    }

    fn summarise(&self, statistics: &CensusStatistics, out: &mut Summaries<'_>) -> Result<()> {
        summaries::write(self, statistics, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Steps, Use};
    use crate::request::CensusJob;

    #[test]
    fn a_sieved_census_gives_what_each_puzzle_gives_alone() {
        let classic = Rules::default().with_deck("0-34").unwrap();
        let countdown = classic.clone().with_steps(Steps::Whole).with_use(Use::Any);
        let few = countdown.clone().with_deck("1-7,25").unwrap();
        for (rules, targets) in [(classic, "24"), (countdown, "317"), (few, "1-70,300-400")] {
            let job = CensusJob { targets: Some(targets.parse().unwrap()), ..CensusJob::default() };
            let solver = |rules: Rules| Solver::new(rules).with_tiers("4,6,8".parse().unwrap());
            let census = Census::new(&solver(rules.clone()), job).unwrap().with_tiers(&()).unwrap();
            let share = census.share(None).unwrap();
            assert!(matches!(census.plan(&share), Ok(Plan::Plain(plan)) if plan.sieve.is_some()));
            let (mut alone, mut puzzles) = (solver(rules), 0);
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
