//! The census: every hand of a deck against one target.

mod page;
mod statistics;
mod summaries;

use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::statistics::CensusStatistics;
use super::enumeration::{Enumeration, Share};
use super::puzzle::{
    deals_column, hand_column, rating_cells, rating_columns, target_column, unsolvable_cells,
};
use crate::advice::Setting;
use crate::engine::forms::{Answer, DeckPlan, DeckSolver, Detail, HandSolver};
use crate::engine::reach::{Cursor, Sieve};
use crate::engine::{Memory, Scope};
use crate::error::{Problem, Result, invalid, unmet};
use crate::files::format::Format;
use crate::files::page::Page;
use crate::files::write::{Batch, Folder, JobRecord, Resource, TableSet};
use crate::game::{Deal, Deals, Puzzle, Rules};
use crate::jobs::table::{Cell, Column, ColumnType, Table};
use crate::parallel::{chunks, in_order};
use crate::rating::{Model, Rated, Rater};
use crate::text::word_enum;

/// By the size of a hand: how many hands make a few milliseconds of work, and of rows.
const HANDS_PER_CHUNK: [usize; 9] = [0, 0, 4096, 4096, 4096, 256, 24, 2, 1];
/// By the size of a hand: how many hands make a job large enough to announce.
const LARGE_JOB: [u64; 9] = [0, 0, 1_000_000, 1_000_000, 1_000_000, 100_000, 10_000, 1000, 100];

word_enum! {
    /// Which hands get a row.
    pub(crate) enum Only {
        Solvable = "solvable",
        Unsolvable = "unsolvable",
    }
}

pub(crate) struct Census {
    pub(crate) rules: Rules,
    pub(crate) target: u32,
    pub(crate) model: Model,
    pub(crate) formats: Vec<Format>,
    pub(crate) only: Option<Only>,
    pub(crate) solutions: bool,
}

/// The options as a data package stores them.
#[derive(Serialize, Deserialize)]
struct Options {
    formats: Vec<String>,
    only: Option<String>,
    solutions: bool,
}

/// A census that has been checked, and is ready to run.
pub(crate) struct CensusPlan {
    deck: DeckPlan,
    sieved: bool,
}

impl Census {
    /// A census that writes every row as CSV.
    pub(crate) fn new(rules: Rules, model: Model) -> Result<Self> {
        Ok(Self {
            target: rules.required_target()?,
            rules,
            model,
            formats: vec![Format::Csv],
            only: None,
            solutions: true,
        })
    }

    /// The census that a data package records.
    pub(super) fn from_job(job: &JobRecord) -> Result<Self> {
        let damaged =
            || invalid!("its data package is damaged; delete that shard and run it again");
        let options = Options::deserialize(&job.options).map_err(|_| damaged())?;
        Ok(Self {
            formats: options.formats.iter().map(|format| format.parse()).try_collect()?,
            only: options.only.map(|only| only.parse()).transpose()?,
            solutions: options.solutions,
            ..Self::new(job.rules.rules()?, job.model.as_ref().ok_or_else(damaged)?.model()?)?
        })
    }

    fn detail(&self) -> Detail {
        if self.solutions { Detail::All } else { Detail::Easiest }
    }

