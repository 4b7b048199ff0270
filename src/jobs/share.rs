//! The part of a deck's hands that one process takes.

use std::ops::Range;

use crate::advice::advice;
use crate::engine::Scope;
use crate::error::{Problem, Result, unmet};
use crate::game::Selection;
use crate::request::{CensusJob, Shard};
use crate::solver::Solver;
use crate::text::grouped;

/// The most hands that one process takes. A census takes a hand once for each target.
const MAX_HANDS: u128 = 10_000_000_000;

/// The hands that this process takes.
pub(crate) struct Share<'a> {
    /// In the job's [`Selection`].
    pub(crate) numbers: Range<u128>,
    pub(crate) scope: Scope<'a>,
}

impl<'a> Share<'a> {
    /// For a job that takes each hand so many `times`.
    pub(crate) fn new(
        (hands, times): (&'a Selection, usize),
        solver: &Solver,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let numbers = shard.map_or(0..hands.count(), |shard| shard.of(hands.count()));
        let (count, most) = (numbers.end - numbers.start, MAX_HANDS / times as u128);
        if count > most {
            let each =
                if times > 1 { format!(" with {} targets", grouped(times)) } else { String::new() };
            let sample = match hands.sampling() {
                Some(_) => advice!["lower ", CensusJob::SAMPLE],
                None => advice!["estimate its figures with ", CensusJob::SAMPLE.to(10_000)],
            };
            return Err(unmet!(
                Problem::TooLarge,
                format!(
                    "this {} has {} hands, and one process takes at most {}{each}; split the job with ",
                    if shard.is_some() { "shard" } else { "job" },
                    grouped(count),
                    grouped(most)
                ),
                CensusJob::SHARD.to("I/N"),
                format!(" where N is at least {}, or ", hands.count().div_ceil(most)),
                sample
            ));
        }
        let Solver { rules, budget, .. } = solver;
        let scope =
            Scope { deals: &hands.deals, hands: count as f64, moves: rules.moves, budget: *budget };
        Ok(Self { numbers, scope })
    }

    pub(crate) fn len(&self) -> u64 {
        (self.numbers.end - self.numbers.start) as u64
    }
}
