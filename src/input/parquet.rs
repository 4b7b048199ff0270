//! Parquet, with lists and nested columns. A batch is kept, so that Parquet output can reuse it.

use std::cell::Cell;
use std::fs::File;
use std::io::BufRead;
use std::panic::{self, AssertUnwindSafe};

use arrow_array::RecordBatch;
use arrow_json::writer::{EncoderOptions, make_encoder};
use itertools::Itertools;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::{CHUNK_ROWS, Chunk, Chunks, Field, Layout, Row, Source, chunk_rows};
use crate::error::{Error, Result, invalid};
use crate::text::quoted;

fn unreadable(cause: impl std::fmt::Display) -> Error {
    invalid!(
        "it cannot be read as Parquet ({cause}); check that it is whole, and compressed with Snappy, zstd or not at all"
    )
}

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// The Parquet library panics on some damaged files.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    GUARDED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    GUARDED.set(false);
    outcome.unwrap_or_else(|_| Err(unreadable("it is damaged")))
}

/// Keeps the panics that become errors from being printed too. It affects the whole process.
pub(crate) fn silence_guarded_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !GUARDED.get() {
            usual(panic);
        }
    }));
}

pub(super) fn open<'a>(source: &Source, stream: impl BufRead) -> Result<(Layout, Chunks<'a>)> {
    let file = match source.file() {
        Some(path) => File::open(path).map_err(|cause| source.failed(&cause))?,
        None => source.spool(stream)?.into_file(),
    };
    let (schema, mut reader) = guarded(|| {
        let builder = ParquetRecordBatchReaderBuilder::try_new(file).map_err(unreadable)?;
        let rows = chunk_rows(
            builder.metadata().file_metadata().num_rows().try_into().unwrap_or(CHUNK_ROWS),
        );
        Ok((builder.schema().clone(), builder.with_batch_size(rows).build().map_err(unreadable)?))
    })?;
    let columns = Layout::text_columns(schema.fields().iter().map(|field| field.name()));
    let batches = std::iter::from_fn(move || {
        guarded(|| reader.next().transpose().map_err(unreadable)).transpose()
    });
    Ok((
        Layout { arrow: Some(schema), ..Layout::new(source, columns) },
        Box::new(batches.map_ok(Chunk::Arrow)),
    ))
}

pub(super) fn rows(batch: &RecordBatch) -> Result<Vec<Row>> {
    let mut rows = vec![Row { fields: Vec::new(), fault: None }; batch.num_rows()];
    let options = EncoderOptions::default().with_explicit_nulls(true);
    let mut json: Vec<u8> = Vec::new();
    for (field, values) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        let mut encoder = make_encoder(field, values, &options).map_err(|cause| {
            invalid!(
                "the column {} has a type that cannot be read ({cause}); drop or convert it",
                quoted(field.name())
            )
        })?;
        let nulls = values.logical_nulls();
        for (at, row) in rows.iter_mut().enumerate() {
            if nulls.as_ref().is_some_and(|nulls| nulls.is_null(at)) {
                row.fields.push(Field::Null);
            } else {
                json.clear();
                encoder.encode(at, &mut json);
                row.fields.push(Field::from_json(&String::from_utf8_lossy(&json)));
            }
        }
    }
    Ok(rows)
}
