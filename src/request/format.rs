//! The formats that tables are written in.

use std::path::Path;

use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::request::Output;
use crate::text::word_enum;

word_enum! {
    /// How a table is written.
    pub enum Format {
        /// Comma-separated values, with a header.
        Csv = "csv",
        /// One JSON object a line.
        Jsonl = "jsonl",
        /// Parquet, with Snappy compression.
        Parquet = "parquet",
        /// One SQLite database for all the tables. A census or a dataset writes it.
        Sqlite = "sqlite",
        /// A page. For a dataset it is a worksheet to print; a census has its page in any case.
        Html = "html",
    }
}

impl Format {
    pub(crate) fn of_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }

    /// Fails unless the format holds one table in one file, and this build has it.
    pub(crate) fn require_own_file(self) -> Result<()> {
        match self {
            Self::Sqlite => Err(unmet!(
                Problem::BadSetting,
                "only a census or a dataset is written as sqlite; choose another ",
                Output::FORMAT
            )),
            Self::Html => Err(unmet!(
                Problem::BadSetting,
                "only a dataset is written as html; choose another ",
                Output::FORMAT
            )),
            Self::Parquet if !cfg!(feature = "parquet") => Err(self.left_out()),
            _ => Ok(()),
        }
    }

    pub(crate) fn none_chosen() -> Error {
        unmet!(Problem::BadSetting, "no format is chosen for the rows; give a ", Output::FORMAT)
    }

    pub(crate) fn left_out(self) -> Error {
        invalid!("this build of make24 has no {self} support; build it with its {self} feature")
    }
}
