//! What `census` and `sweep` share: a range of a deck's hands in; rows and statistics out.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Share;
use super::table::{Encode, Summaries, Table};
use crate::error::{Problem, Result, unmet};
use crate::game::Targets;
use crate::observer::Observer;
use crate::request::{CensusJob, Shard};
use crate::solver::Solver;
use crate::text::grouped;

/// The most targets in one job.
const MAX_TARGETS: usize = 1_000_000;

pub(super) fn refuse_too_many(targets: &Targets, job: &str) -> Result<()> {
    if targets.len() <= MAX_TARGETS {
        return Ok(());
    }
    Err(unmet!(
        Problem::TooLarge,
        format!(
            "this {job} has {} targets, and the limit is {}; take a part of ",
            grouped(targets.len()),
            grouped(MAX_TARGETS)
        ),
        CensusJob::TARGETS,
        " at a time (",
        CensusJob::SHARD,
        " and ",
        CensusJob::SAMPLE,
        " divide only the hands)"
    ))
}

/// A job that visits each of some hands of a deck.
pub(crate) trait Enumeration {
    /// Sums over hands, which merge exactly in any order.
    type Statistics: Serialize + DeserializeOwned;
    type Plan<'p>
    where
        Self: 'p;

    /// With the rules as the job takes them.
    fn solver(&self) -> &Solver;

    /// All its hands, or one shard of them.
    fn share(&self, shard: Option<Shard>) -> Result<Share<'_>>;

    /// The tables that have rows for each hand.
    fn tables(&self) -> Vec<Table>;

    /// Checks that the work can be done, and does none.
    fn plan<'p>(&'p self, share: &Share<'p>) -> Result<Self::Plan<'p>>;

    /// Gives `write` each batch of the tables' rows, in order.
    fn run<E: Encode>(
        &self,
        share: &Share<'_>,
        plan: Self::Plan<'_>,
        encode: &E,
        observer: &dyn Observer,
        write: &mut dyn FnMut(E::Batch) -> Result<()>,
    ) -> Result<Self::Statistics>;

    fn merge(total: &mut Self::Statistics, part: Self::Statistics);

    /// Gives `out` the small tables that describe all the hands.
    fn summarise(&self, statistics: &Self::Statistics, out: &mut Summaries<'_>) -> Result<()>;
}
