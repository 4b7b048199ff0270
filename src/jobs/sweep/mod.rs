//! The sweep: every hand of a deck against many targets, in one pass and with no expressions.

mod report;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::enumeration::{Count, Enumeration, Leaders, Share};
use super::puzzle::{deals_column, hand_column};
use crate::advice::{Mention, Setting};
use crate::engine::reach::{Reach, ReachPlan, ReachWorker};
use crate::error::{Problem, Result, unmet};
use crate::files::format::Format;
use crate::files::page::Page;
use crate::files::write::{Batch, Folder, JobRecord, Resource, TableSet};
use crate::game::{Deals, Hand, Rules, Targets};
use crate::jobs::table::{Cell, Column, ColumnType, Table};
use crate::parallel::{chunks, in_order};
use crate::text::grouped;

/// The most targets in one sweep.
const MAX_TARGETS: usize = 1_000_000;
/// By the size of a hand: how many hands make a few milliseconds of work.
const HANDS_PER_CHUNK: [usize; 9] = [0, 0, 8192, 8192, 2048, 256, 128, 8, 1];
/// A sieve works on all hands with one smallest card, so threads should be that far apart.
const SIEVED_HANDS_PER_CHUNK: usize = 1 << 17;

pub(crate) struct Sweep {
    rules: Rules,
    per_hand: bool,
}

/// A shard stores this as it is, so its fields are part of the format.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SweepStatistics {
    pub(crate) all: Count,
    /// The hands that miss each target.
    missed: Vec<Count>,
    /// The hands that miss no target, one, two and so on.
    by_misses: Vec<u64>,
    /// Keyed by the number of targets reached, and hand.
    fewest: Leaders<(u32, Hand), ()>,
}

impl SweepStatistics {
    fn new(targets: usize) -> Self {
        Self {
            all: Count::default(),
            missed: vec![Count::default(); targets],
            by_misses: vec![0; targets + 1],
            fewest: Leaders::default(),
        }
    }

    /// Each target, with the hands that make it.
    pub(crate) fn solvable<'a>(
        &'a self,
        targets: &'a Targets,
    ) -> impl Iterator<Item = (u32, Count)> + 'a {
        targets.iter().zip(&self.missed).map(|(target, &missed)| (target, self.all.without(missed)))
    }

    pub(crate) fn reaching_all(&self) -> u128 {
        self.by_misses[0].into()
    }
}

impl Sweep {
    pub(crate) fn new(rules: Rules, per_hand: bool) -> Result<Self> {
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
        Ok(Self { rules, per_hand })
    }

    /// The sweep that a data package records.
    pub(super) fn from_job(job: &JobRecord) -> Result<Self> {
        Self::new(job.rules.rules()?, job.options["per_hand"] == true)
    }
}

impl Enumeration for Sweep {
    type Statistics = SweepStatistics;
    type Plan = ReachPlan;

    const SUMMARIES: &'static [&'static str] = &["targets.csv", "summary.csv"];

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn job(&self) -> JobRecord {
        JobRecord::new("sweep", &self.rules, None, serde_json::json!({"per_hand": self.per_hand}))
    }

    fn tables(&self, _: &Deals) -> Result<TableSet> {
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
        TableSet::new(reach.into_iter().collect(), &[Format::Csv])
    }

    fn plan(&self, share: &Share<'_>) -> Result<ReachPlan> {
        ReachPlan::for_sweep(&share.scope, &self.rules.targets)
    }

    fn bytes_per_hand(&self, share: &Share<'_>, _: &TableSet) -> Option<f64> {
        let row = share
            .scope
            .deals
            .unrank(share.ranks.start.midpoint(share.ranks.end).min(share.scope.deals.count() - 1))
            .hand
            .to_string()
            .len()
            + 9;
        (share.len() >= 1_000_000).then_some(if self.per_hand { row as f64 } else { 0.0 })
    }

    fn run(
        &self,
        share: &Share<'_>,
        plan: ReachPlan,
        tables: &TableSet,
        write: &mut dyn FnMut(Batch, u64) -> Result<()>,
    ) -> Result<SweepStatistics> {
        let (deals, targets) = (share.scope.deals, &self.rules.targets);
        let reach = Reach::new(&share.scope, plan, targets);
        let work = |(statistics, worker): &mut (SweepStatistics, ReachWorker),
                    ranks: Range<u128>| {
            let hands = (ranks.end - ranks.start) as u64;
            let (mut batch, mut missed) = (tables.batch(0), Vec::new());
            deals.visit(ranks, |deal| {
                reach.miss(deal, worker, &mut missed);
                let count = Count::one(deals.weight(deal));
                let reached = (targets.len() - missed.len()) as u32;
                statistics.all += count;
                statistics.by_misses[missed.len()] += 1;
                // A thread's hands ascend, so a tie cannot win.
                if statistics.fewest.bar().is_none_or(|&(bar, _)| reached < bar) {
                    statistics.fewest.offer((reached, deal.hand), || ());
                }
                for position in missed.iter().filter_map(|&target| targets.position(target)) {
                    statistics.missed[position as usize] += count;
                }
                if self.per_hand {
                    let first = Cell::or_null(missed.first(), |&target| Cell::Count(target.into()));
                    tables.push_short(
                        0,
                        [
                            Cell::Cards(&deal.hand),
                            Cell::Count(count.deals),
                            Cell::Count(reached.into()),
                            first,
                        ],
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
                write(batch, hands).map(|()| true)
            })?;
        let parts = workers.into_iter().map(|(statistics, _)| statistics);
        let total = parts.reduce(|mut total, part| {
            Self::merge(&mut total, part);
            total
        });
        Ok(total.expect("there is at least one thread"))
    }

    fn merge(total: &mut SweepStatistics, part: SweepStatistics) {
        total.all += part.all;
        total.missed.iter_mut().zip(part.missed).for_each(|(count, more)| *count += more);
        total.by_misses.iter_mut().zip(part.by_misses).for_each(|(hands, more)| *hands += more);
        total.fewest.merge(part.fewest);
    }

    fn summarise(
        &self,
        statistics: &SweepStatistics,
        _: &Deals,
        folder: &Folder,
    ) -> Result<(Vec<Resource>, Page)> {
        Ok((
            report::tables(statistics, &self.rules.targets, folder)?,
            report::page(statistics, &self.rules),
        ))
    }
}
