use std::path::PathBuf;

use clap::Args;

use super::files::ReadFlags;
use super::rules::RuleFlags;
use super::terminal::aligned;
use super::{Status, Terminal, word};
use crate::error::Result;
use crate::jobs::calibrate::{Calibration, Harder};
use crate::rating::fit::{FOLDS, Scale};
use crate::text::counted;

/// Fit the difficulty model to your own measurements
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 calibrate times.csv --hand-column hand --score-column seconds --out players.toml
  make24 calibrate results.jsonl --score-column pass_rate --harder lower --out llm.toml")]
pub(super) struct Arguments {
    /// A file with a solvable puzzle and a score in each row; - is standard input
    file: PathBuf,

    /// The column of scores, such as seconds taken or a failure rate
    #[arg(long, value_name = "COLUMN")]
    score_column: String,

    /// The model file to write, for --model to load
    #[arg(long, value_name = "MODEL.toml")]
    out: PathBuf,

    /// Which scores mean a harder puzzle
    #[arg(long, default_value = "higher", value_parser = word::<Harder>())]
    harder: Harder,

    /// Whether ratings follow the scores' order, or are in the scores' own units
    #[arg(long, default_value = "rank", value_parser = word::<Scale>())]
    scale: Scale,

    /// The model's id, which outputs record [default: a digest of its weights]
    #[arg(long)]
    id: Option<String>,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl Arguments {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status> {
        let calibration = Calibration {
            input: &self.file,
            options: &self.read.options(),
            score_column: &self.score_column,
            harder: self.harder,
            scale: self.scale,
            id: self.id.as_deref(),
        };
        let (fit, rows) = calibration.write(&self.rules.rules()?, &self.out, terminal)?;
        let figures = [
            ("this model", format!("{:.3} in {FOLDS}-fold cross-validation", fit.correlation)),
            ("solution count", format!("{:.3}", fit.baseline)),
        ];
        terminal.print(format!(
            "Spearman correlation with the scores of {}:\n\n{}\n\nWrote the model {} to {}\n",
            counted(rows, "row"),
            aligned(figures),
            fit.model.id(),
            self.out.display()
        ))?;
        Ok(Status::Done)
    }
}
