//! What `analyze` and `grade` share: every row comes back in order, with more columns.

use std::collections::HashSet;

use itertools::Itertools;

use super::read::{Chunk, Field, Input, Outline, PartChunk, Row};
use super::write::Destination;
use super::write::csv::to_csv;
use crate::error::Result;
use crate::jobs::table::{Cell, Column, ColumnType, Encode, Metrics, Table};
use crate::observer::Observer;
use crate::parallel::{Turn, Turns, in_order};

/// Takes a row to write, and the cells to add to it.
pub(crate) type EmitRow<'a> = dyn FnMut(&Row, &[Cell<'_>]) + 'a;

/// Fills in the added columns for a chunk of rows, on any thread.
pub(crate) type Fill<'a, Worker> =
    dyn Fn(&mut Worker, Turn<'_>, &[Row], &mut EmitRow<'_>) + Sync + 'a;

/// A [`Fill`] with one thread's worker inside, so that what calls it is compiled once for all jobs.
pub(super) type Filler<'a> = Box<dyn FnMut(Turn<'_>, &[Row], &mut EmitRow<'_>) + Send + 'a>;

/// The columns that a job adds to each row.
pub(crate) struct Annotation<'a, Worker> {
    pub(crate) columns: Vec<Column>,
    pub(crate) fill: &'a Fill<'a, Worker>,
}

/// The summary's file, if there is one, held from before the work until after it.
pub(crate) struct SummaryFile(pub(super) Option<Destination>);

impl SummaryFile {
    pub(crate) fn write(self, metrics: &Metrics) -> Result<()> {
        let rows = metrics.iter().map(|(name, value)| [Cell::Plain(name), *value]);
        self.0.map_or(Ok(()), |file| file.put(&to_csv(&Table::summary(), rows)))
    }

    /// The same figures for each of some groups.
    pub(crate) fn write_groups<'g>(
        self,
        groups: impl Iterator<Item = (&'g str, Metrics)>,
    ) -> Result<()> {
        let Some(file) = self.0 else { return Ok(()) };
        let (mut table, groups) = (Table::summary(), groups.collect_vec());
        table.columns.insert(0, Column::new("group", ColumnType::Text, ""));
        let rows = groups.iter().flat_map(|(group, metrics)| {
            metrics.iter().map(|(name, value)| [Cell::Text(group), Cell::Plain(name), *value])
        });
        file.put(&to_csv(&table, rows))
    }
}

/// Gives `write` each chunk in order, with its rows encoded: their first so many `copied` fields,
/// and then the added cells.
pub(super) fn annotate<'a, E: Encode>(
    Input { outline, chunks }: Input<'_>,
    new_filler: &(dyn Fn() -> Filler<'a> + Sync),
    (encode, copied): (&E, usize),
    observer: &dyn Observer,
    mut write: impl FnMut(Chunk, E::Batch) -> Result<()>,
) -> Result<()> {
    let work = |fill: &mut Filler<'a>, (turn, chunk): (Turn<'_>, Result<PartChunk>)| -> Result<_> {
        let chunk = chunk?;
        let rows = outline.rows(&chunk)?;
        let mut out = encode.batch(rows.len());
        fill(turn, &rows, &mut |row, cells| {
            let fields = row.fields.iter().zip(&outline.columns).take(copied);
            let passed = fields.map(|(field, column)| match field {
                Field::Null => Cell::Null,
                Field::Json(json) if column.kind != ColumnType::Mixed => Cell::Json(json),
                Field::Text(text) | Field::Json(text) => Cell::Text(text),
            });
            encode.push(0, &passed.chain(cells.iter().copied()).collect_vec(), &mut out);
        });
        Ok((chunk.chunk, out, rows.len()))
    };
    observer.begin(None, "rows");
    let turns = Turns::default();
    in_order(turns.of(chunks), new_filler, work, |done| {
        let (chunk, encoded, rows) = done?;
        observer.step(rows as u64)?;
        write(chunk, encoded).map(|()| true)
    })?;
    // Ctrl-C also stops whatever feeds a pipe, so its early end must not pass for the real one.
    observer.check()
}

/// The input's columns, then ours. An input column with one of our names gets `input_` in front.
pub(super) fn output_table(outline: &Outline, added: &[Column]) -> Table {
    let taken: HashSet<&str> = outline.columns.iter().chain(added).map(|it| &it.name[..]).collect();
    let passed = outline.columns.iter().cloned().map(|mut column| {
        if added.iter().any(|ours| ours.name == column.name) {
            while taken.contains(&column.name[..]) {
                column.name.insert_str(0, "input_");
            }
        }
        column
    });
    Table::new("rows", passed.chain(added.iter().cloned()))
}
