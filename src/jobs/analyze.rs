//! Audits someone's list of puzzles: which are unsolvable, repeated, too easy, or in another list.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::answerers::Answerers;
use super::count::{count_labels, zeros};
use super::overlap::Others;
use super::puzzle::{
    answer_cells, answer_columns, error_column, fewest_cards_cell, fewest_cards_column,
    nearest_cells, nearest_columns, unreadable_line,
};
use super::table::{Cell, Column, Emit, Metrics};
use crate::answer::{Answered, Labels};
use crate::engine::check_size;
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::game::{AnyPuzzle, Moves};
use crate::observer::{Aside, Observer};
use crate::parallel::{Turn, lock};
use crate::rating::{Tag, Thresholds, Tier};
use crate::solver::Solver;
use crate::solver::lopsided;
use crate::text::{aligned, counted, part_of};

/// The length of a bar that stands for all the solvable rows.
const BAR_WIDTH: u64 = 20;

/// The columns that every audit adds, the place of `error` among them, and the most that any adds.
const USUAL_COLUMNS: usize = 9;
const ERROR: usize = 7;
const MOST_COLUMNS: usize = 12;

/// A row's puzzle, its rules, and any thresholds that it gives.
pub(crate) type RuledPuzzle = (AnyPuzzle, Moves, Option<Thresholds>);

/// What an audit found. Each figure counts rows. It prints as a summary for people.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// All rows of data.
    pub rows: u64,
    /// Rows with an `error`.
    pub unreadable: u64,
    /// Rows whose puzzle has no solution.
    pub unsolvable: u64,
    /// Rows whose puzzle an earlier row has.
    pub duplicates: u64,
    /// Rows whose puzzle the other file has, if one was given.
    pub overlap: Option<u64>,
    /// Rows whose hand the other file has, with any target.
    pub hand_overlap: Option<u64>,
    /// Where any of the cards will do: rows whose solution has the cards and the target of one in the
    /// other file. A row's solution is the one written in it, or else the easiest.
    pub solution_overlap: Option<u64>,
    /// Solvable rows by tier.
    pub tiers: BTreeMap<Tier, u64>,
    /// Solvable rows by tag.
    pub tags: BTreeMap<Tag, u64>,
    /// The thresholds used: for each size of hand, or for no size if one scale serves all.
    thresholds: BTreeMap<Option<usize>, Thresholds>,
}

impl Audit {
    fn solvable(&self) -> u64 {
        self.rows - self.unreadable - self.unsolvable
    }

    pub(crate) fn summary(&self) -> Metrics {
        let count = |name: &str, rows: u64| (name.to_owned(), Cell::Count(rows.into()));
        let mut figures = vec![
            count("rows", self.rows),
            count("unreadable", self.unreadable),
            count("unsolvable", self.unsolvable),
            count("duplicates", self.duplicates),
        ];
        figures.extend(self.overlap.map(|rows| count("overlap", rows)));
        figures.push(count("solvable", self.solvable()));
        figures.extend(self.tiers.iter().map(|(tier, &rows)| count(&format!("tier_{tier}"), rows)));
        figures.extend(self.tags.iter().map(|(tag, &rows)| count(&format!("tag_{tag}"), rows)));
        for (size, thresholds) in &self.thresholds {
            let size = size.map(|size| format!("_{size}_cards")).unwrap_or_default();
            for (name, least) in thresholds.named() {
                figures.push((format!("{name}{size}"), Cell::Milli(least)));
            }
        }
        figures.extend(self.hand_overlap.map(|rows| count("hand_overlap", rows)));
        figures.extend(self.solution_overlap.map(|rows| count("solution_overlap", rows)));
        figures
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            ("unsolvable", Some(self.unsolvable)),
            ("duplicates", Some(self.duplicates)),
            ("overlap", self.overlap),
            ("hand overlap", self.hand_overlap),
            ("solution overlap", self.solution_overlap),
        ];
        let counts =
            counts.into_iter().filter_map(|(label, rows)| Some((label, part_of(rows?, self.rows))));
        let lines = [unreadable_line(self.unreadable, self.rows)].into_iter().chain(counts);
        write!(f, "{}\n{}", counted(self.rows, "row"), aligned(lines))?;
        let solvable = self.solvable();
        if solvable == 0 {
            return Ok(());
        }
        let bar = |label: &'static str, rows: u64| {
            let bar = "#".repeat((BAR_WIDTH * rows).div_ceil(solvable) as usize);
            (label, format!("{:<20}{bar}", part_of(rows, solvable)))
        };
        let tiers = self.tiers.iter().map(|(tier, &rows)| bar(tier.as_str(), rows)).collect_vec();
        let rated: u64 = self.tiers.values().sum();
        let tags = self.tags.iter().filter(|(tag, _)| rated > 0 || !Tag::RATED.contains(tag));
        let tags = tags.map(|(tag, &rows)| bar(tag.as_str(), rows)).collect_vec();
        if rated == 0 {
            write!(f, "\n{}", aligned([("solvable", part_of(solvable, self.rows))]))?;
        } else if rated < solvable {
            write!(
                f,
                "\n{}",
                aligned([("solvable, unrated", part_of(solvable - rated, self.rows))])
            )?;
        }
        // Large hands are never tagged, so a list of zeros could mislead.
        let has_tags = rated > 0 || self.tags.values().any(|&rows| rows > 0);
        for (heading, bars) in
            [(rated > 0).then_some(("tier", tiers)), has_tags.then_some(("tag", tags))]
                .into_iter()
                .flatten()
        {
            write!(f, "\n{} by {heading}\n{}", counted(solvable, "solvable row"), aligned(bars))?;
        }
        Ok(())
    }
}

