use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::files::{ReadFlags, WriteFlags};
use super::rules::{ModelFlag, RuleFlags};
use super::terminal::aligned;
use super::{Status, Terminal};
use crate::error::{Result, invalid};
use crate::files::read::FileOptions;
use crate::jobs::analyze::{Audit, analyze};
use crate::text::{counted, grouped, is_dash, percent};

/// Audit a file of puzzles: add solvability, difficulty and duplicates to every row
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 analyze puzzles.csv
  make24 analyze test.jsonl --against train.parquet --out audited.jsonl --summary audit.csv
  make24 analyze countdown.jsonl --hand-column input --target-last")]
pub(super) struct Arguments {
    /// CSV, TSV, JSON Lines, JSON, Parquet or one hand a line; - is standard input
    file: PathBuf,

    /// Count the rows whose puzzle this other file also has
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,

    #[command(flatten)]
    model: ModelFlag,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    write: WriteFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl Arguments {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status> {
        let (rules, model, against) =
            (self.rules.rules()?, self.model.model()?, self.against.as_deref());
        if is_dash(&self.file) && against.is_some_and(is_dash) {
            return Err(invalid!(
                "standard input cannot be both the file and --against; save one of them to a file"
            ));
        }
        let options =
            FileOptions { keep_formulas: self.write.keep_formulas, ..self.read.options() };
        let summary = self.write.summary_file([self.file.as_path()].into_iter().chain(against))?;
        let files = self.write.files(&self.file, &options);
        let audit = analyze(
            &files,
            against,
            &rules,
            &model,
            &terminal.beside_rows(files.output.is_none()),
        )?;
        summary.write(&audit.summary())?;
        terminal.say(&describe(&audit));
        Ok(Status::done_if(audit.unreadable == 0))
    }
}

pub(super) fn part_of(part: u64, whole: u64) -> String {
    format!("{} ({})", grouped(part), percent(part.into(), whole.into()))
}

pub(super) fn unreadable(rows: u64, whole: u64) -> (&'static str, String) {
    ("unreadable", part_of(rows, whole) + if rows > 0 { "; see the error column" } else { "" })
}

fn describe(audit: &Audit) -> String {
    let counts = [
        ("unsolvable", Some(audit.unsolvable)),
        ("duplicates", Some(audit.duplicates)),
        ("overlap", audit.overlap),
    ];
    let counts =
        counts.into_iter().filter_map(|(label, rows)| Some((label, part_of(rows?, audit.rows))));
    let mut text = format!(
        "{}\n{}",
        counted(audit.rows, "row"),
        aligned([unreadable(audit.unreadable, audit.rows)].into_iter().chain(counts))
    );
    if audit.solvable() > 0 {
        let tiers = audit.tiers.iter().map(|(tier, &rows)| (tier.as_str(), rows)).collect_vec();
        let tags = audit.tags.iter().map(|(tag, &rows)| (tag.as_str(), rows)).collect_vec();
        for (heading, mix) in [("tier", tiers), ("tag", tags)] {
            let lines = mix.into_iter().map(|(label, rows)| {
                (
                    label,
                    format!(
                        "{:<20}{}",
                        part_of(rows, audit.solvable()),
                        "#".repeat((20 * rows).div_ceil(audit.solvable()) as usize)
                    ),
                )
            });
            text += &format!(
                "\n{} by {heading}\n{}",
                counted(audit.solvable(), "solvable row"),
                aligned(lines)
            );
        }
    }
    text
}
