//! Asks a deck's hands for every target, in parallel.

use std::ops::Range;

use super::statistics::SweepStatistics;
use crate::advice::{Mention, Setting};
use crate::engine::reach::{Reach, ReachPlan, ReachWorker};
use crate::error::{Problem, Result, unmet};
use crate::jobs::puzzle::{deals_column, hand_column};
use crate::jobs::table::{Cell, Column, ColumnType, Encode, Summaries, Table};
use crate::jobs::{Count, Enumeration, Share, Solver};
use crate::observer::Observer;
use crate::parallel::{chunks, in_order, own_list};
use crate::text::grouped;

/// The most targets in one sweep.
const MAX_TARGETS: usize = 1_000_000;
/// By the size of a hand: how many hands make a few milliseconds of work.
const HANDS_PER_CHUNK: [usize; 9] = [0, 0, 8192, 8192, 2048, 256, 128, 8, 1];
/// A sieve works on all hands with one smallest card, so threads should be that far apart.
const SIEVED_HANDS_PER_CHUNK: usize = 1 << 17;

pub(crate) struct Sweeper<'a> {
    pub(crate) solver: &'a Solver,
    /// Whether each hand gets a row.
    pub(crate) per_hand: bool,
}

impl<'a> Sweeper<'a> {
    pub(crate) fn new(solver: &'a Solver, per_hand: bool) -> Result<Self> {
        let rules = &solver.rules;
        if rules.targets.len() > MAX_TARGETS {
            return Err(unmet!(
                Problem::TooLarge,
                format!(
                    "this sweep has {} targets, and the limit is {}; sweep a part of ",
                    grouped(rules.targets.len()),
                    grouped(MAX_TARGETS)
                ),
                Setting::Targets,
                " at a time (",
                Setting::Shard,
                " divides only the hands), or draw a sample with ",
                Mention::Job("dataset")
            ));
        }
        Ok(Self { solver, per_hand })
    }
}

impl Enumeration for Sweeper<'_> {
    type Statistics = SweepStatistics;
    type Plan = ReachPlan;

    fn solver(&self) -> &Solver {
        self.solver
    }

    fn tables(&self) -> Vec<Table> {
        let reached = Column::new(
            "targets_reached",
            ColumnType::Integer,
            "How many of the targets the hand makes.",
        );
        let missed = Column::new(
            "first_missed",
            ColumnType::Integer,
            "The least target that it does not make.",
        );
        let reach = self
            .per_hand
            .then(|| Table::new("reach", [hand_column(), deals_column(), reached, missed]));
        reach.into_iter().collect()
    }

    fn plan(&self, share: &Share<'_>) -> Result<ReachPlan> {
        ReachPlan::for_sweep(&share.scope, &self.solver.rules.targets)
    }

    fn run<E: Encode>(
        &self,
        share: &Share<'_>,
        plan: ReachPlan,
        encode: &E,
        observer: &dyn Observer,
        mut write: impl FnMut(E::Batch) -> Result<()>,
    ) -> Result<SweepStatistics> {
        observer.begin(Some(share.len()), "hands");
        let (deals, targets) = (share.scope.deals, &self.solver.rules.targets);
        let reach = Reach::new(&share.scope, plan, targets);
        let work = |(statistics, worker): &mut (SweepStatistics, ReachWorker),
                    ranks: Range<u128>| {
            let hands = (ranks.end - ranks.start) as u64;
            let (mut batch, mut missed) = (encode.batch(0), own_list(0, 0));
            deals.visit(ranks, |deal| {
                reach.miss(deal, worker, &mut missed);
                let weight = deals.weight(deal);
                statistics.add(&deal.hand, Count::one(weight), targets, &missed);
                if self.per_hand {
                    let reached = Cell::Count((targets.len() - missed.len()) as u128);
                    let first = Cell::or_null(missed.first(), |&target| Cell::Count(target.into()));
                    encode.push_short(
                        0,
                        [Cell::Cards(&deal.hand), Cell::Count(weight), reached, first],
                        &mut batch,
                    );
                }
            });
            (batch, hands)
        };
        let most =
            if plan.sieves() { SIEVED_HANDS_PER_CHUNK } else { HANDS_PER_CHUNK[deals.size()] };
        let new_worker = || (SweepStatistics::new(targets.len()), ReachWorker::default());
        let workers =
            in_order(chunks(share.ranks.clone(), most), new_worker, work, |(batch, hands)| {
                observer.step(hands)?;
                write(batch).map(|()| true)
            })?;
        let mut parts = workers.into_iter().map(|(statistics, _)| statistics);
        let mut total = parts.next().expect("there is at least one thread");
        parts.for_each(|part| total.merge(part));
        Ok(total)
    }

    fn merge(total: &mut SweepStatistics, part: SweepStatistics) {
        total.merge(part);
    }

    fn summarise(&self, statistics: &SweepStatistics, out: &mut impl Summaries) -> Result<()> {
        statistics.summarise(&self.solver.rules.targets, out)
    }
}
