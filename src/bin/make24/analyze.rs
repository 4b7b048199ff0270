use std::path::PathBuf;

use clap::Args;
use make24::AnalyzeJob;

use crate::files::{ReadFlags, WriteFlags};
use crate::outcome::{Failure, Status};
use crate::rules::{ModelFlags, RuleFlags, within};
use crate::terminal::Terminal;

/// Audit a file of puzzles: add solvability, difficulty and duplicates to every row
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 analyze puzzles.csv
  make24 analyze test.jsonl --against train.parquet --out audited.jsonl --summary audit.csv
  make24 analyze countdown.jsonl --hand-column input --target-last")]
pub(super) struct AnalyzeCommand {
    /// CSV, TSV, JSON Lines, JSON, Parquet, .xlsx or one hand a line, or a folder of parts; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Count the rows whose puzzle, hand or solution this other file also has; it is read with the same flags
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,

    /// Add the whole number nearest to the target that each hand makes, and its distance
    #[arg(long)]
    nearest: bool,

    /// Each row holds a position: 1 to 8 numbers, which may be fractions such as 8/3, or negative
    #[arg(long)]
    positions: bool,

    #[command(flatten)]
    model: ModelFlags,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    pub(super) write: WriteFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl AnalyzeCommand {
    pub(super) fn run(self, memory: Option<u64>, terminal: &Terminal) -> Result<Status, Failure> {
        let (solver, output) =
            (within(memory, self.model.solver(self.rules.rules()?)?), self.write.output());
        let mut job = AnalyzeJob::new(&self.files[0]);
        job.more_inputs = self.files[1..].to_vec();
        job.against = self.against;
        job.nearest = self.nearest;
        job.options = self.read.options();
        job.options.positions = self.positions;
        job.options.keep_formulas = self.write.keep_formulas;
        let audit = job.write(&solver, &output, &terminal.beside_rows(output.path.is_none()))?;
        terminal.say(&audit.to_string());
        Ok(Status::done_if(audit.unreadable == 0))
    }
}
