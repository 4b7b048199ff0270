//! The formats that tables are written in.

use std::path::Path;

use crate::error::{Error, Result, invalid};
use crate::text::word_enum;

word_enum! {
    /// How a table is written.
    pub(crate) enum Format {
        Csv = "csv",
        Jsonl = "jsonl",
        Parquet = "parquet",
        Sqlite = "sqlite",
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

    /// Fails if this build left the format out.
    pub(crate) fn require(self) -> Result<()> {
        let missing = (self == Self::Parquet && !cfg!(feature = "parquet"))
            || (self == Self::Sqlite && !cfg!(feature = "sqlite"));
        if missing { Err(self.left_out()) } else { Ok(()) }
    }

    pub(crate) fn left_out(self) -> Error {
        invalid!("this build of make24 has no {self} support; build it with its {self} feature")
    }
}
