//! What `analyze` and `grade` share: every row comes back in order, with more columns.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;

use itertools::Itertools;

use super::format::Format;
use super::read::{Chunk, Field, FileOptions, Input, Outline, PartChunk, Row, Source, Typing};
use super::write::csv::to_csv;
use super::write::{Destination, Encoded, Encoder, Sink, refuse_same_file};
use crate::advice::Setting;
use crate::error::{Error, Problem, Result, unmet};
use crate::jobs::table::{Cell, Column, ColumnType, Metrics, Table};
use crate::observer::Observer;
use crate::parallel::{Turn, Turns, in_order};
use crate::text::is_dash;

/// Where the rows of an audit or of grading go. A file appears only when it is complete.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The file, or nothing for standard output.
    pub path: Option<PathBuf>,
    /// CSV, JSON Lines or Parquet. The default is that of the file's extension, or else CSV.
    pub format: Option<Format>,
    /// A file for the summary's figures, as `metric,value`; `-` is standard output.
    pub summary: Option<PathBuf>,
}

/// Takes a row to write, and the cells to add to it.
pub(crate) type EmitRow<'a> = dyn FnMut(&Row, &[Cell<'_>]) + 'a;

/// The summary's file, if there is one, held from before the work until after it.
pub(crate) struct SummaryFile(Option<Destination>);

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

impl Output {
    /// The rows go to this file, and there is no summary.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }

    /// Checks that the run would replace none of its own files, and takes the summary's.
    pub(crate) fn claim<'p>(
        &self,
        inputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<SummaryFile> {
        let inputs = inputs.into_iter().collect_vec();
        if let Some(summary) = &self.summary {
            let mut others = inputs.iter().copied().chain(&self.path);
            others.try_for_each(|other| refuse_same_file(summary, other))?;
        }
        if let Some(path) = &self.path {
            inputs.iter().try_for_each(|input| refuse_same_file(path, input))?;
        }
        self.summary.as_deref().map(Destination::create).transpose().map(SummaryFile)
    }

    fn format(&self) -> Result<Format> {
        let misleading = ["json", "tsv", "xlsx", "xls", "sqlite", "db", "gz", "zst"];
        let format = match (self.format, self.path.as_deref()) {
            (Some(format), _) => format,
            (None, Some(path))
                if path.extension().is_some_and(|found| {
                    misleading.iter().any(|other| found.eq_ignore_ascii_case(other))
                }) =>
            {
                return Err(unmet!(
                    Problem::BadSetting,
                    format!(
                        "cannot write the format that {} suggests; end it in .csv, .jsonl or .parquet, or pass ",
                        path.display()
                    ),
                    Setting::Format
                ));
            }
            (None, path) => path.and_then(Format::of_extension).unwrap_or(Format::Csv),
        };
        format.require_own_file().map(|()| format)
    }

    /// The inputs. Parquet output needs every row's types first, so a stream is then copied to disk.
    pub(crate) fn sources(&self, files: &[PathBuf]) -> Result<Vec<Source>> {
        let is_typed = self.format()? == Format::Parquet;
        let sources = files.iter().map(|file| Source::new(file));
        sources.map(|source| if is_typed { source.rereadable() } else { Ok(source) }).collect()
    }

