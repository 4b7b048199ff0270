//! The file or stream that the rows of `analyze` and `grade` are written to.

use std::io;
use std::path::PathBuf;

use itertools::Itertools;

use super::annotate::{Annotation, Filler, SummaryFile, annotate, output_table};
#[cfg(feature = "frames")]
use super::frame::{FrameSet, Frames};
use super::read::{Chunk, Input, Outline, Source, Typing};
use super::write::{Destination, Encoded, Encoder, Sink, is_stream, refuse_same_file};
use crate::error::{Error, Problem, Result, unmet};
use crate::jobs::table::{Column, Table};
use crate::observer::Observer;
use crate::request::{FileOptions, Format, Output};
use crate::text::is_dash;

/// Where the rows of an audit or of grading go. A reference to an [`Output`] converts to it.
#[derive(Debug)]
pub struct Outlet<'a> {
    output: &'a Output,
    /// Where they are kept in its place, and whether the input's columns are left blank.
    #[cfg(feature = "frames")]
    memory: Option<(&'a mut Frames, bool)>,
}

impl<'a> From<&'a Output> for Outlet<'a> {
    fn from(output: &'a Output) -> Self {
        Self {
            output,
            #[cfg(feature = "frames")]
            memory: None,
        }
    }
}

impl Output {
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
                    Output::FORMAT
                ));
            }
            (None, path) => path.and_then(Format::of_extension).unwrap_or(Format::Csv),
        };
        format.require_own_file().map(|()| format)
    }
}

impl<'a> Outlet<'a> {
    /// The rows become the one table of these frames, and only the output's summary is written. The input's
    /// columns get the types that their values have as JSON, and one with no common type is text. For a caller
    /// who has them already, `blank_input` leaves [nothing](crate::Items::Nothing) in them.
    #[cfg(feature = "frames")]
    pub fn in_memory(output: &'a Output, frames: &'a mut Frames, blank_input: bool) -> Self {
        Self { output, memory: Some((frames, blank_input)) }
    }

    /// Checks that the run would replace none of its own files, and takes the summary's.
    pub(crate) fn claim<'p>(
        &self,
        inputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<SummaryFile> {
        let inputs = inputs.into_iter().collect_vec();
        if let Some(summary) = &self.output.summary {
            let rows = self.output.path.as_ref().filter(|path| !is_stream(path));
            let mut others = inputs.iter().copied().chain(rows);
            others.try_for_each(|other| refuse_same_file(summary, other))?;
        }
        if let Some(path) = &self.output.path {
            inputs.iter().try_for_each(|input| refuse_same_file(path, input))?;
        }
        self.output.summary.as_deref().map(Destination::create).transpose().map(SummaryFile)
    }

    /// With `splits_rows`, the job may give several changed rows for one.
    pub(crate) fn typing(&self, splits_rows: bool) -> Result<Typing> {
        #[cfg(feature = "frames")]
        if let Some((_, blank_input)) = self.memory {
            return Ok(if blank_input { Typing::Untyped } else { Typing::Rebuilt });
        }
        Ok(match self.output.format()? {
            Format::Parquet if splits_rows => Typing::Rebuilt,
            Format::Parquet => Typing::Copied,
            _ => Typing::Untyped,
        })
    }

    /// The inputs. Typed rows need every row's types first, so a stream is then copied to disk.
    pub(crate) fn sources(&self, files: &[PathBuf]) -> Result<Vec<Source>> {
        let is_typed = self.typing(false)? != Typing::Untyped;
        let sources = files.iter().map(|file| Source::new(file));
        sources.map(|source| if is_typed { source.rereadable() } else { Ok(source) }).collect()
    }

    /// Takes every row, with its added columns.
    pub(crate) fn take<Worker: Default + Send>(
        self,
        input: Input<'_>,
        Annotation { columns, fill }: Annotation<'_, Worker>,
        options: &FileOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        let new_filler = || -> Filler<'_> {
            let mut worker = Worker::default();
            Box::new(move |turn, rows, emit| fill(&mut worker, turn, rows, emit))
        };
        self.take_filled(input, (&columns, &new_filler), options, observer)
    }

    fn take_filled<'f>(
        self,
        input: Input<'_>,
        (added, new_filler): (&[Column], &(dyn Fn() -> Filler<'f> + Sync)),
        options: &FileOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        #[cfg(feature = "frames")]
        if let Some((frames, blank_input)) = self.memory {
            let (mut table, passed) =
                (output_table(&input.outline, added), input.outline.columns.len());
            let blank = table.columns[..passed].iter_mut().filter(|_| blank_input);
            blank.for_each(|column| column.kind = crate::jobs::table::ColumnType::Null);
            let set = FrameSet(vec![table]);
            *frames = set.start();
            return annotate(input, new_filler, (&set, passed), observer, |_, batch| {
                frames.add(batch)
            });
        }
        let (format, outline) = (self.output.format()?, &input.outline);
        let mut destination = self
            .output
            .path
            .as_deref()
            .map_or_else(|| Ok(Destination::standard_output()), Destination::create)?;
        // A summary's file is of all the rows, even if the reader wants only the first few.
        if self.output.summary.as_deref().is_some_and(|summary| !is_dash(summary)) {
            destination = destination.outlasting_reader();
        }
        let path = destination.path.clone();
        let failed = |cause: io::Error| Error::writing(&path, &cause);
        let (table, is_copied) = (output_table(outline, added), outline.copies_leaves());
        // From Parquet to Parquet, the input's columns pass as they are, beside the encoder.
        let copied = if is_copied { 0 } else { outline.columns.len() };
        let encoded = if copied == 0 { &Table::new("", added.to_vec()) } else { &table };
        let encoder = Encoder::new(encoded, format, !options.keep_formulas)?;
        let mut sink = sink(destination, outline, &table, &encoder).map_err(failed)?;
        annotate(input, new_filler, (&encoder, copied), observer, |chunk, encoded| {
            write(&mut sink, chunk, encoded, is_copied).map_err(failed)
        })?;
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
