//! Solves a deck's hands in parallel, into rows and statistics or into values for a caller.

use std::ops::{ControlFlow, Range};
use std::sync::Mutex;

use super::statistics::CensusStatistics;
use super::summaries;
use crate::engine::forms::{Answer, DeckPlan, DeckSolver, Detail, HandSolver};
use crate::engine::reach::{Rows, SweepPlan};
use crate::engine::{Memory, Scope};
use crate::error::Result;
use crate::game::{Deal, Deals, Puzzle, Targets};
use crate::jobs::puzzle::{
    deals_column, hand_column, rating_cells, rating_columns, target_column, unsolvable_cells,
};
use crate::jobs::solve::Solved;
use crate::jobs::table::{Cell, Column, ColumnType, Encode, Summaries, Table};
use crate::jobs::{Enumeration, Share, Solver};
use crate::observer::Observer;
use crate::parallel::{chunks, in_order, lock};
use crate::rating::{Model, Rated};
use crate::text::word_enum;

/// By the size of a hand: how many hands make a few milliseconds of work, and of rows.
const HANDS_PER_CHUNK: [usize; 9] = [0, 0, 4096, 4096, 4096, 256, 24, 2, 1];
/// The least nanoseconds that solving takes to find a hand unsolvable.
const TIME_TO_RULE_OUT: f64 = 100.0;
/// A sieve takes at most one part in this many of the memory.
const MEMORY_PER_SIEVE: u64 = 16;
/// The numbers of the two tables.
const HANDS: usize = 0;
const SOLUTIONS: usize = 1;

word_enum! {
    /// Which hands of a census are given.
    pub enum Only {
        /// Those that make the target.
        Solvable = "solvable",
        /// Those that do not.
        Unsolvable = "unsolvable",
    }
}

pub(crate) struct Census<'a> {
    pub(crate) solver: &'a Solver,
    pub(crate) target: u32,
    pub(crate) only: Option<Only>,
    /// Whether every solution is listed, and not just the easiest.
    pub(crate) solutions: bool,
    only_target: Targets,
}

/// A census that has been checked, and is ready to run.
pub(crate) struct CensusPlan<'a> {
    deck: DeckPlan,
    /// Finds the unsolvable hands first, where that pays.
    sieve: Option<SweepPlan<'a>>,
}

/// What becomes of each solved hand, on the thread that solved it.
trait Fold: Sync {
    /// What one thread adds up over all its hands.
    type Totals: Send;
    /// What a run of hands gives, to be passed on in order.
    type Chunk: Send;

    fn totals(&self) -> Self::Totals;

    fn chunk(&self, hands: usize) -> Self::Chunk;

    fn add(
        &self,
        totals: &mut Self::Totals,
        chunk: &mut Self::Chunk,
        deal: &Deal,
        rated: Rated<'_>,
    );
}

/// Makes rows and statistics.
struct Tabulate<'a, E> {
    census: &'a Census<'a>,
    deals: &'a Deals,
    encode: &'a E,
}

impl<E: Encode> Fold for Tabulate<'_, E> {
    type Totals = CensusStatistics;
    type Chunk = E::Batch;

    fn totals(&self) -> CensusStatistics {
        CensusStatistics::new(self.deals)
    }

    fn chunk(&self, hands: usize) -> E::Batch {
        self.encode.batch(hands)
    }

    #[inline(always)]
    fn add(
        &self,
        totals: &mut CensusStatistics,
        batch: &mut E::Batch,
        deal: &Deal,
        rated: Rated<'_>,
    ) {
        let weight = self.deals.weight(deal);
        totals.add(deal, weight, rated);
        self.census.push_rows(deal, weight, rated, self.encode, batch);
    }
}

/// Makes each wanted hand's [`Solved`], with its number of deals.
struct Describe<'a> {
    census: &'a Census<'a>,
    deals: &'a Deals,
}

impl Fold for Describe<'_> {
    type Totals = ();
    type Chunk = Vec<(Solved, u128)>;

    fn totals(&self) {}

    fn chunk(&self, hands: usize) -> Self::Chunk {
        Vec::with_capacity(hands)
    }

    fn add(&self, (): &mut (), chunk: &mut Self::Chunk, deal: &Deal, rated: Rated<'_>) {
        let Census { solver, target, .. } = *self.census;
        if self.census.wants(rated) {
            let solved =
                Solved::new(&Puzzle { hand: deal.hand, target }, rated, &solver.model, usize::MAX);
            chunk.push((solved, self.deals.weight(deal)));
        }
    }
}

/// One thread's memory.
struct CensusWorker<'a, Totals> {
    totals: Totals,
    solver: HandSolver<'a, Model>,
}

