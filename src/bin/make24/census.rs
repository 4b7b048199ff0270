use clap::Args;
use make24::{CensusJob, Format, Only, Targets};

use crate::files::FolderFlags;
use crate::files::TABLE_FORMATS;
use crate::outcome::{Failure, Status};
use crate::rules::{DealFlags, ModelFlags, within};
use crate::terminal::Terminal;
use crate::values::word;

/// Solve every hand of a deck against a target, and write reports
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 census
  make24 census --game poker --format csv,sqlite
  make24 census --cards 6 --deck 1-1000 --sample 10000
  make24 census --cards 5 --deck 1-100 --no-solutions --shard 1/64 --out shards/1")]
pub(super) struct CensusCommand {
    /// Solve each hand for all of these, such as 101-999, with a row for each puzzle
    #[arg(long, value_name = "SPEC", conflicts_with = "target", allow_hyphen_values = true)]
    targets: Option<Targets>,

    #[command(flatten)]
    place: FolderFlags,

    /// How the tables of hands and solutions are written; several may be given, with commas
    #[arg(long, value_delimiter = ',', default_value = "csv", value_parser = word(&[TABLE_FORMATS, &[Format::Sqlite]].concat(), Format::as_str))]
    format: Vec<Format>,

    /// Write only these hands' rows; the statistics still cover every hand
    #[arg(long, value_parser = word(Only::ALL, Only::as_str))]
    only: Option<Only>,

    /// Leave out the table of all solutions
    #[arg(long)]
    no_solutions: bool,

    #[command(flatten)]
    model: ModelFlags,

    #[command(flatten)]
    rules: DealFlags,
}

impl CensusCommand {
    pub(super) fn run(self, memory: Option<u64>, terminal: &Terminal) -> Result<Status, Failure> {
        let solver = within(memory, self.model.solver(self.rules.rules()?)?);
        let mut job = CensusJob::default();
        job.only = self.only;
        job.solutions = !self.no_solutions;
        job.replace = self.place.earlier.replace;
        job.shard = self.place.shard;
        job.formats = self.format;
        job.targets = self.targets;
        (job.sample, job.seed) = (self.place.sample, self.place.seed);
        let out = self.place.out.unwrap_or_else(|| job.folder(&solver));
        terminal.report(&job.write(&solver, &out, terminal)?, &out)
    }
}
