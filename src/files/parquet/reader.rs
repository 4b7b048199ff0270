//! Reads a Parquet file's leaves, some rows at a time.

use std::fs::File;
use std::sync::Arc;

use parquet::column::reader::ColumnReader;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::{SchemaDescPtr, TypePtr};

use super::arrow_note::ArrowNote;
use super::assemble::{Assembler, Depth, Node};
use super::leaf::{Leaf, Leaves, Values, by_physical_type};
use super::pandas_note::PandasNote;
use super::scalar::{Meaning, Spelling};
use crate::text::quoted;

fn damaged(cause: &str) -> ParquetError {
    ParquetError::General(cause.to_owned())
}

/// A file's columns, and how to read their values.
pub(crate) struct FileSchema {
    stored: SchemaDescPtr,
    pub(super) note: Option<ArrowNote>,
    pub(super) pandas: Option<PandasNote>,
    columns: Vec<Node>,
    /// By leaf.
    meanings: Vec<Meaning>,
}

impl FileSchema {
    fn new(stored: SchemaDescPtr, note: Option<ArrowNote>, pandas: Option<PandasNote>) -> Self {
        let mut columns: Vec<Node> = Vec::new();
        for field in stored.root_schema().get_fields() {
            columns.push(Node::of(field, Depth::default(), columns.last().map_or(0, Node::end)));
        }
        // A tool that knows nothing of the note may have changed the columns and kept it.
        let note = note.filter(|note| {
            note.columns() == columns.len() && note.leaves().len() == stored.num_columns()
        });
        let types = note.as_ref().map(ArrowNote::leaves).unwrap_or_default();
        let leaves = stored.columns().iter().enumerate();
        let meanings = leaves.map(|(at, leaf)| Meaning::of(leaf, types.get(at).copied().flatten()));
        Self { meanings: meanings.collect(), stored, note, pandas, columns }
    }

    /// Whether the other's leaves can be written as this one's.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.fields() == other.fields() && self.meanings == other.meanings
    }

    pub(super) fn fields(&self) -> &[TypePtr] {
        self.stored.root_schema().get_fields()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.fields().iter().map(|field| field.name())
    }

    /// Visits each row's number and value, one column after another. This also checks every level,
    /// so leaves that pass are safe to write again.
    pub(crate) fn assemble(
        &self,
        rows: &Leaves,
        mut visit: impl FnMut(usize, (Spelling, String)),
    ) -> Result<()> {
        let mut assembler = Assembler::new(&rows.leaves, &self.meanings);
        for (column, name) in self.columns.iter().zip(self.names()) {
            let fault = || damaged(&format!("the column {} is damaged", quoted(name)));
            for row in 0..rows.rows {
                visit(row, assembler.next(column).ok_or_else(fault)?);
            }
            if !assembler.has_finished(column) {
                return Err(fault());
            }
        }
        Ok(())
    }
}

pub(crate) struct ParquetReader {
    file: SerializedFileReader<File>,
    pub(crate) schema: Arc<FileSchema>,
    next_group: usize,
    /// The open row group's reader for each leaf, and the rows that it has left.
    readers: Vec<ColumnReader>,
    rows_left: usize,
}

impl ParquetReader {
    pub(crate) fn open(file: File) -> Result<Self> {
        let file = SerializedFileReader::new(file)?;
        let metadata = file.metadata().file_metadata();
        let notes = metadata.key_value_metadata().map_or(&[][..], Vec::as_slice);
        let (note, pandas) = (ArrowNote::find(notes).map_err(damaged)?, PandasNote::find(notes));
        let schema = Arc::new(FileSchema::new(metadata.schema_descr_ptr(), note, pandas));
        Ok(Self { file, schema, next_group: 0, readers: Vec::new(), rows_left: 0 })
    }

    pub(crate) fn rows(&self) -> usize {
        self.file.metadata().file_metadata().num_rows().try_into().unwrap_or(usize::MAX)
    }

    /// Up to `most` more rows, or nothing at the end.
    pub(crate) fn read(&mut self, most: usize) -> Result<Option<Leaves>> {
        while self.rows_left == 0 {
            if self.next_group == self.file.num_row_groups() {
                return Ok(None);
            }
            let group = self.file.get_row_group(self.next_group)?;
            let readers = (0..self.schema.meanings.len()).map(|leaf| group.get_column_reader(leaf));
            self.readers = readers.collect::<Result<_>>()?;
            self.rows_left =
                if self.readers.is_empty() { 0 } else { group.metadata().num_rows().try_into()? };
            self.next_group += 1;
        }
        let rows = most.min(self.rows_left);
        self.rows_left -= rows;
        let columns = self.schema.stored.columns().iter().zip(&mut self.readers);
        let leaves = columns
            .map(|(column, reader)| read_leaf(reader, Leaf::new(column.physical_type()), rows));
        Ok(Some(Leaves { rows, leaves: leaves.collect::<Result<_>>()? }))
    }
}

fn read_leaf(reader: &mut ColumnReader, mut leaf: Leaf, rows: usize) -> Result<Leaf> {
    let Leaf { definitions, repetitions, values } = &mut leaf;
    let (found, _, entries) = by_physical_type!(
        values,
        reader,
        ColumnReader [
            BoolColumnReader Int32ColumnReader Int64ColumnReader Int96ColumnReader FloatColumnReader
            DoubleColumnReader ByteArrayColumnReader FixedLenByteArrayColumnReader
        ],
        |values, reader| reader.read_records(rows, Some(definitions), Some(repetitions), values)
    )?;
    // Levels that can only be 0 are not stored.
    definitions.resize(entries, 0);
    repetitions.resize(entries, 0);
    if found == rows { Ok(leaf) } else { Err(damaged("a column has too few rows")) }
}
