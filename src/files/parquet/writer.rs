//! Writes leaves as a Parquet file, with Snappy compression.

use std::any::Any;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::page::{CompressedPage, PageWriteSpec, PageWriter};
use parquet::column::writer::{ColumnWriter, get_column_writer};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type, TypePtr};

use super::arrow_note::ITEM;
use super::leaf::{Leaf, Leaves, Place, Values, by_physical_type};
use super::reader::{FileSchema, ParquetReader};
use super::shred::physical;
use crate::jobs::table::{ColumnType, Table};
use crate::parallel::lock;

/// Each leaf takes tens of kilobytes while it is written.
const MOST_LEAVES: usize = 25_000;
/// A row group ends once it has this many rows, or its finished pages take this much.
const GROUP_ROWS: usize = 1 << 20;
const GROUP_BYTES: usize = 32 << 20;
/// Rows are encoded this many at a time, however they arrive. The file's bytes depend on that, and
/// its digest in the data package must not depend on threads or shards.
const STEP_ROWS: usize = 1024;

/// Keeps the operating system's error, so that a full disk or a closed pipe is known as one.
fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast().map_or_else(io::Error::other, |cause| *cause)
        }
        other => io::Error::other(other),
    }
}

fn own_field(name: &str, kind: &ColumnType) -> Result<TypePtr> {
    let field = match kind {
        ColumnType::List(item) => {
            let entries = Type::group_type_builder("list").with_repetition(Repetition::REPEATED);
            let entries = entries.with_fields(vec![own_field(ITEM, item)?]).build()?;
            let list = Type::group_type_builder(name).with_logical_type(Some(LogicalType::List));
            list.with_repetition(Repetition::OPTIONAL).with_fields(vec![entries.into()]).build()
        }
        ColumnType::Record(members) => {
            let members = members.iter().map(|(name, kind)| own_field(name, kind));
            let record = Type::group_type_builder(name).with_repetition(Repetition::OPTIONAL);
            record.with_fields(members.collect::<Result<_>>()?).build()
        }
        _ => {
            let text = (physical(kind) == Physical::BYTE_ARRAY).then_some(LogicalType::String);
            Type::primitive_type_builder(name, physical(kind)).with_logical_type(text).build()
        }
    };
    field.map(Arc::new)
}

fn renamed(field: &TypePtr, name: &str) -> Result<TypePtr> {
    let info = field.get_basic_info();
    let (logical, converted) = (info.logical_type_ref().cloned(), info.converted_type());
    let id = info.has_id().then(|| info.id());
    let field = match &**field {
        _ if field.name() == name => return Ok(Arc::clone(field)),
        Type::GroupType { fields, .. } => Type::group_type_builder(name)
            .with_repetition(info.repetition())
            .with_logical_type(logical)
            .with_converted_type(converted)
            .with_id(id)
            .with_fields(fields.clone())
            .build(),
        &Type::PrimitiveType { physical_type, type_length, scale, precision, .. } => {
            Type::primitive_type_builder(name, physical_type)
                .with_repetition(info.repetition())
                .with_logical_type(logical)
                .with_converted_type(converted)
                .with_id(id)
                .with_length(type_length)
                .with_scale(scale)
                .with_precision(precision)
                .build()
        }
    };
    field.map(Arc::new)
}

/// A file's schema, and its compression and notes.
fn describe(
    table: &Table,
    passed: Option<&FileSchema>,
) -> Result<(TypePtr, Arc<WriterProperties>)> {
    let (keys, passed_fields) = (table.keys(), passed.map_or(&[][..], FileSchema::fields));
    let fields = keys.iter().enumerate().map(|(at, key)| match passed_fields.get(at) {
        Some(field) => renamed(field, key),
        None => own_field(key, &table.columns[at].kind),
    });
    let fields = fields.collect::<Result<_>>()?;
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let names = keys.iter().map(String::as_str);
    let pandas = passed.and_then(|it| Some(it.pandas.as_ref()?.renamed(it.names().zip(names))));
    let arrow = passed.and_then(|it| it.note.as_ref());
    let arrow = arrow.map(|note| note.extended(&table.columns, &keys, pandas.clone()));
    let notes = Vec::from_iter(pandas.into_iter().chain(arrow));
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(Some(notes).filter(|notes| !notes.is_empty()));
    Ok((schema.into(), properties.build().into()))
}

/// One leaf's pages, which wait in memory because a row group holds its leaves one after another.
#[derive(Clone)]
struct Pages(Arc<Mutex<TrackedWrite<Vec<u8>>>>);

impl Pages {
    fn empty() -> TrackedWrite<Vec<u8>> {
        TrackedWrite::new(Vec::new())
    }
}

impl PageWriter for Pages {
    fn write_page(&mut self, page: CompressedPage) -> Result<PageWriteSpec> {
        SerializedPageWriter::new(&mut lock(&self.0)).write_page(page)
    }

    fn close(&mut self) -> Result<()> {
        Ok(())
    }
}

/// One leaf on its way into the file.
struct LeafWriter {
    column: ColumnDescPtr,
    waiting: Leaf,
    /// How much of `waiting` has been encoded.
    done: Place,
    pages: Pages,
    /// Nothing between row groups.
    encoder: Option<ColumnWriter<'static>>,
}

