//! One table on its way to one stream.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use super::encoder::{Encoded, Encoder};
#[cfg(feature = "parquet")]
use crate::files::parquet::ParquetWriter;
use crate::jobs::table::Table;

/// How much of a shard is copied at a time.
const COPY_BYTES: usize = 1 << 20;

pub(crate) enum Sink<W: Write + Send> {
    Text {
        out: W,
        has_header: bool,
    },
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetWriter>),
}

impl<W: Write + Send + 'static> Sink<W> {
    /// A sink for what this encoder makes, which is not for a database.
    pub(crate) fn new(mut out: W, table: &Table, encoder: &Encoder) -> io::Result<Self> {
        match encoder {
            Encoder::Csv(csv) => {
                out.write_all(&csv.header(table))?;
                Ok(Self::Text { out, has_header: true })
            }
            #[cfg(feature = "parquet")]
            Encoder::Parquet(_) => {
                Ok(Self::Parquet(Box::new(ParquetWriter::new(out, table, None)?)))
            }
            _ => Ok(Self::Text { out, has_header: false }),
        }
    }

    pub(crate) fn write(&mut self, rows: Encoded) -> io::Result<()> {
        match (self, rows) {
            (Self::Text { out, .. }, Encoded::Text(rows)) => out.write_all(&rows),
            #[cfg(feature = "parquet")]
            (Self::Parquet(writer), Encoded::Parquet(rows)) => writer.write(rows.finish()?),
            #[cfg(any(feature = "parquet", feature = "sqlite"))]
            _ => unreachable!("a sink is given only its own encoder's rows"),
        }
    }

    /// Adds the rows of a file of the same table and format.
    pub(super) fn append(&mut self, path: &Path) -> io::Result<()> {
        match self {
            Self::Text { out, has_header } => {
                let mut reader = BufReader::with_capacity(COPY_BYTES, File::open(path)?);
                if *has_header {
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
            Self::Text { out, .. } => Ok(out),
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => writer.finish(),
        }
    }
}
