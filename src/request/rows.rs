//! The options of the jobs that read someone's rows.

use std::path::PathBuf;

use make24_core::options;
use make24_core::options::Kind;

use super::{FileOptions, Job, JsonRows};
use crate::text::word_enum;
use crate::{GradeOptions, Position};

options! {
    /// Audits a file of puzzles, as `make24 analyze` does.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct AnalyzeJob in "Options" {
        /// CSV, TSV, JSON Lines, JSON, Parquet, .xlsx or one hand a line, or a folder of parts; - is standard input.
        pub inputs: Vec<PathBuf> => INPUTS.value("FILE").positional().required();
        /// Rows in memory, which come before those of any files.
        pub rows: Option<JsonRows> => no_option;
        /// Count the rows whose puzzle, hand or solution these other puzzles also have.
        pub against: Option<PathBuf> => AGAINST.value("FILE").kind(Kind::Rows).common();
        /// More puzzles to compare with, in memory.
        pub against_rows: Option<JsonRows> => no_option;
        /// Add the whole number nearest to the target that each hand makes, and its distance.
        pub nearest: bool => NEAREST.common();
        /// How to read the input, and the other puzzles where they have the same columns.
        pub options: FileOptions => flatten(FileOptions::ANSWER_COLUMN);
    }
}

impl Job for AnalyzeJob {
    const RATES: bool = true;
}

impl AnalyzeJob {
    /// An audit of this file, whose format and columns are found from its contents.
    pub fn new(input: impl Into<PathBuf>) -> Self {
        Self { inputs: vec![input.into()], ..Self::default() }
    }

    /// An audit of these rows, in place of a file.
    pub fn of_rows(rows: JsonRows) -> Self {
        Self { rows: Some(rows), ..Self::default() }
    }
}

options! {
    /// Grades replies and writes them as rows, as `make24 grade` does. For one reply's verdict as a
    /// value, use [`Solver::grade`](crate::Solver::grade).
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct GradeJob in "Logs" {
        /// CSV, TSV, JSON Lines, JSON, Parquet, .xlsx or Inspect's .eval, or a folder of parts; - is standard input.
        pub inputs: Vec<PathBuf> => INPUTS.value("FILE").positional();
        /// Rows in memory, which come before those of any files.
        pub rows: Option<JsonRows> => no_option;
        /// A hand or a position, and a reply, in place of both.
        pub one: Option<(Position, String)> => no_option;
        /// How to read each reply.
        pub grading: GradeOptions => flatten;
        /// A cell may hold a list of replies. Each is graded on a row of its own.
        pub samples: bool => SAMPLES;
        /// Give the scores for each value of these columns, with commas; or of file, tier or hand_size.
        pub by: Option<String> => BY.value("COLUMNS").common();
        /// Take each row's hand, target and rules from the puzzle here whose id, or else number from 0, is the key.
        pub puzzles: Option<PathBuf> => PUZZLES.value("FILE").kind(Kind::Rows).common();
        /// The same, for puzzles in memory.
        pub puzzle_rows: Option<JsonRows> => no_option;
        /// The column that says which of those puzzles a row is about. By default custom_id, or else id.
        pub key: Option<String> => KEY.value("COLUMN");
        /// How to read the input.
        pub options: FileOptions => flatten;
    }
}

impl Job for GradeJob {
    const RATES: bool = true;
}

impl GradeJob {
    /// Grades the replies in this file or folder of parts.
    pub fn new(input: impl Into<PathBuf>) -> Self {
        Self { inputs: vec![input.into()], ..Self::default() }
    }

    /// Grades the replies in these rows.
    pub fn of_rows(rows: JsonRows) -> Self {
        Self { rows: Some(rows), ..Self::default() }
    }
}

word_enum! {
    /// Which scores mean a harder puzzle.
    pub enum Harder {
        /// As with seconds taken, or a failure rate.
        Higher = "higher",
        /// As with a share who solved it.
        Lower = "lower",
    }
}

word_enum! {
    /// What the ratings should match.
    pub enum Scale {
        /// The order of the scores: 5 plus the log-odds of being harder than another measured puzzle.
        /// For scores that are yes or no, 5 plus the log-odds of the harder one.
        Rank = "rank",
        /// The scores themselves, in their own units. Where lower is harder, how far they fall short of
        /// the best, which is 1 for shares.
        Linear = "linear",
    }
}

options! {
    /// Fits the difficulty model to a file of measurements, as `make24 calibrate` does.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct CalibrateJob in "Options" {
        /// Files with a solvable puzzle and a score in each row; - is standard input.
        pub inputs: Vec<PathBuf> => INPUTS.value("FILE").positional().required();
        /// The column of scores, such as seconds taken, a failure rate, or true and false.
        pub score_column: String => SCORE_COLUMN.value("COLUMN").required().common();
        /// Which scores mean a harder puzzle.
        pub harder: Harder = Harder::Higher => HARDER.common();
        /// Whether ratings follow the scores' order, or are in the scores' own units.
        pub scale: Scale = Scale::Rank => SCALE.common();
        /// The column of the solutions that people found, where they found one.
        pub solution_column: Option<String> => SOLUTION_COLUMN.value("COLUMN").common();
        /// A list of further studies to fit the same weights to, each with its own files, rules and columns.
        pub also: Option<PathBuf> => ALSO.value("STUDIES.toml");
        /// The model's id, which outputs record. The default is a digest of its weights.
        pub id: Option<String> => ID;
        /// How to read the files.
        pub options: FileOptions
            => flatten(FileOptions::POSITIONS, FileOptions::ANSWER_COLUMN, FileOptions::KEEP_FORMULAS);
    }
}

impl Job for CalibrateJob {}

impl CalibrateJob {
    /// A fit to the order of this column's scores, where higher is harder.
    pub fn new(input: impl Into<PathBuf>, score_column: &str) -> Self {
        Self {
            inputs: vec![input.into()],
            score_column: score_column.to_owned(),
            ..Self::default()
        }
    }
}