    /// With `splits_rows`, the job may write several changed rows for one.
    pub(crate) fn open<'a>(
        &self,
        sources: &'a [Source],
        options: &'a FileOptions,
        splits_rows: bool,
        observer: &'a dyn Observer,
    ) -> Result<Input<'a>> {
        let typing = match self.format()? {
            Format::Parquet if splits_rows => Typing::Rebuilt,
            Format::Parquet => Typing::Copied,
            _ => Typing::Untyped,
        };
        Input::open(sources, options, typing, observer)
    }

    /// Copies every row to the output with the `added` columns, which `annotate` fills in for a
    /// chunk of rows at a time, on any thread.
    pub(crate) fn annotate<Worker: Send>(
        &self,
        Input { outline, chunks }: Input<'_>,
        added: Vec<Column>,
        options: &FileOptions,
        observer: &dyn Observer,
        new_worker: impl Fn() -> Worker + Sync,
        annotate: impl Fn(&mut Worker, Turn<'_>, &[Row], &mut EmitRow<'_>) + Sync,
    ) -> Result<()> {
        let format = self.format()?;
        let mut destination = self
            .path
            .as_deref()
            .map_or_else(|| Ok(Destination::standard_output()), Destination::create)?;
        // A summary's file is of all the rows, even if the reader wants only the first few.
        if self.summary.as_deref().is_some_and(|summary| !is_dash(summary)) {
            destination = destination.outlasting_reader();
        }
        let path = destination.path.clone();
        let failed = |cause: io::Error| Error::writing(&path, &cause);
        let table = output_table(&outline, &added);
        // From Parquet to Parquet, the input's columns pass as they are, beside the encoder.
        let copied = if outline.copies_leaves() { 0 } else { outline.columns.len() };
        let encoded = if copied == 0 { &Table::new("", added) } else { &table };
        let encoder = Encoder::new(encoded, format, !options.keep_formulas)?;
        let mut sink = sink(destination, &outline, &table, &encoder).map_err(failed)?;
        let work =
            |worker: &mut Worker, (turn, chunk): (Turn<'_>, Result<PartChunk>)| -> Result<_> {
                let chunk = chunk?;
                let rows = outline.rows(&chunk)?;
                let mut out = encoder.start(rows.len());
                annotate(worker, turn, &rows, &mut |row, cells| {
                    let fields = row.fields.iter().zip(&outline.columns).take(copied);
                    let passed = fields.map(|(field, column)| match field {
                        Field::Null => Cell::Null,
                        Field::Json(json) if column.kind != ColumnType::Mixed => Cell::Json(json),
                        Field::Text(text) | Field::Json(text) => Cell::Text(text),
                    });
                    encoder.push(&passed.collect_vec(), cells, &mut out);
                });
                Ok((chunk.chunk, out, rows.len()))
            };
        observer.begin(None, "rows");
        let turns = Turns::default();
        in_order(turns.of(chunks), new_worker, work, |done| {
            let (chunk, encoded, rows) = done?;
            observer.step(rows as u64)?;
            write(&mut sink, chunk, encoded, outline.copies_leaves()).map(|()| true).map_err(failed)
        })?;
        // Ctrl-C also stops whatever feeds a pipe, so its early end must not pass for the real one.
        observer.check()?;
        sink.finish().map_err(failed)?.commit()
    }
}

#[cfg_attr(not(feature = "parquet"), allow(unused_variables))]
fn sink(
    out: Destination,
    outline: &Outline,
    table: &Table,
    encoder: &Encoder,
) -> io::Result<Sink<Destination>> {
    #[cfg(feature = "parquet")]
    if let Encoder::Parquet(_) = encoder {
        let writer = super::parquet::ParquetWriter::new(out, table, outline.parquet.as_deref())?;
        return Ok(Sink::Parquet(Box::new(writer)));
    }
    Sink::new(out, table, encoder)
}

#[cfg_attr(not(feature = "parquet"), allow(unused_variables))]
fn write(
    sink: &mut Sink<Destination>,
    chunk: Chunk,
    encoded: Encoded,
    is_copied: bool,
) -> io::Result<()> {
    match (sink, chunk, encoded) {
        #[cfg(feature = "parquet")]
        (Sink::Parquet(writer), chunk, Encoded::Parquet(encoded)) => {
            writer.write(match chunk {
                Chunk::Parquet(passed) if is_copied => passed.beside(encoded.finish()?),
                _ => encoded.finish()?,
            })?;
            // The input alone decides where chunks end, so the bytes are still the same on any threads.
            writer.catch_up()
        }
        (sink, _, encoded) => sink.write(encoded),
    }
}

/// The input's columns, then ours. An input column with one of our names gets `input_` in front.
fn output_table(outline: &Outline, added: &[Column]) -> Table {
    let mut taken: HashSet<String> =
        outline.columns.iter().chain(added).map(|column| column.name.clone()).collect();
    let passed = outline.columns.iter().cloned().map(|mut column| {
        if added.iter().any(|ours| ours.name == column.name) {
            while !taken.insert(column.name.clone()) {
                column.name.insert_str(0, "input_");
            }
        }
        column
    });
    Table::new("rows", passed.chain(added.iter().cloned()))
}
