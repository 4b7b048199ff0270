//! Asks a deck's hands for every target, in parallel.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::statistics::SweepStatistics;
use super::tally::{BitTally, HANDS_PER_CHUNK};
use crate::advice::{Mention, Setting};
use crate::engine::reach::{Rows, SweepPlan};
use crate::error::{Problem, Result, unmet};
use crate::game::Deals;
use crate::jobs::puzzle::{deals_column, hand_column};
use crate::jobs::table::{Cell, Column, ColumnType, Encode, Summaries, Table};
use crate::jobs::{Enumeration, Share, Solver};
use crate::observer::{Meter, Observer};
use crate::parallel::{chunks, in_order};
use crate::text::grouped;

/// The most targets in one sweep.
const MAX_TARGETS: usize = 1_000_000;
/// What the statistics of one target take, with their copy in a result or a shard's file.
const BYTES_PER_TARGET: usize = 100;
/// The share of the progress that goes to deciding the puzzles, and not to counting them.
const DECIDING: f64 = 0.8;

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

    /// Adds a row for each of these hands, given what they make.
    fn push_rows<E: Encode>(
        &self,
        deals: &Deals,
        ranks: Range<u128>,
        rows: &Rows,
        encode: &E,
        batch: &mut E::Batch,
    ) {
        let (targets, mut row) = (&self.solver.rules.targets, rows.row_of(ranks.start));
        deals.visit(ranks, |deal| {
            let reached = rows.marked(row);
            let missed =
                (reached < targets.len() as u32).then(|| targets.at(rows.first_unmarked(row)));
            let missed = Cell::or_null(missed, |target| Cell::Count(target.into()));
            let weight = Cell::Count(deals.weight(deal));
            encode.push_short(
                0,
                [Cell::Cards(&deal.hand), weight, Cell::Count(reached.into()), missed],
                batch,
            );
            row += 1;
        });
    }
}

impl Enumeration for Sweeper<'_> {
    type Statistics = SweepStatistics;
    type Plan<'p>
        = SweepPlan<'p>
    where
        Self: 'p;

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

    fn plan<'p>(&'p self, share: &Share<'p>) -> Result<SweepPlan<'p>> {
        let targets = &self.solver.rules.targets;
        SweepPlan::new(
            &share.scope,
            share.ranks.clone(),
            targets,
            (BYTES_PER_TARGET * targets.len()) as f64,
        )
    }

    fn run<E: Encode>(
        &self,
        share: &Share<'_>,
        plan: SweepPlan<'_>,
        encode: &E,
        observer: &dyn Observer,
        mut write: impl FnMut(E::Batch) -> Result<()>,
    ) -> Result<SweepStatistics> {
        let (deals, targets) = (share.scope.deals, &self.solver.rules.targets);
        let meter = Meter::begin(observer, share.len(), "hands");
        let total = Mutex::new(SweepStatistics::new(targets.len()));
        plan.run(&mut |hands| meter.step(DECIDING * hands), &mut |ranks, rows| {
            let work = |tally: &mut BitTally, ranks: Range<u128>| {
                let mut batch = encode.batch(0);
                tally.count(deals, ranks.clone(), rows, &total);
                if self.per_hand {
                    self.push_rows(deals, ranks.clone(), rows, encode, &mut batch);
                }
                (batch, ranks.end - ranks.start)
            };
            in_order(chunks(ranks, HANDS_PER_CHUNK), BitTally::default, work, |(batch, hands)| {
                meter.step((1.0 - DECIDING) * hands as f64)?;
                write(batch).map(|()| true)
            })
            .map(|_| true)
        })?;
        meter.finish()?;
        Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn merge(total: &mut SweepStatistics, part: SweepStatistics) {
        total.merge(part);
    }

    fn summarise(&self, statistics: &SweepStatistics, out: &mut impl Summaries) -> Result<()> {
        statistics.summarise(&self.solver.rules.targets, out)
    }
}
