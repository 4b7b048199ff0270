//! Where encoded rows go: one table to one stream, or several tables in several formats to a folder.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use super::folder::{Folder, Staged};
use super::package::{Job, Resource};
use super::table::{Cell, Encoder, Format, Table};
use crate::error::{Error, Result};

/// The file that holds all the tables when they are written as SQLite.
const DATABASE: &str = "puzzles.sqlite";

/// One table on its way to a stream.
pub(crate) enum Sink<W: Write + Send> {
    Text(W),
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::Writer<W>>),
}

impl<W: Write + Send> Sink<W> {
    pub(crate) fn new(
        mut out: W,
        table: &Table,
        format: Format,
        encoder: &Encoder,
    ) -> io::Result<Self> {
        match format {
            #[cfg(feature = "parquet")]
            Format::Parquet => {
                Ok(Self::Parquet(Box::new(super::parquet::Writer::new(out, table, None)?)))
            }
            _ => out.write_all(&encoder.header(table)).map(|()| Self::Text(out)),
        }
    }

    /// Makes the bytes independent of how the rows are divided among the calls.
    fn repeatable(self) -> Self {
        match self {
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => Self::Parquet(Box::new(writer.with_even_batches())),
            text => text,
        }
    }

    pub(crate) fn write(&mut self, rows: &[u8]) -> io::Result<()> {
        match self {
            Self::Text(out) => out.write_all(rows),
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => writer.write(rows, None),
        }
    }

    /// Adds the rows of a file of the same table and format.
    fn append(&mut self, path: &Path, format: Format) -> io::Result<()> {
        match self {
            Self::Text(out) => {
                let mut reader = BufReader::with_capacity(1 << 20, File::open(path)?);
                if format == Format::Csv {
                    reader.skip_until(b'\n')?;
                }
                io::copy(&mut reader, out).map(drop)
            }
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => writer.append(path),
        }
    }

    pub(crate) fn finish(self) -> io::Result<W> {
        match self {
            Self::Text(out) => Ok(out),
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => writer.finish(),
        }
    }
}

/// A job's large tables, each in each format.
pub(crate) struct TableSet {
    tables: Vec<Table>,
    formats: Vec<Format>,
    /// By table, then by format.
    encoders: Vec<Encoder>,
}

/// Some rows of each table, in each format.
pub(crate) struct Batch(Vec<Vec<u8>>);

impl TableSet {
    pub(crate) fn new(tables: Vec<Table>, formats: &[Format]) -> Result<Self> {
        formats.iter().try_for_each(|format| format.require())?;
        let encoders = itertools::iproduct!(&tables, formats)
            .map(|(table, &format)| Encoder::new(table, format));
        Ok(Self { encoders: encoders.collect(), formats: formats.to_vec(), tables })
    }

    fn outputs(&self) -> impl Iterator<Item = (&Table, Format, String)> {
        itertools::iproduct!(&self.tables, &self.formats).map(|(table, &format)| match format {
            Format::Sqlite => (table, format, DATABASE.to_owned()),
            _ => (table, format, format!("{}.{format}", table.name)),
        })
    }

    pub(crate) fn file_names(&self) -> impl Iterator<Item = String> {
        self.outputs().map(|(.., name)| name)
    }

    /// An empty batch, with room for about this many rows of each table.
    pub(crate) fn batch(&self, rows: usize) -> Batch {
        Batch(self.encoders.iter().map(|_| Vec::with_capacity(64 * rows)).collect())
    }

    /// The disk that a batch will take, roughly.
    pub(crate) fn disk_bytes(&self, batch: &Batch) -> f64 {
        let per_encoded_byte = |format: Format| match format {
            Format::Csv | Format::Jsonl => 1.0,
            Format::Parquet => 0.1,
            Format::Sqlite => 2.0,
        };
        self.outputs()
            .zip(&batch.0)
            .map(|((_, format, _), rows)| per_encoded_byte(format) * rows.len() as f64)
            .sum()
    }

