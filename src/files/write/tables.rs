//! Several tables, in several formats, on their way to a folder.

use std::io;
use std::path::Path;

use super::encoder::{Encoded, Encoder};
use super::folder::{Folder, Staged};
use super::package::{JobRecord, Resource};
use super::sink::Sink;
use crate::error::{Error, Result, invalid};
use crate::jobs::table::{Cell, Encode, Table};
use crate::request::Format;

/// The file that holds all the tables when they are written as SQLite.
const DATABASE: &str = "puzzles.sqlite";

/// Refuses a split's name that the database has another use for.
pub(crate) fn check_table_names<'a>(mut names: impl Iterator<Item = &'a str>) -> Result<()> {
    let is_taken = |name: &str| name == "rules" || name.starts_with("sqlite_");
    match names.find(|name| is_taken(&name.to_ascii_lowercase())) {
        Some(name) => {
            Err(invalid!("the database keeps the name {name} for itself; rename that split"))
        }
        None => Ok(()),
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
pub(crate) struct Batch(Vec<Encoded>);

impl TableSet {
    pub(crate) fn new(tables: Vec<Table>, formats: &[Format]) -> Result<Self> {
        let encoders = itertools::iproduct!(&tables, formats)
            .map(|(table, &format)| Encoder::new(table, format, true));
        Ok(Self { encoders: encoders.collect::<Result<_>>()?, formats: formats.to_vec(), tables })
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

    /// Whether it writes this file without that column, or without that table if it is the database.
    pub(super) fn lacks(&self, file: &str, part: &str) -> bool {
        let mut tables = self.outputs().filter(|(.., name)| name == file).peekable();
        tables.peek().is_some()
            && tables.all(|(table, format, _)| match format {
                Format::Sqlite => table.name != part,
                _ => table.columns.iter().all(|column| column.name != part),
            })
    }

    /// The disk that some rows will take, roughly. `fill` is asked for them once.
    pub(crate) fn disk_bytes(&self, fill: impl FnOnce(&Self, &mut Batch)) -> Result<f64> {
        // A few rows say little about a compressed or indexed file, so those go by a text format.
        let (like, scales): (Vec<Format>, Vec<f64>) = (self.formats.iter())
            .map(|&format| match format {
                Format::Csv | Format::Jsonl | Format::Html => (format, 1.0),
                Format::Parquet => (Format::Jsonl, 0.1),
                Format::Sqlite => (Format::Csv, 2.0),
            })
            .unzip();
        let texts = Self::new(self.tables.clone(), &like)?;
        let mut batch = texts.batch(0);
        fill(&texts, &mut batch);
        let sizes = batch.0.iter().zip(scales.iter().cycle());
        Ok(sizes.map(|(rows, scale)| scale * rows.text().len() as f64).sum())
    }

    /// A table's encoder and buffer for each format.
    #[inline(always)]
    fn buffers<'a>(
        &'a self,
        table: usize,
        batch: &'a mut Batch,
    ) -> impl Iterator<Item = (&'a Encoder, &'a mut Encoded)> {
        let range = table * self.formats.len()..(table + 1) * self.formats.len();
        self.encoders[range.clone()].iter().zip(&mut batch.0[range])
    }

    #[cfg_attr(not(feature = "sqlite"), allow(unused_variables))]
    pub(crate) fn open<'a>(&'a self, folder: &'a Folder, job: &JobRecord) -> Result<Writers<'a>> {
        let open =
            |((table, format, name), encoder): ((&Table, Format, String), &Encoder)| match format {
                Format::Sqlite => Ok(None),
                _ => Sink::new(folder.create(&name)?, table, encoder)
                    .map(Some)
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
                        job,
                    )
                })
                .transpose()
                .map_err(folder.failed(DATABASE))?,
        })
    }
}

impl Encode for TableSet {
    type Batch = Batch;

    fn batch(&self, rows: usize) -> Batch {
        Batch(self.encoders.iter().map(|encoder| encoder.batch(rows)).collect())
    }

    fn push(&self, table: usize, cells: &[Cell<'_>], batch: &mut Batch) {
        self.buffers(table, batch).for_each(|(encoder, out)| encoder.push(table, cells, out));
    }

    #[inline(always)]
    fn push_short<const N: usize>(&self, table: usize, cells: [Cell<'_>; N], batch: &mut Batch) {
        for (encoder, out) in self.buffers(table, batch) {
            encoder.push_short(table, cells, out);
        }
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
    pub(crate) fn write(&mut self, batch: Batch) -> Result<()> {
        for (((table, _, name), sink), rows) in self.set.outputs().zip(&mut self.sinks).zip(batch.0)
        {
            if let Some(sink) = sink {
                sink.write(rows).map_err(self.folder.failed(&name))?;
                continue;
            }
            #[cfg(feature = "sqlite")]
            if let (Some(database), Encoded::Sqlite(rows)) = (&self.database, rows) {
                database.write(table, &rows).map_err(self.folder.failed(&name))?;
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
        for ((.., name), sink) in self.set.outputs().zip(&mut self.sinks) {
            if let Some(sink) = sink {
                sink.append(&shard.join(&name)).map_err(|cause| failed(&name, cause))?;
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
