use std::path::PathBuf;

use clap::Args;

use super::{Status, Terminal};
use crate::error::Result;
use crate::jobs::merge::merge;

/// Join the shards of one census or sweep into what a single run writes
#[derive(Args)]
#[command(after_help = "\
Example:
  make24 merge shards/1 shards/2 shards/3 --out reports/whole")]
pub(super) struct Arguments {
    /// Every shard's folder, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,

    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Arguments {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status> {
        terminal.report(&merge(&self.shards, &self.out, terminal)?)
    }
}
