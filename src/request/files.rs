//! What a caller may say about the rows that a job reads and writes.

use std::path::PathBuf;
use std::sync::Arc;

use make24_core::options;
use make24_core::options::Kind;

use super::Format;
use crate::error::{Problem, Result, unmet};
use crate::game::{Faces, Notation, Position};
use crate::text::word_enum;

word_enum! {
    /// How a file is laid out.
    pub enum InputFormat {
        /// A table with commas, semicolons, tabs or bars between its cells.
        Csv = "csv",
        /// A table with tabs between its cells.
        Tsv = "tsv",
        /// One JSON value a line.
        Jsonl = "jsonl",
        /// A JSON array.
        Json = "json",
        /// Parquet.
        Parquet = "parquet",
        /// One hand a line.
        Text = "text",
    }
}

options! {
    /// How to read a file of puzzles. Whatever is left out is found from the file itself.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct FileOptions in "Reading" {
        /// The hand's column: a name, a dotted path, a number from 1, or several with commas for one card each.
        pub hand_column: Option<String> => HAND_COLUMN.value("COLUMN").common();
        /// The target's column.
        pub target_column: Option<String> => TARGET_COLUMN.value("COLUMN").not_with(&[Self::TARGET_LAST]);
        /// The last number of each hand is its target.
        pub target_last: bool => TARGET_LAST;
        /// The column of replies.
        pub answer_column: Option<String> => ANSWER_COLUMN.value("COLUMN").common();
        /// Where the rows are, if there is a choice: a dotted path in a JSON object, or a workbook's sheet.
        pub rows: Option<String> => ROWS.value("PATH");
        /// The input's format. By default it is found from the contents.
        pub input_format: Option<InputFormat> => INPUT_FORMAT.value("FORMAT");
        /// J, Q and K are worth 10, not 11, 12 and 13.
        pub faces_ten: bool => FACES_TEN;
        /// A run of digits such as 1158 is a hand with one card for each.
        pub digits: bool => DIGITS;
        /// Each row holds a position: 1 to 8 numbers, which may be fractions such as 8/3, or negative.
        pub positions: bool => POSITIONS;
        /// Leave CSV text as it is, even where a spreadsheet would run it as a formula.
        pub keep_formulas: bool => KEEP_FORMULAS.under("Writing");
    }
}

options! {
    /// Where the rows of an audit or of grading go. A file appears only when it is complete.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct Output in "Writing" {
        /// The file to write, in the format of its extension. By default, standard output.
        pub path: Option<PathBuf> => OUT.value("FILE").common();
        /// The output's format. The default is that of the file's extension, or else csv.
        pub format: Option<Format> => FORMAT.kind(Kind::Word(&["csv", "jsonl", "parquet"]));
        /// Also write the summary's figures to this file, as metric,value.
        pub summary: Option<PathBuf> => SUMMARY.value("FILE").common();
    }
}

impl Output {
    /// The rows go to this file, and there is no summary.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }
}

/// Rows that are in memory, for an audit or for grading.
#[derive(Clone, Debug)]
pub struct JsonRows {
    pub(crate) name: String,
    pub(crate) lines: Arc<[u8]>,
}

impl JsonRows {
    /// Each line is one JSON value: an object, or a hand. Messages call them by this `name`.
    pub fn new(name: &str, lines: &str) -> Self {
        Self { name: name.to_owned(), lines: lines.as_bytes().into() }
    }
}

impl FileOptions {
    pub(crate) fn faces(&self) -> Faces {
        Faces::new(self.faces_ten)
    }

    /// How they say that hands are written.
    pub fn notation(&self) -> Notation {
        let mut notation = Notation::from(self.faces());
        (notation.digits, notation.target_last) = (self.digits, self.target_last);
        notation
    }

    pub(crate) fn is_hand(&self, text: &str) -> bool {
        // A lone whole number may as well be a target or an id.
        let is_position =
            |(position, _): (Position, _)| position.0.len() > 1 || position.cards().is_none();
        self.notation().read(text).is_ok()
            || (self.positions && self.notation().read_position(text).is_ok_and(is_position))
    }

    /// For a job that takes only hands.
    pub(crate) fn refuse_positions(&self) -> Result<()> {
        match self.positions {
            true => Err(unmet!(
                Problem::BadSetting,
                "a position has no rating to fit, so this takes no ",
                FileOptions::POSITIONS,
                "; leave it out"
            )),
            false => Ok(()),
        }
    }
}
