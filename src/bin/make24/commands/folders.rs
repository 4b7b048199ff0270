//! The commands that write a folder.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use make24::{CensusJob, Command, DatasetJob, MergeJob, SweepJob, options};

use super::{Context, Subcommand};
use crate::outcome::{Failure, Status};
use crate::signals;

options! {
    pub(super) struct UsualFolder in "Options" {
        /// The folder to write. The default is one under reports/, named for the rules.
        out: Option<PathBuf> => OUT.value("DIR").common();
    }
}

options! {
    pub(super) struct Folder in "Options" {
        /// The folder to write.
        out: PathBuf => OUT.value("DIR").required().common();
    }
}

impl Context<'_> {
    /// Runs a job, and prints its summary and where its files are.
    fn publish<T: Display>(
        &self,
        out: &Path,
        write: impl FnOnce() -> make24::Result<T>,
    ) -> Result<Status, Failure> {
        // Shards would otherwise all land in one folder.
        self.given.require(CensusJob::SHARD, Folder::OUT)?;
        signals::catch();
        self.terminal
            .print(format!("{}\n\nWrote {}\n", write()?, out.display()))
            .map(|()| Status::Done)
    }
}

pub(super) type Census = (UsualFolder, Command<CensusJob>);

impl Subcommand for Census {
    const NAME: &str = "census";
    const ABOUT: &str = "Solve and rate every hand of a deck, and write reports";
    const EXAMPLES: &[&str] = &[
        "",
        "--game poker --format csv,sqlite",
        "--cards 6 --deck 1-1000 --sample 10000",
        "--cards 5 --deck 1-100 --no-solutions --shard 1/64 --out shards/1",
    ];

    fn run(self, context: Context<'_>) -> Result<Status, Failure> {
        let (solver, job) = (self.1.solver(context.running)?, self.1.job);
        let out = self.0.out.unwrap_or_else(|| job.folder(&solver));
        context.publish(&out, || job.write(&solver, &out, context.terminal))
    }
}

pub(super) type Sweep = (UsualFolder, Command<SweepJob>);

impl Subcommand for Sweep {
    const NAME: &str = "sweep";
    const ABOUT: &str =
        "Find which hands make which targets: far faster than census, with no solutions";
    const EXAMPLES: &[&str] = &[
        "--targets 0-100",
        "--cards 6 --deck 1-13 --targets 24 --per-hand",
        "--game countdown --holding 4:25-100 --distances",
        "--game krypto --draw-target --missed",
    ];

    fn run(self, context: Context<'_>) -> Result<Status, Failure> {
        let (solver, job) = (self.1.solver(context.running)?, self.1.job);
        let out = self.0.out.unwrap_or_else(|| job.folder(&solver));
        context.publish(&out, || job.write(&solver, &out, context.terminal))
    }
}

pub(super) type Dataset = (Folder, Command<DatasetJob>);

impl Subcommand for Dataset {
    const NAME: &str = "dataset";
    const ABOUT: &str = "Draw puzzles for a level pack, a worksheet or a benchmark";
    const EXAMPLES: &[&str] = &[
        "--game poker --size 100 --balance-tiers --sort difficulty --out levels",
        "--size 24 --steps whole --format html --out worksheet",
        "--game poker --size 1000 --split train=0.9,test=0.1 --unsolvable 0.1 --out set",
    ];

    fn run(self, context: Context<'_>) -> Result<Status, Failure> {
        let (solver, out) = (self.1.solver(context.running)?, &self.0.out);
        context.publish(out, || self.1.job.write(&solver, out, context.terminal))
    }
}

pub(super) type Merge = (Folder, MergeJob);

impl Subcommand for Merge {
    const NAME: &str = "merge";
    const ABOUT: &str = "Join the shards of one census or sweep into what a single run writes";
    const EXAMPLES: &[&str] = &["shards/1 shards/2 shards/3 --out reports/whole"];

    fn run(self, context: Context<'_>) -> Result<Status, Failure> {
        context.publish(&self.0.out, || self.1.write(&self.0.out, context.terminal))
    }
}
