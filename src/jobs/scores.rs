//! What a file of replies scores.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::count::zeros;
use super::pass_rate::{PassRates, Tries};
use super::puzzle::unreadable_line;
use super::solvability::{Evidence, PuzzleKey, settle};
use super::table::{Cell, Metrics};
use crate::error::Result;
use crate::game::Moves;
use crate::grade::{FoundIn, Grader, Verdict};
use crate::observer::Observer;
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
    /// Rows with an `error` because they hold no puzzle or no reply, as where a request failed.
    pub unreadable: u64,
    /// Rows that were read, and have an `error` because no verdict could be reached.
    pub undecided: u64,
    /// The `error` of the first row that has one.
    pub first_error: Option<String>,
    /// Rows whose reply is correct.
    pub correct: u64,
    /// Rows by verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    /// Rows by where their answer was found.
    pub found: BTreeMap<FoundIn, u64>,
    /// The different puzzles among the graded rows.
    pub puzzles: u64,
    /// The puzzles to which some reply is correct.
    pub puzzles_solved: u64,
    /// The graded rows whose puzzle has no solution. Nothing if that could not be told of some row.
    pub unsolvable_rows: Option<u64>,
    /// The scores for each value of [`GradeJob::by`](crate::GradeJob::by): numbers in order, then tiers,
    /// then other text. The values of several columns are joined by commas.
    pub groups: Vec<(String, Scores)>,
    pub(super) rates: PassRates,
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

    /// Of the replies that claim no solution, the share that are right, if there are any.
    pub fn no_solution_precision(&self) -> Option<f64> {
        let (right, all) = self.claims();
        share(right.into(), all.into())
    }

    /// Of the [`Self::unsolvable_rows`], the share that claim no solution, if there are any.
    pub fn no_solution_recall(&self) -> Option<f64> {
        share(self.claims().0.into(), self.unsolvable_rows?.into())
    }

    /// The right claims of no solution, and all of them.
    fn claims(&self) -> (u64, u64) {
        let right = self.verdicts[&Verdict::Unsolvable];
        (right, right + self.verdicts[&Verdict::MissedSolution])
    }

    fn graded(&self) -> u64 {
        self.rows - self.unreadable - self.undecided
    }

    pub(crate) fn summary(&self) -> Metrics {
        let count = |name: &str, rows: u64| (name.to_owned(), Cell::Count(rows.into()));
        let rate =
            |name: &str, rate: Option<f64>| (name.to_owned(), Cell::or_null(rate, Cell::Float));
        let mut figures = vec![
            count("rows", self.rows),
            count("unreadable", self.unreadable),
            count("correct", self.correct),
            rate("accuracy", share(self.correct.into(), self.graded().into())),
            count("puzzles", self.puzzles),
            count("puzzles_solved", self.puzzles_solved),
            rate("share_of_puzzles_solved", share(self.puzzles_solved.into(), self.puzzles.into())),
        ];
        // Scripts may read the figures by their places, so newer ones go at the end.
        let mut newer = Metrics::new();
        for (verdict, &rows) in &self.verdicts {
            let is_newer = matches!(verdict, Verdict::Unclear | Verdict::FalseStep);
            let list = if is_newer { &mut newer } else { &mut figures };
            list.push(count(verdict.as_str(), rows));
        }
        for k in self.rates.usual_ks() {
            figures.push(rate(&format!("pass_at_{k}"), self.pass_at(k)));
        }
        figures.push(rate("pass_at_1_se", self.pass_at_1_se()));
        figures.append(&mut newer);
        figures.push(count("undecided", self.undecided));
        figures
            .extend(self.found.iter().map(|(place, &rows)| count(&format!("found_{place}"), rows)));
        figures.push(rate("no_solution_precision", self.no_solution_precision()));
        figures.push(rate("no_solution_recall", self.no_solution_recall()));
        figures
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

    /// The precision and the recall of "no solution". Nothing unless there is a claim or an unsolvable puzzle.
    fn claims_line(&self) -> Option<String> {
        let (right, all) = self.claims();
        let precision = (all > 0).then(|| format!("precision {}", out_of(right, all)));
        let recall = match self.unsolvable_rows {
            Some(rows) => (rows > 0).then(|| format!("recall {}", out_of(right, rows))),
            None => (all > 0).then(|| "recall unknown, since not every puzzle was decided".into()),
        };
        Some(precision.into_iter().chain(recall).join(", ")).filter(|line| !line.is_empty())
    }

    /// Its accuracy, its first and last pass@k, and how its claims did.
    fn in_one_line(&self) -> String {
        let lines = self.pass_lines();
        let rates = lines.get(1).into_iter().chain(lines.last()).dedup();
        let rates = rates.map(|(k, rate)| format!("{k} {rate}"));
        let claims = self.claims_line().map(|line| format!("; \"no solution\": {line}"));
        [self.accuracy()].into_iter().chain(rates).join(", ") + &claims.unwrap_or_default()
    }
}

