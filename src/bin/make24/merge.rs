use std::path::PathBuf;

use clap::Args;
use make24::MergeJob;

use crate::outcome::{Failure, Status};
use crate::terminal::Terminal;

/// Join the shards of one census or sweep into what a single run writes
#[derive(Args)]
#[command(after_help = "\
Example:
  make24 merge shards/1 shards/2 shards/3 --out reports/whole")]
pub(super) struct MergeCommand {
    /// Every shard's folder, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,

    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl MergeCommand {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status, Failure> {
        terminal.report(&MergeJob::new(self.shards).write(&self.out, terminal)?, &self.out)
    }
}
