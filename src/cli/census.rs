use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::rules::{ModelFlag, RuleFlags, default_folder};
use super::{Status, Terminal, word};
use crate::engine::Memory;
use crate::error::Result;
use crate::files::format::Format;
use crate::files::write::Shard;
use crate::jobs::Enumeration;
use crate::jobs::census::{Census, Only};

/// Solve every hand of a deck against one target, and write reports
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 census
  make24 census --game poker --format csv,sqlite
  make24 census --cards 5 --deck 1-100 --no-solutions --shard 1/64 --out shards/1")]
pub(super) struct Arguments {
    #[command(flatten)]
    place: FolderFlags,

    /// How the tables of hands and solutions are written; several may be given, with commas
    #[arg(long, value_delimiter = ',', default_value = "csv", value_parser = word::<Format>())]
    format: Vec<Format>,

    /// Write only these hands' rows; the statistics still cover every hand
    #[arg(long, value_parser = word::<Only>())]
    only: Option<Only>,

    /// Leave out the table of all solutions
    #[arg(long)]
    no_solutions: bool,

    #[command(flatten)]
    model: ModelFlag,

    #[command(flatten)]
    rules: RuleFlags,
}

/// Where a census or a sweep goes, and which part of it.
#[derive(Args)]
pub(super) struct FolderFlags {
    /// The folder to write [default: one under reports/, named for the rules]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,

    /// Do only part I of N, for `merge` to join later
    #[arg(long, value_name = "I/N", requires = "out")]
    pub(super) shard: Option<Shard>,
}

impl Arguments {
    pub(super) fn run(self, memory: Memory, terminal: &Terminal) -> Result<Status> {
        let census = Census {
            formats: self.format.into_iter().sorted().dedup().collect(),
            only: self.only,
            solutions: !self.no_solutions,
            ..Census::new(self.rules.rules()?, self.model.model()?)?
        };
        let out =
            self.place.out.unwrap_or_else(|| default_folder(&census.rules, Some(&census.model)));
        terminal.report(&census.write(&out, self.place.shard, memory, terminal)?)
    }
}
