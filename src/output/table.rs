//! A table's columns, declared once, and its rows as bytes. Every format derives from these.

use std::path::Path;

use super::{csv, jsonl};
use crate::difficulty::{Milli, Tags};
use crate::error::{Result, invalid};
use crate::text::word_enum;

word_enum! {
    /// How a table is written.
    pub(crate) enum Format {
        Csv = "csv",
        Jsonl = "jsonl",
        Parquet = "parquet",
        Sqlite = "sqlite",
    }
}

impl Format {
    pub(crate) fn of_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }

    /// Fails if this build left the format out.
    pub(crate) fn require(self) -> Result<()> {
        let missing = (self == Self::Parquet && !cfg!(feature = "parquet"))
            || (self == Self::Sqlite && !cfg!(feature = "sqlite"));
        if missing { Err(self.left_out()) } else { Ok(()) }
    }

    pub(crate) fn left_out(self) -> crate::error::Error {
        invalid!("this build of make24 has no {self} support; build it with --features {self}")
    }
}

/// The type of a column.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    /// Only nulls have been seen.
    Null,
    Bool,
    Integer,
    Number,
    Text,
    List(Box<Kind>),
    Record(Vec<(String, Kind)>),
    /// Values with no common type. A typed format stores them as text.
    Mixed,
}

impl Kind {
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
    pub(crate) kind: Kind,
    pub(crate) about: &'static str,
}

impl Column {
    pub(crate) fn new(name: &str, kind: Kind, about: &'static str) -> Self {
        Self { name: name.to_owned(), kind, about }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) columns: Vec<Column>,
    /// The columns of each index that a database gives it.
    pub(crate) indexes: &'static [&'static str],
}

impl Table {
    pub(crate) fn new(name: &str, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { name: name.to_owned(), columns: columns.into_iter().collect(), indexes: &[] }
    }

    /// The two columns of a summary.
    pub(crate) fn summary() -> Self {
        let metric = Column::new("metric", Kind::Text, "The name of a figure.");
        Self::new("summary", [metric, Column::new("value", Kind::Number, "Its value.")])
    }

    /// The whole table as CSV.
    pub(crate) fn to_csv<'a, const N: usize>(
        &self,
        rows: impl IntoIterator<Item = [Cell<'a>; N]>,
    ) -> Vec<u8> {
        let encoder = Encoder::new(self, Format::Csv);
        let mut bytes = encoder.header(self);
        rows.into_iter().for_each(|row| encoder.row(&row, &mut bytes));
        bytes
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
    Tags(Tags),
    Lines(&'a [String]),
    /// A JSON value other than a string, on one line.
    Json(&'a str),
}

impl<'a> Cell<'a> {
    #[inline(always)]
    pub(crate) fn or_null<T>(value: Option<T>, cell: impl FnOnce(T) -> Self) -> Self {
        value.map_or(Self::Null, cell)
    }
}

#[inline(always)]
pub(super) fn write_count(count: u128, out: &mut Vec<u8>) {
    // Most numbers are short, and for those a call to copy them costs more than the digits do.
    match count {
        0..10 => out.push(b'0' + count as u8),
        10..100 => out.extend_from_slice(&[b'0' + count as u8 / 10, b'0' + count as u8 % 10]),
        _ => write_long_count(count, out),
    }
}

fn write_long_count(count: u128, out: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    out.extend_from_slice(match u64::try_from(count) {
        Ok(small) => digits.format(small).as_bytes(),
        Err(_) => digits.format(count).as_bytes(),
    });
}

/// Turns rows into bytes, on any thread. Parquet is fed JSON Lines and SQLite is fed CSV, so that
/// worker threads only ever hand over bytes.
pub(crate) enum Encoder {
    Csv { guard_formulas: bool },
    Json { keys: Vec<Vec<u8>> },
}

impl Encoder {
    pub(crate) fn new(table: &Table, format: Format) -> Self {
        match format {
            Format::Csv | Format::Sqlite => Self::Csv { guard_formulas: true },
            Format::Jsonl | Format::Parquet => Self::Json { keys: jsonl::keys(table) },
        }
    }

    /// What comes before the first row.
    pub(crate) fn header(&self, table: &Table) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Self::Csv { .. } = self {
            let names: Vec<Cell<'_>> =
                table.columns.iter().map(|column| Cell::Text(&column.name)).collect();
            self.row(&names, &mut bytes);
        }
        bytes
    }

    pub(crate) fn row(&self, cells: &[Cell<'_>], out: &mut Vec<u8>) {
        cells.iter().enumerate().for_each(|(column, cell)| self.cell(column, cell, out));
        self.end_row(out);
    }

    /// As [`Self::row`], but written out cell by cell, so that each cell's type is settled at compile time.
    #[inline(always)]
    pub(super) fn short_row<const N: usize>(&self, cells: [Cell<'_>; N], out: &mut Vec<u8>) {
        const { assert!(N <= 9) };
        let Self::Csv { guard_formulas } = *self else { return self.row(&cells, out) };
        macro_rules! each_column {
            ($($column:literal)+) => {$(
                if let Some(cell) = cells.get($column) {
                    csv::write(cell, guard_formulas, out);
                    out.push(if $column + 1 == N { b'\n' } else { b',' });
                }
            )+};
        }
        each_column!(0 1 2 3 4 5 6 7 8);
    }

    #[inline(always)]
    pub(crate) fn cell(&self, column: usize, cell: &Cell<'_>, out: &mut Vec<u8>) {
        self.start_cell(column, out);
        self.value(cell, out);
    }

    #[inline(always)]
    pub(crate) fn start_cell(&self, column: usize, out: &mut Vec<u8>) {
        match self {
            Self::Csv { .. } if column == 0 => {}
            Self::Csv { .. } => out.push(b','),
            Self::Json { keys } => out.extend_from_slice(&keys[column]),
        }
    }

    #[inline(always)]
    pub(crate) fn value(&self, cell: &Cell<'_>, out: &mut Vec<u8>) {
        match self {
            Self::Csv { guard_formulas } => csv::write(cell, *guard_formulas, out),
            Self::Json { .. } => jsonl::write(cell, out),
        }
    }

    #[inline(always)]
    pub(crate) fn end_row(&self, out: &mut Vec<u8>) {
        if let Self::Json { .. } = self {
            out.push(b'}');
        }
        out.push(b'\n');
    }
}
