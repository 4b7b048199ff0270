//! A table's columns, declared once, and its typed cells. Every format derives from these.

use crate::error::Result;
use crate::game::Solution;
use crate::rating::{Milli, Tags};

/// The type of a column.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ColumnType {
    /// Only nulls have been seen.
    Null,
    Bool,
    Integer,
    Number,
    Text,
    List(Box<ColumnType>),
    Record(Vec<(String, ColumnType)>),
    /// Values with no common type. A typed format stores them as text.
    Mixed,
}

impl ColumnType {
    pub(crate) fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub(crate) fn record<const N: usize>(fields: [(&str, Self); N]) -> Self {
        Self::Record(fields.map(|(name, kind)| (name.to_owned(), kind)).into())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub(crate) name: String,
    pub(crate) kind: ColumnType,
    pub(crate) about: &'static str,
}

impl Column {
    pub(crate) fn new(name: &str, kind: ColumnType, about: &'static str) -> Self {
        Self { name: name.to_owned(), kind, about }
    }

    pub(crate) fn integer(name: &str, about: &'static str) -> Self {
        Self::new(name, ColumnType::Integer, about)
    }

    pub(crate) fn number(name: &str, about: &'static str) -> Self {
        Self::new(name, ColumnType::Number, about)
    }

    pub(crate) fn text(name: &str, about: &'static str) -> Self {
        Self::new(name, ColumnType::Text, about)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) columns: Vec<Column>,
}

impl Table {
    pub(crate) fn new(name: &str, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { name: name.to_owned(), columns: columns.into_iter().collect() }
    }

    /// The two columns of a summary.
    pub(crate) fn summary() -> Self {
        let metric = Column::text("metric", "The name of a figure.");
        Self::new("summary", [metric, Column::number("value", "Its value.")])
    }

    /// The column names, made unique and non-empty for the formats that need that.
    pub(crate) fn keys(&self) -> Vec<String> {
        let names: std::collections::HashSet<&str> =
            self.columns.iter().map(|column| column.name.as_str()).collect();
        let mut taken = std::collections::HashSet::new();
        let key = |(i, column): (usize, &Column)| {
            if !column.name.is_empty() && taken.insert(column.name.clone()) {
                return column.name.clone();
            }
            let mut key = format!(
                "{}_{}",
                if column.name.is_empty() { "column" } else { &column.name },
                i + 1
            );
            while names.contains(key.as_str()) || !taken.insert(key.clone()) {
                key.push('_');
            }
            key
        };
        self.columns.iter().enumerate().map(key).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cell<'a> {
    Null,
    Bool(bool),
    Count(u128),
    Milli(Milli),
    Float(f64),
    /// Our own text, which no format needs to quote or escape.
    Plain(&'a str),
    Text(&'a str),
    Cards(&'a [u32]),
    Solution(Solution<'a>),
    Tags(Tags),
    Lines(&'a [String]),
    /// The same, but on one line where a format has no lists.
    Words(&'a [String]),
    List(&'a [Cell<'a>]),
    /// The members, in the order of the column's type. There is at least one.
    Record(&'a [(&'a str, Cell<'a>)]),
    /// A value from someone's JSON file, as it was written there, on one line.
    Json(&'a str),
}

impl<'a> Cell<'a> {
    #[inline(always)]
    pub(crate) fn or_null<T>(value: Option<T>, cell: impl FnOnce(T) -> Self) -> Self {
        value.map_or(Self::Null, cell)
    }

    /// For a column of numbers that are mostly whole, and are then written with no decimals.
    pub(crate) fn number(value: f64) -> Self {
        let whole = value as u32;
        if f64::from(whole) == value { Self::Count(whole.into()) } else { Self::Float(value) }
    }
}

/// Where a job's large tables go. Rows are gathered into batches on any thread.
pub(crate) trait Encode: Sync {
    type Batch: Send;

    /// An empty batch, with room for about this many rows of each table.
    fn batch(&self, rows: usize) -> Self::Batch;

    /// Adds a row to the table with this number.
    fn push(&self, table: usize, cells: &[Cell<'_>], batch: &mut Self::Batch);

    /// As [`Self::push`], for the tables with millions of rows.
    #[inline(always)]
    fn push_short<const N: usize>(
        &self,
        table: usize,
        cells: [Cell<'_>; N],
        batch: &mut Self::Batch,
    ) {
        self.push(table, &cells, batch);
    }
}

/// Where a job's small tables go, each whole.
pub(crate) struct Summaries<'s> {
    pub(crate) store: &'s mut dyn FnMut(&Table, &mut SummaryRows<'_, '_>) -> Result<()>,
    /// Those of [`Table::summary`], once they are put.
    pub(crate) figures: Metrics,
}

pub(crate) type SummaryRows<'r, 'c> = dyn Iterator<Item = Vec<Cell<'c>>> + 'r;

impl Summaries<'_> {
    pub(crate) fn put<'a>(
        &mut self,
        table: &Table,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>>>,
    ) -> Result<()> {
        (self.store)(table, &mut rows.into_iter().map(Vec::from_iter))
    }

    pub(crate) fn put_summary(&mut self, figures: &[(&str, Cell<'static>)]) -> Result<()> {
        self.figures = figures.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
        self.put(&Table::summary(), figures.iter().map(|&(name, value)| [Cell::Plain(name), value]))
    }
}

/// A job's figures by name, as the rows of [`Table::summary`].
pub(crate) type Metrics = Vec<(String, Cell<'static>)>;

/// Takes the cells that a job adds to each of someone's rows, in order.
pub(crate) type Emit<'a> = dyn FnMut(&[Cell<'_>]) + 'a;
