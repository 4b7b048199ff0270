//! Opens a file in whatever format it has.

use super::chunk::{Chunk, Chunks};
use super::decode::decoded;
use super::options::{FileOptions, InputFormat};
use super::outline::Outline;
#[cfg(feature = "parquet")]
use super::parquet;
use super::row::Row;
use super::source::{Source, peek};
use super::{delimited, json};
use crate::error::{Result, invalid};
use crate::observer::Observer;

/// How much text is looked at to tell a file's outline.
const SAMPLE_BYTES: usize = 1 << 18;
/// How many rows are looked at to find the columns.
const SAMPLE_ROWS: usize = 50;
const PARQUET_MAGIC: &[u8] = b"PAR1";

impl Outline {
    pub(crate) fn rows(&self, chunk: &Chunk) -> Result<Vec<Row>> {
        let rows = match chunk {
            Chunk::Records(records) => {
                Ok(records.iter().map(|record| delimited::row(record, self)).collect())
            }
            Chunk::Json(items) => json::rows(items, &self.columns),
            #[cfg(feature = "parquet")]
            Chunk::Parquet(leaves) => {
                parquet::rows(leaves, self.parquet.as_ref().expect("the file is Parquet"))
            }
        };
        rows.map_err(|error| error.at(&self.name))
    }
}

/// An open file of rows.
pub(crate) struct Input<'a> {
    pub(crate) outline: Outline,
    pub(crate) chunks: Chunks<'a>,
}

impl<'a> Input<'a> {
    /// With `typed`, the columns of a JSON file get the types of their values.
    pub(crate) fn open(
        source: &'a Source,
        options: &FileOptions,
        typed: bool,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let (mut outline, mut chunks) = Self::open_format(source, options, typed, observer)
            .map_err(|error| source.locate(error))?;
        let mut first: Vec<Result<Chunk>> = Vec::new();
        while outline.sample.len() < SAMPLE_ROWS
            && let Some(chunk) = chunks.next()
        {
            let chunk = chunk.map_err(|error| source.locate(error))?;
            outline.sample.extend(outline.rows(&chunk)?.into_iter().take(SAMPLE_ROWS));
            first.push(Ok(chunk));
        }
        let rest =
            chunks.map(|chunk| observer.check().and(chunk).map_err(|error| source.locate(error)));
        Ok(Self { outline, chunks: Box::new(first.into_iter().chain(rest)) })
    }

    fn open_format(
        source: &'a Source,
        options: &FileOptions,
        typed: bool,
        observer: &'a dyn Observer,
    ) -> Result<(Outline, Chunks<'a>)> {
        let mut bytes = source.open()?;
        let (magic, _) =
            peek(&mut bytes, PARQUET_MAGIC.len()).map_err(|cause| source.failed(&cause))?;
        if options
            .input_format
            .map_or(magic == PARQUET_MAGIC, |format| format == InputFormat::Parquet)
        {
            #[cfg(feature = "parquet")]
            return parquet::open(source, bytes);
            #[cfg(not(feature = "parquet"))]
            return Err(crate::files::format::Format::Parquet.left_out());
        }
        let mut text = decoded(source, bytes, observer)?;
        let (sample, whole) =
            peek(&mut text, SAMPLE_BYTES).map_err(|cause| source.failed(&cause))?;
        let sample = String::from_utf8_lossy(&sample);
        // A cut line could mislead.
        let sample = if whole {
            &sample[..]
        } else {
            &sample[..sample.rfind(['\n', '\r']).unwrap_or(sample.len())]
        };
        if whole && sample.trim().is_empty() {
            return Err(invalid!("it is empty; give a file with at least one hand"));
        }
        match (options.input_format, json::detect(sample)) {
            (None | Some(InputFormat::Json | InputFormat::Jsonl), Some(style)) => {
                json::open(source, text, style, typed, observer)
            }
            (Some(InputFormat::Json | InputFormat::Jsonl), None) => {
                json::open(source, text, json::Style::Lines, typed, observer)
            }
            _ => delimited::open(source, text, sample, options, observer),
        }
    }

    /// Visits every row in order, with its number from 1.
    pub(crate) fn for_each(self, mut visit: impl FnMut(u64, &Row) -> Result<()>) -> Result<()> {
        let mut number: u64 = 0;
        for chunk in self.chunks {
            for row in self.outline.rows(&chunk?)? {
                number += 1;
                visit(number, &row).map_err(|error| {
                    error.at(format_args!("{}, row {number}", self.outline.name))
                })?;
            }
        }
        Ok(())
    }
}
