use std::path::PathBuf;

use clap::Args;
use make24::MergeJob;

use crate::files::ReplaceFlag;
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

    #[command(flatten)]
    earlier: ReplaceFlag,
}

impl MergeCommand {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status, Failure> {
        let mut job = MergeJob::new(self.shards);
        job.replace = self.earlier.replace;
        terminal.report(&job.write(&self.out, terminal)?, &self.out)
    }
}
