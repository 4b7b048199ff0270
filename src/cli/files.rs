//! The flags of the commands that read and write files of rows.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{some_word, word};
use crate::error::Result;
use crate::files::format::Format;
use crate::files::read::{FileOptions, InputFormat};
use crate::files::write::{Destination, refuse_same_file};
use crate::game::Faces;
use crate::jobs::table::{Cell, Table};
use crate::jobs::{Files, Summary};
use crate::text::is_dash;

/// The formats that hold one table in one file.
pub(super) const TABLE_FORMATS: &[Format] = &[Format::Csv, Format::Jsonl, Format::Parquet];

#[derive(Args)]
pub(super) struct FacesFlag {
    /// J, Q and K are worth 10, not 11, 12 and 13
    #[arg(long)]
    pub(super) faces_ten: bool,
}

impl FacesFlag {
    pub(super) fn faces(&self) -> Faces {
        Faces::new(self.faces_ten)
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

    /// The input's format [default: found from its contents]
    #[arg(long, value_name = "FORMAT", value_parser = word::<InputFormat>())]
    input_format: Option<InputFormat>,

    #[command(flatten)]
    faces: FacesFlag,
}

impl ReadFlags {
    pub(super) fn options(&self) -> FileOptions {
        FileOptions {
            hand_column: self.hand_column.clone(),
            target_column: self.target_column.clone(),
            target_last: self.target_last,
            faces_ten: self.faces.faces_ten,
            format: self.input_format,
            ..FileOptions::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub(super) struct WriteFlags {
    /// The file to write, in the format of its extension [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// The output's format [default: by --out, or else csv]
    #[arg(long, value_parser = some_word(TABLE_FORMATS))]
    format: Option<Format>,

    /// Also write the summary's figures to this file, as metric,value
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    /// Leave CSV text as it is, even where a spreadsheet would run it as a formula
    #[arg(long)]
    pub(super) keep_formulas: bool,
}

/// The file that `--summary` names, held from before the work until after it.
pub(super) struct SummaryFile(Option<Destination>);

impl WriteFlags {
    pub(super) fn files<'a>(&'a self, input: &'a Path, options: &'a FileOptions) -> Files<'a> {
        Files {
            input,
            output: self.out.as_deref().filter(|out| !is_dash(out)),
            format: self.format,
            options,
        }
    }

    /// Checks that the summary would replace none of the run's other files.
    pub(super) fn summary_file<'a>(
        &'a self,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<SummaryFile> {
        let Some(path) = &self.summary else { return Ok(SummaryFile(None)) };
        inputs
            .into_iter()
            .chain(self.out.as_deref())
            .try_for_each(|other| refuse_same_file(path, other))?;
        Ok(SummaryFile(Some(if is_dash(path) {
            Destination::standard_output()
        } else {
            Destination::create(path)?
        })))
    }
}

impl SummaryFile {
    pub(super) fn write(self, summary: &Summary) -> Result<()> {
        let rows = summary.iter().map(|(name, value)| [Cell::Plain(name), *value]);
        self.0.map_or(Ok(()), |file| {
            file.put(&crate::files::write::csv::to_csv(&Table::summary(), rows))
        })
    }
}
