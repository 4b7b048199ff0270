//! What a caller may say about a file, where the reader should not find it out for itself.

use crate::advice::{Mention, Setting};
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

/// How to read a file of puzzles. Whatever is left out is found from the file itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileOptions {
    /// The hand's column: a name, a dotted path, or several names with commas, one for each card.
    pub hand_column: Option<String>,
    /// The target's column.
    pub target_column: Option<String>,
    /// The last number of each hand is its target.
    pub target_last: bool,
    /// The column of replies to grade.
    pub answer_column: Option<String>,
    /// Jack, queen and king are worth 10, not 11, 12 and 13.
    pub faces_ten: bool,
    /// Leave CSV text exactly as it is, even where a spreadsheet would run it as a formula.
    pub keep_formulas: bool,
    /// The file's format.
    pub input_format: Option<InputFormat>,
    /// A run of digits such as `1158` is a hand with one card for each.
    pub digits: bool,
    /// Where the rows are, if a file has several tables: a dotted path in a JSON object, or a
    /// workbook's sheet.
    pub rows: Option<String>,
    /// For an audit: each row holds a position, whose numbers may be fractions or negative.
    pub positions: bool,
}

impl FileOptions {
    pub(crate) fn faces(&self) -> Faces {
        Faces::new(self.faces_ten)
    }

    pub(super) fn notation(&self) -> Notation {
        let mut notation = Notation::from(self.faces());
        (notation.digits, notation.target_last) = (self.digits, self.target_last);
        notation
    }

    pub(super) fn is_hand(&self, text: &str) -> bool {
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
                "only ",
                Mention::Job("analyze"),
                " takes ",
                Setting::Positions,
                "; leave it out"
            )),
            false => Ok(()),
        }
    }
}
