//! Parquet, with lists and nested columns. Its leaves are kept, so that Parquet output can reuse them.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use itertools::Itertools;

use super::chunk::{CHUNK_BYTES, Chunk, chunk_rows};
use super::limits::{check_held, check_row};
use super::part::{Opened, PartFile, Reading, Storage};
use super::source::Stream;
use super::types::{Inferred, Keys};
use super::{Field, Row};
use crate::error::{Error, Result, invalid};
use crate::files::parquet::{FileSchema, Leaves, ParquetReader, Spelling};

fn unreadable(cause: impl std::fmt::Display) -> Error {
    invalid!(
        "it cannot be read as Parquet ({cause}); check that it is whole, and compressed with Snappy, zstd, gzip, LZ4 or not at all"
    )
}

/// The Parquet library panics on some damaged files.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(unreadable("it is damaged")))
}

pub(super) fn open<'a>(reading: Reading<'_>, stream: Stream<'_>) -> Result<Opened<'a>> {
    let file = reading.source.seekable(stream)?;
    let mut reader = guarded(|| ParquetReader::open(file).map_err(unreadable))?;
    let (schema, rows) = (Arc::clone(&reader.schema), chunk_rows(reader.rows()));
    let keys = Keys::all(schema.names(), &Inferred::Nothing);
    // Nothing tells the size of rows before they are read, so each chunk goes by the last.
    let mut fitting: usize = 1;
    let mut read = move || {
        let leaves = guarded(|| reader.read(rows.min(fitting)).map_err(unreadable))?;
        if let Some((rows, bytes)) = leaves.as_ref().map(|it| (it.rows(), it.bytes())) {
            check_held(bytes as u64)?;
            fitting = (CHUNK_BYTES * rows / bytes.max(1)).clamp(1, fitting.saturating_mul(2));
        }
        Ok(leaves)
    };
    let chunks = std::iter::from_fn(move || read().transpose());
    Ok((reading.part(keys, Storage::Parquet(schema)), Box::new(chunks.map_ok(Chunk::Parquet))))
}

fn schema(part: &PartFile) -> Option<&Arc<FileSchema>> {
    match &part.storage {
        Storage::Parquet(schema) => Some(schema),
        _ => None,
    }
}

/// The schema that all these files have, if they do.
pub(super) fn common_schema(parts: &[PartFile]) -> Option<Arc<FileSchema>> {
    let first = schema(parts.first()?)?;
    parts
        .iter()
        .all(|part| schema(part).is_some_and(|other| other.is_like(first)))
        .then(|| Arc::clone(first))
}

/// If the file is Parquet, gives its columns the types that their values have as JSON.
pub(super) fn find_types(part: &mut PartFile, reading: Reading<'_>) -> Result<()> {
    if schema(part).is_none() {
        return Ok(());
    }
    let mut scan = || -> Result<()> {
        for chunk in open(reading, reading.source.open()?)?.1 {
            let Chunk::Parquet(leaves) = reading.observer.check().and(chunk)? else { continue };
            for row in rows(&leaves, part)? {
                for (field, (_, seen)) in row.fields.iter().zip(&mut part.keys.fields) {
                    *seen = std::mem::take(seen).and(match field {
                        Field::Null => Inferred::Nothing,
                        Field::Text(_) => Inferred::Text,
                        Field::Json(json) => Inferred::of_json(json),
                    });
                }
            }
        }
        Ok(())
    };
    scan().map_err(|error| reading.source.locate(error))
}

pub(super) fn rows(leaves: &Leaves, part: &PartFile) -> Result<Vec<Row>> {
    let (schema, width) = (schema(part).expect("the file is Parquet"), part.keys.fields.len());
    let row = |_| Row::new(Vec::with_capacity(width));
    let mut rows = (0..leaves.rows()).map(row).collect_vec();
    let assembled = schema.assemble(leaves, |row, (spelling, text)| {
        rows[row].fields.push(match spelling {
            Spelling::Null => Field::Null,
            Spelling::String => Field::Text(text),
            Spelling::Literal => Field::Json(text),
        });
    });
    assembled.map_err(unreadable)?;
    rows.iter().map(Row::bytes).try_for_each(check_row).map(|()| rows)
}
