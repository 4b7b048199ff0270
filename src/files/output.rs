//! The file or stream that the rows of `analyze` and `grade` are written to.

use std::io;
use std::path::PathBuf;

use itertools::Itertools;

use super::annotate::{Annotation, Outlet, SummaryFile, output_table};
use super::format::Format;
use super::read::{Chunk, FileOptions, Input, Outline, Typing};
use super::write::{Destination, Encoded, Encoder, Sink, is_stream, refuse_same_file};
use crate::advice::Setting;
use crate::error::{Error, Problem, Result, unmet};
use crate::jobs::table::Table;
use crate::observer::Observer;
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

impl Output {
    /// The rows go to this file, and there is no summary.
    pub fn to(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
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
}

impl Outlet for Output {
    type Kept = ();

    fn claim<'p>(&self, inputs: impl IntoIterator<Item = &'p PathBuf>) -> Result<SummaryFile> {
        let inputs = inputs.into_iter().collect_vec();
        if let Some(summary) = &self.summary {
            let rows = self.path.as_ref().filter(|path| !is_stream(path));
            let mut others = inputs.iter().copied().chain(rows);
            others.try_for_each(|other| refuse_same_file(summary, other))?;
        }
        if let Some(path) = &self.path {
            inputs.iter().try_for_each(|input| refuse_same_file(path, input))?;
        }
        self.summary.as_deref().map(Destination::create).transpose().map(SummaryFile)
    }

    fn typing(&self, splits_rows: bool) -> Result<Typing> {
        Ok(match self.format()? {
            Format::Parquet if splits_rows => Typing::Rebuilt,
            Format::Parquet => Typing::Copied,
            _ => Typing::Untyped,
        })
    }

    fn take<Worker: Default + Send>(
        &self,
        input: Input<'_>,
        annotation: Annotation<'_, Worker>,
        options: &FileOptions,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (format, outline) = (self.format()?, &input.outline);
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
        let (table, is_copied) =
            (output_table(outline, &annotation.columns), outline.copies_leaves());
        // From Parquet to Parquet, the input's columns pass as they are, beside the encoder.
        let copied = if is_copied { 0 } else { outline.columns.len() };
        let encoded =
            if copied == 0 { &Table::new("", annotation.columns.clone()) } else { &table };
        let encoder = Encoder::new(encoded, format, !options.keep_formulas)?;
        let mut sink = sink(destination, outline, &table, &encoder).map_err(failed)?;
        annotation.apply(input, (&encoder, copied), observer, |chunk, encoded| {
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
