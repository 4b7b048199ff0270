use std::path::{Path, PathBuf};

use clap::Args;
use make24::{CalibrateJob, Harder, Scale, Solver};

use crate::files::ReadFlags;
use crate::outcome::{Failure, Status};
use crate::rules::RuleFlags;
use crate::terminal::Terminal;
use crate::values::word;

/// Fit the difficulty model to your own measurements
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 calibrate times.csv --hand-column hand --score-column seconds --out players.toml
  make24 calibrate results.jsonl --score-column pass_rate --harder lower --out llm.toml")]
pub(super) struct CalibrateCommand {
    /// Files with a solvable puzzle and a score in each row; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The column of scores, such as seconds taken or a failure rate
    #[arg(long, value_name = "COLUMN")]
    score_column: String,

    /// The model file to write, for --model to load; - is standard output
    #[arg(long, value_name = "MODEL.toml")]
    out: PathBuf,

    /// Which scores mean a harder puzzle
    #[arg(long, default_value = "higher", value_parser = word(Harder::ALL, Harder::as_str))]
    harder: Harder,

    /// Whether ratings follow the scores' order, or are in the scores' own units
    #[arg(long, default_value = "rank", value_parser = word(Scale::ALL, Scale::as_str))]
    scale: Scale,

    /// The model's id, which outputs record [default: a digest of its weights]
    #[arg(long)]
    id: Option<String>,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl CalibrateCommand {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status, Failure> {
        let mut job = CalibrateJob::new(&self.files[0], &self.score_column);
        job.more_inputs = self.files[1..].to_vec();
        job.options = self.read.options();
        job.harder = self.harder;
        job.scale = self.scale;
        job.id = self.id;
        let fit = job.write(&Solver::new(self.rules.rules()?), &self.out, terminal)?;
        let id = fit.model.id();
        match self.out == Path::new("-") {
            true => terminal.say(&format!("{fit}\n\nWrote the model {id} to standard output")),
            false => terminal
                .print(format!("{fit}\n\nWrote the model {id} to {}\n", self.out.display()))?,
        }
        Ok(Status::Done)
    }
}
