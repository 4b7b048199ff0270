use std::path::PathBuf;

use clap::Args;
use make24::{GradeJob, Solver};

use crate::files::{ReadFlags, WriteFlags};
use crate::outcome::{Failure, Status};
use crate::rules::{RuleFlags, within};
use crate::terminal::Terminal;

/// Grade answers, from a file of replies or one at a time
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 grade replies.jsonl --out graded.jsonl --summary scores.csv
  make24 grade replies.jsonl --samples --by tier --out graded.jsonl --summary by-tier.csv
  make24 grade batch-results.jsonl --puzzles set/test.jsonl --key custom_id --out graded.jsonl
  make24 grade --hand \"3 3 8 8\" --answer \"8/(3-8/3)\"")]
pub(super) struct GradeCommand {
    /// CSV, TSV, JSON Lines, JSON, Parquet, .xlsx or Inspect's .eval, or a folder of parts; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "hand", conflicts_with = "hand")]
    files: Vec<PathBuf>,

    /// Grade one answer to this hand
    #[arg(long, requires = "answer", allow_hyphen_values = true, conflicts_with_all = ["hand_column", "target_column", "target_last", "answer_column", "input_format", "rows"])]
    hand: Option<String>,

    /// The one answer, or a whole reply that holds it
    #[arg(long, requires = "hand", conflicts_with = "files", allow_hyphen_values = true)]
    answer: Option<String>,

    /// The column of replies
    #[arg(long, value_name = "COLUMN")]
    answer_column: Option<String>,

    /// A cell may hold a list of replies; grade each on a row of its own
    #[arg(long)]
    samples: bool,

    /// Take each row's hand, target and rules from this file's row whose id, or else number from 0, is the key
    #[arg(long, value_name = "FILE", conflicts_with = "hand")]
    puzzles: Option<PathBuf>,

    /// The column that says which of those puzzles a row is about [default: custom_id, or else id]
    #[arg(long, value_name = "COLUMN", requires = "puzzles")]
    key: Option<String>,

    /// Give the summary once for each value of these columns, with commas; or of file, tier or hand_size
    #[arg(long, value_name = "COLUMNS", conflicts_with = "hand")]
    by: Option<String>,

    /// Read only an <answer> tag, a box, or a reply that is nothing but an answer
    #[arg(long)]
    strict: bool,

    /// Accept a leading minus, as in -1 + 5 * 5
    #[arg(long)]
    allow_unary_minus: bool,

    /// Add the first step whose result is untrue, and the first after which the game cannot be won
    #[arg(long)]
    check_steps: bool,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    pub(super) write: WriteFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl GradeCommand {
    pub(super) fn run(self, memory: Option<u64>, terminal: &Terminal) -> Result<Status, Failure> {
        let (rules, mut job) = match self.hand.zip(self.answer) {
            Some((hand, answer)) => {
                let hand = self.read.notation.notation().read(&hand);
                let hand = hand.map_err(Failure::in_flag("--hand"))?;
                (self.rules.rules_for(hand.target)?, GradeJob::of_one(&hand.cards, &answer))
            }
            None => (self.rules.rules()?, GradeJob::new(&self.files[0])),
        };
        job.more_inputs = self.files.iter().skip(1).cloned().collect();
        job.options = self.read.options();
        job.options.answer_column = self.answer_column;
        job.options.keep_formulas = self.write.keep_formulas;
        job.samples = self.samples;
        (job.by, job.puzzles, job.key) = (self.by, self.puzzles, self.key);
        job.grading.strict = self.strict;
        job.grading.allow_unary_minus = self.allow_unary_minus;
        job.grading.check_steps = self.check_steps;
        let output = self.write.output();
        let scores = job.write(
            &within(memory, Solver::new(rules)),
            &output,
            &terminal.beside_rows(output.path.is_none()),
        )?;
        if !self.files.is_empty() {
            terminal.say(&scores.to_string());
        }
        Ok(Status::done_if(scores.first_error.is_none()))
    }
}
