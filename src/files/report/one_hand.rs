//! What the page of a sweep of one hand shows in place of shares of hands.

use itertools::Itertools;

use crate::files::page::{Figure, LongTable, numbers};
use crate::game::{Puzzles, runs};
use crate::jobs::sweep::SweepStatistics;
use crate::jobs::table::Cell;
use crate::text::counted;

/// The most runs of consecutive targets that a passage names.
const MOST_RUNS: usize = 200;

/// Whether the hand makes each target.
pub(super) struct Verdicts<'a> {
    pub(super) statistics: &'a SweepStatistics,
    pub(super) puzzles: &'a Puzzles,
}

impl Verdicts<'_> {
    /// A target that the hand leaves no card to be drawn for is neither made nor missed.
    fn all(&self) -> impl Iterator<Item = (u32, bool)> {
        let posed = self.statistics.by_target(self.puzzles).filter(|(_, it)| it.all.hands > 0);
        posed.map(|(target, outcome)| (target, outcome.solvable.hands > 0))
    }

    fn targets(&self, are_made: bool) -> impl Iterator<Item = u32> {
        self.all().filter_map(move |(target, is_made)| (is_made == are_made).then_some(target))
    }

    pub(super) fn figures(&self) -> Vec<Figure> {
        let [made, missed] = [true, false].map(|are_made| self.targets(are_made).count() as u128);
        let first = self.targets(false).next().map(|target| Figure {
            label: "First missed",
            value: target.to_string(),
            detail: String::new(),
        });
        let counts = [("Targets made", made), ("Targets missed", missed)];
        let counts = counts.map(|(label, count)| Figure::out_of(label, count, made + missed));
        counts.into_iter().chain(first).collect()
    }

    pub(super) fn passages(&self) -> Vec<(&'static str, String)> {
        let named = |are_made: bool| {
            let mut runs = runs(self.targets(are_made));
            let first = runs.by_ref().take(MOST_RUNS).collect_vec();
            let more = runs.flatten().count();
            match (first.is_empty(), more) {
                (true, _) => "None.".to_owned(),
                (false, 0) => format!("{}.", numbers(first, "and")),
                (false, _) => format!(
                    "{}; and {}, listed in targets.csv.",
                    numbers(first, "and"),
                    counted(more, "larger target")
                ),
            }
        };
        vec![("The hand makes", named(true)), ("The hand misses", named(false))]
    }

    pub(super) fn rows(&self) -> String {
        LongTable::json(self.all(), |(target, is_made), write| {
            write(&[Cell::Count(target.into()), Cell::Count(is_made.into())]);
        })
    }
}