impl<'a> Census<'a> {
    pub(crate) fn new(solver: &'a Solver, only: Option<Only>, solutions: bool) -> Result<Self> {
        let target = solver.rules.required_target()?;
        Ok(Self { solver, target, only, solutions, only_target: Targets::only(target) })
    }

    fn detail(&self) -> Detail {
        if self.solutions { Detail::All } else { Detail::Easiest }
    }

    #[inline(always)]
    fn wants(&self, rated: Rated<'_>) -> bool {
        self.only.is_none_or(|only| (only == Only::Solvable) == rated.rating.is_some())
    }

    /// Gives `visit` each wanted hand in order, with its number of deals, until it breaks.
    pub(crate) fn visit(
        &self,
        share: &Share<'_>,
        observer: &dyn Observer,
        visit: &mut dyn FnMut(Solved, u128) -> ControlFlow<()>,
    ) -> Result<()> {
        let describe = Describe { census: self, deals: share.scope.deals };
        let sink = |chunk: Vec<(Solved, u128)>| {
            Ok(chunk.into_iter().all(|(solved, deals)| visit(solved, deals).is_continue()))
        };
        self.stream(share, &self.plan(share)?, &describe, observer, sink).map(drop)
    }

    /// Adds the rows of so many hands, evenly spread over the share.
    pub(crate) fn sample<E: Encode>(
        &self,
        share: &Share<'_>,
        hands: u64,
        encode: &E,
        batch: &mut E::Batch,
    ) {
        let (deals, mut rater) = (share.scope.deals, self.solver.rater());
        for sample in 0..hands {
            let deal = deals.unrank(
                share.ranks.start + u128::from(share.len() * (2 * sample + 1) / (2 * hands)),
            );
            if let Ok(rated) =
                rater.rate(&Puzzle { hand: deal.hand, target: self.target }, self.detail())
            {
                self.push_rows(&deal, deals.weight(&deal), rated, encode, batch);
            }
        }
    }

    /// Solves the hands in parallel. `sink` gets the chunks in order, until it returns `false`.
    fn stream<F: Fold>(
        &self,
        share: &Share<'_>,
        plan: &CensusPlan<'_>,
        fold: &F,
        observer: &dyn Observer,
        mut sink: impl FnMut(F::Chunk) -> Result<bool>,
    ) -> Result<Vec<F::Totals>> {
        observer.begin(Some(share.len()), "hands");
        let (deals, model) = (share.scope.deals, &self.solver.model);
        let shared = DeckSolver::new(&share.scope, plan.deck, self.target, model, observer)?;
        let mut totals: Vec<F::Totals> = Vec::new();
        let mut solve = |ranks: Range<u128>, solvable: Option<&Rows>| {
            let work = |worker: &mut CensusWorker<'_, F::Totals>, ranks: Range<u128>| {
                let CensusWorker { totals, solver } = worker;
                let hands = (ranks.end - ranks.start) as usize;
                let (mut chunk, unsolvable) = (fold.chunk(hands), Answer::default());
                let mut row = solvable.map_or(0, |rows| rows.row_of(ranks.start));
                deals.visit(ranks, |deal| {
                    let rated = match solvable {
                        Some(rows) if rows.word(row, 0) == 0 => {
                            Rated { answer: &unsolvable, rating: None }
                        }
                        _ => Rated::new(
                            model,
                            &deal.hand,
                            self.target,
                            shared.solve(deal, self.detail(), solver),
                        ),
                    };
                    fold.add(totals, &mut chunk, deal, rated);
                    row += 1;
                });
                (chunk, hands as u64)
            };
            let earlier = Mutex::new(std::mem::take(&mut totals));
            let new_worker = || CensusWorker {
                totals: lock(&earlier).pop().unwrap_or_else(|| fold.totals()),
                solver: shared.worker(),
            };
            let mut wanted = true;
            let workers = in_order(
                chunks(ranks, HANDS_PER_CHUNK[deals.size()]),
                new_worker,
                work,
                |(chunk, hands)| {
                    observer.step(hands)?;
                    wanted = sink(chunk)?;
                    Ok(wanted)
                },
            )?;
            totals.extend(
                lock(&earlier).drain(..).chain(workers.into_iter().map(|worker| worker.totals)),
            );
            Ok(wanted)
        };
        match &plan.sieve {
            Some(sieve) => {
                sieve.run(&mut |_| observer.step(0), &mut |ranks, rows| solve(ranks, Some(rows)))?
            }
            None => _ = solve(share.ranks.clone(), None)?,
        }
        Ok(totals)
    }

    #[inline(always)]
    fn push_rows<'r, E: Encode>(
        &self,
        deal: &'r Deal,
        weight: u128,
        rated: Rated<'r>,
        tables: &E,
        batch: &mut E::Batch,
    ) {
        let (hand, target) = (Cell::Cards(&deal.hand), Cell::Count(self.target.into()));
        let row = |[solvable, solutions, difficulty, tier, tags, easiest]: [Cell<'r>; 6]| {
            [
                hand,
                target,
                solvable,
                solutions,
                Cell::Count(weight),
                difficulty,
                tier,
                tags,
                easiest,
            ]
        };
        match rated.rating {
            None if self.wants(rated) => {
                return tables.push_short(HANDS, row(unsolvable_cells()), batch);
            }
            Some(_) if self.wants(rated) => {
                tables.push_short(HANDS, row(rating_cells(rated, &self.solver.model)), batch)
            }
            _ => {}
        }
        if self.solutions {
            for (rank, expression) in (1..).zip(rated.answer.listed()) {
                tables.push_short(
                    SOLUTIONS,
                    [hand, target, Cell::Count(rank), Cell::Solution(expression)],
                    batch,
                );
            }
        }
    }
}

