//! What a file of replies scores.

use std::collections::BTreeMap;
use std::fmt;

use super::count::zeros;
use super::puzzle::unreadable_line;
use super::table::{Cell, Metrics};
use crate::grade::Verdict;
use crate::text::{aligned, counted, grouped, part_of, percent, share};

/// How a file of replies did. It prints as a summary for people.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scores {
    /// All rows of data.
    pub rows: u64,
    /// Rows with an `error`, which have no verdict.
    pub unreadable: u64,
    /// Rows whose reply is correct.
    pub correct: u64,
    /// Rows by verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    /// The different puzzles among the graded rows.
    pub puzzles: u64,
    /// The puzzles to which some reply is correct.
    pub puzzles_solved: u64,
}

impl Scores {
    pub(super) fn new() -> Self {
        let verdicts = zeros(Verdict::ALL);
        Self { rows: 0, unreadable: 0, correct: 0, verdicts, puzzles: 0, puzzles_solved: 0 }
    }

    /// Counts a graded row. `solved_before` says how its puzzle has done so far, if it has been seen.
    pub(super) fn add(&mut self, verdict: Verdict, solved_before: Option<bool>) {
        self.rows += 1;
        self.correct += u64::from(verdict.is_correct());
        *self.verdicts.entry(verdict).or_default() += 1;
        self.puzzles += u64::from(solved_before.is_none());
        self.puzzles_solved += u64::from(verdict.is_correct() && solved_before != Some(true));
    }

    fn graded(&self) -> u64 {
        self.rows - self.unreadable
    }

    pub(crate) fn summary(&self) -> Metrics {
        let count = |count: u64| Cell::Count(count.into());
        let ratio =
            |part: u64, whole: u64| Cell::or_null(share(part.into(), whole.into()), Cell::Float);
        let figures = [
            ("rows", count(self.rows)),
            ("unreadable", count(self.unreadable)),
            ("correct", count(self.correct)),
            ("accuracy", ratio(self.correct, self.graded())),
            ("puzzles", count(self.puzzles)),
            ("puzzles_solved", count(self.puzzles_solved)),
            ("share_of_puzzles_solved", ratio(self.puzzles_solved, self.puzzles)),
        ];
        let verdicts = self.verdicts.iter().map(|(verdict, &rows)| (verdict.as_str(), count(rows)));
        figures.into_iter().chain(verdicts).map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let out_of = |part: u64, whole: u64| {
            format!(
                "{} of {} ({})",
                grouped(part),
                grouped(whole),
                percent(part.into(), whole.into())
            )
        };
        let figures = [
            unreadable_line(self.unreadable, self.rows),
            ("accuracy", out_of(self.correct, self.graded())),
            (
                "puzzles solved",
                out_of(self.puzzles_solved, self.puzzles) + ", by at least one reply",
            ),
        ];
        let given = self.verdicts.iter().rev().filter(|&(_, &rows)| rows > 0);
        let verdicts =
            aligned(given.map(|(verdict, &rows)| (verdict.as_str(), part_of(rows, self.graded()))));
        write!(f, "{}\n{}\nby verdict\n{verdicts}", counted(self.rows, "row"), aligned(figures))
    }
}
