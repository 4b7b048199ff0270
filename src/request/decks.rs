//! The options of the jobs that go through a whole deck.

use std::path::PathBuf;

use make24_core::options;
use make24_core::options::Kind;

use super::{Format, Job, Shard};
use crate::text::word_enum;
use crate::{RuleChanges, Targets};

const LARGE: &str = "Large runs";

word_enum! {
    /// Which hands of a census or a sweep are given.
    pub enum Only {
        /// Those that make the target, or all the targets of a sweep.
        Solvable = "solvable",
        /// Those that do not.
        Unsolvable = "unsolvable",
    }
}

options! {
    /// Solves every hand of a deck against a target. The default is what `make24 census` does.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct CensusJob in "Options" {
        /// How the tables of hands and solutions are written.
        pub formats: Vec<Format> = vec![Format::Csv]
            => FORMAT.kind(Kind::Word(&["csv", "jsonl", "parquet", "sqlite"])).common();
        /// Give only these hands' rows. The statistics still cover every hand.
        pub only: Option<Only> => ONLY.common();
        /// Whether every solution is given, and not just the easiest.
        pub solutions: bool = true => NO_SOLUTIONS.inverted("Leave out the table of all solutions.").common();
        /// Delete the folder's earlier results, even if they are another job's.
        pub replace: bool => REPLACE;
        /// Solve each hand for all of these, such as 101-999, with a row for each puzzle.
        pub targets: Option<Targets> => TARGETS.value("SPEC").under("Rules").not_with(&[RuleChanges::TARGET]);
        /// Take N random deals in place of all, and estimate the shares with 95% intervals.
        pub sample: Option<u64> => SAMPLE.under(LARGE);
        /// The same seed gives the same sample.
        pub seed: u64 => SEED.needs(Self::SAMPLE).under(LARGE);
        /// Do only part I of N, to be merged later.
        pub shard: Option<Shard> => SHARD.value("I/N").under(LARGE);
    }
}

impl Job for CensusJob {
    const DEALS: bool = true;
    const RATES: bool = true;
}

options! {
    /// Counts the hands of a deck that make each of many targets, as `make24 sweep` does.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct SweepJob in "Options" {
        /// Add the table reach, with a row for each hand.
        pub per_hand: bool => PER_HAND.common();
        /// Add that table with one more column, which lists every target that the hand misses.
        pub missed: bool => MISSED.common();
        /// Add that table with only the hands that make every target, or only those that miss one.
        pub only: Option<Only> => ONLY.common();
        /// Add the table distances, which counts puzzles by how near the hand comes to the target.
        pub distances: bool => DISTANCES;
        /// Delete the folder's earlier results, even if they are another job's.
        pub replace: bool => REPLACE;
        /// The numbers to make, such as 0-100,144. By default, the game's.
        pub targets: Option<Targets> => TARGETS.value("SPEC").under("Rules").not_with(&[Self::TARGET]).common();
        /// One number to make.
        pub(crate) target: Option<u32> => TARGET.under("Rules");
        /// Take N random deals in place of all, and estimate the shares with 95% intervals.
        pub sample: Option<u64> => SAMPLE.under(LARGE);
        /// The same seed gives the same sample.
        pub seed: u64 => SEED.needs(Self::SAMPLE).under(LARGE);
        /// Do only part I of N, to be merged later.
        pub shard: Option<Shard> => SHARD.value("I/N").under(LARGE);
    }
}

impl Job for SweepJob {
    const DEALS: bool = true;
}

options! {
    /// Joins the shards of one census or sweep into what a single run writes, as `make24 merge` does.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct MergeJob in "Options" {
        /// Every shard's folder, in any order.
        pub shards: Vec<PathBuf> => SHARDS.value("DIR").positional().required();
        /// Delete the folder's earlier results, even if they are another job's.
        pub replace: bool => REPLACE.common();
    }
}

impl MergeJob {
    /// A merge of these folders.
    pub fn new(shards: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { shards: shards.into_iter().map(Into::into).collect(), replace: false }
    }
}
