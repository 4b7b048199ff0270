//! What `analyze` and `grade` share: every row comes back in order, with more columns.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use crate::error::{Error, Result, invalid};
use crate::input::{Chunk, Field, FileOptions, Input, Layout, Row, Source};
use crate::observer::Observer;
use crate::output::{
    Cell, Column, Destination, Encoder, Format, Kind, Sink, Table, refuse_same_file,
};
use crate::parallel::in_order;

/// A job's figures by name, as `--summary` writes them.
pub(crate) type Summary = Vec<(String, Cell<'static>)>;

/// What a batch job reads and writes.
pub(crate) struct Files<'a> {
    pub(crate) input: &'a Path,
    /// Nothing for standard output.
    pub(crate) output: Option<&'a Path>,
    pub(crate) format: Option<Format>,
    pub(crate) options: &'a FileOptions,
}

/// Writes the cells that a job adds to one row.
pub(super) struct Cells<'a> {
    encoder: &'a Encoder,
    out: &'a mut Vec<u8>,
    column: usize,
}

impl Cells<'_> {
    pub(super) fn put(&mut self, cells: &[Cell<'_>]) {
        for cell in cells {
            self.encoder.cell(self.column, cell, self.out);
            self.column += 1;
        }
    }

    /// Leaves a cell to be filled in once earlier rows are known, and returns its place in the bytes.
    pub(super) fn gap(&mut self) -> usize {
        self.encoder.start_cell(self.column, self.out);
        self.column += 1;
        self.out.len()
    }
}

impl Files<'_> {
    fn format(&self) -> Result<Format> {
        let misleading = ["json", "tsv", "xlsx", "xls", "sqlite", "db", "gz", "zst"];
        let format = match (self.format, self.output) {
            (Some(format), _) => format,
            (None, Some(path))
                if path.extension().is_some_and(|found| {
                    misleading.iter().any(|other| found.eq_ignore_ascii_case(other))
                }) =>
            {
                return Err(invalid!(
                    "cannot write the format that {} suggests; end it in .csv, .jsonl or .parquet, or pass --format",
                    path.display()
                ));
            }
            (None, path) => path.and_then(Format::of_extension).unwrap_or(Format::Csv),
        };
        format.require().map(|()| format)
    }

    /// The input. Parquet output needs every row's types first, so a stream is then copied to disk.
    pub(crate) fn source(&self) -> Result<Source> {
        self.output.map_or(Ok(()), |output| refuse_same_file(output, self.input))?;
        let source = Source::new(self.input);
        if self.format()? == Format::Parquet { source.rereadable() } else { Ok(source) }
    }

    pub(super) fn open<'a>(
        &self,
        source: &'a Source,
        observer: &'a dyn Observer,
    ) -> Result<Input<'a>> {
        Input::open(source, self.options, self.format()? == Format::Parquet, observer)
    }

    /// Copies every row to the output with the `added` columns, which `annotate` fills in on any
    /// thread. `settle` then sees what it learned of each row, in order, and may fill one gap.
    pub(super) fn annotate<Worker: Send, Fact: Send>(
        &self,
        Input { layout, chunks }: Input<'_>,
        added: Vec<Column>,
        observer: &dyn Observer,
        new_worker: impl Fn() -> Worker + Sync,
        annotate: impl Fn(&mut Worker, &Row, &mut Cells<'_>) -> Fact + Sync,
        mut settle: impl FnMut(Fact) -> Option<(usize, Cell<'static>)>,
    ) -> Result<()> {
        let format = self.format()?;
        let destination =
            self.output.map_or_else(|| Ok(Destination::standard_output()), Destination::create)?;
        let path = destination.path.clone();
        let failed = |cause: io::Error| Error::writing(&path, &cause);
        let table = output_table(&layout, &added);
        let (mut sink, encoder, passed) =
            self.sink(destination, &layout, &table, added, format).map_err(failed)?;
        let work =
            |worker: &mut Worker, chunk: Result<Chunk>| -> Result<(Chunk, Vec<u8>, Vec<Fact>)> {
                let chunk = chunk?;
                let (mut out, mut facts): (Vec<u8>, Vec<Fact>) = (Vec::new(), Vec::new());
                for row in layout.rows(&chunk)? {
                    let mut cells = Cells { encoder: &encoder, out: &mut out, column: 0 };
                    for (field, column) in row.fields.iter().zip(&layout.columns).take(passed) {
                        cells.put(&[match field {
                            Field::Null => Cell::Null,
                            Field::Json(json) if column.kind != Kind::Mixed => Cell::Json(json),
                            Field::Text(text) | Field::Json(text) => Cell::Text(text),
                        }]);
                    }
                    facts.push(annotate(worker, &row, &mut cells));
                    encoder.end_row(&mut out);
                }
                Ok((chunk, out, facts))
            };
        observer.begin(None, "rows");
        let mut filled: Vec<u8> = Vec::new();
        in_order(chunks, new_worker, work, |done| {
            let (chunk, rows, facts) = done?;
            observer.advance(facts.len() as u64);
            filled.clear();
            let mut copied: usize = 0;
            for (gap, cell) in facts.into_iter().filter_map(&mut settle) {
                filled.extend_from_slice(&rows[std::mem::replace(&mut copied, gap)..gap]);
                encoder.value(&cell, &mut filled);
            }
            filled.extend_from_slice(&rows[copied..]);
            match (&mut sink, &chunk) {
                #[cfg(feature = "parquet")]
                (Sink::Parquet(writer), Chunk::Arrow(batch)) => writer.write(&filled, Some(batch)),
                (sink, _) => sink.write(&filled),
            }
            .map(|()| true)
            .map_err(failed)
        })?;
        sink.finish().map_err(failed)?.commit()
    }

    /// The sink, its encoder, and how many of the input's columns go through that encoder.
    #[cfg_attr(not(feature = "parquet"), allow(unused_variables))]
    fn sink(
        &self,
        out: Destination,
        layout: &Layout,
        table: &Table,
        added: Vec<Column>,
        format: Format,
    ) -> io::Result<(Sink<Destination>, Encoder, usize)> {
        #[cfg(feature = "parquet")]
        if let Some(schema) = layout.arrow.as_ref().filter(|_| format == Format::Parquet) {
            let writer = crate::output::parquet::Writer::new(out, table, Some(schema))?;
            return Ok((
                Sink::Parquet(Box::new(writer)),
                Encoder::new(&Table::new("", added), format),
                0,
            ));
        }
        let encoder = match format {
            Format::Csv => Encoder::Csv { guard_formulas: !self.options.keep_formulas },
            _ => Encoder::new(table, format),
        };
        Ok((Sink::new(out, table, format, &encoder)?, encoder, layout.columns.len()))
    }
}

/// The input's columns, then ours. An input column with one of our names gets `input_` in front.
fn output_table(layout: &Layout, added: &[Column]) -> Table {
    let mut taken: HashSet<String> =
        layout.columns.iter().chain(added).map(|column| column.name.clone()).collect();
    let passed = layout.columns.iter().cloned().map(|mut column| {
        if added.iter().any(|ours| ours.name == column.name) {
            while !taken.insert(column.name.clone()) {
                column.name.insert_str(0, "input_");
            }
        }
        column
    });
    Table::new("rows", passed.chain(added.iter().cloned()))
}

pub(super) fn error_column() -> Column {
    Column::new("error", Kind::Text, "Why the row could not be done.")
}