impl LeafWriter {
    fn encode(&mut self, rows: usize, properties: &Arc<WriterProperties>) -> Result<()> {
        let Self { column, waiting, done, pages, encoder } = self;
        let encoder = encoder.get_or_insert_with(|| {
            get_column_writer(Arc::clone(column), Arc::clone(properties), Box::new(pages.clone()))
        });
        let start = *done;
        *done = waiting.after(start, rows, column.max_def_level());
        let entries = start.entry..done.entry;
        let definitions =
            (column.max_def_level() > 0).then(|| &waiting.definitions[entries.clone()]);
        let repetitions = (column.max_rep_level() > 0).then(|| &waiting.repetitions[entries]);
        by_physical_type!(
            &waiting.values,
            encoder,
            ColumnWriter [
                BoolColumnWriter Int32ColumnWriter Int64ColumnWriter Int96ColumnWriter FloatColumnWriter
                DoubleColumnWriter ByteArrayColumnWriter FixedLenByteArrayColumnWriter
            ],
            |values, encoder| encoder.write_batch(&values[start.value..done.value], definitions, repetitions)
        )
        .map(drop)
    }
}

/// Where a file goes. Parquet's writer is large, so it is compiled for this alone.
trait Stream: Write + Send + Any {}

impl<W: Write + Send + Any> Stream for W {}

pub(crate) struct ParquetWriter {
    file: SerializedFileWriter<Box<dyn Stream>>,
    leaves: Vec<LeafWriter>,
    waiting_rows: usize,
    group_rows: usize,
}

impl ParquetWriter {
    /// The table's first columns are those of `passed`, with the types that they have there.
    pub(crate) fn new(
        out: impl Write + Send + Any,
        table: &Table,
        passed: Option<&FileSchema>,
    ) -> io::Result<Self> {
        let (schema, properties) = describe(table, passed).map_err(io_error)?;
        let out: Box<dyn Stream> = Box::new(out);
        let file = SerializedFileWriter::new(out, schema, properties).map_err(io_error)?;
        if file.schema_descr().num_columns() > MOST_LEAVES {
            let cause = "its objects have too many different keys for Parquet; write JSON Lines";
            return Err(io::Error::other(cause));
        }
        let leaves = file.schema_descr().columns().iter().map(|column| LeafWriter {
            column: Arc::clone(column),
            waiting: Leaf::new(column.physical_type()),
            done: Place::default(),
            pages: Pages(Arc::new(Mutex::new(Pages::empty()))),
            encoder: None,
        });
        Ok(Self { leaves: leaves.collect(), file, waiting_rows: 0, group_rows: 0 })
    }

    pub(crate) fn write(&mut self, rows: Leaves) -> io::Result<()> {
        for (writer, leaf) in self.leaves.iter_mut().zip(rows.leaves) {
            writer.waiting.refill(std::mem::take(&mut writer.done), leaf);
        }
        self.waiting_rows += rows.rows;
        while self.waiting_rows >= STEP_ROWS {
            self.encode(STEP_ROWS).map_err(io_error)?;
        }
        Ok(())
    }

    /// Adds the rows of a file of the same table.
    pub(crate) fn append(&mut self, path: &Path) -> io::Result<()> {
        let mut reader = ParquetReader::open(File::open(path)?).map_err(io_error)?;
        if reader.schema.fields() != self.file.schema_descr().root_schema().get_fields() {
            return Err(io::Error::other("it has other columns"));
        }
        while let Some(rows) = reader.read(STEP_ROWS).map_err(io_error)? {
            self.write(rows)?;
        }
        Ok(())
    }

    /// Encodes the rows that wait for a full step. Rows that may be very long should not pile up.
    pub(crate) fn catch_up(&mut self) -> io::Result<()> {
        if self.waiting_rows > 0 {
            self.encode(self.waiting_rows).map_err(io_error)?;
        }
        Ok(())
    }

    /// Gives back the stream that it was made with.
    pub(crate) fn finish<W: Any>(mut self) -> io::Result<W> {
        self.catch_up()?;
        if self.group_rows > 0 {
            self.end_group().map_err(io_error)?;
        }
        let out: Box<dyn Any> = self.file.into_inner().map_err(io_error)?;
        Ok(*out.downcast().expect("it is of that type"))
    }

    fn encode(&mut self, rows: usize) -> Result<()> {
        self.leaves.iter_mut().try_for_each(|leaf| leaf.encode(rows, self.file.properties()))?;
        self.waiting_rows -= rows;
        self.group_rows += rows;
        let bytes: usize = self.leaves.iter().map(|leaf| lock(&leaf.pages.0).bytes_written()).sum();
        if self.group_rows >= GROUP_ROWS || bytes >= GROUP_BYTES {
            self.end_group()?;
        }
        Ok(())
    }

    fn end_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for leaf in &mut self.leaves {
            let closed = leaf.encoder.take().expect("the group has rows").close()?;
            let pages = std::mem::replace(&mut *lock(&leaf.pages.0), Pages::empty());
            group.append_column(&Bytes::from(pages.into_inner()?), closed)?;
        }
        self.group_rows = 0;
        group.close().map(drop)
    }
}