/// Audits rows a chunk at a time, on any number of threads.
pub(crate) struct Auditor<'a> {
    solver: &'a Solver,
    observer: &'a dyn Observer,
    aside: Aside<'a>,
    others: Option<Others>,
    /// Whether rows say how few cards make their target.
    fewest_cards: bool,
    /// Whether rows say how near their hand comes to their target.
    nearest: bool,
    seen: Mutex<FirstRows>,
    audit: Mutex<Audit>,
}

impl<'a> Auditor<'a> {
    /// The rules of the `first` rows decide which columns and figures there are.
    pub(crate) fn new(
        solver: &'a Solver,
        first: &[Moves],
        others: Option<Others>,
        nearest: bool,
        observer: &'a dyn Observer,
    ) -> Self {
        let tags = first.iter().flat_map(|&moves| Tag::possible(moves, true));
        let audit = Audit {
            overlap: others.as_ref().map(|_| 0),
            hand_overlap: others.as_ref().map(|_| 0),
            solution_overlap: others.as_ref().filter(|it| it.compares_solutions()).map(|_| 0),
            tiers: zeros(Tier::ALL),
            tags: zeros(&tags.collect_vec()),
            ..Audit::default()
        };
        Self {
            solver,
            observer,
            aside: Aside(observer),
            others,
            fewest_cards: first.iter().any(|moves| moves.any_cards()),
            nearest,
            seen: Mutex::default(),
            audit: Mutex::new(audit),
        }
    }