fn out_of(part: u64, whole: u64) -> String {
    format!("{} of {} ({})", grouped(part), grouped(whole), percent(part.into(), whole.into()))
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors = [
            Some(unreadable_line(self.unreadable, self.rows)),
            (self.undecided > 0).then(|| ("undecided", part_of(self.undecided, self.rows))),
            self.first_error.clone().map(|error| ("the first error", error)),
        ];
        let figures = [
            ("accuracy", self.accuracy()),
            (
                "puzzles solved",
                out_of(self.puzzles_solved, self.puzzles) + ", by at least one reply",
            ),
        ];
        let rates = self.pass_lines();
        let figures = errors
            .into_iter()
            .flatten()
            .chain(figures)
            .chain(rates.iter().map(|(k, rate)| (k.as_str(), rate.clone())))
            .chain(self.claims_line().map(|line| ("\"no solution\"", line)));
        let given = self.verdicts.iter().rev().filter(|&(_, &rows)| rows > 0);
        let verdicts =
            aligned(given.map(|(verdict, &rows)| (verdict.as_str(), part_of(rows, self.graded()))));
        write!(f, "{}\n{}\nby verdict\n{verdicts}", counted(self.rows, "row"), aligned(figures))?;
        let found = self.found.iter().filter(|&(_, &rows)| rows > 0);
        let found =
            aligned(found.map(|(place, &rows)| (place.as_str(), part_of(rows, self.graded()))));
        if !found.is_empty() {
            write!(f, "\nby where the answer was found\n{found}")?;
        }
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

/// A row's value in each of the columns that divide the rows.
pub(crate) type Group = Vec<String>;

/// What became of a row.
#[derive(Clone)]
pub(crate) enum Outcome {
    Unreadable,
    Undecided,
    Graded((PuzzleKey, Moves), Verdict, Option<FoundIn>, Evidence),
}

/// By their rules, which would otherwise make every entry larger.
type Puzzles = FxHashMap<Moves, FxHashMap<PuzzleKey, (Tries, Evidence)>>;

/// Scores in the making.
#[derive(Default)]
pub(super) struct Tally {
    unreadable: u64,
    undecided: u64,
    verdicts: BTreeMap<Verdict, u64>,
    found: [u64; FoundIn::ALL.len()],
    puzzles: Puzzles,
}

impl Tally {
    pub(super) fn add(&mut self, row: Outcome) {
        let ((puzzle, moves), verdict, found, evidence) = match row {
            Outcome::Unreadable => return self.unreadable += 1,
            Outcome::Undecided => return self.undecided += 1,
            Outcome::Graded(puzzle, verdict, found, evidence) => (puzzle, verdict, found, evidence),
        };
        found.into_iter().for_each(|place| self.found[place as usize] += 1);
        *self.verdicts.entry(verdict).or_default() += 1;
        let (tries, known) = self.puzzles.entry(moves).or_default().entry(puzzle).or_default();
        tries.replies += 1;
        tries.correct += u64::from(verdict.is_correct());
        known.add(evidence);
    }

    /// Searches the puzzles that its rows leave open.
    pub(super) fn settle(&mut self, grader: Grader, observer: &dyn Observer) -> Result<()> {
        self.puzzles.iter_mut().try_for_each(|(&moves, puzzles)| {
            let puzzles = puzzles.iter_mut().map(|(key, (_, evidence))| (key, evidence));
            settle(puzzles, Grader { moves, solvable: None, ..grader }, observer)
        })
    }

    /// Takes what is known of its puzzles from the tally that it is a part of.
    fn informed(mut self, whole: &Puzzles) -> Self {
        for (moves, puzzles) in &mut self.puzzles {
            let whole = &whole[moves];
            puzzles.iter_mut().for_each(|(key, (_, evidence))| *evidence = whole[key].1);
        }
        self
    }

    /// Its scores, where these `groups` divide its rows among them.
    pub(super) fn finish(self, groups: impl IntoIterator<Item = (Group, Self)>) -> Scores {
        let puzzles = || self.puzzles.values().flat_map(FxHashMap::values);
        let rates: PassRates = puzzles().map(|&(tries, _)| tries).collect();
        let unsolvable_rows = puzzles()
            .map(|(tries, evidence)| Some(if evidence.is_solvable()? { 0 } else { tries.replies }))
            .sum();
        let mut verdicts = zeros(Verdict::ALL);
        verdicts.extend(self.verdicts);
        let mut found = BTreeMap::new();
        found.extend(FoundIn::ALL.iter().copied().zip(self.found));
        let correct = verdicts.iter().filter(|(verdict, _)| verdict.is_correct());
        let order = |a: &String, b: &String| {
            let [x, y] = [a, b].map(|name| name.parse::<f64>().unwrap_or(f64::INFINITY));
            let [s, t] = [a, b]
                .map(|name| Tier::ALL.iter().take_while(|tier| tier.as_str() != name).count());
            x.total_cmp(&y).then((s, a).cmp(&(t, b)))
        };
        let groups = groups.into_iter().sorted_unstable_by(|(a, _), (b, _)| {
            a.iter().zip(b).map(|(a, b)| order(a, b)).fold(Ordering::Equal, Ordering::then)
        });
        let scored = |tally: Self| tally.informed(&self.puzzles).finish(Vec::new());
        let groups = groups.map(|(name, tally)| (name.join(","), scored(tally))).collect();
        Scores {
            rows: self.unreadable + self.undecided + verdicts.values().sum::<u64>(),
            unreadable: self.unreadable,
            undecided: self.undecided,
            first_error: None,
            found,
            correct: correct.map(|(_, rows)| rows).sum(),
            puzzles: rates.puzzles(),
            puzzles_solved: rates.solved(),
            unsolvable_rows,
            verdicts,
            groups,
            rates,
        }
    }
}