    /// A table's encoder and buffer for each format.
    #[inline(always)]
    fn buffers<'a>(
        &'a self,
        table: usize,
        batch: &'a mut Batch,
    ) -> impl Iterator<Item = (&'a Encoder, &'a mut Vec<u8>)> {
        let range = table * self.formats.len()..(table + 1) * self.formats.len();
        self.encoders[range.clone()].iter().zip(&mut batch.0[range])
    }

    pub(crate) fn push(&self, table: usize, cells: &[Cell<'_>], batch: &mut Batch) {
        self.buffers(table, batch).for_each(|(encoder, out)| encoder.row(cells, out));
    }

    /// As [`Self::push`], for the tables with millions of rows.
    #[inline(always)]
    pub(crate) fn push_short<const N: usize>(
        &self,
        table: usize,
        cells: [Cell<'_>; N],
        batch: &mut Batch,
    ) {
        for (encoder, out) in self.buffers(table, batch) {
            encoder.short_row(cells, out);
        }
    }

    #[cfg_attr(not(feature = "sqlite"), allow(unused_variables))]
    pub(crate) fn open<'a>(&'a self, folder: &'a Folder, job: &Job) -> Result<Writers<'a>> {
        let open =
            |((table, format, name), encoder): ((&Table, Format, String), &Encoder)| match format {
                Format::Sqlite => Ok(None),
                _ => Sink::new(folder.create(&name)?, table, format, encoder)
                    .map(|sink| Some(sink.repeatable()))
                    .map_err(folder.failed(&name)),
            };
        Ok(Writers {
            set: self,
            folder,
            sinks: self.outputs().zip(&self.encoders).map(open).collect::<Result<_>>()?,
            #[cfg(feature = "sqlite")]
            database: (self.formats.contains(&Format::Sqlite))
                .then(|| {
                    super::sqlite::Database::create(
                        &folder.staged_path(DATABASE),
                        &self.tables,
                        &job.settings(),
                    )
                })
                .transpose()
                .map_err(folder.failed(DATABASE))?,
        })
    }
}

/// The open files of a [`TableSet`].
pub(crate) struct Writers<'a> {
    set: &'a TableSet,
    folder: &'a Folder,
    /// Nothing where the table goes to the database.
    sinks: Vec<Option<Sink<Staged>>>,
    #[cfg(feature = "sqlite")]
    database: Option<super::sqlite::Database>,
}

impl Writers<'_> {
    #[cfg_attr(not(feature = "sqlite"), allow(unused_variables))]
    pub(crate) fn write(&mut self, batch: &Batch) -> Result<()> {
        for (((table, _, name), sink), rows) in
            self.set.outputs().zip(&mut self.sinks).zip(&batch.0)
        {
            if let Some(sink) = sink {
                sink.write(rows).map_err(self.folder.failed(&name))?;
                continue;
            }
            #[cfg(feature = "sqlite")]
            if let Some(database) = &self.database {
                database.write(table, rows).map_err(self.folder.failed(&name))?;
            }
        }
        Ok(())
    }

    /// Adds the rows of a shard of the same job.
    pub(crate) fn append(&mut self, shard: &Path) -> Result<()> {
        let failed = |name: &str, cause: io::Error| -> Error {
            self.folder.failed(name)(cause)
                .at(format_args!("while copying from {}", shard.display()))
        };
        for ((_, format, name), sink) in self.set.outputs().zip(&mut self.sinks) {
            if let Some(sink) = sink {
                sink.append(&shard.join(&name), format).map_err(|cause| failed(&name, cause))?;
            }
        }
        #[cfg(feature = "sqlite")]
        if let Some(database) = &self.database {
            database
                .append(&self.set.tables, &shard.join(DATABASE))
                .map_err(|cause| failed(DATABASE, cause))?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Vec<Resource>> {
        let mut resources = Vec::new();
        for ((table, format, name), sink) in self.set.outputs().zip(self.sinks) {
            if let Some(sink) = sink {
                resources.push(
                    sink.finish()
                        .map_err(self.folder.failed(&name))?
                        .finish()
                        .with_table(table, format),
                );
            }
        }
        #[cfg(feature = "sqlite")]
        if let Some(database) = self.database {
            database.finish(&self.set.tables).map_err(self.folder.failed(DATABASE))?;
            let resource = Resource::of_file(DATABASE, &self.folder.staged_path(DATABASE));
            resources.push(
                resource.map_err(self.folder.failed(DATABASE))?.with_database(&self.set.tables),
            );
        }
        Ok(resources)
    }
}
