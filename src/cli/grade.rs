use std::path::PathBuf;

use clap::Args;

use super::analyze::{part_of, unreadable};
use super::files::{ReadFlags, WriteFlags};
use super::rules::RuleFlags;
use super::solve::target_of;
use super::terminal::aligned;
use super::{Status, Terminal};
use crate::error::Result;
use crate::files::read::{FileOptions, Source};
use crate::game::read_hand;
use crate::grade::GradeOptions;
use crate::jobs::grade::{Scores, grade_source};
use crate::text::{counted, grouped, percent};

/// Grade answers, from a file of replies or one at a time
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 grade replies.jsonl --out graded.jsonl --summary scores.csv
  make24 grade --hand \"3 3 8 8\" --answer \"8/(3-8/3)\"")]
pub(super) struct Arguments {
    /// CSV, TSV, JSON Lines, JSON or Parquet; - is standard input
    #[arg(required_unless_present = "hand", conflicts_with = "hand")]
    file: Option<PathBuf>,

    /// Grade one answer to this hand
    #[arg(long, requires = "answer", allow_hyphen_values = true, conflicts_with_all = ["hand_column", "target_column", "target_last", "answer_column", "input_format"])]
    hand: Option<String>,

    /// The one answer, or a whole reply that holds it
    #[arg(long, requires = "hand", conflicts_with = "file", allow_hyphen_values = true)]
    answer: Option<String>,

    /// The column of replies
    #[arg(long, value_name = "COLUMN")]
    answer_column: Option<String>,

    /// A reply must be the expression alone
    #[arg(long)]
    strict: bool,

    /// Accept a leading minus, as in -1 + 5 * 5
    #[arg(long)]
    allow_unary_minus: bool,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    write: WriteFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl Arguments {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status> {
        let rules = self.rules.rules()?;
        let grading =
            GradeOptions { strict: self.strict, allow_unary_minus: self.allow_unary_minus };
        let options = FileOptions {
            answer_column: self.answer_column,
            keep_formulas: self.write.keep_formulas,
            ..self.read.options()
        };
        let summary = self.write.summary_file(self.file.as_deref())?;
        let files = self.write.files(self.file.as_deref().unwrap_or("".as_ref()), &options);
        let scores = if let Some((hand, answer)) = self.hand.zip(self.answer) {
            // One answer is a file of one row, so that it comes out in the same form.
            let written = read_hand(&hand, options.faces()).map_err(|error| error.at("--hand"))?;
            let cards = itertools::join(itertools::sorted(&written.cards), " ");
            let row = serde_json::json!({"hand": cards, "target": target_of(&written, &self.rules, &rules)?, "answer": answer});
            grade_source(
                &files,
                &Source::of_text(row.to_string()),
                grading,
                &rules,
                &super::terminal::Silent,
            )?
        } else {
            let scores = grade_source(
                &files,
                &files.source()?,
                grading,
                &rules,
                &terminal.beside_rows(files.output.is_none()),
            )?;
            terminal.say(&describe(&scores));
            scores
        };
        summary.write(&scores.summary())?;
        Ok(Status::done_if(scores.unreadable == 0))
    }
}

fn describe(scores: &Scores) -> String {
    let out_of = |part: u64, whole: u64| {
        format!("{} of {} ({})", grouped(part), grouped(whole), percent(part.into(), whole.into()))
    };
    let figures = [
        unreadable(scores.unreadable, scores.rows),
        ("accuracy", out_of(scores.correct, scores.graded())),
        (
            "puzzles solved",
            out_of(scores.puzzles_solved, scores.puzzles) + ", by at least one reply",
        ),
    ];
    let given = scores.verdicts.iter().rev().filter(|&(_, &rows)| rows > 0);
    let verdicts =
        aligned(given.map(|(verdict, &rows)| (verdict.as_str(), part_of(rows, scores.graded()))));
    format!("{}\n{}\nby verdict\n{verdicts}", counted(scores.rows, "row"), aligned(figures))
}
