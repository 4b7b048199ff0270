//! Rows as Parquet, with Snappy compression.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_json::ReaderBuilder;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use arrow_select::coalesce::BatchCoalescer;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;

use super::table::{Kind, Table};

/// A row group is written once it holds this much.
const GROUP_BYTES: usize = 32 << 20;

const BATCH_ROWS: usize = 8192;

fn data_type(kind: &Kind) -> DataType {
    match kind {
        Kind::Bool => DataType::Boolean,
        Kind::Integer => DataType::Int64,
        Kind::Number => DataType::Float64,
        Kind::Null | Kind::Text | Kind::Mixed => DataType::Utf8,
        Kind::List(item) => DataType::new_list(data_type(item), true),
        Kind::Record(fields) => DataType::Struct(
            fields.iter().map(|(name, kind)| Field::new(name, data_type(kind), true)).collect(),
        ),
    }
}

/// Keeps the operating system's error, so that a full disk or a closed pipe is known as one.
fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast().map_or_else(io::Error::other, |cause| *cause)
        }
        other => io::Error::other(other),
    }
}

pub(crate) struct Writer<W: Write + Send> {
    writer: ArrowWriter<W>,
    schema: SchemaRef,
    /// The columns that arrive as JSON Lines: all but those passed through from a Parquet input.
    decoded: SchemaRef,
    /// Evens out the batches of a job's own table. The file's bytes depend on their sizes, and its
    /// digest in the data package must not depend on threads or shards.
    batches: Option<BatchCoalescer>,
}

impl<W: Write + Send> Writer<W> {
    /// The table's first columns keep the types of `passed`, and are given to [`Self::write`] as they are.
    pub(crate) fn new(out: W, table: &Table, passed: Option<&Schema>) -> io::Result<Self> {
        let passed = passed.map_or(&[][..], |schema| schema.fields());
        let field = |(i, (column, key)): (usize, (&super::Column, String))| match passed.get(i) {
            Some(field) => Field::clone(field).with_name(key),
            None => Field::new(key, data_type(&column.kind), true),
        };
        let fields: Vec<Field> =
            table.columns.iter().zip(table.keys()).enumerate().map(field).collect();
        let decoded = Arc::new(Schema::new(fields[passed.len()..].to_vec()));
        let schema = Arc::new(Schema::new(fields));
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer =
            ArrowWriter::try_new(out, Arc::clone(&schema), Some(properties)).map_err(io_error)?;
        Ok(Self { writer, schema, decoded, batches: None })
    }

    pub(super) fn with_even_batches(self) -> Self {
        Self { batches: Some(BatchCoalescer::new(Arc::clone(&self.schema), BATCH_ROWS)), ..self }
    }

    pub(crate) fn write(
        &mut self,
        json_lines: &[u8],
        passed: Option<&RecordBatch>,
    ) -> io::Result<()> {
        let rows = passed.map_or(BATCH_ROWS, |batch| batch.num_rows());
        let reader =
            ReaderBuilder::new(Arc::clone(&self.decoded)).with_batch_size(rows).build(json_lines);
        for batch in reader.map_err(io::Error::other)? {
            let columns = [
                passed.map_or(&[][..], RecordBatch::columns),
                batch.map_err(io::Error::other)?.columns(),
            ]
            .concat();
            self.write_columns(columns)?;
        }
        Ok(())
    }

    fn write_columns(&mut self, columns: Vec<arrow_array::ArrayRef>) -> io::Result<()> {
        let batch =
            RecordBatch::try_new(Arc::clone(&self.schema), columns).map_err(io::Error::other)?;
        let Some(batches) = &mut self.batches else { return self.write_batch(&batch) };
        batches.push_batch(batch).map_err(io::Error::other)?;
        self.write_even_batches()
    }

    fn write_even_batches(&mut self) -> io::Result<()> {
        while let Some(batch) = self.batches.as_mut().and_then(BatchCoalescer::next_completed_batch)
        {
            self.write_batch(&batch)?;
        }
        Ok(())
    }

    fn write_batch(&mut self, batch: &RecordBatch) -> io::Result<()> {
        self.writer.write(batch).map_err(io_error)?;
        if self.writer.memory_size() > GROUP_BYTES {
            self.writer.flush().map_err(io_error)?;
        }
        Ok(())
    }

    /// Adds the rows of a file with the same columns.
    pub(super) fn append(&mut self, path: &Path) -> io::Result<()> {
        let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(path)?)
            .and_then(|builder| builder.build());
        for batch in reader.map_err(io_error)? {
            self.write_columns(batch.map_err(io::Error::other)?.columns().to_vec())?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> io::Result<W> {
        if let Some(batches) = &mut self.batches {
            batches.finish_buffered_batch().map_err(io::Error::other)?;
        }
        self.write_even_batches()?;
        self.writer.into_inner().map_err(io_error)
    }
}
