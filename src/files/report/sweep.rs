//! What a sweep's folder holds.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::notes::caution;
use super::publish::Publish;
use super::sweep_page;
use crate::advice::{Advice, advice};
use crate::error::Result;
use crate::files::page::Page;
use crate::files::write::{JobRecord, TableSet};
use crate::game::Sampling;
use crate::jobs::sweep::{SweepStatistics, Sweeper};
use crate::jobs::{Count, Share};
use crate::request::{CensusJob, Format, Shard, SweepJob};
use crate::solver::Solver;

/// How many hands, or targets, make a job large enough to announce.
const LARGE_JOB: u64 = 1_000_000;
const MANY_TARGETS: usize = 100_000;
/// What a row of `targets.csv` takes: 20 bytes if no hand makes the target, and up to 60. And what a
/// target adds to `shard.json`.
const TARGET_BYTES: usize = 40;
const SHARD_TARGET_BYTES: usize = 35;
/// What a row of `reach.csv` takes beside its hand, roughly.
const ROW_BYTES: usize = 9;
/// How many puzzles make a list of misses large enough to announce.
const MANY_LISTED: f64 = 1e8;
/// Such a list names about this share of the targets; or, by the size of a hand, of at most so many.
const LISTED_SHARE: f64 = 0.15;
const MOST_RUNS: [usize; 7] = [0, 0, 40, 250, 1500, 15_000, 200_000];

/// The options as a data package stores them.
#[derive(Serialize, Deserialize)]
struct SweepRecord {
    per_hand: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    missed: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    distances: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    only: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<Sampling>,
    /// The same in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<String>,
}

impl Publish for Sweeper {
    fn recorded(record: &JobRecord, solver: &Solver) -> Result<Self> {
        let SweepRecord { per_hand, missed, distances, only, sample, .. } = record.options()?;
        let (sample, seed) = (sample.map(|it| it.deals), sample.map_or(0, |it| it.seed));
        let only = only.map(|only| only.parse()).transpose()?;
        let job =
            SweepJob { per_hand, missed, distances, only, sample, seed, ..SweepJob::default() };
        Self::new(solver, job)
    }

    fn summaries(&self) -> &'static [&'static str] {
        match self.job.distances {
            true => &["targets.csv", "summary.csv", "distances.csv"],
            false => &["targets.csv", "summary.csv"],
        }
    }

    fn record(&self) -> JobRecord {
        let SweepJob { per_hand, missed, distances, .. } = self.job;
        let (only, sample) = (self.job.only.map(|only| only.to_string()), self.job.sampling());
        let options = SweepRecord {
            per_hand,
            missed,
            distances,
            only,
            sample,
            estimate: sample.map(caution),
        };
        JobRecord::new("sweep", &self.solver.rules, None, serde_json::json!(options))
    }

    fn formats(&self) -> Result<&[Format]> {
        Ok(&[Format::Csv])
    }

    fn bytes(&self, share: &Share<'_>, _: &TableSet, shard: Option<Shard>) -> Option<f64> {
        // How many hands `only` leaves is not known, and it may be none.
        let [per_hand, missed] =
            [self.job.per_hand, self.job.missed].map(|it| it && self.job.only.is_none());
        let targets = &self.puzzles.targets;
        let listed = if missed { targets.len() as f64 * share.scope.hands } else { 0.0 };
        let is_large =
            share.len() >= LARGE_JOB || targets.len() >= MANY_TARGETS || listed >= MANY_LISTED;
        let by_target = targets.len() * (TARGET_BYTES + shard.map_or(0, |_| SHARD_TARGET_BYTES));
        let by_hand = || {
            let middle = self.puzzles.hands.at(share.numbers.start.midpoint(share.numbers.end));
            (middle.hand.to_string().len() + ROW_BYTES) as f64 * share.scope.hands
        };
        // A hand makes few of very many targets, and its misses then run together.
        let most_runs = MOST_RUNS.get(self.solver.rules.cards).unwrap_or(&usize::MAX);
        let runs = LISTED_SHARE * targets.len().min(*most_runs) as f64;
        let by_miss = (targets.largest().to_string().len() + 1) as f64 * runs * share.scope.hands;
        is_large.then(|| {
            let rows = if per_hand && share.len() > 0 { by_hand() } else { 0.0 };
            by_target as f64 + rows + if missed { by_miss } else { 0.0 }
        })
    }

    fn ways_to_write_less(&self) -> Advice {
        match self.job {
            SweepJob { missed: true, .. } => advice!["leave out ", SweepJob::MISSED, ", "],
            SweepJob { per_hand: true, .. } => advice!["leave out ", SweepJob::PER_HAND, ", "],
            _ => advice!["choose fewer ", CensusJob::TARGETS, ", "],
        }
    }

    fn totals(&self, statistics: &SweepStatistics) -> (Count, u128) {
        (statistics.all, statistics.total(&self.puzzles).solvable.hands)
    }

    fn page(&self, statistics: &SweepStatistics) -> Page {
        sweep_page::page(self, statistics)
    }
}
