//! A summary's figures as values. They are no column, since a count may pass 64 bits.

use itertools::Itertools;

use crate::error::Result;
use crate::jobs::analyze::Audit;
use crate::jobs::scores::Scores;
use crate::jobs::table::{Cell, Metrics, Summaries, Table};

/// One figure of a summary.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Metric {
    /// An exact count.
    Count(u128),
    /// A share, a mean or a rating.
    Number(f64),
    /// It is not defined for this job.
    Missing,
}

impl Metric {
    fn of(cell: Cell<'_>) -> Self {
        match cell {
            Cell::Count(count) => Self::Count(count),
            Cell::Milli(value) => Self::Number(value.to_f64()),
            Cell::Float(value) => Self::Number(value),
            _ => Self::Missing,
        }
    }
}

fn named(metrics: Metrics) -> Vec<(String, Metric)> {
    metrics.into_iter().map(|(name, cell)| (name, Metric::of(cell))).collect()
}

impl Audit {
    /// The rows of its summary's file.
    pub fn metrics(&self) -> Vec<(String, Metric)> {
        named(self.summary())
    }
}

impl Scores {
    /// The rows of its summary's file.
    pub fn metrics(&self) -> Vec<(String, Metric)> {
        named(self.summary())
    }
}

/// Keeps the figures among a job's small tables.
#[derive(Default)]
pub(crate) struct SummaryOnly(pub(crate) Vec<(String, Metric)>);

impl Summaries for SummaryOnly {
    fn put<'a>(
        &mut self,
        table: &Table,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>>>,
    ) -> Result<()> {
        if table.name == Table::summary().name {
            self.0.extend(rows.into_iter().map(|row| match row.into_iter().collect_tuple() {
                Some((Cell::Plain(name), value)) => (name.to_owned(), Metric::of(value)),
                _ => unreachable!("a summary's row is a name and a value"),
            }));
        }
        Ok(())
    }
}
