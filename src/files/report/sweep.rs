//! What a sweep's folder holds.

use super::publish::Publish;
use super::sweep_page;
use crate::advice::{Advice, Setting, advice};
use crate::error::Result;
use crate::files::format::Format;
use crate::files::page::Page;
use crate::files::write::{JobRecord, TableSet};
use crate::game::Deals;
use crate::jobs::sweep::{SweepStatistics, Sweeper};
use crate::jobs::{Count, Enumeration, Shard, Share, Solver};

/// How many hands, or targets, make a job large enough to announce.
const LARGE_JOB: u64 = 1_000_000;
const MANY_TARGETS: usize = 100_000;
/// What a row of `targets.csv` takes: 20 bytes if no hand makes the target, and up to 60. And what a
/// target adds to `shard.json`.
const TARGET_BYTES: usize = 40;
const SHARD_TARGET_BYTES: usize = 35;
/// What a row of `reach.csv` takes beside its hand, roughly.
const ROW_BYTES: usize = 9;

/// The sweep that a data package records, given the solver that it records.
pub(super) fn recorded<'a>(record: &JobRecord, solver: &'a Solver) -> Result<Sweeper<'a>> {
    Sweeper::new(solver, record.options["per_hand"] == true)
}

impl Publish for Sweeper<'_> {
    type Job = Self;

    const SUMMARIES: &'static [&'static str] = &["targets.csv", "summary.csv"];

    fn job(&self) -> &Self {
        self
    }

    fn record(&self) -> JobRecord {
        JobRecord::new(
            "sweep",
            &self.solver.rules,
            None,
            serde_json::json!({"per_hand": self.per_hand}),
        )
    }

    fn tables(&self, _: &Deals) -> Result<TableSet> {
        TableSet::new(Enumeration::tables(self), &[Format::Csv])
    }

    fn bytes(&self, share: &Share<'_>, _: &TableSet, shard: Option<Shard>) -> Option<f64> {
        let row = || {
            let middle = share.scope.deals.unrank(share.ranks.start.midpoint(share.ranks.end));
            middle.hand.to_string().len() + ROW_BYTES
        };
        let targets = self.solver.rules.targets.len();
        let by_target = targets * (TARGET_BYTES + shard.map_or(0, |_| SHARD_TARGET_BYTES));
        let by_hand = || if self.per_hand { row() as f64 * share.scope.hands } else { 0.0 };
        (share.len() >= LARGE_JOB || targets >= MANY_TARGETS).then(|| by_target as f64 + by_hand())
    }

    fn ways_to_write_less(&self) -> Advice {
        match self.per_hand {
            true => advice!["leave out ", Setting::PerHand, ", "],
            false => advice!["choose fewer ", Setting::Targets, ", "],
        }
    }

    fn totals(&self, statistics: &SweepStatistics) -> (Count, u128) {
        (statistics.all, statistics.solvable_puzzles(&self.solver.rules.targets))
    }

    fn page(&self, statistics: &SweepStatistics, _: &Deals) -> Page {
        sweep_page::page(statistics, &self.solver.rules)
    }
}
