//! What a census's folder holds.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::census_page;
use super::publish::Publish;
use crate::advice::{Advice, Setting, advice};
use crate::error::{Problem, Result, invalid, unmet};
use crate::files::format::Format;
use crate::files::page::Page;
use crate::files::write::{JobRecord, TableSet};
use crate::game::Deals;
use crate::jobs::census::{Census, CensusStatistics};
use crate::jobs::{Count, Enumeration, Shard, Share, Solver};

/// By the size of a hand: how many hands make a job large enough to announce.
const LARGE_JOB: [u64; 9] = [0, 0, 1_000_000, 1_000_000, 1_000_000, 100_000, 10_000, 1000, 100];
/// By the size of a hand: how many are solved to estimate the size of such a job's files.
const SAMPLES: [u64; 9] = [0, 0, 400, 400, 400, 200, 20, 3, 3];
/// Safely below the largest 64-bit integer.
const LARGEST_TYPED_COUNT: f64 = 9e18;

pub(crate) struct CensusFiles<'a> {
    pub(crate) census: Census<'a>,
    pub(crate) formats: Vec<Format>,
}

/// The options as a data package stores them.
#[derive(Serialize, Deserialize)]
struct CensusOptions {
    formats: Vec<String>,
    only: Option<String>,
    solutions: bool,
}

impl<'a> CensusFiles<'a> {
    /// The census that a data package records, given the solver that it records.
    pub(super) fn recorded(record: &JobRecord, solver: &'a Solver) -> Result<Self> {
        let options = CensusOptions::deserialize(&record.options).ok();
        let Some(options) = options.filter(|_| record.model.is_some()) else {
            return Err(invalid!(
                "its data package is damaged; delete that shard and run it again"
            ));
        };
        let only = options.only.map(|only| only.parse()).transpose()?;
        Ok(Self {
            census: Census::new(solver, only, options.solutions)?,
            formats: options.formats.iter().map(|format| format.parse()).try_collect()?,
        })
    }
}

impl<'a> Publish for CensusFiles<'a> {
    type Job = Census<'a>;

    const SUMMARIES: &'static [&'static str] =
        &["summary.csv", "solution_counts.csv", "difficulty.csv"];

    fn job(&self) -> &Census<'a> {
        &self.census
    }

    fn record(&self) -> JobRecord {
        let Census { solver, only, solutions, .. } = self.census;
        let formats = self.formats.iter().map(Format::to_string).collect();
        let options = CensusOptions { formats, only: only.map(|only| only.to_string()), solutions };
        JobRecord::new("census", &solver.rules, Some(&solver.model), serde_json::json!(options))
    }

    fn tables(&self, deals: &Deals) -> Result<TableSet> {
        let typed =
            self.formats.iter().find(|format| matches!(format, Format::Parquet | Format::Sqlite));
        if let Some(format) = typed
            && deals.weight_bound() > LARGEST_TYPED_COUNT
        {
            return Err(unmet!(
                Problem::TooLarge,
                format!("a hand's deals may pass the 64 bits that {format} can hold; use "),
                Setting::Format.to("csv or jsonl")
            ));
        }
        TableSet::new(self.census.tables(), &self.formats)
    }

    fn bytes(&self, share: &Share<'_>, tables: &TableSet, _: Option<Shard>) -> Option<f64> {
        let size = share.scope.deals.size();
        if share.len() < LARGE_JOB[size] {
            return None;
        }
        let bytes = tables
            .disk_bytes(|tables, batch| self.census.sample(share, SAMPLES[size], tables, batch));
        Some(bytes.ok()? / SAMPLES[size] as f64 * share.scope.hands)
    }

    fn ways_to_write_less(&self) -> Advice {
        let ways = [
            (self.census.solutions, Setting::NoSolutions.into()),
            (self.census.only.is_none(), Setting::Only.to("solvable (or unsolvable)").into()),
            (self.formats != [Format::Parquet], Setting::Format.to("parquet").into()),
        ];
        let open = ways.into_iter().filter(|(is_open, _)| *is_open);
        open.fold(Advice::default(), |ways, (_, way): (bool, Advice)| {
            advice![ways, "pass ", way, ", "]
        })
    }

    fn totals(&self, statistics: &CensusStatistics) -> (Count, u128) {
        (statistics.all, statistics.by_solutions.values().map(|count| count.hands).sum())
    }

    fn page(&self, statistics: &CensusStatistics, deals: &Deals) -> Page {
        census_page::page(&self.census, statistics, deals)
    }
}
