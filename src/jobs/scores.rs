//! What a file of replies scores.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::count::zeros;
use super::pass_rate::{PassRates, Tries};
use super::puzzle::unreadable_line;
use super::table::{Cell, Metrics};
use crate::game::Moves;
use crate::grade::Verdict;
use crate::rating::Tier;
use crate::text::{aligned, counted, grouped, part_of, percent, quoted, share};

/// The most groups that the summary for people lists.
const SHOWN_GROUPS: usize = 30;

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
    /// The scores for each value of [`GradeJob::by`](crate::GradeJob::by): numbers in order, then tiers,
    /// then other text.
    pub groups: Vec<(String, Scores)>,
    rates: PassRates,
}

impl Scores {
    /// The unbiased estimate of the chance that some of `k` replies to a puzzle is correct. Every puzzle
    /// weighs the same, and must have at least `k` replies.
    pub fn pass_at(&self, k: u64) -> Option<f64> {
        self.rates.pass_at(k)
    }

    /// The standard error of pass@1 over the puzzles, if there are two or more.
    pub fn pass_at_1_se(&self) -> Option<f64> {
        self.rates.standard_error()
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
        let counts =
            figures.into_iter().chain(verdicts).map(|(name, value)| (name.to_owned(), value));
        let rates =
            self.rates.usual_ks().into_iter().map(|k| (format!("pass_at_{k}"), self.pass_at(k)));
        let rates = rates.chain([("pass_at_1_se".to_owned(), self.pass_at_1_se())]);
        counts.chain(rates.map(|(name, rate)| (name, Cell::or_null(rate, Cell::Float)))).collect()
    }

    fn accuracy(&self) -> String {
        out_of(self.correct, self.graded())
    }

    /// Labels and values for pass@k. There are none unless some puzzle has several replies.
    fn pass_lines(&self) -> Vec<(String, String)> {
        let Some((fewest, most)) = self.rates.replies().filter(|&(_, most)| most > 1) else {
            return Vec::new();
        };
        let line = |k: u64| {
            let error = self.pass_at_1_se().filter(|_| k == 1);
            let error = error.map(|error| format!(" (standard error {:.1})", 100.0 * error));
            let rate = 100.0 * self.pass_at(k).unwrap_or_default();
            (format!("pass@{k}"), format!("{rate:.1}%{}", error.unwrap_or_default()))
        };
        let replies = [fewest, most].into_iter().dedup().map(grouped).join(" to ");
        let rates = self.rates.usual_ks().into_iter().map(line);
        [("replies a puzzle".to_owned(), replies)].into_iter().chain(rates).collect()
    }

    /// Its accuracy, and its first and last pass@k.
    fn in_one_line(&self) -> String {
        let lines = self.pass_lines();
        let rates = lines.get(1).into_iter().chain(lines.last()).dedup();
        [self.accuracy()].into_iter().chain(rates.map(|(k, rate)| format!("{k} {rate}"))).join(", ")
    }
}

fn out_of(part: u64, whole: u64) -> String {
    format!("{} of {} ({})", grouped(part), grouped(whole), percent(part.into(), whole.into()))
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = [
            unreadable_line(self.unreadable, self.rows),
            ("accuracy", self.accuracy()),
            (
                "puzzles solved",
                out_of(self.puzzles_solved, self.puzzles) + ", by at least one reply",
            ),
        ];
        let rates = self.pass_lines();
        let figures =
            figures.into_iter().chain(rates.iter().map(|(k, rate)| (k.as_str(), rate.clone())));
        let given = self.verdicts.iter().rev().filter(|&(_, &rows)| rows > 0);
        let verdicts =
            aligned(given.map(|(verdict, &rows)| (verdict.as_str(), part_of(rows, self.graded()))));
        write!(f, "{}\n{}\nby verdict\n{verdicts}", counted(self.rows, "row"), aligned(figures))?;
        if !self.groups.is_empty() {
            f.write_str("\naccuracy by group")?;
        }
        for (group, scores) in self.groups.iter().take(SHOWN_GROUPS) {
            write!(f, "\n  {:<19} {}", quoted(group), scores.in_one_line())?;
        }
        match self.groups.len().saturating_sub(SHOWN_GROUPS) {
            0 => Ok(()),
            more => write!(f, "\n  and {}", counted(more, "more group")),
        }
    }
}

/// What tells a puzzle from every other: its cards and then its target, and its rules.
pub(super) type PuzzleKey = (Box<[u32]>, Moves);

/// Scores in the making.
#[derive(Default)]
pub(super) struct Tally {
    unreadable: u64,
    verdicts: BTreeMap<Verdict, u64>,
    /// By their rules, which would otherwise make every entry larger.
    puzzles: FxHashMap<Moves, FxHashMap<Box<[u32]>, Tries>>,
}

impl Tally {
    /// Counts a row, which has no verdict if it has an error.
    pub(super) fn add(&mut self, row: Option<(PuzzleKey, Verdict)>) {
        let Some(((puzzle, moves), verdict)) = row else { return self.unreadable += 1 };
        *self.verdicts.entry(verdict).or_default() += 1;
        let tries = self.puzzles.entry(moves).or_default().entry(puzzle).or_default();
        tries.replies += 1;
        tries.correct += u64::from(verdict.is_correct());
    }

    /// Its scores, where these `groups` divide its rows among them.
    pub(super) fn finish(self, groups: impl IntoIterator<Item = (String, Self)>) -> Scores {
        let rates: PassRates =
            self.puzzles.into_values().flat_map(FxHashMap::into_values).collect();
        let mut verdicts = zeros(Verdict::ALL);
        verdicts.extend(self.verdicts);
        let correct = verdicts.iter().filter(|(verdict, _)| verdict.is_correct());
        let mut groups =
            groups.into_iter().map(|(name, tally)| (name, tally.finish(Vec::new()))).collect_vec();
        groups.sort_by(|(a, _), (b, _)| {
            let [x, y] = [a, b].map(|name| name.parse::<f64>().unwrap_or(f64::INFINITY));
            let [s, t] = [a, b]
                .map(|name| Tier::ALL.iter().take_while(|tier| tier.as_str() != name).count());
            x.total_cmp(&y).then((s, a).cmp(&(t, b)))
        });
        Scores {
            rows: self.unreadable + verdicts.values().sum::<u64>(),
            unreadable: self.unreadable,
            correct: correct.map(|(_, rows)| rows).sum(),
            puzzles: rates.puzzles(),
            puzzles_solved: rates.solved(),
            verdicts,
            groups,
            rates,
        }
    }
}