    /// Solves the hands in parallel. Each thread folds hands into its own `State` and into chunks
    /// of output, which `sink` gets in order until it returns `false`.
    pub(crate) fn stream<State: Send, Chunk: Send>(
        &self,
        share: &Share<'_>,
        plan: &CensusPlan,
        (new_state, new_chunk): (impl Fn() -> State + Sync, impl Fn(usize) -> Chunk + Sync),
        fold: impl Fn(&mut State, &mut Chunk, &Deal, Rated<'_>) + Sync,
        mut sink: impl FnMut(Chunk, u64) -> Result<bool>,
    ) -> Result<Vec<State>> {
        let Scope { deals, moves, .. } = share.scope;
        let sieve = plan.sieved.then(|| Sieve::for_target(deals, moves, self.target));
        let solver = DeckSolver::new(&share.scope, plan.deck, self.target, &self.model, &())?;
        let work = |(state, worker, cursor): &mut (State, HandSolver<'_, Model>, Cursor),
                    ranks: Range<u128>| {
            let hands = (ranks.end - ranks.start) as usize;
            let (mut chunk, unsolvable) = (new_chunk(hands), Answer::default());
            deals.visit(ranks, |deal| {
                let answer = match &sieve {
                    Some(sieve) if sieve.rules_out(deal, cursor) => &unsolvable,
                    _ => solver.solve(deal, self.detail(), worker),
                };
                fold(
                    state,
                    &mut chunk,
                    deal,
                    Rated::new(&self.model, &deal.hand, self.target, answer),
                );
            });
            (chunk, hands as u64)
        };
        let jobs = chunks(share.ranks.clone(), HANDS_PER_CHUNK[deals.size()]);
        let new_worker = || (new_state(), solver.worker(), Cursor::default());
        let workers = in_order(jobs, new_worker, work, |(chunk, hands)| sink(chunk, hands))?;
        Ok(workers.into_iter().map(|(state, ..)| state).collect())
    }

    #[inline(always)]
    fn push_rows<'a>(
        &self,
        deal: &'a Deal,
        weight: u128,
        rated: Rated<'a>,
        tables: &TableSet,
        batch: &mut Batch,
    ) {
        let (hand, target) = (Cell::Cards(&deal.hand), Cell::Count(self.target.into()));
        let row = |[solvable, solutions, difficulty, tier, tags, easiest]: [Cell<'a>; 6]| {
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
            None if self.only != Some(Only::Solvable) => {
                return tables.push_short(0, row(unsolvable_cells()), batch);
            }
            Some(_) if self.only != Some(Only::Unsolvable) => {
                tables.push_short(0, row(rating_cells(rated, &self.model)), batch)
            }
            _ => {}
        }
        if self.solutions {
            for (rank, expression) in (1..).zip(rated.answer.listed()) {
                tables.push_short(
                    1,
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

impl Enumeration for Census {
    type Statistics = CensusStatistics;
    type Plan = CensusPlan;

    const SUMMARIES: &'static [&'static str] =
        &["summary.csv", "solution_counts.csv", "difficulty.csv"];

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn job(&self) -> JobRecord {
        let formats = self.formats.iter().map(Format::to_string).collect();
        let options = Options {
            formats,
            only: self.only.map(|only| only.to_string()),
            solutions: self.solutions,
        };
        JobRecord::new("census", &self.rules, Some(&self.model), serde_json::json!(options))
    }

    fn tables(&self, deals: &Deals) -> Result<TableSet> {
        let typed =
            self.formats.iter().find(|format| matches!(format, Format::Parquet | Format::Sqlite));
        if let Some(format) = typed.filter(|_| deals.weight_bound() > 9e18) {
            return Err(unmet!(
                Problem::TooLarge,
                format!("a hand's deals may pass the 64 bits that {format} can hold; use "),
                Setting::Format.to("csv or jsonl")
            ));
        }
        let mut tables = vec![Table {
            indexes: &["hand", "tier, tags", "difficulty"],
            ..Table::new("hands", hand_columns())
        }];
        if self.solutions {
            let rank =
                Column::new("rank", ColumnType::Integer, "1 for the hand's easiest solution.");
            let expression = Column::new("expression", ColumnType::Text, "One distinct solution.");
            tables.push(Table {
                indexes: &["hand, rank"],
                ..Table::new("solutions", [hand_column(), target_column(), rank, expression])
            });
        }
        TableSet::new(tables, &self.formats)
    }

    fn plan(&self, share: &Share<'_>) -> Result<CensusPlan> {
        let sieve = Sieve::bytes_for_census(&share.scope, self.target);
        let memory = Memory(share.scope.memory.0 - sieve.unwrap_or(0));
        // A sieve is only worth having if what is left still runs the job.
        match DeckPlan::new(&Scope { memory, ..share.scope }, self.target) {
            Ok(deck) => Ok(CensusPlan { deck, sieved: sieve.is_some() }),
            Err(_) => {
                Ok(CensusPlan { deck: DeckPlan::new(&share.scope, self.target)?, sieved: false })
            }
        }
    }

    fn bytes_per_hand(&self, share: &Share<'_>, tables: &TableSet) -> Option<f64> {
        let deals = share.scope.deals;
        if share.len() < LARGE_JOB[deals.size()] {
            return None;
        }
        let samples = (LARGE_JOB[deals.size()] / 500).clamp(3, 400);
        let mut rater = Rater::new(self.rules.moves, &self.model);
        let fill = |tables: &TableSet, batch: &mut Batch| {
            for sample in 0..samples {
                let deal = deals.unrank(
                    share.ranks.start + u128::from(share.len() * (2 * sample + 1) / (2 * samples)),
                );
                let puzzle = Puzzle { hand: deal.hand, target: self.target };
                if let Ok(rated) = rater.rate(&puzzle, self.detail()) {
                    self.push_rows(&deal, deals.weight(&deal), rated, tables, batch);
                }
            }
        };
        Some(tables.disk_bytes(fill).ok()? / samples as f64)
    }

    fn run(
        &self,
        share: &Share<'_>,
        plan: CensusPlan,
        tables: &TableSet,
        write: &mut dyn FnMut(Batch, u64) -> Result<()>,
    ) -> Result<CensusStatistics> {
        let deals = share.scope.deals;
        let fold = |statistics: &mut CensusStatistics,
                    batch: &mut Batch,
                    deal: &Deal,
                    rated: Rated<'_>| {
            let weight = deals.weight(deal);
            statistics.add(deal, weight, rated);
            self.push_rows(deal, weight, rated, tables, batch);
        };
        let starts = (|| CensusStatistics::new(deals), |hands: usize| tables.batch(hands));
        let parts = self.stream(share, &plan, starts, fold, |batch, hands| {
            write(batch, hands).map(|()| true)
        })?;
        let mut total = CensusStatistics::new(deals);
        parts.into_iter().for_each(|part| total.merge(part));
        Ok(total)
    }

    fn merge(total: &mut CensusStatistics, part: CensusStatistics) {
        total.merge(part);
    }

    fn summarise(
        &self,
        statistics: &CensusStatistics,
        deals: &Deals,
        folder: &Folder,
    ) -> Result<(Vec<Resource>, Page)> {
        Ok((
            summaries::write(statistics, &self.model, folder)?,
            page::page(self, statistics, deals),
        ))
    }
}