/// The columns of a table of hands.
fn hand_columns() -> [Column; 9] {
    let [solvable, solutions, difficulty, tier, tags, easiest] = rating_columns();
    [
        hand_column(),
        target_column(),
        solvable,
        solutions,
        deals_column(),
        difficulty,
        tier,
        tags,
        easiest,
    ]
}

impl Enumeration for Census<'_> {
    type Statistics = CensusStatistics;
    type Plan<'p>
        = CensusPlan<'p>
    where
        Self: 'p;

    fn solver(&self) -> &Solver {
        self.solver
    }

    fn tables(&self) -> Vec<Table> {
        let mut tables = vec![Table::new("hands", hand_columns())];
        if self.solutions {
            let rank =
                Column::new("rank", ColumnType::Integer, "1 for the hand's easiest solution.");
            let expression = Column::new("expression", ColumnType::Text, "One distinct solution.");
            tables
                .push(Table::new("solutions", [hand_column(), target_column(), rank, expression]));
        }
        tables
    }

    fn plan<'p>(&'p self, share: &Share<'p>) -> Result<CensusPlan<'p>> {
        let (scope, deck) = (&share.scope, DeckPlan::new(&share.scope, self.target)?);
        let bytes = scope.memory.0 / MEMORY_PER_SIEVE;
        let beside =
            DeckPlan::new(&Scope { memory: Memory(scope.memory.0 - bytes), ..*scope }, self.target);
        // A sieve is only worth having if it takes nothing from the tables.
        let sieve = match beside.is_ok_and(|beside| beside == deck) {
            true => Some(SweepPlan::of_joins(
                scope,
                share.ranks.clone(),
                &self.only_target,
                bytes as f64,
            )?),
            false => None,
        };
        Ok(CensusPlan {
            deck,
            sieve: sieve.filter(|sieve| sieve.time_per_hand() < TIME_TO_RULE_OUT),
        })
    }

    fn run<E: Encode>(
        &self,
        share: &Share<'_>,
        plan: CensusPlan<'_>,
        encode: &E,
        observer: &dyn Observer,
        mut write: impl FnMut(E::Batch) -> Result<()>,
    ) -> Result<CensusStatistics> {
        let tabulate = Tabulate { census: self, deals: share.scope.deals, encode };
        let parts =
            self.stream(share, &plan, &tabulate, observer, |batch| write(batch).map(|()| true))?;
        let mut parts = parts.into_iter();
        let mut total = parts.next().unwrap_or_else(|| tabulate.totals());
        parts.for_each(|part| total.merge(part));
        Ok(total)
    }

    fn merge(total: &mut CensusStatistics, part: CensusStatistics) {
        total.merge(part);
    }

    fn summarise(&self, statistics: &CensusStatistics, out: &mut impl Summaries) -> Result<()> {
        summaries::write(statistics, &self.solver.model, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Steps, Use};

    #[test]
    fn a_sieved_census_gives_what_each_hand_gives_alone() {
        let classic = Rules::default().with_deck("0-34").unwrap();
        let countdown = classic.clone().with_steps(Steps::Whole).with_use(Use::Any);
        for rules in [classic, countdown.with_target(317).unwrap()] {
            let solver = Solver::new(rules);
            let census = Census::new(&solver, None, true).unwrap();
            let deals = census.deals().unwrap();
            let share = Share::new(&deals, &solver, None).unwrap();
            assert!(census.plan(&share).unwrap().sieve.is_some());
            let mut hands = 0;
            let mut visit = |solved: Solved, _| {
                assert_eq!(solved, solver.solve(&solved.hand).unwrap());
                hands += 1;
                ControlFlow::Continue(())
            };
            census.visit(&share, &(), &mut visit).unwrap();
            assert_eq!(hands, deals.count());
        }
    }
}
