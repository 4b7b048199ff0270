//! What a census's folder holds.

use std::ops::Not;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::census_page;
use super::notes::caution;
use super::publish::Publish;
use crate::advice::{Advice, advice};
use crate::error::{Problem, Result, unmet};
use crate::files::page::Page;
use crate::files::write::{JobRecord, TableSet};
use crate::game::Sampling;
use crate::jobs::census::{Census, CensusStatistics, hands};
use crate::jobs::{Count, Share};
use crate::rating::Milli;
use crate::request::{CensusJob, Format, Output, Shard};
use crate::solver::{Solver, lopsided};

/// By the size of a hand: how many puzzles make a job large enough to announce.
const LARGE_JOB: [u64; 9] = [0, 0, 1_000_000, 1_000_000, 1_000_000, 100_000, 10_000, 1000, 100];
/// By the size of a hand: how many are solved to estimate the size of such a job's files.
const SPECIMENS: [u64; 9] = [0, 0, 400, 400, 400, 200, 20, 3, 3];
/// The least of each, where extras give every puzzle many more solutions.
const FEWEST_ANNOUNCED: u64 = 1000;
const FEWEST_SPECIMENS: u64 = 3;
/// Safely below the largest 64-bit integer.
const LARGEST_TYPED_COUNT: f64 = 9e18;

/// The options as a data package stores them.
#[derive(Serialize, Deserialize)]
struct CensusRecord {
    formats: Vec<String>,
    only: Option<String>,
    solutions: bool,
    /// Shards of format 1 never have this column, and so neither has their merge.
    #[serde(default, skip_serializing_if = "Not::not")]
    fewest_cards: bool,
    /// Only if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    targets: Option<String>,
    /// Whether puzzles have only a verdict and one solution.
    #[serde(default, skip_serializing_if = "Not::not")]
    unrated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<Sampling>,
    /// The same in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<String>,
}

impl Publish for Census {
    fn recorded(record: &JobRecord, solver: &Solver) -> Result<Self> {
        let CensusRecord {
            formats, only, solutions, fewest_cards, targets, unrated, sample, ..
        } = record.options()?;
        let job = CensusJob {
            only: only.map(|only| only.parse()).transpose()?,
            solutions,
            targets: targets.map(|targets| targets.parse()).transpose()?,
            sample: sample.map(|it| it.deals),
            seed: sample.map_or(0, |it| it.seed),
            formats: formats.iter().map(|format| format.parse()).try_collect()?,
            ..CensusJob::default()
        };
        Ok(Self { fewest_cards, is_rated: !unrated, ..Self::new(solver, job)? })
    }

    fn summaries(&self) -> &'static [&'static str] {
        &["summary.csv", "solution_counts.csv", "difficulty.csv"]
    }

    fn record(&self) -> JobRecord {
        let Self { solver, puzzles, job, fewest_cards, thresholds, is_rated, .. } = self;
        let options = CensusRecord {
            formats: job.formats.iter().map(Format::to_string).collect(),
            only: job.only.map(|only| only.to_string()),
            solutions: self.lists_solutions(),
            unrated: !is_rated,
            fewest_cards: *fewest_cards,
            targets: self.has_many_targets().then(|| puzzles.targets.to_string()),
            sample: job.sampling(),
            estimate: job.sampling().map(caution),
        };
        let model = is_rated.then(|| solver.model.with_thresholds(*thresholds));
        JobRecord::new("census", &solver.rules, model.as_ref(), serde_json::json!(options))
    }

    fn formats(&self) -> Result<&[Format]> {
        let formats = &self.job.formats;
        if formats.is_empty() {
            return Err(Format::none_chosen());
        }
        let typed =
            formats.iter().find(|format| matches!(format, Format::Parquet | Format::Sqlite));
        if let Some(format) = typed
            && self.puzzles.weight_bound() > LARGEST_TYPED_COUNT
        {
            return Err(unmet!(
                Problem::TooLarge,
                format!("a hand's deals may pass the 64 bits that {format} can hold; use "),
                Output::FORMAT.to("csv"),
                " or jsonl"
            ));
        }
        Ok(formats)
    }

    fn bytes(&self, share: &Share<'_>, tables: &TableSet, _: Option<Shard>) -> Option<f64> {
        let size = share.scope.deals.size();
        let puzzles = share.len() * self.puzzles.targets.len() as u64;
        let more = self.more_solutions() as u64;
        if puzzles < (LARGE_JOB[size] / more).max(LARGE_JOB[size].min(FEWEST_ANNOUNCED)) {
            return None;
        }
        let count = (SPECIMENS[size] / more.isqrt()).max(FEWEST_SPECIMENS);
        let bytes =
            tables.disk_bytes(|tables, batch| self.push_specimens(share, count, tables, batch));
        Some(bytes.ok()? / count as f64 * puzzles as f64)
    }

    fn ways_to_write_less(&self) -> Advice {
        let ways = [
            (self.lists_solutions(), CensusJob::NO_SOLUTIONS.into()),
            (self.job.only.is_none(), advice![CensusJob::ONLY.to("solvable"), " (or unsolvable)"]),
            (
                self.job.formats.iter().any(|&format| format != Format::Parquet),
                Output::FORMAT.to("parquet").into(),
            ),
        ];
        let open = ways.into_iter().filter(|(is_open, _)| *is_open);
        open.fold(Advice::default(), |ways, (_, way): (bool, Advice)| {
            advice![ways, "pass ", way, ", "]
        })
    }

    fn totals(&self, statistics: &CensusStatistics) -> (Count, u128) {
        let (hands, _) = hands(self, statistics);
        (Count { hands, ..statistics.all }, statistics.solvable().hands)
    }

    fn remark(&self, statistics: &CensusStatistics) -> Option<Advice> {
        let tier = |difficulty: Milli| self.thresholds.tier(difficulty);
        let distribution = statistics.distribution().0.into_iter();
        lopsided(distribution.map(|(difficulty, group)| (tier(difficulty), group.count.hands)))
    }

    fn page(&self, statistics: &CensusStatistics) -> Page {
        census_page::page(self, statistics)
    }
}
