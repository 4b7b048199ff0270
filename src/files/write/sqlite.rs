//! Tables as one SQLite database, with the rules that made them.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::{Itertools, iproduct};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, params_from_iter};

use super::jsonl::write_json;
use super::package::JobRecord;
use super::plain::{write_cards, write_tags};
use crate::jobs::table::{Cell, ColumnType, Table};

/// No journal is needed: the file is published only once it is whole.
const FAST_WRITES: &str = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;";
/// Each index's columns, after a column that only the tables which get it have.
const INDEXES: [(&str, &str); 5] = [
    ("easiest", "hand"),
    ("easiest", "tier, tags"),
    ("easiest", "difficulty"),
    ("rank", "hand, rank"),
    ("hint", "numbers, target"),
];
/// Starting a statement costs more than a row does.
const ROWS_PER_INSERT: usize = 32;

enum SqlValue {
    Null,
    Integer(i64),
    Real(f64),
    Text(Range<usize>),
}

/// Some rows of one table, as values to bind.
#[derive(Default)]
pub(crate) struct SqlRows {
    values: Vec<SqlValue>,
    text: Vec<u8>,
}

impl SqlRows {
    pub(super) fn push(&mut self, cell: Cell<'_>) {
        let start = self.text.len();
        match cell {
            Cell::Null => return self.values.push(SqlValue::Null),
            Cell::Bool(value) => return self.values.push(SqlValue::Integer(value.into())),
            Cell::Count(count) => {
                let count = count.try_into().expect("a job with larger counts is refused");
                return self.values.push(SqlValue::Integer(count));
            }
            Cell::Milli(value) => return self.values.push(SqlValue::Real(value.to_f64())),
            Cell::Float(value) => return self.values.push(SqlValue::Real(value)),
            Cell::Plain(text) | Cell::Text(text) => self.text.extend_from_slice(text.as_bytes()),
            Cell::Cards(cards) => write_cards(cards, &mut self.text),
            Cell::Solution(solution) => solution.write(&mut self.text),
            // No tags are empty text and not null, so that `tags NOT LIKE ...` keeps the row.
            Cell::Tags(tags) => write_tags(tags, &mut self.text),
            Cell::Words(words) => self.text.extend_from_slice(words.join(" ").as_bytes()),
            Cell::Lines(_) | Cell::List(_) | Cell::Record(_) | Cell::Json(_) => {
                write_json(&cell, &mut self.text)
            }
        }
        self.values.push(SqlValue::Text(start..self.text.len()));
    }

    fn get(&self, value: &SqlValue) -> ValueRef<'_> {
        match value {
            SqlValue::Null => ValueRef::Null,
            SqlValue::Integer(value) => ValueRef::Integer(*value),
            SqlValue::Real(value) => ValueRef::Real(*value),
            SqlValue::Text(range) => ValueRef::Text(&self.text[range.clone()]),
        }
    }
}

/// Rows gather in a draft, whose layout depends on how they arrived. The database is a fresh copy
/// of that, so that its digest in the data package does not depend on threads or shards.
pub(super) struct Database {
    draft: Connection,
    path: PathBuf,
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_extension("draft")
}

/// Runs a statement that has one `?`, for a file's path.
fn execute_with_path(connection: &Connection, sql: &str, path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    connection.execute(sql, [path.as_os_str().as_encoded_bytes()]).map(drop).map_err(io_error)
}

fn io_error(error: rusqlite::Error) -> io::Error {
    let full = error.sqlite_error_code() == Some(ErrorCode::DiskFull);
    io::Error::new(if full { io::ErrorKind::StorageFull } else { io::ErrorKind::Other }, error)
}

impl Database {
    pub(super) fn create(path: &Path, tables: &[Table], job: &JobRecord) -> io::Result<Self> {
        let connection = Connection::open(draft_of(path)).map_err(io_error)?;
        let version = job.format_version();
        let mut script = format!(
            "{FAST_WRITES} PRAGMA user_version = {version};
             BEGIN; CREATE TABLE rules (key TEXT PRIMARY KEY, value TEXT);"
        );
        for table in tables {
            let columns = table.columns.iter().map(|column| {
                let kind = match column.kind {
                    ColumnType::Bool | ColumnType::Integer => "INTEGER",
                    ColumnType::Number => "REAL",
                    _ => "TEXT",
                };
                format!("{} {kind}", column.name)
            });
            script += &format!(r#"CREATE TABLE "{}" ({});"#, table.name, columns.format(", "));
        }
        connection.execute_batch(&script).map_err(io_error)?;
        for (key, value) in job.settings() {
            connection
                .execute("INSERT INTO rules VALUES (?, ?)", [key, value])
                .map_err(io_error)?;
        }
        Ok(Self { draft: connection, path: path.to_owned() })
    }

    pub(super) fn write(&self, table: &Table, rows: &SqlRows) -> io::Result<()> {
        let width = table.columns.len();
        let in_bulk = rows.values.len() - rows.values.len() % (ROWS_PER_INSERT * width);
        let (bulk, rest) = rows.values.split_at(in_bulk);
        for (values, count) in [(bulk, ROWS_PER_INSERT), (rest, 1)] {
            let row = format!("({})", vec!["?"; width].join(","));
            let insert =
                format!(r#"INSERT INTO "{}" VALUES {}"#, table.name, vec![row; count].join(","));
            let mut insert = self.draft.prepare_cached(&insert).map_err(io_error)?;
            for values in values.chunks(count * width) {
                let values = values.iter().map(|value| rows.get(value));
                insert.execute(params_from_iter(values)).map_err(io_error)?;
            }
        }
        Ok(())
    }

    /// Adds the rows of a database with the same tables.
    pub(super) fn append(&self, tables: &[Table], path: &Path) -> io::Result<()> {
        // In exactly this form, SQLite copies the stored records in order without decoding them.
        let copy = |table: &Table| format!("INSERT INTO {0} SELECT * FROM shard.{0};", table.name);
        execute_with_path(&self.draft, "ATTACH CAST(? AS TEXT) AS shard", path)?;
        let script = format!("{} COMMIT; DETACH shard; BEGIN;", tables.iter().map(copy).format(""));
        self.draft.execute_batch(&script).map_err(io_error)
    }

    pub(super) fn finish(self, tables: &[Table]) -> io::Result<()> {
        let indexes = iproduct!(tables, INDEXES)
            .filter(|(table, (sign, _))| table.columns.iter().any(|column| column.name == *sign));
        let indexes = indexes.map(|(Table { name, .. }, (_, columns))| {
            format!(
                r#"CREATE INDEX "{name}_by_{}" ON "{name}" ({columns});"#,
                columns.replace(", ", "_")
            )
        });
        self.draft.execute_batch("COMMIT;").map_err(io_error)?;
        execute_with_path(&self.draft, "VACUUM INTO CAST(? AS TEXT)", &self.path)?;
        drop(self.draft);
        std::fs::remove_file(draft_of(&self.path))?;

        let database = Connection::open(&self.path).map_err(io_error)?;
        database
            .execute_batch(&format!("{FAST_WRITES} {}", indexes.format("")))
            .map_err(io_error)?;
        database.close().map_err(|(_, error)| io_error(error))
    }
}
