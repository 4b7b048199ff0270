//! A job's tables on their way into memory.

use itertools::izip;

use super::array::Array;
use crate::advice::Advice;
use crate::error::{Problem, Result, unmet};
use crate::jobs::table::{Cell, Encode, SummaryRows, Table};
use crate::request::Output;
use crate::text::{quoted, rough_bytes};

/// The most that one job's frames may take.
const MOST_BYTES: f64 = 8e9;

/// A table in memory.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// That of its file, without the extension.
    pub name: String,
    /// The columns' names, which all differ.
    pub columns: Vec<String>,
    /// The rows in one or more runs, each with an array for each column.
    pub chunks: Vec<Vec<Array>>,
}

/// What a job would have written as tables. They may take up to 8 GB.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frames {
    /// Every table but the summary.
    pub tables: Vec<Frame>,
    bytes: usize,
}

/// Refuses rows that take so many `bytes`, if that is too many. The advice starts with these other `ways`.
pub(crate) fn refuse_too_large(bytes: f64, ways: Advice) -> Result<()> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    Err(unmet!(
        Problem::TooLarge,
        format!(
            "the rows would take more than the limit of {} of memory; ",
            rough_bytes(MOST_BYTES)
        ),
        ways,
        "write them to disk with ",
        Output::OUT
    ))
}

/// A job's tables.
pub(crate) struct FrameSet(pub(crate) Vec<Table>);

/// Some rows of each table.
pub(crate) struct Arrays {
    tables: Vec<Vec<Array>>,
    /// The table and column of a value that did not fit.
    misfit: Option<(usize, usize)>,
}

impl Encode for FrameSet {
    type Batch = Arrays;

    fn batch(&self, rows: usize) -> Arrays {
        let arrays =
            |table: &Table| table.columns.iter().map(|it| Array::new(&it.kind, rows)).collect();
        Arrays { tables: self.0.iter().map(arrays).collect(), misfit: None }
    }

    fn push(&self, table: usize, cells: &[Cell<'_>], batch: &mut Arrays) {
        for (at, array, column, &cell) in
            izip!(0.., &mut batch.tables[table], &self.0[table].columns, cells)
        {
            if array.push(&column.kind, cell).is_none() {
                batch.misfit = Some((table, at));
            }
        }
    }
}

impl FrameSet {
    /// Its tables with no rows.
    pub(crate) fn start(&self) -> Frames {
        let frame = |(table, empty): (&Table, Vec<Array>)| Frame {
            name: table.name.clone(),
            columns: table.keys(),
            chunks: vec![empty],
        };
        Frames {
            tables: self.0.iter().zip(self.batch(0).tables).map(frame).collect(),
            ..Frames::default()
        }
    }
}

impl Frames {
    /// Adds rows to the tables that it was [started](FrameSet::start) with.
    pub(crate) fn add(&mut self, Arrays { tables, misfit }: Arrays) -> Result<()> {
        if let Some((table, column)) = misfit {
            let column = quoted(&self.tables[table].columns[column]);
            return Err(unmet!(
                Problem::TooLarge,
                format!(
                    "a value of {column} does not fit its column, whose numbers have 64 bits; write the rows as text with "
                ),
                Output::OUT
            ));
        }
        for (frame, mut chunk) in self.tables.iter_mut().zip(tables) {
            if chunk[0].count() > 0 {
                self.bytes += chunk.iter_mut().map(Array::shrink).sum::<usize>();
                frame.chunks.pop_if(|last| last[0].count() == 0);
                frame.chunks.push(chunk);
            }
        }
        refuse_too_large(self.bytes as f64, Advice::default())
    }

    /// Adds a whole table, unless it is the summary.
    pub(crate) fn put(&mut self, table: &Table, rows: &mut SummaryRows<'_, '_>) -> Result<()> {
        if table.name == Table::summary().name {
            return Ok(());
        }
        let set = FrameSet(vec![table.clone()]);
        let (mut alone, mut batch) = (set.start(), set.batch(0));
        rows.for_each(|row| set.push(0, &row, &mut batch));
        alone.add(batch).map(|()| self.tables.extend(alone.tables))
    }
}
