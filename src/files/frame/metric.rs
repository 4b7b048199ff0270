//! A summary's figures as values. They are no column, since a count may pass 64 bits.

use crate::jobs::analyze::Audit;
use crate::jobs::scores::Scores;
use crate::jobs::table::{Cell, Metrics};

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

pub(crate) fn named(metrics: Metrics) -> Vec<(String, Metric)> {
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
