//! Parquet, with lists and nested columns. Its leaves are kept, so that Parquet output can reuse them.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use itertools::Itertools;

use super::chunk::{Chunk, Chunks, chunk_rows};
use super::source::Stream;
use super::{Field, Outline, Row, Source};
use crate::error::{Error, Result, invalid};
use crate::files::parquet::{Assembled, FileSchema, Leaves, ParquetReader};

fn unreadable(cause: impl std::fmt::Display) -> Error {
    invalid!(
        "it cannot be read as Parquet ({cause}); check that it is whole, and compressed with Snappy, zstd, gzip, LZ4 or not at all"
    )
}

/// The Parquet library panics on some damaged files.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(unreadable("it is damaged")))
}

pub(super) fn open<'a>(source: &Source, stream: Stream<'_>) -> Result<(Outline, Chunks<'a>)> {
    let file = source.seekable(stream)?;
    let mut reader = guarded(|| ParquetReader::open(file).map_err(unreadable))?;
    let (schema, rows) = (Arc::clone(&reader.schema), chunk_rows(reader.rows()));
    let columns = Outline::text_columns(schema.names());
    let chunks =
        std::iter::from_fn(move || guarded(|| reader.read(rows).map_err(unreadable)).transpose());
    Ok((
        Outline { parquet: Some(schema), ..Outline::new(source, columns) },
        Box::new(chunks.map_ok(Chunk::Parquet)),
    ))
}

pub(super) fn rows(leaves: &Leaves, schema: &FileSchema) -> Result<Vec<Row>> {
    let width = schema.names().count();
    let row = |_| Row { fields: Vec::with_capacity(width), fault: None };
    let mut rows = (0..leaves.rows()).map(row).collect_vec();
    let assembled = schema.assemble(leaves, |row, value| {
        rows[row].fields.push(match value {
            Assembled::Null => Field::Null,
            Assembled::Text(text) => Field::Text(text),
            Assembled::Json(json) => Field::Json(json),
        });
    });
    assembled.map(|()| rows).map_err(unreadable)
}