    /// The columns that it adds.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let first = "The first row of data with the same puzzle, counted from 1.";
        let own = [
            Column::integer("duplicate_of", first),
            error_column(),
            Column::text("puzzle", "The hand and target as understood."),
        ];
        let fewest_cards = self.fewest_cards.then(fewest_cards_column);
        let nearest = self.nearest.then(nearest_columns).into_iter().flatten();
        answer_columns(self.solver.rules.moves, true)
            .into_iter()
            .chain(own)
            .chain(fewest_cards)
            .chain(nearest)
            .collect()
    }

    /// Gives `emit` the added cells of each row of one chunk. `written` gives the numbers of the solution
    /// in a row.
    pub(crate) fn annotate<'s>(
        &'s self,
        answerers: &mut Answerers<'s>,
        turn: Turn<'_>,
        puzzles: impl Iterator<Item = Result<RuledPuzzle>>,
        written: impl Fn(usize) -> Vec<u128>,
        emit: &mut Emit<'_>,
    ) {
        let searchable = |puzzle: RuledPuzzle| match &puzzle.0 {
            AnyPuzzle::Plain(plain) => check_size(plain).map(|()| puzzle),
            _ => Ok(puzzle),
        };
        let puzzles = puzzles.map(|puzzle| puzzle.and_then(searchable)).collect_vec();
        let firsts = turn.take(|| lock(&self.seen).first_rows(&puzzles));
        let mut ratings: Vec<Option<Labels>> = Vec::with_capacity(puzzles.len());
        let others = self.others.as_ref().filter(|others| others.compares_solutions());
        let mut shared_solutions: u64 = 0;
        for (row, (puzzle, &first)) in puzzles.iter().zip(&firsts).enumerate() {
            let mut cells = [Cell::Null; MOST_COLUMNS];
            let error = match puzzle {
                Ok(puzzle) => match self.rate(puzzle, first, answerers, emit) {
                    Ok((labels, answered)) => {
                        ratings.push(labels);
                        let has =
                            |it: &Others| it.has_solution((&puzzle.0, &written(row)), answered);
                        shared_solutions += u64::from(others.is_some_and(has));
                        continue;
                    }
                    Err(error) => self.observer.describe(&error),
                },
                Err(error) => self.observer.describe(error),
            };
            let text = puzzle.as_ref().ok().map(|(puzzle, ..)| puzzle.to_string());
            cells[ERROR - 1] = Cell::or_null(first.map(u128::from), Cell::Count);
            cells[ERROR] = Cell::Text(&error);
            cells[ERROR + 1] = Cell::or_null(text.as_deref(), Cell::Text);
            emit(&cells[..self.width()]);
        }
        let in_others =
            |(puzzle, moves, _): &RuledPuzzle| self.others.as_ref()?.find(puzzle, moves.in_order());
        let shared = puzzles.iter().flatten().filter_map(in_others).collect_vec();
        let overlap = shared.iter().filter(|&&has_target| has_target).count();
        let mut audit = lock(&self.audit);
        audit.rows += puzzles.len() as u64;
        audit.unreadable += (puzzles.len() - ratings.len()) as u64;
        audit.duplicates += firsts.iter().flatten().count() as u64;
        audit.overlap = audit.overlap.map(|rows| rows + overlap as u64);
        audit.hand_overlap = audit.hand_overlap.map(|rows| rows + shared.len() as u64);
        audit.solution_overlap = audit.solution_overlap.map(|rows| rows + shared_solutions);
        let Audit { unsolvable, tiers, tags, .. } = &mut *audit;
        *unsolvable += count_labels(&ratings, tiers, tags);
    }

    /// The number of its columns.
    fn width(&self) -> usize {
        USUAL_COLUMNS + usize::from(self.fewest_cards) + 2 * usize::from(self.nearest)
    }

    /// Gives `emit` the cells of a row that could be read, and whose puzzle the row `first` also has.
    fn rate<'s, 'r>(
        &'s self,
        (puzzle, moves, own): &RuledPuzzle,
        first: Option<u64>,
        answerers: &'r mut Answerers<'s>,
        emit: &mut Emit<'_>,
    ) -> Result<(Option<Labels>, Answered<'r>)> {
        let (thresholds, text, none) =
            (self.thresholds(puzzle, *own, answerers), puzzle.to_string(), Cell::Null);
        let text = match puzzle {
            AnyPuzzle::Plain(_) => Cell::Plain(&text),
            // A search can be long, and a position may start with a minus.
            _ => self.observer.check().map(|()| Cell::Text(&text))?,
        };
        let answerer = answerers.under(*moves, self.solver, &self.aside);
        let (answered, decider) = answerer.answer_in(puzzle, Detail::Easiest)?;
        let [a, b, c, d, e, f] = answer_cells(answered, thresholds);
        let first = Cell::or_null(first.map(u128::from), Cell::Count);
        let fewest_cards = if moves.any_cards() { fewest_cards_cell(answered) } else { none };
        let mut cells = [a, b, c, d, e, f, first, none, text, fewest_cards, none, none];
        let cells = &mut cells[..self.width()];
        if let (true, Some(last)) = (self.nearest, cells.last_chunk_mut()) {
            *last = nearest_cells(puzzle, answered, decider);
        }
        emit(cells);
        Ok((answered.labels(thresholds), answered))
    }

    /// The row's `own`, or else the solver's.
    fn thresholds(
        &self,
        puzzle: &AnyPuzzle,
        own: Option<Thresholds>,
        thread: &mut Answerers<'_>,
    ) -> Thresholds {
        let unused = self.solver.model.thresholds();
        let Some(size) = puzzle.rated().map(|puzzle| puzzle.hand.len()) else { return unused };
        if let Some((_, known)) = thread.scales[size].filter(|&(asked, _)| asked == own) {
            return known;
        }
        // Only cancelling fails, and the job then ends before it writes this row.
        let used = own.or_else(|| self.solver.thresholds(size, &self.aside).ok()).unwrap_or(unused);
        let noted = &mut lock(&self.audit).thresholds;
        noted.entry(Some(size)).and_modify(|noted| *noted = used.min(*noted)).or_insert(used);
        thread.scales[size].insert((own, used)).1
    }

    pub(crate) fn finish(self) -> Audit {
        let (mut audit, solver) = (lock(&self.audit).clone(), self.solver);
        let is_by_size = solver.tiers().is_some_and(|tiers| Thresholds::of(tiers).is_none());
        if !is_by_size && audit.thresholds.values().all_equal() {
            let only = audit
                .thresholds
                .values()
                .next()
                .copied()
                .or(solver.fixed_thresholds(solver.rules.cards));
            audit.thresholds = only.map(|only| (None, only)).into_iter().collect();
        }
        if let Some(remark) = lopsided(audit.tiers.iter().map(|(&tier, &rows)| (tier, rows.into())))
        {
            self.observer.advise(&remark);
        }
        audit
    }
}

/// The puzzles so far, each with the number of its first row.
#[derive(Default)]
struct FirstRows {
    rows: u64,
    /// By their rules, which would otherwise make every entry larger.
    puzzles: FxHashMap<Moves, FxHashMap<AnyPuzzle, u64>>,
}

impl FirstRows {
    /// For each of the next rows, the first row with the same puzzle, if that is an earlier one.
    fn first_rows(&mut self, puzzles: &[Result<RuledPuzzle>]) -> Vec<Option<u64>> {
        let first_row = |puzzle: &Result<RuledPuzzle>| {
            self.rows += 1;
            let (puzzle, moves, _) = puzzle.as_ref().ok()?;
            let under_rules = self.puzzles.entry(*moves).or_default();
            let first = *under_rules.entry(puzzle.clone()).or_insert(self.rows);
            (first < self.rows).then_some(first)
        };
        puzzles.iter().map(first_row).collect()
    }
}
