//! The flags that say which files to read and write, and how.

use std::path::{Path, PathBuf};

use clap::Args;
use make24::{Faces, FileOptions, Format, InputFormat, Notation, Output, Rules, Shard};

use crate::values::word;

/// The formats that hold one table in one file.
pub(super) const TABLE_FORMATS: &[Format] = &[Format::Csv, Format::Jsonl, Format::Parquet];

/// How hands are written.
#[derive(Args)]
pub(super) struct NotationFlags {
    /// J, Q and K are worth 10, not 11, 12 and 13
    #[arg(long)]
    faces_ten: bool,

    /// A run of digits such as 1158 is a hand with one card for each
    #[arg(long)]
    digits: bool,
}

impl NotationFlags {
    pub(super) fn notation(&self) -> Notation {
        let mut notation = Notation::from(if self.faces_ten { Faces::Ten } else { Faces::Ranked });
        notation.digits = self.digits;
        notation
    }

    /// A lone 4187 that cannot be won is far more likely a hand without its spaces than a position.
    pub(super) fn refuse_run_of_digits(&self, text: &str, rules: &Rules) -> make24::Result<()> {
        let text = text.trim();
        match text.len() == rules.cards() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            true => self.notation().read(text).map(drop),
            false => Ok(()),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadFlags {
    /// The hand's column: a name, a dotted path, a number from 1, or several with commas for one card each
    #[arg(long, value_name = "COLUMN")]
    hand_column: Option<String>,

    /// The target's column
    #[arg(long, value_name = "COLUMN", conflicts_with = "target_last")]
    target_column: Option<String>,

    /// The last number of each hand is its target
    #[arg(long)]
    target_last: bool,

    /// Where the rows are, if there is a choice: a dotted path in a JSON object, or a workbook's sheet
    #[arg(long, value_name = "PATH")]
    rows: Option<String>,

    /// The input's format [default: found from its contents]
    #[arg(long, value_name = "FORMAT", value_parser = word(InputFormat::ALL, InputFormat::as_str))]
    input_format: Option<InputFormat>,

    #[command(flatten)]
    pub(super) notation: NotationFlags,
}

impl ReadFlags {
    pub(super) fn options(&self) -> FileOptions {
        let mut options = FileOptions::default();
        options.hand_column = self.hand_column.clone();
        options.target_column = self.target_column.clone();
        options.target_last = self.target_last;
        options.faces_ten = self.notation.faces_ten;
        options.digits = self.notation.digits;
        options.rows = self.rows.clone();
        options.input_format = self.input_format;
        options
    }
}

#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub(super) struct WriteFlags {
    /// The file to write, in the format of its extension [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// The output's format [default: by --out, or else csv]
    #[arg(long, value_parser = word(TABLE_FORMATS, Format::as_str))]
    format: Option<Format>,

    /// Also write the summary's figures to this file, as metric,value
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    /// Leave CSV text as it is, even where a spreadsheet would run it as a formula
    #[arg(long)]
    pub(super) keep_formulas: bool,
}

impl WriteFlags {
    pub(super) fn names_a_file(&self) -> bool {
        self.out.is_some() || self.summary.is_some()
    }

    pub(super) fn output(&self) -> Output {
        let mut output = Output::default();
        output.path = self.out.clone().filter(|out| out != Path::new("-"));
        output.format = self.format;
        output.summary = self.summary.clone();
        output
    }
}

#[derive(Args)]
pub(super) struct ReplaceFlag {
    /// Delete the folder's earlier results, even if they are another job's
    #[arg(long)]
    pub(super) replace: bool,
}

/// Where a census or a sweep goes, and which deals it takes.
#[derive(Args)]
pub(super) struct FolderFlags {
    /// The folder to write [default: one under reports/, named for the rules]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,

    #[command(flatten)]
    pub(super) earlier: ReplaceFlag,

    /// Do only part I of N, for `merge` to join later
    #[arg(long, value_name = "I/N", requires = "out")]
    pub(super) shard: Option<Shard>,

    /// Take N random deals in place of all, and estimate the shares with 95% intervals
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) sample: Option<u64>,

    /// The same seed gives the same sample
    #[arg(long, default_value_t = 0, requires = "sample", allow_negative_numbers = true)]
    pub(super) seed: u64,
}
