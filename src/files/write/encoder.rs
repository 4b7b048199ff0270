//! Turns typed rows into what their format's writer takes. This part runs on any thread.

use super::csv::CsvEncoder;
use super::jsonl::JsonEncoder;
#[cfg(feature = "sqlite")]
use super::sqlite::SqlRows;
use crate::error::Result;
#[cfg(feature = "parquet")]
use crate::files::parquet::Shredder;
#[cfg(feature = "parquet")]
use crate::jobs::table::Column;
use crate::jobs::table::{Cell, Encode, Table};
use crate::request::Format;

pub(crate) enum Encoder {
    Csv(Box<CsvEncoder>),
    Jsonl(JsonEncoder),
    #[cfg(feature = "parquet")]
    Parquet(Vec<Column>),
    #[cfg(feature = "sqlite")]
    Sqlite,
}

/// Some rows of one table, ready for one format's writer.
pub(crate) enum Encoded {
    Text(Vec<u8>),
    #[cfg(feature = "parquet")]
    Parquet(Shredder),
    #[cfg(feature = "sqlite")]
    Sqlite(SqlRows),
}

impl Encoded {
    /// The rows' bytes, in a text format.
    pub(super) fn text(&self) -> &[u8] {
        match self {
            Self::Text(bytes) => bytes,
            #[cfg(any(feature = "parquet", feature = "sqlite"))]
            _ => &[],
        }
    }
}

/// The room that a row of text is given at first.
const BYTES_PER_ROW: usize = 64;

impl Encoder {
    /// Fails if this build has no such tables.
    pub(crate) fn new(table: &Table, format: Format, guard_formulas: bool) -> Result<Self> {
        match format {
            Format::Csv => Ok(Self::Csv(Box::new(CsvEncoder::new(guard_formulas)))),
            Format::Jsonl => Ok(Self::Jsonl(JsonEncoder::new(table))),
            #[cfg(feature = "parquet")]
            Format::Parquet => Ok(Self::Parquet(table.columns.clone())),
            #[cfg(feature = "sqlite")]
            Format::Sqlite => Ok(Self::Sqlite),
            _ => Err(format.left_out()),
        }
    }
}

/// It has one table, so the number of that is not looked at.
impl Encode for Encoder {
    type Batch = Encoded;

    fn batch(&self, rows: usize) -> Encoded {
        match self {
            Self::Csv(_) | Self::Jsonl(_) => {
                Encoded::Text(Vec::with_capacity(BYTES_PER_ROW * rows))
            }
            #[cfg(feature = "parquet")]
            Self::Parquet(columns) => Encoded::Parquet(Shredder::new(columns)),
            #[cfg(feature = "sqlite")]
            Self::Sqlite => Encoded::Sqlite(SqlRows::default()),
        }
    }

    fn push(&self, _: usize, cells: &[Cell<'_>], rows: &mut Encoded) {
        let cells = cells.iter().copied();
        match (self, rows) {
            (Self::Csv(encoder), Encoded::Text(out)) => encoder.row(cells, out),
            (Self::Jsonl(encoder), Encoded::Text(out)) => encoder.row(cells, out),
            #[cfg(feature = "parquet")]
            (Self::Parquet(columns), Encoded::Parquet(rows)) => rows.push(columns, cells),
            #[cfg(feature = "sqlite")]
            (Self::Sqlite, Encoded::Sqlite(rows)) => cells.for_each(|cell| rows.push(cell)),
            #[cfg(any(feature = "parquet", feature = "sqlite"))]
            _ => unreachable!("an encoder is given only the rows that it started"),
        }
    }

    #[inline(always)]
    fn push_short<const N: usize>(&self, table: usize, cells: [Cell<'_>; N], rows: &mut Encoded) {
        match (self, rows) {
            (Self::Csv(encoder), Encoded::Text(out)) => encoder.short_row(cells, out),
            // Only this copy has an address, so the cells above can stay in registers.
            (_, rows) => self.push(table, &std::array::from_fn::<_, N, _>(|i| cells[i]), rows),
        }
    }
}
