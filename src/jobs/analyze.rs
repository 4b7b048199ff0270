//! Audits someone's list of puzzles: which are unsolvable, repeated, too easy, or in another file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Mutex;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::batch::{Emit, Files, Summary, error_column};
use super::puzzle::{rating_cells, rating_columns};
use crate::advice::{Mention, advice};
use crate::engine::check_size;
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::files::read::{FileOptions, Input, PuzzleColumns, Row, Source};
use crate::files::write::refuse_same_file;
use crate::game::{Puzzle, Rules};
use crate::jobs::table::{Cell, Column, ColumnType};
use crate::observer::Observer;
use crate::parallel::{Turn, lock};
use crate::rating::{Model, Rater, Rating, Tag, Tier};
use crate::text::{Word, counted};

/// What an audit found. Each figure counts rows.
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
    /// Solvable rows by tier.
    pub tiers: BTreeMap<Tier, u64>,
    /// Solvable rows by tag.
    pub tags: BTreeMap<Tag, u64>,
}

impl Audit {
    pub(crate) fn solvable(&self) -> u64 {
        self.rows - self.unreadable - self.unsolvable
    }

    pub(crate) fn summary(&self) -> Summary {
        let counts = [
            ("rows", self.rows),
            ("unreadable", self.unreadable),
            ("unsolvable", self.unsolvable),
            ("duplicates", self.duplicates),
        ];
        let counts = counts
            .into_iter()
            .chain(self.overlap.map(|overlap| ("overlap", overlap)))
            .chain([("solvable", self.solvable())]);
        let tiers = self.tiers.iter().map(|(tier, &rows)| (format!("tier_{tier}"), rows));
        let tags = self.tags.iter().map(|(tag, &rows)| (format!("tag_{tag}"), rows));
        let all = counts.map(|(name, rows)| (name.to_owned(), rows)).chain(tiers).chain(tags);
        all.map(|(name, rows)| (name, Cell::Count(rows.into()))).collect()
    }
}

/// Visits the puzzles of a second file, whose columns must be found without flags.
pub(super) fn other_puzzles(
    source: &Source,
    faces_ten: bool,
    rules: &Rules,
    observer: &dyn Observer,
    mut visit: impl FnMut(Puzzle),
) -> Result<()> {
    let options = FileOptions { faces_ten, ..FileOptions::default() };
    let input = Input::open(source, &options, false, observer)?;
    let columns =
        PuzzleColumns::find(&input.outline, &options, rules, observer).map_err(|error| {
            error.at_setting(advice![
                "column flags do not apply to a second file, so pass it through ",
                Mention::Job("analyze"),
                " with them first"
            ])
        })?;
    let name = input.outline.name.clone();
    let (mut unreadable, mut first): (u64, Option<String>) = (0, None);
    input.for_each(|number, row| {
        match columns.puzzle(row) {
            Ok(puzzle) => visit(puzzle),
            Err(error) => {
                unreadable += 1;
                first.get_or_insert_with(|| format!("row {number}: {}", observer.describe(&error)));
            }
        }
        Ok(())
    })?;
    if let Some(first) = first {
        observer.notice(&format!(
            "{name}: {} could not be read and will match nothing; the first is {first}",
            counted(unreadable, "row")
        ));
    }
    Ok(())
}

pub(crate) fn analyze(
    files: &Files<'_>,
    against: Option<&Path>,
    rules: &Rules,
    model: &Model,
    observer: &dyn Observer,
) -> Result<Audit> {
    files
        .output
        .zip(against)
        .map_or(Ok(()), |(output, against)| refuse_same_file(output, against))?;
    let source = files.source()?;
    let input = files.open(&source, observer)?;
    let columns = PuzzleColumns::find(&input.outline, files.options, rules, observer)?;
    let mut others: HashSet<Puzzle, FxBuildHasher> = HashSet::default();
    if let Some(path) = against {
        other_puzzles(&Source::new(path), files.options.faces_ten, rules, observer, |puzzle| {
            _ = others.insert(puzzle)
        })?;
    }
    let audit = Mutex::new(Audit {
        overlap: against.map(|_| 0),
        tiers: Tier::ALL.iter().map(|&tier| (tier, 0)).collect(),
        tags: Tag::ALL.iter().map(|&tag| (tag, 0)).collect(),
        ..Audit::default()
    });
    let seen: Mutex<Seen> = Mutex::default();
    let annotate = |rater: &mut Rater<'_>, turn: Turn<'_>, rows: &[Row], emit: &mut Emit<'_>| {
        let searchable = |puzzle: Puzzle| check_size(&puzzle).map(|()| puzzle);
        let puzzles = rows.iter().map(|row| columns.puzzle(row).and_then(searchable)).collect_vec();
        let firsts = turn.take(|| lock(&seen).first_rows(&puzzles));
        let mut ratings: Vec<Option<Rating>> = Vec::with_capacity(rows.len());
        for (puzzle, first) in puzzles.iter().zip(&firsts) {
            match puzzle {
                Ok(puzzle) => {
                    let rated = rater.rate(puzzle, Detail::Easiest).expect("its size was checked");
                    let [a, b, c, d, e, f] = rating_cells(rated, model);
                    let first = Cell::or_null(*first, |first| Cell::Count(first.into()));
                    emit(&[a, b, c, d, e, f, first, Cell::Null, Cell::Plain(&puzzle.to_string())]);
                    ratings.push(rated.rating);
                }
                Err(error) => {
                    let (error, mut cells) = (observer.describe(error), [Cell::Null; 9]);
                    cells[7] = Cell::Text(&error);
                    emit(&cells);
                }
            }
        }
        let overlap = puzzles.iter().flatten().filter(|puzzle| others.contains(puzzle)).count();
        let mut audit = lock(&audit);
        audit.rows += rows.len() as u64;
        audit.unreadable += (rows.len() - ratings.len()) as u64;
        audit.duplicates += firsts.iter().flatten().count() as u64;
        audit.overlap = audit.overlap.map(|rows| rows + overlap as u64);
        for rating in ratings {
            audit.unsolvable += u64::from(rating.is_none());
            if let Some(rating) = rating {
                *audit.tiers.entry(model.tier(rating.difficulty)).or_default() += 1;
                rating.tags.iter().for_each(|tag| *audit.tags.entry(tag).or_default() += 1);
            }
        }
    };
    let added = rating_columns().into_iter().chain([
        Column::new(
            "duplicate_of",
            ColumnType::Integer,
            "The first row of data with the same puzzle, counted from 1.",
        ),
        error_column(),
        Column::new("puzzle", ColumnType::Text, "The hand and target as understood."),
    ]);
    files.annotate(
        input,
        added.collect(),
        observer,
        || Rater::new(rules.moves, model),
        annotate,
    )?;
    Ok(lock(&audit).clone())
}

/// The puzzles so far, each with the number of its first row.
#[derive(Default)]
struct Seen {
    rows: u64,
    puzzles: HashMap<Puzzle, u64, FxBuildHasher>,
}

impl Seen {
    /// For each of the next rows, the first row with the same puzzle, if that is an earlier one.
    fn first_rows(&mut self, puzzles: &[Result<Puzzle>]) -> Vec<Option<u64>> {
        let first_row = |puzzle: &Result<Puzzle>| {
            self.rows += 1;
            let first = *self.puzzles.entry(*puzzle.as_ref().ok()?).or_insert(self.rows);
            (first < self.rows).then_some(first)
        };
        puzzles.iter().map(first_row).collect()
    }
}
